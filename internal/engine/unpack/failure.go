package unpack

import (
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// response is a way to recover from a failure. Each is more severe than the one
// before.
type response uint8

const (
	ignore response = iota
	demote
	restart
	resetRemote
	restartLauncher
	ban
	block
	stop
	standby
	fence
)

func (r response) String() string {
	return [...]string{"ignore", "demote", "restart", "reset-remote", "restart-container", "migrate", "block", "stop", "standby", "fence"}[r]
}

func (rec *record) failureCause(entry *model.HistoryEntry) sched.Cause {
	return sched.Cause{Kind: model.CauseFailedOperation, Name: history.Key(entry), Value: strconv.Itoa(int(entry.Code)), Resource: rec.r, Node: rec.n}
}

func (rec *record) responseCause() sched.Cause { return rec.causeOf(rec.recovery, rec.blame) }

func (rec *record) causeOf(policy response, entry *model.HistoryEntry) sched.Cause {
	return sched.Cause{Kind: model.CauseFailureResponse, Name: history.Key(entry), Value: policy.String(), Resource: rec.r, Node: rec.n}
}

// responseTo returns what is configured, or implied, for a failed operation.
func (rec *record) responseTo(res *result) response {
	r := rec.r
	connectionLost := rec.remoteNodeOf(r) != nil && !res.probe && res.Operation != model.Start
	onFail := strings.ToLower(rec.ActionMeta(r, config.Call{Name: res.Operation, Every: res.Interval}, rec.n).Get("on-fail"))
	if onFail == "nothing" {
		onFail = ignore.String()
	}

	// What is configured wins, except for the lost connection of an unmanaged node.
	// Two of the responses cannot be configured.
	for configured := ignore; configured <= fence && (!connectionLost || r.Is(sched.Managed)); configured++ {
		switch {
		case onFail != configured.String(), configured == resetRemote, configured == restartLauncher:
		case configured == fence && !rec.Fencing:
			return stop
		default:
			return configured
		}
	}
	switch {
	case r.Launcher != nil:
		return restartLauncher
	case connectionLost && r.Is(sched.Managed):
		return resetRemote
	case connectionLost:
		return stop
	case res.Operation == model.Stop && rec.Fencing:
		return fence
	case res.Operation == model.Stop:
		return block
	}
	return restart
}

func (rec *record) applyFailure(res *result) {
	r, n := rec.r, rec.n
	policy, cause := rec.responseTo(res), rec.failureCause(res.HistoryEntry)
	if res.status == model.ExecNotInstalled {
		if policy == ignore {
			rec.recovery, rec.blame = ban, res.HistoryEntry
		}
		banTarget(r).BanFrom(cause, n)
		rec.countFailure(res, policy)
		return
	}
	if c := n.Connection; res.status == model.ExecNotConnected && c != nil && c.Is(sched.Managed) {
		c.Fail(cause)
	}

	// An ignored failure counts as the success that was expected. So does a failed
	// stop that the launcher's restart will complete.
	if policy == ignore || policy == restartLauncher && res.Operation == model.Stop {
		rec.applySuccess(res, res.expected)
		r.Flags |= sched.IgnoreFailure
		rec.listFailed(res.HistoryEntry)
		if policy == restartLauncher && rec.recovery <= restart {
			rec.recovery, rec.blame = restartLauncher, res.HistoryEntry
		}
		return
	}
	rec.countFailure(res, policy)
	switch res.status {
	case model.ExecHardError:
		banTarget(r).BanFrom(cause, n)
	case model.ExecFatalError:
		banTarget(r).BanFrom(cause, rec.Nodes...)
	}
}

// countFailure applies a failure that is not ignored.
func (rec *record) countFailure(res *result, policy response) {
	r, entry := rec.r, res.HistoryEntry
	cause := rec.causeOf(policy, entry)
	rec.lastFailure = entry
	if rec.Symmetric || res.code != model.ExitNotInstalled {
		rec.listFailed(entry)
	}
	if policy > rec.recovery {
		rec.recovery, rec.blame = policy, entry
	}

	// The failed operation says what role the resource may be in.
	switch res.Operation {
	case model.Stop:
		r.BanFrom(rec.failureCause(entry), rec.n)
	case model.MigrateTo:
		rec.failedMigratingTo(entry)
	case model.MigrateFrom:
		rec.failedMigratingFrom(entry)
	case model.Promote:
		r.Role = sched.Promoted
	case model.Demote:
		switch {
		case policy == block:
			r.Role = sched.Promoted
			r.SetNextRole(sched.Stopped, cause)
		case res.code == model.ExitNotRunning:
			r.Role = sched.Stopped
		default:
			r.Role = sched.Unpromoted
		}
	}
	if res.probe && res.code == model.ExitNotInstalled {
		r.Role = sched.Stopped
	} else if r.Role < sched.Started {
		makeActive(r) // even after "not running", it must be stopped properly
	}

	switch {
	case policy == stop, policy == resetRemote && r.Is(sched.Reconnects):
		r.SetNextRole(max(r.NextRole, sched.Stopped), cause)
		if clone := r.Outermost(); clone.AnonymousClone() {
			r = clone
		}
		rec.banAll(r, cause)
	case res.Operation == model.Promote:
		r.SetNextRole(max(r.NextRole, sched.Unpromoted), cause)
	}
}

// banAll replaces a resource's own table by one that bans every node.
func (u *reader) banAll(r *sched.Resource, cause sched.Cause) {
	r.Allowed.Clear()
	for _, n := range u.Nodes {
		r.Allowed.Set(n, -model.Infinity, cause)
	}
}
