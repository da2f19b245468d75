package explain

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// whyOutscored tells why a primitive's node beat others that it could have used.
// It is enough to beat the best of them.
func (d *diagnosis) whyOutscored(r *sched.Resource, rivals []*sched.Node) []*reason {
	winner := r.Assigned
	if choice := lastNote(r, sched.AboutPlacement); choice.Kind == model.CauseChooser {
		return []*reason{fact(choice.Kind, r, one(winner), "the chooser put %s on %s, where Pacemaker would have taken %s", r.Name, winner.Name, choice.Value)}
	}
	rival := slices.MaxFunc(rivals, func(a, b *sched.Node) int { return cmp.Compare(r.Allowed.Score(a), r.Allowed.Score(b)) })
	won, lost := r.Allowed.Score(winner), r.Allowed.Score(rival)
	rivals = only(rivals, func(n *sched.Node) bool { return r.Allowed.Score(n) == lost })
	pro, contra := differences(d.stepsOn(r, winner), d.stepsOn(r, rival))
	deciding, idle := deciders(pro, contra, winner)
	favour, against := d.largestReasons(r, deciding), asides(d.largestReasons(r, contra)...)
	if d.all {
		favour = append(favour, asides(d.largestReasons(r, idle)...)...)
	}
	margin := won - lost + 1
	if won >= model.Infinity {
		margin = model.Infinity
	}
	// What was meant to make it go elsewhere is mended, rather than outweighed.
	slips := slices.Concat(d.whyAstray(r, rivals), d.whyStaysCutOff(r, rivals), d.whyApart(r, rivals, won <= lost))
	isSettled := func() bool { return d.isGuarded(pro) || d.followsAnother(r) }
	prefer := func() []remedy {
		if isSettled() || len(slips) > 0 {
			return nil
		}
		return d.mender().prefer(r.Top(), rival, margin)
	}
	if r.ActiveOn(rival) && !r.ActiveOn(winner) {
		hold := d.looseHoldReason(r, rival)
		if won >= model.Infinity || isSettled() {
			hold = asides(hold)[0] // the move is evidently wanted
		} else {
			hold.steadiedBy(func() []remedy {
				return d.mender().override(r, source{}, "resource-stickiness", r.Stickiness.Add(margin).String())
			})
		}
		against = append([]*reason{hold}, only(against, func(r *reason) bool { return r.Kind != model.CauseStickiness })...)
	}
	if won > lost {
		contest := fact(model.CauseHighestScore, r, one(winner), "%s scores %s on %s against %s on %s", r.Name, won, winner.Name, lost, listNodes(rivals))
		return append(slips, contest.mendedBy(prefer).since(append(favour, against...)...))
	}
	tie := d.tieReason(r, rivals).mendedBy(prefer)
	if won >= model.Infinity {
		tie.detail("Nothing counts for more than INFINITY.")
	}
	// A tie is to blame only if nothing was meant to break it.
	if len(slips) > 0 {
		return slices.Concat(slips, asides(tie), against)
	}
	// Without what makes up for the rival's advantages, there would be no tie. A dependent that
	// has no wish of its own only hands r's scores back, and is no advantage.
	if !slices.ContainsFunc(rootsOf(d.largestReasons(r, contra)), func(root *reason) bool { return root.Kind != model.CauseDependent }) {
		favour = asides(favour...)
	}
	return slices.Concat([]*reason{tie}, favour, against)
}

// isGuarded reports whether a node's health, or what a rule finds there, is among some
// influences. No fix sets out to outweigh that.
func (d *diagnosis) isGuarded(influences []influence) bool {
	return slices.ContainsFunc(influences, func(f influence) bool {
		l, _ := d.constraintNamed(f.cause().Name).(*model.Location)
		return f.cause().Kind == model.CauseNodeHealth || f.cause().Kind == model.CauseLocationConstraint && l != nil && watchesNodes(l)
	})
}

// followsAnother reports whether r is meant to go where another resource goes, so that
// to pin it to a node would part the two.
func (d *diagnosis) followsAnother(r *sched.Resource) bool {
	return slices.ContainsFunc(d.w.Colocations.Primaries(r), func(c *colocation.Colocation) bool {
		return c.Explicit && c.Score > 0 && (c.Primary.Kind < sched.Clone || c.PrimaryRole == sched.Promoted)
	})
}

// differences compares the steps of two nodes' scores, and returns the causes
// that favour the first and the second, the strongest first.
func differences(first, second []sched.Step) (pro, contra []influence) {
	var favoured *sched.Node
	if len(first) > 0 {
		favoured = first[0].Node
	}
	all := partition(slices.Concat(first, second), originOf)
	strength := func(f influence) int64 { return max(f.lead(favoured), -f.lead(favoured)) }
	slices.SortStableFunc(all, func(a, b []sched.Step) int { return cmp.Compare(strength(b), strength(a)) })
	for _, f := range all {
		if lead := influence(f).lead(favoured); lead > 0 {
			pro = append(pro, f)
		} else if lead < 0 {
			contra = append(contra, f)
		}
	}
	return pro, contra
}

// lead returns how far an influence puts a node ahead of the other that it bears on.
func (f influence) lead(n *sched.Node) (lead int64) {
	for _, step := range f {
		if step.Node == n {
			lead += int64(step.Amount)
		} else {
			lead -= int64(step.Amount)
		}
	}
	return lead
}

// deciders sets apart the constraints in a winner's favour that it did not need,
// and that would not have been enough alone. The strongest must come first.
func deciders(pro, contra []influence, winner *sched.Node) (deciding, idle []influence) {
	var handicap, sum int64
	for _, f := range contra {
		handicap -= f.lead(winner)
	}
	for _, f := range pro {
		lead := f.lead(winner)
		if needed := sum <= handicap && sum < int64(model.Infinity); needed || lead > handicap || f.cause().Kind == model.CauseStickiness {
			deciding, sum = append(deciding, f), sum+lead
		} else {
			idle = append(idle, f)
		}
	}
	return deciding, idle
}

// largestReasons puts the first few influences into words, and counts the rest.
func (d *diagnosis) largestReasons(r *sched.Resource, influences []influence) (reasons []*reason) {
	const most = 3
	for i, f := range influences {
		if rest := len(influences) - i; i == most && rest > 1 && !d.all {
			return append(reasons, asides(fact(f.cause().Kind, r, nil, "%d smaller preferences point the same way", rest))...)
		}
		reasons = append(reasons, d.influenceReasons(r, f)...)
	}
	return reasons
}

// tieReason tells what chose between nodes with equal scores.
func (d *diagnosis) tieReason(r *sched.Resource, rivals []*sched.Node) *reason {
	n, kind := r.Assigned, lastNote(r, sched.AboutPlacement).Kind
	strategy := d.w.Strategy
	tie := func(how string) *reason {
		said := fact(kind, r, one(n), "%s ties with %s at a score of %s and %s", n.Name, listNodes(rivals), r.Allowed.Score(n), how)
		said.isTie = true
		if len(r.Utilization) > 0 && strategy == model.DefaultStrategy {
			said.setting("placement-strategy").detail("Utilization plays no part, since placement-strategy is left at default.")
		}
		return said
	}
	switch {
	case kind == model.CauseMostCapacity:
		return tie("has the most free capacity").setting("placement-strategy").detail("The cluster has placement-strategy=%s.", strategy)
	case kind == model.CauseFewestResources:
		return tie("has been given fewer resources")
	case kind == model.CauseFirstByName && strategy == model.MinimalStrategy:
		return tie("comes first by name").setting("placement-strategy").detail("placement-strategy=minimal fills one node before it uses the next.")
	case kind == model.CauseFirstByName:
		return tie("comes first by name")
	case r.ActiveOn(n):
		return tie("already runs it")
	}
	return tie("was the best choice at the moment it was placed")
}

func (d *diagnosis) stickinessReason(r *sched.Resource, step sched.Step) *reason {
	const name = "resource-stickiness"
	said := fact(model.CauseStickiness, r, one(step.Node), "%s=%s holds %s on %s", name, step.Amount, nameOf(r), step.Node.Name).setting(name)
	if source := d.sourceOf(r, name); source.id != r.ConfigName {
		said.detail("%s", source.sentence())
	}
	if step.Amount >= model.Infinity { // which no preference can outweigh
		said.mendedBy(func() []remedy { return d.mender().override(r.Top(), d.sourceOf(r, name), name, "1000") })
	}
	return said
}

func (d *diagnosis) looseHoldReason(r *sched.Resource, n *sched.Node) *reason {
	const name = "resource-stickiness"
	said := fact(model.CauseMetaAttribute, r, one(n), "%s=%s is too little to hold %s on %s", name, r.Stickiness, nameOf(r), n.Name)
	if r.Stickiness == 0 && d.sourceOf(r, name).id == "" {
		said = fact(model.CauseMetaAttribute, nil, nil, "the default %s is 0", name).detail("So nothing holds a resource where it runs.")
	}
	return d.noteMisplaced(said.setting(name), r, name)
}
