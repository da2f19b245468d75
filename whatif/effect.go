package whatif

import (
	"iter"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/internal/live/whereabouts"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Effect is the net change to one service: a configured primitive with all its
// instances, or a bundle that has no primitive.
//
// A service runs on a node if it is active there, the node is online and not
// waiting to be fenced, and it has not failed to start, or failed beyond the
// cluster's help. In a bundle, its node is the host of its container.
type Effect struct {
	Resource string     `json:"resource"`
	Kind     EffectKind `json:"kind"`
	// From and To are where it ran before and runs after: a node for each instance.
	From []string `json:"from"`
	To   []string `json:"to"`
	// PromotedFrom and PromotedTo are the same for the promoted instances.
	PromotedFrom []string `json:"promoted_from,omitempty"`
	PromotedTo   []string `json:"promoted_to,omitempty"`
	// RestartedOn lists the nodes of both From and To where it was started again.
	RestartedOn []string `json:"restarted_on,omitempty"`
}

// EffectKind is the worst that has happened to a service.
type EffectKind string

// The kinds of effect, worst first.
const (
	// Lost ran before, and runs nowhere.
	Lost EffectKind = "lost"
	// Stopping has to stop everywhere because quorum is lost. It runs on only
	// because the stop waits for a lost node, which cannot be fenced without quorum.
	Stopping EffectKind = "stopping"
	// Unpromoted was promoted, and still runs but is promoted nowhere.
	Unpromoted EffectKind = "unpromoted"
	// Moved has left a node for another, or its promoted role has.
	Moved EffectKind = "moved"
	// Restarted was stopped and started again where it ran.
	Restarted EffectKind = "restarted"
	// Reduced has fewer instances, or fewer promoted ones.
	Reduced EffectKind = "reduced"
	// Promoted has more promoted instances.
	Promoted EffectKind = "promoted"
	// Started runs where it did not, and still where it did.
	Started EffectKind = "started"
)

// IsLoss reports whether the kind takes a service down: it is [Lost], [Stopping]
// or [Unpromoted].
func (k EffectKind) IsLoss() bool { return k == Lost || k == Stopping || k == Unpromoted }

func (k EffectKind) rank() int {
	return slices.Index([]EffectKind{Lost, Stopping, Unpromoted, Moved, Restarted, Reduced, Promoted, Started}, k)
}

// String returns text such as "db moved (node1 -> node2)".
func (e Effect) String() string { return e.Resource + " " + string(e.Kind) + " (" + e.Details() + ")" }

// Details names the nodes that the effect is about, as in "node1 -> node2".
func (e Effect) Details() string {
	var parts []string
	describe := func(role, gone, come string, from, to []string) {
		left, reached := strings.Join(minus(from, to), " "), strings.Join(minus(to, from), " ")
		switch {
		case left != "" && reached != "":
			parts = append(parts, role+left+" -> "+reached)
		case left != "":
			parts = append(parts, gone+left)
		case reached != "":
			parts = append(parts, come+reached)
		}
	}
	if e.Kind != Lost {
		describe("promoted ", "was promoted on ", "promoted on ", e.PromotedFrom, e.PromotedTo)
	}
	describe("", "was on ", "now on ", e.From, e.To)
	if e.Kind == Stopping {
		parts = append(parts, "waits to stop on "+strings.Join(e.To, " "))
	}
	if len(e.RestartedOn) > 0 {
		parts = append(parts, "started again on "+strings.Join(e.RestartedOn, " "))
	}
	return strings.Join(parts, "; ")
}

// minus returns what is left of a list once each of others has cancelled one item.
func minus(list, others []string) []string {
	list = slices.Clone(list)
	for _, other := range others {
		if i := slices.Index(list, other); i >= 0 {
			list = slices.Delete(list, i, i+1)
		}
	}
	return list
}

// performed yields the actions of a transition that were run and succeeded.
func performed(result *pengine.Result) iter.Seq[*pengine.Action] {
	return func(yield func(*pengine.Action) bool) {
		for _, step := range result.Steps {
			if !step.Failed && !yield(result.Transition.Action(step.Action)) {
				return
			}
		}
	}
}

// effectsOf compares a state with the end of a run that began there.
func effectsOf(before *whereabouts.Map, run *settle.Run) []Effect {
	after := whereabouts.Of(run.Last.After)
	started, stopping := map[*whereabouts.Service][]string{}, map[*whereabouts.Service][]string{}
	note := func(nodes map[*whereabouts.Service][]string, instance, node string) {
		s := after.Service(value.BaseName(instance))
		nodes[s] = append(nodes[s], after.Host(node))
	}
	for _, result := range run.Steps {
		for a := range performed(result) {
			if a.Operation == model.Start && a.Kind == pengine.ResourceAction {
				note(started, a.Resource, a.Node)
			}
		}
	}
	for _, change := range run.Last.Changes {
		if change.Verb == pengine.Stop && run.Steps[0].Before.Quorum && !run.Last.After.Quorum {
			note(stopping, change.Resource, change.From)
		}
	}
	effects := []Effect{}
	for _, now := range after.Services {
		was := before.Service(now.ID)
		e := Effect{Resource: now.ID, From: was.Instances, To: now.Instances, PromotedFrom: was.PromotedInstances, PromotedTo: now.PromotedInstances}
		// A start that brought a further instance restarted nothing.
		for _, node := range minus(started[now], minus(e.To, e.From)) {
			if slices.Contains(e.From, node) && slices.Contains(e.To, node) && !slices.Contains(e.RestartedOn, node) {
				e.RestartedOn = append(e.RestartedOn, node)
			}
		}
		if e.Kind = e.kind(); len(e.From) > 0 && len(e.To) > 0 && len(minus(e.To, stopping[now])) == 0 {
			e.Kind = Stopping
		}
		if e.Kind != "" {
			slices.SortFunc(e.RestartedOn, value.CompareNames)
			e.From, e.To = append([]string{}, e.From...), append([]string{}, e.To...)
			effects = append(effects, e)
		}
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return a.Kind.rank() - b.Kind.rank() })
	return effects
}

func (e Effect) kind() EffectKind {
	if slices.Equal(e.From, e.To) && slices.Equal(e.PromotedFrom, e.PromotedTo) && len(e.RestartedOn) == 0 {
		return ""
	}
	left, reached := len(minus(e.From, e.To)) > 0, len(minus(e.To, e.From)) > 0
	demoted, promoted := len(minus(e.PromotedFrom, e.PromotedTo)) > 0, len(minus(e.PromotedTo, e.PromotedFrom)) > 0
	switch {
	case len(e.To) == 0:
		return Lost
	case demoted && len(e.PromotedTo) == 0:
		return Unpromoted
	case left && reached, demoted && promoted:
		return Moved
	case len(e.RestartedOn) > 0:
		return Restarted
	case left, demoted:
		return Reduced
	case promoted && len(e.From) > 0:
		return Promoted
	}
	return Started
}
