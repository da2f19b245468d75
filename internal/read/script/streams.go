package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// streams says where a command's input comes from, and where its output goes.
type streams struct {
	// fed says that it has an input, and piped that this is another command's output.
	fed, piped bool
	input      *Passage
	diverted   bool
	savedAs    string
	// printed, if there is a pipe to read it, gets what the command is known to print.
	printed **Passage
}

func (sh *Shell) redirect(redirects []*syntax.Redirect) {
	for _, r := range redirects {
		target := sh.literal(r.Word).Text
		switch {
		case r.N != nil && r.N.Value != "0" && r.N.Value != "1":
		case r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc:
			sh.fed, sh.input = true, sh.hereDocument(r, target)
		case r.Op == syntax.WordHdoc:
			sh.fed, sh.input = true, sh.passageOf(target, sh.at(r.Word.Pos()))
		case r.Op == syntax.RdrIn:
			sh.fed, sh.input = target != "/dev/null", sh.files[target]
		case r.Op != syntax.DplOut && r.Op != syntax.DplIn:
			sh.diverted, sh.savedAs = true, target
			delete(sh.files, target)
			if r.Op == syntax.AppOut || r.Op == syntax.AppAll {
				sh.savedAs = "" // the file now has more than this
			}
		}
	}
}

// hereDocument expands each line by itself, so that it keeps its number.
func (sh *Shell) hereDocument(r *syntax.Redirect, delimiter string) *Passage {
	if r.Hdoc == nil {
		return &Passage{}
	}
	body := &Passage{From: sh.at(r.Hdoc.Pos()).Line() - 1}
	expands := r.Word.Lit() == delimiter
	for i := body.From; i < sh.next && strings.TrimSpace(sh.Lines[i].Text) != delimiter; i++ {
		text := sh.Lines[i].Text
		sh.charge(len(text), At(i+1, 0))
		if expands && strings.ContainsAny(text, "$`") && !IsComment(text) {
			text = sh.expandLine(i)
		}
		body.Lines = append(body.Lines, text)
	}
	return body
}

// passageOf returns a word as a passage, if its lines are also lines of the text.
func (sh *Shell) passageOf(text string, at Place) *Passage {
	p := &Passage{From: at.Line() - 1, Lines: strings.Split(text, "\n")}
	if p.From+len(p.Lines) > sh.next || strings.Contains(text, `\n`) {
		return nil
	}
	return p
}

func (sh *Shell) passage(lines Span) *Passage {
	p := &Passage{From: lines.From}
	for _, line := range sh.Lines[lines.From:lines.To] {
		p.Lines = append(p.Lines, line.Text)
	}
	return p
}

func (sh *Shell) pipeline(cmd *syntax.BinaryCmd) status {
	outer := sh.streams
	var printed *Passage
	reader, _ := cmd.Y.Cmd.(*syntax.CallExpr)
	isPager := reader != nil && len(reader.Args) > 0 && pasted.IsOneOf(reader.Args[0].Lit(), "cat less more tee")
	sh.diverted, sh.savedAs, sh.printed = sh.diverted || !isPager, "", &printed
	sh.asked = false
	sh.statement(cmd.X)
	sh.leaving = noJump // each side has a shell of its own

	sh.streams = outer
	sh.fed, sh.piped, sh.input = true, true, printed
	result := sh.statement(cmd.Y)
	sh.streams, sh.leaving = outer, noJump
	return result
}

// editors show a file, so that a transcript has its text after them.
const editors = "cat vi vim nano less more"

// move follows the programs by which a text gets into a file or a pipe.
func (sh *Shell) move(name string, args []Word) {
	files := slices.DeleteFunc(Texts(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	var text *Passage
	switch {
	case name == "echo" && len(args) > 0 && !slices.ContainsFunc(args, func(w Word) bool { return w.Unknown != "" }):
		text = sh.passageOf(strings.Join(files, " "), args[0].At)
	case name == "tee" && len(args) == 1 && len(files) == 1:
		text = sh.input
		sh.files[files[0]] = text
	case name == "cat" && len(files) == 0:
		text = sh.input
	case name == "cat" && len(files) == 1 && sh.diverted:
		text = sh.files[files[0]]
	case pasted.IsOneOf(name, editors) && len(files) == 1:
		sh.edited = files[0]
		delete(sh.files, sh.edited)
	case !pasted.IsOneOf(name, "echo grep ls chmod chown"):
		for _, file := range files {
			delete(sh.files, file) // which it may have changed
		}
	}
	switch {
	case sh.doubt != 0:
	case sh.savedAs != "":
		sh.files[sh.savedAs] = text
	case sh.printed != nil:
		*sh.printed = text
	}
}
