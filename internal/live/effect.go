package live

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live/outage"
)

// Effect is the net change to one service: a configured primitive with all its
// instances, or a bundle that has no primitive.
//
// A service runs on a node if it is active there, the node is alive, and it has not
// failed to start, or failed beyond the cluster's help. In a bundle, its node is the
// host of its container.
type Effect struct {
	Resource string     `json:"resource"`
	Kind     EffectKind `json:"kind"`
	// FenceDevice marks a resource that is no service: it only serves the cluster.
	FenceDevice bool `json:"fence_device,omitempty"`
	// NodeConnection marks the connection to a remote node that the events have taken away.
	NodeConnection bool `json:"node_connection,omitempty"`
	// From and To are where it ran before and runs after: a node for each instance.
	From []string `json:"from"`
	To   []string `json:"to"`
	// PromotedFrom and PromotedTo are the same for the promoted instances.
	PromotedFrom []string `json:"promoted_from,omitempty"`
	PromotedTo   []string `json:"promoted_to,omitempty"`
	// RestartedOn lists the nodes of both From and To where it was started again, and
	// RepromotedOn those where it was only demoted and promoted again.
	RestartedOn  []string `json:"restarted_on,omitempty"`
	RepromotedOn []string `json:"repromoted_on,omitempty"`
	// Outage is nil unless the service was interrupted, and is back.
	Outage *outage.Outage `json:"outage,omitempty"`
}

// EffectKind is the worst that has happened to a service.
type EffectKind string

// The kinds of effect, worst first.
const (
	// RunningTwice runs, or is promoted, on several sides of a split.
	RunningTwice EffectKind = "running-twice"
	// Lost ran before, and runs nowhere.
	Lost EffectKind = "lost"
	// LeftToChance ran on, or depends on, nodes that race to fence each other.
	LeftToChance EffectKind = "left-to-chance"
	// Stopping has to stop everywhere because quorum is lost. It runs on only
	// because the stop waits for a lost node, which cannot be fenced without quorum.
	Stopping EffectKind = "stopping"
	// Unpromoted was promoted, and still runs but is promoted nowhere.
	Unpromoted EffectKind = "unpromoted"
	// Moved has left a node for another, or its promoted role has.
	Moved EffectKind = "moved"
	// Restarted was stopped and started again where it ran, or demoted and promoted again.
	Restarted EffectKind = "restarted"
	// Migrated has left a node for another without stopping.
	Migrated EffectKind = "migrated"
	// Reduced has fewer instances, or fewer promoted ones.
	Reduced EffectKind = "reduced"
	// Promoted has more promoted instances.
	Promoted EffectKind = "promoted"
	// Started runs where it did not, and still where it did.
	Started EffectKind = "started"
)

var effectKinds = []EffectKind{RunningTwice, Lost, LeftToChance, Stopping, Unpromoted, Moved, Restarted, Migrated, Reduced, Promoted, Started}

func (k EffectKind) rank() int { return slices.Index(effectKinds, k) }

// IsLoss reports whether the kind takes a service down, or makes it unsafe: it is
// [Unpromoted], or worse.
func (k EffectKind) IsLoss() bool { return 0 <= k.rank() && k.rank() <= Unpromoted.rank() }

// Words returns the kind as it stands in a sentence.
func (k EffectKind) Words() string { return strings.ReplaceAll(string(k), "-", " ") }

// IsLoss reports whether a service is down, or unsafe. That of a fence device is no loss, and
// that of a NodeConnection is the event itself.
func (e Effect) IsLoss() bool { return e.Kind.IsLoss() && !e.FenceDevice && !e.NodeConnection }

// Downtime returns the outage, if nothing served in the service's place meanwhile.
func (e Effect) Downtime() *outage.Outage {
	if e.Outage == nil || e.Outage.Partial {
		return nil
	}
	return e.Outage
}

// String returns text such as "db moved (node1 -> node2)".
func (e Effect) String() string { return e.Resource + " " + e.Kind.Words() + " (" + e.Details() + ")" }

// Details names the nodes that the effect is about, as in "node1 -> node2".
func (e Effect) Details() string {
	if e.Kind == RunningTwice && len(e.PromotedTo) > 1 {
		return "promoted on " + strings.Join(e.PromotedTo, " ")
	} else if e.Kind == RunningTwice {
		return "on " + strings.Join(e.To, " ")
	}
	var parts []string
	list := func(words string, nodes []string) {
		if len(nodes) > 0 {
			parts = append(parts, words+strings.Join(nodes, " "))
		}
	}
	describe := func(role, gone, come string, from, to []string) {
		left, reached := minus(from, to), minus(to, from)
		if len(left) > 0 && len(reached) > 0 {
			list(role+strings.Join(left, " ")+" -> ", reached)
			return
		}
		list(gone, left)
		list(come, reached)
	}
	if len(e.To) > 0 {
		describe("promoted ", "was promoted on ", "promoted on ", e.PromotedFrom, e.PromotedTo)
	}
	describe("", "was on ", "now on ", e.From, e.To)
	if e.Kind == Stopping {
		list("waits to stop on ", e.To)
	}
	list("started again on ", e.RestartedOn)
	list("promoted again on ", e.RepromotedOn)
	return strings.Join(parts, "; ")
}

// minus returns what is left of a list once each of others has cancelled one item.
func minus(list, others []string) []string {
	list = slices.Clone(list)
	for _, other := range others {
		if i := slices.Index(list, other); i >= 0 {
			list = slices.Delete(list, i, i+1)
		}
	}
	return list
}

// Longest returns the effect with the longest downtime, or nil. Of equals, it is the first.
func Longest(effects []Effect) (longest *Effect) {
	for i := range effects {
		if down := effects[i].Downtime(); down != nil && (longest == nil || down.ExpectedSeconds > longest.Outage.ExpectedSeconds) {
			longest = &effects[i]
		}
	}
	return longest
}
