package crmsh

import (
	"strconv"
	"strings"
)

// topology leaves the levels unnumbered: those without a target are for every
// node, and the nodes are not known here.
func (p *parser) topology(at position) *element {
	topology := newElement("fencing-topology", at)
	var target []string
	for p.more() {
		w := p.peek()
		pattern, isPattern := strings.CutPrefix(w.text, "pattern:")
		pair, isAttribute := strings.CutPrefix(w.text, "attr:")
		name, value, isPair := strings.Cut(pair, "=")
		switch {
		case isPattern && pattern != "":
			target = []string{"target-pattern", pattern}
		case isAttribute && isPair:
			target = []string{"target-attribute", name, "target-value", value}
		case strings.HasSuffix(w.text, ":"):
			target = []string{"target", strings.TrimSuffix(w.text, ":")}
		default:
			p.next--
		}
		p.next++
		w = p.take("a fencing device")
		for device := range strings.SplitSeq(w.text, ",") {
			p.id(word{text: device, at: w.at})
		}
		topology.Add(newElement("fencing-level", w.at, target...).Set("devices", w.text))
	}
	return topology
}

// completeTopology counts the levels of each target from 1, after making those
// without a target for every node.
func (c *config) completeTopology(topology *element) error {
	var nodes, common, levels []*element
	c.steps += objectCost * len(c.rank)
	for _, level := range topology.Children {
		if level.Has("index") || level.Has("target") || level.Has("target-pattern") || level.Has("target-attribute") {
			levels = append(levels, level)
		} else {
			common = append(common, level)
		}
	}
	if c.fragment {
		return nil // until its nodes are known
	}
	if len(common) > 0 {
		nodes = c.nodes()
	}
	c.elements += len(common) * len(nodes)
	if err := c.checkLimits(placeOf(topology)); err != nil {
		return err
	}
	topology.Children = nil
	for _, node := range nodes {
		for _, level := range common {
			topology.Add(newElement(level.Name, placeOf(level), "target", node.Get("uname"), "devices", level.Get("devices")))
		}
	}
	topology.Children = append(topology.Children, levels...)
	numberLevels(topology)
	return nil
}

func numberLevels(topology *element) {
	counts := map[string]int{}
	for _, level := range topology.Children {
		if !level.Has("index") {
			target := levelTarget(level)
			counts[target]++
			level.Set("index", strconv.Itoa(counts[target]))
		}
	}
}

// levelTarget returns a fencing level's target as a statement writes it.
func levelTarget(level *element) string {
	switch {
	case level.Has("target-pattern"):
		return "pattern:" + level.Get("target-pattern")
	case level.Has("target-attribute"):
		return "attr:" + level.Get("target-attribute") + "=" + level.Get("target-value")
	}
	return level.Get("target") + ":"
}
