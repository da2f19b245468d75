package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/pengine"
)

func TestAChoosersChoiceIsNoTie(t *testing.T) {
	cluster, err := crmsh.Read(strings.NewReader("node a\nnode b\nproperty stonith-enabled=false\nprimitive db Dummy\nlocation not-b db -inf: b\nprimitive web Dummy\n"))
	if err != nil {
		t.Fatal(err)
	}
	firstByName := func(_ string, nodes []pengine.Candidate) int {
		return max(slices.IndexFunc(nodes, func(n pengine.Candidate) bool { return n.Node == "a" }), 0)
	}
	engine, err := pengine.New(cluster, pengine.WithTrace(), pengine.WithChooser(firstByName))
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Simulate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	answer, err := explainer(t, result).Resource("web")
	if err != nil {
		t.Fatal(err)
	}
	if got := text(t, answer); !strings.Contains(got, "chooser put web on a, where Pacemaker would have taken b") || strings.Contains(got, "ties") {
		t.Errorf("got the answer\n%s", got)
	}
}
