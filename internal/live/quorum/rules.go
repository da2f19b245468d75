// Package quorum decides, as Corosync's votequorum does, which partitions of a cluster
// have quorum, and which of them SBD resets. It knows nothing of resources.
package quorum

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/model"
)

// Voter is a cluster node. Remote and guest nodes have no vote.
type Voter struct {
	Name      string
	ID, Votes int
}

// Rules are a cluster's settings for quorum, with every default filled in.
type Rules struct {
	Voters []Voter
	// Expected is the configured number of votes, a quorum device's included.
	Expected                                             int
	TwoNode, WaitForAll, LastManStanding, AllowDownscale bool
	// TieBreaker is nil unless auto_tie_breaker is on and has effect.
	TieBreaker *model.TieBreaker
	Device     *model.QuorumDevice
	// Diskless is set if SBD runs without disks.
	Diskless bool
}

// RulesOf completes some settings with what pcs and the crm shell would have set up.
func RulesOf(voters []Voter, settings model.Corosync, diskless bool) *Rules {
	r := &Rules{Voters: voters, LastManStanding: settings.LastManStanding, AllowDownscale: settings.AllowDownscale, Diskless: diskless}
	nodeVotes := r.votesOf(r.Names())
	r.Expected = cmp.Or(settings.ExpectedVotes, nodeVotes)
	if settings.Device != nil {
		r.Device = deviceOf(*settings.Device, len(voters))
		if settings.ExpectedVotes == 0 {
			r.Expected += r.Device.Votes
		}
	}

	breaksTies := valueOr(settings.AutoTieBreaker, diskless && r.Device == nil && len(voters)%2 == 0)
	r.TwoNode = valueOr(settings.TwoNode, len(voters) == 2 && r.Device == nil && !breaksTies)
	r.WaitForAll = valueOr(settings.WaitForAll, r.TwoNode)
	if breaksTies {
		r.TwoNode = false
	}
	if breaksTies && (nodeVotes%2 == 0 || r.WaitForAll) {
		r.TieBreaker = &settings.TieBreaker
	}
	return r
}

func deviceOf(device model.QuorumDevice, nodes int) *model.QuorumDevice {
	device.Algorithm = cmp.Or(device.Algorithm, model.FiftyFiftySplit)
	if device.Algorithm == model.LastManStanding {
		device.Votes = cmp.Or(device.Votes, nodes-1)
	} else {
		device.Votes = cmp.Or(device.Votes, 1)
	}
	return &device
}

func valueOr(setting *bool, fallback bool) bool {
	if setting == nil {
		return fallback
	}
	return *setting
}

// Names returns those of all voters, in their order.
func (r *Rules) Names() []string {
	names := make([]string, len(r.Voters))
	for i, voter := range r.Voters {
		names[i] = voter.Name
	}
	return names
}

func (r *Rules) votesOf(members []string) (votes int) {
	for _, voter := range r.Voters {
		if slices.Contains(members, voter.Name) {
			votes += voter.Votes
		}
	}
	return votes
}

// Decider returns the one of some nodes that a tie-breaker picks, or "".
func (r *Rules) Decider(breaker model.TieBreaker, among []string) string {
	candidates := slices.DeleteFunc(slices.Clone(r.Voters), func(v Voter) bool {
		return !slices.Contains(among, v.Name) || len(breaker.IDs) > 0 && !slices.Contains(breaker.IDs, v.ID)
	})
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b Voter) int {
		switch {
		case len(breaker.IDs) > 0:
			return slices.Index(breaker.IDs, a.ID) - slices.Index(breaker.IDs, b.ID)
		case breaker.Highest:
			return cmp.Compare(b.ID, a.ID)
		}
		return cmp.Compare(a.ID, b.ID)
	}).Name
}
