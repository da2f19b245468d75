package rebuild

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// historyOf returns a record of each resource that has been on a node or, if that is
// online, could be.
func (b *builder) historyOf(n *node) (records []model.ResourceHistory) {
	for _, r := range slices.Concat(b.primitives, n.orphans) {
		shown := n.records[r]
		if shown == nil && (!n.shown.Online || !isProbed(r, n.Node)) {
			continue
		}
		if shown == nil {
			shown = &record{resource: r}
		}
		w := &writer{builder: b, record: shown, node: n}
		w.ID, w.Agent = historyName(r), b.tree.Def(r).Agent
		w.write()
		records = append(records, w.ResourceHistory)
	}
	return records
}

// isProbed reports whether a node would be asked about a resource.
func isProbed(r *sched.Resource, n *sched.Node) bool {
	isInner := r.Is(sched.Bundled) && r.Parent.Kind == sched.Clone
	if launcher := n.Launcher(); launcher != nil && launcher.Is(sched.Bundled) {
		return isInner && launcher.Inner != nil && historyName(launcher.Inner) == historyName(r)
	}
	return !isInner && (!n.Is(sched.Remote) || !r.Is(sched.Connection|sched.FenceDevice))
}

// writer writes the history of one resource on one node, oldest entry first.
type writer struct {
	*builder
	*record
	node *node
	model.ResourceHistory
}

func (w *writer) write() {
	past := w.failures
	var current *status.Failure
	if last := len(past) - 1; w.isActive() && w.shown.Failed && last >= 0 {
		past, current = past[:last], &past[last]
	}
	for i := range past {
		w.fail(past[i], i == len(w.failures)-1)
	}
	switch {
	case w.isActive():
		w.writeActive(current)
	case len(past) == 0:
		w.succeed(w.ID+"_last_0", model.Monitor, 0, model.ExitNotRunning)
		w.writeMonitors(sched.Stopped)
	case !isMasked(past[len(past)-1]):
		w.succeed(w.ID+"_last_0", model.Stop, 0, model.ExitOK)
		w.writeMonitors(sched.Stopped)
	}
	if w.shown != nil && w.shown.Locked {
		w.ShutdownLock = max(w.clock.Unix(), 1)
	}
}

// isMasked reports whether a failure is a probe that could not run, after which
// there is nothing to stop.
func isMasked(f status.Failure) bool {
	return f.IsProbe() && (f.Code == model.ExitInvalidParameter || f.Code == model.ExitNotInstalled || f.Status == model.ExecNotInstalled)
}

// writeActive writes how a resource got its role, and then what has failed or is under way.
func (w *writer) writeActive(failure *status.Failure) {
	last := w.shown.Pending
	if failure != nil {
		last = failure.Operation
	}
	role, operation := sched.Started, model.Start
	switch {
	case last == model.Demote, w.shown.Role == model.Promoted && last != model.Promote:
		role, operation = sched.Promoted, model.Promote
	case w.resource.Outermost().Is(sched.Promotable):
		role = sched.Unpromoted
	}
	switch {
	case last == model.Start, failure != nil && failure.IsProbe():
	case last == "" || last == model.Monitor:
		w.succeed(w.ID+"_last_0", operation, 0, model.ExitOK)
		w.writeMonitors(role)
	default:
		w.succeed(value.OperationKey(w.ID, operation, 0), operation, 0, model.ExitOK)
	}
	if failure != nil {
		w.fail(*failure, true)
	}
	if w.shown.Pending != "" {
		w.begin(w.shown.Pending, role)
	}
}

// monitors returns the recurring operations of a role.
func (b *builder) monitors(r *sched.Resource, role sched.Role) []config.Operation {
	return slices.DeleteFunc(slices.Clone(b.tree.Def(r).Operations), func(op config.Operation) bool {
		isForRole := op.ForRole == role || op.ForRole == sched.Unknown && (role == sched.Started || role == sched.Unpromoted)
		return !op.Recurs || !isForRole
	})
}

func (w *writer) writeMonitors(role sched.Role) {
	if !w.node.shown.Online && role == sched.Stopped || w.resource.Is(sched.Maintenance) || w.node.shown.Maintenance {
		return
	}
	for _, op := range w.monitors(w.resource, role) {
		w.succeed(value.OperationKey(w.ID, op.Name, op.Every), op.Name, op.Every, expectedIn(role))
	}
}

// expectedIn returns what a monitor finds in a role.
func expectedIn(role sched.Role) model.ExitCode {
	switch role {
	case sched.Promoted:
		return model.ExitPromoted
	case sched.Stopped:
		return model.ExitNotRunning
	}
	return model.ExitOK
}

// succeed adds an entry for an operation that did as expected, and returns it.
func (w *writer) succeed(id string, operation model.Action, interval model.Millis, expected model.ExitCode) *model.HistoryEntry {
	call := len(w.Entries) + 1
	key := fmt.Sprintf("%d:%[1]d:%d:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", call, expected)
	w.Entries = append(w.Entries, model.HistoryEntry{
		ID: id, Key: value.OperationKey(w.ID, operation, interval), Operation: operation, Interval: interval,
		Node: w.node.Name, CallID: int32(call), Time: max(w.clock.Unix(), model.NotRecorded), FeatureSet: config.FeatureSet,
		TransitionKey: key, Digest: w.tree.Digest(w.resource, config.Call{Name: operation, Every: interval}, w.node.Node, digest.Scope{}),
	})
	entry := &w.Entries[call-1]
	setResult(entry, model.ExecDone, expected)
	return entry
}

func setResult(entry *model.HistoryEntry, outcome model.ExecStatus, code model.ExitCode) {
	entry.Status, entry.Code = outcome, code
	entry.TransitionMagic = fmt.Sprintf("%d:%d;%s", outcome, code, entry.TransitionKey)
}

// fail adds an entry for a failure.
func (w *writer) fail(f status.Failure, isLatest bool) {
	expected := model.ExitOK
	if op := w.tree.Def(w.resource).Operation(f.Operation, f.Interval, true); op != nil && f.Interval > 0 {
		expected = expectedIn(op.ForRole)
	} else if f.IsProbe() {
		expected = model.ExitNotRunning
	}
	id := w.ID + history.FailureSuffix
	if !isLatest {
		id = fmt.Sprintf("%s_failure_%d", w.ID, len(w.Entries)+1)
	}
	entry := w.succeed(id, f.Operation, f.Interval, expected)
	setResult(entry, f.Status, f.Code)
	entry.ExitReason = f.Reason
	if !f.Time.IsZero() {
		entry.Time = w.seconds(f.Time)
	}
}

// begin adds an entry for an operation that is under way. It has the ID that its
// result will have, so that the result takes its place.
func (w *writer) begin(operation model.Action, role sched.Role) {
	id, interval, expected := w.ID+"_last_0", model.Millis(0), model.ExitOK
	if operation == model.Monitor {
		monitors := w.monitors(w.resource, role)
		if len(monitors) == 0 {
			return
		}
		interval, expected = monitors[0].Every, expectedIn(role)
		id = value.OperationKey(w.ID, operation, interval)
	}
	entry := *w.succeed(id, operation, interval, expected)
	setResult(&entry, model.ExecPending, model.ExitPending)
	entry.CallID = model.NotRecorded
	w.Entries = append(slices.DeleteFunc(w.Entries, func(e model.HistoryEntry) bool { return e.ID == id }), entry)
}
