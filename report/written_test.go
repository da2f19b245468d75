package report_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

var tags = regexp.MustCompile(`<title>.*?</title>|<[^>]*>`)

// written returns the words of a page, without any script, between two pieces of markup.
func written(page, from, to string) string {
	_, part, _ := strings.Cut(page, from)
	part, _, _ = strings.Cut(part, to)
	return html.UnescapeString(strings.Join(strings.Fields(tags.ReplaceAllString(part, " ")), " "))
}

// wantWritten takes a text that begins with "!" for one that must not be there.
func wantWritten(t *testing.T, page, tone string, texts ...string) {
	t.Helper()
	words := written(page, "<main>", "</main>")
	if !strings.Contains(page, `class="answer `+tone+`"`) {
		t.Errorf("the answer is not %s: %s", tone, words)
	}
	for _, text := range texts {
		if text, unwanted := strings.CutPrefix(text, "!"); strings.Contains(words, text) == unwanted {
			t.Errorf("wrong about %q: %s", text, words)
		}
	}
}

const (
	sbd     = "primitive fence stonith:fence_sbd\n"
	onFirst = "primitive a Dummy op monitor interval=10s\nlocation la a 10: n1\n"
	// inLoop can start neither of its resources.
	inLoop = "primitive a Dummy\nprimitive b Dummy\ngroup g a b\norder back Mandatory: b a\n"
)

func TestStoryNeedsNoScript(t *testing.T) {
	fails, apart := []model.Event{model.NodeFail{Node: "n1"}}, []model.Event{model.Split{Sides: [][]string{{"n1"}, {"n2"}}}}
	for _, test := range []struct {
		name, config string
		events       []model.Event
		tone         string
		want         []string
	}{
		{"at rest", sbd + onFirst, nil, "calm", []string{"As the cluster stands Everything runs", "n1 online fence, a", "Assuming that the cluster was started"}},
		{"a failover", sbd + onFirst, fails, "busy", []string{"a moved n1 n2", "fencing n1 10 s + start a 1 s", "n1 online → fenced"}},
		{
			"a start that fails", sbd + onFirst + "primitive b Dummy\ngroup g a b\n", append(fails[:1:1], model.ResourceCannotStart{Resource: "a"}), "harmful",
			[]string{"a and b are lost", "b lost n1 nowhere", "a failed to start on n2", "!b will move"},
		},
		{
			"a remote node", sbd + "primitive far ocf:pacemaker:remote op monitor interval=10s\nprimitive a Dummy\nlocation la a 10: far\n",
			[]model.Event{model.NodeFail{Node: "far"}}, "harmful", []string{"a moved far n", "far online → fenced"},
		},
		{"no quorum", "node n3\n" + sbd + onFirst, append(fails[:1:1], model.NodeFail{Node: "n2"}), "harmful", []string{"Quorum is lost", "a lost"}},
		{
			"one failure after another", "node n3\n" + sbd + onFirst, append(fails[:1:1], model.Then{}, model.NodeStandby{Node: "n2"}), "busy",
			[]string{"If n1 fails, and then n2 goes into standby", "a moved n1 n3"},
		},
		{"no fence device", onFirst, fails, "harmful", []string{"n1 cannot be fenced, and a is not running", "!n1 is blocked", "Warnings"}},
		{
			"a device for the other node", "primitive f stonith:fence_xvm params pcmk_host_list=n2\n" + onFirst, fails, "harmful",
			[]string{"n1 cannot be fenced", "a lost n1 n1 (in doubt)", "What the cluster wants to do, and cannot"},
		},
		{
			"many bans", "node n3\nnode n4\n" + sbd + "primitive a Dummy\nlocation b2 a -inf: n2\nlocation b3 a -inf: n3\nlocation b4 a -inf: n4\n", fails, "harmful",
			[]string{"location b2 bans a from n2, location b3 bans a from n3, location b4 bans a from n4", "!other reasons"},
		},
		{
			"a clone that follows an address", "node n3\n" + sbd + onFirst + "primitive p Dummy\nclone c p\ncolocation k inf: c a\n", fails, "busy",
			[]string{"instances of p are not running because"},
		},
		{"a loop", sbd + inLoop, nil, "harmful", []string{"The cluster never settles", "wait for each other"}},
		{"a race", sbd + onFirst, apart, "harmful", []string{
			"The sides race to fence each other, and a is left to chance.", "n1 online → left to chance", "n1 would fence n2 without delay", "n2 would fence n1 without delay",
		}},
		{
			"a delay", "primitive f stonith:fence_xvm params pcmk_delay_base=n2:9\n" + onFirst, apart, "busy",
			[]string{"n1 quorum is fenced", "n1 would fence n2 after 9 s, too late", "n2 fences n1 without delay", "n2 quorum survives"},
		},
		{"no fencing", "property stonith-enabled=false\n" + onFirst, apart, "harmful", []string{"a runs twice", "Nobody fences"}},
		{"a resource that fails", sbd + onFirst, []model.Event{model.ResourceFail{Resource: "a"}}, "busy", []string{"a restarts", "!asyncmon"}},
		{"all of them", sbd + onFirst + "primitive b Dummy\ngroup g fence a b\n", fails, "busy", []string{"n1 is fenced, and all 3 resources move."}},
	} {
		t.Run(test.name, func(t *testing.T) {
			wantWritten(t, pageOf(t, read(t, test.config), test.events...), test.tone, test.want...)
		})
	}
}

func TestPendingWorkComesFirst(t *testing.T) {
	about := simulate(t, started(t, read(t, "node n3\n"+sbd+onFirst)), model.NodeStandby{Node: "n1"}).Input
	wantWritten(t, pageOf(t, about), "busy", "a moved n1", "!First, whatever")
	wantWritten(t, pageOf(t, about, model.NodeMaintenance{Node: "n1"}), "busy", "about to do anyway: fence moves and a moves", "First, whatever the events", "a moved (n1 → n3)")
}

func TestBystandersAreNotBlamed(t *testing.T) {
	page := pageOf(t, synthetic(t, synth.Spec{Shape: synth.Stacks, Nodes: 8, Resources: 200}), model.NodeFail{Node: "node01"})
	counts := regexp.MustCompile(`\b\d+ (more|resources|others)`).FindAllString(written(page, `<section class="answer`, "</section>"), -1)
	if len(counts) != 1 {
		t.Errorf("the heading counts %q", counts)
	}
	if blame := regexp.MustCompile(`"[^"]* runs on [^"]* because node01 left[^"]*"`).FindString(page); blame != "" {
		t.Errorf("the page says %s", blame)
	}
}

func TestSweepNeedsNoScript(t *testing.T) {
	for _, test := range []struct {
		name, config string
		options      whatif.SweepOptions
		tone         string
		want         []string
	}{
		{"survived", sbd + onFirst, whatif.SweepOptions{}, "calm", []string{"None of 2 failures loses", "n1 fails survived", "pacesim simulate FILE --node-fail n1 --settle", "fencing n1 10 s"}},
		{"a part", sbd + onFirst, whatif.SweepOptions{Shard: 1, Shards: 2}, "busy", []string{"only shard 1 of 2"}},
		{"a loop", sbd + inLoop + "primitive other Dummy\n", whatif.SweepOptions{}, "harmful", []string{"After 2 of 2 failures the cluster never settles"}},
		{"too slow", sbd + onFirst, whatif.SweepOptions{Within: 1}, "harmful", []string{"n1 fails not survived too slow"}},
		{"a race", sbd + onFirst, whatif.SweepOptions{Splits: true}, "harmful", []string{"a is left to chance because", "n1 would fence n2"}},
		{"no fencing", "property stonith-enabled=false\n" + onFirst, whatif.SweepOptions{Splits: true}, "harmful", []string{"a runs twice because"}},
		{
			"given events", sbd + onFirst + "location lb a -inf: n2\n", whatif.SweepOptions{Given: []model.Event{model.NodeStandby{Node: "n1"}}}, "harmful",
			[]string{"If n1 goes into standby, which", "The given events lose a", "the given events happen not survived"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			wantWritten(t, sweepPageOf(t, read(t, test.config), test.options), test.tone, test.want...)
		})
	}
}
