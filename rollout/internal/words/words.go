// Package words splits the key=value lines of inventories, module arguments and
// extra variables.
package words

import (
	"errors"
	"strings"
	"unicode"
)

// ErrOpenQuote is the error for a line that ends inside quotes.
var ErrOpenQuote = errors.New("a quote is not closed")

// Split cuts a line at the blanks outside quotes and {{ templates }}, and
// removes the quotes. A word that starts with # ends the line.
func Split(line string) ([]string, error) {
	var (
		words               []string
		word                strings.Builder
		quote               rune
		escaped, inTemplate bool
	)
	flush := func() {
		if word.Len() > 0 {
			words = append(words, word.String())
			word.Reset()
		}
	}
	for i, r := range line {
		switch {
		case escaped:
			escaped = false
			word.WriteRune(r)
		case inTemplate:
			inTemplate = !strings.HasPrefix(line[i:], "}}")
			word.WriteRune(r)
		case r == '\\' && quote != '\'':
			escaped = true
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
			inTemplate = strings.HasPrefix(line[i:], "{{")
			word.WriteRune(r)
		}
	}
	if quote != 0 {
		return nil, ErrOpenQuote
	}
	flush()
	return words, nil
}
