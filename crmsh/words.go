package crmsh

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const blanks = " \t"

// word is a word of a command, without its quotes.
type word struct {
	text string
	at   position
	// operator marks the shell's own punctuation, such as ";" or "<<".
	operator bool
}

// lower returns the word as keywords are compared.
func (w word) lower() string { return strings.ToLower(w.text) }

// lexer splits lines into words as a POSIX shell does, with no expansion but of variables.
// A word or a quote may run on from one line to the next.
type lexer struct {
	// shell says that the shell reads the line, so that operators and variables count.
	shell     bool
	variables *variables
	words     []word
	// assignments counts the words that set a variable.
	assignments int

	partial []byte
	start   position
	inWord  bool
	quote   byte
	// dynamic says that the word has a part that only a real shell could expand.
	dynamic bool
}

// feed reads one line, and reports whether a backslash joins the next to it.
func (l *lexer) feed(text string, line int) (joined bool) {
	for i := 0; i < len(text) && len(l.words) <= maxWords; i++ {
		c, rest, at := text[i], text[i+1:], position{line, i}
		switch {
		case c == '\\' && rest == "":
			return true
		case l.quote != 0 && c == l.quote:
			l.quote = 0
		case c == '$' && l.shell && l.quote != '\'':
			i += l.substitute(text[i:], at) - 1
		case l.quote != 0:
			if c == '\\' && l.quote == '"' && (rest[0] == '"' || rest[0] == '\\' || l.shell && rest[0] == '$') {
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
		case l.shell && strings.IndexByte(";&|<>", c) >= 0:
			i += l.operator(text[i:], at) - 1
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
	if l.inWord {
		l.assign()
		l.words = append(l.words, word{text: string(l.partial), at: l.start})
		l.inWord, l.dynamic, l.partial = false, false, l.partial[:0]
	}
}

// operator reads the operator that text starts with, and returns its length.
func (l *lexer) operator(text string, at position) int {
	if text[0] == '>' && (string(l.partial) == "1" || string(l.partial) == "2") {
		l.inWord, l.partial = false, l.partial[:0] // a file descriptor
	}
	l.endWord()
	operator := text[:1]
	for _, long := range []string{"<<<", "<<-", "<<", ">>", ">&", "&>", "&&", "||"} {
		if strings.HasPrefix(text, long) {
			operator = long
			break
		}
	}
	l.words = append(l.words, word{text: operator, at: at, operator: true})
	return len(operator)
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

// isOneOf reports whether text is among the blank-separated names.
func isOneOf(text, names string) bool {
	for name := range strings.SplitSeq(names, " ") {
		if name == text {
			return true
		}
	}
	return false
}

// cutField returns the first blank-separated field of text, and the rest.
func cutField(text string) (field, rest string) {
	text = strings.TrimLeft(text, blanks)
	if end := strings.IndexAny(text, blanks); end >= 0 {
		return text[:end], strings.TrimLeft(text[end:], blanks)
	}
	return text, ""
}
