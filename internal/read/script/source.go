package script

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// People write some things in commands that a shell would take for its own syntax. The
// parser gets a control character in the place of each, which keeps the columns right.
const (
	hiddenHash      = "\x1f" // of a node attribute, such as #uname
	hiddenOpen      = "\x1c" // of a bracket in a rule or a set
	hiddenClose     = "\x1b"
	hiddenLess      = "\x1a" // of a placeholder, such as <node name>
	hiddenGreater   = "\x19"
	hiddenBlank     = "\x18"
	hiddenBackslash = "\x17" // that is left when a web page runs two lines together
	// These enclose what was written for an unknown value.
	unknownStart = "\x1e"
	unknownEnd   = "\x1d"
)

func isReserved(r rune) bool { return '\x17' <= r && r <= '\x1f' }

var (
	placeholder  = pasted.NewPattern(`<?<[\w*](?:[\w ./:,@*-]{0,60}[\w*])?>`)
	hereDocument = pasted.NewPattern(`<<-?[ \t]*['"\\]?(\w+)`)
)

// source feeds the parser one line at a time, for as long as it wants more.
type source struct {
	*Text
	parser *syntax.Parser
	// Lines up to typed.To are read in any case, as one. Those up to limit may be.
	typed       Span
	next, limit int

	text []byte
	// unread counts the bytes at the end of text that the parser does not have yet.
	unread   int
	brackets int

	// inRule says that "#" and brackets are now the tool's, and open counts the brackets.
	inRule bool
	open   int
	// inMarkup says that "<name>" is now XML.
	inMarkup  bool
	delimiter string
}

func (s *source) Read(p []byte) (int, error) {
	if s.unread == 0 {
		continued := s.next > s.typed.From && s.Continues(s.next-1)
		if s.next == s.limit || s.next >= s.typed.To && !continued && !s.parser.Incomplete() {
			return 0, io.EOF
		}
		line := s.line()
		s.next++
		s.text = append(s.text, line...)
		s.unread = len(line)
		s.brackets += strings.Count(line, "(") + strings.Count(line, "[") + strings.Count(line, "{ ") - strings.Count(line, " ]")
	}
	// A longer statement could overflow the parser's stack.
	if len(s.text) > maxStatement && s.delimiter == "" || s.brackets > maxBrackets {
		return 0, fmt.Errorf("a statement has more than %d KiB or %d brackets; is a quote left open?", maxStatement>>10, maxBrackets)
	}
	n := copy(p, s.text[len(s.text)-s.unread:])
	s.unread -= n
	return n, nil
}

// line returns the next line as the parser is to see it.
func (s *source) line() string {
	text := s.Lines[s.next].Text
	if s.delimiter != "" {
		// The lines of a here-document are taken from the text itself.
		if strings.TrimSpace(text) != s.delimiter {
			return ".\n"
		}
		text, s.delimiter = s.delimiter, ""
		return text + "\n"
	}
	joined := s.next+1 < s.typed.To
	if strings.HasPrefix(strings.TrimSpace(text), "```") || IsComment(text) {
		text = "" // Markdown's fence would be taken for backquotes
	}
	if strings.Contains(text, "<<") && !strings.Contains(text, "<<<") {
		if match := hereDocument.Find(text); match != nil {
			s.delimiter = match[1]
		}
	}
	if before, _, remarked := strings.Cut(text, " # "); joined && remarked && !pasted.HasOpenQuote(before) {
		return s.hide(before) + " \\\n"
	}
	text = s.hide(text)
	if joined && !s.Continues(s.next) {
		return text + " \\\n"
	}
	s.inRule = s.inRule && s.Continues(s.next)
	return text + "\n"
}

func (s *source) hide(text string) string {
	if strings.ContainsFunc(text, isReserved) {
		text = strings.Map(func(r rune) rune {
			if isReserved(r) {
				return '\x01' // which the readers refuse just as well
			}
			return r
		}, text)
	}
	s.inMarkup = s.inMarkup || strings.Contains(text, "cibadmin") || strings.Contains(text, " xml ") || strings.Contains(text, "</")
	if !s.inMarkup && strings.Contains(text, "<") {
		text = hidePlaceholders(text)
	}
	var hidden strings.Builder
	for field := range strings.SplitAfterSeq(strings.ReplaceAll(text, "\t#", " #"), " ") {
		bare := strings.TrimSpace(field)
		switch {
		case field == `\ `:
			field = hiddenBackslash + " "
		case !s.inRule:
		case len(field) > 1 && field[0] == '#' && isLetter(field[1]):
			field = hiddenHash + field[1:]
		case !strings.Contains(field, "$("):
			field = s.hideBrackets(field)
		}
		hidden.WriteString(field)
		s.inRule = pasted.IsOneOf(bare, "rule order colocation rsc_ticket") || s.inRule && !strings.HasSuffix(bare, ";") && !pasted.IsOneOf(bare, "&& || |")
	}
	return hidden.String()
}

func (s *source) hideBrackets(field string) string {
	if strings.HasPrefix(field, "(") {
		s.open++
		field = hiddenOpen + field[1:]
	}
	if s.open > 0 && strings.HasSuffix(strings.TrimRight(field, "; "), ")") && !strings.Contains(field, `\)`) {
		s.open--
		field = strings.Replace(field, ")", hiddenClose, 1)
	}
	return field
}

func hidePlaceholders(text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(match string) string {
		if match[1] == '<' {
			return match // a here-document
		}
		return hiddenLess + strings.ReplaceAll(match[1:len(match)-1], " ", hiddenBlank) + hiddenGreater
	})
}

// reveal undoes the hiding.
var reveal = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(hiddenHash, "#", hiddenOpen, "(", hiddenClose, ")", hiddenLess, "<", hiddenGreater, ">",
		hiddenBlank, " ", hiddenBackslash, `\`, unknownStart, "", unknownEnd, "")
})

// at returns the place of a position in what has been parsed.
func (s *source) at(pos syntax.Pos) Place { return At(s.typed.From+int(pos.Line()), int(pos.Col())-1) }

func (s *source) textOf(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.text))
	return string(s.text[min(int(node.Pos().Offset()), end):end])
}

// Continues reports whether the line at index i ends in a backslash that joins
// the next one to it.
func (t *Text) Continues(i int) bool {
	text := t.Lines[i].Text
	return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 && !IsComment(text)
}

// IsComment tells a comment from the rest of a rule that was wrapped just before an
// attribute such as #uname.
func IsComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	if !strings.HasPrefix(line, "#") {
		return false
	}
	first := firstField(line)
	if !strings.HasPrefix(first, "#health") && !pasted.IsOneOf(first, "#uname #id #kind #is_dc #role #cluster-name #site-name #ra-version") {
		return true
	}
	next := firstField(line[len(first):])
	return next != "" && !pasted.IsOneOf(next[strings.IndexByte(next, ':')+1:], `eq ne lt lte gt gte and or \`)
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }
