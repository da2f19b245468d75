package model

// Corosync is how a cluster decides who belongs to it and whether it has quorum:
// what corosync.conf and SBD's settings say, and a CIB does not. The scheduler
// never reads it.
//
// Whatever is left unset is as pcs and the crm shell would set it up.
type Corosync struct {
	// Nodes defaults to the cluster nodes, with one vote each.
	Nodes []CorosyncNode `json:"nodes,omitempty"`

	// Token is how long a silent node is waited for, and TokenCoefficient how much
	// longer for each node beyond two. Consensus is how long the rest then take to
	// agree on a new membership.
	Token            Millis  `json:"token,omitempty"`
	TokenCoefficient *Millis `json:"token_coefficient,omitempty"`
	Consensus        Millis  `json:"consensus,omitempty"`

	// ExpectedVotes defaults to the sum of the nodes' votes.
	ExpectedVotes int `json:"expected_votes,omitempty"`
	// TwoNode lets either node of a pair have quorum alone. The tools turn it on for
	// two nodes that have neither a quorum device nor a tie-breaker.
	TwoNode *bool `json:"two_node,omitempty"`
	// WaitForAll withholds quorum from nodes that have just started, until all votes
	// have been present. It defaults to TwoNode.
	WaitForAll *bool `json:"wait_for_all,omitempty"`
	// AutoTieBreaker gives quorum to the half that holds the TieBreaker. pcs turns it
	// on for an even number of nodes that have SBD without disks, and no quorum device.
	AutoTieBreaker *bool      `json:"auto_tie_breaker,omitempty"`
	TieBreaker     TieBreaker `json:"tie_breaker,omitzero"`
	// LastManStanding lowers the expected votes each time the cluster survives a loss.
	LastManStanding bool `json:"last_man_standing,omitempty"`
	// AllowDownscale lowers them when a node leaves cleanly, but not below ExpectedVotes.
	AllowDownscale bool `json:"allow_downscale,omitempty"`

	Device *QuorumDevice `json:"device,omitempty"`
	// SBD is nil unless its settings are known. A CIB has only hints of them.
	SBD *SBD `json:"sbd,omitempty"`

	// Position is where the settings were read.
	Position Position `json:"-"`
}

// CorosyncNode is a node as Corosync knows it. It is matched to a cluster node by
// Name, else by Address, else by ID.
type CorosyncNode struct {
	Name    string `json:"name,omitempty"`
	Address string `json:"address,omitempty"`
	ID      int    `json:"id,omitempty"`
	// Votes defaults to 1.
	Votes *int `json:"votes,omitempty"`

	// Line is where the node was read.
	Line int `json:"-"`
}

// TieBreaker picks the node that decides between two halves. The zero value is
// the one with the lowest ID.
type TieBreaker struct {
	Highest bool `json:"highest,omitempty"`
	// IDs, if there are any, are the deciding nodes, in order of precedence.
	IDs []int `json:"ids,omitempty"`
}

// QuorumDevice is an arbiter outside the cluster, which gives its votes to at
// most one partition.
type QuorumDevice struct {
	// Algorithm defaults to FiftyFiftySplit.
	Algorithm QuorumAlgorithm `json:"algorithm,omitempty"`
	// Votes defaults to 1 for FiftyFiftySplit, and to one less than the number of
	// nodes for LastManStanding.
	Votes      int        `json:"votes,omitempty"`
	TieBreaker TieBreaker `json:"tie_breaker,omitzero"`
	// SyncTimeout is the longest that a new membership waits for the arbiter.
	SyncTimeout Millis `json:"sync_timeout,omitempty"`
}

// QuorumAlgorithm is how a [QuorumDevice] chooses a partition.
type QuorumAlgorithm string

// The algorithms, with Corosync's names.
const (
	// FiftyFiftySplit votes for a partition that has at least half of the nodes.
	FiftyFiftySplit QuorumAlgorithm = "ffsplit"
	// LastManStanding votes for the largest partition, however small.
	LastManStanding QuorumAlgorithm = "lms"
)

// SBD is the daemon that lets a watchdog reset a node that is not safe.
type SBD struct {
	// Disks counts the shared disks. With none, a node that loses quorum resets itself.
	Disks int `json:"disks,omitempty"`
	// WatchdogTimeout defaults to five seconds.
	WatchdogTimeout Millis `json:"watchdog_timeout,omitempty"`
}
