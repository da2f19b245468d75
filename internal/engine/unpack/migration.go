package unpack

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// entries is a resource's raw history on one end of a migration.
type entries []model.HistoryEntry

// only returns the entry that passes a test, or nil if none or several do.
func (es entries) only(test func(*model.HistoryEntry) bool) (found *model.HistoryEntry) {
	for i := range es {
		if test(&es[i]) {
			if found != nil {
				return nil
			}
			found = &es[i]
		}
	}
	return found
}

func (es entries) arrivalFrom(source string) *model.HistoryEntry {
	return es.only(func(e *model.HistoryEntry) bool { return e.Operation == model.MigrateFrom && e.MigrateSource == source })
}

func (es entries) departureTo(target string) *model.HistoryEntry {
	return es.only(func(e *model.HistoryEntry) bool { return e.Operation == model.MigrateTo && e.MigrateTarget == target })
}

// known reports whether any operation has finished.
func (es entries) known() bool {
	return slices.ContainsFunc(es, func(e model.HistoryEntry) bool { return e.Code != model.ExitPending && e.Code != model.NotRecorded })
}

// movedSince reports whether the resource was started, stopped or migrated later.
func (es entries) movedSince(since *model.HistoryEntry) bool {
	for i := range es {
		switch e := &es[i]; e.Operation {
		case model.Start, model.Stop, model.MigrateTo, model.MigrateFrom:
			if e != since && history.Compare(e, since) > 0 {
				return true
			}
		}
	}
	return false
}

// changedSince is like movedSince, but also counts being found stopped.
func (es entries) changedSince(since *model.HistoryEntry) bool {
	monitor := es.only(func(e *model.HistoryEntry) bool { return e.Operation == model.Monitor })
	return es.movedSince(since) ||
		monitor != nil && monitor.Status == model.ExecDone && monitor.Code == model.ExitNotRunning && history.Compare(monitor, since) > 0
}

// latest returns the other half of a migration if there is one, or else this half.
func latest(other, this *model.HistoryEntry) *model.HistoryEntry {
	if other != nil {
		return other
	}
	return this
}

func ifSucceeded(e *model.HistoryEntry) *model.HistoryEntry {
	if e != nil && history.Succeeded(e) {
		return e
	}
	return nil
}

// ends returns the histories on a migration's source and target, provided that
// the entry names both and was recorded on the right one.
func (rec *record) ends(e *model.HistoryEntry, recordedOn string) (source, target entries, ok bool) {
	if e.MigrateSource == "" || e.MigrateTarget == "" || !strings.EqualFold(recordedOn, rec.n.Name) {
		rec.Warn(model.InvalidValue, e.ID, "this migration on %s does not name its source and target correctly", rec.n.Name)
		return nil, nil, false
	}
	return rec.Record(e.MigrateSource, rec.r.Name), rec.Record(e.MigrateTarget, rec.r.Name), true
}

func (rec *record) onlineNode(name string) *sched.Node {
	if n := rec.NodeNamed(name); n != nil && n.Is(sched.Online) {
		return n
	}
	return nil
}

func (rec *record) leaveDangling() {
	facts := rec.Facts(rec.r)
	facts.Dangling = slices.Insert(facts.Dangling, 0, rec.n)
}

// migratedTo applies a successful migrate_to, which is only the first half.
func (rec *record) migratedTo(e *model.HistoryEntry) {
	source, target, ok := rec.ends(e, e.MigrateSource)
	if !ok {
		return
	}
	r, arrival := rec.r, target.arrivalFrom(e.MigrateSource)
	sourceMoved, targetChanged := source.movedSince(e), target.changedSince(latest(arrival, e))
	// Later history on both ends has overtaken it.
	if sourceMoved && (arrival != nil || targetChanged) {
		return
	}
	// It has arrived, and only the stop here is missing.
	if ifSucceeded(arrival) != nil {
		r.Role = sched.Stopped
		rec.leaveDangling()
		return
	}

	// It is on its way, or failed to arrive, and so may be on both nodes.
	r.Role = sched.Started
	destination := rec.onlineNode(e.MigrateTarget)
	arrivalFailed := arrival != nil && arrival.Status > model.ExecPending
	switch {
	case !arrivalFailed && destination != nil && !target.known():
		// The probe will tell.
	case destination != nil && !targetChanged:
		rec.addActive(r, destination, arrivalFailed)
		if origin := rec.onlineNode(e.MigrateSource); origin != nil && !arrivalFailed {
			r.MigrationSource, r.MigrationTarget = origin, destination
		}
	case arrivalFailed || !sourceMoved:
		r.Fail(sched.Cause{Kind: model.CauseBrokenMigration, Node: rec.n})
		r.Flags &^= sched.Migratable
	}
}

func (rec *record) failedMigratingTo(e *model.HistoryEntry) {
	source, target, ok := rec.ends(e, e.MigrateSource)
	if !ok {
		return
	}
	rec.r.Role = sched.Started
	if target.known() && !target.changedSince(latest(ifSucceeded(target.arrivalFrom(e.MigrateSource)), e)) {
		if destination := rec.onlineNode(e.MigrateTarget); destination != nil {
			rec.addActive(rec.r, destination, false)
		}
	} else if !source.movedSince(e) {
		rec.leaveDangling()
	}
}

func (rec *record) failedMigratingFrom(e *model.HistoryEntry) {
	source, _, ok := rec.ends(e, e.MigrateTarget)
	if !ok {
		return
	}
	rec.r.Role = sched.Started
	if source.known() && !source.changedSince(latest(ifSucceeded(source.departureTo(e.MigrateTarget)), e)) {
		if origin := rec.onlineNode(e.MigrateSource); origin != nil {
			rec.addActive(rec.r, origin, true)
		}
	}
}
