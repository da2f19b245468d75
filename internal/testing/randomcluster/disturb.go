package randomcluster

import (
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/model"
)

// disturb makes a few changes that no event describes.
func (g *generator) disturb() {
	for range pick(g, 0, 1, 1, 2, 3) {
		pick(g,
			g.editMeta, g.editMeta, g.editMeta, g.editPrimitive, g.editPrimitive, g.editPrimitive, g.editOptions,
			g.scorePromotions, g.scorePromotions,
			g.addConstraint, g.addConstraint, g.dropConstraint, g.addResource, g.dropResource,
			g.setNodeAttribute, g.setNodeAttribute, g.setNodeAttribute, g.upsetNode,
			g.forgetHistory, g.copyHistory, g.spoilResult, g.spoilResult,
		)()
	}
}

func (g *generator) editMeta() {
	switch r := pick(g, slices.Collect(g.AllResources())...).(type) {
	case *model.Primitive:
		g.change(&r.Meta, pick(g, resourceMeta, resourceMeta[2:5]))
	case *model.Group:
		g.change(&r.Meta, pick(g, groupMeta, resourceMeta[2:5]))
	case *model.Clone:
		g.change(&r.Meta, cloneMeta)
	case *model.Bundle:
		g.change(&r.Meta, bundleMeta)
		if g.chance(0.5) {
			r.Container.Replicas, r.Container.Image = 1+g.IntN(3), pick(g, "app:1", "app:2")
		}
	}
}

func (g *generator) editPrimitive() {
	var p *model.Primitive
	for _, r := range sample(g, 4, slices.Collect(g.AllResources())) {
		if primitive, ok := r.(*model.Primitive); ok {
			p = primitive
		}
	}
	if p == nil {
		return
	}
	switch g.IntN(7) {
	case 0:
		p.Operations = without(g, p.Operations)
	case 1:
		for i, op := range p.Operations {
			p.Operations[i] = g.operation(op.Name, op.Interval, op.Role)
		}
	case 2:
		if p.Template == "" && p.Agent.Type != "remote" {
			p.Agent.Type += "2"
		}
	case 3:
		g.change(&p.Params, params)
	default:
		g.declareParams(p.ID)
		put(&p.Params, pick(g, "config", "config", "passwd", "state"), g.name("new"))
	}
}

func (g *generator) editOptions() { g.change(&g.Options, clusterOptions) }

func (g *generator) dropConstraint() { g.Constraints = without(g, g.Constraints) }

func (g *generator) addResource() {
	pick(g, g.addPrimitive, g.addGroup, g.addClone, g.addPromotable, g.addRemote, g.addGuest, g.addBundle)()
	g.addConstraint()
}

// dropResource leaves orphans behind. All that names them goes too.
func (g *generator) dropResource() {
	if len(g.Resources) < 2 {
		return
	}
	g.Resources = without(g, g.Resources)
	known := map[string]bool{"": true, "template": true}
	for r := range g.AllResources() {
		known[r.ResourceID()] = true
	}
	gone := func(id string) bool { return !known[id] }
	g.handles = slices.DeleteFunc(g.handles, gone)
	g.Tags = slices.DeleteFunc(g.Tags, func(t model.Tag) bool { return slices.ContainsFunc(t.Members, gone) })
	known["tag"] = len(g.Tags) > 0
	g.FencingLevels = slices.DeleteFunc(g.FencingLevels, func(l model.FencingLevel) bool { return gone(l.Devices[0]) })
	g.Constraints = slices.DeleteFunc(g.Constraints, func(c model.Constraint) bool { return slices.ContainsFunc(model.NamesIn(c), gone) })
}

// someState returns the state of a node, or a throwaway if there is none.
func (g *generator) someState() *model.NodeState {
	if len(g.Status.Nodes) == 0 {
		return &model.NodeState{}
	}
	return &g.Status.Nodes[g.IntN(len(g.Status.Nodes))]
}

func (g *generator) setNodeAttribute() {
	g.change(&g.someState().Attributes, pick(g, transientAttributes, transientAttributes[:3]))
}

// upsetNode puts a node somewhere between up and down.
func (g *generator) upsetNode() {
	s := g.someState()
	if s.Remote {
		s.Fenced, s.Maintenance = g.chance(0.6), g.chance(0.4)
		return
	}
	lately := strconv.FormatInt(g.Status.Time-pick[int64](g, 5, 100), 10)
	s.Member, s.Controller = pick(g, "true", lately, lately, "false", "0"), pick(g, "online", lately, "offline", "0")
	s.Join = pick(g, model.JoinMember, model.JoinPending, model.JoinDown, model.JoinDown, model.JoinBanned)
	s.Expected = pick(g, model.JoinMember, model.JoinDown, "")
	for i := range s.History {
		s.History[i].ShutdownLock = maybe(g, 0.3, g.Status.Time-40)
	}
}
