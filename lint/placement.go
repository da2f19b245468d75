package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// allowance is where the location constraints let a resource run, whatever the
// state of the nodes.
type allowance struct {
	nodes []*sched.Node
	// bans are the IDs of the locations that keep it off other nodes.
	bans []string
}

func without(nodes, others []*sched.Node) []*sched.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *sched.Node) bool { return slices.Contains(others, n) })
}

func shared(nodes, others []*sched.Node) []*sched.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *sched.Node) bool { return !slices.Contains(others, n) })
}

// allowance returns that of a primitive or bundle. For a group or clone it is
// that of the first primitive, without which nothing in it runs.
func (c *checker) allowance(r *sched.Resource) allowance {
	l := c.layout
	r = leaves(r)[0]
	if known, ok := l.allowed[r]; ok {
		return known
	}
	var a allowance
	scores, listed := make([]model.Score, len(l.NodesByID)), make([]bool, len(l.NodesByID))
	for holder := r; holder != nil; holder = holder.Parent {
		for _, location := range l.locations[holder] {
			if location.Role != "" {
				continue
			}
			configured := l.configuredLocations[location.ID]
			for _, n := range l.Nodes {
				listed[n.ID] = listed[n.ID] || configured.Rule != nil && configured.Rule.Score >= 0 && c.undecided(configured, n.Name)
			}
			for _, s := range location.Scores {
				n := l.NodeNamed(s.Node)
				if n == nil || s.Score < 0 && c.undecided(configured, s.Node) {
					continue
				}
				if scores[n.ID], listed[n.ID] = scores[n.ID].Add(s.Score), true; s.Score < 0 {
					a.bans = append(a.bans, location.ID)
				}
			}
		}
	}
	for _, n := range l.Nodes {
		if (l.Symmetric || listed[n.ID]) && scores[n.ID].Add(n.Score) >= 0 && canHost(n, r) {
			a.nodes = append(a.nodes, n)
		}
	}
	a.bans = unique(a.bans)
	l.allowed[r] = a
	return a
}

func canHost(n *sched.Node, r *sched.Resource) bool {
	if launcher := n.Launcher(); launcher != nil && (launcher.Is(sched.Bundled) || launcher == r) {
		return false
	}
	return !n.Is(sched.Remote) || !r.Is(sched.FenceDevice|sched.Connection)
}

// undecided reports whether a location's rule says nothing lasting of a node: it
// reads the date, or an attribute that an agent has yet to set there.
func (c *checker) undecided(l *model.Location, node string) bool {
	if l.Rule == nil {
		return false
	}
	if len(conditions[*model.DateExpression](l.Rule)) > 0 && !strings.HasPrefix(l.ID, "cli-") {
		return true
	}
	pending := func(name string) bool {
		n := c.status.Node(node)
		return name == "#is_dc" || c.attributeWriters().sets(name) && n != nil && !sched.Settings(n.Attributes).Has(name)
	}
	return l.Rule.ScoreAttribute != "" && pending(l.Rule.ScoreAttribute) ||
		slices.ContainsFunc(conditions[*model.Expression](l.Rule), func(e *model.Expression) bool { return pending(e.Attribute) })
}

func homelessResources(c *checker) {
	l := c.layout
	if len(l.Nodes) == 0 {
		return
	}
	homeless := func(r *sched.Resource) bool { return l.stopped[r] && !l.disabled(r) && len(c.allowance(r).nodes) == 0 }
	for _, r := range l.outermost(homeless) {
		name := r.ConfigName
		switch bans := c.allowance(r).bans; {
		case l.Symmetric && len(bans) > 0:
			c.report(name, "%s can run nowhere: %s %s it off every node", name, list(bans), agree(bans, "keeps", "keep")).
				fix("remove or narrow %s%s", agree(bans, "", "one of "), list(bans))
		case !l.Symmetric:
			d := c.report(name, "%s can run nowhere: symmetric-cluster is false, and no location constraint allows it on a node", name).
				fix("add a location constraint with a score of 0 or more for each node that may run %s", name)
			if len(bans) > 0 {
				d.Message += " that " + list(bans) + agree(bans, " leaves", " leave") + " open"
			}
		}
	}
	strandedDependents(c)
}

// strandedDependents reports resources that are allowed somewhere, but nowhere
// that all they must be with is.
func strandedDependents(c *checker) {
	l := c.layout
	narrowed := map[*sched.Resource]allowance{}
	current := func(r *sched.Resource) allowance {
		if a, ok := narrowed[r]; ok {
			return a
		}
		return c.allowance(r)
	}
	for changed := true; changed; {
		changed = false
		for _, k := range l.colocations {
			dependent := leaves(k.dependent)[0]
			if !k.binds() || k.DependentRole != "" || !l.stopped[dependent] || l.disabled(dependent) {
				continue
			}
			primaries := leaves(k.primary)
			own, theirs := current(dependent), current(primaries[len(primaries)-1])
			both := shared(own.nodes, theirs.nodes)
			if len(both) == len(own.nodes) || len(theirs.nodes) == 0 {
				continue
			}
			bans := unique(slices.Concat(own.bans, theirs.bans))
			narrowed[dependent], changed = allowance{both, bans}, true
			if len(both) > 0 {
				continue
			}
			if !l.Symmetric {
				bans = append(bans, "symmetric-cluster=false")
			}
			c.report(k.dependent.ConfigName, "%s can run nowhere: it must be with %s (%s), but is limited to %s, and %s to %s, by %s",
				k.dependent.ConfigName, k.primary.ConfigName, k.label(), nodeList(own.nodes), k.primary.ConfigName, nodeList(theirs.nodes), list(bans)).
				fix("allow both on one node, or drop the colocation")
		}
	}
}

func nodeList(nodes []*sched.Node) string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.Name
	}
	return list(names)
}

// need is one resource's reason not to run without another.
type need struct {
	dependent *sched.Resource
	label     string
	promoted  bool
}

// needs lists, for each primitive or bundle, what depends on it directly.
func (l *layout) needs() map[*sched.Resource][]need {
	needs := map[*sched.Resource][]need{}
	add := func(dependent, primary *sched.Resource, label string, promoted bool) {
		for _, leaf := range leaves(primary) {
			needs[leaf] = append(needs[leaf], need{leaves(dependent)[0], label, promoted})
		}
	}
	for _, o := range l.orders {
		if o.Kind == model.Mandatory && o.ThenAction == model.Start && (o.FirstAction == model.Start || o.FirstAction == model.Promote) {
			add(o.then, o.first, o.ID, o.FirstAction == model.Promote)
		}
	}
	for _, k := range l.colocations {
		if k.Score >= model.Infinity && k.DependentRole == "" {
			add(k.dependent, k.primary, k.label(), k.PrimaryRole == model.Promoted)
		}
	}
	for _, r := range l.resources {
		for i := 1; r.Kind == sched.Group && r.Is(sched.Ordered) && i < len(r.Children); i++ {
			add(r.Children[i], r.Children[i-1], groupLabel(r), false)
		}
	}
	return needs
}

func dependentsOfDisabled(c *checker) {
	l := c.layout
	limited := func(r *sched.Resource) bool {
		return !slices.ContainsFunc(leaves(r), func(leaf *sched.Resource) bool { return l.Def(leaf).TargetRole == sched.Unknown })
	}
	roots := l.outermost(limited)
	if len(roots) == 0 {
		return
	}
	needs := l.needs()
	for _, root := range roots {
		var victims, labels []string
		seen, role := map[*sched.Resource]bool{}, l.Def(leaves(root)[0]).TargetRole
		for queue := leaves(root); len(queue) > 0; queue = queue[1:] {
			for _, n := range needs[queue[0]] {
				if !l.stopped[n.dependent] || l.disabled(n.dependent) || l.Def(queue[0]).TargetRole == sched.Unpromoted && !n.promoted {
					continue
				}
				if labels = append(labels, n.label); !seen[n.dependent] {
					seen[n.dependent], victims, queue = true, append(victims, n.dependent.ConfigName), append(queue, n.dependent)
				}
			}
		}
		if len(victims) > 0 {
			c.report(root.ConfigName, "%s has target-role=%s, so %s, though enabled, cannot run (through %s)",
				root.ConfigName, role.Name(), list(victims), list(labels)).
				fix("enable %s, drop the dependency, or disable what depends on it too", root.ConfigName)
		}
	}
}
