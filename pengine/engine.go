// Package pengine predicts what a Pacemaker cluster will do: it makes the
// decisions of Pacemaker 3.0's scheduler, and runs them on paper.
//
//	result, err := pengine.Simulate(cluster, model.NodeFail{Node: "node1"})
//	for _, change := range result.Changes {
//		fmt.Println(change) // Move db (node1 -> node2)
//	}
//
// To ask several questions of one cluster, or to choose what is recorded,
// prepare it once with [New].
//
// The same input gives the same result on every run. The engine reads no clock,
// does no I/O, and never changes the cluster it is given.
package pengine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/inject"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/unpack"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// The errors that callers may want to tell apart, with [errors.Is].
var (
	// ErrTooLarge means that a cluster is beyond a limit on its size.
	ErrTooLarge = config.ErrTooLarge
	// ErrTooTangled means that its colocations form too many paths to follow.
	ErrTooTangled = colocation.ErrTooTangled
	// ErrAmbiguousNode means that a node to be changed has several states.
	ErrAmbiguousNode = journal.ErrAmbiguousNode
)

var errNotMade = errors.New("the engine was not made by New")

// Engine is a cluster prepared for simulation. It is safe for concurrent use.
type Engine struct {
	options
	// handle is how the live cluster reaches before.
	handle
	cluster *model.Cluster
	// config may have been prepared from an earlier cluster, which differs in its status.
	config *config.Config
	// before is the status as it was read, and is never changed again.
	before   *state.World
	snapshot *Snapshot
}

// Simulate applies events to a cluster, and works out what it does next.
func Simulate(cluster *model.Cluster, events ...model.Event) (*Result, error) {
	engine, err := New(cluster)
	if err != nil {
		return nil, err
	}
	return engine.Simulate(context.Background(), events...)
}

// New prepares a cluster, which must not be changed while the engine is in use.
// A mistake that Pacemaker survives is no error, but a warning in each Result.
func New(cluster *model.Cluster, opts ...Option) (*Engine, error) {
	if cluster == nil {
		return nil, errors.New("the cluster is nil")
	}
	e := &Engine{options: options{until: Execute, observe: func(string) {}}}
	for _, apply := range opts {
		if apply != nil {
			apply(&e.options)
		}
	}
	if cluster.Status == nil {
		cluster = new(*cluster)
		cluster.Status = model.AllOnline(cluster.Nodes)
	}
	e.cluster = cluster
	e.setClocks(cluster.Status)

	e.observe("prepare")
	var err error
	if e.config, err = config.Prepare(cluster, e.now); err != nil {
		return nil, err
	}
	e.observe("status before")
	e.before = readStatus(e.config, cluster.Status, state.Mode{StatusOnly: true, Sanitized: !e.live, Naive: e.naive}, nil)
	e.handle, e.snapshot = e.before.Handle(), snapshotOf(e.before)
	return e, nil
}

func (o *options) setClocks(status *model.Status) {
	if !o.now.IsZero() && !o.stamp.IsZero() {
		return
	}
	for _, n := range status.Nodes {
		for i := range n.History {
			for k := range n.History[i].Entries {
				o.newest = max(o.newest, n.History[i].Entries[k].Time)
			}
		}
	}
	if o.now.IsZero() {
		o.now = time.Unix(cmp.Or(status.Time, o.newest, value.DefaultTime), 0).UTC()
	}
}

// stampAt returns the time to write on new history, when the clock shows now.
func (o *options) stampAt(now time.Time) int64 {
	if !o.stamp.IsZero() {
		return o.stamp.Unix()
	}
	return max(now.Unix(), o.newest) + 1
}

func readStatus(cfg *config.Config, status *model.Status, mode state.Mode, earlier *state.World) *state.World {
	w := state.New(cfg, status, mode, earlier)
	unpack.Status(w)
	return w
}

// Status returns the state of the cluster before any event.
func (e *Engine) Status() *Snapshot { return e.snapshot }

// Check returns an error for the first node, resource or ticket that the events name
// and the cluster does not have. Simulate, like crm_simulate, passes over some.
func (e *Engine) Check(events ...model.Event) error {
	if e.config == nil {
		return errNotMade
	}
	events, err := e.cluster.Expand(events)
	for _, event := range events {
		if err == nil {
			err = inject.CheckNames(e.cluster, e.before, event)
		}
	}
	return err
}

// Simulate applies events to the cluster, and works out what it does next. Each
// call starts from the cluster as it was prepared.
func (e *Engine) Simulate(ctx context.Context, events ...model.Event) (*Result, error) {
	s, err := e.simulate(ctx, events)
	if err != nil {
		return nil, err
	}
	return s.result, nil
}

// Advance is like Simulate, and also returns an engine for [Result.Cluster], with the
// same options and the clock at [Result.Time]. That costs far less than [New].
func (e *Engine) Advance(ctx context.Context, events ...model.Event) (*Result, *Engine, error) {
	s, err := e.simulate(ctx, events)
	if err != nil {
		return nil, nil, err
	}
	if s.after == nil {
		return nil, nil, errors.New("an engine that stops before execution cannot advance")
	}
	next := &Engine{
		options: e.options, handle: s.after.Handle(), cluster: s.result.Cluster, config: s.config,
		before: s.after, snapshot: s.result.After,
	}
	next.now, next.stamp = s.result.Time, time.Time{}
	if !e.stamp.IsZero() {
		next.setClocks(next.cluster.Status)
	} else if len(s.result.Steps)+len(s.result.Events) > 0 {
		next.newest = e.stampAt(s.result.Time)
	}
	return s.result, next, nil
}

func (e *Engine) simulate(ctx context.Context, events []model.Event) (*simulation, error) {
	if e.config == nil {
		return nil, errNotMade
	}
	s := e.newSimulation(ctx, events)
	for _, phase := range phases() {
		if phase.stage > e.until {
			break
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		e.observe(phase.name)
		if err := phase.run(s); err != nil {
			return nil, err
		}
	}
	s.result.Warnings = s.warnings()
	return s, nil
}
