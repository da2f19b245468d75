package crmsh

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

func (c *config) createNode(node *element) error {
	name, id := node.get("uname"), node.id()
	known := c.nodesByName[name]
	if known != nil && id != "" && id != known.id() && !c.declared[known] {
		known = nil // a cluster can remember an earlier node of the same name
	}
	if known == nil && id == "" {
		id = name
		node.set("id", id)
	}
	if other := c.nodesByID[id]; other != nil && other != known {
		return problemAt(node.at, "node %s on line %d already has the id %s", quoted(other.get("uname")), other.at.line, quoted(id))
	}
	if known == nil {
		c.nodesByName[name], c.nodesByID[id] = node, node
		return c.register("", node)
	}
	delete(c.nodesByID, known.id())
	delete(c.declared, known)
	for _, a := range node.attrs {
		known.set(a.name, a.value)
	}
	c.nodesByID[known.id()] = known
	for _, set := range node.children {
		c.steps += len(known.children)
		if err := c.checkLimits(set.at); err != nil {
			return err
		}
		if first := known.child(set.name); first != nil && isPlainSet(first) && isPlainSet(set) && !set.has("id") {
			c.mergeSet(first, set)
		} else {
			known.add(set)
		}
	}
	return c.checkLimits(node.at)
}

// declareNodes reads a comment "# nodes: a b c". Among node statements it counts
// only as the first line, since it may well be a heading for them.
func (c *config) declareNodes() error {
	names, line := pasted.ListedNodes(c.lines)
	isNode := func(l pasted.Line) bool {
		first, _ := cutField(l.Text)
		return first == "node" || strings.Contains(l.Text, "configure node ")
	}
	if line == 0 || slices.ContainsFunc(c.lines[:line-1], func(l pasted.Line) bool { return l.Text != "" }) && slices.ContainsFunc(c.lines, isNode) {
		return nil
	}
	for n, name := range names {
		node := newElement("node", position{line: line}, "id", strconv.Itoa(n+1), "uname", name)
		if problem := checkText([]word{{text: name, at: node.at}}); problem != nil {
			return problem
		}
		if err := c.create(node); err != nil {
			return err
		}
		c.declared[node] = true
	}
	return nil
}

func (p *parser) node() *element {
	node := newElement("node", p.peek().at)
	if _, id, ok := p.pair("$id id"); ok {
		node.set("id", id.text)
	} else if id, ok := p.label(); ok {
		node.set("id", id.text)
	}
	if p.seesPair() || p.more() && p.peek().text == "" {
		p.expected("a node name")
	}
	w := p.take("a node name")
	name, kind, typed := strings.Cut(w.text, ":")
	node.set("uname", name)
	if typed {
		node.set("type", p.choice(word{text: kind, at: w.at}, "a type of node", "member normal ping remote"))
	}
	p.clauses(node, "attributes utilization")
	return node
}
