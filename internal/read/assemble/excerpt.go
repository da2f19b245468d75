package assemble

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/read/listing"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/model"
)

const fencing = "stonith-enabled"

func setsUp(part *post.Part) bool {
	return part.Tool == post.Pcs && strings.Contains(part.Text, " setup ")
}

// isExcerpt reports whether a post leaves out its fence devices, with its nodes or all its
// properties. Commands that set a cluster up are all that it has got.
func (a *assembly) isExcerpt() bool {
	showsDevices := a.whole.Devices || a.shows != nil && *a.shows&listing.Devices != 0
	return !showsDevices && !a.whole.Options && (lacksNodes(a.source) || len(a.cluster.Options) == 0 && !slices.ContainsFunc(a.Parts, setsUp))
}

func lacksNodes(source model.Source) bool {
	return slices.ContainsFunc(source.Assumptions(), func(a model.Assumption) bool { return a.Kind == model.AssumedNodes })
}

// WithFencing gives a fence device to a cluster that was read from a fragment, unless that
// has a status or says anything of fencing. Without one, every answer would be that
// nothing starts.
func WithFencing(cluster *model.Cluster) *model.Cluster {
	source, wasAssembled := cluster.Source.(*Source)
	if !wasAssembled {
		source = &Source{basis: cluster.Source, isExcerpt: lacksNodes(cluster.Source) && !edit.HasOption(cluster, "dc-version")}
	}
	if !source.isExcerpt || cluster.Status != nil && len(cluster.Status.Nodes) > 0 || edit.HasOption(cluster, fencing) || hasDevice(cluster) {
		return cluster
	}
	notes := &pasted.Source{}
	notes.Assume(model.Assumption{Kind: model.AssumedFencing, Message: "there is a fence device for every node, here called " + rebuild.AssumedDevice +
		" (the text is a fragment, and shows none; with no device, nothing starts unless " + fencing + " is false)"})
	cluster, source = rebuild.WithDevice(cluster), new(*source)
	cluster.Source, source.layers = source, append(slices.Clip(source.layers), notes)
	return cluster
}

func hasDevice(cluster *model.Cluster) bool {
	isDevice := func(p model.Primitive) bool { return p.Agent.Class == "stonith" }
	for resource := range cluster.AllResources() {
		if primitive, isPrimitive := resource.(*model.Primitive); isPrimitive && isDevice(*primitive) {
			return true
		}
	}
	return slices.ContainsFunc(cluster.Templates, isDevice)
}
