package rebuild

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// completeNodes adds the nodes that only the report names.
func (b *builder) completeNodes() error {
	shown := b.report.NamedNodes()
	isConfigured := func(n status.Node) bool { return b.tree.NodeNamed(n.Name) != nil }
	hasNodes := slices.ContainsFunc(b.cluster.Nodes, func(n model.Node) bool { return !n.Remote })
	// With no name in common, one text has been disguised and the other not.
	mayAdd := !hasNodes || !b.whole.Nodes && slices.ContainsFunc(shown, isConfigured)

	taken := map[string]bool{}
	for _, n := range b.tree.Nodes {
		taken[n.UUID] = true
	}
	b.cluster.Nodes = slices.Clip(b.cluster.Nodes)
	number := 0
	for _, n := range shown {
		switch {
		case isConfigured(n), n.Remote && !b.whole.Resources:
			continue
		case !mayAdd || n.Remote:
			return b.unknownNode(n.Name, n.Line)
		}
		id := n.ID
		for id == "" || taken[id] {
			number++
			id = strconv.Itoa(number)
		}
		taken[id] = true
		b.source.Define(n.Name, n.Line)
		b.cluster.Nodes = append(b.cluster.Nodes, model.Node{Name: n.Name, ID: id})
	}
	return nil
}

func (b *builder) unknownNode(name string, line int) error {
	return b.errorAt(line, fmt.Errorf("the status does not go with the configuration: %w", model.UnknownName(model.NodeName, name, b.tree.NodeNames())))
}

// completeSettings gives the configuration the settings that the report gives away.
func (b *builder) completeSettings() error {
	for _, shown := range b.report.Nodes {
		// A node that is joining shows neither mode.
		if n := b.tree.NodeNamed(shown.Name); n != nil && !shown.Pending {
			b.setMode(n, "standby", shown.Standby)
			if n.Connection == nil || n.Connection.Is(sched.Managed) {
				b.setMode(n, "maintenance", shown.Maintenance)
			}
		}
	}
	for _, option := range b.report.Options {
		b.takeOption(option)
	}
	if !b.whole.Current {
		b.takeFlags()
	}
	b.takeThresholds()
	b.takeBans()
	b.completeFencing()
	return nil
}

func (b *builder) setMode(n *sched.Node, name string, on bool) {
	switch isOn := value.IsTrue(n.Attributes.Get(name)); {
	case on && !isOn:
		b.cluster = edit.NodeAttribute(b.cluster, n.Name, name, "on")
	case isOn && !on:
		b.cluster = edit.NodeAttribute(b.cluster, n.Name, name, "")
	}
}

// takeOption sets an option to what the report shows, unless it has that effect already.
func (b *builder) takeOption(option model.Attr) {
	effective := map[string]bool{
		"stonith-enabled": b.tree.Fencing, "symmetric-cluster": b.tree.Symmetric,
		"maintenance-mode": b.tree.Maintenance, "stop-all-resources": b.tree.StopAll,
	}
	on, isSwitch := effective[option.Name]
	switch {
	case isSwitch && on == value.IsTrue(option.Value):
	case !isSwitch && (edit.HasOption(b.cluster, option.Name) || option.Value == string(config.QuorumStop)):
	case b.whole.Current && (b.whole.Options || edit.HasOption(b.cluster, option.Name)):
		b.warn(model.Conflict, "the status shows %s=%s, and the configuration does not; going by the configuration", option.Name, option.Value)
	default:
		b.cluster = edit.Option(b.cluster, option.Name, option.Value)
	}
}

// takeFlags disables or unmanages the resources that the report shows to be so.
func (b *builder) takeFlags() {
	var changed []string
	inMaintenance := b.tree.Maintenance || slices.ContainsFunc(b.report.Options, func(a model.Attr) bool { return a == model.Pair("maintenance-mode", "true") }) ||
		slices.ContainsFunc(b.report.Nodes, func(n status.Node) bool { return n.Maintenance })
	done := map[*sched.Resource]bool{}
	for shown := range b.report.All() {
		r := b.resourceNamed(shown.ID)
		if r == nil || r.Kind != sched.Primitive && shown.Kind != status.Instance || r.Is(sched.Bundled) || done[r] {
			continue
		}
		// Old releases call a resource unmanaged when a failure has blocked it.
		isLeftAlone := (shown.Unmanaged || shown.Maintenance) && !shown.Failed && !shown.Blocked && !inMaintenance
		switch {
		case shown.TargetRole == model.Stopped && !b.isDisabled(r):
			b.cluster = edit.MetaThroughout(b.cluster, r.ConfigName, "target-role", string(model.Stopped))
		case isLeftAlone && r.Is(sched.Managed):
			b.cluster = edit.MetaThroughout(b.cluster, r.ConfigName, "is-managed", "false")
		default:
			continue
		}
		done[r], changed = true, append(changed, r.ConfigName)
	}
	if len(changed) > 0 {
		b.assume(model.AssumedConfiguration, changed, "%s %s disabled or unmanaged, as the status shows and the configuration does not",
			some(changed), agree(changed, "is", "are"))
	}
}

func (b *builder) isDisabled(r *sched.Resource) bool {
	for leaf := range r.Leaves() {
		if b.tree.Def(leaf).TargetRole == sched.Unknown {
			return false
		}
	}
	return true
}
