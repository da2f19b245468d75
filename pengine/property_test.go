package pengine_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/internal/text/textdiff"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

// randomCases are shared by the properties, none of which may change them.
var randomCases = sync.OnceValue(func() []randomcluster.Case {
	cases := make([]randomcluster.Case, 200)
	for seed := range cases {
		cases[seed] = randomcluster.New(uint64(seed))
	}
	return cases
})

func everyOption() []pengine.Option {
	return []pengine.Option{pengine.WithScores(), pengine.WithUtilization(), pengine.WithGraphDetail(), pengine.WithAllActions(), pengine.WithTrace()}
}

func prepare(t *testing.T, cluster *model.Cluster, opts ...pengine.Option) *pengine.Engine {
	t.Helper()
	engine, err := pengine.New(cluster, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func simulate(t *testing.T, engine *pengine.Engine, events ...model.Event) *pengine.Result {
	t.Helper()
	result, err := engine.Simulate(t.Context(), events...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// text is the report of a result, which holds all its decisions.
func text(t *testing.T, result *pengine.Result) string {
	var out strings.Builder
	if err := render.Text(&out, result, render.Options{Attributes: true, FailCounts: true}); err != nil {
		t.Error(err)
	}
	return out.String()
}

// everything is all the bytes that can be had from a result with every option.
func everything(t *testing.T, result *pengine.Result) string {
	var out strings.Builder
	if err := cmp.Or(
		render.JSON(&out, result), render.GraphXML(&out, result.Transition),
		render.DOT(&out, result.Transition, render.DOTOptions{}), json.NewEncoder(&out).Encode(result.Cluster),
	); err != nil {
		t.Error(err)
	}
	return out.String()
}

func TestSameBytesFromEveryRunAndGoroutine(t *testing.T) {
	for seed, c := range randomCases()[:60] {
		// Simulations with other events share the engine's caches.
		questions := [][]model.Event{c.Events, nil, {model.NodeFail{Node: c.Cluster.Nodes[0].Name}}}
		shared := prepare(t, c.Cluster, everyOption()...)
		answers := make([]string, 2*len(questions))
		var wg sync.WaitGroup
		for i := range answers {
			wg.Go(func() {
				if result, err := shared.Simulate(t.Context(), questions[i%len(questions)]...); err == nil {
					answers[i] = everything(t, result)
				}
			})
		}
		wg.Wait()
		for i, got := range answers {
			want := everything(t, simulate(t, prepare(t, c.Cluster, everyOption()...), questions[i%len(questions)]...))
			if got != want {
				t.Fatalf("seed %d, question %d:\n%s", seed, i, textdiff.Unified(want, got))
			}
		}
	}
}

func TestInputIsUnchanged(t *testing.T) {
	encode := func(cluster *model.Cluster) []byte {
		data, err := json.Marshal(cluster)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for seed, c := range randomCases() {
		before := encode(c.Cluster)
		first := simulate(t, prepare(t, c.Cluster, everyOption()...), c.Events...)
		// The next cluster shares memory with the first, and is an input too.
		between := encode(first.Cluster)
		simulate(t, prepare(t, first.Cluster), model.NodeDown{Node: c.Cluster.Nodes[0].Name})
		if !bytes.Equal(before, encode(c.Cluster)) || !bytes.Equal(between, encode(first.Cluster)) {
			t.Fatalf("seed %d: a simulation changed its input", seed)
		}
	}
}

// The engine leaves out work that cannot show, unless an option asks for it.
func TestOptionsChangeNoDecision(t *testing.T) {
	for seed, c := range randomCases() {
		plain := text(t, simulate(t, prepare(t, c.Cluster), c.Events...))
		full := text(t, simulate(t, prepare(t, c.Cluster, everyOption()...), c.Events...))
		if diff := textdiff.Unified(plain, full); diff != "" {
			t.Fatalf("seed %d:\n%s", seed, diff)
		}
	}
}

func TestSavingChangesNoDecision(t *testing.T) {
	for seed, c := range randomCases() {
		var document bytes.Buffer
		if err := cib.Write(&document, c.Cluster); err != nil {
			t.Fatal(err)
		}
		saved, err := cib.Read(&document)
		if err != nil {
			t.Fatal(err)
		}
		want, got := simulate(t, prepare(t, c.Cluster), c.Events...), simulate(t, prepare(t, saved), c.Events...)
		if !slices.EqualFunc(want.Changes, got.Changes, sameDecision) {
			t.Fatalf("seed %d:\n%s", seed, textdiff.Unified(text(t, want), text(t, got)))
		}
	}
}

// sameDecision ignores the reason, which may name an ID that saving made up.
func sameDecision(a, b pengine.Change) bool {
	a.Reason, b.Reason = "", ""
	return a == b
}

func TestNothingStartsWhereItIsBanned(t *testing.T) {
	checked := 0
	for seed, c := range randomCases() {
		start := simulate(t, prepare(t, c.Cluster), c.Events...)
		for _, a := range start.Transition.Actions {
			if a.Operation != model.Start || a.Kind != pengine.ResourceAction {
				continue
			}
			// Ban a top-level primitive from just where it was about to start.
			if !slices.ContainsFunc(c.Cluster.Resources, func(r model.Resource) bool { return r.ResourceID() == a.Resource }) {
				continue
			}
			banned := *c.Cluster
			banned.Constraints = append(slices.Clip(banned.Constraints), &model.Location{Resource: a.Resource, Node: a.Node, Score: -model.Infinity})
			for _, b := range simulate(t, prepare(t, &banned), c.Events...).Transition.Actions {
				if b.Operation == model.Start && b.Resource == a.Resource && b.Node == a.Node {
					t.Errorf("seed %d: %s starts on %s, where it is banned", seed, a.Resource, a.Node)
				}
			}
			checked++
		}
	}
	if checked < 50 {
		t.Errorf("only %d starts were checked", checked)
	}
}

func TestStepsWaitForTheirInputs(t *testing.T) {
	for seed, c := range randomCases() {
		result := simulate(t, prepare(t, c.Cluster), c.Events...)
		graph, done := result.Transition.Graph(), map[int]bool{}
		for _, step := range result.Steps {
			for _, first := range result.Transition.Action(step.Action).After {
				if !done[first] || !graph.HasEdgeFromTo(int64(first), int64(step.Action)) {
					t.Fatalf("seed %d: action %d does not wait for %d", seed, step.Action, first)
				}
			}
			done[step.Action] = true
		}
		if complete := len(done) == len(result.Transition.Actions); result.Outcome != pengine.Aborted && complete != (result.Outcome == pengine.Completed) {
			t.Fatalf("seed %d: %d of %d actions ran, yet the outcome is %s", seed, len(done), len(result.Transition.Actions), result.Outcome)
		}
	}
}
