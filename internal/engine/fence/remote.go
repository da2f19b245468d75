package fence

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// condition is the state of the connection to a remote node.
type condition uint8

const (
	unknown condition = iota
	alive
	// resting connections are down, but will be back before they are needed.
	resting
	failed
	stopped
)

func conditionOf(n *sched.Node) condition {
	c := n.Connection
	host := c.CurrentNode()
	if c.NextRole != sched.Stopped && c.Assigned != nil {
		switch {
		case host == nil:
			return unknown
		case !host.Clean(), len(c.Active) > 1 && c.MigrationSource != nil:
			return resting
		}
		return alive
	}
	shutdown, requested := n.Attributes.Lookup("shutdown")
	switch {
	case host != nil && host.Is(sched.Unclean):
		return failed
	case !c.Is(sched.Failed):
		return stopped
	case c.NextRole == sched.Stopped && c.Is(sched.Reconnects) && n.Is(sched.Fenced) && (!requested || shutdown == "0"):
		return unknown // until the reconnect interval has passed
	}
	return failed
}

// ConnectionFailed reports whether a remote node's connection is beyond recovery.
func ConnectionFailed(n *sched.Node) bool { return conditionOf(n) == failed }

// remoteAction is an action that needs a connection to reach its node.
type remoteAction struct {
	*state.World
	*ordering.Action
	connection *sched.Resource
}

// Remotes orders the actions on remote and guest nodes against the connections.
func Remotes(w *state.World) {
	if !w.HasRemoteNodes() {
		return
	}
	for _, a := range slices.Backward(w.Graph.Actions()) {
		switch r := a.Resource; {
		case r == nil:
		case a.Task == ordering.ClearFailures && r.Is(sched.Connection):
			w.Graph.Record(ordering.This(a), ordering.Each(r, ordering.Start), ordering.Ordered)
		case a.Node != nil && a.Node.Is(sched.Remote) && a.Node.Connection != nil && !a.Is(ordering.Pseudo):
			remoteAction{w, a, a.Node.Connection}.order()
		}
	}
}

func (a remoteAction) order() {
	task := a.Task
	switch task {
	case ordering.MigrateTo, ordering.MigrateFrom:
		task = ordering.Stop
	case ordering.Start:
		// Do not give up a working copy before the way to the new node is open.
		for stop := range a.Graph.Of(a.Resource) {
			if stop.Task == ordering.Stop && stop.Node != a.Node {
				a.Graph.Record(ordering.Each(a.connection, ordering.Start), ordering.This(stop), ordering.Ordered)
			}
		}
	}
	if a.Node.Guest() {
		a.orderOnGuest(task)
	} else {
		a.orderOnRemote(task)
	}
}

func (a remoteAction) afterStartOf(r *sched.Resource, also ordering.Relation) {
	a.Graph.Record(ordering.Each(r, ordering.Start), ordering.This(a.Action), also|ordering.GuestAllowed|ordering.UnrunnableFirstBlocks)
}

func (a remoteAction) beforeDisconnecting(also ordering.Relation) {
	a.Graph.Record(ordering.This(a.Action), ordering.Each(a.connection, ordering.Stop), also|ordering.GuestAllowed)
}

func (a remoteAction) fenceNode(why sched.Condition) {
	a.MarkForFencing(a.Node, sched.FenceReason{Condition: why}, sched.ConnectionState(a.connection, sched.ConnectionFailed))
}

func (a remoteAction) orderOnRemote(task ordering.Task) {
	c, condition := a.connection, conditionOf(a.Node)
	switch task {
	case ordering.Start, ordering.Promote:
		if condition == failed {
			a.afterStartOf(c, ordering.FirstImpliesThen)
			return
		}
	case ordering.Stop:
		if condition == failed {
			a.fenceNode(sched.UnrecoverableWhileActive)
			return
		}
		if condition == alive || c.NextRole == sched.Stopped {
			a.beforeDisconnecting(ordering.ThenImpliesFirst)
			return
		}
	case ordering.Demote:
		if condition != resting && condition != unknown {
			return
		}
	default:
		switch {
		case a.Recurring():
			a.afterStartOf(c, ordering.FirstImpliesThen)
			return
		case condition == stopped && len(c.Active) > 0:
			a.beforeDisconnecting(ordering.UnrunnableFirstBlocks)
			return
		case condition == failed && task == ordering.Monitor:
			a.fenceNode(sched.UnrecoverableWhileUnknown)
		}
	}
	a.afterStartOf(c, 0)
}

func (a remoteAction) orderOnGuest(task ordering.Task) {
	launcher := a.connection.Launcher
	switch {
	case task == ordering.Start || task == ordering.Promote:
		a.afterStartOf(launcher, ordering.FirstImpliesThen)
		a.afterStartOf(a.connection, 0)
	case task == ordering.Stop || task == ordering.Demote:
		if !launcher.Is(sched.Failed) { // or else its recovery does the stopping
			a.beforeDisconnecting(0)
		}
	case !a.Recurring():
		a.afterStartOf(a.connection, 0)
	case task == ordering.Monitor:
		a.afterStartOf(a.connection, ordering.FirstImpliesThen)
	}
}
