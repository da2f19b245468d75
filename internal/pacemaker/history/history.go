// Package history interprets the entries of an operation history, one record at
// a time: their order, and what each was expected to return.
package history

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/mergesort"
	"github.com/pacesim/pacesim/model"
)

// FailureSuffix ends the ID of the entry that keeps a record's latest failure.
const FailureSuffix = "_last_failure_0"

// IsFailure reports whether an entry keeps the latest failure.
func IsFailure(e *model.HistoryEntry) bool { return strings.HasSuffix(e.ID, FailureSuffix) }

// IsProbe reports whether an entry is that of a one-time monitor.
func IsProbe(e *model.HistoryEntry) bool { return e.Interval == 0 && e.Operation == model.Monitor }

// Succeeded reports whether an operation ran and returned success.
func Succeeded(e *model.HistoryEntry) bool {
	return e.Status == model.ExecDone && e.Code == model.ExitOK
}

// ShowsStopped reports whether an entry is a probe that found nothing, or a stop
// that did what was expected, and so calls for no response.
func ShowsStopped(e *model.HistoryEntry) bool {
	if e.ID == "" || e.Status != model.ExecDone || IsFailure(e) {
		return false
	}
	return IsProbe(e) && e.Code == model.ExitNotRunning ||
		e.Operation == model.Stop && e.Interval == 0 && e.Code == model.ExitOK && Expected(e) == model.ExitOK
}

// Key returns an entry's operation key.
func Key(e *model.HistoryEntry) string { return cmp.Or(e.Key, e.ID) }

// transition is the content of a transition key.
type transition struct {
	number, expected int
	uuid             string
}

func parseKey(key string) (t transition, ok bool) {
	var numbers [3]int
	for i := range numbers {
		end := strings.IndexByte(key, ':')
		if end < 0 {
			return t, false
		}
		n, err := strconv.Atoi(key[:end])
		if err != nil {
			return t, false
		}
		numbers[i], key = n, key[end+1:]
	}
	return transition{numbers[1], numbers[2], key[:min(len(key), 36)]}, key != ""
}

// Expected returns the code that an operation should have returned, or
// NotRecorded.
func Expected(e *model.HistoryEntry) model.ExitCode {
	if t, ok := parseKey(e.TransitionKey); ok && t.expected == int(model.ExitCode(t.expected)) {
		return model.ExitCode(t.expected)
	}
	return model.NotRecorded
}

// Compare is positive if a is newer than b. It is not transitive when entries
// are pending or come from different nodes.
func Compare(a, b *model.HistoryEntry) int {
	const pending = model.NotRecorded
	sameNode := a.Node == b.Node || strings.EqualFold(a.Node, b.Node)
	switch {
	case sameNode && a.ID == b.ID, a.CallID == pending && b.CallID == pending:
		return 0
	case a.CallID < 0 || b.CallID < 0:
		return compareTransitions(a, b)
	case sameNode && a.CallID != b.CallID:
		return cmp.Compare(a.CallID, b.CallID)
	case a.Time < 0 || b.Time < 0:
		return 0
	}
	return cmp.Compare(a.Time, b.Time)
}

// compareTransitions orders a pending entry by the transition that asked for it.
func compareTransitions(a, b *model.HistoryEntry) int {
	_, keyA, _ := strings.Cut(a.TransitionMagic, ";")
	_, keyB, _ := strings.Cut(b.TransitionMagic, ";")
	x, okA := parseKey(keyA)
	y, okB := parseKey(keyB)
	switch {
	case !okA || !okB:
		return 0
	case !strings.EqualFold(x.uuid, y.uuid) || x.number == y.number:
		x.number, y.number = int(a.CallID), int(b.CallID)
	case x.number >= 0 && y.number >= 0:
		return cmp.Compare(x.number, y.number)
	}
	switch { // -1 is newer than anything
	case x.number == -1:
		return 1
	case y.number == -1:
		return -1
	}
	return 0
}

// Sorted returns a record's entries oldest first, reusing buffer. Of two that
// tie, the one written first comes last, and so has the last word.
func Sorted(buffer []*model.HistoryEntry, record *model.ResourceHistory) []*model.HistoryEntry {
	buffer = buffer[:0]
	for i := len(record.Entries) - 1; i >= 0; i-- {
		buffer = append(buffer, &record.Entries[i])
	}
	mergesort.Sort(buffer, Compare)
	return buffer
}

// Span returns the positions, among sorted entries, of the last start and the
// last successful stop. Either may be -1. Without a start, a change of role or
// a monitor that found the resource running stands for one.
func Span(entries []*model.HistoryEntry) (start, stop int) {
	start, stop = -1, -1
	roleChange, found := -1, -1
	for i, e := range entries {
		switch e.Operation {
		case model.Stop:
			if e.Status == model.ExecDone {
				stop = i
			}
		case model.Start, model.MigrateFrom:
			start = i
		case model.Promote, model.Demote:
			roleChange = i
		case model.Monitor:
			if found <= stop && (e.Code == model.ExitOK || e.Code == model.ExitPromoted) {
				found = i
			}
		}
	}
	switch {
	case start >= 0:
		return start, stop
	case roleChange >= 0:
		return roleChange, stop
	}
	return found, stop
}
