package explain_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

var shells = []explain.Shell{explain.Pcs, explain.Crm}

func printed(t *testing.T, fix *explain.Fix, shell explain.Shell) string {
	t.Helper()
	var text strings.Builder
	if err := fix.WriteText(&text, shell); err != nil {
		t.Fatal(err)
	}
	_, commands, _ := strings.Cut(text.String(), "\n")
	return commands
}

// typeIn reads commands as an administrator would type them, and returns what they do.
func typeIn(t *testing.T, cluster *model.Cluster, commands string) (*model.Cluster, []model.Event) {
	t.Helper()
	script, err := load.Changes(strings.NewReader(commands), "fix.sh")
	if err != nil || len(script.Warnings) > 0 {
		t.Fatalf("%s\n%v %v", commands, err, script)
	}
	var events []model.Event
	for _, step := range script.Steps {
		effect, err := step.Apply(cluster, time.Time{})
		if err != nil {
			t.Fatalf("%s\n%v", commands, err)
		}
		cluster, events = effect.Cluster, append(events, effect.Events...)
	}
	return cluster, events
}

// settle returns the course of a cluster that has been changed just now.
func settle(t testing.TB, cluster *model.Cluster, events ...model.Event) *whatif.Settlement {
	t.Helper()
	settled, err := whatif.Settle(t.Context(), cluster, events, clock)
	if err != nil {
		t.Fatal(err)
	}
	return settled
}

// placements returns where everything runs once a cluster has settled.
func placements(s *whatif.Settlement) (all []string) {
	for r := range s.After.All() {
		if len(r.Children) == 0 {
			all = append(all, r.ConfigID+" "+string(r.Role)+" "+r.Node)
		}
	}
	slices.Sort(all)
	return all
}

// TestPrintedFixesDoWhatWasSimulated types in every fix of the files in testdata.
func TestPrintedFixesDoWhatWasSimulated(t *testing.T) {
	checked := 0
	for _, s := range slices.Concat(scenarios(), reports()) {
		result := s.result(t)
		why := explainer(t, result)
		for ask := range strings.SplitSeq(s.ask, "; ") {
			fix, err := why.Fix(t.Context(), scenario{ask: ask}.answer(t, why))
			if err != nil {
				t.Fatal(err)
			}
			for i := 0; fix != nil && i < len(shells); i++ {
				checked++
				t.Run(s.name+"/"+ask+"/"+string(shells[i]), func(t *testing.T) {
					typed, events := typeIn(t, result.Input, printed(t, fix, shells[i]))
					// Events that come with a change are not to wait until that has settled.
					if len(events) > 0 {
						typed = simulate(t, typed, events...).Input
						typed.Status.Quorum = fix.Cluster.Status.Quorum
					}
					if diff := cmp.Diff(placements(settle(t, fix.Cluster)), placements(settle(t, typed))); diff != "" {
						t.Errorf("%s has another effect when typed (-simulated +typed):\n%s", printed(t, fix, shells[i]), diff)
					}
				})
			}
		}
	}
	if checked < 150 {
		t.Errorf("only %d fixes were checked", checked)
	}
}

func TestCommandsAreQuoted(t *testing.T) {
	started, err := whatif.Start(t.Context(), &model.Cluster{
		Options:   model.Set(model.Fencing(false)),
		Nodes:     []model.Node{{Name: "it's $(n1)", Attributes: model.Set(model.Pair("standby", "on"))}},
		Resources: []model.Resource{&model.Primitive{ID: "web", Agent: model.Systemd("web")}},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	why := explainer(t, simulate(t, started.Cluster))
	fix, err := why.Fix(t.Context(), why.Overview())
	if err != nil || fix == nil {
		t.Fatalf("no fix: %v", err)
	}
	if got, want := fix.Edits[0].Pcs[0], `pcs node unstandby 'it'\''s $(n1)'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestStandbyEndsWhereverItIsStored(t *testing.T) {
	for _, permanent := range []string{"", "node n1 attributes standby=on\n", "node n1 attributes rack=1 attributes standby=on\n"} {
		cluster := settle(t, parse(t, permanent+dummies("web")+"location cold web resource-discovery=never -inf: n2")).Cluster
		n1 := slices.IndexFunc(cluster.Status.Nodes, func(n model.NodeState) bool { return n.Name == "n1" })
		cluster.Status.Nodes[n1].Attributes = model.Set(model.Pair("standby", "on"))
		cluster = settle(t, cluster).Cluster
		why := follow(t, settle(t, cluster))
		fix, err := why.Fix(t.Context(), why.Overview())
		if err != nil || fix == nil {
			t.Fatalf("no fix: %v", err)
		}
		for _, shell := range shells {
			commands := printed(t, fix, shell)
			typed, events := typeIn(t, cluster, commands)
			if !settle(t, typed, events...).After.Resource("web").Active || !strings.Contains(commands, "--lifetime reboot") {
				t.Errorf("web stays stopped after:\n%s", commands)
			}
		}
	}
}
