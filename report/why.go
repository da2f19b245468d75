package report

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/model"
)

// reason is a phrase of an explanation, with those that it rests on.
type reason struct {
	Text    phrase   `json:"text"`
	Detail  phrase   `json:"detail,omitempty"`
	Aside   bool     `json:"aside,omitempty"`
	Because []reason `json:"because,omitempty"`
}

// why explains a resource or a node.
type why struct {
	reason
	Promotion *reason    `json:"promotion,omitempty"`
	Scores    []scoreRow `json:"scores,omitempty"`
	// Abridged says that the page had no room for every reason and score.
	Abridged bool `json:"abridged,omitempty"`
}

// need is something that a resource directly cannot do without. One of AnyOf will do.
type need struct {
	AnyOf []string `json:"any_of"`
	// Before is the action of the resource that waits for the other, and Awaits the other's.
	// Both are empty for a colocation.
	Before model.Action `json:"before,omitempty"`
	Awaits model.Action `json:"awaits,omitempty"`
	// Text says in what way, and by which constraint.
	Text phrase `json:"text"`
}

// explanationBudget is about how many bytes of a page go to reasons and scores,
// which can grow with the product of resources and nodes.
const explanationBudget = 2_500_000

type narrator struct {
	*explain.Explainer
	phrases
	nodes []*node
	// spent estimates the bytes taken by all but the phrases.
	spent int
}

// narrate gives each node and resource its explanation.
func (d *storyData) narrate(ctx context.Context, explainer *explain.Explainer) error {
	n := &narrator{Explainer: explainer, nodes: d.Nodes}
	for _, node := range d.Nodes {
		answer, err := n.Node(node.Name)
		if err != nil {
			return err
		}
		node.Why = &why{reason: n.reason(answer)}
	}
	// If room runs out, it does so for resources to which nothing happens.
	for _, notable := range [...]bool{true, false} {
		for _, r := range d.Resources {
			if r.isNotable() != notable {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := n.explain(r); err != nil {
				return err
			}
		}
	}
	d.Phrases = n.list
	return nil
}

func (r *resource) isNotable() bool {
	return r.Service && (r.effect != nil || len(r.After) == 0 || !slices.Equal(r.Before, r.After))
}

func (n *narrator) explain(r *resource) error {
	answer, err := n.Resource(r.ID)
	if err != nil {
		return err
	}
	r.state = answer.State
	if err := n.addNeeds(r); err != nil {
		return err
	}
	if n.spent+n.size > explanationBudget {
		r.Why = &why{reason: reason{Text: n.add(answer.Summary)}, Abridged: true}
		return nil
	}

	r.Why = &why{reason: n.reason(answer)}
	if r.promotable && (len(r.After) > 0 || !r.Service) {
		promotion, err := n.Promotion(r.ID, "")
		if err != nil {
			return err
		}
		if promotion.Summary != answer.Summary {
			r.Why.Promotion = new(n.reason(promotion))
		}
	}
	return n.addScores(r)
}

// addNeeds leaves those of a resource's group or clone to that.
func (n *narrator) addNeeds(r *resource) error {
	needs, err := n.Needs(r.ID)
	if err != nil {
		return err
	}
	for _, each := range needs {
		if each.Resource != r.ID {
			continue
		}
		shown := need{AnyOf: each.AnyOf, Text: n.add(needWords(each))}
		if each.After {
			shown.Before, shown.Awaits = either(each.ToPromote, model.Promote, model.Start), either(each.Promoted, model.Promote, model.Start)
		}
		r.Needs = append(r.Needs, shown)
	}
	return nil
}

// needWords returns text such as "db-ip must run with its promoted instance (ip-with-db)".
func needWords(n explain.Need) string {
	deed := either(n.ToPromote, "must be promoted", either(n.Beside, "must run", "must start"))
	relation := " after it" + either(n.Promoted, " is promoted", "")
	if n.Beside {
		relation = either(n.Promoted, " with its promoted instance", " with it")
	}
	return n.Resource + " " + deed + relation + either(n.Constraint == "", "", " ("+n.Constraint+")")
}

func (n *narrator) reason(answer *explain.Answer) reason {
	top := reason{Text: n.add(answer.Summary)}
	// Bare root causes would only repeat the summary.
	addsToSummary := func(s explain.Step) bool { return len(s.Because) > 0 || s.Detail != "" || s.Aside }
	if len(answer.Steps) > 3 || slices.ContainsFunc(answer.Steps, addsToSummary) {
		top.Because = n.steps(answer.Steps)
	}
	return top
}

func (n *narrator) steps(steps []explain.Step) (reasons []reason) {
	for _, s := range steps {
		n.spent += 24
		reasons = append(reasons, reason{n.add(s.Text + either(s.Repeated, " (see above)", "")), n.add(s.Detail), s.Aside, n.steps(s.Because)})
	}
	return reasons
}
