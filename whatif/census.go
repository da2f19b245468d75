package whatif

import (
	"slices"

	"github.com/pacesim/pacesim/internal/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// service is where the instances of one service run.
type service struct {
	id              string
	nodes, promoted []string
}

// census is the services of a snapshot.
type census struct {
	services []*service
	// byID also has the containers that stand for a bundle.
	byID map[string]*service
	// hosts gives the node that counts for each node that is up.
	hosts map[string]string
	// failures and quorum are those of the snapshot.
	failures []pengine.Failure
	quorum   bool
}

func censusOf(status *pengine.Snapshot) *census {
	c := &census{
		byID: make(map[string]*service, len(status.Resources)), hosts: make(map[string]string, len(status.Nodes)),
		failures: status.Failures, quorum: status.Quorum,
	}
	for i := range status.Nodes {
		if n := &status.Nodes[i]; n.Online && !n.Unclean {
			c.hosts[n.Name] = n.Name
		}
	}
	for i := range status.Resources {
		c.count(&status.Resources[i])
	}
	for _, s := range c.services {
		slices.SortFunc(s.nodes, value.CompareNames)
		slices.SortFunc(s.promoted, value.CompareNames)
	}
	return c
}

func (c *census) anyRuns() bool {
	return slices.ContainsFunc(c.services, func(s *service) bool { return len(s.nodes) > 0 })
}

func (c *census) count(r *pengine.ResourceStatus) {
	switch {
	case r.Kind == pengine.Bundle:
		c.countBundle(r)
	case r.Kind != pengine.Primitive:
		for i := range r.Children {
			c.count(&r.Children[i])
		}
	// A clone's surplus instances count as removed, but are configured.
	case !r.Internal && (!r.Removed || c.byID[r.ConfigID] != nil):
		c.add(r.ConfigID, r)
	}
}

func (c *census) countBundle(bundle *pengine.ResourceStatus) {
	for _, replica := range bundle.Bundle.Replicas {
		container := &bundle.Children[slices.IndexFunc(bundle.Children, func(r pengine.ResourceStatus) bool { return r.ID == replica.Container })]
		switch {
		case replica.Instance == "":
			c.add(bundle.ID, container)
			c.byID[container.ID] = c.byID[bundle.ID]
		case c.hosts[replica.Connection] != "":
			c.hosts[replica.Connection] = c.hosts[container.Node]
		}
	}
	for i := range bundle.Children {
		if bundle.Children[i].Kind == pengine.Clone {
			c.count(&bundle.Children[i])
		}
	}
}

func (c *census) add(id string, r *pengine.ResourceStatus) {
	s := c.byID[id]
	if s == nil {
		s = &service{id: id}
		c.byID[id], c.services = s, append(c.services, s)
	}
	neverStarted := func(f pengine.Failure) bool {
		return f.Resource == r.ID && f.Node == r.Node && f.Entry.Operation == model.Start
	}
	if r.Failed && (r.Blocked || !r.Managed || slices.ContainsFunc(c.failures, neverStarted)) {
		return
	}
	for _, node := range r.Nodes {
		if host := c.hosts[node]; host != "" {
			if s.nodes = append(s.nodes, host); r.Role == model.Promoted {
				s.promoted = append(s.promoted, host)
			}
		}
	}
}
