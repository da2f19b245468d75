package assemble

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/listing"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

func (a *assembly) assume(kind model.AssumptionKind, subjects []string, format string, args ...any) {
	a.notes.Assume(model.Assumption{Kind: kind, Subjects: subjects, Message: fmt.Sprintf(format, args...)})
}

// assumeRest says what is taken for the parts of the configuration that are not shown.
func (a *assembly) assumeRest() {
	for _, part := range a.Of(post.Garbled) {
		a.notes.Warn(model.Warning{
			Kind: model.Ignored, Position: model.Position{File: a.Name, Line: part.First},
			Message: "this line seems to be part of a configuration or a status, but cannot be read, so it is left out",
		})
	}
	if a.IsCut || slices.ContainsFunc(a.Parts, a.isUsedAndCut) {
		a.assume(model.AssumedConfiguration, nil, "the lines that were cut out of the text make no difference")
	}
	if !a.whole.Options && !edit.HasOption(a.cluster, fencing) {
		a.assume(model.AssumedFencing, nil, "fencing is on (the text does not show %s)", fencing)
	}
	if a.shows == nil {
		return
	}
	var missing, commands []string
	lacks := func(section listing.Section, isEmpty bool, name, command string) {
		if *a.shows&section == 0 && isEmpty {
			missing, commands = append(missing, name), append(commands, strconv.Quote(command))
		}
	}
	lacks(listing.Constraints, len(a.cluster.Constraints) == 0, "constraints", "pcs constraint")
	lacks(listing.ResourceDefaults, len(a.cluster.ResourceDefaults) == 0, "resource defaults", "pcs resource defaults")
	if len(missing) > 0 {
		a.assume(model.AssumedConfiguration, nil, "there are no %s (%s would show them)", prose.Or(missing), prose.And(commands))
	}
	a.assumeAttributes()
	a.assumeCapacities()
}

func (a *assembly) isUsedAndCut(part *post.Part) bool {
	return a.used[part] && (part.IsCut || part.Kind == post.Listing && part.Listing.IsCut || part.Kind == post.Status && part.Report.Cut)
}

// assumeNodes gives a cluster whose nodes are listed nowhere those that its constraints
// name, besides those on which something is shown.
func (a *assembly) assumeNodes() {
	names := a.state.nodeNames()
	isOwn := func(n model.Node) bool { return !slices.Contains(names, n.Name) }
	isListed := slices.ContainsFunc(a.Parts, func(part *post.Part) bool {
		keyword, _ := subjectOf(part)
		return keyword == "node" || part.Kind == post.Listing && len(a.cluster.Nodes) > 0 || setsUp(part)
	})
	if a.whole.Nodes || isListed || slices.ContainsFunc(a.cluster.Nodes, isOwn) || a.state.report != nil && len(a.state.report.Nodes) > 0 {
		return
	}
	if len(names) == 0 {
		text := &script.Text{Source: a.notes, Lines: a.Lines}
		a.cluster.Nodes = numbered(text.ImpliedNodes(cibxml.Encode(a.cluster)))
		return
	}
	isRemote := map[string]bool{}
	for resource := range a.cluster.AllResources() {
		isRemote[resource.ResourceID()] = true
	}
	for _, constraint := range a.cluster.Constraints {
		if location, isLocation := constraint.(*model.Location); isLocation && location.Node != "" && !isRemote[location.Node] {
			names = append(names, location.Node)
		}
	}
	names = prose.Distinct(names)
	if len(names) > len(a.cluster.Nodes) {
		a.cluster.Nodes = numbered(names)
	}
	if a.state.hana == nil {
		a.assume(model.AssumedNodes, names, "there is no node but %s (the text has no list of nodes)", prose.Some(names, 4))
	}
}

// numbered returns nodes with the IDs that Corosync most often gives them.
func numbered(names []string) (nodes []model.Node) {
	for i, name := range prose.Distinct(names) {
		nodes = append(nodes, model.Node{Name: name, ID: strconv.Itoa(i + 1)})
	}
	return nodes
}

// assumeAttributes names the node attributes that rules read, if nothing can have shown them.
func (a *assembly) assumeAttributes() {
	if a.state.report != nil || slices.ContainsFunc(a.cluster.Nodes, func(n model.Node) bool { return len(n.Attributes) > 0 }) {
		return
	}
	var names []string
	for _, constraint := range a.cluster.Constraints {
		if location, isLocation := constraint.(*model.Location); isLocation {
			names = append(names, rule.Attributes(location.Rule)...)
		}
	}
	names = slices.DeleteFunc(prose.Distinct(names), func(name string) bool { return strings.HasPrefix(name, "#") })
	if len(names) > 0 {
		a.assume(model.AssumedAttributes, names, "nobody has given a node the attribute %s, which rules read (a listing does not show attributes)", prose.Some(names, 4))
	}
}

// assumeCapacities deals with a placement strategy that needs the nodes' capacities,
// which a listing does not show. Resources that are seen to run must have had room.
func (a *assembly) assumeCapacities() {
	needsThem := edit.Has(a.cluster.Options, func(option model.Attr) bool {
		return option.Name == "placement-strategy" && option.Value != string(model.DefaultStrategy)
	})
	if !needsThem || slices.ContainsFunc(a.cluster.Nodes, func(n model.Node) bool { return len(n.Utilization) > 0 }) {
		return
	}
	const advice = `(placement-strategy needs capacities, which a listing does not show; "pcs cluster cib" does)`
	var names []string
	demands := map[string]int{}
	for resource := range a.cluster.AllResources() {
		if primitive, isPrimitive := resource.(*model.Primitive); isPrimitive {
			for _, set := range primitive.Utilization {
				for _, attr := range set.Attrs {
					names = append(names, attr.Name)
					demands[attr.Name] += value.Count(attr.Value)
				}
			}
		}
	}
	if a.state.report == nil || !a.state.report.ShowsRunning() || len(names) == 0 {
		a.assume(model.AssumedAttributes, nil, "no node has any capacity %s", advice)
		return
	}
	var room []model.Attr
	for _, name := range prose.Distinct(names) {
		room = append(room, model.Amount(name, demands[name]))
	}
	a.cluster.Nodes = slices.Clone(a.cluster.Nodes)
	for i := range a.cluster.Nodes {
		a.cluster.Nodes[i].Utilization = model.Set(room...)
	}
	a.assume(model.AssumedAttributes, nil, "each node has room for every resource %s", advice)
}
