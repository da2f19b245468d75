package scenario

import (
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/text/prose"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// outcome is how a step went.
type outcome struct {
	*whatif.Settlement
	run           *live.Run
	before, after *services.Map
	explainer     *explain.Explainer
}

// finding is what is so instead of what was expected.
type finding struct {
	text string
	why  []*explain.Answer
}

func found(text string, why ...*explain.Answer) *finding {
	why = slices.DeleteFunc(why, func(a *explain.Answer) bool { return a == nil })
	return &finding{text, slices.CompactFunc(why, func(a, b *explain.Answer) bool { return a.Summary == b.Summary })}
}

// judge tests a step's expectations.
func (s *step) judge(settlement *whatif.Settlement) Step {
	run := live.RunOf(settlement)
	o := &outcome{settlement, run, run.Start.Services(), run.Next.Services(), nil}
	result := Step{Name: s.name, Line: s.at.Position().Line, Checks: []Check{}, Hazards: run.Hazards}
	expectations := s.expectations
	if !settlement.Settled {
		expectations = slices.Insert(slices.Clone(expectations), 0, expectation{result.Line, "the cluster settles", (*outcome).restless})
	}
	if i := slices.IndexFunc(run.Hazards, func(h whatif.Hazard) bool { return h.Kind == whatif.FenceRace }); i >= 0 {
		race := func(*outcome) *finding { return found("the outcome is left to chance: " + run.Hazards[i].Message) }
		expectations = slices.Insert(slices.Clone(expectations), 0, expectation{result.Line, "something decides which side survives", race})
	}
	for _, e := range expectations {
		check := Check{Line: e.line, Expected: e.text, Met: true}
		if f := e.test(o); f != nil {
			check.Met, check.Found, check.Why = false, f.text, f.why
		}
		result.Checks = append(result.Checks, check)
	}
	return result
}

func (o *outcome) restless() *finding {
	if len(o.Unrest.Resources) == 0 {
		return found(o.Unrest.String())
	}
	return found(o.Unrest.String(), o.why(o.Unrest.Resources[0]))
}

// fenced wants exactly the given nodes fenced. A guest node falls with its host, so
// it need not be named.
func (o *outcome) fenced(nodes []string) *finding {
	fenced := o.Fenced
	if o.Pending != nil {
		fenced = prose.Distinct(slices.Concat(o.Pending.Fenced, fenced))
	}
	wrong := without(nodes, fenced)
	for _, name := range without(fenced, nodes) {
		if node := o.After.Node(name); node == nil || node.Kind != pengine.GuestNode {
			wrong = append(wrong, name)
		}
	}
	if len(wrong) == 0 {
		return nil
	}
	return found("fencing of "+listed(fenced), o.whyNode(wrong[0]))
}

// serviceTest tests one service, as it is after a step.
type serviceTest func(*outcome, *services.Service) *finding

// each applies a test to every service in a resource, up to the first that fails.
func each(resource string, test serviceTest) func(*outcome) *finding {
	return func(o *outcome) *finding {
		selected, err := o.run.Next.Select(resource)
		if err != nil {
			return found(resource + " has no instances")
		}
		for _, s := range selected {
			if f := test(o, s); f != nil {
				return f
			}
		}
		return nil
	}
}

// once fails a service that is running twice, before it applies a test. Only an expectation
// that names the very nodes can mean that.
func once(test serviceTest) serviceTest {
	return func(o *outcome, s *services.Service) *finding {
		if s.Twice {
			return found(s.ID + " is running twice, on " + s.String())
		}
		return test(o, s)
	}
}

func whereIs(s *services.Service) string {
	if len(s.Nodes)+len(s.InDoubt) == 0 {
		return s.ID + " is stopped"
	}
	return s.ID + " is on " + s.String()
}

func (o *outcome) running(s *services.Service) *finding {
	if len(s.Nodes) > 0 {
		return nil
	}
	return found(whereIs(s), o.why(s.ID))
}

func (o *outcome) stopped(s *services.Service) *finding {
	if len(s.Nodes)+len(s.InDoubt) == 0 {
		return nil
	}
	return found(whereIs(s), o.why(s.ID))
}

func runsOn(nodes []string) serviceTest {
	return func(o *outcome, s *services.Service) *finding {
		switch absent := without(nodes, s.Nodes); {
		case len(nodes) == 0 && len(s.Nodes)+len(s.Lingering) == 0:
		case len(nodes) == 0:
			return found(whereIs(s), o.why(s.ID))
		case len(s.Nodes) == 0:
			return o.running(s)
		case len(absent) > 0:
			return found(whereIs(s), o.whyNotOn(s.ID, absent[0]))
		case len(s.Nodes) > len(nodes):
			return found(whereIs(s), o.why(s.ID))
		}
		return nil
	}
}

func notOn(nodes []string) serviceTest {
	return func(o *outcome, s *services.Service) *finding {
		if len(without(without(nodes, s.Nodes), s.InDoubt)) == len(nodes) {
			return nil
		}
		return found(whereIs(s), o.why(s.ID))
	}
}

func promotedOn(nodes []string) serviceTest {
	return func(o *outcome, s *services.Service) *finding {
		switch absent := without(nodes, s.Nodes); {
		case slices.Equal(s.Promoted, nodes):
			return nil
		case len(absent) > 0 && len(s.Nodes) > 0:
			return found(whereIs(s), o.whyNotOn(s.ID, absent[0]))
		}
		return found(whereIs(s), o.whyRole(s.ID, without(nodes, s.Promoted)))
	}
}

// company wants a service and another resource both running and, on each node of
// the service, all of the other or none of it.
func company(resource string, together bool) serviceTest {
	return func(o *outcome, s *services.Service) *finding {
		if f := o.running(s); f != nil {
			return f
		}
		return each(resource, func(o *outcome, other *services.Service) *finding {
			alone := without(s.Nodes, other.Nodes)
			switch both := whereIs(s) + ", and " + whereIs(other); {
			case len(other.Nodes) == 0:
				return o.running(other)
			case together && len(alone) > 0:
				return found(both, o.whyNotOn(s.ID, other.Nodes[0]), o.whyNotOn(other.ID, alone[0]))
			case !together && len(alone) < len(s.Nodes):
				return found(both, o.why(s.ID), o.why(other.ID))
			}
			return nil
		})(o)
	}
}

// backWithin wants a service running, and promoted if it was, after no longer than a limit.
func backWithin(limit time.Duration) serviceTest {
	return func(o *outcome, s *services.Service) *finding {
		if f := o.running(s); f != nil {
			return f
		}
		for _, e := range o.Effects {
			switch down := e.Downtime(); {
			case e.Resource != s.ID:
			case e.Kind.IsLoss():
				return found(e.String(), o.why(s.ID))
			case down != nil && down.Expected() > limit:
				return found(s.ID + " is down for " + down.String() + " (" + down.Path() + ")")
			}
		}
		return nil
	}
}

// notRestarted allows a live migration, a change of role, and a clone's loss of
// some instances.
func (o *outcome) notRestarted(s *services.Service) *finding {
	return o.spared(s, func(e whatif.Effect) bool {
		moved := len(without(e.From, e.To)) > 0 && len(without(e.To, e.From)) > 0
		return e.Kind.IsLoss() && e.Kind != whatif.Unpromoted || len(e.RestartedOn) > 0 || moved && e.Kind != whatif.Migrated
	})
}

// undisturbed allows only further instances, and promotions.
func (o *outcome) undisturbed(s *services.Service) *finding {
	return o.spared(s, func(e whatif.Effect) bool { return e.Kind != whatif.Started && e.Kind != whatif.Promoted })
}

// spared wants a service to have been running, and to have met with no harm.
func (o *outcome) spared(s *services.Service, harms func(whatif.Effect) bool) *finding {
	if len(o.before.Service(s.ID).Nodes) == 0 {
		return found(s.ID+" was not running before the step", o.why(s.ID))
	}
	for _, effect := range o.Effects {
		if effect.Resource == s.ID && harms(effect) {
			return found(effect.String(), o.why(s.ID))
		}
	}
	return nil
}
