// Package render writes the result of a simulation in the formats of
// Pacemaker's crm_simulate, and as JSON.
//
// [Text] and [XML] report as many stages as the simulation went through. [DOT]
// and [GraphXML] draw its transition.
package render

import (
	"bufio"
	"errors"
	"io"
	"time"

	"github.com/pacesim/pacesim/pengine"
)

var errNoResult = errors.New("there is no result to write")

// Options selects what [Text] and [XML] show. The zero value gives what
// crm_simulate shows by default.
type Options struct {
	// Attributes adds node attributes to each status.
	Attributes bool
	// FailCounts adds fail counts and failed operations to each status.
	FailCounts bool
	// Scores and Utilization add those parts of [pengine.Result.Log].
	Scores, Utilization bool
	// ShowValues shows the node attributes that are passwords, and the parameters that
	// agents repeat in their exit reasons.
	ShowValues bool
	// Quiet leaves out all of the text but the log. XML is never quiet.
	Quiet bool

	// Clock is a line of text that says where the cluster's time came from. It
	// is repeated each time the status is read.
	Clock string
	// Location is the time zone in which failures are dated. Nil means UTC.
	Location *time.Location
	// Arguments tells how the events were typed, if they came from a command
	// line. Those that were not rejected match [pengine.Result.Events] in order.
	Arguments []Argument
}

// Argument is the text that asked for an event.
type Argument struct {
	Text string
	// Rejected marks an operation result that was asked for but not applied.
	Rejected bool
}

func (o *Options) localTime(seconds int64) time.Time {
	if o.Location == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Unix(seconds, 0).In(o.Location)
}

// shows reports whether a kind of log entry was asked for.
func (o *Options) shows(kind pengine.LogKind) bool {
	switch kind {
	case pengine.AllocationScore, pengine.PromotionScore:
		return o.Scores
	case pengine.Note:
		return !o.Quiet
	}
	return o.Utilization
}

func scheduled(r *pengine.Result) bool { return r.Transition != nil }

func executed(r *pengine.Result) bool { return r.Outcome != "" && r.Outcome != pengine.NotRun }

// buffered keeps the first error of w, so that only Flush needs checking.
func buffered(w io.Writer) *bufio.Writer { return bufio.NewWriterSize(w, 32<<10) }
