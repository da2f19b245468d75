package unpack

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// resourceFor returns the primitive that a history on a node belongs to, or nil.
func (u *reader) resourceFor(h *model.ResourceHistory, outline state.Outline, n *sched.Node) *sched.Resource {
	name, r := h.ID, u.Named(outline)
	switch {
	case r != nil && !outline.Cloned:
		return r
	case outline.Anonymous:
		r = u.chooseInstance(r.Outermost(), r.ConfigName, n) // whichever instance a search would find
		r.HistoryName = r.ConfigName
		return r
	}

	r = u.Find(name)
	if r == nil {
		// A surplus instance of a unique clone is an orphan.
		r = u.Cloned(value.BaseName(name))
		if r == nil || r.Is(sched.Unique) {
			return nil
		}
	}
	if r.Kind != sched.Primitive {
		return nil
	}
	if clone := r.Outermost(); clone.AnonymousClone() {
		if clone.Parent != nil {
			r = replicaOn(clone.Parent, n)
		} else {
			r = u.chooseInstance(clone, r.ConfigName, n)
		}
	}
	if r != nil && r.Name != name {
		r.HistoryName = name
	}
	return r
}

func replicaOn(bundle *sched.Resource, n *sched.Node) *sched.Resource {
	for _, replica := range bundle.Replicas {
		if replica.Node == n {
			return replica.Instance
		}
	}
	return nil
}

// chooseInstance gives a node's history to an instance of an anonymous clone:
// the one that is already there, else one that is nowhere, else a new one.
func (u *reader) chooseInstance(clone *sched.Resource, primitive string, n *sched.Node) *sched.Resource {
	var chosen, spare *sched.Resource
	duplicate := false
	for _, instance := range u.contenders(clone, n) {
		switch where := u.whereabouts(instance); {
		case where == n:
			if part := instance.Part(primitive); len(part.Active) == 0 {
				chosen = part
			}
			duplicate = true
		case where == nil && spare == nil && !instance.Is(sched.Blocked):
			spare = instance.Part(primitive)
		}
		if chosen != nil {
			break
		}
	}
	if !duplicate {
		chosen = spare
	}
	// What does not wait for fencing may already have been started elsewhere, so
	// a lost node must not use up an instance.
	if chosen != nil && (chosen.Is(sched.NeedsFencing) || n.Clean() || n.Guest() || int(clone.Limits.Max) == len(u.Nodes)) {
		return chosen
	}
	return u.AddInstance(clone).Part(primitive)
}

// contenders returns the instances that could get a node's history. If none is on the
// node, that is only the first spare one, and those before it need no second look.
func (u *reader) contenders(clone *sched.Resource, n *sched.Node) []*sched.Resource {
	instances := clone.Children
	inClone := func(r *sched.Resource) bool { return r.Outermost() == clone }
	if !u.Crowded(clone) || u.anyPending || slices.ContainsFunc(u.NodeFacts(n).Running, inClone) {
		return instances
	}
	taken := u.taken[clone]
	for taken < len(instances) && (u.whereabouts(instances[taken]) != nil || instances[taken].Is(sched.Blocked)) {
		taken++
	}
	u.taken[clone] = taken
	return instances[taken:min(taken+1, len(instances))]
}

// whereabouts returns the first node on which any of an instance is active or
// has an operation pending.
func (u *reader) whereabouts(r *sched.Resource) *sched.Node {
	if r.Kind == sched.Primitive {
		if len(r.Active) > 0 {
			return r.Active[0]
		}
		return u.Facts(r).PendingNode
	}
	for _, member := range r.Children {
		if n := u.whereabouts(member); n != nil {
			return n
		}
	}
	return nil
}

func (u *reader) addOrphan(record *model.ResourceHistory) *sched.Resource {
	r := u.AddOrphan(record)
	if r.Is(sched.Connection) {
		n := u.RemoteNode(r.Name)
		n.Connection = r
		n.Flags &^= sched.Unclean
		if u.StartupFencing {
			n.Flags |= sched.Unclean
		}
		n.Mark(sched.ShuttingDown, sched.Cause{Kind: model.CauseNotConfigured, Resource: r})
	}
	if u.StopOrphans {
		r.BanFrom(sched.Cause{Kind: model.CauseNotConfigured, Resource: r}, u.Nodes...)
	} else {
		r.Unmanage(0, state.Option("stop-orphan-resources", "false"))
	}
	return r
}

// launchedOrphan reports whether a removed resource ran inside another.
func (u *reader) launchedOrphan(r *sched.Resource) bool {
	return r.Is(sched.Removed) && r.Parent == nil && u.Def(r).Meta.Has("container")
}

// linkOrphans gives orphans the launchers that their history names.
func (u *reader) linkOrphans(records []model.ResourceHistory) {
	for i := range records {
		if records[i].Container == "" {
			continue
		}
		launcher, r := u.Find(records[i].Container), u.Find(records[i].ID)
		if launcher != nil && r != nil && u.launchedOrphan(r) && r.Launcher == nil {
			r.Launcher, launcher.Launched = launcher, append(launcher.Launched, r)
		}
	}
}
