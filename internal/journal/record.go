package journal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/config"
	"github.com/pacesim/pacesim/internal/history"
	"github.com/pacesim/pacesim/internal/value"
	"github.com/pacesim/pacesim/model"
)

// ledger is a node's history, copied and indexed for writing.
type ledger struct {
	// positions has the first history of each resource.
	positions map[string]int
	// repeats lists the positions of any further ones.
	repeats []int
}

func (n Node) ledger() *ledger {
	l, s := &n.ledgers[n.index], n.State()
	if l.positions != nil {
		return l
	}
	s.History, l.positions = slices.Clone(s.History), make(map[string]int, len(s.History))
	for i := range slices.Backward(s.History) {
		l.positions[s.History[i].ID] = i
	}
	for i := 0; i < len(s.History) && len(l.positions) < len(s.History); i++ {
		if l.positions[s.History[i].ID] != i {
			l.repeats = append(l.repeats, i)
		}
	}
	return l
}

// Find returns the position of a resource's history on the node, or -1.
func (n Node) Find(resource string) int {
	if i, ok := n.ledger().positions[resource]; ok {
		return i
	}
	return -1
}

// foldRepeats copies each repeated history onto the first of its resource, as
// Pacemaker does whenever it updates a node, and reports whether the resource at
// a position has such a repeat. No real cluster writes one.
func (n Node) foldRepeats(position int) (repeated bool) {
	l, records := n.ledger(), n.State().History
	for _, i := range l.repeats {
		first := l.positions[records[i].ID]
		for _, e := range records[i].Entries {
			*n.entry(&records[first], e.ID) = e
		}
		repeated = repeated || first == position
	}
	return repeated
}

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
	// ExitReason is recorded only if the code is not the expected one.
	ExitReason string
	// ID, if not empty, is the ID of the entry.
	ID                           string
	Digest                       string
	MigrateSource, MigrateTarget string
}

// Record adds a result to the history at a position.
func (n Node) Record(position int, result Result) {
	repeated, s := n.foldRepeats(position), n.State()
	record := &s.History[position]
	call := int32(1)
	for i := 0; i < len(record.Entries) && !repeated; i++ {
		call = max(call, record.Entries[i].CallID+1)
	}
	if result.Operation == "reload" || result.Operation == "reload-agent" {
		result.Operation = model.Start
	}

	key, reason := value.OperationKey(result.Resource, result.Operation, result.Interval), ""
	ids := make([]string, 1, 2)
	switch {
	case result.ID != "":
		ids[0] = result.ID
	case result.Operation == model.MigrateTo || result.Operation == model.MigrateFrom:
		ids[0] = key
	case result.Code != result.Expected:
		if ids[0], reason = result.Resource+history.FailureSuffix, result.ExitReason; result.Interval == 0 {
			ids = append(ids, result.Resource+"_last_0")
		}
	case result.Interval > 0:
		ids[0] = key
	default:
		ids[0] = result.Resource + "_last_0"
	}
	outcome := "0:" + strconv.Itoa(int(result.Code)) + ";"
	magic := outcome + strconv.Itoa(int(call)) + ":-1:" + strconv.Itoa(int(result.Expected)) + ":xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

	for _, id := range ids {
		// An entry that exists keeps whatever is not set here.
		e := n.entry(record, id)
		e.Key, e.Operation, e.Interval, e.Node, e.FeatureSet = key, result.Operation, result.Interval, s.Name, config.FeatureSet
		e.TransitionKey, e.TransitionMagic, e.ExitReason = magic[len(outcome):], magic, reason
		e.CallID, e.Code, e.Status, e.Time, e.ExecTime, e.QueueTime = call, result.Code, model.ExecDone, n.Stamp, 0, 0
		if result.Digest != "" {
			e.Digest = result.Digest
		}
		if result.MigrateSource != "" {
			e.MigrateSource, e.MigrateTarget = result.MigrateSource, result.MigrateTarget
		}
	}
	n.Updated()
}

// entry finds or makes an entry of a record, for writing.
func (n Node) entry(record *model.ResourceHistory, id string) *model.HistoryEntry {
	entries := record.Entries
	if len(entries) == 0 || !n.ownEntries[&entries[0]] {
		entries = append(make([]model.HistoryEntry, 0, len(entries)+1), entries...)
	}
	i := 0
	for i < len(entries) && entries[i].ID != id {
		i++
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

// Update is a node attribute that was set.
type Update struct{ NodeID, Name, Value string }

// CountFailure raises the fail count for a result, if that is a failure. A fatal
// one counts as infinitely many.
func (n Node) CountFailure(result Result, fatal bool) []Update {
	if result.Code == model.ExitOK || result.Code == model.ExitNotRunning && result.Interval == 0 {
		return nil
	}
	suffix := result.Resource + "#" + string(result.Operation) + "_" + strconv.FormatInt(int64(result.Interval), 10)
	count := model.Infinity.String()
	if !fatal {
		count = strconv.FormatInt(n.counter("fail-count-"+suffix)+1, 10)
	}
	return []Update{n.setAttribute("fail-count-"+suffix, count), n.setAttribute("last-failure-"+suffix, strconv.FormatInt(n.Stamp, 10))}
}

// counter reads an attribute as an integer. Pacemaker's simulator starts again
// from zero if it is INFINITY, or is set twice.
func (n Node) counter(name string) (count int64) {
	found := 0
	for _, set := range n.State().Attributes {
		for _, attr := range set.Attrs {
			if attr.Name == name {
				count, _ = value.Int(attr.Value)
				found++
			}
		}
	}
	if found != 1 {
		return 0
	}
	return count
}

// setAttribute goes by the pair's ID, as Pacemaker's simulator does. A pair of
// the same name under another ID stays, and since it comes first it wins.
func (n Node) setAttribute(name, text string) Update {
	s := n.State()
	if s.Attributes = slices.Clone(s.Attributes); len(s.Attributes) == 0 {
		s.Attributes = model.Sets{{ID: s.ID}}
	}
	set := &s.Attributes[0]
	attr := model.Attr{ID: value.XMLName(set.ID + "-" + name), Name: name, Value: text}
	set.Attrs = slices.Clone(set.Attrs)
	if i := slices.IndexFunc(set.Attrs, func(a model.Attr) bool { return a.ID == attr.ID || a.ID == "" && a.Name == name }); i >= 0 {
		set.Attrs[i] = attr
	} else {
		set.Attrs = append(set.Attrs, attr)
	}
	return Update{s.ID, name, text}
}
