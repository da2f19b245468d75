// Package masked deals with the passwords that support bundles replace by asterisks.
//
// A status has a digest of the parameters that each operation ran with. A masked
// parameter no longer matches it, which the scheduler takes for a change, and answers
// with a restart that the real cluster never made.
package masked

import (
	"cmp"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
)

// Resources returns the IDs of the primitives that have a masked parameter.
func Resources(cluster *model.Cluster) (ids []string) {
	templates := map[string]bool{}
	for i := range cluster.Templates {
		templates[cluster.Templates[i].ID] = isMasked(&cluster.Templates[i])
	}
	inherits := map[string]bool{}
	for resource := range cluster.AllResources() {
		_, params := edit.SetsOf(resource)
		inherited := inherits[resource.ResourceID()] || hasMask(params)
		if inherited {
			for member := range (&model.Cluster{Resources: []model.Resource{resource}}).AllResources() {
				inherits[member.ResourceID()] = true
			}
		}
		p, isPrimitive := resource.(*model.Primitive)
		if isPrimitive && (inherited || templates[p.Template] || isMasked(p)) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

func isMasked(p *model.Primitive) bool {
	return hasMask(p.Params) || slices.ContainsFunc(p.Operations, func(op model.Operation) bool { return hasMask(op.Params) })
}

func hasMask(sets model.Sets) bool {
	return edit.Has(sets, func(attr model.Attr) bool { return secret.IsMasked(attr.Value) })
}

// Trusted returns a cluster in which some primitives have run with the very parameters
// that are configured. It shares all else with the original.
func Trusted(cluster *model.Cluster, ids []string, now time.Time) (*model.Cluster, error) {
	if len(ids) == 0 || cluster.Status == nil {
		return cluster, nil
	}
	prepared, err := config.Prepare(cluster, now)
	if err != nil {
		return nil, err
	}
	tree := prepared.NewTree(false)
	status := *cluster.Status
	status.Nodes = slices.Clone(status.Nodes)
	for i := range status.Nodes {
		state := &status.Nodes[i]
		node := cmp.Or(tree.NodeWithUUID(state.ID), tree.NodeNamed(cmp.Or(state.Name, state.ID)))
		if node == nil {
			continue
		}
		tree.LoadTransient(node, state)
		state.History = slices.Clone(state.History)
		for k := range state.History {
			record := &state.History[k]
			id := value.BaseName(record.ID)
			if !slices.Contains(ids, id) {
				continue
			}
			resource := cmp.Or(tree.Find(record.ID), tree.Cloned(id))
			if resource == nil {
				continue
			}
			record.Entries = redigested(record.Entries, func(call config.Call, scope digest.Scope) string {
				return tree.Digest(resource, call, node, scope)
			})
		}
	}
	trusted := *cluster
	trusted.Status = &status
	return &trusted, nil
}

func redigested(entries []model.HistoryEntry, digestOf func(config.Call, digest.Scope) string) []model.HistoryEntry {
	entries = slices.Clone(entries)
	for i := range entries {
		entry := &entries[i]
		call := config.Call{Name: entry.Operation, Every: entry.Interval}
		if entry.Digest != "" {
			entry.Digest = digestOf(call, digest.Scope{})
		}
		if entry.RestartDigest != "" {
			entry.RestartDigest = digestOf(call, digest.Scope{Kind: digest.Restart, List: entry.RestartParams})
		}
	}
	return entries
}
