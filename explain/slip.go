package explain

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// meant returns the known name that one which is not known was meant to be, or "".
func meant(name string, known []string) string {
	if slices.Contains(known, name) {
		return ""
	}
	closest, _ := suggest.Closest(name, known)
	return closest
}

// nodeMeantBy returns the node of which a name is the long or short form, or a near miss, or "".
func (d *diagnosis) nodeMeantBy(name string) string {
	host := func(name string) string { return strings.SplitN(name, ".", 2)[0] }
	for _, n := range d.w.Nodes {
		if strings.EqualFold(host(n.Name), host(name)) {
			return n.Name
		}
	}
	// Names that differ in a digit are those of different machines.
	digits := func(name string) string {
		return strings.TrimLeft(string(only([]rune(name), unicode.IsDigit)), "0")
	}
	if near := meant(name, d.w.NodeNames()); digits(near) == digits(name) {
		return near
	}
	return ""
}

// attributeMeantBy returns the attribute that one which no node has was meant to be, or "".
func (d *diagnosis) attributeMeantBy(name string) string {
	if writer := d.unreadWriterFor(name); writer != nil {
		return writer.Publication.Attribute
	}
	return meant(name, d.attributeNames())
}

// suggesting adds to a reason the name that was meant, unless that is empty.
func suggesting(said *reason, name string) *reason {
	if name != "" {
		said.detail("Did you mean %q?", name)
	}
	return said
}

// noteMisplaced adds to a reason about a meta-attribute that r lacks, if the
// configuration has something that was evidently meant to be it.
func (d *diagnosis) noteMisplaced(said *reason, r *sched.Resource, name string) *reason {
	slip := func(sets model.Sets) string {
		for _, written := range namesIn(sets) {
			if meant(written, []string{name}) != "" || written == "default-"+name || "resource-"+written == name {
				return written
			}
		}
		return ""
	}
	owners := []*sched.Resource{r}
	for p := r.Parent; p != nil; p = p.Parent {
		owners = append(owners, p)
	}
	for _, owner := range owners {
		meta, params := edit.SetsOf(d.definition(owner))
		if written := slip(meta); written != "" {
			said.detail("%s has %s, which the scheduler does not know. Did you mean %q?", owner.ConfigName, written, name)
		}
		d.noteRuled(said, meta, name)
		if slices.Contains(namesIn(params), name) {
			said.detail("%s has %s among its parameters, but it counts only as a meta-attribute.", owner.ConfigName, name)
		}
	}
	if r.Kind == sched.Clone {
		if meta, _ := edit.SetsOf(d.definition(r.Children[0])); slices.Contains(namesIn(meta), name) {
			said.detail("%s has %s, but it counts only on the clone.", r.Children[0].ConfigName, name)
		}
	}
	if written := slip(d.w.Cluster.ResourceDefaults); written != "" {
		said.detail("The resource defaults have %s, which the scheduler does not know. Did you mean %q?", written, name)
	}
	d.noteRuled(said, d.w.Cluster.ResourceDefaults, name)
	written := slip(d.w.Cluster.Options)
	if slices.Contains(namesIn(d.w.Cluster.Options), name) {
		written = name
	}
	if written != "" {
		said.detail("The cluster option %s has no effect: %s belongs in the resource defaults.", written, name)
	}
	return said
}

// noteRuled adds to a reason the sets that would give a meta-attribute at another time.
func (d *diagnosis) noteRuled(said *reason, sets model.Sets, name string) {
	for _, set := range sets {
		if readsClock(set.Rule) && slices.Contains(namesIn(model.Sets{set}), name) && !d.evaluate(model.Sets{set}).Has(name) {
			said.detail("Another %s holds only while this rule passes: %s.", name, prose.Rule(set.Rule))
		}
	}
}
