package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func removeConstraint(id string, c cost) remedy {
	return propose(c, "remove the constraint %s", id).typed(deletion(id)).
		by(func(c *model.Cluster) *model.Cluster { return edit.RemoveConstraint(c, id) })
}

func deletion(id string) commands {
	return native(words("constraint", "delete", id), words("configure", "delete", id))
}

// adding makes a remedy add a constraint, in place of any with its ID.
func (r remedy) adding(constraint model.Constraint) remedy {
	return r.by(func(c *model.Cluster) *model.Cluster { return edit.AddConstraint(c, constraint) })
}

// freeID returns a valid ID, like the given one, that no constraint or resource has.
func (m mender) freeID(wish string) string {
	id := xmlid.Sanitize(wish)
	for m.constraintNamed(id) != nil || m.named[id] != nil {
		id += "-2"
	}
	return id
}

// relocate proposes changes to a location that has an unwanted influence.
func (m mender) relocate(l *model.Location, f influence) []remedy {
	switch amount := f[0].Amount; {
	case l.ID == "":
	case vocab.IsMoveOrBan(l.ID):
		return []remedy{removeConstraint(l.ID, mending)}
	case watchesNodes(l):
		// The rule guards against something real, so it may only be corrected.
		return m.respell(l)
	case l.Rule != nil && readsClock(l.Rule):
	case amount >= model.Infinity && l.Rule == nil && len(l.Sets) == 0:
		finite := *l
		finite.Score = 1000
		return propose(routine, "let the location %s give way, with a score of %s", l.ID, finite.Score).
			typed(cibadmin("modify", "constraints", "rsc_location", "id", l.ID, "score", finite.Score.String())).adding(&finite).offered()
	case amount >= model.Infinity:
		return []remedy{removeConstraint(l.ID, drastic)}
	case amount < 0 && !m.isGuard(l, f.cause().Resource):
		fix := removeConstraint(l.ID, drastic)
		fix.Description += ", if " + nameOf(f.cause().Resource) + " can run on " + listNodes(f.nodes())
		return []remedy{fix}
	}
	return nil
}

// isGuard reports whether a ban evidently keeps a resource from where it cannot work, or
// would do harm.
func (m mender) isGuard(l *model.Location, r *sched.Resource) bool {
	// Who turns probes off knows that the software is not there, and a pattern or a set
	// bans more than was asked about.
	if l.Discovery != "" && l.Discovery != model.DiscoverAlways || l.Resource == "" {
		return true
	}
	var banned []*sched.Node
	for _, applied := range m.w.Locations {
		for _, pair := range applied.Scores {
			if applied.Cause.Name == l.ID && pair.Score < 0 {
				banned = append(banned, pair.Node)
			}
		}
	}
	for leaf := range r.Top().Leaves() {
		spec := agentspec.Of(m.w.Def(leaf).Agent)
		// To let it in would change what the rules that read its attribute allow.
		if slices.ContainsFunc(m.sensors(), func(s agent.Author) bool { return s.Resource == leaf.ConfigName }) {
			return true
		}
		// A remote node lacks Corosync, which locks need, and seldom has what a clone provides.
		isForClusterNodes := spec.Type == agentspec.Controld || spec.Type == agentspec.LVMLockd || r.Top().Kind == sched.Clone
		if slices.ContainsFunc(banned, func(n *sched.Node) bool {
			return n.Is(sched.Remote) && isForClusterNodes || m.failedProbe(leaf, n) != nil
		}) {
			return true
		}
	}
	return false
}

// crmScore writes a score as the crm shell's constraints begin.
func crmScore(s model.Score) string { return strings.Replace(s.String(), "INFINITY", "inf", 1) + ":" }

// respell corrects the mistyped attributes of a rule that both shells can
// write on a line.
func (m mender) respell(l *model.Location) []remedy {
	rule, wrong, right := *l.Rule, "", ""
	rule.Conditions = nil
	for _, condition := range l.Rule.Conditions {
		x, ok := condition.(*model.Expression)
		if !ok || x.Source != "" && x.Source != model.FromLiteral || strings.ContainsAny(x.Attribute+x.Value, " \t\"'()") ||
			strings.HasPrefix(x.Value, "-") || secret.Value(x.Attribute, x.Value) != x.Value {
			return nil
		}
		x = new(*x)
		x.ID = ""
		if name := m.attributeMeantBy(x.Attribute); name != "" {
			wrong, right = x.Attribute, name
			x.Attribute = name
		}
		rule.Conditions = append(rule.Conditions, x)
	}
	if wrong == "" || l.Resource == "" || l.Discovery != "" || l.Role != "" || rule.Role != "" || rule.ScoreAttribute != "" {
		return nil
	}
	// The old rule goes only once the new one guards in its place.
	corrected := *l
	corrected.ID, corrected.Rule, rule.ID = m.freeID(l.ID+"-2"), &rule, ""
	return propose(mending, "write %s for %s in the rule of %s", right, wrong, l.ID).typed(ruledLocation(&corrected).then(deletion(l.ID))).
		by(func(c *model.Cluster) *model.Cluster {
			return edit.RemoveConstraint(edit.AddConstraint(c, &corrected), l.ID)
		}).offered()
}

// requireNetwork keeps a top-level resource off the nodes where an attribute shows no connectivity.
func (m mender) requireNetwork(top *sched.Resource, attribute string) []remedy {
	l := &model.Location{ID: m.freeID(top.Name + "-needs-" + attribute), Resource: top.Name, Rule: &model.Rule{Score: -model.Infinity, Op: model.Or, Conditions: []model.Condition{
		&model.Expression{Attribute: attribute, Op: model.NotDefined}, &model.Expression{Attribute: attribute, Op: model.Lt, Value: "1"},
	}}}
	return propose(mending, "keep %s off the nodes that have lost their network", top.Name).typed(ruledLocation(l)).adding(l).offered()
}

// renameNode corrects the node of a location.
func (m mender) renameNode(l *model.Location) []remedy {
	corrected := *l
	corrected.Node = m.nodeMeantBy(l.Node)
	return propose(mending, "write %s for %s in the location %s", corrected.Node, l.Node, l.ID).
		typed(cibadmin("modify", "constraints", "rsc_location", "id", l.ID, "node", corrected.Node)).adding(&corrected).offered()
}

// ruledLocation returns the commands that add a location whose rule has plain expressions.
func ruledLocation(l *model.Location) commands {
	return native(
		append(words("constraint", "location", l.Resource, "rule", "constraint-id="+l.ID, "score="+l.Rule.Score.String()), ruleWords(l.Rule, Pcs)...),
		append(words("configure", "location", l.ID, l.Resource, "rule", crmScore(l.Rule.Score)), ruleWords(l.Rule, Crm)...))
}

// ruleWords writes a rule of plain expressions in a shell's syntax.
func ruleWords(rule *model.Rule, shell Shell) (all []string) {
	for i, condition := range rule.Conditions {
		if i > 0 {
			all = append(all, string(cmp.Or(rule.Op, model.And)))
		}
		switch x := condition.(*model.Expression); {
		case x.Op == model.Defined || x.Op == model.NotDefined:
			all = append(all, string(x.Op), x.Attribute)
		case x.Type == "":
			all = append(all, x.Attribute, string(x.Op), x.Value)
		case shell == Crm:
			all = append(all, x.Attribute, string(x.Type)+":"+string(x.Op), x.Value)
		default:
			all = append(all, x.Attribute, string(x.Op), string(x.Type), x.Value)
		}
	}
	return all
}

// allow lets a resource of an opt-in cluster use one of the nodes.
func (m mender) allow(top *sched.Resource, nodes []*sched.Node) (remedies []remedy) {
	nodes = only(nodes, (*sched.Node).Available)
	for _, n := range nodes[:min(len(nodes), 2)] {
		remedies = append(remedies, m.prefer(top, n, 0)...)
	}
	return remedies
}

// prefer adds to a top-level resource's score for a node. Since pcs replaces a plain location
// that already names the two, that one is raised instead.
func (m mender) prefer(top *sched.Resource, n *sched.Node, by model.Score) []remedy {
	if m.definition(top) == nil {
		return nil
	}
	m.indexConstraints()
	old := only(m.locations[top.Name], func(l *model.Location) bool { return strings.EqualFold(l.Node, n.Name) })
	l := &model.Location{ID: m.freeID(top.Name + "-prefers-" + n.Name), Resource: top.Name, Node: n.Name, Score: by}
	typed := native(words("constraint", "location", "add", l.ID, l.Resource, l.Node, by.String()), words("configure", "location", l.ID, l.Resource, crmScore(by), l.Node))
	if len(old) > 0 {
		if was := old[0]; len(old) > 1 || was.ID == "" || was.Role != "" || was.Discovery != "" || was.Score <= -model.Infinity || vocab.IsMoveOrBan(was.ID) {
			return nil
		}
		l.ID, l.Score = old[0].ID, old[0].Score.Add(by)
		typed = cibadmin("modify", "constraints", "rsc_location", "id", l.ID, "score", l.Score.String())
	}
	return propose(routine, "give %s a score of %s for %s", top.Name, l.Score, n.Name).typed(typed).adding(l).offered()
}

// preferPromoted draws a clone's promoted role to a node whose instance is fit for it. The score
// is no higher than it must be, so that the agent can still rule that instance out.
func (m mender) preferPromoted(top *sched.Resource, n *sched.Node, by model.Score) []remedy {
	if by >= model.Infinity/2 {
		return nil // a move holds it where it is
	}
	l := &model.Location{ID: m.freeID(top.Name + "-promoted-on-" + n.Name), Resource: top.Name, Role: m.promotedRole(), Node: n.Name, Score: by}
	typed := cibadmin("create", "constraints", "rsc_location", "id", l.ID, "rsc", l.Resource, "role", string(l.Role), "node", l.Node, "score", by.String())
	return propose(routine, "give the promoted role of %s a score of %s for %s", top.Name, by, n.Name).typed(typed).adding(l).offered()
}

// promotedRole returns the name of that role, which is Master before Pacemaker 2.1. The
// releases of pcs disagree on it.
func (m mender) promotedRole() model.Role {
	if set := m.w.Cluster.FeatureSet; set != "" && value.CompareVersions(set, "3.10") < 0 {
		return "Master"
	}
	return model.Promoted
}
