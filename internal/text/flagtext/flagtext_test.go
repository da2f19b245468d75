package flagtext

import (
	"reflect"
	"testing"
	"time"

	"github.com/pacesim/pacesim/model"
)

func TestEveryFlagReadsWhatIsWrittenForIt(t *testing.T) {
	args := model.EventArgs{
		Resource: "db", Node: "a", Ticket: "east", Name: "n", Value: "v=w@x", Operation: model.Monitor, Interval: 10, Code: 7,
		Present: true, Duration: 90 * time.Second, Sides: [][]string{{"a"}, {"b", "c"}},
	}
	for _, kind := range model.EventKinds() {
		if kind.Usage == "" {
			continue
		}
		event := kind.New(args)
		words := append(Of(event), "")
		if back, err := Parse(kind, words[1]); words[0] != "--"+kind.Name || err != nil || !reflect.DeepEqual(back, event) {
			t.Errorf("%q came back as %#v, %v; want %#v", words, back, err, event)
		}
	}
}

func TestParseRefusesMalformedValues(t *testing.T) {
	for name, texts := range map[string][]string{
		"move": {"", "@a", "db@"}, "stale": {"db"}, "node-attr": {"x@a", "x=1"}, "set-param": {"@db=1"},
		"split": {"", "a:", "a::b"}, "quorum": {"maybe"}, "time-passes": {"soon"}, "op-fail": {"db@a=1", "db_start_0@a"},
	} {
		kind, _ := model.EventKindNamed(name)
		for _, text := range texts {
			if event, err := Parse(kind, text); err == nil {
				t.Errorf("--%s %q was read as %#v", name, text, event)
			}
		}
	}
}
