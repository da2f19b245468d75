package cli

import "testing"

func TestHistoryCommand(t *testing.T) {
	checkExampleRuns(t, []exampleRun{
		{"history history", 0, "3 transitions shown, of 6 inputs read."},
		{"history history --all", 0, "node1 is online\n  Decided nothing."},
		{"history history --resource fence --json", 0, `"text": "node1 is lost"`},
		{"history history --resource apachy", 2, `did you mean "apache"`},
		{"history clusters", 2, "has no pe-input"},
		{"history", 2, "takes one folder"},
	})
}
