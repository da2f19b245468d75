package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

func (cfg *config) location(c *command) {
	hasRelation := slices.Contains([]string{"prefers", "avoids", "rule"}, c.peek(1))
	hasSubject := cfg.resources[c.peek(0)] != nil || strings.Contains(c.peek(0), "%")
	if !hasRelation && (!hasSubject || c.at(verbNames(locationVerbs())...)) {
		cfg.dispatch(c, locationVerbs())
		return
	}
	subject := cfg.locationSubject(c)
	keyword := c.expect("prefers", "avoids", "rule")
	if keyword == "rule" {
		opts := c.ruleOptions("constraint-id", "resource-discovery")
		subject.ID = cfg.newID(c, opts["constraint-id"], "location", subject.Resource+subject.Pattern)
		subject.Discovery = c.discovery(opts)
		cfg.addRule(c, cfg.constraints.add(&subject), opts)
		return
	}
	for _, w := range c.rest("a node") {
		node, score, _ := strings.Cut(w.text, "=")
		c.score(w.with(score))
		score = scoreText(w.with(score))
		if keyword == "avoids" {
			score = negate(score)
		}
		if (isScore(node) || node == "score") && cfg.node(node) == nil {
			c.failf(w, "expected NODE or NODE=SCORE, found %q", w.text)
		}
		l := subject
		l.Score = c.score(w.with(score))
		id := sanitize("location", l.Resource+l.Pattern, node, score)
		cfg.place(c, &l, w.with(id), w.with(node))
	}
}

func locationVerbs() []verb {
	return []verb{
		does("add", (*config).addLocation),
		does("delete remove", (*config).removeByID),
		idle(displays),
	}
}

func negate(score string) string {
	if positive, ok := strings.CutPrefix(score, "-"); ok {
		return positive
	}
	return "-" + strings.TrimPrefix(score, "+")
}

// locationSubject starts a location from "ID", "resource%ID" or "regexp%PATTERN".
func (cfg *config) locationSubject(c *command) model.Location {
	w := c.next("a resource")
	kind, name := cutKind(w.text, "resource")
	if oneOf(c, w.with(kind), "resource", "regexp") == "regexp" && name != "" {
		return model.Location{Pattern: name}
	}
	return model.Location{Resource: cfg.reference(w.with(name))}
}

func (c *command) discovery(opts options) model.Discovery {
	return oneOf(c, opts["resource-discovery"], model.DiscoverAlways, model.DiscoverNever, model.DiscoverExclusive)
}

func (cfg *config) addLocation(c *command) {
	id := c.next("an ID")
	l := cfg.locationSubject(c)
	node := c.next("a node")
	if c.atName() {
		l.Score = c.score(c.next(""))
		l.Discovery = c.discovery(c.options("resource-discovery"))
	} else {
		opts := c.options("score", "resource-discovery")
		l.Score, l.Discovery = c.score(opts["score"]), c.discovery(opts)
	}
	cfg.place(c, &l, id, node)
}

// place adds a location, in place of any with its ID or for the same resource
// and node.
func (cfg *config) place(c *command, l *model.Location, id, node word) {
	l.Node = node.text
	if l.Node == "" {
		c.failf(node, "expected the name of a node")
	}
	key := placementOf(l)
	for _, k := range cfg.constraints.placed[key] {
		if placementOf(k.Constraint.(*model.Location)) == key {
			cfg.removeConstraint(k)
		}
	}
	delete(cfg.constraints.placed, key)
	cfg.replaceLocation(c, l, id)
}

// replaceLocation adds a location, in place of any with its ID.
func (cfg *config) replaceLocation(c *command, l *model.Location, id word) {
	cfg.removeConstraint(cfg.locationWithID(id.text))
	l.ID = cfg.newID(c, id)
	cfg.constraints.add(l)
}

func (cfg *config) locationWithID(id string) *constraint {
	if k := cfg.constraints.byID[id]; k != nil && k.ConstraintID() == id {
		if _, ok := k.Constraint.(*model.Location); ok {
			return k
		}
	}
	return nil
}

func (c *command) ruleOptions(more ...string) options {
	return c.options(append([]string{"id", "role", "score", "score-attribute"}, more...)...)
}

func ruleVerbs() []verb {
	return []verb{
		does("add", func(cfg *config, c *command) {
			id := c.next("the ID of a location")
			k := cfg.locationWithID(id.text)
			if k == nil {
				failUnknown(cfg, id, "location", cfg.constraints.byID)
			}
			cfg.addRule(c, k, c.ruleOptions())
		}),
		does("delete remove", (*config).removeByID),
	}
}

func (cfg *config) addRule(c *command, k *constraint, opts options) {
	rule := c.rule(inLocation)
	rule.ID = cfg.newID(c, opts["id"], k.ConstraintID(), "rule")
	rule.Role = c.role(opts["role"])
	switch score, attribute := opts["score"], opts["score-attribute"].text; {
	case attribute != "" && score.text != "":
		c.failf(score, "a rule cannot have both score and score-attribute")
	case attribute != "":
		rule.ScoreAttribute = attribute
	case isScore(scoreText(score)):
		rule.Score = c.score(score)
	default:
		c.Warnf(model.InvalidValue, score.at.Line(), "%q is not a score, and is taken for the name of a node attribute", score.text)
		rule.ScoreAttribute = score.text
	}
	l := k.Constraint.(*model.Location)
	l.Node, l.Score = "", 0
	k.rules = append(k.rules, rule)
	cfg.constraints.byID[rule.ID] = k
}

// removeByID removes constraints, or rules of locations.
func (cfg *config) removeByID(c *command) {
	for _, id := range c.rest("an ID") {
		k := cfg.constraints.byID[id.text]
		switch {
		case k == nil:
			failUnknown(cfg, id, "constraint or rule", cfg.constraints.byID)
		case k.ConstraintID() == id.text || len(k.rules) == 1:
			cfg.removeConstraint(k)
		default:
			k.rules = slices.DeleteFunc(k.rules, func(rule *model.Rule) bool { return rule.ID == id.text })
			cfg.forget(id.text)
		}
	}
}
