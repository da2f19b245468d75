package whatif

import (
	"bufio"
	"io"
	"strings"

	"github.com/pacesim/pacesim/internal/text/term"
)

// page writes a result for a person to read.
type page struct {
	*bufio.Writer
	style term.Style
}

func newPage(w io.Writer) page { return page{bufio.NewWriter(w), term.StyleFor(w)} }

// line writes text that is already safe, at a depth.
func (p page) line(depth int, text string) { p.WriteString(strings.Repeat("  ", depth) + text + "\n") }

// groupedBy gathers the items that have the same key, in order of first appearance.
func groupedBy[T any](items []T, key func(T) string) (groups [][]T) {
	places := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, known := places[k]; !known {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}

// when returns text if a condition holds.
func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
