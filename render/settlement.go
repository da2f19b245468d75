package render

import (
	"io"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live/settle"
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
	t.gap()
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
			if a := result.Transition.Action(step.Action); step.Failed {
				t.line("Aborted: the ", string(a.Operation), " of ", a.Resource, " fails on ", a.Node)
			}
		}
	}
}

func (t *textReport) netChange(s *whatif.Settlement) {
	t.open("Net Change")
	for _, node := range s.Fenced {
		t.item(node, " fenced")
	}
	for _, effect := range s.Effects {
		t.item(effect.String())
	}
	if len(s.Fenced)+len(s.Effects) == 0 {
		t.item("None")
	}
	t.close()
	if len(s.Blocked) > 0 {
		t.gap()
		t.open("Blocked")
		for _, change := range s.Blocked {
			change.Blocked = false // the heading says so
			t.item(change.String())
		}
		t.close()
	}
	if !s.Settled {
		trouble, link := "it keeps acting", " on "
		if !settle.Acts(s.Last) {
			trouble, link = "it cannot carry out its actions", " for "
		}
		t.gap()
		t.line("The cluster never settles: ", trouble, when(len(s.Restless) > 0, link), strings.Join(s.Restless, ", "))
	}
}

// SettlementJSON writes a settlement as one object: its fields, after a
// "format_version". docs/what-if.md describes them.
func SettlementJSON(w io.Writer, s *whatif.Settlement) error {
	if s == nil {
		return errNoResult
	}
	s = settlementWithoutSecrets(s)
	s.Before, s.After, s.Transitions = snapshotForJSON(s.Before), snapshotForJSON(s.After), slices.Clone(s.Transitions)
	for i, result := range s.Transitions {
		s.Transitions[i] = resultForJSON(result)
	}
	return writeJSON(w, struct {
		Version int `json:"format_version"`
		*whatif.Settlement
	}{jsonVersion, s})
}
