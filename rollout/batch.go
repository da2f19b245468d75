package rollout

import (
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// member is a host within one batch.
type member struct {
	*host
	// at is where a strike would hit, and ahead where the next task is.
	at, ahead position
	// absent is a host that dropped out before the batch.
	absent   bool
	lostHere bool
	// tallied counts against max_fail_percentage, and makes the host out after the
	// batch. It does not stop the host within the batch.
	tallied bool
	// met is what the host met in the current step.
	met trouble

	// The rest serves the report alone.
	lastTask, troubleTask string
	// diverted is a host that a strike took off the straight path, and failing one
	// that is not past a failure of its own.
	diverted, failing bool
}

// active reports whether the host can be given tasks.
func (m *member) active() bool { return !m.absent && !m.lost }

func (m *member) moveTo(p position) { m.at, m.ahead = p, p.ahead() }

// batch takes some hosts through a play in steps. In each, the hosts whose next
// task is under the cursor take it together, while the others wait.
type batch struct {
	play      *playbook.Play
	members   []member
	shrinking bool
	tally     int
	// swept is set by a fatal step, and tripped by max_fail_percentage.
	swept, tripped bool
	narration
}

func newBatch(play *playbook.Play, hosts []*host, shrinking bool) *batch {
	b := &batch{play: play, members: make([]member, len(hosts)), shrinking: shrinking}
	for i, h := range hosts {
		b.members[i] = member{host: h, absent: h.lost || h.out}
		h.ran = slices.Grow(h.ran, len(play.Tasks))
	}
	return b
}

func (b *batch) run() {
	for cursor, more := b.nextStep(0); more; cursor, more = b.nextStep(cursor + 1) {
		if aborted := b.step(cursor); aborted {
			return
		}
	}
}

// waiting reports whether the host has a task left.
func (b *batch) waiting(m *member) bool {
	return m.active() && !m.ahead.failed && m.ahead.next < len(b.play.Tasks)
}

// nextStep finds the first task from the cursor on, wrapping around, that is some
// host's next.
func (b *batch) nextStep(cursor int) (index int, ok bool) {
	end := len(b.play.Tasks)
	first, following := end, end
	for i := range b.members {
		m := &b.members[i]
		switch next := m.ahead.next; {
		case !b.waiting(m):
		case next == cursor:
			return next, true
		case next > cursor:
			following = min(following, next)
		default:
			first = min(first, next)
		}
	}
	if following < end {
		return following, true
	}
	return first, first < end
}

// step gives out one task, and reports whether that ends the batch at once.
func (b *batch) step(index int) (aborted bool) {
	task := &b.play.Tasks[index]
	runners, reachable := 0, 0
	var troubled []*member
	for i := range b.members {
		m := &b.members[i]
		m.met = noTrouble
		if !m.lost {
			reachable++
		}
		if !b.waiting(m) || m.ahead.next != index {
			continue
		}
		runs := runners == 0 || !task.OneHost()
		if m.take(task, index, runs); runs {
			runners++
		}
		if m.met != noTrouble {
			troubled = append(troubled, m)
		}
	}
	for _, m := range troubled {
		b.suffer(m, task)
	}
	b.tellTrouble(troubled, task)
	if len(troubled) > 0 && task.Fatal() {
		b.swept = true
		b.tellFatal(task)
		b.sweep()
	}

	if b.play.MaxFail == nil {
		return false
	}
	share := fraction{b.tally, len(b.members)}
	if b.shrinking {
		share.of = runners
	}
	trips := share.exceeds(*b.play.MaxFail)
	b.tellShare(share, trips, len(troubled) > 0, task)
	if !trips {
		return false
	}
	b.tripped = true
	b.sweep()
	return b.tally >= reachable
}

// take moves a host past a task, which it runs or leaves to another.
func (m *member) take(task *playbook.Task, index int, runs bool) {
	next := index + 1
	if !runs {
		next += task.Contents
	}
	m.moveTo(position{Place: task.In, next: next, standing: m.ahead.standing})
	m.failing = m.failing && task.In.Cleanup()
	if !runs || task.Kind == playbook.Meta {
		return
	}
	m.ran, m.lastTask = append(m.ran, task.Name), task.Name
	if task.CanFail() {
		m.met = m.meet(task.Name)
	}
}

// suffer applies a host's own trouble.
func (b *batch) suffer(m *member, task *playbook.Task) {
	switch {
	case m.met == noAnswer && !task.IgnoreUnreachable:
		m.lost, m.lostHere, m.troubleTask = true, true, task.Name
	case m.met == failure && !task.IgnoreErrors:
		if task.RunOnce {
			for i := range b.members {
				b.strike(&b.members[i])
			}
		} else {
			b.strike(m)
		}
		m.diverted, m.failing, m.troubleTask = true, true, task.Name
		m.failed = m.failed || !task.In.Rescued()
		// A host with a rescue or an always ahead is never counted for this failure.
		if !b.waiting(m) {
			b.count(m)
		}
	}
}

// sweep fails the rest of the batch: every host that was not lost before the step
// and returned no failure in it, even one that is out already.
func (b *batch) sweep() {
	for i := range b.members {
		if m := &b.members[i]; m.met != failure && (!m.lost || m.met == noAnswer) {
			b.strike(m)
			b.count(m)
		}
	}
}

func (b *batch) strike(m *member) {
	hadTask := b.waiting(m)
	m.moveTo(m.at.strike())
	m.diverted = m.diverted || hadTask || b.waiting(m)
}

func (b *batch) count(m *member) {
	if !m.tallied {
		m.tallied = true
		b.tally++
	}
}

func (b *batch) outcome(m *member) Outcome {
	switch cutShort := m.ahead.failed || b.waiting(m); {
	case m.absent:
		return Absent
	case m.lost:
		return Unreachable
	case !m.diverted:
		return Completed
	case !cutShort:
		return Rescued
	case m.failing:
		return Failed
	}
	return Stopped
}

func (b *batch) report() Batch {
	hosts := make([]Host, len(b.members))
	for i := range b.members {
		m := &b.members[i]
		hosts[i] = Host{Name: m.name, Outcome: b.outcome(m), Task: m.lastTask, Out: m.out || m.lost}
		if outcome := hosts[i].Outcome; outcome == Failed || outcome == Unreachable {
			hosts[i].Task = m.troubleTask
		}
	}
	return Batch{Hosts: hosts, Events: b.events}
}
