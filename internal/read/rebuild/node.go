package rebuild

import (
	"slices"

	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// settleNodes gives a state to each node that the report does not list.
func (b *builder) settleNodes() {
	listsAll := len(b.report.Nodes) > 0 && !b.report.Cut
	var assumed []string
	for _, n := range b.nodes {
		isLost := false
		for _, record := range n.records {
			isLost = isLost || record.isActive() && record.shown.Unclean
		}
		switch {
		case n.listed:
		case isLost:
			n.shown.Unclean = true
		case n.Guest() && listsAll:
		case n.runsAnything():
			n.shown.Online = true
		case n.Connection != nil:
			n.shown.Online = !listsAll && (len(n.Connection.Active) > 0 || n.Guest() && len(n.Launcher().Active) > 0)
		case !listsAll:
			n.shown.Online = true
			assumed = append(assumed, n.Name)
		}
	}
	if len(assumed) > 0 {
		b.assume(model.AssumedNodes, assumed, "%s %s online (the status does not list %s)", some(assumed), agree(assumed, "is", "are"), agree(assumed, "it", "them"))
	}
}

// stateOf returns what a cluster would have recorded of a node, and whether it would
// have recorded anything.
func (b *builder) stateOf(n *node) (model.NodeState, bool) {
	state := model.NodeState{ID: n.UUID, Name: n.Name, History: b.historyOf(n)}
	attributes := slices.Clone(n.transient)
	if n.terminate {
		attributes.Set("terminate", "true")
	}
	if len(attributes) > 0 {
		state.Attributes = model.Set(attributes...)
	}
	if n.Is(sched.Remote) {
		state.Remote, state.Maintenance = true, n.shown.Maintenance || n.shown.Online && b.tree.Maintenance
		state.Fenced = !n.shown.Online && !n.shown.Unclean && !n.Guest()
		if n.shown.Online {
			state.Member = "true"
		}
		// A remote node that has never been seen is unclean for that alone.
		return state, n.shown.Online || len(state.History) > 0 || state.Fenced
	}
	state.Member, state.Controller, state.Join, state.Expected = "false", "offline", model.JoinDown, model.JoinDown
	switch {
	case n.shown.Pending:
		state.Member, state.Join = "true", model.JoinPending
	case n.shown.Online:
		state.Member, state.Controller, state.Join, state.Expected = "true", "online", model.JoinMember, model.JoinMember
	case n.shown.Unclean:
		state.Expected = model.JoinMember
	}
	return state, true
}

// hasQuorum goes by the report or, if that does not say, by what it shows running.
func (b *builder) hasQuorum() bool {
	if b.report.Quorum != status.QuorumNotShown {
		return b.report.Quorum == status.WithQuorum
	}
	online, total := 0, 0
	for _, n := range b.nodes {
		if n.Is(sched.Remote) {
			continue
		}
		total++
		if n.shown.Online {
			online++
		}
	}
	const pair = 2 // which is set up to keep quorum with one node
	return 2*online > total || total == pair && online == 1 || online > 0 && b.report.ShowsRunning()
}

func (b *builder) assumeQuorum() {
	switch {
	case b.report.Quorum == status.NoDC:
		b.warn(model.Unsafe, "the status shows no DC: until the nodes have elected one, the cluster does nothing at all")
	case b.report.Quorum != status.QuorumNotShown:
	case b.hasQuorum():
		b.assume(model.AssumedQuorum, nil, "the cluster has quorum (the status does not say)")
	default:
		b.assume(model.AssumedQuorum, nil, "the cluster has no quorum (the status does not say, but too few nodes are online)")
	}
	b.assumeFencings()
}

// assumeFencings says what a failed attempt to fence a node means for the next. The history
// keeps such an entry long after its cause is mended, so only a node that still waits tells.
func (b *builder) assumeFencings() {
	for _, fencing := range b.report.Fencings {
		switch n := b.nodeNamed(fencing.Node); {
		case n == nil || fencing.Pending:
		case n.shown.Unclean:
			b.assume(model.AssumedFencingFailure, []string{n.Name}, "the fencing of %s, which has failed, goes on failing", n.Name)
		default:
			b.assume(model.AssumedFencing, []string{n.Name}, "whatever once made the fencing of %s fail has been mended", n.Name)
		}
	}
}
