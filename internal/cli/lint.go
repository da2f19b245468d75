package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

// foundProblems is lint's exit status for errors or warnings.
const foundProblems = 1

// linter is one run of the lint command.
type linter struct {
	in      opener
	events  eventFlags // only the date
	ignored []lint.Exception
	json    bool
	sarif   bool
}

func lintCommand() *cobra.Command {
	l := &linter{}
	cmd := &cobra.Command{
		Use:   "lint FILE...",
		Short: "Find the mistakes in a cluster before they bite",
		Long: `Lint looks for what Pacemaker accepts without a word: mistyped names, forgotten
bans, nodes that cannot be fenced, constraints that cannot all hold, and designs
that HANA, DRBD, PostgreSQL and other agents cannot work with. Each finding
says where the mistake is, what comes of it, and how to mend it.

A FILE is CIB XML, JSON, crm shell syntax or pcs commands, and "-" is standard
input. The exit status is 1 if there are errors or warnings, 0 if there are only
notes or nothing, and 2 if a file could not be checked.`,
		Example: `  pacesim lint cluster.xml
  pacesim lint staging.crm --ignore fencing-disabled
  pacesim lint cluster.pcs --ignore leftover-move:cli-ban-web-on-beta --sarif
  cibadmin --query | pacesim lint - --json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New(`lint takes one or more files, or "-" for standard input`)
			}
			return nil
		},
		RunE: l.run,
	}
	l.in.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&l.json, "json", false, "print JSON")
	flags.BoolVar(&l.sarif, "sarif", false, "print SARIF 2.1.0, for code review tools")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif")
	flags.StringVarP(&l.events.date, "set-datetime", "t", "", "judge bans and date rules as of `DATE` (ISO 8601)")
	flags.Func("ignore", "leave out `RULE`, or with RULE:ELEMENT one finding; repeat the flag, or use commas", l.ignore)
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("ignore", func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		for _, rule := range lint.Rules() {
			names = append(names, cobra.CompletionWithDesc(string(rule), rule.Summary()))
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	})
	return cmd
}

func (l *linter) ignore(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		exception, err := lint.ParseException(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		l.ignored = append(l.ignored, exception)
	}
	return nil
}

func (l *linter) run(cmd *cobra.Command, files []string) error {
	now := time.Now()
	if _, ok := value.Date(l.events.date, now); !ok && l.events.date != "" {
		return fmt.Errorf("%q is not an ISO 8601 date", l.events.date)
	}
	all := []lint.Finding{}
	var unread []string
	for _, file := range files {
		found, err := l.check(cmd, file, now)
		if errors.Is(err, context.Canceled) {
			return err
		} else if err != nil {
			printError(cmd, err)
			unread = append(unread, file)
		}
		all = append(all, found...)
	}
	findings, unused := lint.Except(all, l.ignored)
	// What an exception was meant for may be in a file that could not be read.
	if len(unread) == 0 {
		printUnused(cmd, unused, all)
	}

	var err error
	switch {
	case l.sarif:
		err = writeSARIF(cmd.OutOrStdout(), findings, unread)
	case len(unread) == len(files):
	case l.json:
		err = render.FindingsJSON(cmd.OutOrStdout(), findings)
	case len(findings) > 0 || len(unread) == 0:
		err = writeFindings(cmd.OutOrStdout(), findings)
	}
	switch {
	case err != nil:
		return err
	case len(unread) > 0:
		return &exitError{status: cannotRun}
	case slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Severity != lint.Note }):
		return &exitError{status: foundProblems}
	}
	return nil
}

func (l *linter) check(cmd *cobra.Command, file string, now time.Time) ([]lint.Finding, error) {
	// A name that refers to nothing is a finding here, not a reason to give up.
	cluster, err := l.in.read(cmd, file, load.Lenient())
	if err != nil {
		return nil, err
	}
	clock, _ := l.events.clock(cluster, now)
	findings, err := lint.Check(cmd.Context(), cluster, lint.Options{Time: clock})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return findings, nil
}

// printUnused reports the exceptions that silence nothing, since they would hide a
// later mistake, or were mistyped.
func printUnused(cmd *cobra.Command, unused []lint.Exception, findings []lint.Finding) {
	for _, exception := range prose.Distinct(unused) {
		var elements []string
		for _, f := range findings {
			if f.Rule == exception.Rule {
				elements = append(elements, f.Element)
			}
		}
		warnf(cmd, "--ignore %s matches no finding%s", exception, suggest.Hint(exception.Element, elements))
	}
}

func writeFindings(w io.Writer, findings []lint.Finding) error {
	style, out := term.StyleFor(w), bufio.NewWriter(w)
	paints := map[lint.Severity]func(string) string{lint.Error: style.Bad, lint.Warning: style.Caution, lint.Note: style.Dim}
	counts := map[lint.Severity]int{}
	// A large cluster can have the same note on every resource, which would scroll
	// the errors away.
	const mostNotes = 10
	notes := map[lint.Rule]int{}
	for _, f := range findings {
		counts[f.Severity]++
		if f.Severity == lint.Note {
			notes[f.Rule]++
		}
		if notes[f.Rule] > mostNotes {
			continue
		}
		heading := []string{term.Safe(f.Position.String()), paints[f.Severity](string(f.Severity)), style.Bold(f.Element)}
		heading = slices.DeleteFunc(heading, func(part string) bool { return part == "" })
		fmt.Fprintf(out, "%s %s\n", strings.Join(heading, ": "), style.Dim("["+string(f.Rule)+"]"))
		fmt.Fprintf(out, "  %s.\n  Fix: %s.\n\n", term.Safe(f.Message), term.Safe(f.Fix))
	}
	for _, rule := range lint.Rules() {
		if more := notes[rule] - mostNotes; more > 0 {
			fmt.Fprintf(out, "And %s of %s, which --json lists.\n\n", prose.Count(more, "more note"), rule)
		}
	}
	var totals []string
	for _, severity := range []lint.Severity{lint.Error, lint.Warning, lint.Note} {
		if n := counts[severity]; n > 0 {
			totals = append(totals, prose.Count(n, string(severity)))
		}
	}
	if len(totals) == 0 {
		totals = []string{style.Good("No problems found")}
	}
	fmt.Fprintln(out, strings.Join(totals, ", ")+".")
	return out.Flush()
}

// printPlanFindings writes the mistakes that shaped a plan to standard error, for
// someone who did not think of asking.
func printPlanFindings(cmd *cobra.Command, result *pengine.Result) {
	const most = 10
	findings := lint.CheckPlan(result)
	if len(findings) == 0 {
		return
	}
	var text strings.Builder
	for _, f := range findings[:min(len(findings), most)] {
		// Even an error does not stop a simulation.
		fmt.Fprintf(&text, "%s: warning: %s [%s]\n", cmd.Root().Name(), term.Safe(f.Message), f.Rule)
	}
	if len(findings) > most {
		fmt.Fprintf(&text, "%s: warning: and %d more, which \"pacesim lint\" shows\n", cmd.Root().Name(), len(findings)-most)
	}
	fmt.Fprint(cmd.ErrOrStderr(), text.String())
}
