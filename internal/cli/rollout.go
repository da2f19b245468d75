package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/rollout"
)

type rolloutFlags struct {
	inventories, extraVars []string
	fail, unreachable      []string
	limit, serial          string
	shrinkingBatch, json   bool
	tolerate               int
	cluster                rolloutClusterFlags
}

func rolloutCommand() *cobra.Command {
	var f rolloutFlags
	cmd := &cobra.Command{
		Use:   "rollout [PLAYBOOK -i INVENTORY] [--cluster FILE]",
		Short: "Predict an Ansible rolling upgrade, and what it does to the cluster",
		Long: `Predict an Ansible rolling upgrade: the batches, how far each host gets, and
whether and where the run stops. Nothing is run, and no host is contacted.

Every task succeeds unless --fail or --unreachable names it. With neither, the
report says how many failures each play tolerates, and warns of traps.

With --cluster, each batch's nodes go into standby and then down, and those that
succeed come back. The report shows quorum, what moves, what is lost and why, and
the largest serial that keeps everything running. This needs no playbook: the
nodes then go in batches of --serial, and --fail takes just a node.

The exit status is 1 if the cluster would lose a service, 2 for bad input, and
otherwise 0. Ansible's own is in the output.`,
		Example: `  pacesim rollout upgrade.yml -i hosts.ini
  pacesim rollout upgrade.yml -i hosts.ini --fail node07:"Upgrade packages"
  pacesim rollout upgrade.yml -i hosts.ini --tolerate 1
  pacesim rollout upgrade.yml -i hosts.ini --cluster cluster.xml
  pacesim rollout --cluster cluster.xml --serial 2 --fail node1`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&f.inventories, "inventory", "i", nil, "read hosts from an INI or YAML `FILE`, or from a list with commas")
	flags.StringArrayVarP(&f.extraVars, "extra-vars", "e", nil, "set a variable, as `NAME=VALUE`, JSON or @FILE")
	flags.StringVarP(&f.limit, "limit", "l", "", "keep only the hosts that match `PATTERN`")
	flags.StringVar(&f.serial, "serial", "", "cut batches of `SIZE`, such as 2 or 25%, whatever the playbook says")
	flags.StringArrayVar(&f.fail, "fail", nil, "make a task fail on a host, as `HOST:TASK`")
	flags.StringArrayVar(&f.unreachable, "unreachable", nil, "make a task find a host unreachable, as `HOST:TASK`")
	flags.IntVar(&f.tolerate, "tolerate", 0, "give the max_fail_percentage that survives `N` failures in a batch and no more")
	flags.BoolVar(&f.shrinkingBatch, "shrinking-batch", false, "divide failures by the hosts still running, as Ansible did before 2.4.2")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	f.cluster.register(cmd)
	return cmd
}

func (f *rolloutFlags) run(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0 && f.cluster.file == "":
		return errors.New("name a playbook or a cluster: pacesim rollout PLAYBOOK -i INVENTORY, or pacesim rollout --cluster FILE")
	case len(f.inventories) == 0 && f.cluster.file == "":
		return errors.New("name an inventory: -i FILE, or -i HOST,HOST")
	case f.tolerate < 0:
		return errors.New("--tolerate takes a number of failures, 0 or more")
	}
	cluster, err := f.cluster.open(cmd)
	if err != nil {
		return err
	}
	var report rollout.Report
	if report.Result, err = f.predict(args, cluster); err != nil {
		return err
	}
	if cmd.Flags().Changed("tolerate") {
		report.Advice = report.Tolerate(f.tolerate)
	}
	if cluster != nil {
		if report.Impact, err = f.cluster.assess(cmd, report.Result, cluster); err != nil {
			return err
		}
	}
	if err := f.write(cmd, report); err != nil {
		return err
	}
	if report.Impact != nil && len(report.Impact.Lost) > 0 {
		return &exitError{status: 1}
	}
	return nil
}

// predict lets the cluster stand in for a playbook or an inventory that is not given.
func (f *rolloutFlags) predict(args []string, cluster *openedScenario) (*rollout.Result, error) {
	options := rollout.Options{Limit: f.limit, Serial: f.serial, ShrinkingBatch: f.shrinkingBatch}
	var err error
	if options.Fail, err = parseRolloutFaults("--fail", f.fail, len(args) > 0); err != nil {
		return nil, err
	}
	if options.Unreachable, err = parseRolloutFaults("--unreachable", f.unreachable, len(args) > 0); err != nil {
		return nil, err
	}
	playbook := rollout.MinimalPlaybook()
	if len(args) > 0 {
		if playbook, err = rollout.ReadPlaybook(args[0], f.extraVars...); err != nil {
			return nil, err
		}
	}
	var inventory *rollout.Inventory
	if len(f.inventories) > 0 {
		inventory, err = rollout.ReadInventory(f.inventories...)
	} else {
		inventory, err = rollout.ClusterInventory(cluster.Cluster)
	}
	if err != nil {
		return nil, err
	}
	return rollout.Predict(playbook, inventory, options)
}

func parseRolloutFaults(flag string, texts []string, hasPlaybook bool) ([]rollout.Fault, error) {
	faults := make([]rollout.Fault, len(texts))
	for i, text := range texts {
		if !hasPlaybook { // With only one task, any name for it will do.
			host, _, _ := strings.Cut(text, ":")
			text = host + ":" + rollout.UpgradeTask
		}
		var err error
		if faults[i], err = rollout.ParseFault(text); err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
	}
	return faults, nil
}

func (f *rolloutFlags) write(cmd *cobra.Command, report rollout.Report) error {
	if !f.json {
		return report.WriteText(cmd.OutOrStdout())
	}
	// The JSON has no place for this warning, and a mistyped group would pass unseen.
	for _, play := range report.Plays {
		for _, warning := range play.Warnings {
			if warning.Kind == rollout.NoHosts {
				warnf(cmd, "%s: %s", play.Position, warning.Message)
			}
		}
	}
	return report.WriteJSON(cmd.OutOrStdout())
}
