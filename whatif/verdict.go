package whatif

import (
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/quorum"
)

// The parts of a verdict. The live cluster makes them, and every answer shows them as they are.
type (
	// Effect is the net change to one service.
	Effect = live.Effect
	// EffectKind is the worst that has happened to it.
	EffectKind = live.EffectKind
	// Outage is how long a service is interrupted.
	Outage = outage.Outage
	// OutagePart is one stretch of that.
	OutagePart = outage.Part
	// OutagePartKind is "noticing", "fencing", "operation" and so on.
	OutagePartKind = outage.PartKind
	// Hazard is what the effects do not tell, such as that a node cannot be fenced.
	Hazard = live.Hazard
	// HazardKind classifies it.
	HazardKind = live.HazardKind
	// Split is how the sides of a parted network fare.
	Split = live.Split
	// Side is one of them.
	Side = live.Side
	// Fate is what becomes of it.
	Fate = live.Fate
	// Unrest tells why a cluster has not come to rest.
	Unrest = live.Unrest
	// UnrestKind is "loops", "stuck" or "gave-up".
	UnrestKind = live.UnrestKind
	// Votes are those of a cluster at one moment.
	Votes = quorum.Votes
)

// The kinds of effect, worst first. Those down to Unpromoted are losses.
const (
	// RunningTwice runs, or is promoted, on several sides of a split.
	RunningTwice = live.RunningTwice
	// Lost ran before, and runs nowhere.
	Lost = live.Lost
	// LeftToChance ran on, or depends on, nodes that race to fence each other.
	LeftToChance = live.LeftToChance
	// Stopping has to stop everywhere because quorum is lost. It runs on only
	// because the stop waits for a lost node, which cannot be fenced without quorum.
	Stopping = live.Stopping
	// Unpromoted was promoted, and still runs but is promoted nowhere.
	Unpromoted = live.Unpromoted
	// Moved has left a node for another, or its promoted role has.
	Moved = live.Moved
	// Restarted was stopped and started again where it ran, or demoted and promoted again.
	Restarted = live.Restarted
	// Migrated has left a node for another without stopping.
	Migrated = live.Migrated
	// Reduced has fewer instances, or fewer promoted ones.
	Reduced = live.Reduced
	// Promoted has more promoted instances.
	Promoted = live.Promoted
	// Started runs where it did not, and still where it did.
	Started = live.Started
)

// The kinds of hazard.
const (
	// Unfenced nodes stay unclean, and what waits for them is never recovered.
	Unfenced = live.Unfenced
	// SelfReset is the doing of SBD without disks, or of no-quorum-policy=fence.
	SelfReset = live.SelfReset
	// FenceRace is a split whose sides fence each other, with no delay to decide it.
	FenceRace = live.FenceRace
	// FenceLoop is one whose loser, once it has booted, fences the winner.
	FenceLoop = live.FenceLoop
	// SplitBrain is one in which several sides live on and run the same service.
	SplitBrain = live.SplitBrain
	// StalePromotion is that of a replica that lacks some writes.
	StalePromotion = live.StalePromotion
	// StrandedPrimary is an old one that an administrator must bring back.
	StrandedPrimary = live.StrandedPrimary
	// UnnoticedDeath is that of an instance that no monitor watches.
	UnnoticedDeath = live.UnnoticedDeath
)

// The fates of a side.
const (
	Survives     = live.Survives
	IsFenced     = live.IsFenced
	ResetsItself = live.ResetsItself
	MayDie       = live.MayDie
)
