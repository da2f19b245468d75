package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

func graphCommand() *cobra.Command {
	var (
		in             opener
		format, output string
	)
	cmd := &cobra.Command{
		Use:   "graph FILE [RESOURCE...]",
		Short: "Draw the colocations and orderings as DOT or Mermaid",
		Long: `Graph prints a cluster's colocations and orderings for Graphviz or Mermaid. Each
top-level resource is a box, and an arrow leads from it to what it depends on:
solid if it must, dashed if it only prefers, and barred if it must keep away.

Given resources, it draws only those, what they depend on, and what depends on them.`,
		Example: `  pacesim graph cluster.xml | dot -Tsvg > constraints.svg
  pacesim graph cluster.crm db --format mermaid`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New(`graph needs a file, or "-" for standard input`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			draw := render.ConstraintsDOT
			switch strings.ToLower(format) {
			case "dot":
			case "mermaid":
				draw = render.ConstraintsMermaid
			default:
				return errors.New("--format is dot or mermaid")
			}
			// Constraints are the same whatever runs, so the cluster is neither started nor scheduled.
			cluster, err := in.read(cmd, args[0])
			if err != nil {
				return err
			}
			engine, err := pengine.New(cluster, pengine.WithTrace(), pengine.WithLastStage(pengine.Constrain))
			if err != nil {
				return err
			}
			result, err := engine.Simulate(cmd.Context())
			if err != nil {
				return err
			}
			printWarnings(cmd, slices.DeleteFunc(result.Warnings, beyondConstraints), false)
			return saveFile(cmd, output, func(w io.Writer) error {
				return draw(w, result, render.ConstraintOptions{Around: args[1:]})
			})
		},
	}
	in.register(cmd)
	cmd.Flags().StringVar(&format, "format", "dot", "draw in `FORMAT` (dot, mermaid)")
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write to `FILE`")
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"dot", "mermaid"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// beyondConstraints picks out the warnings about fencing, which changes no arrow.
func beyondConstraints(w model.Warning) bool { return w.Kind == model.Unsafe }
