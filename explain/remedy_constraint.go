package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func removeConstraint(id string, c cost) remedy {
	return propose(c, "remove the constraint %s", id).pcs("constraint", "delete", id).crm("configure", "delete", id).
		by(func(c *model.Cluster) *model.Cluster { return edit.RemoveConstraint(c, id) })
}

// replace proposes a constraint in place of the one with its ID. The caller adds
// the commands that make it.
func replace(with model.Constraint, c cost, description string) remedy {
	fix := removeConstraint(with.ConstraintID(), c)
	fix.Description = description
	return fix.by(func(c *model.Cluster) *model.Cluster {
		return edit.AddConstraint(edit.RemoveConstraint(c, with.ConstraintID()), with)
	})
}

// crmScore writes a score as the crm shell's constraints begin.
func crmScore(s model.Score) string { return strings.Replace(s.String(), "INFINITY", "inf", 1) + ":" }

// relocate proposes changes to a location that gives an unwanted score.
func (e *Explainer) relocate(l *model.Location, amount model.Score) []remedy {
	switch {
	case l.ID == "":
		return nil
	case vocab.IsMoveOrBan(l.ID):
		return []remedy{removeConstraint(l.ID, mending)}
	case l.Rule != nil && slices.ContainsFunc(attributesIn(l.Rule), func(name string) bool { return name[0] != '#' }):
		// The rule guards against something real, so it may only be corrected.
		return e.respell(l)
	case l.Rule != nil && readsClock(l.Rule):
		return nil
	case amount < 0 || amount >= model.Infinity:
		return []remedy{removeConstraint(l.ID, drastic)}
	}
	return nil
}

// respell corrects the mistyped attributes of a rule that both shells can
// write on a line.
func (e *Explainer) respell(l *model.Location) []remedy {
	rule, wrong, right := *l.Rule, "", ""
	rule.Conditions = nil
	for _, condition := range l.Rule.Conditions {
		x, ok := condition.(*model.Expression)
		if !ok || x.Source != "" && x.Source != model.FromLiteral || strings.ContainsAny(x.Attribute+x.Value, " \t\"'()") ||
			secret.Value(x.Attribute, x.Value) != x.Value {
			return nil
		}
		if name := meant(x.Attribute, e.attributeNames()); name != "" {
			wrong, right, x = x.Attribute, name, new(*x)
			x.Attribute = name
		}
		rule.Conditions = append(rule.Conditions, x)
	}
	if wrong == "" || l.Resource == "" || l.Discovery != "" || rule.Role != "" || rule.ScoreAttribute != "" {
		return nil
	}
	corrected := *l
	corrected.Rule = &rule
	return []remedy{replace(&corrected, mending, "write "+right+" for "+wrong+" in the rule of "+l.ID).
		pcs("constraint", "location", l.Resource, "rule", "constraint-id="+l.ID, "score="+rule.Score.String(), strings.Join(ruleWords(&rule, Pcs), " ")).
		crm(append([]string{"configure", "location", l.ID, l.Resource, "rule", crmScore(rule.Score)}, ruleWords(&rule, Crm)...)...)}
}

// ruleWords writes a rule of plain expressions in a shell's syntax.
func ruleWords(rule *model.Rule, shell Shell) (words []string) {
	for i, condition := range rule.Conditions {
		if i > 0 {
			words = append(words, string(cmp.Or(rule.Op, model.And)))
		}
		switch x := condition.(*model.Expression); {
		case x.Op == model.Defined || x.Op == model.NotDefined:
			words = append(words, string(x.Op), x.Attribute)
		case x.Type == "":
			words = append(words, x.Attribute, string(x.Op), x.Value)
		case shell == Crm:
			words = append(words, x.Attribute, string(x.Type)+":"+string(x.Op), x.Value)
		default:
			words = append(words, x.Attribute, string(x.Op), string(x.Type), x.Value)
		}
	}
	return words
}

// prefer adds to a top-level resource's score for a node. As pcs would, it
// replaces the plain locations that already name the two.
func (e *Explainer) prefer(top *sched.Resource, n *sched.Node, by model.Score) []remedy {
	if e.definition(top) == nil {
		return nil
	}
	e.indexConstraints()
	old := only(e.locations[top.Name], func(l *model.Location) bool { return strings.EqualFold(l.Node, n.Name) })
	if len(old) > 1 || len(old) == 1 && (old[0].ID == "" || old[0].Role != "" || old[0].Discovery != "" || old[0].Score <= -model.Infinity) {
		return nil
	}
	l := &model.Location{ID: top.Name + "-prefers-" + strings.Map(idRune, n.Name), Resource: top.Name, Node: n.Name, Score: by}
	for e.constraintNamed(l.ID) != nil {
		l.ID += "-2"
	}
	fix := propose(routine, "").by(func(c *model.Cluster) *model.Cluster { return edit.AddConstraint(c, l) })
	if len(old) == 1 {
		l.ID, l.Score = old[0].ID, old[0].Score.Add(by)
		fix = replace(l, routine, "")
	}
	fix.Description = "give " + top.Name + " a score of " + l.Score.String() + " for " + n.Name
	return []remedy{fix.pcs("constraint", "location", "add", l.ID, l.Resource, l.Node, "score="+l.Score.String()).
		crm("configure", "location", l.ID, l.Resource, crmScore(l.Score), l.Node)}
}

// idRune replaces what a node's name may hold and an ID may not.
func idRune(r rune) rune {
	if r == '.' || r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
		return r
	}
	return '-'
}

// allow lets a resource of an opt-in cluster use one of the nodes.
func (e *Explainer) allow(top *sched.Resource, nodes []*sched.Node) (remedies []remedy) {
	nodes = only(nodes, (*sched.Node).Available)
	for _, n := range nodes[:min(len(nodes), 2)] {
		remedies = append(remedies, e.prefer(top, n, 0)...)
	}
	return remedies
}

// loosen proposes to turn round a colocation that confines a clone, or to make
// a wish of one that keeps two resources apart.
func (e *Explainer) loosen(c *colocation.Colocation) []remedy {
	old, ok := e.constraintNamed(c.ID).(*model.Colocation)
	if !ok || old.ID == "" || len(old.Sets) > 0 || old.Role != "" || old.WithRole != "" || old.NodeAttribute != "" || old.Influence != "" ||
		old.Resource != c.Dependent.Name || old.With != c.Primary.Name {
		return nil
	}
	changed := *old
	var fix remedy
	switch {
	case c.Score <= -model.Infinity:
		changed.Score = -1000
		fix = replace(&changed, drastic, "let "+old.Resource+" share a node with "+old.With+" when it has no other")
	case confinesClone(c):
		changed.Resource, changed.With = old.With, old.Resource
		fix = replace(&changed, routine, "turn the colocation "+old.ID+" round")
	default:
		return nil
	}
	return []remedy{fix.pcs("constraint", "colocation", "add", changed.Resource, "with", changed.With, "score="+changed.Score.String(), "id="+old.ID).
		crm("configure", "colocation", old.ID, crmScore(changed.Score), changed.Resource, changed.With)}
}

// movePromoted sends a clone's promoted role to a node whose instance is fit for it.
func movePromoted(top *sched.Resource, n *sched.Node) []remedy {
	return []remedy{propose(routine, "move the promoted role of %s to %s, by a constraint that stays until it is cleared", top.Name, n.Name).
		pcs("resource", "move-with-constraint", top.Name, n.Name, "--promoted").crm("resource", "move", top.Name, n.Name).
		as(model.ResourceMove{Resource: top.Name, Node: n.Name})}
}
