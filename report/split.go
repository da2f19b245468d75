package report

import (
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/whatif"
)

// split draws the sides of a parted network, and who fences whom.
type split struct {
	// Left is the first side, and Right are the others.
	Left  side
	Right []side
	Shots []shot
}

type side struct {
	Nodes  string
	Quorum bool
	Fate   whatif.Fate
	Mark   mark
}

// shot is a side's attempt to fence. It goes Back unless it is the first side's.
type shot struct {
	Text string
	Back bool
	// Late marks that of a side which is fenced first.
	Late bool
}

func splitOf(s *whatif.Split) *split {
	if s == nil || len(s.Sides) == 0 {
		return nil
	}
	marks := map[whatif.Fate]mark{whatif.Survives: fine, whatif.IsFenced: fenced, whatif.ResetsItself: fenced, whatif.MayDie: mark(whatif.LeftToChance)}
	drawn := &split{}
	var sides []side
	for i, each := range s.Sides {
		sides = append(sides, side{prose.Some(each.Nodes, 8), each.Quorum, each.Fate, marks[each.Fate]})
		if len(each.Fences) > 0 {
			drawn.Shots = append(drawn.Shots, shot{shotWords(each), i > 0, each.Fate == whatif.IsFenced})
		}
	}
	drawn.Left, drawn.Right = sides[0], sides[1:]
	return drawn
}

func shotWords(s whatif.Side) string {
	does := verb{"fences", "fence"}.of(len(s.Nodes))
	if s.Fate != whatif.Survives {
		does = "would fence"
	}
	text := prose.Some(s.Nodes, 2) + " " + does + " " + prose.Some(s.Fences, 3)
	switch {
	case s.MinDelaySeconds != s.MaxDelaySeconds:
		return text + " after " + outage.Words(s.MinDelaySeconds) + " to " + outage.Words(s.MaxDelaySeconds)
	case s.MaxDelaySeconds > 0:
		return text + " after " + outage.Words(s.MaxDelaySeconds)
	}
	return text + " without delay"
}
