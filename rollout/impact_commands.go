package rollout

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/whatif"
)

// takingOut lists the verbs that show a playbook to handle the cluster itself.
var takingOut = []command.Verb{
	command.Standby, command.Stop, command.StopPacemaker, command.Reboot, command.PowerOff, command.Maintenance, command.NodeMaintenance,
}

const onlyScriptsAtHand = "no package, unknown module, or script that the project does not hold changes the cluster"

// commandingPlays returns the plays whose commands take nodes out, or would if no fault
// came first.
func commandingPlays(result *Result, roster *roster) []int {
	volleys := result.volleys
	if result.options.hasFaults() {
		faultless, err := predict(result.book, result.inventory, result.options.faultless(), variation{})
		if err == nil { // Otherwise the faults stop the run before it comes to a mistake.
			volleys = slices.Concat(volleys, faultless.volleys)
		}
	}
	var plays []int
	for _, v := range volleys {
		for _, s := range v.scripts {
			if slices.ContainsFunc(s.actions, func(a perform.Action) bool { return slices.Contains(takingOut, a.Verb) && roster.concerns(a) }) {
				plays = append(plays, v.play)
			}
		}
	}
	return prose.Distinct(plays)
}

// followCommands predicts the run again, with the cluster answering its commands.
func (s *stage) followCommands(result *Result, roster *roster, plays []int) (*Impact, error) {
	f := s.newFollower(roster, true)
	f.assume(onlyScriptsAtHand)
	revised, err := predict(result.book, result.inventory, result.options, variation{cluster: f})
	if err != nil {
		return nil, err
	}
	if f.refused {
		f.impact.Revised = revised
	}
	impact := f.conclude()
	impact.followed = true
	if f.now.Status().Maintenance {
		f.note("the cluster is left in maintenance mode")
	}
	plan := &plan{result: revised, roster: roster}
	for _, index := range plays {
		plan.plays = append(plan.plays, rollingPlay{index, plan.seats(&revised.Plays[index])})
	}
	if untouched := f.untouched(); len(untouched) > 0 && revised.Stop == nil {
		f.note("no command takes these nodes out: %s", hostList(untouched))
	}
	impact.LargestSerial, err = largestSafe(plan.serials(), func(serial int) (bool, error) {
		isSafe := func(options Options) bool {
			_, err := predict(result.book, result.inventory, options, variation{cluster: s.newFollower(roster, false), serial: serial, plays: plays})
			return err == nil
		}
		// A fault that happens to spare a node must not make a size look safe.
		return isSafe(result.options) && (!result.options.hasFaults() || isSafe(result.options.faultless())), s.ctx.Err()
	})
	return impact, err
}

// errUnsafe ends a trial at its first loss or refusal.
var errUnsafe = errors.New("the rollout is not safe")

// follower is a course that takes its moves from a run's commands. It implements
// [commanded].
type follower struct {
	*course
	roster *roster
	// These hold what the commands have left of each node, beyond its status. A parked
	// node has only Pacemaker stopped, which to the rest of the cluster is like standby.
	standby, untilReboot, parked, disabled, touched map[string]bool
	// A detached node has had its cluster stopped in maintenance, which leaves its
	// resources running. The live cluster has no such state, so there it is still up.
	detached         []string
	quorate, refused bool
	// returning is set once nodes have begun to return in the last outage.
	returning bool
}

func (s *stage) newFollower(roster *roster, reported bool) *follower {
	f := &follower{
		course: s.newCourse(reported), roster: roster, quorate: s.start.Status().Quorum,
		standby: map[string]bool{}, untilReboot: map[string]bool{}, parked: map[string]bool{}, disabled: map[string]bool{}, touched: map[string]bool{},
	}
	for _, node := range s.start.Status().Nodes {
		f.standby[node.Name] = node.Standby && !node.StandbyOnFail
	}
	return f
}

// order is one host's command, in terms of nodes.
type order struct {
	command.Command
	host  string
	nodes []string
}

// boot is the second half of a reboot.
const boot command.Verb = "boot"

// take gives out the hosts' first commands together, then their second ones, and so on.
func (f *follower) take(v volley) (map[string]string, error) {
	var rounds [][]order
	for _, s := range v.scripts {
		for i, o := range f.orders(v, s) {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[i] = append(rounds[i], o)
		}
	}
	refusals := map[string]string{}
	for _, round := range rounds {
		if err := f.refuse(round, refusals); err != nil {
			return nil, err
		}
		round = slices.DeleteFunc(round, func(o order) bool { return refusals[o.host] != "" })
		if err := f.obey(v, round); err != nil {
			return nil, err
		}
	}
	f.refused = f.refused || len(refusals) > 0
	if !f.reported && (f.refused || f.isUnsafe()) {
		return nil, errUnsafe
	}
	return refusals, nil
}

// orders returns those of a host's commands that are for this cluster, and can be followed.
func (f *follower) orders(v volley, s script) []order {
	var orders []order
	for _, a := range s.actions {
		if !f.roster.concerns(a) {
			continue
		}
		nodes, problem := f.roster.targets(a)
		if a.Verb == command.Other {
			problem = a.Name + " may change the cluster"
		} else if a.Event != nil && f.now.Check(a.Event) != nil {
			problem = "it names a resource or a node that cannot be worked out, or that the cluster lacks"
		}
		if problem != "" {
			f.unfollow(v, problem)
			continue
		}
		if a.Doubt.Weight == jinja.Open {
			f.assume(fmt.Sprintf("%q runs, though %s", v.task, a.Doubt))
		}
		orders = append(orders, order{a.Command, s.host, nodes})
		if a.Verb == command.Reboot {
			orders = append(orders, order{command.Command{Verb: boot}, s.host, nodes})
		}
	}
	return orders
}

func (c *course) unfollow(v volley, problem string) {
	addNew(&c.impact.Unfollowed, fmt.Sprintf("%s: %q: %s", v.position, v.task, problem))
}

// passOver lists the commands that change the cluster in a run whose batches are followed
// instead.
func (c *course) passOver(volleys []volley, roster *roster) {
	for _, v := range volleys {
		for _, s := range v.scripts {
			if slices.ContainsFunc(s.actions, func(a perform.Action) bool { return (a.Verb == command.Other || a.Event != nil) && roster.concerns(a) }) {
				c.unfollow(v, "it may change the cluster, in a playbook that is not seen to take a node out")
			}
		}
	}
}

// refuse finds the stops that pcs would not make. Each host asks before any has stopped.
func (f *follower) refuse(round []order, refusals map[string]string) error {
	careful := 0
	for _, o := range round {
		if !o.Careful || refusals[o.host] != "" || !f.quorate || len(o.nodes) == len(f.roster.members) {
			continue
		}
		trial, err := f.without(o.nodes)
		if err != nil {
			return err
		}
		if trial.After.Quorum {
			careful++
		} else {
			refusals[o.host] = "pcs refuses to stop " + hostList(o.nodes) + ", which would cost quorum"
		}
	}
	if careful > 1 {
		f.assume("hosts that run pcs cluster stop in the same step each check quorum before any has stopped")
	}
	return nil
}

// without returns what would come of it if some nodes left, besides the detached ones.
func (f *follower) without(nodes []string) (*whatif.Settlement, error) {
	var events []model.Event
	for _, name := range prose.Distinct(slices.Concat(f.detached, nodes)) {
		if node := f.now.Status().Node(name); node.Online && node.Kind == pengine.ClusterNode {
			events = append(events, model.NodeShutdown{Node: name})
		}
	}
	return f.now.Apply(f.ctx, events...)
}

// obey applies the commands that come at the same moment: first those that take
// something out, then those that bring something back.
func (f *follower) obey(v volley, round []order) error {
	for _, returns := range []bool{false, true} {
		at := Moment{Play: v.play, Batch: v.batch, Task: v.task, Position: v.position}
		m := move{returns: returns}
		for _, o := range round {
			if bringsBack(o) == returns {
				f.translate(o, &m, &at)
			}
		}
		if at.Hosts == nil {
			continue
		}
		if err := f.step(v, at, m); err != nil {
			return fmt.Errorf("%s: %w", v.position, err)
		}
	}
	return nil
}

func (f *follower) step(v volley, at Moment, m move) error {
	phase, err := f.apply(at, m)
	if err != nil {
		return err
	}
	if len(f.detached) > 0 {
		trial, err := f.without(nil)
		if err != nil {
			return err
		}
		phase.Votes, phase.Quorum = trial.Next.Votes(), trial.After.Quorum
	}
	if slices.ContainsFunc(f.detached, func(name string) bool { return !f.inMaintenance(name) }) {
		f.unfollow(v, "it ends maintenance while resources still run on a node that has left, so they may be started a second time")
	}
	f.quorate = phase.Quorum
	f.record(Step{Moment: at, Change: f.describe(m), Phase: phase}, m.returns)
	return nil
}

func (f *follower) inMaintenance(node string) bool {
	return f.now.Status().Maintenance || f.now.Status().Node(node).Maintenance
}

// record adds a step to the last outage, or begins another with it.
func (f *follower) record(step Step, returns bool) {
	outages := &f.impact.Outages
	last := len(*outages) - 1
	if last < 0 || !returns && f.returning || (*outages)[last].Play != step.Play || (*outages)[last].Batch != step.Batch {
		nothing := Phase{Nodes: []string{}, Votes: step.Votes, Quorum: step.Quorum, Effects: step.Effects[:0:0], Settled: true}
		*outages = append(*outages, Outage{Play: step.Play, Batch: step.Batch, Out: nothing})
		last++
	}
	outage := &(*outages)[last]
	outage.Steps, f.returning = append(outage.Steps, step), returns
	switch {
	case !returns:
		outage.Out.add(step.Phase)
	case outage.Back == nil:
		outage.Back = &Phase{Nodes: []string{}, Effects: step.Effects[:0:0], Settled: true}
		outage.Back.add(step.Phase)
	default:
		outage.Back.add(step.Phase)
	}
}

// add extends a phase by one that follows it.
func (p *Phase) add(next Phase) {
	p.Votes, p.Quorum, p.Settled = next.Votes, next.Quorum, p.Settled && next.Settled
	p.Effects, p.Losses = append(p.Effects, next.Effects...), append(p.Losses, next.Losses...)
	p.Hazards = append(p.Hazards, next.Hazards...)
	addNew(&p.Nodes, next.Nodes...)
	addNew(&p.Bystanders, next.Bystanders...)
	addNew(&p.MovedBack, next.MovedBack...)
	addNew(&p.Fenced, next.Fenced...)
}

// untouched lists the cluster nodes that no command has taken out.
func (f *follower) untouched() []string {
	if len(f.touched) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.roster.members), func(name string) bool { return f.touched[name] })
}
