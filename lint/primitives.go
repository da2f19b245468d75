package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// primitive is a configured primitive, with what its agent declares.
type primitive struct {
	*sched.Resource
	spec    *agentspec.Spec
	def     *config.Definition
	params  sched.Settings
	written declaration
	// sketched marks one whose definition the input does not show.
	sketched bool
}

// addPrimitives lists those of the layout, and those inside its bundles.
func (l *layout) addPrimitives(cluster *model.Cluster) {
	written := map[string]declaration{}
	for _, d := range declarationsOf(cluster) {
		written[d.id] = d
	}
	sketched := sketches(cluster)
	l.byType = map[agentspec.Type][]*primitive{}
	l.within = map[*sched.Resource][]*primitive{}
	for _, r := range l.resources {
		if r.Kind == sched.Bundle && r.InnerClone() != nil {
			r = r.InnerClone().Children[0]
		}
		if r.Kind != sched.Primitive {
			continue
		}
		def := l.Def(r)
		p := &primitive{r, agentspec.Of(def.Agent), def, l.Params(r, nil), written[r.ConfigName], sketched[r.ConfigName]}
		if !p.sketched {
			l.primitives = append(l.primitives, p)
		}
		l.byType[p.spec.Type] = append(l.byType[p.spec.Type], p)
		for holder := r; holder != nil; holder = holder.Parent {
			l.within[holder] = append(l.within[holder], p)
		}
	}
}

// ofType returns the primitives that are run by one of some agents.
func (l *layout) ofType(types ...agentspec.Type) (found []*primitive) {
	for _, t := range types {
		found = append(found, l.byType[t]...)
	}
	return found
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// param returns a parameter, which is empty if it is unset. It is not known if a
// rule decides it, or the input does not show it.
func (p *primitive) param(name string) (text string, known bool) {
	if p.sketched || ruled(p.written.params, name) {
		return "", false
	}
	return p.params.Get(name), true
}

// paramIs reports whether a parameter is known to have one of some values.
func (p *primitive) paramIs(name string, values ...string) bool {
	text, known := p.param(name)
	return known && slices.Contains(values, text)
}

// mayBeTrue reports whether any of some parameters is true, or unknown.
func (p *primitive) mayBeTrue(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		text, known := p.param(name)
		return !known || value.IsTrue(text)
	})
}

// replicates reports whether the primitive works only in a promotable clone.
func (p *primitive) replicates() bool {
	return !ruled(p.written.params, "rep_mode") && p.spec.Replicates(p.params)
}

// clone returns the clone that the primitive is in, or nil.
func (p *primitive) clone() *sched.Resource {
	for r := p.Parent; r != nil; r = r.Parent {
		if r.Kind == sched.Clone {
			return r
		}
	}
	return nil
}

func (p *primitive) instance() agentspec.Instance {
	return agentspec.Instance{ID: p.ConfigName, Params: p.params}
}

// stickiness returns how much a resource prefers to stay, which for a group is
// the sum over its members. It is not known if a rule has a say.
func (l *layout) stickiness(r *sched.Resource) (sum model.Score, known bool) {
	for _, p := range l.within[r] {
		if ruled(p.written.meta, "resource-stickiness") {
			return 0, false
		}
		sum = sum.Add(p.Stickiness)
	}
	return sum, true
}
