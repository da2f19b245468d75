package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/rollout"
)

type rolloutFlags struct {
	inventories, extraVars []string
	fail, unreachable      []string
	limit                  string
	shrinkingBatch, json   bool
	tolerate               int
}

func rolloutCommand() *cobra.Command {
	var f rolloutFlags
	cmd := &cobra.Command{
		Use:   "rollout PLAYBOOK -i INVENTORY",
		Short: "Predict an Ansible rolling upgrade",
		Long: `Predict an Ansible rolling upgrade: the batches, how far each host gets, and
whether and where the run stops. Nothing is run, and no host is contacted.

Every task succeeds unless --fail or --unreachable names it. With neither, the
report says how many failures each play tolerates, and warns of traps.

The exit status is 0 for any prediction. Ansible's own is in the output.`,
		Example: `  pacesim rollout upgrade.yml -i hosts.ini
  pacesim rollout upgrade.yml -i hosts.ini --fail node07:"Upgrade packages"
  pacesim rollout upgrade.yml -i hosts.ini --tolerate 1`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a playbook: pacesim rollout PLAYBOOK -i INVENTORY")
			}
			if f.tolerate < 0 {
				return errors.New("--tolerate takes a number of failures, 0 or more")
			}
			result, err := f.predict(args[0])
			if err != nil {
				return err
			}
			var advice []rollout.Advice
			if cmd.Flags().Changed("tolerate") {
				advice = result.Tolerate(f.tolerate)
			}
			return f.write(cmd, result, advice)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&f.inventories, "inventory", "i", nil, "read hosts from an INI or YAML `FILE`, or from a list with commas")
	flags.StringArrayVarP(&f.extraVars, "extra-vars", "e", nil, "set a variable, as `NAME=VALUE`, JSON or @FILE")
	flags.StringVarP(&f.limit, "limit", "l", "", "keep only the hosts that match `PATTERN`")
	flags.StringArrayVar(&f.fail, "fail", nil, "make a task fail on a host, as `HOST:TASK`")
	flags.StringArrayVar(&f.unreachable, "unreachable", nil, "make a task find a host unreachable, as `HOST:TASK`")
	flags.IntVar(&f.tolerate, "tolerate", 0, "give the max_fail_percentage that survives `N` failures in a batch and no more")
	flags.BoolVar(&f.shrinkingBatch, "shrinking-batch", false, "divide failures by the hosts still running, as Ansible did before 2.4.2")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	return cmd
}

func (f *rolloutFlags) predict(playbookPath string) (*rollout.Result, error) {
	if len(f.inventories) == 0 {
		return nil, errors.New("name an inventory: -i FILE, or -i HOST,HOST")
	}
	options := rollout.Options{Limit: f.limit, ShrinkingBatch: f.shrinkingBatch}
	var err error
	if options.Fail, err = parseRolloutFaults("--fail", f.fail); err != nil {
		return nil, err
	}
	if options.Unreachable, err = parseRolloutFaults("--unreachable", f.unreachable); err != nil {
		return nil, err
	}
	playbook, err := rollout.ReadPlaybook(playbookPath, f.extraVars...)
	if err != nil {
		return nil, err
	}
	inventory, err := rollout.ReadInventory(f.inventories...)
	if err != nil {
		return nil, err
	}
	return rollout.Predict(playbook, inventory, options)
}

func parseRolloutFaults(flag string, texts []string) ([]rollout.Fault, error) {
	faults := make([]rollout.Fault, len(texts))
	for i, text := range texts {
		var err error
		if faults[i], err = rollout.ParseFault(text); err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
	}
	return faults, nil
}

func (f *rolloutFlags) write(cmd *cobra.Command, result *rollout.Result, advice []rollout.Advice) error {
	if !f.json {
		return result.WriteText(cmd.OutOrStdout(), advice...)
	}
	// The JSON has no place for this warning, and a mistyped group would pass unseen.
	for _, play := range result.Plays {
		for _, warning := range play.Warnings {
			if warning.Kind == rollout.NoHosts {
				warnf(cmd, "%s: %s", play.Position, warning.Message)
			}
		}
	}
	return result.WriteJSON(cmd.OutOrStdout(), advice...)
}
