package sched_test

import (
	"slices"
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

const inf = model.Infinity

var noCause sched.Cause

func onlineNodes(count int) []*sched.Node {
	nodes := make([]*sched.Node, count)
	for i := range nodes {
		nodes[i] = &sched.Node{ID: sched.NodeID(i), Flags: sched.Online}
	}
	return nodes
}

func TestTableChanges(t *testing.T) {
	n := &sched.Node{ID: 2, Score: 7}
	add := func(amount model.Score) func(*sched.Table) { return func(t *sched.Table) { t.Add(n, amount, noCause) } }
	ban := func(t *sched.Table) { t.Ban(n, noCause) }
	locate := func(t *sched.Table) { (&sched.Location{Scores: []sched.NodeScorePair{{Node: n, Score: 5}}}).AddTo(t) }
	for _, test := range []struct {
		name   string
		before model.Score
		change func(*sched.Table)
		want   model.Score
	}{
		{"a new entry starts at the node's score", sched.Absent, add(5), 12},
		{"but at zero for a location", sched.Absent, locate, 5},
		{"a ban makes no entry", sched.Absent, ban, sched.Absent},
		{"a ban beats INFINITY", inf, ban, -inf},
		{"nothing added lifts a ban", -inf, add(inf), -inf},
		{"a sum stops at INFINITY", inf - 1, add(5), inf},
		{"Set lifts a ban", -inf, func(t *sched.Table) { t.Set(n, 3, noCause) }, 3},
		{"Remove leaves no entry", 3, func(t *sched.Table) { t.Remove(n) }, sched.Absent},
		{"nor does Clear", 3, (*sched.Table).Clear, sched.Absent},
	} {
		t.Run(test.name, func(t *testing.T) {
			var table sched.Table
			if test.before != sched.Absent {
				table.Set(n, test.before, noCause)
			}
			shared := table.Share()
			test.change(&table)
			if got := table.Score(n); got != test.want || table.Has(n) == table.Empty() || table.Has(n) != (got != sched.Absent) {
				t.Errorf("got %d, has %t, empty %t; want %d", got, table.Has(n), table.Empty(), test.want)
			}
			if got := shared.Score(n); got != test.before {
				t.Errorf("a copy made before went from %d to %d", test.before, got)
			}
		})
	}
}

func TestUsable(t *testing.T) {
	for _, test := range []struct {
		flags sched.NodeFlags
		score model.Score
		want  bool
	}{
		{sched.Online, 0, true},
		{sched.Online, -1, false},
		{0, inf, false},
		{sched.Online | sched.Standby, inf, false},
		{sched.Online | sched.Unclean, inf, false},
		{sched.Online | sched.ShuttingDown, inf, false},
		{sched.Online | sched.NodeMaintenance, inf, false},
	} {
		var table sched.Table
		n := &sched.Node{Flags: test.flags}
		table.Set(n, test.score, noCause)
		if table.Usable(n) != test.want {
			t.Errorf("flags %b, score %v: usable is %t", test.flags, test.score, !test.want)
		}
	}
}

func TestSharedTablesKeepTheirOwnHistory(t *testing.T) {
	nodes := onlineNodes(2)
	var table sched.Table
	table.StartTrace()
	table.Set(nodes[0], 1, noCause)
	shared := table.Share()
	table.Set(nodes[1], 2, noCause)
	shared.Set(nodes[1], 3, noCause)
	for _, test := range []struct {
		table *sched.Table
		want  []model.Score
	}{{&table, []model.Score{1, 2}}, {&shared, []model.Score{1, 3}}} {
		var got []model.Score
		for _, step := range test.table.Steps(nodes) {
			got = append(got, step.After)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("the steps lead to %v, want %v", got, test.want)
		}
	}
}

func TestLocationsOnlyRaiseDiscovery(t *testing.T) {
	var table sched.Table
	n := new(sched.Node)
	for _, step := range []struct {
		mode, want sched.Discovery
		exclusive  bool
	}{{sched.Never, sched.Never, false}, {sched.Always, sched.Never, false}, {sched.Exclusive, sched.Exclusive, true}} {
		exclusive := (&sched.Location{Discovery: step.mode, Scores: []sched.NodeScorePair{{Node: n}}}).AddTo(&table)
		if got := table.Discovery(n); got != step.want || exclusive != step.exclusive {
			t.Errorf("after mode %d: got %d, %t; want %d, %t", step.mode, got, exclusive, step.want, step.exclusive)
		}
	}
}

// BenchmarkShareAndAdd copies a table of 32 nodes, and changes every entry.
func BenchmarkShareAndAdd(b *testing.B) {
	nodes := onlineNodes(32)
	var table sched.Table
	for _, n := range nodes {
		table.Set(n, 0, noCause)
	}
	b.ReportAllocs()
	for b.Loop() {
		shared := table.Share()
		for _, n := range nodes {
			shared.Add(n, 100, noCause)
		}
	}
}
