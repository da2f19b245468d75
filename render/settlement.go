package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/pacesim/pacesim/internal/text/jsondoc"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// SettlementOptions selects what [Settlement] shows.
type SettlementOptions struct {
	Options
	// Actions adds each action of each transition.
	Actions bool
}

// shownOfEndless is how many transitions are shown of a cluster that never settles.
const shownOfEndless = 5

// Settlement writes, in the manner of [Text], the status, each transition, the
// status at the end, and the net change. What stays blocked is listed once.
func Settlement(w io.Writer, s *whatif.Settlement, opts SettlementOptions) error {
	if s == nil || s.Before == nil {
		return errNoResult
	}
	t := textReport{lists: lists{out: buffered(w)}, Options: opts.Options}
	if !t.ShowValues {
		s = settlementWithoutSecrets(s)
	}
	if s.Pending != nil {
		t.list("Before the Events, the Cluster Was About to Do This", netChangeOf(s.Pending))
	}
	if !t.Quiet {
		t.notes(s.Before.Notes)
		t.banners(s.Before)
		t.gap()
		t.status("Current cluster status", newStatus(s.Before, true))
	}
	shown := s.Transitions
	if !s.Settled {
		shown = shown[:min(len(shown), shownOfEndless)]
	}
	for i, result := range shown {
		if list := modifications(result.Events, t.Arguments); len(list) > 0 && !t.Quiet {
			for k := range list {
				list[k].updates = nil // fail counts are for -c
			}
			t.gap()
			t.modifications(list)
		}
		t.Arguments = nil // they are those of the first events
		if len(s.Transitions) > 1 && !t.Quiet {
			t.gap()
			t.line("--- Transition ", decimal(i+1), " of ", decimal(len(s.Transitions)), " ---")
		}
		t.transition(result, s.Blocked, opts.Actions)
	}
	if !t.Quiet {
		if rest := len(s.Transitions) - len(shown); rest > 0 {
			t.gap()
			t.line("--- ", decimal(rest), " more are not shown ---")
		}
		t.gap()
		t.status("Revised Cluster Status", newStatus(s.After, false))
	}
	t.netChange(s)
	return t.out.Flush()
}

func (t *textReport) transition(result *pengine.Result, blocked []pengine.Change, actions bool) {
	if t.Scores || t.Utilization {
		t.gap()
		t.log(result.Log)
	}
	if t.Quiet {
		return
	}
	changes := slices.DeleteFunc(slices.Clone(result.Changes), func(c pengine.Change) bool { return c.Blocked && slices.Contains(blocked, c) })
	t.gap()
	t.summary(result.Fencings, changes)

	// Even without all the actions, show those that the summary does not account for.
	switch summarized := len(changes)+len(result.Fencings) > 0; {
	case len(result.Steps) > 0 && (actions || !summarized):
		t.gap()
		t.execution(result.Steps, result.Transition)
	case result.Outcome == pengine.Aborted:
		for _, step := range result.Steps {
			if a := result.Transition.Action(step.Action); step.Failed && a.Fence != "" {
				t.line("Aborted: the fencing of ", a.Node, " fails")
			} else if step.Failed {
				t.line("Aborted: the ", string(a.Operation), " of ", a.Resource, " fails on ", a.Node)
			}
		}
	case result.Outcome == pengine.Interrupted:
		t.line("Interrupted: an agent changes its promotion score, so the cluster plans again")
	}
}

func (t *textReport) netChange(s *whatif.Settlement) {
	t.list("Net Change", netChangeOf(s))
	t.list("Outages", outagesOf(s.Effects))
	if s.Split != nil {
		t.list("Split", texts(s.Split.Sides))
	}
	blocked := slices.Clone(s.Blocked)
	for i := range blocked {
		blocked[i].Blocked = false // the heading says so
	}
	t.list("Blocked", texts(blocked))
	t.list("Hazards", texts(s.Hazards))
	t.list("Assuming That", s.Assumptions)
	if s.Unrest != nil {
		t.gap()
		t.line("T", s.Unrest.String()[1:])
	}
}

// list writes a heading with its items, if there are any.
func (t *textReport) list(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	t.gap()
	t.open(heading)
	for _, item := range items {
		t.item(item)
	}
	t.close()
}

func texts[T fmt.Stringer](items []T) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return texts
}

func netChangeOf(s *whatif.Settlement) (lines []string) {
	for _, node := range s.Fenced {
		lines = append(lines, node+" fenced")
	}
	if len(s.Fenced)+len(s.Effects) == 0 {
		return []string{"None"}
	}
	return append(lines, texts(s.Effects)...)
}

// shownOutages is how many are told with what they are made of.
const shownOutages = 8

// outagesOf tells the longest first.
func outagesOf(effects []whatif.Effect) (lines []string) {
	effects = slices.DeleteFunc(slices.Clone(effects), func(e whatif.Effect) bool { return e.Outage == nil })
	slices.SortStableFunc(effects, func(a, b whatif.Effect) int { return cmp.Compare(b.Outage.ExpectedSeconds, a.Outage.ExpectedSeconds) })
	for _, e := range effects {
		lines = append(lines, e.Resource+when(e.Outage.Partial, ", in part")+": "+e.Outage.String()+" ("+e.Outage.Path()+")")
	}
	return prose.Shorten(lines, shownOutages)
}

// SettlementJSON writes a settlement as one object: its fields, after a
// "format_version". docs/what-if.md describes them.
func SettlementJSON(w io.Writer, s *whatif.Settlement) error {
	if s == nil {
		return errNoResult
	}
	return jsondoc.Write(w, struct {
		jsondoc.Header
		*whatif.Settlement
	}{jsondoc.Current(), settlementForJSON(s)})
}

func settlementForJSON(s *whatif.Settlement) *whatif.Settlement {
	if s == nil {
		return nil
	}
	s = settlementWithoutSecrets(s)
	s.Before, s.After, s.Transitions = snapshotForJSON(s.Before), snapshotForJSON(s.After), slices.Clone(s.Transitions)
	for i, result := range s.Transitions {
		s.Transitions[i] = resultForJSON(result)
	}
	s.Pending = settlementForJSON(s.Pending)
	return s
}
