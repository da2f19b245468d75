package load

import (
	"path"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/script"
)

// sampleSize is how much of a text is searched for signs of its format.
const sampleSize = 256 << 10

// detect returns the format of text, or nothing if there is no sign of any.
func detect(text string) Format {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return ""
	case text[0] == '<':
		return XML
	case text[0] == '{', strings.HasPrefix(text, "[{"), strings.HasPrefix(text, "[\n"):
		// In a shell script a brace would be followed by a command.
		if rest := strings.TrimSpace(text[1:]); rest == "" || strings.ContainsRune(`"'{}/`, rune(rest[0])) {
			return JSON
		}
	}

	// Transcripts mix commands with comments, prose and output in any of the
	// formats, so the surest signs decide, and among those the most frequent.
	var votes [certainties]map[Format]int
	for _, line := range pasted.Lines(text[:min(len(text), sampleSize)]) {
		if format, certainty := signIn(line); format != "" {
			if votes[certainty] == nil {
				votes[certainty] = map[Format]int{}
			}
			votes[certainty][format]++
		}
	}
	for _, count := range votes {
		if count != nil {
			return slices.MaxFunc([]Format{XML, JSON, PCS, CRM}, func(a, b Format) int { return count[a] - count[b] })
		}
	}
	return ""
}

// certainty ranks the signs of a format, the surest first.
type certainty int

const (
	// configures is a command or a statement that changes the configuration.
	configures certainty = iota
	// commented is such a command after "#", which may be root's prompt.
	commented
	// document is the start of a document, with something else before it.
	document
	// mentions is any other command, or a line that could be prose.
	mentions
	certainties
)

func signIn(line pasted.Line) (Format, certainty) {
	words := strings.Fields(line.Text)
	switch {
	case strings.HasSuffix(line.Text, " show xml"):
		return "", 0
	case line.Prompt == pasted.CRMPrompt:
		return CRM, configures
	case len(words) == 0:
		return "", 0
	case words[0] == "primitive" && len(words) > 2:
		return CRM, configures
	case words[0] == "<cib", words[0] == "<?xml":
		return XML, document
	case strings.Contains(line.Text, `"format_version"`):
		return JSON, document
	}
	typed, isCommented := line.BehindRootPrompt()
	switch format, changes := commandIn(typed.Text); {
	case format == "":
	case !changes:
		return format, mentions
	case isCommented:
		return format, commented
	default:
		return format, configures
	}
	if keyword := strings.ToLower(words[0]); post.IsKeyword(keyword) || keyword == "configure" {
		return CRM, mentions
	}
	return "", 0
}

// commandIn says which tool a line calls, if any, and whether it is to change the
// configuration. The call may be within a loop, or be given to another program.
func commandIn(line string) (tool Format, changes bool) {
	words := strings.Fields(line)
	for i, word := range words {
		program, call := path.Base(word), words[i:min(len(words), i+8)]
		if strings.Contains(word, "$") && program != "crm" && program != "pcs" {
			program, _ = script.Invoked(strings.Join(call, " "))
		}
		has := func(verbs ...string) bool {
			return slices.ContainsFunc(call, func(arg string) bool { return slices.Contains(verbs, arg) })
		}
		switch Format(program) {
		case CRM:
			return CRM, has("configure")
		case PCS:
			return PCS, has("create", "set", "add", "setup", "location", "colocation", "order")
		}
	}
	return "", false
}
