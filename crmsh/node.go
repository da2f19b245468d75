package crmsh

import (
	"strconv"
	"strings"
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

// declareNodes reads a first line "# nodes: a b c".
func (c *config) declareNodes() error {
	for i, line := range c.lines {
		if line.Text == "" {
			continue
		}
		comment, isComment := strings.CutPrefix(strings.TrimLeft(line.Text, blanks), "#")
		label, names, _ := strings.Cut(comment, ":")
		if !isComment || !strings.EqualFold(strings.Trim(label, blanks), "nodes") {
			return nil
		}
		for n, name := range strings.Fields(strings.ReplaceAll(names, ",", " ")) {
			node := newElement("node", position{line: i + 1}, "id", strconv.Itoa(n+1), "uname", name)
			if problem := checkText([]word{{text: name, at: node.at}}); problem != nil {
				return problem
			}
			if err := c.create(node); err != nil {
				return err
			}
			c.declared[node] = true
		}
		break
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
