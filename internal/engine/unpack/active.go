package unpack

import (
	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// addActive notes that a resource, and so its ancestors, run on a node.
func (u *reader) addActive(r *sched.Resource, n *sched.Node, failed bool) {
	if r.ActiveOn(n) {
		return
	}
	r.Active = u.nodeLists.Append(r.Active, n, 1)
	if r.Kind == sched.Primitive {
		facts := u.NodeFacts(n)
		facts.Running = append(facts.Running, r)
		if !failed && r.Priority != 0 {
			u.addPriority(r, n)
		}
		if n.Is(sched.NodeMaintenance) {
			r.Unmanage(sched.Maintenance, sched.Cause{Kind: model.CauseNodeAttribute, Name: "maintenance", Value: "true", Node: n})
		}
	}

	if !r.Is(sched.Managed) {
		r.Bump(n, model.Infinity, sched.Cause{Kind: model.CauseUnmanagedHere, Resource: r})
		// Pacemaker does not check for duplicates here, and they count later.
		for p := r.Parent; p != nil && n.Is(sched.Online); p = p.Parent {
			p.Active = u.nodeLists.Append(p.Active, n, 1)
		}
		return
	}
	if r.Kind == sched.Primitive && len(r.Active) > 1 && r.ActiveCount() > 1 {
		u.multiplyActive(r)
	}
	if r.Parent != nil {
		u.addActive(r.Parent, n, false)
	}
}

// addPriority credits a node, and a guest's hosts, for priority-fencing-delay.
func (u *reader) addPriority(r *sched.Resource, n *sched.Node) {
	priority := int(r.Priority)
	if r.Role == sched.Promoted {
		priority++
	}
	u.NodeFacts(n).Priority += priority
	if launcher := n.Launcher(); launcher != nil {
		for _, host := range launcher.Active {
			u.NodeFacts(host).Priority += priority
		}
	}
}

func (u *reader) multiplyActive(r *sched.Resource) {
	policy := u.Def(r).MultipleActive
	cause := sched.Cause{Kind: model.CauseMultiplyActive, Resource: r, Value: string(policy)}
	switch policy {
	case config.StopOnly:
		u.banAll(r, cause)
	case config.BlockActive:
		r.Unmanage(sched.Blocked, cause)
		if p := r.Parent; p != nil && p.Kind != sched.Clone && u.Def(p).MultipleActive == config.BlockActive {
			for _, sibling := range p.Children {
				sibling.Unmanage(sched.Blocked, cause)
			}
		}
	}
}
