package lint

import (
	"strconv"
	"strings"
)

// unique returns items without repeats, in their order.
func unique[T comparable](items []T) (distinct []T) {
	seen := map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item], distinct = true, append(distinct, item)
		}
	}
	return distinct
}

// abridge drops the repeats from a list, and cuts a long one short.
func abridge(items []string) []string {
	const most = 12
	if items = unique(items); len(items) > most {
		return append(items[:most-1], strconv.Itoa(len(items)-most+1)+" more")
	}
	return items
}

// list joins names as prose.
func list(names []string) string {
	if names = abridge(names); len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// agree returns the form of a word that goes with the list of names.
func agree(names []string, one, many string) string {
	if len(unique(names)) == 1 {
		return one
	}
	return many
}

// oneOf offers a choice between names.
func oneOf(names []string) string { return agree(names, "", "one of ") + list(names) }
