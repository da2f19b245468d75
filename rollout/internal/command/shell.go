package command

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unknownWord stands for what only the shell could fill in.
const unknownWord = "\uFFFC"

// maxLine is the length of the longest script that is read, and maxCommands the most
// that are followed in one.
const (
	maxLine     = 64 << 10
	maxCommands = 1000
)

// Parse returns what a shell script does to the cluster, if every command in it runs.
func (s Scripts) Parse(script string) []Command {
	switch {
	case !s.mayConcern(script):
		return nil
	case len(script) > maxLine:
		return other("a script that is too long to read")
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil { // The module "command" needs no valid shell.
		return s.program(strings.Fields(script))
	}
	return s.commandsIn(file, errexit.MatchString(script))
}

func (s Scripts) commandsIn(file *syntax.File, exitsOnError bool) []Command {
	var commands []Command
	for i, statement := range file.Stmts {
		// The shell goes on after a failure, unless it is told not to.
		goesOn := i < len(file.Stmts)-1 && !exitsOnError
		var fallback syntax.Pos // of the last "||" so far
		for node := range syntax.Preorder(statement) {
			if or, ok := node.(*syntax.BinaryCmd); ok && or.Op == syntax.OrStmt && !fallback.After(or.OpPos) {
				fallback = or.OpPos
			}
			if call, ok := node.(*syntax.CallExpr); ok {
				for _, c := range s.program(arguments(call)) {
					c.Tolerated = c.Tolerated || c.Careful && (goesOn || fallback.After(call.Pos()))
					commands = append(commands, c)
				}
			}
			if len(commands) > maxCommands {
				return other("a script with too many commands to follow")
			}
		}
	}
	return commands
}

var errexit = regexp.MustCompile(`\bset\s+(-\w*e|-o\s+errexit)`)

func arguments(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = text(word.Parts)
	}
	return words
}

// mayConcern spares the parser nearly every script of a large project.
func (s Scripts) mayConcern(script string) bool {
	for name := range s {
		if strings.Contains(script, name) {
			return true
		}
	}
	return slices.ContainsFunc(telltales, func(word string) bool { return strings.Contains(script, word) })
}

var telltales = []string{
	"pcs", "crm", "pacemaker", "corosync", "cibadmin", "reboot", "shutdown", "poweroff", "halt", "kexec", "init 6",
	" cluster ", " node ", " resource ",
}

// ownNode stands for the name of the node that runs a command.
const ownNode = "\x00"

func text(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(part.Value)
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(text(part.Parts))
		default:
			word.WriteString(expansion(part))
		}
	}
	return word.String()
}

// expansion knows the ways in which a script asks for its own node's name.
func expansion(part syntax.WordPart) string {
	if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil && p.Param.Value == "HOSTNAME" {
		return ownNode
	}
	if s, ok := part.(*syntax.CmdSubst); ok && len(s.Stmts) == 1 {
		call, ok := s.Stmts[0].Cmd.(*syntax.CallExpr)
		if ok && len(call.Args) > 0 && slices.Contains([]string{"hostname", "uname", "crm_node"}, path.Base(call.Args[0].Lit())) {
			return ownNode
		}
	}
	return unknownWord
}
