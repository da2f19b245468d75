package rebuild

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// attributesRead returns the names of the node attributes that locations read, and for
// each whether a resource that depends on it is running.
func (b *builder) attributesRead() (names []string, running map[string]bool) {
	running = map[string]bool{}
	for _, constraint := range b.cluster.Constraints {
		location, isLocation := constraint.(*model.Location)
		if !isLocation || location.Rule == nil {
			continue
		}
		role := max(sched.RoleOf(location.Role), sched.RoleOf(location.Rule.Role))
		for _, name := range rule.Attributes(location.Rule) {
			if !strings.HasPrefix(name, "#") {
				names = append(names, name)
				running[name] = running[name] || b.runsAs(b.named[location.Resource], role)
			}
		}
	}
	return names, running
}

// runsAs reports whether any part of a resource runs, and is promoted if role is.
func (b *builder) runsAs(r *sched.Resource, role sched.Role) bool {
	if r == nil {
		return false
	}
	for leaf := range r.Leaves() {
		for _, n := range leaf.Active {
			if role != sched.Promoted || b.nodeOf[n].records[b.named[historyName(leaf)]].shown.Role == model.Promoted {
				return true
			}
		}
	}
	return false
}

// assumePublished sets the attributes that running agents publish, where the resources
// that depend on them are seen to run. Without them, all those would have to stop.
func (b *builder) assumePublished() {
	_, running := b.attributesRead()
	var assumed []string
	needed := b.needed()
	for _, n := range b.nodes {
		for _, record := range b.active(n) {
			for _, published := range b.publishedBy(record.resource, n, needed) {
				if running[published.Name] && n.shown.Online && !n.has(published.Name) {
					n.transient.Set(published.Name, published.Value)
					assumed = append(assumed, published.Name)
				}
			}
		}
	}
	if len(assumed) > 0 {
		b.assume(model.AssumedAttributes, assumed, "%s %s the value that means all is well, wherever its agent runs (\"crm_mon -1A\" shows it)",
			some(assumed), agree(assumed, "has", "each have"))
	}
}

// publishedBy returns what a resource writes while all is well. A clone that the text does
// not define may be the one that writes whatever the rules need.
func (b *builder) publishedBy(r *sched.Resource, n *node, needed []model.Attr) []model.Attr {
	spec := agentspec.Of(b.tree.Def(r).Agent)
	published, found := spec.Publishes(agentspec.Instance{ID: r.ConfigName, Node: n.Name, Params: b.tree.Params(r, n.Node)})
	switch {
	case len(needed) > 0 && r.Top().Kind == sched.Clone && (found || !spec.Known()) && slices.Contains(b.sketched, r.ConfigName):
		return needed
	case found:
		return []model.Attr{model.Pair(published.Attribute, published.Running)}
	}
	return nil
}

// needed returns the attributes for whose want a rule would ban a resource, each with the
// least value that does not.
func (b *builder) needed() (attributes []model.Attr) {
	least := map[string]int64{}
	for _, constraint := range b.cluster.Constraints {
		location, isLocation := constraint.(*model.Location)
		if !isLocation || location.Rule == nil || location.Rule.Score >= 0 {
			continue
		}
		for _, condition := range location.Rule.Conditions {
			if e, isComparison := condition.(*model.Expression); isComparison && slices.Contains([]model.Comparison{model.NotDefined, model.Lt, model.Lte, model.Ne}, e.Op) {
				bound, _ := value.Int(e.Value)
				if e.Op == model.Lte {
					bound++
				}
				least[e.Attribute] = max(least[e.Attribute], bound, 1)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(least)) {
		attributes = append(attributes, model.Pair(name, strconv.FormatInt(least[name], 10)))
	}
	return attributes
}

func (b *builder) assumeUnset() {
	names, _ := b.attributesRead()
	names = slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(b.nodes, func(n *node) bool { return n.has(name) })
	})
	if len(names) > 0 {
		b.assume(model.AssumedAttributes, names, "no node has the attribute %s, which rules read (\"crm_mon -1A\" shows attributes)", some(names))
	}
}
