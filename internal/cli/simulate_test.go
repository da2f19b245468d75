package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/pengine"
)

func TestSimulateCommandLine(t *testing.T) {
	t.Setenv("CIB_file", "")
	for _, test := range []struct {
		line           string
		status         int
		stdout, stderr string
	}{
		{"pacesim", 0, "pacesim help sweep", ""},
		{"pacesim --version", 0, "pacesim ", ""},
		{"pacesim simulat", cannotRun, "", "Did you mean this?\n\tsimulate"},
		{"pacesim simulate --help-all", 0, "--node-fail NODE", ""},
		{"/usr/sbin/crm_simulate -$", 0, "Pacemaker 3.0.0\n", ""},
		{"crm_simulate --bogus", 64, "", "crm_simulate: Unknown option --bogus\n"},
		{"crm_simulate -Sz", 64, "", "crm_simulate: Unknown option -z\n"},
		{"pacesim simulate -Sx", 64, "", "pacesim: Missing argument for -x\n"},
		{"pacesim simulate -N x", 64, "", `"x" is not a value for --repeat`},
		{"pacesim simulate -Xp", 64, "", "--in-place needs a file"},
		{"pacesim simulate --output-as=foo", 105, "", "Error creating output format foo: Unknown output format\n"},
		{"pacesim simulate -S", 65, "", "Could not read input XML: name a file"},
		{"crm_simulate --output-as xml", 65, `<status code="65" message="Invalid data given"/>`, "Could not read input XML"},
	} {
		var stdout, stderr strings.Builder
		status := Main(strings.Fields(test.line), strings.NewReader(""), &stdout, &stderr)
		if status != test.status || !strings.Contains(stdout.String(), test.stdout) || !strings.Contains(stderr.String(), test.stderr) {
			t.Errorf("%s: got status %d, output %q, errors %q", test.line, status, &stdout, &stderr)
		}
	}
}

func TestSimulateFlagsImply(t *testing.T) {
	for _, test := range []struct {
		line   string
		source cibSource
		stage  pengine.Stage
	}{
		{"a.xml -Ac -q true", cibSource{file: "a.xml"}, pengine.ApplyEvents},
		{"-x a.xml -L -q true -f n1", cibSource{live: true}, pengine.ApplyEvents},
		{"-Lp -D out.dot stray", cibSource{file: "-"}, pengine.Schedule},
		{"-sSQx a.xml", cibSource{file: "a.xml"}, pengine.Execute},
		{"-F db_start_0@n1=1", cibSource{}, pengine.Execute},
		{"--json", cibSource{}, pengine.Execute},
		{"--json -R", cibSource{}, pengine.Schedule},
	} {
		var flags simulateFlags
		cmd := &cobra.Command{}
		cmd.SetErr(t.Output())
		flags.register(cmd)
		if err := cmd.ParseFlags(strings.Fields(test.line)); err != nil {
			t.Fatal(err)
		}
		err := flags.resolve(cmd, cmd.Flags().Args())
		if err != nil || flags.source != test.source || flags.lastStage() != test.stage {
			t.Errorf("%s: got %+v, %v", test.line, flags, err)
		}
	}
}
