package live

import (
	"cmp"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/execute"
	"github.com/pacesim/pacesim/internal/engine/inject"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/transition"
	"github.com/pacesim/pacesim/internal/live/aftermath"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// news is what the daemons have yet to act on.
type news struct {
	// left and joined say how the membership has changed since the last vote.
	left, joined bool
	// lost are the nodes that have gone without a word.
	lost []string
	// failed are the instances whose monitors are about to find them so.
	failed []inject.Victim
	// retries are failures to count without running them.
	retries []retry
}

// Inject implements daemons.Hooks.
func (s *side) Inject(j *journal.Journal, before *state.World, event model.Event) ([]journal.Update, error) {
	switch e := event.(type) {
	case model.NodeUp:
		return nil, s.join(j, before, e.Node)
	case model.NodeFail:
		return nil, s.leave(j, before, e.Node, s.lose)
	case model.NodeDown:
		return nil, s.leave(j, before, e.Node, journal.Node.SetDown)
	case model.Split:
		return nil, s.part(j, before)
	case model.Quorum:
		return nil, nil // the next vote heeds it
	case model.NodeUnreachable:
		if err := inject.CheckNames(j.Cluster, before, e); err != nil {
			return nil, err
		}
		s.agents.Isolated[before.NodeNamed(e.Node).Name] = true
		return nil, nil
	case model.ReplicaStale:
		return nil, s.agents.Replicate(before, e.Resource, e.Node, false)
	case model.ReplicaInSync:
		return nil, s.agents.Replicate(before, e.Resource, e.Node, true)
	case model.ResourceFail:
		s.befall(before, e.Resource, e.Node, false)
	case model.ResourceDies:
		s.befall(before, e.Resource, e.Node, true)
	case model.OperationResult:
		s.clock.Failure = true
		return inject.RealResult(j, before, e)
	}
	return inject.Event(j, before, event)
}

// befall notes the failure of an instance. If there is none, the event itself says so.
func (s *side) befall(w *state.World, resource, node string, silently bool) {
	victim, err := inject.VictimOf(w, resource, node)
	switch {
	case err != nil:
	case silently && !victim.Watched():
		s.dead = append(s.dead, services.Death{Primitive: victim.Resource.ConfigName, Node: victim.Node.Name})
	default:
		s.clock.Failure, s.news.failed = true, append(s.news.failed, victim)
	}
}

// React implements daemons.Hooks.
func (s *side) React(w *state.World, write func() *journal.Journal) error {
	if w.Config != s.ground.config {
		ground, err := s.survey(w)
		if err != nil {
			return err
		}
		s.partition, s.ground = ground.adopt(s.partition, s.ground), ground
	}
	// What is written here has the status read again, and the agents are to see that.
	written := false
	noted := func() *journal.Journal {
		written = true
		return write()
	}
	if err := s.vote(w, w.Cluster.Nodes, w.Status, noted); err != nil {
		return err
	}
	for _, r := range s.news.retries {
		n, err := noted().Node(r.node, "")
		if err != nil {
			return err
		}
		n.CountMore(r.result, r.left)
	}
	s.news.retries = nil
	if written {
		return nil
	}
	return s.agents.Act(w, write)
}

// fencings are the attempts of one transition.
type fencings map[*ordering.Action]fencer.Attempt

// Rule implements daemons.Hooks.
func (s *side) Rule(w *state.World, a *ordering.Action) execute.Ruling {
	switch kind := transition.KindOf(a); {
	case len(s.partition.Members) == 0:
		return execute.Withheld
	case kind == transition.ByCluster && a.Task == ordering.Fence && !a.Is(ordering.Unfencing):
		return s.fence(w, a)
	case kind != transition.ByAgent:
		return execute.Succeeds
	case s.times.TimesOut(w, a.Resource, w.Call(a), a.Node):
		return execute.TimesOut
	}
	return s.agents.Rule(w, a)
}

func (s *side) fence(w *state.World, a *ordering.Action) execute.Ruling {
	if s.turn.fencer == nil {
		s.turn.fencer, s.turn.fencings = fencer.New(w, s.conditions), fencings{}
	}
	executors := slices.DeleteFunc(slices.Clone(w.Nodes), func(n *sched.Node) bool { return n.Is(sched.Remote) || !n.Is(sched.Online) })
	delay, _ := value.Int(w.ExtraOf(a).Meta.Get("priority-fencing-delay"))
	attempt := s.turn.fencer.Fence(a.Node, executors).Delayed(time.Duration(delay) * time.Second)

	s.turn.fencings[a] = attempt
	s.attempts = append(slices.DeleteFunc(s.attempts, func(old fencer.Attempt) bool { return old.Target == attempt.Target }), attempt)
	if !attempt.Works {
		return execute.Fails
	}
	return execute.Succeeds
}

// Record implements daemons.Hooks.
func (s *side) Record(w *state.World, j *journal.Journal, run execute.Run) error {
	s.agents.Planned()
	s.awaitNews(w)
	s.turn.began = s.clock.Now()
	s.clock.Follow(w, run.Steps, s.turn.fencings)
	for _, step := range run.Steps {
		s.note(w, step)
	}

	revision := j.Cluster.Revision
	err := cmp.Or(aftermath.Record(w, j, run.Steps), s.forgetLost(w, j))
	s.turn.wrote, s.news = j.Cluster.Revision != revision, news{}
	return err
}

// awaitNews lets the time pass in which the cluster learns of the events.
func (s *side) awaitNews(w *state.World) {
	if len(s.news.lost) > 0 && len(s.turns) == 0 {
		s.clock.AwaitMembership(w)
		return
	}
	var longest outage.Span
	for _, victim := range s.news.failed {
		if r := w.Find(victim.Resource.Name); r != nil && victim.Monitor > 0 {
			interval, timeout := victim.Monitor.Duration(), outage.Timeout(w, r, config.Call{Name: model.Monitor, Every: victim.Monitor}, nil)
			longest = outage.Span{Expected: max(longest.Expected, interval/2), Worst: max(longest.Worst, interval+timeout)}
		}
	}
	s.clock.Wait(outage.Noticing, longest)
}

// forgetLost erases the state of a lost node that is not going to be fenced, so that a
// saved status has nothing running there.
func (s *side) forgetLost(w *state.World, j *journal.Journal) error {
	for _, name := range s.news.lost {
		node := w.NodeNamed(name)
		if node == nil || node.Is(sched.Online|sched.Unclean) || len(w.NodeFacts(node).Running) > 0 {
			continue
		}
		n, err := j.Node(node.Name, node.UUID)
		if err != nil {
			return err
		}
		aftermath.ShutDown(n)
	}
	return nil
}
