package rollout

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/perform"
)

// roster tells which hosts are which nodes of a cluster.
type roster struct {
	status *pengine.Snapshot
	// members lists the cluster nodes.
	members []string
	// nodes gives the node of each host that is one.
	nodes map[string]string
	// hosts has all that are in a play.
	hosts map[string]bool
	// exact and short hold the nodes by their names in lower case.
	exact map[string]string
	short map[string][]string
}

// newRoster pairs hosts with nodes. Inventories often have full names where clusters
// have short ones, or the other way round.
func newRoster(result *Result, status *pengine.Snapshot) *roster {
	r := &roster{status: status, nodes: map[string]string{}, hosts: map[string]bool{}, exact: map[string]string{}, short: map[string][]string{}}
	for _, node := range status.Nodes {
		r.exact[strings.ToLower(node.Name)] = node.Name
		r.short[shortName(node.Name)] = append(r.short[shortName(node.Name)], node.Name)
		if node.Kind == pengine.ClusterNode {
			r.members = append(r.members, node.Name)
		}
	}
	// The hosts of plays have the first claim. Others may still be delegated to.
	var played []string
	for _, play := range result.Plays {
		played = append(played, play.Hosts...)
	}
	for _, host := range played {
		r.hosts[host] = true
	}
	r.pair(played)
	r.pair(slices.Sorted(maps.Keys(result.Ran)))
	return r
}

// pair gives each node that has no host yet to the only one that could be it.
func (r *roster) pair(hosts []string) {
	taken := slices.Collect(maps.Values(r.nodes))
	claims := map[string][]string{}
	for _, host := range hosts {
		node := r.find(host)
		if node == "" || slices.Contains(taken, node) || slices.Contains(claims[node], host) {
			continue
		}
		claims[node] = append(claims[node], host)
		if strings.EqualFold(node, host) {
			r.nodes[host] = node
		}
	}
	for node, claimants := range claims {
		if len(claimants) == 1 {
			r.nodes[claimants[0]] = node
		}
	}
}

// find returns the node that a name could mean, or nothing.
func (r *roster) find(name string) string {
	if node := r.exact[strings.ToLower(name)]; node != "" {
		return node
	}
	if alike := r.short[shortName(name)]; len(alike) == 1 && (!strings.Contains(name, ".") || !strings.Contains(alike[0], ".")) {
		return alike[0]
	}
	return ""
}

func shortName(name string) string {
	if _, err := netip.ParseAddr(name); err != nil {
		name, _, _ = strings.Cut(name, ".")
	}
	return strings.ToLower(name)
}

// on returns the node that runs a command, or nothing. A delegate need not be in the
// inventory.
func (r *roster) on(a perform.Action) string {
	if a.Delegated && r.nodes[a.On] == "" {
		return r.find(a.On)
	}
	return r.nodes[a.On]
}

// concerns reports whether a command is, or may be, for this cluster. A playbook may also
// reboot other hosts, or look after other clusters.
func (r *roster) concerns(a perform.Action) bool {
	// Unlike delegate_to, ssh may well know a node by an address or an alias.
	stranger := strings.Contains(a.On, jinja.Hole) || a.Via != "" && !r.hosts[a.On]
	return r.on(a) != "" || stranger || slices.ContainsFunc(a.Nodes, func(name string) bool { return r.find(name) != "" })
}

// targets returns the nodes on which a command acts, or else why that cannot be told.
func (r *roster) targets(a perform.Action) (nodes []string, problem string) {
	switch {
	case a.All:
		return r.members, ""
	case len(a.Nodes) > 0:
	case r.on(a) != "":
		return []string{r.on(a)}, ""
	case a.IsLocal():
		return nil, "the node that runs it cannot be worked out"
	}
	for _, name := range a.Nodes {
		node := r.find(name)
		switch {
		case strings.Contains(name, jinja.Hole):
			return nil, "the node that it names cannot be worked out"
		case node == "":
			return nil, fmt.Sprintf("it names a node that the cluster lacks, which has %s", hostList(r.members))
		}
		nodes = append(nodes, node)
	}
	return nodes, ""
}
