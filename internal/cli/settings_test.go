package cli

import "testing"

func TestSetOnEveryCommand(t *testing.T) {
	checkExampleRuns(t, []exampleRun{
		{"lint clusters/web.crm --set stonith-enabled=false", 1, "[fencing-disabled]"},
		{"graph clusters/web.crm --set stonith-enabld=false", 2, `did you mean "stonith-enabled"`},
		{"history history --set maintenance-mode=true --resource apache", 0, "node1 is lost\n  Decided nothing."},
		{"test scenarios/failover.yaml --set stonith-enabled=false", 1, "fencing of no"},
		{"synth vms 2 2 --set batch-limit=7", 0, `name="batch-limit" value="7"`},
	})
}
