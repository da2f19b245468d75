package report

import (
	"slices"

	"github.com/pacesim/pacesim/internal/show/diagram"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// resource is one of the resources that the scheduler saw.
type resource struct {
	ID string `json:"id"`
	// Name is the configured ID, if this is an instance. Unique ones are still
	// told apart by their numbers.
	Name        string `json:"name,omitempty"`
	Unique      bool   `json:"unique,omitempty"`
	Kind        string `json:"kind"`
	Description string `json:"description,omitempty"`
	Parent      string `json:"parent,omitempty"`

	// Only primitives have places and a mark.
	Primitive bool    `json:"primitive,omitempty"`
	Before    []place `json:"before,omitempty"`
	After     []place `json:"after,omitempty"`
	Mark      mark    `json:"mark,omitempty"`
	Unmanaged bool    `json:"unmanaged,omitempty"`

	Why *why `json:"why,omitempty"`

	parent *resource
	status *pengine.ResourceStatus
	change pengine.Change
	// promotable marks a promotable clone, and all that is in it.
	promotable bool
}

// place is a node on which a primitive is active.
type place struct {
	Node     string `json:"node"`
	Promoted bool   `json:"promoted,omitempty"`
	Failed   bool   `json:"failed,omitempty"`
}

// mark is what becomes of a primitive. It also names an icon of the page.
type mark string

const (
	steady    mark = ""
	down      mark = "down" // stopped before and after
	stopped   mark = "stopped"
	blocked   mark = "blocked"
	started   mark = "started"
	moved     mark = "moved"
	restarted mark = "restarted"
	reloaded  mark = "reloaded"
	promoted  mark = "promoted"
	demoted   mark = "demoted"
	fenced    mark = "fenced" // of a node
)

// resourcesOf lists the resources, each before its children.
func resourcesOf(result *pengine.Result, nodes []*node) []*resource {
	changes := map[string]pengine.Change{}
	for _, c := range result.Changes {
		changes[c.Resource] = c
	}
	all := []*resource{}
	instances := map[string][]*resource{}
	var visit func(list []pengine.ResourceStatus, parent *resource)
	visit = func(list []pengine.ResourceStatus, parent *resource) {
		for i := range list {
			s := &list[i]
			r := &resource{
				ID: s.ID, Kind: diagram.Kind(s), Description: s.Description, Parent: parent.ID,
				Primitive: s.Kind == pengine.Primitive, Unmanaged: !s.Managed, parent: parent, status: s, change: changes[s.ID],
				promotable: s.Promotable || parent.promotable,
			}
			if s.ConfigID != s.ID {
				r.Name, r.Unique = s.ConfigID, s.Unique
			}
			if all = append(all, r); r.Primitive {
				instances[identity(s)] = append(instances[identity(s)], r)
			}
			visit(s.Children, r)
		}
	}
	visit(result.Trace.Status().Resources, &resource{status: &pengine.ResourceStatus{}})

	distribute(result.Before, instances, (*resource).wasOn, func(r *resource) *[]place { return &r.Before })
	distribute(result.After, instances, (*resource).goesTo, func(r *resource) *[]place { return &r.After })
	// The status goes on recording what ran in a fenced guest.
	dead := map[string]bool{}
	for _, n := range nodes {
		dead[n.Name] = n.After == nodeFenced
	}
	for _, r := range all {
		if r.Primitive {
			r.After = slices.DeleteFunc(r.After, func(p place) bool { return dead[p.Node] })
			r.Mark = r.outcome()
		}
	}
	// History of something that is neither configured nor running is of no interest.
	return slices.DeleteFunc(all, func(r *resource) bool { return r.status.Removed && r.Mark == down })
}

// identity is what a resource is called in every status. The instances of an
// anonymous clone are numbered afresh each time one is read.
func identity(s *pengine.ResourceStatus) string {
	if s.Unique {
		return s.ID
	}
	return s.ConfigID
}

// distribute gives each place in a status to the instance that is expected
// there or, failing that, to one that has none.
func distribute(status *pengine.Snapshot, instances map[string][]*resource, expected func(*resource, string) bool, places func(*resource) *[]place) {
	type stray struct {
		place
		among []*resource
	}
	var strays []stray
	for s := range status.All() {
		among := instances[identity(s)]
		if s.Kind != pengine.Primitive || len(among) == 0 {
			continue
		}
		for _, node := range s.Nodes {
			p := place{node, s.Role == model.Promoted, s.Failed}
			if i := slices.IndexFunc(among, func(r *resource) bool { return expected(r, node) }); i >= 0 {
				*places(among[i]) = append(*places(among[i]), p)
			} else {
				strays = append(strays, stray{p, among})
			}
		}
	}
	for _, s := range strays {
		free := func(r *resource) bool { return len(*places(r)) == 0 }
		i := slices.IndexFunc(s.among, func(r *resource) bool { return free(r) && r.wasOn(s.Node) })
		if i < 0 {
			i = max(slices.IndexFunc(s.among, free), 0)
		}
		*places(s.among[i]) = append(*places(s.among[i]), s.place)
	}
}

func (r *resource) wasOn(node string) bool { return slices.Contains(r.status.Nodes, node) }

func (r *resource) goesTo(node string) bool {
	if r.change.Verb == "" || r.change.Blocked {
		return r.wasOn(node)
	}
	return r.change.To == node
}

// outcome compares the places, since events and failed actions make what
// happens differ from what was planned.
func (r *resource) outcome() mark {
	isPromoted := func(p place) bool { return p.Promoted }
	wasPromoted, endsPromoted := slices.ContainsFunc(r.Before, isPromoted), slices.ContainsFunc(r.After, isPromoted)
	switch {
	case len(r.After) == 0 && len(r.Before) > 0:
		return stopped
	case len(r.After) == 0:
		return down
	case r.change.Blocked, r.status.Blocked, slices.ContainsFunc(r.After, func(p place) bool { return p.Failed }) && r.change.Verb != "":
		return blocked
	case endsPromoted && !wasPromoted:
		return promoted
	case len(r.Before) == 0:
		return started
	case !slices.ContainsFunc(r.Before, func(p place) bool { return p.Node == r.After[0].Node }):
		return moved
	case wasPromoted && !endsPromoted:
		return demoted
	}
	switch r.change.Verb {
	case pengine.Restart, pengine.Recover, pengine.Repromote, pengine.Start:
		return restarted
	case pengine.Reload:
		return reloaded
	}
	return steady
}
