// Package services tells where each configured resource runs, in the terms that
// effects, scenarios and plans use. Stored files depend on these terms.
package services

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
	// Condemned are those of Nodes that are alive, but wait to be fenced.
	Condemned []string
	// InDoubt are the nodes where it neither runs nor is known to have stopped:
	// the node is lost and not fenced, or it has failed to start, or failed beyond
	// the cluster's help. Lingering are the last of these.
	InDoubt, Lingering []string
	Promotable         bool
	// FenceDevice marks what serves the cluster, and nobody else.
	FenceDevice bool
	// Twice is set if the sides of a split run it, or promote it, more often than one
	// cluster would.
	Twice bool
}

// String returns text such as "db1 (promoted), db2", or "stopped".
func (s *Service) String() string {
	var places []string
	for _, node := range s.Nodes {
		switch {
		case slices.Contains(s.Condemned, node):
		case slices.Contains(s.Promoted, node):
			places = append(places, node+" (promoted)")
		default:
			places = append(places, node)
		}
	}
	for _, node := range Sorted(slices.Concat(s.InDoubt, s.Condemned)) {
		places = append(places, node+" (in doubt)")
	}
	if len(places) == 0 {
		return "stopped"
	}
	return strings.Join(places, ", ")
}

// Death is an instance that has stopped without the cluster's knowledge.
type Death struct {
	// Primitive is the ID that it is configured with, and Node the one that the cluster
	// believes it to be on.
	Primitive, Node string
}

// Map is the services of a cluster at one moment.
type Map struct {
	// Services are in configured order.
	Services []*Service

	status *pengine.Snapshot
	dead   []Death
	byID   map[string]*Service // also has the containers that stand for a bundle
	nodes  map[string]*pengine.NodeStatus
	hosts  map[string]string // of the nodes of bundles
}

// Of finds the services in a snapshot.
func Of(status *pengine.Snapshot, dead ...Death) *Map {
	m := &Map{
		status: status, dead: dead, byID: make(map[string]*Service, len(status.Resources)),
		nodes: make(map[string]*pengine.NodeStatus, len(status.Nodes)), hosts: map[string]string{},
	}
	for i := range status.Nodes {
		m.nodes[status.Nodes[i].Name] = &status.Nodes[i]
	}
	for i := range status.Resources {
		if r := &status.Resources[i]; !r.Removed && !r.Internal {
			m.visit(r, false)
		}
	}
	for _, s := range m.Services {
		slices.SortFunc(s.Instances, CompareIDs)
		slices.SortFunc(s.PromotedInstances, CompareIDs)
		s.Nodes, s.Promoted = Sorted(s.Instances), Sorted(s.PromotedInstances)
		s.Condemned, s.InDoubt, s.Lingering = Sorted(s.Condemned), Sorted(s.InDoubt), Sorted(s.Lingering)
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

// Sorted returns names in order, each once. It does not change its argument.
func Sorted(names []string) []string {
	if len(names) < 2 {
		return slices.Clip(names)
	}
	return slices.Compact(slices.SortedFunc(slices.Values(names), CompareIDs))
}

func (m *Map) visit(r *pengine.ResourceStatus, promotable bool) {
	switch r.Kind {
	case pengine.Primitive:
		m.count(r.ConfigID, r, promotable)
	case pengine.Bundle:
		m.visitBundle(r)
	default:
		for i := range r.Children {
			m.visit(&r.Children[i], promotable || r.Promotable)
		}
	}
}

func (m *Map) visitBundle(bundle *pengine.ResourceStatus) {
	parts := map[string]*pengine.ResourceStatus{}
	for i := range bundle.Children {
		parts[bundle.Children[i].ID] = &bundle.Children[i]
	}
	for _, replica := range bundle.Bundle.Replicas {
		if container := parts[replica.Container]; replica.Instance == "" {
			m.count(bundle.ConfigID, container, false)
			m.byID[container.ID] = m.byID[bundle.ConfigID]
		} else if container.Node != "" {
			m.hosts[replica.Connection] = container.Node
		}
	}
	for i := range bundle.Children {
		if inner := &bundle.Children[i]; inner.Kind == pengine.Clone {
			m.visit(inner, false)
		}
	}
}

// count adds an instance to the service with an ID.
func (m *Map) count(id string, instance *pengine.ResourceStatus, promotable bool) {
	s := m.byID[id]
	if s == nil {
		s = &Service{ID: id, Promotable: promotable, FenceDevice: strings.EqualFold(instance.Agent.Class, "stonith")}
		m.byID[id], m.Services = s, append(m.Services, s)
	}
	for _, node := range instance.Nodes {
		if slices.Contains(m.dead, Death{instance.ConfigID, node}) {
			continue
		}
		host := m.Host(node)
		alive, condemned := m.alive(node) && m.alive(host), m.condemned(node) || m.condemned(host)
		switch {
		case !alive || instance.Failed && m.neverStarted(instance):
			s.InDoubt = append(s.InDoubt, host)
			continue
		case instance.Failed && (instance.Blocked || !instance.Managed || condemned):
			s.InDoubt, s.Lingering = append(s.InDoubt, host), append(s.Lingering, host)
			continue
		case condemned:
			s.Condemned = append(s.Condemned, host)
		}
		s.Instances = append(s.Instances, host)
		if instance.Role == model.Promoted && !m.failedAt(instance, model.Promote) {
			s.PromotedInstances = append(s.PromotedInstances, host)
		}
	}
}

func (m *Map) neverStarted(instance *pengine.ResourceStatus) bool {
	return m.failedAt(instance, model.Start)
}

func (m *Map) failedAt(instance *pengine.ResourceStatus, operation model.Action) bool {
	return instance.Failed && slices.ContainsFunc(m.status.Failures, func(f pengine.Failure) bool {
		return f.Resource == instance.ID && f.Node == instance.Node && f.Entry.Operation == operation
	})
}

func (m *Map) alive(node string) bool { return m.nodes[node] != nil && m.nodes[node].Online }

func (m *Map) condemned(node string) bool { return m.nodes[node] != nil && m.nodes[node].Unclean }

// Host returns the node that counts for a node: that of its container if it is a
// bundle's, and otherwise itself.
func (m *Map) Host(node string) string { return cmp.Or(m.hosts[node], node) }

// AnyRuns reports whether anything runs but fence devices.
func (m *Map) AnyRuns() bool {
	return slices.ContainsFunc(m.Services, func(s *Service) bool { return len(s.Nodes) > 0 && !s.FenceDevice })
}

// Service returns the service with an ID, or with that container. One that is unknown runs nowhere.
func (m *Map) Service(id string) *Service {
	if s := m.byID[id]; s != nil {
		return s
	}
	return &Service{ID: id}
}

// Within returns the services that a configured resource stands for: itself, or all
// that are in it.
func (m *Map) Within(id string) (within []*Service) {
	if s := m.byID[id]; s != nil && s.ID == id {
		return []*Service{s}
	}
	for _, instance := range m.status.Instances(id) {
		for r := range (&pengine.Snapshot{Resources: []pengine.ResourceStatus{*instance}}).All() {
			if s := m.byID[r.ConfigID]; s != nil && s.ID == r.ConfigID && !slices.Contains(within, s) {
				within = append(within, s)
			}
		}
	}
	return within
}

// Select returns the services that a name stands for. It may be a resource's ID, a tag
// or a pattern. One that stands for none is an error.
func (m *Map) Select(cluster *model.Cluster, name string) (selected []*Service, err error) {
	ids, err := cluster.Select(name)
	for _, id := range ids {
		selected = append(selected, m.Within(id)...)
	}
	// A pattern that matches services is not meant for the fence devices among them.
	isDevice := func(s *Service) bool { return s.FenceDevice }
	if !slices.Contains(ids, name) && slices.ContainsFunc(selected, func(s *Service) bool { return !isDevice(s) }) {
		selected = slices.DeleteFunc(selected, isDevice)
	}
	if err != nil || len(selected) > 0 {
		return selected, err
	}
	var known []string
	for resource := range cluster.AllResources() {
		known = append(known, resource.ResourceID())
	}
	return nil, model.UnknownName(model.ResourceName, name, known)
}
