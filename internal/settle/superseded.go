package settle

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/journal"
	"github.com/pacesim/pacesim/internal/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// dropSuperseded removes what a new result replaces in a real cluster, and
// crm_simulate leaves beside it. Kept, that would have a resource restarted or
// reloaded again and again for one change of its parameters.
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
			if current := withoutSuperseded(state.History[i], old, redefined); !slices.Equal(current, now) {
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

func withoutSuperseded(record model.ResourceHistory, old []model.HistoryEntry, redefined bool) []model.HistoryEntry {
	entries := slices.Clone(record.Entries)
	var replaced []string
	for i := range entries {
		e := &entries[i]
		switch {
		case i < len(old) && *e == old[i]:
			continue
		case i < len(old) && (redefined || e.Digest != old[i].Digest):
			// Only the main digest of an entry is written anew.
			e.RestartDigest, e.RestartParams, e.SecureDigest, e.SecureParams = "", "", "", ""
		}
		// An instance's results are written without the number that its record has.
		if suffix, ok := strings.CutPrefix(e.ID, value.BaseName(record.ID)+"_"); ok && value.BaseName(record.ID) != record.ID {
			replaced = append(replaced, record.ID+"_"+suffix)
		}
	}
	return slices.DeleteFunc(entries, func(e model.HistoryEntry) bool { return slices.Contains(replaced, e.ID) && slices.Contains(old, e) })
}
