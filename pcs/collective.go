package pcs

import "slices"

func groupVerbs() []verb {
	return []verb{
		does("add", func(cfg *config, c *command) {
			name := c.next("a group")
			var members []*resource
			for ok := true; ok; ok = c.more() && !cfg.atPosition(c) {
				members = append(members, cfg.primitiveNamed(c.next("a resource")))
			}
			cfg.addToGroup(c, name, members)
		}),
		does("remove delete", (*config).ungroup),
		idle(displays),
	}
}

// atPosition reports whether the newest spelling of --before or --after is next.
func (cfg *config) atPosition(c *command) bool {
	return c.at("before", "after") && cfg.resources[c.peek(0)] == nil
}

// addToGroup moves members into a group, which it creates if need be.
func (cfg *config) addToGroup(c *command, name word, members []*resource) {
	if cfg.resources[name.text] == nil {
		cfg.newResource(c, group, name)
	}
	if r := cfg.resources[name.text]; r.assumed && r.kind == primitive && r.parent == nil && !slices.Contains(members, r) {
		r.kind = group // as now turns out
	}
	g := cfg.groupNamed(name)
	if cfg.atPosition(c) {
		side := c.next("").text
		c.flags["--"+side] = flag{word: c.next("a member of the group")}
	}
	sibling := func(w word) *resource {
		r := cfg.memberNamed(g, w)
		if slices.Contains(members, r) {
			c.failf(w, "%s cannot be put next to itself", r.id)
		}
		return r
	}
	before, hasBefore := c.flags["--before"]
	after, hasAfter := c.flags["--after"]
	var next *resource
	switch {
	case hasBefore && hasAfter:
		c.failf(after.word, "--before and --after cannot be used together")
	case hasBefore:
		next = sibling(before.word)
	case hasAfter:
		later := g.children[slices.Index(g.children, sibling(after.word))+1:]
		if i := slices.IndexFunc(later, func(r *resource) bool { return !slices.Contains(members, r) }); i >= 0 {
			next = later[i]
		}
	}
	for _, r := range members {
		cfg.adopt(g, r, next)
	}
}

func (cfg *config) groupNamed(w word) *resource {
	g := cfg.resourceNamed(w)
	if g.kind != group {
		cfg.failf(w, "%s is a %s, not a group", g.id, g.kind)
	}
	return g
}

func (cfg *config) memberNamed(g *resource, w word) *resource {
	r := cfg.resourceNamed(w)
	if r.parent != g {
		cfg.failf(w, "%s is not in the group %s", r.id, g.id)
	}
	return r
}

func (cfg *config) ungroup(c *command) {
	g := cfg.groupNamed(c.next("a group"))
	if !c.more() {
		for _, r := range slices.Clone(g.children) {
			cfg.toTop(r)
		}
	}
	for c.more() {
		cfg.toTop(cfg.memberNamed(g, c.next("")))
	}
}

// newClone wraps r as the keyword "clone", "promotable" or "master" says.
func (cfg *config) newClone(c *command, keyword string, id word, r *resource) *resource {
	suffix := "clone"
	if keyword == "master" {
		suffix = keyword
	}
	wrapper := cfg.newResource(c, clone, id, r.id, suffix)
	cfg.adopt(wrapper, r, nil)
	if keyword != "clone" {
		c.set(&wrapper.meta, "promotable", "true")
	}
	return wrapper
}

func (cfg *config) cloneExisting(c *command, keyword string) {
	name := c.next("a resource")
	var id word
	if c.atName("meta") {
		id = c.next("")
		if keyword == "master" {
			name, id = id, name
		}
	}
	r := cfg.resourceNamed(name)
	if r.wraps() {
		c.failf(name, "%s is a %s, and cannot be cloned", r.id, r.kind)
	}
	for p := r.parent; p != nil; p = p.parent {
		if p.wraps() {
			c.failf(name, "%s is already in the %s %s", r.id, p.kind, p.id)
		}
	}
	wrapper := cfg.newClone(c, keyword, id, r)
	for ok := true; ok; ok = c.accept("meta") {
		c.edit(&wrapper.meta)
	}
	if c.has("--disabled") {
		c.set(&wrapper.meta, "target-role", "Stopped")
	}
	wrapper.meta.sort()
	cfg.constraints.retarget(r.id, wrapper.id)
}

func (cfg *config) unclone(c *command) {
	name := c.next("a resource")
	r := cfg.resourceNamed(name)
	for r != nil && r.kind != clone {
		r = r.parent
	}
	if r == nil {
		c.failf(name, "%s is not a clone, nor in one", name.text)
	}
	cfg.toTop(r.children[0])
}
