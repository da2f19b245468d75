package pcs

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

type node struct {
	model.Node
	attributes, utilization settings
}

func clusterVerbs() []verb {
	return append([]verb{
		does("setup", (*config).setup),
		under("node", membershipVerbs),
		under("remote-node", oldGuestVerbs),
		under("config", corosyncVerbs),
		under("quorum", quorumVerbs),
		does("edit", (*config).refuse),
		idle("show list describe status help cib cib-push cib-upgrade start stop kill enable disable auth authkey sync destroy verify report"),
		idle("corosync reload uidgid link pcsd-status certkey token token-nodes rename localnode"),
	}, nodeVerbs()...)
}

func membershipVerbs() []verb {
	return []verb{
		does("add", (*config).addNodes),
		does("add-remote", (*config).addRemote),
		does("add-guest", (*config).addGuest),
		does("remove-remote delete-remote", (*config).deleteResources),
		does("remove-guest delete-guest", (*config).removeGuest),
		does("remove delete", (*config).removeNodes),
		idle("clear add-outside"),
	}
}

// oldGuestVerbs are how pcs 0.9 made and unmade guest nodes.
func oldGuestVerbs() []verb {
	return []verb{
		does("add", (*config).addGuest),
		does("remove", (*config).removeGuest),
	}
}

func nodeVerbs() []verb {
	mode := func(name, value string) func(*config, *command) {
		return func(cfg *config, c *command) { cfg.setMode(c, name, value) }
	}
	return []verb{
		does("attribute", func(cfg *config, c *command) { cfg.editNode(c, func(n *node) *settings { return &n.attributes }) }),
		does("utilization", func(cfg *config, c *command) { cfg.editNode(c, func(n *node) *settings { return &n.utilization }) }),
		does("standby", mode("standby", "on")),
		does("unstandby", mode("standby", "")),
		does("maintenance", mode("maintenance", "on")),
		does("unmaintenance", mode("maintenance", "")),
		idle("help"),
	}
}

func (c *command) declaresNodes() bool { return c.peek(0) == "cluster" && c.peek(1) == "setup" }

// declareListedNodes reads a comment of the form "# nodes: a b c".
func (cfg *config) declareListedNodes() {
	names, line := pasted.ListedNodes(cfg.Lines)
	for _, name := range names {
		cfg.declare(word{name, script.At(line, 0)})
	}
}

func (cfg *config) setup(c *command) {
	if !c.has("--name") {
		c.next("the cluster's name")
	}
	cfg.corosync = corosync.Setup{}
	cfg.corosync.Create(corosync.Pcs, c.Position(c.start.at))
	cfg.addNodes(c)
	for _, w := range c.call.Args {
		if len(cfg.nodes) == 1 && w.Unknown != "" && w.Text == cfg.nodes[0].Name {
			c.failf(word{at: w.At}, "it could be any number of nodes")
		}
	}
	cfg.configureCorosync(c)
}

func (cfg *config) removeNodes(c *command) {
	for _, w := range c.rest("a node") {
		n := cfg.nodeNamed(w)
		cfg.nodes = without(cfg.nodes, n)
		cfg.levels = slices.DeleteFunc(cfg.levels, func(l model.FencingLevel) bool { return l.Target == n.Name })
	}
	cfg.corosync.Recount()
}

func (cfg *config) addNodes(c *command) {
	for ok := true; ok; ok = c.atName("transport", "totem", "quorum") {
		w := c.next("a node")
		name, _, _ := strings.Cut(w.text, ",") // pcs 0.9 takes a second address here
		cfg.declare(w.with(name))
		c.pairs()
	}
	cfg.corosync.Recount()
}

func (cfg *config) declare(name word) {
	cfg.checkCharacters(name)
	if name.text == "" || strings.ContainsFunc(name.text, func(r rune) bool { return r <= ' ' || r == '=' }) {
		cfg.failf(name, "%q cannot be the name of a node", name.text)
	}
	if cfg.node(name.text) != nil {
		return
	}
	// A new node gets the lowest ID that is free.
	taken := map[string]bool{}
	for _, n := range cfg.nodes {
		taken[n.ID] = true
	}
	id := 1
	for taken[strconv.Itoa(id)] {
		id++
	}
	cfg.addNode(name, model.Node{Name: name.text, ID: strconv.Itoa(id)})
}

func (cfg *config) addNode(name word, n model.Node) *node {
	if len(cfg.nodes) == maxList {
		cfg.failf(name, "more than %d nodes", maxList)
	}
	cfg.Define(name.text, name.at.Line())
	cfg.nodes = append(cfg.nodes, &node{Node: n})
	return cfg.nodes[len(cfg.nodes)-1]
}

func (cfg *config) node(name string) *node {
	if i := slices.IndexFunc(cfg.nodes, func(n *node) bool { return n.Name == name }); i >= 0 {
		return cfg.nodes[i]
	}
	return nil
}

// nodeNamed returns the node that w names. A remote or guest node gets its entry
// when it is first needed.
func (cfg *config) nodeNamed(w word) *node {
	if n := cfg.node(w.text); n != nil {
		return n
	}
	for _, r := range cfg.resources {
		guest := r.meta.index("remote-node")
		if r.agent == remoteAgent() && r.id == w.text || guest >= 0 && r.meta[guest].value.text == w.text {
			return cfg.addNode(w, model.Node{Name: w.text, ID: w.text, Remote: true})
		}
	}
	if cfg.fragment {
		cfg.declare(w)
		return cfg.node(w.text)
	}
	cfg.failf(w, "there is no node %q%s", w.text, suggest.Hint(w.text, cfg.nodeNames()))
	return nil
}

func (cfg *config) nodeNames() (names []string) {
	for _, n := range cfg.nodes {
		names = append(names, n.Name)
	}
	return names
}

func (cfg *config) editNode(c *command, set func(*node) *settings) {
	if len(c.words) < 2 && !c.atPair() {
		cfg.ignore(c)
		return
	}
	c.edit(set(cfg.nodeNamed(c.next("a node"))))
}

func (cfg *config) setMode(c *command, name, value string) {
	var nodes []*node
	switch {
	case c.has("--all"):
		nodes = cfg.nodes
	case !c.more() && c.Host(c.line) != "":
		nodes = append(nodes, cfg.nodeNamed(c.start.with(c.Local(c.line, cfg.nodeNames()))))
	case !c.more():
		c.missing("a node or --all, since there is no telling which node it ran on")
	}
	for c.more() {
		nodes = append(slices.Clip(nodes), cfg.nodeNamed(c.next("")))
	}
	for _, n := range nodes {
		c.set(&n.attributes, name, value)
	}
}

func remoteAgent() model.Agent { return model.OCF("pacemaker", "remote") }

func (cfg *config) addRemote(c *command) {
	name := c.next("a node")
	address := name
	if c.atName("op", "meta") {
		address = c.next("")
	}
	r := cfg.newResource(c, primitive, name)
	r.agent = remoteAgent()
	r.params.put(pair{name: "server", value: address})
	cfg.define(c, r)
}

func (cfg *config) addGuest(c *command) {
	name := c.next("a node")
	r := cfg.resourceNamed(c.next("a resource"))
	r.meta.put(pair{name: "remote-node", value: name})
	c.edit(&r.meta)
}

func (cfg *config) removeGuest(c *command) {
	name := c.next("a node")
	for _, id := range slices.Sorted(maps.Keys(cfg.resources)) {
		r := cfg.resources[id]
		if i := r.meta.index("remote-node"); i >= 0 && (id == name.text || r.meta[i].value.text == name.text) {
			guest := r.meta[i].value.text
			cfg.nodes = slices.DeleteFunc(cfg.nodes, func(n *node) bool { return n.Remote && n.Name == guest })
			for _, option := range []string{"remote-node", "remote-addr", "remote-port", "remote-connect-timeout"} {
				c.set(&r.meta, option, "")
			}
			return
		}
	}
	c.failf(name, "there is no guest node %q", name.text)
}
