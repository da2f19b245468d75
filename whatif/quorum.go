package whatif

import (
	"context"
	"errors"
	"slices"

	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Voting says how quorum is decided. That is Corosync's business, and its settings
// are not in a CIB. The zero value gives each cluster node one vote, and lets
// either node of a pair keep quorum alone, as pcs and the crm shell arrange.
type Voting struct {
	// ExtraVotes are those of a quorum device, which never fails.
	ExtraVotes int
	// NoTwoNode makes a cluster of two nodes need both.
	NoTwoNode bool
	// Quorum, if not nil, is whether there is quorum once a cluster node has left,
	// whatever the votes say.
	Quorum *bool
}

// Votes are those of a cluster at one moment.
type Votes struct {
	// Total counts all votes, Present those that are cast, and Needed those that
	// make a quorum.
	Total   int `json:"total"`
	Present int `json:"present"`
	Needed  int `json:"needed"`
	// TwoNode says that one of two is enough, as with Corosync's two_node.
	TwoNode bool `json:"two_node,omitempty"`
}

// Quorum reports whether enough votes are present.
func (v Votes) Quorum() bool { return v.Present >= v.Needed }

// Count counts the votes of a cluster. Remote and guest nodes have none.
func (v Voting) Count(status *pengine.Snapshot) Votes {
	if status == nil {
		return Votes{}
	}
	votes := Votes{Total: v.ExtraVotes, Present: v.ExtraVotes}
	for i := range status.Nodes {
		if n := &status.Nodes[i]; n.Kind == pengine.ClusterNode {
			if votes.Total++; n.Online {
				votes.Present++
			}
		}
	}
	votes.Needed = votes.Total/2 + 1
	if votes.TwoNode = votes.Total == 2 && v.ExtraVotes == 0 && !v.NoTwoNode; votes.TwoNode {
		votes.Needed = 1
	}
	return votes
}

// Settle is like the function [Settle], but quorum follows the votes as nodes
// fail, go down, come up or are fenced. A [model.Quorum] among the events turns
// that off.
func (v Voting) Settle(ctx context.Context, cluster *model.Cluster, events []model.Event, opts ...pengine.Option) (*Settlement, error) {
	if err := v.check(); err != nil {
		return nil, err
	}
	engine, err := settle.Prepare(cluster, opts...)
	if err != nil {
		return nil, err
	}
	run, _, err := v.settleFrom(ctx, engine, events, opts)
	if err != nil {
		return nil, err
	}
	return settlementOf(run, opts), nil
}

func (v Voting) check() error {
	if v.ExtraVotes < 0 {
		return errors.New("the number of extra votes cannot be negative")
	}
	return nil
}

// settleFrom also returns the events, with the changes of quorum among them.
func (v Voting) settleFrom(ctx context.Context, engine *pengine.Engine, events []model.Event, opts []pengine.Option) (*settle.Run, []model.Event, error) {
	if slices.ContainsFunc(events, func(e model.Event) bool { _, is := e.(model.Quorum); return is }) {
		run, err := settle.From(ctx, engine, events, opts...)
		return run, events, err
	}
	events, expected := v.withQuorum(engine.Status(), events)
	run, err := settle.From(ctx, engine, events, opts...)
	if err != nil {
		return nil, nil, err
	}
	// The cluster may have fenced a node that it could not spare.
	if after := run.Last.After; after.Quorum && v.Count(after).Present < expected.Present && !v.quorate(after, false) {
		events = append(events, model.TimePasses{}, model.Quorum{Present: false})
		run, err = settle.From(ctx, engine, events, opts...)
	}
	return run, events, err
}

// withQuorum follows each event that tips the balance with the change of quorum.
// It also returns the votes that the events leave.
func (v Voting) withQuorum(status *pengine.Snapshot, events []model.Event) (all []model.Event, left Votes) {
	now := &pengine.Snapshot{Nodes: slices.Clone(status.Nodes), Quorum: status.Quorum}
	for _, event := range events {
		all = append(all, event)
		name, joins := settle.Membership(event)
		if name == "" {
			continue
		}
		node, err := settle.NodeNamed(now, name)
		if err != nil || node.Kind != pengine.ClusterNode || node.Online == joins {
			continue
		}
		node.Online = joins
		if quorum := v.quorate(now, joins); quorum != now.Quorum {
			now.Quorum, all = quorum, append(all, model.Quorum{Present: quorum})
		}
	}
	return all, v.Count(now)
}

// quorate reports whether a cluster has quorum now that a node has joined or left.
// It may have votes that are not counted, so joining never costs quorum, and
// leaving never brings it.
func (v Voting) quorate(status *pengine.Snapshot, joined bool) bool {
	switch votes := v.Count(status); {
	case v.Quorum != nil:
		return *v.Quorum || votes.Present == votes.Total
	case joined:
		return status.Quorum || votes.Quorum()
	default:
		return status.Quorum && votes.Quorum()
	}
}
