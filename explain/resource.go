package explain

import (
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

func (d *diagnosis) verdictOn(r *sched.Resource) verdict { return d.verdictOnAll([]*sched.Resource{r}) }

// verdictOnPrimitive goes by the change that the transition makes, if any.
func (d *diagnosis) verdictOnPrimitive(r *sched.Resource) verdict {
	changes := d.changes[r.Name]
	switch {
	case r.Is(sched.Blocked) && len(r.Active) > 0:
		return verdict{Blocked, "is blocked on " + listNodes(r.Active), d.whyUnmanaged(r)}
	case !r.Is(sched.Managed) && len(r.Active) > 0:
		return verdict{Unmanaged, "is left alone on " + listNodes(r.Active), d.whyUnmanaged(r)}
	case len(changes) > 0 && changes[0].Blocked && len(r.Active) == 0 && lacksContainer(r):
		return verdict{Stopped, "is stopped", d.verdictOnChange(r, changes[0]).reasons}
	case len(changes) > 0:
		return d.verdictOnChange(r, changes[0])
	case r.Assigned == nil && len(r.Active) == 0:
		return verdict{Stopped, "is stopped", also(d.whyNowhere(r), d.whyElseStopped(r)...)}
	case r.Assigned == nil:
		return verdict{Stopping, "will stop on " + listNodes(r.Active), d.whyLeaves(r)}
	case len(r.Active) == 0:
		return verdict{Stopped, "is stopped", also(d.whyHindered(r, ordering.Start), d.whyKeptStopped(r)...)}
	}
	if stuck := d.whyHindered(r, ordering.Stop); len(stuck) > 0 && !r.Active[0].Clean() {
		return verdict{Blocked, "is blocked on " + listNodes(r.Active), stuck}
	}
	if n := r.Active[0]; n.Connection != nil && d.wasCutOff(n) {
		return d.verdictOutOfReach(n)
	}
	if r.Role == sched.Promoted {
		return verdict{Promoted, "is promoted on " + r.Assigned.Name, d.whyChosen(instanceOf(r))}
	}
	return verdict{Running, "runs on " + r.Assigned.Name, nil}
}

// lacksContainer reports whether a primitive is part of a bundle's replica that has no node.
func lacksContainer(r *sched.Resource) bool {
	for _, replica := range r.Top().Replicas {
		if replica.Instance == r || replica.Node != nil && replica.Node.Connection == r {
			return replica.Container.Assigned == nil
		}
	}
	return false
}

// verdictOutOfReach explains what the transition leaves as it is on a remote node that
// has no connection.
func (d *diagnosis) verdictOutOfReach(n *sched.Node) verdict {
	v := verdict{Blocked, "is out of reach on " + n.Name, nil}
	if changes := d.changes[n.Connection.Name]; len(changes) > 0 {
		connection := d.verdictOnChange(n.Connection, changes[0])
		link := fact(model.CauseConnectionState, n.Connection, one(n), "the connection %s %s", n.Name, connection.outcome)
		v.reasons = link.onlySince(connection.reasons)
		if connection.state != Blocked && connection.state != Stopping {
			v.state, v.outcome = Recovering, v.outcome+" until the connection is back,"
		}
	}
	if len(v.reasons) == 0 {
		v.reasons = d.whyLost(n)
	}
	return v
}

// whyElseStopped tells what would keep r stopped even if it had a node.
func (d *diagnosis) whyElseStopped(r *sched.Resource) []*reason {
	reasons := d.whyAwaitedInVain(r)
	if !d.w.Status.Quorum && d.w.Policy != config.QuorumIgnore && r.Is(sched.NeedsQuorum|sched.NeedsFencing) {
		reasons = append(reasons, d.quorumReason())
	}
	return reasons
}

func (d *diagnosis) verdictOnChange(r *sched.Resource, c pengine.Change) verdict {
	var v verdict
	// The tasks are those that must all be carried out.
	tasks, wish := []ordering.Task{ordering.Stop, ordering.Start}, ""
	switch c.Verb {
	case pengine.Start:
		v, tasks, wish = verdict{Starting, "will start on " + c.To, also(d.whyForgiven(r), d.whyPlaced(r)...)}, tasks[1:], "start on "+c.To
	case pengine.Stop:
		v, tasks, wish = verdict{Stopping, "will stop on " + listNodes(r.Active), d.whyStopping(r)}, tasks[:1], "stop on "+listNodes(r.Active)
	case pengine.Move, pengine.Migrate:
		wish = strings.ToLower(string(c.Verb)) + " from " + c.From + " to " + c.To
		v = verdict{Moving, "will " + wish, also(d.whyForgiven(r), d.whyMoved(r)...)}
		if c.Verb == pengine.Move {
			v.reasons = also(v.reasons, d.notLiveAside(r)...)
		}
	case pengine.Recover:
		v, wish = verdict{Recovering, "will be recovered on " + c.From, d.whyFailed(r)}, "be recovered on "+c.From
		if r.Assigned != nil && r.Assigned.Name != c.From {
			wish = "be recovered from " + c.From + " to " + r.Assigned.Name
			v.outcome, v.reasons = "will "+wish, also(v.reasons, d.whyMoved(r)...)
		} else {
			v.reasons = also(v.reasons, riders(d.whyBelowThreshold(r)...)...)
		}
	case pengine.Restart:
		wish = "restart on " + c.From
		v = verdict{Restarting, "will " + wish, d.whyRestarted(r)}
	case pengine.Reload:
		wish, tasks = "reload on "+c.From, []ordering.Task{ordering.Reload}
		v = verdict{Reloading, "will " + wish, d.whyPrompted(r, ordering.Reload)}
		if len(v.reasons) == 0 {
			v.reasons = d.reasonsFor(sched.Cause{Kind: model.CauseDefinitionChanged}, r)
		}
	case pengine.Promote:
		wish, tasks = "be promoted on "+c.To, []ordering.Task{ordering.Start, ordering.Promote}
		v = verdict{Promoting, "will " + wish, d.whyChosen(instanceOf(r))}
	case pengine.Demote:
		wish, tasks = "be demoted on "+c.From, []ordering.Task{ordering.Demote}
		v = verdict{Demoting, "will " + wish, d.whyRoleChanges(r, ordering.Demote)}
	case pengine.Repromote:
		wish, tasks = "be demoted and promoted again on "+c.From, []ordering.Task{ordering.Demote, ordering.Promote}
		v = verdict{Recovering, "will " + wish, also(d.whyPrompted(r, ordering.Demote), d.whyPrompted(r, ordering.Promote)...)}
	}
	var hindrance []*reason
	for _, task := range tasks {
		hindrance = also(hindrance, d.whyHindered(r, task)...)
	}
	if len(hindrance) == 0 || !c.Blocked && !d.anyStalled(r) {
		v.reasons = also(v.reasons, d.awaitsFencingAside(r, v.reasons)...)
		return v
	}
	if v.state == Stopping && r.Assigned != nil && !r.ActiveOn(r.Assigned) {
		v.reasons = also(v.reasons, d.whyMoved(r)...) // the stop is all that shows of a move
	}
	if v.state != Starting && v.state != Promoting {
		for _, motive := range rootsOf(v.reasons) {
			if !includes(rootsOf(hindrance), motive) {
				aside := asides(motive)[0]
				aside.Text = "it is due to " + wish + " because " + aside.Text
				hindrance = also(hindrance, aside)
			}
		}
	}
	if len(r.Active) == 1 && r.Active[0].Is(sched.Unclean) && v.state == Stopping {
		return verdict{Blocked, "is blocked on " + r.Active[0].Name, hindrance}
	}
	return verdict{Blocked, "cannot " + wish, hindrance}
}

func (d *diagnosis) anyStalled(r *sched.Resource) bool {
	for a := range d.w.Graph.Of(r) {
		if !a.Recurring() && a.Task != ordering.Notify && len(d.whyStalled(a)) > 0 {
			return true
		}
	}
	return false
}

// whyStopping tells why a primitive stops and does not come back.
func (d *diagnosis) whyStopping(r *sched.Resource) []*reason {
	if r.Assigned == nil {
		return d.whyLeaves(r)
	}
	if reasons := d.whyHindered(r, ordering.Start); len(reasons) > 0 {
		return reasons
	}
	return also(d.whyPrompted(r, ordering.Stop), d.whyKeptStopped(r)...)
}

// remarksOn returns, as asides, what was meant to bear on a resource and does not.
func (d *diagnosis) remarksOn(r *sched.Resource) []*reason {
	remarks := d.idleLocationAsides(firstLeaf(r), d.w.Nodes)
	remarks = also(remarks, asides(d.whyApart(r, nil, false)...)...)
	remarks = also(remarks, d.probeAsides(r)...)
	remarks = also(remarks, d.looseOrderAsides(r)...)
	for leaf := range r.Leaves() {
		remarks = also(remarks, d.pastFailureAside(leaf)...)
	}
	return also(remarks, d.notDisabledAside(r)...)
}
