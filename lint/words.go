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

// list joins names as prose, without repeats, and cuts a long list short.
func list(names []string) string {
	const most = 12
	names = unique(names)
	if len(names) > most {
		names = append(names[:most-1], strconv.Itoa(len(names)-most+1)+" more")
	}
	if len(names) < 2 {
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
