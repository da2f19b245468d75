package script

import (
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

// IsAssignment reports whether a word would set a variable.
func IsAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && syntax.ValidName(name)
}
