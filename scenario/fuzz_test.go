package scenario

import (
	"errors"
	"os"
	"testing"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
)

func sampleText(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/version1/everything.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func FuzzScenario(f *testing.F) {
	cluster, _, err := load.File("testdata/version1/cluster.crm")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sampleText(f))
	f.Add("cluster: c\nsteps:\n- &a {events: [node-fail: n1], expect: {running: vm}}\n- <<: *a\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parse("s.yaml", text)
		if err == nil {
			_, err = (&Result{}).play(t.Context(), s, Options{Cluster: cluster})
		}
		if placed, ok := errors.AsType[*model.ReadError](err); err != nil && (!ok || placed.File != "s.yaml") {
			t.Errorf("the error has no place: %v", err)
		}
	})
}
