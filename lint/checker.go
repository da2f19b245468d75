package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// checker is what the rules read, and collects what they find.
type checker struct {
	result  *pengine.Result
	cluster *model.Cluster
	status  *pengine.Snapshot
	options sched.Settings
	// layout is nil when only the plan rules run.
	layout *layout
	// written is the cluster before any daemon or agent added to it.
	written *model.Cluster
	// startup is nil unless the status is that of starting the configuration.
	startup *live.Run
	// isFragment is set if the nodes are not known, and so neither is the whole
	// configuration.
	isFragment bool
	// writers is worked out on demand.
	writers *writers

	current entry // the rule being applied
	drafts  []*draft
}

func newChecker(result *pengine.Result) *checker {
	c := &checker{result: result, cluster: result.Input, written: result.Input, status: result.Before}
	c.options = c.evaluator().Evaluate(c.cluster.Options)
	return c
}

// evaluator returns a context for rules that know only the time.
func (c *checker) evaluator() *rule.Context {
	return &rule.Context{Now: c.result.Time, Findings: new(rule.Findings)}
}

// optionName returns the name under which a cluster option is set, which may be
// the newer of two.
func (c *checker) optionName(name string) string {
	if newer := vocab.NewerOptionName(name); newer != "" && c.options.Has(newer) {
		return newer
	}
	return name
}

func (c *checker) apply(r entry) {
	c.current = r
	r.check(c)
}

// draft is a finding that a rule is still describing.
type draft struct {
	Finding
	// part is the ID of something within the element that is more to the point.
	part string
}

// report adds a finding of the current rule.
func (c *checker) report(element, format string, args ...any) *draft {
	d := &draft{Finding: Finding{Rule: c.current.name, Severity: c.current.severity, Element: element, Message: fmt.Sprintf(format, args...)}}
	c.drafts = append(c.drafts, d)
	return d
}

func (d *draft) fix(format string, args ...any) *draft {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

func (d *draft) at(part string) *draft {
	d.part = part
	return d
}

// lower makes the finding less grave than its rule.
func (d *draft) lower(severity Severity) *draft {
	d.Severity = severity
	return d
}

func (d *draft) lowerIf(condition bool, severity Severity) *draft {
	if condition {
		d.lower(severity)
	}
	return d
}

func (c *checker) findings() []Finding {
	findings, seen := []Finding{}, map[Finding]bool{}
	for _, d := range c.drafts {
		if !seen[d.Finding] {
			seen[d.Finding] = true
			if d.Line == 0 {
				d.Position = c.locate(d)
			}
			findings = append(findings, d.Finding)
		}
	}
	order := []Severity{Error, Warning, Note}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity)), cmp.Compare(a.Line, b.Line))
	})
	return findings
}

// locate returns the most exact position that the source knows.
func (c *checker) locate(d *draft) (position model.Position) {
	if c.cluster.Source == nil {
		return position
	}
	ids := []string{d.part, d.Element}
	for _, set := range c.cluster.Options {
		for _, attr := range set.Attrs {
			if attr.Name == d.Element {
				ids = append(ids, attr.ID, set.ID)
			}
		}
	}
	if sets := c.cluster.Options; len(sets) > 0 && clusterOptions.knows(d.Element) {
		ids = append(ids, sets[0].ID) // where the option would go
	}
	if sets := c.cluster.ResourceDefaults; len(sets) > 0 && d.Element == "rsc_defaults" {
		ids = append(ids, sets[0].ID)
	}
	for _, id := range ids {
		position = c.cluster.Source.Locate(id)
		if position.Line > 0 {
			return position
		}
	}
	return position
}

// locations yields the location constraints with their IDs.
func (c *checker) locations(yield func(string, *model.Location) bool) {
	for i, constraint := range c.cluster.Constraints {
		if l, ok := constraint.(*model.Location); ok && !yield(c.cluster.ConstraintName(i), l) {
			return
		}
	}
}

// configured yields the status of each configured resource, parents first. One
// instance stands for all those of a clone.
func (c *checker) configured(yield func(*pengine.ResourceStatus) bool) {
	walkConfigured(c.status.Resources, yield)
}

func walkConfigured(resources []pengine.ResourceStatus, yield func(*pengine.ResourceStatus) bool) bool {
	for i := range resources {
		r := &resources[i]
		children := r.Children
		if r.Kind == pengine.Clone {
			children = children[:min(len(children), 1)]
		}
		if !r.Removed && (!yield(r) || !walkConfigured(children, yield)) {
			return false
		}
	}
	return true
}

func (c *checker) nodeNames() []string {
	names := make([]string, len(c.status.Nodes))
	for i := range names {
		names[i] = c.status.Nodes[i].Name
	}
	return names
}

// subjectOf names what a location constraint applies to.
func subjectOf(l *model.Location) string {
	if names := membersOf(l.Sets); len(names) > 0 {
		return list(names)
	}
	return cmp.Or(l.Resource, "whatever matches "+l.Pattern)
}

func membersOf(sets []model.ResourceSet) (names []string) {
	for _, set := range sets {
		names = append(names, set.Resources...)
	}
	return names
}

// conditions returns those of one type that a rule has, at any depth.
func conditions[T model.Condition](r *model.Rule) (found []T) {
	rule.Any(r, func(condition model.Condition) bool {
		if typed, ok := condition.(T); ok {
			found = append(found, typed)
		}
		return false
	})
	return found
}
