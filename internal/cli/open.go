package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
)

// opener opens the cluster that a command is given, in any format.
type opener struct {
	from     load.Format
	settings []model.Attr
}

// register adds --from and --set to cmd.
func (o *opener) register(cmd *cobra.Command) {
	formatFlag(cmd, &o.from, "from", "read the cluster as `FORMAT`, whatever it looks like", load.XML, load.JSON, load.CRM, load.PCS)
	registerSet(cmd, &o.settings)
}

// read reads the file, or standard input for "-", and applies --set. The caller
// prints the warnings of the cluster's Source.
func (o *opener) read(cmd *cobra.Command, file string, opts ...load.Option) (*model.Cluster, load.Format, error) {
	opts = append(slices.Clip(opts), load.As(o.from))
	cluster, format, err := interruptible(cmd.Context(), func() (*model.Cluster, load.Format, error) {
		if file == "-" {
			return load.Reader(cmd.InOrStdin(), "standard input", opts...)
		}
		return load.File(file, opts...)
	})
	if err != nil {
		return nil, format, err
	}
	return edit.Options(cluster, o.settings), format, nil
}

// interruptible calls read, which can wait for ever on a pipe or a terminal.
// Ctrl-C must not.
func interruptible(ctx context.Context, read func() (*model.Cluster, load.Format, error)) (*model.Cluster, load.Format, error) {
	var (
		cluster *model.Cluster
		format  load.Format
	)
	done := make(chan error, 1)
	go func() {
		var err error
		cluster, format, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, "", context.Canceled
	case err := <-done:
		return cluster, format, err
	}
}

// formatFlag adds a flag that takes one of the given formats.
func formatFlag(cmd *cobra.Command, format *load.Format, name, usage string, choices ...load.Format) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	list := strings.Join(names, ", ")
	cmd.Flags().Func(name, usage+" ("+list+")", func(text string) error {
		if *format = load.Format(strings.ToLower(text)); !slices.Contains(choices, *format) {
			return fmt.Errorf("the formats are %s", list)
		}
		return nil
	})
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}
