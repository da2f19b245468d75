package cli

import (
	"errors"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/model"
)

func TestMessagesOnStandardError(t *testing.T) {
	var out strings.Builder
	cmd := &cobra.Command{Use: "pacesim"}
	cmd.SetErr(&out)
	printError(cmd, &model.ReadError{
		Position: model.Position{File: "a.xml", Line: 2}, Column: 5, Excerpt: "\té\x1b <", Err: errors.New("bad"),
	})
	printWarnings(cmd, []model.Warning{
		{Kind: model.Deprecated, Message: "old"}, {Kind: model.Ignored, Element: "a\nb", Message: "unused"},
	}, false)
	want := `pacesim: a.xml:2:5: bad
     é\x1b <
           ^
pacesim: warning: a\nb: unused
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestExcerptOfLongLine(t *testing.T) {
	side := strings.Repeat("x", 500)
	line, caret, _ := strings.Cut(excerpt(side+"!"+side, 501), "\n")
	if len(line) > 140 || strings.Index(line, "!") != strings.Index(caret, "^") {
		t.Errorf("got\n%s\n%s", line, caret)
	}
}
