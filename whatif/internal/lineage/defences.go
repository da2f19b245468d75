package lineage

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/sched"
)

// surveyDefences finds how quorum and fencing, on which every service rests, give way.
func (g *Graph) surveyDefences() {
	g.safe, g.disarming = len(g.members), map[string][]string{}
	if brink := g.Brink(nil); brink != nil {
		g.safe = len(brink)
	}
	if !g.w.Fencing {
		return
	}
	f := fencer.New(g.w, g.cluster.Conditions())
	for _, n := range g.w.Nodes {
		if n.Is(sched.Online) && !g.isGuest(n.Name) {
			g.disarm(f, n)
		}
	}
}

// disarm finds the nodes that must fail with a target, so that none is left to fence it.
func (g *Graph) disarm(f *fencer.Fencer, target *sched.Node) {
	var (
		cut    = []string{target.Name}
		spared []*sched.Node
		// able counts those that can do it alone, and so are in every such set.
		able int
	)
	for _, name := range g.members {
		switch n := g.w.NodeNamed(name); {
		case n == target:
		case f.Fence(target, []*sched.Node{n}).Works:
			cut, able = append(cut, name), able+1
		case f.Fence(target, append(slices.Clip(spared), n)).Works:
			cut = append(cut, name)
		default:
			spared = append(spared, n)
		}
	}
	if len(cut) < len(g.members) {
		g.disarming[target.Name] = cut
	}

	// A remote node is also fenced without having failed, once nothing can connect to it.
	if !target.Is(sched.Remote) {
		able++
	}
	g.safe = min(g.safe, able)
}

// Brink returns the smallest set of nodes, with some given ones in it, whose failure costs
// the cluster its quorum. It is nil if no loss of quorum would matter.
func (g *Graph) Brink(with []string) (brink []string) {
	rules := g.cluster.Rules()
	before := rules.Found(g.members, g.cluster.Status().Quorum)
	before.Expected = g.cluster.Votes().Total
	breaks := func(failed []string) bool {
		after := rules.Change(before, without(g.members, failed))
		return rules.Resets(before, after) || !after.Quorate && g.w.QuorumPolicy != config.QuorumIgnore
	}

	// Nothing costs more votes than the heaviest nodes, but a tie turns on the deciding one.
	heaviest := slices.Clone(rules.Voters)
	slices.SortStableFunc(heaviest, func(a, b quorum.Voter) int { return b.Votes - a.Votes })
	starts := [][]string{with}
	if rules.TieBreaker != nil {
		if decider := rules.Decider(*rules.TieBreaker, g.members); decider != "" {
			starts = append(starts, union(with, []string{decider}))
		}
	}
	for _, failed := range starts {
		for _, voter := range heaviest {
			if len(failed) > 0 && breaks(failed) {
				break
			}
			if slices.Contains(g.members, voter.Name) {
				failed = union(failed, []string{voter.Name})
			}
		}
		if breaks(failed) && (brink == nil || len(failed) < len(brink)) {
			brink = failed
		}
	}
	return brink
}
