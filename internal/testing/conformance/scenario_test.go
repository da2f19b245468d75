package conformance

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/golden"
	"github.com/pacesim/pacesim/model"
)

// A scenario in testdata is a configuration in the crm shell's syntax, whose
// nodes have just come online, and then commands, each followed by its output:
//
//	$ settle             runs transitions until there is nothing left to do
//	$ crm ...            edits the configuration
//	$ crm_simulate ...   shows its report, without the status that it starts from
//
// To add one, write its commands and let Pacemaker fill in the output:
//
//	PACESIM_UPDATE=1 PACESIM_REFERENCE=crm_simulate go test -run ScenariosOnReference

func TestScenarios(t *testing.T) { playAll(t, Pacesim) }

func TestScenariosOnReference(t *testing.T) { playAll(t, referenceProgram(t)) }

func playAll(t *testing.T, program Program) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios (error %v)", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			t.Parallel()
			golden.Text(t, path, play(t, program, contents(t, path)))
		})
	}
}

// play returns a scenario with the output that a program gives.
func play(t *testing.T, program Program, scenario string) string {
	steps := strings.Split(strings.ReplaceAll(scenario, "\r\n", "\n"), "\n$ ")
	s := stage{t: t, program: program, file: filepath.Join(t.TempDir(), "cib.xml"), script: "configure\n" + steps[0]}
	s.configure(nil)
	for i := 1; i < len(steps); i++ {
		command, _, _ := strings.Cut(steps[i], "\n")
		steps[i] = command
		switch words := strings.Fields(command); words[0] {
		case "settle":
			s.settle()
		case "crm":
			s.script += command + "\n"
			s.configure(s.status())
		case "crm_simulate":
			steps[i] += "\n" + s.simulate(words[1:]...)
		default:
			t.Fatalf("%q is not a command", command)
		}
	}
	return strings.Join(steps, "\n$ ")
}

// stage is the cluster of a scenario, which is kept in a file.
type stage struct {
	t            *testing.T
	program      Program
	file, script string
}

// configure saves the script's configuration with a status, or with a new one.
func (s *stage) configure(status *model.Status) {
	cluster, err := crmsh.Parse("scenario", s.script)
	if err != nil {
		s.t.Fatal(err)
	}
	if status == nil {
		status = &model.Status{Quorum: true}
		for _, n := range cluster.Nodes {
			status.Nodes = append(status.Nodes, model.NodeState{
				ID: cmp.Or(n.ID, n.Name), Name: n.Name,
				Member: "true", Controller: "online", Join: model.JoinMember, Expected: model.JoinMember,
			})
		}
	}
	cluster.Status = status
	var document bytes.Buffer
	if err := cmp.Or(cib.Write(&document, cluster), os.WriteFile(s.file, document.Bytes(), 0o600)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) status() *model.Status {
	cluster, err := cib.ReadFile(s.file)
	if err != nil {
		s.t.Fatal(err)
	}
	return cluster.Status
}

func (s *stage) settle() {
	for range 5 {
		if !strings.Contains(s.simulate("--in-place"), "Resource action") {
			return
		}
	}
	s.t.Fatal("the cluster does not settle")
}

var preamble = regexp.MustCompile(`(?s)^.*?\n(Assignment Scores|Utilization Information|Transition Summary)`)

func (s *stage) simulate(flags ...string) string {
	report := run(s.t, s.program, append(flags, "-x", s.file)...)
	return strings.Join(linesOf(preamble.ReplaceAllString(Clockless(report), "$1")), "")
}

// linesOf returns a text's lines without trailing blanks, which editors remove.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(volatile.ReplaceAllString(text, "${1}N")) {
		lines = append(lines, strings.TrimRight(line, " \t\n")+"\n")
	}
	return lines
}
