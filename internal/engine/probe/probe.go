// Package probe schedules a one-time monitor wherever it is not known whether a
// resource is running.
package probe

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/fence"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// prober schedules the probes of one node at a time.
type prober struct {
	*state.World
	n *sched.Node
	// sorted marks, by ResourceID, the clones whose instances are back in order,
	// and peersOrdered the containers that their peers already wait for.
	sorted, peersOrdered []bool
}

// Schedule makes the probes, node by node.
func Schedule(w *state.World) {
	if !w.Probes {
		return
	}
	p := prober{World: w, sorted: make([]bool, len(w.All)), peersOrdered: make([]bool, len(w.All))}
	// With many remote nodes, most resources are their connections, which none of them can run.
	forRemotes := slices.DeleteFunc(slices.Clone(w.Resources), func(r *sched.Resource) bool { return r.Kind == sched.Primitive && r.Is(sched.Connection) })
	for _, n := range w.Nodes {
		if !n.Is(sched.Online) && n.Is(sched.Remote) && n.Connection != nil && !n.Guest() && fence.ConnectionFailed(n) {
			w.MarkForFencing(n, sched.FenceReason{Condition: sched.UnrecoverableBeforeProbes}, sched.ConnectionState(n.Connection, sched.ConnectionFailed))
		}
		if !n.Clean() || n.Is(sched.NoProbes) {
			continue
		}
		p.n = n
		resources := w.Resources
		if n.Is(sched.Remote) {
			resources = forRemotes
		}
		for _, r := range resources {
			p.resource(r)
		}
	}
}

func (p *prober) resource(r *sched.Resource) {
	switch r.Kind {
	case sched.Primitive:
		p.primitive(r)
	case sched.Group:
		if !p.ruledOut(r) {
			for _, member := range r.Children {
				p.primitive(member)
			}
		}
	case sched.Clone:
		p.clone(r)
	case sched.Bundle:
		p.bundle(r)
	}
}

// ruledOut reports whether the node is of a kind that cannot run a resource.
func (p *prober) ruledOut(r *sched.Resource) bool {
	isConnection := func(r *sched.Resource) bool { return r.Is(sched.Connection) }
	return p.n.Is(sched.Remote) &&
		(r.Is(sched.FenceDevice|sched.Connection) || p.n.Guest() && slices.ContainsFunc(r.Launched, isConnection))
}

// primitive returns the probe that it made, or nil.
func (p *prober) primitive(r *sched.Resource) *ordering.Action {
	n := p.n
	if r.Known.Has(n) || r.Is(sched.Removed) || p.ruledOut(r) || r.Launcher != nil && !r.Is(sched.Connection) {
		return nil
	}
	outermost, mode := r.Outermost(), r.Allowed.Discovery(n)
	exclusive := (r.Flags|outermost.Flags)&sched.ExclusiveDiscovery != 0
	if mode == sched.Never || exclusive && mode != sched.Exclusive || n.Guest() && !p.guestIsUp(outermost) {
		return nil
	}

	// No earlier phase asks for a probe, so there is none to find.
	probe := p.Graph.Add(r, ordering.Monitor.Key(), n)
	p.Graph.Require(probe, sched.Cause{Kind: model.CauseProbe, Node: n})
	p.UpdateRunnable(probe)
	p.AwaitUnfencing(probe, ordering.Ordered)
	if !r.ActiveOn(n) {
		probe.Flags |= ordering.ExpectsStopped
	} else if r.Role == sched.Promoted {
		probe.Flags |= ordering.ExpectsPromoted
	}

	// The start waits for the answer, and is blocked if there can be none, unless
	// something runs already.
	starter, relation := r, ordering.Ordered
	if outermost.Kind == sched.Clone {
		starter = outermost
	}
	if !probe.Is(ordering.Runnable) && len(starter.Active) == 0 {
		relation |= ordering.UnrunnableFirstBlocks
	}
	p.Graph.Record(ordering.This(probe), ordering.Each(starter, ordering.Start), relation)
	if starter.Is(sched.Reload) {
		p.Graph.Record(ordering.This(probe), ordering.Each(starter, ordering.Reload), ordering.Ordered)
	}
	return probe
}

// guestIsUp reports whether the guest node runs and will go on running. If not,
// nothing is in it to find, and r need only wait until that is certain.
func (p *prober) guestIsUp(r *sched.Resource) bool {
	n, launcher := p.n, p.n.Launcher()
	switch host := launcher.Assigned; {
	case launcher.Role == sched.Stopped:
		if host != nil && !launcher.Known.Has(host) {
			p.Order(launcher, ordering.Monitor, r, ordering.Start, ordering.Ordered)
		}
	case n.Is(sched.NeedsReset | sched.Unclean), launcher.Is(sched.Failed), launcher.NextRole == sched.Stopped,
		launcher.Role > sched.Stopped && host != nil && !launcher.ActiveOn(host):
		p.Order(launcher, ordering.Stop, r, ordering.Start, ordering.Ordered)
	default:
		return true
	}
	return false
}

func (p *prober) clone(clone *sched.Resource) {
	n := p.n
	if clone.Is(sched.ExclusiveDiscovery) && clone.Allowed.Discovery(n) != sched.Exclusive {
		clone.Allowed.Remove(n) // which shows in its notifications
		return
	}
	instances := clone.Children
	if !p.sorted[clone.ID] {
		p.sorted[clone.ID] = true
		slices.SortFunc(instances, func(a, b *sched.Resource) int { return cmp.Compare(a.Number, b.Number) })
	}
	if clone.Is(sched.Unique) {
		for _, instance := range instances {
			p.resource(instance)
		}
		return
	}

	// One probe finds any instance of an anonymous clone.
	if clone.Known.Has(n) && instances[0].Kind == sched.Primitive && !p.Naive {
		return
	}
	knownHere := func(r *sched.Resource) bool { return r.Known.Has(n) }
	i := slices.IndexFunc(instances, func(r *sched.Resource) bool { return knownHere(r) || slices.ContainsFunc(r.Children, knownHere) })
	if i < 0 {
		i = slices.IndexFunc(instances, func(r *sched.Resource) bool { return r.PlannedNode() == n })
	}
	p.resource(instances[max(i, 0)])
}

func (p *prober) bundle(bundle *sched.Resource) {
	for _, replica := range bundle.Replicas {
		if replica.IP != nil {
			p.primitive(replica.IP)
		}
		if replica.Node == p.n {
			p.primitive(replica.Instance)
		}
		container := replica.Container
		probed := p.primitive(container) != nil
		// A container found running takes the place of a peer meant for its node.
		if probed && bundle.Limits.NodeMax == 1 && !p.peersOrdered[container.ID] {
			p.peersOrdered[container.ID] = true
			for _, peer := range bundle.Replicas {
				if peer.Container != container {
					p.Order(container, ordering.Monitor, peer.Container, ordering.Start, ordering.Ordered|ordering.IfOnSameNode)
				}
			}
		}
		if replica.Connection == nil {
			continue
		}
		if probe := p.primitive(replica.Connection); probe != nil {
			p.Graph.Record(ordering.Each(container, ordering.Start), ordering.This(probe), ordering.NestedRemoteProbe)
		}
	}
}
