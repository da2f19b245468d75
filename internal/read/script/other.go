package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// checkOther tells of a call that hides something meant for the cluster.
func (sh *Shell) checkOther(stmt *syntax.Stmt, words []Word) {
	program, args := words[0], Texts(words[1:])
	name, line := path.Base(program.Text), program.At.Line()
	text := sh.textOf(stmt)
	if sh.input != nil {
		text += "\n" + strings.Join(sh.input.Lines, "\n")
	}
	if sh.Existing {
		if harm := harmIn(Texts(words), text); harm != "" {
			sh.miss(program.At, "what %s does to the cluster is not followed", harm)
		}
	}
	if pasted.IsOneOf(name, "echo printf logger cat tee") && !strings.Contains(sh.textOf(stmt), "\n") || pasted.IsOneOf(name, "cat tee") {
		return
	}
	for _, w := range words {
		if _, swallowed, _ := strings.Cut(w.Text, "\n"); sh.tools.MentionedIn(swallowed) != "" && !pasted.IsOneOf(name, "echo printf ssh "+shells) {
			sh.failf(w.At, `a quote opened here runs over commands: close it or, if this line is prose, start it with "#"`)
		}
	}
	if pasted.IsOneOf(name, "op meta params operations rule") && line > sh.typed.From+1 {
		sh.failf(program.At, "this looks like the rest of a command; %s", WrapAdvice)
	}
	for tool := range sh.tools {
		if len(args) < 2 || !startsArguments(tool, args[0]) || !slices.ContainsFunc(args, isConfigurationNoun) {
			continue
		}
		if program.Unknown != "" {
			sh.failf(program.At, "%s", program.advice)
		} else if isSlipFor(tool, name) {
			sh.failf(program.At, "unknown program %q (did you mean %q?)", name, tool)
		}
	}
	switch tool := sh.tools.MentionedIn(text); {
	case pasted.IsOneOf(name, "echo printf"):
	case tool != "" && !sh.tools.changeIn(text):
		sh.Warnf(model.Ignored, line, "the %s command given to %q is ignored", tool, name)
	case tool != "":
		sh.miss(program.At, "the %s command given to %q is ignored", tool, name)
	case pasted.IsOneOf(name, otherTools) && !slices.ContainsFunc(args, isQuery):
		sh.miss(program.At, "%s is ignored, though it can change the configuration", name)
	case pasted.IsOneOf(name, "source . "+shells) && len(args) > 0:
		sh.miss(program.At, "%.60q is not read, so any commands in it are missing", args[len(args)-1])
	case pasted.IsOneOf(name, "eval "+shells), strings.HasSuffix(name, ".sh"):
		sh.miss(program.At, "what %s runs is not followed, so any commands in it are missing", name)
	}
}

// miss tells of something that may change the cluster, and is not followed. What the rest
// does to a running cluster would then be a false assurance, so that is an error.
func (sh *Shell) miss(at Place, format string, args ...any) {
	if sh.Existing {
		sh.failf(at, format+`; give it as plain commands of the cluster, or start the line with "#"`, args...)
		return
	}
	sh.Warnf(model.Ignored, at.Line(), format, args...)
	sh.Assumef(model.AssumedConfiguration, nil, "line %d, which is not followed, changes nothing in the cluster", at.Line())
}

// harmIn names the means by which a call takes a node or its daemons down, if it does.
func harmIn(words []string, text string) string {
	if strings.Contains(text, "/proc/sysrq-trigger") {
		return "sysrq-trigger"
	}
	programs := words[:1]
	if pasted.IsOneOf(path.Base(words[0]), "ssh "+shells) {
		words = looseWords(text)
		programs = words
	}
	has := func(names string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return pasted.IsOneOf(word, names) })
	}
	harmful := map[string]bool{
		"reboot shutdown poweroff halt": true,
		"init telinit":                  has("0 6"),
		"killall pkill":                 slices.ContainsFunc(words, IsDaemon),
		"service":                       slices.ContainsFunc(words, IsDaemon) && has("stop restart"),
		"crm_node":                      has("-R --remove"),
		"corosync-cfgtool":              has("-H -k"),
	}
	for _, program := range programs {
		for names, isHarmful := range harmful {
			if name := path.Base(program); isHarmful && pasted.IsOneOf(name, names) {
				return name
			}
		}
	}
	return ""
}

// IsDaemon reports whether a word names a program or a unit of the cluster's software.
func IsDaemon(word string) bool {
	return strings.HasPrefix(word, "pacemaker") || strings.HasPrefix(word, "corosync")
}

const shells = "sh bash ksh zsh dash"

func isSlipFor(tool, name string) bool {
	swapped := len(tool) == 3 && name == tool[:1]+tool[2:]+tool[1:2]
	return swapped || len(name) > 2 && len(tool) == 3 && suggest.Hint(name, []string{tool}) != ""
}

func isConfigurationNoun(word string) bool {
	return pasted.IsOneOf(word, "resource stonith constraint property node tag cluster configure")
}

func isQuery(word string) bool {
	return pasted.IsOneOf(word, "-Q --query -G -L --list -W --locate --get-parameter status show")
}
