package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/render"
	"github.com/pacesim/pacesim/whatif"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/pengine"
)

// asker is one run of the why command.
type asker struct {
	scenario            scenarioFlags
	node                string
	shell               explain.Shell
	promoted, all, json bool
	noFix               bool
}

func whyCommand() *cobra.Command {
	q := &asker{shell: explain.Pcs}
	cmd := &cobra.Command{
		Use:   "why FILE [RESOURCE|NODE]",
		Short: "Tell why a resource is stopped, where it is, or about to change",
		Long: `Why follows a decision through colocations, orderings, groups and clones down to
its root cause. It then suggests a fix, if it finds one that works in simulation.

With only a FILE, it lists all that is stopped, blocked, unpromoted or about to
change, grouped by root cause. A RESOURCE may be a primitive, a group, a clone, a
bundle, or an instance such as db:1. For a NODE, it tells why that is fenced or
takes no resources. Events, such as --node-fail, happen first, and the answer tells
how things end: with the cluster's fencing, quorum and agents.

FILE may be a whole mail or ticket, with a configuration and a status among prose.`,
		Example: `  pacesim why cluster.xml
  pacesim why cluster.xml web --node node2
  pacesim why cluster.crm db --promoted --node-fail node1
  cibadmin --query | pacesim why - web`,
		Args: q.checkArgs,
		RunE: q.run,
	}
	q.scenario.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&q.node, "node", "", "tell why the resource is not on `NODE`, and what its score there is made of")
	flags.BoolVar(&q.promoted, "promoted", false, "tell why the resource is promoted where it is, or nowhere")
	flags.BoolVar(&q.all, "all", false, "also show what did not decide the outcome, and shorten nothing")
	flags.BoolVar(&q.json, "json", false, "write the answer as JSON")
	flags.BoolVar(&q.noFix, "no-fix", false, "do not look for a fix")
	registerShell(flags, &q.shell)
	return cmd
}

func registerShell(flags *pflag.FlagSet, shell *explain.Shell) {
	flags.Func("shell", "write the fix for `SHELL`: pcs (the default) or crm", func(name string) error {
		*shell = explain.Shell(name)
		if *shell != explain.Pcs && *shell != explain.Crm {
			return errors.New("the shells are pcs and crm")
		}
		return nil
	})
}

func (q *asker) checkArgs(_ *cobra.Command, args []string) error {
	switch {
	case len(args) == 3:
		return errors.New("why takes a file and at most one resource or node; to ask about a resource on a node, use --node")
	case len(args) == 0 || len(args) > 3:
		return errors.New(`why takes a file, or "-" for standard input, and at most one resource or node`)
	case len(args) == 1 && (q.node != "" || q.promoted):
		return errors.New("--node and --promoted ask about a resource; name it after the file")
	}
	return nil
}

func (q *asker) run(cmd *cobra.Command, args []string) error {
	scenario, err := q.scenario.open(cmd, args[0], pengine.WithTrace())
	if bare, ok := errors.AsType[*load.StatusOnlyError](err); ok {
		return q.tellStatus(cmd, bare, args[1:])
	}
	if err != nil {
		return err
	}
	settlement, err := scenario.settle(cmd.Context())
	if err != nil {
		return err
	}
	printWarnings(cmd, settlement.Warnings, false)
	var opts []explain.Option
	if q.all {
		opts = append(opts, explain.WithAll())
	}
	why, err := settlement.Explain(cmd.Context(), opts...)
	if err != nil {
		return err
	}
	answer, err := q.ask(why, args[1:])
	if err != nil {
		return err
	}
	if err := noteFindings(cmd.Context(), answer, scenario.Cluster(), settlement.Transitions[0].Time); err != nil {
		return err
	}
	var given render.Advice
	if !q.noFix {
		given, err = adviceOn(cmd.Context(), why, answer)
		if err != nil {
			return err
		}
	}
	return q.write(cmd, settlement, answer, given)
}

func adviceOn(ctx context.Context, why *explain.Explainer, answer *explain.Answer) (render.Advice, error) {
	fix, err := why.Fix(ctx, answer)
	if fix != nil || err != nil {
		return render.Advice{Fix: fix}, err
	}
	needed, err := why.NeedsFix(ctx, answer)
	return render.Advice{NoSafeFix: needed}, err
}

func (q *asker) ask(why *explain.Explainer, names []string) (*explain.Answer, error) {
	switch {
	case len(names) == 0:
		return why.Overview(), nil
	case q.promoted:
		return why.Promotion(names[0], q.node)
	case q.node != "":
		return why.Placement(names[0], q.node)
	}
	return why.About(names[0])
}

func (q *asker) write(cmd *cobra.Command, s *whatif.Settlement, answer *explain.Answer, given render.Advice) error {
	w := cmd.OutOrStdout()
	if q.json {
		return render.AnswerJSON(w, answer, s, given)
	}
	if err := answer.WriteText(w); err != nil {
		return err
	}
	for _, hazard := range s.Hazards {
		if !slices.ContainsFunc(answer.Causes, func(c explain.Cause) bool { return c.Text == hazard.Message }) {
			fmt.Fprintf(w, "\nNote that %s.\n", term.Safe(hazard.Message))
		}
	}
	if given.NoSafeFix {
		fmt.Fprintln(w, "\nNo safe fix is known.")
	}
	if given.Fix != nil {
		fmt.Fprintln(w)
		if err := given.Fix.WriteText(w, q.shell); err != nil {
			return err
		}
	}
	return writeAssumptions(w, s.Assumptions)
}
