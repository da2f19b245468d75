package command

import (
	"path"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Scripts tells what the files that a project puts on its hosts do to the cluster if they
// are run. They go by the last parts of their names, and those that do nothing are left out.
type Scripts map[string][]Command

// maxNesting is how deep scripts that run each other are followed.
const maxNesting = 4

// ReadScripts takes the texts that each name may have.
func ReadScripts(texts map[string][]string) Scripts {
	var known Scripts
	for range maxNesting {
		next := Scripts{}
		for name, choices := range texts {
			variants := make([][]Command, len(choices))
			for i, text := range choices {
				variants[i] = known.file(name, text)
			}
			if commands := Agreed(variants); len(commands) > 0 {
				next[name] = commands
			}
		}
		if len(next) == 0 {
			break
		}
		known = next
	}
	return known
}

var otherLanguage = regexp.MustCompile(`^#!.*(python|perl|ruby)`)

// file returns what a script does. Unlike a task's own few lines, it may do one thing or
// another according to its arguments, and so is followed only where it has no choice.
func (s Scripts) file(name, text string) []Command {
	if !s.mayConcern(text) {
		return nil
	}
	unclear := other("the script " + name)
	if len(text) > maxLine || otherLanguage.MatchString(text) || path.Ext(name) == ".py" || path.Ext(name) == ".pl" {
		return unclear
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return unclear
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.CaseClause, *syntax.FuncDecl, *syntax.ForClause, *syntax.WhileClause:
			if s.hasCommands(node) {
				return unclear
			}
		}
	}
	return s.commandsIn(file, errexit.MatchString(text))
}

func (s Scripts) hasCommands(root syntax.Node) bool {
	for node := range syntax.Preorder(root) {
		if call, ok := node.(*syntax.CallExpr); ok && len(s.program(arguments(call))) > 0 {
			return true
		}
	}
	return false
}
