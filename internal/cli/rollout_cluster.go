package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/rollout"
)

// rolloutClusterFlags name the cluster on which a rollout is played out.
type rolloutClusterFlags struct {
	file       string
	plays      []int
	extraVotes int
	twoNode    bool
	source     clusterFlags
}

func (f *rolloutClusterFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "cluster", "", "take each batch out of the cluster in `FILE`")
	cmd.Flags().IntSliceVar(&f.plays, "play", nil, "take nodes out in play `N` (default: the plays with a serial)")
	cmd.Flags().IntVar(&f.extraVotes, "extra-votes", 0, "count `N` votes for a quorum device")
	cmd.Flags().BoolVar(&f.twoNode, "two-node", true, "let either node of a pair keep quorum")
	f.source.register(cmd)
}

// open returns nil if no cluster is named.
func (f *rolloutClusterFlags) open(cmd *cobra.Command) (*openedCluster, error) {
	if f.file != "" {
		return f.source.open(cmd, f.file)
	}
	for _, name := range []string{"cluster", "play", "extra-votes", "two-node", "from", "set", "start", "promotion-score"} {
		if cmd.Flags().Changed(name) {
			return nil, fmt.Errorf("--%s needs a cluster: --cluster FILE", name)
		}
	}
	return nil, nil
}

func (f *rolloutClusterFlags) assess(cmd *cobra.Command, result *rollout.Result, cluster *openedCluster) (*rollout.Impact, error) {
	options := rollout.ClusterOptions{ExtraVotes: f.extraVotes, NoTwoNode: !f.twoNode, Engine: cluster.options}
	for _, number := range f.plays {
		options.Plays = append(options.Plays, number-1)
	}
	impact, err := rollout.Assess(cmd.Context(), result, cluster.Cluster, options)
	if err != nil {
		return nil, err
	}
	printWarnings(cmd, impact.Warnings, false)
	return impact, nil
}
