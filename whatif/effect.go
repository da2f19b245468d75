package whatif

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Effect is the net change to one service: a configured primitive with all its
// instances, or a bundle that has no primitive.
//
// A service runs on a node if it is active there, the node is online and not
// waiting to be fenced, and it has not failed to start, or failed beyond the
// cluster's help. In a bundle, its node is the host of its container.
type Effect struct {
	Resource string     `json:"resource"`
	Kind     EffectKind `json:"kind"`
	// From and To are where it ran before and runs after: a node for each instance.
	From []string `json:"from"`
	To   []string `json:"to"`
	// PromotedFrom and PromotedTo are the same for the promoted instances.
	PromotedFrom []string `json:"promoted_from,omitempty"`
	PromotedTo   []string `json:"promoted_to,omitempty"`
	// RestartedOn lists the nodes of both From and To where it was started again.
	RestartedOn []string `json:"restarted_on,omitempty"`
}

// EffectKind is the worst that has happened to a service.
type EffectKind string

// The kinds of effect, worst first.
const (
	// Lost ran before, and runs nowhere.
	Lost EffectKind = "lost"
	// Unpromoted was promoted, and still runs but is promoted nowhere.
	Unpromoted EffectKind = "unpromoted"
	// Moved has left a node for another, or its promoted role has.
	Moved EffectKind = "moved"
	// Restarted was stopped and started again where it ran.
	Restarted EffectKind = "restarted"
	// Reduced has fewer instances, or fewer promoted ones.
	Reduced EffectKind = "reduced"
	// Promoted has more promoted instances.
	Promoted EffectKind = "promoted"
	// Started runs where it did not, and still where it did.
	Started EffectKind = "started"
)

func (k EffectKind) rank() int {
	return slices.Index([]EffectKind{Lost, Unpromoted, Moved, Restarted, Reduced, Promoted, Started}, k)
}

// String returns text such as "db moved (node1 -> node2)".
func (e Effect) String() string { return e.Resource + " " + string(e.Kind) + " (" + e.Details() + ")" }

// Details names the nodes that the effect is about, as in "node1 -> node2".
func (e Effect) Details() string {
	var parts []string
	describe := func(role, gone, come string, from, to []string) {
		left, reached := strings.Join(minus(from, to), " "), strings.Join(minus(to, from), " ")
		switch {
		case left != "" && reached != "":
			parts = append(parts, role+left+" -> "+reached)
		case left != "":
			parts = append(parts, gone+left)
		case reached != "":
			parts = append(parts, come+reached)
		}
	}
	if e.Kind != Lost {
		describe("promoted ", "was promoted on ", "promoted on ", e.PromotedFrom, e.PromotedTo)
	}
	describe("", "was on ", "now on ", e.From, e.To)
	if len(e.RestartedOn) > 0 {
		parts = append(parts, "started again on "+strings.Join(e.RestartedOn, " "))
	}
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

// service is where the instances of one service run.
type service struct {
	id              string
	nodes, promoted []string
}

// census is the services of a snapshot.
type census struct {
	services []*service
	// byID also has the containers that stand for a bundle.
	byID map[string]*service
	// hosts gives the node that counts for each node that is up.
	hosts map[string]string
	// failures are those of the snapshot.
	failures []pengine.Failure
}

func censusOf(status *pengine.Snapshot) *census {
	c := &census{
		byID: make(map[string]*service, len(status.Resources)), hosts: make(map[string]string, len(status.Nodes)), failures: status.Failures,
	}
	for i := range status.Nodes {
		if n := &status.Nodes[i]; n.Online && !n.Unclean {
			c.hosts[n.Name] = n.Name
		}
	}
	for i := range status.Resources {
		c.count(&status.Resources[i])
	}
	for _, s := range c.services {
		slices.SortFunc(s.nodes, value.CompareNames)
		slices.SortFunc(s.promoted, value.CompareNames)
	}
	return c
}

func (c *census) anyRuns() bool {
	return slices.ContainsFunc(c.services, func(s *service) bool { return len(s.nodes) > 0 })
}

func (c *census) count(r *pengine.ResourceStatus) {
	switch {
	case r.Kind == pengine.Bundle:
		c.countBundle(r)
	case r.Kind != pengine.Primitive:
		for i := range r.Children {
			c.count(&r.Children[i])
		}
	// A clone's surplus instances count as removed, but are configured.
	case !r.Internal && (!r.Removed || c.byID[r.ConfigID] != nil):
		c.add(r.ConfigID, r)
	}
}

func (c *census) countBundle(bundle *pengine.ResourceStatus) {
	for _, replica := range bundle.Bundle.Replicas {
		container := &bundle.Children[slices.IndexFunc(bundle.Children, func(r pengine.ResourceStatus) bool { return r.ID == replica.Container })]
		switch {
		case replica.Instance == "":
			c.add(bundle.ID, container)
			c.byID[container.ID] = c.byID[bundle.ID]
		case c.hosts[replica.Connection] != "":
			c.hosts[replica.Connection] = c.hosts[container.Node]
		}
	}
	for i := range bundle.Children {
		if bundle.Children[i].Kind == pengine.Clone {
			c.count(&bundle.Children[i])
		}
	}
}

func (c *census) add(id string, r *pengine.ResourceStatus) {
	s := c.byID[id]
	if s == nil {
		s = &service{id: id}
		c.byID[id], c.services = s, append(c.services, s)
	}
	neverStarted := func(f pengine.Failure) bool {
		return f.Resource == r.ID && f.Node == r.Node && f.Entry.Operation == model.Start
	}
	if r.Failed && (r.Blocked || !r.Managed || slices.ContainsFunc(c.failures, neverStarted)) {
		return
	}
	for _, node := range r.Nodes {
		if host := c.hosts[node]; host != "" {
			if s.nodes = append(s.nodes, host); r.Role == model.Promoted {
				s.promoted = append(s.promoted, host)
			}
		}
	}
}

// performed yields the actions of a transition that were run and succeeded.
func performed(result *pengine.Result) iter.Seq[*pengine.Action] {
	return func(yield func(*pengine.Action) bool) {
		for _, step := range result.Steps {
			if !step.Failed && !yield(result.Transition.Action(step.Action)) {
				return
			}
		}
	}
}

// effectsOf compares two states, between which the transitions ran.
func effectsOf(before, after *pengine.Snapshot, transitions []*pengine.Result) []Effect {
	return censusOf(before).effects(censusOf(after), transitions)
}

func (c *census) effects(after *census, transitions []*pengine.Result) []Effect {
	started := map[*service][]string{}
	for _, result := range transitions {
		for a := range performed(result) {
			if a.Operation == model.Start && a.Kind == pengine.ResourceAction {
				s := after.byID[value.BaseName(a.Resource)]
				started[s] = append(started[s], after.hosts[a.Node])
			}
		}
	}
	effects := []Effect{}
	for _, now := range after.services {
		was := cmp.Or(c.byID[now.id], &service{})
		e := Effect{Resource: now.id, From: was.nodes, To: now.nodes, PromotedFrom: was.promoted, PromotedTo: now.promoted}
		// A start that brought a further instance restarted nothing.
		for _, node := range minus(started[now], minus(e.To, e.From)) {
			if slices.Contains(e.From, node) && slices.Contains(e.To, node) && !slices.Contains(e.RestartedOn, node) {
				e.RestartedOn = append(e.RestartedOn, node)
			}
		}
		if e.Kind = e.kind(); e.Kind != "" {
			slices.SortFunc(e.RestartedOn, value.CompareNames)
			e.From, e.To = append([]string{}, e.From...), append([]string{}, e.To...)
			effects = append(effects, e)
		}
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return a.Kind.rank() - b.Kind.rank() })
	return effects
}

func (e Effect) kind() EffectKind {
	if slices.Equal(e.From, e.To) && slices.Equal(e.PromotedFrom, e.PromotedTo) && len(e.RestartedOn) == 0 {
		return ""
	}
	left, reached := len(minus(e.From, e.To)) > 0, len(minus(e.To, e.From)) > 0
	demoted, promoted := len(minus(e.PromotedFrom, e.PromotedTo)) > 0, len(minus(e.PromotedTo, e.PromotedFrom)) > 0
	switch {
	case len(e.To) == 0:
		return Lost
	case demoted && len(e.PromotedTo) == 0:
		return Unpromoted
	case left && reached, demoted && promoted:
		return Moved
	case len(e.RestartedOn) > 0:
		return Restarted
	case left, demoted:
		return Reduced
	case promoted && len(e.From) > 0:
		return Promoted
	}
	return Started
}
