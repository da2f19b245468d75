package post

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// cutWord returns the first word of a text, and the rest without leading blanks.
func cutWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimLeft(text[end:], " \t")
}

const (
	id = `[\w.@-]*[\w-]`
	// more is the end of a line that goes on in the next.
	more = `\\$`
)

var (
	nodeForm       = pasted.NewPattern(`^(?:\$id=\S+|\S+: \S+|` + id + `(?::\w+)?\s*(?:$|` + more + `|(?:attributes|utilization|description)\b))`)
	primitiveForm  = pasted.NewPattern(`^\S+\s+(?:` + more + `|@?[\w/@.-]+(?::|\s*$|\s*` + more + `|\s+(?:params|meta|op|operations|utilization)\b|\s+\S+=))|^\S+$`)
	collectiveForm = pasted.NewPattern(`^` + id + `(?:\s+` + id + `)*\s*(?:` + more + `|\s\S+=|\s` + id + `$)|^\S{30,}$`)
	constraintForm = pasted.NewPattern(`^\S+\s(?:.*\s)?(?:(?i:[-+]?(?:inf|infinity|\d+)|mandatory|optional|serialize|advisory):|\S+: \S|rule(?:\s|$)|` + more + `)|` +
		`^\S{20,}(?:\s+\S+)?$|^` + id + `(?:\s+(?:` + id + `(?:[:=]\w+)?|[()\[\]{}])){2,}$`)
	settingsForm = pasted.NewPattern(`^(?:` + more + `|\S+:\s*(?:$|\\)|(?:\S+:\s+)?(?:rule\s.*)?\S+=)`)
	otherForm    = pasted.NewPattern(`^(?:` + more + `|<|\S+:?(?:\s+[\w.,:"/=-]+)+\s*\\?$)`)
)

// formOf returns the pattern for what follows a keyword of the crm shell, or nil.
func formOf(keyword string) pasted.Pattern {
	switch keyword {
	case "node":
		return nodeForm
	case "primitive", "rsc_template":
		return primitiveForm
	case "group", "clone", "ms", "master", "bundle":
		return collectiveForm
	case "location", "colocation", "collocation", "order", "rsc_ticket":
		return constraintForm
	case "property", "rsc_defaults", "op_defaults":
		return settingsForm
	case "tag", "xml", "fencing_topology", "alert", "acl_target", "acl_group", "role":
		return otherForm
	}
	return nil
}

// IsKeyword reports whether a statement of the crm shell can begin with a word.
func IsKeyword(word string) bool { return formOf(word) != nil }

// isStatement reports whether a line begins a statement, rather than a sentence
// such as "group members are started in order".
func isStatement(text string) bool {
	keyword, rest := cutWord(text)
	form := formOf(keyword)
	if noun, _ := cutWord(rest); form == nil || isAmong(strings.TrimRight(noun, "s:"), "constraint resource member rule") {
		return false
	}
	return form.Matches(rest) && !pasted.IsProse(rest)
}

func (s *splitter) readStatement(i int) int {
	if !isStatement(s.Lines[i].Text) {
		return i
	}
	text, end := s.rejoin(i)
	isCut := strings.HasSuffix(s.Lines[end-1].Text, `\`) || slices.ContainsFunc(s.Lines[i:end], func(l pasted.Line) bool { return pasted.IsElision(l.Text) })
	return s.add(&Part{Kind: Statement, Tool: Crm, Text: text, IsCut: isCut}, i, end)
}

// rejoin returns the statement or command at index i on one line, and the index
// after it. A backslash may have been wrapped onto a line of its own, have lost what
// followed it, or never have been there.
func (s *splitter) rejoin(i int) (text string, end int) {
	last := strings.TrimSpace(s.Lines[i].Text)
	var joined strings.Builder
	for inQuote := false; ; {
		piece, promised := strings.CutSuffix(last, `\`)
		piece = strings.TrimSpace(piece)
		if !pasted.IsElision(piece) {
			joined.WriteString(piece)
			inQuote = inQuote != (strings.Count(strings.ReplaceAll(piece, `\"`, ""), `"`)%2 == 1)
		}
		next, found := pasted.Following(s.Lines, i)
		if !found || !s.goesOn(next, promised, inQuote) {
			return placeholder.Replace(strings.TrimSpace(joined.String()), `$1"$2"`), i + 1
		}
		if promised || !pasted.BreaksAtHyphen(piece) {
			joined.WriteByte(' ')
		}
		i, last = next, strings.TrimSpace(s.Lines[next].Text)
	}
}

var (
	// clause matches a line that can only be the rest of a statement or command.
	clause = pasted.NewPattern(`^(?:\\$|--[a-z]|\$?[a-z][\w.-]*=\S|OCF_\w+=|(?:params|meta|op|operations|utilization|attributes|rule)\s.*(?:=|\\$|\w: |#uname)|op\s+\w+$)`)
	// placeholder matches a value such as <my address>, which a shell would take for
	// a redirection.
	placeholder = pasted.NewPattern(`(\s[\w-]+=)(<[^<>"'=]*>[^\s"']*)`)
	// bundled matches the line of a bundle that names its primitive.
	bundled = pasted.NewPattern(`^primitive \S+(?: \\| meta .*)?$`)
	// plainWords matches one that could be.
	plainWords = pasted.NewPattern(`^[\w#<(\[{$/"-][^,?!]*[^,.?!:]$|^\w$|=`)
	// remark matches the start of what a tool prints, or a person writes.
	remark = pasted.NewPattern(`^(?:[A-Z][a-z]+ing |[A-Z][A-Za-z ]+:(?: |$)|[A-Z][a-z]+ [a-z]+ [a-z]+ |(?:Best|Cheers|Thank|Kind|Sincerely)\b)`)
)

// goesOn reports whether the line at index i is the rest of the one before.
func (s *splitter) goesOn(i int, promised, inQuote bool) bool {
	text := strings.TrimSpace(s.Lines[i].Text)
	_, _, isCommand := cutTool(text)
	switch {
	case isStatement(text) && (!promised || pasted.Indent(s.Lines[i].Text) == 0 && !bundled.Matches(text)), isCommand, layout.Matches(text):
		return false
	case inQuote:
		return promised || s.mayBeWrapped(i)
	case pasted.IsProse(text), remark.Matches(text) && !promised:
		return false
	case promised, clause.Matches(text):
		return true
	}
	return s.mayBeWrapped(i) && plainWords.Matches(text) && !strings.HasPrefix(text, "# ") && !pasted.IsElision(text) &&
		(s.Lines[i-1].Text != "" || s.isDoubleSpaced(i)) && !isOutput(text)
}

// isDoubleSpaced reports whether the empty line before index i is one of those that
// some mailers put after every line.
func (s *splitter) isDoubleSpaced(i int) bool {
	return i >= 3 && s.Lines[i-3].Text == "" && (strings.ContainsAny(s.Lines[i].Text, "=_-:") || !unicode.IsUpper(rune(s.Lines[i].Text[0])))
}

func isOutput(text string) bool {
	return strings.HasSuffix(text, "{") || firstTag.Matches(text) && !strings.HasSuffix(text, `\`) || unusable[0].line.Matches(text)
}
