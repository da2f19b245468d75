package config

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// ValidOption reports whether the scheduler would accept a value for an option.
func ValidOption(name, text string) bool {
	var findings rule.Findings
	// This strategy has the other health options read.
	readOptions(sched.Settings{model.Pair(name, text), model.Pair("node-health-strategy", "progressive")}, &findings)
	return !slices.ContainsFunc(findings.Warnings, func(w model.Warning) bool { return w.Kind == model.InvalidValue })
}
