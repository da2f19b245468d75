package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

func TestEnterOpensAnyMatch(t *testing.T) {
	b := openShop(t)
	b.press("/")
	for _, match := range [][2]string{{"analytics", "analytics"}, {"db", "db"}, {"nginx", "shop-web"}, {"back office", "analytics"}, {"gam", "gamma"}} {
		b.press(match[0] + kb.Enter)
		b.wantExactly("#panel h2", match[1])
		b.press(kb.Escape + "/")
	}

	b = open(t, sweepPageOf(t, shop(t), whatif.SweepOptions{Nodes: 2}))
	b.search("dash" + kb.Enter)
	b.wantExactly("#panel h2", "dashboard")
	b.search("alpha fails" + kb.Enter)
	b.want("#panel", "If alpha fails", "Free memory", "Longest outage shop-web", "--node-fail alpha --settle")
	// Without quorum, free room would belie the causes.
	b.search("alpha and gamma" + kb.Enter)
	b.wantExactly("#panel dt", "Quorum")
}

func TestMoreKeepsTheFocus(t *testing.T) {
	cluster := synthetic(t, synth.Spec{Shape: synth.Stacks, Nodes: 10, Resources: 200})
	pages := map[string][]string{
		pageOf(t, cluster, model.NodeFail{Node: "node01"}, model.NodeFail{Node: "node02"}, model.NodeStandby{Node: "node03"}): {"Outcome", "Placement", "Constraints", "Transition"},
		sweepPageOf(t, cluster, whatif.SweepOptions{Nodes: 2}):                                                                {"Matrix", "Table"},
	}
	for page, names := range pages {
		b := open(t, page)
		for _, name := range names {
			b.click(".tabs button", name)
			const toLast = `[...document.querySelectorAll("#view .more")].filter((e) => e.offsetParent).slice(-1).map((e) => e.focus()).length`
			if evaluate[int](b, toLast) == 0 {
				t.Errorf("%s folds nothing", name)
			}
			b.press(kb.Enter)
			if !evaluate[bool](b, `document.activeElement.matches("#view *") && !!document.activeElement.offsetParent`) {
				t.Errorf("in %s, the focus is lost", name)
			}
		}
	}
}

func TestAddressKeepsTheTab(t *testing.T) {
	const selected = `.tabs [aria-selected="true"]`
	b := openShop(t)
	b.click(".tabs button", "Constraints")
	b.do(chromedp.Reload())
	b.want(selected, "Constraints")
	evaluate[string](b, `location.hash = "#transition"`)
	b.do(chromedp.WaitVisible(chromedp.CSS(".chart")))
	b.want(selected, "Transition")
}

func TestLongNamesOnAPhone(t *testing.T) {
	const first, second = "production-database-01.example.com", "production-database-02.example.com"
	text := "node " + first + "\nnode " + second + "\n" + sbd + "primitive a_resource_with_a_name_that_takes_two_lines_in_the_panel Dummy\n"
	for i := range 12 {
		text += fmt.Sprintf("primitive p%d Dummy\norder o%d Mandatory: p%d a_resource_with_a_name_that_takes_two_lines_in_the_panel\n", i, i, i)
	}
	b := open(t, pageOf(t, clusterOf(t, text), model.NodeStandby{Node: first}))
	b.do(chromedp.EmulateViewport(390, 800))
	b.click(".tabs button", "Transition")
	lanes := b.texts(".lanes div")
	if len(lanes) != 2 || !strings.Contains(lanes[0], "01") || !strings.Contains(lanes[1], "02") {
		t.Errorf("the lanes are %q", lanes)
	}
	if evaluate[bool](b, `[...document.querySelectorAll(".lanes div")].some((e) => e.scrollHeight > e.clientHeight)`) {
		t.Error("the name of a lane is cut")
	}

	b.search("a_resource" + kb.Enter)
	evaluate[bool](b, `[...document.querySelectorAll("#panel button")].at(-1).focus(), true`)
	for range 20 {
		b.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
		const covered = `document.activeElement.matches("#panel section *") &&
			document.activeElement.getBoundingClientRect().top < document.querySelector("#panel header").getBoundingClientRect().bottom`
		if evaluate[bool](b, covered) {
			t.Fatalf("the header covers %q", b.texts(":focus"))
		}
	}
}

func TestPrintHasEveryRow(t *testing.T) {
	cluster, event := synthetic(t, synth.Spec{Shape: synth.VMs, Nodes: 4, Resources: 200}), model.NodeFail{Node: "node01"}
	b := open(t, pageOf(t, cluster, event))
	b.click(".tabs button", "Constraints")
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"}); err != nil {
		t.Fatal(err)
	}
	printed := evaluate[[]string](b, `[...document.querySelectorAll(".changes tbody th")].filter((e) => e.offsetParent).map((e) => e.innerText)`)
	for _, e := range settle(t, cluster, event).Effects {
		if !slices.Contains(printed, e.Resource) {
			t.Fatalf("%s is not among %q", e.Resource, printed)
		}
	}
}
