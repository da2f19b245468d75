package post

import "github.com/pacesim/pacesim/internal/read/pasted"

// unusable lists what people post that tells nothing new of a cluster. It is
// recognised so that it can be named, and so that it is not taken for a status,
// whose lines it may quote.
var unusable = []struct {
	kind Kind
	line pasted.Pattern
}{
	{Log, pasted.NewPattern(`^\s*(?:\S+:)?(?:[A-Z][a-z]{2} +\d{1,2} (?:\d{4} )?\d\d:\d\d:\d\d|\[?\d{4}[-/]\d\d[-/]\d\d[T _]\d\d:\d\d:\d\d|` +
		`(?:\S+ +){0,3}(?:notice|info|warning|error|crit|debug): +\w+: |\S+\[\d+\]: )`)},
	{Scores, pasted.NewPattern(`^\s*(?:\w+: \S+ allocation score on |\S+ promotion score on |(?:Allocation scores|Assignment Scores)\b.*:$|` +
		`(?:Original|Remaining): \S+ capacity:|\w+: \S+ utilization on )`)},
	{Prediction, pasted.NewPattern(`^\s*(?:Transition Summary:|(?i:Executing cluster transition|Performing requested modifications):?$|` +
		`\* (?:(?:Start|Stop|Move|Restart|Recover|Promote|Demote|Migrate|Reload|Leave|Fence|Shutdown)\s+[^\s:]+(?::\d+)?(?:\s+\(|$)|Fence \(|(?:Resource|Pseudo|Cluster) action:))`)},
}

// readUnusable reads a run of such lines, with the ends that a mailer has wrapped off.
func (s *splitter) readUnusable(start int) int {
	const mostWrapped = 3
	for _, form := range unusable {
		if !form.line.Matches(s.Lines[start].Text) {
			continue
		}
		end := start + 1
		for i := end; i < len(s.Lines) && i <= end+mostWrapped && s.Lines[i].Prompt == pasted.NoPrompt; i++ {
			if form.line.Matches(s.Lines[i].Text) {
				end = i + 1
			} else if s.Lines[i].Text != "" && !s.mayBeWrapped(i) {
				break
			}
		}
		return s.add(&Part{Kind: form.kind}, start, end)
	}
	return start
}

// mayBeWrapped reports whether the first word at index i would not have fitted on
// the line before.
func (s *splitter) mayBeWrapped(i int) bool {
	const narrowest = 64
	before := s.Lines[i-1]
	if before.Text == "" && i > 1 {
		before = s.Lines[i-2]
	}
	word, _ := cutWord(s.Lines[i].Text)
	return len(before.Prefix)+len(before.Text)+len(word) >= narrowest
}
