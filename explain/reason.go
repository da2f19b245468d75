package explain

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// reason is a [Step] while it is shared between answers. Once it has been
// returned from the function that made it, it does not change.
type reason struct {
	Cause
	// event, unless empty, is shared by the reasons that tell of one failure.
	event string
	aside bool
	// isRider marks an aside that answers what people mostly mean to ask, and so ends the summary.
	isRider bool
	// isTie marks a choice between equals.
	isTie bool
	// suffices marks a link that is enough by itself, and so is told even if its roots are known.
	suffices bool
	because  []*reason
	roots    []*reason
	// remedies, which may be nil, proposes changes that would remove the reason.
	remedies func() []remedy
	// steadies is set if they keep a resource as it is, rather than help it along.
	steadies bool
}

// fact returns a reason that rests on no other. The resource may be nil.
func fact(kind model.CauseKind, r *sched.Resource, nodes []*sched.Node, format string, args ...any) *reason {
	f := &reason{Cause: Cause{Kind: kind, Text: fmt.Sprintf(format, args...)}}
	if r != nil {
		f.Resource = nameOf(r)
	}
	if len(nodes) > 0 {
		f.Nodes = config.Names(nodes)
	}
	f.roots = []*reason{f}
	return f
}

func (r *reason) constraint(id string) *reason {
	if !implied(id) {
		r.Constraint = id
	}
	return r
}

func (r *reason) setting(name string) *reason {
	r.Setting = name
	return r
}

// detail adds a sentence.
func (r *reason) detail(format string, args ...any) *reason {
	if r.Detail != "" {
		r.Detail += " "
	}
	r.Detail += fmt.Sprintf(format, args...)
	return r
}

func (r *reason) mendedBy(remedies func() []remedy) *reason {
	r.remedies = remedies
	return r
}

func (r *reason) steadiedBy(remedies func() []remedy) { r.steadies, r.remedies = true, remedies }

// isChangeable reports whether the reason is one that an administrator has set, or can lift.
func (r *reason) isChangeable() bool {
	switch r.Kind {
	case model.CauseClusterOption, model.CauseMetaAttribute, model.CauseTargetRole, model.CauseStickiness, model.CauseNoFenceDevice:
		return true
	case model.CauseNodeState:
		return false
	}
	return !r.isTie && (r.Constraint != "" || r.remedies != nil)
}

// besides makes r rest on other reasons, and stay a root beside theirs.
func (r *reason) besides(because ...*reason) *reason {
	r.because = because
	r.roots = append(r.roots, rootsOf(because)...)
	return r
}

// since makes r rest on other reasons. It stays a root if they have none.
func (r *reason) since(because ...*reason) *reason {
	r.because = because
	if roots := rootsOf(because); len(roots) > 0 {
		r.roots = roots
	}
	return r
}

// onlySince is like since, for a link that says nothing by itself.
func (r *reason) onlySince(because []*reason) []*reason {
	if len(rootsOf(because)) == 0 {
		return nil
	}
	return []*reason{r.since(because...)}
}

// asides returns copies of the reasons that count as no cause.
func asides(reasons ...*reason) []*reason {
	copies := make([]*reason, len(reasons))
	for i, r := range reasons {
		copies[i] = &reason{Cause: r.Cause, aside: true}
	}
	return copies
}

// riders is like asides, for those that belong in the summary.
func riders(reasons ...*reason) []*reason {
	copies := asides(reasons...)
	for _, r := range copies {
		r.isRider = true
	}
	return copies
}

// maxRoots bounds the work where thousands of causes meet.
const maxRoots = 64

func rootsOf(reasons []*reason) (roots []*reason) {
	if len(reasons) == 1 {
		return reasons[0].roots
	}
	for _, r := range reasons {
		for _, root := range r.roots {
			if len(roots) < maxRoots && !includes(roots, root) {
				roots = append(roots, root)
			}
		}
	}
	return roots
}

// includes reports whether any of the reasons says what another does.
func includes(reasons []*reason, other *reason) bool {
	return slices.ContainsFunc(reasons, func(r *reason) bool { return r.Text == other.Text || r.event != "" && r.event == other.event })
}

// also returns reasons with those of more that bring a root cause of their own.
func also(reasons []*reason, more ...*reason) []*reason {
	reasons = slices.Clip(reasons)
	for _, r := range more {
		known := rootsOf(reasons)
		isNew := func(root *reason) bool { return !includes(known, root) }
		isUntold := r.aside && !includes(reasons, r) && !includes(known, r) || r.suffices && !cites(reasons, r.Constraint, 3)
		if isUntold || len(known) < maxRoots && slices.ContainsFunc(r.roots, isNew) {
			reasons = append(reasons, r)
		}
	}
	return reasons
}

// cites reports whether a constraint is named within some levels of the reasons.
func cites(reasons []*reason, constraint string, levels int) bool {
	return levels > 0 && slices.ContainsFunc(reasons, func(r *reason) bool { return r.Constraint == constraint || cites(r.because, constraint, levels-1) })
}
