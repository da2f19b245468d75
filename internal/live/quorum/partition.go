package quorum

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// Partition is a set of nodes that hear each other, with what they remember. The zero
// value is a cluster in which no node has started.
type Partition struct {
	Members []string
	Quorate bool
	// Expected is the number of votes that the members expect.
	Expected int
	// majority has the members when they last had more than half of those.
	majority []string
}

// Found returns the partition of a cluster that has been running for a while, and is
// known to have quorum or not.
func (r *Rules) Found(members []string, quorate bool) Partition {
	p := Partition{Members: members, Quorate: quorate, Expected: max(r.Expected, r.votesOf(members)), majority: r.Names()}
	p = r.Rest(p)
	if r.votesOf(members) > p.Expected/2 {
		p.majority = members
	}
	return p
}

// Change returns what a partition that has no rival becomes when its members change.
func (r *Rules) Change(p Partition, members []string) Partition {
	return r.next(p, members, r.arbitrate([]Partition{p}, [][]string{members}) == 0)
}

// Leave is like Change, for nodes that have announced that they go.
func (r *Rules) Leave(p Partition, members []string) Partition {
	if r.AllowDownscale {
		p.Expected = max(r.Expected, p.Expected-r.votesOf(p.Members)+r.votesOf(members))
	}
	return r.Change(p, members)
}

// Divide returns the partitions of a split network. Each side was, until now, in the
// partition at the same index.
func (r *Rules) Divide(before []Partition, sides [][]string) []Partition {
	favoured := r.arbitrate(before, sides)
	after := make([]Partition, len(sides))
	for i, members := range sides {
		after[i] = r.next(before[i], members, i == favoured)
	}
	return after
}

// Reunite returns the one partition that several make once they hear each other.
func (r *Rules) Reunite(partitions []Partition) Partition {
	var whole Partition
	for _, p := range partitions {
		whole.Members = slices.Concat(whole.Members, p.Members)
		whole.Expected = max(whole.Expected, p.Expected)
		if p.Quorate || whole.majority == nil {
			whole.Quorate, whole.majority = p.Quorate, p.majority
		}
	}
	return r.Change(whole, whole.Members)
}

// Rest returns a partition once last_man_standing's window has passed.
func (r *Rules) Rest(p Partition) Partition {
	if r.LastManStanding && p.Quorate && len(p.Members) > 0 && len(p.Members) < p.Expected {
		p.Expected, p.majority = len(p.Members), p.Members
	}
	return p
}

func (r *Rules) next(before Partition, members []string, hasDevice bool) Partition {
	// Only a node that stays can remember anything.
	if !slices.ContainsFunc(members, func(name string) bool { return slices.Contains(before.Members, name) }) {
		before = Partition{Expected: r.Expected}
	}
	votes := r.votesOf(members)
	if hasDevice {
		votes += r.Device.Votes
	}
	p := Partition{Members: members, Expected: max(before.Expected, votes), majority: before.majority}
	switch {
	case len(members) == 0:
	case r.WaitForAll && !before.Quorate && votes < p.Expected:
	case votes > p.Expected/2:
		p.Quorate, p.majority = true, members
	case r.TwoNode && len(members) <= 2:
		p.Quorate = votes > 0
	case r.TieBreaker != nil && votes == p.Expected/2:
		p.Quorate = r.winsTie(before, p)
	}
	return p
}

// winsTie reports whether a partition with half of the votes holds the deciding node.
func (r *Rules) winsTie(before, p Partition) bool {
	lost := slices.DeleteFunc(slices.Clone(before.Members), func(name string) bool { return slices.Contains(p.Members, name) })
	if len(lost) > p.Expected/2 {
		return false // they may have quorum themselves
	}
	among := before.majority
	if len(r.TieBreaker.IDs) > 0 {
		among = slices.Concat(before.Members, p.Members)
	}
	return slices.Contains(p.Members, r.Decider(*r.TieBreaker, among))
}

// arbitrate returns the index of the side to which the quorum device gives its votes, or
// -1. Every node is taken to reach the arbiter, and to pass any heuristics.
func (r *Rules) arbitrate(before []Partition, sides [][]string) int {
	if r.Device == nil {
		return -1
	}
	decider := r.Decider(r.Device.TieBreaker, slices.Concat(sides...))
	merit := func(i int) []int {
		return []int{len(sides[i]), rank(before[i].Quorate), rank(slices.Contains(sides[i], decider))}
	}
	best := -1
	for i, members := range sides {
		tooSmall := len(members) == 0 || r.Device.Algorithm == model.FiftyFiftySplit && 2*len(members) < len(r.Voters)
		if !tooSmall && (best < 0 || slices.Compare(merit(i), merit(best)) > 0) {
			best = i
		}
	}
	return best
}

func rank(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Resets reports whether SBD resets the members of a partition that has just changed.
// Without disks it does so when quorum is lost. It distrusts two_node, so there it also
// resets a node that is left alone.
func (r *Rules) Resets(before, after Partition) bool {
	leftAlone := r.TwoNode && len(after.Members) == 1 && len(before.Members) > 1
	return r.Diskless && before.Quorate && len(after.Members) > 0 && (!after.Quorate || leftAlone)
}

// Votes are those of a cluster at one moment.
type Votes struct {
	// Total counts all votes, Present those that are cast, and Needed those that
	// make a quorum.
	Total   int `json:"total"`
	Present int `json:"present"`
	Needed  int `json:"needed"`
	// TwoNode says that one of two is enough, as with Corosync's two_node.
	TwoNode bool `json:"two_node,omitempty"`
}

// Quorum reports whether enough votes are present. A tie-breaker or wait_for_all may
// decide otherwise.
func (v Votes) Quorum() bool { return v.Present >= v.Needed }

// Count counts the votes of a partition that has no rival.
func (r *Rules) Count(p Partition) Votes {
	votes := Votes{Total: max(p.Expected, 0), Present: r.votesOf(p.Members), Needed: p.Expected/2 + 1, TwoNode: r.TwoNode}
	if r.arbitrate([]Partition{p}, [][]string{p.Members}) == 0 {
		votes.Present += r.Device.Votes
	}
	if r.TwoNode {
		votes.Needed = 1
	}
	return votes
}
