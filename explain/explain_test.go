package explain_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
)

func text(t *testing.T, a *explain.Answer) string {
	t.Helper()
	var b strings.Builder
	if err := a.WriteText(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestNewNeedsATrace(t *testing.T) {
	result, err := pengine.Simulate(&model.Cluster{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := explain.New(result); err == nil {
		t.Error("a result without a trace was accepted")
	}
}

func TestUnknownNames(t *testing.T) {
	why := explainer(t, scenario{config: "primitive database Dummy"}.result(t))
	errorOf := func(_ *explain.Answer, err error) error { return err }
	for want, err := range map[string]error{
		`there is no resource "databse" (did you mean "database"?)`:                        errorOf(why.Resource("databse")),
		`there is no resource "n1": that is a node, and this question is about a resource`: errorOf(why.Promotion("n1", "")),
		`there is no node "m1" (did you mean "n1"?)`:                                       errorOf(why.Placement("database", "m1")),
		`there is no resource or node "nn2" (did you mean "n2"?)`:                          errorOf(why.About("nn2")),
	} {
		if !errors.Is(err, explain.ErrUnknownName) || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAllAddsWhatDidNotDecide(t *testing.T) {
	s := scenario{config: "primitive web Dummy meta target-role=Stopped\nlocation not-n1 web -inf: n1\nlocation likes-n2 web 5: n2", ask: "web"}
	result := s.result(t)
	brief, full := s.answer(t, explainer(t, result)), s.answer(t, explainer(t, result, explain.WithAll()))
	for _, id := range []string{"not-n1", "likes-n2"} {
		if strings.Contains(text(t, brief), id) || !strings.Contains(text(t, full), id) {
			t.Errorf("%s belongs in the full answer only:\n%s\n%s", id, text(t, brief), text(t, full))
		}
	}
	if brief.Summary != full.Summary {
		t.Errorf("the summaries differ:\n%s\n%s", brief.Summary, full.Summary)
	}
}

func TestParametersStaySecret(t *testing.T) {
	s := scenario{config: "primitive web Dummy params password=hunter2 op monitor interval=10s", events: events(model.ResourceFail{Resource: "web"}), ask: "web"}
	cluster := s.result(t).Input
	for _, n := range cluster.Status.Nodes {
		for _, record := range n.History {
			for i := range record.Entries {
				record.Entries[i].ExitReason = "cannot log in with hunter2"
			}
		}
	}
	got := text(t, s.answer(t, explainer(t, simulate(t, cluster))))
	if strings.Contains(got, "hunter2") || !strings.Contains(got, "cannot log in with <password>") {
		t.Errorf("the password is not masked:\n%s", got)
	}
}

// In a ladder each rung depends on both halves of the one before, so that the
// paths to the root double with every rung.
func TestLongAndTangledChainsGiveShortAnswers(t *testing.T) {
	for name, link := range map[string]string{
		"chain":  "colocation c%[1]d inf: a%[1]d a%[2]d\n",
		"ladder": "order o%[1]d Mandatory: ( a%[2]d b%[2]d ) ( a%[1]d b%[1]d )\n",
	} {
		config := "primitive a0 Dummy meta target-role=Stopped\nprimitive b0 Dummy meta target-role=Stopped\n"
		for i := 1; i <= 100; i++ {
			config += fmt.Sprintf("primitive a%[1]d Dummy\nprimitive b%[1]d Dummy\n"+link, i, i-1)
		}
		s := scenario{config: config, ask: "a100"}
		got := text(t, s.answer(t, explainer(t, s.result(t))))
		if strings.Count(got, "\n") > 20 || strings.Count(got, "a0 is disabled") < 2 {
			t.Errorf("%s: want a short answer that reaches the root, got:\n%s", name, got)
		}
	}
}

func TestAnswersSurviveJSONAndDoNotDependOnEarlierOnes(t *testing.T) {
	forSeeds(t, 40, func(t *testing.T, c randomcluster.Case) {
		result := simulate(t, c.Cluster, c.Events...)
		used := explainer(t, result)
		used.Overview()
		for r := range result.Trace.Status().All() {
			s := scenario{ask: r.ID}
			var decoded *explain.Answer
			if err := json.Unmarshal([]byte(encode(t, s.answer(t, used))), &decoded); err != nil {
				t.Fatal(err)
			}
			if got, want := encode(t, decoded), encode(t, s.answer(t, explainer(t, result))); got != want {
				t.Fatalf("got %s\nwant %s", got, want)
			}
		}
	})
}

func encode(t *testing.T, a *explain.Answer) string {
	t.Helper()
	data, err := json.Marshal(a)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFixStopsWhenCancelled(t *testing.T) {
	why := explainer(t, scenario{config: "primitive web Dummy meta target-role=Stopped"}.result(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if fix, err := why.Fix(ctx, why.Overview()); fix != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", fix, err)
	}
}

func BenchmarkExplain(b *testing.B) {
	for _, shape := range []synth.Shape{synth.VMs, synth.Stacks, synth.Chains} {
		cluster, err := synth.Cluster(synth.Spec{Shape: shape, Nodes: 32, Resources: 1000})
		if err != nil {
			b.Fatal(err)
		}
		event := model.NodeFail{Node: "node01"}
		for name, opts := range map[string][]pengine.Option{"untraced": nil, "traced": {pengine.WithTrace()}} {
			engine, err := pengine.New(cluster, opts...)
			b.Run(string(shape)+"/"+name, func(b *testing.B) {
				for b.Loop() && err == nil {
					_, err = engine.Simulate(b.Context(), event)
				}
			})
			if err != nil {
				b.Fatal(err)
			}
		}
		result := simulate(b, cluster, event)
		b.Run(string(shape)+"/overview", func(b *testing.B) {
			for b.Loop() {
				explainer(b, result).Overview()
			}
		})
		b.Run(string(shape)+"/every-resource", func(b *testing.B) {
			for b.Loop() {
				why := explainer(b, result)
				for r := range result.Before.All() {
					if _, err := why.Resource(r.ID); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

func TestATimeoutIsGivenItsLimit(t *testing.T) {
	failed := settle(t, parse(t, "primitive db Dummy op start timeout=45s"), model.ResourceDisable{Resource: "db"}, model.Then{},
		model.ResourceCannotStart{Resource: "db"}, model.ResourceEnable{Resource: "db"}).Cluster
	for _, n := range failed.Status.Nodes {
		for i, entry := range n.History[0].Entries {
			if entry.Code == model.ExitError {
				n.History[0].Entries[i].Status = model.ExecTimedOut
			}
		}
	}
	a, err := follow(t, settle(t, failed)).Resource("db")
	if err != nil {
		t.Fatal(err)
	}
	if got := text(t, a); !strings.Contains(a.Summary, "(timed out)") || !strings.Contains(got, "The timeout of its start is 45s") {
		t.Errorf("got:\n%s", got)
	}
}
