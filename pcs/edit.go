package pcs

import "github.com/pacesim/pacesim/model"

func (cfg *config) update(c *command) {
	name := c.next("a resource")
	r := cfg.resourceNamed(name)
	if r.kind == clone {
		c.edit(&r.meta)
	} else {
		c.edit(&r.params)
	}
	for c.more() {
		if c.expect("op", "meta") == "meta" {
			c.edit(&r.meta)
			continue
		}
		for _, op := range c.operations() {
			cfg.replaceOperation(c, cfg.primitiveNamed(name), op)
		}
	}
}

func (cfg *config) resourceUtilization(c *command) {
	if len(c.words) < 2 && !c.atPair() {
		cfg.ignore(c)
		return
	}
	c.edit(&cfg.primitiveNamed(c.next("")).utilization)
}

// resourcesOrTags takes the remaining words, in which a tag stands for its members.
func (cfg *config) resourcesOrTags(c *command) []*resource {
	var all []*resource
	for _, w := range c.rest("a resource") {
		tag := cfg.tag(w.text)
		if tag == nil {
			all = append(all, cfg.resourceNamed(w))
			continue
		}
		for _, id := range tag.Members {
			all = append(all, cfg.resources[id])
		}
	}
	return all
}

func (cfg *config) disable(c *command) {
	for _, r := range cfg.resourcesOrTags(c) {
		c.set(&r.meta, "target-role", string(model.Stopped))
	}
}

func (cfg *config) enable(c *command) {
	for _, r := range cfg.resourcesOrTags(c) {
		r.meta.remove("target-role")
		if r.wraps() && len(r.children) > 0 {
			r.children[0].meta.remove("target-role")
		}
		if r.parent.wraps() {
			r.parent.meta.remove("target-role")
		}
	}
}

func (cfg *config) unmanage(c *command) {
	for _, r := range cfg.resourcesOrTags(c) {
		r.walk(func(r *resource) {
			if r.kind == primitive || r.kind == bundle {
				c.set(&r.meta, "is-managed", "false")
			}
			c.switchMonitors(r, model.False)
		})
	}
}

func (cfg *config) manage(c *command) {
	for _, r := range cfg.resourcesOrTags(c) {
		r.walk(func(r *resource) {
			r.meta.remove("is-managed")
			c.switchMonitors(r, "")
		})
		for p := r.parent; p != nil; p = p.parent {
			p.meta.remove("is-managed")
		}
	}
}

// switchMonitors carries out the flag --monitor.
func (c *command) switchMonitors(r *resource, enabled model.Bool) {
	for i := range r.operations {
		if op := &r.operations[i]; op.Name == model.Monitor && c.has("--monitor") {
			op.Enabled = enabled
		}
	}
}

func (cfg *config) deleteResources(c *command) {
	var doomed []*resource
	for _, w := range c.rest("a resource") {
		doomed = append(doomed, cfg.resourceNamed(w))
	}
	for _, r := range doomed {
		if cfg.resources[r.id] == r { // or else it went with an earlier one
			cfg.removeResource(r)
		}
	}
}
