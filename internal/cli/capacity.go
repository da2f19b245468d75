package cli

import (
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/render"
	"github.com/pacesim/pacesim/whatif"
)

type capacityFlags struct {
	scenarioFlags
	options   whatif.HeadroomOptions
	all, json bool
}

func capacityCommand() *cobra.Command {
	var f capacityFlags
	cmd := &cobra.Command{
		Use:   "capacity FILE --like RESOURCE",
		Short: "Count how many more copies of a resource fit, and still survive failures",
		Long: `Add copies of a resource, with its demands and constraints, to the running cluster,
and count how many fit: they all start, nothing that runs is evicted, and every
service survives the failure of any nodes, up to --survive of them at once.
The answer names the failure, the node and the capacity that keep out one more.

The exit status is 1 if as many as --add asks for do not fit, and 2 for an error.`,
		Example: `  pacesim capacity cluster.xml --like vm1
  pacesim capacity cluster.xml --like vm1 --size memory=32768,cpu=8 --survive 2 --add 3`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return errors.New(`capacity takes one file, or "-" for standard input`)
			case f.options.Like == "":
				return errors.New("--like must name the resource to make copies of")
			case cmd.Flags().Changed("add") && f.options.Add < 1:
				return errors.New("--add must be at least 1")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.options.Like, "like", "", "make copies of `RESOURCE`")
	flags.Func("size", "give each copy other demands, as in `NAME=AMOUNT,...`", f.addSize)
	flags.IntVar(&f.options.Survive, "survive", 1, "let up to `N` nodes fail at once")
	flags.IntVar(&f.options.Add, "add", 0, "fail if `K` copies do not fit")
	flags.StringSliceVar(&f.options.Require, "require", nil, "let only `RESOURCE`, and the copies, have to survive")
	registerQuorum(flags, &f.opening.Voting)
	flags.IntVar(&f.options.Workers, "workers", 0, "try `N` failures at once (default: one for each core)")
	flags.BoolVar(&f.all, "all", false, "show every name")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	f.clusterFlags.register(cmd)
	f.events.registerDate(flags)
	f.events.registerExcept(flags, "quorum", "set")
	return cmd
}

func (f *capacityFlags) addSize(text string) error {
	for pair := range strings.SplitSeq(text, ",") {
		name, number, _ := strings.Cut(pair, "=")
		amount, err := strconv.Atoi(strings.TrimSpace(number))
		name = strings.TrimSpace(name)
		if name == "" || err != nil {
			return errors.New("the form is NAME=AMOUNT, with a whole number in the nodes' own unit, as in memory=4096,cpu=2")
		}
		if f.options.Size == nil {
			f.options.Size = map[string]int{}
		}
		f.options.Size[name] = amount
	}
	return nil
}

func (f *capacityFlags) run(cmd *cobra.Command, file string) error {
	f.inputs = new(inputLog)
	s, err := f.open(cmd, file)
	if err != nil {
		return err
	}
	bar := progressBarOn(cmd.ErrOrStderr())
	f.options.Given, f.options.Progress = s.events, bar.draw
	result, err := s.Headroom(cmd.Context(), f.options)
	bar.erase()
	if result == nil {
		return err
	}
	printWarnings(cmd, result.Warnings, false)
	asJSON := func(w io.Writer) error { return render.HeadroomJSON(w, result, f.inputs.evidence(cmd)) }
	return statusOf(cmp.Or(writeAnswer(cmd, result, asJSON, f.json, f.all), err), result.Holds())
}
