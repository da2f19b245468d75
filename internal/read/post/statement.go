package post

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

const (
	id = `[\w.@-]*[\w-]`
	// more is the end of a line that goes on in the next.
	more = `\\$`
)

var (
	nodeForm       = pasted.NewPattern(`^(?:\$id=\S+|\S+: \S+|` + id + `(?::\w+)?\s*(?:$|` + more + `|(?:attributes|utilization|description)\b|\s[\w-]+=\S+$))`)
	monitorForm    = pasted.NewPattern(`^` + id + `(?::\w+)? \d+[a-z]*(?::\d+[a-z]*)?$`)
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
	case "monitor":
		return monitorForm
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
	keyword, rest := pasted.CutWord(text)
	form := formOf(keyword)
	if noun, _ := pasted.CutWord(rest); form == nil || pasted.IsOneOf(strings.TrimRight(noun, "s:"), "constraint resource member rule") {
		return false
	}
	return form.Matches(rest) && !pasted.IsProse(rest)
}

func (s *splitter) readStatement(i int) int {
	if !isStatement(s.Lines[i].Text) {
		return s.resumeStatement(i)
	}
	part := &Part{Kind: Statement, Tool: Crm}
	return s.add(part, i, s.extend(part, i))
}

// resumeStatement goes on with a statement that a reply has interrupted.
func (s *splitter) resumeStatement(i int) int {
	if len(s.Parts) == 0 {
		return i
	}
	part := s.Parts[len(s.Parts)-1]
	isDue := part.Kind == Statement && strings.HasSuffix(s.Lines[part.Last-1].Text, `\`) && s.Lines[i].Prefix == s.Lines[part.Last-1].Prefix
	const longest = 16 << 10 // since it is copied each time
	if !isDue || len(part.Text) > longest || !clause.Matches(strings.TrimSpace(s.Lines[i].Text)) {
		return i
	}
	part.Last = s.extend(part, i)
	return part.Last
}

// extend adds to a statement what begins at index i, and returns the index after that.
func (s *splitter) extend(part *Part, i int) int {
	text, end, isCut := s.rejoin(i)
	part.Text, part.IsCut = strings.TrimSpace(part.Text+" "+text), isCut
	return end
}
