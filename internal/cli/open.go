package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

// opener opens the cluster that a command is given, in any format.
type opener struct {
	from load.Format
	// status names a status text, and is "-" for standard input.
	status   string
	corosync string
	settings []model.Attr
	// inputs is nil unless the answer names what was read.
	inputs *inputLog
	// answerAssumes is set if the command's answer lists what the reader had to assume.
	answerAssumes bool
	// account says which parts of a post were used.
	account []string
}

// register adds --from, --status, --corosync and --set to cmd.
func (o *opener) register(cmd *cobra.Command) {
	formatFlag(cmd, &o.from, "from", "read the cluster as `FORMAT`, whatever it looks like", load.XML, load.JSON, load.CRM, load.PCS, load.Post)
	o.registerStatus(cmd)
	registerSet(cmd, &o.settings)
}

// registerStatus adds the flags for what goes with a cluster's file.
func (o *opener) registerStatus(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.corosync, "corosync", "", "take the rules for quorum from `FILE`, a corosync.conf")
	cmd.Flags().Func("status", "take the status from `FILE`: what pcs status, crm status or crm_mon printed", func(file string) error {
		if file == "" {
			return errors.New("the name is empty")
		}
		o.status = file
		return nil
	})
}

// options returns what the flags ask of package load.
func (o *opener) options(cmd *cobra.Command) []load.Option {
	opts := []load.Option{load.As(o.from), load.At(time.Now())}
	if o.status == "" {
		return opts
	}
	status := o.inputs.open(cmd, o.status)
	return append(opts, load.StatusReader(status, status.name))
}

var errOneInput = errors.New("standard input cannot be both the cluster and its status; a text that has both needs no --status")

// read reads the file, or standard input for "-", and applies --status and --set.
// The caller prints the warnings of the cluster's Source.
func (o *opener) read(cmd *cobra.Command, file string, opts ...load.Option) (*model.Cluster, error) {
	if file == "-" && o.status == "-" {
		return nil, errOneInput
	}
	// The folder of a support bundle is not one stream, and so has no checksum.
	open := func() (*model.Cluster, load.Format, error) { return load.File(file, opts...) }
	info, err := os.Stat(file)
	if file == "-" || err != nil || !info.IsDir() {
		in := o.inputs.open(cmd, file)
		open = func() (*model.Cluster, load.Format, error) { return load.Reader(in, in.name, opts...) }
	}
	opts = slices.Concat(opts, o.options(cmd))
	cluster, _, err := interruptible(cmd.Context(), open)
	if err != nil {
		return nil, err
	}
	return o.complete(cmd, cluster)
}

// complete applies --corosync and --set to a cluster that has been read.
func (o *opener) complete(cmd *cobra.Command, cluster *model.Cluster) (*model.Cluster, error) {
	o.noteReading(cmd, cluster)
	o.account = load.Account(cluster)
	if o.corosync != "" {
		in := o.inputs.open(cmd, o.corosync)
		var err error
		cluster, err = load.WithCorosync(cluster, in, in.name)
		if err != nil {
			return nil, err
		}
	}
	return whatif.WithOptions(cluster, o.settings...)
}

// readProposal reads a new configuration for a cluster. What --status has put in
// standby or maintenance stays so, unless the new configuration says otherwise.
func (o *opener) readProposal(cmd *cobra.Command, file string, current *model.Cluster) (*model.Cluster, error) {
	plain := opener{from: o.from, settings: o.settings, inputs: o.inputs}
	proposed, err := plain.read(cmd, file)
	if err != nil || o.status == "" {
		return proposed, err
	}
	has := func(sets model.Sets, wanted func(model.Attr) bool) bool {
		return slices.ContainsFunc(sets, func(set model.AttrSet) bool { return slices.ContainsFunc(set.Attrs, wanted) })
	}
	for _, old := range current.Nodes {
		i := slices.IndexFunc(proposed.Nodes, func(n model.Node) bool { return n.Name == old.Name })
		for _, mode := range []string{"standby", "maintenance"} {
			isOn := has(old.Attributes, func(a model.Attr) bool { return a.Name == mode && a.Value == "on" })
			if i >= 0 && isOn && !has(proposed.Nodes[i].Attributes, func(a model.Attr) bool { return a.Name == mode }) {
				proposed.Nodes[i].Attributes = slices.Concat(proposed.Nodes[i].Attributes, model.Set(model.Pair(mode, "on")))
			}
		}
	}
	return proposed, nil
}

// noteReading says on standard error which parts of a post were used and, unless the
// answer does, what had to be assumed.
func (o *opener) noteReading(cmd *cobra.Command, cluster *model.Cluster) {
	notes := load.Account(cluster)
	if !o.answerAssumes {
		for _, assumption := range cluster.Assumptions() {
			notes = append(notes, "assuming that "+assumption.Message)
		}
	}
	for _, note := range notes {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", cmd.Root().Name(), term.Safe(note))
	}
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
		*format = load.Format(strings.ToLower(text))
		if !slices.Contains(choices, *format) {
			return fmt.Errorf("the formats are %s", list)
		}
		return nil
	})
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}
