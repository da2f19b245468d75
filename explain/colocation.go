package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func inRole(r *sched.Resource, role sched.Role) string {
	if role < sched.Unpromoted {
		return nameOf(r)
	}
	return "the " + strings.ToLower(string(role.Name())) + " " + nameOf(r)
}

// bondReason returns what a colocation asks for.
func (d *diagnosis) bondReason(c *colocation.Colocation) *reason {
	dependent, primary := inRole(c.Dependent, c.DependentRole), inRole(c.Primary, c.PrimaryRole)
	switch c.ID {
	case "#group-members":
		return fact(model.CausePrimary, c.Dependent, nil, "%s follows %s in group %s", dependent, primary, c.Dependent.Parent.ConfigName)
	case "#resource-with-container":
		return fact(model.CausePrimary, c.Dependent, nil, "%s is provided by %s", dependent, primary)
	}
	verb, terms := "must run with", "colocation "+c.ID
	switch {
	case c.Score <= -model.Infinity:
		verb = "must not run with"
	case c.Score < 0:
		verb = "prefers to avoid"
	case c.Score < model.Infinity:
		verb = "prefers to run with"
	}
	if implied(c.ID) {
		terms = "both are in " + c.Dependent.Top().Name
	}
	if !c.Mandatory() {
		terms += ", score " + c.Score.String()
	}
	if c.Attribute != "" && c.Attribute != "#uname" {
		terms += ", by node attribute " + c.Attribute
	}
	return fact(model.CausePrimary, c.Dependent, nil, "%s %s %s (%s)", dependent, verb, primary, terms).constraint(c.ID)
}

// primaryReasons tells how the place of a colocation's primary bears on r.
func (d *diagnosis) primaryReasons(r *sched.Resource, f influence) []*reason {
	c, primary, nodes := d.colocationBehind(r, f.cause()), f.cause().Resource, f.nodes()
	link := d.bondReason(c).mendedBy(func() []remedy { return d.mender().loosen(c) })
	if c.Score < 0 {
		if hosts := d.hostsIn(primary, c.PrimaryRole); len(hosts) > 0 {
			link.Text += ", which is placed on " + listNodes(hosts)
		} else {
			link.Text += ", which was being considered for the same place"
		}
		link.Nodes = config.Names(nodes)
		return []*reason{link}
	}
	if c.Primary.Kind >= sched.Clone {
		primary = c.Primary // and not just the instance that r was paired with
	}
	hosts, promoted := d.hostsIn(primary, c.PrimaryRole), c.PrimaryRole == sched.Promoted && primary.Kind != sched.Primitive
	if len(hosts) > 0 {
		link.Text += ", which is on " + listNodes(hosts)
	} else if slices.ContainsFunc(d.ordersOn(c.Primary), func(o state.Order) bool { return o.First == c.Dependent }) && c.Explicit && !promoted {
		link.detail("Yet %s starts first. Is the colocation the wrong way round?", nameOf(c.Dependent))
	}
	switch {
	case f[0].Amount > 0 && len(r.Active) > 0 && !r.ActiveOn(r.Assigned):
		return []*reason{link.besides(d.whyDrawnAlong(primary, promoted)...)}
	case f[0].Amount > 0:
		return []*reason{link}
	case confinesClone(c) && len(hosts) > 0:
		link.detail("%s runs on one node only, and so confines the whole clone to it. Is the colocation the wrong way round?", c.Primary.Name)
		return []*reason{link}
	case promoted:
		because := d.whyNotPromotedOn(primary, nodes)
		if r.Assigned == nil && c.Dependent.Kind >= sched.Clone && len(hosts) > 0 && len(because) == 1 && because[0].Kind == model.CausePromotedMax {
			// Whichever instance won, the rest of the clone would be left out.
			link.Text += fmt.Sprintf(" only (promoted-max=%d)", len(hosts))
			return []*reason{link.setting("promoted-max")}
		}
		return []*reason{bondSince(link, r, because)}
	case len(hosts) == 0 && len(d.hosts(primary)) > 0:
		link.Text += ", whose every instance is promoted"
		return []*reason{link}
	case len(hosts) == 0 && primary.Kind == sched.Primitive && r.Parent != nil && r.Parent == primary.Parent:
		// In a cloned group, only the nodes that this instance could have had matter.
		return link.onlySince(d.whyNotOn(primary, nodes))
	case len(hosts) == 0:
		return link.onlySince(d.whyNowhere(primary))
	}
	return []*reason{bondSince(link, r, d.whyNotOn(primary, nodes))}
}

// bondSince makes r's bond to a primary rest on the reasons for the place of that. If nobody
// has chosen the place, the bond is the root.
func bondSince(bond *reason, r *sched.Resource, because []*reason) *reason {
	isChosen := func(root *reason) bool { return !root.isTie && root.Kind != model.CauseRemoteNode }
	switch {
	case slices.ContainsFunc(rootsOf(because), isChosen), r.Assigned != nil && bond.Constraint == "":
		return bond.since(because...)
	case r.Assigned != nil:
		bond.because = because
	}
	return bond
}

// confinesClone reports whether a colocation ties a whole clone to one node.
func confinesClone(c *colocation.Colocation) bool {
	clone := c.Dependent
	return c.Score >= model.Infinity && c.DependentRole == sched.Unknown && cmp.Or(c.Attribute, "#uname") == "#uname" &&
		clone.Kind >= sched.Clone && clone.Limits.Max > clone.Limits.NodeMax && c.Primary.Top().Kind < sched.Clone
}

// dependentReason tells how the wishes of a colocation's dependent bear on r.
func (d *diagnosis) dependentReason(r *sched.Resource, f influence) *reason {
	c, dependent, nodes := d.colocationBehind(r, f.cause()), f.cause().Resource, f.nodes()
	link := d.bondReason(c).mendedBy(func() []remedy { return d.mender().loosen(c) })
	link.Kind, link.Nodes = model.CauseDependent, config.Names(nodes)
	if isBan(f[0]) {
		link.Text += ", which keeps " + nameOf(c.Primary) + " off " + listNodes(nodes)
		if c.Score > 0 && r.Kind == sched.Primitive && slices.ContainsFunc(nodes, r.ActiveOn) && (c.Explicit || c.ID == "#group-members") {
			link.detail("With critical=false on %s, or influence=false on a colocation, it would stop rather than move %s.", nameOf(c.Dependent), nameOf(r))
		}
	} else {
		link.Text += ", which gives " + nameOf(c.Primary) + " " + amounts(f)
	}
	// Where it gives several nodes a score, the strongest is what tells.
	amount := slices.MaxFunc(f, func(a, b sched.Step) int { return cmp.Compare(max(a.Amount, -a.Amount), max(b.Amount, -b.Amount)) }).Amount
	search := wishes{
		diagnosis: d, nodes: only(nodes, func(n *sched.Node) bool { return f.on(n).Amount == amount }),
		seen: map[*sched.Resource]bool{r: true}, bans: amount <= -model.Infinity && c.Score > 0,
	}
	search.visit(dependent, amount > 0 == (c.Score > 0))
	return link.since(search.found...)
}

// wishes looks among a dependent, and what depends on that, for the scores of
// their own that were passed on to a primary.
type wishes struct {
	*diagnosis
	nodes []*sched.Node
	bans  bool
	seen  map[*sched.Resource]bool
	found []*reason
}

func (s *wishes) visit(r *sched.Resource, liking bool) {
	const most = 3
	if r.Kind == sched.Group {
		r = r.Children[0]
	}
	if s.seen[r] || len(s.found) >= most {
		return
	}
	s.seen[r] = true
	var own []sched.Step
	for _, n := range s.nodes {
		if !liking && !tableOf(r).Has(n) {
			own = append(own, sched.Step{Cause: sched.Cause{Kind: model.CauseNoUsableNode}, Node: n, Amount: -model.Infinity})
		}
		steps := only(s.stepsOn(r, n), func(step sched.Step) bool {
			return !secondHand(step.Cause.Kind) && step.Cause.Kind != model.CauseStoppedRole && step.Amount > 0 == liking
		})
		// Beside a ban, finite scores count for nothing.
		if bans := only(steps, isBan); s.bans || len(bans) > 0 {
			steps = bans
		}
		own = append(own, steps...)
	}
	for _, f := range partition(own, originOf) {
		s.found = also(s.found, s.influenceReasons(r, f)...)
	}
	if len(influence(only(own, isBan)).nodes()) == len(s.nodes) {
		return
	}
	for _, c := range slices.Backward(s.w.Colocations.Dependents(r)) {
		if !s.bans || c.Score >= model.Infinity {
			s.visit(c.Dependent, liking == (c.Score > 0))
		}
	}
}
