package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func runConvert(input string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = Main(append([]string{"pacesim", "convert"}, args...), strings.NewReader(input), &out, &errs)
	return out.String(), errs.String(), status
}

func TestConvertThroughEveryFormat(t *testing.T) {
	text := "# nodes: n1 n2\npcs resource create ip IPaddr2 ip=192.0.2.1 --group web\npcs constraint location web prefers n2=50\n"
	for _, step := range []struct{ to, want string }{
		{"json", `"id": "location-web-n2-50"`},
		{"crm", "location location-web-n2-50 web 50: n2"},
		{"xml", `value="192.0.2.1"`},
	} {
		stdout, stderr, status := runConvert(text, "-", "--to", step.to)
		if status != 0 || stderr != "" || !strings.Contains(stdout, step.want) || strings.Contains(stdout, "node_state") {
			t.Fatalf("to %s: got status %d, errors %q, output:\n%s", step.to, status, stderr, stdout)
		}
		text = stdout
	}
}

func TestConvertReportsWhatIsLost(t *testing.T) {
	const xml = `<cib validate-with="pacemaker-4.0" admin_epoch="0" epoch="1" num_updates="0"><configuration>
<crm_config/><nodes><node id="1" uname="n1"/></nodes><resources/><constraints/>
<acls><acl_role id="reader"/></acls><alerts><alert id="log" path="/bin/true"/></alerts>
</configuration><status><node_state id="1" uname="n1"/></status></cib>`
	for to, lost := range map[string][]string{"xml": nil, "json": {"acls", "alerts"}, "crm": {"acls", "alerts", "status"}} {
		_, stderr, status := runConvert(xml, "-", "--to", to)
		if status != 0 || strings.Count(stderr, "\n") != len(lost) {
			t.Errorf("to %s: got status %d, errors %q", to, status, stderr)
		}
		for _, part := range lost {
			if !strings.Contains(strings.ToLower(stderr), part) {
				t.Errorf("to %s: %q does not mention the %s", to, stderr, part)
			}
		}
	}
}

func TestConvertWritesNoInvalidXML(t *testing.T) {
	const dangling = `{"format_version": 1, "constraints": [{"order": {"first": "absent", "then": "gone"}}]}`
	if stdout, stderr, status := runConvert(dangling, "-", "--to", "xml"); status != cannotRun || stdout != "" || !strings.Contains(stderr, "absent") {
		t.Errorf("got status %d, output %q, errors %q", status, stdout, stderr)
	}
}

func TestConvertToFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.json")
	if stdout, stderr, status := runConvert("node n1\n", "-", "--to=json", "-o", path); status != 0 || stdout != "" {
		t.Fatalf("got status %d, output %q, errors %q", status, stdout, stderr)
	}
	for _, test := range []struct{ args, want string }{
		{"- --to json --from pcs", "has no pcs commands"},
		{"- --to pcs", "the formats are xml, crm, json"},
		{"-", "--to xml"},
		{"--to xml", "one file"},
	} {
		_, stderr, status := runConvert("node n2\n", append(strings.Fields(test.args), "-o", path)...)
		if status != cannotRun || !strings.Contains(stderr, test.want) {
			t.Errorf("%s: got status %d, errors %q", test.args, status, stderr)
		}
	}
	if saved, err := os.ReadFile(path); err != nil || !strings.Contains(string(saved), `"name": "n1"`) {
		t.Errorf("got %s, %v", saved, err)
	}
}
