package listing

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// Hints are what a status shows, and a listing does not.
type Hints struct {
	// Order has the place of each top-level resource.
	Order map[string]int
	// Group has the group of each primitive whose place is certain, or "" if it has none.
	Group map[string]string
	// NodeID has the IDs of nodes.
	NodeID map[string]string
}

// Elements returns the elements of the configuration that a listing shows, each with
// its line for an Offset. It notes in source what it had to assume or leave out.
func (l *Listing) Elements(hints Hints, source *pasted.Source) ([]*xmldoc.Element, error) {
	if l.err != nil {
		l.err.File = source.File
		return nil, l.err
	}
	for _, warning := range l.warnings {
		warning.File = source.File
		source.Warn(warning)
	}
	resources := l.regrouped(hints, source)
	isPlaced := func(e *element) bool { return hints.Order[e.ID()] > 0 }
	if !slices.ContainsFunc(resources, func(e *element) bool { return !isPlaced(e) }) {
		slices.SortStableFunc(resources, func(a, b *element) int { return hints.Order[a.ID()] - hints.Order[b.ID()] })
	} else if len(resources) > 1 {
		source.Assume(model.Assumption{
			Kind: model.AssumedConfiguration, Message: "the resources are configured in the order listed, which breaks ties (a listing sorts them by kind)",
		})
	}
	elements := slices.Concat(l.nodeElements(hints, resources), resources, l.items[Properties], l.items[Levels], l.tags(hints, resources))
	for _, section := range []Section{Locations, Orders, Colocations, Tickets} {
		for _, constraint := range l.items[section] {
			if constraint.Name == "rsc_location" && !constraint.Has("node") && len(constraint.Children) == 0 {
				continue // the text ends before its rule
			}
			if constraint.ID() == "" {
				constraint.Set("id", generatedID(constraint))
			}
			elements = append(elements, constraint)
		}
	}
	elements = append(elements,
		xmldoc.New("rsc_defaults").Add(l.items[ResourceDefaults]...), xmldoc.New("op_defaults").Add(l.items[OperationDefaults]...))
	l.noteLosses(source)
	return elements, nil
}

// regrouped returns the top-level resources, having taken out of each group whose end
// is not marked the resources that are known to follow it.
func (l *Listing) regrouped(hints Hints, source *pasted.Source) (resources []*element) {
	// A constraint between a group and its own member would make no sense.
	related := map[[2]string]bool{}
	for _, e := range slices.Concat(l.items[Orders], l.items[Colocations]) {
		a, b := cmp.Or(e.Get("rsc"), e.Get("first")), cmp.Or(e.Get("with-rsc"), e.Get("then"))
		related[[2]string{a, b}], related[[2]string{b, a}] = true, true
	}
	for _, top := range l.items[Resources] {
		resources = append(resources, top)
		group := top
		if top.Name != "group" {
			group = top.Child("group")
		}
		if !l.guessed[group] {
			continue
		}
		members := slices.Collect(group.Named("primitive"))
		end := slices.IndexFunc(members, func(e *element) bool {
			shownIn, known := hints.Group[e.ID()]
			return e != members[0] && (known && shownIn != group.ID() || related[[2]string{e.ID(), group.ID()}] || related[[2]string{e.ID(), top.ID()}])
		})
		if end >= 0 {
			group.Children = group.Children[:slices.Index(group.Children, members[end])]
			resources, members = append(resources, members[end:]...), members[:end]
		}
		if len(members) > 1 && hints.Group[members[len(members)-1].ID()] == "" {
			source.Assume(model.Assumption{Kind: model.AssumedConfiguration, Subjects: []string{group.ID()}, Message: fmt.Sprintf(
				"the group %s ends with %s (the listing has lost its indentation)", group.ID(), members[len(members)-1].ID())})
		}
	}
	return resources
}

// tags returns the tags. Where indentation is lost, each name that is no resource begins one.
func (l *Listing) tags(hints Hints, resources []*element) (tags []*element) {
	known := map[string]bool{}
	for _, top := range resources {
		top.Walk(func(e *element) { known[e.ID()] = known[e.ID()] || isResource(e) })
	}
	for _, tag := range l.items[Tags] {
		tags = append(tags, tag)
		if tag.Name != flatTags {
			continue
		}
		names := tag.Children
		tag.Name, tag.Children = "tag", nil
		for _, name := range names {
			if known[name.ID()] || hints.Order[name.ID()] > 0 || hints.Group[name.ID()] != "" {
				tags[len(tags)-1].Add(name)
			} else {
				name.Name, tags = "tag", append(tags, name)
			}
		}
	}
	return slices.DeleteFunc(tags, func(tag *element) bool { return len(tag.Children) == 0 })
}

// nodeElements returns the nodes. Corosync's order is most often that of their IDs.
func (l *Listing) nodeElements(hints Hints, resources []*element) (nodes []*element) {
	names := l.nodes[pacemakerNodes]
	if names == nil {
		names = l.nodes[corosyncNodes]
	}
	settings := slices.Concat(l.items[nodeAttributes], l.items[nodeUtilization])
	for _, e := range settings {
		names = append(slices.Clip(names), e.Get("uname"))
	}
	names = prose.Distinct(names)
	numbers := map[string]string{}
	for i, name := range prose.Distinct(slices.Concat(l.nodes[corosyncNodes], names)) {
		numbers[name] = strconv.Itoa(i + 1)
	}
	if !slices.ContainsFunc(names, func(name string) bool { return hints.NodeID[name] == "" }) {
		numbers = hints.NodeID
	}

	remote, byName := remoteNodes(resources), map[string]*element{}
	for _, name := range names {
		node := xmldoc.New("node", "id", numbers[name], "uname", name)
		if remote[name] {
			node.Set("id", name).Set("type", "remote")
		}
		node.Offset, byName[name] = l.nodeLine, node
		nodes = append(nodes, node)
	}
	for _, e := range settings {
		byName[e.Get("uname")].Add(e.Children...)
	}
	return nodes
}

func remoteNodes(resources []*element) map[string]bool {
	remote := map[string]bool{}
	for _, top := range resources {
		top.Walk(func(e *element) {
			if e.Get("provider") == "pacemaker" && e.Get("type") == "remote" {
				remote[e.ID()] = true
			} else if e.Get("name") == "remote-node" {
				remote[e.Get("value")] = true
			}
		})
	}
	return remote
}

// noteLosses says where the layout may have hidden something that decides.
func (l *Listing) noteLosses(source *pasted.Source) {
	for _, set := range l.sorted {
		if set.Get("sequential") == "false" {
			continue
		}
		var members []string
		for _, e := range set.Children {
			members = append(members, e.ID())
		}
		source.Assume(model.Assumption{Kind: model.AssumedConfiguration, Subjects: members, Message: fmt.Sprintf(
			"the set on line %d has the order %s (some releases of pcs list a set in alphabetical order; \"pcs cluster cib\" has the real one)",
			set.Offset, prose.Some(members, 4))})
	}
	showsAttribute := slices.ContainsFunc(l.items[Colocations], func(e *element) bool { return e.Has("node-attribute") })
	if l.hidesAttribute && !showsAttribute && len(l.items[nodeAttributes]) > 0 {
		source.Assume(model.Assumption{
			Kind:    model.AssumedConfiguration,
			Message: "no colocation has a node-attribute (some releases of pcs do not list it)",
		})
	}
}
