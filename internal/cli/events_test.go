package cli

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func parseEventFlags(t *testing.T, args ...string) (eventList, error) {
	t.Helper()
	var flags eventFlags
	cmd := &cobra.Command{}
	flags.register(cmd)
	if err := cmd.ParseFlags(args); err != nil {
		t.Fatal(err)
	}
	return flags.parse(&pengine.Snapshot{Resources: []pengine.ResourceStatus{{ID: "my_db"}}})
}

func TestEventsHaveAFixedOrder(t *testing.T) {
	list, err := parseEventFlags(t, "-F", "x_stop_0@c=1", "-i", "my_db_monitor_10000@a=07 and more",
		"-e", "t4", "-b", "t3", "-r", "t2", "-g", "t1", "-f", "c,d", "-d", "b", "-u", "z", "-u", "a", "-w", "1", "-q", "0")
	want := []model.Event{
		model.Quorum{}, model.SetOption{Name: "have-watchdog", Value: "1"},
		model.NodeUp{Node: "z"}, model.NodeUp{Node: "a"}, model.NodeDown{Node: "b"}, model.NodeFail{Node: "c,d"},
		model.TicketGrant{Ticket: "t1"}, model.TicketRevoke{Ticket: "t2"},
		model.TicketStandby{Ticket: "t3"}, model.TicketActivate{Ticket: "t4"},
		model.OperationResult{Resource: "my_db", Operation: model.Monitor, Interval: 10000, Node: "a", Code: 7},
		model.OperationFailure{Resource: "x", Operation: model.Stop, Node: "c", Code: 1},
	}
	if diff := cmp.Diff(want, list.events); err != nil || diff != "" {
		t.Errorf("error %v, events (-want +got):\n%s", err, diff)
	}
}

func TestBadSpecsAreRejected(t *testing.T) {
	for _, test := range [][3]string{
		{"-i", "@", "Invalid operation spec: @.  Only found 0 fields"},
		{"-i", "ab@=", "Invalid operation spec: ab@=.  Only found 1 fields"},
		{"-i", "a@b=c", "Invalid operation spec: a@b=c.  Only found 2 fields"},
		{"-i", "xx@b=1", "Invalid resource name: (null)"},
		{"-i", "x_start_0@b=1", "Invalid resource name: x"},
		{"-F", "x_start_0@b=no", "Invalid failed operation 'x_start_0@b=no' (result code must be integer)"},
	} {
		list, err := parseEventFlags(t, test[0], test[1])
		if err != nil || len(list.events) > 0 || len(list.rejected) != 1 || list.rejected[0].Error() != test[2] {
			t.Errorf("%q: got %+v, %v", test, list, errors.Join(append(list.rejected, err)...))
		}
	}
	if _, err := parseEventFlags(t, "-q", "maybe"); exitStatus(err) != exitUsage {
		t.Errorf("a bad quorum gives %v", err)
	}
}

func TestClockSources(t *testing.T) {
	now, recorded := time.Unix(5000, 0), &model.Status{Time: 86400}
	for _, test := range []struct {
		date   string
		status *model.Status
		want   int64
		origin string
	}{
		{"", nil, 5000, ""},
		{"", recorded, 86400, "Using the original execution date of: 1970-01-02 00:00:00Z"},
		{"1970-003", recorded, 2 * 86400, "Setting effective cluster time: 1970-003"},
		{"soon", recorded, 5000, "Setting effective cluster time: soon"},
	} {
		flags := eventFlags{date: test.date}
		if got, origin := flags.clock(&model.Cluster{Status: test.status}, now); got.Unix() != test.want || origin != test.origin {
			t.Errorf("%+v: got %d, %q", test, got.Unix(), origin)
		}
	}
}
