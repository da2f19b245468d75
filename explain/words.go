package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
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

// join returns "a, b and c", cut short after most names.
func join(names []string, most int) string {
	if len(names) > most+1 {
		names = append(names[:most:most], strconv.Itoa(len(names)-most)+" more")
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

func list(names []string) string { return join(names, 5) }

func listNodes(nodes []*sched.Node) string { return list(config.Names(nodes)) }

// agree picks the word that suits a number of things.
func agree(count int, one, several string) string {
	if count == 1 {
		return one
	}
	return several
}

func count(n int, noun string) string { return strconv.Itoa(n) + " " + agree(n, noun, noun+"s") }

// are returns "node1 is" or "node1 and node2 are".
func are(nodes []*sched.Node) string { return listNodes(nodes) + agree(len(nodes), " is", " are") }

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

func distinct[T comparable](items []T) (unique []T) {
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item], unique = true, append(unique, item)
		}
	}
	return unique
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
