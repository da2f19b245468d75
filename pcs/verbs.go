package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/suggest"
	"github.com/pacesim/pacesim/model"
)

// verb is what to do for some names of a subcommand, given with blanks between.
type verb struct {
	names string
	run   func(*config, *command)
}

func (cfg *config) run(c *command) {
	c.done = true
	if c.has("--help") || c.has("--simulate") {
		return
	}
	cfg.dispatch(c, topVerbs())
	if !c.inert {
		c.finish()
		cfg.refuseWrapped(c)
	}
}

// dispatch runs the verb that the next word names. With no next word, pcs only
// displays something.
func (cfg *config) dispatch(c *command, verbs []verb) {
	if !c.more() {
		cfg.ignore(c)
		return
	}
	w := c.next("")
	for _, v := range verbs {
		for name := range strings.SplitSeq(v.names, " ") {
			if name == w.text {
				v.run(cfg, c)
				return
			}
		}
	}
	c.failf(w, "unknown command %q%s", w.text, suggest.Hint(w.text, verbNames(verbs)))
}

func verbNames(verbs []verb) []string {
	var names []string
	for _, v := range verbs {
		names = slices.AppendSeq(names, strings.SplitSeq(v.names, " "))
	}
	return names
}

// under returns what runs a subcommand that has the given verbs.
func under(verbs func() []verb) func(*config, *command) {
	return func(cfg *config, c *command) { cfg.dispatch(c, verbs()) }
}

// ignore passes over a command that has no effect on scheduling.
func (*config) ignore(c *command) { c.inert = true }

// omit passes over configuration that the model has no place for.
func (cfg *config) omit(c *command) {
	if c.more() && !c.at(strings.Fields(displays)...) {
		c.warnf(model.Ignored, c.line, "alerts and ACLs do not affect scheduling, and are not kept")
	}
	cfg.ignore(c)
}

// refuse stops at a real command whose effect this package cannot work out.
func (*config) refuse(c *command) {
	c.failf(word{line: c.line}, `this pcs command is not supported; the output of "pcs cluster cib" can be read instead`)
}

// displays are the verbs that only show something.
const displays = "show config list describe status help"

func nouns() []string { return verbNames(topVerbs()) }

func topVerbs() []verb {
	return []verb{
		{"resource", under(resourceVerbs)},
		{"stonith", under(stonithVerbs)},
		{"constraint", under(constraintVerbs)},
		{"property", under(propertyVerbs)},
		{"node", under(nodeVerbs)},
		{"cluster", under(clusterVerbs)},
		{"tag", under(tagVerbs)},
		{"alert acl", (*config).omit},
		{"status config host quorum qdevice booth pcsd client dr help", (*config).ignore},
	}
}

func resourceVerbs() []verb {
	return []verb{
		{"create", func(cfg *config, c *command) { cfg.create(c, (*command).agent) }},
		{"update", (*config).update},
		{"meta", func(cfg *config, c *command) { c.edit(&cfg.resourceNamed(c.next("a resource")).meta) }},
		{"utilization", (*config).resourceUtilization},
		{"op", under(operationVerbs)},
		{"defaults", func(cfg *config, c *command) { cfg.editDefaults(c, cfg.ofResources()) }},
		{"group", under(groupVerbs)},
		{"ungroup", (*config).ungroup},
		{"clone", func(cfg *config, c *command) { cfg.cloneExisting(c, "clone") }},
		{"promotable", func(cfg *config, c *command) { cfg.cloneExisting(c, "promotable") }},
		{"master", func(cfg *config, c *command) { cfg.cloneExisting(c, "master") }},
		{"unclone", (*config).unclone},
		{"bundle", under(bundleVerbs)},
		{"disable safe-disable", (*config).disable},
		{"enable", (*config).enable},
		{"unmanage", (*config).unmanage},
		{"manage", (*config).manage},
		{"delete remove", (*config).deleteResources},
		{"ban", (*config).ban},
		{"move", (*config).moveForNow},
		{"move-with-constraint", (*config).move},
		{"clear", (*config).clear},
		{"relocate", (*config).refuse},
		{displays + " standards providers agents relations cleanup refresh restart failcount", (*config).ignore},
		{"debug-start debug-stop debug-promote debug-demote debug-monitor", (*config).ignore},
	}
}

func stonithVerbs() []verb {
	return append([]verb{
		{"create", func(cfg *config, c *command) { cfg.create(c, (*command).fenceAgent) }},
		{"level", under(levelVerbs)},
		{"update-scsi-devices", (*config).refuse},
		{"fence confirm history sbd", (*config).ignore},
	}, resourceVerbs()...)
}
