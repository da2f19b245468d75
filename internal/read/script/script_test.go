package script_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
)

// dialect turns the words MAKE, ASK and ERROR of a test into those of one tool, so
// that both readers are held to the same results.
type dialect struct {
	name  string
	parse func(name, text string) (*model.Cluster, error)
	words *strings.Replacer
}

var dialects = []dialect{
	{"pcs", pcs.Parse, strings.NewReplacer("MAKE", "pcs resource create", "ASK", "pcs resource status", "TOOL", "pcs", "ERROR", "Error:")},
	{"crm", crmsh.Parse, strings.NewReplacer("MAKE", "crm configure primitive", "ASK", "crm resource status", "TOOL", "crm", "ERROR", "ERROR:")},
}

func (d dialect) read(text string) (*model.Cluster, error) {
	return d.parse("t", "# nodes: n1 n2\n"+d.words.Replace(text))
}

// made lists the resources, each with its parameters.
func made(c *model.Cluster) string {
	var words []string
	for r := range c.AllResources() {
		words = append(words, r.ResourceID())
		if p, ok := r.(*model.Primitive); ok && len(p.Params) > 0 {
			for _, attr := range p.Params[0].Attrs {
				words = append(words, attr.Name+"="+attr.Value)
			}
		}
	}
	return strings.Join(words, " ")
}

// scripts give what is made, and a part of what is said about it.
var scripts = []struct{ text, made, said string }{
	// What the shell would not run.
	{"MAKE a Dummy\nexit 0\nMAKE b Dummy", "a", "line 4: this command is not applied: the script has ended"},
	{"set -eu\nfalse || true\nMAKE a Dummy\n[ 1 = 2 ]\nMAKE b Dummy", "a", "the script has ended"},
	{"MAKE a Dummy\nn=b\nMAKE $n Dummy", "a b", ""},
	{"TOOL resource cleanup a && MAKE a Dummy\nTOOL cluster start n1 && MAKE n1x Dummy", "a n1x", ""},
	{"T=$(command -v TOOL)\n$T status\nMAKE a Dummy", "a", ""},
	{"MAKE a Dummy || MAKE b Dummy", "a", `it comes after "||"`},
	{"MAKE a Dummy\nfalse && MAKE b Dummy", "a", "line 3: this command is not applied"},
	{"X=\n[ -n \"$X\" ] && MAKE b Dummy\n[ -z \"$X\" ] && MAKE a Dummy", "a", "line 3: this command is not applied"},
	{"X=2\nif [[ $X == 1* ]]; then MAKE b Dummy\nelif [ $X -gt 1 ]; then MAKE a Dummy\nelse MAKE c Dummy; fi", "a", "line 5"},
	{"X=yes\ncase $X in no) MAKE b Dummy;; y*|1) MAKE a Dummy;; *) MAKE c Dummy;; esac", "a", "not applied"},
	{"unused() { MAKE b Dummy; }\nMAKE a Dummy", "a", ""},
	{"(exit; MAKE b Dummy)\nMAKE a Dummy", "a", "line 2"},
	{"[ $(id -u) = 0 ] || { echo 'be root'; exit 1; }\ncd /tmp && MAKE a Dummy\nif [ $? -ne 0 ]; then exit; fi", "a", ""},
	{"cat >notes <<E\nMAKE b Dummy\nE\nMAKE a Dummy", "a", ""},

	// What is not followed.
	{"MAKE a Dummy\n. ./more.sh", "a", `line 3: "./more.sh" is not read`},
	{"MAKE a Dummy\n./more.sh", "a", "more.sh"},
	{"MAKE a Dummy\nssh n1 'MAKE b Dummy'", "a", `given to "ssh" is ignored`},
	{"MAKE a Dummy\nX=$(MAKE b Dummy)", "a", "$(...)"},
	{"MAKE a Dummy\ncibadmin --replace -x new.xml", "a", "cibadmin is ignored"},

	// What failed.
	{"$ MAKE a Dummy\n$ MAKE b Dumy\nERROR no such agent", "a", "line 3: this command is not applied: line 4 shows that it failed"},
	{"$ MAKE a Dummy x=1\nERROR no\n$ MAKE a Dummy x=2", "a x=2", "failed"},
	{"MAKE a Dummy\nMAKE b Dumy\nERROR no such agent", "a", "failed"},
	{"$ MAKE a Dummy && MAKE b Dumy && MAKE c Dummy\nERROR 'b' is wrong", "a", "failed"},
	{"$ MAKE a Dummy\nWARNING: short timeout\n\nERROR is what the log says", "a", ""},
	{"$ MAKE a Dummy\nERROR no fencing\nDo you still want to commit (y/n)? y", "a", ""},
	{"$ MAKE a Dummy\n$ exit\n$ MAKE b Dummy", "a b", ""},

	// Loops and functions.
	{"for x in a b; do\n  MAKE $x Dummy\ndone", "a b", ""},
	{"L='a b'\nfor x in $L; do for i in {1..2}; do MAKE $x$i Dummy; done; done", "a1 a2 b1 b2", ""},
	{"L=(a 'b')\nL+=(c)\nfor x in \"${L[@]}\"; do [ $x = b ] && continue; MAKE ${x^^} Dummy n=${#L[@]}; done", "A n=3 C n=3", ""},
	{"for i in $(seq 2); do MAKE a$i Dummy x=$((i*2)); done", "a1 x=2 a2 x=4", ""},
	{"for ((i=0; i<9; i++)); do MAKE a$i Dummy; ((i)) && break; done", "a0 a1", ""},
	{"i=1\nwhile [ $i -le 2 ]; do MAKE a$i Dummy; i=$((i+1)); done", "a1 a2", ""},
	{"x=c\nadd() {\n local x=$1; shift\n MAKE $x Dummy \"$@\"\n}\nadd a p='1 2'\nadd $x", "a p=1 2 c", ""},
	{"$ for x in a b; do\n> MAKE $x Dummy\n> done\n$ TOOL status", "a b", ""},
	{"until TOOL status | grep -q Online; do sleep 1; done\nwhile true; do ping n1 && break; done\nMAKE a Dummy", "a", ""},
	{"while :; do if ping n1; then break; fi; done\nfor n in $NODES; do scp x $n:; done\nuntil MAKE a Dummy; do sleep 1; done", "a", ""},
	{"ASK a >/dev/null 2>&1 || MAKE a Dummy\nif ! TOOL status | grep -q ' b'; then MAKE b Dummy; fi\nASK a || MAKE a Dummy", "a b", "line 4"},

	// Values that cannot change a decision.
	{"MAKE a IPaddr2 ip=$ADDRESS", "a ip=$ADDRESS", "$ADDRESS is a valid value for ip"},
	{"IP=$(hostname -i)\nMAKE a IPaddr2 ip=\"$IP\"", "a ip=$IP", "$IP is a valid value"},
	{"MAKE a IPaddr2 ip=<virtual IP> nic=eth0", "a ip=<virtual IP> nic=eth0", "<virtual IP> is a valid value"},
	{"MAKE db_<SID>_${NR} Dummy", "db_SID_NR", "<SID> is the same name throughout"},
	{"me@n1:~> MAKE a Dummy\nn1> MAKE b Dummy\n(n1)# MAKE c Dummy\n% MAKE d Dummy\ntux > sudo MAKE e Dummy", "a b c d e", ""},
	{"MAKE a Dummy\nTOOL resource move a\nTOOL resource clear a", "a", ""},
	{"Here's how (it's easy):\n1. Don't forget this\nMAKE a Dummy", "a", ""},
}

func TestScripts(t *testing.T) {
	for _, d := range dialects {
		for _, test := range scripts {
			cluster, err := d.read(test.text)
			if err != nil {
				t.Errorf("%s: %q: %v", d.name, test.text, err)
				continue
			}
			if got := made(cluster); got != test.made {
				t.Errorf("%s: %q made %q, want %q", d.name, test.text, got, test.made)
			}
			said := fmt.Sprint(cluster.Source.Warnings(), cluster.Assumptions())
			if !strings.Contains(said, test.said) || test.said == "" && strings.Contains(said, "not applied") {
				t.Errorf("%s: %q said %s, want %q", d.name, test.text, said, test.said)
			}
		}
	}
}

var refusals = map[string]string{
	`[ -n "$DEBUG" ] && MAKE a Dummy`:                              "t:2:20: only a shell could tell whether this runs",
	"if ping n1; then\nMAKE a Dummy\nfi":                           "condition on line 2",
	"for x in $LIST; do MAKE $x Dummy; done":                       "only a shell could tell whether this runs",
	"for x in *.conf; do MAKE a Dummy; done":                       "only a shell could tell whether this runs",
	"while read x; do MAKE $x Dummy; done <list":                   "only a shell could tell whether this runs",
	"for x in a b; do grep $x f && continue; MAKE $x Dummy; done":  "only a shell could tell whether this runs",
	"MAKE a Dummy meta resource-stickiness=$STICKY":                "$STICKY is not set to a fixed value in this text, and a decision could depend on it",
	"S=1\nif ping n1; then S=2; fi\nMAKE a Dummy meta priority=$S": "$S is not set",
	"MAKE a Dummy meta target-role=<role>":                         "<role> is a placeholder",
	"MAKE a Dummy op monitor interval=$(cat every)":                "only a shell could tell the value",
	"MAKE a Dummy $OPTIONS":                                        "$OPTIONS is not set",
	"MAKE a Dummy\nTOOL resource move a":                           "t:3:",
	"MAKE a $AGENT":                                                "$AGENT is not set",
	"MAKE f stonith:fence_x pcmk_host_list=$HOSTS":                 "$HOSTS is not set",
	strings.Repeat(": && ", 6000) + "MAKE a Dummy":                 "more than 5000 deep",
	"TOOL status | grep n1 && TOOL node standby n1":                "only a shell could tell whether this runs",
	"f() { f; }\nf\nMAKE a Dummy":                                  "more than 100 deep",
	"while :; do while :; do :; done; done\nMAKE a Dummy":          "t:2:",
	"A=xx\n" + strings.Repeat("A=$A$A\n", 40) + "MAKE a Dummy":     "variables expand to more than 16 MiB",
}

func TestRefusals(t *testing.T) {
	for _, d := range dialects {
		for text, want := range refusals {
			if _, err := d.read(text); !errors.As(err, new(*model.ReadError)) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %.70q: got %v, want %s", d.name, text, err, want)
			}
		}
	}
}

func dialectOf(text string) dialect {
	if strings.Contains(text, "pcs ") {
		return dialects[0]
	}
	return dialects[1]
}

func TestFragments(t *testing.T) {
	for text, want := range map[string]string{
		"pcs resource create a Dummy":                                                          "node1 node2: a",
		"[root@ash ~]# pcs resource create a Dummy":                                            "ash node1: a",
		"pcs constraint location web prefers ash elm\npcs node standby oak":                    "oak ash elm: web",
		"pcs stonith create f fence_x pcmk_host_map='ash:1,2;elm:3'":                           "ash elm: f pcmk_host_map=ash:1,2;elm:3",
		"pcs constraint order promote db-clone then ip":                                        "node1 node2: db-clone db ip",
		"pcs cluster node add-remote far\npcs constraint location far avoids far ash":          "ash node1: far server=far",
		"pcs constraint order g then b\npcs resource create a Dummy --group g":                 "node1 node2: g a b",
		"crm configure modgroup g add a":                                                       "node1 node2: g a",
		"$ pcs resource move a\nWarning: Creating location constraint 'cli-ban-a-on-ash' with": "ash node1: a",
		"group g ip web\nlocation l g rule 5: #uname eq ash or #uname eq elm":                  "ash elm: g ip web",
		"colocation c inf: ip db:Master\ncrm node standby ash":                                 "ash node1: ip db db-instance",
		"crm configure clone c dlm\ncrm configure primitive dlm controld x=1":                  "node1 node2: c dlm x=1",
		"primitive rsc_<SID> Dummy\nlocation l rsc_<SID> 5: <first node>":                      "first_node node1: rsc_SID",
		"primitive apache Dummy\nprimitive ip1 Dummy\norder o Mandatory: ip2 apachee ip1":      "node1 node2: apache ip1 ip2",
	} {
		cluster, err := dialectOf(text).parse("t", text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		var nodes []string
		for _, node := range cluster.Nodes {
			nodes = append(nodes, node.Name)
		}
		if got := strings.Join(nodes, " ") + ": " + made(cluster); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
		if said := fmt.Sprint(cluster.Assumptions()); !strings.Contains(said, "the nodes are") {
			t.Errorf("%q: the nodes are not said to be assumed: %s", text, said)
		}
	}
}

func TestMembership(t *testing.T) {
	const pair = "pcs cluster setup c a b"
	nodes := []model.CorosyncNode{{Name: "a", ID: 1}, {Name: "b", ID: 2}}
	off, on := new(false), new(true)
	for text, want := range map[string]*model.Corosync{
		"# nodes: a b\npcs resource create r Dummy":       nil,
		"# nodes: a b\npcs quorum update wait_for_all=0":  {WaitForAll: off},
		pair + " transport knet link x=1 totem token=900": {Nodes: nodes, TwoNode: on, AutoTieBreaker: off, Token: 900},
		pair + " quorum auto_tie_breaker=1":               {Nodes: nodes, TwoNode: off, AutoTieBreaker: on},
		"pcs cluster setup --name c a b --token 70":       {Nodes: nodes, TwoNode: on, AutoTieBreaker: off, Token: 70},
		pair + "\npcs cluster node add d":                 {Nodes: append(nodes[:2:2], model.CorosyncNode{Name: "d", ID: 3}), TwoNode: off, AutoTieBreaker: off},
		pair + "\npcs stonith sbd enable":                 {Nodes: nodes, TwoNode: off, AutoTieBreaker: on, SBD: &model.SBD{}},
		pair + "\npcs stonith sbd enable device=/x@a device=/y@b SBD_WATCHDOG_TIMEOUT=9": {
			Nodes: nodes, TwoNode: on, AutoTieBreaker: off, SBD: &model.SBD{Disks: 1, WatchdogTimeout: 9000},
		},
		pair + "\npcs quorum device add sync_timeout=8 model net host=q algorithm=lms": {
			Nodes: nodes, TwoNode: off, AutoTieBreaker: off, Device: &model.QuorumDevice{Algorithm: model.LastManStanding, SyncTimeout: 8},
		},
		pair + "\npcs quorum device add model net host=q\npcs quorum device remove": {Nodes: nodes, TwoNode: on, AutoTieBreaker: off},
		"# nodes: a b\ncrm cluster init -y -S\ncrm corosync set totem.token 30000": {
			Nodes: nodes, TwoNode: on, AutoTieBreaker: off, Token: 30000, SBD: &model.SBD{WatchdogTimeout: 15000},
		},
		"crm cluster init -y -N a -N b -s '/x;/y' --qnetd-hostname=q": {
			Nodes: nodes, TwoNode: off, AutoTieBreaker: off, Token: 5000, SBD: &model.SBD{Disks: 2, WatchdogTimeout: 15000},
			Device: &model.QuorumDevice{Algorithm: model.FiftyFiftySplit},
		},
	} {
		cluster, err := dialectOf(text).parse("t", text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		if cluster.Corosync != nil {
			cluster.Corosync.Position = model.Position{}
		}
		if diff := cmp.Diff(want, cluster.Corosync); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
		if watched := strings.Contains(fmt.Sprint(cluster.Options), "have-watchdog true"); watched != (want != nil && want.SBD != nil) {
			t.Errorf("%q has the options %v", text, cluster.Options)
		}
	}
}

func TestBanExpires(t *testing.T) {
	for i, ban := range []string{"pcs resource ban a n1 lifetime=PT1H", "crm resource ban a n1 PT1H"} {
		before := time.Unix(value.DefaultTime, 0)
		cluster, err := dialects[i].read("MAKE a Dummy\n" + ban)
		if err != nil {
			t.Fatal(err)
		}
		l := cluster.Constraints[0].(*model.Location)
		if !rule.IsAbout(l, "n1") || script.HasExpired(l, before.Add(time.Hour)) || !script.HasExpired(l, before.Add(time.Hour+time.Second)) {
			t.Errorf("%s gave %+v", ban, l.Rule)
		}
	}
}

// FuzzRead wants a cluster or a located error.
func FuzzRead(f *testing.F) {
	for _, test := range scripts {
		f.Add(test.text)
	}
	for text := range refusals {
		if !strings.Contains(text, "while :") && len(text) < 100 {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range dialects {
			if cluster, err := d.read(text); (cluster == nil) != errors.As(err, new(*model.ReadError)) {
				t.Fatalf("got %v and error %v", cluster, err)
			}
		}
	})
}
