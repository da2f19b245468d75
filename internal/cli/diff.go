package cli

import (
	"errors"
	"slices"
	"time"

	"github.com/pacesim/pacesim/change"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/render"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/whatif"
)

type diffFlags struct {
	scenarioFlags
	options                 whatif.DiffOptions
	failures                whatif.SweepOptions
	sweep, asJSON, markdown bool
	// commands names the file of --apply.
	commands string
}

func diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD {NEW | --apply FILE}",
		Short: "Show what a change of configuration would restart, move or stop",
		Long: `Diff applies the configuration of NEW to the running state of OLD. It shows how
the configurations differ, and then what the cluster would do about that, and
why. Each file may be in any format. If OLD has no status it is started first;
the status of NEW is ignored.

With --apply, pcs or crm commands take the place of NEW. The cluster settles after
each, and the answer says which line disturbs what.

The values of resource parameters are hidden, since they may be passwords.

The exit status is 1 if a running resource is disturbed and --allow does not let
that pass, a new one would not start, lint has a new error, the cluster would no
longer settle or, with --sweep, a failure would cost more than before. It is 2
for an error.`,
		Example: `  pacesim diff cluster.xml proposed.crm
  cibadmin --query | pacesim diff - proposed.xml --sweep
  echo 'pcs resource delete lun-a' | pacesim diff cluster.xml --apply -
  pacesim diff main.crm branch.crm --allow restart:web --markdown`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.commands != "" && len(args) != 1:
				return errors.New("with --apply, diff takes one file: the cluster as it is")
			case f.commands == "" && len(args) != 2:
				return errors.New("diff takes two files: the cluster as it is, and its new configuration")
			case (args[0] == "-" || f.status == "-") && (f.commands == "-" || slices.Contains(args[1:], "-")):
				return errors.New("only one of the files can be standard input")
			case f.failures.Nodes < 1:
				return errors.New("--nodes must be at least 1")
			}
			for _, name := range []string{"nodes", "resources", "splits", "require", "quorum"} {
				if cmd.Flags().Changed(name) && !f.sweep {
					return errors.New("--" + name + " needs --sweep")
				}
			}
			return nil
		},
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.commands, "apply", "", "apply the pcs or crm commands in `FILE`, one after another")
	flags.BoolVar(&f.sweep, "sweep", false, "also show the failures that would cost more than before")
	flags.IntVar(&f.failures.Nodes, "nodes", 1, "in the sweep, fail up to `N` nodes at once")
	flags.BoolVar(&f.failures.Resources, "resources", false, "in the sweep, also fail each resource")
	flags.BoolVar(&f.failures.Splits, "splits", false, "in the sweep, also part the network in two")
	flags.StringSliceVar(&f.failures.Require, "require", nil, "in the sweep, count only what happens to `RESOURCE`")
	registerQuorum(flags, &f.opening.Voting)
	flags.Func("allow", "let a disturbance pass that is meant, as in `KIND:RESOURCE`", func(text string) error {
		allowance, err := whatif.ParseAllowance(text)
		f.options.Allow = append(f.options.Allow, allowance)
		return err
	})
	flags.BoolVar(&f.options.ShowValues, "show-values", false, "show the values of resource parameters, even passwords")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	flags.BoolVar(&f.markdown, "markdown", false, "print a comment for a pull request")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	f.clusterFlags.register(cmd)
	f.events.registerDate(flags)
	return cmd
}

// compare reads the files, and makes the change.
func (f *diffFlags) compare(cmd *cobra.Command, files []string) (*whatif.Difference, error) {
	f.answerAssumes = true
	cluster, err := f.read(cmd, files[0])
	if err != nil {
		return nil, err
	}
	var (
		proposed *model.Cluster
		script   *change.Script
	)
	if f.commands == "" {
		proposed, err = f.readProposal(cmd, files[1], cluster)
	} else {
		commands := f.inputs.open(cmd, f.commands)
		script, err = load.Changes(commands, commands.name)
	}
	if err != nil {
		return nil, err
	}
	current, err := f.scenario(cmd, cluster, time.Now())
	if err != nil {
		return nil, err
	}

	bar := progressBarOn(cmd.ErrOrStderr())
	defer bar.erase()
	if f.sweep {
		f.options.Sweep, f.failures.Progress = &f.failures, bar.draw
	}
	if script != nil {
		return current.Rehearse(cmd.Context(), script, f.options)
	}
	return current.Diff(cmd.Context(), proposed, f.options)
}

func (f *diffFlags) run(cmd *cobra.Command, files []string) error {
	f.inputs = new(inputLog)
	difference, err := f.compare(cmd, files)
	if err != nil {
		return err
	}
	printWarnings(cmd, difference.Warnings, false)
	switch {
	case f.markdown:
		err = difference.WriteMarkdown(cmd.OutOrStdout())
	case f.asJSON:
		err = render.DiffJSON(cmd.OutOrStdout(), difference, f.inputs.evidence(cmd))
	default:
		err = difference.WriteText(cmd.OutOrStdout())
	}
	if err == nil && !difference.Harmless() {
		err = &exitError{status: 1}
	}
	return err
}
