// Package live is the cluster around the scheduler: its membership and quorum, its
// fencer, its agents, and what its daemons record. A [Cluster] is an immutable value:
// open it, apply events, and get what happened and the next value.
//
// Each transition is the scheduler's own. Everything that decides a verdict beyond that
// is here, and nowhere else. Package whatif is the public face.
package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/engine/allocate"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Options say what a cluster's file does not.
type Options struct {
	Start Start
	// Scores take the place of what agents would say.
	Scores []model.GivenScore
	// Primaries say where replicated data takes writes when a cluster is started.
	Primaries []model.Primary

	// ExtraVotes are those of a quorum device that the cluster's settings do not show.
	ExtraVotes int
	// NoTwoNode makes a pair need both nodes.
	NoTwoNode bool
	// Quorum, if not nil, is whether there is quorum once a cluster node has left.
	Quorum *bool

	// FenceTime is how long a fence device takes, or zero if that is not known.
	FenceTime      time.Duration
	OperationTimes []outage.OperationTime

	// Engine applies to every transition.
	Engine []pengine.Option
}

// Start says whether a cluster is brought up from nothing when it is opened.
type Start uint8

// The choices.
const (
	// StartIfNeeded starts a cluster of whose nodes nothing is known.
	StartIfNeeded Start = iota
	// StartAfresh sets the status aside, but for its tickets and its time.
	StartAfresh
	// StartByEvents leaves every node that has no state offline.
	StartByEvents
)

// StartFor returns the choice that suits some events: whoever begins by bringing nodes up
// wants the others offline.
func StartFor(events []model.Event) Start {
	if slices.ContainsFunc(stagesOf(events)[0], is[model.NodeUp]) {
		return StartByEvents
	}
	return StartIfNeeded
}

func is[E model.Event](event model.Event) bool {
	_, ok := event.(E)
	return ok
}

// HasState reports whether anything is known of the state of a cluster's nodes.
func HasState(cluster *model.Cluster) bool {
	return cluster != nil && cluster.Status != nil && len(cluster.Status.Nodes) > 0
}

// Cluster is a running cluster at one moment. It is safe for concurrent use.
type Cluster struct {
	*origin
	model  *model.Cluster
	engine *pengine.Engine
	ground *ground
	// partitions has one item, unless the network is split.
	partitions []quorum.Partition
	agents     *agent.Agents
	// dead are the instances that have stopped unnoticed.
	dead     []services.Death
	services *services.Map
	// pending is set for a real status, which may have been about to do something.
	pending bool
}

// origin is what all later values of a cluster share.
type origin struct {
	Options
	times *outage.Times
	// opened is what the cluster's clock showed at first.
	opened time.Time
	// startup is nil unless the cluster was started.
	startup *Run
	// read is what the reader of the cluster had to assume.
	read []model.Assumption
	// ballast is nil unless the cluster is an excerpt, and allAgents are then those of the whole.
	ballast   allocate.Ballast
	allAgents *agent.Agents
}

// Open gets a cluster ready for events, and starts it if the options ask for that.
func Open(ctx context.Context, cluster *model.Cluster, options Options) (*Cluster, error) {
	if err := errors.Join(cluster.Check(), options.check()); err != nil {
		return nil, err
	}
	options.Engine = append(slices.Clip(options.Engine), pengine.WithLastStage(pengine.Execute))
	o := &origin{Options: options, read: cluster.Assumptions()}
	cluster = withCorosyncNodes(cluster)
	if options.Start == StartAfresh || cluster.Status == nil || options.Start == StartIfNeeded && !HasState(cluster) {
		return o.start(ctx, cluster)
	}

	cluster, memory, err := recall(cluster)
	if err != nil {
		return nil, err
	}
	c, err := o.open(cluster, cluster.Status, memory, func(a *agent.Agents, w *state.World) error {
		return a.Meet(w, options.Primaries)
	})
	if err != nil {
		return nil, err
	}
	c.pending = true
	return c, nil
}

func (o *Options) check() error {
	switch {
	case o.ExtraVotes < 0:
		return errors.New("the number of extra votes cannot be negative")
	case o.FenceTime < 0, slices.ContainsFunc(o.OperationTimes, func(t outage.OperationTime) bool { return t.Duration < 0 }):
		return errors.New("nothing can take a negative time")
	}
	return nil
}

// open makes the first value of a cluster. Its times are read from a status that may
// have been set aside. The agents are made ready by greet.
func (o *origin) open(cluster *model.Cluster, recorded *model.Status, m memory, greet func(*agent.Agents, *state.World) error) (*Cluster, error) {
	c := &Cluster{origin: o, agents: agent.New(m.agents), dead: m.dead}
	if err := c.prepare(cluster); err != nil {
		return nil, err
	}
	w := c.world()
	for _, score := range o.Scores {
		if err := c.eachNamed(score.Resource, func(id string) error {
			return c.agents.Give(w, model.GivenScore{Resource: id, Node: score.Node, Score: score.Score})
		}); err != nil {
			return nil, err
		}
	}
	j := journal.Open(cluster, 0, false)
	if err := errors.Join(greet(c.agents, w), c.agents.WriteGiven(w, j)); err != nil {
		return nil, err
	}
	if j.Cluster.Revision != cluster.Revision {
		if err := c.prepare(j.Cluster, pengine.WithTime(w.Now)); err != nil {
			return nil, err
		}
	}

	c.partitions = m.partitions(c.ground.rules, c.model)
	c.services = c.findServices()
	o.times, o.opened = outage.Recorded(recorded), w.Now
	return c, c.giveTimes()
}

// prepare gives a value that is not yet shared its cluster, and what follows from that.
func (c *Cluster) prepare(cluster *model.Cluster, opts ...pengine.Option) (err error) {
	c.model = cluster
	if c.engine, err = pengine.New(cluster, slices.Concat(c.Engine, opts)...); err != nil {
		return err
	}
	c.agents.Enrol(c.world())
	c.ground, err = c.survey(c.world())
	return err
}

// eachNamed calls a function for each resource that an ID, a tag or a pattern stands for.
func (c *Cluster) eachNamed(name string, call func(id string) error) error {
	ids, err := c.model.Select(name)
	for _, id := range ids {
		err = errors.Join(err, call(id))
	}
	return err
}

var timedActions = []model.Action{
	model.Start, model.Stop, model.Promote, model.Demote, model.MigrateTo, model.MigrateFrom, model.Monitor, model.Notify,
}

func (c *Cluster) giveTimes() error {
	for _, given := range c.OperationTimes {
		selected, err := c.Select(given.Resource)
		if err != nil {
			return err
		}
		if !slices.Contains(timedActions, given.Action) {
			return fmt.Errorf("%s has no action %q to take time; there are start, stop, promote, demote, migrate_to, migrate_from, monitor and notify",
				given.Resource, given.Action)
		}
		for _, service := range selected {
			c.times.Give(service.ID, given.Action, given.Duration)
		}
	}
	return nil
}

// world returns the status as the engine has read it. It is shared, so it is only to be read.
func (c *Cluster) world() *state.World { return state.Open(c.engine) }

// Startup returns the course of the cluster from nothing to rest, or nil if it was running
// when it was opened.
func (c *Cluster) Startup() *Run { return c.startup }

// Status returns the state of the cluster. In a split, each node is as its own side sees it.
func (c *Cluster) Status() *pengine.Snapshot { return c.engine.Status() }

// Services tells where each service runs.
func (c *Cluster) Services() *services.Map { return c.services }

// Select returns the services that an ID, a tag or a pattern stands for.
func (c *Cluster) Select(name string) ([]*services.Service, error) {
	return c.services.Select(c.model, name)
}

// Model returns the cluster as the scheduler would be given it. To store it, use [Cluster.Saved].
func (c *Cluster) Model() *model.Cluster { return c.model }

// Time returns the cluster's clock.
func (c *Cluster) Time() time.Time { return c.world().Now }

// Agents returns the agents, which are only to be read.
func (c *Cluster) Agents() *agent.Agents { return c.agents }

// Rules returns how the cluster decides on quorum.
func (c *Cluster) Rules() *quorum.Rules { return c.ground.rules }

// Conditions returns what is known of fencing, besides the configuration and the status.
func (c *Cluster) Conditions() fencer.Conditions {
	conditions := fencer.Conditions{Time: c.FenceTime}
	for _, a := range c.read {
		if a.Kind == model.AssumedFencingFailure {
			conditions.FailedTargets = append(conditions.FailedTargets, a.Subjects...)
		}
	}
	return conditions
}

// Members returns the cluster nodes that are alive.
func (c *Cluster) Members() []string { return quorum.Members(c.model.Nodes, c.model.Status) }

// Votes counts those of the cluster or, in a split, of its leading side.
func (c *Cluster) Votes() quorum.Votes { return c.ground.rules.Count(c.partitions[0]) }

// Check returns an error for the first name in some events that the cluster does not have.
func (c *Cluster) Check(events ...model.Event) error { return c.engine.Check(events...) }
