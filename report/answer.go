package report

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// heading says in a few sentences what happens. Only the answer has counts, so that there
// is one of each.
func (s *story) heading(resources []*resource) heading {
	overview := s.why.Overview()
	all := slices.DeleteFunc(slices.Clone(resources), func(r *resource) bool { return !r.Service })
	h := heading{Question: s.question, Answer: s.answer(all, overview), Tone: s.tone(all, overview)}
	h.Causes = causeSentences(overview.Groups)

	if s.Pending != nil {
		h.tell(note, pendingWords(s.Pending.Effects, s.Pending.Fenced))
	}
	switch {
	case s.Unrest != nil:
		h.tell(restless, upperFirst(s.Unrest.String())+".")
	case s.single && s.Last.Outcome == pengine.Aborted:
		h.tell(blocked, "The failed action aborts the transition. This page ends there; the cluster would go on to plan another.")
	case s.single && s.Last.Outcome == pengine.Stuck:
		h.tell(blocked, "The transition never ends: some of its actions wait for others that cannot run.")
	}
	// Of the causes, only the first is sure to be in sight.
	h.Details = append(h.Details, hazardSentences(s.Hazards, h.Causes[:min(len(h.Causes), 1)])...)
	if longest := s.Longest(); longest != nil {
		h.tell(timed, "The longest outage is that of "+longest.Resource+": "+longest.Outage.String()+".")
	}
	return h
}

// hazardSentences tells of the hazards that other sentences have not.
func hazardSentences(hazards []whatif.Hazard, told []sentence) (sentences []sentence) {
	for _, hazard := range hazards {
		if !slices.ContainsFunc(told, func(s sentence) bool { return strings.Contains(s.Text, hazard.Message) }) {
			sentences = append(sentences, sentence{Mark: warning, Text: "Note that " + hazard.Message + "."})
		}
	}
	return sentences
}

// pendingWords tells what a real status was about to do anyway.
func pendingWords(effects []whatif.Effect, fencedNodes []string) string {
	var changes []string
	if len(fencedNodes) > 0 {
		changes = append(changes, prose.Some(fencedNodes, 3)+" "+fenced.verb().of(len(fencedNodes)))
	}
	for _, e := range effects {
		changes = append(changes, e.Resource+" "+markOfEffect(e).Look().One)
	}
	return "The cluster first finishes what it was about to do anyway" + given(": ", prose.Some(changes, 5)) + "."
}

// troubles returns what befalls the cluster as a whole.
func (s *story) troubles(overview *explain.Answer) (clauses []string) {
	switch {
	case s.Unrest == nil:
	case s.Unrest.Kind == live.GoesOn:
		clauses = append(clauses, "the cluster has not settled")
	default:
		clauses = append(clauses, "the cluster never settles")
	}
	switch {
	case len(s.racers()) > 0:
		clauses = append(clauses, "the sides race to fence each other")
	case s.Before.Quorum && !s.After.Quorum:
		clauses = append(clauses, "quorum is lost")
	}
	var unfenced []string
	for _, hazard := range s.Hazards {
		if hazard.Kind == whatif.Unfenced {
			unfenced = append(unfenced, hazard.Nodes...)
		}
	}
	for _, group := range overview.Groups {
		for _, e := range group.Effects {
			if cannotBeFenced(e) {
				unfenced = append(unfenced, e.Node)
			}
		}
	}
	if len(unfenced) > 0 {
		clauses = append(clauses, prose.Some(services.Sorted(unfenced), 2)+" cannot be fenced")
	}
	return clauses
}

// answer gives the gravest outcomes in one sentence.
func (s *story) answer(all []*resource, overview *explain.Answer) string {
	troubles, outcomes := s.troubles(overview), outcomesOf(all)
	if len(troubles) == 0 && len(outcomes) < 2 && len(s.Fenced) > 0 {
		troubles = []string{prose.Some(s.Fenced, 2) + " " + fenced.verb().of(len(s.Fenced))}
	}
	if len(troubles)+len(outcomes) > 0 {
		return sentenceOf(prose.Clauses(slices.Concat(troubles, outcomes))) + "."
	}
	switch {
	case len(all) == 0:
		return "The cluster has no resources."
	case s.Pending != nil:
		return "The events change nothing."
	case overview.State != explain.Healthy, len(s.Hazards) > 0:
		return "No service moves or stops, but not all is as it should be."
	}
	return "Everything runs, and stays where it is."
}

// sentenceOf begins a text with a capital, unless it begins with a name.
func sentenceOf(text string) string {
	for _, opening := range []string{"the cluster ", "the sides ", "quorum is ", "all "} {
		if strings.HasPrefix(text, opening) {
			return upperFirst(text)
		}
	}
	return text
}

// outcomesOf returns a clause for each of the gravest marks that some services have.
func outcomesOf(all []*resource) (clauses []string) {
	named := map[mark][]string{}
	// What becomes of a fence device is not worth telling beside the loss of a service.
	grave := slices.ContainsFunc(all, (*resource).alarms)
	for _, r := range all {
		if !grave || !r.fenceDevice || !r.Mark.Look().Alarming {
			named[r.Mark] = append(named[r.Mark], r.ID)
		}
	}
	noun := " resources"
	for _, l := range looks[:steady.gravity()] {
		names := named[l.Mark]
		if len(names) == 0 {
			continue
		}
		subject := prose.And(names)
		if len(names) > 2 || len(names) == 2 && (len(clauses) > 0 || len(subject) > 40) {
			subject, noun = either(len(names) == len(all) && l.Mark != down, "all ", "")+number(len(names))+noun, ""
		}
		clauses = append(clauses, subject+" "+l.Mark.verb().of(len(names)))
	}
	if len(clauses) > 4 {
		return append(clauses[:3], "others change too")
	}
	return clauses
}

func (r *resource) alarms() bool { return r.Mark.Look().Alarming && !r.fenceDevice }

// tone is calm only if the cluster is at rest, and neither the verdict nor the explanation
// has anything to tell.
func (s *story) tone(all []*resource, overview *explain.Answer) tone {
	changes := slices.ContainsFunc(all, func(r *resource) bool { return r.Mark != steady }) || len(s.Fenced) > 0 || s.Pending != nil
	switch {
	case len(s.troubles(overview))+len(s.Hazards) > 0, s.single && s.Last.Outcome != pengine.Completed, slices.ContainsFunc(all, (*resource).alarms):
		return harmful
	case changes, overview.State == explain.Changing:
		return busy
	case overview.State == explain.Healthy:
		return calm
	}
	return harmful
}
