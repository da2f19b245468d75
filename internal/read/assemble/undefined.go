package assemble

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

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
	for _, id := range undefinedIn(a.cluster) {
		resource, kind := standInFor(id, hasRoles[id] || strings.HasSuffix(id, "-master"))
		a.assume(model.AssumedConfiguration, []string{id}, "%s is %s (the text names it, but does not define it)", id, kind)
		a.cluster.Resources = append(slices.Clip(a.cluster.Resources), resource)
	}
}

// standInFor returns a resource of which only the ID is known, and its kind in words.
func standInFor(id string, isPromotable bool) (resource model.Resource, kind string) {
	primitive := &model.Primitive{ID: id, Agent: model.OCF("pacemaker", "Dummy"), Operations: []model.Operation{{Name: model.Monitor, Interval: "60s"}}}
	if !isPromotable && !strings.HasSuffix(id, "-clone") {
		return primitive, "an ordinary resource"
	}
	primitive.ID += "-instance"
	clone := &model.Clone{ID: id, Of: primitive, Meta: model.Set(model.Pair("interleave", "true"), model.Promotable(isPromotable))}
	if !isPromotable {
		return clone, "a clone"
	}
	primitive.Operations = append(primitive.Operations, model.Operation{Name: model.Monitor, Interval: "59s", Role: model.Promoted})
	return clone, "a promotable clone"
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
