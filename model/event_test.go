package model_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/model"
)

func TestEveryKindOfEventHasWordsAndJSON(t *testing.T) {
	args := model.EventArgs{
		Resource: "db", Node: "a", Ticket: "east", Name: "n", Value: "v", Operation: model.Monitor, Interval: 10, Code: 7,
		Present: true, Duration: time.Minute, Time: time.Unix(60, 0).UTC(), Sides: [][]string{{"a"}, {"b", "c"}},
	}
	seen := map[string]bool{}
	for _, kind := range model.EventKinds() {
		event := kind.New(args)
		if described, _ := model.Describe(event); described.Name != kind.Name {
			t.Errorf("%#v is described as %q, want %q", event, described.Name, kind.Name)
		}
		if words := event.String(); seen[words] || strings.ContainsAny(words, "{}[]|") || strings.Contains(words+" ", "  ") {
			t.Errorf("%s has the words %q", kind.Name, words)
		}
		seen[event.String()] = true

		data, err := json.Marshal(event)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := model.UnmarshalEvent(data); err != nil || !reflect.DeepEqual(back, event) {
			t.Errorf("%s came back as %#v, %v", data, back, err)
		}
	}
}

func TestEventWords(t *testing.T) {
	for want, event := range map[string]model.Event{
		"a fails":                           model.NodeFail{Node: "a"},
		"db fails":                          model.ResourceFail{Resource: "db"},
		"db fails on [a]":                   model.ResourceFail{Resource: "db", Node: "[a]"},
		"quorum is lost":                    model.Quorum{},
		"the failures are cleaned up":       model.ResourceCleanup{},
		"the attribute x of a is removed":   model.SetNodeAttribute{Node: "a", Name: "x"},
		"the network splits a, b from c":    model.Split{Sides: [][]string{{"a", "b"}, {"c"}}},
		"the parameter passwd of d changes": model.SetParameter{Resource: "d", Name: "passwd", Value: "hush"},
	} {
		if got := event.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnmarshalEventRefusesWhatItDoesNotKnow(t *testing.T) {
	for _, text := range []string{`{"event": "explode"}`, `{"event": "node-fail", "host": "a"}`, `[]`} {
		if event, err := model.UnmarshalEvent([]byte(text)); err == nil {
			t.Errorf("%s was read as %#v", text, event)
		}
	}
}

func TestSelect(t *testing.T) {
	cluster := &model.Cluster{
		Resources: []model.Resource{
			&model.Group{ID: "vm-pair", Members: []model.Primitive{{ID: "vm-a"}, {ID: "disk"}}},
			&model.Primitive{ID: "vm-b"},
		},
		Tags: []model.Tag{{ID: "gold", Members: []string{"vm-b", "disk"}}, {ID: "stale", Members: []string{"gone"}}},
	}
	for name, want := range map[string][]string{
		"vm-*": {"vm-pair", "vm-b"}, "vm-?": {"vm-a", "vm-b"}, "gold": {"disk", "vm-b"}, "other": {"other"},
		"web-*": nil, "vm-[": nil, "stale": nil,
	} {
		got, err := cluster.Select(name)
		if !cmp.Equal(got, want) || errors.Is(err, model.ErrUnknownName) != (want == nil) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}

	got, err := cluster.Expand([]model.Event{model.ResourceBan{Resource: "gold", Node: "a", Promoted: true}, model.NodeUp{Node: "a"}})
	want := []model.Event{
		model.ResourceBan{Resource: "disk", Node: "a", Promoted: true}, model.ResourceBan{Resource: "vm-b", Node: "a", Promoted: true},
		model.NodeUp{Node: "a"},
	}
	if err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
