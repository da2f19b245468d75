package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

// reportFormat is a value of --output-as.
type reportFormat string

const (
	textFormat reportFormat = "text"
	xmlFormat  reportFormat = "xml"
	jsonFormat reportFormat = "json"
	noFormat   reportFormat = "none"
)

// simulateFlags is the command line of crm_simulate, and what pacesim adds to it.
type simulateFlags struct {
	source cibSource
	scenarioFlags
	show render.Options

	schedule, execute, inPlace, toRest bool

	inputFile, outputFile, graphFile, dotFile string
	allActions                                bool

	format      reportFormat
	destination string
	verbosity   int

	profileDir string
	repeat     int

	json, help, version bool
}

func (f *simulateFlags) register(cmd *cobra.Command) {
	cmd.SetFlagErrorFunc(usageError)
	flags := cmd.Flags()
	flags.SortFlags = false

	f.source.register(flags)
	flags.BoolVarP(&f.schedule, "run", "R", false, "show what the cluster will do")
	flags.BoolVarP(&f.execute, "simulate", "S", false, "like --run, and show each action and the resulting status")
	flags.BoolVarP(&f.inPlace, "in-place", "X", false, "like --simulate, and save the result over the input file")
	flags.BoolVar(&f.toRest, "settle", false, "run transitions until nothing is left to do, and show the net change")
	f.scenarioFlags.register(cmd)

	flags.BoolVarP(&f.show.Attributes, "show-attrs", "A", false, "show node attributes")
	flags.BoolVarP(&f.show.FailCounts, "show-failcounts", "c", false, "show fail counts and failed operations")
	flags.BoolVarP(&f.show.Scores, "show-scores", "s", false, "show allocation and promotion scores")
	flags.BoolVarP(&f.show.Utilization, "show-utilization", "U", false, "show capacities and their use")
	flags.BoolVar(&f.show.ShowValues, "show-values", false, "show passwords among node attributes, and parameters in exit reasons (not in JSON)")
	flags.BoolVarP(&f.show.Quiet, "quiet", "Q", false, "show nothing but scores and utilization")
	flags.CountVarP(&f.verbosity, "verbose", "V", "also warn of deprecated forms, and number the actions in DOT")
	flags.BoolVar(&f.json, "json", false, "print the whole result as JSON")
	flags.StringVar((*string)(&f.format), "output-as", string(textFormat), "print in `FORMAT`: text, xml, json or none")
	flags.StringVar(&f.destination, "output-to", "-", "print to `FILE`")

	flags.StringVarP(&f.inputFile, "save-input", "I", "", "save the CIB after the events to `FILE`")
	flags.StringVarP(&f.outputFile, "save-output", "O", "", "save the final CIB to `FILE`")
	flags.StringVarP(&f.graphFile, "save-graph", "G", "", "save the transition as XML to `FILE`")
	flags.StringVarP(&f.dotFile, "save-dotfile", "D", "", "save the transition as DOT to `FILE`")
	flags.BoolVarP(&f.allActions, "all-actions", "a", false, "include actions that will not run in DOT and JSON")

	flags.StringVarP(&f.profileDir, "profile", "P", "", "time the scheduling of each .xml file in `DIR`")
	flags.IntVarP(&f.repeat, "repeat", "N", 1, "with --profile, schedule each file `N` times")
	flags.BoolVarP(&f.version, "version", "$", false, "show the version")

	// These are accepted for the sake of scripts written for crm_simulate.
	flags.BoolP("pending", "j", false, "")
	flags.BoolVarP(&f.help, "help-all", "?", false, "")
	for _, topic := range []string{"operations", "synthetic", "artifact", "source", "output"} {
		flags.BoolVar(&f.help, "help-"+topic, false, "")
	}
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Usage == "" })
}

// resolve works out what the flags imply, and refuses those that conflict.
func (f *simulateFlags) resolve(cmd *cobra.Command, args []string) error {
	if f.json {
		f.format = jsonFormat
	}
	if !slices.Contains([]reportFormat{textFormat, xmlFormat, jsonFormat, noFormat}, f.format) {
		return &exitError{exitNoSuchObject, rejection("Error creating output format " + string(f.format) + ": Unknown output format")}
	}
	if f.format == jsonFormat {
		f.show.Scores, f.show.Utilization = true, true
		f.execute = f.execute || !f.schedule
	}
	f.show.Location = time.Local

	if len(args) > 0 && f.source == (cibSource{}) {
		f.source.file, args = args[0], args[1:]
	}
	for _, arg := range args {
		warnf(cmd, "ignoring the extra argument %q", arg)
	}

	if f.inPlace {
		f.outputFile = f.source.file
	}
	switch {
	case f.inPlace && (f.outputFile == "" || f.outputFile == "-"):
		return &exitError{exitUsage, errors.New("--in-place needs a file as its input")}
	case f.inPlace && (strings.HasSuffix(f.outputFile, ".bz2") || strings.HasSuffix(f.outputFile, ".gz")):
		return &exitError{exitUsage, errors.New("--in-place cannot write a compressed file: use --simulate with --save-output")}
	case f.toRest && (f.format == xmlFormat || f.profileDir != ""):
		return &exitError{exitUsage, errors.New("--settle prints text or JSON, and does not go with --output-as=xml or --profile")}
	case f.repeat < 1:
		return &exitError{exitUsage, errors.New("--repeat must be at least 1")}
	case f.profileDir != "" && f.format == jsonFormat:
		return &exitError{exitUsage, errors.New("--profile prints text or XML, not JSON")}
	}
	return nil
}

func (f *simulateFlags) lastStage() pengine.Stage {
	switch {
	case f.execute || f.inPlace || f.events.has(model.OperationFailure{}):
		return pengine.Execute
	case f.schedule || f.show.Scores || f.show.Utilization || f.graphFile != "" || f.dotFile != "":
		return pengine.Schedule
	}
	return pengine.ApplyEvents
}

// usageError puts a mistake in the flags as crm_simulate does.
func usageError(_ *cobra.Command, err error) error {
	spelled := func(name, shorthands string) string {
		if shorthands != "" {
			return "-" + name
		}
		return "--" + name
	}
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok {
		err = rejection("Unknown option " + spelled(e.GetSpecifiedName(), e.GetSpecifiedShortnames()))
	} else if e, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		err = rejection("Missing argument for " + spelled(e.GetSpecifiedName(), e.GetSpecifiedShortnames()))
	} else if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok && errors.Is(err, strconv.ErrSyntax) {
		err = fmt.Errorf("%q is not a value for --%s", e.GetValue(), e.GetFlag().Name)
	}
	return &exitError{exitUsage, err}
}
