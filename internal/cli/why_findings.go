package cli

import (
	"context"
	"slices"
	"time"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/model"
)

// agentRules are the rules of lint that tell why an agent fails, or does not do what was
// expected of it. The scheduler sees only the result.
var agentRules = []lint.Rule{
	"missing-promote-order", "not-promotable", "missing-parameter", "needs-promotable", "missing-notify", "clone-limit", "unsafe-clone",
	"missing-unfencing", "mount-without-primary", "locks-without-fencing", "missing-dependency", "unmonitored-role",
	"hana-without-topology", "hana-takeover-held", "hana-address-repelled", "hana-replication-failed", "enqueue-locks-lost",
}

// noteFindings adds to an answer what lint finds wrong with the resources whose agents it blames.
func noteFindings(ctx context.Context, answer *explain.Answer, cluster *model.Cluster, now time.Time) error {
	const most = 2
	elements := elementsOf(cluster, suspectsIn(answer))
	if len(elements) == 0 {
		return nil
	}
	others := slices.DeleteFunc(lint.Rules(), func(r lint.Rule) bool { return slices.Contains(agentRules, r) })
	findings, err := lint.Check(ctx, cluster, lint.Options{Time: now, Ignore: others})
	findings = slices.DeleteFunc(findings, func(f lint.Finding) bool { return f.Severity == lint.Note || !elements[f.Element] })
	for _, f := range findings[:min(len(findings), most)] {
		cause := explain.Cause{Kind: model.CauseFailedOperation, Text: f.Message, Detail: "To mend that: " + f.Fix + ".", Setting: string(f.Rule)}
		answer.Steps = append(answer.Steps, explain.Step{Cause: cause, Aside: true})
	}
	return err
}

// suspectsIn returns the resources whose agents an answer ends at. If all seems well with the
// one that was asked about, the asker has seen something that the scheduler has not.
func suspectsIn(answer *explain.Answer) (ids []string) {
	if answer.Node == "" && (answer.State == explain.Running || answer.State == explain.Promoted) {
		ids = append(ids, answer.Resource)
	}
	byAgent := []model.CauseKind{model.CauseFailedOperation, model.CauseFailureResponse, model.CauseMigrationThreshold, model.CauseNoPromotionScore, model.CausePromotionScore}
	for _, c := range answer.Causes {
		if slices.Contains(byAgent, c.Kind) {
			ids = append(ids, c.Resource)
		}
	}
	return ids
}

// elementsOf returns the IDs of some resources, of what they are in or hold, and of the
// colocations and orders by which those follow others.
func elementsOf(cluster *model.Cluster, ids []string) map[string]bool {
	elements := map[string]bool{}
	for r := range cluster.AllResources() {
		var within []string
		for part := range (&model.Cluster{Resources: []model.Resource{r}}).AllResources() {
			within = append(within, part.ResourceID())
		}
		for _, id := range within {
			if slices.Contains(ids, id) || slices.Contains(ids, r.ResourceID()) {
				elements[id], elements[r.ResourceID()] = true, true
			}
		}
	}
	for i, constraint := range cluster.Constraints {
		c, isColocation := constraint.(*model.Colocation)
		o, isOrder := constraint.(*model.Order)
		if isColocation && elements[c.Resource] || isOrder && elements[o.Then] {
			elements[cluster.ConstraintName(i)] = true
		}
	}
	return elements
}
