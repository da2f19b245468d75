package explain_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/testing/corpustest"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// TestACauseMakesADifference puts each node in standby in turn, asks why the primitives that stay
// run where they do, and undoes the events and locations that the answers name.
func TestACauseMakesADifference(t *testing.T) {
	var tally blame
	forSeeds(t, 250, func(t *testing.T, c randomcluster.Case) {
		// A location can be taken away only by its ID.
		for i, constraint := range c.Cluster.Constraints {
			if l, ok := constraint.(*model.Location); ok {
				l.ID = c.Cluster.ConstraintName(i)
			}
		}
		tally.check(t, settle(t, c.Cluster).Cluster)
	})
	t.Log(tally)
	if tally.answers < 50 || tally.settings < 20 {
		t.Errorf("too little was checked: %+v", tally)
	}
}

func TestACauseMakesADifferenceInTheCorpus(t *testing.T) {
	var tally blame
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

// blame counts the answers that were checked, and the settings in them that were undone.
type blame struct{ answers, settings int }

var ties = []model.CauseKind{model.CausePreferredNode, model.CauseMostCapacity, model.CauseFewestResources, model.CauseFirstByName}

// undoing takes one cause away.
type undoing func(*model.Cluster, []model.Event) (*model.Cluster, []model.Event)

func (b *blame) check(t *testing.T, cluster *model.Cluster) {
	nodes := simulate(t, cluster).Before.Nodes
	for _, n := range nodes[:min(len(nodes), 3)] {
		if n.Kind != pengine.ClusterNode || !n.Online || n.Standby || n.Maintenance {
			continue
		}
		event := model.NodeStandby{Node: n.Name}
		result := simulate(t, cluster, event)
		why := explainer(t, result)
		for _, r := range result.Before.Resources {
			if r.Kind != pengine.Primitive || !r.Active || r.Internal {
				continue
			}
			a, err := why.Resource(r.ID)
			if err != nil {
				t.Fatal(err)
			}
			if a.State == explain.Running && result.Outcome == pengine.Completed {
				b.checkAnswer(t, cluster, event, a)
			}
		}
	}
}

// checkAnswer wants each named event or location to matter when it is undone, by itself or
// together with others: the resource moves, or another cause turns out to have been enough too.
func (b *blame) checkAnswer(t *testing.T, cluster *model.Cluster, event model.NodeStandby, a *explain.Answer) {
	var (
		undoings []undoing
		texts    []string
	)
	for _, c := range a.Causes {
		switch {
		case c.Kind == model.CauseNodeAttribute && slices.Equal(c.Nodes, []string{event.Node}):
			undoings = append(undoings, func(cluster *model.Cluster, _ []model.Event) (*model.Cluster, []model.Event) { return cluster, nil })
		case c.Kind == model.CauseLocationConstraint && c.Constraint != "":
			undoings = append(undoings, func(cluster *model.Cluster, events []model.Event) (*model.Cluster, []model.Event) {
				return edit.RemoveConstraint(cluster, c.Constraint), events
			})
		case slices.Contains(ties, c.Kind):
			continue
		default:
			return // it may be enough by itself, and cannot be undone here
		}
		texts = append(texts, c.Text)
	}
	b.answers++
	if len(undoings) > 4 {
		return
	}
	b.settings += len(undoings)
	outcomes := make([]string, 1<<len(undoings))
	for set := range outcomes {
		undone, events := cluster, []model.Event{event}
		for i, undo := range undoings {
			if set&(1<<i) != 0 {
				undone, events = undo(undone, events)
			}
		}
		outcomes[set] = outcomeBeside(t, simulate(t, undone, events...), a)
	}
	for i, text := range texts {
		matters := false
		for set := range outcomes {
			matters = matters || outcomes[set] != outcomes[set|1<<i]
		}
		if !matters {
			t.Errorf("%s: %s\nIt makes no difference that %s. %q", event.Node, a.Summary, text, outcomes)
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
