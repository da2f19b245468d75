package settle

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// dropSuperseded removes what a new result replaces in a real cluster, and
// crm_simulate leaves beside it. Kept, that would have a resource stopped or
// restarted again and again.
func (r *recorder) dropSuperseded() {
	redefined := slices.ContainsFunc(r.result.Changes, func(c pengine.Change) bool { return c.Reason == "resource definition change" })
	for _, state := range r.result.Cluster.Status.Nodes {
		earlier := stateOf(r.result.Input, state.Name).History
		// Execution only ever adds records, or empties a node.
		for i := range min(len(earlier), len(state.History)) {
			old, now := earlier[i].Entries, state.History[i].Entries
			if len(old) == 0 || len(now) == 0 || &old[0] == &now[0] {
				continue
			}
			if current := withoutSuperseded(now, old, redefined); !slices.Equal(current, now) {
				r.on(state.Name, func(n journal.Node) {
					n.Revise(func(record *model.ResourceHistory) {
						if len(record.Entries) > 0 && &record.Entries[0] == &now[0] {
							record.Entries = current
						}
					})
				})
			}
		}
	}
}

func withoutSuperseded(now, old []model.HistoryEntry, redefined bool) []model.HistoryEntry {
	entries := slices.Clone(now)
	var written []model.HistoryEntry
	for i := range entries {
		e := &entries[i]
		switch {
		case i < len(old) && *e == old[i]:
			continue
		case i < len(old) && (redefined || e.Digest != old[i].Digest):
			// Only the main digest of an entry is written anew.
			e.RestartDigest, e.RestartParams, e.SecureDigest, e.SecureParams = "", "", "", ""
		}
		written = append(written, *e)
	}
	return slices.DeleteFunc(entries, func(e model.HistoryEntry) bool {
		return !slices.Contains(written, e) && slices.ContainsFunc(written, func(fresh model.HistoryEntry) bool { return replaces(&fresh, &e) })
	})
}

// replaces reports whether a real cluster keeps two results in one place. Old
// releases, pending operations and numbered instances have other IDs for it.
func replaces(fresh, stale *model.HistoryEntry) bool {
	migrates := func(e *model.HistoryEntry) bool {
		return e.Operation == model.MigrateTo || e.Operation == model.MigrateFrom
	}
	switch {
	case history.IsFailure(fresh), history.IsFailure(stale), fresh.Operation == model.Notify, fresh.Interval != stale.Interval:
		return false
	case fresh.Interval > 0, migrates(fresh):
		return fresh.Operation == stale.Operation
	}
	return stale.Status == model.ExecPending || !migrates(stale) && !journal.Failed(*stale)
}
