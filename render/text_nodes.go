package render

import (
	"cmp"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func (t *textReport) status(title string, s *status) {
	t.open(title)
	defer t.close()
	if len(s.Nodes) > 0 {
		t.nodes(s.Nodes)
		t.line()
	}
	t.resources(s)
	if t.Attributes {
		t.attributes(s.Nodes)
	}
	if t.FailCounts {
		t.failCounts(s.FailCounts)
		t.failures(s)
	}
}

// nodes gives a line to each node that needs attention, and collects the rest.
func (t *textReport) nodes(nodes []pengine.NodeStatus) {
	t.open("Node List")
	defer t.close()
	online, offline := map[pengine.NodeKind][]string{}, map[pengine.NodeKind][]string{}
	for i := range nodes {
		node := &nodes[i]
		condition := nodeCondition(node)
		health := when(node.Health == pengine.Red, " (health is RED)") + when(node.Health == pengine.Yellow, " (health is YELLOW)")
		switch {
		case condition != "" || health != "":
			t.item(when(node.Kind == pengine.RemoteNode, "Remote"), when(node.Kind == pengine.GuestNode, "Guest"),
				"Node ", node.Name, ": ", cmp.Or(condition, when(node.Online, "online"), "OFFLINE"), health)
		case node.Online:
			online[node.Kind] = append(online[node.Kind], node.Name)
		default:
			offline[node.Kind] = append(offline[node.Kind], node.Name)
		}
	}
	t.names("Online", online[pengine.ClusterNode])
	t.names("OFFLINE", offline[pengine.ClusterNode])
	t.names("RemoteOnline", online[pengine.RemoteNode])
	t.names("RemoteOFFLINE", offline[pengine.RemoteNode])
	t.names("GuestOnline", online[pengine.GuestNode])
}

// nodeCondition is empty for a node that is simply online or offline.
func nodeCondition(n *pengine.NodeStatus) string {
	switch {
	case n.Unclean && n.Online:
		return "UNCLEAN (online)"
	case n.Unclean && n.Pending:
		return "UNCLEAN (pending)"
	case n.Unclean:
		return "UNCLEAN (offline)"
	case n.Pending:
		return "pending"
	case n.StandbyOnFail && n.Online:
		return "standby (on-fail)"
	case n.Standby && !n.Online:
		return "OFFLINE (standby)"
	case n.Standby && len(n.Resources) > 0:
		return "standby (with active resources)"
	case n.Standby:
		return "standby"
	case n.Maintenance && n.Online:
		return "maintenance"
	case n.Maintenance:
		return "OFFLINE (maintenance)"
	}
	return ""
}

func (t *textReport) attributes(nodes []pengine.NodeStatus) {
	opened := false
	for i := range nodes {
		node := &nodes[i]
		attributes := shownAttributes(node)
		if len(attributes) == 0 {
			continue
		}
		if !opened {
			t.line()
			t.open("Node Attributes")
			opened = true
		}
		t.open("Node: ", node.Name)
		for _, a := range attributes {
			t.item(a.Name, padding(a.Name, 32), "\t: ", a.Value, padding(a.Value, 10), connectivity(node, a))
		}
		t.close()
	}
	if opened {
		t.close()
	}
}

// connectivity warns of a ping attribute that is lower than it should be.
func connectivity(node *pengine.NodeStatus, attribute model.Attr) string {
	expected, isPing := expectedPing(node, attribute.Name)
	reached, valid := value.Int(attribute.Value)
	switch {
	case !isPing:
		return ""
	case !valid || reached <= 0:
		return "\t: Connectivity is lost"
	case reached < int64(expected):
		return "\t: Connectivity is degraded (Expected=" + decimal(expected) + ")"
	}
	return ""
}

func (t *textReport) failCounts(nodes []pengine.NodeFailCounts) {
	if len(nodes) == 0 {
		return
	}
	t.line()
	t.open("Migration Summary")
	defer t.close()
	for _, node := range nodes {
		if len(node.Counts) == 0 {
			continue
		}
		t.open("Node: ", node.Node)
		for _, c := range node.Counts {
			t.item(c.Resource, ": migration-threshold=", decimal(c.Threshold), " fail-count=", decimal(c.Count),
				when(c.LastFailure > 0, " last-failure='"+t.localTime(c.LastFailure).Format(time.ANSIC)+"'"))
		}
		t.close()
	}
}

func (t *textReport) failures(s *status) {
	if len(s.failures) == 0 {
		return
	}
	t.line()
	t.open("Failed Resource Actions")
	defer t.close()
	for _, failure := range s.failures {
		e := &failure.Entry
		t.item(cmp.Or(e.Key, e.ID), " on ", failure.Node, " '", exitText(int(e.Code)), "' (", decimal(max(e.Code, 0)),
			"): call=", decimal(e.CallID), ", status='", statusText(e.Status), "'",
			when(e.ExitReason != "", ", exitreason='"+e.ExitReason+"'"),
			when(e.Time != model.NotRecorded, ", last-rc-change='"+t.localTime(e.Time).Format(time.ANSIC)+"'"),
			when(e.QueueTime != model.NotRecorded, ", queued="+decimal(e.QueueTime)+"ms"),
			when(e.ExecTime != model.NotRecorded, ", exec="+decimal(e.ExecTime)+"ms"))
	}
}

// recorded is a number of a history entry, or nothing if the entry lacks it.
func recorded(n int32) string { return when(n != model.NotRecorded, decimal(n)) }
