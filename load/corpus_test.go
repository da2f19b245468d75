package load_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/internal/testing/corpustest"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// TestCorpusKeepsItsPlan converts each input of Pacemaker's regression tests to
// another format, and from that to XML.
func TestCorpusKeepsItsPlan(t *testing.T) {
	files := corpustest.Inputs(t)
	for _, file := range files {
		original, _, err := load.File(file)
		if err != nil {
			t.Fatal(err)
		}
		want := planOf(t, original)
		for name, through := range map[string]func(*testing.T, *model.Cluster) *model.Cluster{
			"json": throughJSON, "crm": throughCRM,
			"pcs change": throughChange("pcs property set unrelated=1"), "crm change": throughChange("crm configure property unrelated=1"),
		} {
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) {
				if diff := cmp.Diff(want, planOf(t, throughXML(t, through(t, original)))); diff != "" {
					t.Errorf("(-original +converted):\n%s", diff)
				}
			})
		}
	}
}

// throughChange applies a command that concerns nothing in the cluster.
func throughChange(command string) func(*testing.T, *model.Cluster) *model.Cluster {
	return func(t *testing.T, c *model.Cluster) *model.Cluster {
		script, err := load.Changes(strings.NewReader(command), "change")
		if err != nil {
			t.Fatal(err)
		}
		effect, err := script.Steps[0].Apply(c, time.Time{})
		if err != nil {
			t.Fatal(err)
		}
		return effect.Cluster
	}
}

// planOf returns the decisions, and the steps that carry them out.
func planOf(t *testing.T, c *model.Cluster) (plan []string) {
	t.Helper()
	engine, err := pengine.New(c, pengine.WithTime(time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)))
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Simulate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range []any{result.Fencings, result.Changes, result.Steps} {
		text, err := json.Marshal(part)
		if err != nil {
			t.Fatal(err)
		}
		plan = append(plan, string(text))
	}
	return plan
}

func reread(t *testing.T, text []byte) *model.Cluster {
	t.Helper()
	c, _, err := load.Reader(bytes.NewReader(text), "converted")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func throughXML(t *testing.T, c *model.Cluster) *model.Cluster {
	t.Helper()
	var text bytes.Buffer
	if err := cib.Write(&text, c); err != nil {
		t.Fatal(err)
	}
	return reread(t, text.Bytes())
}

func throughJSON(t *testing.T, c *model.Cluster) *model.Cluster {
	t.Helper()
	text, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	want, got := *c, reread(t, text)
	want.Source, got.Source = nil, nil
	if !reflect.DeepEqual(&want, got) { // far quicker than a diff
		t.Errorf("(-XML +JSON):\n%s", cmp.Diff(&want, got))
	}
	return got
}

// throughCRM converts the configuration, and puts the rest back.
func throughCRM(t *testing.T, c *model.Cluster) *model.Cluster {
	t.Helper()
	if len(c.Nodes) == 0 {
		t.Skip("a text in crm syntax needs a node")
	}
	var text bytes.Buffer
	if _, err := crmsh.Write(&text, c); err != nil {
		t.Fatal(err)
	}
	got := reread(t, text.Bytes())
	got.Status, got.FeatureSet = c.Status, c.FeatureSet
	return got
}
