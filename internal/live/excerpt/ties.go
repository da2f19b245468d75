package excerpt

import (
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// ties groups the top-level resources that constraints name together.
type ties struct {
	w *state.World
	// links leads from a resource, in the end, to the one that stands for its group.
	links map[*sched.Resource]*sched.Resource
	// anchors has, for each constraint, one of the resources that it names, or nil.
	anchors []*sched.Resource
}

func tie(w *state.World) *ties {
	t := &ties{w: w, links: map[*sched.Resource]*sched.Resource{}}
	for _, constraint := range w.Cluster.Constraints {
		var anchor *sched.Resource
		for _, r := range t.resolve(model.NamesIn(constraint)) {
			if anchor == nil {
				anchor = t.root(r)
			} else if root := t.root(r); root != anchor {
				t.links[root] = anchor
			}
		}
		t.anchors = append(t.anchors, anchor)
	}
	return t
}

// root returns the resource that stands for all that are tied to r.
func (t *ties) root(r *sched.Resource) *sched.Resource {
	top := r.Top()
	next := t.links[top]
	if next == nil {
		return top
	}
	t.links[top] = t.root(next)
	return t.links[top]
}

// resolve returns the resources that some names stand for, also as tags and templates.
func (t *ties) resolve(names []string) (resources []*sched.Resource) {
	seen := map[string]bool{}
	for i := 0; i < len(names); i++ {
		name := names[i]
		if seen[name] {
			continue
		}
		seen[name] = true
		if r := t.w.Find(name); r != nil {
			resources = append(resources, r)
		} else if r := t.w.Cloned(value.BaseName(name)); r != nil {
			resources = append(resources, r)
		}
		members, _ := t.w.Members(name)
		names = append(names, members...)
	}
	return resources
}
