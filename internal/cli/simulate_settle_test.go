package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/whatif"
)

const (
	webExample      = "../../examples/clusters/web.crm"
	databaseExample = "../../examples/clusters/database.crm"
)

// runWords runs a command line in which WEB and DB stand for example clusters.
func runWords(line, stdin string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	line = strings.NewReplacer("WEB", webExample, "DB", databaseExample).Replace(line)
	status = Main(strings.Fields("pacesim "+line), strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

func TestWhatIfCommandLines(t *testing.T) {
	const unfenced = "node a\nnode b\nprimitive x Dummy\n"
	const expiring = "property stonith-enabled=false\nlocation later x rule -inf: #uname eq a and date gt 2030-01-02\n"
	cold, _, _ := runWords("convert WEB --to xml", "")
	warm, _, _ := runWords("convert WEB --to xml --start", "")
	for _, test := range []struct {
		line, stdin    string
		status         int
		stdout, stderr string
	}{
		{"simulate WEB --node-fail node1", "", 0, "Move       apache      ( node1 -> node2 )", "no status in the file, so started"},
		{"simulate WEB -R --node-up node2 -q true", "", 0, "Node node1: UNCLEAN", ""},
		{"simulate WEB -Q --node-fail node1 --then --node-up node1", "", 0, "apache moved (node1 -> node2)", "so started"},
		{"simulate -f a", unfenced + "primitive f stonith:fence_xvm params pcmk_host_list=b", 0, "Fence (reboot) a", "does not show that a cannot be fenced"},
		{"simulate WEB -q false", "", 0, "due to no quorum", ""},
		{"simulate WEB -X", "", exitUsage, "", "would overwrite this crm file"},
		{"simulate WEB --from pcs", "", exitBadInput, "", "web.crm"},
		{"simulate WEB -f nod1", "", cannotRun, "", `did you mean "node1"`},
		{"simulate WEB -F apach_start_0@node1=1", "", cannotRun, "", `did you mean "apache"`},
		{"simulate WEB -g site", "", cannotRun, "", `no ticket "site"`},
		{"simulate WEB --maintenance clustr", "", cannotRun, "", `did you mean "cluster"`},
		{"simulate WEB --maintenance cluster --disable web --settle", "", 0, "Net Change:\n  * None\n", ""},
		{"simulate WEB --time-passes soon", "", exitUsage, "", "a length of time"},
		{"simulate --settle", unfenced + "primitive y Dummy\norder xy x y\norder yx y x\nproperty stonith-enabled=false", 1, "cannot carry out its actions for x and y", ""},
		{"simulate WEB --time-passes 2d", "", 0, "the clock moves on by 48h\n", ""},
		{"simulate WEB --set stonith-enable=false", "", exitUsage, "", `did you mean "stonith-enabled"`},
		{"simulate WEB --set stonith-enabled=flase", "", exitUsage, "", `"flase" is not a value`},
		{"simulate WEB --settle --output-as xml", "", exitUsage, "", "--settle prints text or JSON"},
		{"simulate WEB --settle --set start-failure-is-fatal=false --resource-fail web --cannot-start web", "", 1, "it keeps acting on address\n", ""},
		{"simulate DB", "", 0, "Promoted: [ db", "started the cluster first"},
		{"simulate DB --promotion-score disk@db1=50", "", 0, "Promoted: [ db1 ]", ""},
		{"simulate DB --promotion-score disk@db2=50", "", 0, "Promoted: [ db2 ]", ""},
		{"simulate DB --settle -q false -f db1 -f db2", "", 0, "Blocked:\n  * Stop fence", ""},
		{"simulate - -t 2030-01-01T08:00:00Z --time-passes 2d --settle -Q", unfenced + expiring, 0, "x moved (a -> b)", ""},
		{"simulate WEB --settle -Q --resource-fail web --cannot-start web@node1 --time-passes 1s --cleanup *", "", 0, "moved (node1 -> node2)", ""},
		{"simulate DB --promotion-score disk@db2=9 --settle -q false -f db1 -f witness", "", 0, "postgres stopping (waits to stop on db2)", ""},
		{"simulate -", unfenced, 0, "Stopped", "--set stonith-enabled=false"},
		{"simulate - --set stonith-enabled=false", unfenced, 0, "Started a", ""},
		{"simulate -", "dear list,", exitBadInput, "", "not a cluster"},
		{"simulate -", cold, 0, "UNCLEAN (offline)", ""},
		{"simulate - --start", cold, 0, "Started node1", "started the cluster"},
		{"simulate - --standby node1", warm, 0, "Started node2", ""},
		{"convert DB --to xml --promotion-score disk@db1=5", "", cannotRun, "", "add --start"},
		{"convert WEB --to crm --set symmetric-cluster=false", "", 0, "symmetric-cluster=false", ""},

		{"sweep WEB", "", 0, "None of 2 failures loses a service.", ""},
		{"sweep WEB --two-node=false", "", 1, "because the cluster has no quorum", ""},
		{"sweep WEB --standby node2", "", 1, "Single points of failure: node1\n", ""},
		{"sweep DB --nodes 2 --quorum true", "", 1, "no-disk-on-witness", ""},
		{"sweep DB --nodes 2 --quorum true --require fence", "", 0, "None of 6 failures loses a required service.", ""},
		{"sweep WEB --html -", "", 0, "</html>", ""},
		{"sweep WEB --html WEB", "", cannotRun, "", "would overwrite"},
		{"sweep DB --shard 2/3", "", 0, "None of 1 failure loses", ""},
		{"sweep DB --shard 0/3", "", cannotRun, "", "counts from 1"},
		{"sweep -", cold, 0, "None of 2 failures", "started the cluster first"},
	} {
		stdout, stderr, status := runWords(test.line, test.stdin)
		if status != test.status || !strings.Contains(stdout, test.stdout) || !strings.Contains(stderr, test.stderr) {
			t.Errorf("%s: got status %d, output\n%s\nerrors\n%s", test.line, status, stdout, stderr)
		}
	}
}

func TestSweepAgreesWithSimulate(t *testing.T) {
	decode := func(line string, into any) {
		t.Helper()
		stdout, stderr, _ := runWords(line, "")
		if err := json.Unmarshal([]byte(stdout), into); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, stderr)
		}
	}
	for _, workers := range []string{"1", "5"} {
		var sweep whatif.SweepResult
		decode("sweep DB --nodes 2 --resources --json --workers "+workers, &sweep)
		if len(sweep.Scenarios) != 13 {
			t.Fatalf("there are %d scenarios", len(sweep.Scenarios))
		}
		for _, scenario := range sweep.Scenarios {
			line := strings.TrimPrefix(scenario.Command, "pacesim ") + " --json"
			var settlement whatif.Settlement
			decode(line, &settlement)
			if diff := cmp.Diff(settlement.Effects, scenario.Effects); diff != "" || len(scenario.Effects) == 0 {
				t.Errorf("%s:\n%s", line, diff)
			}
		}
	}
}
