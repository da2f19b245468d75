package model_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"testing"

	"github.com/pacesim/pacesim/model"
)

func Example() {
	cluster := &model.Cluster{
		Nodes:       []model.Node{{Name: "node1"}},
		Resources:   []model.Resource{&model.Primitive{ID: "web", Agent: model.Systemd("nginx")}},
		Constraints: []model.Constraint{&model.Location{Resource: "web", Node: "node1", Score: 50}},
	}
	data, err := json.Marshal(cluster)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s\n", data)
	// Output:
	// {"format_version":1,"nodes":[{"name":"node1"}],"resources":[{"primitive":{"id":"web","agent":{"class":"systemd","type":"nginx"}}}],"constraints":[{"location":{"resource":"web","node":"node1","score":50}}]}
}

func ExampleScore_Add() {
	fmt.Println(model.Score(5).Add(-7), model.Infinity.Add(-7), model.Infinity.Add(-model.Infinity))
	// Output: -2 INFINITY -INFINITY
}

func TestScoreAdd(t *testing.T) {
	const inf = model.Infinity
	for _, test := range [][3]model.Score{
		{inf - 1, 5, inf},
		{1 - inf, -5, -inf},
		{inf - 1, 1 - inf, 0},
		{math.MaxInt32, math.MaxInt32, inf},
		{math.MinInt32, math.MaxInt32, -inf},
	} {
		if a, b, want := test[0], test[1], test[2]; a.Add(b) != want || b.Add(a) != want {
			t.Errorf("%d + %d: got %d and %d, want %d", a, b, a.Add(b), b.Add(a), want)
		}
	}
}

func TestRoleCanonical(t *testing.T) {
	for role, want := range map[model.Role]model.Role{
		"master": model.Promoted, "Slave": model.Unpromoted, "STARTED": model.Started, "stopped": model.Stopped,
		"": model.UnknownRole, "primary": model.UnknownRole,
	} {
		if got := role.Canonical(); got != want {
			t.Errorf("%q: got %s, want %s", role, got, want)
		}
	}
}

func TestBoolOr(t *testing.T) {
	for b, want := range map[model.Bool][2]bool{"Yes": {true, true}, "0": {false, false}, "": {false, true}, "maybe": {false, true}} {
		if got := [2]bool{b.Or(false), b.Or(true)}; got != want {
			t.Errorf("%q: got %v, want %v", b, got, want)
		}
	}
}

func TestReadError(t *testing.T) {
	for want, err := range map[string]*model.ReadError{
		"":         {},
		"f: ":      {Position: model.Position{File: "f"}, Column: 3},
		"line 2: ": {Position: model.Position{Line: 2}},
		"f:2:3: ":  {Position: model.Position{File: "f", Line: 2}, Column: 3},
	} {
		err.Err = fs.ErrNotExist
		want += fs.ErrNotExist.Error()
		if err.Error() != want || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %q, want %q", err.Error(), want)
		}
	}
}
