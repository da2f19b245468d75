package state

import (
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// LogKind says what a LogEntry records.
type LogKind uint8

// The kinds of log entry.
const (
	AllocationScore LogKind = iota
	PromotionScore
	OriginalCapacity
	Utilization
	RemainingCapacity
	Message
)

// LogEntry is one line of the placement log.
type LogEntry struct {
	Kind LogKind
	// Placing is the kind of resource whose placement wrote a score.
	Placing  sched.Kind
	Score    model.Score
	Resource *sched.Resource
	Node     *sched.Node
	Amounts  []model.Attr
	Text     string
}

// Note raises one of the messages that Pacemaker prints among its output.
func (w *World) Note(text string) {
	if !w.Scheduling {
		w.Notes = append(w.Notes, text)
	} else if w.LogScores || w.LogUtilization {
		w.Log = append(w.Log, LogEntry{Kind: Message, Text: text})
	}
}

// LogTables logs the scores of a resource that is being placed, and of all
// within it.
func (w *World) LogTables(placing *sched.Resource) {
	if w.LogScores || w.Trace {
		w.logTables(placing.Kind, placing)
	}
}

func (w *World) logTables(placing sched.Kind, r *sched.Resource) {
	if r.Is(sched.Removed) {
		return
	}
	r.Trace.Log(&r.Allowed)
	if w.LogScores {
		for _, n := range w.Nodes {
			if score := r.Allowed.Score(n); score != sched.Absent {
				w.Log = append(w.Log, LogEntry{Kind: AllocationScore, Placing: placing, Resource: r, Node: n, Score: score})
			}
		}
	}
	for _, child := range r.Children {
		w.logTables(placing, child)
	}
}
