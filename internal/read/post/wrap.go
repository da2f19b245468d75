package post

import (
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// rejoin returns the statement or command at index i on one line, the index after it,
// and whether some of it is missing. A backslash may have been wrapped onto a line of its
// own, have lost what followed it, or never have been there.
func (s *splitter) rejoin(i int) (text string, end int, isCut bool) {
	last := strings.TrimSpace(s.Lines[i].Text)
	var joined strings.Builder
	for inQuote := false; ; {
		piece, promised := strings.CutSuffix(last, `\`)
		piece = strings.TrimSpace(piece)
		if pasted.IsElision(piece) {
			isCut = true
		} else {
			if !inQuote && strings.Contains(piece, "..") {
				whole := elided.Replace(piece, "$1")
				piece, isCut = whole, isCut || whole != piece
			}
			joined.WriteString(piece)
			inQuote = inQuote != (strings.Count(strings.ReplaceAll(piece, `\"`, ""), `"`)%2 == 1)
		}
		s.IsCut = s.IsCut || isCut
		next, found := pasted.Following(s.Lines, i)
		if !found || !s.goesOn(next, promised, inQuote) {
			return disguised.Replace(strings.TrimSpace(joined.String()), `$1"$2"`), i + 1, isCut || promised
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
	// elided matches the dots for some words, with the keyword that is left without
	// any. Its group is for a quoted value, which may have dots of its own.
	elided = pasted.NewPattern(`("[^"]*")|(?:\b(?:params|meta|op) )?\B[\[(<]?\.{3,}[\])>]?$|\s[\[(<]?\.{3,}[\])>]?\B`)
	// disguised matches a pair with a remark in brackets for its value.
	disguised = pasted.NewPattern(`(\s[\w-]+=)([(\[{]{1,2}[^()\[\]{}="$]*[)\]}]{1,2})\B`)
	// bundled matches the line of a bundle that names its primitive.
	bundled = pasted.NewPattern(`^primitive \S+(?: \\| meta .*)?$`)
	// plainWords matches one that could be.
	plainWords = pasted.NewPattern(`^[\w#<(\[{$/"-][^,?!]*[^,.?!:]$|^\w$|=`)
	// After a pair, a line of nothing but letters would have to begin with a keyword.
	endsInPair  = pasted.NewPattern(`=(?:"[^"]*"|\S+)$`)
	onlyLetters = pasted.NewPattern(`^[A-Za-z ]+$`)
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
	case promised, clause.Matches(text), pasted.IsElision(text) && s.isClauseAfter(i):
		return true
	case endsInPair.Matches(s.Lines[i-1].Text) && onlyLetters.Matches(text):
		word, _ := pasted.CutWord(text)
		return pasted.IsOneOf(word, "op meta params operations clone promotable master set setoptions rule defined date and or then with force")
	}
	return s.mayBeWrapped(i) && plainWords.Matches(text) && !strings.HasPrefix(text, "# ") && !pasted.IsElision(text) &&
		(s.Lines[i-1].Text != "" || s.isDoubleSpaced(i)) && !isOutput(text)
}

func (s *splitter) isClauseAfter(i int) bool {
	next, found := pasted.Following(s.Lines, i)
	return found && clause.Matches(strings.TrimSpace(s.Lines[next].Text))
}

// isDoubleSpaced reports whether the empty line before index i is one of those that
// some mailers put after every line.
func (s *splitter) isDoubleSpaced(i int) bool {
	return i >= 3 && s.Lines[i-3].Text == "" && (strings.ContainsAny(s.Lines[i].Text, "=_-:") || !unicode.IsUpper(rune(s.Lines[i].Text[0])))
}

func isOutput(text string) bool {
	return strings.HasSuffix(text, "{") || firstTag.Matches(text) && !strings.HasSuffix(text, `\`) || unusable[0].line.Matches(text)
}

// mayBeWrapped reports whether the first word at index i would not have fitted on
// the line before.
func (s *splitter) mayBeWrapped(i int) bool {
	const narrowest = 64
	before := s.Lines[i-1]
	if before.Text == "" && i > 1 {
		before = s.Lines[i-2]
	}
	word, _ := pasted.CutWord(s.Lines[i].Text)
	return len(before.Prefix)+len(before.Text)+len(word) >= narrowest
}
