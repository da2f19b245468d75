package inject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func (in injector) setParameter(e model.SetParameter) error {
	r, err := configured(in.before, e.Resource)
	if err != nil {
		return err
	}
	for r.Kind == sched.Clone && len(r.Children) > 0 {
		r = r.Children[0]
	}
	switch {
	case r.Kind != sched.Primitive:
		return fmt.Errorf("%s has no agent to take a parameter: name a primitive in it", e.Resource)
	case e.Name == "":
		return fmt.Errorf("the parameter of %s needs a name", e.Resource)
	}
	in.Reconfigure(edit.Resource(in.Cluster, r.ConfigName, func(resource model.Resource) {
		if primitive, ok := resource.(*model.Primitive); ok {
			primitive.Params = edit.Setting(primitive.Params, e.Name, e.Value)
		}
	}))
	return ExpectChange(in.Journal, in.before, r.ConfigName, []string{e.Name})
}

// ExpectChange makes a primitive's history such that the scheduler meets a change of
// some parameters as a real cluster's would. The world is that before the change.
//
// A real history says which parameters need a restart, and a simulated one does not,
// so that is filled in from what the agent is known to declare. And a change to a
// password in a saved file is overlooked, since it may only have been masked.
func ExpectChange(j *journal.Journal, before *state.World, primitive string, changed []string) error {
	tree := before.NewTree(false) // one of its own, since a tree caches what it evaluates
	r := cmp.Or(tree.Plain(primitive), tree.Cloned(primitive))
	if r == nil {
		return nil
	}
	spec := agentspec.Of(tree.Def(r).Agent)
	revise := func(e *model.HistoryEntry, n *sched.Node) {
		e.SecureDigest, e.SecureParams = "", ""
		call := config.Call{Name: e.Operation}
		// A real agent has had its say, and what differs already is left to differ.
		if e.Interval > 0 || journal.IsReal(e) || !spec.CanReload() || e.Digest != tree.Digest(r, call, n, digest.Scope{}) {
			return
		}
		restart := digest.Scope{Kind: digest.Restart, List: cmp.Or(e.RestartParams, " ")}
		for _, name := range changed {
			if !spec.Reloads(name) && !restart.Covers(name, false) {
				restart.List += name + " "
			}
		}
		e.RestartParams, e.RestartDigest = restart.List, tree.Digest(r, call, n, restart)
	}

	named := journal.Named(primitive, false)
	for _, s := range j.Cluster.Status.Nodes {
		if !slices.ContainsFunc(s.History, func(record model.ResourceHistory) bool { return named(record.ID) }) {
			continue
		}
		n, err := j.Node(s.Name, s.ID)
		if err != nil {
			return err
		}
		n.Revise(func(record *model.ResourceHistory) {
			if named(record.ID) {
				record.Entries = slices.Clone(record.Entries)
				for i := range record.Entries {
					revise(&record.Entries[i], before.NodeNamed(s.Name))
				}
			}
		})
	}
	return nil
}
