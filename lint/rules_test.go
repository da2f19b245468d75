package lint

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

var testTime = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func clusterOf(t *testing.T, config string) *model.Cluster {
	t.Helper()
	if !strings.Contains(config, "stonith:") {
		config = "primitive fence stonith:fence_sbd; " + config
	}
	if !strings.Contains("; "+config, "; node ") {
		config = "node n1; node n2; node n3; " + config
	}
	cluster, err := crmsh.Parse("test.crm", strings.ReplaceAll(config, "; ", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(config, noNodes) {
		cluster.Nodes = nil
	}
	return cluster
}

func simulate(t *testing.T, cluster *model.Cluster, events ...model.Event) *pengine.Result {
	t.Helper()
	engine, err := pengine.New(cluster, pengine.WithTime(testTime))
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Simulate(t.Context(), events...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func check(t *testing.T, cluster *model.Cluster, rule Rule) []Finding {
	t.Helper()
	findings, err := Check(t.Context(), cluster, Options{Time: testTime})
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Rule != rule })
}

func TestRules(t *testing.T) {
	for _, rule := range rules() {
		cases := casesOf(rule.name)
		for _, severity := range []Severity{rule.severity, ""} {
			if !slices.ContainsFunc(cases, func(c ruleCase) bool { return c.severity == severity }) {
				t.Errorf("%s needs a case with the severity %q", rule.name, severity)
			}
		}
		for _, c := range cases {
			t.Run(string(rule.name)+"/"+c.name, func(t *testing.T) {
				cluster := clusterOf(t, c.config)
				if c.events != nil {
					cluster = simulate(t, simulate(t, cluster).Cluster, c.events...).Input
				}
				found := check(t, cluster, rule.name)
				if c.severity == "" {
					if len(found) > 0 {
						t.Fatalf("false alarm: %v", found)
					}
					return
				}
				if len(found) != 1 {
					t.Fatalf("got %d findings, want one: %v", len(found), found)
				}
				if f := found[0]; f.Severity != c.severity || f.Element != c.element || f.Fix == "" || !strings.Contains(f.Message+"\n"+f.Fix, c.says) {
					t.Errorf("got %#v\nwant a %s about %s that says %q", f, c.severity, c.element, c.says)
				}
			})
		}
	}
}

func TestDocsListTheRules(t *testing.T) {
	page, err := os.ReadFile("../docs/lint.md")
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)`( †)?( ‡)? \\| (error|warning|note) \\|").FindAllStringSubmatch(string(page), -1) {
		got = append(got, fmt.Sprint(row[1], " ", row[4], " ", row[2] != "", " ", row[3] != ""))
	}
	for _, r := range rules() {
		want = append(want, fmt.Sprint(r.name, " ", r.severity, " ", r.scope == plan, " ", r.input == whole))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rule, severity, whether simulate applies it, and whether it needs nodes (-table +docs):\n%s", diff)
	}
}

// TestOrderingLoopsAreReal holds the rule to the engine: just the clusters with
// a loop get stuck, as everything starts or as everything stops.
func TestOrderingLoopsAreReal(t *testing.T) {
	random, names, loops := rand.New(rand.NewPCG(1, 2)), []string{"a", "b", "c", "d", "g", "e-clone"}, 0
	for range 150 {
		config := abc + "primitive d Dummy; primitive e Dummy; group g a b; clone e-clone e"
		for i := range 1 + random.IntN(4) {
			pair := random.Perm(len(names))
			config += fmt.Sprintf("; order o%d %s %s", i, names[pair[0]], names[pair[1]])
		}
		cluster := clusterOf(t, config)
		start := simulate(t, cluster)
		stop := simulate(t, start.Cluster, model.SetOption{Name: "stop-all-resources", Value: "true"})
		// With nothing to start, only the configuration can show the loop.
		cluster.Options = model.Set(model.Pair("stop-all-resources", "true"))
		found := len(check(t, cluster, "ordering-loop")) > 0
		if stuck := start.Outcome == pengine.Stuck || stop.Outcome == pengine.Stuck; found != stuck {
			t.Errorf("loop found: %t, but the start is %s and the stop %s: %s", found, start.Outcome, stop.Outcome, config)
		}
		if found {
			loops++
		}
	}
	if loops < 15 || loops > 135 {
		t.Errorf("%d of 150 clusters have a loop, which tests too little", loops)
	}
}

// TestHomelessResourcesStop checks, on random clusters, what no-allowed-node
// predicts: the engine does not get everything running.
func TestHomelessResourcesStop(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	names := []string{"a", "b", "c", "d", "g", "e-clone", "db-clone", "db-clone:Promoted"}
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	fired := 0
	for range 200 {
		config := "node n1 attributes master-db=5; node n2 attributes master-db=5; " + abc + db +
			"primitive d Dummy; primitive e Dummy; group g a b; clone e-clone e"
		for i := range 1 + random.IntN(5) {
			if pair := random.Perm(len(names) - 1); random.IntN(2) == 0 {
				config += fmt.Sprintf("; location l%d %s %s: %s", i, names[pair[0]], pick("-inf", "-inf", "inf", "-5"), pick("n1", "n2"))
			} else if primary := pick(names[2:]...); !strings.HasPrefix(primary, names[pair[0]]) {
				config += fmt.Sprintf("; colocation k%d %s: %s %s", i, pick("inf", "-inf"), names[pair[0]], primary)
			}
		}
		cluster := clusterOf(t, config)
		findings, err := Check(t.Context(), cluster, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == "no-allowed-node" }) {
			continue
		}
		after := simulate(t, cluster).After
		healthy := after.Resource("db-clone").Role == model.Promoted &&
			!slices.ContainsFunc(after.Resources, func(r pengine.ResourceStatus) bool { return !r.FullyActive })
		fired++
		if healthy {
			t.Errorf("everything runs, despite %v: %s", findings, config)
		}
	}
	if fired < 10 {
		t.Errorf("the rule fired only %d times", fired)
	}
}
