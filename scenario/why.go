package scenario

import (
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/pengine"
)

// ask puts a question about one transition. Without an answer the expectation is
// no less unmet, so there is no error.
func (o *outcome) ask(transition *pengine.Result, question func(*explain.Explainer) (*explain.Answer, error)) *explain.Answer {
	if o.explainers[transition] == nil {
		explainer, err := explain.New(transition)
		if err != nil {
			return nil
		}
		o.explainers[transition] = explainer
	}
	answer, _ := question(o.explainers[transition])
	return answer
}

// changing returns the transitions that did something to a service.
func (o *outcome) changing(id string) []*pengine.Result {
	return slices.DeleteFunc(slices.Clone(o.Transitions), func(transition *pengine.Result) bool {
		return !slices.ContainsFunc(transition.Changes, func(c pengine.Change) bool { return value.BaseName(c.Resource) == id })
	})
}

// deciding returns the transition that put a service where it is. Once at rest,
// the only reason left for that may be its stickiness.
func (o *outcome) deciding(id string) *pengine.Result {
	if changing := o.changing(id); len(changing) > 0 {
		return changing[len(changing)-1]
	}
	return o.Last
}

func (o *outcome) whyIn(transition *pengine.Result, id string) *explain.Answer {
	return o.ask(transition, func(e *explain.Explainer) (*explain.Answer, error) { return e.Resource(id) })
}

func (o *outcome) whyAtRest(id string) *explain.Answer { return o.whyIn(o.Last, id) }

func (o *outcome) whyHere(id string) *explain.Answer { return o.whyIn(o.deciding(id), id) }

// whyChanged explains the first thing that was done to a service.
func (o *outcome) whyChanged(id string) *explain.Answer {
	return o.whyIn(append(o.changing(id), o.Last)[0], id)
}

func (o *outcome) whyNotOn(id, node string) *explain.Answer {
	return o.ask(o.deciding(id), func(e *explain.Explainer) (*explain.Answer, error) { return e.Placement(id, node) })
}

// whyRole explains why a service is not promoted on the first of the nodes or, if
// there are none, why it is promoted where it is.
func (o *outcome) whyRole(id string, nodes []string) *explain.Answer {
	return o.ask(o.deciding(id), func(e *explain.Explainer) (*explain.Answer, error) { return e.Promotion(id, append(nodes, "")[0]) })
}

// whyNode explains why a node was fenced or, if it was not, its state at rest.
func (o *outcome) whyNode(node string) *explain.Answer {
	transition := o.Last
	for _, t := range slices.Backward(o.Transitions) {
		if slices.ContainsFunc(t.Fencings, func(f pengine.Fencing) bool { return f.Node == node }) {
			transition = t
		}
	}
	return o.ask(transition, func(e *explain.Explainer) (*explain.Answer, error) { return e.Node(node) })
}
