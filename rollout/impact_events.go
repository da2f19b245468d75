package rollout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/rollout/internal/command"
)

func bringsBack(o order) bool {
	return slices.Contains([]command.Verb{command.Unstandby, command.Start, boot, command.EndMaintenance, command.EndNodeMaintenance, command.Release}, o.Verb)
}

// translate adds a command's events to a move.
func (f *follower) translate(o order, m *move, at *Moment) {
	add := func(events ...model.Event) {
		for _, event := range events {
			addNew(&at.Hosts, o.host)
			if !slices.Contains(m.events, event) {
				m.events = append(m.events, event)
			}
		}
	}
	switch {
	case o.Event != nil:
		add(o.Event)
	case o.Verb == command.Maintenance || o.Verb == command.EndMaintenance:
		if on := o.Verb == command.Maintenance; on != f.now.Status().Maintenance {
			add(model.SetOption{Name: "maintenance-mode", Value: strconv.FormatBool(on)})
		}
	default:
		for _, name := range o.nodes {
			detached := len(f.detached)
			events := f.eventsFor(o, f.now.Status().Node(name))
			if events != nil || len(f.detached) != detached {
				addNew(&m.nodes, name)
				addNew(&at.Hosts, o.host)
			}
			f.touched[name] = f.touched[name] || slices.Contains(takingOut, o.Verb)
			add(events...)
		}
	}
}

// eventsFor returns what a command changes on one node, which may be nothing.
func (f *follower) eventsFor(o order, node *pengine.NodeStatus) []model.Event {
	name := node.Name
	var events []model.Event
	switch o.Verb {
	case command.Standby, command.Unstandby:
		f.standby[name], f.untilReboot[name] = o.Verb == command.Standby, o.UntilReboot
	case command.Enable, command.Disable:
		f.disabled[name] = o.Verb == command.Disable
	case command.StopPacemaker:
		f.parked[name] = node.Online
		f.standby[name] = f.standby[name] && !f.untilReboot[name]
	case command.Stop, command.Reboot, command.PowerOff:
		f.standby[name] = f.standby[name] && !f.untilReboot[name]
		if o.Verb == command.Stop && node.Online && f.inMaintenance(name) {
			addNew(&f.detached, name)
			return nil
		}
		f.attach(name)
		return f.stop(node)
	case command.Start, boot:
		if o.Verb == boot && f.disabled[name] {
			return nil
		}
		f.parked[name] = false
		f.attach(name)
		if !node.Online && node.Kind == pengine.ClusterNode {
			events = append(events, model.NodeUp{Node: name})
		}
		if o.Verb == boot {
			f.assume("the cluster starts by itself on a node that reboots, unless a task has disabled that")
		}
	case command.NodeMaintenance:
		return []model.Event{model.NodeMaintenance{Node: name}}
	case command.EndNodeMaintenance:
		return []model.Event{model.NodeEndMaintenance{Node: name}}
	}
	return append(events, f.align(node)...)
}

func (f *follower) attach(node string) {
	f.detached = slices.DeleteFunc(f.detached, func(name string) bool { return name == node })
}

// stop takes a node out of the cluster. A remote or guest node only goes into standby.
func (f *follower) stop(node *pengine.NodeStatus) []model.Event {
	switch {
	case node.Kind != pengine.ClusterNode:
		f.parked[node.Name] = true
		return f.align(node)
	case node.Online:
		return []model.Event{f.shutDown(node)}
	}
	return nil
}

// align returns the event, if any, that puts a node in or out of standby as it should be.
func (f *follower) align(node *pengine.NodeStatus) []model.Event {
	switch wanted := f.standby[node.Name] || f.parked[node.Name]; {
	case wanted == (node.Standby && !node.StandbyOnFail):
		return nil
	case wanted:
		return []model.Event{model.NodeStandby{Node: node.Name}}
	}
	return []model.Event{model.NodeUnstandby{Node: node.Name}}
}

// describe puts a move into words.
func (f *follower) describe(m move) string {
	switch {
	case m.events != nil:
	case m.returns:
		return "the cluster starts again on " + hostList(m.nodes)
	default:
		return "the cluster stops on " + hostList(m.nodes) + ", and in maintenance leaves its resources running"
	}
	clauses := make([]string, len(m.events))
	for i, event := range m.events {
		clauses[i] = fmt.Sprint(event)
		if standby, ok := event.(model.NodeStandby); ok && f.parked[standby.Node] {
			clauses[i] = standby.Node + " stops running resources"
		}
	}
	return strings.Join(prose.Shorten(clauses, mostNamed), ", ")
}
