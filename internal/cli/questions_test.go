package cli

import (
	"strings"
	"testing"
)

const hypervisors = `node n1 attributes rack=a utilization memory=20
node n2 attributes rack=a utilization memory=20
node n3 attributes rack=b utilization memory=20
primitive fence stonith:fence_sbd
primitive vm Dummy op monitor interval=10s utilization memory=8
property placement-strategy=balanced
`

func TestQuestions(t *testing.T) {
	for line, want := range map[string]struct {
		status int
		text   string
	}{
		"sweep - --weakest":                       {0, "enough nodes to lose quorum"},
		"sweep - --weakest --at-least 2 --json":   {0, `"command": "pacesim sweep - --weakest --at-least 2"`},
		"sweep - --weakest --at-least 3":          {1, "it should take 3"},
		"sweep - --weakest --quorum true --json":  {0, `"at_least": 3`},
		"sweep - --at-least 3":                    {2, "--at-least needs --weakest"},
		"sweep - --weakest --at-least 0":          {2, "must be at least 1"},
		"sweep - --weakest --nodes 2":             {2, "cannot be combined with --nodes"},
		"sweep - --by rack":                       {1, "If rack a fails:"},
		"sweep - --by rack --splits":              {0, "rack a is cut off"},
		"sweep - --by rakc":                       {2, `did you mean "rack"`},
		"sweep - --by=":                           {2, "needs the name of a node attribute"},
		"sweep - --fix":                           {0, "None of 3 failures"},
		"sweep - --fix --ban vm@n2 --ban vm@n3":   {1, "No safe fix was found for what happens if n1 fails."},
		"sweep - --fix --by rack --json":          {1, `"uncured": [`},
		"sweep - --fix --shard 1/2":               {2, "whole sweep"},
		"sweep - --shell crm":                     {2, "--shell needs --fix"},
		"capacity - --like vm --json":             {0, `"fit": 3`},
		"capacity - --like vm --add 3":            {0, "3 more like vm fit"},
		"capacity - --like vm --add 4":            {1, "and 4 should"},
		"capacity - --like vm --survive 0":        {0, "5 more like vm fit."},
		"capacity - --like vm --survive 2":        {0, "does not survive that even as it is"},
		"capacity - --like vm --size memory=20":   {0, "1 more like vm fits"},
		"capacity - --like vm --size memory=20GB": {2, "whole number"},
		"capacity -":                              {2, "--like must name"},
	} {
		if stdout, stderr, status := runWords(line, hypervisors); status != want.status || !strings.Contains(stdout+stderr, want.text) {
			t.Errorf("%s: got status %d, want %d and %q in:\n%s%s", line, status, want.status, want.text, stdout, stderr)
		}
	}
}
