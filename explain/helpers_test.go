package explain_test

import (
	"os"
	"strconv"
	"testing"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

func simulate(t testing.TB, cluster *model.Cluster, events ...model.Event) *pengine.Result {
	t.Helper()
	engine, err := pengine.New(cluster, pengine.WithTrace(), pengine.WithScores())
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Simulate(t.Context(), events...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func explainer(t testing.TB, result *pengine.Result, opts ...explain.Option) *explain.Explainer {
	t.Helper()
	why, err := explain.New(result, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return why
}

// forSeeds tests some random clusters, or as many as PACESIM_SEEDS says.
func forSeeds(t *testing.T, seeds int, test func(*testing.T, randomcluster.Case)) {
	if more, err := strconv.Atoi(os.Getenv("PACESIM_SEEDS")); err == nil {
		seeds = more
	}
	for seed := range seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { test(t, randomcluster.New(uint64(seed))) })
	}
}

func follow(t testing.TB, s *whatif.Settlement) *explain.Explainer {
	t.Helper()
	why, err := s.Explain(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return why
}
