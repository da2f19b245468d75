package pengine

import "time"

// Option adjusts an [Engine].
type Option func(*options)

type options struct {
	now, stamp  time.Time
	newest      int64 // the time of the newest history, if a default needs it
	until       Stage
	observe     func(phase string)
	chooser     Chooser
	trace       bool
	scores      bool
	utilization bool
	graphDetail bool
	allActions  bool
	addNodes    bool
	live        bool
	naive       bool // only tests set it
}

// WithTime sets the cluster's clock. Date rules read hours and days in the
// time's location. The default is the time recorded in the status or, failing
// that, that of the newest history, or else the start of 2025, in UTC: the engine
// never reads a real clock.
func WithTime(now time.Time) Option { return func(o *options) { o.now = now } }

// WithStamp sets the time on the history that events and execution write. The
// default is just after both the cluster's clock and its newest history.
func WithStamp(stamp time.Time) Option { return func(o *options) { o.stamp = stamp } }

// WithTrace records the cause of each decision in [Result.Trace].
func WithTrace() Option { return func(o *options) { o.trace = true } }

// WithScores records allocation and promotion scores in [Result.Log].
func WithScores() Option { return func(o *options) { o.scores = true } }

// WithUtilization records capacities and their use in [Result.Log].
func WithUtilization() Option { return func(o *options) { o.utilization = true } }

// WithGraphDetail fills in what the graph XML and DOT formats need:
// [Transition.Settings] and [Action.Detail].
func WithGraphDetail() Option { return func(o *options) { o.graphDetail = true } }

// WithAllActions keeps every action and ordering that the scheduler considered.
func WithAllActions() Option { return func(o *options) { o.allActions = true } }

// WithNodeCreation configures, as a cluster node, every node that an event or
// an action touches and the configuration does not list, even a remote node.
// crm_simulate does this whenever it is given --node-up.
func WithNodeCreation() Option { return func(o *options) { o.addNodes = true } }

// WithLiveInput says that the cluster comes straight from Pacemaker. A saved
// one may have had its passwords masked, so by default a change to nothing but
// private parameters restarts nothing.
func WithLiveInput() Option { return func(o *options) { o.live = true } }

// WithObserver has observe called with the name of each phase as it begins, for
// profiling. It must be safe to call from as many goroutines as use the engine.
func WithObserver(observe func(phase string)) Option {
	return func(o *options) { o.observe = observe }
}

// WithLastStage ends each simulation early. Later parts of the Result stay
// empty, and [Result.Cluster] is the same as [Result.Input].
func WithLastStage(stage Stage) Option { return func(o *options) { o.until = stage } }

// Stage is a part of a simulation.
type Stage int

// The stages, in order.
const (
	// ApplyEvents changes the cluster as the events say.
	ApplyEvents Stage = iota + 1
	// Constrain resolves the constraints, for [Trace.Constraints], and places nothing.
	Constrain
	// Schedule decides what to do, and builds the transition.
	Schedule
	// Execute runs the transition and reads the resulting status.
	Execute
)
