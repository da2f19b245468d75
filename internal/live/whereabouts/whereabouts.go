// Package whereabouts tells where each configured resource runs, in the terms
// that effects, scenarios and plans use. Stored files depend on these terms.
package whereabouts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Service is a configured primitive with all its instances, or a bundle that has
// no primitive. Its lists are sorted.
type Service struct {
	ID string
	// Nodes are where it runs. In a bundle, those are the hosts of its containers.
	// These name a node once, and Instances and PromotedInstances once for each instance.
	Nodes, Promoted              []string
	Instances, PromotedInstances []string
	// InDoubt are the nodes where it neither runs nor is known to have stopped:
	// the node is lost and not fenced, or it has failed to start, or failed beyond
	// the cluster's help.
	InDoubt    []string
	Promotable bool
}

// String returns text such as "db1 (promoted), db2", or "stopped".
func (s *Service) String() string {
	var places []string
	for _, node := range s.Nodes {
		if slices.Contains(s.Promoted, node) {
			node += " (promoted)"
		}
		places = append(places, node)
	}
	for _, node := range s.InDoubt {
		places = append(places, node+" (in doubt)")
	}
	if len(places) == 0 {
		return "stopped"
	}
	return strings.Join(places, ", ")
}

// Map is the services of a cluster at one moment.
type Map struct {
	// Services are in configured order.
	Services []*Service
	// Within has the services that each resource's ID stands for.
	Within map[string][]*Service

	byID     map[string]*Service // also has the containers that stand for a bundle
	failures []pengine.Failure
	nodes    map[string]*pengine.NodeStatus
	hosts    map[string]string // of the nodes of bundles
}

// Of finds the services in a snapshot.
func Of(status *pengine.Snapshot) *Map {
	m := &Map{
		Within: map[string][]*Service{}, byID: map[string]*Service{},
		nodes: map[string]*pengine.NodeStatus{}, hosts: map[string]string{}, failures: status.Failures,
	}
	for i := range status.Nodes {
		m.nodes[status.Nodes[i].Name] = &status.Nodes[i]
	}
	for i := range status.Resources {
		if r := &status.Resources[i]; !r.Removed && !r.Internal {
			m.visit(r, nil, false)
		}
	}
	for _, s := range m.Services {
		slices.SortFunc(s.Instances, CompareIDs)
		slices.SortFunc(s.PromotedInstances, CompareIDs)
		s.Nodes, s.Promoted, s.InDoubt = Sorted(s.Instances), Sorted(s.PromotedInstances), Sorted(s.InDoubt)
	}
	return m
}

// CompareIDs puts numbers in their natural order, and calls no two texts equal.
func CompareIDs(a, b string) int {
	if order := value.CompareNames(a, b); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}

// Sorted returns names in order, each once.
func Sorted(names []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(names), CompareIDs))
}

// visit counts a resource that lies within those that have the IDs in path.
func (m *Map) visit(r *pengine.ResourceStatus, path []string, promotable bool) {
	path = append(path, r.ConfigID)
	switch r.Kind {
	case pengine.Primitive:
		m.count(r, path, promotable)
	case pengine.Bundle:
		m.visitBundle(r, path)
	default:
		for i := range r.Children {
			m.visit(&r.Children[i], path, promotable || r.Promotable)
		}
	}
}

func (m *Map) visitBundle(bundle *pengine.ResourceStatus, path []string) {
	parts := map[string]*pengine.ResourceStatus{}
	for i := range bundle.Children {
		parts[bundle.Children[i].ID] = &bundle.Children[i]
	}
	for _, replica := range bundle.Bundle.Replicas {
		if container := parts[replica.Container]; replica.Instance == "" {
			m.count(container, path, false)
			m.byID[container.ID] = m.byID[bundle.ConfigID]
		} else if container.Node != "" {
			m.hosts[replica.Connection] = container.Node
		}
	}
	for i := range bundle.Children {
		if inner := &bundle.Children[i]; inner.Kind == pengine.Clone {
			m.visit(inner, path, false)
		}
	}
}

// count adds an instance to the service at the end of path.
func (m *Map) count(instance *pengine.ResourceStatus, path []string, promotable bool) {
	id := path[len(path)-1]
	s := m.byID[id]
	if s == nil {
		s = &Service{ID: id, Promotable: promotable}
		m.byID[id], m.Services = s, append(m.Services, s)
		for _, name := range path {
			m.Within[name] = append(m.Within[name], s)
		}
	}
	neverStarted := func(f pengine.Failure) bool {
		return f.Resource == instance.ID && f.Node == instance.Node && f.Entry.Operation == model.Start
	}
	broken := instance.Failed && (instance.Blocked || !instance.Managed || slices.ContainsFunc(m.failures, neverStarted))
	for _, node := range instance.Nodes {
		sound := !broken && m.up(node)
		if host, inBundle := m.hosts[node]; inBundle {
			node, sound = host, sound && m.up(host)
		}
		switch {
		case !sound:
			s.InDoubt = append(s.InDoubt, node)
		case instance.Role == model.Promoted:
			s.Instances, s.PromotedInstances = append(s.Instances, node), append(s.PromotedInstances, node)
		default:
			s.Instances = append(s.Instances, node)
		}
	}
}

func (m *Map) up(node string) bool {
	n := m.nodes[node]
	return n != nil && n.Online && !n.Unclean
}

// Host returns the node that counts for a node: that of its container if it is a
// bundle's, and otherwise itself.
func (m *Map) Host(node string) string { return cmp.Or(m.hosts[node], node) }

// AnyRuns reports whether any service runs.
func (m *Map) AnyRuns() bool {
	return slices.ContainsFunc(m.Services, func(s *Service) bool { return len(s.Nodes) > 0 })
}

// Service returns the service with an ID, or with that container. One that is unknown runs nowhere.
func (m *Map) Service(id string) *Service {
	if s := m.byID[id]; s != nil {
		return s
	}
	return &Service{ID: id}
}
