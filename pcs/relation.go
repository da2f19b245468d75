package pcs

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/model"
)

func constraintVerbs() []verb {
	return []verb{
		does("location", (*config).location),
		under("rule", ruleVerbs),
		under("colocation", colocationVerbs),
		does("order", (*config).order),
		under("ticket", ticketVerbs),
		does("delete remove", (*config).removeByID),
		idle(displays + " ref all"),
	}
}

func colocationVerbs() []verb {
	return []verb{
		does("add", (*config).colocate),
		does("set", func(cfg *config, c *command) {
			id, sets, opts := cfg.resourceSets(c, "colocation", "score", "influence")
			cfg.constraints.add(&model.Colocation{ID: id, Sets: sets, Score: c.score(opts["score"]), Influence: c.boolean(opts["influence"])})
		}),
		does("delete remove", func(cfg *config, c *command) {
			a, b := c.next("a resource"), c.next("a second resource").text
			cfg.takeOutOf([]word{a}, "colocation", func(k model.Constraint) bool {
				pair, ok := k.(*model.Colocation)
				return ok && (pair.Resource == a.text && pair.With == b || pair.Resource == b && pair.With == a.text)
			})
		}),
		idle(displays),
	}
}

// takeOutOf takes resources out of the constraints that match, of which there
// must be one.
func (cfg *config) takeOutOf(resources []word, kind string, matches func(model.Constraint) bool) {
	found := false
	for _, w := range resources {
		for _, k := range live(cfg.constraints.naming[cfg.reference(w)]) {
			found = matches(k.Constraint) && cfg.takeOut(k, w.text) || found
		}
	}
	if !found {
		cfg.failf(resources[0], "%s has no such %s to remove", resources[0].text, kind)
	}
}

// withRole reads "[ROLE] RESOURCE". A resource may be named like a role.
func (cfg *config) withRole(c *command) (model.Role, string) {
	role, isRole := roleNamed(c.peek(0))
	if isRole && (cfg.resources[c.peek(0)] == nil || cfg.resources[c.peek(1)] != nil) {
		c.next("")
	} else {
		role = ""
	}
	id := cfg.reference(c.next("a resource"))
	if role == model.Promoted || role == model.Unpromoted {
		cfg.assumePromotable(c, id)
	}
	return role, id
}

func (cfg *config) colocate(c *command) {
	k := new(model.Colocation)
	k.Role, k.Resource = cfg.withRole(c)
	if cfg.resources[c.peek(0)] == nil && (!cfg.fragment || slices.Contains(texts(c.words), "with")) { // early releases have no "with"
		c.expect("with")
	}
	k.WithRole, k.With = cfg.withRole(c)
	var score word
	if c.atName() {
		score = c.next("")
	}
	opts := c.options("id", "score", "node-attribute", "influence", "rsc-role", "with-rsc-role")
	if score.text == "" && c.atName() {
		score = c.next("")
	}
	if k.Role != "" || k.WithRole != "" {
		k.Role, k.WithRole = cmp.Or(k.Role, model.Started), cmp.Or(k.WithRole, model.Started)
	}
	k.Role, k.WithRole = cmp.Or(c.role(opts["rsc-role"]), k.Role), cmp.Or(c.role(opts["with-rsc-role"]), k.WithRole)
	score = cmp.Or(opts["score"], score)
	k.Score = c.score(score)
	k.NodeAttribute, k.Influence = opts["node-attribute"].text, c.boolean(opts["influence"])
	k.ID = cfg.newID(c, opts["id"], "colocation", k.Resource, k.With, scoreText(score))
	cfg.constraints.add(k)
}

func orderVerbs() []verb {
	return []verb{
		does("set", func(cfg *config, c *command) {
			id, sets, opts := cfg.resourceSets(c, "order", "kind", "score", "symmetrical", "require-all")
			k := c.orderWith(opts)
			k.ID, k.Sets = id, sets
			cfg.constraints.add(k)
		}),
		does("delete remove", func(cfg *config, c *command) {
			cfg.takeOutOf(c.rest("a resource"), "order", func(k model.Constraint) bool {
				_, ok := k.(*model.Order)
				return ok
			})
		}),
		idle(displays),
	}
}

func (cfg *config) order(c *command) {
	if !slices.Contains(texts(c.words), "then") && (!c.more() || c.at(verbNames(orderVerbs())...)) {
		cfg.dispatch(c, orderVerbs())
		return
	}
	firstAction, first := cfg.withAction(c)
	c.expect("then")
	thenAction, then := cfg.withAction(c)
	opts := c.options("id", "kind", "score", "symmetrical", "require-all")
	k := c.orderWith(opts)
	k.FirstAction, k.First, k.ThenAction, k.Then = firstAction, first, thenAction, then
	k.ID = cfg.newID(c, opts["id"], "order", first, then, cmp.Or(opts["score"].text, string(k.Kind), "mandatory"))
	cfg.constraints.add(k)
}

// withAction reads "[ACTION] RESOURCE". A resource may be named like an action.
func (cfg *config) withAction(c *command) (model.Action, string) {
	action := model.Start
	isAction := c.at("start", "stop", "promote", "demote")
	isResource := cfg.resources[c.peek(0)] != nil || cfg.tag(c.peek(0)) != nil
	beforeResource := cfg.resources[c.peek(1)] != nil
	if isAction && !isResource || beforeResource && (isAction || !isResource) {
		action = c.action(c.next(""))
	}
	id := cfg.reference(c.next("a resource"))
	if action == model.Promote || action == model.Demote {
		cfg.assumePromotable(c, id)
	}
	return action, id
}

// orderWith starts an order from its options. A score stands for a kind.
func (c *command) orderWith(opts options) *model.Order {
	k := &model.Order{Kind: c.kind(opts["kind"]), Symmetrical: c.boolean(opts["symmetrical"]), RequireAll: c.boolean(opts["require-all"])}
	switch score := opts["score"]; {
	case score.text == "":
	case k.Kind != "":
		c.failf(score, "an order cannot have both a kind and a score")
	case c.score(score) == 0:
		k.Kind = model.Optional
	default:
		k.Kind = model.Mandatory
	}
	return k
}

func ticketVerbs() []verb {
	return []verb{
		does("add", func(cfg *config, c *command) {
			k := &model.TicketDependency{Ticket: c.next("a ticket").text}
			k.Role, k.Resource = cfg.withRole(c)
			opts := c.options("id", "loss-policy")
			k.LossPolicy = c.lossPolicy(opts)
			k.ID = cfg.newID(c, opts["id"], without([]string{"ticket", k.Ticket, k.Resource, string(k.Role)}, "")...)
			cfg.constraints.add(k)
		}),
		does("set", func(cfg *config, c *command) {
			id, sets, opts := cfg.resourceSets(c, "ticket", "ticket", "loss-policy")
			if opts["ticket"].text == "" {
				c.missing(`"setoptions ticket=NAME"`)
			}
			cfg.constraints.add(&model.TicketDependency{ID: id, Sets: sets, Ticket: opts["ticket"].text, LossPolicy: c.lossPolicy(opts)})
		}),
		does("delete remove", func(cfg *config, c *command) {
			ticket := c.next("a ticket").text
			cfg.takeOutOf(c.rest("a resource"), "ticket constraint", func(k model.Constraint) bool {
				dependency, ok := k.(*model.TicketDependency)
				return ok && dependency.Ticket == ticket
			})
		}),
		idle(displays),
	}
}

func (c *command) lossPolicy(opts options) model.LossPolicy {
	return oneOf(c, opts["loss-policy"], model.LossStop, model.LossDemote, model.LossFence, model.LossFreeze)
}

// resourceSets reads the sets of a constraint and, after "setoptions", its ID
// and the options named.
func (cfg *config) resourceSets(c *command, kind string, names ...string) (id string, sets []model.ResourceSet, opts options) {
	var initials []byte
	for ok := true; ok; ok = c.accept("set") {
		var resources []string
		for ok := true; ok; ok = c.atName("set", "setoptions") {
			name := cfg.reference(c.next("a resource"))
			resources = append(resources, name)
			initials = append(initials, name[0], name[len(name)-1])
		}
		opts := c.options("sequential", "require-all", "action", "role", "ordering", "kind")
		sets = append(sets, model.ResourceSet{
			Resources:  resources,
			Sequential: c.boolean(opts["sequential"]),
			RequireAll: c.boolean(opts["require-all"]),
			Action:     c.action(opts["action"]),
			Role:       c.role(opts["role"]),
			Ordering:   oneOf(c, opts["ordering"], model.GroupOrdering, model.ListedOrdering),
			Kind:       c.kind(opts["kind"]),
		})
	}
	if c.accept("setoptions") {
		opts = c.options(append(names, "id")...)
	}
	c.finish("set", "setoptions")
	id = cfg.newID(c, opts["id"], kind+"_set_"+string(initials[:min(len(initials), 6)]))
	return id, sets, opts
}
