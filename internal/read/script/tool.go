package script

import (
	"path"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// otherTools can change a configuration too.
const otherTools = "pcs crm cibadmin crm_attribute crm_resource crm_standby crm_shadow"

// lowLevelTools are Pacemaker's own, which take flags and no subcommand.
const lowLevelTools = "cibadmin crm_attribute crm_resource crm_standby crm_shadow crm_master crm_failcount crm_ticket attrd_updater stonith_admin crm_mon crm_simulate crm_verify"

// subcommands returns the words that can follow the name of crm or pcs.
func subcommands(tool string) string {
	switch tool {
	case "crm":
		return "configure config conf resource res node status cluster cib corosync sbd maintenance site script"
	case "pcs":
		return "resource stonith constraint property node cluster tag alert acl status config host quorum qdevice booth pcsd cib"
	}
	return ""
}

// startsArguments reports whether word could be the first argument of a tool.
func startsArguments(tool, word string) bool {
	return len(word) > 1 && (word[0] == '-' || word[0] == '<') || word == `\` || word != "" && pasted.IsOneOf(word, subcommands(tool))
}

// CalledIn reports whether a line, which may be prose and so cannot be parsed,
// looks as if it runs one of the tools: directly, or through a variable.
func (tools Tools) CalledIn(line string) bool {
	for statement := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|", r) }) {
		words := strings.Fields(statement)
		for len(words) > 0 && (IsAssignment(words[0]) || pasted.IsOneOf(words[0], "do then else if while until ! { (")) {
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

// changeIn reports whether any of the tools' commands that appear in a text is more than a query.
func (tools Tools) changeIn(text string) bool {
	for statement := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		words := looseWords(statement)
		i := slices.IndexFunc(words, func(word string) bool { return tools[path.Base(word)] != nil })
		if i >= 0 && tools[path.Base(words[i])](words[i+1:]) {
			return true
		}
	}
	return false
}

// looseWords returns those of a text that another shell is going to read, without their quotes.
func looseWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n;&|\"'`()", r) })
}

// Invoked returns the cluster's tool that a line of any text begins by running, if it
// does, and the line from the tool's name on. A variable is taken to stand for pcs.
func Invoked(line string) (tool, command string) {
	words := strings.Fields(line)
	wrapper := wrapperLength(words)
	if wrapper == len(words) {
		return "", ""
	}
	for _, word := range words[:wrapper+1] {
		_, line, _ = strings.Cut(line, word)
	}
	program, first := path.Base(words[wrapper]), firstField(line)
	switch {
	case strings.HasPrefix(strings.TrimPrefix(program, `"`), "$") && pasted.IsOneOf(first, "resource stonith constraint property"):
		tool = "pcs"
	case pasted.IsOneOf(program, "pcs crm") && startsArguments(program, first), pasted.IsOneOf(program, lowLevelTools) && (first == "" || first[0] == '-'):
		tool = program
	}
	return tool, program + line
}

// wrapperLength returns how many leading words belong to sudo, or to another
// program that only runs the rest.
func wrapperLength(words []string) int {
	n := 0
	for n < len(words) && pasted.IsOneOf(path.Base(words[n]), "sudo env command exec time timeout nice nohup") {
		wrapper := path.Base(words[n])
		if wrapper == "command" && slices.Contains(words, "-v") {
			break // which only asks whether there is such a program
		}
		for n++; n < len(words) && (strings.HasPrefix(words[n], "-") || IsAssignment(words[n])); n++ {
			if pasted.IsOneOf(words[n], "-u -g -h -p -C -D -r -t -T -U --user --group") || wrapper == "nice" && words[n] == "-n" {
				n++
			}
		}
		if wrapper == "timeout" {
			n++ // its duration
		}
	}
	return min(n, len(words))
}
