package journal

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/model"
)

// Supersede is like [Node.Record], but also removes what the result replaces in a real
// cluster, and crm_simulate leaves beside it. Kept, that would have the resource
// stopped or restarted again and again. restartDigest hashes a list of parameters.
func (n Node) Supersede(position int, result Result, restartDigest func(params string) string) {
	result = result.asRecorded()
	ids := result.entryIDs()
	written := func(e model.HistoryEntry) bool { return slices.Contains(ids, e.ID) }
	redefined := slices.ContainsFunc(n.State().History[position].Entries, func(e model.HistoryEntry) bool {
		return written(e) && e.Digest != result.Digest
	})
	n.Record(position, result)

	// Record has made the entries the journal's own.
	record := &n.State().History[position]
	var fresh model.HistoryEntry
	for i := range record.Entries {
		e := &record.Entries[i]
		if !written(*e) {
			continue
		}
		if e.RestartDigest != "" {
			e.RestartDigest = restartDigest(e.RestartParams)
		}
		if redefined {
			e.SecureDigest, e.SecureParams = "", ""
		}
		fresh = *e
	}
	record.Entries = slices.DeleteFunc(record.Entries, func(e model.HistoryEntry) bool { return !written(e) && replaces(&fresh, &e) })
}

// replaces reports whether a real cluster keeps two results in one place. Old
// releases, pending operations and numbered instances have other IDs for it.
func replaces(fresh, stale *model.HistoryEntry) bool {
	switch {
	case history.IsFailure(fresh), history.IsFailure(stale), fresh.Operation == model.Notify, fresh.Interval != stale.Interval:
		return false
	case fresh.Interval > 0, migrates(fresh.Operation):
		return fresh.Operation == stale.Operation
	}
	return stale.Status == model.ExecPending || !migrates(stale.Operation) && !Failed(*stale)
}
