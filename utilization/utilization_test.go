package utilization_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
	"github.com/pacesim/pacesim/utilization"
)

// amounts reads "cpu=4 memory=8".
func amounts(text string) (settings sched.Settings) {
	for pair := range strings.FieldsSeq(text) {
		name, amount, _ := strings.Cut(pair, "=")
		settings.Set(name, amount)
	}
	return settings
}

// open returns a ledger for nodes with the capacities, and for primitives with
// the demands that are allowed on all of them.
func open(capacities, demands []string) (*utilization.Ledger, []*sched.Node, []*sched.Resource) {
	var nodes []*sched.Node
	for i, text := range capacities {
		nodes = append(nodes, &sched.Node{ID: sched.NodeID(i), Flags: sched.Online, Utilization: amounts(text)})
	}
	var resources []*sched.Resource
	for i, text := range demands {
		r := &sched.Resource{ID: sched.ResourceID(i), Utilization: amounts(text)}
		for _, n := range nodes {
			r.Allowed.Set(n, 0, sched.Cause{})
		}
		resources = append(resources, r)
	}
	return utilization.NewLedger(nodes, resources), nodes, resources
}

// together makes every one of some resources a companion of the others.
type together []*sched.Resource

func (t together) AppendCompanions(list []*sched.Resource, _ *sched.Resource) []*sched.Resource {
	return append(list, t...)
}

func TestParse(t *testing.T) {
	for text, want := range map[string]int32{"4": 4, "-3": -3, "4G": 4, "lots": math.MinInt32, "99999999999": math.MaxInt32} {
		if got := utilization.Parse(text); got != want {
			t.Errorf("Parse(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestBanFull(t *testing.T) {
	const ban = -model.Infinity
	for _, test := range []struct {
		name string
		// demands are those of the resource, and then of its companions.
		demands []string
		want    []model.Score
		crowded bool
	}{
		{"fits exactly", []string{"cpu=2 memory=8"}, []model.Score{0, 0}, false},
		{"one kind is short", []string{"cpu=3 memory=1"}, []model.Score{0, ban}, false},
		{"a name that no node has", []string{"gpu=1"}, []model.Score{ban, ban}, true},
		{"room is kept for companions", []string{"cpu=2", "cpu=1"}, []model.Score{0, ban}, false},
		{"unless no node has it", []string{"cpu=2", "cpu=3"}, []model.Score{0, 0}, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			ledger, nodes, resources := open([]string{"cpu=4 memory=8", "cpu=2 memory=8"}, test.demands)
			crowded := ledger.BanFull(resources[0], nodes, together(resources))
			if got := resources[0].Allowed.Scores(); !slices.Equal(got, test.want) || crowded != test.crowded {
				t.Errorf("got %v, crowded %t; want %v, %t", got, crowded, test.want, test.crowded)
			}
		})
	}
}

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		name, a, b string
		want       int
	}{
		{"more is better", "cpu=4", "cpu=2", -1},
		{"a missing kind is zero", "", "cpu=1", 1},
		{"kinds count, not sizes", "cpu=2 memory=1", "cpu=1 memory=4096", 0},
		{"most kinds win", "cpu=2 disk=2 memory=1", "cpu=1 disk=1 memory=4096", -1},
	} {
		ledger, nodes, _ := open([]string{test.a, test.b}, nil)
		if got := cmp.Compare(ledger.Compare(nodes[0], nodes[1]), 0); got != test.want {
			t.Errorf("%s: got %d, want %d", test.name, got, test.want)
		}
	}
}

func TestRoomiestInACircle(t *testing.T) {
	// Each node beats the one before in two kinds of three, and the first the last.
	ledger, nodes, _ := open([]string{"a=1 b=2 c=3", "a=2 b=3 c=1", "a=3 b=1 c=2"}, nil)
	if ledger.Transitive() {
		t.Error("three kinds are said to compare transitively")
	}
	for range nodes {
		if got := ledger.Roomiest(nodes); got != nodes[2] {
			t.Errorf("got node %d, want the last in the order given, %d", got.ID, nodes[2].ID)
		}
		nodes = append(nodes[1:], nodes[0])
	}
}

func TestConsumeAndRelease(t *testing.T) {
	ledger, nodes, resources := open([]string{"cpu=1 memory=2 disk=3"}, []string{"cpu=2 disk=1"})
	// The names are in the order that crm_simulate -U prints.
	for _, step := range []struct {
		book func(*sched.Node, *sched.Resource)
		want string
	}{{ledger.Consume, "cpu=-1 disk=2 memory=2"}, {ledger.Release, "cpu=1 disk=3 memory=2"}} {
		step.book(nodes[0], resources[0])
		if got := ledger.Remaining(nodes[0]); !slices.Equal(got, amounts(step.want)) {
			t.Errorf("got %v, want %s", got, step.want)
		}
	}
}

// BenchmarkPlace puts each of 1,000 resources on the roomiest of 32 nodes.
func BenchmarkPlace(b *testing.B) {
	demands := make([]string, 1000)
	for i := range demands {
		demands[i] = fmt.Sprintf("cpu=%d memory=%d", 1+i%4, 1024*(1+i%7))
	}
	_, nodes, resources := open(slices.Repeat([]string{"cpu=256 memory=524288"}, 32), demands)
	b.ReportAllocs()
	for b.Loop() {
		ledger := utilization.NewLedger(nodes, resources)
		for _, r := range resources {
			ledger.BanFull(r, nodes, together(nil))
			ledger.Consume(ledger.Roomiest(nodes), r)
		}
	}
}
