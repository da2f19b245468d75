package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/render"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/scenario"
)

type testFlags struct {
	options         scenario.Options
	in              opener
	cluster, junit  string
	asJSON, verbose bool
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Run scenario files, as regression tests for a cluster",
		Long: `Test runs scenario files, and those in folders. A scenario names a cluster, and
gives steps of events with what must hold once the cluster has settled:

  cluster: cluster.xml
  steps:
    - name: node1 is lost
      events:
        - node-fail: node1
      expect:
        fenced: node1
        runs-on: {web: node2}

Events: ` + wrapped(scenario.EventKeys()) + `.

Expectations: ` + wrapped(scenario.ExpectationKeys()) + `.

If a plan was recorded beside a scenario with --update, every decision must also
be as it was then. The exit status is 1 if a scenario fails, and 2 if one cannot
be run.`,
		Example: `  pacesim test tests/
  pacesim test tests/ --update              # record the plans
  pacesim test tests/ --junit report.xml
  cibadmin --query | pacesim test tests/ --cluster -`,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return errors.New("test takes scenario files, or folders of them")
			case f.asJSON && f.junit == "-":
				return errors.New("--json and --junit cannot both write to standard output")
			case f.in.status+f.in.corosync != "" && f.cluster == "":
				return errors.New("--status and --corosync need a cluster: --cluster FILE")
			}
			return nil
		},
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.options.Update, "update", false, "record the plan of each scenario whose expectations are met")
	flags.StringVar(&f.cluster, "cluster", "", "test the cluster in `FILE`, whichever one the scenarios name")
	f.in.registerStatus(cmd)
	registerSet(cmd, &f.options.Set)
	flags.StringVar(&f.junit, "junit", "", "write a JUnit XML report to `FILE`")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list the expectations that are met, too")
	return cmd
}

func (f *testFlags) run(cmd *cobra.Command, paths []string) error {
	files, err := scenario.Find(paths...)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(append(files, f.cluster, f.in.status, f.in.corosync), func(file string) bool { return isSameFile(file, f.junit) }) {
		return errors.New("the report would replace an input; give --junit another name")
	}
	if f.cluster != "" {
		if f.options.Cluster, err = f.in.read(cmd, f.cluster); err != nil {
			return err
		}
	}
	text := cmd.OutOrStdout()
	if f.asJSON || f.junit == "-" {
		text = io.Discard
	}
	var results []*scenario.Result
	for _, file := range files {
		result := scenario.Run(cmd.Context(), file, f.options)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		results = append(results, result)
		f.print(text, result)
	}
	tally := scenario.Count(results)
	if err := writeAssumptions(text, assumptionsOf(results)); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(text, "\n%s\n", tally); err != nil {
		return err
	}
	if f.junit != "" {
		if err := saveFile(cmd, f.junit, func(w io.Writer) error { return scenario.WriteJUnit(w, results) }); err != nil {
			return err
		}
	}
	if f.asJSON {
		if err := render.ScenariosJSON(cmd.OutOrStdout(), results); err != nil {
			return err
		}
	}
	switch {
	case tally.Broken > 0:
		return &exitError{status: cannotRun}
	case tally.Failed > 0:
		return &exitError{status: 1}
	}
	return nil
}

// assumptionsOf returns those of all scenarios, each once.
func assumptionsOf(results []*scenario.Result) (all []string) {
	for _, result := range results {
		all = append(all, result.Assumptions...)
	}
	return prose.Distinct(all)
}

// wrapped lists keys for the help, a few to a line.
func wrapped(keys []string) string {
	var lines []string
	for line := range slices.Chunk(keys, 5) {
		lines = append(lines, strings.Join(line, ", "))
	}
	return strings.Join(lines, ",\n  ")
}

func (f *testFlags) print(w io.Writer, result *scenario.Result) {
	const indent = "       "
	style, title := term.StyleFor(w), term.Safe(result.File)
	if result.Name != "" {
		title += ": " + term.Safe(result.Name)
	}
	switch {
	case result.Status == scenario.Failed:
		fmt.Fprintln(w, style.Bad("FAIL")+"   "+title)
	case result.Status == scenario.Broken:
		fmt.Fprintln(w, style.Bad("ERROR")+"  "+title)
	case result.Plan == nil:
		fmt.Fprintln(w, style.Good("ok")+"     "+title)
	case result.Plan.Updated:
		fmt.Fprintln(w, style.Good("ok")+"     "+title, style.Caution("(plan recorded)"))
	default:
		fmt.Fprintln(w, style.Good("ok")+"     "+title, style.Dim("(as planned)"))
	}
	for i, step := range result.Steps {
		for _, check := range step.Checks {
			if f.verbose && check.Met {
				fmt.Fprintln(w, indent+style.Dim(fmt.Sprintf("step %d: %s", i+1, check.Expected)))
			}
		}
	}
	for line := range strings.Lines(result.Problems()) {
		fmt.Fprint(w, indent+line)
	}
}
