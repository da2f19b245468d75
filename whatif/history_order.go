package whatif

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/model"
)

// kinship is the place of an input among the others. They form a tree, which forks
// where the cluster split.
type kinship struct {
	// previous is what the same nodes saw before, and next what they saw after.
	previous, next *savedInput
	// cutOff are the nodes that have records of their own from since they parted, the
	// last of which is from apartUntil.
	cutOff     []string
	apartUntil time.Time
	// parts says that it is the first input of a side.
	parts bool
}

func isUndated(inputs []*savedInput) bool {
	return slices.ContainsFunc(inputs, func(input *savedInput) bool { return input.undated })
}

func compareRevisions(a, b model.Revision) int {
	return cmp.Or(cmp.Compare(a.AdminEpoch, b.AdminEpoch), cmp.Compare(a.Epoch, b.Epoch), cmp.Compare(a.Updates, b.Updates))
}

// inOrder sorts inputs by time, and drops the copies that bundles often hold.
func inOrder(inputs []*savedInput) []*savedInput {
	// Copying a file changes its modification time, so a revision is the better guide.
	undated := isUndated(inputs)
	slices.SortStableFunc(inputs, func(a, b *savedInput) int {
		byTime, byRevision := a.time.Compare(b.time), compareRevisions(a.revision, b.revision)
		if undated {
			byTime, byRevision = byRevision, 0
		}
		return cmp.Or(byTime, byRevision, cmp.Compare(a.number, b.number), cmp.Compare(a.series, b.series),
			cmp.Compare(a.state.coordinator, b.state.coordinator), cmp.Compare(len(a.masked), len(b.masked)), cmp.Compare(a.file, b.file))
	})
	return slices.CompactFunc(inputs, isCopy)
}

// isCopy compares what two files hold, since each side of a split numbers its own. A
// bundle may have one copy as it was saved, and another with its passwords masked.
func isCopy(a, b *savedInput) bool {
	return a.series == b.series && a.number == b.number && a.revision == b.revision && (a.undated && b.undated || a.time.Equal(b.time)) &&
		a.state.coordinator == b.state.coordinator && maps.Equal(a.facts.nodes, b.facts.nodes) &&
		slices.Equal(a.state.operations, b.state.operations) && (a.outline == b.outline || len(a.masked)+len(b.masked) > 0)
}

// withLastStatuses adds each coordinator's newest status, if that is from after its
// last input. A status has no time of its own, but is no older than what it records.
func withLastStatuses(inputs, statuses []*savedInput) []*savedInput {
	if isUndated(inputs) {
		return inputs
	}
	lastOf := map[string]*savedInput{}
	for _, input := range inputs {
		lastOf[input.state.coordinator] = input
	}
	slices.SortStableFunc(statuses, func(a, b *savedInput) int {
		return cmp.Or(b.time.Compare(a.time), compareRevisions(b.revision, a.revision))
	})
	states, end := slices.Clone(inputs), inputs[len(inputs)-1]
	taken := map[string]bool{}
	for _, status := range statuses {
		coordinator := status.state.coordinator
		last := cmp.Or(lastOf[coordinator], end)
		// The count of updates starts again with the cluster, and a fenced node's records go.
		isNewer := status.time.After(last.time) ||
			last.state.coordinator == coordinator && compareRevisions(status.revision, last.revision) >= 0 && !hasOlderStart(status, last)
		if taken[coordinator] || !isNewer || end.facts.nodes[coordinator] == "" {
			continue
		}
		taken[coordinator] = true
		status.time = later(status.time, last.time)
		status.at = later(status.state.newest, last.at).In(status.time.Location())
		states = append(states, status)
	}
	slices.SortStableFunc(states, func(a, b *savedInput) int { return a.time.Compare(b.time) })
	return states
}

// hasOlderStart reports whether a is from before the last start of b's coordinator.
func hasOlderStart(a, b *savedInput) bool {
	return a.state.newest.Before(b.state.upSince[b.state.coordinator])
}

// link joins each state to the one that its nodes saw before, and finds the splits.
func link(states []*savedInput) {
	lastWith := map[string]int{}
	children := map[*savedInput][]*savedInput{}
	for i, state := range states {
		if i > 0 {
			state.previous = previousOf(state, states[:i], lastWith)
		}
		children[state.previous] = append(children[state.previous], state)
		if p := state.previous; p != nil && (p.next == nil || p.state.coordinator == state.state.coordinator) {
			p.next = state
		}
		for _, member := range state.state.members {
			lastWith[member] = i
		}
	}
	for _, state := range states {
		for _, sibling := range children[state.previous] {
			if !shareMember(state.state.members, sibling.state.members) && sibling != state {
				state.partFrom(sibling)
			}
		}
	}
}

// sameMoment is how close the first inputs of two sides must be, if nothing else shows
// that neither node had restarted.
const sameMoment = 5 * time.Minute

// previousOf returns the last state that shares a node with one, or nil if there is
// none. But nodes that have restarted since then follow the last state of all.
func previousOf(state *savedInput, earlier []*savedInput, lastWith map[string]int) *savedInput {
	last, shared := len(earlier)-1, -1
	for _, member := range state.state.members {
		i, seen := lastWith[member]
		if seen {
			shared = max(shared, i)
		}
	}
	coordinator := state.state.coordinator
	if shared == last || state.undated || coordinator == "" || earlier[last].facts.nodes[coordinator] == "" {
		return earlier[last]
	}
	parted := earlier[shared+1].time
	upSince := state.state.upSince[coordinator]
	continues := shared >= 0 && earlier[shared].state.coordinator == coordinator && !upSince.After(earlier[shared].time) && !upSince.IsZero()
	stayedUp := continues || !upSince.IsZero() && upSince.Before(parted) || upSince.IsZero() && state.time.Sub(parted) < sameMoment
	switch {
	case !stayedUp:
		return earlier[last]
	case shared < 0:
		return nil
	}
	return earlier[shared]
}

func shareMember(a, b []string) bool {
	return slices.ContainsFunc(a, func(node string) bool { return slices.Contains(b, node) })
}

// partFrom marks a state, and those that follow it until the sides join, as cut off
// from the side that begins with another.
func (first *savedInput) partFrom(other *savedInput) {
	var until time.Time
	for s := other; s != nil && !shareMember(s.state.members, first.state.members); s = s.next {
		until = s.at
	}
	first.parts = true
	for s := first; s != nil && !shareMember(s.state.members, other.state.members); s = s.next {
		s.cutOff = services.Sorted(slices.Concat(s.cutOff, other.state.members))
		s.apartUntil = later(s.apartUntil, until)
	}
}
