package model_test

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pacesim/pacesim/model"
)

// version1 is the cluster that testdata/version1.json holds. It has every field
// of that version.
func version1() *model.Cluster {
	rule := &model.Rule{
		ID: "rule", Op: model.Or, Role: model.Promoted, Score: -model.Infinity, ScoreAttribute: "ping", Ref: true,
		Conditions: []model.Condition{
			&model.Expression{ID: "e1", Attribute: "#uname", Op: model.Eq, Value: "host", Type: model.AsString, Source: model.FromParam},
			&model.DateExpression{
				ID: "e2", Op: model.InRange, Start: "2030-01-01", End: "2031-01-01",
				Duration: &model.Duration{ID: "d", Years: "1", Months: "2", Weeks: "3", Days: "4", Hours: "5", Minutes: "6", Seconds: "7"},
				Spec: &model.DateSpec{
					ID: "s", Years: "1", Months: "2", MonthDays: "3", Hours: "4", Minutes: "5", Seconds: "6",
					YearDays: "7", WeekYears: "8", Weeks: "9", Weekdays: "1-5",
				},
			},
			&model.Rule{Conditions: []model.Condition{
				&model.ResourceExpression{ID: "e3", Agent: model.Systemd("nginx")},
				&model.OperationExpression{ID: "e4", Name: model.Monitor, Interval: "10s"},
			}},
		},
	}
	set := func(name string) model.Sets { return model.Set(model.Pair(name, "1")) }
	sets := []model.ResourceSet{{Resources: []string{"db"}}}
	return &model.Cluster{
		Options: model.Sets{{ID: "options", Score: 5, Rule: rule, Ref: true, Attrs: []model.Attr{{ID: "a", Name: "n", Value: "<é>", Ref: true}}}},
		Nodes:   []model.Node{{Name: "n1", ID: "1", Remote: true, Score: 3, Description: "node", Attributes: set("a"), Utilization: set("u")}},
		Templates: []model.Primitive{{
			ID: "base", Agent: model.OCF("heartbeat", "pgsql"), Description: "template", Params: set("p"), Meta: set("m"), Utilization: set("u"),
			OperationsID: "ops", OperationsRef: true,
			Operations: []model.Operation{{
				ID: "op", Name: model.Monitor, Interval: "10s", Timeout: "20s", Role: "Master", OnFail: model.OnFailFence, Enabled: "yes",
				RecordPending: model.False, StartDelay: "1s", IntervalOrigin: "02:00", Description: "op", Params: set("p"), Meta: set("m"),
			}},
		}},
		Resources: []model.Resource{
			&model.Primitive{ID: "db", Template: "base"},
			&model.Clone{ID: "clone", Description: "clone", Params: set("p"), Meta: set("m"), Of: &model.Group{
				ID: "group", Description: "group", Params: set("p"), Meta: set("m"), Members: []model.Primitive{{ID: "member", Template: "base"}},
			}},
			&model.Bundle{
				ID: "bundle", Description: "bundle", Params: set("p"), Meta: set("m"), Primitive: &model.Primitive{ID: "inner", Template: "base"},
				Container: model.Container{
					Runtime: model.Podman, Image: "image", Replicas: 3, ReplicasPerHost: 2, PromotedMax: 1, RunCommand: "run", Network: "host", Options: new(""),
				},
				Network: model.Network{
					IPRangeStart: "192.0.2.1", ControlPort: "3121", HostInterface: "eth0", HostNetmask: "24", AddHost: model.True,
					Ports: []model.Port{{ID: "port", Port: "80", InternalPort: "8080", Range: "1-2"}},
				},
				Mounts: []model.Mount{{ID: "mount", SourceDir: "/a", SourceDirRoot: "/b", TargetDir: "/c", Options: new("ro")}},
			},
		},
		Constraints: []model.Constraint{
			&model.Location{
				ID: "l", Resource: "db", Pattern: "^d", Role: model.Started, Node: "n1", Score: model.Infinity, Rule: &model.Rule{}, Discovery: model.DiscoverNever,
				Sets: []model.ResourceSet{{
					ID: "set", Resources: []string{"db", "clone"}, Sequential: model.False, RequireAll: model.True, Ordering: model.ListedOrdering,
					Action: model.Stop, Role: model.Started, Score: new(model.Score(0)), Kind: model.Optional, Ref: true,
				}},
			},
			&model.Colocation{
				ID: "c", Resource: "db", Role: model.Started, With: "clone", WithRole: model.Promoted, Sets: sets, Score: -1, NodeAttribute: "rack", Influence: model.False,
			},
			&model.Order{
				ID: "o", First: "clone", FirstAction: model.Promote, Then: "db", ThenAction: model.Start, Sets: sets, Kind: model.Serialize,
				Symmetrical: model.False, RequireAll: model.True,
			},
			&model.TicketDependency{ID: "t", Ticket: "site", Resource: "db", Role: model.Started, Sets: sets, LossPolicy: model.LossFreeze},
		},
		ResourceDefaults:  set("r"),
		OperationDefaults: set("o"),
		Tags:              []model.Tag{{ID: "tag", Members: []string{"db"}}},
		FencingLevels: []model.FencingLevel{
			{ID: "f", Index: 1, Target: "n1", TargetPattern: "n.", TargetAttribute: "rack", TargetValue: "1", Devices: []string{"ipmi"}},
		},
		FeatureSet: "3.20.0",
		Revision:   model.Revision{AdminEpoch: 1, Epoch: 2, Updates: 3},
		Status: &model.Status{
			Quorum: true, QuorumPanic: true, DC: "1", Time: 1900000000,
			Tickets: []model.TicketState{{ID: "site", Granted: true, Standby: true}},
			Nodes: []model.NodeState{{
				ID: "1", Name: "n1", Member: "true", Controller: "online", Join: model.JoinMember, Expected: model.JoinDown,
				Remote: true, Fenced: true, Maintenance: true, Attributes: set("a"), Utilization: set("u"),
				History: []model.ResourceHistory{{
					ID: "db", Agent: model.OCF("heartbeat", "pgsql"), Container: "vm", ShutdownLock: 4,
					Entries: []model.HistoryEntry{{
						ID: "db_last_0", Key: "db_monitor_10000", Operation: model.Monitor, Interval: 10000, Node: "n1", CallID: model.NotRecorded,
						Status: model.ExecTimedOut, Code: model.ExitNotRunning, ExecTime: 5, QueueTime: 6, Time: 7, ExitReason: "why", NoExitReason: true,
						TransitionKey: "1:2:0:u", TransitionMagic: "2:7;1:2:0:u", FeatureSet: "3.19.0", Digest: "d1",
						RestartDigest: "d2", RestartParams: " p ", SecureDigest: "d3", SecureParams: " s ", MigrateSource: "n1", MigrateTarget: "n2",
					}},
				}},
			}},
		},
	}
}

// The stored file stands for what users have saved. It must never be changed.
func TestStoredVersion1(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	var got model.Cluster
	if err := json.Unmarshal(stored, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(version1(), &got); diff != "" {
		t.Error(diff)
	}
}

func roundTrip[T any](t *testing.T, want *T) {
	t.Helper()
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	got := new(T)
	if err := json.Unmarshal(data, got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestJSONRoundTrip(t *testing.T) {
	cluster := version1()
	roundTrip(t, cluster)
	roundTrip(t, &cluster.Options)
	roundTrip(t, &model.Cluster{Status: &model.Status{}})
	if !reflect.DeepEqual(cluster, version1()) {
		t.Error("marshalling changed the cluster")
	}
}

func TestScoreFromJSON(t *testing.T) {
	var got []model.Score
	if err := json.Unmarshal([]byte(`[-5, "INFINITY", "+INFINITY", "-INFINITY"]`), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]model.Score{-5, model.Infinity, model.Infinity, -model.Infinity}, got); diff != "" {
		t.Error(diff)
	}
}

func TestUnmarshalRefuses(t *testing.T) {
	const v1 = "{\"format_version\": 1,\n"
	for _, test := range []struct{ text, want string }{
		{`{}`, `not a cluster: expected an object with "format_version": 1`},
		{`[1]`, "not a cluster"},
		{`{"racks": [], "format_version": 3}`, "format_version 3 needs a newer release"},
		{v1 + `"nodes": [{"name": "é",}]}`, "line 2:24: invalid character '}'"},
		{v1 + `"nodes": [`, "unexpected end"},
		{v1 + `"nodes": [{"Name": "a"}]}`, `line 2:12: unknown field "Name" in an entry of nodes, which can have: name, id,`},
		{v1 + `"nodes": [], "nodes": []}`, `line 2:14: field "nodes" is given twice`},
		{v1 + `"nodes": [{"name": 1}]}`, "line 2:20: name: expected string, found number"},
		{v1 + `"nodes": {}}`, "nodes must be a list"},
		{v1 + `"nodes": [{"name": "a", "score": "lots"}]}`, "a score is"},
		{v1 + `"resources": [null]}`, "an entry of resources cannot be null"},
		{v1 + `"resources": [{"id": "a"}]}`, "exactly one key, from: primitive, group, clone, bundle"},
		{v1 + `"resources": [{"primitive": {"id": "a"}, "group": {}}]}`, "exactly one key"},
		{v1 + `"resources": [{"clone": {"id": "a"}}]}`, `clone lacks the field "of"`},
		{v1 + `"constraints": [{"colocation": {"resource": "a", "with": "b"}}]}`, `lacks the field "score"`},
		{v1 + `"resources": [` + strings.Repeat(`{"clone": {"id": "a", "of": `, 300) + "1" + strings.Repeat("}}", 300) + "]}", "nested more than 256 deep"},
	} {
		cluster := model.Cluster{FeatureSet: "kept"}
		err := cluster.UnmarshalJSON([]byte(test.text))
		if _, ok := errors.AsType[*model.ReadError](err); !ok || !strings.Contains(err.Error(), test.want) || cluster.FeatureSet != "kept" {
			t.Errorf("%.80s: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestMarshalRefuses(t *testing.T) {
	loop := &model.Rule{}
	loop.Conditions = []model.Condition{loop}
	for want, cluster := range map[string]model.Cluster{
		"Resource is nil":   {Resources: []model.Resource{&model.Clone{}}},
		"Constraint is nil": {Constraints: []model.Constraint{(*model.Order)(nil)}},
		"nested more than":  {Options: model.Sets{{Rule: loop}}},
	} {
		if _, err := json.Marshal(cluster); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzUnmarshalJSON wants an error, or a cluster that can be stored again.
func FuzzUnmarshalJSON(f *testing.F) {
	whole, err := json.Marshal(version1())
	if err != nil {
		f.Fatal(err)
	}
	f.Add(whole)
	f.Add([]byte(`{"format_version":1,"constraints":[{"location":{"score":"INFINITY","rule":{"conditions":[{"rule":{"conditions":null}}]}}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var cluster model.Cluster
		if cluster.UnmarshalJSON(data) == nil {
			roundTrip(t, &cluster)
		}
	})
}

func TestOnlyCorosyncNeedsVersion2(t *testing.T) {
	settings := &model.Corosync{TwoNode: new(false), Nodes: []model.CorosyncNode{{Name: "a", Votes: new(0)}}, SBD: &model.SBD{}}
	for version, cluster := range map[string]model.Cluster{"1": {}, "2": {Corosync: settings}} {
		data, err := json.Marshal(cluster)
		if err != nil || !strings.HasPrefix(string(data), `{"format_version":`+version) {
			t.Fatalf("got %s, %v; want version %s", data, err, version)
		}
		var back model.Cluster
		if err := json.Unmarshal(data, &back); err != nil || !cmp.Equal(cluster, back) {
			t.Errorf("%s came back as %+v, %v", data, back, err)
		}
	}
}
