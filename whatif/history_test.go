package whatif_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// bundle saves the inputs of a cluster, a minute apart, as its scheduler would.
type bundle struct {
	*testing.T
	folder  string
	cluster *model.Cluster
	clock   int64
	undated bool
}

func newBundle(t *testing.T) *bundle {
	return &bundle{T: t, folder: t.TempDir(), cluster: runningShop(t), clock: 1_750_000_000}
}

func (b *bundle) write(name string, data []byte) {
	b.Helper()
	path := filepath.Join(b.folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		b.Fatal(err)
	}
}

// save records the input that follows events under each of some names, and runs it.
func (b *bundle) save(names string, events ...model.Event) {
	b.Helper()
	b.clock += 60
	result, err := pengine.Simulate(b.cluster, append(events, model.SetTime{Time: time.Unix(b.clock, 0)})...)
	if err != nil {
		b.Fatal(err)
	}
	input := *result.Input
	input.Status = new(*input.Status)
	if b.undated {
		input.Status.Time = 0
	}
	var xml bytes.Buffer
	if err := cib.Write(&xml, &input); err != nil {
		b.Fatal(err)
	}
	for name := range strings.FieldsSeq(names) {
		b.write(name, xml.Bytes())
	}
	b.cluster = result.Cluster
}

func (b *bundle) story(options whatif.HistoryOptions) (*whatif.Timeline, []string) {
	b.Helper()
	timeline, err := whatif.History(b.Context(), b.folder, options)
	if err != nil {
		b.Fatal(err)
	}
	var lines []string
	for _, entry := range timeline.Entries {
		var news []string
		for _, observation := range entry.Observations {
			news = append(news, observation.Text)
		}
		lines = append(lines, fmt.Sprintf("%s %v %q %v", filepath.Base(entry.File), entry.Edits, news, entry.Decisions))
	}
	return timeline, lines
}

// badNight has numbers that wrap, a coordinator that changes, and a copy.
func badNight(t *testing.T, undated bool) *bundle {
	b := newBundle(t)
	b.undated = undated
	b.save("n3/pe-input-3998")
	b.save("n3/pe-input-3999", model.ResourceFail{Resource: "app"})
	b.save("n3/pe-input-0", model.ResourceCleanup{})
	b.save("n3/pe-warn-7", model.NodeFail{Node: "n2"})
	b.save("n1/pe-input-10", model.ResourceDisable{Resource: "site"})
	return b
}

func TestHistory(t *testing.T) {
	want := []string{
		`pe-input-3999 [] ["monitor of app on n1 failed with exit code 1"] [Recover app (n1)]`,
		`pe-warn-7 [] ["n2 is lost"] [Fence (reboot) n2 Move cron (n2 -> n1)]`,
		`pe-input-10 [group site changed] ["n2 is offline"] [Stop ip (n1) Stop app (n1)]`,
	}
	for _, undated := range []bool{false, true} {
		b := badNight(t, undated)
		b.write("n1/pe-input.last", []byte("11"))
		b.write("n1/pe-error-1.bz2", []byte("BZh91AY&SY"))
		timeline, got := b.story(whatif.HistoryOptions{})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("undated %v:\n%s", undated, diff)
		}
		if timeline.Inputs != 5 || len(timeline.Unreadable) != 1 || timeline.Entries[0].Undated != undated {
			t.Errorf("undated %v: got %+v", undated, timeline)
		}
	}
}

func TestHistoryOptions(t *testing.T) {
	b := badNight(t, false)
	b.save("n1/pe-input-11 copy/pe-input-11", model.Quorum{}, model.TicketGrant{Ticket: "east"})

	_, all := b.story(whatif.HistoryOptions{All: true})
	if len(all) != 6 || !strings.Contains(all[2], "the failures of app on n1 are cleared") ||
		!strings.Contains(all[5], `"the cluster has no quorum" "ticket east is granted"`) {
		t.Errorf("all: got\n%s", strings.Join(all, "\n"))
	}
	for resource, want := range map[string]string{"site": "Recover app (n1)]", "ip": "[Stop ip (n1)]", "cron": "[Fence (reboot) n2 Move cron (n2 -> n1)]"} {
		if _, got := b.story(whatif.HistoryOptions{Resource: resource}); !strings.HasSuffix(got[0], want) {
			t.Errorf("%s: got %s, want %s", resource, got[0], want)
		}
	}
	if _, err := whatif.History(t.Context(), b.folder, whatif.HistoryOptions{Resource: "corn"}); err == nil || !strings.Contains(err.Error(), `did you mean "cron"`) {
		t.Errorf("an unknown resource: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := whatif.History(ctx, b.folder, whatif.HistoryOptions{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	cancel()
}

func TestHistoryTellsOfABlockedChangeOnce(t *testing.T) {
	b := newBundle(t)
	b.save("pe-input-1", model.NodeFail{Node: "n1"}, model.NodeFail{Node: "n2"}, model.Quorum{})
	b.save("pe-input-2")
	if _, got := b.story(whatif.HistoryOptions{Resource: "cron"}); len(got) != 1 || !strings.Contains(got[0], "(blocked)") {
		t.Errorf("got %v", got)
	}
}

func TestHistoryHidesPasswords(t *testing.T) {
	b := newBundle(t)
	b.save("pe-input-1")
	status := b.cluster.Status
	b.cluster = shopWith(t, "hunter2", "swordfish")
	b.cluster.Status = status
	b.save("pe-input-2")
	for _, show := range []bool{false, true} {
		timeline, _ := b.story(whatif.HistoryOptions{ShowValues: show})
		data, err := json.Marshal(timeline)
		if text := string(data); err != nil || !strings.Contains(text, "params.password") || strings.Contains(text, "hunter2") != show || strings.Contains(text, "swordfish") != show {
			t.Errorf("with ShowValues %v: %s (%v)", show, text, err)
		}
	}
}

func TestHistoryOfNothing(t *testing.T) {
	b := newBundle(t)
	b.write("bad/pe-input-1", []byte("<cib"))
	b.write("empty/notes", nil)
	for name, want := range map[string]string{"bad": "none of the 1 inputs", "empty": "has no pe-input", "empty/notes": "not a folder", "none": "none: "} {
		if _, err := whatif.History(t.Context(), filepath.Join(b.folder, name), whatif.HistoryOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}
