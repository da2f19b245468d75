package status

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// IsXMLRoot reports whether crm_mon, in some release, gives its XML a root of this name.
func IsXMLRoot(name string) bool { return name == "pacemaker-result" || name == "crm_mon" }

// FromXML reads the XML of crm_mon, or the status within that of crm_simulate. The
// document begins at a line.
func FromXML(root *xmldoc.Element, line int) *Report {
	r := &Report{Line: line}
	if simulated := root.Child("cluster_status"); simulated != nil {
		root = simulated
	} else {
		r.Shows = Attributes | FailCounts | Tickets
	}
	r.readSummary(root.Child("summary"))
	for e := range root.Child("nodes").Named("node") {
		r.readNode(e)
	}
	r.Resources = append(r.Resources, resourcesIn(root.Child("resources"), line)...)
	for node := range root.Child("node_attributes").Named("node") {
		for e := range node.Named("attribute") {
			r.Attributes = append(r.Attributes, Attribute{Node: node.Get("name"), Name: e.Get("name"), Value: e.Get("value")})
		}
	}
	r.readFailures(root)
	for e := range root.Child("tickets").Named("ticket") {
		r.Tickets = append(r.Tickets, model.TicketState{ID: e.ID(), Granted: e.Get("status") == "granted", Standby: is(e, "standby")})
	}
	for e := range root.Child("bans").Named("ban") {
		r.Bans = append(r.Bans, Ban{ID: e.ID(), Resource: e.Get("resource"), Node: e.Get("node"), Promotion: is(e, "promoted-only") || is(e, "master_only")})
	}
	for e := range root.Child("fence_history").Named("fence_event") {
		if outcome := e.Get("status"); outcome != "success" {
			r.Fencings = append(r.Fencings, Fencing{Node: e.Get("target"), Pending: outcome == "pending"})
		}
	}
	return r
}

func is(e *xmldoc.Element, attribute string) bool { return value.IsTrue(e.Get(attribute)) }

func (r *Report) readSummary(summary *xmldoc.Element) {
	switch dc := summary.Child("current_dc"); {
	case dc == nil:
	case !is(dc, "present"):
		r.Quorum = NoDC
	case is(dc, "with_quorum"):
		r.DC, r.Quorum = dc.Get("name"), WithQuorum
	default:
		r.DC, r.Quorum = dc.Get("name"), WithoutQuorum
	}
	r.Updated = r.timeIn(summary.Child("last_update").Get("time"))
	r.NodeCount, _ = strconv.Atoi(summary.Child("nodes_configured").Get("number"))
	r.Instances, _ = strconv.Atoi(summary.Child("resources_configured").Get("number")) // zero, for unknown, if it is missing
	for _, option := range []string{"stonith-enabled", "symmetric-cluster", "no-quorum-policy", "maintenance-mode", "stop-all-resources"} {
		if text, found := summary.Child("cluster_options").Lookup(option); found {
			r.Options = append(r.Options, model.Pair(option, text))
		}
	}
}

func (r *Report) readNode(e *xmldoc.Element) {
	node := Node{
		Line: r.Line, Name: e.Get("name"), ID: e.ID(), Remote: e.Get("type") == "remote", Guest: e.Has("id_as_resource"),
		Online: is(e, "online") && !is(e, "pending"), Unclean: is(e, "unclean"), Pending: is(e, "pending"), StandbyOnFail: is(e, "standby_onfail"),
		Maintenance: is(e, "maintenance"), Shutdown: is(e, "shutdown"),
	}
	// The scheduler holds a node in standby while it joins, and after on-fail=standby.
	node.Standby = is(e, "standby") && !node.Pending && !node.StandbyOnFail
	if health := e.Get("health"); health != "green" {
		node.Health = health
	}
	r.Nodes = append(r.Nodes, node)
	for _, resource := range resourcesIn(e, r.Line) {
		resource.Nodes, r.ByNode = []string{node.Name}, true
		r.Resources = append(r.Resources, resource)
	}
}

func resourcesIn(parent *xmldoc.Element, line int) (resources []*Resource) {
	for e := range parent.Elements() {
		r := &Resource{
			Line: line, ID: e.ID(), Unique: is(e, "unique"), Promotable: is(e, "multi_state"),
			Maintenance: is(e, "maintenance"), Blocked: is(e, "blocked"),
		}
		r.Unmanaged = e.Get("managed") == "false" && !r.Maintenance && !r.Blocked
		if role := model.Role(e.Get("target_role")).Canonical(); role == model.Stopped || role == model.Unpromoted {
			r.TargetRole = role
		}
		switch e.Name {
		case "resource":
			r.readPrimitive(e)
		case "group":
			r.Kind, r.Members = Group, resourcesIn(e, line)
		case "clone":
			r.Kind, r.Members = Clone, resourcesIn(e, line)
		case "bundle":
			r.Kind, r.Child = Bundle, e.Get("image")
			for replica := range e.Named("replica") {
				r.Members = append(r.Members, resourcesIn(replica, line)...)
			}
		default:
			continue
		}
		if r.Kind == Clone && len(r.Members) > 0 {
			r.Child = value.BaseName(r.Members[0].ID)
		}
		resources = append(resources, r)
	}
	return resources
}

func (r *Resource) readPrimitive(e *xmldoc.Element) {
	r.Agent = agentNamed(e.Get("resource_agent"))
	r.Failed, r.FailureIgnored = is(e, "failed"), is(e, "failure_ignored")
	r.Orphaned = is(e, "orphaned") || is(e, "removed")
	for node := range e.Named("node") {
		r.Nodes = append(r.Nodes, node.Get("name"))
	}
	// An operation under way is shown in place of the role, or beside it.
	r.Pending, r.Role = pendingOperation(e.Get("role"))
	if r.Pending == "" {
		r.Pending, _ = pendingOperation(e.Get("pending"))
		r.Role = model.Role(e.Get("role")).Canonical()
	}
	if r.Role == model.UnknownRole || len(r.Nodes) == 0 && !is(e, "active") {
		r.Role = model.Stopped
	}
	if node := e.Get("locked_to"); node != "" && !r.Active() {
		r.Locked, r.Nodes = true, []string{node}
	}
}

func (r *Report) readFailures(root *xmldoc.Element) {
	for node := range root.Child("node_history").Named("node") {
		for e := range node.Named("resource_history") {
			count := FailCount{Resource: e.ID(), Node: node.Get("name"), Last: r.timeIn(e.Get("last-failure"))}
			count.Count, _ = value.Score(e.Get("fail-count"))
			count.Threshold, _ = value.Score(e.Get("migration-threshold"))
			if count.Count > 0 {
				r.Counts = append(r.Counts, count)
			}
		}
	}
	for e := range root.Child("failures").Named("failure") {
		failure := Failure{
			Line: r.Line, Node: e.Get("node"), Code: codeNumber(e.Get("exitcode")), Status: execStatus(e.Get("status")),
			Reason: reason(e.Get("exitreason")), Time: r.timeIn(e.Get("last-rc-change")),
		}
		var valid bool
		key := strings.TrimSpace(cmp.Or(e.Get("op_key"), e.ID()))
		failure.Resource, failure.Operation, failure.Interval, valid = value.SplitOperationKey(key)
		if valid {
			r.Failures = append(r.Failures, failure)
		}
	}
}
