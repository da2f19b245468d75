package rebuild

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// UnknownAgent stands for one that a report does not name.
var UnknownAgent = model.OCF("unknown", "unknown")

// adopter adds to a configuration that was cut short the resources that a report shows.
type adopter struct {
	*builder
	// loose holds the top-level resources, which a report may show within others.
	loose map[string]model.Resource
	added []model.Resource
	// defined names the resources that were made up, and seen every ID in use.
	defined []string
	seen    map[string]bool
}

func (b *builder) completeResources() error {
	a := &adopter{builder: b, loose: map[string]model.Resource{}, seen: map[string]bool{}}
	for _, resource := range b.cluster.Resources {
		a.loose[resource.ResourceID()] = resource
	}
	for resource := range b.cluster.AllResources() {
		a.seen[resource.ResourceID()] = true
	}
	// Listed by node, the instances of a clone stand alone.
	copies := map[string]int{}
	for _, top := range b.report.Resources {
		copies[value.BaseName(top.ID)]++
	}
	for _, top := range b.report.Resources {
		if err := a.adopt(top, copies[value.BaseName(top.ID)]); err != nil {
			return err
		}
	}
	kept := slices.DeleteFunc(slices.Clone(b.cluster.Resources), func(r model.Resource) bool { return a.loose[r.ResourceID()] == nil })
	b.cluster.Resources = slices.Concat(kept, a.added)
	if !b.whole.Resources {
		a.adoptRemoteNodes()
	}
	b.sketched = a.defined
	if len(a.defined) > 0 {
		b.assume(model.AssumedConfiguration, a.defined, "%s, which only the status shows, %s no settings of note",
			some(a.defined), agree(a.defined, "has", "have"))
	}
	return nil
}

// lacks reports whether the configuration has no such resource.
func (a *adopter) lacks(shown *status.Resource) bool {
	return !shown.Orphaned && a.resourceNamed(shown.ID) == nil && !a.seen[value.BaseName(shown.ID)]
}

func (a *adopter) adopt(top *status.Resource, copies int) error {
	isDevice := func(r *status.Resource) bool { return r.Agent.Class == "stonith" }
	isWhole := a.whole.Resources
	if isDevice(top) || len(top.Members) > 0 && isDevice(top.Members[0]) {
		isWhole = a.whole.Devices
	}
	switch {
	case isWhole:
		return a.check(top)
	case !a.lacks(top):
		a.fillGroup(top)
	case top.Kind == status.Bundle:
		a.warn(model.Ignored, "the bundle %s is left out, because the text does not define it", top.ID)
	case top.Kind == status.Primitive && copies > 1:
		instance := *top
		instance.Kind = status.Instance
		clone := &status.Resource{Kind: status.Clone, ID: value.BaseName(top.ID) + "-clone", Child: value.BaseName(top.ID), Members: []*status.Resource{&instance}}
		clone.Promotable = top.Role == model.Promoted || top.Role == model.Unpromoted
		a.add(clone)
	default:
		a.add(top)
	}
	return nil
}

// check fails if something runs that a whole configuration lacks.
func (a *adopter) check(shown *status.Resource) error {
	isKnownBundle := shown.Kind == status.Bundle && !a.lacks(shown)
	if isKnownBundle || shown.Kind == status.Instance && shown.ID == "" {
		return nil
	}
	if shown.Active() && a.lacks(shown) {
		unknown := model.UnknownName(model.ResourceName, value.BaseName(shown.ID), a.tree.ResourceNames())
		return a.errorAt(shown.Line, fmt.Errorf("the status does not go with the configuration: %w", unknown))
	}
	for _, member := range shown.Members {
		if err := a.check(member); err != nil {
			return err
		}
	}
	return nil
}

func (a *adopter) add(shown *status.Resource) {
	if resource := a.resourceFor(shown); resource != nil {
		a.added = append(a.added, resource)
	}
}

// fillGroup gives a group whose end was cut off the rest of its members.
func (a *adopter) fillGroup(shown *status.Resource) {
	if shown.Kind != status.Group || !slices.ContainsFunc(shown.Members, a.lacks) {
		return
	}
	var rest []model.Primitive
	for _, member := range shown.Members {
		if shown.Guessed && a.lacks(member) {
			a.add(member)
		} else if a.lacks(member) {
			rest = append(rest, a.primitivesFor(member)...)
		}
	}
	a.cluster = edit.Resource(a.cluster, shown.ID, func(r model.Resource) {
		if group, isGroup := r.(*model.Group); isGroup {
			group.Members = slices.Concat(group.Members, rest)
		}
	})
}

// resourceFor returns the definition of a resource that is to go into another, or
// that is new. It is nil if there can be none.
func (a *adopter) resourceFor(shown *status.Resource) model.Resource {
	id := value.BaseName(shown.ID)
	if configured := a.loose[id]; configured != nil {
		delete(a.loose, id)
		return configured
	}
	if !a.lacks(shown) || !xmlid.Valid(id) {
		return nil
	}
	a.seen[id] = true
	a.source.Define(id, shown.Line)
	switch shown.Kind {
	case status.Group:
		group := &model.Group{ID: id}
		for _, member := range shown.Members {
			group.Members = append(group.Members, a.primitivesFor(member)...)
		}
		if len(group.Members) == 0 {
			return nil
		}
		return group
	case status.Clone:
		return a.cloneFor(shown, id)
	}
	a.defined = append(a.defined, id)
	return Sketch(id, shown.Agent, a.cluster)
}

// Sketch returns a primitive of which no more is known than a report shows. It must
// not be seen to move for want of the settings that keep it where it is.
func Sketch(id string, agent model.Agent, cluster *model.Cluster) *model.Primitive {
	primitive := &model.Primitive{ID: id, Agent: cmp.Or(agent, UnknownAgent)}
	stickiness := model.Stickiness(1)
	if !edit.Has(cluster.ResourceDefaults, func(a model.Attr) bool { return a.Name == stickiness.Name }) {
		primitive.Meta = model.Set(stickiness)
	}
	return primitive
}

// primitivesFor returns the member of a group that is shown, or nothing.
func (a *adopter) primitivesFor(shown *status.Resource) []model.Primitive {
	if _, isPrimitive := a.loose[value.BaseName(shown.ID)].(*model.Primitive); !isPrimitive && !a.lacks(shown) {
		return nil
	}
	if primitive, isPrimitive := a.resourceFor(shown).(*model.Primitive); isPrimitive {
		return []model.Primitive{*primitive}
	}
	return nil
}

func (a *adopter) cloneFor(shown *status.Resource, id string) model.Resource {
	child := &status.Resource{Kind: status.Instance, ID: shown.Child, Line: shown.Line}
	promoted := 0
	for _, member := range shown.Members {
		if member.Kind != status.Instance || member.Agent != (model.Agent{}) {
			child = member
		}
		if member.Role == model.Promoted {
			promoted++
		}
	}
	switch a.loose[value.BaseName(child.ID)].(type) {
	case *model.Clone, *model.Bundle:
		return nil
	}
	clone := &model.Clone{ID: id, Of: a.resourceFor(child)}
	if clone.Of == nil {
		return nil
	}
	meta := []model.Attr{model.Pair("interleave", "true")} // or it might be seen to restart
	if shown.Promotable {
		meta = append(meta, model.Promotable(true), model.Amount("promoted-max", max(promoted, 1)))
	}
	if shown.Unique {
		count := len(shown.Members)
		meta = append(meta, model.Pair("globally-unique", "true"), model.CloneMax(count), model.Amount("clone-node-max", count))
	}
	clone.Meta = model.Set(meta...)
	return clone
}

// assumeRestIsIdle says so if the report counts nodes or resources that the text shows nowhere.
func (b *builder) assumeRestIsIdle() {
	if rest := b.report.NodeCount - len(b.tree.Nodes); rest > 0 {
		b.assume(model.AssumedNodes, nil, "no vote and no resource is on the %s that the status counts and the text does not show", prose.Count(rest, "node"))
	}
	known := 0
	for _, top := range b.tree.Resources {
		for r := range top.Leaves() {
			if r.Name != AssumedDevice {
				known++
			}
		}
	}
	if rest := b.report.Instances - known; rest > 0 {
		b.assume(model.AssumedConfiguration, nil, "nothing depends on the %s that the status counts and the text does not show", prose.Count(rest, "resource instance"))
	}
}
