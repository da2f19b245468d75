package pengine

import (
	"slices"

	"github.com/pacesim/pacesim/internal/base/slab"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/transition"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// publicID numbers actions from one, as Pacemaker does.
func publicID(a *ordering.Action) int { return int(a.ID) + 1 }

// cartographer turns the working graph into a Transition.
type cartographer struct {
	*state.World
	detailed bool
	// mentioned marks, by ID, the actions that others name as inputs.
	mentioned []bool
	ids       slab.Of[int]
}

func transitionOf(w *state.World, recheckBy int64, detailed bool) *Transition {
	all, synapses := w.Graph.Actions(), w.Graph.Synapses()
	c := &cartographer{World: w, detailed: detailed, mentioned: make([]bool, len(all))}
	t := &Transition{Actions: make([]Action, len(synapses)), RecheckBy: recheckBy, byID: make([]*Action, len(all)+1)}
	if detailed {
		t.Settings = transition.Settings(w, recheckBy)
	}
	for i, s := range synapses {
		t.Actions[i] = c.action(s.Action, s.Inputs)
	}
	for _, a := range all {
		switch {
		case a.Scheduled():
		case c.drawn(a) && detailed:
			t.Unscheduled = append(t.Unscheduled, c.action(a, w.Graph.Inputs(a)))
		case c.drawn(a) || c.mentioned[a.ID]:
			t.Unscheduled = append(t.Unscheduled, c.action(a, nil))
		}
	}
	for _, actions := range [...][]Action{t.Actions, t.Unscheduled} {
		for i := range actions {
			t.byID[actions[i].ID] = &actions[i]
		}
	}
	return t
}

func stateOf(a *ordering.Action) ActionState {
	switch {
	case a.Scheduled():
		return Scheduled
	case a.Resource != nil && !a.Resource.Is(sched.Managed):
		return Unmanaged
	case a.Required():
		return Blocked
	}
	return Unneeded
}

// drawn reports whether a DOT file has a line for an action.
func (c *cartographer) drawn(a *ordering.Action) bool {
	return c.AllActions || a.Scheduled() || a.Required() && stateOf(a) == Blocked
}

func (c *cartographer) action(a *ordering.Action, inputs []ordering.Input) Action {
	g := c.Graph
	action := Action{
		ID: publicID(a), Kind: [...]ActionKind{ResourceAction, PseudoAction, ClusterAction}[transition.KindOf(a)], State: stateOf(a),
		Operation: g.Name(a), Key: g.Text(a), Resource: nameOf(a.Resource), Node: nodeName(a.Node),
		Interval: model.Millis(a.Key.Interval), Reason: g.ReasonText(a),
	}
	if a.Task == ordering.Fence {
		action.Fence = FenceAction(c.ExtraOf(a).Fence)
	}
	for _, in := range inputs {
		if in.Awaited {
			action.After = c.ids.Append(action.After, publicID(in.First), len(inputs))
			c.mentioned[in.First.ID] = true
		}
	}
	action.After = slices.Clip(action.After)
	if c.detailed {
		action.Detail = c.detail(a, inputs)
	}
	return action
}

func (c *cartographer) detail(a *ordering.Action, inputs []ordering.Input) *ActionDetail {
	w := c.World
	d := &ActionDetail{Label: transition.Label(w, a), Drawn: c.drawn(a), Header: transition.Header(w, a)}
	for _, in := range inputs {
		if !in.Awaited && in.Relation != 0 && c.drawn(in.First) && (c.AllActions || in.Relation != ordering.IfOnSameNodeOrTarget) {
			d.Related = append(d.Related, publicID(in.First))
		}
	}
	if !a.Scheduled() {
		return d
	}
	meta := transition.Meta(w, a)
	timeout, _ := value.Int(meta.Get("timeout"))
	d.Timeout = model.Millis(timeout)
	if a.Task == ordering.Fence {
		d.Timeout, _ = value.Interval(w.FenceTimeout)
	}
	d.Priority, d.ShutdownLock, d.Primitive = max(transition.Priority(a), 0), transition.ShutdownLock(w, a), transition.Primitive(w, a)
	d.Attributes, d.Params = transition.Attributes(w, a, meta)
	d.Downed, d.Maintenance = transition.Downed(w, a), transition.Maintenance(w, a)
	return d
}
