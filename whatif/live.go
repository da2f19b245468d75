package whatif

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Options say what a cluster's file does not. Corosync's settings are not among them, but
// part of the cluster: see [model.Corosync].
type Options struct {
	Start StartMode
	// Scores take the place of what agents would say.
	Scores []PromotionScore
	// Primaries say where replicated data takes writes when a cluster is started.
	Primaries []model.Primary
	Voting    Voting
	// FenceTime is how long a fence device takes. Zero means that it is not known.
	FenceTime time.Duration
	// OperationTimes take the place of those that the status records.
	OperationTimes []OperationTime
	// Command is how the command line names the cluster and these options, as in
	// {"cluster.xml", "--fence-time", "8s"}. Answers use it to say how to reproduce them.
	Command []string
}

// StartMode says whether a cluster is brought up from nothing when it is opened.
type StartMode = live.Start

// The choices.
const (
	// StartIfNeeded starts a cluster of whose nodes nothing is known.
	StartIfNeeded = live.StartIfNeeded
	// StartAfresh sets any status aside, but for its tickets and its time.
	StartAfresh = live.StartAfresh
	// StartByEvents leaves every node that has no state offline, for [model.NodeUp] to bring up.
	StartByEvents = live.StartByEvents
)

// PromotionScore is how much a promotable resource's instance on a node would like to be
// promoted. In a real cluster its agent decides that.
type PromotionScore = model.GivenScore

// OperationTime says how long one action of a resource takes.
type OperationTime = outage.OperationTime

// Voting overrides how quorum is decided. The zero value leaves that to the cluster's
// [model.Corosync] or, without one, to what pcs and the crm shell set up.
type Voting struct {
	// ExtraVotes are those of a quorum device, which never fails.
	ExtraVotes int
	// NoTwoNode makes a cluster of two nodes need both.
	NoTwoNode bool
	// Quorum, if not nil, is whether there is quorum once a cluster node has left,
	// whatever the votes say.
	Quorum *bool
}

func (v Voting) options() live.Options {
	return live.Options{ExtraVotes: v.ExtraVotes, NoTwoNode: v.NoTwoNode, Quorum: v.Quorum}
}

// Count counts the votes in a status, which does not show Corosync's settings: see
// [Live.Votes]. Remote and guest nodes have none.
func (v Voting) Count(status *pengine.Snapshot) Votes {
	if status == nil {
		return Votes{}
	}
	var (
		voters  []quorum.Voter
		members []string
	)
	for _, n := range status.Nodes {
		if n.Kind == pengine.ClusterNode {
			voters = append(voters, quorum.Voter{Name: n.Name, Votes: 1})
		}
		if n.Kind == pengine.ClusterNode && n.Online {
			members = append(members, n.Name)
		}
	}
	options := v.options()
	return options.Count(voters, members)
}

// handle is how the other packages of this module reach the live cluster.
type handle = live.Handle

// Live is a running cluster at one moment. It never changes, so it is safe for concurrent
// use: each question starts from the same state, and [Settlement.Next] is the cluster
// after some events.
type Live struct {
	handle
	// written is the configuration before any daemon added to it.
	written *model.Cluster
	// command are the words that lead to this state, after "pacesim simulate".
	command []string
}

var errNotOpened = errors.New("the cluster was not made by Open")

// Open gets a cluster ready for questions. One without any state is started first, with
// every node online. The engine's options apply to every transition.
func Open(ctx context.Context, cluster *model.Cluster, options Options, opts ...pengine.Option) (*Live, error) {
	o := options.Voting.options()
	o.Start, o.Scores, o.Primaries = options.Start, options.Scores, options.Primaries
	o.FenceTime, o.OperationTimes, o.Engine = options.FenceTime, options.OperationTimes, opts
	c, err := live.Open(ctx, cluster, o)
	if err != nil {
		return nil, err
	}
	return &Live{handle: c.Handle(), written: cluster, command: slices.Clone(options.Command)}, nil
}

// cluster returns nil unless the value was made by Open.
func (l *Live) cluster() *live.Cluster {
	if l == nil {
		return nil
	}
	return live.ClusterOf(l)
}

// Apply lets events befall the cluster, and runs transitions until nothing is left to do.
//
// Whatever a real status was about to do is settled first, and is blamed on no event. The
// events then come together, except that the cluster settles at each [model.Then], and
// before each [model.TimePasses]. Those that make something fail hold to the end.
func (l *Live) Apply(ctx context.Context, events ...model.Event) (*Settlement, error) {
	if l.cluster() == nil {
		return nil, errNotOpened
	}
	run, err := l.cluster().Apply(ctx, events...)
	if err != nil {
		return nil, err
	}
	return l.settlementOf(run), nil
}

// Check returns an error for the first node, resource or ticket that the events name and
// the cluster does not have.
func (l *Live) Check(events ...model.Event) error {
	if l.cluster() == nil {
		return errNotOpened
	}
	return l.cluster().Check(events...)
}

// Status returns the state of the cluster.
func (l *Live) Status() *pengine.Snapshot {
	if l.cluster() == nil {
		return nil
	}
	return l.cluster().Status()
}

// Cluster returns the configuration and the status, with all that [Open] needs to go on
// from there.
func (l *Live) Cluster() *model.Cluster {
	if l.cluster() == nil {
		return nil
	}
	return l.cluster().Saved()
}

// Votes counts those of the cluster.
func (l *Live) Votes() Votes {
	if l.cluster() == nil {
		return Votes{}
	}
	return l.cluster().Votes()
}

// Startup is the course of a cluster from nothing to rest.
type Startup struct {
	*Settlement
	// Assumed lists the promotable primitives for which scores were assumed.
	Assumed []string `json:"assumed,omitempty"`
}

// Startup returns how the cluster was started, or nil if it was running when it was opened.
func (l *Live) Startup() *Startup {
	if l.cluster() == nil || l.cluster().Startup() == nil {
		return nil
	}
	run := l.cluster().Startup()
	return &Startup{l.settlementOf(run), agent.Assumed(run.Next.Model().Status)}
}

// HasState reports whether anything is known of the state of a cluster's nodes.
func HasState(cluster *model.Cluster) bool { return live.HasState(cluster) }

// Start brings a cluster up from nothing, with every node online, and settles it. Of any
// status it has, only the tickets and the time are kept.
//
// A promotable resource whose agent has no model, and that has no scores among the
// configured node attributes, gets a score of 1 wherever it runs and none is given.
func Start(ctx context.Context, cluster *model.Cluster, scores []PromotionScore, opts ...pengine.Option) (*Startup, error) {
	l, err := Open(ctx, cluster, Options{Start: StartAfresh, Scores: scores}, opts...)
	if err != nil {
		return nil, err
	}
	return l.Startup(), nil
}

// Settle opens a cluster and applies events to it: see [Live.Apply]. One without any state
// is started first, unless the events bring up its nodes. If there are no events either,
// the result is that start.
func Settle(ctx context.Context, cluster *model.Cluster, events []model.Event, opts ...pengine.Option) (*Settlement, error) {
	return Voting{}.Settle(ctx, cluster, events, opts...)
}

// Settle is like the function [Settle], with these rules for quorum.
func (v Voting) Settle(ctx context.Context, cluster *model.Cluster, events []model.Event, opts ...pengine.Option) (*Settlement, error) {
	l, err := Open(ctx, cluster, Options{Start: live.StartFor(events), Voting: v}, opts...)
	if err != nil {
		return nil, err
	}
	if startup := l.Startup(); startup != nil && len(events) == 0 {
		return startup.Settlement, nil
	}
	return l.Apply(ctx, events...)
}

// WithOptions returns a copy of a cluster with some cluster options set, as if its file had
// them. An unknown option, or a value that it does not take, is an error.
func WithOptions(cluster *model.Cluster, options ...model.Attr) (*model.Cluster, error) {
	if cluster == nil {
		return nil, errors.New("the cluster is nil")
	}
	for _, option := range options {
		if err := vocab.CheckOption(option.Name, option.Value); err != nil {
			return nil, err
		}
	}
	return edit.Options(cluster, options), nil
}
