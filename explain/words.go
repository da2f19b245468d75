package explain

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// nameOf leaves out the number of an instance that is just like its siblings.
func nameOf(r *sched.Resource) string {
	if r.Is(sched.Unique) {
		return r.Name
	}
	return r.ConfigName
}

// implied reports whether a constraint is one that no configuration names.
func implied(id string) bool { return id == "" || id[0] == '#' }

func list(names []string) string { return prose.Some(names, 5) }

func listNodes(nodes []*sched.Node) string { return list(config.Names(nodes)) }

// are returns "node1 is" or "node1 and node2 are".
func are(nodes []*sched.Node) string {
	return listNodes(nodes) + prose.Agree(len(nodes), " is", " are")
}

func signed(s model.Score) string {
	if s > 0 {
		return "+" + s.String()
	}
	return s.String()
}

// only returns the items that pass a test, in a new slice.
func only[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

func one(n *sched.Node) []*sched.Node {
	if n == nil {
		return nil
	}
	return []*sched.Node{n}
}

// partition sorts items by a key, keeping the order in which keys first appear.
func partition[T any, K comparable](items []T, key func(T) K) (parts [][]T) {
	at := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, ok := at[k]
		if !ok {
			i, at[k], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[i] = append(parts[i], item)
	}
	return parts
}

// perNode returns "0 on n1 and n2, 5 on n3", for what describe says of each node.
func perNode(nodes []*sched.Node, describe func(*sched.Node) string) string {
	const most = 4
	var parts []string
	for i, alike := range partition(nodes, describe) {
		if i == most {
			parts = append(parts, "and so on")
			break
		}
		parts = append(parts, describe(alike[0])+" on "+listNodes(alike))
	}
	return strings.Join(parts, ", ")
}

// without returns the names that are not among others.
func without(names, others []string) []string {
	return only(names, func(name string) bool { return !slices.Contains(others, name) })
}

// citation returns " (order a-then-b)", or nothing for an implied constraint.
func (d *diagnosis) citation(id string) string {
	if implied(id) {
		return ""
	}
	switch d.constraintNamed(id).(type) {
	case *model.Colocation:
		return " (colocation " + id + ")"
	case *model.Order:
		return " (order " + id + ")"
	}
	return " (constraint " + id + ")"
}
