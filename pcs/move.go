package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/model"
)

// override adds the location that a ban or a move leaves, from "RESOURCE [NODE]". It
// returns nil if there is no telling the node.
func (cfg *config) override(c *command, score model.Score) *constraint {
	r := cfg.resourceNamed(c.next("a resource"))
	l := &model.Location{Resource: r.id, Score: score, Role: model.Started}
	if c.atName() {
		l.Node = c.next("").text
	} else {
		l.Node, l.Score = c.BannedNode(c.call.Output, r.id), -model.Infinity
	}
	if l.Node == "" {
		c.options("lifetime")
		cfg.unplaced = append(cfg.unplaced, c.end.with(r.id))
		return nil
	}
	if c.has("--promoted") || c.has("--master") {
		l.Role = model.Promoted
		cfg.assumePromotable(c, r.id)
	}
	l.ID = sanitize(vocab.BanID(l.Resource, l.Node))
	if l.Score > 0 {
		cfg.removeConstraint(cfg.locationWithID(l.ID))
		l.ID = vocab.MoveID(l.Resource)
	}
	if lifetime, ok := c.options("lifetime")["lifetime"]; ok {
		check(c.Expire(l, lifetime.text, lifetime.at, cfg.now))
	}
	cfg.replaceLocation(c, l, c.start.with(l.ID))
	return cfg.locationWithID(l.ID)
}

func (cfg *config) ban(c *command)  { cfg.override(c, -model.Infinity) }
func (cfg *config) move(c *command) { cfg.override(c, model.Infinity) }

// moveForNow is "resource move", whose constraint pcs removes again from release 0.11 on.
func (cfg *config) moveForNow(c *command) {
	output := c.Lines[c.call.Output.From:c.call.Output.To]
	removed := c.has("--autodelete") || slices.ContainsFunc(output, func(l pasted.Line) bool {
		return strings.HasPrefix(l.Text, "Location constraint") && strings.HasSuffix(l.Text, "has been removed")
	})
	if removed && len(c.words) == 1 {
		cfg.resourceNamed(c.next(""))
		return
	}
	k := cfg.override(c, model.Infinity)
	if removed {
		cfg.removeConstraint(k)
	} else if k != nil {
		c.Warnf(model.Conflict, c.line, "the constraint that a move makes is kept, as up to pcs 0.10; later releases remove it once the resource has moved")
	}
}

func (cfg *config) clear(c *command) {
	var resource, node string
	if c.more() || !c.has("--expired") {
		resource = cfg.resourceNamed(c.next("a resource")).id
	}
	if c.more() {
		node = c.next("").text
	}
	if node == "" && !c.has("--expired") {
		cfg.unplaced = slices.DeleteFunc(cfg.unplaced, func(w word) bool { return w.text == resource })
	}
	candidates := cfg.constraints.all
	if resource != "" {
		candidates = cfg.constraints.naming[resource]
	}
	for _, k := range live(candidates) {
		l, ok := k.Constraint.(*model.Location)
		if !ok || !vocab.IsClearable(l.ID) || resource != "" && l.Resource != resource {
			continue
		}
		if (node == "" || rule.IsAbout(l, node)) && (!c.has("--expired") || script.HasExpired(l, cfg.now)) {
			cfg.removeConstraint(k)
		}
	}
}
