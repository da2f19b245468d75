package post

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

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
		var text strings.Builder
		text.WriteString(s.Lines[start].Text)
		for i := end; i < len(s.Lines) && i <= end+mostWrapped && s.Lines[i].Prompt == pasted.NoPrompt; i++ {
			if form.line.Matches(s.Lines[i].Text) {
				end = i + 1
				text.WriteByte('\n')
			} else if s.Lines[i].Text != "" && !s.mayBeWrapped(i) {
				break
			}
			text.WriteString(" " + s.Lines[i].Text)
		}
		return s.add(&Part{Kind: form.kind, Text: text.String()}, start, end)
	}
	return start
}
