package steps

import (
	"slices"
	"time"

	"github.com/pacesim/pacesim/change"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/model"
)

// Transient returns the edit that sets an attribute which lasts until the node
// restarts or, given no value, removes it.
func Transient(node, name, value string) Edit {
	return func(current *model.Cluster, _ time.Time) (change.Effect, error) {
		effect := change.Effect{Cluster: current, Events: []model.Event{model.SetNodeAttribute{Node: node, Name: name, Value: value}}}
		if value != "" {
			effect.Cluster = withTransient(current, node, name, value)
		}
		i := slices.IndexFunc(current.Nodes, func(n model.Node) bool { return n.Name == node })
		if value != "" || i < 0 {
			return effect, nil
		}
		// The event removes a permanent value too, which the tool does not.
		for _, set := range current.Nodes[i].Attributes {
			for _, attr := range set.Attrs {
				if attr.Name == name && len(effect.Events) == 1 {
					effect.Events = append(effect.Events, model.SetNodeAttribute{Node: node, Name: name, Value: attr.Value})
				}
			}
		}
		return effect, nil
	}
}

// withTransient puts an attribute into a node's state, where the event then finds it.
// The event alone would make a new one permanent.
func withTransient(c *model.Cluster, node, name, value string) *model.Cluster {
	if c.Status == nil {
		return c
	}
	i := slices.IndexFunc(c.Status.Nodes, func(s model.NodeState) bool { return s.Name == node })
	if i < 0 {
		return c
	}
	c = new(*c)
	c.Status = new(*c.Status)
	c.Status.Nodes = slices.Clone(c.Status.Nodes)
	c.Status.Nodes[i].Attributes = edit.Setting(c.Status.Nodes[i].Attributes, name, value)
	return c
}
