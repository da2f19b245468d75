package render

import (
	"io"
	"strconv"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Text writes the report that crm_simulate prints: the status, the events, the
// transition's summary and execution, and the status that results. Control
// characters in names and values are written as escapes.
func Text(w io.Writer, result *pengine.Result, opts Options) error {
	if result == nil || result.Before == nil {
		return errNoResult
	}
	t := textReport{lists: lists{out: buffered(w)}, Options: opts}
	result = opts.shown(result)
	if !t.Quiet {
		t.notes(result.Before.Notes)
		t.banners(result.Before)
		t.gap()
		t.status("Current cluster status", newStatus(result.Before, true))
	}
	if list := modifications(result.Events, t.Arguments); len(list) > 0 {
		t.gap()
		if !t.Quiet {
			t.modifications(list)
			t.notes(result.Notes)
		}
	}
	if scheduled(result) && (t.Scores || t.Utilization) {
		t.gap()
		t.log(result.Log)
	}
	if scheduled(result) && !t.Quiet {
		t.gap()
		t.summary(result.Fencings, result.Changes)
	}
	if executed(result) {
		t.gap()
	}
	if executed(result) && !t.Quiet {
		t.execution(result.Steps, result.Transition)
		t.notes(result.After.Notes)
		t.gap()
		t.status("Revised Cluster Status", newStatus(result.After, false))
	}
	return t.out.Flush()
}

type textReport struct {
	lists
	Options
	begun bool
}

// gap starts a section, with an empty line unless it is the first. Sections
// that Quiet silences still leave their gaps, as in crm_simulate.
func (t *textReport) gap() {
	if t.begun {
		t.line()
	}
	t.begun = true
}

// notes writes what Pacemaker says whenever it reads a status.
func (t *textReport) notes(notes []string) {
	if t.Clock != "" {
		t.line(t.Clock)
	}
	for _, note := range notes {
		t.line(note)
	}
}

func (t *textReport) banners(snapshot *pengine.Snapshot) {
	if snapshot.Maintenance {
		t.gap()
		t.line()
		t.line("              *** Resource management is DISABLED ***")
		t.line("  The cluster will not attempt to start, stop or recover services")
	}
	var total, disabled, blocked int
	for r := range snapshot.All() {
		gone := r.Removed && (r.Role == model.Stopped || r.Role == model.UnknownRole)
		if r.Kind != pengine.Primitive || gone {
			continue
		}
		total++
		if r.Disabled {
			disabled++
		}
		if r.Blocked {
			blocked++
		}
	}
	if disabled+blocked > 0 {
		t.gap()
		t.line(decimal(disabled), " of ", decimal(total), " resource instances DISABLED and ",
			decimal(blocked), " BLOCKED from further action due to failure")
	}
}

func (t *textReport) modifications(list []modification) {
	t.open("Performing Requested Modifications")
	defer t.close()
	for _, m := range list {
		t.item(m.sentence)
		t.updates(m.updates)
	}
}

func (t *textReport) updates(updates []pengine.AttributeUpdate) {
	for _, u := range updates {
		t.item("Injecting attribute ", u.Name, "=", u.Value, " into /node_state '", u.NodeID, "'")
	}
}

func (t *textReport) log(log []pengine.LogEntry) {
	if bare := t.Scores && t.Quiet; !bare {
		t.open(when(t.Scores, "Assignment Scores"), when(t.Scores && t.Utilization, " and "),
			when(t.Utilization, "Utilization Information"))
		defer t.close()
	}
	for i := range log {
		if t.shows(log[i].Kind) {
			t.logEntry(&log[i])
		}
	}
}

func (t *textReport) logEntry(e *pengine.LogEntry) {
	switch e.Kind {
	case pengine.AllocationScore:
		t.item(assigner(e.Placing), ": ", e.Resource, " allocation score on ", e.Node, ": ", e.Score.String())
	case pengine.PromotionScore:
		if e.Node == "" {
			t.item(e.Resource, " promotion score (inactive): ", e.Score.String())
		} else {
			t.item(e.Resource, " promotion score on ", e.Node, ": ", e.Score.String())
		}
	case pengine.OriginalCapacity, pengine.RemainingCapacity:
		t.amounts(e.Amounts, capacityLabel(e.Kind), ": ", e.Node, " capacity:")
	case pengine.Utilization:
		t.amounts(e.Amounts, consumer, ": ", e.Resource, " utilization on ", e.Node, ":")
	case pengine.Note:
		t.line(e.Text)
	}
}

func (t *textReport) amounts(amounts []model.Attr, label ...string) {
	t.bullet()
	t.write(label...)
	for _, amount := range amounts {
		t.write(" ", amount.Name, "=", amount.Value)
	}
	t.line()
}

func (t *textReport) summary(fencings []pengine.Fencing, changes []pengine.Change) {
	t.open("Transition Summary")
	defer t.close()
	for _, fencing := range fencings {
		t.item(fencing.String())
	}
	idWidth, detailsWidth := 5, 5
	details := make([]string, len(changes))
	for i, c := range changes {
		// The margin is added only when an ID does not fit, so the width
		// depends on the order of the IDs.
		if len(c.Resource) > idWidth {
			idWidth = len(c.Resource) + 2
		}
		details[i] = c.Details()
		detailsWidth = max(detailsWidth, len(details[i]))
	}
	for i, c := range changes {
		verb, explained := string(c.Verb), c.Reason != ""
		t.item(verb, padding(verb, 8), "   ", c.Resource, padding(c.Resource, idWidth),
			"   ( ", padding(details[i], detailsWidth), details[i], " )", when(explained, "  due to "), c.Reason,
			when(c.Blocked && explained, " (blocked)"), when(c.Blocked && !explained, "  blocked"))
	}
}

func (t *textReport) execution(steps []pengine.Step, transition *pengine.Transition) {
	t.open("Executing Cluster Transition")
	defer t.close()
	actions := indexActions(transition)
	for i := range steps {
		step := &steps[i]
		t.step(step, actions[step.Action])
		if step.Failed {
			t.line("Pretending action ", decimal(step.Action), " failed with rc=", decimal(step.Code))
			t.updates(step.Updates)
		}
	}
}

func (t *textReport) step(step *pengine.Step, a *pengine.Action) {
	name, operation := stepName(step, a), string(a.Operation)
	switch {
	case a.Kind == pengine.PseudoAction:
		node := pseudoNode(a)
		t.item("Pseudo action:   ", pseudoTask(step, a), when(node != "", " on "), node)
	case a.Fence != "":
		t.item("Fencing ", a.Node, " (", string(a.Fence), ")")
	case a.Kind == pengine.ClusterAction:
		t.item("Cluster action:  ", operation, when(name != "", " for "), name, " on ", a.Node)
	case a.Interval != 0:
		t.item("Resource action: ", name, padding(name, 15), " ", operation, "=", decimal(a.Interval), " on ", a.Node)
	default:
		t.item("Resource action: ", name, padding(name, 15), " ", operation, " on ", a.Node)
	}
}

// decimal writes a number in digits, even a score that is infinite.
func decimal[N ~int | ~int16 | ~int32 | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }
