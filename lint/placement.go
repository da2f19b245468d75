package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/prose"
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
	r = leaves(r)[0]
	a, known := c.layout.allowed[r]
	if !known {
		a = c.allowanceIn("", r)
		c.layout.allowed[r] = a
	}
	return a
}

// allowanceIn also counts the bans that are limited to a role.
func (c *checker) allowanceIn(role model.Role, r *sched.Resource) (a allowance) {
	l := c.layout
	scores, listed := make([]model.Score, len(l.NodesByID)), make([]bool, len(l.NodesByID))
	for holder := r; holder != nil; holder = holder.Parent {
		for _, location := range l.locations[holder] {
			if location.Role != "" && location.Role != role {
				continue
			}
			configured := l.configuredLocations[location.ID]
			for _, n := range l.Nodes {
				listed[n.ID] = listed[n.ID] || configured.Rule != nil && configured.Rule.Score >= 0 && c.undecided(configured, n.Name)
			}
			for _, s := range location.Scores {
				n := l.NodeNamed(s.Node)
				if n == nil || location.Role != "" && s.Score > -model.Infinity || s.Score < 0 && c.undecided(configured, s.Node) {
					continue
				}
				scores[n.ID] = scores[n.ID].Add(s.Score)
				listed[n.ID] = true
				if s.Score < 0 {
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
	a.bans = prose.Distinct(a.bans)
	return a
}

func canHost(n *sched.Node, r *sched.Resource) bool {
	if launcher := n.Launcher(); launcher != nil && (launcher.Is(sched.Bundled) || launcher == r) {
		return false
	}
	return !n.Is(sched.Remote) || !r.Is(sched.FenceDevice|sched.Connection)
}

// undecided reports whether a location's rule says nothing lasting of a node: it
// reads the date, or an attribute that has yet to be set there.
func (c *checker) undecided(l *model.Location, node string) bool {
	if l.Rule == nil {
		return false
	}
	if len(conditions[*model.DateExpression](l.Rule)) > 0 && !vocab.IsMoveOrBan(l.ID) {
		return true
	}
	n := c.status.Node(node)
	if n != nil && !sched.Settings(n.Attributes).Has("#uname") {
		return true // A node that has never joined has no attributes, not even its name.
	}
	pending := func(name string) bool {
		return name == "#is_dc" || (c.attributeWriters().sets(name) || c.hidesAttribute(name)) && n != nil && !sched.Settings(n.Attributes).Has(name)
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
			c.reportBanned(name, "can run nowhere", "it", bans)
		case !l.Symmetric:
			d := c.report(name, "%s can run nowhere: symmetric-cluster is false, and no location constraint allows it on a node", name).
				fix("add a location constraint with a score of 0 or more for each node that may run %s", name)
			if len(bans) > 0 {
				d.Message += " that " + list(bans) + agree(bans, " leaves", " leave") + " open"
			}
		}
	}
	for _, r := range l.Resources {
		if promotable(r) == nil || len(c.allowance(r).nodes) == 0 {
			continue
		}
		if a := c.allowanceIn(model.Promoted, leaves(r)[0]); len(a.nodes) == 0 {
			c.reportBanned(r.ConfigName, "can be promoted nowhere", "that role", a.bans)
		}
	}
	strandedDependents(c)
}

// reportBanned reports a resource that some locations keep off every node, as a
// whole or in a role.
func (c *checker) reportBanned(name, outcome, what string, bans []string) {
	// Another rule tells of a ban that no network could lift.
	if slices.ContainsFunc(bans, c.bansAtBest) {
		return
	}
	d := c.report(name, "%s %s: %s %s %s off every node", name, outcome, list(bans), agree(bans, "keeps", "keep"), what).
		fix("remove or narrow %s", oneOf(bans))
	c.respectGuards(d, bans)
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
			bans := prose.Distinct(slices.Concat(own.bans, theirs.bans))
			narrowed[dependent] = allowance{both, bans}
			changed = true
			if len(both) > 0 {
				continue
			}
			if !l.Symmetric {
				bans = append(bans, "symmetric-cluster=false")
			}
			d := c.report(k.dependent.ConfigName, "%s can run nowhere: it must be with %s (%s), but is limited to %s, and %s to %s, by %s",
				k.dependent.ConfigName, k.primary.ConfigName, k.label(), nodeList(own.nodes), k.primary.ConfigName, nodeList(theirs.nodes), list(bans)).
				fix("allow both on one node, or drop the colocation")
			c.respectGuards(d, bans)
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
