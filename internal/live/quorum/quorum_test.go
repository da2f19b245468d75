package quorum_test

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/model"
)

func voters(count int) (all []quorum.Voter) {
	for i := range count {
		all = append(all, quorum.Voter{Name: strconv.Itoa(i), ID: i + 1, Votes: 1})
	}
	return all
}

// set has a bit for each node.
type set uint

func (s set) names() (names []string) {
	for i := range bits.Len(uint(s)) {
		if s&(1<<i) != 0 {
			names = append(names, strconv.Itoa(i))
		}
	}
	return names
}

func (s set) size() int { return bits.OnesCount(uint(s)) }

// twin is a naive second implementation. Each node remembers for itself, as in Corosync, and
// works out the answer from the settings as they are written.
type twin struct {
	settings model.Corosync
	nodes    []twinNode
}

type twinNode struct {
	up, quorate       bool
	expected          int
	peers, majorities set
}

func (w *twin) deviceVotes() int {
	switch {
	case w.settings.Device == nil:
		return 0
	case w.settings.Device.Algorithm == model.LastManStanding:
		return len(w.nodes) - 1
	}
	return 1
}

// form makes a membership of some nodes, takes all others down, and lets time pass.
func (w *twin) form(members set) (quorate bool) {
	s, n := w.settings, len(w.nodes)
	known := twinNode{expected: n + w.deviceVotes()}
	for i, node := range w.nodes {
		if members&(1<<i) != 0 && node.up {
			known = node
		}
	}
	votes := members.size()
	if s.Device != nil && votes > 0 && (s.Device.Algorithm == model.LastManStanding || 2*votes >= n) {
		votes += w.deviceVotes()
	}
	known.expected = max(known.expected, votes)

	decider := known.majorities & -known.majorities
	if s.TieBreaker.Highest && known.majorities != 0 {
		decider = 1 << (bits.Len(uint(known.majorities)) - 1)
	}
	breaksTies := *s.AutoTieBreaker && (n%2 == 0 || *s.WaitForAll)
	majority := votes >= known.expected/2+1
	tieWon := breaksTies && votes == known.expected/2 && members&decider != 0 && (known.peers&^members).size() < known.expected/2+1
	waiting := *s.WaitForAll && !known.quorate && votes < known.expected
	quorate = members != 0 && !waiting && (majority || tieWon || *s.TwoNode && !*s.AutoTieBreaker)

	if quorate && majority {
		known.majorities = members
	}
	if quorate && s.LastManStanding && members.size() < known.expected {
		known.expected, known.majorities = members.size(), members
	}
	known.up, known.quorate, known.peers = true, quorate, members
	for i := range w.nodes {
		w.nodes[i] = twinNode{}
		if members&(1<<i) != 0 {
			w.nodes[i] = known
		}
	}
	return quorate
}

func randomSettings(r *rand.Rand, nodes int) model.Corosync {
	sometimes := func() bool { return r.IntN(3) == 0 }
	s := model.Corosync{TwoNode: new(false), AutoTieBreaker: new(false), WaitForAll: new(sometimes())}
	if sometimes() {
		s.Device = &model.QuorumDevice{Algorithm: []model.QuorumAlgorithm{model.FiftyFiftySplit, model.LastManStanding}[r.IntN(2)]}
		return s
	}
	*s.TwoNode, *s.AutoTieBreaker = nodes == 2 && !sometimes(), sometimes()
	s.TieBreaker.Highest, s.LastManStanding = sometimes(), sometimes()
	return s
}

func TestAgainstATwin(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 1))
		nodes := 2 + r.IntN(5)
		settings, everyone := randomSettings(r, nodes), set(1<<nodes-1)
		rules, naive := quorum.RulesOf(voters(nodes), settings, false), &twin{settings, make([]twinNode, nodes)}

		var (
			p       quorum.Partition
			history []set
		)
		for members := everyone; len(history) < 12; {
			history = append(history, members)
			p = rules.Rest(rules.Change(p, members.names()))
			if want := naive.form(members); p.Quorate != want {
				t.Fatalf("seed %d: with %+v, the memberships %b end with quorum %t, want %t", seed, rules, history, p.Quorate, want)
			}
			if some := set(r.Uint()&r.Uint()) & everyone; r.IntN(2) == 0 {
				members &^= some
			} else {
				members |= some
			}
		}
	}
}

// Only two_node is meant to let that happen.
func TestNoSplitHasTwoQuorums(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 2))
		nodes := 2 + r.IntN(6)
		rules, everyone := quorum.RulesOf(voters(nodes), randomSettings(r, nodes), false), set(1<<nodes-1)
		members := everyone &^ set(r.Uint()&r.Uint()&r.Uint())
		p := rules.Rest(rules.Change(rules.Change(quorum.Partition{}, everyone.names()), members.names()))
		side := members & set(r.Uint())
		after := rules.Divide([]quorum.Partition{p, p}, [][]string{side.names(), (members &^ side).names()})
		if after[0].Quorate && after[1].Quorate && !rules.TwoNode {
			t.Fatalf("seed %d: with %+v, both of %+v have quorum", seed, rules, after)
		}
		if whole := rules.Reunite(after); (after[0].Quorate || after[1].Quorate) && !whole.Quorate {
			t.Fatalf("seed %d: with %+v, %+v lose quorum by joining", seed, rules, after)
		}
	}
}

func TestSettings(t *testing.T) {
	weighted := voters(3)
	weighted[0].Votes, weighted[2].Votes = 2, 0
	listed := model.Corosync{AutoTieBreaker: new(true), TieBreaker: model.TieBreaker{IDs: []int{3, 2}}}
	for name, test := range map[string]struct {
		voters   []quorum.Voter
		settings model.Corosync
		diskless bool
		// quorate are all the sets of up to two nodes that keep quorum.
		quorate []set
	}{
		"the tools give a pair two_node":        {voters(2), model.Corosync{}, false, []set{0b01, 0b10, 0b11}},
		"with SBD alone, a tie-breaker":         {voters(2), model.Corosync{}, true, []set{0b01, 0b11}},
		"weights":                               {weighted, model.Corosync{}, false, []set{0b001, 0b011, 0b101}},
		"more votes expected than there are":    {voters(3), model.Corosync{ExpectedVotes: 4}, false, nil},
		"a list of deciding nodes":              {voters(4), listed, false, []set{0b0101, 0b0110, 0b1100}},
		"a device that needs half of the nodes": {voters(3), model.Corosync{Device: &model.QuorumDevice{}}, false, []set{0b011, 0b101, 0b110}},
	} {
		rules := quorum.RulesOf(test.voters, test.settings, test.diskless)
		var got []set
		for members := range set(1 << len(test.voters)) {
			if members.size() <= 2 && rules.Change(rules.Found(rules.Names(), true), members.names()).Quorate {
				got = append(got, members)
			}
		}
		if !slices.Equal(got, test.quorate) {
			t.Errorf("%s: got %b, want %b", name, got, test.quorate)
		}
	}
}

func TestDownscalingStopsAtWhatIsConfigured(t *testing.T) {
	rules := quorum.RulesOf(voters(5), model.Corosync{ExpectedVotes: 3, AllowDownscale: true}, false)
	p := rules.Found(rules.Names(), true)
	if crashed, left := rules.Change(p, set(0b11).names()), rules.Leave(p, set(0b11).names()); crashed.Quorate || !left.Quorate || left.Expected != 3 {
		t.Errorf("after a crash %+v, after a clean stop %+v", crashed, left)
	}
}

func TestNoticing(t *testing.T) {
	for _, test := range []struct {
		settings model.Corosync
		nodes    int
		want     time.Duration
	}{
		{model.Corosync{}, 2, 6600 * time.Millisecond},
		{model.Corosync{}, 5, 10890 * time.Millisecond},
		{model.Corosync{Token: 5000}, 2, 11 * time.Second},
		{model.Corosync{Token: 1000, Consensus: 500, TokenCoefficient: new(model.Millis(0))}, 9, 1500 * time.Millisecond},
	} {
		if got, _ := quorum.Noticing(test.settings, test.nodes); got != test.want {
			t.Errorf("%+v on %d nodes: got %v, want %v", test.settings, test.nodes, got, test.want)
		}
	}
}
