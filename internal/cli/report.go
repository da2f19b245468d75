package cli

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/report"
)

func reportCommand() *cobra.Command {
	var (
		in            scenarioFlags
		output, title string
	)
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: "Write what happens, and why, as one HTML page",
		Long: `Report follows the cluster, after any events, until it rests. It writes a page with
the verdict and its causes, the outages, lint's findings, where each resource runs
before and after and why, the constraints, and the actions of each transition.

The page opens offline in a browser, and names the input's SHA-256 and all that was
assumed. It leaves out the values of resources' parameters, so it can be attached
to a ticket. The exit status is 0 if the page was written, whatever it says.`,
		Example: `  pacesim report cluster.xml --node-fail node1 -o report.html
  pacesim report pe-input-42.bz2 --title "Outage of 3 March" -o outage.html`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return errors.New(`report takes one file, or "-" for standard input`)
			case output == "-" && term.IsTerminal(cmd.OutOrStdout()):
				return errors.New("say where to write the page, as in -o report.html")
			case isSameFile(args[0], output):
				return errors.New("the page would replace the cluster's file; give -o another name")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			in.inputs = new(inputLog)
			scenario, err := in.open(cmd, args[0], pengine.WithGraphDetail(), pengine.WithTrace())
			if err != nil {
				return err
			}
			settlement, err := scenario.settle(cmd.Context())
			if err != nil {
				return err
			}
			printWarnings(cmd, settlement.Warnings, false)
			opts := in.pageOptions(cmd, args[0])
			opts.Title = cmp.Or(title, opts.Title)
			opts.Findings, err = lint.Check(cmd.Context(), scenario.Cluster(), lint.Options{Time: settlement.Transitions[0].Time})
			if err != nil {
				return err
			}
			return saveFile(cmd, output, func(w io.Writer) error { return report.WriteSettlement(cmd.Context(), w, settlement, opts) })
		},
	}
	in.register(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write the page to `FILE`")
	cmd.Flags().StringVar(&title, "title", "", "call the page `TEXT` instead of by the file's name")
	return cmd
}

// pageOptions tell the reader of a page what was read, and how the cluster differs from that.
func (o *opener) pageOptions(cmd *cobra.Command, file string) report.Options {
	opts := report.Options{Evidence: o.inputs.evidence(cmd)}
	if file != "-" {
		opts.Title = filepath.Base(file)
	}
	for _, line := range o.account {
		opts.Notes = append(opts.Notes, "On reading: "+line+".")
	}
	for _, setting := range o.settings {
		opts.Notes = append(opts.Notes, "The option "+setting.Name+" was set to "+setting.Value+".")
	}
	return opts
}
