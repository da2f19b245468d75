package conformance

import (
	"strings"
	"testing"
)

// A normal form that forgot too much would let every other test here pass.
func TestNormalFormsKeepWhatMatters(t *testing.T) {
	const report = "Current cluster status:\n  * db: Stopped\n\nTransition Summary:\n  * Start db ( n1 )\n  * Start ip ( n1 )\n\nRevised:\n  * db: Started\n"
	const graph = `<transition_graph cluster-delay="60s"><synapse id="0">
		<action_set><rsc_op id="4" operation_key="db_start_0" on_node="n1"><primitive id="db"/></rsc_op></action_set>
		<inputs><trigger><rsc_op id="3" operation_key="ip_start_0"/></trigger></inputs></synapse></transition_graph>`
	for _, test := range []struct {
		normal         func(string) []string
		text, old, new string
		matters        bool
	}{
		{Lines, report, "  * db", "\n* db", false},
		{Lines, report, "db: Started", "db: Stopped", true},
		{Lines, "a\nb\n", "a\nb", "b\na", true},
		{Sorted, "a\nb\n", "a\nb", "b\na", false},
		{Sorted, "a\nb\n", "b", "b\nb", true},
		{Set, "a\nb\n", "b", "b\nb", false},
		{Plan, report, "db: Started", "db: Stopped", false},
		{Plan, report, "ip ( n1 )", "ip ( n2 )", true},
		{Graph, graph, `id="3"`, `id="7"`, false},
		{Graph, graph, `id="db"`, `id="ip"`, true},
		{Graph, graph, "ip_start", "ip_stop", true},
		{Graph, graph, "60s", "30s", true},
	} {
		diff := Diff(test.normal(test.text), test.normal(strings.Replace(test.text, test.old, test.new, 1)))
		if (diff != "") != test.matters {
			t.Errorf("changing %q to %q gives the difference %q", test.old, test.new, diff)
		}
	}
}
