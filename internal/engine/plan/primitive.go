package plan

import (
	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// primitive is the planning of one primitive.
type primitive struct {
	planner
	r       *sched.Resource
	current *sched.Node
	// mustStop and mustRepromote have a kind if they are so.
	mustStop, mustRepromote sched.Cause
	migrates                bool
	// expected is the node that is spared while a resource is stopped wherever
	// else it runs.
	expected *sched.Node
}

func (w planner) primitive(r *sched.Resource) {
	// Unless something has set a goal, having a node is what decides it.
	switch {
	case r.NextRole != sched.Unknown:
	case r.Assigned == nil:
		r.NextRole = sched.Stopped
	default:
		r.NextRole = sched.Started
	}

	p := primitive{planner: w, r: r, current: r.CurrentNode()}
	p.decide()
	p.restart()
	p.changeRole()
	p.recurring()
	if p.migrates {
		p.migrate()
	}
	if w.Facts(r).AwaitsCapacity && r.Assigned != nil {
		p.awaitCapacity()
	}
}

// decide works out whether the resource must stop, and whether it can migrate.
func (p *primitive) decide() {
	r := p.r
	// A migration that lacks only the stop on its source gets that.
	for _, source := range p.Facts(r).Dangling {
		stop := p.Require(r, ordering.Stop.Key(), source, sched.Cause{Kind: model.CauseBrokenMigration, Node: source})
		stop.Flags |= ordering.MigrationAbort
	}
	moving := p.current != nil && r.Assigned != nil && p.current != r.Assigned && r.NextRole >= sched.Started
	if moving {
		p.mustStop = sched.Cause{Kind: model.CauseMoving, Resource: r, Node: r.Assigned}
		p.migrates = r.Is(sched.Migratable) && r.Is(sched.Managed) && !r.Is(sched.Failed|sched.StartPending) &&
			!p.current.Is(sched.Unclean) && !r.Assigned.Is(sched.Unclean)
	}
	p.countCopies()

	// A start that is under way is in the graph, so that others can wait for it.
	if r.Is(sched.StartPending) {
		p.Want(r, ordering.Start.Key(), r.Assigned).Flags |= ordering.AlwaysInGraph
	}
	switch {
	case moving:
	case r.Is(sched.Failed) && r.Is(sched.StopIfFailed):
		p.mustStop = sched.Cause{Kind: model.CauseRecovery, Resource: r}
	case r.Is(sched.Failed):
		if r.NextRole == sched.Promoted {
			p.mustRepromote = sched.Cause{Kind: model.CauseRecovery, Resource: r}
		}
	case r.Is(sched.Blocked):
		p.mustStop = sched.Cause{Kind: model.CauseStuckResource, Resource: r}
	case r.Role > sched.Started && p.current != nil && r.Assigned != nil:
		// An instance that must start again has to go down from its role first.
		if start := p.Want(r, ordering.Start.Key(), r.Assigned); start.Required() {
			p.mustStop = sched.Cause{Kind: model.CauseDefinitionChanged, Resource: r}
			if start.Trace != nil {
				p.mustStop = start.Trace.Required.Cause
			}
		}
	}
}

// countCopies deals with a resource that is active on several nodes, whether by
// a half-done migration or by accident.
func (p *primitive) countCopies() {
	r := p.r
	multiple := false
	switch {
	case r.MigrationSource == nil:
		multiple = r.ActiveCount() > 1
	case !p.migrates || len(r.Active) != 2 || p.current != r.MigrationSource || r.Assigned != r.MigrationTarget:
		p.mustStop, p.migrates = sched.Cause{Kind: model.CauseBrokenMigration, Node: r.MigrationSource}, false
		r.MigrationSource, r.MigrationTarget = nil, nil
	}
	if !multiple {
		r.Flags &^= sched.StopUnexpected
		return
	}
	policy := p.Def(r).MultipleActive
	if policy == config.StopUnexpected {
		r.Flags |= sched.StopUnexpected
	}
	if policy == config.StopUnexpected || policy == config.StopStart {
		p.mustStop = sched.Cause{Kind: model.CauseMultiplyActive, Resource: r, Value: string(policy)}
	}
}

// restart makes the actions that take the resource down and back up to its
// current role. Each is required if its cause has a kind.
func (p *primitive) restart() {
	r := p.r
	if r.Role == sched.Stopped {
		return
	}
	if r.Is(sched.StopUnexpected) && r.NextRole > sched.Stopped {
		p.expected = r.Assigned
	}
	if r.Role == sched.Promoted {
		p.demote(p.mustStop)
	}
	p.stop(p.mustStop, r.Is(sched.StopUnexpected))
	// Asking for the start can lower the next role.
	returns := func() bool { return r.NextRole >= r.Role && !r.Is(sched.Blocked) }
	if r.Role != sched.Unknown && returns() {
		p.start(p.mustStop)
	}
	if r.Role == sched.Promoted && returns() {
		if p.mustStop.Kind != model.NoCause {
			p.promote(p.mustStop)
		} else {
			p.promote(p.mustRepromote)
		}
	}
	p.expected = nil
}

// changeRole makes the actions that lead from the current role to the next.
func (p *primitive) changeRole() {
	role, next := p.r.Role, p.r.NextRole
	if role == next {
		return
	}
	cause := sched.Cause{Kind: model.CauseRoleChange, Resource: p.r}
	if role == sched.Promoted {
		p.demote(cause)
	}
	// A resource in an unknown role is stopped before anything else is done to it.
	if role == sched.Unknown || role > sched.Stopped && next < role && next < sched.Unpromoted {
		p.stop(cause, false)
		role = sched.Stopped
	}
	if role == sched.Stopped && next > sched.Stopped {
		p.start(cause)
	}
	if next == sched.Promoted {
		p.promote(cause)
	}
}

func (p *primitive) request(task ordering.Task, n *sched.Node, cause sched.Cause) *ordering.Action {
	return p.Request(p.r, task.Key(), n, cause.Kind != model.NoCause, cause)
}

func (p *primitive) stop(cause sched.Cause, unexpected bool) {
	r := p.r
	for _, n := range r.Active {
		arriving := n == r.MigrationTarget
		if n == p.expected || arriving && n == r.Assigned {
			continue
		}
		stop := p.request(ordering.Stop, n, cause)
		if r.Assigned == nil {
			stop.Reason = ordering.Reason{Text: "node availability"}
		} else if unexpected {
			stop.Reason = ordering.Reason{Text: "being multiply active"}
		}
		if !r.Is(sched.Managed) {
			p.Graph.Block(stop, sched.Cause{Kind: model.CauseStuckResource, Resource: r})
		}
		if r.Is(sched.NeedsUnfencing) {
			p.Graph.Link(stop, p.UnfencingOf(n), ordering.ThenImpliesFirst)
		}
	}
}

func (p *primitive) start(cause sched.Cause) {
	n := p.r.Assigned
	if n == nil {
		return
	}
	start := p.Want(p.r, ordering.Start.Key(), n)
	p.AwaitUnfencing(start, ordering.FirstImpliesThen)
	if cause.Kind != model.NoCause && start.Is(ordering.Runnable) {
		p.Graph.Require(start, cause)
	}
	if n == p.expected {
		start.Flags |= ordering.Pseudo
	}
}

func (p *primitive) promote(cause sched.Cause) {
	r, n := p.r, p.r.Assigned
	if n == nil {
		return
	}
	if start := p.Graph.On(r, ordering.Start.Key(), n); start != nil && !start.Is(ordering.Runnable) {
		if promote := p.Graph.On(r, ordering.Promote.Key(), n); promote != nil {
			p.Graph.BlockFor(promote, start)
		}
		return
	}
	if promote := p.request(ordering.Promote, n, cause); n == p.expected {
		promote.Flags |= ordering.Pseudo
	}
}

func (p *primitive) demote(cause sched.Cause) {
	for _, n := range p.r.Active {
		if n != p.expected {
			p.request(ordering.Demote, n, cause)
		}
	}
}

// awaitCapacity makes the resource arrive only once others have made room.
func (p *primitive) awaitCapacity() {
	if stopped := p.NodeFacts(p.r.Assigned).LoadStopped; stopped != nil {
		p.Graph.Record(ordering.This(stopped), ordering.Each(p.r, ordering.Start), ordering.IfOnSameNodeOrTarget)
		if p.migrates {
			p.Graph.Record(ordering.This(stopped), ordering.Each(p.r, ordering.MigrateTo), ordering.IfOnSameNodeOrTarget)
		}
	}
}
