package rollout

import (
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// open returns a new stretch that follows a spot.
func (b *batch) open(at spot, tasks playbook.Row) *stretch {
	b.stretches++
	return at.open(tasks, b.stretches)
}

// include sends each host through what it has included. Hosts with the same file and
// item go together, and the passes run in the order in which they first came up.
func (b *batch) include(at spot, members []*member) {
	type passKey struct {
		contents *playbook.Contents
		item     string
		// repeat tells apart equal items of one loop.
		repeat int
	}
	opened := map[passKey]*stretch{}
	for _, m := range members {
		if m.met != perform.Succeeded || len(m.attempt.Passes) == 0 {
			continue
		}
		back := m.at
		visits := make([]*visit, len(m.attempt.Passes))
		repeats := map[passKey]int{}
		for i, pass := range m.attempt.Passes {
			key := passKey{contents: pass.Contents, item: pass.Item}
			repeats[key]++
			key.repeat = repeats[key]
			if opened[key] == nil {
				opened[key] = b.open(at, pass.Contents.Tasks)
			}
			visits[i] = &visit{stretch: opened[key], loop: pass.Loop, doubt: pass.Doubt, back: &back}
		}
		slices.SortFunc(visits, func(a, b *visit) int { return slices.Compare(a.path, b.path) })
		for i := 1; i < len(visits); i++ {
			visits[i-1].then = visits[i]
		}
		b.move(m, position{in: visits[0]})
	}
}

// asksFirstHost reports whether a meta task acts on the whole batch.
func asksFirstHost(action perform.Meta) bool {
	return action == perform.EndBatch || action == perform.EndPlay || action == perform.ClearHostErrors
}

// meta applies a meta task or a flush that some hosts have taken.
func (b *batch) meta(at spot, members []*member) {
	action := perform.MetaAction(at.task())
	if action == perform.FlushHandlers {
		b.flush(at, members)
		return
	}
	for _, m := range members {
		if m.attempt.Skipped {
			continue
		}
		switch action {
		case perform.EndHost:
			m.left, m.ahead = true, m.at // It does not come to a failure that stands.
		case perform.EndRole:
			b.move(m, m.at.pastRole())
		case perform.EndBatch, perform.EndPlay:
			b.tell("meta: %s ends the %s here", action, action[len("end_"):])
			b.endsPlay = action == perform.EndPlay
			b.dismiss()
		case perform.ClearHostErrors:
			b.pardon()
		case perform.RefreshInventory:
			b.play.layout.Notes.Caveat(at.task().Position, "meta: %s is assumed to leave the inventory as it is", action)
		}
	}
}

// dismiss lets all hosts leave the batch. One that was failing still fails.
func (b *batch) dismiss() {
	for i := range b.members {
		m := &b.members[i]
		m.ahead.failed = m.ahead.failed || m.waiting() && m.ahead.owesFailure()
		m.left = m.left || m.waiting()
	}
}

// pardon lets the hosts that have dropped out take part in later plays.
func (b *batch) pardon() {
	for i := range b.members {
		m := &b.members[i]
		if m.active() && !m.ahead.failed {
			continue
		}
		if m.tallied {
			b.tally--
		}
		m.pardoned, m.tallied = true, false
		b.tell("meta: clear_host_errors lets %s take part in later plays", m.name)
	}
}
