package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// promotionSteps returns what an instance's promotion score is made of.
func (d *diagnosis) promotionSteps(instance *sched.Resource) (steps []sched.Step) {
	n := instance.PlannedNode()
	for _, step := range instance.Trace.Promotion {
		if step.Cause.Kind != model.CauseCloneScore {
			step.Node = n
			steps = append(steps, step)
			continue
		}
		// The clone's table holds the rest, beside the instance's own share.
		steps = append(steps, only(d.stepsOn(instance.Parent, n), func(s sched.Step) bool { return s.Cause.Kind != model.CausePromotion })...)
	}
	return steps
}

func promotionScore(instance *sched.Resource) model.Score {
	if steps := instance.Trace.Promotion; len(steps) > 0 {
		return steps[len(steps)-1].After
	}
	return 0
}

// whyChosen tells why an instance is picked for promotion.
func (d *diagnosis) whyChosen(instance *sched.Resource) (reasons []*reason) {
	if leaf := firstLeaf(instance); instance.PlannedNode() == nil {
		return nil // an ordering has since taken its node away
	} else if !leaf.Is(sched.Managed) {
		return d.whyUnmanaged(leaf)
	}
	rivals := only(instance.Parent.Children, func(other *sched.Resource) bool {
		return lastNote(other, sched.AboutPromotion).Kind == model.CausePromotedMax && other.PlannedNode() != nil
	})
	if len(rivals) > 0 {
		best := slices.MaxFunc(rivals, func(a, b *sched.Resource) int { return cmp.Compare(promotionScore(a), promotionScore(b)) })
		reasons = d.whyOutranks(instance, best)
	} else {
		pro, contra := differences(d.promotionSteps(instance), nil)
		score := fact(model.CausePromotion, instance, one(instance.PlannedNode()), "%s has a promotion score of %s on %s",
			instance.Name, promotionScore(instance), instance.PlannedNode().Name)
		reasons = []*reason{score.since(append(d.largestReasons(instance, pro), asides(d.largestReasons(instance, contra)...)...)...)}
	}
	vacancy := d.whyRoleIsFree(instance.Parent)
	if len(vacancy) > 0 && len(rivals) == 0 {
		reasons = asides(reasons...) // the only instance that is fit would be promoted on any score
	}
	return also(also(vacancy, d.whyFitterLose(instance)...), reasons...)
}

// whyRoleIsFree tells why the promoted instances of a clone, which may be nil, lose that role.
func (d *diagnosis) whyRoleIsFree(clone *sched.Resource) (reasons []*reason) {
	if clone == nil {
		return nil
	}
	for _, old := range clone.Children {
		if old.OverallRole() == sched.Promoted && old.OverallNextRole() != sched.Promoted {
			link := fact(model.CausePromotion, old, old.Active, "%s cannot stay promoted on %s", old.Name, listNodes(prose.Distinct(old.Active)))
			reasons = also(reasons, link.onlySince(d.whyDeposed(old))...)
		}
	}
	return reasons
}

// whyFitterLose tells what holds back the instances that their agents rate above a chosen one.
func (d *diagnosis) whyFitterLose(chosen *sched.Resource) []*reason {
	rating := func(instance *sched.Resource) (sum model.Score) {
		for _, step := range instance.Trace.Promotion {
			if step.Cause.Kind == model.CausePromotionScore {
				sum = sum.Add(step.Amount)
			}
		}
		return sum
	}
	own := rating(chosen)
	return d.whyAllPassedOver(only(chosen.Parent.Children, func(other *sched.Resource) bool {
		return other.PlannedNode() != nil && other.OverallNextRole() != sched.Promoted && rating(other) > own
	}))
}

// whyDeposed tells why an instance that is promoted does not stay so.
func (d *diagnosis) whyDeposed(instance *sched.Resource) []*reason {
	switch n := instance.CurrentNode(); {
	case n != nil && instance.PlannedNode() != n:
		return d.whyNotOn(instance, one(n))
	case n != nil && n.Is(sched.NeedsReset):
		return d.whyUnclean(n)
	}
	return d.whyPassedOver(instance)
}

// whyOutranks tells why one instance is promoted rather than another that could be.
func (d *diagnosis) whyOutranks(winner, loser *sched.Resource) []*reason {
	if leaf := firstLeaf(winner); !leaf.Is(sched.Managed) {
		link := fact(model.CausePromotedMax, winner, winner.Active, "%s is left promoted on %s, and promoted-max=%d allows no more",
			winner.Name, listNodes(winner.Active), winner.Parent.Limits.PromotedMax)
		return []*reason{link.setting("promoted-max").since(d.whyUnmanaged(leaf)...)}
	}
	here, there, won, lost := winner.PlannedNode(), loser.PlannedNode(), promotionScore(winner), promotionScore(loser)
	pro, contra := differences(d.promotionSteps(winner), d.promotionSteps(loser))
	limit := winner.Parent.Limits.PromotedMax
	contest := fact(model.CausePromotedMax, winner, one(here), "the promotion score is %s on %s against %s on %s, and promoted-max=%d",
		won, here.Name, lost, there.Name, limit).setting("promoted-max")
	contest.mendedBy(func() []remedy {
		if d.isGuarded(pro) {
			return nil
		}
		return d.mender().preferPromoted(loser.Top(), hostOf(there), won-lost+1)
	})
	if won > lost {
		return []*reason{contest.since(append(d.largestReasons(winner, pro), asides(d.largestReasons(loser, contra)...)...)...)}
	}
	tie := "comes first in the order of placement"
	if role := winner.OverallRole(); role > loser.OverallRole() {
		tie = "is " + strings.ToLower(string(role.Name())) + " already"
	}
	contest.Text = here.Name + " ties with " + there.Name + " at a promotion score of " + won.String() + " and its instance " + tie
	contest.isTie = true
	return []*reason{contest.detail("promoted-max=%d allows no more.", limit)}
}

// whyPassedOver tells why an instance is not picked for promotion.
func (d *diagnosis) whyPassedOver(instance *sched.Resource) []*reason {
	return d.once(about(ofPromotion, int32(instance.ID), nil), func() []*reason { return d.whyAllPassedOver([]*sched.Resource{instance}) })
}

// whyAllPassedOver is passedOver for instances of one clone. Those with one reason share it.
func (d *diagnosis) whyAllPassedOver(instances []*sched.Resource) (reasons []*reason) {
	var steps []sched.Step
	for _, instance := range instances {
		if hosts := d.hosts(instance); len(hosts) > 1 {
			split := fact(model.CauseMetaAttribute, instance, hosts, "the members of %s are spread over %s (collocated=false)", instance.Name, listNodes(hosts))
			reasons = also(reasons, split.setting("collocated").detail("Only an instance that is all on one node can be promoted."))
			continue
		} else if len(hosts) == 0 {
			reasons = also(reasons, d.whyNowhere(instance)...)
			continue
		}
		switch cause := lastNote(instance, sched.AboutPromotion); cause.Kind {
		case model.CauseNegativePromotionScore:
			if member := cause.Resource; member != instance {
				said := fact(model.CauseMetaAttribute, member, nil, "%s has priority=%s", nameOf(member), cause.Value).setting("priority")
				reasons = also(reasons, said.detail("A member with a negative priority keeps its group from being promoted."))
				break
			}
			steps = append(steps, drawbacks(d.promotionSteps(instance))...)
		case model.CausePromotion: // it was picked, and then held back
			reasons = also(reasons, d.whyHeldBelow(firstLeaf(instance), sched.Promoted)...)
		case model.CausePromotedMax:
			// The limit is what the scheduler meets first, but a ban is what would remain.
			if promotionScore(instance) <= -model.Infinity {
				steps = append(steps, drawbacks(d.promotionSteps(instance))...)
				break
			}
			if winners := promotedInstances(instance); len(winners) > 0 {
				last := slices.MinFunc(winners, func(a, b *sched.Resource) int { return cmp.Compare(promotionScore(a), promotionScore(b)) })
				reasons = also(reasons, d.whyOutranks(last, instance)...)
				break
			}
			for _, other := range instance.Parent.Children {
				if lastNote(other, sched.AboutPromotion).Kind == model.CausePromotion {
					reasons = also(reasons, d.whyPassedOver(other)...)
				}
			}
			if instance.Parent.Limits.PromotedMax == 0 {
				reasons = also(reasons, d.reasonsFor(cause, instance)...)
			}
		default:
			reasons = also(reasons, d.reasonsFor(cause, instance)...)
		}
	}
	for _, part := range partition(steps, originOf) {
		on := func(instance *sched.Resource) bool { return instance.PlannedNode() == part[0].Node }
		reasons = also(reasons, d.influenceReasons(instances[slices.IndexFunc(instances, on)], part)...)
	}
	return reasons
}

// drawbacks returns the steps that make a promotion score negative.
func drawbacks(steps []sched.Step) []sched.Step {
	bans := only(steps, isBan)
	if len(bans) > 0 {
		return bans
	}
	return only(steps, func(s sched.Step) bool { return s.Amount < 0 })
}

// whyNotPromotedOn tells why a clone or bundle is promoted on none of the nodes,
// which are all if nil.
func (d *diagnosis) whyNotPromotedOn(r *sched.Resource, nodes []*sched.Node) []*reason {
	clone := cloneOf(r)
	if clone == nil || !clone.Is(sched.Promotable) {
		return []*reason{d.notPromotableReason(r, clone)}
	}
	if nodes == nil || len(promotedInstances(clone)) == 0 && len(nodes) > 1 {
		nodes = d.candidates(clone.Top())
	}
	return d.once(about(ofPromotion, int32(clone.ID), nodes), func() []*reason {
		if len(d.hosts(clone.Top())) == 0 {
			return d.whyNowhere(clone.Top())
		}
		present := only(clone.Children, func(instance *sched.Resource) bool { return isOn(instance, nodes) })
		slices.SortFunc(present, func(a, b *sched.Resource) int { return value.CompareNames(d.hosts(a)[0].Name, d.hosts(b)[0].Name) })
		reasons := d.whyAllPassedOver(only(present, func(instance *sched.Resource) bool { return instance.OverallNextRole() != sched.Promoted }))
		empty := only(nodes, func(n *sched.Node) bool {
			return !slices.ContainsFunc(present, func(instance *sched.Resource) bool { return isOn(instance, one(n)) })
		})
		if clone.Parent != nil {
			for _, replica := range clone.Parent.Replicas {
				if slices.Contains(empty, replica.Container.Assigned) {
					reasons = also(reasons, d.whyNowhere(replica.Instance)...)
				}
			}
		}
		if len(present) >= int(clone.Limits.Max) && len(nodes) > 1 {
			return reasons // every instance is accounted for
		}
		return also(reasons, d.whyNotOn(clone.Top(), empty)...)
	})
}

// promotionScoreReason tells what the nodes' promotion attributes say.
func (d *diagnosis) promotionScoreReason(f influence) *reason {
	c, nodes := f.cause(), f.nodes()
	if c.Kind == model.CauseNoPromotionScore {
		name := vocab.PromotionScore(nameOf(c.Resource))
		said := fact(c.Kind, c.Resource, nodes, "%s has no promotion score on %s", nameOf(c.Resource), listNodes(nodes)).setting(name)
		if nodes[0].Attributes.Has(name) {
			return said.detail("The node attribute %s does not count until the instance has run there, or while it may not.", name)
		}
		said.detail("Its agent sets the node attribute %s once an instance is fit to be promoted: see the agent's log.", name)
		if other := meant(name, d.attributeNames()); other != "" && d.named[other[min(len(vocab.PromotionScorePrefix), len(other)):]] == nil {
			said.detail("There is an attribute %s, which does not count.", other)
		}
		return d.backToReplica(said, name, nodes)
	}
	said := fact(c.Kind, c.Resource, nodes, "the promotion score %s is %s", c.Name, perNode(nodes, func(n *sched.Node) string { return f.on(n).Cause.Value }))
	if f[0].Amount < 0 {
		said.detail("The agent sets that node attribute below zero when the instance must not be promoted, as when its data is behind.")
	}
	return d.backToReplica(said.setting(c.Name), c.Name, nodes)
}

// reasonsForPromotion is the part of [diagnosis.reasonsFor] for the causes that concern promotion.
func (d *diagnosis) reasonsForPromotion(c sched.Cause) []*reason {
	switch c.Kind {
	case model.CauseRoleChange:
		var reasons []*reason
		for leaf := range c.Resource.Leaves() {
			reasons = also(reasons, d.whyHeldBelow(leaf, sched.Promoted)...)
			if !leaf.Is(sched.Managed) {
				reasons = also(reasons, d.whyUnmanaged(leaf)...)
			} else if leaf.Assigned == nil {
				reasons = also(reasons, d.whyNowhere(leaf)...)
			}
		}
		return reasons
	case model.CausePromotedMax, model.CausePromotedNodeMax:
		return []*reason{fact(c.Kind, c.Resource, nil, "%s has %s=%s", c.Resource.Name, c.Kind, c.Value).setting(c.Kind.String())}
	case model.CauseCollectiveBan:
		return d.whyBarred(c.Resource, one(c.Node))
	}
	return nil
}
