package settle

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/inject"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// crm_simulate records an injected result without a digest. The scheduler takes
// that for a change of parameters, and has the fail count cleared. A real failure
// has a digest and keeps its count, so here the result gets one afterwards, and
// that clearing is not carried out.

// injected reports whether an event recorded a failure of a resource on a node.
func (r *recorder) injected(node string, named func(string) bool) bool {
	return slices.ContainsFunc(r.result.Events, func(applied pengine.AppliedEvent) bool {
		e, ok := applied.Event.(model.OperationResult)
		return ok && len(applied.Updates) > 0 && strings.EqualFold(e.Node, node) && named(e.Resource)
	})
}

func (r *recorder) addDigest(e model.OperationResult) {
	node := r.result.After.Node(e.Node)
	if node == nil || r.err != nil {
		return
	}
	var cfg *config.Config
	if cfg, r.err = config.Prepare(r.result.Cluster, r.result.Time); r.err != nil {
		return
	}
	digest := inject.Digest(cfg, e.Resource, &sched.Node{Name: node.Name, Attributes: node.Attributes}, e.Operation, e.Interval)
	r.on(e.Node, func(n journal.Node) {
		n.Revise(func(record *model.ResourceHistory) {
			if record.ID != e.Resource {
				return
			}
			record.Entries = slices.Clone(record.Entries)
			for i := range record.Entries {
				if entry := &record.Entries[i]; entry.Operation == e.Operation && entry.Interval == e.Interval && entry.Code == e.Code {
					entry.Digest = digest
				}
			}
		})
	})
}
