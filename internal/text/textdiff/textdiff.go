// Package textdiff compares texts line by line.
package textdiff

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Mark says which of the two texts have a line.
type Mark byte

// The marks, as a unified diff shows them.
const (
	Kept    Mark = ' '
	Removed Mark = '-'
	Added   Mark = '+'
)

// Line is a line of either text, or of both.
type Line struct {
	Mark Mark
	Text string
}

// Lines returns the lines of both lists, in an order that suits both.
func Lines(before, after []string) []Line { return compare(before, after, 0) }

// compare settles for a longer answer once its patience, if not zero, runs out.
func compare(before, after []string, patience time.Duration) []Line {
	// The library compares characters, so each distinct line becomes one.
	const first = 0xE000 // above the surrogates, which a string cannot hold
	codes := map[string]rune{}
	encode := func(lines []string) []rune {
		runes := make([]rune, len(lines))
		for i, line := range lines {
			if codes[line] == 0 {
				codes[line] = first + rune(len(codes))
			}
			runes[i] = codes[line]
		}
		return runes
	}
	a, b := encode(before), encode(after)
	if first+len(codes) > utf8.MaxRune {
		return append(marked(Removed, before), marked(Added, after)...)
	}
	var lines []Line
	differ := diffmatchpatch.New()
	differ.DiffTimeout = patience
	for _, run := range differ.DiffMainRunes(a, b, false) {
		switch n := utf8.RuneCountInString(run.Text); run.Type {
		case diffmatchpatch.DiffDelete:
			lines, before = append(lines, marked(Removed, before[:n])...), before[n:]
		case diffmatchpatch.DiffInsert:
			lines, after = append(lines, marked(Added, after[:n])...), after[n:]
		default:
			lines, before, after = append(lines, marked(Kept, before[:n])...), before[n:], after[n:]
		}
	}
	return lines
}

func marked(mark Mark, texts []string) []Line {
	lines := make([]Line, len(texts))
	for i, text := range texts {
		lines[i] = Line{mark, text}
	}
	return lines
}

// Unified returns the lines that differ, with three lines around them, and the
// number that each such passage has in before. It is empty for equal texts.
func Unified(before, after string) string {
	const context = 3
	if before == after {
		return ""
	}
	lines := compare(slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after)), time.Second)
	var out strings.Builder
	number, shown := 1, false
	for i, line := range lines {
		near := lines[max(i-context, 0):min(i+context+1, len(lines))]
		show := slices.ContainsFunc(near, func(l Line) bool { return l.Mark != Kept })
		if show && !shown {
			fmt.Fprintf(&out, "@@ line %d @@\n", number)
		}
		shown = show
		if show {
			out.WriteString(string(line.Mark) + line.Text)
			if !strings.HasSuffix(line.Text, "\n") {
				out.WriteString("\n\\ no newline at the end\n")
			}
		}
		if line.Mark != Added {
			number++
		}
	}
	return out.String()
}
