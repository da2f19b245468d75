package report

import (
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/show/diagram"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// resource is one as it is configured. The instances of a clone are numbered afresh in each
// transition, so a page tells them apart only by their nodes.
type resource struct {
	ID          string `json:"id"`
	Kind        string `json:"kind"`
	Description string `json:"description,omitempty"`
	Parent      string `json:"parent,omitempty"`

	// Service marks a primitive, or a bundle that has none. Only those have places and a mark.
	Service   bool    `json:"service,omitempty"`
	Before    []place `json:"before,omitempty"`
	After     []place `json:"after,omitempty"`
	Mark      mark    `json:"mark,omitempty"`
	Outage    string  `json:"outage,omitempty"`
	Unmanaged bool    `json:"unmanaged,omitempty"`

	Why   *why   `json:"why,omitempty"`
	Needs []need `json:"needs,omitempty"`

	// effect is nil if the live cluster has found none. The state is that of the explanation.
	effect *whatif.Effect
	state  explain.State
	// cloned and promotable mark such a clone or bundle, and all that is in it.
	cloned, promotable bool
	fenceDevice        bool
}

// place is a node on which a service has an instance.
type place struct {
	Node     string `json:"node"`
	Promoted bool   `json:"promoted,omitempty"`
	// InDoubt marks one that neither serves nor is known to have stopped.
	InDoubt bool `json:"in_doubt,omitempty"`
	// Again marks one that was started, or promoted, again where it ran.
	Again bool `json:"again,omitempty"`
}

func serves(places []place) bool {
	return slices.ContainsFunc(places, func(p place) bool { return !p.InDoubt })
}

// resourceTree has the resources in configured order, each before its children.
type resourceTree struct {
	list []*resource
	// named also has the parts that Pacemaker makes for a bundle, as names of its service.
	named map[string]*resource
}

// owner returns the ID of the resource that an action is for, or nothing.
func (t *resourceTree) owner(id string) string {
	if r := t.named[value.BaseName(id)]; r != nil {
		return r.ID
	}
	return ""
}

func (s *story) resources() *resourceTree {
	t := &resourceTree{list: []*resource{}, named: map[string]*resource{}}
	t.add(s.After.Resources, &resource{})
	t.add(s.Before.Resources, &resource{})
	for _, r := range t.list {
		if r.Service {
			r.Before, r.After = placesOf(s.was.Service(r.ID)), placesOf(s.is.Service(r.ID))
			r.fenceDevice = s.is.Service(r.ID).FenceDevice
		}
	}
	t.placeOrphans(s.Before, func(r *resource) *[]place { return &r.Before })
	t.placeOrphans(s.After, func(r *resource) *[]place { return &r.After })

	for i, e := range s.Effects {
		r := t.named[e.Resource]
		r.effect, r.Mark = &s.Effects[i], markOfEffect(e)
		r.markAgain(slices.Concat(e.RestartedOn, e.RepromotedOn)...)
		if e.Outage != nil {
			r.Outage = outageWords(e.Outage)
		}
	}
	if s.single {
		t.markRestarts(s.Last.Changes, s.is)
	}
	return t
}

func (t *resourceTree) add(list []pengine.ResourceStatus, parent *resource) {
	for i := range list {
		status := &list[i]
		// History of something that is neither configured nor running is of no interest.
		if status.Internal || status.Removed && !status.Active {
			continue
		}
		r := t.named[status.ConfigID]
		if r == nil {
			r = &resource{
				ID: status.ConfigID, Kind: diagram.Kind(status), Description: status.Description, Parent: parent.ID,
				Service: status.Kind == pengine.Primitive, Unmanaged: !status.Managed,
				cloned:     parent.cloned || status.Kind == pengine.Clone || status.Kind == pengine.Bundle,
				promotable: parent.promotable || status.Promotable,
			}
			t.named[r.ID], t.list = r, append(t.list, r)
		}
		if status.Kind == pengine.Bundle {
			t.addBundled(status.Children, r)
		} else {
			t.add(status.Children, r)
		}
	}
}

// addBundled adds a bundle's primitive. Its containers, addresses and connections only carry that.
func (t *resourceTree) addBundled(parts []pengine.ResourceStatus, bundle *resource) {
	service := bundle
	for _, part := range parts {
		if part.Kind == pengine.Clone && len(part.Children) > 0 {
			bundle.promotable = part.Promotable
			t.add(part.Children, bundle)
			service = t.named[part.Children[0].ConfigID]
		}
	}
	service.Service = true
	for _, part := range parts {
		t.named[part.ConfigID] = service
	}
}

func placesOf(service *services.Service) (places []place) {
	leaders := map[string]int{}
	for _, node := range service.PromotedInstances {
		leaders[node]++
	}
	for _, node := range service.Instances {
		places = append(places, place{Node: node, Promoted: leaders[node] > 0})
		leaders[node]--
	}
	for _, node := range service.InDoubt {
		places = append(places, place{Node: node, InDoubt: true})
	}
	return places
}

// placeOrphans adds the places of what is no longer configured, and so is no service.
func (t *resourceTree) placeOrphans(status *pengine.Snapshot, places func(*resource) *[]place) {
	for _, orphan := range status.Resources {
		r := t.named[orphan.ConfigID]
		if !orphan.Removed || r == nil {
			continue
		}
		for _, node := range orphan.Nodes {
			*places(r) = append(*places(r), place{Node: node, Promoted: orphan.Role == model.Promoted})
		}
	}
}

func (t *resourceTree) markRestarts(changes []pengine.Change, is *services.Map) {
	for _, c := range changes {
		r := t.named[value.BaseName(c.Resource)]
		if r != nil && !c.Blocked && (c.Verb == pengine.Restart || c.Verb == pengine.Recover || c.Verb == pengine.Repromote) {
			r.markAgain(is.Host(c.To))
		}
	}
}

func (r *resource) markAgain(nodes ...string) {
	for i, p := range r.After {
		r.After[i].Again = p.Again || slices.Contains(nodes, p.Node)
	}
}
