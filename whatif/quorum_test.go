package whatif_test

import (
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

func TestQuorumFollowsTheVotes(t *testing.T) {
	type events = []model.Event
	var (
		down1, down2 = model.NodeDown{Node: "n1"}, model.NodeDown{Node: "N2"}
		fenced       = model.ResourceFail{Resource: "fatal"}
	)
	cluster := running(t, shop+"primitive fatal Dummy op monitor interval=5s on-fail=fence\nlocation fatal-3 fatal inf: n3\n")
	for name, test := range map[string]struct {
		voting whatif.Voting
		events events
		want   bool
	}{
		"one down":             {whatif.Voting{}, events{down1}, true},
		"two down":             {whatif.Voting{}, events{down1, down2}, false},
		"one comes back":       {whatif.Voting{}, events{down1, down2, model.TimePasses{}, model.NodeUp{Node: "n1"}}, true},
		"one fenced":           {whatif.Voting{}, events{fenced}, true},
		"one down, one fenced": {whatif.Voting{}, events{down1, fenced}, false},
		"a quorum device":      {whatif.Voting{ExtraVotes: 2}, events{down1, fenced}, true},
		"told so":              {whatif.Voting{Quorum: new(false)}, events{down1}, false},
		"an event decides":     {whatif.Voting{}, events{model.Quorum{Present: true}, down1, down2}, true},
	} {
		s, err := test.voting.Settle(t.Context(), cluster, test.events)
		if err != nil {
			t.Fatal(err)
		}
		if s.After.Quorum != test.want {
			t.Errorf("%s: quorum is %v", name, s.After.Quorum)
		}
	}
}
