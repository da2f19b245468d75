package rollout

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// Impact is what a rollout does to a cluster.
type Impact struct {
	// Votes are those before the rollout.
	Votes whatif.Votes `json:"votes"`
	// Outages has an entry for each time that a batch takes nodes out.
	Outages []Outage `json:"outages"`
	// Downtimes tells from when to when each service is lost.
	Downtimes []Downtime `json:"downtimes,omitempty"`
	// Unfollowed lists the commands to the cluster that could not be followed. Unless it
	// is empty, more may be lost than is shown.
	Unfollowed []string `json:"unfollowed,omitempty"`
	// Assumptions are clauses that can follow "assuming that".
	Assumptions []string `json:"assumptions,omitempty"`
	// Lost lists, each once, the services that some outage loses.
	Lost []string `json:"lost"`
	// LeftOut lists the nodes that do not come back.
	LeftOut []string `json:"left_out"`
	// LargestSerial is the largest batch with which the whole rollout loses no
	// service, or 0 if there is none. It supposes that the nodes that fail or are
	// unreachable here do so again and, unless commands are followed, that the run goes on
	// regardless. A smaller batch is not bound to be safe, since it pairs other nodes.
	LargestSerial int `json:"largest_serial"`
	// Notes tell of hosts, nodes and plays that are not what one would expect.
	Notes []string `json:"notes,omitempty"`
	// Warnings are the problems of the cluster's configuration and status.
	Warnings []model.Warning `json:"-"`
	// Revised, if not nil, replaces the prediction: the cluster refuses a command, and so
	// fails its task. The indexes of plays and batches are then into this one.
	Revised *Result `json:"-"`

	// failed lists the nodes that LargestSerial leaves out.
	failed []string
	// followed is set if the tasks' own commands took the nodes out.
	followed bool
}

// isComplete reports whether every command was followed, and the cluster came to rest
// after each.
func (i *Impact) isComplete() bool { return len(i.Unfollowed) == 0 && !i.isRestless() }

func (i *Impact) isRestless() bool {
	return slices.ContainsFunc(i.Outages, func(o Outage) bool { return !o.Out.Settled || o.Back != nil && !o.Back.Settled })
}

// Outage is one absence of some nodes from the cluster.
type Outage struct {
	// Play is an index into [Result.Plays], and Batch into that play's Batches.
	Play  int `json:"play"`
	Batch int `json:"batch"`
	// Out is the nodes' leaving, and Back the return of those that do return.
	Out  Phase  `json:"out"`
	Back *Phase `json:"back,omitempty"`
	// LeftOut lists the others.
	LeftOut []string `json:"left_out,omitempty"`
	// Steps, if the tasks' commands were followed, are what Out and Back sum up.
	Steps []Step `json:"steps,omitempty"`
	// Further is the worst failure of another node while these are out. It is tried only
	// for [MinimalPlaybook].
	Further *whatif.Scenario `json:"worst_further_failure,omitempty"`
}

// Moment is a point in a rollout.
type Moment struct {
	Play  int `json:"play"`
	Batch int `json:"batch"`
	// Task is empty unless commands were followed. Hosts are those that act.
	Task     string         `json:"task,omitempty"`
	Position model.Position `json:"position,omitzero"`
	Hosts    []string       `json:"hosts"`
}

// Step is what some hosts' commands do to the cluster at one moment.
type Step struct {
	Moment
	// Change is a clause such as "node1 goes into standby".
	Change string `json:"change"`
	Phase
}

// Downtime is a stretch in which a service is lost. How long that is depends on the
// tasks in between.
type Downtime struct {
	Resource string `json:"resource"`
	From     Moment `json:"from"`
	// Until is nil if the service is not back when the run ends.
	Until *Moment `json:"until"`

	// promoted is set if it is not back until it is promoted.
	promoted bool
}

// Phase is some nodes leaving or returning, and the cluster coming to rest.
type Phase struct {
	Nodes  []string     `json:"nodes"`
	Votes  whatif.Votes `json:"votes"`
	Quorum bool         `json:"quorum"`
	// Effects is the net change during the phase, worst first.
	Effects []whatif.Effect `json:"effects"`
	// Losses gives the causes of those effects that lose a service. A fence device is
	// no service: Pacemaker can use one that is stopped.
	Losses []whatif.Loss `json:"losses,omitempty"`
	// Bystanders are the services that are disturbed though they ran on none of the nodes
	// that leave, and MovedBack those that move to a node that returns.
	Bystanders []string `json:"bystanders,omitempty"`
	MovedBack  []string `json:"moved_back,omitempty"`
	// Fenced lists the nodes that the cluster fences. They stay down.
	Fenced  []string        `json:"fenced,omitempty"`
	Hazards []whatif.Hazard `json:"hazards,omitempty"`
	// Settled is false if the cluster never comes to rest.
	Settled bool `json:"settled"`
}

// AssessOptions adjust [Assess].
type AssessOptions struct {
	// Plays, if any, are the indexes into [Result.Plays] of the plays whose batches take
	// nodes out, whatever their tasks say.
	Plays []int
	// Voting says how quorum is decided. It is for [Assess], which opens the cluster.
	Voting whatif.Voting
	// Thorough tries further failures even on a cluster so large that it takes long.
	Thorough bool
}

// Assess opens a cluster, and plays a prediction out on it: see [AssessLive]. The engine's
// options apply to each transition.
func Assess(ctx context.Context, result *Result, cluster *model.Cluster, options AssessOptions, opts ...pengine.Option) (*Impact, error) {
	if result == nil {
		return nil, errNoResult
	}
	running, err := whatif.Open(ctx, cluster, whatif.Options{Voting: options.Voting}, opts...)
	if err != nil {
		return nil, err
	}
	return AssessLive(ctx, result, running, options)
}

// AssessLive plays a prediction out on a running cluster. It changes neither.
//
// If the tasks hold commands such as "pcs node standby", "pcs cluster stop" or a reboot,
// those are followed step by step. Otherwise the nodes of each batch go into standby and
// then down; those that reach the end of the play come back as they were, and the others
// stay out. That holds for the plays with a serial or, if none has one, for all. A remote
// or guest node only goes into standby.
//
// A host is the node of the same name or, failing that, the only one whose name is
// the same up to the first dot.
func AssessLive(ctx context.Context, result *Result, cluster *whatif.Live, options AssessOptions) (*Impact, error) {
	if result == nil {
		return nil, errNoResult
	}
	s, err := newStage(ctx, cluster)
	if err != nil {
		return nil, err
	}
	roster := newRoster(result, s.start.Status())
	commanding := commandingPlays(result, roster)
	if len(commanding) > 0 && len(options.Plays) == 0 {
		return s.followCommands(result, roster, commanding)
	}
	return s.followBatches(result, roster, options)
}
