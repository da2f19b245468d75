package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/rollout"
)

type rolloutFlags struct {
	ansibleFlags
	fail, unreachable []string
	full, json        bool
	tolerate          int
	cluster           rolloutClusterFlags
}

func rolloutCommand() *cobra.Command {
	var f rolloutFlags
	cmd := &cobra.Command{
		Use:   "rollout [PLAYBOOK... -i INVENTORY] [--cluster FILE]",
		Short: "Predict an Ansible rolling upgrade, and what it does to the cluster",
		Long: `Predict an Ansible rolling upgrade: the batches, how far each host gets, and
whether and where the run stops. Nothing is run, and no host is contacted.

It takes the options of ansible-playbook, and reads ansible.cfg. Whatever the files
and the command line decide is worked out; facts and results are unknown.

Every task succeeds unless --fail or --unreachable names it. With neither, the
report says how many failures each play tolerates, and warns of traps.

With --cluster, the tasks' own commands, such as pcs cluster stop, are followed on
that cluster. If there are none, each batch's nodes go into standby and then down.
The report shows quorum, what moves, what is lost and why, and the largest serial
that keeps everything running. With no playbook it plans a maintenance window: the
nodes go in batches of --serial, --fail takes just a node, and each batch has the
worst further failure while it is out.

The exit status is 1 if the cluster would lose a service, 2 for bad input or if a
play or command cannot be followed, and otherwise 0. Ansible's own is in the output.`,
		Example: `  pacesim rollout upgrade.yml -i hosts.ini
  pacesim rollout upgrade.yml -i hosts.ini --fail node07:"Upgrade packages"
  pacesim rollout upgrade.yml -i hosts.ini --tolerate 1
  pacesim rollout upgrade.yml -i hosts.ini --cluster cluster.xml
  pacesim rollout --cluster cluster.xml --serial 2 --fail node1`,
		Args: cobra.ArbitraryArgs,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.register(flags)
	flags.StringVar(&f.options.Serial, "serial", "", "cut batches of `SIZE`, such as 2 or 25%, whatever the playbook says")
	flags.StringArrayVar(&f.fail, "fail", nil, "make a task fail on a host, as `HOST:TASK`")
	flags.StringArrayVar(&f.unreachable, "unreachable", nil, "make a task find a host unreachable, as `HOST:TASK`")
	flags.IntVar(&f.tolerate, "tolerate", 0, "give the max_fail_percentage that survives `N` failures in a batch and no more")
	flags.BoolVar(&f.options.ShrinkingBatch, "shrinking-batch", false, "divide failures by the hosts still running, as Ansible did before 2.4.2")
	flags.BoolVar(&f.full, "full", false, "give every play, step, assumption and further failure, however long that takes")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	f.cluster.register(cmd)
	date := flags.ShorthandLookup("t")
	date.Value = dateOrTags{date.Value, (*tagList)(&f.options.Tags)}
	return cmd
}

func (f *rolloutFlags) run(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0 && f.cluster.file == "":
		return errors.New("name a playbook or a cluster: pacesim rollout PLAYBOOK -i INVENTORY, or pacesim rollout --cluster FILE")
	case f.tolerate < 0:
		return errors.New("--tolerate takes a number of failures, 0 or more")
	}
	cluster, err := f.cluster.open(cmd)
	if err != nil {
		return err
	}
	report := rollout.Report{Full: f.full}
	report.Result, err = f.predict(args, cluster)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("tolerate") {
		report.Advice = report.Tolerate(f.tolerate)
	}
	if cluster != nil {
		report.Impact, err = f.cluster.assess(cmd, report.Result, cluster, f.full)
		if err != nil {
			return err
		}
	}
	if err := f.write(cmd, report); err != nil {
		return err
	}
	switch {
	case report.Impact != nil && len(report.Impact.Lost) > 0:
		return &exitError{status: 1}
	case !report.IsComplete():
		return &exitError{status: cannotRun}
	}
	return nil
}

// predict lets the cluster stand in for a playbook or an inventory that is not given.
func (f *rolloutFlags) predict(args []string, cluster *openedScenario) (*rollout.Result, error) {
	options := f.options
	var err error
	options.Fail, err = parseRolloutFaults("--fail", f.fail, len(args) > 0)
	if err != nil {
		return nil, err
	}
	options.Unreachable, err = parseRolloutFaults("--unreachable", f.unreachable, len(args) > 0)
	if err != nil {
		return nil, err
	}
	playbook := rollout.MinimalPlaybook()
	if len(args) > 0 {
		playbook, err = rollout.ReadPlaybooks(args, f.extraVars...)
	}
	if err != nil {
		return nil, err
	}
	inventory, err := f.inventory(playbook, cluster)
	if err != nil {
		return nil, err
	}
	return rollout.Predict(playbook, inventory, options)
}

func (f *rolloutFlags) inventory(playbook *rollout.Playbook, cluster *openedScenario) (*rollout.Inventory, error) {
	switch configured := playbook.DefaultInventory(); {
	case len(f.inventories) > 0:
		return rollout.ReadInventory(f.inventories...)
	case len(configured) > 0:
		return rollout.ReadInventory(configured...)
	case cluster != nil:
		return rollout.ClusterInventory(cluster.Cluster())
	}
	return nil, errors.New("name an inventory: -i FILE, or -i HOST,HOST")
}

func parseRolloutFaults(flag string, texts []string, hasPlaybook bool) ([]rollout.Fault, error) {
	faults := make([]rollout.Fault, len(texts))
	for i, text := range texts {
		if !hasPlaybook { // With only one task, any name for it will do.
			host, _, _ := strings.Cut(text, ":")
			text = host + ":" + rollout.UpgradeTask
		}
		fault, err := rollout.ParseFault(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		faults[i] = fault
	}
	return faults, nil
}

func (f *rolloutFlags) write(cmd *cobra.Command, report rollout.Report) error {
	if !f.json {
		return report.WriteText(cmd.OutOrStdout())
	}
	// The JSON has no place for these warnings, and a mistyped group would pass unseen.
	for _, play := range report.Plays {
		for _, warning := range play.Warnings {
			if warning.Kind.IsSlip() {
				warnf(cmd, "%s: %s", play.Position, warning.Message)
			}
		}
	}
	return report.WriteJSON(cmd.OutOrStdout())
}
