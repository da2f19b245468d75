package scenario

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/read/yamldoc"
)

var expectationNames = []string{
	"runs-on", "not-on", "promoted-on", "running", "stopped",
	"together-with", "apart-from", "not-restarted", "undisturbed", "back-within", "fenced",
}

// ExpectationKeys lists the keys of a step's expectations.
func ExpectationKeys() []string { return slices.Clone(expectationNames) }

// expectation is one thing that must hold after a step.
type expectation struct {
	line int
	// text is a clause such as "web runs on node2".
	text string
	// test returns nil if the expectation is met.
	test func(*outcome) *finding
}

// expectations reads an entry that has one of expectationNames.
func (r *reader) expectations(field yamldoc.Field) (all []expectation) {
	add := func(at yamldoc.Value, text string, test func(*outcome) *finding) {
		all = append(all, expectation{at.Position().Line, text, test})
	}
	switch name, v := field.Key.Text(), field.Value; name {
	case "fenced":
		nodes := r.nodesOrNone(aNode, v)
		add(field.Key, "fencing of "+listed(nodes), func(o *outcome) *finding { return o.fenced(nodes) })
	case "runs-on", "not-on", "promoted-on":
		for _, pair := range r.pairs(v, "RESOURCE: NODE") {
			text, test := r.placement(name, pair)
			add(pair.Key, pair.Key.Text()+text, each(pair.Key.Text(), test))
		}
	case "back-within":
		for _, pair := range r.pairs(v, "RESOURCE: DURATION") {
			resource := r.mention(aResource, pair.Key)
			add(pair.Key, resource+" is back within "+pair.Value.Text(), each(resource, once(backWithin(r.duration(pair.Value)))))
		}
	case "together-with", "apart-from":
		for _, pair := range r.pairs(v, "RESOURCE: RESOURCE") {
			resource := r.mention(aResource, pair.Key)
			for _, other := range r.names(aResource, pair.Value) {
				test := company(other, name == "together-with")
				add(pair.Key, resource+" runs "+strings.Replace(name, "-", " ", 1)+" "+other, each(resource, once(test)))
			}
		}
	default:
		state := map[string]struct {
			text string
			test serviceTest
		}{
			"running":       {" is running", (*outcome).running},
			"stopped":       {" is stopped", (*outcome).stopped},
			"not-restarted": {" is not restarted", (*outcome).notRestarted},
			"undisturbed":   {" is undisturbed", (*outcome).undisturbed},
		}[name]
		for _, item := range r.list(v, "a resource") {
			resource := r.mention(aResource, item)
			add(item, resource+state.text, each(resource, once(state.test)))
		}
	}
	return all
}

// placement reads a resource with its nodes.
func (r *reader) placement(name string, pair yamldoc.Field) (text string, test serviceTest) {
	if name == "promoted-on" {
		r.mention(aPromotable, pair.Key)
		nodes := r.nodesOrNone(aHost, pair.Value)
		return " is promoted on " + listed(nodes), promotedOn(nodes)
	}
	r.mention(aResource, pair.Key)
	if name == "not-on" {
		nodes := services.Sorted(r.names(aHost, pair.Value))
		return " is not on " + listed(nodes), once(notOn(nodes))
	}
	nodes := r.nodesOrNone(aHost, pair.Value)
	return " runs on " + listed(nodes), runsOn(nodes)
}

// nodesOrNone reads nodes, or a list that is empty on purpose.
func (r *reader) nodesOrNone(kind nameKind, v yamldoc.Value) []string {
	if v.IsList() && len(v.Items()) == 0 {
		return nil
	}
	return services.Sorted(r.names(kind, v))
}

func listed(nodes []string) string {
	if len(nodes) == 0 {
		return "no node"
	}
	return strings.Join(nodes, ", ")
}

// without returns the names that are not among others.
func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
