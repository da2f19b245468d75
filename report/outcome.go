package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
)

// outcome is the part of a story that is written out, for reading and printing without scripts.
type outcome struct {
	// Pending is what a real status was about to do anyway.
	Pending  []string
	Split    *split
	Timeline *timeline
	// Changes have every service that is not left running as it was, the gravest first.
	Changes []change
	// Blocked is what the cluster still wants at the end, and cannot do.
	Blocked []string
	Nodes   []nodeRow
}

type change struct {
	Resource, Before, After, Outage, Why string
	Mark                                 mark
}

type nodeRow struct {
	Name, State string
	// Runs names the services that it has in the end.
	Runs string
}

func (s *story) outcome(data *storyData) *outcome {
	o := &outcome{Split: splitOf(s.Split), Timeline: timelineOf(s.Effects)}
	if s.Pending != nil {
		for _, node := range s.Pending.Fenced {
			o.Pending = append(o.Pending, node+" fenced")
		}
		for _, e := range s.Pending.Effects {
			o.Pending = append(o.Pending, withArrows(e.String()))
		}
	}

	runs := map[string][]string{}
	for _, r := range data.Resources {
		for _, p := range r.After {
			runs[p.Node] = append(runs[p.Node], r.ID+p.remark())
		}
		if r.Service && r.Mark != steady {
			o.Changes = append(o.Changes, change{r.ID, placeWords(r.Before), placeWords(r.After), r.Outage, data.Phrases[r.Why.Text], r.Mark})
		}
	}
	slices.SortStableFunc(o.Changes, func(a, b change) int { return cmp.Compare(a.Mark.gravity(), b.Mark.gravity()) })

	for _, c := range s.Blocked {
		c.Blocked = false // the heading says so
		o.Blocked = append(o.Blocked, withArrows(c.String()))
	}
	for _, n := range data.Nodes {
		state := either(n.Before == n.After, "", string(n.Before)+" → ") + string(n.After)
		o.Nodes = append(o.Nodes, nodeRow{n.Name, state, strings.Join(runs[n.Name], ", ")})
	}
	return o
}

func (p place) remark() string {
	return either(p.Promoted, " (promoted)", "") + either(p.InDoubt, " (in doubt)", "")
}

// placeWords names the notable places first, in case there are too many for all.
func placeWords(places []place) string {
	var notable, plain []string
	for _, p := range places {
		if p.remark() == "" {
			plain = append(plain, p.Node)
		} else {
			notable = append(notable, p.Node+p.remark())
		}
	}
	return cmp.Or(strings.Join(prose.Shorten(append(notable, plain...), 4), ", "), "nowhere")
}
