package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/sched"
)

// guard is a ban that answers to the state of the nodes. While it is doing its
// job, to remove it would put a service where it cannot work.
type guard struct {
	// cause says what the ban is answering to, and remedy how to end that.
	cause, remedy string
}

// guardOf tells whether the location with an ID is a guard.
func (c *checker) guardOf(id string) (guard, bool) {
	location := c.layout.configuredLocations[id]
	if location == nil {
		return guard{}, false
	}
	if vocab.IsDRBDFence(id) {
		return guard{"DRBD has found the peer's data out of date", "restore DRBD's replication, after which its handler removes " + id}, true
	}
	for _, name := range rule.Attributes(location.Rule) {
		writer := c.attributeWriters().of(name)
		switch {
		case slices.Contains(c.attributeWriters().pings, name):
			return guard{
				writer.ID + " reports lost connectivity, with " + c.readings(name),
				"restore the network that " + writer.ID + " watches, or correct its parameters; " + id + " is doing its job",
			}, true
		case writer != nil:
			return guard{writer.ID + " has set " + c.readings(name), "find out why from " + writer.ID + ", and check that " + id + " tests for a value that it writes"}, true
		case vocab.IsHealth(name):
			return guard{"the nodes' health is " + c.readings(name), "mend the nodes; " + id + " is doing its job"}, true
		case !c.attributeSet(name):
			return guard{"no node has the attribute " + name, "correct that name in " + id + ", or see to it that the attribute is set"}, true
		}
	}
	return guard{}, false
}

// readings gives an attribute's values: "pingd=0 on alder and birch".
func (c *checker) readings(name string) string {
	var values []string
	nodes := map[string][]string{}
	for i := range c.status.Nodes {
		n := &c.status.Nodes[i]
		if text, set := sched.Settings(n.Attributes).Lookup(name); set {
			text = secret.Value(name, text)
			values = append(values, text)
			nodes[text] = append(nodes[text], n.Name)
		}
	}
	if len(values) == 0 {
		return name + " on no node"
	}
	var parts []string
	for _, text := range values {
		parts = append(parts, name+"="+text+" on "+list(nodes[text]))
	}
	return strings.Join(abridge(parts), ", ")
}

// respectGuards rewrites a finding that blames some bans, if any of them is a
// guard: the configuration is then sound, and the state of the nodes at fault.
func (c *checker) respectGuards(d *draft, bans []string) {
	var causes, remedies []string
	for _, id := range bans {
		if g, ok := c.guardOf(id); ok {
			causes = append(causes, g.cause)
			remedies = append(remedies, g.remedy)
		}
	}
	if len(causes) > 0 {
		d.Message += ", because " + list(causes)
		d.fix("%s", strings.Join(abridge(remedies), "; ")).lower(Warning)
	}
}
