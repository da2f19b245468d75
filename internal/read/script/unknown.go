package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// A text often leaves values to its environment or its reader: "$ADDRESS", "<SID>". Most
// cannot change a decision. In a name, such a part stands for itself, as "SID". In the
// value of a pair, it stays as it was written. Whether it could matter is judged by
// where in the configuration it ends up.

// unknown marks what was written for a value that only a real shell could tell.
func unknown(written string) string {
	const longest = 60
	written = reveal().Replace(strings.ToValidUTF8(written[:min(len(written), longest)], ""))
	return unknownStart + strings.Join(strings.Fields(written), hiddenBlank) + unknownEnd
}

func isUnknown(text string) bool { return strings.ContainsAny(text, unknownStart+hiddenLess) }

// word finishes an expanded field.
func (sh *Shell) word(field string, at Place) Word {
	w := resolve(field, at)
	if name, isVariable := strings.CutPrefix(w.Unknown, "$"); isVariable && xmlid.Valid(name) {
		hint := ""
		sh.steps += min(len(sh.variables), maxNotes)
		if !sh.variables[name].IsSet() && len(sh.variables) < maxNotes {
			hint = suggest.Hint(name, slices.Sorted(maps.Keys(sh.variables)))
		}
		w.advice = fmt.Sprintf("%s is not set to a fixed value in this text%s", w.Unknown, hint)
	}
	return w
}

// resolve puts a stand-in for each unknown part of a field.
func resolve(field string, at Place) Word {
	w := Word{Text: field, At: at}
	if !strings.ContainsFunc(field, isReserved) {
		return w
	}
	var text strings.Builder
	for {
		start := strings.IndexAny(field, unknownStart+hiddenLess)
		length := strings.IndexAny(field[start+1:], unknownEnd+hiddenGreater) + 2
		if start < 0 || length < 2 {
			break
		}
		text.WriteString(field[:start])
		written := reveal().Replace(field[start : start+length])
		field = field[start+length:]
		if w.Unknown == "" {
			w.Unknown = written
		}
		name, _, isValue := strings.Cut(text.String(), "=")
		if !isValue || pasted.IsOneOf(strings.TrimPrefix(name, "$"), "id id-ref constraint-id remote-node "+nodeLists) {
			written = standIn(written, text.Len() == 0)
		}
		text.WriteString(written)
	}
	w.Text = reveal().Replace(text.String() + field)
	w.advice = fmt.Sprintf("only a shell could tell the value of %q, and nothing is executed: write the value out", w.Unknown)
	if strings.HasPrefix(w.Unknown, "<") {
		w.advice = w.Unknown + " is a placeholder for something that matters: write the value out"
	}
	return w
}

func standIn(written string, startsName bool) string {
	name := xmlid.Stripped(strings.ReplaceAll(written, " ", "_"))
	if name == "" || startsName && !xmlid.Valid(name) {
		return "arg" + name
	}
	return name
}

// resolveLine is [resolve] for each field of a line.
func (sh *Shell) resolveLine(line string, number int) string {
	var text strings.Builder
	for field := range strings.SplitAfterSeq(line, " ") {
		w := sh.word(field, At(number, text.Len()))
		text.WriteString(w.Text)
		w.Text = strings.NewReplacer(`"`, "", "'", "").Replace(strings.TrimSpace(w.Text))
		sh.Guess(w)
	}
	return text.String()
}

// PlaceholderLength returns the length of the placeholder that text starts with, or zero.
func PlaceholderLength(text string) int {
	const longest = 64
	at := placeholder().FindStringIndex(text[:min(len(text), longest)])
	if at == nil || at[0] > 0 || text[1] == '<' {
		return 0
	}
	return at[1]
}

// FillIn returns a word that no shell has read, with stand-ins for its placeholders.
func FillIn(text string, at Place) Word { return resolve(hidePlaceholders(text), at) }

// Guess records that the configuration will rest on a word, if that has an unknown part.
func (t *Text) Guess(w Word) {
	if w.Unknown == "" {
		return
	}
	if t.guessAt == nil {
		t.guessAt, t.guessOf = map[Place]Word{}, map[string]Word{}
	}
	t.guessAt[w.At] = w
	name, value, isPair := strings.Cut(w.Text, "=")
	switch {
	case isPair && strings.Contains(value, w.Unknown):
		t.guessOf[value] = w
		t.Assumef(model.AssumedConfiguration, nil, "%s is a valid value for %s (the text does not say what it is)", secret.Value(name, w.Unknown), name)
		return
	case isPair && strings.Contains(value, standIn(w.Unknown, false)):
		t.guessOf[value] = w
	default:
		t.guessOf[name] = w
	}
	t.Assumef(model.AssumedConfiguration, nil, "%s is the same name throughout, shown as %s (the text does not say what it is)", w.Unknown, standIn(w.Unknown, true))
}

// refuseGuesses fails if a decision could depend on a value that the text does not give.
func (t *Text) refuseGuesses(configuration *xmldoc.Element) error {
	if len(t.guessOf) == 0 {
		return nil
	}
	nodes := append(remoteNodes(configuration), declaredNodes(configuration)...)
	var err error
	refuse := func(texts ...string) {
		for _, text := range texts {
			if w, guessed := t.guessOf[text]; guessed && err == nil && !slices.Contains(nodes, text) {
				err = t.ErrorAt(t.Lines, w.At.Line(), w.At.Offset(), fmt.Errorf("%s, and a decision could depend on it", w.advice))
			}
		}
	}
	configuration.Walk(func(e *xmldoc.Element) {
		refuse(e.Get("node"), e.Get("target"), e.Get("timeout"), e.Get("interval"), e.Get("score-attribute"), e.Get("start"), e.Get("end"))
		switch e.Name {
		case "expression":
			refuse(e.Get("value"))
		case "primitive":
			refuse(e.Get("type"))
		}
		for _, set := range e.Children {
			for pair := range set.Named("nvpair") {
				refuse(pair.Get("name"))
				if decides(e, set, pair.Get("name")) {
					refuse(pair.Get("value"))
				}
			}
		}
	})
	return err
}

// decides reports whether the cluster itself reads a setting.
func decides(owner, set *xmldoc.Element, name string) bool {
	switch {
	case owner.Name == "node":
		return !secret.IsName(name)
	case set.Name == "utilization":
		return true
	case set.Name == "cluster_property_set":
		return vocab.ClusterOptions.Has(name) && name != "cluster-name"
	case set.Name == "meta_attributes":
		return (vocab.MetaAttributes.Has(name) || vocab.OperationOptions.Has(name)) && !pasted.IsOneOf(name, "remote-addr remote-port")
	}
	return pasted.IsOneOf(name, "pcmk_host_list pcmk_host_check pcmk_delay_max pcmk_delay_base AUTOMATED_REGISTER PREFER_SITE_TAKEOVER")
}
