package unpack

import (
	"strings"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// record is the reading of one resource's history on one node.
type record struct {
	*reader
	r *sched.Resource
	n *sched.Node
	// recovery is the most severe response called for so far, and blame is why.
	recovery    response
	blame       *model.HistoryEntry
	lastFailure *model.HistoryEntry
}

func (u *reader) readHistory(n *sched.Node, s *model.NodeState, outlines []state.Outline) {
	launched := false
	// Expiry can act even on an idle history, but only through a fail count.
	mayExpire := u.HasFailures(n)
	for i, outline := range outlines {
		h := &s.History[i]
		if h.ID == "" || len(h.Entries) == 0 && !u.ShutdownLock {
			continue
		}
		r := u.resourceFor(h, outline, n)
		if r == nil {
			if len(h.Entries) == 0 {
				continue
			}
			r = u.addOrphan(h)
		}
		rec := record{reader: u, r: r, n: n}
		rec.read(h, outline.Idle && (!mayExpire || u.FailureTimeout(r) == 0))
		launched = launched || u.launchedOrphan(r)
	}
	if launched {
		u.linkOrphans(s.History)
	}
}

func (rec *record) read(h *model.ResourceHistory, idle bool) {
	r := rec.r
	if rec.ShutdownLock && h.ShutdownLock != 0 {
		rec.readLock(h.ShutdownLock)
	}
	elsewhere := r.Role
	if idle {
		r.Role, r.NextRole = sched.Stopped, sched.Unknown // all that its one entry would do
	} else {
		rec.readEntries(h)
	}
	rec.conclude()

	if target := rec.Def(r).TargetRole; target != sched.Unknown && (r.NextRole == sched.Unknown || r.NextRole > target) {
		r.SetNextRole(target, sched.Cause{Kind: model.CauseTargetRole, Resource: r})
	}
	r.Role = max(r.Role, elsewhere)
}

func (rec *record) readEntries(h *model.ResourceHistory) {
	rec.r.Role = sched.Unknown
	rec.sorted = history.Sorted(rec.sorted, h)
	for _, entry := range rec.sorted {
		rec.apply(entry)
	}
	if rec.n.Is(sched.Online) && !rec.StatusOnly {
		rec.noteRecurring()
	}
}

func (rec *record) readLock(since int64) {
	if limit := value.Seconds(rec.ShutdownLockLimit); limit > 0 && rec.Now.Unix() > since+limit {
		rec.Require(rec.r, ordering.ClearHistory.Key(), rec.n, sched.Cause{Kind: model.CauseShutdownLock, Node: rec.n})
		return
	}
	facts := rec.Facts(rec.r)
	facts.LockNode, facts.LockTime = rec.n, since
}

// noteRecurring makes an optional action for each recurring operation that is
// running. Its existence is how planning knows.
func (rec *record) noteRecurring() {
	first := -1
	for i, entry := range rec.sorted {
		if entry.Interval <= 0 || entry.Status == model.ExecPending {
			continue
		}
		// Only what began since the last start and stop is still running.
		if first < 0 {
			start, stop := history.Span(rec.sorted)
			first = max(start, 0)
			if start < stop {
				first = stop + 1
			}
		}
		if i >= first {
			rec.Want(rec.r, rec.KeyOf(entry), rec.n)
		}
	}
}

// conclude acts on what the entries have shown.
func (rec *record) conclude() {
	r, n := rec.r, rec.n
	// What is known of an instance is known of its anonymous ancestors.
	if r.Role != sched.Unknown {
		for known := r; known != nil; known = known.Parent {
			known.Known.Add(n)
			if known.Is(sched.Unique) {
				break
			}
		}
	}
	running := r.Role > sched.Stopped
	if running && r.Is(sched.Managed) && !n.Is(sched.Online|sched.NodeMaintenance) {
		rec.foundOnLostNode()
	}

	failed := rec.recovery != ignore
	if n.Is(sched.Unclean) {
		rec.recovery = ignore // fencing will take care of it
	}
	if rec.recovery != ignore {
		rec.recover(running)
	}
	if r.Is(sched.Connection) && r.Is(sched.Failed) {
		if remote := rec.NodeNamed(r.Name); remote != nil && remote.Is(sched.Unclean) {
			remote.Flags |= sched.Seen // so that reconnecting does not spare it
		}
	}

	switch {
	case running:
		rec.addActive(r, n, failed)
		if rec.recovery == demote || rec.recovery == block {
			r.Flags |= sched.Failed
			r.Trace.Note(sched.AboutFailure, rec.responseCause())
		} else if rec.recovery != ignore {
			r.Fail(rec.responseCause())
		}
	case strings.Contains(r.HistoryName, ":"):
		r.HistoryName = ""
	default:
		if stop := rec.Graph.Find(r, ordering.Stop.Key(), n); stop != nil {
			stop.Flags |= ordering.Optional
		}
	}

	// A migration's source may have stopped while its target runs.
	if r.Role == sched.Stopped && r.MigrationSource == n && len(r.Active) > 0 {
		r.Role = sched.Started
	}
}

func (rec *record) foundOnLostNode() {
	r, n := rec.r, rec.n
	cause := sched.Cause{Kind: model.CauseActiveOnLostNode, Resource: r, Node: n}
	switch {
	case n.Guest():
		r.Fail(cause)
		rec.MarkForFencing(n, sched.FenceReason{}, cause)
	case !rec.Fencing:
	case n.Is(sched.Remote) && n.Connection != nil && !n.Connection.Is(sched.Failed):
		n.Flags &^= sched.Seen
		rec.MarkForFencing(n, sched.FenceReason{Condition: sched.ResourceActiveOnRemote, Resource: r}, cause)
	case !n.Is(sched.Unclean) || n.Is(sched.Remote):
		rec.MarkForFencing(n, sched.FenceReason{Condition: sched.ResourcePresumedActive, Resource: r}, cause)
	}
}

func (rec *record) recover(running bool) {
	r, n, cause := rec.r, rec.n, rec.responseCause()
	stopIfRunning := func() {
		if running {
			rec.Require(r, ordering.Stop.Key(), n, cause)
		}
	}
	switch rec.recovery {
	case demote:
		r.Flags |= sched.Failed
		rec.Require(r, ordering.Demote.Key(), n, cause)
	case restart:
		stopIfRunning()
	case resetRemote:
		r.Fail(cause)
		if remote := rec.remoteNodeOf(r); rec.Fencing && remote != nil && !remote.Is(sched.Fenced) {
			rec.MarkForFencing(remote, sched.FenceReason{Condition: sched.UnrecoverableConnection}, cause)
		}
		stopIfRunning()
		if r.Is(sched.Reconnects) {
			r.SetNextRole(sched.Stopped, cause)
		}
	case restartLauncher:
		r.Fail(cause)
		switch {
		case r.Launcher == nil:
			stopIfRunning()
		case r.Is(sched.Bundled):
			// A bundle's connection need not be on its container's node.
			rec.failedContainers = append(rec.failedContainers, r.Launcher)
		default:
			rec.Require(r.Launcher, ordering.Stop.Key(), n, cause)
		}
	case ban:
		r.BanFrom(cause, n)
	case block:
		r.Unmanage(sched.Blocked, cause)
	case stop:
		r.SetNextRole(sched.Stopped, cause)
	case standby:
		n.Mark(sched.Standby|sched.StandbyOnFail, cause)
	case fence:
		rec.MarkForFencing(n, sched.FenceReason{Condition: sched.ResourceFailed, Resource: r}, cause)
	}
}

// remoteNodeOf returns the node that a resource connects, unless it is a guest.
func (u *reader) remoteNodeOf(r *sched.Resource) *sched.Node {
	if r.Is(sched.Connection) {
		if n := u.NodeNamed(r.Name); n != nil && n.Is(sched.Remote) && !n.Guest() {
			return n
		}
	}
	return nil
}

type listedFailure struct {
	key  string
	node *sched.Node
}

// listFailed adds an entry to those that the status shows as failed.
func (rec *record) listFailed(entry *model.HistoryEntry) {
	key := listedFailure{history.Key(entry), rec.n}
	if !rec.n.Is(sched.Online) || rec.listed[key] {
		return
	}
	if rec.listed == nil {
		rec.listed = map[listedFailure]bool{}
	}
	rec.listed[key] = true
	rec.Failures = append(rec.Failures, state.Failure{Resource: rec.r, Node: rec.n, Entry: entry})
}
