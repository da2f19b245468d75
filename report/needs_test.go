package report_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestNeeds(t *testing.T) {
	b := open(t, pageOf(t, parse(t, `
primitive east Dummy
primitive west Dummy
primitive either Dummy
order one-of Mandatory: [ east west ] either
primitive app Dummy
primitive db Dummy
order stops-first Mandatory: app:stop db:stop
primitive first Dummy
primitive second Dummy
group apart first second meta collocated=false
primitive hanger Dummy
colocation in-vain inf: hanger apart
`)))
	b.click(".tabs button", "Constraints")
	for id, want := range map[string]struct{ direct, lit []string }{
		"either": {direct: []string{"one of east and west either must start after it (one-of)"}},
		"db":     {},
		"second": {[]string{"first second must start after it"}, []string{"first"}},
		"hanger": {},
	} {
		b.search(id + kb.Enter)
		b.wantExactly("#panel h2", id)
		b.wantExactly("#panel .need", want.direct...)
		b.wantExactly(`.row[data-role="needs"]:not(.head) .name`, want.lit...)
	}
}

func TestEachForceLooksDifferent(t *testing.T) {
	b := open(t, pageOf(t, parse(t, `
primitive east Dummy
primitive west Dummy
primitive app Dummy
primitive db Dummy
primitive ip Dummy
primitive cache Dummy
primitive rival Dummy
order one-of Mandatory: [ east west ] app
order stops-first Mandatory: app:stop db:stop
colocation with inf: app ip
colocation near 5: app cache
colocation apart -inf: rival app
`)))
	b.click(".tabs button", "Constraints")
	b.want(".legend", "keeps away from", "needs one of", "only waits for", "prefers")
	for _, place := range []string{".legend", ".canvas"} {
		looks := evaluate[[]string](b, `[...new Set([...document.querySelectorAll(%s)].map((e) => getComputedStyle(e)).map((s) => s.strokeDasharray + s.stroke))]`, place+" .edge")
		if len(looks) != 5 {
			t.Errorf("the five forces have these looks in %s: %q", place, looks)
		}
	}
}

func TestStuckActionNamesWhatItWaitsFor(t *testing.T) {
	for _, test := range []struct{ config, action, awaited string }{
		{inLoop, "start a", "start b"},
		{inLoop, "start b", "start a"},
		{
			"primitive x Dummy meta target-role=Stopped\nprimitive y Dummy meta target-role=Stopped\nprimitive a Dummy\norder o Mandatory: [ x y ] a\n",
			"start a", "start x",
		},
	} {
		b := open(t, pageOf(t, parse(t, test.config)))
		b.click(".tabs button", "Transition")
		b.click(`.action[aria-label^="`+test.action+`"]`, "")
		b.want("#panel .awaited", test.awaited)
	}
}
