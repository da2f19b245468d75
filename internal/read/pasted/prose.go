package pasted

import (
	"strings"
	"unicode"
)

// IsProse reports whether a line is part of a sentence: whether it has, outside
// quotes and values, one of the little words that no sentence is without and that
// nobody names a node or a resource.
func IsProse(text string) bool {
	_, isProse := CutProse(text)
	return isProse
}

// CutProse is [IsProse], but also returns what stands before the first such word.
func CutProse(text string) (before string, isProse bool) {
	if strings.Contains(text, "=") && strings.ContainsAny(text, "<([{") {
		text = standIn.Replace(text, "=")
	}
	var quote byte
	rest := text
	for word := range strings.FieldsSeq(text) {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		if quote == 0 && word == "#" {
			break // the rest is a comment
		}
		if quote == 0 && isLittleWord(strings.ToLower(strings.TrimFunc(word, isSentenceMark))) {
			return strings.TrimRight(text[:len(text)-len(rest)], blanks), true
		}
		quote, rest = quoteAfter(word, quote), rest[len(word):]
	}
	return text, false
}

// standIn matches a value such as <address of the node>.
var standIn = NewPattern(`=[<(\[{]+[^<>()\[\]{}="]*[>)\]}]`)

// quoteAfter returns the quote that is open after a word, given the one that was
// open before it. An apostrophe opens none.
func quoteAfter(word string, quote byte) byte {
	for i := range len(word) {
		switch c := word[i]; {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' && (i == 0 || word[i-1] == '=')):
			quote = c
		}
	}
	return quote
}

// HasOpenQuote reports whether a quoted value in text runs past its end.
func HasOpenQuote(text string) bool {
	var quote byte
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, `\"`, "")) {
		quote = quoteAfter(word, quote)
	}
	return quote != 0
}

func isSentenceMark(r rune) bool { return strings.ContainsRune(".,;!?()", r) }

func isLittleWord(word string) bool {
	switch word {
	case "the", "an", "is", "are", "was", "were", "been", "has", "have", "had", "does", "did", "will", "would", "should", "could",
		"cannot", "not", "i", "we", "you", "it", "they", "my", "our", "your", "its", "this", "that", "these", "there",
		"but", "because", "when", "which", "what", "why", "how", "of", "also", "still", "here", "please", "thanks", "regards", "hi",
		"shows", "says", "gives", "seems", "looks", "keeps", "fails", "works", "i'm", "i've", "it's", "here's":
		return true
	}
	return strings.HasSuffix(word, "n't")
}

var elision = NewPattern(`(?i)^[-*#\s]*(?:[\[(<{]?\s*(?:\.{2,}|…|(?:\. ){2,}\.?)\s*[\])>}]?|[-.\s]*[\[(<][-.\s]*(?:snip|cut|trimmed|truncated|[\w ]*omitted)[\w .-]*[\])>][-.\s]*|[-.]+ ?snip ?[-.]+|[\[(<]? ?(?:\.{3}|…)[\w ,']+(?:\.{3}|…)? ?[\])>]|(?:\.{3}|…)[\w ,']+(?:\.{3}|…))$`)

// IsElision reports whether a line stands for others that were cut out, as "..."
// and "[snip]" do.
func IsElision(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) < 60 && strings.ContainsAny(text, ".…[(<-") && elision.Matches(text)
}

// Indent returns the width of the blanks before a text.
func Indent(text string) int {
	const tab = 8
	width := 0
	for _, r := range text {
		switch r {
		case ' ':
			width++
		case '\t':
			width += tab - width%tab
		default:
			return width
		}
	}
	return width
}

// Rejoin returns a line with the next one, which was wrapped off it. Whatever wraps
// lines breaks them at a blank, or after a hyphen within a word.
func Rejoin(text, next string) string {
	if BreaksAtHyphen(text) {
		return text + next
	}
	return text + " " + next
}

// BreaksAtHyphen reports whether a line ends in the middle of a word.
func BreaksAtHyphen(text string) bool {
	stem := strings.TrimRight(text, "-")
	if stem == text || stem == "" {
		return false
	}
	last := rune(stem[len(stem)-1])
	return unicode.IsLetter(last) || unicode.IsDigit(last)
}

// NextFilled returns the index of the first line from start on that is not empty,
// or the number of lines.
func NextFilled(lines []Line, start int) int {
	for start < len(lines) && lines[start].Text == "" && lines[start].Prompt == NoPrompt {
		start++
	}
	return start
}

// Following returns the index of the line that may have been wrapped off the one
// at index i, and whether there is one. Some mailers put an empty line after each.
func Following(lines []Line, i int) (next int, found bool) {
	next = i + 1
	if next < len(lines) && lines[next].Text == "" && lines[next].Prompt == NoPrompt {
		next++
	}
	return next, next < len(lines) && lines[next].Text != "" && lines[next].Prompt == NoPrompt
}
