package diagram

import (
	"slices"
	"strings"
)

// Stacked returns the diagram with each long chain of primitives drawn as one
// box, like a group. In such a chain each needs only the one before it, and all
// in the same way. The box has no ID, and the chain's own arrows become inner.
func (d *Diagram) Stacked() *Diagram {
	stacked := &Diagram{Boxes: []Box{}, Arrows: []Arrow{}}
	chains, links := d.chains()
	ends := make([]end, len(d.Boxes))
	for i, box := range d.Boxes {
		if chain := chains[i]; chain != nil {
			box = Box{Kind: "each " + strings.Join(links[chain[1]].Labels(), ", ") + " the one above"}
			for _, k := range chain {
				ends[k], box.Members = end{box: len(stacked.Boxes), member: d.Boxes[k].ID}, append(box.Members, d.Boxes[k].ID)
			}
		} else if links[i] != nil {
			continue
		} else {
			ends[i].box = len(stacked.Boxes)
		}
		stacked.Boxes = append(stacked.Boxes, box)
	}

	type key struct {
		from, to int
		inner    bool
	}
	merged := map[key]int{}
	for i, a := range d.Arrows {
		from, to := ends[a.From], ends[a.To]
		k := key{from.box, to.box, links[a.From] == &d.Arrows[i]}
		at, ok := merged[k]
		if !ok {
			at, merged[k] = len(stacked.Arrows), len(stacked.Arrows)
			stacked.Arrows = append(stacked.Arrows, Arrow{From: k.from, To: k.to, Inner: k.inner})
		}
		for _, t := range a.Terms {
			if from.member != "" {
				t.FromMember, t.Label = from.member, t.Sentence
			}
			if to.member != "" {
				t.ToMember, t.Label = to.member, t.Sentence
			}
			stacked.Arrows[at].Terms = append(stacked.Arrows[at].Terms, t)
		}
	}
	return stacked
}

// chains returns the boxes of each long chain under the first of them, and for
// each later one the arrow to the one before.
func (d *Diagram) chains() (chains [][]int, links []*Arrow) {
	const shortest = 6
	needs, neededBy := make([][]*Arrow, len(d.Boxes)), make([][]*Arrow, len(d.Boxes))
	for i := range d.Arrows {
		if a := &d.Arrows[i]; a.Force() == Needs {
			needs[a.From], neededBy[a.To] = append(needs[a.From], a), append(neededBy[a.To], a)
		}
	}
	isLink := func(a *Arrow) bool {
		return len(needs[a.From]) == 1 && len(neededBy[a.To]) == 1 && d.Boxes[a.From].primitive && d.Boxes[a.To].primitive
	}
	chains, links = make([][]int, len(d.Boxes)), make([]*Arrow, len(d.Boxes))
	for first := range d.Boxes {
		if len(needs[first]) == 1 && isLink(needs[first][0]) {
			continue
		}
		chain := []int{first}
		for next := neededBy[first]; len(next) == 1 && isLink(next[0]) && slices.Equal(next[0].Labels(), neededBy[first][0].Labels()); {
			chain, next = append(chain, next[0].From), neededBy[next[0].From]
		}
		if len(chain) >= shortest {
			chains[first] = chain
			for _, k := range chain[1:] {
				links[k] = needs[k][0]
			}
		}
	}
	return chains, links
}
