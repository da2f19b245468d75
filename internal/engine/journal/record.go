package journal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// Begin gives a resource a history on the node, and returns its position.
func (n Node) Begin(resource string, agent model.Agent) (int, error) {
	switch class := strings.ToLower(agent.Class); {
	case !slices.Contains([]string{"ocf", "stonith", "service", "systemd", "lsb"}, class) || agent.Type == "":
		return 0, fmt.Errorf("%s cannot have history: %q is not an agent that Pacemaker can run", resource, agent)
	case class == "ocf" && agent.Provider == "":
		return 0, fmt.Errorf("%s cannot have history: its agent has no provider", resource)
	}
	l, s := n.ledger(), n.State()
	l.positions[resource] = len(s.History)
	s.History = append(s.History, model.ResourceHistory{ID: resource, Agent: agent})
	return l.positions[resource], nil
}

// Result is how an operation ended.
type Result struct {
	Resource       string
	Operation      model.Action
	Interval       model.Millis
	Code, Expected model.ExitCode
	TimedOut       bool
	// ExitReason is recorded only if the code is not the expected one.
	ExitReason string
	// ID, if not empty, is the ID of the entry.
	ID                           string
	Digest                       string
	MigrateSource, MigrateTarget string
}

// noController stands in a transition key for the UUID of a real one.
const noController = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

// IsReal reports whether a cluster has written an entry, and not a simulation.
func IsReal(e *model.HistoryEntry) bool {
	return e.TransitionKey != "" && !strings.HasSuffix(e.TransitionKey, noController)
}

// asRecorded makes a start of a reload.
func (r Result) asRecorded() Result {
	if r.Operation == "reload" || r.Operation == "reload-agent" {
		r.Operation = model.Start
	}
	return r
}

func (r Result) key() string { return value.OperationKey(r.Resource, r.Operation, r.Interval) }

func migrates(operation model.Action) bool {
	return operation == model.MigrateTo || operation == model.MigrateFrom
}

// entryIDs returns the one or two places in which a result is kept.
func (r Result) entryIDs() []string {
	switch failed := r.Code != r.Expected; {
	case r.ID != "":
		return []string{r.ID}
	case migrates(r.Operation), !failed && r.Interval > 0:
		return []string{r.key()}
	case failed && r.Interval > 0:
		return []string{r.Resource + history.FailureSuffix}
	case failed:
		return []string{r.Resource + history.FailureSuffix, r.Resource + "_last_0"}
	}
	return []string{r.Resource + "_last_0"}
}

// Record adds a result to the history at a position.
func (n Node) Record(position int, result Result) {
	repeated, s := n.foldRepeats(position), n.State()
	record := &s.History[position]
	call := int32(1)
	for i := 0; i < len(record.Entries) && !repeated; i++ {
		call = max(call, record.Entries[i].CallID+1)
	}
	result = result.asRecorded()

	key, reason := result.key(), ""
	if result.Code != result.Expected && result.ID == "" && !migrates(result.Operation) {
		reason = result.ExitReason
	}
	status := model.ExecDone
	if result.TimedOut {
		status = model.ExecTimedOut
	}
	outcome := strconv.Itoa(int(status)) + ":" + strconv.Itoa(int(result.Code)) + ";"
	magic := outcome + strconv.Itoa(int(call)) + ":-1:" + strconv.Itoa(int(result.Expected)) + ":" + noController

	for _, id := range result.entryIDs() {
		// An entry that exists keeps whatever is not set here.
		e := n.entry(record, id, result.Operation == model.Start)
		e.Key, e.Operation, e.Interval, e.Node, e.FeatureSet = key, result.Operation, result.Interval, s.Name, config.FeatureSet
		e.TransitionKey, e.TransitionMagic, e.ExitReason, e.NoExitReason = magic[len(outcome):], magic, reason, false
		e.CallID, e.Code, e.Status, e.Time, e.ExecTime, e.QueueTime = call, result.Code, status, n.Stamp, 0, 0
		if result.Digest != "" {
			e.Digest = result.Digest
		}
		if result.MigrateSource != "" {
			e.MigrateSource, e.MigrateTarget = result.MigrateSource, result.MigrateTarget
		}
	}
	n.Updated()
}

// entry finds or makes an entry of a record, for writing. When a resource is
// starting, the copy has room for the monitor that usually follows.
func (n Node) entry(record *model.ResourceHistory, id string, starting bool) *model.HistoryEntry {
	entries, i := record.Entries, 0
	for i < len(entries) && entries[i].ID != id {
		i++
	}
	if len(entries) == 0 || !n.ownEntries[&entries[0]] {
		room := max(len(entries), i+1)
		if starting {
			room++
		}
		entries = append(make([]model.HistoryEntry, 0, room), entries...)
	}
	if i == len(entries) {
		entries = append(entries, model.HistoryEntry{ID: id})
	}
	if n.ownEntries == nil {
		n.ownEntries = map[*model.HistoryEntry]bool{}
	}
	record.Entries, n.ownEntries[&entries[0]] = entries, true
	return &entries[i]
}
