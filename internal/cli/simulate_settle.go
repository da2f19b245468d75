package cli

import (
	"io"

	"github.com/pacesim/pacesim/render"
)

// runToRest is the simulate command with --settle.
func (s *simulation) runToRest(scenario *openedScenario) error {
	settlement, err := scenario.settle(s.cmd.Context())
	if err != nil {
		return engineError(err)
	}
	first := settlement.Transitions[0]
	printWarnings(s.cmd, settlement.Warnings, s.verbosity > 0)
	printPlanFindings(s.cmd, first)
	if err := s.saveFiles(first, settlement.Cluster); err != nil {
		return err
	}
	err = s.print(func(w io.Writer) error {
		if s.format == jsonFormat {
			return render.SettlementJSON(w, settlement)
		}
		return render.Settlement(w, settlement, render.SettlementOptions{Options: s.show, Actions: s.execute})
	})
	if err == nil && !settlement.Settled {
		err = &exitError{status: exitInvalidTransition}
	}
	return err
}
