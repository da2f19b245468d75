package colocation

import (
	"strings"

	"github.com/pacesim/pacesim/sched"
)

// place numbers the values of a node attribute, ignoring case.
type place int32

// unset is the place of every node that lacks the attribute: they all match.
const unset place = 0

// places holds the place of each node by one attribute.
type places struct {
	byNode []place
	count  int
	// distinct is set if no two nodes share a place, as is usual.
	distinct bool
}

func (g *Graph) placesBy(attribute string) *places {
	if p := g.places[attribute]; p != nil {
		return p
	}
	p := &places{byNode: make([]place, len(g.nodes))}
	numbers := make(map[string]place, len(g.nodes))
	lacking := 0
	for i, n := range g.nodes {
		value, ok := n.Attributes.Lookup(attribute)
		if !ok {
			lacking++
			continue
		}
		value = strings.ToLower(value)
		if numbers[value] == unset {
			numbers[value] = place(len(numbers) + 1)
		}
		p.byNode[i] = numbers[value]
	}
	p.count = len(numbers) + 1
	p.distinct = len(numbers)+min(lacking, 1) == len(g.nodes)
	if g.places == nil {
		g.places = map[string]*places{}
	}
	g.places[attribute] = p
	return p
}

// mayReadHost reports whether r might see a guest node as the guest's host.
func mayReadHost(r *sched.Resource) bool { return r.Is(sched.HostAttributes | sched.Bundled) }

// of returns the place of a node, which may be nil, as a resource sees it.
func (p *places) of(n *sched.Node, r *sched.Resource) place {
	if n != nil && mayReadHost(r) && n.Guest() {
		inBundle := r.Is(sched.Bundled) && r.Outermost().Kind == sched.Clone && n.Connection.Is(sched.Bundled)
		if inBundle || r.Is(sched.HostAttributes) {
			n = n.Launcher().Assigned
		}
	}
	if n == nil {
		return unset
	}
	return p.byNode[n.ID]
}
