package assemble

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// Source is the [model.Source] of a cluster that several readers have had a hand in.
type Source struct {
	// basis is the source of the configuration, and layers those of all that was added.
	basis  model.Source
	layers []model.Source
	// mended holds the constraints whose resources one reader lacked, and another had.
	mended map[string]bool
	// isExcerpt says that the text is not all of a configuration, whatever nodes it lists.
	isExcerpt bool
	// Account says which parts of the text were used, and then which were not.
	Account []string
}

// Unwrap returns the source of the configuration.
func (s *Source) Unwrap() model.Source { return s.basis }

// Locate implements [model.Source].
func (s *Source) Locate(id string) model.Position {
	// The first layer has the corrections.
	for _, source := range slices.Concat(s.layers[:1], []model.Source{s.basis}, s.layers[1:]) {
		if at := source.Locate(id); at.Line > 0 {
			return at
		}
	}
	return s.basis.Locate(id)
}

// Warnings implements [model.Source].
func (s *Source) Warnings() []model.Warning {
	warnings := slices.Clone(s.basis.Warnings())
	for _, layer := range s.layers {
		warnings = append(warnings, layer.Warnings()...)
	}
	return slices.DeleteFunc(warnings, func(w model.Warning) bool { return w.Kind == model.UnknownReference && s.mended[w.Element] })
}

// noteMended finds the constraints all of whose resources the cluster has in the end.
func (s *Source) noteMended(cluster *model.Cluster) {
	known := definedIn(cluster)
	s.mended = map[string]bool{}
	for _, constraint := range cluster.Constraints {
		isMended := !slices.ContainsFunc(model.NamesIn(constraint), func(id string) bool { return !known[id] })
		s.mended[constraint.ConstraintID()] = isMended
		var sets []model.ResourceSet
		switch c := constraint.(type) {
		case *model.Colocation:
			sets = c.Sets
		case *model.Order:
			sets = c.Sets
		}
		for _, set := range sets {
			s.mended[set.ID] = isMended
		}
	}
}

// Assumptions implements [model.Source].
func (s *Source) Assumptions() []model.Assumption {
	assumed := slices.Clone(s.basis.Assumptions())
	for _, layer := range s.layers {
		assumed = append(assumed, layer.Assumptions()...)
	}
	return assumed
}

// account says which parts were used and which were not, unless a text has only one
// kind of part, all used.
func (a *assembly) account() {
	posts := []*post.Post{a.Post}
	if a.state.isApart {
		posts = append(posts, a.state.from)
	}
	for _, p := range posts {
		parts := slices.DeleteFunc(slices.Clone(p.Parts), func(part *post.Part) bool { return (part.Kind == post.Shell || part.Mentioned) && !a.used[part] })
		used := slices.DeleteFunc(slices.Clone(parts), func(part *post.Part) bool { return !a.used[part] })
		unused := slices.DeleteFunc(parts, func(part *post.Part) bool { return a.used[part] })
		if len(unused) == 0 && (len(used) == 0 || !p.HasProse && len(p.Of(used[0].Kind)) == len(used)) {
			continue
		}
		a.source.Account = append(a.source.Account, fmt.Sprintf("%s: used %s", p.Name, describe(used)))
		if len(unused) == 0 {
			continue
		}
		text := fmt.Sprintf("%s: did not use %s", p.Name, describe(unused))
		isStatus := func(part *post.Part) bool { return part.Kind == post.Status }
		if slices.ContainsFunc(unused, isStatus) && slices.ContainsFunc(used, isStatus) {
			text += "; of several statuses, the last counts"
		}
		if slices.ContainsFunc(unused, a.isAfterAll) {
			text += "; a command counts only if a status follows it"
		}
		a.source.Account = append(a.source.Account, text)
	}
}

// describe names parts by kind, as in "the status (lines 4-9) and the log (lines 12-20, 31)".
func describe(parts []*post.Part) string {
	type span struct{ first, last int }
	var kinds []post.Kind
	spans, counts := map[post.Kind][]span{}, map[post.Kind]int{}
	for i, part := range parts {
		const nearby = 3
		if own := spans[part.Kind]; i > 0 && parts[i-1].Kind == part.Kind && part.First-own[len(own)-1].last <= nearby {
			own[len(own)-1].last = part.Last
		} else {
			spans[part.Kind] = append(own, span{part.First, part.Last})
		}
		kinds = append(kinds, part.Kind)
		counts[part.Kind]++
	}
	var phrases []string
	for _, kind := range prose.Distinct(kinds) {
		var places []string
		for _, s := range spans[kind] {
			place := strconv.Itoa(s.first)
			if s.last > s.first {
				place += "-" + strconv.Itoa(s.last)
			}
			places = append(places, place)
		}
		name, lines := string(kind), len(places)+spans[kind][0].last-spans[kind][0].first
		if kind == post.Command || kind == post.Garbled {
			name = prose.Plural(counts[kind], name)
		}
		phrases = append(phrases, fmt.Sprintf("the %s (%s %s)", name, prose.Plural(lines, "line"), prose.Some(places, 3)))
	}
	return prose.And(phrases)
}
