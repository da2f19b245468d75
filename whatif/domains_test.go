package whatif_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/whatif"
)

const twoSites = `node a1 attributes site=east
node a2 attributes site=east
node b1 attributes site=west
node b2 attributes site=west
node judge
primitive fence stonith:fence_xvm
primitive web Dummy
`

// replicated has a copy in each site, and starts with the primary in the west.
const replicated = `primitive db ocf:linbit:drbd op monitor interval=10s
clone dbs db meta promotable=true clone-max=2
location copies dbs rule -inf: #uname ne a1 and #uname ne b1
`

func TestSweepBy(t *testing.T) {
	for name, test := range map[string]struct {
		config  string
		options whatif.SweepOptions
		want    []string
	}{
		"failures": {twoSites, whatif.SweepOptions{}, []string{"judge fails []", "site east fails []", "site west fails []"}},
		"splits":   {twoSites, whatif.SweepOptions{Splits: true}, []string{"judge is cut off []", "site east is cut off []", "site west is cut off []"}},
		"pairs": {twoSites, whatif.SweepOptions{Nodes: 2}, []string{
			"judge fails []", "site east and judge fail [web]", "site east and site west fail [web]", "site east fails []",
			"site west and judge fail [web]", "site west fails []",
		}},
		"two sides are one split": {
			strings.Replace(twoSites, "node judge", "node judge attributes site=west", 1), whatif.SweepOptions{Splits: true},
			[]string{"site east is cut off []"},
		},
		"either primary is as good": {twoSites + replicated, whatif.SweepOptions{}, []string{"judge fails []", "site east fails []", "site west fails []"}},
		"the primary's site matters": {
			strings.Replace(twoSites, "fence_xvm", `fence_xvm params pcmk_host_list="a2 b1 b2 judge"`, 1) + replicated + "location home web 9: b2",
			whatif.SweepOptions{},
			[]string{"judge fails []", "site east fails []", "site east fails with db promoted in site east [db]", "site west fails []"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.options.By = "site"
			live := opened(t, test.config)
			result, err := live.Sweep(t.Context(), test.options)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, scenario := range result.Scenarios {
				got = append(got, fmt.Sprint(scenario.Name, " ", scenario.Unmet))
				s, err := live.Apply(t.Context(), scenario.Events...)
				if err != nil || slices.ContainsFunc(s.Effects, whatif.Effect.IsLoss) != scenario.Fails() {
					t.Errorf("the events of %q do not reproduce it: %v", scenario.Name, err)
				}
			}
			slices.Sort(got)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
			if isAlone := slices.Contains(got, "judge fails []"); isAlone && !slices.Equal(result.Unlabelled, []string{"judge"}) {
				t.Errorf("got %v as unlabelled", result.Unlabelled)
			}
		})
	}
}

func TestSweepByUnknownAttribute(t *testing.T) {
	_, err := opened(t, twoSites).Sweep(t.Context(), whatif.SweepOptions{By: "sight"})
	if err == nil || !strings.Contains(err.Error(), `no online node has the attribute "sight"`) {
		t.Errorf("got %v", err)
	}
}
