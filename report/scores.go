package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// scoreRow is a score that comes about in the same way on some nodes.
type scoreRow struct {
	Nodes []int       `json:"nodes"`
	Total model.Score `json:"total"`
	// A part is a phrase and an amount. Parts add up to the total; Later are
	// those that came after Pacemaker had logged it.
	Parts [][2]int `json:"parts,omitempty"`
	Later [][2]int `json:"later,omitempty"`
}

// Up to allScored nodes, which is more than Corosync has, a resource has its score on each.
// Beyond that it has fewScored, and only if something happens to it, or a page would grow
// with the square of the remote nodes.
const allScored, fewScored = 48, 8

// scored returns the indexes of the nodes for which a resource's scores are shown.
func (n *narrator) scored(r *resource) (chosen []int) {
	if len(n.nodes) <= allScored {
		for i := range n.nodes {
			chosen = append(chosen, i)
		}
		return chosen
	}
	if !r.isNotable() {
		return nil
	}
	own := map[string]bool{}
	for _, places := range [][]place{r.Before, r.After} {
		for _, p := range places[:min(len(places), fewScored/2)] {
			own[p.Node] = true
		}
	}
	room := fewScored - len(own)
	for i, node := range n.nodes {
		if own[node.Name] {
			chosen = append(chosen, i)
		} else if room > 0 && node.Kind == pengine.ClusterNode {
			chosen, room = append(chosen, i), room-1
		}
	}
	return chosen
}

// addScores gives a resource its scores, the best first.
func (n *narrator) addScores(r *resource) error {
	var (
		rows   []scoreRow
		firsts []*explain.Score
		alike  = map[string]int{}
		scored = n.scored(r)
	)
	for _, i := range scored {
		name := n.nodes[i].Name
		score, err := n.score(r, name)
		if err != nil {
			return err
		}
		if score == nil {
			continue
		}
		if n.nodes[i].After.takesNothing() {
			score = onUnavailable(score, n.nodes[i])
		}
		key := fmt.Append(nil, len(score.Later))
		for _, c := range slices.Concat(score.Contributions, score.Later) {
			key = fmt.Appendf(key, "\n%d %s", c.Amount, anyNode(c.Text, name))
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
	r.Why.Scores, r.Why.Abridged = rows, len(scored) < len(n.nodes)
	return nil
}

// score returns that of a resource, or of its instance, on a node. It is nil if there is none.
func (n *narrator) score(r *resource, node string) (*explain.Score, error) {
	if !r.cloned || !r.Service {
		return n.Score(r.ID, node)
	}
	answer, err := n.Placement(r.ID, node)
	if err != nil {
		return nil, err
	}
	return answer.Score, nil
}

// onUnavailable returns a score on a node that takes nothing. The scheduler passes that ban
// from one resource to the next, by colocations that are not the reason for it.
func onUnavailable(score *explain.Score, on *node) *explain.Score {
	passedOn := func(c explain.Contribution) bool {
		return c.Amount <= -model.Infinity && c.Kind != model.CauseLocationConstraint
	}
	ban := explain.Contribution{Cause: explain.Cause{Text: on.Name + " is not available: " + string(on.After)}, Amount: -model.Infinity}
	return &explain.Score{Contributions: append(slices.DeleteFunc(slices.Clone(score.Contributions), passedOn), ban), Total: ban.Amount}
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
