package post

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// dropLookalikes takes back the statements that are only a few words, such as "node
// fails" or "group web starts fine", unless their words or their neighbours vouch for them.
func (s *splitter) dropLookalikes() {
	known := s.knownNames()
	isStatementAt := func(i int) bool { return 0 <= i && i < len(s.Parts) && s.Parts[i].Kind == Statement }
	doubtful := map[*Part]bool{}
	for i, part := range s.Parts {
		if part.Kind != Statement || !s.isPlain(part) {
			continue
		}
		// The names that a statement refers to follow its own.
		words := strings.Fields(part.Text)
		referred, reach := words[min(2, len(words)):], 1
		if words[0] == "node" || words[0] == "primitive" {
			referred, reach = words[1:2], 2
		}
		hasNeighbour := isStatementAt(i-1) && part.First-s.Parts[i-1].Last <= reach || isStatementAt(i+1) && s.Parts[i+1].First-part.Last <= reach
		ordinary := slices.DeleteFunc(slices.Clone(referred), func(word string) bool { return known[word] || strings.ContainsFunc(word, isNoLetter) })
		doubtful[part] = !hasNeighbour && (len(referred) == 0 || 2*len(ordinary) > len(referred))
	}
	s.Parts = slices.DeleteFunc(s.Parts, func(part *Part) bool { return doubtful[part] })
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// isPlain reports whether a statement has nothing that a sentence would not.
func (s *splitter) isPlain(part *Part) bool {
	hasAgent := strings.HasPrefix(part.Text, "primitive") && strings.ContainsFunc(part.Text, unicode.IsUpper)
	return !strings.ContainsAny(part.Text, "=:<") && !hasAgent && part.First == part.Last && !part.IsCut && s.Lines[part.First-1].Prompt == pasted.NoPrompt
}

// knownNames returns the words that are seen to be names elsewhere in the post.
func (s *splitter) knownNames() map[string]bool {
	known := map[string]bool{}
	for _, part := range s.Parts {
		switch words := strings.Fields(part.Text); {
		case part.Kind == Status:
			for resource := range part.Report.All() {
				known[resource.ID] = true
			}
			for _, node := range part.Report.Nodes {
				known[node.Name] = true
			}
		case part.Tool != Crm || len(words) < 2:
		case part.Kind == Statement && s.isPlain(part):
			known[words[1]] = known[words[1]] || words[0] != "node" && words[0] != "primitive"
		default:
			for _, word := range words[1:] {
				known[word] = true
			}
		}
	}
	return known
}
