package explain

import (
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Resource tells why a resource is stopped, is where it is, or is about to
// change. The name may be that of a primitive, a group, a clone, a bundle, or an
// instance such as "db:1".
func (e *Explainer) Resource(name string) (*Answer, error) {
	found, err := e.resources(name)
	if err != nil {
		return nil, err
	}
	v := e.verdictOnAll(found)
	if r := found[0]; v.state == Running || v.state == Starting || v.state == Moving {
		v.reasons = also(v.reasons, e.idleLocations(firstLeaf(r), e.w.Nodes)...)
		v.reasons = also(v.reasons, e.besideUnpromoted(r)...)
		v.reasons = also(v.reasons, e.notDisabled(r)...)
	}
	a := e.answer(name, v)
	a.Resource, a.goal = name, goalFor(v.state, found[0].ConfigName, "")
	return a, nil
}

func (e *Explainer) verdictOn(r *sched.Resource) verdict { return e.verdictOnAll([]*sched.Resource{r}) }

// verdictOnPrimitive goes by the change that the transition makes, if any.
func (e *Explainer) verdictOnPrimitive(r *sched.Resource) verdict {
	changes := e.changes[r.Name]
	switch {
	case r.Is(sched.Blocked) && len(r.Active) > 0:
		return verdict{Blocked, "is blocked on " + listNodes(r.Active), e.unmanaged(r)}
	case !r.Is(sched.Managed) && len(r.Active) > 0:
		return verdict{Unmanaged, "is left alone on " + listNodes(r.Active), e.unmanaged(r)}
	case len(changes) > 0:
		return e.verdictOnChange(r, changes[0])
	case r.Assigned == nil && len(r.Active) == 0:
		return verdict{Stopped, "is stopped", also(e.nowhere(r), e.furtherObstacles(r)...)}
	case r.Assigned == nil:
		return verdict{Stopping, "will stop on " + listNodes(r.Active), e.leaves(r)}
	case len(r.Active) == 0:
		return verdict{Stopped, "is stopped", also(e.hindered(r, ordering.Start), e.keptStopped(r)...)}
	}
	if stuck := e.hindered(r, ordering.Stop); len(stuck) > 0 && !r.Active[0].Clean() {
		return verdict{Blocked, "is blocked on " + listNodes(r.Active), stuck}
	}
	if n := r.Active[0]; n.Connection != nil && e.wasCutOff(n) {
		return e.outOfReach(n)
	}
	if r.Role == sched.Promoted {
		return verdict{Promoted, "is promoted on " + r.Assigned.Name, e.chosen(instanceOf(r))}
	}
	return verdict{Running, "runs on " + r.Assigned.Name, nil}
}

// outOfReach explains what the transition leaves as it is on a remote node that
// has no connection.
func (e *Explainer) outOfReach(n *sched.Node) verdict {
	v := verdict{Blocked, "is out of reach on " + n.Name, nil}
	if changes := e.changes[n.Connection.Name]; len(changes) > 0 {
		connection := e.verdictOnChange(n.Connection, changes[0])
		link := fact(model.CauseConnectionState, n.Connection, one(n), "the connection %s %s", n.Name, connection.outcome)
		if v.reasons = link.onlySince(connection.reasons); connection.state != Blocked && connection.state != Stopping {
			v.state, v.outcome = Recovering, v.outcome+" until the connection is back,"
		}
	}
	if len(v.reasons) == 0 {
		v.reasons = e.lost(n)
	}
	return v
}

// furtherObstacles tells what would keep r stopped even if it had a node.
func (e *Explainer) furtherObstacles(r *sched.Resource) []*reason {
	reasons := e.awaitedInVain(r)
	if !e.w.Status.Quorum && e.w.Policy != config.QuorumIgnore && r.Is(sched.NeedsQuorum|sched.NeedsFencing) {
		reasons = append(reasons, e.noQuorum())
	}
	return reasons
}

func (e *Explainer) verdictOnChange(r *sched.Resource, c pengine.Change) verdict {
	var v verdict
	// The tasks are those that must all be carried out.
	tasks, wish := []ordering.Task{ordering.Stop, ordering.Start}, ""
	switch c.Verb {
	case pengine.Start:
		v, tasks, wish = verdict{Starting, "will start on " + c.To, e.placed(r)}, tasks[1:], "start on "+c.To
	case pengine.Stop:
		v, tasks, wish = verdict{Stopping, "will stop on " + listNodes(r.Active), e.stopping(r)}, tasks[:1], "stop on "+listNodes(r.Active)
	case pengine.Move, pengine.Migrate:
		wish = strings.ToLower(string(c.Verb)) + " from " + c.From + " to " + c.To
		if v = (verdict{Moving, "will " + wish, e.moved(r)}); c.Verb == pengine.Move {
			v.reasons = also(v.reasons, e.notLive(r)...)
		}
	case pengine.Recover:
		v, wish = verdict{Recovering, "will be recovered on " + c.From, e.failed(r)}, "be recovered on "+c.From
		if r.Assigned != nil && r.Assigned.Name != c.From {
			wish = "be recovered from " + c.From + " to " + r.Assigned.Name
			v.outcome, v.reasons = "will "+wish, also(v.reasons, e.moved(r)...)
		} else {
			v.reasons = also(v.reasons, asides(e.belowThreshold(r)...)...)
		}
	case pengine.Restart:
		wish = "restart on " + c.From
		v = verdict{Restarting, "will " + wish, also(e.prompted(r, ordering.Start), e.prompted(r, ordering.Stop)...)}
		v.reasons = also(v.reasons, e.otherPrompters(r)...)
	case pengine.Reload:
		wish, tasks = "reload on "+c.From, []ordering.Task{ordering.Reload}
		v = verdict{Reloading, "will " + wish, e.prompted(r, ordering.Reload)}
		if len(v.reasons) == 0 {
			v.reasons = e.say(sched.Cause{Kind: model.CauseDefinitionChanged}, r)
		}
	case pengine.Promote:
		wish, tasks = "be promoted on "+c.To, []ordering.Task{ordering.Start, ordering.Promote}
		v = verdict{Promoting, "will " + wish, e.chosen(instanceOf(r))}
	case pengine.Demote:
		wish, tasks = "be demoted on "+c.From, []ordering.Task{ordering.Demote}
		v = verdict{Demoting, "will " + wish, e.changesRole(r, ordering.Demote)}
	case pengine.Repromote:
		wish, tasks = "be demoted and promoted again on "+c.From, []ordering.Task{ordering.Demote, ordering.Promote}
		v = verdict{Recovering, "will " + wish, also(e.prompted(r, ordering.Demote), e.prompted(r, ordering.Promote)...)}
	}
	var hindrance []*reason
	for _, task := range tasks {
		hindrance = also(hindrance, e.hindered(r, task)...)
	}
	if len(hindrance) == 0 || !c.Blocked && !e.anyStalled(r) {
		v.reasons = also(v.reasons, e.awaitsFencing(r, v.reasons)...)
		return v
	}
	if v.state == Stopping && r.Assigned != nil && !r.ActiveOn(r.Assigned) {
		v.reasons = also(v.reasons, e.moved(r)...) // the stop is all that shows of a move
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
	return verdict{Blocked, "cannot " + wish, hindrance}
}

func (e *Explainer) anyStalled(r *sched.Resource) bool {
	for a := range e.w.Graph.Of(r) {
		if !a.Recurring() && a.Task != ordering.Notify && len(e.stalled(a)) > 0 {
			return true
		}
	}
	return false
}

// stopping tells why a primitive stops and does not come back.
func (e *Explainer) stopping(r *sched.Resource) []*reason {
	if r.Assigned == nil {
		return e.leaves(r)
	}
	if reasons := e.hindered(r, ordering.Start); len(reasons) > 0 {
		return reasons
	}
	return also(e.prompted(r, ordering.Stop), e.keptStopped(r)...)
}
