package live_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
)

// movesOf returns what befalls some nodes in a visit. Now and then they stay away.
func movesOf(nodes []string, random *rand.Rand) [][]model.Event {
	var standby, down, up, resume []model.Event
	for _, node := range nodes {
		standby, down = append(standby, model.NodeStandby{Node: node}), append(down, model.NodeShutdown{Node: node})
		up, resume = append(up, model.NodeUp{Node: node}), append(resume, model.NodeUnstandby{Node: node})
	}
	then := []model.Event{model.Then{}}
	moves := [][]model.Event{slices.Concat(standby, then, down), slices.Concat(up, then, resume)}
	if random.IntN(10) == 0 {
		return moves[:1]
	}
	return moves
}

// tourBoth takes a tour and the whole through the same visits, and counts the runs.
func tourBoth(t *testing.T, seed uint64) (tried, cut int) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	random := rand.New(rand.NewPCG(seed, 2))
	whole, err := rested(t.Context(), seed, 7)
	must(err)
	var tour live.Tour
	narrow := false
	for nodes := range slices.Chunk(whole.Members(), 1+random.IntN(4)/3) {
		// One that has had to take the whole has nothing more to show.
		if !narrow {
			excerpts, err := whole.Excerpts(t.Context())
			must(err)
			tour = excerpts.Tour()
		}
		tour, err = tour.Visit(t.Context(), nodes)
		must(err)
		for _, events := range movesOf(nodes, random) {
			want, err := whole.Apply(t.Context(), events...)
			must(err)
			var got *live.Run
			got, tour, err = tour.Apply(t.Context(), events...)
			must(err)
			if diff := cmp.Diff(verdictOf(want), verdictOf(got)) + cmp.Diff(want.Assumptions(), got.Assumptions()); diff != "" {
				t.Errorf("seed %d, %v (-whole +tour):\n%s", seed, events, diff)
				return tried, cut
			}
			whole, tried = want.Next, tried+1
			narrow = len(got.Next.Model().Resources) < len(whole.Model().Resources)
			if narrow {
				cut++
			}
		}
	}
	return tried, cut
}

func TestTourAgainstTheWhole(t *testing.T) {
	tried, cut := 0, 0
	for seed := range *excerptSeeds {
		all, some := tourBoth(t, seed)
		tried, cut = tried+all, cut+some
	}
	t.Logf("%d of %d runs were on an excerpt", cut, tried)
	if cut < tried/20 {
		t.Error("that is too few to hold anything")
	}
}
