package status

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/model"
)

// IsWhole reports whether a report can stand for the cluster by itself, rather than
// being a few lines that were picked out.
func (r *Report) IsWhole() bool { return len(r.Nodes) > 0 && len(r.Resources) > 0 && !r.Cut }

// IsEmpty reports whether a report tells nothing of any node or resource.
func (r *Report) IsEmpty() bool {
	if len(r.Nodes)+len(r.Failures)+len(r.Counts)+len(r.Attributes) > 0 || r.Quorum != QuorumNotShown || r.DC != "" {
		return false
	}
	// "crm resource status" says that resources run, but not where.
	nowhere := false
	for resource := range r.All() {
		nowhere = nowhere || resource.Active()
	}
	return len(r.Resources) == 0 || nowhere && !r.ShowsRunning()
}

// Update returns what is known once an excerpt of a later status has been shown:
// whatever the excerpt has, and the rest as it was.
func (r *Report) Update(excerpt *Report) *Report {
	merged := *r
	merged.Shows |= excerpt.Shows
	merged.Zone = cmp.Or(excerpt.Zone, r.Zone)
	if excerpt.Updated.After(r.Updated) {
		merged.Updated = excerpt.Updated
	}
	if excerpt.Quorum != QuorumNotShown {
		merged.DC, merged.Quorum, merged.Options = excerpt.DC, excerpt.Quorum, excerpt.Options
	}
	merged.Nodes = replaced(r.Nodes, excerpt.Nodes, func(n Node) string { return n.Name })
	merged.Attributes = replaced(r.Attributes, excerpt.Attributes, func(a Attribute) string { return a.Node })
	merged.Counts = replaced(r.Counts, excerpt.Counts, func(c FailCount) fact { return fact{c.Node, c.Resource} })
	merged.Failures = replaced(r.Failures, excerpt.Failures, func(f Failure) fact { return fact{f.Node, f.Resource} })
	if excerpt.Has(Tickets) {
		merged.Tickets = excerpt.Tickets
	}

	u := update{newer: map[string][]*Resource{}, gone: map[string]bool{}}
	for _, resource := range excerpt.Resources {
		u.newer[resource.ID] = append(u.newer[resource.ID], resource)
	}
	for _, node := range excerpt.Nodes {
		u.gone[node.Name] = !node.Online && !node.Unclean
	}
	merged.Resources = u.of(r.Resources, false)
	for _, resource := range excerpt.Resources {
		if len(u.newer[resource.ID]) > 0 {
			merged.Resources = append(merged.Resources, resource)
		}
	}
	return &merged
}

// replaced returns the newer items, after those older ones whose key none of them has.
func replaced[T any, K comparable](older, newer []T, key func(T) K) []T {
	taken := make(map[K]bool, len(newer))
	for _, item := range newer {
		taken[key(item)] = true
	}
	return append(slices.DeleteFunc(slices.Clone(older), func(item T) bool { return taken[key(item)] }), newer...)
}

// update is what an excerpt says about resources.
type update struct {
	// newer holds the excerpt's resources by ID, and nil once they have found a place.
	newer map[string][]*Resource
	// gone holds the nodes that have left cleanly.
	gone map[string]bool
}

// of returns a copy of a list of resources, brought up to date. An instance of a
// clone is replaced only by one on its node.
func (u update) of(resources []*Resource, cloned bool) (updated []*Resource) {
	for _, old := range resources {
		newer, shown := u.newer[old.ID]
		if cloned {
			shown = slices.ContainsFunc(newer, func(r *Resource) bool { return slices.Equal(r.Nodes, old.Nodes) })
		}
		switch {
		case shown && cloned:
		case shown:
			updated = append(updated, newer...)
			u.newer[old.ID] = nil
		default:
			kept := *old
			kept.Members = u.of(old.Members, cloned || old.Kind == Clone)
			if len(old.Nodes) == 1 && u.gone[old.Nodes[0]] && !old.Unmanaged && !old.Maintenance {
				kept.Role, kept.Nodes, kept.Failed, kept.Pending = model.Stopped, nil, false, ""
			}
			updated = append(updated, &kept)
		}
	}
	return updated
}
