package whatif_test

import (
	"strings"
	"testing"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

func TestAStatusThatShowsFencingToFailIsBelieved(t *testing.T) {
	const (
		post = `node a
node b
primitive f stonith:fence_xvm
primitive web Dummy
location l web 100: a

Current DC: b - partition with quorum
`
		lost    = "Node a: UNCLEAN (offline)\nOnline: [ b ]\n\nf (stonith:fence_xvm): Started b\nweb (ocf::heartbeat:Dummy): Started a (UNCLEAN)\n"
		healthy = "Online: [ a b ]\n\nf (stonith:fence_xvm): Started b\nweb (ocf::heartbeat:Dummy): Started a\n"
		broken  = "Online: [ a b ]\n\nf (stonith:fence_xvm): Started a\nweb (ocf::heartbeat:Dummy): Started a\n\n" +
			"Failed Resource Actions:\n* f_start_0 on b 'error' (1): call=12, status='complete', exitreason=''\n"
		logged = "\nMar  3 10:00:00 b pacemaker-controld[7]: notice: Peer a was not terminated (reboot) by b on behalf of x: Timer expired\n"
		failed = "\nFailed Fencing Actions:\n* reboot of a failed: delegate=b, client=pacemaker-controld.12, origin=b"
	)
	loss := []model.Event{model.NodeFail{Node: "a"}}
	for name, test := range map[string]struct {
		status  string
		events  []model.Event
		hazard  string
		assumes string
	}{
		"nothing has failed":     {status: lost},
		"the node still waits":   {status: lost + failed, hazard: "the last attempt failed", assumes: "goes on failing"},
		"a later attempt worked": {status: lost + failed + " (a later attempt succeeded)"},
		"a log shows it":         {status: lost + logged, hazard: "the last attempt failed"},
		"the node is back":       {status: healthy + failed, events: loss, assumes: "has been mended"},
		"the device has failed":  {status: broken, events: loss, hazard: "f has failed on b"},
		"it is cleaned up":       {status: broken, events: append([]model.Event{model.ResourceCleanup{Resource: "f"}}, loss...)},
	} {
		cluster, _, err := load.Reader(strings.NewReader(post+test.status), name)
		if err != nil {
			t.Fatal(err)
		}
		s, err := whatif.Settle(t.Context(), cluster, test.events)
		if err != nil {
			t.Fatal(err)
		}
		if isFenced := len(s.Fenced) == 1; isFenced != (test.hazard == "") || !isFenced && !strings.Contains(s.Hazards[0].Message, test.hazard) {
			t.Errorf("%s: fenced %q, with the hazards %q", name, s.Fenced, s.Hazards)
		}
		if !strings.Contains(strings.Join(s.Assumptions, "\n"), test.assumes) {
			t.Errorf("%s: assumed %q", name, s.Assumptions)
		}
	}
}
