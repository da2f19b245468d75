package docs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// command is a prompt in a page, with the output shown under it.
type command struct {
	// line counts from 1, and outputAt is an index into the page's lines.
	line, outputAt int
	indent, script string
	output         []string
}

// consoleBlocks returns the commands of each ```console block.
func consoleBlocks(lines []string) ([][]command, error) {
	var blocks [][]command
	for i := 0; i < len(lines); i++ {
		indent, opens := strings.CutSuffix(lines[i], "```console")
		if !opens || strings.TrimSpace(indent) != "" {
			continue
		}
		var block []command
		for i++; i < len(lines) && lines[i] != indent+"```"; i++ {
			line := strings.TrimPrefix(lines[i], indent)
			if script, prompted := strings.CutPrefix(line, "$ "); prompted {
				block = append(block, command{line: i + 1, outputAt: i + 1, indent: indent, script: script})
				continue
			}
			if len(block) == 0 {
				return nil, fmt.Errorf(`line %d: a console block starts with "$ "`, i+1)
			}
			if c := &block[len(block)-1]; strings.HasSuffix(c.script, `\`) {
				c.script, c.outputAt = c.script+"\n"+line, i+1
			} else {
				c.output = append(c.output, line)
			}
		}
		for j := range block {
			block[j].output = tidy(block[j].output)
		}
		blocks = append(blocks, block)
	}
	return blocks, nil
}

// tidy drops what a reader cannot see: blanks at the end of a line, and blank
// lines at the end.
func tidy(lines []string) []string {
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t")
	}
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// matches reports whether shown is printed, with "..." in place of some lines.
func matches(shown, printed []string) bool {
	gap := slices.IndexFunc(shown, func(line string) bool { return strings.TrimSpace(line) == "..." })
	if gap < 0 {
		return slices.Equal(shown, printed)
	}
	if gap > len(printed) || !slices.Equal(shown[:gap], printed[:gap]) {
		return false
	}
	for resume := gap; resume <= len(printed); resume++ {
		if matches(shown[gap+1:], printed[resume:]) {
			return true
		}
	}
	return false
}

func TestMatches(t *testing.T) {
	for shown, want := range map[string]bool{
		"a b c b": true, "... b": true, "a ...": true, "... b ... b": true, "a b ... c b": true,
		"": false, "a b c": false, "... c": false, "b ...": false, "... c ... a ...": false, "a b c b d ...": false,
	} {
		if got := matches(strings.Fields(shown), strings.Fields("a b c b")); got != want {
			t.Errorf("%q: got %t", shown, got)
		}
	}
}

func TestConsoleBlocks(t *testing.T) {
	page := []string{"```sh", "$ no", "```", "  ```console", `  $ a \`, "    b", "  out ", "", "  $ c", "  ```", "$ no"}
	want := [][]command{{
		{line: 5, outputAt: 6, indent: "  ", script: "a \\\n  b", output: []string{"out"}},
		{line: 9, outputAt: 9, indent: "  ", script: "c"},
	}}
	got, err := consoleBlocks(page)
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(command{})); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestShell(t *testing.T) {
	shell := newShell(t, t.TempDir())
	for _, step := range []struct{ script, want string }{
		{"mkdir a; cd a; echo x > f", ""},
		{"pacesim nonsense 2>/dev/null", ""},
		{"echo $?; cat ../a/f", "2 x"},
	} {
		if got, err := shell.run(t.Context(), step.script); err != nil || strings.Join(got, " ") != step.want {
			t.Errorf("%s: got %q, %v", step.script, got, err)
		}
	}
	if _, err := shell.run(t.Context(), "true | uname"); err == nil {
		t.Error("a program that is not listed was run")
	}
}
