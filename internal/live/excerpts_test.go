package live_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/model"
)

// verdict is all that a sweep takes from a run.
type verdict struct {
	Effects         []live.Effect
	Fenced          []string
	Hazards         []live.Hazard
	Assumptions     []model.Assumption
	Quorum, Settled bool
}

func verdictOf(run *live.Run) verdict {
	return verdict{run.Effects, run.Fenced, run.Hazards, run.OwnAssumptions(), run.Next.Status().Quorum, run.Settled()}
}

// failuresOf lists those of each node, of some pairs, and of some services.
func failuresOf(c *live.Cluster) (failures [][]model.Event) {
	members := c.Members()
	for i, node := range members {
		failures = append(failures, []model.Event{model.NodeFail{Node: node}})
		if i%2 == 1 {
			failures = append(failures, []model.Event{model.NodeFail{Node: members[i-1]}, model.NodeFail{Node: node}})
		}
	}
	for i, service := range c.Services().Services {
		if i%3 == 0 && len(service.Nodes) > 0 {
			failures = append(failures, []model.Event{c.FailureOf(service.ID, service.Nodes[0])})
		}
	}
	return failures
}

var excerptSeeds = flag.Uint64("excerpts", 40, "on how many random clusters to hold excerpts against the whole")

// rested opens a random cluster. Most have many services, on so many nodes or a few more,
// and some have odd histories.
func rested(ctx context.Context, seed uint64, nodes int) (*live.Cluster, error) {
	cluster := randomcluster.Services(seed, nodes)
	if seed%4 == 3 {
		cluster = randomcluster.New(seed).Cluster
	}
	c, err := live.Open(ctx, cluster, live.Options{})
	if err != nil {
		return nil, err
	}
	var events []model.Event
	if seed%2 == 0 {
		events = scars(c, rand.New(rand.NewPCG(seed, 1)))
	}
	run, err := c.Apply(ctx, events...)
	if err != nil {
		return nil, err
	}
	return run.Next, nil
}

// scars returns failures that ban some services from their nodes, until those restart.
func scars(c *live.Cluster, random *rand.Rand) (events []model.Event) {
	for _, service := range c.Services().Services {
		if len(service.Nodes) > 0 && !service.FenceDevice && random.IntN(6) == 0 {
			node := service.Nodes[0]
			events = append(events, c.FailureOf(service.ID, node), model.ResourceCannotStart{Resource: service.ID, Node: node})
		}
	}
	return events
}

func TestExcerptsAgainstTheWhole(t *testing.T) {
	tried, cut := 0, 0
	for seed := range *excerptSeeds {
		whole, err := rested(t.Context(), seed, 4)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		excerpts, err := whole.Excerpts(t.Context())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, events := range failuresOf(whole) {
			got, err := excerpts.Apply(t.Context(), events...)
			if err != nil {
				t.Fatalf("seed %d, %v: %v", seed, events, err)
			}
			tried++
			if got.Start.Model() == whole.Model() {
				continue
			}
			cut++
			want, err := whole.Apply(t.Context(), events...)
			if err != nil {
				t.Fatalf("seed %d, %v: %v", seed, events, err)
			}
			if diff := cmp.Diff(verdictOf(want), verdictOf(got)); diff != "" {
				t.Errorf("seed %d, %v (-whole +excerpt):\n%s", seed, events, diff)
			}
		}
	}
	t.Logf("%d of %d failures were tried on an excerpt", cut, tried)
	if cut < tried/10 {
		t.Error("that is too few to hold anything")
	}
}
