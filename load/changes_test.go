package load_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

const changing = `node 1: n1
node 2: n2 attributes site=b
rsc_template dummy Dummy
primitive a @dummy meta $id=m1 priority=1 meta $id=m2 target-role=Started
primitive b Dummy params pw=x meta $id-ref=m1 op monitor interval=10s timeout=9s
primitive c Dummy
group g b c
location l a rule 5: site eq b
order o Mandatory: a g
property stonith-enabled=false
`

func statements(t *testing.T, c *model.Cluster) []string {
	t.Helper()
	var text strings.Builder
	if _, err := crmsh.Write(&text, c); err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.ReplaceAll(text.String(), " \\\n\t", " "), "\n")
}

// story applies the steps of a text, and tells of each the line, the part, the
// statements that went and came, and the events.
func story(t *testing.T, text string) (told []string, err error) {
	t.Helper()
	current, err := crmsh.Parse("running", changing)
	if err != nil {
		t.Fatal(err)
	}
	current.Status = &model.Status{Quorum: true}
	script, err := load.Changes(strings.NewReader(text), "change")
	if err != nil {
		return nil, err
	}
	for _, step := range script.Steps {
		before := statements(t, current)
		effect, err := step.Apply(current, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
		if err != nil {
			return nil, err
		}
		if effect.Cluster.Status != current.Status || !slices.Equal(before, statements(t, current)) {
			t.Errorf("%q lost the status, or changed the cluster that it was given", text)
		}
		if err := cib.Write(new(strings.Builder), effect.Cluster); err != nil {
			t.Errorf("%q: %v", text, err)
		}
		after := statements(t, effect.Cluster)
		parts := []string{strings.TrimSpace(fmt.Sprint(step.Line, " ", step.Part))}
		name := func(statement string) string { return strings.Join(strings.Fields(statement + " - -")[:2], " ") }
		for _, old := range before {
			if !slices.ContainsFunc(after, func(s string) bool { return name(s) == name(old) }) {
				parts = append(parts, "no "+name(old))
			}
		}
		parts = append(parts, slices.DeleteFunc(after, func(s string) bool { return slices.Contains(before, s) })...)
		for _, event := range effect.Events {
			parts = append(parts, strings.TrimPrefix(fmt.Sprintf("%#v", event), "model."))
		}
		told, current = append(told, strings.ReplaceAll(strings.Join(parts, "; "), `"`, "")), effect.Cluster
	}
	return told, nil
}

var changeTests = map[string][]string{
	"pcs status\npcs resource update c x=1\npcs constraint remove l": {"2; primitive c Dummy params x=1", "3; no location l"},
	"pcs resource delete c":                       {"1 stops c; primitive c Dummy meta target-role=Stopped", "1 deletes c; no primitive c; group g b"},
	"crm --force configure delete c":              {"1 stops what it deletes; primitive c Dummy meta target-role=Stopped", "1 deletes it; no primitive c; group g b"},
	"pcs resource delete c --force":               {"1; no primitive c; group g b"},
	"pcs resource op remove b monitor timeout=9s": {"1; primitive b Dummy params pw=x meta $id-ref=m1"},
	"pcs resource meta a priority=2":              {"1; primitive a @dummy meta $id=m1 priority=2 meta target-role=Started"},
	"crm resource restart c":                      {"1 stops c; primitive c Dummy meta target-role=Stopped", "1 starts c again; primitive c Dummy meta"},
	"for n in n1; do pcs node standby $n; done":   {"1; node 1: n1 attributes standby=on"},

	// Several commands that are one step.
	"pcs cluster cib f\npcs -f f resource delete c\npcs -f f resource ban a n1\npcs cluster cib-push f --config": {
		"4; no primitive c; group g b; location cli-ban-a-on-n1 a role=Started -inf: n1",
	},
	"crm configure <<E\nprimitive d Dummy\nmodgroup g add d\ncommit\nproperty stonith-enabled=true\nE": {
		"4; primitive d Dummy; group g b c d", "5; property cib-bootstrap-options: stonith-enabled=true",
	},
	"crm cib new s\ncrm -c s resource stop c\ncrm -c s configure delete o\ncrm cib commit s": {"4; no order o; primitive c Dummy meta target-role=Stopped"},

	// Events.
	"pcs resource move a":                   {"1 moves a; ResourceBan{Resource:a, Node:, Promoted:false}", "1 removes its constraint again"},
	"pcs cluster node remove n1":            {"1; NodeShutdown{Node:n1}", "1 removes the stopped node; no node 1:"},
	"pcs cluster node add n3 --start":       {"1 adds the node; node 3: n3", "1; NodeUp{Node:n3}"},
	"crm resource move a n2":                {"1; ResourceMove{Resource:a, Node:n2}"},
	"pcs resource cleanup a node=n1":        {"1; ResourceCleanup{Resource:a, Node:n1}"},
	"pcs cluster stop --all":                {"1; NodeShutdown{Node:n1}; NodeShutdown{Node:n2}"},
	"[root@n2 ~]# systemctl stop pacemaker": {"1; NodeShutdown{Node:n2}"},
	"crm node fence n1\ncrm_ticket -t T -g": {"1; NodeFail{Node:n1}", "2; TicketGrant{Ticket:T}"},
	"crm_attribute -N n1 -l reboot -n x -D": {"1; SetNodeAttribute{Node:n1, Name:x, Value:}"},
	"crm_resource -r a -B -N n1 -u PT1H": {
		"1; location cli-ban-a-on-n1 a role=Started rule -inf: #uname string:eq n1 and date lt 2030-01-01 01:00:00Z",
	},

	// Pacemaker's own tools.
	"crm_resource -r a --meta -p target-role -v Stopped":                                       {"1; primitive a @dummy meta $id=m1 priority=1 meta target-role=Stopped"},
	"crm_attribute --node n2 --name site --update c":                                           {"1; node 2: n2 attributes site=c"},
	"crm_attribute -t rsc_defaults -n priority -v 1":                                           {"1; rsc_defaults rsc_defaults-options: priority=1"},
	`cibadmin --modify --xml-text '<rule id="l-rule" score="7"/>'`:                             {"1; location l a rule 7: site eq b"},
	`cibadmin -D --xpath "//rsc_order[@first='a']"`:                                            {"1; no order o"},
	"cibadmin -C -o constraints -p <<E\n<rsc_location id='k' rsc='g' node='n1' score='1'/>\nE": {"1; location k g 1: n1"},
}

func TestChanges(t *testing.T) {
	for text, want := range changeTests {
		got, err := story(t, text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestRefusedChanges(t *testing.T) {
	for text, want := range map[string]string{
		"Just prose.":                                                     "no command that would change",
		"pcs -f f resource disable a":                                     "nothing gives them to the cluster",
		"pcs resource disable d":                                          `change:1:22: there is no resource "d"`,
		"crm configure primitive c Dummy":                                 `"c" is already defined`,
		"crm configure order k Mandatory: a z":                            "the cluster would refuse k",
		"crm configure edit":                                              "cannot be known",
		"pcs cluster cib-push other.xml":                                  "does not show what is in",
		"if ping n1; then pcs cluster stop n1; fi":                        "only a shell could tell",
		"if ping n1; then crm resource restart a; fi":                     "only a shell could tell",
		"crm node standby n1\ncrm cluster run 'systemctl stop pacemaker'": "not supported",
		"crm node standby n1\ncrm maintenance action a stop":              "not supported",
		"pcs cluster stop":                                                "needs a node",
		"crm_resource -r a --frobnicate":                                  "not supported",
		"crm node standby n1\npcs node standby":                           "not of both",
		"pcs resource show d || pcs resource create d Dummy":              "only a shell could tell",
		"pcs cluster cib f\npcs node standby n1\npcs -f f resource disable a\npcs cluster cib-push f": "would undo the change on line 2",
	} {
		if _, err := story(t, text); !errors.As(err, new(*model.ReadError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// To leave out one command would let the others pass for all that happens.
func TestAChangeIsFollowedWhollyOrNotAtAll(t *testing.T) {
	const harmless = "pcs resource create unit systemd:app\n"
	for text, want := range map[string]string{
		"ssh n2 pcs cluster stop":               `given to "ssh"`,
		"ssh n2 'pcs status; pcs node standby'": `given to "ssh"`,
		"ssh n2 sudo reboot":                    "what reboot does",
		"echo g | xargs pcs resource disable":   `given to "xargs"`,
		"out=$(pcs resource disable g)":         "within $(...)",
		"source lib.sh":                         "is not read",
		"./rest.sh":                             "what rest.sh runs",
		"shutdown -r now":                       "what shutdown does",
		"systemctl reboot":                      "not supported",
		"killall -9 corosync":                   "what killall does",
		"echo c > /proc/sysrq-trigger":          "what sysrq-trigger does",
		"crm_node --remove n2 --force":          "what crm_node does",
		"pcs resource debug-stop a":             "not supported",
		"systemctl restart app.service":         "runs this unit as unit",
		"ssh n2 pcs status":                     "",
		"systemctl restart chronyd":             "",
		"echo reboot when it suits you":         "",
		"crm_node --name":                       "",
	} {
		_, err := story(t, harmless+text)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestStepsHideSecrets(t *testing.T) {
	for _, text := range []string{
		"pcs resource update b key=MARK meta priority=1",
		"crm configure primitive d Dummy key=MARK",
		"crm resource param b set key MARK",
		"crm_resource -r b -p key -v MARK",
		"crm_resource -r b -p key --parameter-value=MARK",
		"crm_attribute -N n1 -n db_password -v MARK",
		"pcs node attribute n1 db_password='a MARK'",
		`cibadmin -M -X '<nvpair id="b-instance_attributes-pw" value="MARK"/>'`,
	} {
		script, err := load.Changes(strings.NewReader(text), "change")
		if err != nil {
			t.Fatal(err)
		}
		if shown := script.Steps[0].Text; strings.Contains(shown, "MARK") || !strings.HasPrefix(shown, text[:10]) {
			t.Errorf("%s is shown as %s", text, shown)
		}
	}
}

func FuzzChanges(f *testing.F) {
	for text := range changeTests {
		f.Add(text)
	}
	current, err := crmsh.Parse("running", changing)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		script, err := load.Changes(strings.NewReader(text), "change")
		for i := 0; err == nil && i < min(len(script.Steps), 9); i++ {
			_, err = script.Steps[i].Apply(current, time.Unix(1e9, 0))
		}
		if err != nil && !errors.As(err, new(*model.ReadError)) {
			t.Fatalf("%v is a %T", err, err)
		}
	})
}

func TestANewTransientAttributeIsNotPermanent(t *testing.T) {
	for _, text := range []string{"crm_attribute -N n1 -l reboot -n x -v 7", "attrd_updater -N n1 -n x -U 7", "crm node status-attr n1 set x 7"} {
		script, err := load.Changes(strings.NewReader(text), "change")
		if err != nil {
			t.Fatal(err)
		}
		current := read(t, crmConfig+running("n1"))
		effect, err := script.Steps[0].Apply(current, time.Time{})
		if err != nil {
			t.Fatal(err)
		}
		result, err := pengine.Simulate(effect.Cluster, effect.Events...)
		if err != nil {
			t.Fatal(err)
		}
		configuration, status, _ := strings.Cut(written(t, result.Input), "<status")
		const pair = `name="x" value="7"`
		if strings.Contains(configuration, pair) || !strings.Contains(status, pair) || strings.Contains(written(t, current), pair) {
			t.Errorf("%s: got %s%s", text, configuration, status)
		}
	}
}
