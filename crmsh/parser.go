package crmsh

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/text/suggest"
)

// parser reads the words of one statement. The first problem ends the words, so
// that its methods need not check for one at every step.
type parser struct {
	words   []word
	next    int
	problem *problem
	// valueless are the names that were given no value, and so have no effect.
	valueless []word
}

func (p *parser) more() bool { return p.problem == nil && p.next < len(p.words) }

// peek returns the next word, which is empty if there is none.
func (p *parser) peek() word {
	if !p.more() {
		return word{at: p.words[len(p.words)-1].at}
	}
	return p.words[p.next]
}

// sees reports whether the next word is one of the keywords.
func (p *parser) sees(keywords string) bool {
	return p.more() && pasted.IsOneOf(p.peek().lower(), keywords)
}

func (p *parser) seesPair() bool { return strings.Contains(p.peek().text, "=") }

func (p *parser) accept(keyword string) bool {
	if !p.sees(keyword) {
		return false
	}
	p.next++
	return true
}

// take returns the next word, which must exist and is described by what.
func (p *parser) take(what string) word {
	w := p.peek()
	if !p.more() {
		p.expected(what)
	}
	p.next++
	return w
}

// pair takes the next word if it gives a value to one of the names, and returns
// that name without any "$".
func (p *parser) pair(names string) (name string, value word, ok bool) {
	w := p.peek()
	name, text, isPair := strings.Cut(w.text, "=")
	name = strings.ToLower(name)
	if !isPair || !pasted.IsOneOf(name, names) {
		return "", word{}, false
	}
	p.next++
	return strings.TrimPrefix(name, "$"), word{text: text, at: w.at}, true
}

// label takes the next word if it ends in a colon, and returns it without.
func (p *parser) label() (word, bool) {
	w := p.peek()
	text, found := strings.CutSuffix(w.text, ":")
	if !found || p.seesPair() {
		return word{}, false
	}
	p.next++
	return word{text: text, at: w.at}, true
}

func (p *parser) fail(w word, format string, args ...any) {
	if p.problem == nil {
		p.problem = problemAt(w.at, format, args...)
	}
}

// expected fails at the next word, for which one of the keywords may be meant.
func (p *parser) expected(what string, keywords ...string) {
	switch w := p.peek(); {
	case p.problem != nil:
	case p.more():
		name, _, _ := strings.Cut(w.text, "=")
		p.fail(w, "expected %s, found %s%s", what, quoted(w.text), hint(name, strings.Join(keywords, " ")))
	default:
		p.fail(w, "expected %s after %s; %s", what, quoted(p.words[len(p.words)-1].text), script.WrapAdvice)
		p.problem.incomplete = true
	}
}

// hint suggests one of the blank-separated names, unless text is just that.
func hint(text, names string) string {
	if pasted.IsOneOf(text, names) {
		return ""
	}
	return suggest.Hint(text, strings.Fields(names))
}

// spelling returns the choice that text is, in whatever case.
func spelling(text, choices string) (string, bool) {
	for choice := range strings.SplitSeq(choices, " ") {
		if strings.EqualFold(choice, text) {
			return choice, true
		}
	}
	return "", false
}

// choice returns the schema's spelling of a word that must be one of choices.
func (p *parser) choice(w word, what, choices string) string {
	choice, ok := spelling(w.text, choices)
	if !ok {
		p.fail(w, "%s is not %s%s; use one of: %s", quoted(w.text), what, hint(w.text, choices), choices)
	}
	return choice
}

func (p *parser) role(w word) string { return p.choice(w, "a role", roles) }

func (p *parser) boolean(w word) string {
	if pasted.IsOneOf(p.choice(w, "a boolean", "true false yes no on off 1 0"), "true yes on 1") {
		return "true"
	}
	return "false"
}

// id returns a word that must be fit to be an id.
func (p *parser) id(w word) string {
	if !xmlid.Valid(w.text) {
		p.fail(w, "%s is not a valid id: %s", quoted(w.text), xmlid.Rule)
	}
	return w.text
}

// readScore returns a score as the CIB spells it.
func readScore(text string) (string, bool) {
	switch strings.ToLower(text) {
	case "inf", "+inf", "infinity", "+infinity", "mandatory":
		return "INFINITY", true
	case "-inf", "-infinity":
		return "-INFINITY", true
	case "advisory":
		return "0", true
	}
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		return text, isNumber(text[1:])
	}
	return text, isNumber(text)
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (p *parser) score(w word) string {
	score, ok := readScore(w.text)
	if !ok {
		p.fail(w, "%s is not a score%s; use a whole number, inf or -inf", quoted(w.text), hint(w.text, "inf -inf INFINITY -INFINITY mandatory advisory"))
	}
	return score
}
