package explain_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/testing/corpustest"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// TestACauseMakesADifference has nodes rest and fail, and resources fail, one at a time. It asks
// about every primitive, and undoes the events and settings that the answers name.
func TestACauseMakesADifference(t *testing.T) {
	tally := blame{}
	forSeeds(t, 400, func(t *testing.T, c randomcluster.Case) {
		// A constraint can be taken away only by its ID.
		for i, constraint := range c.Cluster.Constraints {
			switch named := constraint.(type) {
			case *model.Location:
				named.ID = c.Cluster.ConstraintName(i)
			case *model.Colocation:
				named.ID = c.Cluster.ConstraintName(i)
			}
		}
		tally.check(t, settle(t, c.Cluster).Cluster)
	})
	t.Log(tally)
	for _, sort := range []string{"standby", "lost node", "failure", "location", "colocation", "target-role", "stopped", "running", "moving"} {
		if tally[sort] < 5 {
			t.Errorf("too little was checked of %q: %v", sort, tally)
		}
	}
}

func TestACauseMakesADifferenceInTheCorpus(t *testing.T) {
	tally := blame{}
	for _, file := range corpustest.Inputs(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			cluster, err := cib.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if len(cluster.Resources) <= 30 {
				tally.check(t, simulate(t, cluster).Cluster)
			}
		})
	}
	t.Log(tally)
}

// blame counts the answers that were checked, by state, and the causes that were undone, by sort.
type blame map[string]int

var ties = []model.CauseKind{model.CausePreferredNode, model.CauseMostCapacity, model.CauseFewestResources, model.CauseFirstByName}

// trial is a cluster, and what befalls it.
type trial struct {
	cluster *model.Cluster
	events  []model.Event
}

// mishaps returns a few events that suit a cluster.
func mishaps(status *pengine.Snapshot) (all []model.Event) {
	for _, n := range status.Nodes[:min(len(status.Nodes), 3)] {
		if n.Kind == pengine.ClusterNode && n.Online && !n.Standby && !n.Maintenance {
			all = append(all, model.NodeStandby{Node: n.Name})
		}
	}
	if len(all) > 0 {
		all = append(all, model.NodeFail{Node: all[0].(model.NodeStandby).Node})
	}
	for _, r := range status.Resources {
		if r.Kind == pengine.Primitive && r.Active && !r.Failed && !r.Internal && status.Node(r.Node).Online {
			return append(all, model.ResourceFail{Resource: r.ID})
		}
	}
	return all
}

func (b blame) check(t *testing.T, cluster *model.Cluster) {
	for _, event := range mishaps(simulate(t, cluster).Before) {
		result := simulate(t, cluster, event)
		why := explainer(t, result)
		for _, r := range result.Before.Resources {
			if r.Kind != pengine.Primitive || r.Internal || r.Removed || result.Outcome != pengine.Completed {
				continue
			}
			a, err := why.Resource(r.ID)
			if err != nil {
				t.Fatal(err)
			}
			b.checkAnswer(t, trial{cluster, events(event)}, a)
		}
	}
}

// undoing returns what takes a cause away, and the sort of that. It is nil if nothing does.
func (tr trial) undoing(c explain.Cause) (sort string, undo func(trial) trial) {
	spare := func(tr trial) trial { return trial{tr.cluster, nil} }
	remove := func(tr trial) trial { return trial{edit.RemoveConstraint(tr.cluster, c.Constraint), tr.events} }
	switch event := tr.events[0].(type) {
	case model.NodeStandby:
		if c.Setting == "standby" && slices.Equal(c.Nodes, []string{event.Node}) {
			return "standby", spare
		}
	case model.NodeFail:
		if c.Kind == model.CauseNodeState && slices.Equal(c.Nodes, []string{event.Node}) {
			return "lost node", spare
		}
	case model.ResourceFail:
		if (c.Kind == model.CauseFailedOperation || c.Kind == model.CauseFailureResponse) && c.Resource == event.Resource {
			return "failure", spare
		}
	}
	isSimple := slices.ContainsFunc(tr.cluster.Constraints, func(other model.Constraint) bool {
		k, ok := other.(*model.Colocation)
		return ok && k.ID == c.Constraint && len(k.Sets) == 0
	})
	switch {
	case strings.Contains(c.Text, "has no effect"): // the cause is what it fails to do
	case c.Kind == model.CauseLocationConstraint && c.Constraint != "":
		return "location", remove
	case (c.Kind == model.CausePrimary || c.Kind == model.CauseDependent) && isSimple && !strings.Contains(c.Text, "names no role"):
		return "colocation", remove
	case c.Kind == model.CauseTargetRole && c.Resource != "" && !slices.ContainsFunc(tr.cluster.Templates, func(p model.Primitive) bool { return p.ID == c.Resource }):
		return "target-role", func(tr trial) trial { return trial{edit.Meta(tr.cluster, c.Resource, c.Setting, "Started"), tr.events} }
	}
	return "", nil
}

// checkAnswer wants each named cause to matter when it is undone, by itself or together
// with others: the outcome changes, or another cause turns out to have been enough too.
func (b blame) checkAnswer(t *testing.T, tr trial, a *explain.Answer) {
	const most = 4
	var (
		undoings []func(trial) trial
		sorts    []string
	)
	causes := slices.DeleteFunc(slices.Clone(a.Causes), func(c explain.Cause) bool { return slices.Contains(ties, c.Kind) })
	for _, c := range causes {
		sort, undo := tr.undoing(c)
		if undo == nil || len(undoings) == most {
			return // it may be enough by itself, and cannot be undone here
		}
		undoings, sorts = append(undoings, undo), append(sorts, sort)
	}
	b[string(a.State)]++
	outcomes := make([]string, 1<<len(undoings))
	for set := range outcomes {
		undone := tr
		for i, undo := range undoings {
			if set&(1<<i) != 0 {
				undone = undo(undone)
			}
		}
		outcomes[set] = outcomeBeside(t, simulate(t, undone.cluster, undone.events...), a)
	}
	// What stays down with all of them undone has causes that hid behind those.
	down := []explain.State{explain.Stopped, explain.Blocked}
	if last := explain.State(strings.Fields(outcomes[len(outcomes)-1])[0]); len(causes) > 1 && slices.Contains(down, a.State) && slices.Contains(down, last) {
		return
	}
	// In a loop of colocations, a fresh explainer may come upon another of the causes that are each enough.
	outcomes[0], _, _ = strings.Cut(outcomes[0], ";")
	for i, c := range causes {
		b[sorts[i]]++
		matters := false
		for set := range outcomes {
			matters = matters || outcomes[set] != outcomes[set|1<<i]
		}
		if !matters {
			t.Errorf("after %v, it makes no difference that %s: %q\n%s", tr.events, c.Text, outcomes, text(t, a))
		}
	}
}

// outcomeBeside returns where an answer's resource ends up, and for what causes that the answer lacks.
func outcomeBeside(t *testing.T, result *pengine.Result, old *explain.Answer) string {
	a, err := explainer(t, result).Resource(old.Resource)
	if err != nil {
		t.Fatal(err)
	}
	outcome := string(a.State) + " " + result.After.Resource(old.Resource).Node
	for _, c := range a.Causes {
		isOld := func(o explain.Cause) bool {
			return o.Kind == c.Kind && o.Constraint == c.Constraint && o.Resource == c.Resource
		}
		if !slices.ContainsFunc(old.Causes, isOld) {
			outcome += "; " + c.Text
		}
	}
	return outcome
}
