package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/whatif"
)

// timeline draws outages to one scale, the longest first.
type timeline struct {
	Bars  []bar
	Ticks []tick
	// Phases are those that occur, for the legend.
	Phases []phase
	// Others counts the shorter outages that are left out.
	Others int
}

// bar is one service's outage.
type bar struct {
	Resource string
	// Length and Path say the same as the Stretches.
	Length, Path string
	Stretches    []stretch
}

// stretch is a part of an outage. X and Width are percentages.
type stretch struct {
	Phase          phase
	X, Width, Text string
}

type tick struct{ X, Text string }

// phase is a kind of part, or several that are drawn alike. It is a class of the styles.
type phase string

const (
	noticing phase = "noticing"
	waiting  phase = "waiting"
	fencing  phase = "fencing"
	failing  phase = "failing"
	acting   phase = "acting"
)

func phaseOf(kind outage.PartKind) phase {
	switch kind {
	case outage.Noticing, outage.Deciding:
		return noticing
	case outage.Fencing:
		return fencing
	case outage.FailedFencing, outage.Retrying:
		return failing
	case outage.Operation:
		return acting
	default:
		return waiting
	}
}

// Words name the phase in a legend.
func (p phase) Words() string {
	return map[phase]string{noticing: "noticing and deciding", waiting: "delay", fencing: "fencing", failing: "failed attempts", acting: "operations"}[p]
}

const mostBars = 8

// timelineOf returns nil if no service is interrupted and comes back.
func timelineOf(effects []whatif.Effect) *timeline {
	effects = slices.DeleteFunc(slices.Clone(effects), func(e whatif.Effect) bool { return e.Outage == nil || e.Outage.ExpectedSeconds <= 0 })
	if len(effects) == 0 {
		return nil
	}
	slices.SortStableFunc(effects, func(a, b whatif.Effect) int { return cmp.Compare(b.Outage.ExpectedSeconds, a.Outage.ExpectedSeconds) })
	shown, span := effects[:min(len(effects), mostBars)], effects[0].Outage.ExpectedSeconds
	t := &timeline{Others: len(effects) - len(shown), Ticks: ticksFor(span)}
	for _, e := range shown {
		b := barOf(e.Resource, e.Outage, span)
		t.Bars = append(t.Bars, b)
		for _, s := range b.Stretches {
			if !slices.Contains(t.Phases, s.Phase) {
				t.Phases = append(t.Phases, s.Phase)
			}
		}
	}
	return t
}

// barOf draws an outage so that span seconds take all the width.
func barOf(resource string, o *whatif.Outage, span float64) bar {
	thin := span / 50
	b := bar{Resource: resource, Length: outageWords(o), Path: o.Path()}
	var (
		at   float64
		last struct{ from, seconds float64 }
	)
	for _, part := range o.Parts {
		s := stretch{Phase: phaseOf(part.Kind), Text: part.String()}
		// A long chain of short actions would otherwise take an element each.
		n := len(b.Stretches)
		if n > 0 && b.Stretches[n-1].Phase == s.Phase && last.seconds < thin && part.Seconds < thin {
			b.Stretches, last.seconds = b.Stretches[:n-1], last.seconds+part.Seconds
			s.Text = s.Phase.Words() + " " + outage.Words(last.seconds)
		} else {
			last.from, last.seconds = at, part.Seconds
		}
		s.X, s.Width = percent(last.from/span), percent(last.seconds/span)
		b.Stretches, at = append(b.Stretches, s), at+part.Seconds
	}
	return b
}

// ticksFor returns up to five, at round times.
func ticksFor(span float64) (ticks []tick) {
	const most, day = 5, 86400
	steps := []float64{0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, day, math.Ceil(span/day/(most-1)) * day}
	step := steps[slices.IndexFunc(steps, func(step float64) bool { return span/step < most })]
	// One at the very end would have no room for its label.
	for i := 0.0; i*step < 0.9*span; i++ {
		ticks = append(ticks, tick{percent(i * step / span), outage.Words(i * step)})
	}
	return ticks
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" }

func outageWords(o *whatif.Outage) string { return o.String() + either(o.Partial, ", in part", "") }
