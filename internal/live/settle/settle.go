// Package settle runs a cluster's transitions until it has nothing left to do.
//
// Each transition is what crm_simulate gives for its input. Between two, the
// status gets what a real cluster records and crm_simulate does not.
package settle

import (
	"context"
	"slices"
	"time"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Limit is the number of transitions after which a cluster is taken never to
// settle. It leaves room for a start that fails on one node after another.
const Limit = 100

// Run is the course of a cluster from some events to rest.
type Run struct {
	// Steps are the transitions in order. Those that did nothing are left out,
	// unless they followed events. There is at least one.
	Steps []*pengine.Result
	// Last is the final simulation, which may be among Steps. If the cluster has
	// settled it did nothing: its changes are those that are blocked, its trace
	// explains the state of rest, and its After and Cluster are that state.
	Last *pengine.Result
	// Settled is false if the cluster goes round in circles, was still busy at the
	// Limit, or has a transition that it cannot carry out, other than for want of quorum.
	Settled bool
	// Endless are the last of Steps, if they are what the cluster keeps doing.
	Endless []*pengine.Result
}

// Cluster applies events to a cluster and settles it. The options apply to each
// transition, except that all are executed.
//
// Events take effect together, except that the cluster settles before time passes.
// Those that make operations fail hold to the end.
func Cluster(ctx context.Context, cluster *model.Cluster, events []model.Event, opts ...pengine.Option) (*Run, error) {
	engine, err := Prepare(cluster, opts...)
	if err != nil {
		return nil, err
	}
	return From(ctx, engine, events, opts...)
}

// Prepare returns an engine for [From].
func Prepare(cluster *model.Cluster, opts ...pengine.Option) (*pengine.Engine, error) {
	return pengine.New(cluster, append(slices.Clip(opts), pengine.WithLastStage(pengine.Execute))...)
}

// From is like [Cluster], for a cluster that was prepared with the same options.
func From(ctx context.Context, engine *pengine.Engine, events []model.Event, opts ...pengine.Option) (*Run, error) {
	s := &settler{ctx: ctx, engine: engine, opts: slices.Clip(opts)}
	for first := true; first || len(events) > 0; first = false {
		end := len(events)
		if i := slices.IndexFunc(events[min(end, 1):], waits); i >= 0 {
			end = i + 1
		}
		if err := s.settle(events[:end]); err != nil {
			return nil, err
		}
		events = events[end:]
	}
	return &s.Run, nil
}

func waits(event model.Event) bool {
	_, ok := event.(model.TimePasses)
	return ok
}

func lasts(event model.Event) bool {
	switch event.(type) {
	case model.OperationFailure, model.ResourceCannotStart:
		return true
	}
	return false
}

type settler struct {
	Run
	ctx  context.Context
	opts []pengine.Option
	// engine is for the next transition. If it is nil, it is made from next.
	engine  *pengine.Engine
	next    *model.Cluster
	lasting []model.Event
}

func (s *settler) settle(events []model.Event) error {
	first := len(s.Steps)
	s.Settled, s.Endless = false, nil
	for i := range Limit {
		result, err := s.simulate(events)
		if err != nil {
			return err
		}
		s.engine, s.Last, events = nil, result, nil
		if s.next, err = s.aftermath(result); err != nil {
			return err
		}
		acted := Acts(result)
		if acted || i == 0 {
			s.Steps = append(s.Steps, result)
		}
		if !acted && s.next == result.Cluster {
			s.Settled = result.Outcome == pengine.Completed || awaitsQuorum(result.After)
			return nil
		}
		if s.Endless = circle(s.Steps[first:]); s.Endless != nil {
			return nil
		}
	}
	s.Endless = s.Steps[(first+len(s.Steps))/2:]
	return nil
}

// awaitsQuorum reports whether a cluster has a lost node that it may not fence. Its
// transition can be stuck for that alone, and then it is at rest until quorum is back.
func awaitsQuorum(status *pengine.Snapshot) bool {
	return !status.Quorum && slices.ContainsFunc(status.Nodes, func(n pengine.NodeStatus) bool { return n.Unclean })
}

// circle returns the transitions that have just come round for the third time, if
// any have. One in which an action fails is never the same twice, because the
// fail count may yet reach a threshold.
func circle(steps []*pengine.Result) []*pengine.Result {
	for size := 1; 3*size <= len(steps); size++ {
		last := steps[len(steps)-3*size:]
		if slices.EqualFunc(last[size:], last[:2*size], sameActions) {
			return last[2*size:]
		}
	}
	return nil
}

func sameActions(a, b *pengine.Result) bool {
	return slices.EqualFunc(a.Steps, b.Steps, func(x, y pengine.Step) bool {
		one, other := a.Transition.Action(x.Action), b.Transition.Action(y.Action)
		return !x.Failed && !y.Failed && one.Key == other.Key && one.Node == other.Node
	})
}

func (s *settler) simulate(events []model.Event) (*pengine.Result, error) {
	if s.engine == nil {
		// The clock stands still, while each transition is stamped after the last.
		var err error
		if s.engine, err = Prepare(s.next, append(s.opts, pengine.WithTime(s.Last.Time), pengine.WithStamp(time.Time{}))...); err != nil {
			return nil, err
		}
	}
	all := slices.Concat(s.lasting, events)
	for _, event := range events {
		if lasts(event) {
			s.lasting = append(s.lasting, event)
		}
	}
	return s.engine.Simulate(s.ctx, all...)
}

// Acts reports whether a transition did anything that lasts. Pseudo-actions and
// notifications do not.
func Acts(result *pengine.Result) bool {
	return slices.ContainsFunc(result.Steps, func(step pengine.Step) bool {
		a := result.Transition.Action(step.Action)
		return a.Kind != pengine.PseudoAction && a.Operation != model.Notify
	})
}
