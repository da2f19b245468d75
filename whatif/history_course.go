package whatif

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/logs"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// course is what came of an input's plan, by the next input and the logs.
type course struct {
	logged loggedTransition

	outcome PlanOutcome
	// operations are those that followed, and undone the decisions that nothing shows to
	// have been carried out.
	operations []recordedOperation
	undone     []Decision
	// fenced are the nodes that were, with the earliest time at which they can have been.
	fenced map[string]time.Time
	// results tell of fencing, of failures that no later input has, and of an abort.
	results []Observation
	end     time.Time
	// isShot says that the other side of a split then fenced the coordinator.
	isShot bool
}

// loggedTransition is what a coordinator's log says of a transition.
type loggedTransition struct {
	began, finished time.Time
	// isWhole says that no action was left out, and reason why it was aborted.
	isWhole bool
	reason  string
}

func (saved *savedInput) beginTransition(at time.Time) {
	if saved.logged.began.IsZero() {
		saved.at = at
	}
	saved.logged = loggedTransition{began: at}
}

// longestPlan bounds what is put down to a plan whose end no record shows.
const longestPlan = 20 * time.Minute

// edits returns how the configuration differs from the one before, but for masking.
func (saved *savedInput) edits(showValues bool) []Edit {
	if saved.previous == nil || saved.previous.outline == saved.outline {
		return nil
	}
	var edits []Edit
	open := editsBetween(saved.previous.outline, saved.outline, true)
	for i, edit := range editsBetween(saved.previous.outline, saved.outline, showValues) {
		var settings []SettingEdit
		for k, s := range open[i].Settings {
			if s.Kind != Changed || !secret.IsMasked(s.Old) && !secret.IsMasked(s.New) {
				settings = append(settings, edit.Settings[k])
			}
		}
		if len(settings) > 0 || len(edit.Settings) == 0 {
			edit.Settings = settings
			edits = append(edits, edit)
		}
	}
	return edits
}

// follow works out the course of a plan.
func (saved *savedInput) follow(log clusterLog) {
	if len(saved.masked) > 0 {
		edits := saved.edits(false)
		saved.plan.admit(edits)
		saved.told.admit(edits)
	}
	until := later(saved.at, saved.logged.finished).Add(longestPlan)
	if saved.next != nil {
		saved.operations = saved.next.state.since(saved.state)
	}
	if saved.next != nil && !saved.next.isStatus {
		until = saved.next.at
	}
	saved.end, saved.fenced = saved.at, map[string]time.Time{}
	saved.followLog(log.between(saved.at, until))

	var after serviceMap
	if saved.next != nil {
		after = saved.next.state.placements.byService()
	}
	known := saved.state.placements.byService()
	done := map[string][]recordedOperation{}
	for _, op := range saved.operations {
		done[op.service] = append(done[op.service], op)
	}
	isPlanned, hasFailed := false, false
	for _, d := range saved.plan.decisions {
		if d.Change != nil && d.Change.Blocked {
			continue
		}
		isPlanned = true
		var isDone bool
		if d.Fencing != nil {
			isDone = saved.followFencing(d)
		} else {
			service := value.BaseName(d.Change.Resource)
			isDone = saved.isDone(d, known[service] != nil, after[service], done[service])
			for _, op := range done[service] {
				hasFailed = hasFailed || !op.ok && op.action != model.Monitor
				if op.action != model.Monitor {
					saved.end = later(saved.end, time.UnixMilli(op.ended))
				}
			}
		}
		if !isDone {
			saved.undone = append(saved.undone, d)
		}
	}
	if saved.next != nil && !saved.next.isStatus && saved.end.After(saved.next.at) {
		saved.end = saved.next.at
	}
	saved.conclude(isPlanned, hasFailed)
}

func (saved *savedInput) conclude(isPlanned, hasFailed bool) {
	hasFailed = hasFailed || saved.saysOf(NodeNotFenced, "")
	// A coordinator that restarts forgets what it has done.
	isForgotten := saved.next != nil && saved.next.state.coordinator == saved.state.coordinator &&
		!saved.state.upSince[saved.state.coordinator].IsZero() && saved.next.hasRestarted(saved.state.coordinator)
	switch {
	case !isPlanned:
		saved.outcome = PlanEmpty
		return
	case len(saved.undone) == 0, saved.logged.isWhole && !hasFailed:
		saved.outcome, saved.undone = PlanCompleted, nil
		return
	case (saved.next == nil || isForgotten) && saved.logged.finished.IsZero() && !hasFailed:
		saved.outcome = PlanUnconfirmed
		return
	}
	saved.outcome = PlanAborted
	when := saved.logged.finished
	if when.IsZero() && saved.next != nil {
		when = saved.next.at
	}
	saved.end = later(saved.end, when)
	var left []string
	for _, d := range saved.undone {
		if d.Fencing != nil {
			left = append(left, "fence "+d.Fencing.Node)
		} else {
			left = append(left, strings.ToLower(string(d.Change.Verb))+" "+value.BaseName(d.Change.Resource))
		}
	}
	text := "the plan was aborted"
	switch {
	case saved.logged.reason != "":
		text += " because " + saved.logged.reason
	case saved.logged.finished.IsZero() && saved.next != nil && saved.next.isStatus:
		text = "the plan was aborted, or still under way"
	}
	if len(left) > 0 {
		text += "; not done: " + prose.Some(prose.Distinct(left), 5)
	}
	saved.results = append(saved.results, Observation{Kind: TransitionAborted, Time: saved.end, Text: text})
}

// isHopeful reports whether a plan is unconfirmed, and nothing suggests that it failed.
func (saved *savedInput) isHopeful() bool {
	return saved.outcome == PlanUnconfirmed && !saved.isShot && !saved.isStuck() && !saved.isLooping()
}

// isLooping reports whether a plan has been made and aborted again and again just before.
func (saved *savedInput) isLooping() bool {
	const reach = 100
	sign, count := incident{saved}.signature(), 1
	state := saved.previous
	for i := 0; i < reach && state != nil && state.outcome == PlanAborted; i++ {
		if (incident{state}).signature() == sign && state.time.Before(saved.time) {
			count++
		}
		state = state.previous
	}
	return count >= minLoop
}

// saysOf reports whether there is a result of some kind about a node, or about any.
func (saved *savedInput) saysOf(kind ObservationKind, node string) bool {
	return slices.ContainsFunc(saved.results, func(o Observation) bool { return o.Kind == kind && (node == "" || o.Node == node) })
}

// followLog takes from the logs what the nodes of this side did.
func (saved *savedInput) followLog(log clusterLog) {
	for _, event := range log {
		isOurs := saved.facts.nodes[event.Host] == "" || isPresent(saved.facts.nodes[event.Host])
		result, isFencing := fencingResult(event)
		switch {
		case !isOurs:
		case isFencing && awaitsFencing(saved.facts.nodes[event.Node]) || isFencing && saved.plansToFence(event.Node):
			saved.results, saved.end = append(saved.results, result), later(saved.end, event.time)
			if event.OK {
				saved.fenced[event.Node] = event.time
			}
		case event.Kind == logs.Ended:
			op := operationIn(event, saved.state)
			isRepeat := slices.ContainsFunc(saved.results, func(o Observation) bool {
				return o.Resource == op.service && o.Node == op.node && event.time.Sub(o.Time) < time.Second
			})
			saved.operations = append(saved.operations, op)
			if !op.ok && saved.next == nil && !isRepeat {
				text := string(op.action) + " of " + op.service + " on " + op.node + " " + event.Reason
				saved.results = append(saved.results, Observation{Kind: OperationFailed, Node: op.node, Resource: op.service, Text: text, Time: event.time, Amiss: true})
			}
		}
	}
}

func operationIn(event loggedEvent, state *recordedState) recordedOperation {
	op := recordedOperation{
		service: value.BaseName(event.Resource), node: cmp.Or(state.hosts[event.Node], event.Node),
		action: event.Operation, began: event.time.UnixMilli(), ok: event.OK || event.Kind == logs.Began,
	}
	if event.Kind == logs.Ended {
		op.ended = op.began
	}
	return op
}

func (saved *savedInput) decides(d Decision) bool {
	wanted := gist(d)
	return slices.ContainsFunc(saved.plan.decisions, func(other Decision) bool { return gist(other) == wanted })
}

// isDone reports whether a change was made, given what its service was in the next
// input, which is nil if there is none, and its operations in between.
func (saved *savedInput) isDone(d Decision, isService bool, after map[string]standing, operations []recordedOperation) bool {
	change := d.Change
	node := cmp.Or(change.To, change.From)
	if change.Verb == pengine.Stop {
		node = cmp.Or(change.From, change.To)
	}
	// The parts of a bundle are not services, and its nodes move with their containers.
	if !isService || change.Verb == pengine.Reload || saved.state.hosts[node] != "" || saved.next != nil && saved.next.state.hosts[node] != "" {
		return saved.next != nil && !saved.next.decides(d)
	}
	ran := func(actions ...model.Action) bool {
		return slices.ContainsFunc(operations, func(op recordedOperation) bool {
			return op.ok && op.node == node && slices.Contains(actions, op.action)
		})
	}
	_, isFenced := saved.fenced[node]
	isRepeated := slices.Contains([]pengine.Verb{pengine.Restart, pengine.Recover, pengine.Repromote}, change.Verb)
	switch {
	case change.Verb == pengine.Stop:
		return isFenced || ran(model.Stop) || after != nil && after[node] == isStopped
	case change.Verb == pengine.Demote:
		return isFenced || ran(model.Demote) || after[node] == isRunning
	case change.NextRole == model.Promoted:
		return ran(model.Promote) || !isRepeated && after[node] == isPromoted
	}
	return ran(model.Start, model.MigrateFrom, model.Promote) || !isRepeated && after[node] >= isRunning
}

// ended returns where the services are last known to be once a plan is over.
func (saved *savedInput) ended() serviceMap {
	switch {
	case saved.next != nil && (saved.next.isStatus || saved.outcome == PlanAborted):
		return saved.next.state.placements.byService()
	case saved.outcome == PlanCompleted:
		return saved.plan.after.byService()
	}
	known := saved.state.placements.byService()
	if saved.outcome == PlanEmpty {
		return known
	}
	for _, op := range saved.operations {
		standing, changes := op.leaves()
		if changes && known[op.service] != nil && !time.UnixMilli(op.ended).After(saved.end) {
			known[op.service][op.node] = standing
		}
	}
	for node := range saved.fenced {
		for _, nodes := range known {
			delete(nodes, node)
		}
	}
	return known
}

// leaves returns what an operation that has ended makes of its service on its node.
func (op recordedOperation) leaves() (after standing, changes bool) {
	switch {
	case !op.ok && op.action == model.Promote:
		return isRunning, true
	case !op.ok:
		return isInDoubt, true
	case op.action == model.Stop:
		return isStopped, true
	case op.action == model.Promote:
		return isPromoted, true
	}
	return isRunning, op.action == model.Start || op.action == model.MigrateFrom || op.action == model.Demote
}
