package render

import (
	"cmp"
	"time"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func (x *xmlReport) status(element string, s *status) {
	x.start(element)
	defer x.end()
	x.start("nodes")
	for i := range s.Nodes {
		x.node(&s.Nodes[i])
	}
	x.end()
	x.resources(s)
	if x.Attributes {
		x.attributes(s.Nodes)
	}
	if x.FailCounts {
		x.failCounts(s.FailCounts)
		x.failures(s.failures)
	}
}

// startOnce starts a list that is left out when empty, at the given depth,
// unless an earlier item has started it. endFrom ends it, if it was started.
func (x *xmlReport) startOnce(depth int, element string) {
	if x.out.Depth() == depth {
		x.start(element)
	}
}

func (x *xmlReport) endFrom(depth int) {
	for x.out.Depth() > depth {
		x.end()
	}
}

func (x *xmlReport) node(n *pengine.NodeStatus) {
	member := n.Kind == pengine.ClusterNode
	x.start("node").attr("name", n.Name).attr("id", n.ID).flag("online", n.Online).flag("standby", n.Standby).
		flag("standby_onfail", n.StandbyOnFail).flag("maintenance", n.Maintenance).flag("pending", n.Pending).
		flag("unclean", n.Unclean).attr("health", string(n.Health))
	if member && n.Online && n.ExpectedUp {
		x.attr("feature_set", featureSet(n))
	}
	x.flag("shutdown", n.ShuttingDown).flag("expected_up", n.ExpectedUp).flag("is_dc", n.DC).
		attr("resources_running", decimal(len(n.Resources))).attr("type", cmp.Or(when(member, "member"), "remote")).
		optional("id_as_resource", n.Launcher).end()
}

func featureSet(node *pengine.NodeStatus) string {
	for _, attribute := range node.Attributes {
		if attribute.Name == "#feature-set" {
			return attribute.Value
		}
	}
	return "<3.15.1" // the first to set the attribute
}

func (x *xmlReport) resources(s *status) {
	depth := x.out.Depth()
	defer x.endFrom(depth)
	for i := range s.Resources {
		if r := topLevel(&s.Resources[i]); r.listed() {
			x.startOnce(depth, "resources")
			x.resource(s, r)
		}
	}
}

func (x *xmlReport) resource(s *status, r resource) {
	switch r.Kind {
	case pengine.Primitive:
		x.primitive(s, r)
	case pengine.Group:
		x.start("group").attr("id", r.ID).attr("number_resources", decimal(len(r.Children))).
			flag("maintenance", r.Maintenance).flag("managed", r.Managed).flag("disabled", r.Disabled)
		for i := range r.Children {
			x.resource(s, r.child(i))
		}
		x.end()
	case pengine.Clone:
		x.clone(s, r)
	case pengine.Bundle:
		x.bundle(s, r)
	}
}

func (x *xmlReport) primitive(s *status, r resource) {
	x.start("resource").attr("id", r.name()).attr("resource_agent", r.Agent.String()).attr("role", s.state(r)).
		optional("target_role", string(r.TargetRole)).flag("active", r.Active).flag("orphaned", r.Removed).
		flag("blocked", r.Blocked).flag("maintenance", r.Maintenance).flag("managed", r.Managed).
		flag("failed", r.Failed).flag("failure_ignored", r.FailureIgnored).
		attr("nodes_running_on", decimal(len(r.Nodes))).
		optional("pending", when(s.monitoring(r), "Monitoring")).optional("locked_to", r.LockedTo)
	defer x.end()
	for _, name := range r.Nodes {
		if node := s.nodes[name]; node != nil {
			x.start("node").attr("name", name).attr("id", node.ID).flag("cached", node.Online).end()
		}
	}
}

func (x *xmlReport) clone(s *status, r resource) {
	depth := x.out.Depth()
	defer x.endFrom(depth)
	for i := range r.Children {
		instance := r.child(i)
		if instance.hidden() {
			continue
		}
		if x.out.Depth() == depth {
			x.start("clone").attr("id", r.ID).flag("multi_state", r.Promotable).flag("unique", r.Unique).
				flag("maintenance", r.Maintenance).flag("managed", r.Managed).flag("disabled", r.Disabled).
				flag("failed", r.Failed).flag("failure_ignored", r.FailureIgnored).
				optional("target_role", string(r.configuredRole()))
		}
		x.resource(s, instance)
	}
}

func (x *xmlReport) bundle(s *status, r resource) {
	x.start("bundle").attr("id", r.ID).attr("type", string(r.Bundle.Runtime)).attr("image", r.Bundle.Image).
		flag("unique", r.Unique).flag("maintenance", r.Maintenance).flag("managed", r.Managed).flag("failed", r.Failed)
	defer x.end()
	parts := r.parts()
	for i, replica := range r.Bundle.Replicas {
		x.start("replica").attr("id", decimal(i))
		for _, id := range []string{replica.IP, replica.Instance, replica.Container, replica.Connection} {
			if part, ok := parts[id]; ok {
				x.primitive(s, part)
			}
		}
		x.end()
	}
}

func (x *xmlReport) attributes(nodes []pengine.NodeStatus) {
	depth := x.out.Depth()
	defer x.endFrom(depth)
	for i := range nodes {
		node := &nodes[i]
		attributes := shownAttributes(node)
		if len(attributes) == 0 {
			continue
		}
		x.startOnce(depth, "node_attributes")
		x.start("node").attr("name", node.Name)
		for _, a := range attributes {
			expected, isPing := expectedPing(node, a.Name)
			x.start("attribute").attr("name", a.Name).attr("value", a.Value).
				optional("expected", when(isPing, decimal(expected))).end()
		}
		x.end()
	}
}

func (x *xmlReport) failCounts(nodes []pengine.NodeFailCounts) {
	if len(nodes) == 0 {
		return
	}
	x.start("node_history")
	defer x.end()
	for _, node := range nodes {
		if len(node.Counts) == 0 {
			continue
		}
		x.start("node").attr("name", node.Node)
		for _, c := range node.Counts {
			x.start("resource_history").attr("id", c.Resource).flag("orphan", false).
				attr("migration-threshold", decimal(c.Threshold)).attr("fail-count", decimal(c.Count)).
				optional("last-failure", when(c.LastFailure > 0, x.localTime(c.LastFailure).Format(time.ANSIC))).end()
		}
		x.end()
	}
}

func (x *xmlReport) failures(failures []*pengine.Failure) {
	if len(failures) == 0 {
		return
	}
	x.start("failures")
	defer x.end()
	for _, failure := range failures {
		e := &failure.Entry
		x.start("failure").optional("op_key", e.Key).optional("id", when(e.Key == "", e.ID)).
			attr("node", failure.Node).attr("exitstatus", exitText(int(e.Code))).
			attr("exitreason", exitReason(e)).
			attr("exitcode", decimal(max(e.Code, 0))).attr("call", decimal(e.CallID)).attr("status", statusText(e.Status))
		if e.Time > 0 {
			x.attr("last-rc-change", isoTime(x.localTime(e.Time))).
				optional("queued", recorded(e.QueueTime)).optional("exec", recorded(e.ExecTime)).
				attr("interval", decimal(e.Interval)).attr("task", string(e.Operation))
		}
		x.end()
	}
}

// exitReason is escaped here and again when written, as Pacemaker does.
func exitReason(e *model.HistoryEntry) string {
	if e.ExitReason == "" && e.NoExitReason {
		return "none"
	}
	return xmldoc.Escape(e.ExitReason)
}

func isoTime(t time.Time) string {
	if _, offset := t.Zone(); offset == 0 {
		return t.Format("2006-01-02 15:04:05Z")
	}
	return t.Format("2006-01-02 15:04:05 -07:00")
}
