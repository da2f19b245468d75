package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
)

// A mailer or a web page may break a long command in two. A shell would run the
// first half and fail on the second; to ignore the second as some other program,
// or as output, would give a wrong cluster in silence.

const wrapHint = "; if a long command was wrapped, end each of its lines but the last with a backslash"

// strayLine returns the number of the line that could be the rest of the
// command, or zero.
func (c *command) strayLine() int {
	i := c.end.at.Line() - 1
	if i < 0 || i >= len(c.Lines) {
		return 0
	}
	last := c.Lines[i].Text
	after := strings.TrimSpace(last[min(c.end.at.Offset(), len(last)):])
	if after != "" && after != `\` {
		return 0
	}
	// A backslash does not reach past an empty line or a comment.
	dangling := after != "" || last == "" || script.IsComment(last)
	i++
	for dangling && i < len(c.Lines) && (c.Lines[i].Text == "" || script.IsComment(c.Lines[i].Text)) {
		i++
	}
	if i == len(c.Lines) {
		return 0
	}
	line := c.Lines[i]
	if line.Text == "" || line.Prompt != pasted.NoPrompt || script.IsComment(line.Text) || tools().CalledIn(line.Text) || tools().MentionedIn(line.Text) != "" {
		return 0
	}
	return i + 1
}

// refuseWrapped fails if the line after the command reads like more arguments.
func (cfg *config) refuseWrapped(c *command) {
	n := c.strayLine()
	if n == 0 {
		return
	}
	text := cfg.Lines[n-1].Text
	if words := strings.Fields(text); len(words) > 0 && cfg.areArguments(words) {
		at, end := word{at: script.At(n, strings.Index(text, words[0]))}, c.end.at.Line()
		if n > end+1 || end > 1 && cfg.Continues(end-2) && c.end.at.Offset() == 0 {
			cfg.failf(at, "this looks like the rest of a wrapped command, but a backslash does not reach past an empty line or a comment")
		}
		cfg.failf(at, "this looks like the rest of a wrapped command: end line %d with a backslash, or else put an empty line between them", end)
	}
}

func (cfg *config) areArguments(words []string) bool {
	first := words[0]
	name, value, isPair := strings.Cut(first, "=")
	switch {
	case isPair && script.IsAssignment(first) && !cfg.prompted:
		if strings.Contains(value, "`") || strings.HasPrefix(value, "$(") || value == "$?" || cfg.UsesVariable(name) {
			return false
		}
		if name != strings.ToUpper(name) {
			return true
		}
	case isPair && xmlid.ValidASCII(name), isLongFlag(first), vocab.BuiltInAttributes.Has(first):
		return true
	case slices.Contains([]string{"op", "meta", "clone", "promotable", "setoptions"}, first):
		return len(words) < 3 || strings.Contains(strings.Join(words, " "), "=")
	}
	for i, w := range words {
		switch {
		case isComparison(w), i > 0 && isLongFlag(w):
			return true // what follows is a value, and could be anything
		case !cfg.isArgument(strings.Trim(w, `"'`)) && (i+1 == len(words) || !isComparison(words[i+1])):
			return false
		}
	}
	return true
}

func (cfg *config) isArgument(w string) bool {
	name, _, isPair := strings.Cut(w, "=")
	_, isResource := cfg.resources[w]
	_, isRole := roleNamed(w)
	return isPair && xmlid.ValidASCII(name) || isResource || cfg.node(w) != nil || isRole || isScore(w) || strings.HasPrefix(w, "ocf:") || slices.Contains([]string{
		`\`, "op", "meta", "clone", "promotable", "master", "group", "bundle", "network", "port-map", "storage-map",
		"monitor", "start", "stop", "promote", "demote", "notify", "reload", "migrate_to", "migrate_from",
		"with", "then", "set", "setoptions", "prefers", "avoids", "rule", "and", "or", "defined", "not_defined", "date-spec",
	}, w)
}

func isLongFlag(w string) bool { return len(w) > 2 && w[:2] == "--" && isLetter(w[2]) }
