package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func colocationLoops(c *checker) {
	// A group follows through its first member, and is followed through its last.
	var follows network[*sched.Resource, colocation]
	for _, k := range c.layout.colocations {
		if primaries := leaves(k.primary); k.Score > 0 {
			follows.link(leaves(k.dependent)[0], primaries[len(primaries)-1], k)
		}
	}
	for _, loop := range follows.loops() {
		var ids, steps, members []string
		for _, k := range loop {
			if !k.implicit() {
				ids = append(ids, k.ID)
			}
			steps = append(steps, k.label()+" puts "+inRole(k.dependent, k.DependentRole)+" with "+inRole(k.primary, k.PrimaryRole))
			members = append(members, k.dependent.ConfigName, k.primary.ConfigName)
		}
		if len(ids) == 0 {
			continue // a group that has one member twice
		}
		c.report(ids[0], "%s follow each other in a loop, so Pacemaker ignores a link as it places them, and one that cannot run may stop all: %s",
			list(members), strings.Join(abridge(steps), "; ")).
			fix("remove %s", oneOf(ids)).
			lowerIf(slices.ContainsFunc(loop, func(k colocation) bool { return k.Score < model.Infinity }), Note)
	}
}

// occupant is something that takes a place: a resource, or one role of it.
type occupant struct {
	resource *sched.Resource
	role     model.Role
}

// occupantOf takes a group, and each of its members, for the same occupant.
func occupantOf(r *sched.Resource, role model.Role) occupant {
	if r.Parent != nil && r.Parent.Is(sched.Colocated) {
		r = r.Parent
	}
	if promotable(r) == nil {
		role = ""
	}
	return occupant{r, role}
}

func (o occupant) single() bool   { return spread(o.resource, o.role) == 1 }
func (o occupant) String() string { return inRole(o.resource, o.role) }

func (l colocation) occupants() (dependent, primary occupant) {
	return occupantOf(l.dependent, l.DependentRole), occupantOf(l.primary, l.PrimaryRole)
}

func contradictions(c *checker) {
	contradictoryColocations(c)
	contradictoryLocations(c)
}

func contradictoryColocations(c *checker) {
	// Wherever the start of an arc is, so is its end. That holds backwards too if
	// there is only one of the primary.
	var with network[occupant, string]
	for _, k := range c.layout.colocations {
		if dependent, primary := k.occupants(); k.binds() && dependent != primary {
			with.link(dependent, primary, k.ID)
			if primary.single() {
				with.link(primary, dependent, k.ID)
			}
		}
	}
	for _, k := range c.layout.colocations {
		if !k.separates() {
			continue
		}
		dependent, primary := k.occupants()
		ties := []string{groupLabel(dependent.resource)}
		if dependent != primary {
			ties = with.path(dependent, primary)
			if ties == nil && dependent.single() {
				ties = with.path(primary, dependent)
			}
		}
		if ties != nil {
			c.report(k.ID, "%s keeps %s away from %s, but %s %s them together, so one of them stops, or a constraint is broken",
				k.ID, inRole(k.dependent, k.DependentRole), inRole(k.primary, k.PrimaryRole), list(ties), agree(ties, "keeps", "keep")).
				fix("remove one side of the contradiction, or give it a finite score")
		}
	}
}

// contradictoryLocations looks only at locations that name a node: a rule that
// overrides a preference now and then is how a cluster follows connectivity.
func contradictoryLocations(c *checker) {
	type pin struct {
		occupant
		node string
	}
	var order []pin
	musts, bans := map[pin][]string{}, map[pin][]string{}
	for _, r := range c.layout.resources {
		for _, l := range c.layout.locations[r] {
			if configured := c.layout.configuredLocations[l.ID]; configured.Node == "" || configured.Resource != l.Resource || len(l.Scores) != 1 {
				continue
			}
			p := pin{occupantOf(r, l.Role), l.Scores[0].Node}
			switch score := l.Scores[0].Score; {
			case score >= model.Infinity:
				order = append(order, p)
				musts[p] = append(musts[p], l.ID)
			case score <= -model.Infinity:
				bans[p] = append(bans[p], l.ID)
			}
		}
	}
	for _, p := range prose.Distinct(order) {
		if against := slices.Concat(bans[p], bans[pin{occupant{p.resource, ""}, p.node}]); len(against) > 0 {
			c.report(musts[p][0], "%s sends %s to %s with INFINITY, but %s %s it from there, and a ban always wins",
				musts[p][0], p.occupant, p.node, list(against), agree(against, "bans", "ban")).
				fix("remove whichever is out of date").lower(Warning)
		}
	}
}

func clonesWithSingles(c *checker) {
	for _, k := range c.layout.colocations {
		dependent, primary := k.occupants()
		limits := k.dependent.Limits
		if !k.binds() || k.dependent.Kind < sched.Clone || dependent.role == model.Promoted || !primary.single() ||
			limits.Max <= limits.NodeMax || len(c.allowance(k.dependent).nodes) < 2 {
			continue
		}
		clone, single := k.dependent.ConfigName, inRole(k.primary, primary.role)
		d := c.report(k.ID, "%s makes every instance of %s run with %s, which is on one node, so %s runs on no other", k.ID, clone, single, clone).
			fix("reverse the colocation, to put %s with %s", single, clone)
		if promotable(k.dependent) != nil {
			d.Fix += ", or limit it to the Promoted role of " + clone
		}
	}
}

func tightAntiColocations(c *checker) {
	type pair [2]occupant
	apart, rivals := map[pair]string{}, map[occupant][]occupant{}
	var pairs []pair
	for _, k := range c.layout.colocations {
		a, b := k.occupants()
		switch {
		case !k.separates() || a == b || !a.single() || c.layout.disabled(a.resource) || c.layout.disabled(b.resource):
		case c.layout.givesWay(k):
		case b.single():
			pairs = append(pairs, pair{a, b})
			rivals[a] = append(rivals[a], b)
			rivals[b] = append(rivals[b], a)
			apart[pair{a, b}], apart[pair{b, a}] = k.ID, k.ID
		case a.role == "" && b.role == "":
			crowdedOutByClone(c, k)
		}
	}
	examined := map[pair]bool{}
	for _, p := range pairs {
		if examined[p] {
			continue
		}
		// Growing one set of mutual rivals from each pair may miss the largest, but
		// takes polynomial time.
		clique := []occupant{p[0], p[1]}
		for _, candidate := range rivals[p[0]] {
			if !slices.ContainsFunc(clique, func(member occupant) bool { return apart[pair{member, candidate}] == "" }) {
				clique = append(clique, candidate)
			}
		}
		var ids []string
		for i, a := range clique {
			for _, b := range clique[:i] {
				ids = append(ids, apart[pair{a, b}])
				examined[pair{a, b}], examined[pair{b, a}] = true, true
			}
		}
		reportIfTight(c, clique, ids)
	}
}

// givesWay reports whether an anti-colocation is meant to stop its dependent, which
// borrows a spare node: an order stops that to make room for the primary or for
// what the primary follows, or the design is HANA's cost-optimized one.
func (l *layout) givesWay(k colocation) bool {
	if _, yields := l.yieldsToHANA(k); yields {
		return true
	}
	return slices.ContainsFunc(l.orders, func(o order) bool {
		makesRoom := o.FirstAction == model.Stop && (o.ThenAction == model.Start || o.ThenAction == model.Promote)
		return makesRoom && o.first.Top() == k.dependent.Top() && l.attracted().keeps(k.primary, o.then, "")
	})
}

// reportIfTight reports mutual rivals that have no node to spare.
func reportIfTight(c *checker, rivals []occupant, ids []string) {
	var names []string
	var nodes []*sched.Node
	for _, o := range rivals {
		allowed := c.allowance(o.resource).nodes
		if len(allowed) == 0 {
			return
		}
		names = append(names, o.String())
		nodes = append(nodes, allowed...)
	}
	usable := prose.Distinct(nodes)
	// If no two want the same node, the colocation takes nothing from them.
	if len(usable) > len(rivals) || len(usable) == len(nodes) {
		return
	}
	outcome := "the loss of one node stops one of them"
	if len(usable) < len(rivals) {
		outcome = "they never all run"
	}
	c.report(ids[0], "%s must be on different nodes (%s) and have only %s, so %s", list(names), list(ids), nodeList(usable), outcome).
		fix("use a finite score, such as -1000, if sharing a node is better than stopping")
}

func crowdedOutByClone(c *checker, k colocation) {
	own, taken := c.allowance(k.dependent).nodes, c.allowance(k.primary).nodes
	if len(own) == 0 || len(without(own, taken)) > 0 || len(taken) > spread(k.primary, "")+1 {
		return
	}
	outcome := "it never runs while the clone is healthy"
	if len(taken) > spread(k.primary, "") {
		outcome = "the loss of one node stops it"
	}
	c.report(k.ID, "%s keeps %s away from every instance of %s, which can take %d of the nodes %s, so %s",
		k.ID, k.dependent.ConfigName, k.primary.ConfigName, min(len(taken), spread(k.primary, "")), nodeList(taken), outcome).
		fix("use a finite score, lower clone-max, or limit the colocation to one role")
}
