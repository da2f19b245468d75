package quorum

import (
	"cmp"
	"time"

	"github.com/pacesim/pacesim/model"
)

// Corosync's defaults, since release 3.1.
const (
	defaultToken       model.Millis = 3000
	defaultCoefficient model.Millis = 650
	defaultSyncTimeout model.Millis = 30_000
)

// Noticing returns how long it takes, after a node has fallen silent, until the others
// have agreed on a membership without it. The worst case also waits for the arbiter.
func Noticing(settings model.Corosync, nodes int) (expected, worst time.Duration) {
	coefficient := defaultCoefficient
	if settings.TokenCoefficient != nil {
		coefficient = *settings.TokenCoefficient
	}
	token := cmp.Or(settings.Token, defaultToken) + model.Millis(max(nodes-2, 0))*coefficient
	expected = (token + cmp.Or(settings.Consensus, token*6/5)).Duration()
	if settings.Device == nil {
		return expected, expected
	}
	return expected, expected + cmp.Or(settings.Device.SyncTimeout, defaultSyncTimeout).Duration()
}
