package settle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// recorder writes down what a real cluster does along with a transition.
type recorder struct {
	*settler
	result *pengine.Result
	// journal is opened when there is something to write.
	journal *journal.Journal
	// detailed is the same transition with its graph detail, once that is needed.
	detailed *pengine.Transition
	err      error
}

// aftermath returns the input of the transition after result. If there is nothing
// to add, that is result.Cluster itself.
func (s *settler) aftermath(result *pengine.Result) (*model.Cluster, error) {
	r := &recorder{settler: s, result: result}
	r.dropSuperseded()
	for _, step := range result.Steps {
		if !step.Failed {
			r.action(step, result.Transition.Action(step.Action))
		}
	}
	for _, applied := range result.Events {
		switch e := applied.Event.(type) {
		case model.NodeFail:
			r.forgetLost(e.Node)
		case model.OperationResult:
			r.addDigest(e)
		}
	}
	r.renewScores()
	if r.journal == nil || r.err != nil {
		return result.Cluster, r.err
	}
	return r.journal.Cluster, nil
}

// on changes the state of a node.
func (r *recorder) on(name string, change func(journal.Node)) {
	known := r.result.After.Node(name)
	if known == nil || r.err != nil {
		return
	}
	if r.journal == nil {
		r.journal = journal.Open(r.result.Cluster, r.result.Time.Unix(), false)
	}
	var n journal.Node
	if n, r.err = r.journal.Node(name, known.ID); r.err == nil {
		change(n)
	}
}

func (r *recorder) detail(a *pengine.Action) *pengine.ActionDetail {
	if r.detailed == nil {
		again, err := r.scheduleAgain()
		if err != nil {
			r.err = err
			return &pengine.ActionDetail{}
		}
		r.detailed = again.Transition
	}
	return r.detailed.Action(a.ID).Detail
}

func (r *recorder) scheduleAgain() (*pengine.Result, error) {
	engine, err := pengine.New(r.result.Input,
		append(r.opts, pengine.WithTime(r.result.Time), pengine.WithGraphDetail(), pengine.WithLastStage(pengine.Schedule))...)
	if err != nil {
		return nil, err
	}
	return engine.Simulate(r.ctx)
}

func (r *recorder) action(step pengine.Step, a *pengine.Action) {
	switch a.Operation {
	case "stonith":
		r.fenced(a)
	case "do_shutdown":
		r.on(a.Node, shutDown)
	case "clear_failcount":
		if named := r.names(step, a); !r.injected(a.Node, named) {
			r.on(a.Node, func(n journal.Node) { n.ClearFailures(named) })
		}
	case "delete", "lrm_delete":
		r.on(a.Node, func(n journal.Node) { r.delete(n, step, a) })
	case "cancel":
		r.on(a.Node, func(n journal.Node) { r.cancel(n, step, a) })
	case "maintenance_nodes":
		for _, node := range r.result.After.Nodes {
			if i := slices.IndexFunc(r.detail(a).Maintenance, func(m model.Attr) bool { return m.Name == node.ID }); i >= 0 {
				r.on(node.Name, func(n journal.Node) { n.State().Maintenance = r.detail(a).Maintenance[i].Value == "1" })
			}
		}
	case model.Start, model.Stop:
		if a.Kind == pengine.ResourceAction {
			r.reconnect(a)
			r.lock(step, a)
		}
	}
}

func (r *recorder) names(step pengine.Step, a *pengine.Action) func(string) bool {
	status := r.result.Before.Resource(a.Resource)
	return journal.Named(step.Name, status == nil || status.Unique)
}

func stateOf(cluster *model.Cluster, node string) *model.NodeState {
	if i := slices.IndexFunc(cluster.Status.Nodes, func(s model.NodeState) bool { return s.Name == node }); i >= 0 {
		return &cluster.Status.Nodes[i]
	}
	return &model.NodeState{}
}

// dropEarlier keeps of a history only what this transition wrote.
func (r *recorder) dropEarlier(node string, record *model.ResourceHistory) {
	for _, earlier := range stateOf(r.result.Input, node).History {
		if earlier.ID == record.ID {
			journal.Drop(record, func(e model.HistoryEntry) bool { return slices.Contains(earlier.Entries, e) })
		}
	}
}

// delete erases a history. What is written after that is for the present agent.
func (r *recorder) delete(n journal.Node, step pengine.Step, a *pengine.Action) {
	n.Revise(func(record *model.ResourceHistory) {
		if record.ID != step.Name && record.ID != a.Resource {
			return
		}
		r.dropEarlier(a.Node, record)
		if status := r.result.Before.Resource(a.Resource); status != nil {
			record.Agent = status.Agent
		}
		record.ShutdownLock = 0
	})
}

// cancel removes a recurring operation's entry, and that of its cancellation.
func (r *recorder) cancel(n journal.Node, step pengine.Step, a *pengine.Action) {
	named := r.names(step, a)
	suffix := strings.TrimPrefix(a.Key, a.Resource)
	n.Revise(func(record *model.ResourceHistory) {
		if named(record.ID) {
			journal.Drop(record, func(e model.HistoryEntry) bool {
				return e.Interval == a.Interval && (e.Operation == a.Operation || strings.HasSuffix(e.ID, suffix))
			})
		}
	})
}

func (r *recorder) fenced(a *pengine.Action) {
	node := r.result.After.Node(a.Node)
	switch {
	case node == nil:
	case a.Fence == pengine.FenceOn:
		r.on(a.Node, func(n journal.Node) {
			n.SetAttribute("#node-unfenced", strconv.FormatInt(max(n.Stamp, 1), 10))
			for _, attr := range r.detail(a).Attributes {
				if kind, ok := strings.CutPrefix(attr.Name, "CRM_meta_digests_"); ok {
					n.SetAttribute("#digests-"+kind, attr.Value)
				}
			}
		})
	case node.Kind == pengine.RemoteNode:
		r.on(a.Node, func(n journal.Node) { n.State().Remote, n.State().Fenced = true, !node.Online })
	case node.Kind == pengine.GuestNode && len(stateOf(r.result.Input, a.Node).History) > 0:
		// The guest may be back already, with its agents' promotion scores.
		r.on(a.Node, func(n journal.Node) {
			n.Revise(func(record *model.ResourceHistory) { r.dropEarlier(a.Node, record) })
			earlier := stateOf(r.result.Input, a.Node).Attributes
			n.RemoveAttributes(func(attr model.Attr) bool {
				return !strings.HasPrefix(attr.Name, scorePrefix) && edit.Has(earlier, func(old model.Attr) bool { return old == attr })
			})
		})
	}
}

// reconnect records that a remote node that was fenced is back.
func (r *recorder) reconnect(a *pengine.Action) {
	if a.Operation == model.Start && stateOf(r.result.Cluster, a.Resource).Fenced {
		r.on(a.Resource, func(n journal.Node) { n.State().Fenced = false })
	}
}

// lock ties a resource to the node that stops it to shut down, under the option
// shutdown-lock, and frees it once it starts there again.
func (r *recorder) lock(step pengine.Step, a *pengine.Action) {
	var since int64
	switch state, node := stateOf(r.result.Input, a.Node), r.result.After.Node(a.Node); {
	case a.Operation == model.Stop && node != nil && node.ShuttingDown:
		if since = r.detail(a).ShutdownLock; since == 0 {
			return
		}
	case a.Operation == model.Stop, !slices.ContainsFunc(state.History, locked):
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

// shutDown takes a node offline. It keeps the history of what is locked to it.
func shutDown(n journal.Node) {
	kept := slices.DeleteFunc(slices.Clone(n.State().History), func(record model.ResourceHistory) bool { return !locked(record) })
	n.SetDown()
	n.State().History = kept
}

// forgetLost erases the state of a lost node that is not going to be fenced, so
// that nothing seems to be running there if it comes back.
func (r *recorder) forgetLost(name string) {
	node := r.result.After.Node(name)
	if node != nil && node.Kind == pengine.ClusterNode && !node.Online && !node.Unclean && len(node.Resources) == 0 &&
		stateOf(r.result.Cluster, name).Expected != model.JoinDown {
		r.on(name, shutDown)
	}
}
