package allocate

import (
	"slices"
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
}

// placeInstances first keeps instances where they run, as far as is fair, and
// then places the rest.
func (a *Allocator) placeInstances(collective *sched.Resource, instances []*sched.Resource, counts []int32) {
	clear(counts)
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
	counts := slices.Clone(s.counts)
	tables := make([]sched.Table, 0, 4)
	for r := range instance.Tree() {
		tables = append(tables, r.Allowed.Share())
	}

	kept := false
	for range s.collective.Limits.Max - s.placed {
		n := s.attempt(instance, request{prefer: current, tentative: true})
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
	copy(s.counts, counts)
	if !kept {
		return
	}
	s.placed++
	if s.collective.Allowed.Has(current) {
		s.counts[current.ID]++
	}
}

// attempt assigns an instance, with the nodes that cannot take it banned.
func (s *spread) attempt(instance *sched.Resource, req request) *sched.Node {
	if instance.Is(sched.Assigning) {
		return nil
	}
	limit := s.collective.Limits.NodeMax
	closed := func(id sched.NodeID) bool {
		// Most nodes are closed for being full, which is the quickest to see.
		return s.counts[id] >= limit || s.closure(instance, s.w.NodesByID[id]) != model.NoCause
	}
	why := sched.Grounds{
		Why:   func(n *sched.Node) sched.Cause { return s.whyClosed(instance, n) },
		Alike: func(a, b *sched.Node) bool { return s.closure(instance, a) == s.closure(instance, b) },
	}
	instance.Allowed.BanWhere(s.w.NodesByID, closed, why)
	for _, member := range instance.Children {
		member.Allowed.BanWhere(s.w.NodesByID, func(id sched.NodeID) bool { return instance.Allowed.Has(s.w.NodesByID[id]) && closed(id) }, why)
	}
	n := s.assign(instance, req)
	if n != nil && s.collective.Allowed.Has(n) {
		s.counts[n.ID]++
	}
	return n
}

// closure returns what keeps an instance from a node, or NoCause.
func (s *spread) closure(instance *sched.Resource, n *sched.Node) model.CauseKind {
	switch {
	case instance.Is(sched.Removed):
		return model.CauseCloneMax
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
	cause := sched.Cause{Kind: s.closure(instance, n), Resource: s.collective, Node: n}
	switch cause.Kind {
	case model.CauseCloneMax:
		cause.Value = strconv.Itoa(int(s.collective.Limits.Max))
	case model.CauseCloneNodeMax:
		cause.Value = strconv.Itoa(int(s.collective.Limits.NodeMax))
	}
	return cause
}
