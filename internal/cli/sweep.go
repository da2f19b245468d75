package cli

import (
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/render"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/report"
	"github.com/pacesim/pacesim/whatif"
)

type sweepFlags struct {
	scenarioFlags
	options   whatif.SweepOptions
	all, json bool
	html      string
	questionFlags
}

func sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep FILE",
		Short: "Try every failure, and show which ones lose a service",
		Long: `Try the failure of each node, let the cluster settle, and show what is lost, left
unpromoted, moved or restarted, worst first, with the cause of each loss.

Votes are counted, and fencing works only where a device is set up for it. Events
such as --standby happen first, and what they lose counts as lost.

The exit status is 1 if some failure loses a service, leaves it to chance or never
settles, and 2 for an error. With --weakest, it is 1 only if fewer failures than
--at-least lose a service. With --fix, it is that of the cluster as it is.`,
		Example: `  pacesim sweep cluster.xml
  pacesim sweep cluster.xml --nodes 2 --resources --require db
  pacesim sweep cluster.xml --corosync corosync.conf --splits --within 1min
  pacesim sweep cluster.xml --standby node3 --json
  pacesim sweep cluster.xml --by site --splits
  pacesim sweep cluster.xml --weakest --at-least 3
  pacesim sweep cluster.xml --fix`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return errors.New(`sweep takes one file, or "-" for standard input`)
			case f.html != "" && isSameFile(args[0], f.html):
				return errors.New("--html would overwrite the cluster's file")
			case f.html == "-" && f.json:
				return errors.New("--json and --html cannot both write to standard output")
			case f.options.Nodes < 1:
				return errors.New("--nodes must be at least 1")
			}
			return f.checkQuestion(cmd.Flags())
		},
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&f.options.Nodes, "nodes", 1, "fail up to `N` nodes at once")
	flags.BoolVar(&f.options.Resources, "resources", false, "also fail each resource")
	flags.BoolVar(&f.options.Splits, "splits", false, "also part the network in two, in every way")
	flags.StringVar(&f.options.By, "by", "", "let the nodes with the same value of `ATTRIBUTE` fail, or be cut off, together")
	f.registerQuestions(flags)
	flags.StringSliceVar(&f.options.Require, "require", nil, "let only the loss of `RESOURCE` set the exit status")
	flags.Func("within", "fail an outage that is expected to last longer than `DURATION`", func(text string) (err error) {
		f.options.Within, err = flagtext.Duration(text)
		f.options.Within = max(f.options.Within, 1) // to the library, none at all means no limit
		return err
	})
	registerQuorum(flags, &f.opening.Voting)
	flags.Func("shard", "try only part `I/N` of the failures", f.setShard)
	flags.IntVar(&f.options.Workers, "workers", 0, "try `N` failures at once (default: one for each core)")
	flags.BoolVar(&f.all, "all", false, "show every failure, and every name")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	flags.StringVar(&f.html, "html", "", "also write a page of failures against services to `FILE`")
	f.clusterFlags.register(cmd)
	f.events.registerDate(flags)
	f.events.registerExcept(flags, "quorum", "set")
	return cmd
}

func (f *sweepFlags) setShard(text string) error {
	part, whole, _ := strings.Cut(text, "/")
	f.options.Shard, _ = strconv.Atoi(part)
	f.options.Shards, _ = strconv.Atoi(whole)
	if f.options.Shard < 1 || f.options.Shard > f.options.Shards {
		return errors.New("the form is I/N, where I counts from 1 to N")
	}
	return nil
}

func (f *sweepFlags) run(cmd *cobra.Command, file string) error {
	f.inputs = new(inputLog)
	s, err := f.open(cmd, file)
	if err != nil {
		return err
	}
	bar := progressBarOn(cmd.ErrOrStderr())
	f.options.Given, f.options.Progress = s.events, bar.draw
	page := f.pageOptions(cmd, file)
	switch {
	case f.weakest:
		return f.findWeakest(cmd, s, bar)
	case f.fix:
		return f.findCures(cmd, s, bar, page)
	}
	result, err := s.Sweep(cmd.Context(), f.options)
	bar.erase()
	if result == nil {
		return err
	}
	printWarnings(cmd, result.Warnings, false)
	asJSON := func(w io.Writer) error { return render.SweepJSON(w, result, f.inputs.evidence(cmd)) }
	return statusOf(cmp.Or(f.write(cmd, result, page, result, asJSON), err), result.Survives())
}

// write saves the page of a sweep, if one is wanted, and prints the answer.
func (f *sweepFlags) write(cmd *cobra.Command, sweep *whatif.SweepResult, page report.Options, result answer, asJSON func(io.Writer) error) error {
	if f.html != "" {
		err := saveFile(cmd, f.html, func(w io.Writer) error {
			return report.WriteSweep(w, sweep, page)
		})
		// After Ctrl-C the old page stays, and what was found is still printed.
		if err != nil && cmd.Context().Err() == nil || f.html == "-" {
			return err
		}
	}
	return writeAnswer(cmd, result, asJSON, f.json, f.all)
}
