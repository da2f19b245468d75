package cib_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
)

func TestWriteUnchanged(t *testing.T) {
	want, err := os.ReadFile(everything)
	if err != nil {
		t.Fatal(err)
	}
	c := readEverything(t)
	checkEqual(t, write(t, c), string(want))
	c.Source = nil
	checkRoundTrip(t, c)
}

func TestWriteStatusChanges(t *testing.T) {
	c := readEverything(t)
	c.Revision.Updates, c.Status.Quorum, c.Status.Tickets[0].Granted = 9, false, false
	alpha := &c.Status.Nodes[0]
	alpha.Member = "false"
	alpha.Attributes[0].Attrs = append(alpha.Attributes[0].Attrs, model.Pair("fail-count-ip#start_0", "1"))
	alpha.History[0].Entries[0].CallID = 6
	alpha.History[0].Entries = append(alpha.History[0].Entries, model.HistoryEntry{ID: "ip_monitor_10", Operation: model.Monitor, Interval: 10, CallID: 7, Time: 1})
	c.Status.Nodes = append(c.Status.Nodes, model.NodeState{ID: "2", Name: "beta"})
	checkContains(t, write(t, c),
		`num_updates="9" admin_epoch="1" have-quorum="false"`,
		`in_ccm="false" crmd="online" crm-debug-origin="crm_simulate"`,
		"<!-- Edited by hand. -->",
		`call-id="6" rc-code="0" op-status="0" interval="0" last-run="1690000001" op-force-restart=" ip " crm-debug-origin="crm_simulate"/>`,
		`<lrm_rsc_op id="ip_monitor_10" operation="monitor" crm-debug-origin="crm_simulate" exit-reason="" call-id="7" rc-code="0" op-status="0" `+
			`interval="10" last-rc-change="1" exec-time="0" queue-time="0"/>`,
		`<nvpair id="status-1-fail-count-ip.start_0" name="fail-count-ip#start_0" value="1"/>`,
		`<ticket_state id="north" granted="false" last-granted="1690000000"/>`,
		"</tickets>\n    <node_state id=\"2\" uname=\"beta\"/>",
	)
}

// TestWriteEdits applies every pair of edits, in place, and expects to read back
// the edited cluster with the rest of the document around it.
func TestWriteEdits(t *testing.T) {
	ip := func(c *model.Cluster) *model.Primitive {
		i := slices.IndexFunc(c.Resources, func(r model.Resource) bool { return r.ResourceID() == "ip" })
		return c.Resources[i].(*model.Primitive)
	}
	edits := []func(*model.Cluster){
		func(c *model.Cluster) { slices.Reverse(c.Resources) },
		func(c *model.Cluster) {
			c.Resources = slices.Insert(c.Resources, 1, model.Resource(&model.Primitive{ID: "new", Agent: model.Systemd("new")}))
		},
		func(c *model.Cluster) { c.Constraints = slices.Delete(c.Constraints, 1, 3) },
		func(c *model.Cluster) { c.Constraints[len(c.Constraints)-3].(*model.Order).Kind = model.Serialize },
		func(c *model.Cluster) { ip(c).Description, ip(c).Agent.Type = "", "IPaddr" },
		func(c *model.Cluster) { c.Nodes = append(c.Nodes, model.Node{ID: "2", Name: "beta"}) },
		func(c *model.Cluster) {
			c.Options[0].Attrs = append(c.Options[0].Attrs, model.Attr{ID: "watchdog", Name: "have-watchdog", Value: "true"})
		},
		func(c *model.Cluster) { c.ResourceDefaults, c.OperationDefaults = c.OperationDefaults, nil },
		func(c *model.Cluster) { c.Status.Nodes[0].History, c.Status.Nodes[0].Attributes = nil, nil },
		func(c *model.Cluster) { slices.Reverse(c.Status.Nodes) },
	}
	for i, first := range edits {
		for _, second := range edits[i+1:] {
			c := readEverything(t)
			first(c)
			second(c)
			checkRoundTrip(t, c)
			checkContains(t, write(t, c), "<!-- Ask before changing this. -->", `<alert id="mail"`, `update-user="root"`)
		}
	}
}

func TestWriteCopyOfEditedDefinition(t *testing.T) {
	c := readEverything(t)
	c.Resources[0].(*model.Primitive).Params = nil
	c.Constraints[4].(*model.Order).Sets[1].Resources = []string{"cache"}
	c.Nodes[0].Attributes[0].Attrs[0].Value = "south"

	c = parse(t, write(t, c))
	proxy := c.Resources[1].(*model.Group).Members[1]
	checkEqual(t, flatten(proxy.Params), "ip=192.0.2.1")
	checkEqual(t, flatten(proxy.Meta), "site=north")
	checkEqual(t, len(c.Constraints[0].(*model.Location).Rule.Conditions), 2)
	checkEqual(t, c.Constraints[5].(*model.TicketDependency).Sets[1].Resources, []string{"web"})
}

func TestWriteLiteral(t *testing.T) {
	shared := model.AttrSet{ID: "db", Attrs: []model.Attr{model.Pair("restart-type", "x"), model.Pair("a b", "<1>")}}
	checkEqual(t, write(t, &model.Cluster{
		Options: model.Set(model.Fencing(false)),
		Nodes:   []model.Node{{Name: "1st", Attributes: model.Set(model.Pair("site", ""))}},
		Resources: []model.Resource{&model.Primitive{
			ID: "db", Agent: model.Systemd("pg"), Meta: model.Sets{shared},
			Operations: []model.Operation{{Name: model.Start, Enabled: "yes", Role: "master"}, {Name: model.Start}},
		}},
		Constraints: []model.Constraint{&model.Location{Resource: "db", Rule: &model.Rule{}}},
	}), `<cib validate-with="pacemaker-4.0" epoch="0" num_updates="0" admin_epoch="0">
  <configuration>
    <crm_config>
      <cluster_property_set id="cib-bootstrap-options">
        <nvpair id="cib-bootstrap-options-stonith-enabled" name="stonith-enabled" value="false"/>
      </cluster_property_set>
    </crm_config>
    <nodes>
      <node id="1st" uname="1st">
        <instance_attributes id="_1st-instance_attributes">
          <nvpair id="_1st-instance_attributes-site" name="site" value=""/>
        </instance_attributes>
      </node>
    </nodes>
    <resources>
      <primitive id="db" class="systemd" type="pg">
        <meta_attributes id="db-2">
          <nvpair id="db-2-a.b" name="a b" value="&lt;1&gt;"/>
        </meta_attributes>
        <operations>
          <op id="db-start-0" name="start" interval="0" role="Promoted" enabled="true"/>
          <op id="db-start-0-2" name="start" interval="0"/>
        </operations>
      </primitive>
    </resources>
    <constraints>
      <rsc_location id="location-db" rsc="db">
        <rule id="location-db-rule" score="0">
          <expression id="location-db-rule-expression" attribute="#never" operation="not_defined"/>
        </rule>
      </rsc_location>
    </constraints>
  </configuration>
  <status/>
</cib>
`)
}

func TestWriteRefuses(t *testing.T) {
	db := &model.Primitive{ID: "db", Agent: model.Systemd("pg")}
	dangling := readEverything(t)
	dangling.Resources = dangling.Resources[1:]
	for want, c := range map[string]*model.Cluster{
		"same id":             {Resources: []model.Resource{db, db}},
		"nothing has that id": dangling,
		"needs <docker>":      {Resources: []model.Resource{&model.Bundle{ID: "b"}}},
		"XML cannot hold":     {Nodes: []model.Node{{Name: "a\x1b"}}},
	} {
		var out strings.Builder
		if err := cib.Write(&out, c); !errors.Is(err, cib.ErrInvalid) || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("got %v and %d bytes, want %q and none", err, out.Len(), want)
		}
	}
}

// TestEditedHistoryIsSaved drops, swaps, repeats and changes records, since
// those that stay as they were take a shorter way through Write.
func TestEditedHistoryIsSaved(t *testing.T) {
	text := write(t, probed(2, 4))
	rapid.Check(t, func(rt *rapid.T) {
		c := parse(t, text)
		for range rapid.IntRange(1, 4).Draw(rt, "edits") {
			history := &c.Status.Nodes[rapid.IntRange(0, 1).Draw(rt, "node")].History
			index := rapid.IntRange(0, len(*history)-1)
			i, j := index.Draw(rt, "i"), index.Draw(rt, "j")
			switch records := *history; rapid.IntRange(0, 3).Draw(rt, "edit") {
			case 0:
				*history = slices.Delete(records, i, i+1)
			case 1:
				records[i], records[j] = records[j], records[i]
			case 2:
				*history = slices.Insert(records, i, records[j])
			default:
				records[i].Entries = slices.Clone(records[i].Entries)
				records[i].Entries[0].CallID += 100
			}
		}
		if diff := cmp.Diff(c.Status, parse(t, write(t, c)).Status, cmpopts.EquateEmpty()); diff != "" {
			rt.Error(diff)
		}
	})
}
