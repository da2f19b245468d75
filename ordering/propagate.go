package ordering

import (
	"iter"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Placement is what propagation needs to know, and to change, of where
// resources were put.
type Placement interface {
	// Partner returns the instance of a collective that is paired with r, by
	// where they run now or by where they will, or nil.
	Partner(r, collective *sched.Resource, current bool) *sched.Resource
	// Partners returns a function that does the same, and is faster for many
	// resources. It is good until one of the instances loses its node.
	Partners(collective *sched.Resource, current bool) func(r *sched.Resource) *sched.Resource
	// AssignNowhere takes r off its node for good, calling [Graph.Withdraw] for
	// each primitive in it.
	AssignNowhere(r *sched.Resource, cause sched.Cause)
	// Followers yields the resources that must run where r does.
	Followers(r *sched.Resource) iter.Seq[Follower]
}

// Follower is a resource with a mandatory colocation.
type Follower struct {
	Resource   *sched.Resource
	Constraint string
	// Role is that of the follower, and PrimaryRole that of what it follows.
	Role, PrimaryRole sched.Role
}

// Settle turns the recorded orderings into edges, and spreads their effects.
// The resources are the top-level ones, in their order.
func (g *Graph) Settle(resources []*sched.Resource, placement Placement) {
	g.resolve()
	p := &propagation{Graph: g, placement: placement}
	for _, a := range slices.Backward(g.actions) {
		p.blockFollowers(a)
	}
	p.orderProbes(resources)
	for _, a := range slices.Backward(g.actions) {
		p.visit(a)
	}
	g.disableInvalid()
}

type propagation struct {
	*Graph
	placement Placement
}

// changes tells which ends of an edge were changed, or are charged with a
// change to one of their children.
type changes uint8

const (
	firstChanged changes = 1 << iota
	thenChanged
)

// unchangedSince reports whether nothing in an action's top-level resource has
// changed since a time.
func (g *Graph) unchangedSince(a *Action, at uint64) bool {
	return at > *a.changedAt && at > g.upheaval && !g.Naive
}

func (g *Graph) tick() uint64 {
	g.clock++
	return g.clock
}

// visit evaluates the edges into an action, and follows up what that changes.
func (p *propagation) visit(then *Action) {
	before := then.Flags
	// An action with a threshold is blocked until enough inputs are counted anew.
	counting := then.Threshold > 0
	if counting {
		then.runnableInputs = 0
		p.Block(then, sched.Cause{Kind: model.CauseTooFewRunnable})
	}
	changed := false
	for e := then.inputs; e != nil; e = e.nextInput {
		// An evaluation reads only its two ends' resources. If it changed nothing
		// last time, and nothing else has, it would change nothing again.
		if !counting && p.unchangedSince(then, e.evaluatedAt) && p.unchangedSince(e.first, e.evaluatedAt) {
			continue
		}
		e.evaluatedAt = p.tick()
		result := p.handle(e)
		changed = changed || result&thenChanged != 0
		if result&firstChanged != 0 {
			p.visitSuccessors(e.first)
			p.visit(e.first)
		}
	}
	if counting {
		changed = then.Flags != before
	}
	if changed {
		if before&Runnable != 0 {
			p.blockFollowers(then)
		}
		p.visit(then)
		p.visitSuccessors(then)
	}
}

func (p *propagation) visitSuccessors(a *Action) {
	for e := a.outputs; e != nil; e = e.nextOutput {
		p.visit(e.then)
	}
}

// effectiveNode is an action's node, except that a group's start is taken to be
// where the group goes.
func effectiveNode(a *Action) *sched.Node {
	if a.Task == Start && a.Resource != nil && a.Resource.Kind == sched.Group {
		return a.Resource.PlannedNode()
	}
	return a.Node
}

func (p *propagation) handle(e *Edge) changes {
	first, then := e.first, e.then
	if e.is(IfOnSameNode) {
		if a, b := effectiveNode(first), effectiveNode(then); a != nil && b != nil && a != b {
			e.relation = 0
			p.touch(then)
			return 0
		}
	}
	if e.is(ThenCancelsFirst) && first.Resource != nil && then.Required() {
		p.set(first, Optional)
		if first.Task == Reload {
			first.Resource.Flags &^= sched.Reload
		}
	}
	// An edge from a collective's action is moved to that action's completion.
	if end := p.completion(first, then); end != first {
		if added := p.link(end, then, e.relation, e.constraint); !added {
			return 0
		}
		e.relation = 0
		return thenChanged
	}
	firstView := p.viewAgainst(first, then)
	return p.evaluate(e, firstView, p.viewAgainst(then, first))
}

// completion returns the action that then should really wait for: the end of
// first, if that belongs to a collective that then is not part of.
func (p *propagation) completion(first, then *Action) *Action {
	r := first.Resource
	if r == nil || r.Kind == sched.Primitive || then.Resource == nil || r == then.Resource ||
		!first.Task.changesRole() || r.Contains(then.Resource) || looksLikeNotification(r) {
		return first
	}
	key := first.Task.Completion().Key()
	if r.Is(sched.Notify) && (r.Kind != sched.Group || r.Is(sched.Bundled)) {
		key.Notice = PostConfirmed
	}
	for _, a := range slices.Backward(p.list(r).actions) {
		if a.Key == key {
			return a
		}
	}
	return first
}

// evaluate applies each relation of an edge, in Pacemaker's order.
func (p *propagation) evaluate(e *Edge, firstView, thenView Flags) (result changes) {
	first, then := e.first, e.then
	u := push{edge: e, scope: then.Node, firstView: firstView}
	if e.is(FirstImpliesSameNodeThen) {
		e.relation = e.relation&^FirstImpliesSameNodeThen | FirstImpliesThen
		u.scope = first.Node
		p.touch(then) // the next evaluation has another scope
	}
	for _, relation := range [...]Relation{
		FirstImpliesThen, IntermediateStop, ThenImpliesFirst, PromotedThenImpliesFirst, MinRunnable,
		NestedRemoteProbe, UnrunnableFirstBlocks, UnmigratableThenBlocks, FirstElseThen, Ordered, Asymmetric,
	} {
		if !e.is(relation) {
			continue
		}
		u.relation = relation
		// The kind of the resource that is changed decides how the relation is applied.
		decider := then.Resource
		switch {
		case relation == ThenImpliesFirst:
			decider = first.Resource
		case relation == NestedRemoteProbe && decider != nil:
			if firstView&Runnable == 0 && len(first.Resource.Active) > 0 {
				e.relation = 0
				continue
			}
			u.relation = UnrunnableFirstBlocks
		}
		if decider != nil {
			result |= p.push(u, decider.Kind, first, then)
		} else {
			result |= p.pushWithoutResource(u, first, then)
		}
	}

	if e.is(FirstImpliesThenGraphed) && first.Is(Runnable) && firstView&Optional == 0 {
		p.set(then, AlwaysInGraph)
	}
	if e.is(ThenImpliesFirstGraphed) && thenView&Optional == 0 {
		p.set(first, AlwaysInGraph)
	}
	// Nothing that depends on a stop goes ahead while its resource is blocked.
	if e.is(FirstImpliesThen|ThenImpliesFirst|IntermediateStop) && isStuckStop(first) && then.Is(Runnable) {
		p.clear(then, Runnable, e.why(first))
		result |= thenChanged
	}
	return result
}

// isStuckStop reports whether an action is the stop of a blocked resource.
func isStuckStop(a *Action) bool {
	return a.Task == Stop && !a.Is(Runnable) && a.Resource.Flags&(sched.Blocked|sched.Managed) == sched.Blocked
}

func (e *Edge) why(by *Action) Why {
	return Why{sched.Cause{Kind: model.CauseOrdering, Name: e.constraintID(), Resource: by.Resource}, by}
}

// blockFollowers stops what must run beside a resource from starting, once no
// part of that resource can start, or be promoted.
func (p *propagation) blockFollowers(a *Action) {
	if a.Is(Runnable) || a.Task != Start && a.Task != Promote {
		return
	}
	top := a.Resource.Top()
	for _, child := range top.Children {
		if same := p.Newest(child, a.Task, nil); same == nil || same.Is(Runnable) {
			return
		}
	}
	for follower := range p.placement.Followers(top) {
		if a.Task == Promote && follower.PrimaryRole != sched.Promoted {
			continue
		}
		task := Start
		if follower.Role == sched.Promoted {
			task = Promote
		}
		p.blockTree(follower.Resource, task, Why{sched.Cause{Kind: model.CauseBlockedPrimary, Name: follower.Constraint, Resource: a.Resource}, a})
	}
}

func (p *propagation) blockTree(r *sched.Resource, task Task, why Why) {
	for _, a := range slices.Backward(p.list(r).actions) {
		if a.Task == task && a.Is(Runnable) {
			p.clear(a, Runnable, why)
			if a.Reason.Text == "" {
				a.Reason.Text = "colocation with " + why.Resource.Name
			}
			p.blockFollowers(a)
			p.visit(a)
		}
	}
	for _, child := range r.Children {
		p.blockTree(child, task, why)
	}
}
