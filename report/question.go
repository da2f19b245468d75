package report

import (
	"cmp"
	"fmt"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/pengine"
)

// question puts what was simulated into words, such as "If node1 fails".
func question(result *pengine.Result) string {
	var events []string
	for _, applied := range result.Events {
		events = append(events, secret.Event(applied.Event).String())
	}
	// The events that wait for the transition show only in its steps.
	for _, step := range result.Steps {
		if step.Failed {
			a := result.Transition.Action(step.Action)
			events = append(events, fmt.Sprintf("the %s of %s fails on %s", a.Operation, cmp.Or(step.Name, a.Resource), a.Node))
		}
	}
	if len(events) == 0 {
		return "As the cluster stands"
	}
	return "If " + prose.Some(events, 5)
}
