package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/explain"
)

func runWhy(args string) (stdout, stderr string, status int) {
	const cluster = `node n1
node n2
primitive fence stonith:fence_sbd
primitive web Dummy
primitive db Stateful
clone db-clone db meta promotable=true
location cli-ban-web-on-n1 web -inf: n1
`
	var out, errs strings.Builder
	status = Main(append([]string{"pacesim", "why"}, strings.Fields(args)...), strings.NewReader(cluster), &out, &errs)
	return out.String(), errs.String(), status
}

func TestWhyCommand(t *testing.T) {
	for _, test := range []struct {
		args, stdout, stderr string
		status               int
	}{
		{args: "-", stdout: "nothing to change"},
		{args: "- web", stdout: "web runs on n2 because location cli-ban-web-on-n1"},
		{args: "- web --standby n2", stdout: "pcs constraint delete cli-ban-web-on-n1"},
		{args: "- web --standby n2 --shell crm", stdout: "crm configure delete cli-ban-web-on-n1"},
		{args: "- web --node n1", stdout: "The score of web on n1 is -INFINITY"},
		{args: "- db --promoted --promotion-score db@n2=9", stdout: "db is promoted on n2"},
		{args: "- n2 --node-fail n2", stdout: "n2 will be fenced"},
		{args: "- web --resource-fail web --cannot-start web", stdout: "web failed to start on n2"},
		{args: "- webb", stderr: `did you mean "web"?`, status: cannotRun},
		{args: "- web n1", stderr: "use --node", status: cannotRun},
		{args: "- --promoted", stderr: "ask about a resource", status: cannotRun},
		{args: "- web --shell bash", stderr: "pcs and crm", status: cannotRun},
		{args: "", stderr: "takes a file", status: cannotRun},
	} {
		stdout, stderr, status := runWhy(test.args)
		if status != test.status || !strings.Contains(stdout, test.stdout) || !strings.Contains(stderr, test.stderr) {
			t.Errorf("why %s: status %d\n%s%s", test.args, status, stdout, stderr)
		}
	}
}

func TestWhyJSON(t *testing.T) {
	for args, wantFix := range map[string]bool{"": true, "--no-fix": false} {
		stdout, _, _ := runWhy("- web --node n1 --json " + args)
		var got struct {
			explain.Answer
			Fix *explain.Fix
		}
		if err := json.Unmarshal([]byte(stdout), &got); err != nil {
			t.Fatal(err)
		}
		if got.State != explain.Elsewhere || got.Causes[0].Constraint != "cli-ban-web-on-n1" || (got.Fix != nil) != wantFix {
			t.Errorf("with %q:\n%s", args, stdout)
		}
	}
}

func TestWhyTellsWhatMakesAnAgentFail(t *testing.T) {
	const cluster = `node n1
node n2
primitive fence stonith:fence_sbd
primitive db Stateful
clone db-clone db meta promotable=true
primitive fs Dummy op monitor interval=10s
primitive other Dummy
colocation fs-with-db inf: fs db-clone:Promoted
`
	for args, want := range map[string]bool{"fs --resource-fail fs --cannot-start fs": true, "fs": true, "other": false, "fs --disable fs": false} {
		var out, errs strings.Builder
		Main(append([]string{"pacesim", "why", "-"}, strings.Fields(args)...), strings.NewReader(cluster), &out, &errs)
		if got := strings.Contains(out.String(), "no order makes it wait for the promote"); got != want || out.Len() == 0 {
			t.Errorf("why %s:\n%s%s", args, &out, &errs)
		}
	}
}
