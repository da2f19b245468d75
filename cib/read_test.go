package cib_test

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
)

const everything = "testdata/everything.xml"

func readEverything(t testing.TB) *model.Cluster {
	t.Helper()
	cluster, err := cib.ReadFile(everything)
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func TestReadFile(t *testing.T) {
	c := readEverything(t)
	checkEqual(t, c.Source.Warnings(), nil)
	checkEqual(t, c.Revision, model.Revision{AdminEpoch: 1, Epoch: 7, Updates: 3})
	checkEqual(t, c.Nodes[1], model.Node{ID: "far", Name: "far", Remote: true})
	checkEqual(t, c.FencingLevels, []model.FencingLevel{{ID: "first-level", Index: 1, Target: "alpha", Devices: []string{"ipmi", "pdu"}}})
	checkEqual(t, c.Resources[3].(*model.Bundle).Container, model.Container{Runtime: model.Podman, Image: "cache:1", Replicas: 2, Options: new("")})
	checkEqual(t, c.Constraints[3].(*model.Order).Kind, model.Optional)

	ip, proxy := c.Resources[0].(*model.Primitive), c.Resources[1].(*model.Group).Members[1]
	params := ip.Params[0]
	params.Ref = true
	checkEqual(t, proxy, model.Primitive{
		ID: "proxy", Agent: model.Systemd("nginx"), Params: model.Sets{params},
		Meta:       model.Sets{{ID: "proxy-meta", Attrs: []model.Attr{{ID: "alpha-site", Name: "site", Value: "north", Ref: true}}}},
		Operations: ip.Operations, OperationsID: "usual", OperationsRef: true,
	})
	checkEqual(t, c.Constraints[5].(*model.TicketDependency).Sets, []model.ResourceSet{
		{ID: "early", Resources: []string{"ip"}, Sequential: model.False, Ref: true},
		{ID: "late", Resources: []string{"web"}, Ref: true},
	})
	for id, line := range map[string]int{"alpha": 9, "ip": 21, "site": 39, "nobody": 0} {
		checkEqual(t, c.Source.Locate(id), model.Position{File: everything, Line: line})
	}
}

func TestStatus(t *testing.T) {
	c := parse(t, strings.Replace(sections{status: `
		<tickets><ticket_state id="t" granted="true"/></tickets>
		<node_state id="1" uname="a" in_ccm="true" join="Member" node_in_maintenance="1"><lrm>
			<lrm_resources><lrm_resource id="r" shutdown-lock="5">
				<lrm_rsc_op id="garbled" call-id="x" rc-code="" op-status="99" interval="-1" op-force-restart=""/>
				<lrm_rsc_op id="odd" call-id=" 7th" rc-code="193" op-status="-1" interval="10000" last-rc-change="4294967296" exec-time="1" queue-time="2"/>
			</lrm_resource></lrm_resources>
			<lrm_resources><lrm_resource id="never-read"/></lrm_resources>
		</lrm></node_state>
		<tickets><ticket_state id="t" standby="yes"/></tickets>`}.String(), "<cib", `<cib no-quorum-panic="false"`, 1))
	const absent = model.NotRecorded
	checkEqual(t, c.Status, &model.Status{
		QuorumPanic: true,
		Tickets:     []model.TicketState{{ID: "t", Granted: true, Standby: true}},
		Nodes: []model.NodeState{{
			ID: "1", Name: "a", Member: "true", Join: model.JoinMember, Maintenance: true,
			History: []model.ResourceHistory{{ID: "r", ShutdownLock: 5, Entries: []model.HistoryEntry{
				{ID: "garbled", NoExitReason: true, CallID: absent, Code: absent, Status: model.ExecUnknown, Time: absent, ExecTime: absent, QueueTime: absent, RestartParams: " "},
				{ID: "odd", NoExitReason: true, CallID: 7, Code: model.ExitPending, Status: model.ExecPending, Interval: 10000, Time: 1 << 32, ExecTime: 1, QueueTime: 2},
			}}},
		}},
	})
	checkRoundTrip(t, c)
}

func TestParallelScan(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	text := write(t, probed(12, 100))
	decoys := strings.ReplaceAll(text, "</lrm>", `<!-- <node_state id="decoy"/> --></lrm>`)
	broken := strings.ReplaceAll(text, `on_node="node9"`, "on_node=node9")
	runtime.GOMAXPROCS(1)
	want := parse(t, text)
	_, wantErr := cib.Parse("", broken)
	for _, procs := range []int{2, 3, 16} {
		runtime.GOMAXPROCS(procs)
		checkSameCluster(t, parse(t, text), want)
		checkSameCluster(t, parse(t, decoys), want)
		if _, err := cib.Parse("", broken); err == nil || err.Error() != wantErr.Error() {
			t.Errorf("%d processors: got %v, want %v", procs, err, wantErr)
		}
	}
}

func TestSightOfReferences(t *testing.T) {
	const ref = `<meta_attributes id-ref="shared"/>`
	shared := set("meta_attributes", "shared", "a=1")
	c := parse(t, sections{resources: dummy("owner", shared) + dummy("plain", ref) +
		`<clone id="c">` + ref + dummy("cloned", ref) + `</clone>` +
		`<template id="t" class="lsb" type="x">` + set("meta_attributes", "inherited", "b=2") + `</template>` +
		`<primitive id="templated" template="t">` + ref + `<meta_attributes id-ref="inherited"/></primitive>`}.String())
	clone := c.Resources[2].(*model.Clone)
	checkEqual(t, flatten(c.Resources[1].(*model.Primitive).Meta), "a=1")
	checkEqual(t, flatten(clone.Meta), "a=1")
	checkEqual(t, flatten(clone.Of.(*model.Primitive).Meta), "")
	checkEqual(t, flatten(c.Resources[3].(*model.Primitive).Meta), "b=2")
	checkWarning(t, c, `cloned: the reference to <meta_attributes> "shared" has no effect`)
}

func TestWithoutValidation(t *testing.T) {
	c := parse(t, sections{
		schema:    "none",
		nodes:     `<node id="1" uname="a"/><node id="2" uname="b" type="ping"/><node id="3" uname="c"/>`,
		resources: `<master id="m">` + dummy("x", "") + `</master><bundle id="b"><docker image="i" replicas="0"/></bundle>`,
		constraints: `<rsc_order first="b" then="b"/><rsc_colocation id="bad" rsc="b" with-rsc="b" score="lots"/>
			<rsc_order id="kept" first="b" then="nobody" kind="optional"/>
			<rsc_location id="l" rsc="b" resource-discovery="NEVER"><rule id="r" score="1" boolean-op="OR">
				<expression id="e" attribute="a" operation="EQ"/><rule id-ref="missing"/>
			</rule></rsc_location>`,
	}.String())
	never := func(id string) model.Condition {
		return &model.Expression{ID: id, Attribute: "#never", Op: model.Defined}
	}
	checkEqual(t, c.Nodes, []model.Node{{ID: "1", Name: "a"}})
	checkEqual(t, c.Resources, []model.Resource{&model.Bundle{ID: "b", Container: model.Container{Runtime: model.Docker, Image: "i", Replicas: 1}}})
	checkEqual(t, c.Constraints, []model.Constraint{
		&model.Order{ID: "kept", First: "b", Then: "nobody", Kind: model.Mandatory},
		&model.Location{ID: "l", Resource: "b", Discovery: model.DiscoverNever, Rule: &model.Rule{
			ID: "r", Op: model.Or, Score: 1, Conditions: []model.Condition{never("e"), &model.Rule{Conditions: []model.Condition{never("")}}},
		}},
	})
	checkWarning(t, c, "cannot hold <master>")
	checkRoundTrip(t, c)
}

func TestInvalid(t *testing.T) {
	web := dummy("web", "")
	for want, doc := range map[string]sections{
		`:4: invalid CIB: <resources> cannot hold <primitve> (did you mean "primitive"?)`: {resources: "<primitve/>"},

		`"o": <op> needs interval`:           {resources: dummy("a", `<operations><op id="o" name="start"/></operations>`)},
		`"a": <primitive> needs provider`:    {resources: `<primitive id="a" class="ocf" type="T"/>`},
		`<group> needs <primitive>`:          {resources: `<group id="g"/>`},
		`same id as the <primitive> of line`: {resources: web + web},
		`id="1a" is not an XML name`:         {resources: dummy("1a", "")},
		`stray text in <resources>`:          {resources: "> " + web},
		`restart-type="x" is obsolete`:       {resources: dummy("a", set("meta_attributes", "m", "restart-type=x"))},
		`score="inf" is not an integer`:      {resources: web, constraints: `<rsc_location id="l" rsc="web" node="n" score="inf"/>`},
		`(did you mean "Optional"?)`:         {resources: web, constraints: `<rsc_order id="o" first="web" then="web" kind="optional"/>`},
		`has that id (did you mean "web"?)`:  {resources: web, constraints: `<rsc_order id="o" first="web" then="webb"/>`},
		`contains itself`:                    {resources: web, constraints: `<rsc_location id="l" rsc="web"><rule id="r" score="1"><rule id-ref="r"/></rule></rsc_location>`},
		`leads back to itself`: {resources: web, constraints: `<rsc_order id="o">
			<resource_set id="s"><resource_ref id="web"/></resource_set><resource_set id-ref="s"/></rsc_order>`},
	} {
		_, err := cib.Parse("test.xml", doc.String())
		if !errors.Is(err, cib.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if len(parse(t, doc.String(), cib.Lenient()).Source.Warnings()) == 0 {
			t.Errorf("no warning in place of %s", want)
		}
	}
}

func TestAcceptedWithWarning(t *testing.T) {
	for want, text := range map[string]string{
		`no attribute descriptionn (did you mean "description"?)`: sections{nodes: `<node id="1" uname="a" descriptionn=""/>`}.String(),

		"cannot hold <novelty>": sections{schema: "pacemaker-4.1", resources: "<novelty/>"}.String(),
		`"pacemaker-next"`:      sections{schema: "pacemaker-next"}.String(),
		"no validate-with":      "<cib><configuration/></cib>",
	} {
		c := parse(t, text)
		checkWarning(t, c, want)
		checkRoundTrip(t, c)
	}
}

func TestMalformed(t *testing.T) {
	whole := sections{}.String()
	for text, line := range map[string]int{
		"":                                   1,
		"\n<html/>":                          2,
		"# cibadmin -Q\n" + whole:            1,
		whole + "\n#":                        8,
		strings.TrimSuffix(whole, "</cib>"):  7,
		sections{status: "\n<lrm>"}.String(): 8,
		"<cib>\n\xff":                        2,
	} {
		_, err := cib.Read(strings.NewReader(text))
		if located, ok := errors.AsType[*model.ReadError](err); !ok || !errors.Is(err, cib.ErrMalformed) || located.Line != line {
			t.Errorf("%q: got %v, want an error at line %d", text, err, line)
		}
	}
	if _, err := cib.ReadFile("testdata/absent"); !errors.Is(err, cib.ErrMalformed) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
}

func TestReferencesCannotMultiply(t *testing.T) {
	rules := `<rule id="r0"><expression id="e" attribute="a" operation="defined"/></rule>`
	for i := range 60 {
		rules += fmt.Sprintf(`<rule id="r%d">%s</rule>`, i+1, strings.Repeat(fmt.Sprintf(`<rule id-ref="r%d"/>`, i), 2))
	}
	text := sections{options: `<cluster_property_set id="s"><rule id="top">` + rules + `</rule></cluster_property_set>`}.String()
	if _, err := cib.Parse("", text, cib.Lenient()); !errors.Is(err, cib.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
