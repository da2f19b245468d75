package quorum

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// Members returns the cluster nodes on which a status shows Corosync running, in the
// order of the configuration.
func Members(nodes []model.Node, status *model.Status) (members []string) {
	for _, n := range nodes {
		if n.Remote {
			continue
		}
		i := slices.IndexFunc(status.Nodes, func(s model.NodeState) bool {
			return strings.EqualFold(s.Name, n.Name) || s.Name == "" && s.ID == cmp.Or(n.ID, n.Name)
		})
		if i >= 0 && isMember(status.Nodes[i].Member) {
			members = append(members, n.Name)
		}
	}
	return members
}

func isMember(text string) bool {
	since, _ := strconv.ParseInt(text, 10, 64)
	return since > 0 || model.Bool(text).Or(false)
}

// VotersOf returns the cluster nodes, with the IDs and votes that Corosync gives them.
// If Corosync lists other nodes than the cluster has, the error is a [*model.ReadError].
func VotersOf(cluster *model.Cluster) ([]Voter, error) {
	var voters []Voter
	for _, n := range cluster.Nodes {
		if n.Remote {
			continue
		}
		id, err := strconv.Atoi(n.ID)
		if err != nil {
			id = len(voters) + 1
		}
		voters = append(voters, Voter{Name: n.Name, ID: id, Votes: 1})
	}
	if cluster.Corosync == nil || len(cluster.Corosync.Nodes) == 0 {
		return voters, nil
	}
	return asListed(voters, cluster)
}

func asListed(voters []Voter, cluster *model.Cluster) ([]Voter, error) {
	var listed []Voter
	fault := func(line int, format string, args ...any) error {
		at := cluster.Corosync.Position
		at.Line = cmp.Or(line, at.Line)
		return &model.ReadError{Position: at, Err: fmt.Errorf(format, args...)}
	}
	// Those with a name pick first, since the others can only be told by their numbers.
	entries := slices.Clone(cluster.Corosync.Nodes)
	slices.SortStableFunc(entries, func(a, b model.CorosyncNode) int { return rank(NameOf(a) == "") - rank(NameOf(b) == "") })
	left := slices.Clone(voters)
	for _, entry := range entries {
		i := match(left, entry)
		if i < 0 {
			return nil, fault(entry.Line, "Corosync's node %s is not in the cluster, whose nodes are %s",
				cmp.Or(NameOf(entry), entry.Address, strconv.Itoa(entry.ID)), prose.Some((&Rules{Voters: voters}).Names(), 8))
		}
		voter := Voter{Name: left[i].Name, ID: cmp.Or(entry.ID, left[i].ID), Votes: 1}
		if entry.Votes != nil {
			voter.Votes = *entry.Votes
		}
		listed, left = append(listed, voter), slices.Delete(left, i, i+1)
	}

	// A CIB may remember a node that was removed, as long as that stays away.
	for _, voter := range left {
		if cluster.Status == nil || len(cluster.Status.Nodes) == 0 || slices.Contains(Members(cluster.Nodes, cluster.Status), voter.Name) {
			return nil, fault(entries[0].Line, "the cluster's node %s is not in Corosync's list of nodes", voter.Name)
		}
	}
	return listed, nil
}

// NameOf returns what Pacemaker calls one of Corosync's nodes, or "" if that is its
// host name.
func NameOf(entry model.CorosyncNode) string {
	if _, err := netip.ParseAddr(entry.Address); err == nil {
		return entry.Name
	}
	return cmp.Or(entry.Name, entry.Address)
}

// match returns the index of the voter that an entry stands for, or -1.
func match(voters []Voter, entry model.CorosyncNode) int {
	if name := NameOf(entry); name != "" {
		return slices.IndexFunc(voters, func(v Voter) bool { return strings.EqualFold(v.Name, name) })
	}
	if entry.ID == 0 && len(voters) > 0 {
		return 0 // its ID was made from its address, and nothing tells whose that is
	}
	return slices.IndexFunc(voters, func(v Voter) bool { return v.ID == entry.ID })
}
