package inject

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// Victim is the primitive that an event fails.
type Victim struct {
	Resource *sched.Resource
	Node     *sched.Node
	// Monitor is the interval of the first monitor to notice, or zero if none
	// watches the resource in its role.
	Monitor model.Millis
	// Ignored is set if that monitor has on-fail=ignore.
	Ignored bool
}

// Watched reports whether the cluster would take notice if the victim stopped by itself.
// Maintenance cancels all monitors.
func (v Victim) Watched() bool {
	return v.Monitor > 0 && !v.Ignored && !v.Resource.Is(sched.Maintenance)
}

// VictimOf picks the primitive that is to fail. The node may be empty.
func VictimOf(w *state.World, resource, node string) (Victim, error) {
	candidates, err := leaders(w, resource)
	var wanted *sched.Node
	if err == nil && node != "" {
		wanted, err = nodeNamed(w, node)
	}
	if err != nil {
		return Victim{}, err
	}
	var v Victim
	for _, r := range candidates {
		for _, n := range r.Active {
			fits := n.Is(sched.Online) && (wanted == nil || wanted == n || wanted == host(n))
			if fits && (v.Resource == nil || r.Role == sched.Promoted && v.Resource.Role != sched.Promoted) {
				v.Resource, v.Node = r, n
			}
		}
	}
	if v.Resource == nil {
		return v, fmt.Errorf("%s cannot fail: it is not running on %s", resource, cmp.Or(node, "any node"))
	}
	for _, op := range w.Def(v.Resource).Operations {
		if !op.Recurs || !op.Monitors(v.Resource.Role) {
			continue
		}
		// A monitor that is heeded comes before any that is not.
		ignored := isIgnored(w, v, op.Every)
		if v.Monitor == 0 || v.Ignored && !ignored || v.Ignored == ignored && op.Every < v.Monitor {
			v.Monitor, v.Ignored = op.Every, ignored
		}
	}
	return v, nil
}

func isIgnored(w *state.World, v Victim, monitor model.Millis) bool {
	tree := w.NewTree(false) // one of its own, since a tree caches what it evaluates
	r := cmp.Or(tree.Find(v.Resource.Name), tree.Cloned(v.Resource.ConfigName))
	return r != nil && strings.EqualFold(tree.ActionMeta(r, config.Call{Name: model.Monitor, Every: monitor}, v.Node).Get("on-fail"), string(model.OnFailIgnore))
}

// askedToFail is the operation that "crm_resource --fail" records. It stands in
// where no monitor runs.
const askedToFail model.Action = "asyncmon"

func (in injector) fail(e model.ResourceFail) ([]journal.Update, error) {
	v, err := VictimOf(in.before, e.Resource, e.Node)
	if err != nil {
		return nil, err
	}
	return in.report(v, model.ExitError)
}

func (in injector) die(e model.ResourceDies) ([]journal.Update, error) {
	v, err := VictimOf(in.before, e.Resource, e.Node)
	if err != nil || !v.Watched() {
		return nil, err
	}
	return in.report(v, model.ExitNotRunning)
}

// report records what a victim's monitor returns.
func (in injector) report(v Victim, code model.ExitCode) ([]journal.Update, error) {
	r := v.Resource
	result := journal.Result{
		Resource: cmp.Or(r.HistoryName, r.Name), Operation: model.Monitor, Interval: v.Monitor, Code: code, ExitReason: "Simulated failure",
	}
	if v.Monitor == 0 {
		result.Operation = askedToFail
	}
	result.Digest = Digest(in.before.Config, result.Resource, v.Node, result.Operation, result.Interval)
	n, err := in.Node(v.Node.Name, v.Node.UUID)
	if err != nil {
		return nil, err
	}
	position := n.Find(result.Resource)
	if position < 0 {
		if position, err = n.Begin(result.Resource, in.before.Def(r).Agent); err != nil {
			return nil, err
		}
	}
	updates := n.CountMore(result, 1)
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

// Failures spells out the operations that an event which lasts is to fail.
func Failures(before *state.World, event model.Event) ([]model.OperationFailure, error) {
	switch e := event.(type) {
	case model.OperationFailure:
		return []model.OperationFailure{e}, nil
	case model.ResourceCannotStart:
		return failuresOf(before, e.Resource, e.Node, model.Start, model.MigrateFrom)
	case model.ResourceCannotStop:
		return failuresOf(before, e.Resource, e.Node, model.Stop)
	case model.ResourceCannotPromote:
		if found, err := named(before, e.Resource); err == nil && !promotable(found[0].Top()) {
			return nil, fmt.Errorf("%s is not promotable", e.Resource)
		}
		return failuresOf(before, e.Resource, e.Node, model.Promote)
	}
	return nil, needsLiveCluster(event)
}

func failuresOf(before *state.World, resource, node string, operations ...model.Action) ([]model.OperationFailure, error) {
	primitives, err := leaders(before, resource)
	if err != nil {
		return nil, err
	}
	nodes := before.Nodes
	if node != "" {
		n, err := nodeNamed(before, node)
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
			if replica.Instance == r && node != "" {
				names = append(names, replica.Container.Name)
			}
		}
	}
	slices.Sort(names)
	var failures []model.OperationFailure
	for _, name := range slices.Compact(names) {
		for _, n := range nodes {
			for _, operation := range operations {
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
			// As crm_resource does, take the whole of what the resource is in.
			for leaf := range r.Top().Leaves() {
				names[leaf.Name] = true
				if !leaf.Is(sched.Unique) {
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
