package sched

import "slices"

// ActiveOn reports whether the history shows the resource running on a node.
func (r *Resource) ActiveOn(n *Node) bool { return slices.Contains(r.Active, n) }

// CurrentNode returns the one of the resource's active nodes that counts as its
// place, or nil.
func (r *Resource) CurrentNode() *Node {
	active := r.Active
	if r.Kind == Bundle {
		var running []*Resource
		active = nil
		for _, replica := range r.Replicas {
			if len(replica.Container.Active) > 0 {
				running = append(running, replica.Container)
				active = append(active, replica.Container.Active...)
			}
		}
		if len(running) == 1 {
			return running[0].CurrentNode()
		}
	}
	switch {
	case len(active) == 0:
		return nil
	case r.MigrationSource != nil:
		if slices.Contains(active, r.MigrationSource) {
			return r.MigrationSource
		}
	case !r.Is(NeedsFencing):
		if i := slices.IndexFunc(active, (*Node).Clean); i >= 0 {
			return active[i]
		}
	}
	return active[0]
}

// ActiveCount counts the nodes on which the resource may still be running. One
// that does not wait for fencing is taken to have stopped on a lost node.
func (r *Resource) ActiveCount() int {
	count := 0
	for _, n := range r.Active {
		if r.Is(NeedsFencing) || n.Clean() {
			count++
		}
	}
	return count
}

// MayBeRunning reports whether a primitive is active on a node that is online
// or not yet fenced, or is active anywhere and unmanaged.
func (r *Resource) MayBeRunning() bool {
	return slices.ContainsFunc(r.Active, func(n *Node) bool { return n.Is(Online|Unclean) || !r.Is(Managed) })
}

// PlannedNode returns the one node that the resource's primitives are assigned
// to, or nil if there is none or there are several.
func (r *Resource) PlannedNode() *Node {
	if r.Kind == Primitive {
		return r.Assigned
	}
	return r.commonNode()
}

func (r *Resource) commonNode() *Node {
	var only *Node
	for leaf := range r.Leaves() {
		if n := leaf.Assigned; n != nil && only != nil && n != only {
			return nil
		} else if n != nil {
			only = n
		}
	}
	return only
}

// SoleActiveNode is like PlannedNode, for where the primitives are active.
func (r *Resource) SoleActiveNode() *Node {
	switch {
	case r.Kind == Primitive && len(r.Active) == 0:
		return nil
	case r.Kind == Primitive && len(r.Active) == 1:
		return r.Active[0]
	}
	var only *Node
	for leaf := range r.Leaves() {
		for _, n := range leaf.Active {
			if only != nil && n != only {
				return nil
			}
			only = n
		}
	}
	return only
}

// OverallRole returns the current role of a primitive, or the highest within a
// group or clone. That of a bundle is Unknown.
func (r *Resource) OverallRole() Role {
	return r.overall(func(leaf *Resource) Role { return leaf.Role })
}

// OverallNextRole is like OverallRole, for the next role.
func (r *Resource) OverallNextRole() Role {
	return r.overall(func(leaf *Resource) Role { return leaf.NextRole })
}

func (r *Resource) overall(role func(*Resource) Role) Role {
	switch r.Kind {
	case Primitive:
		return role(r)
	case Bundle:
		return Unknown
	}
	highest := Unknown
	for _, child := range r.Children {
		highest = max(highest, child.overall(role))
	}
	return highest
}
