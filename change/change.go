// Package change describes what commands do to a running cluster, step by step. The
// function Changes of package load reads them.
package change

import (
	"time"

	"github.com/pacesim/pacesim/model"
)

// Script is what a text of commands does to a cluster.
type Script struct {
	Steps []Step
	// Warnings name what was skipped, and Assumptions what was taken for granted.
	Warnings    []model.Warning
	Assumptions []model.Assumption
}

// Step is one change that the cluster sees as a whole, and acts on before the next.
type Step struct {
	model.Position
	// Text is the command, without the values of parameters and passwords.
	Text string
	// Part, if the command makes several steps, says what this one does: "stops db".
	Part string
	// Apply returns the effect of the step on a cluster, at the time on that cluster's
	// clock. It changes nothing, and may be called again. If the tool would refuse the
	// command, the error is a [*model.ReadError].
	Apply func(current *model.Cluster, now time.Time) (Effect, error)
}

// Effect is what a step does: it makes a new configuration, and then causes events.
type Effect struct {
	// Cluster has the status of the cluster that it was made from, with any transient
	// attribute that the step sets. It is that very cluster if the step has only events.
	Cluster     *model.Cluster
	Events      []model.Event
	Warnings    []model.Warning
	Assumptions []model.Assumption
}
