package state

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Difference is how a history entry compares with the configuration.
type Difference uint8

// The differences.
const (
	Same Difference = iota
	// Unrecorded entries have no digest.
	Unrecorded
	// Changed parameters might be reloaded.
	Changed
	// NeedsRestart parameters cannot be.
	NeedsRestart
)

// digestState is what Pacemaker remembers between comparisons of one action on
// one node. The first entry decides which parameters each digest covers.
type digestState struct {
	node     *sched.Node
	first    *model.HistoryEntry
	restart  bool // whether there is a restart digest at all
	previous Difference
}

// MarkStale makes an expired failure of a recurring action compare as changed,
// so that the action runs again.
func (w *World) MarkStale(entry *model.HistoryEntry) {
	if w.stale == nil {
		w.stale = map[*model.HistoryEntry]bool{}
	}
	w.stale[entry] = true
}

func callOf(entry *model.HistoryEntry) config.Call {
	return config.Call{Name: entry.Operation, Every: entry.Interval}
}

func (w *World) digestState(r *sched.Resource, n *sched.Node, entry *model.HistoryEntry) *digestState {
	facts := w.Facts(r)
	i := slices.IndexFunc(facts.digests, func(s digestState) bool { return s.node == n && callOf(s.first) == callOf(entry) })
	if i < 0 {
		s := digestState{node: n, first: entry, restart: entry.RestartDigest != "" || w.stale[entry]}
		if entry.Interval == 0 && len(w.OperationParams(r, callOf(entry), n)) > 0 {
			s.previous = NeedsRestart
		}
		i, facts.digests = len(facts.digests), w.digestSlab.Append(facts.digests, s, 2)
	}
	return &facts.digests[i]
}

// Compare tells whether a resource's parameters differ from those that an
// operation ran with.
func (w *World) Compare(r *sched.Resource, n *sched.Node, entry *model.HistoryEntry) Difference {
	s, call := w.digestState(r, n, entry), callOf(entry)
	var restartScope digest.Scope
	if s.first.RestartParams != "" {
		restartScope = digest.Scope{Kind: digest.Restart, List: s.first.RestartParams}
	}
	current := w.Digest(r, call, n, digest.Scope{})
	switch {
	case s.restart && (w.stale[entry] || entry.RestartDigest != "" && entry.RestartDigest != w.Digest(r, call, n, restartScope)):
		s.previous = NeedsRestart
	case entry.Digest == "":
		s.previous = Unrecorded
	case entry.Digest == current:
		s.previous = Same
	case entry.Interval != 0 || s.previous != NeedsRestart:
		s.previous = Changed
	}
	return s.previous
}

// OnlyPrivateChanged reports whether an entry would match but for parameters
// that may have been masked.
func (w *World) OnlyPrivateChanged(r *sched.Resource, n *sched.Node, entry *model.HistoryEntry) bool {
	first := w.digestState(r, n, entry).first
	return w.Sanitized && entry.SecureDigest != "" &&
		entry.SecureDigest == w.Digest(r, callOf(entry), n, w.secureScope(first.FeatureSet, first.SecureParams))
}
