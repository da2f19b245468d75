package allocate

import (
	"strconv"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// spread is the placing of the instances of one clone or bundle.
type spread struct {
	*Allocator
	collective *sched.Resource
	counts     []int32 // instances by NodeID
	placed     int32
	// saved is scratch space for the counts.
	saved []int32

	// closed has the nodes that can take no instance. It was made when the allocator was
	// at some epoch, and the collective had some scores.
	closed   sched.Closure
	closedAt int
	scores   sched.Table
}

// placeInstances first keeps instances where they run, as far as is fair, and
// then places the rest.
func (a *Allocator) placeInstances(collective *sched.Resource, instances []*sched.Resource, counts []int32) {
	clear(counts)
	a.epoch++ // a bundle that is being placed has the same counts
	s := spread{Allocator: a, collective: collective, counts: counts}

	// A fair share is what each node would get if all got the same.
	limit, available := collective.Limits.Max, int32(0)
	for _, n := range a.w.Nodes {
		if collective.Allowed.Has(n) && n.Available() {
			available++
		}
	}
	fairShare := int32(1)
	if available > 0 {
		fairShare = max(limit/available, 1)
	}

	for _, instance := range instances {
		n := instance.CurrentNode()
		mayStay := n != nil && !instance.Is(sched.Decided|sched.Failed) && n.Score >= 0 && instance.Allowed.Usable(n)
		if mayStay && s.placed < limit && (!collective.Allowed.Has(n) || counts[n.ID] < fairShare) {
			s.keep(instance, n)
		}
	}
	for _, instance := range instances {
		switch {
		case instance.Is(sched.Decided):
		case s.placed >= limit:
			// It stays undecided, so it neither attracts nor repels dependents.
			cause := sched.Cause{Kind: model.CauseCloneMax, Resource: collective, Value: strconv.Itoa(int(limit))}
			instance.BanFrom(cause, a.w.Nodes...)
			for leaf := range instance.Leaves() {
				leaf.Trace.Note(sched.AboutPlacement, cause)
			}
		default:
			if n := s.attempt(instance, request{}); n != nil {
				s.placed++
			}
		}
	}
}

// keep tries to leave an instance on its node. It succeeds if the node would get
// an instance once all better nodes were full: each attempt that goes elsewhere
// reserves that place for a sibling.
func (s *spread) keep(instance *sched.Resource, current *sched.Node) {
	// What the attempts change is put back after each.
	s.saved = append(s.saved[:0], s.counts...)
	var reserved []*sched.Node
	tables := make([]sched.Table, 0, 4)
	for r := range instance.Tree() {
		tables = append(tables, r.Allowed.Share())
	}

	kept := false
	for range s.collective.Limits.Max - s.placed {
		n := s.attempt(instance, request{prefer: current, tentative: true})
		if n != nil {
			reserved = append(reserved, n)
		}
		kept = n == current
		if kept {
			break
		}
		i := 0
		for r := range instance.Tree() {
			if n == nil && r.Trace != nil && r != instance {
				r.Trace.Refused = new(r.Allowed.Share())
			}
			r.Allowed = tables[i].Share()
			r.Allowed.NoteCopies(2)
			i++
		}
		if n == nil {
			// Pacemaker forgets the members of a group, which get no second chance.
			instance.Flags &^= sched.Decided
			break
		}
		s.release(instance)
	}

	// The places that were reserved are free again.
	copy(s.counts, s.saved)
	for _, n := range reserved {
		s.count(n, 0)
	}
	if !kept {
		return
	}
	s.placed++
	s.count(current, 1)
}

// count adds to the instances of a node.
func (s *spread) count(n *sched.Node, more int32) {
	if s.collective.Allowed.Has(n) {
		s.counts[n.ID] += more
	}
	if s.closed != nil {
		s.closed.Set(n.ID, s.closure(n) != model.NoCause)
	}
}

// closedTo returns the nodes that cannot take an instance.
func (s *spread) closedTo(instance *sched.Resource) sched.Closure {
	if instance.Is(sched.Removed) {
		return sched.NewClosure(s.w.NodesByID, func(*sched.Node) bool { return true })
	}
	if s.closed == nil || s.closedAt != s.epoch || !s.scores.Shares(&s.collective.Allowed) || s.w.Naive {
		s.closed = sched.NewClosure(s.w.NodesByID, func(n *sched.Node) bool { return s.closure(n) != model.NoCause })
		s.closedAt, s.scores = s.epoch, s.collective.Allowed.Share()
	}
	return s.closed
}

// attempt assigns an instance, with the nodes that cannot take it banned.
func (s *spread) attempt(instance *sched.Resource, req request) *sched.Node {
	if instance.Is(sched.Assigning) {
		return nil
	}
	closed := s.closedTo(instance)
	why := sched.Grounds{
		Why:   func(n *sched.Node) sched.Cause { return s.whyClosed(instance, n) },
		Alike: func(a, b *sched.Node) bool { return instance.Is(sched.Removed) || s.closure(a) == s.closure(b) },
	}
	instance.Allowed.BanWhere(s.w.NodesByID, closed, why)
	if len(instance.Children) > 0 {
		toMembers := sched.NewClosure(s.w.NodesByID, func(n *sched.Node) bool { return instance.Allowed.Has(n) && closed.Has(n.ID) })
		for _, member := range instance.Children {
			member.Allowed.BanWhere(s.w.NodesByID, toMembers, why)
		}
	}
	n := s.assign(instance, req)
	if n != nil {
		s.count(n, 1)
	}
	return n
}

// closure returns what keeps an instance from a node, or NoCause.
func (s *spread) closure(n *sched.Node) model.CauseKind {
	switch {
	case !n.Available():
		return model.CauseNodeUnavailable
	case s.collective.Allowed.Score(n) < 0:
		return model.CauseCollectiveBan
	case s.counts[n.ID] >= s.collective.Limits.NodeMax:
		return model.CauseCloneNodeMax
	}
	return model.NoCause
}

func (s *spread) whyClosed(instance *sched.Resource, n *sched.Node) sched.Cause {
	cause := sched.Cause{Kind: s.closure(n), Resource: s.collective, Node: n}
	switch {
	case instance.Is(sched.Removed):
		cause.Kind, cause.Value = model.CauseCloneMax, strconv.Itoa(int(s.collective.Limits.Max))
	case cause.Kind == model.CauseCloneNodeMax:
		cause.Value = strconv.Itoa(int(s.collective.Limits.NodeMax))
	}
	return cause
}
