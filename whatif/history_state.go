package whatif

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unique"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// recordedState is what a status shows of the cluster's work. Most of it is the same
// in thousands of inputs, and so is kept once.
type recordedState struct {
	// coordinator is empty if the status names none. members are the cluster nodes that
	// are with it.
	coordinator string
	members     []string
	// upSince is the oldest time in a node's records, which go when it restarts.
	upSince map[string]time.Time
	// joined is when a node's controller came up, which only recent releases record.
	joined map[string]time.Time
	// hosts are those of the nodes of bundles.
	hosts      map[string]string
	placements placements
	operations []unique.Handle[recordedOperation]
	// newest is the time of the last thing recorded, and worked that of the last that
	// the cluster did, and did not just find.
	newest, worked time.Time
}

// standing is what a service is on a node.
type standing uint8

const (
	isStopped standing = iota
	isInDoubt
	isRunning
	isPromoted
)

// placement is a service on a node. Each service also has one with no node.
type placement struct {
	service, node string
	standing      standing
	// isDevice marks a fence device, and isSingle a service that is to run only once.
	isDevice, isSingle bool
}

type placements []unique.Handle[placement]

// recordedOperation is an operation that changed a service, or failed.
type recordedOperation struct {
	service, node string
	action        model.Action
	call          int32
	// began and ended are in milliseconds since 1970. ended is zero if that is not known.
	began, ended int64
	ok           bool
}

func stateOf(status *model.Status, snapshot *pengine.Snapshot) *recordedState {
	s := &recordedState{upSince: map[string]time.Time{}, joined: map[string]time.Time{}, hosts: map[string]string{}, placements: placementsOf(snapshot), newest: newestIn(status)}
	running := services.Of(snapshot)
	names := map[string]string{}
	for i := range snapshot.Nodes {
		node := &snapshot.Nodes[i]
		name := strings.Clone(node.Name)
		names[node.ID] = name
		if node.Kind == pengine.ClusterNode && isPresent(conditionOf(node)) {
			s.members = append(s.members, name)
		}
		if node.ID == status.DC {
			s.coordinator = name
		}
		if running.Host(name) != name {
			s.hosts[name] = strings.Clone(running.Host(name))
		}
	}
	for i := range status.Nodes {
		s.addNode(cmp.Or(names[status.Nodes[i].ID], strings.Clone(status.Nodes[i].Name)), &status.Nodes[i], running)
	}
	return s
}

func (s *recordedState) addNode(name string, node *model.NodeState, running *services.Map) {
	since := timeIn(node.Member)
	for _, record := range node.History {
		for i := range record.Entries {
			entry := &record.Entries[i]
			if entry.Status == model.ExecPending || entry.Status == model.ExecCancelled {
				continue
			}
			began := time.Unix(entry.Time, 0)
			if entry.Time > 0 && (since.IsZero() || began.Before(since)) {
				since = began
			}
			expected := history.Expected(entry)
			ok := !history.IsFailure(entry) && entry.Status == model.ExecDone && (entry.Code == expected || expected == model.NotRecorded)
			if ok || entry.Interval == 0 {
				s.worked = later(s.worked, endOf(entry))
			}
			// A probe finds what it finds, and a monitor that succeeds changes nothing.
			if entry.Operation != model.Monitor || !ok && entry.Interval > 0 {
				s.operations = append(s.operations, unique.Make(recordedOperation{
					service: running.Service(value.BaseName(record.ID)).ID, node: running.Host(name), action: entry.Operation,
					call: entry.CallID, began: began.UnixMilli(), ended: endOf(entry).UnixMilli(), ok: ok,
				}))
			}
		}
	}
	s.upSince[name], s.joined[name] = since, timeIn(node.Controller)
}

// endOf returns when an operation ended. Its record has the second in which it began.
func endOf(entry *model.HistoryEntry) time.Time {
	if entry.Time <= 0 {
		return time.Unix(0, 0)
	}
	return time.Unix(entry.Time, 0).Add(time.Duration(max(entry.ExecTime, 0)) * time.Millisecond)
}

// timeIn reads a node's state, which is a time in recent releases, and a word in old ones.
func timeIn(state string) time.Time {
	seconds, err := strconv.ParseInt(state, 10, 64)
	if err != nil || seconds <= 1 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

func newestIn(status *model.Status) (newest time.Time) {
	for _, node := range status.Nodes {
		newest = later(newest, later(timeIn(node.Member), timeIn(node.Controller)))
		for _, record := range node.History {
			for i := range record.Entries {
				newest = later(newest, endOf(&record.Entries[i]))
			}
		}
	}
	return newest
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func placementsOf(snapshot *pengine.Snapshot) (all placements) {
	// An instance whose monitor has failed is active to the cluster, and dead to its users.
	var dead []services.Death
	for _, failure := range snapshot.Failures {
		r := snapshot.Resource(failure.Resource)
		if failure.Entry.Interval > 0 && r != nil && r.Failed && !r.FailureIgnored && slices.Contains(r.Nodes, failure.Node) {
			dead = append(dead, services.Death{Primitive: r.ConfigID, Node: failure.Node})
		}
	}
	cloned := map[string]bool{}
	for r := range snapshot.All() {
		cloned[r.ConfigID] = cloned[r.ConfigID] || r.ID != r.ConfigID || r.Kind == pengine.Bundle
	}
	alive := services.Of(snapshot, dead...)
	for _, service := range services.Of(snapshot).Services {
		base := placement{service: service.ID, isDevice: service.FenceDevice, isSingle: !cloned[service.ID]}
		all = append(all, unique.Make(base))
		for _, node := range services.Sorted(slices.Concat(service.Nodes, service.InDoubt)) {
			base.node = node
			switch {
			case slices.Contains(alive.Service(service.ID).Promoted, node):
				base.standing = isPromoted
			case slices.Contains(alive.Service(service.ID).Nodes, node):
				base.standing = isRunning
			default:
				base.standing = isInDoubt
			}
			all = append(all, unique.Make(base))
		}
	}
	return all
}

// serviceMap has what each service is on each node. Every service has an item.
type serviceMap map[string]map[string]standing

func (all placements) byService() serviceMap {
	m := make(serviceMap, len(all)/2)
	for _, handle := range all {
		p := handle.Value()
		if p.node == "" {
			m[p.service] = map[string]standing{}
		} else {
			m[p.service][p.node] = p.standing
		}
	}
	return m
}

// services returns the IDs of all but the fence devices, in configured order.
func (all placements) services() (ids []string) {
	for _, handle := range all {
		p := handle.Value()
		if p.node == "" && !p.isDevice {
			ids = append(ids, p.service)
		}
	}
	return ids
}

func (m serviceMap) whereabouts(service string) Whereabouts {
	w := Whereabouts{Resource: service}
	for node, standing := range m[service] {
		switch standing {
		case isInDoubt:
			w.InDoubt = append(w.InDoubt, node)
		case isPromoted:
			w.Promoted = append(w.Promoted, node)
			w.Nodes = append(w.Nodes, node)
		case isRunning:
			w.Nodes = append(w.Nodes, node)
		}
	}
	w.Nodes, w.Promoted, w.InDoubt = services.Sorted(w.Nodes), services.Sorted(w.Promoted), services.Sorted(w.InDoubt)
	return w
}

// since returns the operations that an earlier state lacks, oldest first.
func (s *recordedState) since(earlier *recordedState) (operations []recordedOperation) {
	known := make(map[unique.Handle[recordedOperation]]bool, len(earlier.operations))
	for _, handle := range earlier.operations {
		known[handle] = true
	}
	for _, handle := range s.operations {
		if !known[handle] {
			known[handle] = true
			operations = append(operations, handle.Value())
		}
	}
	// Calls are numbered by each node. Within a second, a stop precedes the start elsewhere.
	rank := func(op recordedOperation) int32 {
		if op.action == model.Stop && op.ok {
			return 0
		}
		return op.call
	}
	slices.SortStableFunc(operations, func(a, b recordedOperation) int {
		return cmp.Or(cmp.Compare(a.began, b.began), cmp.Compare(rank(a), rank(b)))
	})
	return operations
}
