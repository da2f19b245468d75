package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// writers knows the node attributes that the cluster's agents set as they run.
type writers struct {
	names []string
	// pings are those of the names that tell of connectivity.
	pings []string
	// prefixes start the names of whole families of attributes.
	prefixes []string
	// possible has each primitive's promotion score, and the values of all
	// parameters: an agent is often told the name of its attribute by one.
	possible map[string]bool
	// suggestions are the names worth offering for a mistyped one.
	suggestions []string
}

func (c *checker) attributeWriters() *writers {
	if c.writers != nil {
		return c.writers
	}
	w := &writers{prefixes: []string{vocab.HealthPrefix, vocab.FailCountPrefix, vocab.LastFailurePrefix}, possible: map[string]bool{}}
	c.writers = w
	for resource := range c.cluster.AllResources() {
		p, ok := resource.(*model.Primitive)
		if !ok {
			continue
		}
		agent, sets := p.Agent, p.Params
		if i := slices.IndexFunc(c.cluster.Templates, func(t model.Primitive) bool { return t.ID == p.Template }); i >= 0 {
			agent, sets = c.cluster.Templates[i].Agent, slices.Concat(c.cluster.Templates[i].Params, sets)
		}
		var params sched.Settings
		for _, set := range sets {
			for _, attr := range set.Attrs {
				params.Set(attr.Name, attr.Value)
				w.possible[attr.Value] = true
			}
		}
		w.add(p.ID, strings.ToLower(agent.Type), params)
	}
	names := slices.Concat(w.names, vocab.BuiltInAttributes.Names())
	for i := range c.status.Nodes {
		for _, attr := range c.status.Nodes[i].Attributes {
			names = append(names, attr.Name)
		}
	}
	w.suggestions = prose.Distinct(names)
	return w
}

// add notes what one of the well-known agents sets.
func (w *writers) add(id, agent string, params sched.Settings) {
	named := func(fallback string) string {
		w.names = append(w.names, cmp.Or(params.Get("name"), fallback))
		return w.names[len(w.names)-1]
	}
	w.possible[vocab.PromotionScore(id)] = true
	switch {
	case agent == "ping" || agent == "pingd":
		w.pings = append(w.pings, named("pingd"))
	case agent == "ethmonitor":
		w.pings = append(w.pings, named("ethmonitor-"+params.Get("interface")))
	case agent == "ifspeed":
		named("ifspeed")
	case agent == "attribute":
		named("opa-" + id)
	case agent == "sysinfo":
		w.names = append(w.names, "arch", "os", "free_swap", "root_free")
		w.prefixes = append(w.prefixes, "cpu_", "ram_")
	case agent == "mysql" || agent == "mariadb":
		w.names = append(w.names, cmp.Or(params.Get("reader_attribute"), "readable"))
	case agent == "pgsql":
		w.names = append(w.names, id+"-status", id+"-data-status")
	case agent == "sapinstance":
		w.prefixes = append(w.prefixes, "runs_ers_")
	case strings.HasPrefix(agent, "saphana"):
		w.prefixes = append(w.prefixes, "hana_", "lpa_")
	}
}

func (w *writers) sets(name string) bool {
	return w.possible[name] || slices.Contains(w.names, name) ||
		slices.ContainsFunc(w.prefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToLower(name), prefix) })
}

// attributeKnown reports whether any node has an attribute, or may come to.
func (c *checker) attributeKnown(name string) bool {
	if name == "" || strings.Contains(name, "%") || vocab.BuiltInAttributes.Has(name) || nodeAttributes.knows(name) {
		return true
	}
	for i := range c.status.Nodes {
		if sched.Settings(c.status.Nodes[i].Attributes).Has(name) {
			return true
		}
	}
	// An event may have set it since, or a rule may hide it today.
	return slices.ContainsFunc(c.cluster.Nodes, func(n model.Node) bool { return has(n.Attributes, name) }) ||
		slices.ContainsFunc(c.cluster.Status.Nodes, func(n model.NodeState) bool { return has(n.Attributes, name) }) ||
		c.attributeWriters().sets(name)
}

// attributeUse is a constraint's or a set's reading of a node attribute.
type attributeUse struct {
	element, part, name string
	// consequence follows "so".
	consequence func() string
	// dormant marks a ban that waits for someone to set the attribute.
	dormant bool
}

func unknownAttributes(c *checker) {
	if len(c.status.Nodes) == 0 {
		return
	}
	for i, constraint := range c.cluster.Constraints {
		switch k := constraint.(type) {
		case *model.Colocation:
			if k.NodeAttribute != "" {
				c.checkAttribute(attributeUse{element: c.cluster.ConstraintName(i), name: k.NodeAttribute, consequence: func() string {
					return "it cannot tell one node from another"
				}})
			}
		case *model.Location:
			if k.Rule != nil {
				c.checkLocationRule(c.cluster.ConstraintName(i), k)
			}
		}
	}
	c.eachSettings(func(s settings) {
		for _, set := range s.sets {
			for _, e := range conditions[*model.Expression](set.Rule) {
				c.checkAttribute(attributeUse{element: cmp.Or(s.owner, set.ID), part: e.ID, name: e.Attribute, consequence: func() string {
					return "that test gives the same answer on every node"
				}})
			}
		}
	})
}

func (c *checker) checkLocationRule(id string, l *model.Location) {
	consequence := func() string {
		passes, rules := 0, c.evaluator()
		for i := range c.status.Nodes {
			if rules.Attributes = c.status.Nodes[i].Attributes; rules.Passes(l.Rule) {
				passes++
			}
		}
		switch {
		case passes == 0 || l.Rule.ScoreAttribute != "":
			return "it does nothing for " + subjectOf(l)
		case passes == len(c.status.Nodes) && l.Rule.Score < 0 && l.Rule.Role.Canonical() == model.Promoted:
			return subjectOf(l) + " can be promoted on no node"
		case passes == len(c.status.Nodes) && l.Rule.Score < 0:
			return "it bans " + subjectOf(l) + " from every node"
		}
		return "that test gives the same answer for " + subjectOf(l) + " on every node"
	}
	c.checkAttribute(attributeUse{element: id, name: l.Rule.ScoreAttribute, consequence: consequence})
	for _, e := range conditions[*model.Expression](l.Rule) {
		dormant := l.Rule.Score < 0 && (e.Op == model.Eq || e.Op == model.Defined)
		c.checkAttribute(attributeUse{id, e.ID, e.Attribute, consequence, dormant})
	}
}

func (c *checker) checkAttribute(use attributeUse) {
	if c.attributeKnown(use.name) {
		return
	}
	writers := c.attributeWriters()
	hint := suggest.Hint(use.name, writers.suggestions)
	d := c.report(use.element, "%s reads the node attribute %q, which no node has and no resource sets%s, so %s",
		use.element, use.name, hint, use.consequence()).
		fix("correct the name, or set the attribute on the nodes").at(use.part).lowerIf(use.dormant && hint == "", Note)
	if hint == "" && len(writers.pings) > 0 {
		d.Fix += "; connectivity is recorded in " + list(writers.pings)
	}
}
