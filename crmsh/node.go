package crmsh

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
)

func (c *config) createNode(node *element) error {
	name, id := node.Get("uname"), node.ID()
	c.fragment = c.fragment && c.declared[node]
	known := c.nodesByName[name]
	if known != nil && id != "" && id != known.ID() && !c.declared[known] {
		known = nil // a cluster can remember an earlier node of the same name
	}
	if known == nil && id == "" {
		id = name
		node.Set("id", id)
	}
	if other := c.nodesByID[id]; other != nil && other != known {
		return problemAt(placeOf(node), "node %s on line %d already has the id %s", quoted(other.Get("uname")), placeOf(other).Line(), quoted(id))
	}
	if known == nil {
		c.nodesByName[name], c.nodesByID[id] = node, node
		return c.register("", node)
	}
	delete(c.nodesByID, known.ID())
	delete(c.declared, known)
	for _, a := range node.Attrs {
		known.Set(a.Name, a.Value)
	}
	c.nodesByID[known.ID()] = known
	for _, set := range node.Children {
		c.steps += len(known.Children)
		if err := c.checkLimits(placeOf(set)); err != nil {
			return err
		}
		if first := known.Child(set.Name); first != nil && isPlainSet(first) && isPlainSet(set) && !set.Has("id") {
			c.mergeSet(first, set)
		} else {
			known.Add(set)
		}
	}
	return c.checkLimits(placeOf(node))
}

// declareNodes reads a comment "# nodes: a b c". Among node statements it counts
// only as the first line, since it may well be a heading for them.
func (c *config) declareNodes() error {
	names, line := pasted.ListedNodes(c.Lines)
	isNode := func(l pasted.Line) bool {
		first, rest := pasted.CutWord(l.Text)
		second, _ := pasted.CutWord(rest)
		return strings.EqualFold(first, "node") && !pasted.IsOneOf(second, nodeCommands) || strings.Contains(l.Text, "<node ") ||
			strings.Contains(l.Text, " node ") && tools().CalledIn(l.Text) && strings.Contains(l.Text, " conf")
	}
	c.fragment = len(names) == 0 && !slices.ContainsFunc(c.Lines, isNode)
	if line == 0 || slices.ContainsFunc(c.Lines[:line-1], func(l pasted.Line) bool { return l.Text != "" }) && slices.ContainsFunc(c.Lines, isNode) {
		return nil
	}
	for n, name := range names {
		node := newElement("node", script.At(line, 0), "id", strconv.Itoa(n+1), "uname", name)
		if problem := checkText([]word{{text: name, at: placeOf(node)}}); problem != nil {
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
		node.Set("id", id.text)
	} else if id, ok := p.label(); ok {
		node.Set("id", id.text)
	}
	if p.seesPair() || p.more() && p.peek().text == "" {
		p.expected("a node name")
	}
	w := p.take("a node name")
	name, kind, typed := strings.Cut(w.text, ":")
	node.Set("uname", name)
	if typed {
		node.Set("type", p.choice(word{text: kind, at: w.at}, "a type of node", "member normal ping remote"))
	}
	p.clauses(node, "attributes utilization")
	return node
}
