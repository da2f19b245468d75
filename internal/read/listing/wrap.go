package listing

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// form is one kind of item.
type form struct {
	// pattern matches the whole of an item.
	pattern pasted.Pattern
	// read takes in the item, unless it cannot belong to this listing.
	read func(l *Listing, match []string) bool
	// fits, unless nil, says whether the item can stand at the listing's cursor.
	fits func(l *Listing) bool
	// needsNext, unless nil, must match the next line.
	needsNext pasted.Pattern
	// openEnded items end in a list, so that any word could continue them.
	openEnded bool
}

// whole returns the pattern for all of an item.
func whole(expression string) pasted.Pattern { return pasted.NewPattern(`^(?:` + expression + `)$`) }

// within returns a test for whether the cursor is in one of some sections.
func within(sections Section) func(*Listing) bool {
	return func(l *Listing) bool { return l.section&sections != 0 }
}

// forms are tried in order.
var forms = [][]form{headingForms, resourceForms, constraintForms, ruleForms, settingForms}

// item is a line, or several that were one, with the form that it has.
type item struct {
	*form
	match []string
}

func (l *Listing) itemOf(text string) item {
	for _, list := range forms {
		for i := range list {
			if list[i].fits != nil && !list[i].fits(l) {
				continue
			}
			if match := list[i].pattern.Find(text); match != nil {
				return item{&list[i], match}
			}
		}
	}
	return item{}
}

// brokenOff matches the start of an item that is no item yet.
var brokenOff = pasted.NewPattern(`^(?:[A-Z][\w ]*:|(?:\S+ ){1,2}(?:then|with)(?: |$)|(?:\w+ )?resource (?:'|pattern)|(?:start|stop|promote|demote) \S+$|[\w.-]+=|\S+$)`)

// wrapIndent is how much deeper pcs puts the rest of a line that it has wrapped.
const wrapIndent = 4

// longestItem returns the item at index i, with as many of the next lines as pcs or
// a mailer can have wrapped off it, and the index after them.
func (l *Listing) longestItem(lines []pasted.Line, i int) (best item, end int) {
	const mostLines = 24
	text := strings.TrimSpace(lines[i].Text)
	best, end = l.itemOf(text), i+1
	if best.form == nil && (l.section == 0 && len(l.open) == 0 && !strings.Contains(text, " ") || !brokenOff.Matches(text)) {
		return best, end
	}
	latest := best
	for range mostLines {
		next, found := pasted.Following(lines, i)
		if !found || !l.goesOn(latest, text, lines[i].Text, lines[next].Text) {
			break
		}
		rest := strings.TrimSpace(lines[next].Text)
		if l.wasCut(text, lines[i].Text, lines[next].Text) {
			text += rest
		} else {
			text = pasted.Rejoin(text, rest)
		}
		i, latest = next, l.itemOf(text)
		if latest.form != nil {
			best, end = latest, i+1
		}
	}
	return best, end
}

// goesOn reports whether the line next is the rest of an item that has text so far,
// and whose last line is last.
func (l *Listing) goesOn(sofar item, text, last, next string) bool {
	rest := strings.TrimSpace(next)
	alone := l.itemOf(rest)
	startsItem := alone.form != nil && alone.fits == nil
	switch {
	case startsItem && strings.Contains(rest, ": "), pasted.IsElision(rest):
		return false
	case pasted.HasOpenQuote(text), strings.Count(text, "(") > strings.Count(text, ")") && !strings.HasPrefix(text, "Description"):
		return true
	case strings.HasPrefix(text, "set ") && (strings.HasPrefix(rest, "setoptions") || strings.HasPrefix(rest, "set ") && pasted.Indent(next) < l.indent):
		return true
	case rest[0] == '(', pasted.BreaksAtHyphen(text) && alone.form == nil:
		return true
	case l.isWrappedByPcs(text, next):
		return !startsItem
	case sofar.form == nil:
		return !startsItem && !pasted.IsProse(rest)
	}
	// A mailer wraps only what would not have fitted.
	const narrowest = 64
	word, _, _ := strings.Cut(rest, " ")
	return sofar.openEnded && alone.form == nil && len(last)+len(word) >= narrowest && !strings.HasSuffix(text, ")") && !pasted.IsProse(rest)
}

// isWrappedByPcs reports whether a line is indented as the rest of the item.
func (l *Listing) isWrappedByPcs(text, next string) bool {
	const narrowest = 24 // a shorter line is a heading, above lines that a tab has pushed further
	return l.indent > 0 && pasted.Indent(next) == l.indent+wrapIndent && len(text) >= narrowest && !strings.HasSuffix(text, ")")
}

// wasCut reports whether pcs has broken the line last in the middle of a word, as
// it does with one that is too long for any line.
func (l *Listing) wasCut(text, last, next string) bool {
	if !l.isWrappedByPcs(text, next) || len(last) < len(next) {
		return false
	}
	head := last[strings.LastIndexByte(last, ' ')+1:]
	tail, _, _ := strings.Cut(strings.TrimSpace(next), " ")
	return len(head)+len(tail) > len(last)-pasted.Indent(next) && !strings.HasPrefix(tail, "(")
}
