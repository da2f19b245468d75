package pcs

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

func propertyVerbs() []verb {
	return []verb{
		does("set", func(cfg *config, c *command) {
			if !c.more() {
				c.missing("name=value")
			}
			c.edit(cfg.propertySet(c))
		}),
		does("unset", func(cfg *config, c *command) {
			for _, name := range c.rest("a name") {
				cfg.propertySet(c).remove(name.text)
			}
		}),
		idle(displays + " defaults"),
	}
}

// propertySet returns the cluster's options or, as pcs 0.9 allows, a node's.
func (cfg *config) propertySet(c *command) *settings {
	if name, ok := c.flags["--node"]; ok {
		return &cfg.nodeNamed(name.word).attributes
	}
	return &cfg.properties
}

// defaults is the section of resource defaults, or that of operation defaults.
type defaults struct {
	section string
	sets    *[]*defaultSet
}

func (cfg *config) ofResources() defaults  { return defaults{"rsc_defaults", &cfg.resourceDefaults} }
func (cfg *config) ofOperations() defaults { return defaults{"op_defaults", &cfg.operationDefaults} }

type defaultSet struct {
	id       string
	score    model.Score
	rule     *model.Rule
	settings settings
	// isCopy says that the set stands for an id-ref.
	isCopy bool
}

func (cfg *config) editDefaults(c *command, d defaults) {
	update := func(cfg *config, c *command) {
		if len(*d.sets) > 1 {
			c.Warnf(model.Conflict, c.line, `there are several sets of defaults, and the first is changed; "defaults set update" can name another`)
		}
		c.edit(&cfg.firstSet(d).settings)
	}
	if c.atPair() {
		update(cfg, c)
		return
	}
	cfg.dispatch(c, []verb{
		does("update", update),
		under("set", d.setVerbs),
		idle(displays),
	})
}

func (cfg *config) firstSet(d defaults) *defaultSet {
	if len(*d.sets) == 0 {
		*d.sets = []*defaultSet{{id: cfg.ids.generate(d.section, "meta_attributes")}}
	}
	return (*d.sets)[0]
}

func (d defaults) setVerbs() []verb {
	return []verb{
		does("create", d.create),
		does("update", func(cfg *config, c *command) {
			set := (*d.sets)[d.index(cfg, c.next("the ID of a set"))]
			c.expect("meta")
			c.edit(&set.settings)
		}),
		does("delete remove", func(cfg *config, c *command) {
			for _, id := range c.rest("the ID of a set") {
				i := d.index(cfg, id)
				*d.sets = slices.Delete(*d.sets, i, i+1)
				cfg.ids.release(id.text)
			}
		}),
		idle(displays),
	}
}

func (d defaults) create(cfg *config, c *command) {
	opts := c.options("id", "score")
	set := &defaultSet{id: cfg.newID(c, opts["id"], d.section, "meta_attributes")}
	if opts["score"].text != "" {
		set.score = c.score(opts["score"])
	}
	for c.more() {
		if c.expect("meta", "rule") == "meta" {
			c.edit(&set.settings)
			continue
		}
		set.rule = c.rule(inDefaults)
		set.rule.Score = model.Infinity
		if set.rule.Op == "" {
			set.rule.Op = model.And
		}
	}
	*d.sets = append(*d.sets, set)
}

func (d defaults) index(cfg *config, id word) int {
	i := slices.IndexFunc(*d.sets, func(set *defaultSet) bool { return set.id == id.text })
	if i < 0 {
		failUnknown(cfg, id, "set of defaults", cfg.ids.taken)
	}
	return i
}

func (cfg *config) defaultSets(sets []*defaultSet) model.Sets {
	var finished model.Sets
	for _, set := range sets {
		if set.rule != nil && set.rule.ID == "" {
			set.rule.ID = cfg.ids.generate(set.id, "rule")
			cfg.nameConditions(set.rule, cfg.Locate(set.id).Line)
		}
		finished = append(finished, model.AttrSet{ID: set.id, Score: set.score, Rule: set.rule, Attrs: cfg.attrs(set.settings, set.id), Ref: set.isCopy})
	}
	return finished
}
