package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pacesim/pacesim/whatif"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// The exit statuses of crm_simulate.
const (
	exitInvalidTransition = 1
	exitNoPermission      = 4
	exitUsage             = 64
	exitBadInput          = 65
	exitInternal          = 70
	exitCannotWrite       = 74
	exitInvalidConfig     = 78
	exitNotConnected      = 102
	exitNoSuchObject      = 105
)

func simulateCommand() *cobra.Command {
	s := &simulation{}
	s.cmd = &cobra.Command{
		Use:   "simulate [FILE]",
		Short: "Show how a cluster responds to events, as crm_simulate does",
		Long: `Show a cluster's status, what it will do about it, and the status that results.
The flags, output and exit statuses are those of Pacemaker's crm_simulate.

The cluster is read from FILE or standard input, as a CIB, crm shell syntax, pcs
commands or JSON. Without -R or -S, only a CIB's status is shown. A text
configuration is started first. --settle goes on until nothing is left to do.
Flags for events can be repeated.`,
		Example: `  pacesim simulate cluster.xml -S --node-fail node1
  pacesim simulate web.crm --settle --standby node1 --cannot-start db@node2
  pacesim simulate cluster.xml -S --op-inject db_monitor_10000@node1=7
  pacesim simulate pe-input-42.bz2 -sQ -D transition.dot
  cibadmin --query | pacesim simulate --json`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error { return s.run(args) },
	}
	s.register(s.cmd)
	return s.cmd
}

// simulation is one run of the simulate command.
type simulation struct {
	simulateFlags
	cmd *cobra.Command
	// complaints are the problems that did not stop the run.
	complaints []string
}

func (s *simulation) run(args []string) error {
	if s.help {
		return s.cmd.Help()
	}
	s.toRest = s.toRest || s.events.live()
	s.answerAssumes = s.toRest
	if err := s.resolve(s.cmd, args); err != nil {
		return err
	}
	now := time.Now()
	switch {
	case s.version:
		return s.print(s.writeVersion)
	case s.profileDir != "":
		s.events.warnOfDate(s.cmd, now)
		return s.profile(now)
	}

	var result *pengine.Result
	cluster, format, err := s.read()
	switch {
	case err != nil:
	case s.imitates(cluster, format):
		result, err = s.imitate(cluster, now)
	default:
		var scenario *openedScenario
		if scenario, err = s.prepare(cluster, format, now); err != nil {
			break
		}
		if s.toRest {
			return s.runToRest(scenario)
		}
		s.noteLimits(s.cmd, scenario)
		result, err = scenario.simulate(s.cmd.Context(), s.engineOptions()...)
	}
	return s.conclude(result, err)
}

// read returns the cluster, with --set applied.
func (s *simulation) read() (*model.Cluster, load.Format, error) {
	if s.status == "-" && !s.source.live && (s.source.file == "" || s.source.file == "-") {
		return nil, "", &exitError{exitUsage, errOneInput}
	}
	cluster, format, err := s.source.read(s.cmd, s.options(s.cmd))
	outputs := []string{s.inputFile, s.graphFile, s.dotFile, s.outputFile, s.destination}
	isInput := func(path string) bool { return isSameFile(s.source.file, path) }
	switch {
	case err != nil:
		return nil, format, err
	case s.inPlace && format != load.XML:
		return nil, format, &exitError{exitUsage, fmt.Errorf("--in-place would overwrite this %s file with XML: use --simulate with --save-output", format)}
	case slices.ContainsFunc(outputs, func(path string) bool { return isSameFile(s.status, path) || isSameFile(s.corosync, path) }):
		return nil, format, &exitError{exitUsage, errors.New("an output would overwrite the status, or corosync.conf: give it another name")}
	case format != load.XML && slices.ContainsFunc(outputs, isInput):
		return nil, format, &exitError{exitUsage, fmt.Errorf("an output would overwrite this %s file: give it another name", format)}
	}
	cluster, err = s.complete(s.cmd, cluster)
	return cluster, format, err
}

// imitates reports whether the command asks only what crm_simulate can answer.
// Then it also has that program's oddities.
func (s *simulation) imitates(cluster *model.Cluster, format load.Format) bool {
	return !s.toRest && s.events.imitable() && len(s.opening.Scores)+len(s.opening.Primaries) == 0 && !s.starts(cluster, format, &s.events)
}

func (s *simulation) imitate(cluster *model.Cluster, now time.Time) (*pengine.Result, error) {
	if s.events.dropLoneQuorum() {
		warnf(s.cmd, "as in crm_simulate, --quorum has no effect without another event, such as --watchdog false")
	}
	s.events.warnOfDate(s.cmd, now)
	engine, err := pengine.New(withStatus(cluster), append(s.events.options(cluster, now), s.engineOptions()...)...)
	if err != nil {
		return nil, &exitError{exitInvalidConfig, err}
	}
	list, err := s.events.parse(engine.Status())
	if err != nil {
		return nil, err
	}
	for _, problem := range list.rejected {
		s.complaints = append(s.complaints, problem.Error())
	}
	_, s.show.Clock = s.events.clock(cluster, now)
	s.show.Arguments = list.arguments
	return engine.Simulate(s.cmd.Context(), list.events...)
}

// prepare gets a run ready that goes beyond crm_simulate. Whoever names an event
// there wants to see what follows.
func (s *simulation) prepare(cluster *model.Cluster, format load.Format, now time.Time) (*openedScenario, error) {
	s.execute = s.execute || !s.toRest && !s.schedule && !s.events.none()
	_, s.show.Clock = s.events.clock(cluster, now)
	if s.toRest {
		return s.scenario(s.cmd, cluster, now, s.engineOptions()...)
	}
	if format == load.XML && !s.start && !whatif.HasState(cluster) {
		s.opening.Start = whatif.StartByEvents // as in crm_simulate
	}
	return s.scenario(s.cmd, cluster, now)
}

// conclude saves and reports one transition, or the failure to get it.
func (s *simulation) conclude(result *pengine.Result, err error) error {
	if err = engineError(err); err == nil {
		printWarnings(s.cmd, result.Warnings, s.verbosity > 0)
		printPlanFindings(s.cmd, result)
		err = s.saveFiles(result, result.Cluster)
	}
	if err != nil {
		result = nil
	} else if result.Outcome == pengine.Stuck {
		s.complaints = append(s.complaints, "Transition failed: terminated", "An invalid transition was produced")
		err = &exitError{status: exitInvalidTransition}
	}
	if failed := s.report(result, exitStatus(err)); failed != nil {
		return failed
	}
	return err
}

// engineError gives an error the exit status that goes with it, if any does.
func engineError(err error) error {
	switch {
	case errors.Is(err, pengine.ErrAmbiguousNode):
		return &exitError{exitInternal, err}
	case errors.Is(err, pengine.ErrTooLarge):
		return &exitError{exitInvalidConfig, err}
	}
	return err
}

// engineOptions asks the engine for no more than will be shown or saved.
func (s *simulation) engineOptions() []pengine.Option {
	options := []pengine.Option{pengine.WithLastStage(s.lastStage())}
	if s.show.Scores {
		options = append(options, pengine.WithScores())
	}
	if s.show.Utilization {
		options = append(options, pengine.WithUtilization())
	}
	if s.graphFile != "" || s.dotFile != "" {
		options = append(options, pengine.WithGraphDetail())
	}
	if s.allActions && (s.dotFile != "" || s.format == jsonFormat) {
		options = append(options, pengine.WithAllActions())
	}
	if s.source.live {
		options = append(options, pengine.WithLiveInput())
	}
	return options
}
