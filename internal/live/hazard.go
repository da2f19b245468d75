package live

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/inject"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/pengine"
)

// Hazard is a part of the verdict that the effects on services do not tell.
type Hazard struct {
	Kind HazardKind `json:"kind"`
	// Resource is empty unless it is about one. That of an Unfenced node is the device
	// that comes nearest to fencing it.
	Resource string   `json:"resource,omitempty"`
	Nodes    []string `json:"nodes"`
	// Message is a clause that can follow "because".
	Message string `json:"message"`
}

// String returns the message.
func (h Hazard) String() string { return h.Message }

// HazardKind classifies a [Hazard].
type HazardKind string

// The kinds of hazard.
const (
	// Unfenced nodes stay unclean, and what waits for them is never recovered.
	Unfenced HazardKind = "unfenced"
	// SelfReset is the doing of SBD without disks, or of no-quorum-policy=fence.
	SelfReset HazardKind = "self-reset"
	// FenceRace is a split whose sides fence each other, with no delay to decide it.
	FenceRace HazardKind = "fence-race"
	// FenceLoop is one whose loser, once it has booted, fences the winner.
	FenceLoop HazardKind = "fence-loop"
	// SplitBrain is one in which several sides live on and run the same service.
	SplitBrain HazardKind = "split-brain"
	// StalePromotion is that of a replica that lacks some writes.
	StalePromotion HazardKind = "stale-promotion"
	// StrandedPrimary is an old one that an administrator must bring back.
	StrandedPrimary HazardKind = "stranded-primary"
	// UnnoticedDeath is that of an instance that no monitor watches, or none that is heeded.
	UnnoticedDeath HazardKind = "unnoticed-death"
)

func selfReset(p quorum.Partition, bySBD bool) Hazard {
	why := "no-quorum-policy is fence, and quorum is lost"
	if bySBD && p.Quorate {
		why = "SBD without disks takes being alone under two_node for a loss of quorum"
	} else if bySBD {
		why = "SBD without disks does not let a node outlive quorum"
	}
	verb := prose.Agree(len(p.Members), " resets itself: ", " reset themselves: ")
	return Hazard{Kind: SelfReset, Nodes: p.Members, Message: prose.Some(p.Members, 6) + verb + why}
}

func fenceRace(nodes []string) Hazard {
	return Hazard{Kind: FenceRace, Nodes: nodes, Message: prose.Some(nodes, 6) +
		" race to fence each other, and no delay decides it: either side may win, or both may die"}
}

func fenceLoop(loser []string) Hazard {
	return Hazard{Kind: FenceLoop, Nodes: loser, Message: "a fence loop follows if the split lasts and the cluster starts at boot: " +
		prose.Some(loser, 6) + " would come up alone and fence the other side, which would then do the same"}
}

func stalePromotion(c agent.Copy) Hazard {
	return Hazard{Kind: StalePromotion, Resource: c.Resource, Nodes: []string{c.Node}, Message: c.Resource + " is promoted on " + c.Node +
		" although the replica there is out of date, so writes are lost"}
}

// lastingHazards returns those that are still there when a run ends.
func (r *Run) lastingHazards() (hazards []Hazard) {
	for _, attempt := range r.Attempts {
		if n := r.Next.Status().Node(attempt.Target); !attempt.Works && n != nil && (n.Unclean || len(r.Next.partitions) > 1) {
			hazards = append(hazards, Hazard{
				Kind: Unfenced, Resource: attempt.Main().Device, Nodes: []string{n.Name}, Message: n.Name + " cannot be fenced: " + attempt.Reason(),
			})
		}
	}
	if len(r.Next.partitions) > 1 {
		hazards = append(hazards, r.splitBrain()...)
	}
	for _, death := range r.Next.dead {
		hazards = append(hazards, r.Next.unnoticed(death))
	}
	for _, c := range r.Next.agents.Stranded(r.Next.world()) {
		hazards = append(hazards, Hazard{
			Kind: StrandedPrimary, Resource: c.Resource, Nodes: []string{c.Node},
			Message: "the old primary of " + c.Resource + " on " + c.Node + " cannot return until an administrator has registered or rebuilt it",
		})
	}
	return hazards
}

func (c *Cluster) unnoticed(death services.Death) Hazard {
	where := death.Primitive + " on " + death.Node
	h := Hazard{
		Kind: UnnoticedDeath, Resource: death.Primitive, Nodes: []string{death.Node},
		Message: "no monitor watches " + where + " in its role, so the cluster never learns that it has stopped",
	}
	if victim, err := inject.VictimOf(c.world(), death.Primitive, death.Node); err == nil && victim.Ignored {
		h.Message = "the monitor of " + where + " has on-fail=ignore, so the cluster takes it for running"
	}
	return h
}

func (r *Run) splitBrain() []Hazard {
	var nodes []string
	for _, service := range r.Next.services.Services {
		if service.Twice {
			nodes = append(nodes, service.Nodes...)
		}
	}
	if nodes == nil {
		return nil
	}
	why := "the network is split, and neither side stops the other"
	if !r.Next.world().Fencing {
		why = "the network is split and fencing is off, so each side takes the other for gone"
	}
	return []Hazard{{Kind: SplitBrain, Nodes: prose.Distinct(nodes), Message: why}}
}

// Behind returns the hazards that a loss is due to. If there are none, the cause is among
// the scheduler's decisions.
func (r *Run) Behind(e Effect) (hazards []Hazard) {
	service := r.Next.services.Service(e.Resource)
	waits := slices.ContainsFunc(r.Blocked, func(c pengine.Change) bool {
		return r.Next.services.Service(value.BaseName(c.Resource)).ID == e.Resource
	})
	for _, h := range r.Hazards {
		var causes bool
		switch h.Kind {
		case FenceRace:
			causes = e.Kind == LeftToChance
		case SplitBrain:
			causes = e.Kind == RunningTwice
		case UnnoticedDeath:
			causes = h.Resource == e.Resource
		case SelfReset:
			causes = e.Kind != LeftToChance && len(r.Next.partitions[0].Members) == 0
		case Unfenced:
			causes = e.Kind != RunningTwice && (waits || slices.Contains(service.InDoubt, h.Nodes[0]))
		case FenceLoop, StalePromotion, StrandedPrimary:
		}
		if causes {
			hazards = append(hazards, h)
		}
	}
	return hazards
}
