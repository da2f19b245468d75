package listing

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

func takesRules(l *Listing) bool { return len(l.rules) > 0 }
func inRule(l *Listing) bool     { return len(l.rules) > 1 }

// date matches a date, whose time and zone may be words of their own.
const date = `(\d\S*(?: \d\d:[\d:]+Z?)?(?: ?[-+]\d\d:?\d*)?)`

// expression returns the pattern for a line that has a term. Its last group is the ID.
func expression(term string) pasted.Pattern { return whole(`Expression:` + term + idNote) }

var ruleForms = []form{
	{pattern: whole(`Rules:`), read: func(*Listing, []string) bool { return true }, fits: takesRules},
	{pattern: whole(`Rule(?: \([a-z ]+\))?:\s*(` + pairsText + `)?` + idNote), read: (*Listing).readRule, fits: takesRules},
	{pattern: expression(` (defined|not_defined) (\S+)`), read: (*Listing).readDefined, fits: inRule},
	{pattern: expression(` date (gt|lt) ` + date), read: (*Listing).readDateBound, fits: inRule},
	{pattern: expression(` date in_range (?:` + date + ` )?to(?: duration| ` + date + `)?`), read: (*Listing).readDateRange, fits: inRule},
	{pattern: expression(``), read: (*Listing).readDateSpec, fits: inRule, needsNext: pasted.NewPattern(`^\s*Date Spec:`)},
	{pattern: whole(`(Date Spec|Duration): (` + pairsText + `)` + idNote), read: (*Listing).readDatePart, fits: inRule},
	{pattern: expression(` resource ([^\s:]*):([^\s:]*):(\S*)`), read: (*Listing).readAgentTest, fits: inRule},
	{pattern: expression(` op (\S+)(?: interval=(\S+))?`), read: (*Listing).readOperationTest, fits: inRule},
	{
		pattern: expression(` (\S+) (lt|gt|lte|gte|eq|ne) (?:(string|integer|number|version) )?([^\s(].*?)`),
		read:    (*Listing).readComparison, fits: inRule,
	},
}

// closeRules closes the rules that the present line is not within, but keeps a
// number of the outermost elements open.
func (l *Listing) closeRules(keep int) {
	for len(l.rules) > keep {
		// A rule whose terms are no deeper than itself has lost its indentation.
		last := l.rules[len(l.rules)-1]
		if last.indent < l.indent || last.memberIndent <= last.indent {
			break
		}
		l.rules = l.rules[:len(l.rules)-1]
	}
}

func (l *Listing) readRule(m []string) bool {
	rule := l.element("rule")
	l.describe(rule, m[1], m[2])
	// Only a rule within another goes without a score of its own.
	isInner := len(l.rules) > 1 && rule.Get("score") == "0" || !rule.Has("score") && !rule.Has("score-attribute")
	if len(l.rules) > 1 && l.indent <= l.rules[1].indent {
		l.rules = l.rules[:2]
		if !isInner {
			l.rules = l.rules[:1]
		}
	} else {
		l.closeRules(1)
	}
	l.addToRule(rule)
	l.rules = append(l.rules, opened{element: rule, indent: l.indent})
	return true
}

// condition adds a term to the rule that it is within.
func (l *Listing) condition(name string, m []string, attrs ...string) {
	l.closeRules(2)
	l.addToRule(l.element(name, "id", m[len(m)-1]).With(attrs...))
	l.pairs = nil
}

func (l *Listing) addToRule(e *element) {
	last := &l.rules[len(l.rules)-1]
	if len(last.Children) == 0 {
		last.memberIndent = l.indent
	}
	last.Add(e)
}

func (l *Listing) readDefined(m []string) bool {
	l.condition("expression", m, "operation", m[1], "attribute", m[2])
	return true
}

func (l *Listing) readComparison(m []string) bool {
	l.condition("expression", m, "attribute", m[1], "operation", m[2], "type", m[3], "value", strings.Trim(m[4], `"`))
	return true
}

func (l *Listing) readDateBound(m []string) bool {
	bound := "start"
	if m[1] == "lt" {
		bound = "end"
	}
	l.condition("date_expression", m, "operation", m[1], bound, m[2])
	return true
}

func (l *Listing) readDateRange(m []string) bool {
	l.condition("date_expression", m, "operation", "in_range", "start", m[1], "end", m[2])
	return true
}

func (l *Listing) readDateSpec(m []string) bool {
	l.condition("date_expression", m, "operation", "date_spec")
	return true
}

// readDatePart reads the line below a term that tests the date.
func (l *Listing) readDatePart(m []string) bool {
	terms := l.rules[len(l.rules)-1].Children
	if len(terms) == 0 || terms[len(terms)-1].Name != "date_expression" {
		return false
	}
	part := l.element(strings.ReplaceAll(strings.ToLower(m[1]), " ", "_"))
	terms[len(terms)-1].Add(part)
	l.describe(part, m[2], m[3])
	return true
}

func (l *Listing) readAgentTest(m []string) bool {
	l.condition("rsc_expression", m, "class", m[1], "provider", m[2], "type", m[3])
	return true
}

func (l *Listing) readOperationTest(m []string) bool {
	l.condition("op_expression", m, "name", m[1], "interval", m[2])
	return true
}
