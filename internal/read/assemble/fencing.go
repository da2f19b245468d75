package assemble

import (
	"maps"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/logs"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
)

// loggedFailures lists the nodes whose last fencing a log shows to have failed.
func (a *assembly) loggedFailures() []string {
	fencings, parts := logs.Fencings{}, a.Of(post.Log)
	for _, part := range parts {
		_ = fencings.Read(strings.NewReader(part.Text)) // a string can always be read
	}
	failed := fencings.Failed()
	if len(failed) > 0 {
		a.use(parts...)
	}
	return failed
}

// addLoggedFencings adds those failures to the status, which tells whether they still matter.
func (a *assembly) addLoggedFencings() {
	for _, node := range a.loggedFailures() {
		if failed := (status.Fencing{Node: node}); !slices.Contains(a.state.report.Fencings, failed) {
			a.state.report.Fencings = append(a.state.report.Fencings, failed)
		}
	}
}

// assumeFencingFails believes the last try of fencing that was typed for each node and, if
// there is no status to put it in its place, a log.
func (a *assembly) assumeFencingFails() {
	fails := map[string]bool{}
	if a.state.report == nil {
		for _, node := range a.loggedFailures() {
			fails[node] = true
		}
	}
	for _, part := range a.Of(post.Command) {
		if target := part.FenceTarget(); target != "" && !part.Mentioned {
			fails[target], a.used[part] = part.Failed(), a.used[part] || part.Failed()
		}
	}
	for _, node := range slices.Sorted(maps.Keys(fails)) {
		if fails[node] && slices.ContainsFunc(a.cluster.Nodes, func(n model.Node) bool { return strings.EqualFold(n.Name, node) }) {
			a.assume(model.AssumedFencingFailure, []string{node}, "the fencing of %s, which has failed, goes on failing", node)
		}
	}
}
