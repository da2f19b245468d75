package term

import (
	"bufio"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
)

// Style colours text, or leaves it alone. The zero value leaves it alone.
type Style struct{ colour bool }

// IsTerminal reports whether w is shown to a person as it is written.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// StyleFor returns a style that colours only a terminal, and honours NO_COLOR.
func StyleFor(w io.Writer) Style {
	return Style{IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

const (
	csi   = "\x1b["
	reset = csi + "0m"
)

// paint also makes the text safe, so users' words cannot colour themselves.
func (s Style) paint(code, text string) string {
	text = Safe(text)
	if !s.colour || text == "" {
		return text
	}
	return csi + code + "m" + text + reset
}

// Bold is for the answer.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim is for what can be skipped.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Bad is for errors and losses.
func (s Style) Bad(text string) string { return s.paint("31", text) }

// Good is for what went well.
func (s Style) Good(text string) string { return s.paint("32", text) }

// Caution is for warnings.
func (s Style) Caution(text string) string { return s.paint("33", text) }

// width counts the characters of text that are seen.
func width(text string) (n int) {
	for {
		plain, rest, coloured := strings.Cut(text, csi)
		n += utf8.RuneCountInString(plain)
		if !coloured {
			return n
		}
		_, text, _ = strings.Cut(rest, "m")
	}
}

// Table writes rows in aligned columns. Unlike text/tabwriter, it does not count
// colours as width. The cells must already be safe.
func Table(w io.Writer, indent string, rows [][]string) error {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(cell))
		}
	}
	out := bufio.NewWriter(w)
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += cell + strings.Repeat(" ", widths[i]-width(cell)+2)
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.Flush()
}
