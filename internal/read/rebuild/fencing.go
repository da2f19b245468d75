package rebuild

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// AssumedDevice is the ID of the fence device that stands for one that was cut out.
const AssumedDevice = "assumed-fence-device"

// WithDevice returns a copy of a cluster with the [AssumedDevice].
func WithDevice(cluster *model.Cluster) *model.Cluster {
	c := new(*cluster)
	c.Resources = append(slices.Clip(c.Resources), Sketch(AssumedDevice, model.Stonith("fence_"+UnknownAgent.Type), c))
	return c
}

// completeFencing explains how resources can have run when, by the configuration,
// fencing is on and has no device. In a cluster like that, none would have started.
func (b *builder) completeFencing() {
	isOptionKnown := b.whole.Options || edit.HasOption(b.cluster, "stonith-enabled")
	showsAll := b.report.ShowsStopped() && b.report.IsWhole()
	switch {
	case !b.tree.Fencing || b.tree.HasFenceDevice || b.report.NoFenceDevice || !b.report.HasRun():
	case slices.ContainsFunc(b.report.Options, func(a model.Attr) bool { return a.Name == "stonith-enabled" && !value.IsTrue(a.Value) }):
	case !isOptionKnown && (showsAll || b.whole.Devices):
		b.cluster = edit.Option(b.cluster, "stonith-enabled", "false")
		b.assume(model.AssumedFencing, nil, "fencing is off (resources run without a fence device, and the text does not show stonith-enabled)")
	case !showsAll && !b.whole.Devices && b.named[AssumedDevice] == nil:
		b.cluster = WithDevice(b.cluster)
		b.assume(model.AssumedFencing, nil, "there is a fence device for every node, here called %s (resources run, and the text shows none)", AssumedDevice)
	}
}
