package model

// Assumption is something that an answer rests on, but that the input does not
// show.
type Assumption struct {
	Kind AssumptionKind `json:"kind"`
	// Subjects names the resources, nodes or attributes concerned. With none,
	// the assumption concerns the whole cluster.
	Subjects []string `json:"subjects,omitempty"`
	// Message says what is taken to be so and why, as a clause that can follow
	// "assuming that".
	Message string `json:"message"`
}

// String returns the message.
func (a Assumption) String() string { return a.Message }

// AssumptionKind classifies an [Assumption].
type AssumptionKind string

// What readers assume, when a listing or a status text leaves it out.
const (
	// AssumedHistory is that what runs was probed, and started as now defined.
	AssumedHistory AssumptionKind = "history"
	// AssumedNodes is which nodes there are, or what state they are in.
	AssumedNodes AssumptionKind = "nodes"
	// AssumedQuorum is whether the cluster has quorum.
	AssumedQuorum AssumptionKind = "quorum"
	// AssumedFencing is whether fencing is on, or has a device.
	AssumedFencing AssumptionKind = "fencing"
	// AssumedFencingFailure is that the fencing of the subjects, which has failed, fails again.
	AssumedFencingFailure AssumptionKind = "fencing-failure"
	// AssumedPromotionScores is the scores that agents have published.
	AssumedPromotionScores AssumptionKind = "promotion-scores"
	// AssumedFailCounts is how often resources have failed.
	AssumedFailCounts AssumptionKind = "fail-counts"
	// AssumedAttributes is the values of node attributes, or of capacities.
	AssumedAttributes AssumptionKind = "attributes"
	// AssumedTickets is which tickets are granted.
	AssumedTickets AssumptionKind = "tickets"
	// AssumedTime is the clock, or its time zone.
	AssumedTime AssumptionKind = "time"
	// AssumedConfiguration is a part of the configuration, or its order.
	AssumedConfiguration AssumptionKind = "configuration"
)

// What the live cluster assumes, besides.
const (
	// AssumedStart is that a configuration has been started on all its nodes.
	AssumedStart AssumptionKind = "start"
	// AssumedAgents is what resource agents do.
	AssumedAgents AssumptionKind = "agents"
	// AssumedDurations is how long fencing and operations take.
	AssumedDurations AssumptionKind = "durations"
)

// Assumptions lists what the reader of the cluster had to assume.
func (c *Cluster) Assumptions() []Assumption {
	if c.Source == nil {
		return nil
	}
	return c.Source.Assumptions()
}
