package explain

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Placement tells why a resource is not on a node, or what happens to it there,
// with what its score for the node is made of.
func (e *Explainer) Placement(resource, node string) (*Answer, error) {
	found, err := e.resources(resource)
	if err != nil {
		return nil, err
	}
	n, err := e.node(node)
	if err != nil {
		return nil, err
	}
	r, whole := found[0], found[0].Kind >= sched.Clone || len(found) > 1
	if whole {
		r, whole = e.instanceFor(found, n)
	}
	var v verdict
	switch here := isOn(r, one(n)) || r.ActiveOn(n); {
	case here:
		v = e.verdictOn(r)
	case whole:
		v = verdict{e.absence(collectiveOf(r)), "has no instance on " + n.Name, e.notOn(collectiveOf(r).Top(), one(n))}
	default:
		v = verdict{e.absence(r), "is not on " + n.Name, e.notOn(r, one(n))}
	}
	if v.state == Elsewhere {
		v.reasons = also(v.reasons, e.idleLocations(firstLeaf(r), one(n))...)
		v.reasons = also(v.reasons, e.idlePatterns(n)...)
		v.reasons = also(v.reasons, e.besideUnpromoted(r)...)
		for leaf := range r.Leaves() {
			if !e.firmlyBarred(leaf, n) {
				v.reasons = also(v.reasons, e.belowThreshold(leaf)...)
			}
		}
	}
	a := e.answer(resource, v)
	a.Resource, a.Node, a.goal = resource, n.Name, goalFor(v.state, found[0].ConfigName, n.Name)
	if v.state == Moving && r.ActiveOn(n) {
		a.goal.aim = running // there, rather than where it is going
	}
	if r.Kind == sched.Group {
		r = r.Children[0] // which holds the scores that place the group
	}
	a.Score = e.score(r, n)
	return a, nil
}

func (e *Explainer) absence(r *sched.Resource) State {
	if len(e.hosts(r)) == 0 {
		return Stopped
	}
	return Elsewhere
}

// instanceFor picks the instance of a collective, or the one of several, that
// a question about a node is really about. It reports whether none is there.
func (e *Explainer) instanceFor(found []*sched.Resource, n *sched.Node) (instance *sched.Resource, absent bool) {
	instances := found
	if found[0].Kind >= sched.Clone {
		instances = found[0].Instances()
	}
	for _, test := range [...]func(*sched.Resource) bool{
		func(r *sched.Resource) bool { return isOn(r, one(n)) },
		func(r *sched.Resource) bool { return r.ActiveOn(n) },
	} {
		if i := slices.IndexFunc(instances, test); i >= 0 {
			return instances[i], false
		}
	}
	spare := slices.IndexFunc(instances, func(r *sched.Resource) bool { return r.PlannedNode() == nil && !r.Is(sched.Removed) })
	return instances[max(spare, 0)], true
}

// Score returns what the last score that crm_simulate -s prints for a resource
// and a node is made of, or nil if it prints none. The configured name of
// something cloned stands for its first instance.
func (e *Explainer) Score(resource, node string) (*Score, error) {
	found, err := e.resources(resource)
	if err != nil {
		return nil, err
	}
	n, err := e.node(node)
	if err != nil {
		return nil, err
	}
	return e.score(found[0], n), nil
}

func (e *Explainer) score(r *sched.Resource, n *sched.Node) *Score {
	defer e.forgetPartial()
	logged := r.Trace.LoggedWith(n)
	if logged == nil {
		return nil
	}
	var steps []sched.Step
	if e.logged.table != logged {
		e.logged.table, e.logged.steps = logged, logged.Steps(e.w.NodesByID)
	}
	for _, step := range e.logged.steps {
		if step.Node == n {
			steps = append(steps, step)
		}
	}
	steps = ledger(steps, n, logged.Score(n))
	s := &Score{Resource: r.Name, Total: logged.Score(n), Contributions: e.contributions(r, steps)}
	if final := e.stepsOn(r, n); r.Kind == sched.Primitive && len(final) > len(steps) && slices.Equal(final[:len(steps)], steps) {
		s.Later = e.contributions(r, final[len(steps):])
	}
	return s
}

func (e *Explainer) contributions(r *sched.Resource, steps []sched.Step) []Contribution {
	all := make([]Contribution, len(steps))
	for i, step := range steps {
		all[i] = Contribution{e.contribution(r, step), step.Amount}
	}
	return all
}

// contribution words one step by itself, without following it further.
func (e *Explainer) contribution(r *sched.Resource, step sched.Step) Cause {
	c, nodes := step.Cause, one(step.Node)
	var said *reason
	switch c.Kind {
	case model.CausePrimary, model.CauseDependent:
		said = e.bond(e.colocationBehind(r, c))
		said.Kind = c.Kind
	case model.CauseCollectiveBan:
		said = fact(c.Kind, c.Resource, nodes, "%s as a whole may not use %s", c.Resource.Name, step.Node.Name)
	case model.CauseNodeUnavailable:
		said = fact(c.Kind, nil, nodes, "%s is not available", step.Node.Name)
	case model.CauseReplicaNode:
		said = fact(c.Kind, c.Resource, nodes, "%s belongs in %s", r.Name, c.Resource.Name)
	case model.CausePromotion:
		said = fact(c.Kind, c.Resource, nodes, "the promotion score of %s", c.Resource.Name)
	case model.CauseNodeScore:
		if said = fact(c.Kind, nil, nodes, "the score of %s itself", step.Node.Name); step.Amount <= -model.Infinity && !step.Node.Available() {
			said.Text = step.Node.Name + " is not available"
		}
	default:
		said = fact(c.Kind, r, nodes, "%s is to be stopped", r.Name)
		if reasons := e.sayInfluence(r, influence{step}); len(reasons) > 0 {
			said = reasons[0]
		}
	}
	cause := said.Cause
	cause.Detail = ""
	return cause
}
