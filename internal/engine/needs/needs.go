// Package needs tells which constraints make one resource unable to do without another.
// Explanations, graphs and pages all ask here, so that they agree.
package needs

import (
	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Need is one resource's dependence on another.
type Need struct {
	// AnyOf has several resources if one of them will do.
	AnyOf []*sched.Resource
	// Constraint is empty, or begins with "#", if the need is implied.
	Constraint string
	// Beside is set for a colocation, and clear for an ordering.
	Beside bool
	// Promoted is set if the other must be, and ToPromote if only a promotion has the need.
	Promoted, ToPromote bool
}

// In returns the needs of each resource, in a world whose constraints were read with a trace.
func In(w *state.World) map[*sched.Resource][]Need {
	all := map[*sched.Resource][]Need{}
	for _, c := range w.Colocations.All() {
		if c.Score >= model.Infinity && !IsIdle(c) {
			all[c.Dependent] = append(all[c.Dependent], Need{
				AnyOf: []*sched.Resource{c.Primary}, Constraint: c.ID, Beside: true,
				Promoted: c.PrimaryRole == sched.Promoted && isPromotable(c.Primary), ToPromote: c.DependentRole == sched.Promoted,
			})
		}
	}

	type choice struct {
		then *sched.Resource
		set  string
	}
	at := map[choice]int{}
	for _, o := range w.Orders {
		if !Binds(o) && !IsChoice(o) {
			continue
		}
		if i, begun := at[choice{o.Then, o.AnyOf}]; begun && o.AnyOf != "" {
			all[o.Then][i].AnyOf = append(all[o.Then][i].AnyOf, o.First)
			continue
		}
		at[choice{o.Then, o.AnyOf}] = len(all[o.Then])
		all[o.Then] = append(all[o.Then], Need{
			AnyOf: []*sched.Resource{o.First}, Constraint: o.ID, Promoted: o.FirstAction == model.Promote, ToPromote: o.ThenAction == model.Promote,
		})
	}

	for _, group := range w.All {
		for i := 1; i < len(group.Children) && group.Kind == sched.Group && group.Is(sched.Ordered); i++ {
			member := group.Children[i]
			all[member] = append(all[member], Need{AnyOf: group.Children[i-1 : i : i]})
		}
	}
	return all
}

// Binds reports whether an ordering keeps its second resource down for as long as the first is.
func Binds(o state.Order) bool { return o.Kind == model.Mandatory && goesUp(o) }

// IsChoice reports whether an ordering is one of several, of which one must be met.
func IsChoice(o state.Order) bool { return o.AnyOf != "" && goesUp(o) }

func goesUp(o state.Order) bool {
	up := func(action model.Action) bool { return action == model.Start || action == model.Promote }
	return up(o.FirstAction) && up(o.ThenAction)
}

// IsIdle reports whether a colocation can never have an effect.
func IsIdle(c *colocation.Colocation) bool {
	return LacksRole(c) != nil || c.Score >= model.Infinity && (isSpread(c.Dependent) || isSpread(c.Primary))
}

// LacksRole returns the resource of which a colocation asks a role that it cannot have, so
// that the colocation never applies, or nil. The role of a plain clone that is followed is
// merely not looked at.
func LacksRole(c *colocation.Colocation) *sched.Resource {
	switch {
	case c.DependentRole >= sched.Unpromoted && !isPromotable(c.Dependent):
		return c.Dependent
	case c.PrimaryRole >= sched.Unpromoted && c.Primary.Kind < sched.Clone && !isPromotable(c.Primary):
		return c.Primary
	}
	return nil
}

// Chains reports whether each member of a group needs the one before it.
func Chains(group *sched.Resource) bool {
	return group.Kind == sched.Group && group.Is(sched.Ordered|sched.Colocated)
}

func isSpread(r *sched.Resource) bool { return r.Kind == sched.Group && !r.Is(sched.Colocated) }

func isPromotable(r *sched.Resource) bool {
	if inner := r.Top().InnerClone(); r.Top().Kind == sched.Bundle && inner != nil {
		return inner.Is(sched.Promotable)
	}
	return r.Top().Is(sched.Promotable)
}
