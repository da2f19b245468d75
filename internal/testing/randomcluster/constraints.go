package randomcluster

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

var tickets = []string{"ticketA", "ticketB"}

func (g *generator) addConstraint() {
	makers := []func() model.Constraint{g.location}
	if len(g.handles) > 1 {
		makers = append(makers, g.colocation, g.order)
	}
	if g.odd(0.05) {
		makers = []func() model.Constraint{g.ticketDependency}
	}
	g.Constraints = append(g.Constraints, pick(g, makers...)())
}

func (g *generator) score() model.Score {
	return pick(g, model.Infinity, model.Infinity, model.Infinity, -model.Infinity, -model.Infinity, 0, 1, 10, 50, 100, 200, 5000, 999_990, -10, -100)
}

// subjects returns up to n different things to constrain.
func (g *generator) subjects(n int) []string {
	chosen := sample(g, n, g.handles)
	switch {
	case len(g.Tags) > 0 && g.chance(0.2):
		chosen[g.IntN(len(chosen))] = g.Tags[0].ID
	case len(g.Templates) > 0 && g.chance(0.15):
		chosen[g.IntN(len(chosen))] = g.Templates[0].ID
	}
	return chosen
}

// role returns a role to constrain, which nearly always suits the resource.
func (g *generator) role(id string) model.Role {
	if slices.Contains(g.promotables, id) {
		return pick(g, "", model.Promoted, model.Promoted, model.Promoted, model.Unpromoted, model.Started)
	}
	return maybe(g, 0.04, model.Started, model.Promoted, model.Unpromoted, model.Stopped)
}

func (g *generator) action(id string) model.Action {
	if slices.Contains(g.promotables, id) {
		return pick(g, "", model.Start, model.Promote, model.Promote, model.Demote, model.Stop)
	}
	return maybe(g, 0.3, model.Start, model.Start, model.Start, model.Stop, model.Stop, model.Promote)
}

// sets divides some resources into sets, and has adjust finish each.
func (g *generator) sets(adjust func(*model.ResourceSet)) (sets []model.ResourceSet) {
	for ids := g.subjects(2 + g.IntN(4)); len(ids) > 0; {
		n := 1 + g.IntN(len(ids))
		set := model.ResourceSet{Resources: ids[:n:n], Sequential: pick(g, "", model.True, model.False)}
		adjust(&set)
		sets, ids = append(sets, set), ids[n:]
	}
	return sets
}

func (g *generator) setRole(set *model.ResourceSet) { set.Role = g.role(set.Resources[0]) }

func (g *generator) location() model.Constraint {
	l := &model.Location{Discovery: maybe(g, 0.12, model.DiscoverNever, model.DiscoverExclusive, model.DiscoverAlways)}
	var role model.Role
	switch {
	case g.odd(0.08):
		l.Pattern = pick(g, "^r", "^[gc]", "!^fence", "[0-4]$", ".*")
	case g.odd(0.1):
		l.Sets = g.sets(g.setRole)
	default:
		l.Resource = g.subjects(1)[0]
		role = g.role(l.Resource)
	}
	if g.chance(0.65) {
		l.Node, l.Score, l.Role = pick(g, g.places...), g.score(), role
		return l
	}
	l.Rule = g.rule(g.nodeTest, g.nodeTest, g.nodeTest, g.settingTest, g.dateTest)
	l.Rule.Role = role
	if g.chance(0.15) {
		l.Rule.ScoreAttribute = "weight"
	} else {
		l.Rule.Score = g.score()
	}
	return l
}

func (g *generator) colocation() model.Constraint {
	c := &model.Colocation{Score: pick(g, model.Infinity, g.score()), Influence: maybe(g, 0.12, model.False, model.True)}
	if g.odd(0.2) {
		c.Sets = g.sets(func(set *model.ResourceSet) {
			g.setRole(set)
			set.Ordering, set.Score = maybe(g, 0.15, model.GroupOrdering, model.ListedOrdering), maybe(g, 0.1, new(g.score()))
		})
		return c
	}
	pair := g.subjects(2)
	c.Resource, c.Role, c.With, c.WithRole = pair[0], g.role(pair[0]), pair[1], g.role(pair[1])
	c.NodeAttribute = maybe(g, 0.1, "site", "site", "#kind")
	return c
}

func (g *generator) order() model.Constraint {
	kind := func(p float64) model.OrderKind {
		return maybe(g, p, model.Mandatory, model.Optional, model.Optional, model.Serialize)
	}
	o := &model.Order{Kind: kind(0.35), Symmetrical: maybe(g, 0.2, model.False, model.False, model.True)}
	if g.odd(0.2) {
		o.Sets = g.sets(func(set *model.ResourceSet) {
			set.Action, set.RequireAll, set.Kind = g.action(set.Resources[0]), maybe(g, 0.25, model.False), kind(0.1)
		})
		return o
	}
	pair := g.subjects(2)
	if g.chance(0.7) {
		slices.Sort(pair) // so that few orderings form a cycle
	}
	o.First, o.FirstAction, o.Then, o.ThenAction = pair[0], g.action(pair[0]), pair[1], g.action(pair[1])
	if o.ThenAction == "" && o.FirstAction == model.Promote {
		o.ThenAction = model.Start
	}
	o.RequireAll = maybe(g, 0.06, model.False)
	return o
}

func (g *generator) ticketDependency() model.Constraint {
	d := &model.TicketDependency{Ticket: pick(g, tickets...), LossPolicy: pick(g, "", model.LossStop, model.LossDemote, model.LossFence, model.LossFreeze)}
	if g.odd(0.2) {
		d.Sets = g.sets(g.setRole)
	} else {
		d.Resource = g.subjects(1)[0]
		d.Role = g.role(d.Resource)
	}
	return d
}

// rule combines conditions of the given kinds.
func (g *generator) rule(kinds ...func() model.Condition) *model.Rule {
	rule := &model.Rule{Op: pick(g, "", model.And, model.Or)}
	for range pick(g, 1, 1, 1, 2) {
		if g.chance(0.08) {
			rule.Conditions = append(rule.Conditions, g.rule(kinds...))
		} else {
			rule.Conditions = append(rule.Conditions, pick(g, kinds...)())
		}
	}
	return rule
}

func (g *generator) nodeTest() model.Condition {
	equality := pick(g, model.Eq, model.Ne)
	return pick(g,
		&model.Expression{Attribute: "#uname", Op: equality, Value: pick(g, g.places...)},
		&model.Expression{Attribute: "#kind", Op: equality, Value: pick(g, "cluster", "remote", "container")},
		&model.Expression{Attribute: "site", Op: equality, Value: pick(g, "east", "WEST")},
		&model.Expression{Attribute: pick(g, "site", "weight", "#site-name"), Op: pick(g, model.Defined, model.NotDefined)},
		&model.Expression{
			Attribute: "weight", Op: pick(g, model.Lt, model.Lte, model.Gt, model.Gte, model.Eq), Value: pick(g, "5", "10", "1.2"),
			Type: pick(g, "", model.AsString, model.AsInteger, model.AsNumber, model.AsVersion),
		},
	)
}

func (g *generator) settingTest() model.Condition {
	return pick(g,
		&model.Expression{Attribute: "site", Op: pick(g, model.Eq, model.Ne), Value: "site", Source: model.FromParam},
		&model.Expression{Attribute: "weight", Op: pick(g, model.Lt, model.Gte), Value: "priority", Source: model.FromMeta},
	)
}

// dateTest returns a condition that may change its answer soon after the epoch.
func (g *generator) dateTest() model.Condition {
	soon := pick(g, "2024-06-03 10:00:20", "2024-06-03T12:05:00+02:00", "2024-06-01", "2025-001")
	return pick(g,
		&model.DateExpression{Op: model.AfterStart, Start: soon},
		&model.DateExpression{Op: model.BeforeEnd, End: soon},
		&model.DateExpression{Op: model.InRange, Start: "2024-05-01", End: soon},
		&model.DateExpression{Op: model.InRange, Start: "2024-05-03 10:00:00", Duration: &model.Duration{Months: "1", Seconds: pick(g, "", "30")}},
		&model.DateExpression{Op: model.MatchesSpec, Spec: &model.DateSpec{Hours: pick(g, "9-16", "0-8"), Weekdays: pick(g, "", "1-5", "6-7")}},
	)
}

func (g *generator) agentTest() model.Condition {
	return &model.ResourceExpression{Agent: pick(g, g.agent(), model.Agent{Class: "ocf"}, model.Agent{Type: "Stateful"})}
}

func (g *generator) operationTest() model.Condition {
	return &model.OperationExpression{Name: pick(g, model.Monitor, model.Start, model.Stop), Interval: pick(g, "", "", "10s", "0")}
}
