package crmsh

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/model"
)

// shop uses most of the syntax, and is written just as Write would write it.
const shop = `node 1: alpha \
	attributes site=east label="two words" \
	utilization cpu=4
node beta
node far:remote
rsc_template vm VirtualDomain \
	op monitor interval=30s
primitive fence stonith:fence_ipmilan \
	params pcmk_host_map="alpha:1;beta:2"
primitive guest @vm \
	meta $id=calm priority=1
primitive ping ocf:pacemaker:ping \
	params 2: rule date spec hours=9-16 host_list=day \
	params 1: host_list=night \
	meta $id-ref=calm \
	op monitor interval=10s timeout=5s OCF_CHECK_LEVEL=10
primitive httpd apache
primitive db Stateful
bundle box \
	podman image="example/httpd:2" replicas=2 \
	network control-port=3121 \
	port-mapping id=box-port port=80 \
	storage \
	storage-mapping id=box-root source-dir="/srv" target-dir="/var/www" \
	primitive httpd
ms db-ms db \
	meta notify=true
tag all: guest box
location spread /^g.*/ resource-discovery=never -inf: far
location east { guest box } \
	rule 50: site eq east or not_defined site
colocation apart -inf: ( guest box ) db-ms:Master
order boot Optional: [ fence ping ] guest:start symmetrical=false
xml <rsc_colocation id="weak" rsc="ping" with-rsc="box" score="5" influence="false"/>
rsc_ticket owned berlin: db-ms:Master loss-policy=demote
fencing_topology \
	alpha: fence fence,ping
property cib-bootstrap-options: \
	no-quorum-policy=stop
op_defaults op-options: \
	timeout=60s
`

const web = `node alpha
node beta
primitive ip IPaddr2 \
	params ip=192.0.2.10 note="two words" \
	meta resource-stickiness=-5 \
	op monitor interval=10s timeout=20s
primitive site systemd:nginx
primitive db ocf:linbit:drbd \
	op monitor interval=11s role=Master
group web ip site
ms db-ms db \
	meta notify=true
location near web \
	rule -inf: #uname eq beta and defined pingd
colocation together inf: web db-ms:Master
order first Mandatory: db-ms:promote web:start
fencing_topology \
	alpha: ip
property cib-bootstrap-options: \
	stonith-enabled=false
`

func TestPrimitive(t *testing.T) {
	c := mustParse(t, `node n
primitive ip IPaddr2 description="the address" ip=192.0.2.1 \
	params 2: rule #uname eq n nic=eth1 \
	op monitor interval=10s role=master OCF_CHECK_LEVEL=10 op_meta a=b \
	op start on-fail=block \
	utilization cpu=1 meta $stick:resource-stickiness=5
monitor ip:Started 30s:5s`)
	want := []model.Resource{&model.Primitive{
		ID: "ip", Agent: model.OCF("heartbeat", "IPaddr2"), Description: "the address",
		Params: model.Sets{
			{
				ID: "ip-instance_attributes-0", Score: 2,
				Rule: &model.Rule{ID: "ip-instance_attributes-0-rule", Score: model.Infinity, Conditions: []model.Condition{
					&model.Expression{ID: "ip-instance_attributes-0-rule-expression", Attribute: "#uname", Op: model.Eq, Value: "n"},
				}},
				Attrs: []model.Attr{{ID: "ip-instance_attributes-0-nic", Name: "nic", Value: "eth1"}},
			},
			{ID: "ip-instance_attributes", Attrs: []model.Attr{{ID: "ip-instance_attributes-ip", Name: "ip", Value: "192.0.2.1"}}},
		},
		Meta:        model.Sets{{ID: "ip-meta_attributes", Attrs: []model.Attr{{ID: "stick", Name: "resource-stickiness", Value: "5"}}}},
		Utilization: model.Sets{{ID: "ip-utilization", Attrs: []model.Attr{{ID: "ip-utilization-cpu", Name: "cpu", Value: "1"}}}},
		Operations: []model.Operation{
			{
				ID: "ip-monitor-10s", Name: model.Monitor, Interval: "10s", Role: "Master",
				Params: model.Sets{{ID: "ip-monitor-10s-instance_attributes", Attrs: []model.Attr{
					{ID: "ip-monitor-10s-instance_attributes-OCF_CHECK_LEVEL", Name: "OCF_CHECK_LEVEL", Value: "10"},
				}}},
				Meta: model.Sets{{ID: "ip-monitor-10s-meta_attributes", Attrs: []model.Attr{{ID: "ip-monitor-10s-meta_attributes-a", Name: "a", Value: "b"}}}},
			},
			{ID: "ip-start-0", Name: model.Start, Interval: "0", OnFail: model.OnFailBlock},
			{ID: "ip-monitor-30s", Name: model.Monitor, Interval: "30s", Timeout: "5s", Role: model.Started},
		},
	}}
	byID := cmp.Transformer("byID", func(sets model.Sets) map[string]model.AttrSet {
		found := map[string]model.AttrSet{}
		for _, set := range sets {
			found[set.ID] = set
		}
		return found
	})
	if diff := cmp.Diff(want, c.Resources, byID); diff != "" {
		t.Error(diff)
	}
	if c.Status != nil || c.Source.Locate("ip-start-0").String() != "test.crm:5" || c.Source.Locate("n").Line != 1 {
		t.Errorf("status %v, operation at %v, node at %v", c.Status, c.Source.Locate("ip-start-0"), c.Source.Locate("n"))
	}
}

func TestAgents(t *testing.T) {
	for text, want := range map[string]string{
		"Dummy": "ocf:heartbeat:Dummy", "ocf:ping": "ocf:pacemaker:ping", "ocf::linbit:drbd": "ocf:linbit:drbd",
		"fence_sbd": "stonith:fence_sbd", "stonith:external/sbd": "stonith:external/sbd", "systemd:a@b:c": "systemd:a@b:c",
	} {
		if got := mustParse(t, "node n\nprimitive a "+text).Resources[0].(*model.Primitive).Agent.String(); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestConstraints(t *testing.T) {
	test := func(attribute string, op model.Comparison, value string) *model.Expression {
		return &model.Expression{Attribute: attribute, Op: op, Value: value}
	}
	for text, want := range map[string]model.Constraint{
		"location c a +inf: n role=master": &model.Location{Resource: "a", Score: model.Infinity, Node: "n", Role: "Master"},
		`location c "/^a\.b/" resource-discovery=never -5: n`: &model.Location{
			Pattern: `^a\.b`, Score: -5, Node: "n", Discovery: model.DiscoverNever,
		},
		"location c {a b} rule pingd: not_defined x or #uname ne n": &model.Location{
			Sets: []model.ResourceSet{{Resources: []string{"a", "b"}}},
			Rule: &model.Rule{ScoreAttribute: "pingd", Op: model.Or, Conditions: []model.Condition{
				test("x", model.NotDefined, ""), test("#uname", model.Ne, "n"),
			}},
		},
		"location c a rule $role=Promoted 1: v version:gt meta{m} and date in start=2020-01-01 years=2 and date spec hours=9-16": &model.Location{
			Resource: "a",
			Rule: &model.Rule{Role: model.Promoted, Score: 1, Conditions: []model.Condition{
				&model.Expression{Attribute: "v", Op: model.Gt, Value: "m", Type: model.AsVersion, Source: model.FromMeta},
				&model.DateExpression{Op: model.InRange, Start: "2020-01-01", Duration: &model.Duration{Years: "2"}},
				&model.DateExpression{Op: model.MatchesSpec, Spec: &model.DateSpec{Hours: "9-16"}},
			}},
		},
		"collocation c Mandatory: a b:master node-attribute=Rack": &model.Colocation{
			Score: model.Infinity, Resource: "a", With: "b", WithRole: "Master", NodeAttribute: "rack",
		},
		"colocation c 5: _rsc_set_ a b": &model.Colocation{Score: 5, Sets: []model.ResourceSet{{Resources: []string{"a", "b"}}}},
		"order c 0: a:promote b symmetrical=no": &model.Order{
			Kind: model.Optional, First: "a", FirstAction: model.Promote, Then: "b", Symmetrical: model.False,
		},
		"order c -inf: (a b) [ d e sequential=true ] f g:stop": &model.Order{Kind: model.Mandatory, Sets: []model.ResourceSet{
			{Resources: []string{"a", "b"}, Sequential: model.False},
			{Resources: []string{"d", "e"}, RequireAll: model.False},
			{Resources: []string{"f"}},
			{Resources: []string{"g"}, Action: model.Stop},
		}},
		"rsc_ticket c site: a:Master loss-policy=demote": &model.TicketDependency{
			Ticket: "site", Resource: "a", Role: "Master", LossPolicy: model.LossDemote,
		},
	} {
		// None of the resources exists, which is for the scheduler to report.
		got := mustParse(t, "node n\n"+text).Constraints
		anyID := cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".ID" }, cmp.Ignore())
		if diff := cmp.Diff([]model.Constraint{want}, got, anyID); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func TestFencingLevels(t *testing.T) {
	for text, want := range map[string][]model.FencingLevel{
		"fencing_topology x": {
			{ID: "fencing", Index: 1, Target: "a", Devices: []string{"x"}},
			{ID: "fencing-0", Index: 1, Target: "b", Devices: []string{"x"}},
		},
		"fencing-topology a: x y,z pattern:^b x attr:rack=2 y": {
			{ID: "fencing", Index: 1, Target: "a", Devices: []string{"x"}},
			{ID: "fencing-0", Index: 2, Target: "a", Devices: []string{"y", "z"}},
			{ID: "fencing-1", Index: 1, TargetPattern: "^b", Devices: []string{"x"}},
			{ID: "fencing-2", Index: 1, TargetAttribute: "rack", TargetValue: "2", Devices: []string{"y"}},
		},
	} {
		if diff := cmp.Diff(want, mustParse(t, text+"\nnode a\nnode b").FencingLevels); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func TestListingIsCreatedByKind(t *testing.T) {
	c := mustParse(t, `node n
clone c g2
ms m s
group g1 z a
group g2 b
bundle box docker image=i
primitive z Dummy
primitive y Dummy
primitive a Dummy
primitive b Dummy
primitive s Stateful`)
	if got, want := outline(c.Resources...), "y box g1(z a) m(s) c(g2(b))"; got != want {
		t.Errorf("resources are %s, want %s", got, want)
	}
}

func TestReferencesAreCopies(t *testing.T) {
	c := mustParse(t, `node n
primitive b Dummy meta $id-ref=a params @x operations $id-ref=a
primitive a Dummy meta priority=1 params $x:fake=2 op monitor interval=5`)
	b := c.Resources[0].(*model.Primitive)
	if set := b.Meta[0]; !set.Ref || set.ID != "a-meta_attributes" || set.Attrs[0].Value != "1" {
		t.Errorf("meta-attributes are %+v", set)
	}
	if pair := b.Params[0].Attrs[0]; pair != (model.Attr{ID: "x", Name: "fake", Value: "2", Ref: true}) {
		t.Errorf("parameter is %+v", pair)
	}
	if !b.OperationsRef || len(b.Operations) != 1 || b.Operations[0].Interval != "5" {
		t.Errorf("operations are %+v", b.Operations)
	}
}

// TestSameMeaning gives pairs of texts that must describe the same cluster.
func TestSameMeaning(t *testing.T) {
	const abc = "node n\nprimitive a Dummy\nprimitive b Dummy\nprimitive c Dummy\n"
	for name, texts := range map[string][2]string{
		"ms": {abc + "ms m a", abc + "clone m a meta inf: promotable=true"},
		"old properties": {
			abc + "property stonith_enabled=false default-resource-stickiness=9\nlocation l a role=Promoted 1: n",
			abc + "property stonith-enabled=false\nrsc_defaults resource-stickiness=9\nlocation l a role=Promoted 1: n",
		},
		"requires":     {"node n\nprimitive a Dummy op start requires=nothing", "node n\nprimitive a Dummy op start meta requires=nothing"},
		"merged":       {"node n a=1\nnode n a=2 b=3\nproperty x=1 y=2\nproperty x=3", "node n a=2 b=3\nproperty x=3 y=2"},
		"node comment": {"# nodes: a, b\nnode b x=1", "node 1: a\nnode 2: b x=1"},
		"quoting":      {`NODE n 'a=x'"'"y b=\;  # remark`, `node n attributes a="x'y" b=";"`},
		"no effect":    {abc + "alert m /bin/m \\\n to x\nrole r read xpath:/cib\nacl_target u r", abc},
		"xml":          {abc + `xml <group id="g"> <primitive id="b" class="ocf" provider="heartbeat" type="Dummy"/> </group>`, abc + "group g b"},
		"xml defaults": {
			"node n\nxml <meta_attributes id=\"op-options\"> \\\n <nvpair id=\"t\" name=\"timeout\" value=\"5\"/>\n</meta_attributes>",
			"node n\nop_defaults timeout=5",
		},
		"commented clause": {"node n\nprimitive a Dummy \\\n#  op start \\\n  meta x=1", "node n\nprimitive a Dummy meta x=1"},
		"named date":       {abc + "location l a rule date lt end=2020-01-01", abc + "location l a rule date lt 2020-01-01"},
		"idle prompt":      {"clone c a\nnode n\nprimitive a Dummy\n[root@n ~]# ", "node n\nprimitive a Dummy\nclone c a"},
		"header comment":   {"# crm configure load update this.crm\n" + abc, abc},
		"takeover": {
			abc + "location l a 1: n\norder gone a b\ncolocation k inf: a b c\norder o a b c:stop\ngroup g a b\ncommit",
			abc + "group g a b\nlocation l g 1: n\ncolocation k inf: c g\norder o g c:stop",
		},
		"delete a member": {
			abc + "group g a\nclone k g\ntag t a\nlocation l k 1: n\norder o _rsc_set_ a b c\ndelete a",
			"node n\nprimitive b Dummy\nprimitive c Dummy\norder o _rsc_set_ b c",
		},
		"delete a container": {
			abc + "group g b a\nlocation l g 1: n\ndelete g",
			"node n\nprimitive c Dummy\nprimitive b Dummy\nprimitive a Dummy\nlocation l b 1: n",
		},
		"rename":   {abc + "order o a b\ncrm configure rename a z", strings.Replace(abc, " a ", " z ", 1) + "order o z b"},
		"modgroup": {abc + "group g a b\nconfigure\nmodgroup g add c before b\nmodgroup g remove a", "node n\nprimitive b Dummy\nprimitive c Dummy\ngroup g c b\nprimitive a Dummy\ncommit"},
		"load a file that the script wrote": {
			abc + "group g a b\ncommit\nX=1\ncat >f <<E\nprimitive a Dummy x=$X\ngroup g c a\nE\ncrm configure load update f",
			"node n\nprimitive a Dummy x=1\nprimitive c Dummy\ngroup g c a\nprimitive b Dummy\ncommit",
		},
		"load what an editor showed": {"n:~ # vi f\n" + abc + "n:~ # crm configure load update f", abc},
		"load what stands above":     {abc + "crm configure load update f", abc},
		"edit, and then show":        {"$ crm configure edit\n$ crm configure show\n" + abc, abc},
		"refused at crm's prompt":    {abc + "crm(live)configure# group g a z\nERROR: no z\ncrm(live)configure# group g a", abc + "group g a"},
		"wrapped in a shell": {
			abc + "sudo crm configure order o ( a b ) c\ncrm configure primitive d Dummy # a remark\n  meta $id=m x=1",
			abc + "order o ( a b ) c\nprimitive d Dummy meta x=1",
		},
		"erase": {abc + "property x=1\nconfigure erase\nprimitive a Dummy", "node n\nprimitive a Dummy"},
		"resource commands": {
			abc + "clone k a\ngroup g b\nresource\nstop a\nunmanage b\nparam c set x 1\nparam c set y 2\nparam c delete x\n" +
				"ban c n\nmove c n\nban g n\nmove k n\nclear k\nup\nnode standby n",
			"node n standby=on\nprimitive c Dummy y=2\nprimitive a Dummy\nprimitive b Dummy meta is-managed=false\n" +
				"clone k a meta target-role=Stopped\ngroup g b\n" +
				"location cli-prefer-c c role=Started inf: n\nlocation cli-ban-g-on-n g role=Started -inf: n\ncommit",
		},
		"script": {
			"#!/bin/sh\nset -e\nsudo -u root /usr/sbin/crm -F conf node n && crm configure primitive a Dummy 2>/dev/null\n" +
				"cat <<-'END' | crm\n\tconfigure\n\tprimitive b Dummy\n\tEND\n# crm configure erase\nsleep 1; crm configure primitive c Dummy",
			abc,
		},
		"show replaces": {
			"n:~ # crm configure primitive old Dummy\nn:~ # crm configure show\nclone k a\n" + abc +
				"n:~ # crm configure show | grep node\nnode other\nn:~ # crm status\nIt's fine",
			abc + "clone k a",
		},
		"order without a score": {abc + "order o : a b", abc + "order o a b"},
		"show without a prompt": {"crm configure show\nclone k a\n" + abc, abc + "clone k a"},
		"abbreviated show":      {"root # crm conf sh\n" + abc, abc},
		"looking only":          {abc + "crm configure save /tmp/x\ncrm configure get_property x", abc},
		"late node comment":     {"#!/bin/sh\n# nodes: n\ncrm -f - <<E\nconfigure primitive a Dummy\nE", "node 1: n\nprimitive a Dummy"},
		"heading":               {"# Mine\n# Nodes: just one\n" + abc, abc},
		"clear one node": {
			abc + "resource\nban a n\nban a m\nclear a m\nmaintenance b on",
			strings.Replace(abc, "b Dummy", "b Dummy meta maintenance=true", 1) + "location cli-ban-a-on-n a role=Started -inf: n",
		},
		"variables": {
			`SID=P; ip="1 2"
export C="crm configure"
$C node n
$C primitive r_${SID} Dummy x="$ip" y='$ip' z=\$SID
crm configure <<E
primitive s_$SID Dummy meta \$id=m x="$ip"
E
SID=Q
crm configure <<'E'
primitive t Dummy x=$SID
E`,
			`node n
primitive r_P Dummy x="1 2" y=$ip z=$SID
primitive s_P Dummy meta x="1 2"
primitive t Dummy x=$SID`,
		},
		"root prompt": {"As you see:\n# crm configure show\n" + abc + "# crm_mon -1\nStack: corosync", abc},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := difference(mustParse(t, texts[1]), mustParse(t, texts[0]), meaningOnly()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPastedTextReadsAsClean(t *testing.T) {
	want := mustParse(t, web)
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(web, "\n", " \r\n"),
		"web page":         strings.NewReplacer(" ", "\u00a0", `="`, "=“", `"`, "”", "-inf", "–inf", "=-", "=−").Replace(web),
		"mail":             "> " + strings.ReplaceAll(web, "\n", "\n> "),
		"Markdown":         "```text\n" + web + "```",
		"no backslashes":   strings.ReplaceAll(web, ` \`, ""),
		"no indentation":   strings.NewReplacer(` \`, "", "\t", "").Replace(web),
		"double spacing":   strings.ReplaceAll(web, "\n", "\n\n"),
		"lines run on":     strings.ReplaceAll(web, "\\\n\t", `\ `),
		"behind a command": "[root@alpha ~]# crm configure show\n" + web + "[root@alpha ~]# ",
	} {
		if diff := difference(want, mustParse(t, text)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestWrappingIsNeverMisread(t *testing.T) {
	want := mustParse(t, web)
	for i := range web {
		if web[i] != ' ' {
			continue
		}
		text := web[:i] + "\n" + web[i+1:]
		got, err := Parse("", text)
		if err != nil && !strings.Contains(err.Error(), "wrapped") {
			t.Errorf("wrapped before %.20q: %v", web[i+1:], err)
		} else if err == nil && difference(want, got) != "" {
			t.Errorf("wrapped before %.20q:\n%s", web[i+1:], difference(want, got))
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"primtive a Dummy":                                    `2:1: unknown statement "primtive" (did you mean "primitive"?)`,
		"primtive a Dummy\ncommit":                            `2:1: unknown statement "primtive"`,
		"crm configure frob":                                  `2:15: unknown statement "frob"`,
		"primitive a Dummy \\\n  parms x=1":                   `3:3: expected name=value, found "parms" (did you mean "params"?)`,
		"primitive a Dummy \\\nprimitive b Dummy":             `3:1: expected name=value, found "primitive"; is there a stray backslash`,
		"primitive a Dummy params x = 1":                      `2:28: "=" has no name`,
		"primitive é sytemd:x":                                `2:13: "sytemd" is not a class of agents (did you mean "systemd"?)`,
		"primitive 1a Dummy":                                  `2:11: "1a" is not a valid id`,
		"primitive a Dummy x=\"1\nprimitive b Dummy":          `2:19: the " quote is not closed`,
		"primitive a Dummy x=\a":                              `holds a control character`,
		"primitive a Dummy\nclone a b":                        `3:7: "a" is already defined on line 2`,
		"primitive web Dummy\ngroup g wbe":                    `3:9: there is no primitive "wbe"`,
		"primitive a Dummy\ngroup g a\nclone c a":             `4:9: "a" is already in "g"`,
		"clone c a\nprimitive a Dummy\ncommit":                `2:9: there is no primitive or group "a"`,
		"primitive a @nothing":                                `there is no template "nothing"`,
		"primitive a Dummy meta $id-ref=nothing":              `2:24: there is no meta_attributes with the id "nothing"`,
		"colocation c inf a b":                                `2:14: expected a score`,
		"colocation c inf: a b:Mastr":                         `(did you mean "Master"?)`,
		"order o Optional a b":                                `2:9: "Optional" needs a colon`,
		"order o inf: ( a [ b ] )":                            `2:18: brackets cannot be nested`,
		"order o inf: a b symmetric=no":                       `(did you mean "symmetrical"?)`,
		"location l a rule a eq 1 and b eq 2 or c eq 3":       `2:37: a rule cannot mix`,
		"bundle b docker image=i replica=2":                   `(did you mean "replicas"?)`,
		"xml <primitive id=\"a\">":                            `2:1: in the xml statement`,
		"xml " + strings.Repeat("<rule>", 10_000):             `in the xml statement`,
		"primitive a Dummy \\\n op start on-fail=blok":        `3:5: "a-start-0": on-fail="blok" is not one of`,
		"resource\nprimitive a Dummy":                         `this is the resource level`,
		"tag t" + strings.Repeat(" a", maxWords):              `more than 100000 words`,
		"colocation c inf: a b c node-attribute=rack":         `2:12: node-attribute works only between`,
		"location l { a } role=Master 1: n":                   `2:10: a location with a set cannot have role=`,
		"$ crm configure show | grep -v x\nprimitive a Dummy": `3:1: this is taken for output`,
		"$ cat a.crm\nprimitive a Dummy":                      `3:1: this is taken for output`,
		"Any idea why?":                                       `if this is prose, start it with "#"`,
		"commit\nA=xx\n" + strings.Repeat("A=$A$A\n", 40):     `variables expand to more than 16 MiB`,
		"crm configure edit":                                  `2:15: the result of "edit" cannot be known`,
		"crm configure < other.crm":                           `2:1: crm reads its commands from elsewhere`,
		"primitive a Dummy\ncrm resource move a":              `name the node`,
		strings.Repeat(" ", script.MaxText):                   `at most 16 MiB`,
	} {
		_, err := Parse("test.crm", "node n\n"+text)
		if !errors.As(err, new(*model.ReadError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got error %v, want %s", text, err, want)
		}
	}
}

func TestErrorShowsTheLine(t *testing.T) {
	_, err := Parse("", "crm(live)configure# location l a\tlots: n")
	var located *model.ReadError
	if !errors.As(err, &located) || located.Excerpt[located.Column-1:] != "lots: n" {
		t.Errorf("got %#v", err)
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"primitive a Dummy params verbose":                `line 2: "verbose" has no value`,
		"sleep 5\ncommit":                                 `line 2: ignored "sleep"`,
		"crm node fence n":                                `line 2: ignored the command "fence"`,
		"property x=1\n$ cat more.crm\nprimitive a Dummy": `line 4: "primitive a Dummy" has no prompt`,
		"crm(live)configure# tag t a\nb":                  `line 3: "b" is taken for output`,
	} {
		if got := warningsOf(mustParse(t, "node n\n"+text)); !strings.Contains(got, want) {
			t.Errorf("%q: got warnings %s, want %s", text, got, want)
		}
	}
}

func TestTopologyForEveryNodeIsLimited(t *testing.T) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "node n%d\n", i)
	}
	_, err := Parse("", text.String()+"fencing_topology"+strings.Repeat(" x", 1000))
	if err == nil || !strings.Contains(err.Error(), "more than 500000 elements") {
		t.Errorf("got error %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		web, shop,
		"# nodes: n\nA=\"x y\"; C=crm\n$C configure primitive a${A} Dummy p=\"$A\"\ncrm configure <<E\nprimitive b Dummy p=$A\nE",
		"# nodes: n\n$ crm configure <<E\nprimitive a Dummy\nprimitive b Dummy\norder o (a b) [c]\ngroup g a b\ndelete a\nE\n$ crm resource stop g; crm resource ban g n",
		"crm(live)configure# show\nnode n\nxml <clone id=\"c\"><group id=\"g\"><primitive id=\"p\" class=\"lsb\" type=\"x\"/></group></clone>\ncrm(live)node# standby n",
		"node n:ping\nprimitive a Dummy meta $id=m $p:x=1 params @p:y operations $id=o op start\nlocation l {a} rule $id=r date in start=2020 years=1 rule $id-ref=r\ntag t a\nrsc_defaults d: rule date spec hours=1 a=b",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cluster, err := Parse("fuzz.crm", text)
		if (cluster == nil) != errors.As(err, new(*model.ReadError)) {
			t.Fatalf("got cluster %v and error %v", cluster, err)
		}
		if cluster != nil {
			mustWrite(t, cluster)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	var text strings.Builder
	text.WriteString("node n\n")
	for i := range 5000 {
		fmt.Fprintf(&text, "primitive r%[1]d Dummy params a=1 op monitor interval=10s\ngroup g%[1]d r%[1]d\nlocation l%[1]d g%[1]d 5: n\n", i)
	}
	for b.Loop() {
		if _, err := Parse("", text.String()); err != nil {
			b.Fatal(err)
		}
	}
}
