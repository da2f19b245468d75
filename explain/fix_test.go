package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// TestFixesKeepTheirPromise settles each fixed cluster afresh, and holds the
// outcome against both the question and the words of the promise.
func TestFixesKeepTheirPromise(t *testing.T) {
	promises := map[string]int{}
	forSeeds(t, 20, func(t *testing.T, c randomcluster.Case) {
		result := simulate(t, c.Cluster, c.Events...)
		why, status := explainer(t, result), result.Trace.Status()
		settle := func(cluster *model.Cluster) *whatif.Settlement {
			s, err := whatif.Settle(t.Context(), cluster, nil, pengine.WithTime(result.Time))
			if err != nil {
				t.Fatal(err)
			}
			return s
		}
		unfixed := settle(result.Input)
		check := func(a *explain.Answer, err error) {
			if err != nil {
				t.Fatal(err)
			}
			fix, err := why.Fix(t.Context(), a)
			if err != nil {
				t.Fatal(err)
			}
			if fix != nil {
				promises[strings.Fields(fix.Effect)[0]]++
				if fixed := settle(fix.Cluster); !fixed.Settled || !kept(a, fix, unfixed, fixed) {
					t.Errorf("%s\n%+v does not keep its promise", a.Summary, *fix)
				}
			}
		}
		for i, r := range status.Resources {
			node := status.Nodes[i%len(status.Nodes)].Name
			check(why.Resource(r.ID))
			check(why.Placement(r.ID, node))
			if r.Promotable {
				check(why.Promotion(r.ID, ""))
				check(why.Promotion(r.ID, node))
			}
		}
		for _, n := range status.Nodes {
			check(why.Node(n.Name))
		}
	})
	for _, verb := range []string{"starts", "puts", "lets"} {
		if promises[verb] == 0 {
			t.Errorf("no fix that %s anything was tried: %v", verb, promises)
		}
	}
	t.Log(promises)
}

func kept(a *explain.Answer, fix *explain.Fix, unfixed, fixed *whatif.Settlement) bool {
	gain := func(id string, test func(*pengine.ResourceStatus) bool) int {
		return tally(fixed.After, id, test) - tally(unfixed.After, id, test)
	}
	runs := func(r *pengine.ResourceStatus) bool { return r.Active && !r.Failed }
	if slices.ContainsFunc(fix.Starts, func(id string) bool { return gain(id, runs) <= 0 }) ||
		slices.ContainsFunc(fix.Stops, func(id string) bool { return gain(id, runs) >= 0 }) {
		return false
	}
	there := func(r *pengine.ResourceStatus) bool {
		if !runs(r) || a.Node == "" || r.Node == a.Node {
			return runs(r)
		}
		launcher := fixed.After.Node(r.Node).Launcher
		return launcher != "" && fixed.After.Resource(launcher).Node == a.Node
	}
	if n := fixed.After.Node(a.Node); a.Resource == "" && a.State == explain.Blocked {
		return !n.Unclean
	} else if a.Resource == "" {
		return n.Online && !n.Standby && !n.Maintenance && (a.State != explain.Idle || len(n.Resources) > 0)
	}
	switch strings.Fields(fix.Effect)[0] {
	case "promotes":
		return tally(fixed.After, a.Resource, func(r *pengine.ResourceStatus) bool { return there(r) && r.Role == model.Promoted }) > 0
	case "leaves":
		return disturbances(fixed, a) == 0
	case "spares":
		return disturbances(fixed, a) < disturbances(unfixed, a)
	case "starts", "keeps":
		return gain(a.Resource, runs) > 0
	}
	return tally(fixed.After, a.Resource, func(r *pengine.ResourceStatus) bool { return there(r) && r.Managed }) > 0
}

// tally counts the primitives at or below a configured ID that pass a test.
func tally(s *pengine.Snapshot, id string, test func(*pengine.ResourceStatus) bool) (n int) {
	for top := range s.All() {
		if top.ConfigID != id {
			continue
		}
		for r := range (&pengine.Snapshot{Resources: []pengine.ResourceStatus{*top}}).All() {
			if node := s.Node(r.Node); r.Kind == pengine.Primitive && !r.Removed && (node == nil || node.Online) && test(r) {
				n++
			}
		}
	}
	return n
}

func disturbances(s *whatif.Settlement, a *explain.Answer) (n int) {
	for _, transition := range s.Transitions {
		for _, c := range transition.Changes {
			if c.From != "" && (a.Node == "" || c.From == a.Node) {
				n += tally(s.Before, a.Resource, func(r *pengine.ResourceStatus) bool { return r.ID == c.Resource })
			}
		}
	}
	return n
}
