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
	// Outages has an entry for each batch that starts and takes a node out.
	Outages []Outage `json:"outages"`
	// Lost lists, each once, the services that some outage loses.
	Lost []string `json:"lost"`
	// LeftOut lists the nodes that do not come back.
	LeftOut []string `json:"left_out"`
	// LargestSerial is the largest batch with which the whole rollout loses no
	// service, or 0 if there is none. It supposes that the nodes that fail or are
	// unreachable here do so again, and that the run goes on regardless. A smaller
	// batch is not bound to be safe, since it pairs other nodes.
	LargestSerial int `json:"largest_serial"`
	// Notes say what had to be assumed.
	Notes []string `json:"notes,omitempty"`
	// Warnings are the problems of the cluster's configuration and status.
	Warnings []model.Warning `json:"-"`

	// failed lists the nodes that LargestSerial leaves out.
	failed []string
}

// Outage is one batch's absence from the cluster.
type Outage struct {
	// Play is an index into [Result.Plays], and Batch into that play's Batches.
	Play  int `json:"play"`
	Batch int `json:"batch"`
	// Out is the batch's nodes going into standby and then down.
	Out Phase `json:"out"`
	// Back is the return of those that reach the end of the play, if any do.
	Back *Phase `json:"back,omitempty"`
	// LeftOut lists the others.
	LeftOut []string `json:"left_out,omitempty"`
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
	// Fenced lists the nodes that the cluster fences. They stay down.
	Fenced []string `json:"fenced,omitempty"`
	// Settled is false if the cluster never comes to rest.
	Settled bool `json:"settled"`
}

// AssessOptions adjust [Assess].
type AssessOptions struct {
	// Plays are the indexes into [Result.Plays] of the plays that take nodes out.
	// By default, of the plays that select a node, they are those with a serial or,
	// if none has one, all: the others are usually checks before and after.
	Plays []int
	// Voting says how quorum is decided.
	Voting whatif.Voting
}

// Assess plays a prediction out on a cluster, which must have a status: see
// [whatif.Start]. It changes neither. The engine's options apply to each transition.
//
// The nodes of each batch go into standby and then down, and the cluster settles
// after each step, as with [whatif.Voting.Settle]. Those that reach the
// end of the play come back as they were, and the others stay out. A remote or
// guest node only goes into standby.
//
// A host is the node of the same name or, failing that, the only one whose name is
// the same up to the first dot.
func Assess(ctx context.Context, result *Result, cluster *model.Cluster, options AssessOptions, opts ...pengine.Option) (*Impact, error) {
	if result == nil {
		return nil, errNoResult
	}
	s, err := newStage(ctx, cluster, options.Voting, opts)
	if err != nil {
		return nil, err
	}
	plan, err := newPlan(result, s.start.After, options.Plays)
	if err != nil {
		return nil, err
	}
	impact := &Impact{
		Votes: s.voting.Count(s.start.After), Outages: []Outage{}, Lost: []string{}, LeftOut: []string{},
		Notes: append(plan.notes, s.notes()...), Warnings: s.start.Warnings, failed: plan.failed(),
	}
	now := s.start
	for _, turn := range plan.predicted() {
		var outage *Outage
		if outage, now, err = s.take(ctx, now, turn, true); err != nil {
			return nil, err
		}
		if outage != nil {
			impact.add(*outage)
		}
	}
	if impact.LargestSerial, err = largestSerial(ctx, s, plan, len(impact.Lost) == 0); err != nil {
		return nil, err
	}
	return impact, nil
}

func (i *Impact) add(outage Outage) {
	i.Outages, i.LeftOut = append(i.Outages, outage), append(i.LeftOut, outage.LeftOut...)
	for _, loss := range outage.losses() {
		if !slices.Contains(i.Lost, loss.Resource) {
			i.Lost = append(i.Lost, loss.Resource)
		}
	}
}

func (o *Outage) losses() []whatif.Loss {
	if o.Back == nil {
		return o.Out.Losses
	}
	return slices.Concat(o.Out.Losses, o.Back.Losses)
}

// largestSerial tries each size from the top, because safety does not grow
// steadily as batches shrink. Most sizes fail in their first batch.
func largestSerial(ctx context.Context, s *stage, plan *plan, predictedIsSafe bool) (int, error) {
	predicted := plan.predicted()
	var unsafe []turn
	for serial := plan.mostHosts(); serial > 0; serial-- {
		turns := plan.cut(serial)
		switch {
		case slices.EqualFunc(turns, unsafe, turn.alike): // Among other hosts, many sizes cut the nodes alike.
		case slices.EqualFunc(turns, predicted, turn.alike):
			if predictedIsSafe {
				return serial, nil
			}
		default:
			if safe, err := s.survives(ctx, turns); err != nil || safe {
				return serial, err
			}
			unsafe = turns
		}
	}
	return 0, nil
}
