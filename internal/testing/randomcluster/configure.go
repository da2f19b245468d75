package randomcluster

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/model"
)

// configure makes a cluster that has just started.
func (g *generator) configure() {
	g.Status = &model.Status{Quorum: true, DC: "1", Time: epoch}
	g.Options = g.draw(clusterOptions)
	g.conditional(&g.Options, clusterOptions, g.dateTest)
	g.capacities = g.chance(0.2)
	if g.capacities {
		put(&g.Options, "placement-strategy", pick(g, "default", "utilization", "balanced", "minimal"))
	}
	// Natural and bytewise order differ for some of these names.
	for _, name := range sample(g, pick(g, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5), []string{"n1", "n2", "n3", "n10", "a7", "Zed"}) {
		g.addHost(name)
	}
	if g.chance(0.7) {
		g.addFencing()
	} else {
		put(&g.Options, "stonith-enabled", "false")
	}

	if g.chance(0.4) {
		g.change(&g.ResourceDefaults, resourceMeta[:1])
	}
	if g.odd(0.15) {
		g.change(&g.ResourceDefaults, resourceMeta)
	}
	g.conditional(&g.ResourceDefaults, resourceMeta, g.dateTest, g.agentTest)
	if g.odd(0.2) {
		g.OperationDefaults = g.draw(operationMeta)
	}
	g.conditional(&g.OperationDefaults, operationMeta, g.dateTest, g.agentTest, g.operationTest)
	if g.odd(0.1) {
		g.Templates = []model.Primitive{*g.plain("template")}
	}

	// Each cluster has only a few kinds of resource, so that those meet often.
	kinds := sample(g, 2+g.IntN(3), []func(){
		g.addPrimitive, g.addPrimitive, g.addGroup, g.addGroup, g.addClone, g.addClone,
		g.addPromotable, g.addPromotable, g.addRemote, g.addGuest, g.addBundle,
	})
	for range 1 + g.IntN(6) {
		pick(g, kinds...)()
	}
	if g.odd(0.15) {
		g.Tags = []model.Tag{{ID: "tag", Members: sample(g, 1+g.IntN(3), g.handles)}}
	}
	for range g.IntN(2*len(g.Resources) + 2) {
		g.addConstraint()
	}
	for _, ticket := range tickets {
		if g.chance(0.8) {
			g.Status.Tickets = append(g.Status.Tickets, model.TicketState{ID: ticket, Granted: g.chance(0.9)})
		}
	}
	g.scorePromotions()
}

func (g *generator) addHost(name string) {
	id := strconv.Itoa(len(g.hosts) + 1)
	g.hosts, g.places = append(g.hosts, name), append(g.places, name)
	g.Nodes = append(g.Nodes, model.Node{ID: id, Name: name, Attributes: g.draw(nodeAttributes), Utilization: g.amounts(8)})
	state := model.NodeState{ID: id, Name: name, Member: "true", Controller: "online", Join: model.JoinMember, Expected: model.JoinMember}
	if g.odd(0.08) {
		state.Member, state.Controller, state.Join, state.Expected = "false", "offline", model.JoinDown, model.JoinDown
	}
	if !g.odd(0.02) {
		g.Status.Nodes = slices.Insert(g.Status.Nodes, g.IntN(len(g.Status.Nodes)+1), state)
	}
}

// addRemoteState gives a remote, guest or bundle node a state.
func (g *generator) addRemoteState(name string) {
	g.Status.Nodes = slices.Insert(g.Status.Nodes, g.IntN(len(g.Status.Nodes)+1), model.NodeState{ID: name, Name: name, Remote: true})
}

// amounts returns capacities or demands, if this cluster has them.
func (g *generator) amounts(most int) (sets model.Sets) {
	for _, name := range []string{"cpu", "memory"} {
		if g.capacities && g.chance(0.8) {
			put(&sets, name, strconv.Itoa(most/4+g.IntN(most)))
		}
	}
	return sets
}

func (g *generator) addFencing() {
	unfencing := g.odd(0.2)
	for level := range pick(g, 1, 1, 1, 2) {
		device := g.plain(g.name("fence"))
		device.Agent, device.Utilization = model.Stonith("fence_scsi"), nil
		put(&device.Params, "pcmk_host_list", pick(g, g.hosts...))
		if unfencing && g.chance(0.8) {
			put(&device.Meta, "provides", "unfencing")
		}
		if g.odd(0.1) {
			g.add(&model.Clone{ID: g.name("fences"), Of: device})
		} else {
			g.add(device)
		}
		if g.odd(0.15) {
			g.FencingLevels = append(g.FencingLevels, model.FencingLevel{Index: level + 1, Target: pick(g, g.hosts...), Devices: []string{device.ID}})
		}
	}
}

func (g *generator) add(r model.Resource) {
	g.Resources = slices.Insert(g.Resources, g.IntN(len(g.Resources)+1), r)
	g.handles = append(g.handles, r.ResourceID())
}

// plain returns a primitive with an agent of its own.
func (g *generator) plain(id string) *model.Primitive {
	p := &model.Primitive{ID: id, Agent: g.agent(), Params: g.draw(params), Meta: g.draw(resourceMeta), Utilization: g.amounts(3)}
	g.conditional(&p.Params, params, g.nodeTest, g.dateTest)
	g.conditional(&p.Meta, resourceMeta, g.dateTest)
	if g.chance(0.8) {
		p.Operations = append(p.Operations, g.operation(model.Monitor, "10s", ""))
	}
	if g.odd(0.08) {
		p.Operations = append(p.Operations, g.operation(model.Monitor, "1min", pick(g, "", model.Stopped, model.Stopped, model.Started)))
	}
	for _, name := range []model.Action{model.Start, model.Stop, model.Monitor, model.Promote, model.Demote, model.MigrateTo, model.MigrateFrom} {
		if g.odd(0.1) {
			p.Operations = append(p.Operations, g.operation(name, "0", ""))
		}
	}
	return p
}

func (g *generator) agent() model.Agent {
	dummy := model.OCF("pacemaker", "Dummy")
	return pick(g, dummy, dummy, dummy, model.OCF("heartbeat", "IPaddr2"), model.Systemd("httpd"))
}

func (g *generator) operation(name model.Action, interval string, role model.Role) model.Operation {
	op := model.Operation{
		Name: name, Interval: interval, Role: role,
		Timeout: maybe(g, 0.4, "30s", "90"), Enabled: maybe(g, 0.03, model.False), StartDelay: maybe(g, 0.03, "5s"),
		OnFail: maybe(g, 0.3, model.OnFailIgnore, model.OnFailDemote, model.OnFailRestart, model.OnFailRestartContainer,
			model.OnFailBlock, model.OnFailStop, model.OnFailStandby, model.OnFailFence),
	}
	if op.StartDelay == "" {
		op.IntervalOrigin = maybe(g, 0.02, "2024-01-01 00:00:07")
	}
	if g.odd(0.04) {
		put(&op.Params, pick(g, "OCF_CHECK_LEVEL", "config"), "10")
	}
	return op
}

func (g *generator) primitive() *model.Primitive {
	p := g.plain(g.name("r"))
	if len(g.Templates) > 0 && g.chance(0.4) {
		p.Agent, p.Template = model.Agent{}, g.Templates[0].ID
	}
	return p
}

// stateful returns a primitive that is fit to be promoted.
func (g *generator) stateful() *model.Primitive {
	p := g.plain(g.name("s"))
	p.Agent = model.OCF("pacemaker", "Stateful")
	if g.chance(0.8) {
		p.Operations = append(p.Operations, g.operation(model.Monitor, "9s", model.Promoted))
	}
	if g.chance(0.3) {
		p.Operations = append(p.Operations, g.operation(model.Monitor, "11s", model.Unpromoted))
	}
	return p
}

func (g *generator) group(member func() *model.Primitive) *model.Group {
	group := &model.Group{ID: g.name("g"), Meta: g.draw(groupMeta), Params: maybe(g, 0.1, g.draw(params))}
	for range pick(g, 1, 2, 2, 3, 3) {
		group.Members = append(group.Members, *member())
		if g.chance(0.3) {
			g.handles = append(g.handles, group.Members[len(group.Members)-1].ID)
		}
	}
	return group
}

func (g *generator) clone(member func() *model.Primitive) *model.Clone {
	clone := &model.Clone{ID: g.name("c"), Meta: g.draw(cloneMeta)}
	if g.chance(0.25) {
		clone.Of = g.group(member)
	} else {
		clone.Of = member()
	}
	if g.odd(0.05) {
		g.handles = append(g.handles, clone.Of.ResourceID())
	}
	return clone
}

func (g *generator) addPrimitive() { g.add(g.primitive()) }
func (g *generator) addGroup()     { g.add(g.group(g.primitive)) }
func (g *generator) addClone()     { g.add(g.clone(g.primitive)) }

func (g *generator) addPromotable() {
	clone := g.clone(g.stateful)
	put(&clone.Meta, "promotable", "true")
	g.add(clone)
	g.promotables = append(g.promotables, clone.ID)
}

func (g *generator) addRemote() {
	p := g.plain(g.name("remote"))
	p.Agent = model.OCF("pacemaker", "remote")
	if g.chance(0.3) {
		put(&p.Params, "reconnect_interval", pick(g, "20s", "5min"))
	}
	g.add(p)
	g.addPlace(p.ID)
}

func (g *generator) addGuest() {
	p, guest := g.plain(g.name("vm")), g.name("guest")
	p.Agent = model.OCF("heartbeat", "VirtualDomain")
	put(&p.Meta, "remote-node", guest)
	if g.chance(0.5) {
		g.change(&p.Meta, guestMeta)
	}
	if g.odd(0.15) {
		group := g.group(g.primitive)
		group.Members = append(group.Members, *p)
		g.add(group)
	} else {
		g.add(p)
	}
	g.addPlace(guest)
}

func (g *generator) addPlace(name string) {
	g.places = append(g.places, name)
	g.addRemoteState(name)
	if g.capacities || g.chance(0.4) {
		g.Nodes = append(g.Nodes, model.Node{ID: name, Name: name, Remote: true, Attributes: g.draw(nodeAttributes), Utilization: g.amounts(8)})
	}
}

func (g *generator) addBundle() {
	b := &model.Bundle{ID: g.name("b"), Meta: g.draw(bundleMeta), Container: model.Container{
		Runtime: pick(g, model.Docker, model.Podman), Image: "app:1", Replicas: pick(g, 1, 2, 2, 3), ReplicasPerHost: maybe(g, 0.2, 1, 2),
		RunCommand: maybe(g, 0.2, "/bin/run"), Network: maybe(g, 0.2, "host"), Options: maybe(g, 0.2, new("--log-driver=journald")),
	}}
	if g.chance(0.5) {
		b.Network = model.Network{IPRangeStart: fmt.Sprintf("192.0.2.%d", g.serial*5%250), HostNetmask: maybe(g, 0.5, "24"), AddHost: maybe(g, 0.1, model.False)}
	} else {
		b.Network.ControlPort = "3123"
	}
	b.Network.Ports = maybe(g, 0.2, []model.Port{{Port: "80"}}, []model.Port{{Port: "80", InternalPort: "8080"}, {Range: "90-99"}})
	b.Mounts = maybe(g, 0.2, []model.Mount{{SourceDir: "/srv", TargetDir: "/data"}}, []model.Mount{{SourceDirRoot: "/var/log", TargetDir: "/log", Options: new("rw")}})
	switch g.IntN(5) {
	case 0, 1:
		b.Primitive = g.primitive()
	case 2, 3:
		b.Primitive, b.Container.PromotedMax = g.stateful(), pick(g, 1, 1, 2)
		g.promotables = append(g.promotables, b.ID)
	}
	for i := 0; i < b.Container.Replicas && b.Primitive != nil; i++ {
		g.addRemoteState(fmt.Sprintf("%s-%d", b.ID, i))
	}
	g.add(b)
}

// scorePromotions does what the agents of promotable resources would.
func (g *generator) scorePromotions() {
	for r := range g.AllResources() {
		if p, ok := r.(*model.Primitive); ok && p.Agent.Type == "Stateful" {
			for i := range g.Status.Nodes {
				if g.chance(0.8) {
					put(&g.Status.Nodes[i].Attributes, "master-"+p.ID, pick(g, "5", "5", "10", "10", "100", "1000", "0", "-1", "INFINITY", "-INFINITY"))
				}
			}
		}
	}
}
