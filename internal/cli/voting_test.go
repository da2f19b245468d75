package cli

import "testing"

func TestVotingFlags(t *testing.T) {
	checkExampleRuns(t, []exampleRun{
		{"sweep clusters/web.crm --two-node=false", 1, "no quorum"},
		{"sweep clusters/web.crm --two-node=false --extra-votes 1", 0, "the quorum device, which has 1 vote"},
		{"diff clusters/web.crm clusters/web.crm --quorum true", 2, "--quorum needs --sweep"},
		{"diff clusters/web.crm clusters/web.crm --sweep --quorum true", 0, "No failure would cost more"},
		{"rollout --cluster rollout/five-nodes.crm --serial 3", 1, "no quorum"},
		{"rollout --cluster rollout/five-nodes.crm --serial 3 --quorum true", 0, "loses no service"},
		{"rollout --cluster rollout/five-nodes.crm --extra-votes -1", 2, "cannot be negative"},
		{"simulate clusters/database.crm --settle -f db1 -f db2", 0, "reports lost"},
		{"simulate clusters/database.crm -f db1 -f db2", 0, "keeps quorum, even with 1 of 3 votes"},
	})
}
