package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/render"
	"github.com/pacesim/pacesim/report"
	"github.com/pacesim/pacesim/whatif"
)

// questionFlags turn a sweep into a search.
type questionFlags struct {
	weakest, fix   bool
	shell          explain.Shell
	atLeast, tries int
}

func (f *questionFlags) registerQuestions(flags *pflag.FlagSet) {
	flags.BoolVar(&f.weakest, "weakest", false, "find, for each service, a smallest set of nodes whose failure loses it")
	flags.IntVar(&f.atLeast, "at-least", 0, "with --weakest, fail if fewer than `N` failures lose a service")
	flags.IntVar(&f.tries, "tries", 0, "with --weakest, spend up to `N` failures on guesses and proof (default: seconds' worth)")
	flags.BoolVar(&f.fix, "fix", false, "look for the smallest change that lets each failure be survived")
	registerShell(flags, &f.shell)
}

// checkQuestion refuses the flags that a question would have to ignore.
func (f *questionFlags) checkQuestion(flags *pflag.FlagSet) error {
	for _, name := range []string{"at-least", "tries"} {
		if flags.Changed(name) && !f.weakest {
			return fmt.Errorf("--%s needs --weakest", name)
		}
		if number, _ := flags.GetInt(name); flags.Changed(name) && number < 1 {
			return fmt.Errorf("--%s must be at least 1", name)
		}
	}
	for _, name := range []string{"nodes", "resources", "splits", "by", "within", "shard", "html", "fix"} {
		if f.weakest && flags.Changed(name) {
			return fmt.Errorf("--weakest looks for sets of nodes of any size, and cannot be combined with --%s", name)
		}
	}
	if flags.Changed("shell") && !f.fix {
		return errors.New("--shell needs --fix")
	}
	if by, _ := flags.GetString("by"); flags.Changed("by") && by == "" {
		return errors.New("--by needs the name of a node attribute")
	}
	return nil
}

func (f *sweepFlags) findWeakest(cmd *cobra.Command, s *openedScenario, bar *progressBar) error {
	result, err := s.Weakest(cmd.Context(), whatif.WeakestOptions{
		AtLeast: f.atLeast, Tries: f.tries, Given: s.events, Require: f.options.Require, Workers: f.options.Workers, Progress: bar.draw,
	})
	bar.erase()
	if result == nil {
		return err
	}
	printWarnings(cmd, result.Warnings, false)
	asJSON := func(w io.Writer) error { return render.WeaknessesJSON(w, result, f.inputs.evidence(cmd)) }
	return statusOf(cmp.Or(writeAnswer(cmd, result, asJSON, f.json, f.all), err), result.Holds())
}

func (f *sweepFlags) findCures(cmd *cobra.Command, s *openedScenario, bar *progressBar, page report.Options) error {
	result, err := s.Cure(cmd.Context(), f.options)
	bar.erase()
	if result == nil {
		return err
	}
	printWarnings(cmd, result.Warnings, false)
	result.Shell = f.shell
	asJSON := func(w io.Writer) error { return render.CuresJSON(w, result, f.inputs.evidence(cmd)) }
	return statusOf(cmp.Or(f.write(cmd, &result.SweepResult, page, result, asJSON), err), result.Survives())
}

// answer is the result of a question.
type answer interface {
	WriteText(io.Writer) error
	WriteFullText(io.Writer) error
}

func writeAnswer(cmd *cobra.Command, document answer, asJSON func(io.Writer) error, json, all bool) error {
	switch out := cmd.OutOrStdout(); {
	case json:
		return asJSON(out)
	case all:
		return document.WriteFullText(out)
	default:
		return document.WriteText(out)
	}
}

// statusOf gives the exit status 1 to a command that has run, and whose check does not hold.
func statusOf(err error, holds bool) error {
	if err == nil && !holds {
		return &exitError{status: 1}
	}
	return err
}
