package explain

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// index finds things by name. Each part is built when it is first needed.
type index struct {
	configured  map[string]model.Resource
	constraints map[string]model.Constraint
	locations   map[string][]*model.Location // by the resource they name
	colocations map[string]*colocation.Colocation
	orders      map[*sched.Resource][]state.Order // by the resource that waits
	steps       map[*sched.Resource][][]sched.Step
	pings       map[string]*sched.Resource // by the attribute they set
	cutOff      map[string]bool            // by node
	stalls      *stalls
	attributes  []string
	// logged holds the steps of the printed table that was last asked about.
	logged struct {
		table *sched.Table
		steps []sched.Step
	}
}

// definition returns a resource as it is configured, or nil if it is implied.
func (e *Explainer) definition(r *sched.Resource) model.Resource {
	if e.configured == nil {
		e.configured = map[string]model.Resource{}
		for r := range e.w.Cluster.AllResources() {
			e.configured[r.ResourceID()] = r
		}
	}
	return e.configured[r.ConfigName]
}

func (e *Explainer) indexConstraints() {
	if e.constraints != nil {
		return
	}
	e.constraints, e.locations = map[string]model.Constraint{}, map[string][]*model.Location{}
	for i, c := range e.w.Cluster.Constraints {
		e.constraints[e.w.Cluster.ConstraintName(i)] = c
		if l, ok := c.(*model.Location); ok {
			e.locations[l.Resource] = append(e.locations[l.Resource], l)
		}
	}
}

// constraintNamed returns a configured constraint, or nil.
func (e *Explainer) constraintNamed(id string) model.Constraint {
	e.indexConstraints()
	return e.constraints[id]
}

// colocationBehind returns the colocation through which a cause reached r.
func (e *Explainer) colocationBehind(r *sched.Resource, cause sched.Cause) *colocation.Colocation {
	related := func(a, b *sched.Resource) bool { return a == b || a.Contains(b) }
	if cause.Kind == model.CauseDependent {
		for _, c := range e.w.Colocations.Primaries(cause.Resource) {
			if c.ID == cause.Name && c.Primary.Top() == r.Top() {
				return c
			}
		}
	} else {
		for _, c := range e.w.Colocations.Primaries(r) {
			if c.ID == cause.Name && related(c.Primary, cause.Resource) {
				return c
			}
		}
	}
	if e.colocations == nil {
		e.colocations = map[string]*colocation.Colocation{}
		for _, c := range slices.Backward(e.w.Colocations.All()) {
			e.colocations[c.ID] = c
		}
	}
	return e.colocations[cause.Name]
}

// ordersOn returns the configured orderings in which r itself waits.
func (e *Explainer) ordersOn(r *sched.Resource) []state.Order {
	if e.orders == nil {
		e.orders = map[*sched.Resource][]state.Order{}
		for _, o := range e.w.Orders {
			e.orders[o.Then] = append(e.orders[o.Then], o)
		}
	}
	return e.orders[r]
}

// pingThatSets returns the top-level resource that keeps a connectivity attribute, or nil.
func (e *Explainer) pingThatSets(attribute string) *sched.Resource {
	if e.pings == nil {
		e.pings = map[string]*sched.Resource{}
		for r := range e.w.Primitives() {
			if agent := e.w.Def(r).Agent.Type; agent == "ping" || agent == "pingd" {
				_, params := edit.SetsOf(e.definition(r))
				e.pings[cmp.Or(e.evaluate(params).Get("name"), "pingd")] = r.Top()
			}
		}
	}
	return e.pings[attribute]
}

// wasCutOff reports whether the status has a node offline, and not unclean. The
// scheduler takes a remote one for online as soon as it has placed the connection.
func (e *Explainer) wasCutOff(n *sched.Node) bool {
	if e.cutOff == nil {
		e.cutOff = map[string]bool{}
		for _, status := range e.result.Trace.Status().Nodes {
			e.cutOff[status.Name] = !status.Online && !status.Unclean
		}
	}
	return e.cutOff[n.Name]
}

// tableOf returns the scores by which r was given its node, or none.
func tableOf(r *sched.Resource) *sched.Table {
	if r.Trace.Refused != nil && r.Assigned == nil {
		return r.Trace.Refused
	}
	return &r.Allowed
}

// stepsOn returns the changes that make up r's final score for a node.
func (e *Explainer) stepsOn(r *sched.Resource, n *sched.Node) []sched.Step {
	byNode, ok := e.steps[r]
	if !ok {
		byNode = make([][]sched.Step, len(e.w.NodesByID))
		for _, step := range tableOf(r).Steps(e.w.NodesByID) {
			byNode[step.Node.ID] = append(byNode[step.Node.ID], step)
		}
		for i, n := range e.w.NodesByID {
			byNode[i] = ledger(byNode[i], n, tableOf(r).Score(n))
		}
		if e.steps == nil {
			e.steps = map[*sched.Resource][][]sched.Step{}
		}
		e.steps[r] = byNode
	}
	return byNode[n.ID]
}

// ledger turns one node's recorded steps, which it may overwrite, into amounts
// that add up to its score.
func ledger(steps []sched.Step, n *sched.Node, score model.Score) []sched.Step {
	if score == sched.Absent {
		return nil
	}
	opening := score
	if len(steps) > 0 {
		opening = steps[0].Before
	}
	for i, step := range slices.Backward(steps) {
		if before := step.Before; before != sched.Absent && before.Add(step.Amount) != step.After {
			// The score was replaced, which wipes out all that came before.
			steps, opening = steps[i:], 0
			steps[0].Amount = step.After
			break
		}
	}
	if opening != 0 && opening != sched.Absent {
		steps = slices.Insert(steps, 0, sched.Step{Cause: sched.Cause{Kind: model.CauseNodeScore}, Node: n, Amount: opening, After: opening})
	}
	return slices.DeleteFunc(steps, func(step sched.Step) bool { return step.Amount == 0 })
}

// notes returns the distinct causes that were recorded on a topic, oldest first.
func notes(trace *sched.Trace, topic sched.Topic) (causes []sched.Cause) {
	for _, note := range trace.Notes {
		if note.Topic == topic && !slices.Contains(causes, note.Cause) {
			causes = append(causes, note.Cause)
		}
	}
	return causes
}

// lastNote returns the cause that stands on a topic, or none.
func lastNote(r *sched.Resource, topic sched.Topic) sched.Cause {
	for _, note := range slices.Backward(r.Trace.Notes) {
		if note.Topic == topic {
			return note.Cause
		}
	}
	return sched.Cause{}
}
