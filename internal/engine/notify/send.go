package notify

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// sender makes the notifications of one round.
type sender struct {
	*state.World
	Round
	lists sched.Settings
}

func (s *sender) send(collective *sched.Resource, due bool) {
	for r := range collective.Leaves() {
		for a := range s.Graph.Of(r) {
			tasks := []ordering.Task{ordering.Start, ordering.Stop, ordering.Promote, ordering.Demote}
			if s.lists != nil && a.Node != nil && a.Required() && slices.Contains(tasks, a.Task) {
				s.Extra(a).Lists = s.lists
			}
		}
		switch {
		case !due:
		case s.task == ordering.Stop || s.task == ordering.Demote:
			s.whereActive(r)
		default:
			s.whereAssigned(r)
		}
	}
}

func (s *sender) whereActive(r *sched.Resource) {
	if r.Role == sched.Stopped {
		return
	}
	stop := s.Graph.Newest(r, ordering.Stop, nil)
	for _, n := range r.Active {
		if stop != nil && stop.Is(ordering.Pseudo) && n.Is(sched.Unclean|sched.NeedsReset) {
			continue // fenced
		}
		s.notify(r, n, s.pre)
		// An instance that stops is not there to be told afterwards.
		if s.task == ordering.Demote || stop == nil || !stop.Required() {
			s.notifyAfter(r, n)
		}
	}
}

func (s *sender) whereAssigned(r *sched.Resource) {
	if r.NextRole == sched.Stopped || r.Assigned == nil {
		return
	}

	// Nothing can be told on a remote node whose connection cannot start.
	start := s.Graph.Newest(r, ordering.Start, nil)
	if start != nil && start.Node != nil && start.Node.Connection != nil {
		if connect := s.Graph.Newest(start.Node.Connection, ordering.Start, nil); connect != nil && !connect.Is(ordering.Runnable) {
			return
		}
	}

	// An instance that is only now starting is not there to be told beforehand.
	if s.task == ordering.Promote || start == nil || !start.Required() {
		s.notify(r, r.Assigned, s.pre)
	}
	s.notifyAfter(r, r.Assigned)
}

func (s *sender) notifyAfter(r *sched.Resource, n *sched.Node) {
	if a := s.notify(r, n, s.post); a != nil {
		a.Flags |= ordering.Urgent
	}
	for a := range s.Graph.Of(r) {
		if a.Recurring() && a.Task != ordering.Cancel {
			s.Graph.Link(s.post.end, a, ordering.Ordered)
		}
	}
}

func (s *sender) notify(r *sched.Resource, n *sched.Node, p phase) *ordering.Action {
	if p.begin == nil || !p.begin.Is(ordering.Runnable) || !n.Is(sched.Online) {
		return nil
	}
	key := ordering.Key{Task: s.task, Notice: p.begin.Key.Notice}
	a := s.Request(r, key, n, p.begin.Required(), sched.Cause{Kind: model.CauseNotification, Resource: p.begin.Resource})
	// After fencing, one action can serve several rounds. The first names it.
	extra := s.Extra(a)
	if extra.Anchor == nil {
		extra.Anchor = p.begin
	}
	extra.Lists = s.lists
	s.Graph.Link(p.begin, a, ordering.Ordered)
	s.Graph.Link(a, p.end, ordering.Ordered)
	return a
}
