package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

const (
	noEvents = "As the cluster stands"
	// namedEvents is how many of those that come together are named.
	namedEvents = 8
)

// questionOf puts events into words, such as "If node1 fails, and then node2 fails".
func questionOf(events []model.Event) string {
	var stages, together []string
	endStage := func() {
		if len(together) > 0 {
			stages, together = append(stages, prose.Some(together, namedEvents)), nil
		}
	}
	for _, event := range events {
		if _, settles := event.(model.Then); settles {
			endStage()
		} else {
			together = append(together, secret.Event(event).String())
		}
	}
	endStage()
	if len(stages) == 0 {
		return noEvents
	}
	return "If " + strings.Join(stages, ", and then ")
}

// questionIn is questionOf for one transition, which does not keep the events that wait
// for it: those show only in its steps.
func questionIn(result *pengine.Result) string {
	var clauses []string
	for _, applied := range result.Events {
		clauses = append(clauses, secret.Event(applied.Event).String())
	}
	clauses = append(clauses, failuresIn(result)...)
	if len(clauses) == 0 {
		return noEvents
	}
	return "If " + prose.Some(clauses, namedEvents)
}

// failuresIn returns a clause for each action of a transition that fails.
func failuresIn(result *pengine.Result) (clauses []string) {
	for _, step := range result.Steps {
		a := result.Transition.Action(step.Action)
		switch {
		case !step.Failed:
		case a.Fence != "":
			clauses = append(clauses, "the fencing of "+a.Node+" fails")
		default:
			clauses = append(clauses, fmt.Sprintf("the %s of %s fails on %s", a.Operation, cmp.Or(step.Name, a.Resource), a.Node))
		}
	}
	return clauses
}
