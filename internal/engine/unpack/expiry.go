package unpack

import (
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// expire reports whether a result is too old to count. On the way it has the
// fail count cleared if that has expired, or the parameters have since changed.
func (rec *record) expire(res *result) bool {
	if res.Status == model.ExecNotInstalled {
		return false
	}
	expired, clears := rec.timedOut(res)
	cause := sched.Cause{Kind: model.CauseExpiredFailure, Node: rec.n}
	if !expired && history.IsFailure(res.HistoryEntry) && (res.Operation == model.Start || res.Operation == model.Monitor) {
		if rec.Def(rec.r).LateAddress {
			failure := state.Failure{Resource: rec.r, Node: rec.n, Entry: res.HistoryEntry}
			rec.Deferred = append(rec.Deferred, state.Check{Failure: failure, LastFailure: true})
		} else if rec.Compare(rec.r, rec.n, res.HistoryEntry) >= state.Changed {
			clears, cause.Kind = true, model.CauseDefinitionChanged
		}
	}
	if clears {
		clearing := rec.ClearFailures(rec.r, rec.n, cause)
		if remote := rec.awaitsReconnection(); remote != nil {
			rec.Graph.Link(rec.Fence(remote, rec.FenceAction, false, sched.FenceReason{}), clearing, ordering.FirstImpliesThen)
		}
	}
	if expired && res.probe {
		switch res.Code {
		case model.ExitOK, model.ExitNotRunning, model.ExitPromoted, model.ExitDegraded, model.ExitDegradedPromoted:
			return false // what a probe found stays true
		}
	}
	return expired
}

// awaitsReconnection returns the node of a connection with a reconnect
// interval, which must be fenced before it is tried again, or nil.
func (rec *record) awaitsReconnection() *sched.Node {
	if !rec.Fencing || !rec.r.Is(sched.Reconnects) {
		return nil
	}
	return rec.NodeNamed(rec.r.Name)
}

func (rec *record) timedOut(res *result) (expired, clears bool) {
	timeout := rec.FailureTimeout(rec.r)
	if timeout == 0 || res.Time < 0 {
		return false, false
	}
	expired = rec.Now.Unix() >= res.Time+timeout
	// A lost connection is not tried again until its node has been fenced.
	if remote := rec.awaitsReconnection(); remote != nil && res.Operation == model.Monitor && res.Interval > 0 && !remote.Is(sched.Fenced) {
		expired = false
	}
	count := rec.FailCount(rec.r, rec.n, res.HistoryEntry)
	if count.Effective != 0 {
		rec.OfferRecheck(count.Last + timeout + 1)
	}
	switch {
	case !expired || count.Effective != 0:
		return false, false
	case count.Raw != 0:
		return true, true
	}
	return true, history.IsFailure(res.HistoryEntry) && rec.r.Is(sched.Reconnects)
}

// dropExpired reports whether an expired result is done with.
func (rec *record) dropExpired(res *result) bool {
	switch {
	case res.masked && res.Code != res.expected:
		rec.r.Role = sched.Unknown // so that it is probed again
	case res.code == res.expected:
		return false
	case res.Interval == 0:
	case rec.n.Clean():
		rec.MarkStale(res.HistoryEntry)
	default:
		return false
	}
	return true
}
