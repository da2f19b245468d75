// Package words splits the key=value lines of inventories, module arguments and
// extra variables. They are not the shell's: a template is part of one word,
// whatever blanks and quotes it holds.
package words

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrOpenQuote is the error for a line that ends inside quotes.
var ErrOpenQuote = errors.New("a quote is not closed")

// Split cuts a line at the blanks outside quotes and templates, and removes the
// quotes. A word that starts with # ends the line.
func Split(line string) ([]string, error) {
	var (
		words []string
		word  strings.Builder
		quote rune
	)
	flush := func() {
		if word.Len() > 0 {
			words = append(words, word.String())
			word.Reset()
		}
	}
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		switch tag := tagLength(line); {
		case tag > 0:
			size = tag
			word.WriteString(line[:size])
		case r == '\\' && quote != '\'':
			_, escaped := utf8.DecodeRuneInString(line[size:])
			word.WriteString(line[size : size+escaped])
			size += escaped
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '"' || r == '\'':
			quote = r
		case r == '#' && word.Len() == 0:
			return words, nil
		case unicode.IsSpace(r):
			flush()
		default:
			word.WriteRune(r)
		}
		line = line[size:]
	}
	if quote != 0 {
		return nil, ErrOpenQuote
	}
	flush()
	return words, nil
}

// tagLength returns the length of the template's tag that starts a text, or 0. One
// that is not closed runs to the end.
func tagLength(text string) int {
	for _, tag := range [...][2]string{{"{{", "}}"}, {"{%", "%}"}} {
		if rest, ok := strings.CutPrefix(text, tag[0]); ok {
			_, after, _ := strings.Cut(rest, tag[1])
			return len(text) - len(after)
		}
	}
	return 0
}

// First cuts a line after its first word, which stays as it is written.
func First(line string) (word, rest string) {
	for i := 0; i < len(line); i += max(1, tagLength(line[i:])) {
		if line[i] == ' ' || line[i] == '\t' || line[i] == '\n' {
			return line[:i], strings.TrimSpace(line[i:])
		}
	}
	return line, ""
}

// Pair cuts a word of the form name=value.
func Pair(word string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(word, "=")
	plain := !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == '{' })
	return name, value, ok && name != "" && plain
}
