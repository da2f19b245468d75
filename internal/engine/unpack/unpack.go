// Package unpack reads a cluster's status into the working set.
//
// That is not a passive parse. It sets roles and flags, bans nodes, adds
// resources and nodes, and already makes actions; and each step sees what those
// before it have done.
package unpack

import (
	"slices"

	"github.com/pacesim/pacesim/internal/base/slab"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

type reader struct {
	*state.World
	done sched.NodeSet
	// failedContainers are stopped once it is known where they run.
	failedContainers []*sched.Resource
	listed           map[listedFailure]bool
	sorted           []*model.HistoryEntry
	// taken counts the first instances of a clone that are known not to be spare.
	taken      map[*sched.Resource]int
	anyPending bool
	nodeLists  slab.Of[*sched.Node]
}

// Status reads w.Status.
func Status(w *state.World) {
	u := &reader{World: w, taken: map[*sched.Resource]int{}}
	for _, n := range w.Nodes {
		w.IndexFailures(n)
	}
	nodes := make([]*sched.Node, len(w.Status.Nodes))
	for i := range w.Status.Nodes {
		nodes[i] = u.nodeOf(&w.Status.Nodes[i])
		if nodes[i] != nil {
			u.readState(nodes[i], &w.Status.Nodes[i])
		}
	}

	// A remote node can be judged only once its connection has been found.
	for progress := true; progress; {
		progress = u.readHistories(nodes, u.ready)
	}
	// The rest are read only for what they say must be fenced.
	if w.Fencing {
		u.readHistories(nodes, func(*sched.Node) bool { return true })
	}

	for _, container := range slices.Backward(u.failedContainers) {
		if n := container.CurrentNode(); n != nil {
			w.Require(container, ordering.Stop.Key(), n, sched.Cause{Kind: model.CauseGuestFenced, Resource: container})
		}
	}
	for _, n := range w.Nodes {
		if !n.Is(sched.Remote) {
			continue
		}
		if n.Is(sched.ShuttingDown) && n.Connection != nil {
			n.Connection.SetNextRole(sched.Stopped, sched.Cause{Kind: model.CauseNodeShutdown, Node: n})
		}
		if !u.done.Has(n) {
			judgeRemote(n)
		}
	}
}

func (u *reader) nodeOf(s *model.NodeState) *sched.Node {
	if s.ID == "" {
		return nil
	}
	if n := u.NodeWithUUID(s.ID); n != nil || s.Name == "" {
		return n
	}
	return u.NodeNamed(s.Name)
}

// readHistories reads those that are ready, and reports whether there were any.
func (u *reader) readHistories(nodes []*sched.Node, ready func(*sched.Node) bool) (progress bool) {
	for i, n := range nodes {
		s := &u.Status.Nodes[i]
		if n == nil {
			n = u.nodeOf(s) // an orphaned connection may have brought it
		}
		if n == nil || s.Name == "" || u.done.Has(n) || !ready(n) {
			continue
		}
		u.done.Add(n)
		progress = true
		if n.Is(sched.Remote) {
			judgeRemote(n)
			u.readRemoteAttributes(n, s)
		}
		u.readHistory(n, s, u.Outlines[i])
	}
	return progress
}

func (u *reader) ready(n *sched.Node) bool {
	switch launcher := n.Launcher(); {
	case !n.Is(sched.Remote):
		return n.Is(sched.Online) || u.Fencing || u.ShutdownLock
	case launcher != nil:
		return n.Connection.Role == sched.Started && launcher.Role == sched.Started
	}
	return n.Connection != nil && (n.Connection.Role == sched.Started || u.ShutdownLock)
}
