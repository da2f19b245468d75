package load

import (
	"path"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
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
	for i := range words {
		format, changes := commandAt(words[i:])
		switch {
		case format == "":
		case !changes:
			return format, mentions
		case strings.HasPrefix(words[0], "#"):
			return format, commented
		default:
			return format, configures
		}
	}
	if among(strings.ToLower(words[0]), "node primitive rsc_template group clone ms master bundle location colocation collocation "+
		"order rsc_ticket property rsc_defaults op_defaults tag fencing_topology xml configure") {
		return CRM, mentions
	}
	return "", 0
}

// commandAt says which tool the words call, if any, and whether it is to change
// the configuration.
func commandAt(words []string) (tool Format, changes bool) {
	program := path.Base(strings.TrimPrefix(words[0], "#"))
	args := words[1:min(len(words), 8)]
	has := func(list string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return among(arg, list) })
	}
	switch {
	case program == "crm":
		return CRM, has("configure")
	case program == "pcs":
		return PCS, has("create set add setup location colocation order")
	case strings.HasPrefix(strings.TrimPrefix(program, `"`), "$") && has("resource stonith constraint") && has("create location colocation order"):
		return PCS, true
	}
	return "", false
}

func among(word, list string) bool {
	for candidate := range strings.SplitSeq(list, " ") {
		if word == candidate {
			return true
		}
	}
	return false
}
