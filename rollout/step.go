package rollout

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/config"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// step is one task, given to the hosts that have come to it.
type step struct {
	at   spot
	task *playbook.Task
	name perform.Name
	// rules are those of the first host.
	rules perform.Rules
	// takers move past the task. Of them, runners are asked its conditions, and
	// troubled fail or are unreachable.
	takers, runners, troubled []*member
}

func (s *step) shelter() playbook.Shelter { return s.task.In.Shelter(s.at.shelter) }

// step gives out one task, and reports whether that ends the batch at once.
func (b *batch) step(at spot) (aborted bool, err error) {
	s := &b.current
	*s = step{at: at, task: at.task(), takers: s.takers[:0]}
	b.gather(s)
	if len(s.takers) == 0 {
		return false, nil
	}
	b.prepare(s)
	if err := b.perform(s); err != nil {
		return false, err
	}
	for _, m := range s.takers {
		b.pass(m, s)
	}
	switch {
	case s.task.IsInclude():
		b.include(at, s.runners)
	case s.task.IsHidden():
		b.meta(at, s.runners)
	}
	return b.judge(s), b.play.spend(len(s.takers), s.task)
}

// perform has the hosts of a step run its task.
func (b *batch) perform(s *step) error {
	// Most steps of most plays do nothing that has to be worked out for each host.
	if perform.IsUneventful(s.task) && !s.at.handlers && !s.at.memos[s.at.index].faulted {
		b.play.record(s, false)
		for _, m := range s.runners {
			m.remember(s)
		}
		return nil
	}
	for _, m := range s.runners {
		if err := b.begin(m, s); err != nil {
			return err
		}
	}
	if err := b.command(s); err != nil {
		return err
	}
	for _, m := range s.runners {
		if err := b.finish(m, s); err != nil {
			return err
		}
	}
	return nil
}

// gather finds the hosts that take the task, and moves on those that have had it.
func (b *batch) gather(s *step) {
	for i := range b.members {
		m := &b.members[i]
		m.met, m.unlisted = perform.Succeeded, false
		switch {
		case !m.waiting() || m.ahead.spot() != s.at:
		case b.hasHad(m, s.task):
			b.pass(m, s)
		default:
			s.takers = append(s.takers, m)
		}
	}
}

// hasHad reports whether a task is one that a host runs only once, and has.
func (b *batch) hasHad(m *member, task *playbook.Task) bool {
	if task.Kind == playbook.Facts {
		return m.gathered && b.play.layout.Config.Gathering == config.Smart
	}
	if task.Listing == nil || task.Listing == m.lastListing {
		return false
	}
	first := m.roles[task.Listing.Identity]
	return first != nil && first != task.Listing
}

// prepare works out what the first host decides for all.
func (b *batch) prepare(s *step) {
	first := s.takers[0]
	b.turn(first, s)
	s.name = b.play.name(s.at, &first.attempt)
	s.rules = b.play.rules(&first.attempt)
	s.runners = s.takers
	if s.rules.OneHost || asksFirstHost(perform.MetaAction(s.task)) {
		s.runners = s.takers[:1]
	}
}

// turn starts a host's attempt at a task.
func (b *batch) turn(m *member, s *step) {
	in := m.ahead.in
	m.attempt = perform.Attempt{}
	a := &m.attempt
	a.Task, a.Host, a.Loop, a.Reached, a.Proven = s.task, m.id, in.loop, in.doubt, m.proven
	a.Cleanup = s.task.IsInclude() && s.shelter().Cleanup
	if in.handlers {
		call := m.called[s.task]
		a.Reached, m.unlisted = call.Reaches(s.task), call.Assumed && !b.play.faults.name(s.task)
	}
}

// begin finds out whether a host runs the task, and what it meets.
func (b *batch) begin(m *member, s *step) error {
	if m != s.runners[0] {
		b.turn(m, s)
	}
	a := &m.attempt
	a.Named = !s.task.IsHidden() && slices.ContainsFunc(m.faults, func(f *injection) bool { return f.covers(s.task, s.name) })
	if a.Named {
		m.unlisted = false
	}
	if err := b.play.performer.Begin(a); err != nil || a.Skipped {
		return err
	}
	if a.Failure != "" {
		m.met = perform.Failed
	}
	if a.Named && !s.task.IsInclude() {
		m.met = max(m.met, m.meet(s, a.Unfailing))
		m.prove(s.task)
	}
	return nil
}

// prove takes a fault's word for it that the conditions around its task are true. So a
// rescue that ends with "fail" is no check that might pass.
func (m *member) prove(task *playbook.Task) {
	if m.proven == nil {
		m.proven = map[*playbook.Condition]bool{}
	}
	conditions := slices.Clone(task.When)
	for in := m.ahead.in; in.back != nil; in = in.back.in {
		in.doubt = jinja.Doubt{}
		include := in.back.in.tasks[in.back.next-1]
		conditions = append(conditions, include.When...)
	}
	for _, condition := range conditions {
		m.proven[condition] = true
	}
	m.attempt.Doubt = jinja.Doubt{}
}

// finish applies what a host has done.
func (b *batch) finish(m *member, s *step) error {
	a := &m.attempt
	if m.ahead.in.handlers {
		delete(m.called, s.task)
	}
	hosts := []int{m.id}
	if s.rules.OneHost {
		hosts = b.hostIDs()
	}
	notice, err := b.play.performer.Finish(a, m.met, hosts...)
	if notice.Topics != nil {
		b.notify(m, s.task, notice)
	}
	if m.met != perform.Succeeded {
		s.troubled = append(s.troubled, m)
	}
	b.play.record(s, a.Skipped)
	if !a.Skipped && !s.task.IsHidden() {
		m.remember(s)
	}
	return cmp.Or(err, b.play.store.Err)
}

func (b *batch) hostIDs() []int {
	ids := make([]int, len(b.members))
	for i := range b.members {
		ids[i] = b.members[i].id
	}
	return ids
}

// remember records that the host has run a task.
func (m *member) remember(s *step) {
	if !m.unlisted || m.met != perform.Succeeded {
		m.ran, m.lastTask = append(m.ran, s.name.Text), s.name.Text
	}
	m.gathered = m.gathered || s.task.Kind == playbook.Facts
	if listing := s.task.Listing; listing != nil && listing != m.lastListing {
		if m.roles == nil {
			m.roles = map[string]*playbook.Listing{}
		}
		m.roles[listing.Identity], m.lastListing = listing, listing
	}
}

// pass moves a host past a task, whether it has run it or not.
func (b *batch) pass(m *member, s *step) {
	if m.ahead.in.handlers && s.rules.OneHost && m != s.runners[0] {
		delete(m.called, s.task)
	}
	m.failing = m.failing && s.shelter().Cleanup
	b.move(m, m.ahead.past())
}
