package scenario

import (
	"context"

	"github.com/pacesim/pacesim/explain"
)

// ask puts a question about the step. Without an answer the expectation is no less
// unmet, so there is no error.
func (o *outcome) ask(question func(*explain.Explainer) (*explain.Answer, error)) *explain.Answer {
	if o.explainer == nil {
		explainer, err := o.Explain(context.Background())
		if err != nil {
			return nil
		}
		o.explainer = explainer
	}
	answer, _ := question(o.explainer)
	return answer
}

// why explains what becomes of a service.
func (o *outcome) why(id string) *explain.Answer {
	return o.ask(func(e *explain.Explainer) (*explain.Answer, error) { return e.Resource(id) })
}

func (o *outcome) whyNotOn(id, node string) *explain.Answer {
	return o.ask(func(e *explain.Explainer) (*explain.Answer, error) { return e.Placement(id, node) })
}

// whyRole explains why a service is not promoted on the first of the nodes or, if
// there are none, why it is promoted where it is.
func (o *outcome) whyRole(id string, nodes []string) *explain.Answer {
	return o.ask(func(e *explain.Explainer) (*explain.Answer, error) { return e.Promotion(id, append(nodes, "")[0]) })
}

// whyNode explains why a node was fenced or, if it was not, its state at rest.
func (o *outcome) whyNode(node string) *explain.Answer {
	return o.ask(func(e *explain.Explainer) (*explain.Answer, error) { return e.Node(node) })
}
