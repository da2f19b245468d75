package conformance

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/golden"
)

// A scenario in testdata says in a comment which behaviour it holds. Then comes a
// configuration in the crm shell's syntax, whose nodes have just come online, and
// then commands, each followed by its output. These change the cluster:
//
//	$ settle [FLAG...]                 runs transitions until nothing is left to do
//	$ crm ...                          edits the configuration
//	$ attribute NODE NAME=VALUE...     sets transient node attributes
//	$ record NODE RESOURCE OPERATION [interval=MS] [rc=N] [expected=N] [status=N] [peer=NODE]
//	                                   adds to the history, a second after all before
//	$ edit NODE[/ID] NAME=VALUE...     sets XML attributes of a node's state, of an
//	                                   element in that, or of the "cib"
//
// These show what a program makes of it, and may end in "| grep PATTERN":
//
//	$ crm_simulate FLAG...   its report, without the status that it starts from
//	$ status [FLAG...]       only that status
//	$ graph [FLAG...]        the summary, and each action with what it waits for
//	$ details [FLAG...]      all that the graph says of each action
//
// To add one, write its commands and let Pacemaker fill in the output:
//
//	PACESIM_UPDATE=1 PACESIM_REFERENCE=crm_simulate go test -run ScenariosOnReference/FOLDER/NAME

func TestScenarios(t *testing.T) { playAll(t, Pacesim) }

func TestScenariosOnReference(t *testing.T) { playAll(t, referenceProgram(t)) }

func playAll(t *testing.T, program Program) {
	paths, err := filepath.Glob("testdata/*/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios (error %v)", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".txt")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			golden.Text(t, path, play(t, program, contents(t, path)))
		})
	}
}

// play returns a scenario with the output that a program gives.
func play(t testing.TB, program Program, scenario string) string {
	steps := strings.Split(strings.ReplaceAll(scenario, "\r\n", "\n"), "\n$ ")
	s := newStage(t, program, steps[0])
	for i := 1; i < len(steps); i++ {
		line, _, _ := strings.Cut(steps[i], "\n")
		command, pattern, filtered := strings.Cut(line, " | grep ")
		output := s.do(command)
		if filtered {
			output = grep(t, pattern, output)
		}
		steps[i] = strings.Join(append([]string{line}, output...), "\n")
		if len(output) > 0 || i == len(steps)-1 {
			steps[i] += "\n"
		}
	}
	return strings.Join(steps, "\n$ ")
}

func grep(t testing.TB, pattern string, lines []string) []string {
	wanted, err := regexp.Compile(strings.Trim(pattern, "'"))
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return !wanted.MatchString(line) })
}
