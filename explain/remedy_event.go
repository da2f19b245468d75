package explain

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func (m mender) cleanUp(r *sched.Resource, nodes []*sched.Node) []remedy {
	id := r.ConfigName
	if m.definition(r) == nil {
		id = cmp.Or(r.Launcher, r).Top().ConfigName
	}
	event := model.ResourceCleanup{Resource: id}
	pcs, crm, own := words("resource", "cleanup", id), words("resource", "cleanup", id), words("crm_resource", "--cleanup", "--resource", id)
	if len(nodes) == 1 {
		event.Node = nodes[0].Name
		pcs, crm, own = append(pcs, "node="+event.Node), append(crm, event.Node), append(own, "--node", event.Node)
	}
	typed := native(pcs, crm)
	if r.Is(sched.FenceDevice) { // the releases of pcs disagree on these
		typed.pcs = tool(own...).pcs
	}
	return propose(mending, "repair what made %s fail, and then clean its failures up", id).typed(typed).as(event).offered()
}

// grantTicket leaves a ticket to booth where that runs, since only it knows the other sites.
func (m mender) grantTicket(c sched.Cause) []remedy {
	if c.Kind == model.CauseTicketStandby {
		return propose(routine, "end the standby of ticket %s", c.Value).
			typed(tool("crm_ticket", "--ticket", c.Value, "--activate")).as(model.TicketActivate{Ticket: c.Value}).offered()
	}
	fix := propose(drastic, "grant ticket %s, if no other site holds it", c.Value).as(model.TicketGrant{Ticket: c.Value})
	for r := range m.w.Primitives() {
		if m.w.Def(r).Agent.Type == "booth-site" {
			return fix.typed(tool("booth", "grant", c.Value)).offered()
		}
	}
	return fix.typed(tool("crm_ticket", "--ticket", c.Value, "--grant", "--force")).offered()
}

// each proposes a remedy for each of the first few nodes.
func each(nodes []*sched.Node, propose func(*sched.Node) remedy) (remedies []remedy) {
	for _, n := range nodes[:min(len(nodes), 3)] {
		remedies = append(remedies, propose(n).offered()...)
	}
	return remedies
}

// leaveMode ends a standby or maintenance. The shells know only the permanent attribute.
func (m mender) leaveMode(attribute string, nodes []*sched.Node) []remedy {
	return each(nodes, func(n *sched.Node) remedy {
		verb, event := "ready", model.Event(model.NodeEndMaintenance{Node: n.Name})
		if attribute == "standby" {
			verb, event = "online", model.NodeUnstandby{Node: n.Name}
		}
		unset := words("crm_attribute", "--node", n.Name, "--name", attribute, "--delete")
		var typed commands
		switch permanent := storageOf(m.entryOf(n).Attributes, attribute); {
		case len(permanent.pairs) == 0:
		case permanent.plain:
			typed = native(words("node", "un"+attribute, n.Name), words("node", verb, n.Name))
		default:
			typed = permanent.each("--id", unset...)
		}
		if len(storageOf(m.stateOf(n).Attributes, attribute).pairs) > 0 {
			typed = typed.then(tool(append(unset, "--lifetime", "reboot")...))
		}
		return propose(routine, "take %s out of %s", n.Name, attribute).typed(typed).as(event)
	})
}

func start(nodes ...*sched.Node) remedy {
	command := append(words("cluster", "start"), config.Names(nodes)...)
	fix := propose(routine, "bring %s back into the cluster", listNodes(nodes)).typed(native(command, command))
	for _, n := range nodes {
		fix = fix.as(model.NodeUp{Node: n.Name})
	}
	return fix
}

func startNodes(nodes []*sched.Node) []remedy {
	return each(only(nodes, func(n *sched.Node) bool { return !n.Is(sched.Remote) }), func(n *sched.Node) remedy { return start(n) })
}

// regainQuorum starts enough nodes for the votes or else, as wait_for_all wants, all.
func regainQuorum(rules *quorum.Rules, members []string, absent []*sched.Node) (remedies []remedy) {
	for enough := 1; enough < len(absent); enough++ {
		if rules.Count(rules.Found(slices.Concat(members, config.Names(absent[:enough])), false)).Quorum() {
			remedies = append(remedies, start(absent[:enough]...))
			break
		}
	}
	if len(absent) > 0 {
		remedies = append(remedies, start(absent...))
	}
	return remedies
}
