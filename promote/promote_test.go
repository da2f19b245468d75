package promote_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/promote"
	"github.com/pacesim/pacesim/sched"
)

type adjustment func(*promote.Promoter, *sched.Resource)

// locate gives the promoted role a score on n2.
func locate(score model.Score) adjustment {
	return func(p *promote.Promoter, clone *sched.Resource) {
		clone.Locations = []*sched.Location{{Role: sched.Promoted, Scores: []sched.NodeScorePair{{Node: p.Nodes[1], Score: score}}}}
	}
}

func TestChoose(t *testing.T) {
	allowTwo := func(_ *promote.Promoter, clone *sched.Resource) { clone.Limits.PromotedMax = 2 }
	for _, test := range []struct {
		name   string
		scores []string // of n1 and n2
		adjust adjustment
		want   []string
		// why is the reason that the instance ranked last is passed over.
		why model.CauseKind
	}{
		{"the best score wins", []string{"5", "10"}, nil, []string{"n2"}, model.CausePromotedMax},
		{"no score, no promotion", []string{"", ""}, nil, nil, model.CauseNegativePromotionScore},
		{"zero is enough", []string{"0", "-1"}, allowTwo, []string{"n1"}, model.CauseNegativePromotionScore},
		{"a location alone promotes", []string{"", ""}, locate(50), []string{"n2"}, model.CauseNegativePromotionScore},
		{"a ban beats a score", []string{"5", "10"}, locate(-model.Infinity), []string{"n1"}, model.CauseNegativePromotionScore},
		{"a tie stays where it is", []string{"5", "5"}, func(_ *promote.Promoter, clone *sched.Resource) {
			clone.Children[1].Role = sched.Promoted
		}, []string{"n2"}, model.CausePromotedMax},
		{"one to a node", []string{"5", "10"}, func(p *promote.Promoter, clone *sched.Resource) {
			clone.Limits.PromotedMax, clone.Children[0].Assigned = 2, p.Nodes[1]
		}, []string{"n2"}, model.CausePromotedNodeMax},
		{"not without a node", []string{"5", "10"}, func(_ *promote.Promoter, clone *sched.Resource) {
			clone.Children[1].Assigned = nil
		}, []string{"n1"}, model.CauseNotAssigned},
		{"nothing new while frozen", []string{"5", "10"}, func(p *promote.Promoter, _ *sched.Resource) { p.Frozen = true }, nil, model.CauseNoQuorum},
	} {
		t.Run(test.name, func(t *testing.T) {
			promoter, clone := placed(test.scores...)
			for _, instance := range clone.Children {
				instance.Trace = new(sched.Trace)
			}
			if test.adjust != nil {
				test.adjust(promoter, clone)
			}
			promoter.Choose(clone, alone{})
			var got []string
			for _, instance := range clone.Children {
				if instance.NextRole == sched.Promoted {
					got = append(got, instance.Assigned.Name)
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("promoted on %v, want %v", got, test.want)
			}
			notes := clone.Children[1].Trace.Notes
			if !slices.ContainsFunc(notes, func(n sched.Note) bool { return n.Topic == sched.AboutPromotion && n.Cause.Kind == test.why }) {
				t.Errorf("the last instance has the notes %v, want one for %s", notes, test.why)
			}
		})
	}
}

func TestAttract(t *testing.T) {
	promoter, clone := placed("5", "-3", "", "20")
	promoter.Nodes[3].Flags |= sched.Standby
	promoter.Attract(clone)
	// Only a positive score on an available node attracts.
	instance, want := clone.Children[0], []model.Score{5, 0, 0, 0}
	if got := instance.Allowed.Scores(); !slices.Equal(got, want) || instance.Priority != 5 {
		t.Errorf("got %v and priority %v, want %v and 5", got, instance.Priority, want)
	}
}

// BenchmarkChoose ranks 32 instances.
func BenchmarkChoose(b *testing.B) {
	scores := make([]string, 32)
	for i := range scores {
		scores[i] = strconv.Itoa(i * 7 % 32)
	}
	promoter, clone := placed(scores...)
	instances, allowed := slices.Clone(clone.Children), clone.Allowed.Share()
	b.ReportAllocs()
	for b.Loop() {
		clone.Allowed = allowed.Share()
		for i, instance := range instances {
			clone.Children[i], instance.NextRole = instance, sched.Unknown
		}
		promoter.Choose(clone, alone{})
	}
}
