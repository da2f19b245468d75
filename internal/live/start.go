package live

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
)

// start brings a cluster up from nothing, with every node online.
func (o *origin) start(ctx context.Context, cluster *model.Cluster) (*Cluster, error) {
	old, cold := cmp.Or(cluster.Status, &model.Status{}), agentspec.Complete(withWatchdog(cluster))
	cold.Status = model.AllOnline(cluster.Nodes)
	cold.Status.Tickets, cold.Status.Time = old.Tickets, old.Time
	// To start afresh is to ask about the cluster once it has been mended.
	o.read = slices.DeleteFunc(slices.Clone(o.read), func(a model.Assumption) bool {
		return isAboutStatus(a) || o.Start == StartAfresh && a.Kind == model.AssumedFencingFailure
	})

	c, err := o.open(cold, old, memory{}, func(a *agent.Agents, w *state.World) error {
		var primaries []model.Primary
		for _, primary := range o.Primaries {
			ids, err := cold.Select(primary.Resource)
			if err != nil {
				return err
			}
			for _, id := range ids {
				primaries = append(primaries, model.Primary{Resource: id, Node: primary.Node})
			}
		}
		return a.Start(w, primaries)
	})
	if err != nil {
		return nil, err
	}
	// Even all nodes together may have fewer votes than are expected.
	if members := c.Members(); len(members) > 0 && (o.Quorum == nil || !*o.Quorum) {
		c.partitions[0] = c.ground.rules.Change(quorum.Partition{}, members)
	}
	o.startup, err = c.Apply(ctx)
	if err != nil {
		return nil, err
	}
	return o.startup.Next, nil
}

func isAboutStatus(a model.Assumption) bool {
	return slices.Contains([]model.AssumptionKind{
		model.AssumedHistory, model.AssumedQuorum, model.AssumedFailCounts, model.AssumedPromotionScores,
	}, a.Kind)
}

// withWatchdog sets have-watchdog, as a cluster does by itself when it finds SBD running.
// A wait for the watchdog shows that it is meant to run, since Pacemaker would not
// stay up without it.
func withWatchdog(cluster *model.Cluster) *model.Cluster {
	const name = "stonith-watchdog-timeout"
	waits := edit.Has(cluster.Options, func(a model.Attr) bool {
		return (a.Name == name || a.Name == vocab.NewerOptionName(name)) && fencer.WaitFor(a.Value, 1) != 0
	})
	isSet := edit.Has(cluster.Options, func(a model.Attr) bool { return a.Name == "have-watchdog" })
	if hasSBD := cluster.Corosync != nil && cluster.Corosync.SBD != nil; isSet || !waits && !hasSBD {
		return cluster
	}
	return edit.Option(cluster, "have-watchdog", "true")
}

// withCorosyncNodes gives a configuration that names no cluster nodes those of Corosync.
func withCorosyncNodes(cluster *model.Cluster) *model.Cluster {
	if cluster.Corosync == nil || slices.ContainsFunc(cluster.Nodes, func(n model.Node) bool { return !n.Remote }) {
		return cluster
	}
	completed := *cluster
	for i, entry := range cluster.Corosync.Nodes {
		if name := quorum.NameOf(entry); name != "" {
			completed.Nodes = append(slices.Clip(completed.Nodes), model.Node{Name: name, ID: strconv.Itoa(cmp.Or(entry.ID, i+1))})
		}
	}
	return &completed
}
