package sched_test

import (
	"slices"
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func TestNodeSet(t *testing.T) {
	nodes, members := onlineNodes(200), []int{0, 63, 64, 199}
	var set, other sched.NodeSet
	if !set.Empty() {
		t.Error("the zero set is not empty")
	}
	set.Add(nodes[0])
	for _, i := range members[1:] {
		other.Add(nodes[i])
	}
	set.AddAll(&other)
	for i, n := range nodes {
		if set.Has(n) != slices.Contains(members, i) {
			t.Errorf("Has(%d) = %t", i, set.Has(n))
		}
	}
}

func TestSettings(t *testing.T) {
	var s sched.Settings
	s.Set("a", "1")
	s.Fill("b", "")
	s.Fill("b", "too late")
	s.Set("c", "3")
	s.Set("a", "4")
	s.Delete("c")
	if want := (sched.Settings{model.Pair("a", "4"), model.Pair("b", "")}); !slices.Equal(s, want) || !s.Has("b") || s.Has("A") {
		t.Errorf("got %v, want %v", s, want)
	}
}

func TestRoleOf(t *testing.T) {
	for text, want := range map[model.Role]sched.Role{
		"Stopped": sched.Stopped, "started": sched.Started, "Slave": sched.Unpromoted, "MASTER": sched.Promoted, "": sched.Unknown, "Leader": sched.Unknown,
	} {
		if got := sched.RoleOf(text); got != want || got.Name() != text.Canonical() {
			t.Errorf("RoleOf(%q) = %s", text, got.Name())
		}
	}
}

func TestCauseKindsHaveDistinctNames(t *testing.T) {
	seen := map[string]bool{"": true}
	for kind := model.NoCause; kind <= model.CauseLoadStopped; kind++ {
		if seen[kind.String()] {
			t.Errorf("kind %d is named %q", kind, kind)
		}
		seen[kind.String()] = true
	}
}

func TestGroupFollowsItsMembers(t *testing.T) {
	nodes := onlineNodes(2)
	for _, test := range []struct {
		name                string
		first, second, want *sched.Node
	}{
		{"together", nodes[0], nodes[0], nodes[0]},
		{"one stopped", nodes[1], nil, nodes[1]},
		{"apart", nodes[0], nodes[1], nil},
		{"both stopped", nil, nil, nil},
	} {
		group := &sched.Resource{Kind: sched.Group}
		group.Children = []*sched.Resource{
			{Parent: group, Role: sched.Started, Assigned: test.first}, {Parent: group, Role: sched.Stopped, Assigned: test.second},
		}
		if group.PlannedNode() != test.want || group.OverallRole() != sched.Started {
			t.Errorf("%s: planned on %v, in the role %s", test.name, group.PlannedNode(), group.OverallRole().Name())
		}
	}
}

func TestLostNodeCountsOnlyUnderFencing(t *testing.T) {
	lost, online := &sched.Node{Flags: sched.Unclean}, &sched.Node{ID: 1, Flags: sched.Online}
	for _, test := range []struct {
		flags   sched.Flags
		current *sched.Node
		count   int
	}{{sched.NeedsFencing, lost, 2}, {sched.NeedsQuorum, online, 1}} {
		r := &sched.Resource{Flags: test.flags, Active: []*sched.Node{lost, online}}
		if r.CurrentNode() != test.current || r.ActiveCount() != test.count {
			t.Errorf("flags %b: on node %d of %d, want %d of %d", test.flags, r.CurrentNode().ID, r.ActiveCount(), test.current.ID, test.count)
		}
	}
}
