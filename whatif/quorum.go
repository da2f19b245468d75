package whatif

import (
	"slices"

	"github.com/pacesim/pacesim/pengine"
)

// Votes works out quorum, which Corosync decides and Pacemaker is only told of.
// Corosync's settings are not in a CIB, so each cluster node has one vote.
type Votes struct {
	// Total counts all votes, and Present those that are cast.
	Total   int `json:"total"`
	Present int `json:"present"`
	// TwoNode lets either node of a pair keep quorum, as Corosync's two_node does.
	TwoNode bool `json:"two_node,omitempty"`
}

// CountVotes counts a cluster's votes as if the given nodes were down too. Remote
// and guest nodes have none. A cluster of two is taken to have two_node set, as
// pcs and the crm shell arrange.
func CountVotes(status *pengine.Snapshot, down ...string) Votes {
	var v Votes
	for i := range status.Nodes {
		if n := &status.Nodes[i]; n.Kind == pengine.ClusterNode {
			if v.Total++; n.Online && !slices.Contains(down, n.Name) {
				v.Present++
			}
		}
	}
	v.TwoNode = v.Total == 2
	return v
}

// Needed returns the number of votes that make a quorum.
func (v Votes) Needed() int {
	if v.TwoNode {
		return 1
	}
	return v.Total/2 + 1
}

// Quorum reports whether enough votes are present.
func (v Votes) Quorum() bool { return v.Present >= v.Needed() }
