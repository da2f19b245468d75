package model_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/pacesim/pacesim/model"
)

// The naive twin is encoding/json, which can read all of a cluster but its resources and
// constraints. Whatever our own scanner accepts, that must read the same.
func TestScannerAgreesWithEncodingJSON(t *testing.T) {
	const original = `{"format_version": 1, "nodes": [{"name": "n\u00e9\"1", "score": -10, "remote": true}, {"name": "é", "remote": false}],
		"revision": {"epoch": 0, "updates": 2147483648}, "tags": null, "status": {"quorum": true, "time": 120, "nodes": []}}`
	const marks = "{}[],:\"\\ \n\x01\xff-+.e0019n"
	type plain model.Cluster
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 4000 {
		text := []byte(original)
		for range 1 + random.IntN(2) {
			at := random.IntN(len(text))
			text = slices.Replace(text, at, at+random.IntN(2), []byte{marks[random.IntN(len(marks))]}[:random.IntN(2)]...)
		}
		var got model.Cluster
		if got.UnmarshalJSON(text) != nil {
			continue
		}
		accepted++
		var want plain
		if err := json.Unmarshal(text, &want); err != nil {
			t.Fatalf("accepted %q: %v", text, err)
		}
		if len(want.Status.Nodes) == 0 {
			want.Status.Nodes = nil
		}
		if !reflect.DeepEqual(got, model.Cluster(want)) {
			t.Fatalf("%q: got %+v, want %+v", text, got, want)
		}
	}
	if accepted < 200 {
		t.Errorf("only %d texts were accepted", accepted)
	}
}
