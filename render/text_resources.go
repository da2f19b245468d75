package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func (t *textReport) resources(s *status) {
	t.open("Full List of Resources")
	defer t.close()
	empty := true
	for i := range s.Resources {
		if r := topLevel(&s.Resources[i]); r.listed() && !r.Internal {
			t.resource(s, r)
			empty = false
		}
	}
	if empty {
		t.item("No resources")
	}
}

func (t *textReport) resource(s *status, r resource) {
	switch r.Kind {
	case pengine.Primitive:
		t.primitive(s, r, r.name(), cmp.Or(r.Node, r.PendingNode))
	case pengine.Group:
		t.open("Resource Group: ", r.ID, flags(when(r.Disabled, "disabled"), management(r)))
		for i := range r.Children {
			t.resource(s, r.child(i))
		}
		t.close()
	case pengine.Clone:
		t.clone(s, r)
	case pengine.Bundle:
		t.bundle(s, r)
	}
}

// management says why the cluster leaves a resource alone, if it does.
func management(r resource) string {
	return cmp.Or(when(r.Maintenance, "maintenance"), when(!r.Managed, "unmanaged"))
}

// primitive writes a primitive's line. A bundle gives it another name and node.
func (t *textReport) primitive(s *status, r resource, name, node string) {
	node = when(len(r.Nodes) <= 1, cmp.Or(node, r.LockedTo))
	state := s.state(r)
	if r.Failed {
		state = "FAILED" + when(r.role() == model.Promoted, " Promoted")
	}
	provider := when(strings.EqualFold(r.Agent.Class, "ocf"), r.Agent.Provider)

	t.bullet()
	t.write(name, "\t(", r.Agent.Class, when(provider != "", ":"), provider, ":", r.Agent.Type, "):\t",
		when(r.Removed, " ORPHANED"), " ", state, when(node != "", " "), node)
	if r.role() == model.Stopped {
		if probe := s.maskedProbe(cmp.Or(r.cloned, r.ID), node); probe != "" {
			t.write(" (", probe, ") ")
		}
	}
	t.write(flags(
		when(s.lost(node), "UNCLEAN"),
		when(node != "" && node == r.LockedTo, "LOCKED"),
		when(s.monitoring(r), "Monitoring"),
		roleLimit(r),
		cmp.Or(when(r.Blocked, "blocked"), management(r)),
		when(r.FailureIgnored, "failure ignored"),
	))
	if len(r.Nodes) > 1 {
		t.write(flags(r.Description), " [ ", strings.Join(r.Nodes, " "), " ]")
	}
	t.line()
}

// roleLimit tells of a target role that holds a primitive back.
func roleLimit(r resource) string {
	switch target := r.TargetRole.Canonical(); {
	case target == model.Stopped:
		return "disabled"
	case target == model.Unpromoted && r.promotable:
		return "target-role:" + string(r.TargetRole)
	}
	return ""
}

func (t *textReport) clone(s *status, r resource) {
	t.open("Clone Set: ", r.ID, " [", r.cloned, "]", flags(
		when(r.Promotable, "promotable"), when(r.Unique, "unique"), when(r.Disabled, "disabled"), management(r)))
	defer t.close()

	var promoted, started []string
	for i := range r.Children {
		instance := r.child(i)
		switch {
		case instance.hidden():
			continue
		case r.Unique, s.showPending && instance.Kind == pengine.Primitive && instance.Pending != "":
			t.resource(s, instance)
			continue
		case !instance.Active:
			continue
		}
		switch node := healthyOn(instance.ResourceStatus); {
		case node == "" || s.lost(node):
			t.resource(s, instance)
		case instance.Role == model.Promoted:
			promoted = append(promoted, node)
		default:
			started = append(started, node)
		}
	}
	if r.Unique {
		return
	}

	slices.SortStableFunc(promoted, value.CompareNames)
	slices.SortStableFunc(started, value.CompareNames)
	t.names("Promoted", promoted)
	switch {
	case !r.Promotable:
		t.names("Started", started)
	case r.configuredRole().Canonical() == model.Unpromoted:
		t.names("Unpromoted (target-role)", started)
	default:
		t.names("Unpromoted", started)
	}
	if r.Clone != nil && r.Clone.Max > len(promoted)+len(started) {
		t.stoppedNodes(s, r)
	}
}

// healthyOn returns the one node on which all of an instance runs with nothing
// to remark on, or "" if there is no such node.
func healthyOn(r *pengine.ResourceStatus) string {
	if r.Removed || !r.Managed || r.Failed || !r.FullyActive {
		return ""
	}
	if r.Kind == pengine.Primitive {
		if len(r.Nodes) != 1 {
			return ""
		}
		return r.Nodes[0]
	}
	node := ""
	for i := range r.Children {
		next := healthyOn(&r.Children[i])
		if next == "" || i > 0 && next != node {
			return ""
		}
		node = next
	}
	return node
}

// stoppedNodes lists the nodes where a clone could run but does not. Their
// number has nothing to do with that of the stopped instances.
func (t *textReport) stoppedNodes(s *status, r resource) {
	active := make(map[string]bool, len(r.Nodes))
	for _, node := range r.Nodes {
		active[node] = true
	}
	disabled := when(r.configuredRole().Canonical() == model.Stopped, "disabled")
	byLabel := map[string][]string{}
	for _, node := range r.Clone.Candidates {
		if !active[node] {
			label := "Stopped" + flags(cmp.Or(s.maskedProbe(r.cloned, node), disabled))
			byLabel[label] = append(byLabel[label], node)
		}
	}
	for _, label := range slices.Sorted(maps.Keys(byLabel)) {
		t.names(label, byLabel[label])
	}
}

func (t *textReport) bundle(s *status, r resource) {
	replicas := r.Bundle.Replicas
	t.open("Container bundle", when(max(len(replicas), r.Bundle.Asked) > 1, " set"), ": ", r.ID, " [", r.Bundle.Image, "]",
		when(r.Unique, " (unique)"), flags(management(r)))
	defer t.close()
	parts := r.parts()
	for _, replica := range replicas {
		name := cmp.Or(replica.Connection, replica.Container) + flags(replica.Address)
		t.primitive(s, parts[cmp.Or(replica.Instance, replica.Container)], name, parts[replica.Container].Node)
	}
}
