package listing

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// pair is a name with its value.
type pair struct{ name, value string }

const (
	// pairsText matches a list of pairs, as far as can be told without reading it.
	pairsText = `"?[\w#][\w.:#/-]*"?=.*?`
	// idNote matches "(id:x)" or "(id: x)" at the end of an item, and has a group for x.
	idNote = `(?:\s*\(id: ?([^\s()]+)\))?`
	// bareID is like idNote for "(x)".
	bareID = `(?:\s+\((?:id: ?)?([^\s()]+)\))?`
)

var (
	pairStart = pasted.NewPattern(`(?:^|\s)"?([\w#][\w.:#/-]*)"?=`)
	nextPair  = pasted.NewPattern(`\s"?[\w#][\w.:#/-]*"?=`)
	// A quote ends where the line does, or where the next pair begins.
	doubleQuoted = pasted.NewPattern(`^"(.*?)"(?:$|(\s+[\w.-]+=))`)
	singleQuoted = pasted.NewPattern(`^'([^']*"[^']*)'(?:$|(\s+[\w.-]+=))`)
)

// splitPairs reads "a=1 b=2". Old layouts escape nothing in a quoted value, and the
// oldest do not quote one that has blanks.
func splitPairs(text string) (pairs []pair) {
	for {
		at := pairStart().FindStringSubmatchIndex(text)
		if at == nil {
			return pairs
		}
		p := pair{name: text[at[2]:at[3]]}
		p.value, text = cutValue(text[at[1]:])
		pairs = append(pairs, p)
	}
}

func cutValue(text string) (value, rest string) {
	quoted := doubleQuoted.Find(text)
	if quoted == nil {
		quoted = singleQuoted.Find(text)
	}
	if quoted == nil && strings.HasPrefix(text, `"`) {
		return text[1:], "" // the line has been cut off within the value
	}
	if quoted == nil {
		end := len(text)
		if next := nextPair().FindStringIndex(text); next != nil {
			end = next[0]
		}
		return strings.TrimSpace(text[:end]), text[end:]
	}
	value = quoted[1]
	if strings.Contains(value, "'") {
		value = strings.ReplaceAll(value, `\"`, `"`) // only a value with both quotes is escaped
	}
	return value, text[len(quoted[0])-len(quoted[2]):]
}

// fill makes a set the taker of the pairs that follow, and gives it those in text.
func (l *Listing) fill(set *element, text string) {
	l.pairs = func(pairs []pair, id string) {
		for _, p := range pairs {
			set.Add(l.element("nvpair", "id", id, "name", p.name).Set("value", p.value))
		}
	}
	l.pairs(splitPairs(text), "")
}

// describe is like fill, for an element whose attributes the pairs are.
func (l *Listing) describe(e *element, text, id string) {
	l.pairs = func(pairs []pair, id string) {
		if id != "" {
			e.Set("id", id)
		}
		for _, p := range pairs {
			l.setAttribute(e, p)
		}
	}
	l.pairs(splitPairs(text), id)
}

func (l *Listing) setAttribute(e *element, p pair) {
	switch p.name {
	case "OCF_CHECK_LEVEL":
		e.Add(l.element("instance_attributes").Add(l.element("nvpair", "name", p.name, "value", p.value)))
		return
	case "enabled", "record-pending", "sequential", "require-all", "symmetrical", "influence", "add-host":
		// The new layouts print these as digits.
		switch p.value {
		case "0":
			p.value = "false"
		case "1":
			p.value = "true"
		}
	}
	if isAttributeName.Matches(p.name) {
		e.Set(p.name, p.value)
	}
}

var isAttributeName = whole(`[a-zA-Z][\w-]*`)

var remark = pasted.NewPattern(`\(([^()]*)\)`)

// remarks matches the notes after a constraint, such as "(score:100) (id:x)".
const remarks = `((?:\s*\([^()]*\))*)`

// annotate gives a constraint what its remarks say, and the pairs that follow them.
func (l *Listing) annotate(e *element, text string) {
	l.describe(e, "", "")
	for _, m := range remark.FindAll(text) {
		note := strings.TrimSpace(m[1])
		name, value, labelled := strings.Cut(note, ":")
		switch {
		case strings.Contains(note, "="):
			l.pairs(splitPairs(strings.TrimPrefix(note, "Options:")), "")
		case labelled:
			l.setAttribute(e, pair{name, strings.TrimSpace(value)})
		case note == "non-symmetrical":
			e.Set("symmetrical", "false")
		case note == "Mandatory", note == "Optional", note == "Serialize":
			e.Set("kind", note)
		case isScore.Matches(note):
			e.Set("score", note)
		}
	}
}

var isScore = whole(`[-+]?(?:\d+|INFINITY)`)
