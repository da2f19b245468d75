package explain_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
	"github.com/pacesim/pacesim/whatif"
)

// placements returns where everything runs once a cluster has settled.
func placements(t *testing.T, cluster *model.Cluster) map[string]string {
	t.Helper()
	settled, err := whatif.Settle(t.Context(), cluster, nil)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for r := range settled.After.All() {
		all[r.ID] = string(r.Role) + " " + r.Node
	}
	return all
}

// checkCommands wants a configuration, with a fix's commands typed after it, to
// behave as the copy that the fix was tried on.
func checkCommands(t *testing.T, typed *model.Cluster, fix *explain.Fix) {
	t.Helper()
	typed.Status = fix.Cluster.Status
	if diff := cmp.Diff(placements(t, fix.Cluster), placements(t, typed)); diff != "" {
		t.Errorf("%+v has another effect when typed (-simulated +typed):\n%s", fix.Edits, diff)
	}
}

func TestCrmCommandsDoWhatWasSimulated(t *testing.T) {
	configures := regexp.MustCompile(`^crm (configure|resource (meta|start|utilization)|node utilization) `)
	checked := 0
	for _, s := range scenarios() {
		why := explainer(t, s.result(t))
		fix, err := why.Fix(t.Context(), s.answer(t, why))
		if err != nil {
			t.Fatal(err)
		}
		if fix == nil || len(s.events) > 0 || !configures.MatchString(fix.Edits[0].Crm[0]) {
			continue
		}
		text := s.config + "\n" + s.later
		for _, edit := range fix.Edits {
			text += "\n" + strings.Join(edit.Crm, "\n")
		}
		checked++
		t.Run(s.name, func(t *testing.T) { checkCommands(t, parse(t, text), fix) })
	}
	if checked < 10 {
		t.Errorf("only %d fixes were checked", checked)
	}
}

func TestPcsCommandsDoWhatWasSimulated(t *testing.T) {
	const base = `pcs cluster setup test n1 n2
pcs property set stonith-enabled=false placement-strategy=utilization
pcs node utilization n1 memory=8
pcs node attribute n1 gateway_up=1
pcs resource create web ocf:pacemaker:Dummy
pcs resource create ip ocf:pacemaker:Dummy
`
	for name, test := range map[string]struct{ mistake, ask string }{
		"demand":   {"pcs resource utilization web memroy=4", "web"},
		"capacity": {"pcs resource utilization web memory=9", "web"},
		"disabled": {"pcs resource disable web", "web"},
		"rule":     {"pcs constraint location web rule score=-INFINITY not_defined gateway-up or gateway-up lt integer 1", "web"},
		"option":   {"pcs property set stop-all-resources=true", "web"},
		"opt-in":   {"pcs property set symmetric-cluster=false", "web"},
		"outscore": {"pcs constraint location web prefers n1=50 n2=10", "web n2"},
		"reversed": {"pcs resource clone web\npcs constraint location ip prefers n1\npcs constraint colocation add web-clone with ip", "web-clone n2"},
		"apart":    {"pcs constraint location web avoids n2\npcs constraint location ip avoids n2\npcs constraint colocation add web with ip -INFINITY", "web n1"},
	} {
		t.Run(name, func(t *testing.T) {
			read := func(text string) *model.Cluster {
				cluster, err := pcs.Parse("test.sh", text)
				if err != nil {
					t.Fatal(err)
				}
				return cluster
			}
			text := base + test.mistake
			started, err := whatif.Start(t.Context(), read(text), nil)
			if err != nil {
				t.Fatal(err)
			}
			why := explainer(t, simulate(t, started.Cluster))
			fix, err := why.Fix(t.Context(), scenario{ask: test.ask}.answer(t, why))
			if err != nil || fix == nil {
				t.Fatalf("no fix: %v", err)
			}
			for _, edit := range fix.Edits {
				text += "\n" + strings.Join(edit.Pcs, "\n")
			}
			checkCommands(t, read(text), fix)
		})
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
