package randomcluster

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// setting is a name, how often it is set, and the values it may have.
type setting struct {
	name   string
	often  float64
	values []string
}

var (
	yes, no, either = []string{"true"}, []string{"false"}, []string{"true", "false"}

	clusterOptions = []setting{
		{"symmetric-cluster", 0.06, no},
		{"maintenance-mode", 0.01, yes},
		{"stop-all-resources", 0.01, yes},
		{"no-quorum-policy", 0.3, []string{"stop", "freeze", "ignore", "demote", "fence"}},
		{"stop-orphan-resources", 0.05, no},
		{"stop-orphan-actions", 0.05, no},
		{"start-failure-is-fatal", 0.15, no},
		{"enable-startup-probes", 0.03, no},
		{"startup-fencing", 0.08, no},
		{"concurrent-fencing", 0.2, either},
		{"stonith-action", 0.08, []string{"off"}},
		{"stonith-timeout", 0.05, []string{"2min"}},
		{"have-watchdog", 0.05, yes},
		{"priority-fencing-delay", 0.1, []string{"15s"}},
		{"node-pending-timeout", 0.08, []string{"30s", "2h"}},
		{"shutdown-lock", 0.08, yes},
		{"shutdown-lock-limit", 0.1, []string{"30s", "1h"}},
		{"migration-limit", 0.03, []string{"1"}},
		{"cluster-name", 0.2, []string{"alpha"}},
		{"node-health-strategy", 0.15, []string{"migrate-on-red", "only-green", "progressive", "custom"}},
		{"node-health-base", 0.1, []string{"20"}},
		{"node-health-yellow", 0.1, []string{"-30"}},
		{"node-health-green", 0.1, []string{"5"}},
	}
	nodeAttributes = []setting{
		{"site", 0.6, []string{"east", "west"}},
		{"weight", 0.5, []string{"0", "5", "10", "100", "-20", "1.5", "INFINITY"}},
		{"standby", 0.03, []string{"on", "off"}},
		{"maintenance", 0.02, yes},
		{"#health-disk", 0.2, []string{"green", "yellow", "red", "-10"}},
	}
	// transientAttributes disturb a running node.
	transientAttributes = append([]setting{
		{"standby", 0.9, []string{"on"}},
		{"maintenance", 0.3, yes},
		{"shutdown", 0.7, []string{"1717408800"}},
		{"terminate", 0.2, yes},
		{"#node-unfenced", 0.2, []string{"0", "1717408800"}},
		{"#digests-all", 0.1, []string{"stale"}},
		{"resource-discovery-enabled", 0.1, no},
	}, nodeAttributes...)
	resourceMeta = []setting{
		{"resource-stickiness", 0.2, []string{"0", "1", "50", "100", "200", "INFINITY", "-10"}},
		{"priority", 0.12, []string{"1", "5", "10", "-1", "INFINITY"}},
		{"target-role", 0.06, []string{"Stopped", "Stopped", "Started", "Unpromoted", "Promoted"}},
		{"is-managed", 0.03, either},
		{"maintenance", 0.02, either},
		{"migration-threshold", 0.2, []string{"1", "1", "2", "0"}},
		{"failure-timeout", 0.12, []string{"30s", "10min"}},
		{"allow-migrate", 0.2, []string{"true", "true", "true", "false"}},
		{"multiple-active", 0.1, []string{"block", "stop_only", "stop_start", "stop_unexpected"}},
		{"requires", 0.08, []string{"nothing", "quorum", "fencing", "unfencing"}},
		{"critical", 0.08, no},
		{"allow-unhealthy-nodes", 0.05, yes},
	}
	groupMeta = append([]setting{{"ordered", 0.08, no}, {"collocated", 0.08, no}}, resourceMeta...)
	cloneMeta = append([]setting{
		{"clone-max", 0.35, []string{"0", "1", "2", "2", "3", "4", "5"}},
		{"clone-node-max", 0.12, []string{"1", "2", "2", "3"}},
		{"clone-min", 0.08, []string{"1", "2", "3"}},
		{"globally-unique", 0.18, []string{"true", "true", "true", "false"}},
		{"interleave", 0.5, []string{"true", "true", "true", "false"}},
		{"ordered", 0.15, yes},
		{"notify", 0.3, yes},
		{"promoted-max", 0.15, []string{"0", "1", "2", "2", "3"}},
		{"promoted-node-max", 0.06, []string{"1", "2"}},
	}, resourceMeta...)
	bundleMeta = append([]setting{
		{"container-attribute-target", 0.3, []string{"host"}},
		{"notify", 0.25, yes},
		{"interleave", 0.15, either},
		{"ordered", 0.08, yes},
	}, resourceMeta...)
	guestMeta = []setting{
		{"remote-addr", 0.3, []string{"192.0.2.9"}},
		{"remote-port", 0.1, []string{"3122"}},
		{"remote-connect-timeout", 0.1, []string{"30s"}},
		{"remote-allow-migrate", 0.1, either},
	}
	params = []setting{
		{"config", 0.4, []string{"a", "b", "x<y & \"z\""}},
		{"state", 0.15, []string{"/run/a", "/run/b"}},
		{"passwd", 0.15, []string{"one", "two"}},
		{"site", 0.05, []string{"east", "west"}},
	}
	operationMeta = []setting{
		{"timeout", 0.5, []string{"45s", "2min"}},
		{"on-fail", 0.15, []string{"restart", "block", "stop", "ignore", "standby"}},
		{"record-pending", 0.15, either},
	}
)

// draw decides each setting of a table.
func (g *generator) draw(table []setting) (sets model.Sets) {
	for _, s := range table {
		if g.odd(s.often) {
			put(&sets, s.name, pick(g, s.values...))
		}
	}
	return sets
}

// change gives one setting of a table a value, or sometimes takes one away.
func (g *generator) change(sets *model.Sets, table []setting) {
	if len(*sets) > 0 && len((*sets)[0].Attrs) > 0 && g.chance(0.2) {
		(*sets)[0].Attrs = without(g, (*sets)[0].Attrs)
		return
	}
	s := pick(g, table...)
	put(sets, s.name, pick(g, s.values...))
}

// conditional sometimes adds a set that applies only where its rule passes.
func (g *generator) conditional(sets *model.Sets, table []setting, conditions ...func() model.Condition) {
	if g.odd(0.06) {
		var extra model.Sets
		g.change(&extra, table)
		extra[0].Rule, extra[0].Score = g.rule(conditions...), pick[model.Score](g, 0, 0, 10)
		*sets = append(*sets, extra...)
	}
}

// put sets a name in the first set.
func put(sets *model.Sets, name, value string) {
	if len(*sets) == 0 {
		*sets = model.Set()
	}
	attrs := &(*sets)[0].Attrs
	if i := slices.IndexFunc(*attrs, func(a model.Attr) bool { return a.Name == name }); i >= 0 {
		(*attrs)[i].Value = value
	} else {
		*attrs = append(*attrs, model.Pair(name, value))
	}
}

// without returns a copy of items that lacks one of them.
func without[T any](g *generator, items []T) []T {
	if len(items) == 0 {
		return nil
	}
	i := g.IntN(len(items))
	return slices.Concat(items[:i], items[i+1:])
}
