package execute

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"

	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/transition"
	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

type executor struct {
	*state.World
	journal  *journal.Journal
	failures []model.OperationFailure
	referee  Referee
}

// perform carries out one action. Only fencing and agents leave a trace in the
// status. An action whose result cannot be recorded does not run.
func (e executor) perform(a *ordering.Action, ruling Ruling) (step Step, ran bool, err error) {
	step.Action = a
	switch kind, r := transition.KindOf(a), a.Resource; {
	case ruling == Withheld:
		return step, false, nil
	case kind == transition.ByAgent:
		return e.call(a, ruling)
	case ruling == Fails:
		step.Failed, step.Code = true, model.ExitError
	case kind == transition.ByNobody && r != nil:
		step.Name = r.HistoryName
	case r != nil:
		step.Name, _ = transition.PrimitiveIDs(r)
	case kind == transition.ByCluster && a.Task == ordering.Fence && !a.Is(ordering.Unfencing):
		n, err := e.journal.Node(a.Node.Name, a.Node.UUID)
		if err != nil {
			return step, false, err
		}
		n.SetDown()
	}
	return step, true, nil
}

// recordedName returns the name that a resource's actions go by, and the name
// that new history for it gets. An instance goes by its primitive's name only if
// some instance already has history under that.
func (e executor) recordedName(r *sched.Resource) (name, id string) {
	id, long := transition.PrimitiveIDs(r)
	if long != "" && r.HistoryName != id && e.Find(id) == nil && e.Find(long) != nil {
		return long, id
	}
	return id, id
}

func (e executor) call(a *ordering.Action, ruling Ruling) (step Step, ran bool, err error) {
	r := a.Resource
	name, id := e.recordedName(r)
	step = Step{Action: a, Name: name}
	if a.Task == ordering.Delete {
		return step, true, nil
	}

	nodeID := a.Node.UUID
	if transition.Router(a) != nil {
		nodeID = a.Node.Name
	}
	n, err := e.journal.Node(a.Node.Name, nodeID)
	if err != nil {
		return step, false, err
	}
	position := n.Find(name)
	if position < 0 && name != id {
		position = n.Find(id)
	}
	// A real node has one history for all instances, whichever number an old release gave it.
	if position < 0 && e.referee != nil && !r.Is(sched.Unique) {
		position = slices.IndexFunc(n.State().History, func(h model.ResourceHistory) bool { return value.BaseName(h.ID) == r.ConfigName })
	}
	if position < 0 {
		if position, err = n.Begin(id, e.Def(r).Agent); err != nil {
			e.Warn(model.InvalidValue, r.ConfigName, "the transition is aborted: %v", err)
			return step, false, nil
		}
	}

	result := e.expectedResult(a, id)
	failure, fails := e.failureOf(result, name, a.Node)
	if !fails && (ruling == Fails || ruling == TimesOut) {
		failure, fails = model.OperationFailure{Code: model.ExitError}, true
		result.TimedOut = ruling == TimesOut && a.Task != ordering.Notify
	}
	if fails {
		step.Failed, step.Code, result.Code = true, failure.Code, failure.Code
		counted := result
		if strings.EqualFold(failure.Resource, name) {
			counted.Resource = name
		}
		step.Updates = e.count(n, counted)
	}
	if a.Task == ordering.Notify {
		result.Code = model.ExitOK // a notification cannot fail
	}
	if e.referee == nil {
		n.Record(position, result)
		return step, true, nil
	}
	n.Supersede(position, result, func(params string) string {
		scope := digest.Scope{}
		if params != "" {
			scope = digest.Scope{Kind: digest.Restart, List: params}
		}
		return e.Digest(r, e.Call(a), a.Node, scope)
	})
	return step, true, nil
}

// count raises the fail count for a result.
func (e executor) count(n journal.Node, result journal.Result) []journal.Update {
	fatal := e.FailureIsFatal(result.Operation)
	switch probe := result.Operation == model.Monitor && result.Interval == 0; {
	case e.referee == nil, probe, result.Code == result.Expected:
		return n.CountFailure(result, fatal)
	case fatal:
		return n.CountMore(result, model.Infinity)
	}
	return n.CountMore(result, 1)
}

func (e executor) expectedResult(a *ordering.Action, id string) journal.Result {
	expected, _ := transition.Expected(a)
	meta := e.ExtraOf(a).Meta
	result := journal.Result{
		Resource: id, Operation: e.Graph.Name(a), Interval: model.Millis(a.Key.Interval),
		Code: expected, Expected: expected, ExitReason: "User-injected result",
		Digest:        e.Digest(a.Resource, e.Call(a), a.Node, digest.Scope{Kind: digest.Recorded}),
		MigrateSource: meta.Get("migrate_source"), MigrateTarget: meta.Get("migrate_target"),
	}
	if a.Task == ordering.Notify {
		result.ID = e.Graph.KeyText(id, a.Key)
	}
	return result
}

func (e executor) failureOf(result journal.Result, name string, n *sched.Node) (model.OperationFailure, bool) {
	for _, f := range e.failures {
		if (strings.EqualFold(f.Resource, name) || strings.EqualFold(f.Resource, result.Resource)) && f.Interval == result.Interval &&
			strings.EqualFold(string(f.Operation), string(result.Operation)) && strings.EqualFold(f.Node, n.Name) {
			return f, true
		}
	}
	return model.OperationFailure{}, false
}
