package sched_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func TestBanWhereRecordsWhatBanDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var (
			nodes  []*sched.Node
			kinds  []model.CauseKind
			origin sched.Table
		)
		if r.IntN(2) == 0 {
			origin.StartTrace()
		}
		for id := range sched.NodeID(12) {
			nodes = append(nodes, &sched.Node{ID: id})
			kinds = append(kinds, []model.CauseKind{model.NoCause, model.CauseCloneMax, model.CauseCloneMax, model.CauseCollectiveBan}[r.IntN(4)])
			if r.IntN(8) > 0 {
				origin.Set(nodes[id], []model.Score{0, 0, 5, -model.Infinity}[r.IntN(4)], sched.Cause{})
			}
		}
		why := func(n *sched.Node) sched.Cause { return sched.Cause{Kind: kinds[n.ID], Node: n} }
		closed := sched.NewClosure(nodes, func(n *sched.Node) bool { return kinds[n.ID] != model.NoCause })
		before := slices.Clone(origin.Scores())

		quick, plain := origin.Share(), origin.Share()
		quick.BanWhere(nodes, closed, sched.Grounds{Why: why, Alike: func(a, b *sched.Node) bool { return kinds[a.ID] == kinds[b.ID] }})
		for _, n := range nodes {
			if closed.Has(n.ID) {
				plain.Ban(n, why(n))
			}
		}
		if !slices.Equal(quick.Steps(nodes), plain.Steps(nodes)) || !slices.Equal(quick.Scores(), plain.Scores()) || !slices.Equal(origin.Scores(), before) {
			t.Fatalf("from %v with %v: got %v, want %v", before, kinds, quick.Steps(nodes), plain.Steps(nodes))
		}
	}
}
