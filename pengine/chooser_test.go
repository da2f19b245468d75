package pengine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func takeFirst(string, []pengine.Candidate) int { return 0 }

func takeLast(_ string, nodes []pengine.Candidate) int { return len(nodes) - 1 }

func configured(t *testing.T, text string) *model.Cluster {
	t.Helper()
	cluster, err := crmsh.Read(strings.NewReader("property stonith-enabled=false\n" + text))
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func TestChooserIsOfferedTheUsableNodes(t *testing.T) {
	cluster := configured(t, `
node a utilization cpu=4
node b utilization cpu=8
node banned utilization cpu=8
node full utilization cpu=1
node resting attributes standby=on utilization cpu=8
property placement-strategy=utilization
primitive early Dummy utilization cpu=2 meta priority=1
primitive late Dummy utilization cpu=2
location no-early early -inf: banned
location no-late late -inf: banned
location likes late 50: b
`)
	running := simulate(t, prepare(t, cluster)).Cluster
	offered := map[string][]pengine.Candidate{}
	simulate(t, prepare(t, running, pengine.WithChooser(func(resource string, nodes []pengine.Candidate) int {
		offered[resource] = nodes
		return len(nodes) - 1
	})))
	want := map[string][]pengine.Candidate{
		"early": {{Node: "a", Free: map[string]int{"cpu": 4}, Current: true}, {Node: "b", Free: map[string]int{"cpu": 8}}},
		"late":  {{Node: "b", Score: 50, Load: 1, Free: map[string]int{"cpu": 6}, Current: true}, {Node: "a", Free: map[string]int{"cpu": 4}}},
	}
	if diff := cmp.Diff(want, offered); diff != "" {
		t.Error(diff)
	}
}

func TestChooserBreaksNoConstraint(t *testing.T) {
	cluster := configured(t, `
node a
node b
node c
node d
primitive ip Dummy
primitive web Dummy
primitive db Dummy
primitive backup Dummy
group front ip web
location not-d web -inf: d
colocation together inf: db front
colocation apart -inf: backup db
location not-d-either backup -inf: d
`)
	after := simulate(t, prepare(t, cluster, pengine.WithChooser(takeLast))).After
	for resource, want := range map[string]string{"ip": "c", "web": "c", "db": "c", "backup": "b"} {
		if got := after.Resource(resource).Nodes; !slices.Equal(got, []string{want}) {
			t.Errorf("%s runs on %v, want %s", resource, got, want)
		}
	}
}

func TestChooserLeavesRunningInstancesAlone(t *testing.T) {
	cluster := configured(t, "node a\nnode b\nnode c\nprimitive p Dummy\nclone pair p meta clone-max=2\n")
	running := simulate(t, prepare(t, cluster)).Cluster
	if changes := simulate(t, prepare(t, running, pengine.WithChooser(takeLast))).Changes; len(changes) > 0 {
		t.Errorf("got the changes %v", changes)
	}
}

func TestBadChoiceIsAnError(t *testing.T) {
	for _, index := range []int{-1, 2} {
		engine := prepare(t, twoNodes(), pengine.WithChooser(func(string, []pengine.Candidate) int { return index }))
		if _, err := engine.Simulate(t.Context()); !errors.Is(err, pengine.ErrBadChoice) || !strings.Contains(err.Error(), "db") {
			t.Errorf("%d: got the error %v", index, err)
		}
	}
}

func TestFirstChoiceIsPacemakers(t *testing.T) {
	for seed, c := range randomCases() {
		want := text(t, simulate(t, prepare(t, c.Cluster, pengine.WithScores()), c.Events...))
		got := text(t, simulate(t, prepare(t, c.Cluster, pengine.WithScores(), pengine.WithChooser(takeFirst)), c.Events...))
		if got != want {
			t.Errorf("seed %d: %s", seed, cmp.Diff(want, got))
		}
	}
}
