package explain

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// whyPlaced tells why a primitive is given the node that it is.
func (d *diagnosis) whyPlaced(r *sched.Resource) []*reason {
	// A clone that is for every node has made no choice. For one of many like instances, to go
	// through every other node would tell little, at great cost.
	const many = 16
	if clone := r.Top(); clone.Kind == sched.Clone && !r.Is(sched.Unique) && len(clone.Children) >= min(many, len(d.w.Nodes)) && !d.all {
		return []*reason{fact(model.CauseCloneMax, clone, one(r.Assigned), "it is the instance of %s for %s, which that clone may use", clone.Name, r.Assigned.Name)}
	}
	others := only(d.candidates(r), func(n *sched.Node) bool { return n != r.Assigned })
	if len(others) == 0 {
		return []*reason{fact(model.CauseHighestScore, r, one(r.Assigned), "%s is the only node that could run it", r.Assigned.Name)}
	}
	if !slices.ContainsFunc(others, func(n *sched.Node) bool { return !d.isBystander(r, n) }) {
		return d.whyUncontested(r, others)
	}
	// Why the better nodes lose says little without the bans, but bans on a few of many
	// nodes say nothing.
	if open := only(others, tableOf(r).Usable); len(open) > 2 && !d.all {
		others = open
	}
	return d.whyNotOn(r, others)
}

// isBystander reports whether a primitive that has a node cannot use another, and would not
// go there if it could. What bars that node then makes no difference.
func (d *diagnosis) isBystander(r *sched.Resource, n *sched.Node) bool {
	if tableOf(r).Usable(n) || !r.Is(sched.Managed) {
		return false
	}
	// That its primary is elsewhere is how the reasons for that primary's place come in.
	follows := func(s sched.Step) bool {
		return s.Cause.Kind == model.CausePrimary && d.colocationBehind(r, s.Cause).Score > 0
	}
	if !d.firmlyBarred(r, n) && slices.ContainsFunc(d.stepsOn(r, n), follows) {
		return false
	}
	leader, fixed := d.leaderOf(r)
	if fixed || leader.Top().Kind >= sched.Clone {
		return fixed
	}
	own, other := d.potential(leader, leader.Assigned), d.potential(leader, n)
	// One more node in a tie tells nothing of a resource that stays where it is.
	return other < own || other == own && leader.ActiveOn(leader.Assigned) && !d.hasMoved(leader)
}

// leaderOf returns the primitive whose choice of a node r must follow, which may be r. It
// also reports whether that is tied to a promoted instance that stays where it is.
func (d *diagnosis) leaderOf(r *sched.Resource) (leader *sched.Resource, fixed bool) {
	if known, ok := d.leaders[r]; ok {
		return known.leader, known.fixed
	}
	if d.leaders == nil {
		d.leaders = map[*sched.Resource]leadership{}
	}
	d.leaders[r] = leadership{r, false} // which ends a loop
	for _, c := range d.w.Colocations.Primaries(r) {
		if c.Score < model.Infinity || needs.IsIdle(c) || cmp.Or(c.Attribute, "#uname") != "#uname" {
			continue
		}
		if first := firstLeaf(c.Primary); c.Primary.Kind < sched.Clone && first.Assigned == r.Assigned && first != r {
			leader, fixed = d.leaderOf(first)
			d.leaders[r] = leadership{leader, fixed}
			break
		}
		if promoted := promotedInstances(c.Primary); c.PrimaryRole == sched.Promoted && len(promoted) == 1 && promoted[0].OverallRole() == sched.Promoted {
			d.leaders[r] = leadership{r, true}
			break
		}
	}
	return d.leaders[r].leader, d.leaders[r].fixed
}

// leadership is what [diagnosis.leaderOf] returns.
type leadership struct {
	leader *sched.Resource
	fixed  bool
}

// potential returns the score that a primitive would have for a node, if nothing banned it.
func (d *diagnosis) potential(r *sched.Resource, n *sched.Node) (sum model.Score) {
	for _, step := range d.stepsOn(r, n) {
		if !isBan(step) {
			sum = sum.Add(step.Amount)
			continue
		}
		// A ban that a dependent passes on hides its score, which is taken for no better than at home.
		for _, home := range d.stepsOn(r, cmp.Or(r.Assigned, n)) {
			if step.Cause.Kind == model.CauseDependent && home.Cause.Kind == model.CauseDependent && home.Cause.Name == step.Cause.Name && !isBan(home) {
				sum = sum.Add(min(home.Amount, 0))
			}
		}
	}
	return sum
}

func (d *diagnosis) finiteSteps(r *sched.Resource, n *sched.Node) []sched.Step {
	return only(d.stepsOn(r, n), func(s sched.Step) bool { return !isBan(s) })
}

// whyUncontested tells why a primitive would have its node even if it could use the others. A
// ban that someone has set would be enough too, but that a node has gone is mere chance.
func (d *diagnosis) whyUncontested(r *sched.Resource, others []*sched.Node) []*reason {
	var reasons []*reason
	if leader, fixed := d.leaderOf(r); fixed {
		reasons = d.whyFollowsPromoted(leader)
	} else {
		rival := slices.MaxFunc(others, func(a, b *sched.Node) int { return cmp.Compare(d.potential(leader, a), d.potential(leader, b)) })
		pro, contra := differences(d.finiteSteps(leader, leader.Assigned), d.finiteSteps(leader, rival))
		deciding, _ := deciders(pro, contra, leader.Assigned)
		reasons = d.largestReasons(leader, deciding)
	}
	if leader, _ := d.leaderOf(r); leader != r {
		reasons = fact(model.CausePrimary, r, nil, "%s goes where %s goes", nameOf(r), nameOf(leader)).onlySince(reasons)
	}
	bars, isUnchosen := d.whyBarred(r, others), len(rootsOf(reasons)) == 0
	if isUnchosen && !r.ActiveOn(r.Assigned) {
		return bars
	}
	for _, bar := range bars {
		isOpenOtherwise := slices.ContainsFunc(d.nodesNamed(bar.Nodes), (*sched.Node).Available)
		if bar.Constraint != "" && isOpenOtherwise && (isUnchosen || len(others) == len(bar.Nodes)) {
			reasons = also(reasons, bar)
		} else {
			reasons = also(reasons, asides(bar)...)
		}
	}
	if len(rootsOf(reasons)) > 0 {
		return reasons
	}
	stays := fact(model.CausePreferredNode, r, one(r.Assigned), "%s already runs it, and no other node would score more", r.Assigned.Name)
	stays.isTie = true
	return append([]*reason{stays}, reasons...)
}

func (d *diagnosis) whyFollowsPromoted(r *sched.Resource) []*reason {
	for _, c := range d.w.Colocations.Primaries(r) {
		if c.Score >= model.Infinity && c.PrimaryRole == sched.Promoted && !needs.IsIdle(c) {
			link := d.bondReason(c)
			link.Text += ", which is on " + r.Assigned.Name
			return []*reason{link}
		}
	}
	return nil
}
