package rollout

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// stretch is a row of tasks within a run: a play's own, or one that an include or a
// flush has put after itself.
type stretch struct {
	tasks playbook.Row
	// path orders it among the others. For each stretch around it, it holds the index
	// of the task that led here and a serial number.
	path    []int
	shelter playbook.Shelter
	// handlers marks one whose tasks only notified hosts take.
	handlers bool
	// memos has an entry for each task.
	memos []memo
}

// memo is what is worked out only once for a task of a stretch.
type memo struct {
	name *perform.Name
	// faulted is set if a fault names it, and recorded once the analysis has it.
	faulted, recorded bool
}

func newStretch(tasks playbook.Row) *stretch {
	return &stretch{tasks: tasks, memos: make([]memo, len(tasks))}
}

// spot is the place of a task in the order of steps.
type spot struct {
	*stretch
	index int
}

func (s spot) task() *playbook.Task { return s.tasks[s.index] }

func (s spot) compare(other spot) int {
	if s.stretch == other.stretch {
		return cmp.Compare(s.index, other.index)
	}
	return slices.Compare(append(slices.Clip(s.path), s.index), append(slices.Clip(other.path), other.index))
}

// open returns a stretch that follows the spot, after those with lower numbers.
func (s spot) open(tasks playbook.Row, number int) *stretch {
	inner := newStretch(tasks)
	inner.path = append(slices.Clip(s.path), s.index, number)
	inner.shelter = s.task().In.Shelter(s.shelter)
	return inner
}

// visit is one host's way through a stretch.
type visit struct {
	*stretch
	// loop holds the items of the includes that led here, and doubt is why the host
	// may not have come.
	loop  *vars.Layer
	doubt jinja.Doubt
	// then is the include's next pass, if any, and back where the host goes on after
	// the last. It is nil in the play's own stretch.
	then *visit
	back *position
}

// position is where a host stands in a play. It is a value: moving returns a new one.
type position struct {
	in *visit
	// Place surrounds the last task that the host took. It stays there while the
	// host waits for others, even if nothing is left in it.
	playbook.Place
	// next is the index in the stretch from which the host goes on.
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

func (p position) spot() spot { return spot{p.in.stretch, p.next} }

// hasTask reports whether there is a task at a position that [position.ahead] gave.
func (p *position) hasTask() bool { return !p.failed && p.next < len(p.in.tasks) }

// past returns the position of a host that has taken the next task.
func (p position) past() position {
	return position{in: p.in, Place: p.in.tasks[p.next].In, next: p.next + 1, standing: p.standing}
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
	for p.Block != nil || p.in.back != nil {
		switch {
		case p.Block == nil:
			leftBlock := p.leftBlock
			p = *p.in.back
			p.leftBlock = leftBlock
		case p.Part == playbook.Body && p.Block.Has(playbook.Rescue):
			p.Part, p.next = playbook.Rescue, p.Block.End[playbook.Body]
			return p
		case p.Part != playbook.Always && p.Block.Has(playbook.Always):
			p.Part, p.next = playbook.Always, p.Block.End[playbook.Rescue]
			p.standing = &blockList{p.Block, p.standing}
			return p
		default:
			p = p.leave()
			p.leftBlock = true
		}
	}
	p.failed = true
	return p
}

// leave steps out of the innermost block, and drops its failure.
func (p position) leave() position {
	if p.failureStands() {
		p.standing = p.standing.rest
	}
	p.Place, p.next = p.Block.In, p.Block.End[playbook.Always]
	return p
}

func (p position) failureStands() bool { return p.standing != nil && p.standing.block == p.Block }

// owesFailure reports whether the host is in an always after which it fails.
func (p position) owesFailure() bool {
	return p.standing != nil || p.in.back != nil && p.in.back.owesFailure()
}

// pastRole skips the rest of the innermost role, if there is one.
func (p position) pastRole() position {
	for q := p; q.Block != nil || q.in.back != nil; {
		switch {
		case q.Block == nil:
			q = *q.in.back
		case q.Block.IsRole:
			return q.leave()
		default:
			q = q.leave()
		}
	}
	return p
}

// ahead leaves every part and stretch that has run out, and passes the flushes and
// handlers that the host has no call for. Then next is its next task, or the end of
// the play.
func (p position) ahead(called calls, everyFlush bool) position {
	for !p.failed {
		partEnds := p.Block != nil && p.next == p.Block.End[p.Part]
		switch {
		case partEnds && p.Part != playbook.Always:
			p.Part, p.next = playbook.Always, p.Block.End[playbook.Rescue]
		case partEnds && p.failureStands():
			p = p.fail()
		case partEnds:
			p.Place = p.Block.In
		case p.next < len(p.in.tasks):
			task := p.in.tasks[p.next]
			idle := task.Kind == playbook.Flush && len(called) == 0 && !everyFlush || p.in.handlers && !called.has(task)
			if !idle {
				return p
			}
			p = p.past()
		case p.in.then != nil:
			p = position{in: p.in.then}
		case p.in.back != nil:
			p = *p.in.back
		default:
			return p
		}
	}
	return p
}
