// Package excerpt cuts a cluster at rest down to what a failure can touch.
//
// Constraints tie resources into parts. A part is a bystander if it is certain to stay as
// it is for as long as its own nodes do, whatever becomes of other nodes and parts. All
// that the rest of the cluster then feels of it is its load, which breaks ties. So an
// excerpt leaves the bystanders out, and has ballast in their place.
package excerpt

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/allocate"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Excerpt is a cluster without some bystanders.
type Excerpt struct {
	Cluster *model.Cluster
	Ballast allocate.Ballast
	// Hosts are the nodes of those that are left out. The excerpt stands for the whole only
	// while they stay as they are.
	Hosts map[string]bool

	kept []bool // by partID
}

// Cut returns the excerpt for the failure of some nodes and resources. It is nil if a
// resource is unknown, or too little would be saved.
func (x *Index) Cut(nodes, resources []string) *Excerpt {
	kept := make([]bool, len(x.parts))
	for _, name := range resources {
		id, known := x.byName[name]
		if !known {
			return nil
		}
		kept[id] = true
	}

	e := &Excerpt{Hosts: map[string]bool{}, kept: kept}
	in, out := 0, 0
	for id, p := range x.parts {
		kept[id] = kept[id] || !p.standsBy || slices.ContainsFunc(p.hosts, func(host string) bool { return slices.Contains(nodes, host) })
		if kept[id] {
			in += p.size
			continue
		}
		out += p.size
		for _, host := range p.hosts {
			e.Hosts[host] = true
		}
	}
	// An excerpt must be prepared, which costs about half as much as settling it.
	if 2*out <= in {
		return nil
	}
	e.Cluster, e.Ballast = x.clusterOf(kept), x.ballastFor(kept)
	return e
}

// Remembered lists the resources of which some nodes know more than that they are
// stopped. The nodes forget that as they restart, which may lift a ban or take away a score.
func (x *Index) Remembered(nodes []string) (resources []string) {
	note := func(name string) {
		for _, id := range [...]string{name, value.BaseName(name)} {
			if x.byName[id] != core {
				resources = append(resources, id)
			}
		}
	}
	for _, n := range x.cluster.Status.Nodes {
		if !slices.Contains(nodes, n.Name) {
			continue
		}
		for _, record := range n.History {
			if len(record.Entries) != 1 || !history.ShowsStopped(&record.Entries[0]) {
				note(record.ID)
			}
		}
		for _, set := range n.Attributes {
			for _, attr := range set.Attrs {
				note(subjectOf(attr.Name))
			}
		}
	}
	return resources
}

// subjectOf returns the resource whose score or failures a node attribute holds, or "".
func subjectOf(attribute string) string {
	if key, _, isFailure := vocab.CutFailure(attribute); isFailure {
		resource, _, _ := strings.Cut(key, "#")
		return resource
	}
	if primitive, isScore := vocab.ScoredPrimitive(attribute); isScore {
		return primitive
	}
	return ""
}

func (x *Index) clusterOf(kept []bool) *model.Cluster {
	cluster, status := *x.cluster, *x.cluster.Status
	cluster.Resources = slices.DeleteFunc(slices.Clone(cluster.Resources), func(r model.Resource) bool { return !kept[x.byName[r.ResourceID()]] })
	cluster.Constraints = appendOnly(nil, cluster.Constraints, x.ofConstraint, kept)
	status.Nodes = slices.Clone(status.Nodes)
	for i := range status.Nodes {
		status.Nodes[i].History = appendOnly(nil, status.Nodes[i].History, x.ofHistory[i], kept)
	}
	cluster.Status = &status
	return &cluster
}

// appendOnly appends those of the items whose parts are kept.
func appendOnly[T any](some, items []T, parts []partID, kept []bool) []T {
	count := 0
	for _, id := range parts {
		if kept[id] {
			count++
		}
	}
	some = slices.Grow(some, count)
	for i, id := range parts {
		if kept[id] {
			some = append(some, items[i])
		}
	}
	return some
}

func (x *Index) ballastFor(kept []bool) allocate.Ballast {
	ballast := allocate.Ballast{}
	var waiting []sched.NodeID
	for _, t := range x.turns {
		if !kept[t.part] {
			waiting = append(waiting, t.loads...)
		} else if waiting != nil {
			ballast[t.name], waiting = waiting, nil
		}
	}
	return ballast
}
