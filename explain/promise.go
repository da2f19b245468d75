package explain

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func (s *search) report(a attempt, c course) *Fix {
	fix := &Fix{Cluster: c[0].Steps[0].Input, Afterwards: s.when == afterwards}
	fix.Edited, fix.Events = a.madeTo(s.patient().Model())
	for _, r := range a {
		fix.Edits = append(fix.Edits, r.Edit)
	}
	before, _ := standings(s.baseline.Next.Status())
	after, ids := standings(c.end().Next.Status())
	for _, id := range ids {
		was, is := before[id], after[id]
		switch {
		case len(is.nodes) > len(was.nodes):
			fix.Starts = append(fix.Starts, id)
		case len(is.nodes) < len(was.nodes):
			fix.Stops = append(fix.Stops, id)
		case !slices.Equal(is.nodes, was.nodes):
			fix.Moves = append(fix.Moves, id)
		}
		if slices.ContainsFunc(is.promoted, func(n string) bool { return !slices.Contains(was.promoted, n) }) {
			fix.Promotes = append(fix.Promotes, id)
		}
	}
	fix.Effect = s.goal.promise(fix, course{s.baseline}, c)
	return fix
}

// standing is where the instances of a configured primitive run, sorted.
type standing struct{ nodes, promoted []string }

// standings returns that of each configured primitive, and their IDs in order.
func standings(s *pengine.Snapshot) (all map[string]standing, ids []string) {
	all = map[string]standing{}
	online := map[string]bool{}
	for _, n := range s.Nodes {
		online[n.Name] = n.Online
	}
	for r := range s.All() {
		if r.Kind != pengine.Primitive || r.Removed || r.Internal {
			continue
		}
		st, known := all[r.ConfigID]
		if !known {
			ids = append(ids, r.ConfigID)
		}
		if r.Active && !r.Failed && online[r.Node] {
			st.nodes = append(st.nodes, r.Node)
			if r.Role == model.Promoted {
				st.promoted = append(st.promoted, r.Node)
			}
			slices.Sort(st.nodes)
		}
		all[r.ConfigID] = st
	}
	return all, ids
}

// promise words what a fix achieves, and what else it does.
func (g goal) promise(fix *Fix, baseline, run course) string {
	own := map[string]bool{}
	for _, r := range g.primitives(run.end().Next.Status()) {
		own[r.ConfigID] = true
	}
	others := func(ids []string) []string { return only(ids, func(id string) bool { return !own[id] }) }
	starts, where := others(fix.Starts), ""
	if g.node != "" {
		where = " on " + g.node
	}
	var text string
	switch before, _ := g.progress(baseline); {
	case g.aim == fenceable:
		text = "lets " + g.node + " be fenced"
	case g.resource == "":
		text = "lets " + g.node + " take resources"
	case g.aim == promoted:
		text = "promotes " + g.resource + where
	case g.aim == undisturbed:
		after, _ := g.progress(run)
		text = "leaves " + g.resource + " undisturbed" + where
		if after < 0 {
			text = fmt.Sprintf("spares %s %d of %d interruptions", g.resource, after-before, -before)
		}
	case g.node != "":
		text = "puts " + g.resource + where
	case g.from == Unmanaged:
		text = "puts " + g.resource + " back under the cluster's control"
	case g.from == RunningTwice:
		text = "keeps " + g.resource + " from running twice"
	case g.from == LeftToChance:
		text = "decides the race, so that " + g.resource + " runs"
	case g.from == Blocked && len(run) > 1, g.from == Stopped && len(starts) == len(fix.Starts) && len(baseline.end().Hazards) > 0:
		text = "lets " + g.resource + " be recovered"
	case len(starts) == len(fix.Starts):
		text = "unblocks " + g.resource
	case g.from == Stopping && before == 0:
		text = "keeps " + g.resource + " running"
	case g.from == Stopping:
		text = "keeps more of " + g.resource + " running"
	case before > 0:
		text = "starts more of " + g.resource
	default:
		text = "starts " + g.resource
		if len(starts) > 0 {
			text, starts = fmt.Sprintf("%s and %d more", text, len(starts)), nil
		}
	}
	if len(starts) > 0 {
		text += " and starts " + prose.Count(len(starts), "other resource")
	}
	if moves := others(fix.Moves); len(moves) > 0 {
		text += ", moving " + prose.Count(len(moves), "other")
	}
	if len(fix.Stops) > 0 {
		text += ", but stops " + prose.Some(fix.Stops, 2)
	}
	return text
}
