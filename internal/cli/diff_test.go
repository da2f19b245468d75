package cli

import "testing"

func TestDiffCommand(t *testing.T) {
	const both = "diff clusters/database.crm diff/proposed.crm"
	checkExampleRuns(t, []exampleRun{
		{"diff clusters/web.crm clusters/web.crm -t soon", 2, "ISO 8601"},
		{"diff clusters/web.crm clusters/web.crm", 0, "The configurations are the same."},
		{"diff clusters/web.crm clusters/web.crm --sweep --json", 0, `"regressions": []`},
		{"diff history/pengine/pe-input-41.bz2 clusters/web.crm", 0, "With or without the change, it would\n  Recover apache"},
		{both, 1, "params.ip changed (value hidden)"},
		{both + " --show-values", 1, "params.ip: 192.0.2.20 -> 192.0.2.21"},
		{both + " --sweep", 1, "Failures that would cost more\n  db2 fails\n"},
		{both + " --json", 1, `"hidden": true`},
		{both + " --nodes 2", 2, "--nodes needs --sweep"},
		{"diff - -", 2, "only one of the files"},
		{"diff clusters/web.crm none", 2, "none: "},
	})
}
