package pengine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/base/slab"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// photographer turns a world whose status has just been read into a Snapshot.
type photographer struct {
	*state.World
	resources slab.Of[ResourceStatus]
	names     slab.Of[string]
	allNodes  []string
}

func snapshotOf(w *state.World) *Snapshot {
	p := &photographer{World: w, allNodes: w.NodeNames()}
	p.resources.Reserve(len(w.All))
	s := &Snapshot{
		Quorum: w.Status.Quorum, Maintenance: w.Maintenance, Notes: slices.Clip(w.Notes),
		Nodes: make([]NodeStatus, len(w.Nodes)), Resources: p.resourceList(w.Resources), FailCounts: p.failCounts(),
	}
	if s.Resources == nil {
		s.Resources = []ResourceStatus{}
	}
	for i, n := range w.Nodes {
		s.Nodes[i] = p.node(n)
	}
	for _, f := range w.Failures {
		s.Failures = append(s.Failures, Failure{Resource: f.Resource.Name, Node: f.Node.Name, Entry: *f.Entry})
	}
	return s
}

func (p *photographer) node(n *sched.Node) NodeStatus {
	s := NodeStatus{
		Name: n.Name, ID: n.UUID, Kind: ClusterNode, Launcher: nameOf(n.Launcher()), Health: p.health(n),
		Online: n.Is(sched.Online), Unclean: n.Is(sched.Unclean), Pending: n.Is(sched.Pending),
		Standby: n.Is(sched.Standby), StandbyOnFail: n.Is(sched.StandbyOnFail), Maintenance: n.Is(sched.NodeMaintenance),
		ShuttingDown: n.Is(sched.ShuttingDown), ExpectedUp: n.Is(sched.ExpectedUp), DC: n.Is(sched.DC),
		Attributes: slices.Clip(n.Attributes), Capacity: slices.Clip(n.Utilization),
	}
	if n.Guest() {
		s.Kind = GuestNode
	} else if n.Is(sched.Remote) {
		s.Kind = RemoteNode
	}
	running := p.NodeFacts(n).Running
	if len(running) > 0 {
		s.Resources = p.names.Slice(len(running))
	}
	for i, r := range running {
		s.Resources[i] = r.Name
		if agent := p.Def(r).Agent.Type; len(agent) <= 5 && (strings.EqualFold(agent, "ping") || strings.EqualFold(agent, "pingd")) {
			s.Pings = append(s.Pings, pingOf(p.Params(r, n)))
		}
	}
	return s
}

func pingOf(params sched.Settings) Ping {
	ping := Ping{Attribute: cmp.Or(params.Get("name"), "pingd")}
	if hosts := params.Get("host_list"); hosts != "" {
		multiplier, ok := value.Int(params.Get("multiplier"))
		if !ok {
			multiplier = 1
		}
		ping.Expected = int(multiplier) * (strings.Count(hosts, " ") + 1)
	}
	return ping
}

func (p *photographer) health(n *sched.Node) Health {
	health, colors := Green, p.Colors
	for _, attr := range n.Attributes {
		if !p.HealthMatters || !vocab.IsHealth(attr.Name) {
			continue
		}
		switch score, ok := colors.Score(attr.Value); {
		case strings.EqualFold(attr.Value, string(Yellow)):
			health = Yellow
		case ok && score <= colors.Red:
			return Red
		case ok && score <= colors.Yellow && colors.Yellow != colors.Green:
			health = Yellow
		}
	}
	return health
}

func (p *photographer) failCounts() (all []NodeFailCounts) {
	for i := range p.Status.Nodes {
		s := &p.Status.Nodes[i]
		n := p.NodeWithUUID(s.ID)
		if n == nil || !n.Is(sched.Online) {
			continue
		}
		counts := NodeFailCounts{Node: n.Name}
		for k := 0; k < len(s.History) && p.HasFailures(n); k++ {
			if r := p.Find(s.History[k].ID); r != nil {
				if c := p.RawFailCount(r, n); c.Raw > 0 {
					counts.Counts = append(counts.Counts, FailCount{s.History[k].ID, c.Raw, p.Def(r).MigrationThreshold, c.Last})
				}
			}
		}
		all = append(all, counts)
	}
	return all
}

func (p *photographer) nodeNames(nodes []*sched.Node) []string {
	if len(nodes) == 0 {
		return nil
	}
	names := p.names.Slice(len(nodes))
	for i, n := range nodes {
		names[i] = n.Name
	}
	return names
}

func (p *photographer) resourceList(resources []*sched.Resource) []ResourceStatus {
	if len(resources) == 0 {
		return nil
	}
	list := p.resources.Slice(len(resources))
	for i, r := range resources {
		p.resource(&list[i], r)
	}
	return list
}

func (p *photographer) resource(s *ResourceStatus, r *sched.Resource) {
	def, facts := p.Def(r), p.Facts(r)
	*s = ResourceStatus{
		ID: r.Name, ConfigID: r.ConfigName, HistoryID: r.HistoryName, Kind: kindOf(r.Kind), Agent: def.Agent, Description: def.Description,
		Role: r.OverallRole().Name(), Nodes: p.nodeNames(r.Active), Node: nodeName(r.CurrentNode()),
		TargetRole: model.Role(def.Meta.Get("target-role")), Disabled: def.TargetRole != sched.Unknown,
		Priority: r.Priority, Stickiness: r.Stickiness, MigrationThreshold: def.MigrationThreshold,
		Unique: r.Is(sched.Unique), Promotable: r.Is(sched.Promotable), Demand: slices.Clip(r.Utilization),
		Managed: r.Is(sched.Managed), Maintenance: r.Is(sched.Maintenance), Blocked: r.Is(sched.Blocked),
		Failed: r.Is(sched.Failed), FailureIgnored: r.Is(sched.IgnoreFailure), Removed: r.Is(sched.Removed), Internal: def.IsTrue("internal_rsc"),
		Pending: facts.Pending, PendingNode: nodeName(facts.PendingNode), LockedTo: nodeName(facts.LockNode),
		Children: p.resourceList(r.Children),
	}
	s.Active = r.Kind == sched.Primitive && r.MayBeRunning()
	s.FullyActive = s.Active || r.Kind != sched.Primitive
	for i := range s.Children {
		s.Active, s.FullyActive = s.Active || s.Children[i].Active, s.FullyActive && s.Children[i].FullyActive
	}
	switch r.Kind {
	case sched.Clone:
		s.Clone = &CloneStatus{Max: int(r.Limits.Max), Candidates: p.candidates(r)}
	case sched.Bundle:
		highest := sched.Unknown // to the scheduler, a bundle has no role
		for leaf := range r.Leaves() {
			highest = max(highest, leaf.Role)
		}
		s.Role = highest.Name()
		s.Bundle = &BundleStatus{Asked: int(r.Limits.Max), Runtime: def.Bundle.Runtime, Image: def.Bundle.Image}
		for k, replica := range r.Replicas {
			s.Bundle.Replicas = append(s.Bundle.Replicas, Replica{
				Address: def.Bundle.Addresses[k], IP: nameOf(replica.IP), Container: replica.Container.Name,
				Connection: nameOf(replica.Connection), Instance: nameOf(replica.Instance),
			})
		}
	}
}

// candidates returns the nodes of a clone's table or, in an opt-in cluster whose
// locations have yet to fill that, those where its state is known.
func (p *photographer) candidates(clone *sched.Resource) (names []string) {
	has := clone.Allowed.Has
	if clone.Allowed.Empty() {
		has = clone.Known.Has
	}
	if !slices.ContainsFunc(p.Nodes, func(n *sched.Node) bool { return !has(n) }) {
		return p.allNodes
	}
	for _, n := range p.Nodes {
		if has(n) {
			names = append(names, n.Name)
		}
	}
	return names
}
