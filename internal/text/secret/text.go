package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// span is a part of a text, and what is shown instead.
type span struct {
	start, end int
	standIn    string
}

// patterns find credentials by the text around them.
var patterns = sync.OnceValue(func() (p struct {
	// A label ends where a value begins. Its group, if it has one, is the value's name.
	labels []*regexp.Regexp
	// colon is a label too, but prose is full of them.
	colon *regexp.Regexp
	// value is the label of a pair's value in XML and JSON, and name finds its name.
	value, name *regexp.Regexp
	address     *regexp.Regexp
}) {
	const name = `([\w.-]+)`
	for _, label := range []string{
		name + `[ \t]*=[ \t]*`,
		`--` + name + `[ \t]+`,
		`\bset[ \t]+([\w.-]+)[ \t]+`,
		name + `[ \t]+(?:\w+:)?(?:eq|ne|[gl]te?)[ \t]+(?:(?:string|integer|number|version)[ \t]+)?`,
		`(?:-n|--name|-p|--set-parameter)[ =]` + name + `\b.*?[ \t](?:-v|--update|--parameter-value)[ =]+`,
		`\bauth\b.*?[ \t]-p[ \t]*`,
		`\bexit[-_]reason"?[=:][ \t]*`,
	} {
		p.labels = append(p.labels, regexp.MustCompile(label))
	}
	p.colon = regexp.MustCompile(name + `["']?:[ \t]+`)
	p.value = regexp.MustCompile(`(?:\b|_)value(?:=|"[ \t]*:[ \t]*)`)
	p.name = regexp.MustCompile(`(?:\b|_)(?:name|attribute)(?:=|"[ \t]*:[ \t]*)["']` + name)
	p.address = regexp.MustCompile(`://[^/\s:@]*:(\S+)@`)
	return p
})

// Text hides the credentials that a text itself marks as such, as in "passwd=x",
// "--password x" or "https://user:x@host".
func Text(text string) string { return replace(text, marked(text)) }

// marked finds what [Text] hides.
func marked(text string) (spans []span) {
	if !strings.ContainsAny(text, "=: \t") {
		return nil
	}
	p := patterns()
	for _, label := range p.labels {
		for _, at := range label.FindAllStringSubmatchIndex(text, -1) {
			if len(at) == 2 || IsName(text[at[2]:at[3]]) {
				spans = append(spans, valueAt(text, at[0], at[1]))
			}
		}
	}
	for _, at := range p.colon.FindAllStringSubmatchIndex(text, -1) {
		if !IsName(text[at[2]:at[3]]) {
			continue
		}
		value := valueAt(text, at[1], at[1])
		quoted, last := value.start > at[1], strings.TrimSpace(text[value.end:]) == ""
		if quoted || last {
			spans = append(spans, value)
		}
	}
	for _, at := range p.address.FindAllStringSubmatchIndex(text, -1) {
		spans = append(spans, span{at[2], at[3], Hidden})
	}
	return slices.DeleteFunc(spans, func(s span) bool { return s.start == s.end })
}

// pairValues finds the values of the pairs in a piece of XML or JSON, but for those
// that it shows to have a harmless name.
func pairValues(text string) (spans []span) {
	p := patterns()
	for _, at := range p.value.FindAllStringIndex(text, -1) {
		value := valueAt(text, at[1], at[1])
		if value.start == at[1] || value.start == value.end {
			continue
		}
		before, after := text[:at[0]], text[value.end:]
		before = before[strings.LastIndexAny(before, "<{")+1:]
		if end := strings.IndexAny(after, "<>{}"); end >= 0 {
			after = after[:end]
		}
		if name := p.name.FindStringSubmatch(before + after); name == nil || IsName(name[1]) {
			spans = append(spans, value)
		}
	}
	return spans
}

// valueAt returns the value that follows the label text[label:start], without its quotes.
func valueAt(text string, label, start int) span {
	upTo := func(from int, stop string) span {
		value, _, _ := strings.Cut(text[from:], stop)
		return span{from, from + len(value), Hidden}
	}
	for _, quote := range []string{`\"`, `"`, `'`} {
		if strings.HasPrefix(text[start:], quote) {
			return upTo(start+len(quote), quote)
		}
	}
	// The quotes may be around the label too.
	if label > 0 && label < start && strings.ContainsRune(`"'`, rune(text[label-1])) {
		return upTo(start, text[label-1:label])
	}
	// The mistake that is being reported may be a missing quote.
	if strings.Count(text, `"`) == 1 && strings.Contains(text[start:], `"`) {
		return upTo(start, `"`)
	}
	word := text[start:]
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		word = word[:end]
	}
	return span{start, start + len(strings.TrimRight(word, `"'`)), Hidden}
}

// merged sorts spans and joins those that overlap, under the stand-in of the first.
func merged(spans []span) (apart []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for _, s := range spans {
		if last := len(apart) - 1; last >= 0 && s.start < apart[last].end {
			apart[last].end = max(apart[last].end, s.end)
		} else {
			apart = append(apart, s)
		}
	}
	return apart
}

func replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var shown strings.Builder
	done := 0
	for _, s := range merged(spans) {
		shown.WriteString(text[done:s.start])
		shown.WriteString(s.standIn)
		done = s.end
	}
	return shown.String() + text[done:]
}

// occurrences finds a value in a text: anywhere, or only as a word of its own.
func occurrences(text, value, standIn string, anywhere bool) (spans []span) {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; value != ""; {
		offset := strings.Index(text[from:], value)
		if offset < 0 {
			break
		}
		found := span{from + offset, from + offset + len(value), standIn}
		before, _ := utf8.DecodeLastRuneInString(text[:found.start])
		after, _ := utf8.DecodeRuneInString(text[found.end:])
		if anywhere || !inWord(before) && !inWord(after) {
			spans = append(spans, found)
		}
		from = found.start + 1
	}
	return spans
}
