package cibxml

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// encoder turns a cluster into a tree, in which every copy is written out.
type encoder struct {
	// copies are the elements that the model marks as such.
	copies map[*element]bool
	// scored has the IDs of the outermost rules of locations. They need a score,
	// even one of zero, wherever they are written.
	scored map[string]bool
	// lists, unless it is nil, takes the records of each lrm_resources in its stead.
	lists map[*element][]model.ResourceHistory
}

// encode returns the document for a cluster. The IDs that it makes up avoid those
// within reserved. Given lists, it leaves the history there, and out of the tree.
func encode(c *model.Cluster, reserved *element, lists map[*element][]model.ResourceHistory) *element {
	enc := &encoder{copies: map[*element]bool{}, scored: map[string]bool{}, lists: lists}
	for _, constraint := range c.Constraints {
		if l, ok := constraint.(*model.Location); ok && l.Rule != nil && l.Rule.ID != "" {
			enc.scored[l.Rule.ID] = true
		}
	}
	root := xmldoc.New("cib",
		"crm_feature_set", c.FeatureSet,
		"validate-with", currentSchema,
		"epoch", strconv.Itoa(c.Revision.Epoch),
		"num_updates", strconv.Itoa(c.Revision.Updates),
		"admin_epoch", strconv.Itoa(c.Revision.AdminEpoch),
	).Add(enc.configuration(c))
	enc.addStatus(root, c.Status)
	taken := usedIDs(reserved)
	for _, history := range lists {
		for _, record := range history {
			taken[record.ID] = 1
			for i := range record.Entries {
				taken[record.Entries[i].ID] = 1
			}
		}
	}
	link(root, enc.copies, taken)
	return root
}

func (enc *encoder) configuration(c *model.Cluster) *element {
	return xmldoc.New("configuration").Add(
		xmldoc.New("crm_config").Add(enc.sets("cluster_property_set", c.Options)...),
		xmldoc.New("nodes").Add(each(c.Nodes, enc.node)...),
		xmldoc.New("resources").Add(each(c.Templates, enc.template)...).Add(each(c.Resources, enc.resource)...),
		xmldoc.New("constraints").Add(each(c.Constraints, enc.constraint)...),
		section("rsc_defaults", enc.sets("meta_attributes", c.ResourceDefaults)),
		section("op_defaults", enc.sets("meta_attributes", c.OperationDefaults)),
		section("fencing-topology", each(c.FencingLevels, encodeFencingLevel)),
		section("tags", each(c.Tags, encodeTag)),
	)
}

// each encodes a list.
func each[T any](items []T, encode func(T) *element) []*element {
	elements := make([]*element, len(items))
	for i, item := range items {
		elements[i] = encode(item)
	}
	return elements
}

// section returns an element around the children, or nil if there are none.
func section(name string, children []*element) *element {
	if len(children) == 0 {
		return nil
	}
	return xmldoc.New(name).Add(children...)
}

// mark notes whether e is a copy, and returns it.
func (enc *encoder) mark(e *element, isCopy bool) *element {
	if isCopy {
		enc.copies[e] = true
	}
	return e
}

func (enc *encoder) node(n model.Node) *element {
	return xmldoc.New("node", "id", cmp.Or(n.ID, n.Name), "uname", n.Name, "type", textIf(n.Remote, "remote"),
		"score", scoreText(n.Score), "description", n.Description).
		Add(enc.sets("instance_attributes", n.Attributes)...).
		Add(enc.sets("utilization", n.Utilization)...)
}

func encodeTag(t model.Tag) *element {
	return xmldoc.New("tag", "id", t.ID).Add(mentions("obj_ref", t.Members)...)
}

func mentions(name string, ids []string) []*element {
	return each(ids, func(id string) *element { return xmldoc.New(name, "id", id) })
}

func encodeFencingLevel(l model.FencingLevel) *element {
	return xmldoc.New("fencing-level", "id", l.ID, "index", strconv.Itoa(l.Index), "target", l.Target, "target-pattern", l.TargetPattern,
		"target-attribute", l.TargetAttribute, "target-value", l.TargetValue, "devices", strings.Join(l.Devices, ","))
}

func (enc *encoder) sets(kind string, sets model.Sets) []*element {
	return each(sets, func(set model.AttrSet) *element {
		e := xmldoc.New(kind, "id", set.ID, "score", scoreText(set.Score))
		if set.Rule != nil {
			e.Add(enc.rule(set.Rule, false))
		}
		for _, pair := range set.Attrs {
			e.Add(enc.mark(newPair(pair.ID, pair.Name, pair.Value), pair.Ref))
		}
		return enc.mark(e, set.Ref)
	})
}

// The functions below return the text of an attribute, which is empty if the
// attribute is to be left out.

func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func scoreText(s model.Score) string { return textIf(s != 0, s.String()) }

func countText[N int | int64](n N) string { return textIf(n != 0, strconv.FormatInt(int64(n), 10)) }

// boolText keeps the spelling of b if the schema allows it.
func boolText(b model.Bool) string {
	if truth, valid := b.Value(); valid && !booleans.lists(string(b)) {
		return strconv.FormatBool(truth)
	}
	return string(b)
}

// roleText keeps the spelling of r if the schema allows it.
func roleText(r model.Role) string {
	if known := r.Canonical(); known != model.UnknownRole && !roles.lists(string(r)) {
		return string(known)
	}
	return string(r)
}
