package render_test

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

type (
	resource  = pengine.ResourceStatus
	resources = []pengine.ResourceStatus
)

// primitive returns a healthy primitive that runs on the given nodes.
func primitive(id string, nodes ...string) resource {
	r := resource{
		ID: id, ConfigID: value.BaseName(id), Kind: pengine.Primitive, Agent: model.OCF("pacemaker", "Dummy"),
		Role: model.Stopped, Managed: true, Unique: !strings.Contains(id, ":"),
	}
	if len(nodes) > 0 {
		r.Role, r.Nodes, r.Node, r.Active, r.FullyActive = model.Started, nodes, nodes[0], true, true
	}
	return r
}

func parent(kind pengine.ResourceKind, id string, children ...resource) resource {
	r := resource{ID: id, ConfigID: value.BaseName(id), Kind: kind, Managed: true, FullyActive: true, Children: children}
	for _, child := range children {
		r.Nodes = append(r.Nodes, child.Nodes...)
		r.Active, r.FullyActive = r.Active || child.Active, r.FullyActive && child.FullyActive
	}
	if kind == pengine.Clone {
		r.Clone = &pengine.CloneStatus{Max: 3, Candidates: []string{"n1", "n2", "n10"}}
	}
	return r
}

func with(r resource, edit func(*resource)) resource {
	edit(&r)
	return r
}

func node(name string) pengine.NodeStatus {
	return pengine.NodeStatus{Name: name, ID: "id-" + name, Kind: pengine.ClusterNode, Online: true, ExpectedUp: true, Health: pengine.Green}
}

func attrs(words ...string) []model.Attr {
	var list []model.Attr
	for i := 0; i < len(words); i += 2 {
		list = append(list, model.Pair(words[i], words[i+1]))
	}
	return list
}

// failover is a result with something in every section.
func failover() *pengine.Result {
	n1 := node("n1")
	n1.Attributes = attrs("site", "east", "#uname", "n1", "pingd", "100", "fail-count-db#start_0", "1")
	n1.Pings = []pengine.Ping{{Attribute: "pingd", Expected: 200}}
	updates := []pengine.AttributeUpdate{{NodeID: "id-n2", Name: "fail-count-db#start_0", Value: "INFINITY"}}
	return &pengine.Result{
		Before: &pengine.Snapshot{
			Maintenance: true,
			Nodes:       []pengine.NodeStatus{n1, node("n2")},
			Resources: resources{
				with(primitive("db", "n1"), func(r *resource) { r.Pending = model.Monitor }),
				with(primitive("backup"), func(r *resource) { r.TargetRole, r.Disabled = "stopped", true }),
			},
			FailCounts: []pengine.NodeFailCounts{
				{Node: "n1", Counts: []pengine.FailCount{{Resource: "db", Count: 1, Threshold: model.Infinity, LastFailure: 86400}}},
				{Node: "n2"},
			},
			Failures: []pengine.Failure{{Resource: "db", Node: "n1", Entry: model.HistoryEntry{
				ID: "db_last_failure_0", Key: "db_monitor_10000", Operation: model.Monitor, Interval: 10000,
				CallID: 4, Code: model.ExitNotRunning, ExitReason: "a<b", Time: 86400, ExecTime: 10,
			}}},
		},
		Events: []pengine.AppliedEvent{
			{Event: model.Quorum{Present: true}},
			{Event: model.NodeFail{Node: "n1"}},
			{Event: model.TicketStandby{Ticket: "site"}},
			{Event: model.OperationResult{Resource: "db", Operation: model.Start, Node: "n2", Code: 1}, Updates: updates},
		},
		Log: []pengine.LogEntry{
			{Kind: pengine.OriginalCapacity, Node: "n2", Amounts: attrs("cpu", "2")},
			{Kind: pengine.AllocationScore, Placing: pengine.Group, Resource: "db", Node: "n1", Score: -model.Infinity},
			{Kind: pengine.Note, Text: "a note"},
			{Kind: pengine.Utilization, Resource: "db", Node: "n2", Amounts: attrs("cpu", "1")},
			{Kind: pengine.PromotionScore, Resource: "kv:1", Score: 5},
		},
		Fencings: []pengine.Fencing{{Node: "n1", Action: pengine.FenceReboot, Reason: "peer is no longer part of the cluster"}},
		Changes: []pengine.Change{
			{Verb: pengine.Move, Resource: "db", From: "n1", To: "n2", Role: model.Started, NextRole: model.Started},
			{Verb: pengine.Start, Resource: "backup", To: "n2", Role: model.Stopped, NextRole: model.Started, Blocked: true},
			{Verb: pengine.Repromote, Resource: "cached:0", From: "n2", To: "n2", Role: model.Promoted, NextRole: model.Promoted, Reason: "no quorum", Blocked: true},
		},
		Transition: transition(),
		Steps:      []pengine.Step{{Action: 1}, {Action: 3, Name: "db"}, {Action: 5, Name: "db", Failed: true, Code: 1, Updates: updates}},
		Outcome:    pengine.Aborted,
		After: &pengine.Snapshot{
			Nodes:     []pengine.NodeStatus{node("n2")},
			Resources: resources{with(primitive("db", "n2"), func(r *resource) { r.Pending = model.Stop })},
		},
	}
}

func transition() *pengine.Transition {
	return &pengine.Transition{
		Settings: attrs("cluster-delay", "60s"),
		Actions: []pengine.Action{{
			ID: 5, Kind: pengine.ResourceAction, State: pengine.Scheduled, Operation: model.Monitor, Interval: 10000,
			Key: "db:0_monitor_10000", Resource: "db:0", Node: "n2", After: []int{1, 3, 4},
			Detail: &pengine.ActionDetail{
				Label: "db_monitor_10000 n2", Drawn: true, Related: []int{2}, Header: attrs("id", "5"),
				Priority: model.Infinity, ShutdownLock: 99, Primitive: attrs("id", "db"),
				Attributes: attrs("command", "a<b & \"c\"\n"), Params: attrs("1st", "x"),
			},
		}, {
			ID: 3, Kind: pengine.PseudoAction, State: pengine.Scheduled, Operation: model.Stop,
			Key: "db:0_stop_0", Resource: "db:0", Node: "n1", After: []int{1},
			Detail: &pengine.ActionDetail{Label: "db_stop_0 n1", Drawn: true, Header: attrs("id", "3"), Maintenance: attrs("r1", "1")},
		}, {
			ID: 1, Kind: pengine.ClusterAction, State: pengine.Scheduled, Operation: "stonith", Node: "n1", Fence: pengine.FenceReboot,
			Detail: &pengine.ActionDetail{Label: "stonith 'reboot' n1", Drawn: true, Header: attrs("id", "1"), Downed: []string{"id-n1"}},
		}},
		Unscheduled: []pengine.Action{
			{ID: 2, Kind: pengine.ResourceAction, State: pengine.Blocked, Detail: &pengine.ActionDetail{Label: `start "n2\`, Drawn: true}},
			{ID: 4, Kind: pengine.PseudoAction, State: pengine.Unneeded, Detail: &pengine.ActionDetail{Label: "undrawn", Header: attrs("id", "4")}},
		},
	}
}
