package report

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/text/prose"
)

// withoutSpares leaves out what concerns only spare instances, unless there is
// nothing else to tell.
func withoutSpares(groups []explain.Group, spare map[string]bool) []explain.Group {
	rest := slices.DeleteFunc(slices.Clone(groups), func(g explain.Group) bool {
		return !slices.ContainsFunc(g.Effects, func(e explain.Effect) bool { return !spare[e.Resource] })
	})
	if len(rest) == 0 {
		return groups
	}
	return rest
}

// mergePromotions joins the promotions that one event sets off. Each also has a
// score of its own among its causes, which would give each a sentence.
func mergePromotions(groups []explain.Group) (merged []explain.Group) {
	byCause := map[string]int{}
	for _, g := range groups {
		if len(g.Causes) > 1 && g.Effects[0].State == explain.Promoting {
			if i, ok := byCause[g.Causes[0].Text]; ok {
				merged[i] = explain.Group{Causes: g.Causes[:1], Effects: slices.Concat(merged[i].Effects, g.Effects)}
				continue
			}
			byCause[g.Causes[0].Text] = len(merged)
		}
		merged = append(merged, g)
	}
	return merged
}

// groupSentence tells what one set of root causes brings about.
func groupSentence(group explain.Group) sentence {
	var (
		states   []explain.State
		subjects = map[explain.State][]string{}
		s        sentence
	)
	for _, e := range group.Effects {
		if subjects[e.State] == nil {
			states = append(states, e.State)
		}
		subjects[e.State], s.Resource = append(subjects[e.State], cmp.Or(e.Resource, e.Node)), cmp.Or(s.Resource, e.Resource)
	}
	var outcomes, causes []string
	for _, state := range states {
		m, v := stateWords(state)
		s.Mark, outcomes = cmp.Or(s.Mark, m), append(outcomes, prose.Some(subjects[state], max(3-len(states), 1))+" "+v.of(len(subjects[state])))
	}
	for _, c := range group.Causes {
		causes = append(causes, c.Text)
	}
	if len(causes) > 2 {
		causes = append(causes[:2], "for other reasons")
	}
	if len(outcomes) == 1 || len(causes) == 0 {
		s.Text = prose.Clauses(outcomes) + given(" because ", prose.Clauses(causes)) + "."
	} else {
		s.Text = "Because " + prose.Clauses(causes) + ": " + prose.Clauses(outcomes) + "."
	}
	return s
}

func stateWords(state explain.State) (mark, verb) {
	if m, ok := map[explain.State]mark{
		explain.Stopped: down, explain.Stopping: stopped, explain.Blocked: blocked, explain.Starting: started,
		explain.Moving: moved, explain.Restarting: restarted, explain.Recovering: restarted, explain.Reloading: reloaded,
		explain.Promoting: promoted, explain.Demoting: demoted, explain.Fenced: fenced,
	}[state]; ok {
		return m, m.verb()
	}
	if state == explain.Unpromoted {
		return demoted, verb{"is not promoted", "are not promoted"}
	}
	return steady, verb{"is " + string(state), "are " + string(state)}
}
