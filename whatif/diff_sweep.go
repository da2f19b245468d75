package whatif

import (
	"context"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Regression is a failure that costs more under a new configuration than the old.
type Regression struct {
	// Scenario is the failure under the new configuration.
	Scenario Scenario `json:"scenario"`
	// Lost and Unpromoted are those of its resources that fared better under the old
	// one, or were not in it.
	Lost       []string `json:"lost"`
	Unpromoted []string `json:"unpromoted"`
}

// regressions sweeps two clusters at rest, and compares the results.
func regressions(ctx context.Context, before, after *model.Cluster, options SweepOptions, opts []pengine.Option) ([]Regression, error) {
	// Any failure of the new cluster may need comparing, and any of its resources.
	whole := options
	whole.Require, whole.Shard, whole.Shards = nil, 0, 0
	old, err := Sweep(ctx, before, whole, opts...)
	if err != nil {
		return nil, fmt.Errorf("sweeping the old configuration: %w", err)
	}
	swept, err := Sweep(ctx, after, options, opts...)
	if err != nil {
		return nil, fmt.Errorf("sweeping the new configuration: %w", err)
	}

	// A resource's failure is the same one wherever the resource runs now.
	key := func(s *Scenario) string { return fmt.Sprint(s.FailedResource, s.FailedNodes) }
	lost, unpromoted := map[string][]string{}, map[string][]string{}
	for _, s := range old.Scenarios {
		lost[key(&s)] = slices.Concat(lost[key(&s)], s.Lost, s.Unmet)
		unpromoted[key(&s)] = slices.Concat(unpromoted[key(&s)], s.Lost, s.Unmet, s.Unpromoted)
	}
	required := requiredIn(after, options.Require)
	found := []Regression{}
	for _, s := range swept.Scenarios {
		r := Regression{s, append([]string{}, minus(s.Unmet, lost[key(&s)])...), append([]string{}, minus(s.Unpromoted, unpromoted[key(&s)])...)}
		r.Unpromoted = slices.DeleteFunc(r.Unpromoted, func(id string) bool { return len(required) > 0 && !required[id] })
		if len(r.Lost)+len(r.Unpromoted) > 0 {
			found = append(found, r)
		}
	}
	return found, nil
}

// requiredIn returns the IDs of the given resources, and of all in them.
func requiredIn(cluster *model.Cluster, ids []string) map[string]bool {
	required := map[string]bool{}
	for resource := range cluster.AllResources() {
		if slices.Contains(ids, resource.ResourceID()) {
			for part := range (&model.Cluster{Resources: []model.Resource{resource}}).AllResources() {
				required[part.ResourceID()] = true
			}
		}
	}
	return required
}
