package unpack

import (
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// result is a history entry as the scheduler interprets it.
type result struct {
	*model.HistoryEntry
	status         model.ExecStatus
	code, expected model.ExitCode
	probe, expired bool
	// masked is set for a probe that shows only that the resource cannot run on
	// the node, which is no failure.
	masked bool
}

func affectsState(operation model.Action) bool {
	switch operation {
	case model.Monitor, model.Start, model.Stop, model.Promote, model.Demote, model.MigrateTo, model.MigrateFrom, "asyncmon":
		return true
	}
	return false
}

func (rec *record) apply(entry *model.HistoryEntry) {
	if entry.ID == "" || !affectsState(entry.Operation) {
		return
	}
	if entry.Status < model.ExecPending || entry.Status > model.ExecNoSecrets || entry.Status == model.ExecCancelled ||
		entry.Code < 0 || entry.Code > 255 {
		rec.Warn(model.InvalidValue, entry.ID, "this history entry on %s has no valid result, and is ignored", rec.n.Name)
		return
	}
	res := result{HistoryEntry: entry, status: entry.Status, code: entry.Code, expected: history.Expected(entry), probe: history.IsProbe(entry)}
	res.masked = res.probe && !rec.r.Is(sched.Bundled) &&
		(entry.Code == model.ExitInvalidParameter || entry.Code == model.ExitNotInstalled || entry.Status == model.ExecNotInstalled)
	res.expired = rec.expire(&res)
	rec.remap(&res)
	if res.expired {
		if dropped := rec.dropExpired(&res); dropped {
			return
		}
	}

	switch {
	case res.masked:
		rec.r.Role = sched.Stopped
		rec.listFailed(entry)
		banTarget(rec.r).BanFrom(rec.failureCause(entry), rec.n)
	case res.status == model.ExecPending:
		rec.applyPending(&res)
	case res.status == model.ExecDone:
		rec.applySuccess(&res, res.code)
	default:
		rec.applyFailure(&res)
	}
}

// banTarget returns what a failure bans: all instances, if they are alike.
func banTarget(r *sched.Resource) *sched.Resource {
	if r.Is(sched.Unique) {
		return r
	}
	return r.Outermost()
}

// remap judges a result against what was expected.
func (rec *record) remap(res *result) {
	r := rec.r
	// A degraded result is a success that is listed among the failures.
	if res.code == model.ExitDegraded || res.code == model.ExitDegradedPromoted {
		if res.code == model.ExitDegraded {
			res.code = model.ExitOK
		} else {
			res.code = model.ExitPromoted
		}
		if !res.expired {
			rec.listFailed(res.HistoryEntry)
		}
	}
	switch {
	case res.masked:
		res.status, res.code = model.ExecDone, model.ExitNotRunning
	case res.status == model.ExecNoFenceDevice || res.status == model.ExecNoSecrets:
		res.status = model.ExecHardError
		return
	case res.status != model.ExecDone && res.status != model.ExecError:
		return
	}

	// The agent ran. What it was expected to return is a success, and some codes
	// mean more than that.
	res.status = model.ExecError
	if res.code == res.expected {
		res.status = model.ExecDone
	}
	switch res.code {
	case model.ExitOK:
		if res.probe && res.expected == model.ExitNotRunning {
			res.status = model.ExecDone
		}
	case model.ExitNotRunning:
		if res.probe || res.expected == model.ExitNotRunning || !r.Is(sched.Managed) {
			res.status, rec.recovery = model.ExecDone, ignore
			r.Role, r.NextRole = sched.Stopped, sched.Unknown
		}
	case model.ExitPromoted:
		if res.probe {
			res.status = model.ExecDone
		}
		if !res.expired || res.expected == model.ExitPromoted {
			r.Role = sched.Promoted
		}
	case model.ExitFailedPromoted:
		res.status = model.ExecError
		if !res.expired {
			r.Role = sched.Promoted
		}
	case model.ExitNotConfigured:
		res.status = model.ExecFatalError
	case model.ExitUnimplemented, model.ExitInvalidParameter, model.ExitNoPermission, model.ExitNotInstalled:
		if res.code == model.ExitUnimplemented && res.Interval > 0 {
			res.status = model.ExecUnsupported
			break
		}
		res.status = model.ExecHardError
		if res.Operation == model.Stop && !res.expired && !rec.CanFence(rec.n) {
			r.Unmanage(sched.Blocked, rec.failureCause(res.HistoryEntry))
		}
	default:
		res.status = model.ExecError
	}
}

func makeActive(r *sched.Resource) {
	if r.Outermost().Is(sched.Promotable) {
		r.Role = sched.Unpromoted
	} else {
		r.Role = sched.Started
	}
}

func (rec *record) applySuccess(res *result, code model.ExitCode) {
	r, forgives := rec.r, true
	switch {
	case code == model.ExitNotInstalled:
		r.Role, forgives = sched.Stopped, false
	case code == model.ExitNotRunning:
	case res.Operation == model.Start, res.Operation == model.MigrateFrom:
		r.Role = sched.Started
	case res.Operation == model.Stop:
		r.Role = sched.Stopped
	case res.Operation == model.Promote:
		r.Role = sched.Promoted
	case res.Operation == model.Demote:
		r.Role, forgives = sched.Unpromoted, rec.recovery == demote
	case res.Operation == model.MigrateTo:
		rec.migratedTo(res.HistoryEntry)
		forgives = false
	default:
		forgives = res.Operation == model.Monitor && rec.lastFailure != nil && history.Key(rec.lastFailure) == history.Key(res.HistoryEntry)
		if r.Role < sched.Started {
			makeActive(r)
		}
	}

	// A success wipes out an earlier failure, unless the response to that outlasts a
	// restart.
	if !forgives {
		return
	}
	switch rec.recovery {
	case ban, stop, standby, fence:
	default:
		// This also erases a next role that another node's history has set.
		if rec.recovery != resetRemote || !r.Is(sched.Reconnects) {
			rec.recovery, r.NextRole = ignore, sched.Unknown
		}
	}
}

func (rec *record) applyPending(res *result) {
	r := rec.r
	if last := rec.lastFailure; last != nil && last.Operation == res.Operation && last.Interval == res.Interval &&
		max(last.Time, 0) >= max(res.Time, 0) {
		return // the operation has since failed
	}
	switch res.Operation {
	case model.Start:
		r.Flags |= sched.StartPending
		makeActive(r)
	case model.Promote:
		r.Role = sched.Promoted
	case model.MigrateTo:
		if target := rec.NodeNamed(res.MigrateTarget); target != nil && rec.n.Is(sched.Unclean) {
			rec.Require(r, ordering.Stop.Key(), target, sched.Cause{Kind: model.CauseBrokenMigration, Node: rec.n})
		}
	}
	if facts := rec.Facts(r); facts.Pending == "" && !res.probe {
		facts.Pending, facts.PendingNode = res.Operation, rec.n
		rec.anyPending = true
	}
}
