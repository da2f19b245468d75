package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/rollout"
)

// rolloutClusterFlags name the cluster on which a rollout is played out.
type rolloutClusterFlags struct {
	file   string
	plays  []int
	source scenarioFlags
}

func (f *rolloutClusterFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "cluster", "", "play the run out on the cluster in `FILE`")
	cmd.Flags().IntSliceVar(&f.plays, "play", nil, "take each batch of play `N` out of the cluster, whatever its tasks say")
	registerQuorum(cmd.Flags(), &f.source.opening.Voting)
	f.source.clusterFlags.register(cmd)
	f.source.events.registerDate(cmd.Flags())
}

// open returns nil if no cluster is named.
func (f *rolloutClusterFlags) open(cmd *cobra.Command) (*openedScenario, error) {
	if f.file != "" {
		return f.source.open(cmd, f.file)
	}
	for _, name := range append([]string{"cluster", "play", "quorum"}, clusterFlagNames...) {
		if cmd.Flags().Changed(name) {
			return nil, fmt.Errorf("--%s needs a cluster: --cluster FILE", name)
		}
	}
	if f.source.events.date != "" {
		return nil, errors.New("--set-datetime needs a cluster: --cluster FILE")
	}
	return nil, nil
}

func (f *rolloutClusterFlags) assess(cmd *cobra.Command, result *rollout.Result, cluster *openedScenario, thorough bool) (*rollout.Impact, error) {
	options := rollout.AssessOptions{Thorough: thorough}
	for _, number := range f.plays {
		options.Plays = append(options.Plays, number-1)
	}
	impact, err := rollout.AssessLive(cmd.Context(), result, cluster.Live, options)
	if err != nil {
		return nil, err
	}
	printWarnings(cmd, impact.Warnings, false)
	return impact, nil
}
