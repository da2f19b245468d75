package explain

import (
	"slices"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// index finds things by name. Each part is built when it is first needed.
type index struct {
	configured  map[string]model.Resource
	constraints map[string]model.Constraint
	locations   map[string][]*model.Location // by the resource they name
	colocations map[string]*colocation.Colocation
	orders      map[*sched.Resource][]state.Order // by the resource that waits
	needs       map[*sched.Resource][]needs.Need
	leaders     map[*sched.Resource]leadership
	probes      map[string][]pengine.Failure                 // by configured resource
	following   map[*sched.Resource][]*colocation.Colocation // by top-level resource
	steps       map[*sched.Resource][][]sched.Step
	cutOff      map[string]bool // by node
	stalls      *stalls
	attributes  []string
	sensing     []agent.Author
	// logged holds the steps of the printed table that was last asked about.
	logged struct {
		table *sched.Table
		steps [][]sched.Step
	}
}

// definition returns a resource as it is configured, or nil if it is implied.
func (d *diagnosis) definition(r *sched.Resource) model.Resource {
	if d.configured == nil {
		d.configured = map[string]model.Resource{}
		for r := range d.w.Cluster.AllResources() {
			d.configured[r.ResourceID()] = r
		}
	}
	return d.configured[r.ConfigName]
}

func (d *diagnosis) indexConstraints() {
	if d.constraints != nil {
		return
	}
	d.constraints, d.locations = map[string]model.Constraint{}, map[string][]*model.Location{}
	for i, c := range d.w.Cluster.Constraints {
		d.constraints[d.w.Cluster.ConstraintName(i)] = c
		if l, ok := c.(*model.Location); ok {
			d.locations[l.Resource] = append(d.locations[l.Resource], l)
		}
	}
}

// constraintNamed returns a configured constraint, or nil.
func (d *diagnosis) constraintNamed(id string) model.Constraint {
	d.indexConstraints()
	return d.constraints[id]
}

// colocationBehind returns the colocation through which a cause reached r.
func (d *diagnosis) colocationBehind(r *sched.Resource, cause sched.Cause) *colocation.Colocation {
	related := func(a, b *sched.Resource) bool { return a == b || a.Contains(b) }
	if cause.Kind == model.CauseDependent {
		for _, c := range d.w.Colocations.Primaries(cause.Resource) {
			if c.ID == cause.Name && c.Primary.Top() == r.Top() {
				return c
			}
		}
	} else {
		for _, c := range d.w.Colocations.Primaries(r) {
			if c.ID == cause.Name && related(c.Primary, cause.Resource) {
				return c
			}
		}
	}
	if d.colocations == nil {
		d.colocations = map[string]*colocation.Colocation{}
		for _, c := range slices.Backward(d.w.Colocations.All()) {
			d.colocations[c.ID] = c
		}
	}
	return d.colocations[cause.Name]
}

// ordersOn returns the configured orderings in which r itself waits.
func (d *diagnosis) ordersOn(r *sched.Resource) []state.Order {
	if d.orders == nil {
		d.orders = map[*sched.Resource][]state.Order{}
		for _, o := range d.w.Orders {
			d.orders[o.Then] = append(d.orders[o.Then], o)
		}
	}
	return d.orders[r]
}

// wasCutOff reports whether the status has a node offline, and not unclean. The
// scheduler takes a remote one for online as soon as it has placed the connection.
func (d *diagnosis) wasCutOff(n *sched.Node) bool {
	if d.cutOff == nil {
		d.cutOff = map[string]bool{}
		for _, status := range d.result.Trace.Status().Nodes {
			d.cutOff[status.Name] = !status.Online && !status.Unclean
		}
	}
	return d.cutOff[n.Name]
}

// tableOf returns the scores by which r was given its node, or none.
func tableOf(r *sched.Resource) *sched.Table {
	if r.Trace.Refused != nil && r.Assigned == nil {
		return r.Trace.Refused
	}
	return &r.Allowed
}

// stepsOn returns the changes that make up r's final score for a node.
func (d *diagnosis) stepsOn(r *sched.Resource, n *sched.Node) []sched.Step {
	byNode, ok := d.steps[r]
	if !ok {
		byNode = d.stepsByNode(tableOf(r))
		if d.steps == nil {
			d.steps = map[*sched.Resource][][]sched.Step{}
		}
		d.steps[r] = byNode
	}
	return byNode[n.ID]
}

// stepsByNode returns the changes that make up each score of a table, by the node's ID.
func (d *diagnosis) stepsByNode(table *sched.Table) [][]sched.Step {
	byNode := make([][]sched.Step, len(d.w.NodesByID))
	for _, step := range table.Steps(d.w.NodesByID) {
		byNode[step.Node.ID] = append(byNode[step.Node.ID], step)
	}
	for i, n := range d.w.NodesByID {
		byNode[i] = ledger(byNode[i], n, table.Score(n))
	}
	return byNode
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

func (d *diagnosis) deviceNames() (ids []string) {
	for r := range d.w.Primitives() {
		if r.Is(sched.FenceDevice) && !r.Is(sched.Removed) {
			ids = append(ids, r.ConfigName)
		}
	}
	return prose.Distinct(ids)
}
