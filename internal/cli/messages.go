package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/model"
)

// printError writes err to standard error, with the line at fault if a reader
// named one.
func printError(cmd *cobra.Command, err error) {
	err = secret.Error(err)
	text := err.Error()
	if text == "" {
		return
	}
	w := cmd.ErrOrStderr()
	prefix := cmd.Root().Name() + ": "
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		fmt.Fprintln(w, prefix+term.Safe(line))
		prefix = ""
	}
	if read, ok := errors.AsType[*model.ReadError](err); ok && read.Excerpt != "" {
		fmt.Fprint(w, excerpt(read.Excerpt, read.Column))
	}
}

// excerpt shows a line with a caret under the given column, if that is in it.
// Of a long line it shows the part around the caret.
func excerpt(line string, column int) string {
	const indent, reach = "    ", 60
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	pointed := 1 <= column && column <= len(runes)+1
	at := 0
	if pointed {
		at = column - 1
	}
	start := max(at-reach, 0)
	end := min(start+2*reach, len(runes))
	before, after := term.Safe(string(runes[start:at])), term.Safe(string(runes[at:end]))
	if start > 0 {
		before = "..." + before
	}
	if end < len(runes) {
		after += "..."
	}
	text := indent + before + after + "\n"
	if pointed {
		text += indent + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^\n"
	}
	return text
}

// printWarnings writes a line for each warning to standard error. Old forms
// that still work are too common to mention unless verbose is set.
func printWarnings(cmd *cobra.Command, warnings []model.Warning, verbose bool) {
	w := bufio.NewWriter(cmd.ErrOrStderr())
	for _, warning := range warnings {
		if verbose || warning.Kind != model.Deprecated {
			fmt.Fprintf(w, "%s: warning: %s\n", cmd.Root().Name(), term.Safe(secret.Text(warning.String())))
		}
	}
	_ = w.Flush() // there is nowhere left to report a failure
}

// warnf writes a warning about the command line to standard error.
func warnf(cmd *cobra.Command, format string, args ...any) {
	printWarnings(cmd, []model.Warning{{Kind: model.Ignored, Message: fmt.Sprintf(format, args...)}}, false)
}

// writeAssumptions ends an answer with what it rests on.
func writeAssumptions(w io.Writer, assumptions []string) error {
	if len(assumptions) == 0 {
		return nil
	}
	style := term.StyleFor(w)
	text := "\n" + style.Dim("Assuming that:") + "\n"
	for _, assumption := range assumptions {
		text += "  " + style.Dim(assumption) + "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}
