package assemble

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/listing"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

const fencing = "stonith-enabled"

func sets(cluster *model.Cluster, option string) bool {
	return edit.Has(cluster.Options, func(a model.Attr) bool { return a.Name == option || a.Name == vocab.NewerOptionName(option) })
}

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
		source = &Source{basis: cluster.Source, isExcerpt: lacksNodes(cluster.Source) && !sets(cluster, "dc-version")}
	}
	if !source.isExcerpt || cluster.Status != nil && len(cluster.Status.Nodes) > 0 || sets(cluster, fencing) || hasDevice(cluster) {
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

// definedIn returns the IDs that a constraint may name.
func definedIn(cluster *model.Cluster) map[string]bool {
	known := map[string]bool{}
	for resource := range cluster.AllResources() {
		known[resource.ResourceID()] = true
	}
	for _, tag := range cluster.Tags {
		known[tag.ID] = true
	}
	for _, template := range cluster.Templates {
		known[template.ID] = true
	}
	return known
}

// undefinedIn returns the resources that only a cluster's constraints name.
func undefinedIn(cluster *model.Cluster) (ids []string) {
	for _, constraint := range cluster.Constraints {
		ids = append(ids, model.NamesIn(constraint)...)
	}
	known := definedIn(cluster)
	return slices.DeleteFunc(prose.Distinct(ids), func(id string) bool { return known[id] })
}

// lacksShown reports whether the status shows a resource running that the configuration lacks.
func (a *assembly) lacksShown() bool {
	if a.state.report == nil {
		return false
	}
	known := definedIn(a.cluster)
	for shown, top := range a.state.report.All() {
		if top.Kind != status.Bundle && shown.Active() && !shown.Orphaned && !known[value.BaseName(cmp.Or(shown.ID, top.ID))] {
			return true
		}
	}
	return false
}

// assumeConstrained adds the resources that only the constraints of a partial listing
// name, unless there is a status to show them.
func (a *assembly) assumeConstrained() {
	isListed := func(part *post.Part) bool { return a.used[part] }
	if a.whole.Resources || a.state.report != nil || !slices.ContainsFunc(a.Of(post.Listing, post.Fragment), isListed) {
		return
	}
	hasRoles := withRoles(a.cluster.Constraints)
	text := &script.Text{Source: a.notes}
	for _, id := range undefinedIn(a.cluster) {
		primitive := &model.Primitive{ID: id, Agent: text.AssumeResource(id), Operations: []model.Operation{{Name: model.Monitor, Interval: "60s"}}}
		var resource model.Resource = primitive
		if hasRoles[id] {
			primitive.ID += "-instance"
			primitive.Operations = append(primitive.Operations, model.Operation{Name: model.Monitor, Interval: "59s", Role: model.Promoted})
			resource = &model.Clone{ID: id, Of: primitive, Meta: model.Set(model.Promotable(true))}
		}
		a.cluster.Resources = append(slices.Clip(a.cluster.Resources), resource)
	}
}

// withRoles returns the resources that constraints take to be promotable.
func withRoles(constraints []model.Constraint) map[string]bool {
	found := map[string]bool{}
	note := func(id string, role model.Role, action model.Action) {
		role = role.Canonical()
		found[id] = found[id] || role == model.Promoted || role == model.Unpromoted || action == model.Promote || action == model.Demote
	}
	for _, constraint := range constraints {
		switch c := constraint.(type) {
		case *model.Location:
			note(c.Resource, c.Role, "")
		case *model.Colocation:
			note(c.Resource, c.Role, "")
			note(c.With, c.WithRole, "")
		case *model.Order:
			note(c.First, "", c.FirstAction)
			note(c.Then, "", c.ThenAction)
		}
	}
	return found
}
