package live

import (
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/pengine"
)

// Unrest tells why a cluster has not come to rest.
type Unrest struct {
	Kind UnrestKind `json:"kind"`
	// Resources are those that it keeps acting on, or cannot act on, and Nodes those that
	// it keeps fencing or shutting down. Both are sorted.
	Resources []string `json:"resources,omitempty"`
	Nodes     []string `json:"nodes,omitempty"`
}

// UnrestKind classifies an [Unrest].
type UnrestKind string

// The kinds of unrest.
const (
	// Loops is a cluster that goes round in circles, with nothing to end them.
	Loops UnrestKind = "loops"
	// IsStuck is one with a transition whose actions wait for each other.
	IsStuck UnrestKind = "stuck"
	// GoesOn is one that was still making progress after [MaxTransitions].
	GoesOn UnrestKind = "gave-up"
)

// String returns text such as "the cluster never settles: it keeps acting on db".
func (u Unrest) String() string {
	subjects := prose.Some(slices.Concat(u.Resources, u.Nodes), 8)
	switch {
	case u.Kind == GoesOn:
		return "the cluster was still acting on " + subjects + " after " + strconv.Itoa(MaxTransitions) + " transitions, and was followed no further"
	case u.Kind == Loops:
		return "the cluster never settles: it keeps acting on " + subjects
	case subjects == "":
		return "the cluster never settles: it cannot carry out its actions"
	}
	return "the cluster never settles: it cannot carry out its actions for " + subjects
}

// unrestIn names what some transitions act on.
func unrestIn(kind UnrestKind, turns []*turn) *Unrest {
	u := &Unrest{Kind: kind}
	for _, t := range turns {
		for _, step := range t.result.Steps {
			if a := t.result.Transition.Action(step.Action); a.Kind != pengine.PseudoAction {
				u.add(a)
			}
		}
	}
	return u
}

// stuckIn names what a transition leaves waiting.
func stuckIn(result *pengine.Result) *Unrest {
	u := &Unrest{Kind: IsStuck}
	ran := make(map[int]bool, len(result.Steps))
	for _, step := range result.Steps {
		ran[step.Action] = true
	}
	for i := range result.Transition.Actions {
		if a := &result.Transition.Actions[i]; !ran[a.ID] {
			u.add(a)
		}
	}
	return u
}

func (u *Unrest) add(a *pengine.Action) {
	insert := func(sorted []string, name string) []string {
		if i, found := slices.BinarySearch(sorted, name); !found {
			return slices.Insert(sorted, i, name)
		}
		return sorted
	}
	if a.Resource != "" {
		u.Resources = insert(u.Resources, value.BaseName(a.Resource))
	} else if a.Kind == pengine.ClusterAction {
		u.Nodes = insert(u.Nodes, a.Node)
	}
}
