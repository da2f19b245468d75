package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// verb is what to do for some names of a subcommand, given with blanks between.
// With neither run nor inner, it changes nothing.
type verb struct {
	names string
	run   func(*config, *command)
	inner func() []verb
}

func does(names string, run func(*config, *command)) verb { return verb{names: names, run: run} }
func under(names string, inner func() []verb) verb        { return verb{names: names, inner: inner} }
func idle(names string) verb                              { return verb{names: names} }

// follow takes the words that name a verb, and returns what to run. That is nil
// if the command changes nothing: with no verb, pcs only displays something.
func (c *command) follow(verbs []verb) func(*config, *command) {
	if !c.more() {
		return nil
	}
	w := c.next("")
	for _, v := range verbs {
		for name := range strings.SplitSeq(v.names, " ") {
			switch {
			case name != w.text:
			case v.inner != nil:
				return c.follow(v.inner())
			default:
				return v.run
			}
		}
	}
	return func(*config, *command) {
		c.failf(w, "unknown command %q%s", w.text, suggest.Hint(w.text, verbNames(verbs)))
	}
}

// changes reports whether pcs, given the arguments, could change the configuration.
func changes(args []string) bool {
	c, ok := sketch(args)
	if !ok {
		return true
	}
	if c.has("--help") || c.has("--simulate") {
		return false
	}
	// These have no verb of their own when they change something.
	verbs := 0
	switch noun := c.peek(0); noun + " " + c.peek(1) {
	case "constraint location", "constraint order", "resource defaults", "node attribute", "node utilization":
		verbs = 2
	case "resource op":
		verbs = 3
	default:
		if noun == "alert" || noun == "acl" {
			verbs = 1
		}
	}
	if verbs > 0 && (len(c.words) <= verbs || len(c.words) <= verbs+2 && slices.Contains(strings.Fields(displays), c.peek(verbs))) {
		return false
	}
	return c.follow(topVerbs()) != nil
}

// sketch sorts arguments into flags and other words, if they can be.
func sketch(args []string) (c *command, ok bool) {
	var err error
	defer catch(&err)
	call := &script.Call{}
	for _, arg := range args {
		call.Args = append(call.Args, script.Word{Text: arg})
	}
	return newCommand(&document{&script.Text{Source: &pasted.Source{}}}, call), true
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

// dispatch runs the verb that the next words name.
func (cfg *config) dispatch(c *command, verbs []verb) {
	if run := c.follow(verbs); run != nil {
		run(cfg, c)
	} else {
		cfg.ignore(c)
	}
}

func verbNames(verbs []verb) []string {
	var names []string
	for _, v := range verbs {
		names = slices.AppendSeq(names, strings.SplitSeq(v.names, " "))
	}
	return names
}

// ignore passes over a command that has no effect on scheduling.
func (*config) ignore(c *command) { c.inert = true }

// omit passes over configuration that the model has no place for.
func (cfg *config) omit(c *command) {
	if c.more() && !c.at(strings.Fields(displays)...) {
		c.Warnf(model.Ignored, c.line, "alerts and ACLs do not affect scheduling, and are not kept")
	}
	cfg.ignore(c)
}

// refuse stops at a real command whose effect this package cannot work out.
func (*config) refuse(c *command) {
	c.failf(c.start, `this pcs command is not supported; the output of "pcs cluster cib" can be read instead`)
}

// displays are the verbs that only show something.
const displays = "show config list describe status help"

// skips passes over a command, with a warning if its next word is one of the verbs.
func skips(verbs, warning string) func(*config, *command) {
	return func(cfg *config, c *command) {
		if c.at(strings.Fields(verbs)...) {
			c.Warnf(model.Ignored, c.line, "%s", warning)
		}
		cfg.ignore(c)
	}
}

func cibVerbs() []verb { return []verb{idle("element help")} } // which has only descriptions

func configVerbs() []verb {
	return []verb{
		does("restore", (*config).refuse),
		does("checkpoint", func(cfg *config, c *command) {
			if c.at("restore") {
				cfg.refuse(c)
			}
			cfg.ignore(c)
		}),
		idle(displays + " backup export import-cman"),
	}
}

func topVerbs() []verb {
	return []verb{
		under("resource", resourceVerbs),
		under("stonith", stonithVerbs),
		under("constraint", constraintVerbs),
		under("property", propertyVerbs),
		under("node", nodeVerbs),
		under("cluster", clusterVerbs),
		under("tag", tagVerbs),
		does("alert acl", (*config).omit),
		under("quorum", quorumVerbs),
		under("cib", cibVerbs),
		does("booth", skips("create delete remove", "the resources for booth are left out")),
		under("config", configVerbs),
		idle("status host qdevice pcsd client dr help"),
	}
}

func resourceVerbs() []verb {
	return []verb{
		does("create", func(cfg *config, c *command) { cfg.create(c, (*command).agent) }),
		does("update", (*config).update),
		does("meta", func(cfg *config, c *command) { c.edit(&cfg.resourceNamed(c.next("a resource")).meta) }),
		does("utilization", (*config).resourceUtilization),
		under("op", operationVerbs),
		does("defaults", func(cfg *config, c *command) { cfg.editDefaults(c, cfg.ofResources()) }),
		under("group", groupVerbs),
		does("ungroup", (*config).ungroup),
		does("clone", func(cfg *config, c *command) { cfg.cloneExisting(c, "clone") }),
		does("promotable", func(cfg *config, c *command) { cfg.cloneExisting(c, "promotable") }),
		does("master", func(cfg *config, c *command) { cfg.cloneExisting(c, "master") }),
		does("unclone", (*config).unclone),
		under("bundle", bundleVerbs),
		does("disable safe-disable", (*config).disable),
		does("enable", (*config).enable),
		does("unmanage", (*config).unmanage),
		does("manage", (*config).manage),
		does("delete remove", (*config).deleteResources),
		does("ban", (*config).ban),
		does("move", (*config).moveForNow),
		does("move-with-constraint", (*config).move),
		does("clear", (*config).clear),
		under("relocate", relocateVerbs),
		idle(displays + " standards providers agents relations cleanup refresh restart failcount"),
		idle("debug-start debug-stop debug-promote debug-demote debug-monitor"),
	}
}

func relocateVerbs() []verb {
	return []verb{
		does("run clear", (*config).refuse),
		idle("show dry-run"),
	}
}

func stonithVerbs() []verb {
	return append([]verb{
		does("create", func(cfg *config, c *command) { cfg.create(c, (*command).fenceAgent) }),
		under("level", levelVerbs),
		does("update-scsi-devices", (*config).updateSCSIDevices),
		under("sbd", sbdVerbs),
		idle("fence confirm history"),
	}, resourceVerbs()...)
}
