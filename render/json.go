package render

import (
	"encoding/json"
	"io"

	"github.com/pacesim/pacesim/pengine"
)

// jsonVersion changes only if a field goes away or takes another meaning.
const jsonVersion = 1

// JSON writes a result as one object: its fields, after a "format_version".
// docs/simulate.md describes them.
func JSON(w io.Writer, result *pengine.Result) error {
	document := struct {
		Version int `json:"format_version"`
		pengine.Result
	}{jsonVersion, *result}
	document.Fencings = neverNull(result.Fencings)
	document.Changes = neverNull(result.Changes)
	document.Steps = neverNull(result.Steps)
	document.Warnings = neverNull(result.Warnings)
	document.Before = snapshotForJSON(result.Before)
	document.After = snapshotForJSON(result.After)
	if result.Transition != nil {
		transition := *result.Transition
		transition.Actions = neverNull(transition.Actions)
		document.Transition = &transition
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

func snapshotForJSON(snapshot *pengine.Snapshot) *pengine.Snapshot {
	if snapshot == nil {
		return nil
	}
	s := *snapshot
	s.Nodes, s.Resources = neverNull(s.Nodes), neverNull(s.Resources)
	return &s
}

// neverNull lets readers loop over a list without testing it first.
func neverNull[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
