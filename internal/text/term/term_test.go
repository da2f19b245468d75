package term_test

import (
	"testing"

	"github.com/pacesim/pacesim/internal/text/term"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "",
		"db:0\t(a \"b\" \\)": "db:0\t(a \"b\" \\)",
		"nœud-東京 \ufffd":     "nœud-東京 \ufffd",
		"\x1b[2Jgone":        `\x1b[2Jgone`,
		"é\r\nnext":          `é\r\nnext`,
		"\u009b1m\x7f":       `\u009b1m\x7f`,
		"a\u202eb\x9b":       `a\u202eb\x9b`,
	} {
		if got := term.Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}
