package colocation_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// The scores that TestApply and TestMergeDependent want are those that
// crm_simulate -s prints for the same constraints.

const inf = model.Infinity

type scores = []model.Score

// cluster is online nodes, and primitives that are allowed on all of them.
type cluster struct {
	nodes     []*sched.Node
	resources []*sched.Resource
}

func newCluster(nodes int) *cluster {
	c := new(cluster)
	for i := range nodes {
		name := fmt.Sprint("n", i+1)
		c.nodes = append(c.nodes, &sched.Node{ID: sched.NodeID(i), Name: name, Flags: sched.Online, Attributes: sched.Settings{model.Pair("#uname", name)}})
	}
	return c
}

// primitive adds a resource with scores for the first nodes, and zero for the rest.
func (c *cluster) primitive(name string, first ...model.Score) *sched.Resource {
	r := &sched.Resource{ID: sched.ResourceID(len(c.resources)), Name: name, Flags: sched.Managed}
	for i, n := range c.nodes {
		r.Allowed.Set(n, 0, sched.Cause{})
		if i < len(first) {
			r.Allowed.Set(n, first[i], sched.Cause{})
		}
	}
	c.resources = append(c.resources, r)
	return r
}

func (c *cluster) graph(ctx context.Context, colocations ...colocation.Colocation) *colocation.Graph {
	g := colocation.NewGraph(ctx, c.nodes, len(c.resources))
	for _, each := range colocations {
		g.Add(each)
	}
	g.Seal()
	return g
}

func with(dependent, primary *sched.Resource, score model.Score) colocation.Colocation {
	return colocation.Colocation{
		ID: dependent.Name + "-with-" + primary.Name, Dependent: dependent, Primary: primary, Score: score, Influence: true, Explicit: true,
	}
}

func assign(r *sched.Resource, n *sched.Node) { r.Assigned, r.Flags = n, r.Flags|sched.Decided }

func TestApply(t *testing.T) {
	for _, test := range []struct {
		name        string
		score       model.Score
		attribute   string
		primaryRuns bool // on n1
		own, want   scores
	}{
		{"together", inf, "", true, scores{10}, scores{10, -inf, -inf}},
		{"apart", -inf, "", true, scores{10}, scores{-inf, 0, 0}},
		{"rather together", 50, "", true, scores{10}, scores{60, 0, 0}},
		{"rather apart", -50, "", true, scores{10}, scores{-40, 0, 0}},
		{"a wish that would leave no node is dropped", -50, "", true, scores{0, -inf, -inf}, scores{0, -inf, -inf}},
		{"at one site", inf, "site", true, nil, scores{0, 0, -inf}},
		{"together with what is stopped", inf, "", false, nil, scores{-inf, -inf, -inf}},
		{"apart from what is stopped", -inf, "", false, nil, scores{0, 0, 0}},
		{"rather with what is stopped", 50, "", false, nil, scores{0, 0, 0}},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newCluster(3)
			for i, site := range []string{"a", "a", "b"} {
				c.nodes[i].Attributes.Set("site", site)
			}
			primary, dependent := c.primitive("p"), c.primitive("d", test.own...)
			assign(primary, nil)
			if test.primaryRuns {
				assign(primary, c.nodes[0])
			}
			link := with(dependent, primary, test.score)
			link.Attribute = test.attribute
			g := c.graph(t.Context(), link)
			g.Apply(dependent, g.Primaries(dependent)[0], nil)
			if got := dependent.Allowed.Scores(); !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestApplyOfACollective(t *testing.T) {
	// The collective has a child on n1, a child on n2, and one that cannot run.
	for _, test := range []struct {
		name  string
		kind  sched.Kind
		score model.Score
		want  scores
	}{
		{"with any instance of a clone", sched.Clone, inf, scores{0, 0, -inf}},
		{"apart from every instance", sched.Clone, -inf, scores{-inf, -inf, 0}},
		{"a must needs the last member of a group", sched.Group, inf, scores{-inf, -inf, -inf}},
		{"a wish follows the first", sched.Group, 50, scores{50, 0, 0}},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newCluster(3)
			dependent, collective := c.primitive("d"), c.primitive("p")
			collective.Kind, collective.Flags = test.kind, sched.Managed|sched.Colocated|sched.Decided
			for _, n := range []*sched.Node{c.nodes[0], c.nodes[1], nil} {
				child := c.primitive("child")
				assign(child, n)
				child.Parent, collective.Children = collective, append(collective.Children, child)
			}
			g := c.graph(t.Context(), with(dependent, collective, test.score))
			g.Apply(dependent, g.All()[0], nil)
			if !slices.Equal(dependent.Allowed.Scores(), test.want) {
				t.Errorf("got %v, want %v", dependent.Allowed.Scores(), test.want)
			}
		})
	}
}

func TestApplyHeedsThePrimarysRole(t *testing.T) {
	for role, want := range map[sched.Role]scores{sched.Promoted: {50, 0}, sched.Unpromoted: {0, 0}} {
		c := newCluster(2)
		primary, dependent := c.primitive("p"), c.primitive("d")
		assign(primary, c.nodes[0])
		primary.NextRole = role
		link := with(dependent, primary, 50)
		link.PrimaryRole = sched.Promoted
		g := c.graph(t.Context(), link)
		g.Apply(dependent, g.All()[0], nil)
		if !slices.Equal(dependent.Allowed.Scores(), want) {
			t.Errorf("with a primary that is %s: got %v, want %v", role.Name(), dependent.Allowed.Scores(), want)
		}
	}
}

func TestMergeDependent(t *testing.T) {
	for _, test := range []struct {
		name string
		// chain has the scores of the colocations that lead from the primary to the
		// last dependent, whose own scores are last.
		chain, last, want scores
	}{
		{"mandatory passes all on", scores{inf}, scores{0, 100}, scores{0, 100, 0}},
		{"finite passes a share", scores{inf / 2}, scores{0, 100}, scores{0, 50, 0}},
		{"a share never rounds to nothing", scores{1}, scores{0, 100}, scores{0, 1, 0}},
		{"negative repels", scores{-inf}, scores{0, 100}, scores{0, -100, 0}},
		{"shares multiply", scores{inf / 2, inf / 2}, scores{0, 100}, scores{0, 25, 0}},
		{"bans pass too", scores{inf}, scores{0, -inf}, scores{0, -inf, 0}},
		{"unless they leave no node", scores{inf}, scores{-inf, -inf, -inf}, scores{0, 0, 0}},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newCluster(3)
			primary := c.primitive("p")
			var links []colocation.Colocation
			for i, score := range test.chain {
				var own scores
				if i == len(test.chain)-1 {
					own = test.last
				}
				previous := c.resources[i]
				links = append(links, with(c.primitive(fmt.Sprint("d", i), own...), previous, score))
			}
			g := c.graph(t.Context(), links...)
			g.MergeDependent(&primary.Allowed, primary, g.Dependents(primary)[0], 0)
			if got := primary.Allowed.Scores(); !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestLists(t *testing.T) {
	c := newCluster(1)
	web, ip, cache, log := c.primitive("web"), c.primitive("ip"), c.primitive("cache"), c.primitive("log")
	ip.Priority = 10
	g := c.graph(t.Context(), with(web, cache, 5), with(web, log, 0), with(web, ip, inf))
	var ids []string
	for _, each := range g.Primaries(web) {
		ids = append(ids, each.ID)
	}
	if want := []string{"web-with-ip", "web-with-cache"}; !slices.Equal(ids, want) {
		t.Errorf("primaries are %v, want %v: by priority, without the one that has no score", ids, want)
	}
	if got := g.AppendCompanions(nil, web); len(got) != 1 || got[0] != ip {
		t.Errorf("web has %d companions, want only ip", len(got))
	}
}

func TestMergeStopsWhenCancelled(t *testing.T) {
	// Among 40 resources that all attract each other there are 2^38 paths.
	c := newCluster(2)
	var links []colocation.Colocation
	for i := range 40 {
		r := c.primitive(fmt.Sprint("r", i))
		for _, earlier := range c.resources[:i] {
			links = append(links, with(r, earlier, 10))
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g, first := c.graph(ctx, links...), c.resources[0]
	for _, each := range g.Dependents(first) {
		g.MergeDependent(&first.Allowed, first, each, 0)
	}
	if !errors.Is(g.Err(), context.Canceled) {
		t.Errorf("got %v", g.Err())
	}
}

// BenchmarkMergeDependent folds a chain of 100 resources on 32 nodes.
func BenchmarkMergeDependent(b *testing.B) {
	c := newCluster(32)
	first := c.primitive("r0")
	var links []colocation.Colocation
	for i := range 99 {
		links = append(links, with(c.primitive(fmt.Sprint("r", i+1), model.Score(i)), c.resources[i], inf))
	}
	g := c.graph(b.Context(), links...)
	b.ReportAllocs()
	for b.Loop() {
		table := first.Allowed.Share()
		g.MergeDependent(&table, first, g.Dependents(first)[0], 0)
	}
}
