package pengine_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/internal/text/textdiff"
	"github.com/pacesim/pacesim/pengine"
)

// crowdedCases have clones of more instances than the random ones, for the shortcuts that
// begin only there.
func crowdedCases(t *testing.T) (cases []randomcluster.Case) {
	var config strings.Builder
	for i := range 18 {
		fmt.Fprintf(&config, "node n%d\n", i)
	}
	config.WriteString(`
primitive lock Dummy op monitor interval=10s
primitive disk Dummy op monitor interval=10s
primitive top Dummy
clone locks lock meta interleave=true
clone disks disk meta interleave=true clone-max=17
location not-there locks -inf: n3
location rather disks 5: n7
colocation together inf: disks locks
order first Mandatory: locks disks
order then Mandatory: disks top
`)
	for seed := range uint64(12) {
		running := simulate(t, prepare(t, configured(t, config.String()))).Cluster
		cases = append(cases, randomcluster.Disturb(running, seed))
	}
	return cases
}

// The naive engine reads every history in full, ranks every node, looks at every instance,
// and evaluates every edge each time. Two transitions are compared, since the second
// reuses what the first has read.
func TestShortcutsChangeNothing(t *testing.T) {
	for i, c := range append(crowdedCases(t), randomCases()[:100]...) {
		course := func(opts ...pengine.Option) string {
			opts = append(opts, pengine.WithScores(), pengine.WithAllActions())
			// Tables take a shorter way still when there is no trace.
			if i%2 == 0 {
				opts = append(opts, pengine.WithTrace())
			}
			first, next, err := prepare(t, c.Cluster, opts...).Advance(t.Context(), c.Events...)
			if err != nil {
				t.Fatal(err)
			}
			return decisions(t, first) + decisions(t, simulate(t, next))
		}
		if want, got := course(pengine.WithoutShortcuts()), course(); got != want {
			t.Errorf("case %d (-naive +fast):\n%s", i, textdiff.Unified(want, got))
		}
	}
}

// decisions is a result's report and graph, and the causes of its scores if it has a trace.
func decisions(t *testing.T, result *pengine.Result) string {
	var out strings.Builder
	out.WriteString(text(t, result))
	encoder := json.NewEncoder(&out)
	for _, action := range slices.Concat(result.Transition.Actions, result.Transition.Unscheduled) {
		if err := encoder.Encode(action); err != nil {
			t.Fatal(err)
		}
	}
	if result.Trace != nil {
		for r := range result.Before.All() {
			if err := encoder.Encode(result.Trace.Resource(r.ID)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return out.String()
}
