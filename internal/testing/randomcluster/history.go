package randomcluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// forgetHistory is a clean-up of one resource on one node.
func (g *generator) forgetHistory() {
	s := g.someState()
	s.History = without(g, s.History)
}

// copyHistory makes a resource do on one node what it does on another, which
// often leaves it active on both.
func (g *generator) copyHistory() {
	from, to := g.someState(), g.someState()
	if len(from.History) == 0 {
		return
	}
	record := pick(g, from.History...)
	record.Entries = slices.Clone(record.Entries)
	for i := range record.Entries {
		record.Entries[i].Node = to.Name
	}
	to.History = append(slices.DeleteFunc(to.History, func(h model.ResourceHistory) bool { return h.ID == record.ID }), record)
}

// spoilResult turns a result into a failure that an event could not inject.
func (g *generator) spoilResult() {
	s := g.someState()
	if len(s.History) == 0 {
		return
	}
	record := pick(g, s.History...)
	if len(record.Entries) == 0 {
		return
	}
	e := &record.Entries[g.IntN(len(record.Entries))]
	if g.chance(0.2) {
		e.CallID = model.NotRecorded // the node never answered
	}
	e.Code, e.ExitReason, e.ExecTime = g.failureCode(), pick(g, "", "it broke"), pick[int32](g, 0, 15, 20002)
	e.Status = pick(g, model.ExecDone, model.ExecDone, model.ExecTimedOut, model.ExecTimedOut, model.ExecError, model.ExecUnsupported,
		model.ExecHardError, model.ExecFatalError, model.ExecNotInstalled, model.ExecNotConnected, model.ExecInvalid, model.ExecNoSecrets)
	e.TransitionMagic = fmt.Sprintf("%d:%d;%s", e.Status, e.Code, e.TransitionKey)
}

// declareParams records what a real agent would have: which parameters need a
// restart to change, and which are private. The digests are right only for a
// resource that had none of either.
func (g *generator) declareParams(resource string) {
	const digestOfNothing = "f2317cad3d54cec5d7d7aa7d0bf35cf8"
	for _, s := range g.Status.Nodes {
		for _, record := range s.History {
			for i := range record.Entries {
				if e := &record.Entries[i]; record.ID == resource && e.Interval == 0 {
					e.RestartParams, e.RestartDigest = " state ", digestOfNothing
					e.SecureParams, e.SecureDigest = " passwd ", e.Digest
				}
			}
		}
	}
}

// interrupt runs the next transition up to one action, which either fails or
// has not finished yet.
func (g *generator) interrupt() {
	failure, ok := g.failureInTransition()
	if !ok {
		return
	}
	if g.chance(0.5) {
		g.advance(failure)
		return
	}
	failure.Code = model.ExitPending
	before := g.Status.Nodes
	g.advance(failure)
	for i := range g.Status.Nodes {
		if s := &g.Status.Nodes[i]; s.Name == failure.Node {
			s.Attributes = nil
			if i < len(before) {
				s.Attributes = before[i].Attributes // without the fail count
			}
			for k := range s.History {
				leavePending(&s.History[k])
			}
		}
	}
}

// leavePending turns failures with the code ExitPending into pending entries.
func leavePending(record *model.ResourceHistory) {
	var entries []model.HistoryEntry
	for _, e := range record.Entries {
		if e.Code == model.ExitPending {
			e.CallID, e.Status, e.ExitReason, e.TransitionMagic = model.NotRecorded, model.ExecPending, "", "-1:193;"+e.TransitionKey
			if strings.HasSuffix(e.ID, "_last_failure_0") {
				if e.Interval == 0 {
					continue // it has a twin
				}
				e.ID = e.Key
			}
		}
		entries = append(slices.DeleteFunc(entries, func(old model.HistoryEntry) bool { return old.ID == e.ID }), e)
	}
	record.Entries = entries
}

// failureInTransition picks an operation that will run after the events.
func (g *generator) failureInTransition(events ...model.Event) (model.OperationFailure, bool) {
	var failures []model.OperationFailure
	result := g.simulate(pengine.Execute, events...)
	for _, step := range result.Steps {
		switch a := result.Transition.Action(step.Action); a.Operation {
		case model.Start, model.Stop, model.Promote, model.Demote, model.MigrateTo, model.MigrateFrom, model.Monitor:
			// Monitors are so many that they would crowd out the rest.
			if a.Kind == pengine.ResourceAction && (a.Operation != model.Monitor || g.chance(0.25)) {
				failures = append(failures, model.OperationFailure{Resource: step.Name, Operation: a.Operation, Interval: a.Interval, Node: a.Node})
			}
		}
	}
	if len(failures) == 0 {
		return model.OperationFailure{}, false
	}
	failure := pick(g, failures...)
	failure.Code = g.failureCode()
	return failure, true
}
