package whatif

import (
	"context"
	"errors"

	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// PromotionScore is how much a promotable resource's instance on a node would
// like to be promoted. In a real cluster its agent decides that.
type PromotionScore struct {
	// Resource is the ID of the clone or bundle, or of anything in it.
	Resource, Node string
	Score          model.Score
}

// Startup is the course of a cluster from nothing to rest.
type Startup struct {
	*Settlement
	// Assumed lists the promotable primitives for which scores were assumed.
	Assumed []string `json:"assumed,omitempty"`
}

// HasState reports whether anything is known of the state of a cluster's nodes.
// If not, it needs [Start] before events can disturb anything.
func HasState(cluster *model.Cluster) bool { return settle.HasState(cluster) }

// Start brings a cluster up from nothing, with every node online and quorum, and
// settles it. Of any status it has, only the tickets and the time are kept.
//
// A promotable resource that has no scores among the configured node attributes
// gets a score of 1 on each node for which none is given. [Settle] gives it that
// again on a node that has restarted.
func Start(ctx context.Context, cluster *model.Cluster, scores []PromotionScore, opts ...pengine.Option) (*Startup, error) {
	if cluster == nil {
		return nil, errors.New("the cluster is nil")
	}
	given := make([]settle.Score, len(scores))
	for i, score := range scores {
		given[i] = settle.Score(score)
	}
	run, assumed, err := settle.Start(ctx, cluster, given, opts...)
	if err != nil {
		return nil, err
	}
	return &Startup{settlementOf(run, opts), assumed}, nil
}
