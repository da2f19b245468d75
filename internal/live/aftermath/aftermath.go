// Package aftermath writes down what a real cluster records along with a transition,
// and crm_simulate leaves out. Without it, the next transition would do the same again.
package aftermath

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/execute"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/transition"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Record adds to the journal in which some steps of a world's transition were executed.
func Record(w *state.World, j *journal.Journal, steps []execute.Step) error {
	r := recorder{w: w, journal: j, steps: steps}
	for _, step := range steps {
		if !step.Failed {
			r.record(step)
		}
	}
	return r.err
}

type recorder struct {
	w       *state.World
	journal *journal.Journal
	steps   []execute.Step
	err     error
}

func (r *recorder) record(step execute.Step) {
	a := step.Action
	switch a.Task {
	case ordering.Fence:
		r.fenced(a)
	case ordering.Shutdown:
		r.on(a.Node, ShutDown)
	case ordering.ClearFailures:
		r.on(a.Node, func(n journal.Node) { n.ClearFailures(namesOf(step)) })
	case ordering.Delete, ordering.ClearHistory:
		r.on(a.Node, func(n journal.Node) { r.delete(n, step) })
	case ordering.Cancel:
		r.on(a.Node, func(n journal.Node) { r.cancel(n, step) })
	case ordering.Marker:
		for _, change := range transition.Maintenance(r.w, a) {
			r.on(r.w.NodeWithUUID(change.Name), func(n journal.Node) { n.State().Maintenance = change.Value == "1" })
		}
	case ordering.Start, ordering.Stop:
		if transition.KindOf(a) == transition.ByAgent {
			r.reconnect(a)
			r.lock(step)
		}
	}
}

// on changes the state of a node, which may be nil.
func (r *recorder) on(node *sched.Node, change func(journal.Node)) {
	if node == nil || r.err != nil {
		return
	}
	var n journal.Node
	n, r.err = r.journal.Node(node.Name, node.UUID)
	if r.err == nil {
		change(n)
		n.Updated()
	}
}

func namesOf(step execute.Step) func(string) bool {
	return journal.Named(step.Name, step.Action.Resource.Is(sched.Unique))
}

// earlier returns the state that a node had before the transition.
func (r *recorder) earlier(node string) *model.NodeState {
	if i := r.w.StateIndex(node); i >= 0 {
		return &r.w.Status.Nodes[i]
	}
	return &model.NodeState{}
}

// dropEarlier keeps of a history only what this transition wrote.
func (r *recorder) dropEarlier(node string, record *model.ResourceHistory) {
	for _, earlier := range r.earlier(node).History {
		if earlier.ID == record.ID {
			journal.Drop(record, func(e model.HistoryEntry) bool { return slices.Contains(earlier.Entries, e) })
		}
	}
}

// delete erases a history. What is written after that is for the present agent.
func (r *recorder) delete(n journal.Node, step execute.Step) {
	a := step.Action
	n.Revise(func(record *model.ResourceHistory) {
		if record.ID == step.Name || record.ID == a.Resource.Name {
			r.dropEarlier(a.Node.Name, record)
			record.Agent, record.ShutdownLock = r.w.Def(a.Resource).Agent, 0
		}
	})
}

// cancel removes a recurring operation's entry, and that of its cancellation.
func (r *recorder) cancel(n journal.Node, step execute.Step) {
	a, named := step.Action, namesOf(step)
	suffix, cancellation := r.w.Graph.KeyText("", a.Key), r.w.Graph.Name(a)
	n.Revise(func(record *model.ResourceHistory) {
		if named(record.ID) {
			journal.Drop(record, func(e model.HistoryEntry) bool {
				return e.Interval == model.Millis(a.Key.Interval) && (e.Operation == cancellation || strings.HasSuffix(e.ID, suffix))
			})
		}
	})
}

func (r *recorder) fenced(a *ordering.Action) {
	switch node := a.Node; {
	case a.Is(ordering.Unfencing):
		r.on(node, func(n journal.Node) {
			n.SetAttribute("#node-unfenced", strconv.FormatInt(max(n.Stamp, 1), 10))
			n.SetAttribute("#digests-all", r.w.ExtraOf(a).Meta.Get("digests-all"))
			n.SetAttribute("#digests-secure", r.w.ExtraOf(a).Meta.Get("digests-secure"))
		})
	case node.Guest():
		r.resetGuest(node)
	case node.Is(sched.Remote):
		reconnected := slices.ContainsFunc(r.steps, func(s execute.Step) bool {
			return s.Action.Resource == node.Connection && s.Action.Task == ordering.Start && !s.Failed
		})
		r.on(node, func(n journal.Node) { n.State().Remote, n.State().Fenced = true, !reconnected })
	}
}

// resetGuest erases what a guest knew. It may be back already, with its resources, so
// their promotion scores stay.
func (r *recorder) resetGuest(guest *sched.Node) {
	earlier := r.earlier(guest.Name)
	if len(earlier.History) == 0 {
		return
	}
	r.on(guest, func(n journal.Node) {
		n.Revise(func(record *model.ResourceHistory) { r.dropEarlier(guest.Name, record) })
		n.RemoveAttributes(func(attr model.Attr) bool {
			_, isScore := vocab.ScoredPrimitive(attr.Name)
			return !isScore && edit.Has(earlier.Attributes, func(old model.Attr) bool { return old == attr })
		})
	})
}

// reconnect records that a remote node that was fenced is back.
func (r *recorder) reconnect(a *ordering.Action) {
	if a.Task == ordering.Start && a.Resource.Is(sched.Connection) && r.earlier(a.Resource.Name).Fenced {
		r.on(r.w.NodeNamed(a.Resource.Name), func(n journal.Node) { n.State().Fenced = false })
	}
}

// lock ties a resource to the node that stops it to shut down, under the option
// shutdown-lock, and frees it once it starts there again.
func (r *recorder) lock(step execute.Step) {
	a := step.Action
	var since int64
	if a.Task == ordering.Stop && a.Node.Is(sched.ShuttingDown) {
		since = transition.ShutdownLock(r.w, a)
	}
	frees := a.Task == ordering.Start && slices.ContainsFunc(r.earlier(a.Node.Name).History, locked)
	if since == 0 && !frees {
		return
	}
	r.on(a.Node, func(n journal.Node) {
		n.Revise(func(record *model.ResourceHistory) {
			if record.ID == step.Name {
				record.ShutdownLock = since
			}
		})
	})
}

func locked(record model.ResourceHistory) bool { return record.ShutdownLock != 0 }

// ShutDown takes a node offline. It keeps the history of what is locked to it.
func ShutDown(n journal.Node) {
	var kept []model.ResourceHistory
	for _, record := range n.State().History {
		if locked(record) {
			kept = append(kept, record)
		}
	}
	n.SetDown()
	n.State().History = kept
}
