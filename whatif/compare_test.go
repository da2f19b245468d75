package whatif_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

var (
	pacemaker = whatif.Scheduler{Name: "Pacemaker"}
	// contrary leaves alone what runs, and otherwise takes Pacemaker's last choice.
	contrary = whatif.Scheduler{Name: "contrary", Choose: func(_ string, nodes []pengine.Candidate) int {
		if i := slices.IndexFunc(nodes, func(n pengine.Candidate) bool { return n.Current }); i >= 0 {
			return i
		}
		return len(nodes) - 1
	}}
)

func compared(t *testing.T, live *whatif.Live, b whatif.Scheduler, options whatif.CompareOptions) *whatif.Comparison {
	t.Helper()
	c, err := live.Compare(t.Context(), pacemaker, b, options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCompareWithItself(t *testing.T) {
	live := opened(t, shop+pinned)
	first := whatif.Scheduler{Name: "Pacemaker", Choose: func(string, []pengine.Candidate) int { return 0 }}
	plain, err := live.Sweep(t.Context(), whatif.SweepOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, own := range []bool{false, true} {
		c := compared(t, live, first, whatif.CompareOptions{OwnPlacement: own})
		if diff := cmp.Diff(c.Schedulers[0], c.Schedulers[1]); diff != "" || c.Differing > 0 || c.FirstDifference != nil {
			t.Errorf("%v\n%s", c.Verdict(), diff)
		}
		if diff := cmp.Diff(plain.Scenarios, c.Schedulers[0].Sweep.Scenarios); diff != "" || c.Schedulers[0].Lost != 1 {
			t.Errorf("%d are lost; against a sweep:\n%s", c.Schedulers[0].Lost, diff)
		}
	}
}

func TestCompare(t *testing.T) {
	live := opened(t, hosts+guest+"primitive vm2 Dummy utilization memory=10")
	c := compared(t, live, contrary, whatif.CompareOptions{})
	if d := c.FirstDifference; d == nil || d.Failure != "n1 fails" || d.Nodes[0] == d.Nodes[1] {
		t.Errorf("from one placement, got %+v", d)
	}
	if a, b := c.Schedulers[0], c.Schedulers[1]; a.Fullest.Share != 0.5 || b.Fullest.Share != 0.9 || a.Moved != 2 || b.Moved != 2 || a.OutageSeconds == 0 {
		t.Errorf("got %+v and %+v", a, b)
	}
	var text strings.Builder
	if err := c.WriteText(&text); err != nil || !strings.Contains(text.String(), "(90% of memory)") || !strings.Contains(text.String(), "First, when n1 fails") {
		t.Errorf("got %v, and:\n%s", err, &text)
	}
	c = compared(t, live, contrary, whatif.CompareOptions{OwnPlacement: true})
	if d, b := c.FirstDifference, c.Schedulers[1]; d == nil || d.Failure != "" || b.Fullest.Share != 0.9 || b.Fullest.Failure != "" {
		t.Errorf("each from its own, got %+v and %+v", d, b)
	}
}

func TestCompareWithBadSchedulers(t *testing.T) {
	live := opened(t, hosts+guest)
	restless := whatif.Scheduler{Name: "restless", Choose: func(_ string, nodes []pengine.Candidate) int {
		return max(slices.IndexFunc(nodes, func(n pengine.Candidate) bool { return !n.Current }), 0)
	}}
	if c := compared(t, live, restless, whatif.CompareOptions{}); !c.Schedulers[0].Settles || c.Schedulers[1].Settles || c.Schedulers[1].Unsettled != c.Failures {
		t.Errorf("got %+v", c.Schedulers)
	}
	wild := whatif.Scheduler{Name: "wild", Choose: func(string, []pengine.Candidate) int { return -1 }}
	if _, err := live.Compare(t.Context(), pacemaker, wild, whatif.CompareOptions{}); !errors.Is(err, pengine.ErrBadChoice) {
		t.Errorf("got %v", err)
	}
}
