package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentname"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/model"
)

func (cfg *config) create(c *command, readAgent func(*command) model.Agent) {
	r := cfg.newResource(c, primitive, c.next("an ID"))
	r.agent = readAgent(c)
	cfg.define(c, r)
}

func (c *command) agentName() word {
	w := c.next("an agent")
	if w.text == "" || strings.ContainsAny(w.text, "= ") || slices.Contains(createKeywords(), w.text) {
		c.failf(w, "expected an agent after the ID, found %q", w.text)
	}
	return w
}

func (c *command) fenceAgent() model.Agent {
	return model.Stonith(strings.TrimPrefix(c.agentName().text, "stonith:"))
}

func (c *command) agent() model.Agent {
	w := c.agentName()
	agent := agentname.Split(w.text)
	agent.Class = oneOf(c, w.with(agent.Class), "ocf", "systemd", "service", "lsb", "stonith", "heartbeat", "nagios", "upstart")
	if agent.Class == "" || agent.Type == "" || agent.Class == "ocf" && agent.Provider == "" {
		c.failf(w, "%q is not an agent, such as ocf:heartbeat:IPaddr2 or systemd:nginx", w.text)
	}
	return agent
}

func createKeywords() []string {
	return []string{"op", "meta", "clone", "promotable", "master", "group", "bundle"}
}

// define reads what follows the agent of a new primitive.
func (cfg *config) define(c *command, r *resource) {
	c.flagToWord("--clone", "clone")
	c.flagToWord("--master", "master")
	c.accept("params") // the crm shell's keyword, which pcs 0.9 passed over
	c.edit(&r.params)
	meta := &r.meta
	var wrapper *resource
	for c.at(createKeywords()...) {
		keyword := c.next("")
		if r.parent != nil && keyword.text != "op" && keyword.text != "meta" {
			c.failf(keyword, "%s is already in the %s %s", r.id, r.parent.kind, r.parent.id)
		}
		switch keyword.text {
		case "op":
			for _, op := range c.operations() {
				cfg.addOperation(c, r, op)
			}
		case "meta":
			if wrapper != nil && meta == &r.meta {
				c.Warnf(model.Conflict, keyword.at.Line(), `this "meta" belongs to %s, not to %s, unless --future is given`, r.id, wrapper.id)
			}
			c.edit(meta)
		case "group":
			cfg.addToGroup(c, c.next("a group"), []*resource{r})
		case "bundle":
			cfg.addToBundle(c.next("a bundle"), r)
		default:
			var id word
			if c.atName(createKeywords()...) {
				id = c.next("")
			}
			wrapper = cfg.newClone(c, keyword.text, id, r)
			c.edit(&wrapper.meta)
			if c.has("--future") {
				meta = &wrapper.meta
			}
		}
	}
	c.finish(createKeywords()...)

	if name, ok := c.flags["--group"]; ok {
		if r.parent != nil {
			c.failf(name.word, "%s cannot be in both a group and the %s %s; to clone a group, use \"resource clone\"", r.id, r.parent.kind, r.parent.id)
		}
		cfg.addToGroup(c, name.word, []*resource{r})
	}
	gap := agentspec.Gap{Operations: !c.has("--no-default-ops"), Unfencing: true}
	if !slices.ContainsFunc(r.operations, func(op operation) bool { return op.Name == model.Monitor }) {
		cfg.addOperation(c, r, c.operation(word{text: string(model.Monitor)}))
		gap.StandIn = r.operations[len(r.operations)-1].ID
	}
	cfg.LeaveGap(r.id, gap)
	if wrapper == nil {
		wrapper = r
	}
	if c.has("--disabled") {
		c.set(&wrapper.meta, "target-role", string(model.Stopped))
	}
	r.params.sort()
	r.meta.sort()
	wrapper.meta.sort()
}

// flagToWord turns a flag of pcs 0.9 into the keyword that replaced it.
func (c *command) flagToWord(name, keyword string) {
	f, ok := c.flags[name]
	if !ok {
		return
	}
	i := len(c.words) - f.wordsAfter
	if i < 0 {
		i = len(c.words)
	}
	c.words = slices.Insert(c.words, i, f.with(keyword))
}
