package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryHelpHasAnExample(t *testing.T) {
	root := Command()
	for _, cmd := range append(root.Commands(), root) {
		if cmd.Hidden {
			continue
		}
		var help strings.Builder
		status := Main(strings.Fields(cmd.CommandPath()+" --help"), nil, &help, &help)
		if _, examples, _ := strings.Cut(help.String(), "Examples:\n"); status != 0 || !strings.Contains(cmd.Example, cmd.CommandPath()) || !strings.HasPrefix(examples, cmd.Example) {
			t.Errorf("%s --help shows no example of itself (status %d):\n%s", cmd.CommandPath(), status, &help)
		}
	}
}

func TestVersionCommand(t *testing.T) {
	form := regexp.MustCompile(`^pacesim \S+ go.+ \w+/\w+\n$`)
	for _, word := range []string{"version", "--version"} {
		var out strings.Builder
		if status := Main([]string{"pacesim", word}, nil, &out, &out); status != 0 || !form.MatchString(out.String()) {
			t.Errorf("%s: got status %d and %q", word, status, &out)
		}
	}
}
