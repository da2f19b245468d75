package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// whyFailed tells why r counts as failed.
func (d *diagnosis) whyFailed(r *sched.Resource) []*reason {
	return d.reasonsForAll(notes(r.Trace, sched.AboutFailure), r)
}

// failedEntry returns the latest failure of r that a node has recorded, of the
// operation with a key unless that is empty. Without one, the entry is blank.
func (d *diagnosis) failedEntry(r *sched.Resource, n *sched.Node, key string) *model.HistoryEntry {
	found := &model.HistoryEntry{Time: model.NotRecorded}
	for _, s := range d.w.Status.Nodes {
		if !strings.EqualFold(s.Name, n.Name) && s.ID != n.UUID {
			continue
		}
		for _, record := range s.History {
			if record.ID != r.Name && (r.Is(sched.Unique) || value.BaseName(record.ID) != r.ConfigName) {
				continue
			}
			for i := range record.Entries {
				entry := &record.Entries[i]
				failing := entry.Status > model.ExecDone || entry.Status == model.ExecDone && entry.Code != history.Expected(entry)
				if key == "" && history.IsFailure(entry) && failing || history.Key(entry) == key && (found.ID == "" || failing && entry.Time >= found.Time) {
					found = entry
				}
			}
		}
	}
	return found
}

func operationOf(entry *model.HistoryEntry) string {
	if history.IsProbe(entry) {
		return "probe"
	}
	return cmp.Or(string(entry.Operation), "operation")
}

// outcomeOf returns what an operation came to, such as "timed out".
func outcomeOf(entry *model.HistoryEntry) string {
	switch entry.Status {
	case model.ExecTimedOut:
		return "timed out"
	case model.ExecNotInstalled:
		return "the agent is not installed"
	case model.ExecNotConnected:
		return "the node was not connected"
	case model.ExecNoFenceDevice:
		return "no fence device"
	case model.ExecNoSecrets:
		return "its secrets are missing"
	case model.ExecUnsupported:
		return "not supported"
	}
	words := [...]string{"running", "error", "invalid parameter", "unimplemented", "insufficient privileges", "not installed",
		"not configured", "not running", "promoted", "failed while promoted"}
	if entry.Code < 0 || int(entry.Code) >= len(words) {
		return fmt.Sprintf("exit code %d", entry.Code)
	}
	return fmt.Sprintf("exit code %d, %s", entry.Code, words[entry.Code])
}

// failureReason puts a failed operation into words, with what the cluster makes of it.
// The nodes are those it bears on.
func (d *diagnosis) failureReason(c sched.Cause, nodes []*sched.Node) *reason {
	r, entry := c.Resource, d.failedEntry(c.Resource, c.Node, c.Name)
	fatal := entry.Code == model.ExitNotConfigured || entry.Status == model.ExecFatalError
	if c.Kind == model.CauseFailureResponse || fatal {
		nodes = one(c.Node)
	}
	outcome := outcomeOf(entry)
	for _, n := range nodes {
		if other := outcomeOf(d.failedEntry(r, n, c.Name)); !strings.Contains(outcome, other) {
			outcome += "; " + other
		}
	}
	said := fact(c.Kind, r, nodes, "the %s of %s failed on %s (%s)", operationOf(entry), nameOf(r), listNodes(nodes), outcome)
	if entry.Operation == "asyncmon" { // what crm_resource --fail records
		said.Text = nameOf(r) + " was reported to have failed on " + listNodes(nodes)
	}
	said.event = operationOf(entry) + " " + nameOf(r) + " " + listNodes(nodes)
	d.addCircumstances(said, r, entry)
	stopFailed := entry.Operation == model.Stop
	if c.Kind == model.CauseFailureResponse {
		d.addResponse(said, c, stopFailed)
	}
	switch {
	case c.Kind == model.CauseFailureResponse && (stopFailed || !isHard(entry) && !fatal):
	case fatal:
		said.detail("That result means that its configuration is wrong, so it bans every node until the failure is cleaned up.")
	case stopFailed && !d.w.Fencing:
		d.addResponse(said, sched.Cause{Value: "block", Resource: r}, true)
	case stopFailed:
		said.detail("A failed stop bans the node.")
	case entry.Status != model.ExecNotConnected:
		said.detail("That result bans the node until the failure is cleaned up.")
	}
	if advice := d.probeAdvice(r, c.Node); advice != "" && history.IsProbe(entry) {
		return said.detail("%s", advice) // after a cleanup it would only fail again
	}
	if slices.ContainsFunc(d.actions(r, ordering.ClearFailures), func(a *ordering.Action) bool { return a.Scheduled() && a.Node == c.Node }) {
		said.detail("This transition clears the failure, since it has expired or the parameters have changed.")
	}
	return said.mendedBy(func() []remedy { return d.mender().cleanUp(r, nodes) })
}

// isHard reports whether a result bans its node, whatever the fail count.
func isHard(entry *model.HistoryEntry) bool {
	return entry.Status == model.ExecNotInstalled || model.ExitInvalidParameter <= entry.Code && entry.Code <= model.ExitNotInstalled
}

// addCircumstances adds what a failed operation has left behind, beyond its result.
func (d *diagnosis) addCircumstances(said *reason, r *sched.Resource, entry *model.HistoryEntry) {
	if entry.Status == model.ExecTimedOut {
		limit := outage.Timeout(d.w, r, config.Call{Name: entry.Operation, Every: entry.Interval}, nil)
		said.detail("The timeout of its %s is %gs: raise that if it is merely slow.", operationOf(entry), limit.Seconds())
	}
	if entry.Status == model.ExecNotInstalled || entry.Code == model.ExitNotInstalled {
		said.detail("Install what it needs there or, if it does not belong there, ban it with resource-discovery=never.")
	}
	// A simulation signs the results that it makes up, as crm_simulate does. No agent said that.
	isMadeUp := slices.Contains(words("User-injected result", "Simulated action result", "Simulated failure"), entry.ExitReason)
	if entry.ExitReason != "" && !isMadeUp {
		said.detail("The agent said: %q.", d.secrets.Reason(r.ConfigName, entry.ExitReason))
	}
}

// addResponse adds the response to a failure, where it is more than a restart.
func (d *diagnosis) addResponse(said *reason, c sched.Cause, stopFailed bool) {
	configured := func(policy model.OnFail) bool {
		for _, op := range d.w.Def(c.Resource).Operations {
			if op.OnFail == policy {
				return true
			}
		}
		return slices.Contains(namesIn(d.w.Cluster.OperationDefaults), "on-fail")
	}
	switch policy := model.OnFail(c.Value); {
	case policy == model.OnFailBlock && stopFailed && !d.w.Fencing:
		said.Text += " and stonith-enabled=false rules out fencing"
		said.setting("stonith-enabled").detail("It may still be running, so it is blocked until the failure is cleaned up.")
	case policy == model.OnFailFence && stopFailed && !configured(policy):
		said.detail("Only fencing can make sure that it has stopped.")
	case policy == model.OnFailStop && !configured(policy) && configured(model.OnFailFence):
		said.setting("on-fail").detail("It has on-fail=fence, which stonith-enabled=false turns into stop.")
	case policy == "reset-remote" && c.Resource.Is(sched.Reconnects):
		said.detail("The connection is tried again only after its reconnect_interval.")
	case policy == model.OnFailRestartContainer && c.Resource.Launcher != nil:
		said.detail("It is recovered by restarting %s.", c.Resource.Launcher.Name)
	case policy == model.OnFailRestart, policy == "reset-remote", policy == model.OnFailStop && !configured(policy):
	default:
		said.Text += " with on-fail=" + c.Value
		said.setting("on-fail")
	}
}
