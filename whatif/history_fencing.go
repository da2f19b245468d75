package whatif

import (
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/read/logs"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// powersOff reports whether a decision is one for the fencer to take a node down.
func powersOff(d Decision) bool {
	return d.Fencing != nil && d.Fencing.Launcher == "" && d.Fencing.Action != pengine.FenceOn
}

// obstaclesIn tells why the configuration lets no device fence a node that a traced
// transition is to fence. The scheduler plans it all the same.
func obstaclesIn(result *pengine.Result) map[string]string {
	if len(result.Fencings) == 0 {
		return nil
	}
	w := state.Open(result.Trace)
	members := slices.DeleteFunc(slices.Clone(w.Nodes), func(n *sched.Node) bool {
		shown := result.Before.Node(n.Name)
		return n.Is(sched.Remote) || shown == nil || !shown.Online
	})
	obstacles := map[string]string{}
	for _, fencing := range result.Fencings {
		target := w.NodeNamed(fencing.Node)
		if target == nil || !powersOff(Decision{Fencing: &fencing}) {
			continue
		}
		attempt := fencer.New(w, fencer.Conditions{}).Fence(target, members)
		if !attempt.Works && attempt.Main().Kind != fencer.NeedsCrashDump && attempt.Main().Kind != fencer.TooSlow {
			obstacles[strings.Clone(fencing.Node)] = strings.Clone(attempt.Reason())
		}
	}
	return obstacles
}

func (saved *savedInput) plansToFence(node string) bool {
	return slices.ContainsFunc(saved.plan.decisions, func(d Decision) bool { return d.Fencing != nil && d.Fencing.Node == node })
}

// fencingResult puts an event into words, if it is about fencing.
func fencingResult(event loggedEvent) (Observation, bool) {
	o := Observation{Kind: NodeNotFenced, Node: event.Node, Time: event.time, Amiss: true}
	switch {
	case event.Kind == logs.GaveUp:
		o.Text = "the cluster gave up fencing " + event.Node
	case event.Kind != logs.Fenced:
		return o, false
	case event.OK:
		o.Kind, o.Text = NodeFenced, event.Node+" was fenced"+when(event.By != "", " by "+event.By)
	default:
		o.Text = "fencing of " + event.Node + " failed" + when(event.Reason != "", ": "+event.Reason)
	}
	return o, true
}

// minFencing is the least time between two inputs in which fencing may have been tried.
// Any sooner, and the second has only taken the place of the first.
const minFencing = 2 * time.Second

// followFencing reports whether a node was fenced, and says so if no log has.
func (saved *savedInput) followFencing(d Decision) bool {
	node, next := d.Fencing.Node, saved.next
	if !powersOff(d) {
		return next != nil && !next.decides(d)
	}
	_, isFenced := saved.fenced[node]
	if isFenced {
		return true
	}
	say := func(kind ObservationKind, at time.Time, text string) {
		saved.results = append(saved.results, Observation{Kind: kind, Node: node, Time: at, Text: text, Amiss: true})
	}
	condition := saved.facts.nodes[node]
	if next != nil {
		condition = next.facts.nodes[node]
	}
	recovery, hasRecovered := saved.firstRecovery()
	obstacle := saved.plan.obstacles[node]
	switch {
	case next != nil && (condition == offline || condition == "" || hasRecovered && !awaitsFencing(condition) && condition != nodeWrittenOff):
		say(NodeFenced, recovery, node+" was fenced"+when(obstacle != "", ", or said to be by an administrator"))
		saved.fenced[node] = saved.at
		return true
	case obstacle != "":
		say(NodeNotFenced, saved.at, node+" could not be fenced: "+obstacle)
	case next == nil || saved.saysOf(NodeNotFenced, node):
	case condition == nodeWrittenOff:
		say(NodeNotFenced, next.at, node+" was not fenced, and fencing was turned off")
	case !awaitsFencing(condition) && next.hasRestarted(node):
		say(NodeChanged, next.at, node+" has restarted, and no record shows whether fencing did that")
		return true
	case !awaitsFencing(condition):
		say(NodeNotFenced, next.at, node+" came back, and no record shows that it was fenced")
	case next.isStatus:
		say(NodeNotFenced, next.at, node+" had still not been fenced when the last status was taken")
	case next.at.Sub(saved.at) >= minFencing:
		say(NodeNotFenced, next.at, "fencing of "+node+" did not succeed")
	}
	return false
}

// firstRecovery returns when the first start or promotion began that had to wait for
// fencing, and otherwise the time of the next input.
func (saved *savedInput) firstRecovery() (first time.Time, found bool) {
	if saved.next == nil {
		return first, false
	}
	first = saved.next.at
	devices := saved.state.placements.byService()
	for _, service := range saved.state.placements.services() {
		delete(devices, service)
	}
	for _, op := range saved.operations {
		began := time.UnixMilli(op.began)
		isRecovery := (op.action == model.Start || op.action == model.Promote) && devices[op.service] == nil && !began.Before(saved.time)
		found = found || isRecovery
		if isRecovery && began.Before(first) {
			first = later(began, saved.at)
		}
	}
	return first, found
}

// hasRestarted reports whether all of a node's records are from after the state before.
func (saved *savedInput) hasRestarted(node string) bool {
	return saved.previous != nil && !saved.undated && saved.state.upSince[node].After(saved.previous.time)
}

// markFencedSides finds the sides of a split that another side has fenced.
func markFencedSides(states []*savedInput) {
	var fencers []*savedInput
	for _, state := range states {
		if len(state.fenced) > 0 && len(state.cutOff) > 0 {
			fencers = append(fencers, state)
		}
	}
	for _, state := range states {
		state.isShot = state.next == nil && slices.ContainsFunc(fencers, func(other *savedInput) bool {
			_, isFenced := other.fenced[state.state.coordinator]
			return isFenced && shareMember(state.cutOff, other.state.members) && other.apartUntil.Equal(state.at)
		})
	}
}

// isStuck reports whether a plan waits for a fencing that has just failed.
func (saved *savedInput) isStuck() bool {
	return saved.previous != nil && slices.ContainsFunc(saved.undone, func(d Decision) bool {
		return d.Fencing != nil && saved.previous.saysOf(NodeNotFenced, d.Fencing.Node)
	})
}
