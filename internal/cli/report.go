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
		Long: `Report simulates one transition, after any events, and writes a page that shows
the answer, lint's findings, where each resource runs before and after and why,
the constraints, and the actions in order.

The page opens offline in a browser. It leaves out the values of resources'
parameters, so it can be attached to a ticket.`,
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
			scenario, err := in.open(cmd, args[0], pengine.WithTrace(), pengine.WithGraphDetail())
			if err != nil {
				return err
			}
			settlement, err := scenario.settle(cmd.Context())
			if err != nil {
				return err
			}
			result := settlement.Transitions[0]
			printWarnings(cmd, settlement.Warnings, false)
			opts := report.Options{Title: cmp.Or(title, pageTitle(args[0])), Notes: in.pageNotes()}
			for _, hazard := range settlement.Hazards {
				opts.Notes = append(opts.Notes, "Note that "+hazard.Message+".")
			}
			for _, assumption := range settlement.Assumptions {
				opts.Notes = append(opts.Notes, "Assuming that "+assumption+".")
			}
			if opts.Findings, err = lint.Check(cmd.Context(), scenario.Cluster(), lint.Options{Time: result.Time}); err != nil {
				return err
			}
			return saveFile(cmd, output, func(w io.Writer) error { return report.Write(w, result, opts) })
		},
	}
	in.register(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write the page to `FILE`")
	cmd.Flags().StringVar(&title, "title", "", "call the page `TEXT` instead of by the file's name")
	return cmd
}

func pageTitle(file string) string {
	if file == "-" {
		return ""
	}
	return filepath.Base(file)
}

// pageNotes tell the reader of a page how the cluster differs from its file.
func (f *clusterFlags) pageNotes() (notes []string) {
	for _, setting := range f.settings {
		notes = append(notes, "The option "+setting.Name+" was set to "+setting.Value+".")
	}
	return notes
}
