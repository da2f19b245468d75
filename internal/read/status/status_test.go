package status_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// One cluster, as three generations of crm_mon show it.
const (
	oldText = `Last updated: Tue Mar  4 08:12:40 2025		Last change: Mon Mar  3 22:41:07 2025 by root via cibadmin on n1
Current DC: n1 (version 1.1.15) - partition WITHOUT quorum
2 nodes and 3 resources configured

Node n2: UNCLEAN (offline)
Online: [ n1 ]

 ip	(ocf::heartbeat:IPaddr2):	FAILED n1
 Master/Slave Set: ms [db]
     Masters: [ n1 ]

Node Attributes:
* Node n1:
    + master-db                       	: 10

Migration Summary:
* Node n1:
   ip: migration-threshold=3 fail-count=3

Failed Actions:
* ip_monitor_60000 on n1 'not running' (7): call=13, status=complete, exitreason='it's gone',
    last-rc-change='Tue Mar  4 08:00:00 2025', queued=0ms, exec=0ms`
	newText = `Cluster Summary:
  * Current DC: n1 (version 3.0.0) - partition WITHOUT quorum
  * Last updated: Tue Mar  4 08:12:40 2025 on n1
  * 2 nodes configured
  * 3 resource instances configured
Node List:
  * Node n2: UNCLEAN (offline)
  * Online: [ n1 ]
Active Resources:
  * ip	(ocf:heartbeat:IPaddr2):	 FAILED n1
  * Clone Set: ms [db] (promotable):
    * Promoted: [ n1 ]
Node Attributes:
  * Node: n1:
    * master-db                       	: 10
Migration Summary:
  * Node: n1:
    * ip: migration-threshold=3 fail-count=3
Failed Resource Actions:
  * ip 1m-interval monitor on n1 returned 'Not running' (it's gone) at Tue
Mar  4 08:00:00 2025`
	xmlText = `<pacemaker-result><summary><current_dc present="true" name="n1" with_quorum="false"/>
<last_update time="Tue Mar  4 08:12:40 2025"/><nodes_configured number="2"/><resources_configured number="3"/></summary>
<nodes><node name="n2" online="false" unclean="true"/><node name="n1" online="true"/></nodes>
<resources><resource id="ip" resource_agent="ocf:heartbeat:IPaddr2" role="Started" failed="true"><node name="n1"/></resource>
<clone id="ms" multi_state="true"><resource id="db" role="Promoted"><node name="n1"/></resource></clone></resources>
<node_attributes><node name="n1"><attribute name="master-db" value="10"/></node></node_attributes>
<node_history><node name="n1"><resource_history id="ip" migration-threshold="3" fail-count="3"/></node></node_history>
<failures><failure op_key="ip_monitor_60000" node="n1" exitcode="7" status="complete" exitreason="it's gone" last-rc-change="Tue Mar  4 08:00:00 2025"/>
</failures></pacemaker-result>`

	hanaText = `Hosts clone_state lpa_ha1_lpt score site
---------------------------------------------
n1    PROMOTED    1741075960  150   West End
n2                30          -5    East`
)

func fromText(text string) *status.Report {
	var reader status.Text
	reader.Read(pasted.Lines(text), 0)
	return &reader.Report
}

func fromXML(text string) *status.Report {
	scanner := xmldoc.NewScanner(text)
	return status.FromXML(scanner.Element(scanner.Next()), 1)
}

func TestEveryReleaseShowsTheSame(t *testing.T) {
	want := &status.Report{
		DC: "n1", Quorum: status.WithoutQuorum, NodeCount: 2, Instances: 3, Updated: time.Date(2025, 3, 4, 8, 12, 40, 0, time.UTC),
		Nodes: []status.Node{{Name: "n2", Unclean: true}, {Name: "n1", Online: true}},
		Resources: []*status.Resource{
			{ID: "ip", Agent: model.OCF("heartbeat", "IPaddr2"), Role: model.Started, Nodes: []string{"n1"}, Failed: true},
			{ID: "ms", Child: "db", Promotable: true, Members: []*status.Resource{{ID: "db", Role: model.Promoted, Nodes: []string{"n1"}}}},
		},
		Attributes: []status.Attribute{{Node: "n1", Name: "master-db", Value: "10"}},
		Counts:     []status.FailCount{{Resource: "ip", Node: "n1", Count: 3, Threshold: 3}},
		Failures: []status.Failure{{
			Resource: "ip", Node: "n1", Operation: model.Monitor, Interval: 60_000, Code: model.ExitNotRunning,
			Reason: "it's gone", Time: time.Date(2025, 3, 4, 8, 0, 0, 0, time.UTC),
		}},
	}
	ignored := cmp.Options{
		cmpopts.IgnoreFields(status.Report{}, "Line", "Shows"), cmpopts.IgnoreFields(status.Node{}, "Line"),
		cmpopts.IgnoreFields(status.Resource{}, "Line", "Kind"), cmpopts.IgnoreFields(status.Failure{}, "Line"),
	}
	for name, got := range map[string]*status.Report{"1.1": fromText(oldText), "3.0": fromText(newText), "XML": fromXML(xmlText)} {
		if diff := cmp.Diff(want, got, ignored); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestProseIsNoPartOfAnAttribute(t *testing.T) {
	report := fromText("Node Attributes:\n* Node n1:\n + pingd   : 100\n\nAny ideas\n")
	if want := []status.Attribute{{Node: "n1", Name: "pingd", Value: "100"}}; !slices.Equal(report.Attributes, want) {
		t.Errorf("got %v", report.Attributes)
	}
}

func TestASecondStatusEndsTheFirst(t *testing.T) {
	var reader status.Text
	if end, want := reader.Read(pasted.Lines(newText+"\n"+newText), 0), strings.Count(newText, "\n")+1; end != want {
		t.Errorf("read %d lines, want %d", end, want)
	}
}

func TestFindings(t *testing.T) {
	want := []string{
		"The cluster has no quorum, so unless no-quorum-policy says otherwise it runs and fences nothing",
		"The node n2 is unclean: what ran there is not recovered until it has been fenced",
		"ip has failed on n1",
		"The monitor of ip failed on n1 (not running): it's gone",
		"The fail count of ip on n1 is 3, which reaches its migration-threshold: it may not run there until it is cleaned up",
	}
	var got []string
	for _, finding := range fromText(newText).Findings() {
		got = append(got, finding.Text)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestHanaCellsAreCutAtTheColumns(t *testing.T) {
	hana, _ := status.ReadHana(pasted.Lines(hanaText), 0)
	want := []status.Attribute{
		{Node: "n1", Name: "clone_state", Value: "PROMOTED"}, {Node: "n1", Name: "lpa_ha1_lpt", Value: "1741075960"}, {Node: "n1", Name: "score", Value: "150"}, {Node: "n1", Name: "site", Value: "West End"},
		{Node: "n2", Name: "lpa_ha1_lpt", Value: "30"}, {Node: "n2", Name: "score", Value: "-5"}, {Node: "n2", Name: "site", Value: "East"},
	}
	if diff := cmp.Diff(want, hana.Cells); diff != "" || hana.SID != "ha1" {
		t.Errorf("SID %q (-want +got):\n%s", hana.SID, diff)
	}
}

// FuzzRead wants any text to be read to its end, into reports that can be joined and told.
func FuzzRead(f *testing.F) {
	for _, text := range []string{oldText, newText, xmlText, hanaText} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		report := &status.Report{}
		if scanner := xmldoc.NewScanner(text); scanner.Next() == xmldoc.Start {
			report = status.FromXML(scanner.Element(xmldoc.Start), 1)
		}
		lines := pasted.Lines(text)
		for i := pasted.NextFilled(lines, 0); i < len(lines); {
			var reader status.Text
			_, end := status.ReadHana(lines, i)
			end = max(end, reader.Read(lines, i))
			if end > len(lines) {
				t.Fatalf("from line %d, read to %d of %d", i, end, len(lines))
			}
			report, i = report.Update(&reader.Report), pasted.NextFilled(lines, max(end, i+1))
		}
		report.Findings()
		report.NamedNodes()
	})
}
