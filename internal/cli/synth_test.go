package cli

import (
	"strings"
	"testing"
)

func TestSynth(t *testing.T) {
	for _, test := range []struct {
		args   string
		status int
		want   string
	}{
		{"stacks 2 5", 0, `operation_key="db1_promote_0"`},
		{"Remotes 2 5 --json --cold --seed 7", 0, `"name": "remote002"`},
		{"stacks 2", 2, "takes a shape, a number of nodes and"},
		{"stacks two 5", 2, `"two" is not a number of nodes`},
		{"stacks 2 1,000", 2, `"1,000" is not a number of resources`},
		{"vm 2 5", 2, `did you mean "vms"`},
	} {
		var out strings.Builder
		status := Main(strings.Fields("pacesim synth "+test.args), nil, &out, &out)
		if status != test.status || !strings.Contains(out.String(), test.want) {
			t.Errorf("%s: got status %d and %.200q, want %d and %s", test.args, status, out.String(), test.status, test.want)
		}
	}
}
