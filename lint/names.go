package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

func unknownNodes(c *checker) {
	if len(c.status.Nodes) == 0 {
		return // a fragment of a configuration
	}
	check := func(id, name, consequence string) {
		if name == "" || slices.ContainsFunc(c.status.Nodes, func(n pengine.NodeStatus) bool { return strings.EqualFold(n.Name, name) }) {
			return
		}
		c.report(id, "%s names the node %q, which the cluster does not have%s, so %s", id, name, nodeHint(name, c.nodeNames()), consequence).
			fix("correct the name, or remove %s if the node is gone", id)
	}
	for id, l := range c.locations {
		if l.Node != "" {
			check(id, l.Node, "it does nothing for "+subjectOf(l))
		}
		for _, e := range conditions[*model.Expression](l.Rule) {
			if e.Attribute == "#uname" && (e.Op == model.Eq || e.Op == model.Ne) && (e.Source == "" || e.Source == model.FromLiteral) {
				check(id, e.Value, "its test of #uname gives the same answer for "+subjectOf(l)+" on every node")
			}
		}
	}
	if c.layout != nil { // levels have no bearing on a plan
		for _, level := range c.cluster.FencingLevels {
			check(levelName(level), level.Target, "that fencing level is never used")
		}
	}
}

// nodeHint also knows that a node's short and full names are easily confused.
func nodeHint(name string, nodes []string) string {
	host, _, _ := strings.Cut(name, ".")
	for _, node := range nodes {
		if other, _, _ := strings.Cut(node, "."); strings.EqualFold(host, other) {
			return suggest.Hint(node, []string{node})
		}
	}
	return suggest.Hint(name, nodes)
}

func levelName(level model.FencingLevel) string {
	if level.ID == "" {
		return "fencing-topology"
	}
	return level.ID
}

func unknownResources(c *checker) {
	c.relay("correct the name, or remove what refers to it", model.UnknownReference)
	for _, level := range c.cluster.FencingLevels {
		for _, device := range level.Devices {
			// A watchdog needs no resource.
			if device != "watchdog" && c.layout.Find(device) == nil && c.layout.Cloned(device) == nil {
				c.report(levelName(level), "%s names the fence device %q, which is not a resource%s, so that level always fails",
					levelName(level), device, suggest.Hint(device, c.layout.ResourceNames())).
					fix("correct the name, or remove the level")
			}
		}
	}
}

func unmatchedPatterns(c *checker) {
	for id, l := range c.locations {
		if l.Pattern == "" || l.Pattern[0] == '!' {
			continue
		}
		pattern, err := regexp.Compile(l.Pattern)
		if err != nil { // the engine has warned of it
			continue
		}
		var tops, inner []string
		for i := range c.status.Resources {
			tops = append(tops, c.status.Resources[i].ID)
		}
		if slices.ContainsFunc(tops, pattern.MatchString) {
			continue
		}
		for r := range c.configured {
			if pattern.MatchString(r.ConfigID) {
				inner = append(inner, r.ConfigID)
			}
		}
		if len(inner) > 0 {
			c.report(id, "the pattern %q of %s matches only %s, inside a group, clone or bundle, where patterns do not look, so it does nothing",
				l.Pattern, id, list(inner)).fix("match the ID of the enclosing resource")
			continue
		}
		c.report(id, "the pattern %q of %s matches no resource%s, so it does nothing", l.Pattern, id, patternHint(l.Pattern, tops)).
			fix("correct the pattern, a regular expression, or remove %s", id)
	}
}

// patternHint suggests a resource whose ID starts much as the pattern does.
func patternHint(pattern string, ids []string) string {
	stem := strings.TrimPrefix(pattern, "^")
	if end := strings.IndexAny(stem, `.*+?[({|$\`); end >= 0 {
		stem = stem[:end]
	}
	starts := make([]string, len(ids))
	for i, id := range ids {
		starts[i] = id[:min(len(id), len(stem))]
	}
	start, ok := suggest.Closest(stem, starts)
	if !ok || len(stem) < 3 {
		return ""
	}
	id := ids[slices.Index(starts, start)]
	return suggest.Hint(id, []string{id})
}

// repeatedNames reports what a schema would refuse or, for a remote node, what
// Pacemaker accepts and cannot use.
func repeatedNames(c *checker) {
	seen := map[string]bool{}
	for r := range c.cluster.AllResources() {
		id := r.ResourceID()
		if seen[id] {
			c.report(id, "two resources have the ID %s, so constraints and the status cannot tell them apart, and Pacemaker's tools refuse the configuration", id).
				fix("rename one, or remove it if it is there twice")
		}
		seen[id] = true
	}
	for _, p := range c.layout.primitives {
		if n := c.layout.NodeNamed(p.ConfigName); n != nil && p.Is(sched.Connection) && !n.Is(sched.Remote) {
			c.report(p.ConfigName, "%s connects to a remote node, but a cluster node has the same name, so the connection never starts", p.ConfigName).
				fix("if %s is a remote node, give its node entry the type remote; if not, rename the resource", n.Name)
		}
	}
}
