package rollout

import (
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// member is a host within one batch.
type member struct {
	*host
	// at is where a strike would hit, and ahead where the next task is.
	at, ahead position
	// absent is a host that dropped out before the batch, and left one that a meta
	// task has let go.
	absent, left bool
	lostHere     bool
	// tallied counts against max_fail_percentage, and makes the host out after the
	// batch. It does not stop the host within the batch.
	tallied bool
	// pardoned is a host whose errors have been cleared.
	pardoned bool
	called   calls
	proven   map[*playbook.Condition]bool
	// roles holds, by its identity, the listing under which the host has had a role.
	roles       map[string]*playbook.Listing
	lastListing *playbook.Listing

	// These are about the current step. unlisted marks a handler that only an assumed
	// change calls for.
	attempt  perform.Attempt
	met      perform.Result
	unlisted bool

	// The rest serves the report alone.
	lastTask, troubleTask string
	// diverted is a host that a strike took off the straight path, and failing one
	// that is not past a failure of its own.
	diverted, failing bool
}

// active reports whether the host can be given tasks.
func (m *member) active() bool { return !m.absent && !m.lost }

// waiting reports whether the host has a step left.
func (m *member) waiting() bool { return m.active() && !m.left && m.ahead.hasTask() }

// hasWork is like waiting, but does not count a flush with nothing to run.
func (m *member) hasWork() bool {
	work := m.ahead.ahead(m.called, false)
	return m.waiting() && work.hasTask()
}

// batch takes some hosts through a play in steps. In each, the hosts whose next
// task is under the cursor take it together, while the others wait.
type batch struct {
	play    *playing
	index   int
	members []member
	tally   int
	// swept is set by a fatal step, tripped by max_fail_percentage, and endsPlay by
	// a meta task.
	swept, tripped, endsPlay bool
	// stretches counts those that have been opened.
	stretches int
	current   step
	narration
}

// newBatch starts a batch. The doubt is why its hosts may not be in the play at all.
func newBatch(play *playing, index int, hosts []*host, doubt jinja.Doubt) *batch {
	b := &batch{play: play, index: index, members: make([]member, len(hosts))}
	start := position{in: &visit{stretch: play.own, doubt: doubt}}
	for i, h := range hosts {
		m := &b.members[i]
		m.host, m.absent = h, h.lost || h.out
		b.move(m, start)
		h.ran = slices.Grow(h.ran, len(play.Tasks))
	}
	return b
}

func (b *batch) move(m *member, to position) {
	m.at, m.ahead = to, to.ahead(m.called, b.play.options.ShrinkingBatch)
}

func (b *batch) run() error {
	b.play.progress.follow(b)
	for i := range b.members {
		if err := b.play.performer.Enter(b.play.Play, b.members[i].id); err != nil {
			return err
		}
	}
	for cursor, more := b.nextStep(spot{b.play.own, -1}); more; cursor, more = b.nextStep(cursor) {
		aborted, err := b.step(cursor)
		if aborted || err != nil {
			return err
		}
	}
	return nil
}

// nextStep finds the first task after the cursor, wrapping around, that is some
// host's next.
func (b *batch) nextStep(cursor spot) (next spot, ok bool) {
	var first, following spot
	for i := range b.members {
		m := &b.members[i]
		if !m.waiting() {
			continue
		}
		switch at := m.ahead.spot(); {
		case at == spot{cursor.stretch, cursor.index + 1} && !cursor.opens():
			return at, true
		case at == following || at == first:
		case at.compare(cursor) > 0:
			following = earlier(following, at)
		default:
			first = earlier(first, at)
		}
	}
	if following.stretch != nil {
		return following, true
	}
	return first, first.stretch != nil
}

// opens reports whether stretches may lie between a spot and the next in its own.
func (s spot) opens() bool { return s.index >= 0 && (s.task().IsInclude() || s.task().IsHidden()) }

func earlier(best, other spot) spot {
	if best.stretch == nil || other.compare(best) < 0 {
		return other
	}
	return best
}

// judge applies the trouble of a step, and reports whether that ends the batch at once.
func (b *batch) judge(s *step) (aborted bool) {
	reachable := 0
	for i := range b.members {
		if !b.members[i].lost {
			reachable++
		}
	}
	for _, m := range s.troubled {
		b.suffer(m, s)
	}
	if len(s.troubled) > 0 && s.rules.Fatal {
		b.swept = true
		b.tellFatal(s)
		b.sweep()
	}
	if len(s.troubled) > 0 {
		b.play.progress.follow(b)
	}

	if b.play.maxFail == nil || len(s.runners) == 0 {
		return false
	}
	share := fraction{b.tally, len(b.members)}
	switch {
	case !b.play.options.ShrinkingBatch:
	case s.task.IsHidden():
		share.of = 1
	default:
		share.of = len(s.runners)
	}
	trips := share.exceeds(*b.play.maxFail)
	b.tellShare(share, trips, s)
	if !trips {
		return false
	}
	b.tripped = true
	b.sweep()
	return b.tally >= reachable
}

// suffer applies a host's own trouble.
func (b *batch) suffer(m *member, s *step) {
	rules := b.play.performer.Rules(&m.attempt)
	switch {
	case m.met == perform.Unreachable && !rules.IgnoreUnreachable:
		m.lost, m.lostHere, m.unreachable, m.troubleTask = true, true, true, s.name.Text
	case m.met == perform.Failed && !rules.IgnoreErrors:
		if s.rules.RunOnce {
			for i := range b.members {
				b.strike(&b.members[i])
			}
		} else {
			b.strike(m)
		}
		m.diverted, m.failing, m.troubleTask = true, true, s.name.Text
		if s.shelter().Rescued {
			b.play.performer.Rescue(&m.attempt)
		} else {
			m.failed = true
		}
		// A host with a rescue or an always ahead is never counted for this failure.
		if !m.waiting() {
			b.count(m)
		}
	}
	b.tellTrouble(m, s, rules)
}

// sweep fails the rest of the batch: every host that was not lost before the step
// and returned no failure in it, even one that is out already.
func (b *batch) sweep() {
	for i := range b.members {
		if m := &b.members[i]; m.met != perform.Failed && (!m.lost || m.met == perform.Unreachable) {
			b.strike(m)
			b.count(m)
		}
	}
}

func (b *batch) strike(m *member) {
	hadWork := m.hasWork()
	b.move(m, m.at.strike())
	m.diverted = m.diverted || hadWork || m.hasWork()
}

func (b *batch) count(m *member) {
	if !m.tallied {
		m.tallied = true
		b.tally++
	}
}

func (m *member) outcome() Outcome {
	switch cutShort := m.ahead.failed || m.waiting(); {
	case m.absent:
		return Absent
	case m.lostHere:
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
		hosts[i] = Host{Name: m.name, Outcome: m.outcome(), Task: m.lastTask, Out: m.out || m.lost}
		if outcome := hosts[i].Outcome; outcome == Failed || outcome == Unreachable {
			hosts[i].Task = m.troubleTask
		}
	}
	return Batch{Hosts: hosts, Events: b.events}
}
