package promote_test

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/promote"
	"github.com/pacesim/pacesim/sched"
)

// alone is the [promote.Constraints] of a clone that nothing is colocated with.
type alone struct{}

func (alone) FollowPrimaries(*sched.Resource) {}
func (alone) Isolate(*sched.Resource) func()  { return func() {} }
func (alone) Constrain(*sched.Resource)       {}

func (alone) PlacementOrder(*sched.Resource) func(a, b *sched.Resource) int {
	return func(a, b *sched.Resource) int { return cmp.Compare(a.Number, b.Number) }
}

// placed returns a clone of db with an instance on each of the nodes n1, n2 and
// so on, which have the given promotion scores; "" is none.
func placed(scores ...string) (*promote.Promoter, *sched.Resource) {
	promoter := &promote.Promoter{ParseScore: func(text string) (model.Score, bool) {
		score, err := strconv.Atoi(text)
		return model.Score(score), err == nil
	}}
	const flags = sched.Managed | sched.Promotable
	clone := &sched.Resource{Kind: sched.Clone, Name: "db-clone", Flags: flags, Limits: sched.Limits{PromotedMax: 1, PromotedNodeMax: 1}}
	for i, score := range scores {
		n := &sched.Node{ID: sched.NodeID(i), Name: fmt.Sprint("n", i+1), Flags: sched.Online}
		if score != "" {
			n.Attributes.Set("master-db", score)
		}
		promoter.Nodes = append(promoter.Nodes, n)
		clone.Children = append(clone.Children, &sched.Resource{
			Name: fmt.Sprint("db:", i), ConfigName: "db", Number: int32(i), Parent: clone, Flags: flags, Role: sched.Stopped, Assigned: n,
		})
	}
	for _, n := range promoter.Nodes {
		clone.Bump(n, 0, sched.Cause{})
	}
	return promoter, clone
}

// The instance on the node with the best score is promoted. No score counts as -1.
func Example() {
	promoter, clone := placed("5", "10", "")
	promoter.Log = func(instance *sched.Resource, score model.Score) {
		fmt.Println(instance.Name, "scores", score, "on", instance.Assigned.Name)
	}
	promoter.Choose(clone, alone{})
	best := clone.Children[0]
	fmt.Println(best.Name, "is", best.NextRole.Name())
	// Output:
	// db:1 scores 10 on n2
	// db:0 scores 5 on n1
	// db:2 scores -1 on n3
	// db:1 is Promoted
}
