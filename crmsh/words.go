package crmsh

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pacesim/pacesim/internal/read/script"
)

const blanks = " \t"

// word is a word of a command, without its quotes.
type word struct {
	text string
	at   position
}

// lower returns the word as keywords are compared.
func (w word) lower() string { return strings.ToLower(w.text) }

// lexer splits lines into words as crm does itself: with a shell's quotes, but no
// variables or operators. A word or a quote may run on from one line to the next.
type lexer struct {
	words []word
	// guesses are the words that had a placeholder, such as <SID>.
	guesses []script.Word

	partial []byte
	start   position
	inWord  bool
	quote   byte
	// placeholder says that the word has one outside quotes.
	placeholder bool
}

// feed reads one line, and reports whether a backslash joins the next to it.
func (l *lexer) feed(text string, line int) (joined bool) {
	for i := 0; i < len(text) && len(l.words) <= maxWords; i++ {
		c, rest, at := text[i], text[i+1:], script.At(line, i)
		switch {
		case c == '\\' && rest == "":
			return true
		case l.quote != 0 && c == l.quote:
			l.quote = 0
		case l.quote != 0:
			if c == '\\' && l.quote == '"' && (rest[0] == '"' || rest[0] == '\\') {
				i++
			}
			l.partial = append(l.partial, text[i])
		case c == ' ', c == '\t':
			l.endWord()
		case c == '#' && !l.inWord && startsBlank(rest):
			return false
		case c == '\\' && !l.inWord && startsBlank(rest):
			// What is left of a continuation when its two lines are run together.
		case c == '\\':
			i++
			l.extend(at, text[i])
		case c == '"', c == '\'':
			l.extend(at)
			l.quote = c
		case c == '<' && script.PlaceholderLength(text[i:]) > 0:
			end := i + script.PlaceholderLength(text[i:])
			l.extend(at, []byte(text[i:end])...)
			l.placeholder, i = true, end-1
		default:
			l.extend(at, c)
		}
	}
	if l.quote == 0 {
		l.endWord()
	}
	return false
}

func startsBlank(text string) bool { return text == "" || text[0] == ' ' || text[0] == '\t' }

func (l *lexer) extend(at position, bytes ...byte) {
	if !l.inWord {
		l.inWord, l.start = true, at
	}
	l.partial = append(l.partial, bytes...)
}

func (l *lexer) endWord() {
	if !l.inWord {
		return
	}
	text := string(l.partial)
	if l.placeholder && checkText([]word{{text: text}}) == nil {
		guess := script.FillIn(text, l.start)
		text, l.guesses = guess.Text, append(l.guesses, guess)
	}
	l.words = append(l.words, word{text: text, at: l.start})
	l.inWord, l.placeholder, l.partial = false, false, l.partial[:0]
}

// checkText refuses what a CIB cannot store.
func checkText(words []word) *problem {
	for _, w := range words {
		if !utf8.ValidString(w.text) {
			return problemAt(w.at, "%s is not UTF-8 text", quoted(w.text))
		}
		if strings.ContainsFunc(w.text, func(r rune) bool { return r != '\t' && isControl(r) }) {
			return problemAt(w.at, "%s holds a control character", quoted(w.text))
		}
	}
	return nil
}

func isControl(r rune) bool { return unicode.IsControl(r) || r == '\ufffe' || r == '\uffff' }
