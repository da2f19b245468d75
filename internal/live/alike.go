package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/constrain"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/unpack"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/sched"
)

// Constrained returns a world of the caller's own, with the status and the constraints
// read, and nothing placed.
func (c *Cluster) Constrained(ctx context.Context) *state.World {
	w := state.New(c.world().Config, c.model.Status, state.Mode{}, c.world())
	unpack.Status(w)
	constrain.Configured(ctx, w)
	return w
}

// Alike groups the living cluster nodes so that those of a group can stand in for each
// other: they have the same votes, attributes, capacity and scores, run the same services
// in the same roles, and fence and are fenced in the same way.
func (c *Cluster) Alike(ctx context.Context) (groups [][]string) {
	w := c.Constrained(ctx)
	f := fencer.New(w, c.Conditions())
	var members []*sched.Node
	for _, name := range c.Members() {
		members = append(members, w.NodeNamed(name))
	}
	places := map[string]int{}
	for _, n := range members {
		traits := fmt.Sprint(c.votingTraits(n), c.hostingTraits(w, n), fencingTraits(f, n, members))
		if _, known := places[traits]; !known {
			places[traits], groups = len(groups), append(groups, nil)
		}
		groups[places[traits]] = append(groups[places[traits]], n.Name)
	}
	return groups
}

func (c *Cluster) votingTraits(n *sched.Node) (traits []string) {
	rules := c.ground.rules
	for _, voter := range rules.Voters {
		if voter.Name == n.Name {
			traits = append(traits, fmt.Sprint(voter.Votes))
		}
	}
	breaksTies := rules.TieBreaker != nil && (len(rules.TieBreaker.IDs) > 0 || rules.Decider(*rules.TieBreaker, c.Members()) == n.Name)
	if breaksTies || rules.Device != nil && rules.Decider(rules.Device.TieBreaker, c.Members()) == n.Name {
		traits = append(traits, n.Name)
	}
	return traits
}

func (c *Cluster) hostingTraits(w *state.World, n *sched.Node) (traits []string) {
	for _, attr := range slices.Concat(n.Attributes, n.Utilization) {
		if !vocab.BuiltInAttributes.Has(attr.Name) && !strings.HasPrefix(attr.Name, vocab.LastFailurePrefix) {
			traits = append(traits, attr.Name+"="+attr.Value)
		}
	}
	for _, r := range w.NodeFacts(n).Running {
		if !r.Is(sched.FenceDevice) {
			traits = append(traits, fmt.Sprint(r.ConfigName, r.Role))
		}
	}
	for _, location := range w.Locations {
		for _, pair := range location.Scores {
			if pair.Node == n && !location.Resource.Is(sched.FenceDevice) {
				traits = append(traits, fmt.Sprint(location.Resource.Name, location.Role, pair.Score))
			}
		}
	}
	for at, data := range c.agents.Data {
		if at.Node == n.Name {
			traits = append(traits, at.Resource+data.String())
		}
	}
	slices.Sort(traits)
	return append(traits, fmt.Sprint(n.Score, c.agents.Isolated[n.Name]))
}

// fencingTraits names the nodes that one cannot fence or be fenced by, and its own delay.
func fencingTraits(f *fencer.Fencer, n *sched.Node, members []*sched.Node) (traits []string) {
	for _, other := range members {
		if other != n && !f.Fence(other, []*sched.Node{n}).Works {
			traits = append(traits, ">"+other.Name)
		}
		if other != n && !f.Fence(n, []*sched.Node{other}).Works {
			traits = append(traits, "<"+other.Name)
		}
	}
	return append(traits, fmt.Sprint(f.Fence(n, members).Shot()))
}
