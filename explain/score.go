package explain

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func (d *diagnosis) absence(r *sched.Resource) State {
	if len(d.hosts(r)) == 0 {
		return Stopped
	}
	return Elsewhere
}

// instanceFor picks the instance of a collective, or the one of several, that
// a question about a node is really about. It reports whether none is there.
func (d *diagnosis) instanceFor(found []*sched.Resource, n *sched.Node) (instance *sched.Resource, absent bool) {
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

func (d *diagnosis) score(r *sched.Resource, n *sched.Node) *Score {
	defer d.forgetPartial()
	logged := r.Trace.LoggedWith(n)
	if logged == nil {
		return nil
	}
	steps := ledger(logged, n)
	s := &Score{Resource: r.Name, Total: logged.Score(n), Contributions: d.contributions(r, steps)}
	if final := d.stepsOn(r, n); r.Kind == sched.Primitive && len(final) > len(steps) && slices.Equal(final[:len(steps)], steps) {
		s.Later = d.contributions(r, final[len(steps):])
	}
	return s
}

func (d *diagnosis) contributions(r *sched.Resource, steps []sched.Step) []Contribution {
	all := make([]Contribution, len(steps))
	for i, step := range steps {
		all[i] = Contribution{d.contribution(r, step), step.Amount}
	}
	return all
}

// contribution words one step by itself, without following it further.
func (d *diagnosis) contribution(r *sched.Resource, step sched.Step) Cause {
	c, nodes := step.Cause, one(step.Node)
	var said *reason
	switch c.Kind {
	case model.CausePrimary, model.CauseDependent:
		said = d.bondReason(d.colocationBehind(r, c))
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
		said = fact(c.Kind, nil, nodes, "the score of %s itself", step.Node.Name)
		if isBan(step) && !step.Node.Available() {
			said.Text = step.Node.Name + " is not available"
		}
	default:
		said = fact(c.Kind, r, nodes, "%s is to be stopped", r.Name)
		if reasons := d.influenceReasons(r, influence{step}); len(reasons) > 0 {
			said = reasons[0]
		}
	}
	cause := said.Cause
	cause.Detail = ""
	return cause
}

// verdictOnPlacement judges some resources on one node. It also returns the one of them,
// or the instance, that the question is really about.
func (d *diagnosis) verdictOnPlacement(found []*sched.Resource, n *sched.Node) (verdict, *sched.Resource) {
	r, whole := found[0], found[0].Kind >= sched.Clone || len(found) > 1
	if whole {
		r, whole = d.instanceFor(found, n)
	}
	var v verdict
	switch {
	case isOn(r, one(n)) || r.ActiveOn(n):
		v = d.verdictOn(r)
	case whole:
		v = verdict{d.absence(collectiveOf(r)), "has no instance on " + n.Name, d.whyNotOn(collectiveOf(r).Top(), one(n))}
	default:
		v = verdict{d.absence(r), "is not on " + n.Name, d.whyNotOn(r, one(n))}
	}
	if v.state == Elsewhere {
		v.reasons = also(v.reasons, d.idleLocationAsides(firstLeaf(r), one(n))...)
		v.reasons = also(v.reasons, d.idlePatternAsides(n)...)
		v.reasons = also(v.reasons, asides(d.whyApart(r, one(n), false)...)...)
		for leaf := range r.Leaves() {
			if !d.firmlyBarred(leaf, n) {
				v.reasons = also(v.reasons, d.whyBelowThreshold(leaf)...)
				v.reasons = also(v.reasons, d.pastFailureAside(leaf)...)
			}
		}
	}
	return v, r
}
