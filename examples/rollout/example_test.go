// The folders here hold two rollouts that surprised the people who ran them.
package rollout_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/pacesim/pacesim/rollout"
)

func predict(playbookPath string, options rollout.Options, extraVars ...string) *rollout.Result {
	playbook, err := rollout.ReadPlaybook(playbookPath, extraVars...)
	if err != nil {
		log.Fatal(err)
	}
	inventory, err := rollout.ReadInventory(filepath.Join(filepath.Dir(playbookPath), "hosts.ini"))
	if err != nil {
		log.Fatal(err)
	}
	result, err := rollout.Predict(playbook, inventory, options)
	if err != nil {
		log.Fatal(err)
	}
	return result
}

// One failure in a batch of four is within a max_fail_percentage of 30.
func Example_toleratedFailure() {
	result := predict("tolerated-failure/upgrade.yml", rollout.Options{
		Fail: []rollout.Fault{{Host: "node07", Task: "Upgrade packages"}},
	})
	for _, event := range result.Plays[0].Batches[1].Events {
		fmt.Println(event)
	}
	fmt.Println(len(result.Batches), "batches; half upgraded:", result.HalfDone, "exit:", result.Exit)
	// Output:
	// node07 fails at "Upgrade packages"
	// 1 of 4 failed = 25%, not above 30%: continues
	// 20 batches; half upgraded: [node07] exit: 2
}

// Before 2.4.2, Ansible divided by the three hosts still running, and aborted.
func Example_shrinkingBatch() {
	result := predict("tolerated-failure/upgrade.yml", rollout.Options{
		Fail:           []rollout.Fault{{Host: "node07", Task: "Upgrade packages"}},
		ShrinkingBatch: true,
	})
	report := rollout.Report{Result: result, Advice: result.Tolerate(1)}
	if err := report.WriteText(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Play 1: Upgrade the cluster nodes (tolerated-failure/upgrade.yml:2)
	//   80 hosts in 20 batches; serial: 5%; max_fail_percentage: 30
	//   Batch 1, completed: node01, node02, node03, node04
	//   Batch 2: node05, node06, node07, node08
	//     node07 fails at "Upgrade packages"
	//     1 of 4 failed = 25%, not above 30%: continues
	//     at "Reboot" the batch has shrunk to 3: 1 of 3 failed = 33.3%, above 30%: the batch is aborted
	//     - node05, node06, node08: stopped after "Reboot"
	//     - node07: failed at "Upgrade packages"
	//   Batches 3 to 20, never started: node[09:80]
	//
	// The run stops after batch 2 of play 1: max_fail_percentage is exceeded.
	//   Failed (1): node07
	//   Half upgraded (4): node05, node06, node07, node08
	//   Untouched (72): node[09:80]
	// ansible-playbook would exit with status 2.
	//
	// To survive 1 failure in a batch, and no more:
	//   Play 1, a batch of 4: max_fail_percentage: 100
}

// A failure removes only its own host, unless any_errors_fatal is set.
func Example_installKeepsGoing() {
	options := rollout.Options{Fail: []rollout.Fault{{Host: "worker2", Task: "Install packages"}}}
	for _, setting := range []string{"fatal=false", "fatal=true"} {
		result := predict("install-keeps-going/install.yml", options, setting)
		fmt.Printf("%s: control1 runs %q, exit %d\n", setting, result.Ran["control1"], result.Exit)
	}
	// Output:
	// fatal=false: control1 runs ["Gathering Facts" "Add the remote nodes" "Gathering Facts" "Run the smoke test"], exit 2
	// fatal=true: control1 runs [], exit 2
}
