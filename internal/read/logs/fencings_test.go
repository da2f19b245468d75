package logs_test

import (
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/read/logs"
)

func TestTheLastAttemptCounts(t *testing.T) {
	line := func(stamp, node, not string) string {
		return stamp + " n9 pacemaker-controld[7]: notice: Peer " + node + " was " + not + "terminated (reboot) by n9 on behalf of x: result\n"
	}
	for want, files := range map[string][]string{
		"":    {line("Mar  3 10:00:00", "a", "not ") + line("Mar  3 10:00:00", "a", "")},
		"a b": {line("Mar  3 10:00:00", "b", "not "), line("Mar  3 10:00:00", "a", "not ")},
		"c":   {line("Mar  3 10:05:00", "c", "not "), line("Mar  3 10:00:00", "c", "")},
		"d":   {line("Jan  1 00:01:00", "d", "not "), line("Dec 31 23:59:00", "d", "")},
		"e":   {line("Mar  3 10:05:00", "e", "not "), line("2025-03-03T10:00:00+00:00", "e", "")},
		"g h i": {
			"Mar  3 10:00:00 n9 pacemaker-fenced[7]: error: Operation 'reboot' targeting g by n9 for pacemaker-controld.8@n9: Timer expired\n",
			"Mar  3 10:00:00 n9 stonith-ng[7]:    error: remote_op_done: Operation reboot of h by <no-one> for crmd.8 at n9.0a1b2c3d: No such device\n",
			"Mar  3 10:00:00 n9 pacemaker-fenced[7]: error: Operation 'off' targeting i for stonith_admin.8@n9: Error occurred (No fence device)\n",
			"Mar  3 10:00:00 n9 pacemaker-fenced[7]: error: Operation 'on' targeting j by n9 for pacemaker-controld.8@n9: Timer expired\n",
			line("Mar  3 10:00:00", "k", "not ") + "Mar  3 10:01:00 n9 pacemaker-fenced[7]: notice: Operation 'reboot' targeting k by n9 for x.8@n9: OK (complete)\n",
		},
		"f": {"Mar  3 10:00:00 n9 pacemaker-controld[7]: warning: Too many failures (10) to fence f, giving up\n"},
	} {
		fencings := logs.Fencings{}
		for _, file := range files {
			if err := fencings.Read(strings.NewReader(file)); err != nil {
				t.Fatal(err)
			}
		}
		if got := strings.Join(fencings.Failed(), " "); got != want {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}
