package render

import (
	"slices"

	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// shown returns a result as the options let it be seen.
func (o *Options) shown(result *pengine.Result) *pengine.Result {
	if o.ShowValues {
		return result
	}
	return withoutSecrets(result)
}

// withoutSecrets returns a copy of a result whose statuses hold no password.
func withoutSecrets(result *pengine.Result) *pengine.Result {
	r, values := *result, secret.Of(result.Input)
	r.Before, r.After = snapshotWithoutSecrets(r.Before, values), snapshotWithoutSecrets(r.After, values)
	return &r
}

// settlementWithoutSecrets does the same for the first and last status of a settlement.
func settlementWithoutSecrets(settlement *whatif.Settlement) *whatif.Settlement {
	s, values := *settlement, secret.Of(settlement.Cluster)
	if len(s.Transitions) > 0 {
		values = secret.Of(s.Transitions[0].Input, s.Cluster) // a node that is fenced loses its attributes
	}
	s.Before, s.After = snapshotWithoutSecrets(s.Before, values), snapshotWithoutSecrets(s.After, values)
	return &s
}

func snapshotWithoutSecrets(snapshot *pengine.Snapshot, values *secret.Values) *pengine.Snapshot {
	if snapshot == nil {
		return nil
	}
	s := *snapshot
	s.Nodes, s.Failures = slices.Clone(s.Nodes), slices.Clone(s.Failures)
	for i := range s.Nodes {
		s.Nodes[i].Attributes = secret.Attrs(s.Nodes[i].Attributes)
	}
	for i := range s.Failures {
		failure := &s.Failures[i]
		failure.Entry.ExitReason = values.Reason(failure.Resource, failure.Entry.ExitReason)
	}
	return &s
}
