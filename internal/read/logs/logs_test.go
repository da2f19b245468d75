package logs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/pacesim/pacesim/internal/read/logs"
)

func read(t testing.TB, text string) (events []logs.Event) {
	t.Helper()
	err := logs.Read(strings.NewReader(text), func(e logs.Event) error {
		events = append(events, e)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return events
}

const (
	start   = "Mar 04 02:31:40.120 ash pacemaker-controld  [31] (some_function) \tnotice: "
	fenceID = "0a1b2c3d-0000-4000-8000-000000000001"
)

var messages = map[string]*logs.Event{
	"Calculated transition 4 (with warnings), saving inputs in /p/pe-warn-0.bz2":                                 {Kind: logs.Calculated, Transition: 4, Input: "/p/pe-warn-0.bz2"},
	"Calculated Transition 9: /p/pe-input-7.bz2":                                                                 {Kind: logs.Calculated, Transition: 9, Input: "/p/pe-input-7.bz2"},
	"Transition 4 aborted by status-2-pw doing modify pw=hunter2: Transient attribute change | complete=false":   {Kind: logs.Aborted, Transition: 4, Reason: "a node attribute changed"},
	"Transition 4 aborted: hunter2":                                                                              {Kind: logs.Aborted, Transition: 4},
	"Transition 4 aborted: Node failure | complete=true":                                                         nil,
	"Transition 5 (Complete=5, Pending=0, Fired=0, Skipped=0, Incomplete=0, Source=/p/pe-input-3.bz2): Complete": {Kind: logs.Finished, Transition: 5, Input: "/p/pe-input-3.bz2", OK: true},
	"Transition 5 (Complete=5, Pending=0, Fired=0, Skipped=0, Incomplete=9, Source=/p/pe-input-3.bz2): Complete": {Kind: logs.Finished, Transition: 5, Input: "/p/pe-input-3.bz2"},
	"Initiating stop operation my_db_stop_0 locally on ash | action 9":                                           {Kind: logs.Began, Resource: "my_db", Operation: "stop", Node: "ash"},
	"Initiating action 9: stop db_stop_0 on ash (local)":                                                         {Kind: logs.Began, Resource: "db", Operation: "stop", Node: "ash"},
	"Result of start operation for db on ash: OK | call=2":                                                       {Kind: logs.Ended, Resource: "db", Operation: "start", Node: "ash", OK: true},
	"Result of start operation for db on ash: 0 (ok)":                                                            {Kind: logs.Ended, Resource: "db", Operation: "start", Node: "ash", OK: true},
	"Result of start operation for db on ash: error (bad hunter2)":                                               {Kind: logs.Ended, Resource: "db", Operation: "start", Node: "ash", Reason: "failed"},
	"Result of stop operation for db on ash: Timed Out after 20s":                                                {Kind: logs.Ended, Resource: "db", Operation: "stop", Node: "ash", Reason: "timed out"},
	"Result of monitor operation for db on ash: 8 (master)":                                                      {Kind: logs.Ended, Resource: "db", Operation: "monitor", Node: "ash", OK: true},
	"Result of monitor operation for db on ash: Cancelled | call=2":                                              nil,
	"Result of probe operation for db on ash: not running":                                                       nil,
	"Operation db_start_0: ok (node=ash, call=5, rc=0, confirmed=true)":                                          {Kind: logs.Ended, Resource: "db", Operation: "start", Node: "ash", OK: true},
	"Operation db_monitor_0: not running (node=ash, call=5, rc=7)":                                               nil,
	"Transition 5 action 9 (db_start_0 on elm) confirmed: OK | rc=0":                                             {Kind: logs.Ended, Resource: "db", Operation: "start", Node: "elm", OK: true},
	"Peer elm was terminated (reboot) by ash on behalf of pacemaker-controld.31@ash: OK | event=" + fenceID:      {Kind: logs.Fenced, Node: "elm", By: "ash", ID: fenceID, OK: true},
	"Peer elm was not terminated (reboot) by <anyone> for ash: No such device (ref=" + fenceID + ")":             {Kind: logs.Fenced, Node: "elm", ID: fenceID, Reason: "no device could fence it"},
	"Too many failures (10) to fence elm, giving up":                                                             {Kind: logs.GaveUp, Node: "elm"},
	"Node elm state is now lost | nodeid=1":                                                                      {Kind: logs.Lost, Node: "elm"},
	"crm_reap_unseen_nodes: Node elm[2] - state is now lost (was member)":                                        {Kind: logs.Lost, Node: "elm"},
	"db_start_0@ash output [ Node elm state is now lost ]":                                                       nil,
}

func TestMessages(t *testing.T) {
	for text, event := range messages {
		var want []logs.Event
		if event != nil {
			want = append(want, *event)
		}
		diff := cmp.Diff(want, read(t, start+text), cmpopts.IgnoreFields(logs.Event{}, "At", "Host"))
		if diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func TestLayouts(t *testing.T) {
	const lost = "Node elm state is now lost"
	near := time.Date(2025, time.January, 2, 0, 0, 0, 0, time.UTC)
	for line, want := range map[string]string{
		start + lost: "2025-03-04 02:31:40.12 false",
		"Dec 31 23:59:59 ash pacemaker-controld[31]: notice: " + lost:                                 "2024-12-31 23:59:59 false",
		"Jan  1 00:00:01 ash crmd[31]:   notice: " + lost:                                             "2025-01-01 00:00:01 false",
		"Jan 01 00:00:01 [31] ash       crmd:   notice: crm_update_peer:\t" + lost:                    "2025-01-01 00:00:01 false",
		"2023-05-06T07:08:09.500000+02:00 ash pacemaker-controld[31]:  notice: " + lost:               "2023-05-06 05:08:09.5 true",
		"2023-05-06T07:08:09-0100 ash pacemaker-controld[31]: notice: " + lost:                        "2023-05-06 08:08:09 true",
		"Jan 01 00:00:01.250 [6] ash corosync notice  [TOTEM ] Token has not been received in 750 ms": "2025-01-01 00:00:01.25 false",
		"Jan  1 00:00:01 ash corosync[6]:  [TOTEM ] Token has not been received in 750 ms":            "2025-01-01 00:00:01 false",
		"Jan  1 00:00:01 ash myagent[31]: notice: " + lost:                                            "",
	} {
		got := ""
		for _, e := range read(t, line) {
			got = fmt.Sprint(e.At.Near(near).Format("2006-01-02 15:04:05.999 "), e.At.HasZone)
			if e.Host != "ash" {
				t.Errorf("%s: the host is %q", line, e.Host)
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestHoweverSaved(t *testing.T) {
	const text = start + "Node elm state is now lost\n" + start + "Result of start operation for db on ash: OK\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	want := read(t, text)
	if err != nil || len(want) != 2 {
		t.Fatal(want, err)
	}
	for name, saved := range map[string]string{
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"), "mark": "\ufeff" + text, "UTF-16": wide,
		"blanks": strings.ReplaceAll(text, "\n", " \t\n"), "no last line end": strings.TrimSpace(text),
		"Latin-1": "caf\xe9\n" + text, "a long line": strings.Repeat("x", 1<<20) + text[:len(start)] + "Node oak state is now lost\n" + text,
		"the zeros that a crash leaves": strings.Repeat("\x00", 100_000) + text,
	} {
		diff := cmp.Diff(want, read(t, saved))
		if diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range messages {
		f.Add(start + text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range read(t, text) {
			if e.Kind == 0 || strings.ContainsAny(e.Host+e.Node+e.By+e.Resource, " =\x1b") {
				t.Errorf("got %+v", e)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var page strings.Builder
	for text := range messages {
		page.WriteString(start + text + "\n" + strings.Repeat(start+"Completed cib_modify operation for section status: OK\n", 20))
	}
	for _, pages := range []int{100, 1000} {
		text := strings.Repeat(page.String(), pages)
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				read(b, text)
			}
		})
	}
}
