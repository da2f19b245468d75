package status

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// Text reads the text of one status, which may come in several pieces. It goes by
// the form of each line, since headings and indentation are often lost. The zero
// value is ready to use.
type Text struct {
	Report
	// line and indent belong to the item that is being read, and bulleted says
	// whether a "*" or "+" stood before it.
	line, indent int
	bulleted     bool

	section section
	// owner is the node whose attributes or fail counts are being listed, and host
	// the one whose resources are.
	owner, host string
	// open holds the groups, clones and bundles that a resource could be in.
	open []enclosure
	// seen holds what one status shows only once.
	seen map[fact]bool
}

// section is a part of a status whose lines cannot be told by their form alone.
type section uint8

const (
	otherSection section = iota
	inactiveSection
	attributeSection
	ticketSection
	// countSection has the fail counts of one resource, which is then the owner.
	countSection
	// nodeStateSection and remoteStateSection are printed by "pcs status nodes".
	nodeStateSection
	remoteStateSection
	// warningSection is free text.
	warningSection
)

// fact is a heading, a node or a resource, by name.
type fact struct{ kind, name string }

// first notes a fact, and reports whether it is new. If not, another status has begun.
func (t *Text) first(kind, name string) bool {
	if t.seen[fact{kind, name}] {
		return false
	}
	if t.seen == nil {
		t.seen = map[fact]bool{}
	}
	t.seen[fact{kind, name}] = true
	return true
}

// form is one kind of item.
type form struct {
	// pattern matches the start of an item whose blanks have been made single.
	pattern pasted.Pattern
	// read takes in the item, unless it cannot belong to this status.
	read func(t *Text, match []string) bool
	// loose allows more text after the match, such as a remark, or what is left
	// of a line that was cut off.
	loose bool
	// openEnded items could take any text, so that nothing tells a wrapped end from prose.
	openEnded bool
}

// forms are tried in order.
var forms = [][]form{resourceForms, headerForms, nodeForms, failureForms, detailForms}

// Read takes in the lines from index start on, as far as they belong to this
// status, and returns the index after the last that does.
func (t *Text) Read(lines []pasted.Line, start int) int {
	end := start
	for i := start; i < len(lines) && lines[i].Prompt == pasted.NoPrompt; i = pasted.NextFilled(lines, end) {
		next := t.readItem(lines, i)
		if next == i {
			break
		}
		end = next
	}
	if t.Line == 0 && end > start {
		t.Line = start + 1
	}
	return end
}

// readItem reads the item at index i, and returns the index after it, or i.
func (t *Text) readItem(lines []pasted.Line, i int) int {
	text, bulleted := itemText(lines[i].Text)
	t.line, t.indent, t.bulleted = i+1, pasted.Indent(lines[i].Text), bulleted
	begun := len(t.seen) > 0
	if begun && pasted.IsElision(lines[i].Text) {
		t.Cut = true
		return i + 1
	}
	found, end := t.longestItem(lines, i, text)
	switch {
	case found.form != nil && found.read(t, found.match):
		t.first("item", "")
		return end
	case found.form == nil && t.section == warningSection && i > 0 && lines[i-1].Text != "":
		return i + 1
	}
	return i
}

// item is a line, or several that were one, with the form that it has.
type item struct {
	*form
	match []string
	// whole says that nothing follows the match.
	whole bool
}

func itemOf(text string) item {
	for _, list := range forms {
		for i := range list {
			match := list[i].pattern.Find(text)
			if match != nil && (list[i].loose || len(match[0]) == len(text)) {
				return item{&list[i], match, len(match[0]) == len(text)}
			}
		}
	}
	return item{}
}

// brokenOff matches the start of an item that is no item yet.
var brokenOff = pasted.NewPattern(`^(?:\S+$|\S+: migration-|\S+ \(|\S+ (?:\S+ ){0,2}on(?: |$)|(?:Clone|Master/Slave|Resource|Container|Current|(?:Remote|Guest)?Node) |[\w ()-]+: \[)`)

// longestItem returns the item that starts with text at index i, with as many of the
// next lines as a mailer can have wrapped off it, and the index after them.
func (t *Text) longestItem(lines []pasted.Line, i int, text string) (best item, end int) {
	const mostLines, mostListLines = 8, 200
	best, end = itemOf(text), i+1
	if best.form == nil && !brokenOff.Matches(text) {
		return best, end
	}
	latest := best
	for taken := 0; ; taken++ {
		inList := strings.LastIndexByte(text, '[') > strings.LastIndexByte(text, ']')
		next, found := pasted.Following(lines, i)
		if !found || taken >= mostLines && !inList || taken >= mostListLines {
			return best, end
		}
		rest, bulleted := itemText(lines[next].Text)
		if bulleted && !strings.HasPrefix(rest, "partition") || !t.mayGoOn(latest, text, rest, inList) {
			return best, end
		}
		if bulleted {
			rest = "- " + rest // the dash before "partition with quorum"
		}
		i, text = next, pasted.Rejoin(text, rest)
		if inList && !strings.Contains(rest, "]") {
			continue
		}
		latest = itemOf(text)
		if latest.whole {
			best, end = latest, i+1
		}
	}
}

// mayGoOn reports whether next can be the rest of the item that has text so far.
func (t *Text) mayGoOn(sofar item, text, next string, inList bool) bool {
	if alone := itemOf(next); alone.form != nil && !alone.isDetail() {
		return false
	}
	if inList {
		return !pasted.IsProse(next)
	}
	if sofar.whole && sofar.openEnded && !pasted.BreaksAtHyphen(text) {
		return sofar.isDetail() && strings.HasSuffix(text, " :") && !strings.Contains(next, " ") && strings.ContainsAny(next, "0123456789")
	}
	if !sofar.whole || sofar.form != &resourceForms[0] {
		return true
	}
	// Any word could be a node's name, so take one only where a node is lacking.
	lacksNode := t.host == "" && endsInActiveRole.Matches(text)
	return lacksNode || pasted.BreaksAtHyphen(text) || strings.ContainsAny(next[:min(len(next), 1)], "([") || next == "FAILED"
}

// isDetail reports whether the item has a form so general that only its place tells
// what it is.
func (it item) isDetail() bool { return it.form == &detailForms[len(detailForms)-1] }

// itemText returns a line without its bullet and with single blanks.
func itemText(line string) (text string, bulleted bool) {
	words := strings.Fields(line)
	for len(words) > 1 && isBullet(words[0]) {
		words, bulleted = words[1:], true
	}
	return strings.Join(words, " "), bulleted
}

// isBullet recognises crm_mon's bullets, and what a web page makes of them.
func isBullet(word string) bool {
	switch word {
	case "*", "+", "-", "•", "◦", "·", "▪", `\*`:
		return true
	}
	return false
}
