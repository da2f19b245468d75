package whatif_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

const shopConfig = `node 1: n1
node 2: n2
node 3: n3
primitive fence stonith:fence_sbd
primitive ip Dummy params state=one op monitor interval=10s
primitive app Dummy params password=hunter2 op monitor interval=10s
group site ip app
primitive cron Dummy
location fence-home fence 50: n3
location site-home site 50: n1
location cron-home cron 50: n2
rsc_defaults resource-stickiness=100
property cluster-name=shop
`

// shopWith returns the shop's configuration with pairs of texts replaced.
func shopWith(t *testing.T, replacements ...string) *model.Cluster {
	t.Helper()
	cluster, err := crmsh.Parse("shop", strings.NewReplacer(replacements...).Replace(shopConfig))
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func runningShop(t *testing.T) *model.Cluster {
	t.Helper()
	started, err := whatif.Start(t.Context(), shopWith(t), nil)
	if err != nil {
		t.Fatal(err)
	}
	return started.Cluster
}

func differenceOf(t *testing.T, current, proposed *model.Cluster, options whatif.DiffOptions) *whatif.Difference {
	t.Helper()
	d, err := whatif.Diff(t.Context(), current, proposed, options)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestDiff(t *testing.T) {
	const last = "property cluster-name=shop"
	for _, test := range []struct {
		name    string
		replace []string
		// want has the edits, the decisions and what is disturbed.
		want string
	}{
		{"nothing", nil, "[] [] []"},
		{"other node IDs, and no automatic option", []string{"1: n1", "n1", "2: n2", "3: n2", "3: n3", "2: n3", last, ""}, "[] [] []"},
		{"a timeout", []string{"interval=10s", "interval=10s timeout=1min"}, "[primitive ip changed primitive app changed] [] []"},
		{"a parameter", []string{"state=one", "state=two"}, "[primitive ip changed] [Restart ip (n1) Restart app (n1)] [app ip]"},
		{"a preference", []string{"cron 50: n2", "cron 500: n3"}, "[location cron-home changed] [Move cron (n2 -> n3)] [cron]"},
		{"a new resource", []string{last, "primitive mail Dummy\nlocation l mail 5: n2"}, "[primitive mail added location l added] [Start mail (n2)] []"},
		{"a resource removed", []string{"primitive cron Dummy", "", "location cron-home cron 50: n2", ""},
			"[primitive cron removed location cron-home removed] [Stop cron (n2)] [cron]"},
		{"a new node, which is not fenced", []string{"node 3: n3", "node n3\nnode 3: n4"}, "[node n4 added] [] []"},
		{"a node removed", []string{"node 2: n2", "", "cron 50: n2", "cron 50: n3"},
			"[location cron-home changed node n2 removed] [Move cron (n2 -> n3)] [cron]"},
		{"a new promotable", []string{last, "primitive db Dummy\nclone c db meta promotable=true clone-max=1\nlocation l c 5: n2"},
			"[clone c added primitive db added location l added] [Start db:0 (n2) Promote db:0 (Unpromoted -> Promoted n2)] []"},
	} {
		d := differenceOf(t, runningShop(t), shopWith(t, test.replace...), whatif.DiffOptions{})
		if got := fmt.Sprint(d.Edits, d.Decisions, d.Disturbed); got != test.want || len(d.Anyway) > 0 || d.Harmless() != (len(d.Disturbed) == 0) {
			t.Errorf("%s:\n got %s, and anyway %v\nwant %s", test.name, got, d.Anyway, test.want)
		}
		for _, decision := range d.Decisions {
			if len(decision.Causes) == 0 {
				t.Errorf("%s: %s has no cause", test.name, decision)
			}
		}
	}
}

func TestDiffDoesNotBlameTheEditForWhatIsUnderWay(t *testing.T) {
	failing, err := whatif.Settle(t.Context(), runningShop(t), []model.Event{model.ResourceFail{Resource: "app"}})
	if err != nil {
		t.Fatal(err)
	}
	d := differenceOf(t, failing.Transitions[0].Input, shopWith(t, "cron 50: n2", "cron 500: n3"), whatif.DiffOptions{})
	if got, want := fmt.Sprint(d.Decisions, d.Anyway, d.Disturbed), "[Move cron (n2 -> n3)] [Recover app (n1)] [cron]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDiffOfAPassword(t *testing.T) {
	// A real cluster also records a digest that leaves the password out.
	current := runningShop(t)
	for _, node := range current.Status.Nodes {
		for _, record := range node.History {
			for i := range record.Entries {
				if e := &record.Entries[i]; record.ID == "app" {
					e.SecureParams, e.SecureDigest = " password ", digest.Of(nil)
				}
			}
		}
	}
	for _, show := range []bool{false, true} {
		d := differenceOf(t, current, shopWith(t, "hunter2", "swordfish"), whatif.DiffOptions{ShowValues: show, Sweep: &whatif.SweepOptions{}})
		if diff := cmp.Diff([]string{"app"}, d.Disturbed); diff != "" {
			t.Error(diff)
		}
		var text strings.Builder
		data, err := json.Marshal(d)
		if err != nil || d.WriteText(&text) != nil {
			t.Fatal(err)
		}
		for _, output := range []string{string(data), text.String()} {
			if !strings.Contains(output, "params.password") || strings.Contains(output, "hunter2") != show || strings.Contains(output, "swordfish") != show {
				t.Errorf("with ShowValues %v:\n%s", show, output)
			}
		}
	}
}

func TestDiffSweep(t *testing.T) {
	const last = "property cluster-name=shop"
	pinned := []string{last, "location pin cron rule -inf: #uname ne n2"}
	for _, test := range []struct {
		name          string
		before, after []string
		options       whatif.SweepOptions
		want          string
	}{
		{name: "pinned", after: pinned, want: "n2 fails [cron]; "},
		{name: "pinned already", before: pinned, after: pinned},
		{name: "unpinned", before: pinned},
		{name: "pinned, but not required", after: pinned, options: whatif.SweepOptions{Require: []string{"site"}}},
		// Two nodes keep quorum with one, so the node that leaves must have no vote.
		{name: "one node fewer", after: []string{"node 3: n3", "", "fence 50: n3", "fence 50: n2"}},
	} {
		d := differenceOf(t, shopWith(t, test.before...), shopWith(t, test.after...), whatif.DiffOptions{Sweep: &test.options})
		got := ""
		for _, r := range d.Regressions {
			got += fmt.Sprintf("%s %v; ", r.Scenario.Name, r.Lost)
		}
		if got != test.want || d.Regressions == nil || got != "" && d.Harmless() {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func BenchmarkDiff(b *testing.B) {
	current, err := synth.Cluster(synth.Spec{Shape: synth.Stacks, Nodes: 32, Resources: 1000})
	if err != nil {
		b.Fatal(err)
	}
	proposed := *current
	proposed.Constraints = append([]model.Constraint{&model.Location{Pattern: ".", Node: "node01", Score: -model.Infinity}}, current.Constraints...)
	for b.Loop() {
		if d, err := whatif.Diff(b.Context(), current, &proposed, whatif.DiffOptions{}); err != nil || d.Harmless() {
			b.Fatal(err)
		}
	}
}

func TestDiffThatStopsWhatIsSwept(t *testing.T) {
	proposed := shopWith(t, "cron Dummy", "cron Dummy meta target-role=Stopped")
	d := differenceOf(t, runningShop(t), proposed, whatif.DiffOptions{Sweep: &whatif.SweepOptions{Require: []string{"cron"}}})
	if d.Harmless() || d.Regressions != nil || !cmp.Equal(d.Disturbed, []string{"cron"}) {
		t.Errorf("disturbed: %v, regressions: %v", d.Disturbed, d.Regressions)
	}
}
