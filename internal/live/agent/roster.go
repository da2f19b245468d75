package agent

import (
	"context"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/constrain"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/unpack"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// roster lists the primitives of one configuration whose agents have something to say.
type roster struct {
	config  *config.Config
	members []member
	byID    map[string]*member
	// unknowable are those whose agents write facts about hardware.
	unknowable []string
}

// member is a configured primitive.
type member struct {
	id   string
	spec *agentspec.Spec
	// top is the resource that it is in, or itself.
	top       sched.ResourceID
	publishes bool
	// row is nil unless the agent's promotion scores are modelled.
	row *row
	// assumable is set if a score may be assumed for it, should no model give one.
	assumable bool
	// scalesOut marks a HANA system of more than two nodes, which has no model.
	scalesOut bool
}

// scoring says where a resource's promotion scores come from.
type scoring uint8

const (
	byOthers scoring = iota
	byModel
	byAssumption
)

func (a *Agents) scoringOf(m *member) scoring {
	switch {
	case m.row != nil && !a.isGiven(m.id):
		return byModel
	case m.assumable:
		return byAssumption
	}
	return byOthers
}

func (a *Agents) isGiven(id string) bool {
	for c := range a.Given {
		if c.Resource == id {
			return true
		}
	}
	return false
}

// Enrol learns which agents there are, if the configuration has changed. The world must
// then be the caller's own.
func (a *Agents) Enrol(w *state.World) {
	if a.roster != nil && a.roster.config == w.Config {
		return
	}
	a.roster = &roster{config: w.Config, byID: map[string]*member{}}
	configured := configuredScores(w.Cluster)
	for _, top := range w.Resources {
		if !top.Is(sched.Removed) {
			a.roster.add(w, top, configured)
		}
	}
	for i := range a.roster.members {
		a.roster.byID[a.roster.members[i].id] = &a.roster.members[i]
	}
}

// configuredScores has the primitives for which some node has a permanent score.
func configuredScores(cluster *model.Cluster) map[string]bool {
	scored := map[string]bool{}
	for _, n := range cluster.Nodes {
		for _, set := range n.Attributes {
			for _, attr := range set.Attrs {
				if primitive, isScore := vocab.ScoredPrimitive(attr.Name); isScore {
					scored[value.BaseName(primitive)] = true
				}
			}
		}
	}
	return scored
}

func (ro *roster) add(w *state.World, top *sched.Resource, configured map[string]bool) {
	var members []member
	scored := false
	for r := range firstInstance(top).Leaves() {
		m := member{id: r.ConfigName, spec: agentspec.Of(w.Def(r).Agent), top: top.ID}
		if m.spec.Known() {
			params := w.Params(r, nil)
			_, m.publishes = m.spec.Publishes(agentspec.Instance{ID: m.id, Params: params})
			m.row = rowFor(r, m.spec, params, configured[m.id])
			if readsHardware(w, m.spec) {
				ro.unknowable = append(ro.unknowable, m.id)
			}
		}
		if m.row != nil && m.spec.IsHANA() && scalesOut(w, r) {
			m.row, m.scalesOut = nil, true
		}
		// A group's score is the sum of its members', so one of them having any is enough.
		scored = scored || configured[m.id] || m.row != nil && len(members) > 0
		members = append(members, m)
	}
	if len(members) > 0 {
		members[0].assumable = firstInstance(top).Is(sched.Promotable) && !scored
	}
	for _, m := range members {
		if m.publishes || m.row != nil || m.assumable || m.spec.Type == agentspec.Controld {
			ro.members = append(ro.members, m)
		}
	}
}

// firstInstance returns one instance of a clone or of a bundle's primitive, or any other
// resource itself.
func firstInstance(top *sched.Resource) *sched.Resource {
	if inner := top.InnerClone(); inner != nil {
		top = inner
	}
	if top.Kind == sched.Clone && len(top.Children) > 0 {
		return top.Children[0]
	}
	return top
}

// scalesOut reports whether more than two instances of a clone can run.
func scalesOut(w *state.World, instance *sched.Resource) bool {
	if instance.Outermost().Limits.Max <= 2 {
		return false
	}
	constrained := state.New(w.Config, w.Status, state.Mode{}, w)
	unpack.Status(constrained)
	constrain.Configured(context.Background(), constrained)
	hosts := slices.DeleteFunc(slices.Clone(constrained.Nodes), func(n *sched.Node) bool {
		return !constrained.WelcomeOf(constrained.All[instance.ID], n).Allowed
	})
	return len(hosts) > 2
}

// readsHardware reports whether an agent writes what cannot be known, and could matter.
func readsHardware(w *state.World, spec *agentspec.Spec) bool {
	switch spec.Type {
	case "SysInfo":
		return true
	case "NodeUtilization", agentspec.VirtualDomain:
		return w.Strategy != model.DefaultStrategy
	}
	return false
}

// promotableNamed returns the primitive that holds the scores of the promotable clone
// that has an ID, or is in or around the resource that has it.
func (a *Agents) promotableNamed(w *state.World, id string) (*sched.Resource, error) {
	i := slices.IndexFunc(w.All, func(r *sched.Resource) bool { return r.ConfigName == id })
	if i < 0 {
		return nil, model.UnknownName(model.ResourceName, id, w.ResourceNames())
	}
	a.Enrol(w)
	var holder *sched.Resource
	for r := range firstInstance(w.All[i].Top()).Leaves() {
		if m := a.roster.byID[r.ConfigName]; r.Is(sched.Promotable) && (holder == nil || m != nil && m.row != nil) {
			holder = r
		}
	}
	if holder == nil {
		return nil, fmt.Errorf("%s is not promotable", id)
	}
	return holder, nil
}

// sight is what a status shows of a primitive on one node.
type sight struct {
	// node is the host of a bundle's container, or else where the instance is.
	node *sched.Node
	// slate is the node whose attributes the instance writes.
	slate *sched.Node
	// instance is nil unless one is active, and the node online.
	instance         *sched.Resource
	failed, promoted bool
	// lost is set if the node is unclean, or has just crashed, and wasPromoted if the
	// status still has a promoted instance on it.
	lost, wasPromoted bool
}

func (s sight) active() bool { return s.instance != nil }

func (s sight) runs() bool { return s.instance != nil && !s.failed }

// leads reports whether an instance runs promoted.
func (s sight) leads() bool { return s.runs() && s.promoted }

// observe returns a sight for each node but those of bundles, in the order of their names.
func (t *turn) observe(m *member) []sight {
	byNode := make([]sight, len(t.w.NodesByID))
	for r := range t.w.All[m.top].Leaves() {
		if r.ConfigName != m.id {
			continue
		}
		for _, n := range r.Active {
			s := sight{node: hostOf(n), slate: n, instance: r, failed: r.Is(sched.Failed), promoted: r.Role == sched.Promoted}
			if r.Is(sched.HostAttributes) && n.Guest() && len(n.Launcher().Active) > 0 {
				s.slate = n.Launcher().Active[0]
			}
			if n.Is(sched.Online) && s.node.Is(sched.Online) {
				byNode[s.node.ID] = s
			} else {
				byNode[s.node.ID] = sight{lost: n.Guest() && s.failed, wasPromoted: s.promoted}
			}
		}
	}
	sights := make([]sight, 0, len(byNode))
	for _, n := range t.w.Nodes {
		if n.Guest() && n.Launcher().Is(sched.Bundled) {
			continue
		}
		s := byNode[n.ID]
		if !s.active() {
			s.node, s.slate = n, n
		}
		s.lost = s.lost || n.Is(sched.Unclean) || t.crashed[n.Name]
		sights = append(sights, s)
	}
	return sights
}

// hostOf returns the node that runs the container of a bundle's node, or else the node itself.
func hostOf(n *sched.Node) *sched.Node {
	if launcher := n.Launcher(); launcher != nil && launcher.Is(sched.Bundled) && len(launcher.Active) > 0 {
		return launcher.Active[0]
	}
	return n
}

// params returns a member's parameters on a node.
func (t *turn) params(m *member, n *sched.Node) sched.Settings {
	r := t.w.Plain(m.id)
	if r == nil {
		r = t.w.Cloned(m.id)
	}
	return t.w.Params(r, n)
}
