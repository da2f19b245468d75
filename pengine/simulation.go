package pengine

import (
	"context"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/engine/allocate"
	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/daemons"
	"github.com/pacesim/pacesim/internal/engine/execute"
	"github.com/pacesim/pacesim/internal/engine/inject"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/transition"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// simulation carries one call of Simulate from phase to phase, and fills in its
// result.
type simulation struct {
	*Engine
	ctx      context.Context
	events   []model.Event
	failures []model.OperationFailure
	// hooks is nil unless the simulation is part of the live cluster.
	hooks daemons.Hooks
	// unwritten are the warnings of the events.
	unwritten []model.Warning
	// config is the engine's, unless something has changed the configuration.
	config *config.Config
	// world is what is scheduled, and after is the status that execution leaves.
	world, after *state.World
	allocator    *allocate.Allocator
	result       *Result
}

func (e *Engine) newSimulation(ctx context.Context, events []model.Event) *simulation {
	return &simulation{
		Engine: e, ctx: ctx, events: events, config: e.config, hooks: daemons.In(ctx),
		result: &Result{Before: e.snapshot, Outcome: NotRun},
	}
}

func (s *simulation) inject() error {
	cluster := s.cluster
	s.result.Time, s.result.Input, s.result.Cluster = s.now, cluster, cluster
	if len(s.events) == 0 {
		return nil
	}
	events, err := cluster.Expand(s.events)
	if err != nil {
		return err
	}
	// Events that wait for the transition write nothing, and need no journal.
	var j *journal.Journal
	for _, event := range events {
		if kind, _ := model.Describe(event); kind.Lasts {
			failures, err := inject.Failures(s.before, event)
			if err != nil {
				return err
			}
			s.failures = append(s.failures, failures...)
			continue
		}
		if j == nil {
			j = s.openJournal()
		}
		if err := s.apply(j, event); err != nil {
			return err
		}
	}
	return s.takeInput(j)
}

func (s *simulation) openJournal() *journal.Journal {
	return journal.Open(s.result.Input, s.stampAt(s.result.Time), s.addNodes)
}

func (s *simulation) apply(j *journal.Journal, event model.Event) error {
	switch e := event.(type) {
	case model.SetTime:
		s.result.Time = e.Time
		j.Stamp = s.stampAt(e.Time)
	case model.TimePasses:
		s.result.Time = inject.Later(s.result.Time, j.Stamp, e.Duration)
		j.Stamp, j.Cluster.Status.Time = s.stampAt(s.result.Time), s.result.Time.Unix()
	}
	write := inject.Event
	if s.hooks != nil {
		write = s.hooks.Inject
	}
	updates, err := write(j, s.before, event)
	s.result.Events = append(s.result.Events, AppliedEvent{event, updatesOf(updates)})
	return err
}

// takeInput makes what a journal has written, if there is one, the scheduler's input.
func (s *simulation) takeInput(j *journal.Journal) error {
	if j == nil {
		return nil
	}
	s.result.Input, s.result.Cluster = j.Cluster, j.Cluster
	s.unwritten = append(s.unwritten, j.Warnings...)
	return s.follow(j, s.result.Time)
}

// follow prepares the configuration again if it, or the time, has changed.
func (s *simulation) follow(j *journal.Journal, now time.Time) (err error) {
	if j.Reconfigured || !now.Equal(s.config.Now) {
		s.config, err = config.Prepare(j.Cluster, now)
	}
	return err
}

func updatesOf(updates []journal.Update) (converted []AttributeUpdate) {
	for _, update := range updates {
		converted = append(converted, AttributeUpdate(update))
	}
	return converted
}

func (s *simulation) unpack() error {
	w, err := s.readInput()
	if err != nil {
		return err
	}
	s.world = w
	if len(s.result.Events) > 0 {
		s.result.Notes = w.Notes
	}
	if w.Fencing && !w.HasFenceDevice && len(w.Resources) > 0 {
		w.Warn(model.Unsafe, "stonith-enabled", "fencing is enabled but no fence device is configured, so no resource is managed")
	}
	if s.trace {
		s.result.Trace = &Trace{handle: w.Handle(), world: w, status: snapshotOf(w), chooser: s.chooser}
	}
	return nil
}

// readInput reads the status that is to be scheduled, once the daemons have nothing
// more to add to it.
func (s *simulation) readInput() (*state.World, error) {
	mode := state.Mode{
		Trace: s.trace, LogScores: s.scores, LogUtilization: s.utilization,
		AllActions: s.allActions, Sanitized: !s.live, StatusOnly: s.until < Constrain, Naive: s.naive,
	}
	for {
		w := readStatus(s.config, s.result.Input.Status, mode, s.before)
		if s.hooks == nil {
			return w, nil
		}
		var j *journal.Journal
		err := s.hooks.React(w, func() *journal.Journal {
			if j == nil {
				j = s.openJournal()
			}
			return j
		})
		if err != nil || j == nil {
			return w, err
		}
		if err := s.takeInput(j); err != nil {
			return nil, err
		}
	}
}

func (s *simulation) allocate() (err error) {
	s.allocator, err = allocate.Resources(s.world, s.chooser.adapt(), daemons.BallastIn(s.ctx))
	return err
}

func (s *simulation) order() error {
	s.world.Graph.Settle(s.world.Resources, s.allocator)
	return nil
}

func (s *simulation) summarize() error {
	w, g := s.world, s.world.Graph
	s.result.Fencings = []Fencing{}
	for _, a := range transition.Fencings(w) {
		s.result.Fencings = append(s.result.Fencings, Fencing{
			Node: a.Node.Name, Action: FenceAction(w.ExtraOf(a).Fence), Launcher: nameOf(a.Node.Launcher()), Reason: g.ReasonText(a),
		})
	}
	changes := transition.Changes(w)
	s.result.Changes = make([]Change, len(changes))
	for i, c := range changes {
		s.result.Changes[i] = Change{
			Verb: Verb(c.Verb), Resource: c.Resource.Name, From: nodeName(c.From), To: nodeName(c.To),
			Role: c.Resource.Role.Name(), NextRole: c.Resource.NextRole.Name(), Blocked: !c.Main.Is(ordering.Runnable),
		}
		if c.Cause != nil {
			s.result.Changes[i].Reason = g.ReasonText(c.Cause)
		}
	}
	return nil
}

func (s *simulation) transition() error {
	recheckBy := transition.Build(s.world, s.graphDetail)
	s.result.Transition = transitionOf(s.world, recheckBy, s.graphDetail)

	kinds := [...]LogKind{AllocationScore, PromotionScore, OriginalCapacity, Utilization, RemainingCapacity, Note}
	s.result.Log = slices.Grow(s.result.Log, len(s.world.Log))
	for _, e := range s.world.Log {
		entry := LogEntry{Kind: kinds[e.Kind], Resource: nameOf(e.Resource), Node: nodeName(e.Node), Score: e.Score, Amounts: e.Amounts, Text: e.Text}
		if e.Kind == state.AllocationScore {
			entry.Placing = kindOf(e.Placing)
		}
		s.result.Log = append(s.result.Log, entry)
	}
	return nil
}

func (s *simulation) execute() error {
	j := s.openJournal()
	run, err := execute.Transition(s.world, j, s.failures, s.hooks)
	if err == nil && s.hooks != nil {
		err = s.hooks.Record(s.world, j, run)
	}
	if err != nil {
		return err
	}
	s.result.Cluster, s.result.Steps = j.Cluster, make([]Step, len(run.Steps))
	for i, step := range run.Steps {
		s.result.Steps[i] = Step{Action: publicID(step.Action), Name: step.Name, Failed: step.Failed, Code: step.Code, Updates: updatesOf(step.Updates)}
	}
	switch {
	case run.Aborted:
		s.result.Outcome = Aborted
	case run.Interrupted:
		s.result.Outcome = Interrupted
	case run.Stuck:
		s.result.Outcome = Stuck
	default:
		s.result.Outcome = Completed
	}
	return s.follow(j, s.result.Time)
}

// readOutcome reads the status that execution wrote. It is not derived from the
// plan, so that it has the same oddities as Pacemaker's.
func (s *simulation) readOutcome() error {
	// The live cluster ends every run with a transition that does nothing.
	if s.hooks != nil && len(s.result.Steps) == 0 && s.result.Input == s.cluster {
		s.after, s.result.After = s.before, s.snapshot
		return nil
	}
	s.after = readStatus(s.config, s.result.Cluster.Status, state.Mode{StatusOnly: true, Naive: s.naive}, s.world)
	s.result.After = snapshotOf(s.after)
	return nil
}

// warnings collects those of the reader and of every phase, without repeats.
func (s *simulation) warnings() []model.Warning {
	var read []model.Warning
	if source := s.config.Cluster.Source; source != nil {
		read = source.Warnings()
	}
	return append([]model.Warning{}, prose.Distinct(slices.Concat(read, s.unwritten, s.world.Warnings, s.world.Graph.Warnings()))...)
}

func nameOf(r *sched.Resource) string {
	if r == nil {
		return ""
	}
	return r.Name
}

func nodeName(n *sched.Node) string {
	if n == nil {
		return ""
	}
	return n.Name
}

func kindOf(kind sched.Kind) ResourceKind {
	return [...]ResourceKind{Primitive, Group, Clone, Bundle}[kind]
}
