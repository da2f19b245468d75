package rollout

import "github.com/pacesim/pacesim/rollout/internal/playbook"

// position is where a host stands in a play's row of tasks. It is a value: moving
// returns a new one.
type position struct {
	// Place surrounds the last task that the host took. It stays there while the
	// host waits for others, even if nothing is left in it.
	playbook.Place
	// next is the index in the row from which the host goes on.
	next int
	// standing lists the blocks whose always the host runs with a failure that
	// will take effect afterwards, innermost first.
	standing *blockList
	// leftBlock makes further strikes harmless until the host takes a task.
	leftBlock bool
	// failed means that a failure has passed through every block around it.
	failed bool
}

type blockList struct {
	block *playbook.Block
	rest  *blockList
}

// strike fails the host where it stands. A second strike applies to where the
// first one led, and so skips the rescue or always that was about to start.
func (p position) strike() position {
	if p.leftBlock {
		return p
	}
	return p.fail()
}

// fail moves outwards to the first rescue or always that takes the failure.
func (p position) fail() position {
	for ; p.Block != nil; p.Place, p.leftBlock = p.Block.In, true {
		switch {
		case p.Part == playbook.Body && p.Block.Has(playbook.Rescue):
			p.Part, p.next = playbook.Rescue, p.Block.End[playbook.Body]
			return p
		case p.Part != playbook.Always && p.Block.Has(playbook.Always):
			p.Part, p.next = playbook.Always, p.Block.End[playbook.Rescue]
			p.standing = &blockList{p.Block, p.standing}
			return p
		case p.failureStands():
			p.standing = p.standing.rest
		}
	}
	p.failed = true
	return p
}

func (p position) failureStands() bool { return p.standing != nil && p.standing.block == p.Block }

// ahead leaves every part that has run out, so that next is the host's next task,
// or the end of the row.
func (p position) ahead() position {
	for p.Block != nil && p.next == p.Block.End[p.Part] {
		switch {
		case p.Part != playbook.Always:
			p.Part, p.next = playbook.Always, p.Block.End[playbook.Rescue]
		case p.failureStands():
			p = p.fail()
		default:
			p.Place = p.Block.In
		}
	}
	return p
}
