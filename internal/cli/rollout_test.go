package cli

import (
	"os"
	"strings"
	"testing"
)

func TestRolloutCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	const playbook = "- hosts: \"{{ on | default('all') }}\"\n  gather_facts: no\n  tasks: [{name: 'a:b,c', ping: }]\n"
	if err := os.WriteFile("site.yml", []byte(playbook), 0o600); err != nil {
		t.Fatal(err)
	}
	const cluster = "node x\nnode y\nnode z\nprimitive db Dummy\nproperty stonith-enabled=false\n"
	if err := os.WriteFile("c.crm", []byte(cluster), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		line           string
		status         int
		stdout, stderr string
	}{
		{"site.yml -i x,y --fail x:a:b,c", 0, "would exit with status 2", ""},
		{"site.yml -i x,y -l y --unreachable y:a:b,c --json", 0, `{"format_version":1,"batches":[["y"]],"failed":[],"unreachable":["y"],"exit":4,"ran":{"x":[],"y":["a:b,c"]}}` + "\n", ""},
		{"site.yml -i w,x -i y,z --tolerate 1 --shrinking-batch --json", 0, `"tolerate":[{"play":0,"size":4,"failures":1,"max_fail_percentage":100}]`, ""},
		{"site.yml -i x,y --tolerate 0", 0, "max_fail_percentage: 0\n", ""},
		{"site.yml -i x,y -e on=alll --json", 0, `{"format_version":1,"batches":[],`, `site.yml:1: the inventory has no host or group "alll" (did you mean "all"?)`},
		{"site.yml -i x,y -e on", cannotRun, "", "expected NAME=VALUE"},
		{"site.yml -i x,y --fail x", cannotRun, "", "--fail: expected HOST:TASK"},
		{"site.yml -i x,y --tolerate -1", cannotRun, "", "0 or more"},
		{"site.yml -i absent.ini", cannotRun, "", "absent.ini"},
		{"site.yml", cannotRun, "", "name an inventory"},
		{"-i x,y", cannotRun, "", "name a playbook"},
		{"--cluster c.crm", 0, "everything running is 1.", ""},
		{"--cluster c.crm --serial 2", 1, "loses 1 service: db.", ""},
		{"--cluster c.crm --serial 2 --extra-votes 2", 0, "x, y: 3 of 5 votes, quorum", ""},
		{"--cluster c.crm --fail x", 0, "The run stops after batch 1", ""},
		{"site.yml --cluster c.crm --json", 1, `"lost":["db"],"left_out":[],"largest_serial":1}`, ""},
		{"site.yml -i z,y --cluster c.crm --serial 1 --play 1", 0, "these nodes are not upgraded: x", ""},
		{"site.yml --cluster c.crm --play 2", cannotRun, "", "there is no play 2"},
		{"site.yml --cluster c.crm -e on=db", cannotRun, "", `no host or group "db"`},
		{"--cluster c.crm --fail X", cannotRun, "", `did you mean "x"?`},
		{"--cluster c.crm --serial 0", cannotRun, "", "at least 1"},
		{"--cluster c.crm --serial two", cannotRun, "", "a whole number"},
		{"site.yml -i x,y -t up --skip-tags=a,b -bK -vvv -u root --vault-password-file absent --json", 0, `"ran":{"x":[],"y":[]}`, ""},
		{"site.yml site.yml --inventory-file x, --json", 0, `"batches":[["x"],["x"]]`, ""},
		{"site.yml -i x,y -t 2030-01-31", cannotRun, "", "--set-datetime needs a cluster"},
		{"site.yml -i x,y -e on={{x|theirs}}", cannotRun, "There is no verdict: play 1 is not predicted.", ""},
		{"site.yml --cluster c.crm -e on={{x|theirs}} --json", cannotRun, `"not_predicted":[{"play":0,`, ""},
		{"site.yml -i x,y --start", cannotRun, "", "--start needs a cluster"},
	} {
		var stdout, stderr strings.Builder
		status := Main(strings.Fields("pacesim rollout "+test.line), strings.NewReader(""), &stdout, &stderr)
		if status != test.status || !strings.Contains(stdout.String(), test.stdout) || !strings.Contains(stderr.String(), test.stderr) {
			t.Errorf("%s: got status %d, output %q, errors %q", test.line, status, &stdout, &stderr)
		}
	}
}

func TestRolloutAnswersWithItsAssumptions(t *testing.T) {
	const paste = `node x
node y
node z
primitive db Dummy
property stonith-enabled=false
# crm status
Cluster Summary:
  * Stack: corosync
  * Current DC: x (version 2.1.5) - partition with quorum

Node List:
  * Online: [ x y z ]

Full List of Resources:
  * db	(ocf:heartbeat:Dummy):	 Started x
`
	for _, format := range []string{"--full", "--json"} {
		var stdout, stderr strings.Builder
		status := Main([]string{"pacesim", "rollout", "--cluster", "-", format}, strings.NewReader(paste), &stdout, &stderr)
		for _, assumption := range []string{"a status text shows no history", "each cluster node has one vote"} {
			if status != 0 || !strings.Contains(stdout.String(), assumption) {
				t.Errorf("%s: got status %d, and want %q in the output %q; errors %q", format, status, assumption, &stdout, &stderr)
			}
		}
	}
}
