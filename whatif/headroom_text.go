package whatif

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// WriteText writes the result for a person to read, in colour on a terminal: where the
// copies go, and what keeps out one more. It cuts long lists short.
func (h *Headroom) WriteText(w io.Writer) error { return h.write(listing{newPage(w), false}) }

// WriteFullText is like [Headroom.WriteText], but leaves nothing out.
func (h *Headroom) WriteFullText(w io.Writer) error { return h.write(listing{newPage(w), true}) }

func (h *Headroom) write(l listing) error {
	var demands, places []string
	for _, name := range slices.Sorted(maps.Keys(h.Demand)) {
		demands = append(demands, name+"="+strconv.Itoa(h.Demand[name]))
	}
	l.line(0, l.style.Bold("Each copy needs:")+" "+term.Safe(strings.Join(demands, " ")))
	for _, node := range services.Sorted(slices.Collect(maps.Keys(h.Placed))) {
		places = append(places, strconv.Itoa(h.Placed[node])+" on "+node)
	}
	if len(places) > 0 {
		l.section("With "+strconv.Itoa(h.Fit)+" more:", []string{
			"The cluster starts " + l.list(places, sweepCauses) + when(len(h.Moved) > 0, ", and moves or restarts "+l.list(h.Moved, sweepNames)) + ".",
		})
	}
	if h.Limit != nil {
		h.Limit.write(l)
		l.line(1, l.style.Dim("$ "+h.Limit.Command))
	}
	return l.conclude(h.Assumptions, h.Holds() && h.Fit > 0, h.Verdict())
}

func (limit *Limit) write(l listing) {
	title := "As it is"
	if limit.Copies > 0 {
		title = "With " + strconv.Itoa(limit.Copies) + " more"
	}
	lines := l.byReason(limit.Losses)
	lines = prose.Shorten(lines, l.limit(len(lines), sweepNames))
	if limit.Unrest != nil {
		lines = append(lines, "And "+limit.Unrest.String()+".")
	}
	if limit.Node != "" {
		lines = append(lines, fmt.Sprintf("The limit is %s: %s comes nearest, with %d free.", limit.Dimension, limit.Node, limit.Free))
	}
	l.section(title+when(limit.Failure != "", ", if "+limit.Failure)+":", lines)
}
