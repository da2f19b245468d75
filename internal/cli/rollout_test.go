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
	for _, test := range []struct {
		line           string
		status         int
		stdout, stderr string
	}{
		{"site.yml -i x,y --fail x:a:b,c", 0, "would exit with status 2", ""},
		{"site.yml -i x,y -l y --unreachable y:a:b,c --json", 0, `{"batches":[["y"]],"failed":[],"unreachable":["y"],"exit":4,"ran":{"x":[],"y":["a:b,c"]}}` + "\n", ""},
		{"site.yml -i w,x -i y,z --tolerate 1 --shrinking-batch --json", 0, `"tolerate":[{"play":0,"size":4,"failures":1,"max_fail_percentage":34}]`, ""},
		{"site.yml -i x,y --tolerate 0", 0, "max_fail_percentage: 0\n", ""},
		{"site.yml -i x,y -e on=alll --json", 0, `{"batches":[],`, `site.yml:1: the inventory has no host or group "alll" (did you mean "all"?)`},
		{"site.yml -i x,y -e on", cannotRun, "", "expected NAME=VALUE"},
		{"site.yml -i x,y --fail x", cannotRun, "", "--fail: expected HOST:TASK"},
		{"site.yml -i x,y --tolerate -1", cannotRun, "", "0 or more"},
		{"site.yml -i absent.ini", cannotRun, "", "absent.ini"},
		{"site.yml", cannotRun, "", "name an inventory"},
		{"-i x,y", cannotRun, "", "name a playbook"},
	} {
		var stdout, stderr strings.Builder
		status := Main(strings.Fields("pacesim rollout "+test.line), strings.NewReader(""), &stdout, &stderr)
		if status != test.status || !strings.Contains(stdout.String(), test.stdout) || !strings.Contains(stderr.String(), test.stderr) {
			t.Errorf("%s: got status %d, output %q, errors %q", test.line, status, &stdout, &stderr)
		}
	}
}
