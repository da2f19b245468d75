package inject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// leaders returns the primitives whose failure is that of the resource with an
// ID: the first member of a group, each instance of a clone.
func leaders(w *state.World, id string) ([]*sched.Resource, error) {
	found, err := named(w, id)
	var list []*sched.Resource
	for len(found) > 0 {
		r := service(found[0])
		switch found = found[1:]; r.Kind {
		case sched.Primitive:
			list = append(list, r)
		case sched.Group:
			found = append(found, r.Children[:min(len(r.Children), 1)]...)
		case sched.Clone:
			found = append(found, r.Children...)
		case sched.Bundle:
			for _, replica := range r.Replicas {
				found = append(found, replica.Container)
			}
		}
	}
	return list, err
}

// victim picks the primitive that is to fail, and its node.
func (in injector) victim(e model.ResourceFail) (victim *sched.Resource, where *sched.Node, err error) {
	candidates, err := leaders(in.before, e.Resource)
	var wanted *sched.Node
	if err == nil && e.Node != "" {
		wanted, err = nodeNamed(in.before, e.Node)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, r := range candidates {
		for _, n := range r.Active {
			fits := n.Is(sched.Online) && (wanted == nil || wanted == n || wanted == host(n))
			if fits && (victim == nil || r.Role == sched.Promoted && victim.Role != sched.Promoted) {
				victim, where = r, n
			}
		}
	}
	if victim == nil {
		return nil, nil, fmt.Errorf("%s cannot fail: it is not running on %s", e.Resource, cmp.Or(e.Node, "any node"))
	}
	return victim, where, nil
}

// askedToFail is the operation that "crm_resource --fail" records. It stands in
// where no monitor runs.
const askedToFail model.Action = "asyncmon"

func (in injector) fail(e model.ResourceFail) ([]journal.Update, error) {
	r, where, err := in.victim(e)
	if err != nil {
		return nil, err
	}
	result := journal.Result{
		Resource: cmp.Or(r.HistoryName, r.Name), Operation: askedToFail, Code: model.ExitError, ExitReason: "Simulated failure",
	}
	for _, op := range in.before.Def(r).Operations {
		watches := op.ForRole != sched.Stopped && (op.ForRole == sched.Promoted) == (r.Role == sched.Promoted)
		if op.Name == model.Monitor && op.Recurs && watches && (result.Interval == 0 || op.Every < result.Interval) {
			result.Operation, result.Interval = model.Monitor, op.Every
		}
	}
	result.Digest = Digest(in.before.Config, result.Resource, where, result.Operation, result.Interval)
	n, err := in.Node(where.Name, where.UUID)
	if err != nil {
		return nil, err
	}
	position := n.Find(result.Resource)
	if position < 0 {
		if position, err = n.Begin(result.Resource, in.before.Def(r).Agent); err != nil {
			return nil, err
		}
	}
	updates := n.CountOneMore(result)
	n.Record(position, result)
	return updates, nil
}

// Digest returns the digest that a real cluster records with an operation.
// Without it, a failure counts as one from before a change of parameters, and is
// forgiven at once.
func Digest(cfg *config.Config, resource string, n *sched.Node, operation model.Action, interval model.Millis) string {
	tree := cfg.NewTree(false) // one of its own, since a tree caches what it evaluates
	r := cmp.Or(tree.Find(resource), tree.Cloned(value.BaseName(resource)))
	if r == nil {
		return ""
	}
	return tree.Digest(r, config.Call{Name: operation, Every: interval}, n, digest.Scope{})
}

// StartFailures spells out the operations that are to fail.
func StartFailures(before *state.World, e model.ResourceCannotStart) ([]model.OperationFailure, error) {
	primitives, err := leaders(before, e.Resource)
	if err != nil {
		return nil, err
	}
	nodes := before.Nodes
	if e.Node != "" {
		n, err := nodeNamed(before, e.Node)
		if err != nil {
			return nil, err
		}
		nodes = []*sched.Node{n}
	}
	var names []string
	for _, r := range primitives {
		if r.Is(sched.Unique) {
			names = append(names, r.Name)
		} else {
			names = append(names, r.ConfigName)
		}
		// A bundle's primitive has a node of its own, so on a host its container fails.
		for _, replica := range r.Top().Replicas {
			if replica.Instance == r && e.Node != "" {
				names = append(names, replica.Container.Name)
			}
		}
	}
	slices.Sort(names)
	var failures []model.OperationFailure
	for _, name := range slices.Compact(names) {
		for _, n := range nodes {
			for _, operation := range [...]model.Action{model.Start, model.MigrateFrom} {
				failures = append(failures, model.OperationFailure{Resource: name, Operation: operation, Node: n.Name, Code: model.ExitError})
			}
		}
	}
	return failures, nil
}

// cleanUp forgets failures. A real cluster also erases the history and probes
// again, but a simulated probe never finds anything running. So the history goes
// only where a failure has left the resource's state in doubt.
func (in injector) cleanUp(e model.ResourceCleanup) error {
	picks := func(string) bool { return true }
	if e.Resource != "" {
		found, err := named(in.before, e.Resource)
		if err != nil {
			return err
		}
		names := map[string]bool{}
		for _, r := range found {
			for leaf := range r.Leaves() {
				if names[leaf.Name] = true; !leaf.Is(sched.Unique) {
					names[leaf.ConfigName] = true
				}
			}
		}
		picks = func(name string) bool { return names[name] || names[value.BaseName(name)] }
	}
	nodes := in.before.Nodes
	if e.Node != "" {
		n, err := nodeNamed(in.before, e.Node)
		if err != nil {
			return err
		}
		nodes = []*sched.Node{n}
	}
	for _, node := range nodes {
		if in.stateOf(node) == nil {
			continue
		}
		n, err := in.Node(node.Name, node.UUID)
		if err != nil {
			return err
		}
		n.ClearFailures(picks)
		n.Revise(func(record *model.ResourceHistory) {
			switch {
			case !picks(record.ID):
			case slices.ContainsFunc(record.Entries, func(e model.HistoryEntry) bool { return e.Interval == 0 && journal.Failed(e) }):
				record.Entries = nil
			default:
				journal.Drop(record, journal.Failed)
			}
		})
	}
	return nil
}
