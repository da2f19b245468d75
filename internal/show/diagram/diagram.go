// Package diagram reduces a cluster's colocations and orderings to what a
// picture of them needs: a box for each top-level resource, and one labelled
// arrow from a box to each box that it depends on.
package diagram

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Diagram is a constraint graph. Its boxes are in the order of the status.
type Diagram struct {
	Boxes  []Box   `json:"boxes"`
	Arrows []Arrow `json:"arrows"`
}

// Box is a top-level resource.
type Box struct {
	ID string `json:"id"`
	// Kind is words such as "promotable clone", or a primitive's agent type.
	Kind string `json:"kind"`
	// Members are the configured primitives within it.
	Members []string `json:"members,omitempty"`
	// Chained says that each member depends on the one before it.
	Chained bool `json:"chained,omitempty"`

	primitive bool
}

// Arrow leads from the box at one index to one that it depends on.
type Arrow struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Terms []Term `json:"terms"`
	// Inner arrows join the members of a stacked chain, and are not drawn.
	Inner bool `json:"inner,omitempty"`
}

// Term is what one constraint adds to an arrow.
type Term struct {
	// Constraint is empty if the term is implied by a meta-attribute.
	Constraint string `json:"constraint,omitempty"`
	// FromMember and ToMember are empty where the whole box is meant.
	FromMember string `json:"from_member,omitempty"`
	ToMember   string `json:"to_member,omitempty"`
	// Label reads along the arrow: "with promoted", "after".
	Label string `json:"label"`
	// Sentence says the same, and can stand alone.
	Sentence string `json:"sentence"`
	Force    Force  `json:"force"`
}

// Force is how a constraint binds.
type Force string

// The forces.
const (
	// Needs means that the dependent cannot do without the other resource.
	Needs Force = "needs"
	// NeedsOne means that it cannot do without one of those that share the constraint.
	NeedsOne Force = "needs-one"
	// Follows is a strict order on a stop or a demotion, which makes no need.
	Follows Force = "follows"
	// Excludes keeps the dependent away, whatever that costs.
	Excludes Force = "excludes"
	// Prefers is a wish, either way, that gives in.
	Prefers Force = "prefers"
)

// Force returns the strongest force among the arrow's terms.
func (a Arrow) Force() Force {
	for _, force := range [...]Force{Excludes, Needs, NeedsOne, Follows} {
		if slices.ContainsFunc(a.Terms, func(t Term) bool { return t.Force == force }) {
			return force
		}
	}
	return Prefers
}

// Labels returns the labels of the arrow's terms, each once.
func (a Arrow) Labels() []string {
	var labels []string
	for _, t := range a.Terms {
		if !slices.Contains(labels, t.Label) {
			labels = append(labels, t.Label)
		}
	}
	return labels
}

// end is where a constraint attaches to the diagram.
type end struct {
	box    int
	member string
	name   string // as configured
}

type builder struct {
	Diagram
	ends   map[string]end // by resource ID
	arrows map[[2]int]int // by the boxes that they join
}

// New draws the constraints between the resources of a simulation.
func New(trace *pengine.Trace) *Diagram {
	// The world has the same colocations and orderings, in the same order.
	status, constraints, w := trace.Status(), trace.Constraints(), state.Open(trace)
	b := builder{Diagram{Boxes: []Box{}, Arrows: []Arrow{}}, map[string]end{}, map[[2]int]int{}}
	for i := range status.Resources {
		if r := &status.Resources[i]; !r.Removed {
			b.addBox(r)
		}
	}
	for _, r := range w.All {
		if needs.Chains(r) && len(r.Children) > 1 && !r.Is(sched.Removed) {
			b.Boxes[b.ends[r.Name].box].Chained = true
		}
	}
	for i, c := range constraints.Colocations {
		from, to := b.ends[c.Dependent], b.ends[c.Primary]
		if strings.HasPrefix(c.ID, "#") {
			c.ID = ""
			if from.box == to.box {
				continue
			}
		}
		b.addTerm(c.Dependent, c.Primary, colocationTerm(c, needs.IsIdle(w.Colocations.All()[i]), from, to))
	}
	for i, o := range constraints.Orders {
		b.addTerm(o.Then, o.First, orderTerm(o, forceOf(w.Orders[i]), b.ends[o.Then], b.ends[o.First]))
	}
	return &b.Diagram
}

func (b *builder) addBox(top *pengine.ResourceStatus) {
	box := Box{ID: top.ID, Kind: Kind(top), primitive: top.Kind == pengine.Primitive}
	var visit func(r, parent *pengine.ResourceStatus)
	visit = func(r, parent *pengine.ResourceStatus) {
		at := end{box: len(b.Boxes), name: r.ConfigID}
		if parent != nil && parent.Kind == pengine.Group {
			at.member = r.ConfigID
		}
		b.ends[r.ID] = at
		// What a bundle holds directly is plumbing that Pacemaker made.
		configured := parent != nil && parent.Kind != pengine.Bundle && !r.Removed
		if r.Kind == pengine.Primitive && configured && !slices.Contains(box.Members, r.ConfigID) {
			box.Members = append(box.Members, r.ConfigID)
		}
		for i := range r.Children {
			visit(&r.Children[i], r)
		}
	}
	visit(top, nil)
	b.Boxes = append(b.Boxes, box)
}

func (b *builder) addTerm(dependent, primary string, term Term) {
	from, fromDrawn := b.ends[dependent]
	to, toDrawn := b.ends[primary]
	if !fromDrawn || !toDrawn {
		return
	}
	i, ok := b.arrows[[2]int{from.box, to.box}]
	if !ok {
		i = len(b.Arrows)
		b.arrows[[2]int{from.box, to.box}] = i
		b.Arrows = append(b.Arrows, Arrow{From: from.box, To: to.box})
	}
	term.FromMember, term.ToMember = from.member, to.member
	if a := &b.Arrows[i]; !slices.Contains(a.Terms, term) {
		a.Terms = append(a.Terms, term)
	}
}

// Around returns the part of the diagram that some boxes depend on, and that
// depends on them.
func (d *Diagram) Around(boxes []int) *Diagram {
	up, down := make([][]int, len(d.Boxes)), make([][]int, len(d.Boxes))
	for _, a := range d.Arrows {
		up[a.From], down[a.To] = append(up[a.From], a.To), append(down[a.To], a.From)
	}
	above, below := reach(boxes, up), reach(boxes, down)

	part, index := new(Diagram), make([]int, len(d.Boxes))
	for i, box := range d.Boxes {
		index[i] = -1
		if above[i] || below[i] {
			index[i], part.Boxes = len(part.Boxes), append(part.Boxes, box)
		}
	}
	for _, a := range d.Arrows {
		if from, to := index[a.From], index[a.To]; from >= 0 && to >= 0 {
			part.Arrows = append(part.Arrows, Arrow{From: from, To: to, Terms: a.Terms})
		}
	}
	return part
}

func reach(from []int, next [][]int) []bool {
	seen := make([]bool, len(next))
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if i := queue[0]; !seen[i] {
			seen[i], queue = true, append(queue, next[i]...)
		}
	}
	return seen
}
