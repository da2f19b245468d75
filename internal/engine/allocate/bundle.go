package allocate

import (
	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/pacemaker/mergesort"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// assignBundle does all its work again on every request, as Pacemaker does. The
// parts that are already assigned return at once.
func (a *Allocator) assignBundle(bundle *sched.Resource, req request) {
	w := a.w
	bundle.Flags |= sched.Assigning
	w.LogTables(bundle)

	// The containers are placed like the instances of a clone.
	containers := bundle.Instances()
	mergesort.Sort(containers, a.PlacementOrder(bundle))
	if a.bundleCounts[bundle] == nil {
		if a.bundleCounts == nil {
			a.bundleCounts = map[*sched.Resource][]int32{}
		}
		a.bundleCounts[bundle] = make([]int32, len(w.Nodes))
	}
	a.placeInstances(bundle, containers, a.bundleCounts[bundle])

	// All else follows them. The inner clone may use only this bundle's nodes.
	for _, replica := range bundle.Replicas {
		a.assignReplica(replica, req)
	}
	if clone := bundle.InnerClone(); clone != nil {
		cause := sched.Cause{Kind: model.CauseReplicaNode, Resource: bundle}
		for _, n := range w.Nodes {
			if n.Connection == nil || n.Connection.Parent != bundle {
				clone.Allowed.Ban(n, cause)
			} else if clone.Allowed.Has(n) {
				clone.Allowed.Set(n, 0, cause)
			}
		}
		a.assignClone(clone)
	}
	bundle.Flags = bundle.Flags&^sched.Assigning | sched.Decided
}

func (a *Allocator) assignReplica(replica sched.Replica, req request) {
	if replica.IP != nil {
		a.assignPrimitive(replica.IP, req)
	}
	if replica.Instance == nil {
		return
	}
	// A container on a remote node is reached through that node's connection.
	if host := replica.Container.Assigned; host != nil && host.Connection != nil {
		a.w.Colocations.Add(colocation.Colocation{
			ID: "#replica-remote-with-host-remote", Dependent: replica.Connection, Primary: host.Connection,
			Score: model.Infinity, Influence: true,
		})
	}
	a.assignPrimitive(replica.Connection, req)

	// The instance runs in its own container or nowhere.
	instance := replica.Instance
	cause := sched.Cause{Kind: model.CauseReplicaNode, Resource: replica.Container, Node: replica.Node}
	for _, n := range a.w.Nodes {
		if n != replica.Node {
			instance.Allowed.Ban(n, cause)
		} else if instance.Allowed.Has(n) && a.w.OverThreshold(instance, n) == 0 {
			instance.Allowed.Set(n, model.Infinity, cause)
		}
	}
	// The clone's turn comes when all its instances have their nodes.
	instance.Parent.Flags |= sched.Assigning
	a.assignPrimitive(instance, request{prefer: replica.Node, tentative: req.tentative})
	instance.Parent.Flags &^= sched.Assigning
}
