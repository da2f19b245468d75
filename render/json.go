package render

import (
	"io"

	"github.com/pacesim/pacesim/internal/text/jsondoc"
	"github.com/pacesim/pacesim/pengine"
)

// JSON writes a result as one object: its fields, after a "format_version".
// docs/simulate.md describes them.
func JSON(w io.Writer, result *pengine.Result) error {
	if result == nil {
		return errNoResult
	}
	return jsondoc.Write(w, struct {
		jsondoc.Header
		*pengine.Result
	}{jsondoc.Current(), resultForJSON(result)})
}

func resultForJSON(result *pengine.Result) *pengine.Result {
	r := *withoutSecrets(result)
	r.Fencings, r.Changes, r.Steps, r.Warnings = neverNull(r.Fencings), neverNull(r.Changes), neverNull(r.Steps), neverNull(r.Warnings)
	r.Before, r.After = snapshotForJSON(r.Before), snapshotForJSON(r.After)
	if r.Transition != nil {
		r.Transition = new(*r.Transition)
		r.Transition.Actions = neverNull(r.Transition.Actions)
	}
	return &r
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
