package report

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
)

const (
	// mostCauses is how many sentences on causes a page has.
	mostCauses = 40
	// namedCauses is how many root causes a sentence names. Explanations put first those
	// that a person can change.
	namedCauses = 12
)

func causeSentences(groups []explain.Group) (sentences []sentence) {
	for _, group := range groups[:min(len(groups), mostCauses)] {
		sentences = append(sentences, groupSentence(group))
	}
	if len(groups) > mostCauses {
		sentences = append(sentences, sentence{Mark: note, Text: "There are more causes. The table of changes has each resource's own."})
	}
	return sentences
}

// groupSentence tells what one set of root causes brings about.
func groupSentence(group explain.Group) sentence {
	type fate struct {
		state    explain.State
		unfenced bool
	}
	var (
		fates    []fate
		subjects = map[fate][]string{}
		s        sentence
	)
	for _, e := range group.Effects {
		f := fate{e.State, cannotBeFenced(e)}
		if subjects[f] == nil {
			fates = append(fates, f)
		}
		subjects[f] = append(subjects[f], cmp.Or(e.Resource, e.Node))
		s.Resource = cmp.Or(s.Resource, value.BaseName(e.Resource))
	}
	var outcomes, causes []string
	for _, f := range fates {
		names := instancesNamed(subjects[f])
		m, v := stateWords(f.state, f.unfenced)
		s.Mark = cmp.Or(s.Mark, m)
		outcomes = append(outcomes, someOf(names, max(4-len(fates), 2))+" "+v.of(len(subjects[f])))
	}
	for _, c := range group.Causes {
		causes = append(causes, c.Text)
	}
	if len(causes) > namedCauses {
		causes = append(causes[:namedCauses], "for other reasons")
	}
	if len(outcomes) == 1 || len(causes) == 0 {
		s.Text = prose.Clauses(outcomes) + given(" because ", prose.Clauses(causes)) + "."
	} else {
		s.Text = "Because " + prose.Clauses(causes) + ": " + prose.Clauses(outcomes) + "."
	}
	return s
}

func cannotBeFenced(e explain.Effect) bool { return e.Resource == "" && e.State == explain.Blocked }

// instancesNamed speaks of "an instance of db" for "db:1", since the page has no such numbers.
// Those come last, where the words cannot be taken to apply to other names.
func instancesNamed(ids []string) (names []string) {
	var clones []string
	instances := map[string]int{}
	for _, id := range ids {
		base := value.BaseName(id)
		if base == id {
			names = append(names, id)
		} else {
			clones = append(clones, base)
			instances[base]++
		}
	}
	for _, clone := range prose.Distinct(clones) {
		names = append(names, prose.Agree(instances[clone], "an instance of ", "instances of ")+clone)
	}
	return names
}

// someOf is like [prose.Some], but does not count the rest.
func someOf(names []string, shown int) string {
	if len(names) > shown+1 {
		names = append(slices.Clone(names[:shown]), "others")
	}
	return prose.And(names)
}

func stateWords(state explain.State, unfenced bool) (mark, verb) {
	m := markOfState(state)
	switch {
	case unfenced:
		return warning, verb{"cannot be fenced", "cannot be fenced"}
	case m == steady:
		return note, verb{"is " + string(state), "are " + string(state)}
	}
	return m, m.verb()
}
