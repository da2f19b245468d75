package pcs_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
)

// prelude gives the commands of a test two nodes and three resources.
const prelude = `# nodes: n1 n2
pcs resource create a Dummy
pcs resource create b Dummy
pcs resource create c Dummy
`

// script puts "pcs" before each of the commands, which semicolons separate.
func script(commands string) string {
	return prelude + "pcs " + strings.ReplaceAll(commands, "; ", "\npcs ")
}

// commandTests give the outline's lines, less those of the unchanged nodes.
var commandTests = []struct{ commands, want string }{
	// Nodes and options.
	{"cluster node add n3 addr=192.0.2.3; node attribute n3 x=1 y=2; node attribute n3 x=; node utilization n3 cpu=4",
		"node 3 n3 attributes y=2 utilization cpu=4 | a | b | c"},
	{"node standby --all; cluster unstandby n1; property set --node n2 x=1", "node 2 n2 attributes standby=on x=1 | a | b | c"},
	{"cluster node add-remote r 192.0.2.9 meta priority=1; cluster node add-guest g a remote-port=1; node standby r",
		"node r r attributes standby=on | a meta remote-node=g remote-port=1 | b | c | r ocf:pacemaker:remote params server=192.0.2.9 meta priority=1"},
	{"cluster remote-node add g a; cluster node add-guest h b remote-port=1; node standby h; cluster node remove-guest h", "a meta remote-node=g | b | c"},
	{"resource op add a start name=start; resource relocate show", "a a-start-interval-0s | b | c"},
	{"property set x=1 y=2 z=3; property unset x; property set y=4 z=", "property y=4 | a | b | c"},
	{"resource defaults x=1; resource defaults set create id=s score=5 meta y=2 rule resource ocf::Dummy; resource defaults set update s meta z=3",
		"rsc_defaults x=1 rsc_defaults 5 INFINITY (ocf:Dummy) y=2 z=3 | a | b | c"},
	{"resource op defaults set create id=s meta x=1; resource op defaults set create meta y=1 rule op monitor interval=5s; resource op defaults set remove s",
		"op_defaults INFINITY (monitor 5s) y=1 | a | b | c"},
	{"property set default-resource-stickiness=7 stonith_enabled=false stonith-action=poweroff expected-quorum-votes=2",
		"property stonith-enabled=false stonith-action=off | rsc_defaults resource-stickiness=7 | a | b | c"},

	// Creating resources.
	{"resource create d systemd:getty@x:1; resource create e ping; stonith create f fence_x; resource create g ocf::linbit:drbd",
		"a | b | c | d systemd:getty@x:1 | e ocf:pacemaker:ping | f stonith:fence_x | g ocf:linbit:drbd"},
	{"resource create d Dummy y=1 x=2 op start timeout=9s monitor interval=5s role=master OCF_CHECK_LEVEL=10 meta m=1 op stop",
		"a | b | c | d params x=2 y=1 meta m=1 d-start-interval-0s 9s d-monitor-interval-5s Promoted params OCF_CHECK_LEVEL=10 d-stop-interval-0s"},
	{"resource create d Dummy clone x=1 meta y=2 --disabled", "a | b | c | d-clone(d meta y=2) meta target-role=Stopped x=1"},
	{"resource create d Dummy promotable set meta y=2 --future", "a | b | c | set(d) meta promotable=true y=2"},
	{"resource create d Dummy p=1 --master notify=true", "a | b | c | d-master(d params p=1) meta notify=true promotable=true"},
	{"resource create --clone d Dummy p=1 --disable", "a | b | c | d-clone(d params p=1) meta target-role=Stopped"},
	{"resource create d Dummy --group g; resource create e Dummy --group=g --before d; resource create f Dummy group g after e", "a | b | c | g[e, f, d]"},
	{"resource bundle create k container podman image=x meta m=1; resource create d Dummy bundle k", "a | b | c | k{d} meta m=1"},
	{"resource create d nagios:check --group g; constraint order a then g; resource create e Dummy op start requires=nothing",
		"a | b | c | e meta requires=nothing e-start-interval-0s"},

	// Rearranging them.
	{"resource group add g b a", "c | g[b, a]"},
	{"resource group add g a b c; resource group add g b a --after c", "g[c, b, a]"},
	{"resource group add g a; constraint location g avoids n1; resource group add h a", "b | c | h[a]"},
	{"resource group add g a b; resource clone g; resource ungroup g", "c | a | b"},
	{"constraint order a then b; constraint order set a c; resource clone a meta x=1; constraint location a prefers n1",
		"b | c | a-clone(a) meta x=1 | order-a-b-mandatory: start a-clone start b | order_set_aacc: (a c) | location-a-n1-INFINITY: a n1 INFINITY"},
	{"resource master m a master-max=2", "b | c | m(a) meta master-max=2 promotable=true"},
	{"resource clone a; constraint location a-clone avoids n1; resource unclone a", "b | c | a"},
	{"resource group add g a; resource clone g; tag create t a; constraint order t then b; constraint colocation set a b; resource delete a; resource create a Dummy",
		"b | c | a | colocation_set_aabb: (b) INFINITY"},

	// Changing them.
	{"resource update a x=1 op monitor interval=5s start meta y=2; resource utilization a cpu=1",
		"a params x=1 meta y=2 utilization cpu=1 a-monitor-interval-5s a-start-interval-0s | b | c"},
	{"resource op add a monitor interval=5s; resource op add a stop; resource op add a start; resource op remove a monitor interval=5s; resource op delete a-stop-interval-0s",
		"a a-start-interval-0s | b | c"},
	{"resource clone a; resource update a-clone x=1; resource disable a a-clone b; resource enable a", "b meta target-role=Stopped | c | a-clone(a) meta x=1"},
	{"resource group add g a b; resource unmanage g --monitor; resource manage b --monitor", "c | g[a meta is-managed=false false, b]"},
	{"tag create t a b; tag update t add c remove a --before b; resource disable t; resource disable a --simulate",
		"a | b meta target-role=Stopped | c meta target-role=Stopped | tag t c b"},
	{"stonith create f fence_x; stonith level add 1 n1 f,g h; stonith level add 2 attrib%rack=1 f; stonith level add 2 regexp%n. g; stonith delete f",
		"a | b | c | fl-n1-1: 1 n1 g h | fl-n.-2: 2 n. g"},

	// Constraints.
	{"constraint location a prefers n1=5 n2; constraint location a avoids n1=-7",
		"a | b | c | location-a-n2-INFINITY: a n2 INFINITY | location-a-n1-7: a n1 7"},
	{"constraint location add l 'regexp%^a' n1 score=-3 resource-discovery=never", "a | b | c | l: ^a n1 -3 never"},
	{"constraint location a rule x eq 1 or y gt integer 2 and defined z # a comment",
		"a | b | c | location-a: a INFINITY ((x eq 1 or y gt integer 2) and z defined)"},
	{`constraint location a rule role=master score=pingd "#uname eq 'n 1' or (date-spec hours=9-16 and date lt 2030-01-01)"`,
		"a | b | c | location-a: a Promoted pingd (#uname eq n 1 or (date_spec hours=9-16 and lt 2030-01-01))"},
	{"constraint location add l a n1 5; constraint rule add l score=1 #uname eq n1; constraint rule add l date in_range 2030-01-01 to duration weeks=2; " +
		"constraint rule add l defined x; constraint rule remove l-rule-2",
		"a | b | c | pcmk__3_10_upgrade-l-1: a 1 (#uname eq n1) | pcmk__3_10_upgrade-l-2: a INFINITY (in_range 2030-01-01 weeks=2)"},
	{"constraint location a rule defined x; constraint location a rule defined y; constraint location a rule defined z; constraint remove location-a-1-rule; constraint location a rule defined w",
		"a | b | c | location-a: a INFINITY (x defined) | location-a-2: a INFINITY (z defined) | location-a-1: a INFINITY (w defined)"},
	{"constraint colocation add a with master b -INFINITY; constraint colocation add b c score=5 node-attribute=rack",
		"a | b | c | colocation-a-b--INFINITY: Started a Promoted b -INFINITY | colocation-b-c-5: b c 5 rack"},
	{"constraint colocation add a with b; constraint colocation add a with c; constraint colocation remove b a", "a | b | c | colocation-a-c-INFINITY: a c INFINITY"},
	{"constraint order promote a then b kind=optional; constraint order a then stop c score=0 symmetrical=FALSE",
		"a | b | c | order-a-b-Optional: promote a start b Optional | order-a-c-0: start a stop c Optional false"},
	{"constraint order set a b sequential=false set c action=stop setoptions id=o; constraint order a then b; constraint order remove a", "a | b | c | o: (b false) (c stop)"},
	{"constraint ticket add T slave a loss-policy=fence; constraint ticket set b c setoptions ticket=T; constraint ticket remove T b",
		"a | b | c | ticket-T-a-Unpromoted: T Unpromoted a fence | ticket_set_bbcc: T (c)"},
	{"resource ban a n1; resource ban a n2 --master; resource move a n1; resource ban b n1; resource move b n2; resource clear b n1",
		"a | b | c | cli-ban-a-on-n2: a Promoted n2 -INFINITY | cli-prefer-a: a Started n1 INFINITY | cli-prefer-b: b Started n2 INFINITY"},

	// No effect.
	{"status; resource; constraint --full; constraint location show a; resource defaults; node attribute n1; cluster cib x; stonith history; resource cleanup a", "a | b | c"},
}

func TestCommands(t *testing.T) {
	for _, test := range commandTests {
		cluster, err := pcs.Parse("t", script(test.commands))
		if err != nil {
			t.Errorf("%s: %v", test.commands, err)
			continue
		}
		got := slices.DeleteFunc(outline(cluster), func(line string) bool { return line == "node 1 n1" || line == "node 2 n2" })
		if diff := cmp.Diff(strings.Split(test.want, " | "), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.commands, diff)
		}
	}
}

func TestBundle(t *testing.T) {
	cluster, err := pcs.Parse("t", script("resource bundle create k container docker image=x masters=1 options= port-map port=80 "+
		"network control-port=3121 storage-map source-dir=/a target-dir=/b"))
	if err != nil {
		t.Fatal(err)
	}
	want := &model.Bundle{
		ID:        "k",
		Container: model.Container{Runtime: model.Docker, Image: "x", PromotedMax: 1, Options: new("")},
		Network:   model.Network{ControlPort: "3121", Ports: []model.Port{{ID: "k-port-map-80", Port: "80"}}},
		Mounts:    []model.Mount{{ID: "k-storage-map", SourceDir: "/a", TargetDir: "/b"}},
	}
	if diff := cmp.Diff(want, cluster.Resources[3]); diff != "" {
		t.Error(diff)
	}
}

// sameTexts all build the same cluster.
var sameTexts = map[string]string{
	"plain":      "# nodes: n1\npcs resource create a Dummy x='1 2' y=3\n",
	"late setup": "pcs resource create a Dummy x='1 2' y=3\npcs cluster setup c n1 addr=192.0.2.1 totem token=5\n",
	"old setup":  "pcs cluster setup --name c n1,alt --token 5\npcs resource create a Dummy x=1\\ 2 y=3",
	"script": `#!/bin/bash
set -eu
# nodes: n1
export P="sudo -u root /usr/sbin/pcs -f cib.xml" V="1 2"
for i in 1 2; do echo "$i"; done
# pcs resource create b Dummy
cat <<EOF >notes
it's only text
EOF
$P resource create a Dummy "x=${V}" \
  y=3 >/dev/null 2>&1 || exit 1
UNUSED=$(date)
sleep 5; $P status | grep a`,
	"transcript": `Here's what I did:
[root@n1 ~]# pcs cluster setup c n1
pcs says it's done
root@n1:~# echo "oops
n1:~ # pcs resource create a Dummy \
> x="1 2" y=3 &&
> pcs status
Cluster name: "c
$ pcs resource defaults
x=1`,
	"values that do not matter": `# nodes: n1
CIB=$(mktemp)
P="pcs -f $CIB"
: "${X:=1 2}"
pcs host auth n1 -u hacluster -p "$PASSWORD"
until pcs status; do sleep 1; done
pcs cluster cib "$CIB"
$P resource create a Dummy params x="$X" y=${Y:-3} --wait=$T
pcs cluster cib-push $CIB`,
	"manual":         "# nodes: n1\n[ALL]# yum install pcs\n[ONE]# pcs resource create a Dummy x='1 2'\n~]# pcs resource update a y=3",
	"tight prompts":  "# nodes: n1\n#pcs resource create a Dummy x='1 2' y=3",
	"with a listing": "# nodes: n1\n$ pcs resource create a Dummy x='1 2' y=3\n$ pcs config\n Resource: a (class=ocf type=Dummy)",
	"markdown":       "```sh\n# nodes: n1\npcs resource create a Dummy x='1 2' y=3\n```\n",
	"root prompts":   "# nodes: n1\npcs isn't hard.\n# X='1 2'\n# pcs resource create a Dummy \\\n  x=\"$X\" y=3\nIt's done.\n",
	"mail and page":  "> # nodes: n1\r\n> pcs\u00a0resource\tcreate a Dummy \\ \r\n>   x=“1 2” \\ y=3 –force\r\n",
}

func TestTextsAsTyped(t *testing.T) {
	for name, text := range sameTexts {
		cluster, err := pcs.Parse(name, text)
		if err != nil {
			t.Error(err)
			continue
		}
		if got, want := outline(cluster), []string{"node 1 n1", "a params x=1 2 y=3"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// errorTests follow the prelude, and so start on line 5.
var errorTests = []struct{ text, want string }{
	{"pcs resorce create d Dummy", `t:5:5: unknown command "resorce" (did you mean "resource"?)`},
	{"psc resource create d Dummy", `t:5:1: unknown program "psc" (did you mean "pcs"?)`},
	{"pcs cluster setpu c n1", `t:5:13: unknown command "setpu" (did you mean "setup"?)`},
	{"pcs resource create é Dummy clnoe", `t:5:21: "é" cannot be an ID`},
	{"pcs resource create d Dummy x=é clnoe", `t:5:33: unexpected "clnoe" (did you mean "clone"?)`},
	{"pcs resource create a Dummy", `t:5:21: the ID "a" is already used, on line 2`},
	{"pcs resource create d Dummy \\\n op monitor intreval=5", `t:6:13: unknown option "intreval" (did you mean "interval"?)`},
	{"pcs resource create d Dummy clone --group g", "cannot be in both a group and the clone"},
	{"pcs constraint order a then aa", `t:5:29: there is no resource "aa" at this point (did you mean "a"?)`},
	{"pcs constraint order statr a then b", `(did you mean "start"?)`},
	{"pcs constraint colocation add a with b -inf", `expected a score, found "-inf"`},
	{"pcs constraint location a prefer n1", `(did you mean "prefers"?)`},
	{"pcs constraint location a prefers n1 50", `expected NODE or NODE=SCORE`},
	{"pcs constraint remove nothing", `there is no constraint or rule "nothing"`},
	{"pcs constraint location a rule date in_range to duration weeks=1", "t:5:49: a duration needs a date"},
	{"pcs constraint location a rule date gt ''", "t:5:40: expected a date, found an empty word"},
	{"pcs resource move a", "no telling where a runs"},
	{"pcs node standby", "needs a node or --all"},
	{"pcs node standby n3", `there is no node "n3"`},

	{"\nNODE=n1\npcs node standby $NOED", `t:7:18: $NOED is not set to a fixed value in this text (did you mean "NODE"?)`},
	{"$PCS resource create d Dummy", "$PCS is not set"},
	{"N=$(hostname)\npcs node standby ${N:-n1}", "$N is not set"},
	{"read N\npcs node standby ${N:-n1}", "$N is not set"},
	{"pcs resource $VERB a", "$VERB is not set"},
	{"pcs node standby $(hostname)", `only a shell could tell the value of "$(hostname)"`},
	{"pcs resource update a x='1", "t:5:25: reached EOF without closing quote"},

	{"pcs resource create d Dummy\nx=1", "t:6:1: this looks like the rest of a wrapped command: end line 5 with a backslash"},
	{"pcs resource create d Dummy op\nmonitor interval=5s", "wrapped"},
	{"pcs resource create d Dummy op monitor\nOCF_CHECK_LEVEL=10", "wrapped"},
	{"pcs resource create d Dummy\n  --group g", "wrapped"},
	{"pcs resource create d Dummy \\\n\n  op monitor interval=5s", "does not reach past an empty line"},
	{"pcs resource create d Dummy \\\n# x=1\n  y=2", "does not reach past an empty line or a comment"},
	{"pcs resource group add g a\nb c", "wrapped"},
	{"pcs constraint colocation add a with b\n-INFINITY", "wrapped"},
	{"pcs constraint order a\nthen b", "wrapped"},
	{"pcs constraint location a rule defined x\nand y eq 1", "wrapped"},
	{"pcs constraint location a rule\n#uname eq n1", "wrapped"},
	{"$ pcs resource create d Dummy\nmeta x=1", "wrapped"},

	{"pcs constraint location a rule '" + strings.Repeat("(", 99) + "'", "nested more than 32 deep"},
	{strings.Repeat("(", 200_000), "more than 256 KiB or 4000 brackets"},
	{"A=xx\n" + strings.Repeat("A=$A$A\n", 40), "variables expand to more than 16 MiB"},
}

func TestErrors(t *testing.T) {
	for _, test := range errorTests {
		_, err := pcs.Parse("t", prelude+test.text)
		located, ok := errors.AsType[*model.ReadError](err)
		if !ok || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80s: got %v, want %s", test.text, err, test.want)
		} else if line := strings.Split(prelude+test.text, "\n")[located.Line-1]; located.Excerpt != line {
			t.Errorf("%.80s: excerpt %q is not line %d", test.text, located.Excerpt, located.Line)
		}
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"pcs resource move a n1":                       "is kept",
		"pcs resource create d Dummy --disablde":       `did you mean "--disabled"`,
		"pcs resource create d Dummy clone meta x=1":   "belongs to d, not to d-clone",
		"pcs alert create path=/x":                     "not kept",
		"true || pcs resource disable a":               `it comes after "||"`,
		"ssh n1 'pcs resource disable a'":              `given to "ssh" is ignored`,
		"$ pcs status\npcs resource disable a":         "taken for output",
		"$ pcs status\nn1: pcs resource disable a":     "taken for output",
		"crm_attribute --name stonith-enabled -v true": "crm_attribute is ignored",
	} {
		cluster, err := pcs.Parse("t", prelude+text)
		if err != nil {
			t.Error(err)
		} else if got := fmt.Sprint(cluster.Source.Warnings()); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// FuzzParse wants a located error, or a cluster that Pacemaker's schema allows.
func FuzzParse(f *testing.F) {
	for _, test := range commandTests {
		f.Add(script(test.commands))
	}
	for _, text := range sameTexts {
		f.Add(text)
	}
	for _, test := range errorTests {
		if len(test.text) < 200 {
			f.Add(prelude + test.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		cluster, err := pcs.Parse("t", text)
		if err != nil {
			if _, ok := errors.AsType[*model.ReadError](err); !ok {
				t.Fatalf("%v is a %T", err, err)
			}
			return
		}
		var xml strings.Builder
		if err := cib.Write(&xml, cluster); err != nil {
			t.Fatal(err)
		}
		if _, err := cib.Parse("xml", xml.String()); err != nil {
			t.Fatalf("%v\n%s", err, &xml)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	var text strings.Builder
	text.WriteString(prelude)
	for i := range 5000 {
		fmt.Fprintf(&text, "pcs resource create r%d Dummy x=1 op monitor interval=10s\n", i)
		fmt.Fprintf(&text, "pcs constraint location r%d prefers n1=5\npcs constraint order a then r%[1]d\n", i)
	}
	for b.Loop() {
		if _, err := pcs.Parse("t", text.String()); err != nil {
			b.Fatal(err)
		}
	}
}
