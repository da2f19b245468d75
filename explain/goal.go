package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// goal is what a fix for an answer has to achieve.
type goal struct {
	aim aim
	// resource is a configured ID. It or the node may be empty.
	resource, node string
	// from is the state to be undone.
	from State
}

type aim uint8

const (
	// content needs no fix.
	content aim = iota
	running
	promoted
	// undisturbed resources are neither restarted nor moved.
	undisturbed
	// available nodes can take resources, and used ones have some.
	available
	used
	// fenceable nodes do not stay unclean.
	fenceable
)

// goalFor returns the goal that undoes a resource's state.
func goalFor(s State, resource, node string) goal {
	g := goal{resource: resource, node: node, from: s}
	switch s {
	case Stopped, Stopping, Blocked, Unmanaged, Elsewhere, RunningTwice, LeftToChance:
		g.aim = running
	case Unpromoted, Demoting:
		g.aim = promoted
	case Restarting, Moving:
		g.aim = undisturbed
	}
	return g
}

// remedies returns what the reasons against the goal propose, root causes first.
func (g goal) remedies(e *Explainer) (remedies []remedy) {
	var a *Answer
	switch {
	case g.resource == "":
		a, _ = e.Node(g.node)
	case g.aim == promoted:
		a, _ = e.Promotion(g.resource, g.node)
	case g.node != "":
		a, _ = e.Placement(g.resource, g.node)
	default:
		a, _ = e.Resource(g.resource)
	}
	if a == nil { // a removed resource is gone once it has stopped
		return nil
	}
	seen := map[*reason]bool{}
	var visit func([]*reason)
	visit = func(reasons []*reason) {
		for _, r := range reasons {
			if seen[r] || len(remedies) >= maxRoots {
				continue
			}
			seen[r] = true
			visit(r.because)
			if r.remedies != nil && r.steadies == (g.aim == undisturbed) {
				remedies = append(remedies, r.remedies()...)
			}
		}
	}
	visit(a.reasons)
	return remedies
}

// primitives returns those that do the work of the goal's resource.
func (g goal) primitives(s *pengine.Snapshot) (found []*pengine.ResourceStatus) {
	var collect func(r *pengine.ResourceStatus)
	collect = func(r *pengine.ResourceStatus) {
		children := r.Children
		if last := len(children) - 1; r.Kind == pengine.Bundle && last >= 0 && children[last].Kind == pengine.Clone {
			children = children[last:]
		}
		if r.Kind == pengine.Primitive {
			found = append(found, r)
		}
		for i := range children {
			collect(&children[i])
		}
	}
	for r := range s.All() {
		if r.ConfigID == g.resource {
			collect(r)
		}
	}
	return found
}

// serves reports whether a primitive is as the goal wants it.
func (g goal) serves(s *pengine.Snapshot, r *pengine.ResourceStatus) bool {
	if !r.Active || r.Removed || r.Failed || !r.Managed || g.aim == promoted && r.Role != model.Promoted {
		return false
	}
	n := s.Node(r.Node)
	if n == nil || !n.Online || n.Unclean || n.Standby {
		return false
	}
	if g.node == "" || g.node == n.Name {
		return true
	}
	bundled := r.ID != r.ConfigID && n.Launcher != "" && s.Resource(n.Name).Internal
	return bundled && s.Resource(n.Launcher).Node == g.node
}

// progress measures how near a run comes to the goal, and reports whether every
// part of the resource is at least represented.
func (g goal) progress(c course) (measure int, complete bool) {
	run := c.end()
	rest := run.Next.Status()
	switch g.aim {
	case fenceable:
		if n := rest.Node(g.node); n == nil || n.Unclean {
			return 0, false
		}
		return 1, true
	case available, used:
		n := rest.Node(g.node)
		if n == nil || !n.Online || n.Standby || n.Maintenance || g.aim == used && len(n.Resources) == 0 {
			return 0, false
		}
		return 1, true
	case undisturbed:
		return g.calm(c)
	}
	if g.isEndangered(run) {
		return 0, false
	}
	served := map[string]bool{}
	var ids []string
	for _, r := range g.primitives(rest) {
		ids = append(ids, r.ConfigID)
		if g.serves(rest, r) {
			served[r.ConfigID] = true
			measure++
		}
	}
	bundle := rest.Resource(g.resource)
	return measure, measure > 0 && (len(served) == len(prose.Distinct(ids)) || bundle != nil && bundle.Kind == pengine.Bundle)
}

// isEndangered reports whether a hazard takes the goal's resource down, however well its status looks.
func (g goal) isEndangered(run *live.Run) bool {
	own := run.Next.Services().Within(g.resource)
	return slices.ContainsFunc(own, func(s *services.Service) bool { return s.Twice }) || slices.ContainsFunc(run.Effects, func(e live.Effect) bool {
		return e.Kind.IsLoss() && slices.Contains(own, run.Next.Services().Service(e.Resource)) && (e.Kind == live.Stopping || len(run.Behind(e)) > 0)
	})
}

// calm counts the resource's restarts, moves and stops against a run.
func (g goal) calm(c course) (measure int, complete bool) {
	for _, step := range c.steps() {
		own := g.primitives(step.Before)
		for _, change := range step.Changes {
			disturbs := change.From != "" && (g.node == "" || change.From == g.node)
			if disturbs && slices.ContainsFunc(own, func(r *pengine.ResourceStatus) bool { return r.ID == change.Resource }) {
				measure--
			}
		}
	}
	return measure, measure == 0 || g.node == ""
}

// metBy reports whether a run leaves nothing to wish for.
func (g goal) metBy(run course) bool {
	measure, complete := g.progress(run)
	switch {
	case g.aim == undisturbed:
		return measure == 0
	case g.aim == running && g.node == "":
		return measure == len(g.primitives(run.end().Next.Status()))
	}
	return complete
}

func (g goal) improved(baseline, run course) bool {
	before, _ := g.progress(baseline)
	after, complete := g.progress(run)
	return complete && after > before
}
