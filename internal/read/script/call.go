package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is a word after the shell's quoting and expansion, and where it began.
type Word struct {
	// Text has a stand-in for any part that is unknown.
	Text string
	At   Place
	// Unknown is the first part whose value the text does not give, as it was
	// written: "$ADDRESS", "$(hostname)" or "<node>".
	Unknown string
	// advice says what to do about that.
	advice string
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.Text
	}
	return all
}

// Call is one run of a tool.
type Call struct {
	// Tool is the program's name, without its folder, and Args the words after it.
	Tool string
	Args []Word
	// At is where the program is named, and End the place just after the last word.
	At, End Place
	// Fed says that something is given on standard input. Input is that, if it is known.
	Fed   bool
	Input *Passage
	// Diverted says that what the call printed went through a filter or into a file.
	// SavedAs is that file.
	Diverted bool
	SavedAs  string
	// Output is what the text has between the command and the next.
	Output Span
	// Files are those that the text has written so far and that the arguments name.
	Files map[string]*Passage
}

// Passage is a part of the text that a program reads, such as a here-document.
type Passage struct {
	// From is the index of its first line.
	From int
	// Lines have their variables expanded.
	Lines []string
}

// Tools are the programs whose calls are wanted. Each has a function that tells
// whether a call with the given arguments could change anything.
type Tools map[string]func(args []string) bool

// otherTools can change a configuration too.
const otherTools = "pcs crm cibadmin crm_attribute crm_resource crm_standby crm_shadow"

// subcommands returns the words that can follow the name of crm or pcs.
func subcommands(tool string) string {
	switch tool {
	case "crm":
		return "configure config conf resource res node status cluster cib corosync sbd"
	case "pcs":
		return "resource stonith constraint property node cluster tag alert acl status config host quorum qdevice booth pcsd cib"
	}
	return ""
}

// startsArguments reports whether word could be the first argument of a tool.
func startsArguments(tool, word string) bool {
	return len(word) > 1 && (word[0] == '-' || word[0] == '<') || word == `\` || word != "" && isOneOf(word, subcommands(tool))
}

// CalledIn reports whether a line, which may be prose and so cannot be parsed,
// looks as if it runs one of the tools: directly, or through a variable.
func (tools Tools) CalledIn(line string) bool {
	for statement := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|", r) }) {
		words := strings.Fields(statement)
		for len(words) > 0 && (IsAssignment(words[0]) || isOneOf(words[0], "do then else if while until ! { (")) {
			words = words[1:]
		}
		words = words[wrapperLength(words):]
		if len(words) < 2 {
			continue
		}
		program := path.Base(strings.Trim(words[0], `"`))
		for tool := range tools {
			if (program == tool || strings.HasPrefix(program, "$")) && startsArguments(tool, words[1]) {
				return true
			}
		}
	}
	return false
}

// MentionedIn returns the tool of which a command appears anywhere in text, or nothing.
func (tools Tools) MentionedIn(text string) string {
	previous := ""
	for word := range strings.FieldsSeq(text) {
		if tools[previous] != nil && startsArguments(previous, word) {
			return previous
		}
		previous = path.Base(strings.TrimLeft(word, `"'`))
	}
	return ""
}

// IsAssignment reports whether a word would set a variable.
func IsAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && syntax.ValidName(name)
}

// wrapperLength returns how many leading words belong to sudo, or to another
// program that only runs the rest.
func wrapperLength(words []string) int {
	n := 0
	for n < len(words) && isOneOf(path.Base(words[n]), "sudo env command exec time timeout nice nohup") {
		wrapper := path.Base(words[n])
		if wrapper == "command" && slices.Contains(words, "-v") {
			break // which only asks whether there is such a program
		}
		for n++; n < len(words) && (strings.HasPrefix(words[n], "-") || IsAssignment(words[n])); n++ {
			if isOneOf(words[n], "-u -g -h -p -C -D -r -t -T -U --user --group") || wrapper == "nice" && words[n] == "-n" {
				n++
			}
		}
		if wrapper == "timeout" {
			n++ // its duration
		}
	}
	return min(n, len(words))
}
