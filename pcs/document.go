package pcs

import (
	"strings"
	"unicode/utf8"

	"github.com/pacesim/pacesim/internal/read/script"
)

// document is the text being read, and the place to report on it.
type document struct{ *script.Text }

// word is a word after the shell's quoting and expansion, and where it began.
type word struct {
	text string
	at   script.Place
}

func texts(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.text
	}
	return all
}

// with returns other text at the same place, such as a part of the word.
func (w word) with(text string) word {
	w.text = text
	return w
}

// bailout carries the first error out of the parser, as a panic that catch recovers.
type bailout struct{ err error }

// catch, when deferred, turns a bailout into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case bailout:
		*err = r.err
	default:
		panic(r)
	}
}

// check ends the reading if there is an error.
func check(err error) {
	if err != nil {
		panic(bailout{err})
	}
}

// failf ends the reading with an error at the given word.
func (d *document) failf(w word, format string, args ...any) { check(d.Errorf(w.at, format, args...)) }

// checkCharacters fails if XML, and so a cluster, could not hold the word.
func (d *document) checkCharacters(w word) {
	forbidden := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' || r == 0xfffe || r == 0xffff }
	if !utf8.ValidString(w.text) || strings.ContainsFunc(w.text, forbidden) {
		d.failf(w, "%.60q has a character that a cluster cannot store", w.text)
	}
}
