package pengine_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func TestBadInputIsAnError(t *testing.T) {
	huge := twoNodes()
	huge.Resources = []model.Resource{&model.Clone{ID: "many", Meta: model.Set(model.CloneMax(1 << 30)), Of: dummy("one")}}
	twice := twoNodes()
	twice.Status = &model.Status{Nodes: []model.NodeState{{ID: "1", Name: "node1"}, {ID: "2", Name: "node1"}}}
	withNil := twoNodes()
	withNil.Resources = []model.Resource{(*model.Group)(nil)}

	for name, test := range map[string]struct {
		cluster *model.Cluster
		event   model.Event
		kind    error
		says    string
	}{
		"no cluster":       {nil, model.Quorum{}, nil, "nil"},
		"nil resource":     {withNil, model.Quorum{}, nil, "nil"},
		"too large":        {huge, model.Quorum{}, pengine.ErrTooLarge, "many"},
		"two states":       {twice, model.NodeFail{Node: "node1"}, pengine.ErrAmbiguousNode, "node1"},
		"unknown node":     {twoNodes(), model.NodeFail{Node: "nod1"}, nil, `"node1"`},
		"unknown resource": {twoNodes(), model.OperationResult{Resource: "dbb", Operation: model.Start, Node: "node1"}, nil, `"db"`},
		"no operation":     {twoNodes(), model.OperationResult{Resource: "db", Node: "node1"}, nil, "needs an operation"},
		"unknown option":   {twoNodes(), model.SetOption{Name: "stonith-enabeld", Value: "true"}, nil, `"stonith-enabled"`},
		"event by pointer": {twoNodes(), &model.NodeFail{Node: "node1"}, nil, "by value"},
		"nil event":        {twoNodes(), nil, nil, "not an event"},
	} {
		_, err := pengine.Simulate(test.cluster, test.event)
		if err == nil || test.kind != nil && !errors.Is(err, test.kind) || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	engine := prepare(t, twoNodes(), pengine.WithObserver(func(phase string) {
		if ctx.Err() != nil {
			t.Errorf("the phase %s began after the cancellation", phase)
		}
		if phase == "allocate" {
			cancel()
		}
	}))
	if _, err := engine.Simulate(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
}

func TestLastStage(t *testing.T) {
	for stage, want := range map[pengine.Stage][2]bool{
		pengine.ApplyEvents: {false, false}, pengine.Schedule: {true, false}, pengine.Execute: {true, true},
	} {
		result := simulate(t, prepare(t, twoNodes(), pengine.WithLastStage(stage)))
		got := [2]bool{len(result.Changes) > 0, result.After != nil}
		if got != want || (result.Cluster != result.Input) != want[1] {
			t.Errorf("stage %d: scheduled and executed are %v", stage, got)
		}
	}
}

// Pacemaker aborts on this.
func TestOrderingAfterItselfIsIgnored(t *testing.T) {
	cluster := twoNodes()
	cluster.Constraints = []model.Constraint{&model.Order{ID: "loop", First: "db", Then: "db"}}
	result := simulate(t, prepare(t, cluster))
	if result.After.Resource("db").Role != model.Started || len(result.Warnings) == 0 || result.Warnings[0].Element != "loop" {
		t.Errorf("got the changes %v and the warnings %v", result.Changes, result.Warnings)
	}
}

func TestDatesAreReadInTheClocksZone(t *testing.T) {
	cluster := twoNodes()
	cluster.Constraints = []model.Constraint{&model.Location{Resource: "db", Rule: &model.Rule{
		Score: -model.Infinity, Conditions: []model.Condition{&model.DateExpression{Op: model.BeforeEnd, End: "2024-06-03 12:00:00"}},
	}}}
	now := time.Date(2024, 6, 3, 11, 0, 0, 0, time.UTC)
	for hours, starts := range map[int]int{0: 0, 2: 1} {
		result := simulate(t, prepare(t, cluster, pengine.WithTime(now.In(time.FixedZone("", hours*3600)))))
		if len(result.Changes) != starts {
			t.Errorf("at UTC%+d the changes are %v", hours, result.Changes)
		}
	}
}
