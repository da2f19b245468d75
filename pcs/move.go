package pcs

import (
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
)

// override reads "RESOURCE NODE" into the location that a ban or a move leaves.
func (cfg *config) override(c *command, score model.Score) *model.Location {
	r := cfg.resourceNamed(c.next("a resource"))
	if !c.atName() {
		c.missing("a node, since there is no telling where " + r.id + " runs")
	}
	l := &model.Location{Resource: r.id, Node: c.next("").text, Score: score, Role: model.Started}
	if c.has("--promoted") || c.has("--master") {
		l.Role = model.Promoted
	}
	if lifetime, ok := c.options("lifetime")["lifetime"]; ok {
		c.warnf(model.Ignored, lifetime.line, "the lifetime is ignored: the constraint does not expire")
	}
	return l
}

func banID(l *model.Location) string { return sanitize(vocab.BanID(l.Resource, l.Node)) }

func (cfg *config) ban(c *command) {
	l := cfg.override(c, -model.Infinity)
	cfg.replaceLocation(c, l, word{text: banID(l), line: c.line})
}

func (cfg *config) move(c *command) {
	l := cfg.override(c, model.Infinity)
	cfg.removeConstraint(cfg.locationWithID(banID(l)))
	cfg.replaceLocation(c, l, word{text: vocab.MoveID(l.Resource), line: c.line})
}

func (cfg *config) moveForNow(c *command) {
	cfg.move(c)
	c.warnf(model.Conflict, c.line, "the constraint that a move makes is kept, as up to pcs 0.10; later releases remove it once the resource has moved")
}

func (cfg *config) clear(c *command) {
	if c.has("--expired") { // nothing expires here
		cfg.ignore(c)
		return
	}
	r := cfg.resourceNamed(c.next("a resource"))
	node := ""
	if c.more() {
		node = c.next("").text
	}
	for _, k := range live(cfg.constraints.naming[r.id]) {
		l, ok := k.Constraint.(*model.Location)
		if ok && l.Resource == r.id && (node == "" || l.Node == node) && vocab.IsClearable(l.ID) {
			cfg.removeConstraint(k)
		}
	}
}
