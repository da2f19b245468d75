package settle

import (
	"cmp"
	"context"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// HasState reports whether anything is known of the state of a cluster's nodes.
func HasState(cluster *model.Cluster) bool {
	return cluster != nil && cluster.Status != nil && len(cluster.Status.Nodes) > 0
}

// Start brings a cluster up from nothing, with every node online and quorum, and
// settles it. Of its status, only the tickets and the time are kept.
//
// It also returns the promotable primitives whose scores it had to assume.
func Start(ctx context.Context, cluster *model.Cluster, scores []Score, opts ...pengine.Option) (run *Run, assumed []string, err error) {
	cold := *cluster
	cold.Status = &model.Status{Quorum: true}
	if old := cluster.Status; old != nil {
		cold.Status.Tickets, cold.Status.Time = old.Tickets, old.Time
	}
	for _, n := range cluster.Nodes {
		if !n.Remote {
			cold.Status.Nodes = append(cold.Status.Nodes, model.NodeState{
				ID: cmp.Or(n.ID, n.Name), Name: n.Name,
				Member: "true", Controller: "online", Join: model.JoinMember, Expected: model.JoinMember,
			})
		}
	}
	engine, err := Prepare(&cold, opts...)
	if err != nil {
		return nil, nil, err
	}

	j, status := journal.Open(&cold, 0, false), engine.Status()
	for clone := range status.All() {
		if clone.Kind != pengine.Clone || !clone.Promotable || len(clone.Children) == 0 || hasScores(cluster, clone) {
			continue
		}
		for _, name := range scoreNames(clone) {
			for i := range j.Cluster.Status.Nodes {
				assume(&j.Cluster.Status.Nodes[i], name)
			}
		}
		assumed = append(assumed, leader(&clone.Children[0]).ConfigID)
	}
	if err := setScores(j, status, scores); err != nil {
		return nil, nil, err
	}
	// Scores that were given for every node leave nothing assumed.
	assumed = slices.DeleteFunc(assumed, func(id string) bool {
		return !slices.ContainsFunc(assumedNames(j.Cluster), func(name string) bool { return value.BaseName(name) == scorePrefix+id })
	})
	run, err = Cluster(ctx, j.Cluster, nil, opts...)
	return run, assumed, err
}
