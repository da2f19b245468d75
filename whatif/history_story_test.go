package whatif_test

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// The first input of a bundle is saved at 15:07:40 UTC on 15 June 2025.

// tells checks that the text of a history has some parts, and lacks those that begin with "!".
func (b *bundle) tells(options whatif.HistoryOptions, parts ...string) *whatif.Timeline {
	b.Helper()
	timeline, _ := b.story(options)
	var text strings.Builder
	err := timeline.WriteText(&text)
	if err != nil {
		b.Fatal(err)
	}
	for _, part := range parts {
		part, isUnwanted := strings.CutPrefix(part, "!")
		if strings.Contains(text.String(), part) == isUnwanted {
			b.Errorf("wanted %v: %q in\n%s", !isUnwanted, part, &text)
		}
	}
	return timeline
}

// abort saves an input whose plan then comes to nothing.
func (b *bundle) abort(name string, events ...model.Event) {
	b.Helper()
	result, err := pengine.Simulate(b.cluster, events...)
	if err != nil {
		b.Fatal(err)
	}
	b.cluster = result.Input
	b.save(name)
	b.cluster = result.Input
}

func (b *bundle) coordinator(id string) {
	b.cluster = new(*b.cluster)
	b.cluster.Status = new(*b.cluster.Status)
	b.cluster.Status.DC = id
}

func (b *bundle) configure(replacements ...string) {
	status := b.cluster.Status
	b.cluster = shopWith(b.T, replacements...)
	b.cluster.Status = status
}

// log writes lines such as "17:08:41 message" as the controller of n3 would.
func (b *bundle) log(name string, lines ...string) {
	var text strings.Builder
	for _, line := range lines {
		clock, message, _ := strings.Cut(line, " ")
		if !strings.HasPrefix(message, "corosync") {
			message = "pacemaker-controld[7]: notice: " + message
		}
		text.WriteString("Jun 15 " + clock + " n3.example.com " + message + "\n")
	}
	b.write(name, []byte(text.String()))
}

func crashed(t *testing.T) *bundle {
	b := newBundle(t)
	b.coordinator("3")
	b.save("pe-input-1")
	b.abort("pe-warn-1", model.NodeFail{Node: "n2"})
	return b
}

func TestHistoryDoesNotTakeAPlanForItsResult(t *testing.T) {
	b := crashed(t)
	b.tells(whatif.HistoryOptions{}, "no record shows whether n2 was fenced", "cron: n1, if the plan was carried out; last seen: n2 (in doubt)")

	b.abort("pe-warn-2")
	timeline := b.tells(whatif.HistoryOptions{}, "fencing of n2 did not succeed", "n2 is not known to be fenced",
		"cron was down from 15:08:40 or before, with no record of a recovery", "!if the plan")
	if len(timeline.Entries) != 1 || timeline.Entries[0].Transitions[0].Outcome != whatif.PlanAborted {
		t.Errorf("got %+v", timeline.Entries)
	}
}

func TestHistoryOfANodeThatNoDeviceCanFence(t *testing.T) {
	b := newBundle(t)
	b.configure("stonith:fence_sbd", "stonith:fence_ipmilan params pcmk_host_list=n1")
	b.save("pe-input-1")
	b.save("pe-warn-1", model.NodeFail{Node: "n2"})
	b.tells(whatif.HistoryOptions{}, "n2 could not be fenced: ", "!if the plan")
}

func TestHistoryReadsALaterStatus(t *testing.T) {
	b := crashed(t)
	result, err := pengine.Simulate(b.cluster, model.SetTime{Time: time.Unix(b.clock+5, 0)})
	var xml bytes.Buffer
	if err == nil {
		err = cib.Write(&xml, result.Cluster)
	}
	if err != nil {
		t.Fatal(err)
	}
	b.write("n3/cib.xml.live", xml.Bytes())
	b.tells(whatif.HistoryOptions{}, "  n2 was fenced\n", "cron: n1\n", "cron was down for at least", "of 2 inputs read")
}

func TestHistoryReadsLogsInAnotherZone(t *testing.T) {
	b := crashed(t)
	lines := []string{
		"17:08:33 corosync[5]: [TOTEM ] Token has not been received in 3000 ms",
		"17:08:39 Node n2 state is now lost",
		"17:08:40 Calculated transition 8 (with warnings), saving inputs in /var/lib/pacemaker/pengine/pe-warn-1.bz2",
		"17:08:45 Peer n2 was not terminated (reboot) by n1 on behalf of x: Timer expired hunter2",
		"17:08:45 Transition 8 aborted by pw doing create password=hunter2: Stonith failed",
		"17:08:45 Transition 8 (Complete=1, Pending=0, Fired=0, Skipped=0, Incomplete=3, Source=/p/pe-warn-1.bz2): Complete",
	}
	b.log("n3/messages", lines...)
	b.log("n3/pacemaker.log", lines...)
	timeline := b.tells(whatif.HistoryOptions{}, "15:08:45  fencing of n2 failed: it timed out\n", "aborted because fencing failed", "cron was down from 15:08:30, with no")
	data, err := json.Marshal(timeline)
	if err != nil || bytes.Contains(data, []byte("hunter2")) {
		t.Errorf("got %s, %v", data, err)
	}

	b.log("n3/messages", append(lines,
		"17:08:46 Calculated transition 9 (with warnings), saving inputs in /var/lib/pacemaker/pengine/pe-warn-1.bz2",
		"17:08:50 Peer n2 was terminated (reboot) by n1 on behalf of x: OK",
		"17:08:57 Result of start operation for cron on n1: ok",
		"17:08:58 Transition 9 (Complete=4, Pending=0, Fired=0, Skipped=0, Incomplete=0, Source=/p/pe-warn-1.bz2): Complete")...)
	b.tells(whatif.HistoryOptions{}, "15:08:50  n2 was fenced by n1", "cron was down for 27 s, from 15:08:30", "cron: n1\n", "!not known to be fenced")
}

func TestHistoryOfALoop(t *testing.T) {
	b := newBundle(t)
	for i := range 7 {
		b.save(fmt.Sprint("pe-input-", i), model.ResourceFail{Resource: "app"})
	}
	timeline := b.tells(whatif.HistoryOptions{}, "A loop: the cluster did the same 7 times", "monitor of app on n1 failed with exit code 1 (7 times)")
	if len(timeline.Entries) != 1 || len(timeline.Entries[0].Decisions) != 1 {
		t.Errorf("got %+v", timeline.Entries)
	}
}

func TestHistoryOfASplit(t *testing.T) {
	b := newBundle(t)
	b.coordinator("3")
	b.save("n3/pe-input-1")
	whole, clock := b.cluster, b.clock
	b.save("n3/pe-warn-0 copy/pe-warn-0", model.NodeFail{Node: "n1"})
	b.save("n3/pe-input-2")
	b.cluster, b.clock = whole, clock
	b.coordinator("1")
	b.save("n1/pe-warn-0", model.NodeFail{Node: "n2"}, model.NodeFail{Node: "n3"}, model.Quorum{})

	timeline := b.tells(whatif.HistoryOptions{All: true}, "as seen by n1, cut off from n2 and n3", "as seen by n2 and n3, cut off from n1",
		"the cluster split: n1 apart from n2 and n3\n", "the other side fenced n1", "!is online", "!the cluster has quorum", "!not known to be fenced")
	if timeline.Inputs != 4 {
		t.Errorf("got %d inputs", timeline.Inputs)
	}
}

func TestHistoryTellsAMaskedPasswordFromAChangedOne(t *testing.T) {
	b := newBundle(t)
	b.save("pe-input-1")
	started := b.cluster
	b.configure("hunter2", `"****"`)
	b.abort("pe-input-2")
	b.tells(whatif.HistoryOptions{All: true}, "!Restart", "!params.password", "Parameters of app are masked")

	b.configure("hunter2", `"****" port=2`)
	b.abort("pe-input-3")
	b.tells(whatif.HistoryOptions{}, "params.port added", "Restart app")

	b = newBundle(t)
	b.cluster = started
	b.save("pe-input-1")
	b.configure("hunter2", "swordfish")
	b.save("pe-input-2")
	b.tells(whatif.HistoryOptions{}, "params.password changed", "Restart app", "!masked")
}

func TestHistoryTellsAnExpiryFromACleanup(t *testing.T) {
	b := newBundle(t)
	b.configure("resource-stickiness=100", "migration-threshold=1 failure-timeout=150")
	b.save("pe-input-1")
	b.save("pe-input-2", model.ResourceFail{Resource: "app"})
	b.save("pe-input-3")
	b.clock += 600
	b.save("pe-input-4")
	b.tells(whatif.HistoryOptions{}, "the failures of app on n1 have expired", "ip was down for a second or less", "!cleared")
}

func TestHistoryNarrowed(t *testing.T) {
	b := badNight(t, false)
	lost := time.Unix(b.clock-60, 0)
	b.tells(whatif.HistoryOptions{Node: "n2"}, "Move cron", "!Recover app", "!Stop ip")
	b.tells(whatif.HistoryOptions{Since: lost}, "Move cron", "!Recover app", "Stop ip")
	b.tells(whatif.HistoryOptions{Until: lost}, "Move cron", "Recover app", "!Stop ip")
}

func TestHistoryOfAnArchive(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	err := errors.Join(w.AddFS(os.DirFS(badNight(t, false).folder)), w.Close())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"reports/night.tar", "reports"} {
		timeline, err := whatif.HistoryFS(t.Context(), fstest.MapFS{"reports/night.tar": {Data: archive.Bytes()}}, name, whatif.HistoryOptions{})
		if err != nil || len(timeline.Entries) != 3 || timeline.Entries[0].File != "reports/night.tar/n3/pe-input-3999" {
			t.Errorf("%s: got %+v, %v", name, timeline, err)
		}
	}
}

func BenchmarkHistory(b *testing.B) {
	names, err := filepath.Glob("../examples/history/pengine/*")
	if err != nil {
		b.Fatal(err)
	}
	for _, nights := range []int{50, 500} {
		files := fstest.MapFS{}
		for i, name := range names {
			cluster, err := cib.ReadFile(name)
			for night := 0; night < nights && err == nil; night++ {
				var xml bytes.Buffer
				cluster.Status.Time += 24 * 60 * 60
				err = cib.Write(&xml, cluster)
				files[fmt.Sprint("pe-input-", night*len(names)+i)] = &fstest.MapFile{Data: xml.Bytes()}
			}
			if err != nil {
				b.Fatal(err)
			}
		}
		b.Run(fmt.Sprint(len(files)), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := whatif.HistoryFS(b.Context(), files, ".", whatif.HistoryOptions{})
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
