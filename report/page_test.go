package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

func openShop(t *testing.T) *tab {
	t.Helper()
	return open(t, pageOf(t, shop(t), model.NodeFail{Node: "alpha"}))
}

func (b *tab) wantExactly(selector string, want ...string) {
	b.Helper()
	if diff := cmp.Diff(append([]string{}, want...), b.texts(selector)); diff != "" {
		b.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

func (b *tab) search(text string) {
	b.Helper()
	b.do(chromedp.Blur(chromedp.CSS("#search")))
	b.press("/" + text)
}

var tabs = []string{"Outcome", "Placement", "Constraints", "Transition"}

func TestStoppedResourceOpensItsCause(t *testing.T) {
	b := openShop(t)
	b.want("h1", "analytics and dashboard are lost")
	b.click(".tabs button", "Placement")
	b.click(".idle .chip", "dashboard")
	b.want("#panel .verdict", "dashboard", "memory")
	b.want("#panel .reasons", "dashboard-with-analytics")
	b.want("#panel .score", "alpha is not available")

	b.click(".card .chip", "shop-fs")
	b.want("#panel .facts", "Before alpha", "After beta")
	b.want("#panel .score", "shop-on-alpha", "+200")
}

func TestPlacement(t *testing.T) {
	b := openShop(t)
	b.click(".tabs button", "Placement")
	b.wantExactly(".card header", "alpha online → fenced", "beta online", "gamma online")
	b.wantExactly(".card:nth-child(2) .band",
		"Before 5 analytics lost dashboard lost db fence cache",
		"After 7 db promoted shop-fs from alpha shop-ip from alpha shop-web from alpha db-ip from alpha fence cache")
	b.wantExactly(".card:nth-child(2) .meter", "cpu 10 of 16", "memory 64 → 48 of 64")
}

func TestAnswerGivesEachCauseOnce(t *testing.T) {
	cluster := synthetic(t, synth.Spec{Shape: synth.Stacks, Nodes: 4, Resources: 100})
	b := open(t, pageOf(t, cluster, model.NodeFail{Node: "node01"}))
	b.want(".details", "Because node01 left the cluster unexpectedly: node01 is fenced", "are promoted.")
	b.click(".details button", "Details")
	b.want("#panel .verdict", "node01")
}

func TestFindings(t *testing.T) {
	b := open(t, pageOf(t, parse(t, "primitive a Dummy meta resource-stickyness=5\n")))
	b.click(".finding summary", "stickyness")
	b.want(".finding[open]", "To mend it", "resource-stickiness")
}

func TestSelectionLightsUpDependencies(t *testing.T) {
	b := openShop(t)
	b.click(".tabs button", "Constraints")
	b.click(".row", "shop-ip")
	// The database is three links away, and no constraint names it with shop-ip.
	b.wantExactly(`.row[data-role="needs"] .name`, "db-clone", "db", "shop-fs", "db-ip")
	b.wantExactly(`.row[data-role="neededBy"] .name`, "shop-web")
	b.want(".relation", "needed by shop-ip")

	b.click(".row", "db-clone")
	b.want(`.row[data-role="neededBy"] .name`, "shop-web", "dashboard")
	b.wantExactly(`.row[data-role="apart"] .name`, "cache", "search")
}

func TestTransition(t *testing.T) {
	b := openShop(t)
	b.click(".tabs button", "Transition")
	b.want(".legend", "Critical path: shop-web is back after "+settle(t, shop(t), model.NodeFail{Node: "alpha"}).Longest().Outage.String())
	b.wantExactly(".action.critical .name", "alpha", "db:1", "db-ip", "shop-fs", "shop-ip", "shop-web")
	b.wantExactly(".action.pseudo")
	b.click(".action", "promote")
	b.want("#panel", "Timeout 1 min 30 s", "Waits for", "fence alpha", "Holds up", "start db-ip")
	b.click(".toggle", "Pseudo-actions")
	b.want(".action.pseudo", "running shop")
}

func TestFailedActionEndsTheTransition(t *testing.T) {
	cluster := parse(t, "primitive a Dummy\nprimitive b Dummy\ngroup g a b\nlocation l g 10: n1\n")
	b := open(t, singlePageOf(t, cluster, model.NodeStandby{Node: "n1"}, model.ResourceCannotStart{Resource: "a"}))
	b.want(".answer", "the start of a fails on n2", "aborts the transition")
	b.click(".tabs button", "Transition")
	b.wantExactly(".action.halted", "start fails a", "start never runs b")
}

func TestSearchFiltersEveryView(t *testing.T) {
	b := openShop(t)
	b.search("nginx")
	b.wantExactly(".changes tbody tr:not(.folded) th", "shop-web")
	b.click(".tabs button", "Placement")
	b.search("CACHE")
	b.wantExactly(".card .chip", "cache", "cache")
	b.search("fence")
	b.click(".tabs button", "Constraints")
	b.wantExactly(".box, .view .chip", "fence")
	b.search("db-ip")
	b.wantExactly(".found .name", "db-ip")
	b.click(".tabs button", "Transition")
	b.wantExactly(".action .name", "db-ip")

	b.search("absent")
	for _, name := range tabs {
		b.click(".tabs button", name)
		b.wantExactly(".empty", "Nothing here matches “absent”.")
	}
}

func TestKeyboard(t *testing.T) {
	b := openShop(t)
	b.search("db-ip" + kb.Enter)
	b.want("#panel:focus h2", "db-ip")
	b.press(kb.Escape)
	b.wantExactly("#panel:not([hidden])")

	for range 20 {
		if len(b.texts(".tabs :focus")) == 0 {
			b.press(kb.Tab)
		}
	}
	b.press(kb.ArrowLeft + kb.Tab + kb.Tab + kb.Tab + kb.Tab + kb.Enter)
	b.want("#panel h2", "start db-ip")
	b.press(kb.Escape)
	b.want(".action:focus", "db-ip")
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `</script><!--<img src=x onerror="console.log(1)">&amp;`
	dummy := model.OCF("pacemaker", "Dummy")
	cluster := started(t, &model.Cluster{
		Options: model.Set(model.Pair("stonith-enabled", "false")),
		Nodes:   []model.Node{{Name: "n" + markup}, {Name: "__proto__"}},
		Resources: []model.Resource{
			&model.Primitive{ID: "r" + markup, Agent: dummy, Description: "d" + markup},
			&model.Primitive{ID: "constructor", Agent: dummy},
		},
		Constraints: []model.Constraint{
			&model.Location{ID: "l" + markup, Resource: "r" + markup, Node: "n" + markup, Score: 10},
			&model.Colocation{ID: "c" + markup, Resource: "constructor", With: "r" + markup, Score: model.Infinity},
		},
	})
	b := open(t, pageOf(t, cluster, model.NodeStandby{Node: "n" + markup}))
	b.want(".question", "If n"+markup)
	for _, name := range slices.Backward(tabs) {
		b.click(".tabs button", name)
		b.want("#view", "r"+markup)
	}
	b.click(".changes .link", "r"+markup)
	b.want("#panel", "r"+markup, "d"+markup, "c"+markup, "n"+markup)
	b.wantExactly("img")

	b = open(t, sweepPageOf(t, cluster, whatif.SweepOptions{}))
	b.click(".tabs button", "Table")
	b.want(".failures", "n"+markup+" fails", "r"+markup)
	b.click(".tabs button", "Matrix")
	b.click(".cell", "")
	b.want("#panel", "If n"+markup+" fails", "r"+markup)
	b.wantExactly("img")
}

func TestNarrowAndDark(t *testing.T) {
	b := openShop(t)
	const background = `getComputedStyle(document.body).backgroundColor`
	b.prefer("light")
	light := evaluate[string](b, background)
	b.prefer("dark")
	if evaluate[string](b, background) == light {
		t.Errorf("the dark page is %s too", light)
	}
	b.do(chromedp.EmulateViewport(360, 740))
	for _, name := range tabs {
		b.click(".tabs button", name)
		if width := evaluate[int](b, `document.documentElement.scrollWidth`); width > 360 {
			t.Errorf("%s is %d pixels wide", name, width)
		}
	}
}

func TestLargeClustersAreFoldedAndSearchable(t *testing.T) {
	for _, shape := range []synth.Shape{synth.VMs, synth.Stacks, synth.Chains} {
		t.Run(string(shape), func(t *testing.T) {
			cluster := synthetic(t, synth.Spec{Shape: shape, Nodes: 32, Resources: 1000, Cold: shape == synth.Stacks})
			var last string
			for r := range cluster.AllResources() {
				last = r.ResourceID()
			}
			b := open(t, pageOf(t, cluster, model.NodeFail{Node: "node01"}))
			for _, name := range tabs {
				b.click(".tabs button", name)
				if n := evaluate[int](b, `document.querySelectorAll(":not(.folded, .folded *)").length`); n > 4000 {
					t.Errorf("%s has %d elements", name, n)
				}
			}
			b.click(".tabs button", "Constraints")
			b.search(last + kb.Enter)
			b.want("#panel .verdict", last)
			b.want("#panel", "Score on each node")
			b.want(`.row[data-role="own"]`, last)
		})
	}
}

func TestSweepCellOpensItsCause(t *testing.T) {
	b := open(t, sweepPageOf(t, shop(t), whatif.SweepOptions{}))
	b.want("h1", "of 3 failures lose a service")
	b.click(`.cell[title="If alpha fails, analytics is lost"]`, "")
	b.want("#panel .verdict", "analytics is lost because", "memory")
	b.press(kb.Escape + kb.ArrowRight + kb.Enter)
	b.want("#panel .verdict", "dashboard is lost")

	b.search("shop-")
	b.wantExactly(".matrix thead th", "shop-fs", "shop-ip", "shop-web")
	if rows := b.texts(".matrix tbody th"); len(rows) != 1 || !strings.HasPrefix(rows[0], "alpha fails") {
		t.Errorf("the failures that affect the shop are %q", rows)
	}
}
