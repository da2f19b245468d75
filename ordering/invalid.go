package ordering

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// disableInvalid disables the edges that could never be satisfied. What they
// have already caused stays.
func (g *Graph) disableInvalid() {
	for _, then := range slices.Backward(g.actions) {
		for e := then.inputs; e != nil; e = e.nextInput {
			switch first := e.first; {
			case first.Node != nil && first.Node.Connection != nil && first.Resource != nil && then.Resource != nil &&
				first.Node.Connection.Launcher == then.Resource && !e.is(GuestAllowed):
				if e.relation != 0 && e.constraint != nil {
					g.warn(model.Conflict, e.constraint, then.Resource.Name+" cannot wait for "+first.Resource.Name+", which runs inside it")
				}
				e.relation = 0
			case e.relation == IfOnSameNodeOrTarget && then.Task == MigrateTo:
				// Two resources that swap nodes would each wait for the other's room.
				g.walks += 2
				if g.leadsBack(e, then) {
					e.relation = 0
				}
			}
		}
	}
}

// leadsBack reports whether goal is among the actions that an edge waits for.
func (g *Graph) leadsBack(e *Edge, goal *Action) bool {
	onPath, finished := g.walks-1, g.walks
	first := e.first
	if first.mark == onPath || !awaited(first, e.then, &e.relation) || first.mark == finished {
		return false
	}
	if first == goal {
		return true
	}
	first.mark = onPath
	for input := first.inputs; input != nil; input = input.nextInput {
		if g.leadsBack(input, goal) {
			return true
		}
	}
	first.mark = finished
	return false
}
