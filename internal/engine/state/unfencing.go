package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// UnfencingOf returns the action that unfences a node, without requiring it.
func (w *World) UnfencingOf(n *sched.Node) *ordering.Action {
	return w.Fence(n, config.FenceOn, false, sched.FenceReason{})
}

// CanUnfence reports whether a node is in a state to be unfenced.
func CanUnfence(n *sched.Node) bool { return n.Clean() && !n.Is(sched.ShuttingDown) }

// AwaitUnfencing orders a probe or start after its node's unfencing, if its
// resource needs that, and requires the unfencing if it has never been done.
func (w *World) AwaitUnfencing(a *ordering.Action, relation ordering.Relation) {
	r, n := a.Resource, a.Node
	if !r.Is(sched.NeedsUnfencing) && (!r.Is(sched.FenceDevice) || !w.Unfencing) {
		return
	}
	w.Graph.Link(w.UnfencingOf(n), a, relation)
	if done, ok := n.Attributes.Lookup("#node-unfenced"); (!ok || done == "0") && w.Unfencing && CanUnfence(n) {
		w.Fence(n, config.FenceOn, true, sched.FenceReason{Condition: sched.NeverUnfenced, Resource: r, Task: w.Graph.Name(a)})
	}
}

// devicesChanged reports whether any device that provides unfencing differs
// from when it last unfenced a node. It leaves their digests in the action.
func (w *World) devicesChanged(n *sched.Node, action *Extra) (changed bool) {
	var all, secure strings.Builder
	recorded, compare := n.Attributes.Lookup("#digests-all")
	for _, device := range slices.Backward(slices.Collect(w.Primitives())) {
		def := w.Def(device)
		if !device.Is(sched.FenceDevice) || !strings.EqualFold(def.Meta.Get("provides"), "unfencing") {
			continue
		}
		summary := func(scope digest.Scope) string {
			return device.Name + ":" + def.Agent.Type + ":" + w.Digest(device, config.Call{Name: "stonith-on"}, n, scope)
		}
		full, public := summary(digest.Scope{}), summary(w.secureScope("", " passwd password user "))
		all.WriteString(full + ",")
		secure.WriteString(public + ",")
		purpose := device.Name + " for unfencing " + n.Name
		switch {
		case !compare || strings.Contains(recorded, full):
		case strings.Contains(n.Attributes.Get("#digests-secure"), public):
			w.Note("Only 'private' parameters to " + purpose + " changed")
		default:
			if w.Sanitized {
				w.Note("Parameters to " + purpose + " changed, try '" + public + "'")
			}
			w.Note("notice: Unfencing node " + n.Name + " because the definition of " + device.Name + " changed")
			changed = true
		}
	}
	action.Meta.Set("digests-all", all.String())
	action.Meta.Set("digests-secure", secure.String())
	return changed
}

// secureScope returns the scope of the secure digest that a release records.
func (w *World) secureScope(featureSet, private string) digest.Scope {
	return digest.SecureScope(cmp.Or(featureSet, w.Cluster.FeatureSet, config.FeatureSet), private)
}
