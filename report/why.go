package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	// Abridged says that the page had no room for more than the summary.
	Abridged bool `json:"abridged,omitempty"`
}

// scoreRow is a score that comes about in the same way on some nodes.
type scoreRow struct {
	Nodes []int       `json:"nodes"`
	Total model.Score `json:"total"`
	// A part is a phrase and an amount. Parts add up to the total; Later are
	// those that came after Pacemaker had logged it.
	Parts [][2]int `json:"parts,omitempty"`
	Later [][2]int `json:"later,omitempty"`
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

func (p *page) explain(explainer *explain.Explainer) error {
	n := &narrator{Explainer: explainer, nodes: p.Nodes}
	for _, node := range p.Nodes {
		answer, err := n.Node(node.Name)
		if err != nil {
			return err
		}
		node.Why = &why{reason: n.reason(answer)}
	}
	// If room runs out, it does so for resources to which nothing happens.
	for _, notable := range [...]bool{true, false} {
		for _, r := range p.Resources {
			if (r.Mark != steady) != notable {
				continue
			}
			if err := n.explain(r); err != nil {
				return err
			}
		}
	}
	p.Phrases = n.list
	return nil
}

func (n *narrator) explain(r *resource) error {
	answer, err := n.Resource(r.ID)
	if err != nil {
		return err
	}
	if n.spent+n.size > explanationBudget {
		r.Why = &why{reason: reason{Text: n.add(answer.Summary)}, Abridged: true}
		return nil
	}
	r.Why = &why{reason: n.reason(answer)}
	if r.promotable && (len(r.After) > 0 || r.status.Promotable) {
		promotion, err := n.Promotion(r.ID, "")
		if err != nil {
			return err
		}
		if promotion.Summary != answer.Summary {
			r.Why.Promotion = new(n.reason(promotion))
		}
	}
	r.Why.Scores, err = n.scores(r)
	return err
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

// scores returns a resource's scores, the best first.
func (n *narrator) scores(r *resource) ([]scoreRow, error) {
	var (
		rows   []scoreRow
		firsts []*explain.Score
		alike  = map[string]int{}
	)
	for i, node := range n.nodes {
		score, err := n.Score(r.ID, node.Name)
		if err != nil {
			return nil, err
		}
		if score == nil {
			continue
		}
		key := fmt.Append(nil, len(score.Later))
		for _, c := range slices.Concat(score.Contributions, score.Later) {
			key = fmt.Appendf(key, "\n%d %s", c.Amount, anyNode(c.Text, node.Name))
		}
		row, ok := alike[string(key)]
		if !ok {
			row, alike[string(key)] = len(rows), len(rows)
			rows, firsts = append(rows, scoreRow{Total: score.Total}), append(firsts, score)
		}
		rows[row].Nodes = append(rows[row].Nodes, i)
	}
	for i := range rows {
		row := &rows[i]
		row.Parts, row.Later = n.parts(firsts[i].Contributions, row.Nodes), n.parts(firsts[i].Later, row.Nodes)
		n.spent += 40 + 4*len(row.Nodes) + 16*(len(row.Parts)+len(row.Later))
	}
	slices.SortStableFunc(rows, func(a, b scoreRow) int { return cmp.Compare(b.Total, a.Total) })
	return rows, nil
}

// parts words the contributions on the first of some nodes for all of them.
func (n *narrator) parts(contributions []explain.Contribution, nodes []int) (parts [][2]int) {
	for _, c := range contributions {
		if len(nodes) > 1 {
			c.Text = anyNode(c.Text, n.nodes[nodes[0]].Name)
		}
		parts = append(parts, [2]int{int(n.add(c.Text)), int(c.Amount)})
	}
	return parts
}

// anyNode takes a node's name out of a phrase, so that it fits other nodes too.
func anyNode(text, node string) string {
	if !strings.Contains(text, node) {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		if strings.TrimRight(word, ",") == node {
			words[i] = "the node" + word[len(node):]
		}
	}
	return strings.Join(words, " ")
}
