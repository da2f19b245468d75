package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestGraph(t *testing.T) {
	const config = "node n1\nprimitive db Dummy\nprimitive web Dummy\nprimitive mail Dummy\norder o Mandatory: db web\n"
	for _, test := range []struct {
		args, stdout, stderr string
		status               int
	}{
		{args: "-", stdout: `r1 -> r0 [label="after"]`},
		{args: "- --format Mermaid", stdout: `r1 -->|"after"| r0`},
		{args: "- mail", stdout: `r0 [label="mail"]`},
		{args: "- mial", stderr: `did you mean "mail"?`, status: cannotRun},
		{args: "- --format svg", stderr: "dot or mermaid", status: cannotRun},
		{args: "", stderr: "needs a file", status: cannotRun},
	} {
		var stdout, stderr strings.Builder
		status := Main(strings.Fields("pacesim graph "+test.args), strings.NewReader(config), &stdout, &stderr)
		if status != test.status || !strings.Contains(stdout.String(), test.stdout) || !strings.Contains(stderr.String(), test.stderr) ||
			(stderr.Len() == 0) != (status == 0) {
			t.Errorf("graph %s: got status %d, errors %q, output:\n%s", test.args, status, &stderr, &stdout)
		}
	}
}

// The scheduler gives up on this cluster.
func TestGraphOfATangledCluster(t *testing.T) {
	config, set := "node n1\nnode n2\nnode n3\nnode n4\nproperty stonith-enabled=false\n", "colocation spread -100:"
	for i := range 40 {
		config += fmt.Sprintf("primitive vm%d Dummy\n", i)
		set += fmt.Sprintf(" vm%d", i)
	}
	if stdout, stderr, status := runWords("graph -", config+set); status != 0 || !strings.Contains(stdout, `r39 [label="vm39"]`) {
		t.Errorf("status %d: %s", status, stderr)
	}
}
