package explain_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/testing/corpustest"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// TestCorpus needs Pacemaker's scheduler regression cases, which are not ours to ship.
func TestCorpus(t *testing.T) {
	files := corpustest.Inputs(t)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			cluster, err := cib.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			result := simulate(t, cluster)
			checkComplete(t, result)
			checkComplete(t, simulate(t, result.Cluster))
		})
	}
}

func TestRandomClustersAreExplained(t *testing.T) {
	check := func(t *testing.T, c randomcluster.Case) {
		result := simulate(t, c.Cluster, c.Events...)
		checkComplete(t, result)
		checkComplete(t, result, explain.WithAll())
	}
	forSeeds(t, 100, check)
	for name, seeds := range map[string][]uint64{
		"score printed before a placement was undone": {1847, 3882},
		"resource on a remote node that is cut off":   {2236, 3291, 3598},
		"promotable bundle in a colocation loop":      {2750},
	} {
		for _, seed := range seeds {
			t.Run(name, func(t *testing.T) { check(t, randomcluster.New(seed)) })
		}
	}
}

// checkComplete asks every question there is about a result.
func checkComplete(t *testing.T, result *pengine.Result, opts ...explain.Option) {
	why := explainer(t, result, opts...)
	overview, listed := why.Overview(), map[string]bool{}
	for _, group := range overview.Groups {
		checkCauses(t, "overview of "+group.Effects[0].Resource+group.Effects[0].Node, group.Causes)
		for _, effect := range group.Effects {
			listed[effect.Resource] = true
		}
	}
	check := func(a *explain.Answer, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		text(t, a)
		if a.State != explain.InUse {
			checkCauses(t, a.Summary, a.Causes)
		}
	}

	changing := map[string]bool{}
	for _, change := range result.Changes {
		changing[change.Resource] = true
	}
	status := result.Trace.Status()
	for _, top := range status.Resources {
		for r := range (&pengine.Snapshot{Resources: []pengine.ResourceStatus{top}}).All() {
			check(why.Resource(r.ID))
			if r.Promotable {
				check(why.Promotion(r.ID, ""))
			}
			maySpare := top.Kind == pengine.Clone && !top.Unique && slices.ContainsFunc(top.Children, func(c pengine.ResourceStatus) bool { return c.Active || changing[c.ID] || len(c.Children) > 0 })
			notable := changing[r.ID] || r.Kind == pengine.Primitive && !r.Removed && (!r.Active && !maySpare || r.Blocked)
			if notable && !listed[r.ID] && !listed[top.ID] {
				t.Errorf("the overview leaves out %s", r.ID)
			}
			for _, n := range status.Nodes[:min(len(status.Nodes), 8)] {
				check(why.Placement(r.ID, n.Name))
				if r.Promotable && r.Kind == pengine.Clone {
					check(why.Promotion(r.ID, n.Name))
				}
			}
		}
	}
	for _, n := range status.Nodes {
		check(why.Node(n.Name))
	}
	checkScores(t, why, result)
}

// checkCauses wants root causes, each of them concrete.
func checkCauses(t *testing.T, question string, causes []explain.Cause) {
	t.Helper()
	if len(causes) == 0 {
		t.Errorf("%s: no cause", question)
	}
	for _, c := range causes {
		switch c.Kind {
		case model.NoCause, model.CauseNotAssigned, model.CauseStoppedRole, model.CauseCollectiveBan, model.CauseNegativePromotionScore, model.CauseMember,
			model.CauseOrdering, model.CauseRecovery, model.CauseMoving, model.CauseStuckResource, model.CauseBlockedPrimary, model.CauseUnfenceable, model.CauseGuestFenced:
			t.Errorf("%s: ends in %s, which only points at another cause: %s", question, c.Kind, c.Text)
		}
		if text := c.Text + " " + c.Detail; strings.Contains(text, "%!") || strings.Contains(c.Text+" ", "  ") || strings.Contains(c.Text, " ,") {
			t.Errorf("%s: a word is missing from %q", question, text)
		}
	}
}

// checkScores wants the contributions to add up to each score that is printed last.
func checkScores(t *testing.T, why *explain.Explainer, result *pengine.Result) {
	type pair struct{ resource, node string }
	var pairs []pair
	printed := map[pair]model.Score{}
	for _, entry := range result.Log {
		if p := (pair{entry.Resource, entry.Node}); entry.Kind == pengine.AllocationScore {
			if _, again := printed[p]; !again {
				pairs = append(pairs, p)
			}
			printed[p] = entry.Score
		}
	}
	for _, p := range pairs {
		score, err := why.Score(p.resource, p.node)
		if err != nil || score == nil {
			t.Errorf("%s on %s: no score: %v", p.resource, p.node, err)
			continue
		}
		var sum model.Score
		for _, c := range score.Contributions {
			sum = sum.Add(c.Amount)
			if c.Kind == model.NoCause || c.Text == "" {
				t.Errorf("%s on %s: %s has no cause", p.resource, p.node, c.Amount)
			}
		}
		if want := printed[p].String(); sum.String() != want || score.Total.String() != want {
			t.Errorf("%s on %s: the sum is %s and the total %s, but %s is printed", p.resource, p.node, sum, score.Total, want)
		}
	}
}
