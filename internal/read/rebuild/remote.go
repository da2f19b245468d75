package rebuild

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
)

// adoptRemoteNodes defines the remote and guest nodes that only the report has. One on which
// nothing runs is left out, as are those of bundles.
func (a *adopter) adoptRemoteNodes() {
	isUsed := map[string]bool{}
	var machines []*status.Resource
	for shown, top := range a.report.All() {
		for _, name := range shown.Nodes {
			isUsed[name] = isUsed[name] || top.Kind != status.Bundle
		}
		if top.Kind != status.Bundle && top.Kind != status.Clone && slices.Contains([]string{"VirtualDomain", "Xen", "lxc", "docker", "podman"}, shown.Agent.Type) {
			machines = append(machines, shown)
		}
	}
	for _, n := range a.report.Nodes {
		switch {
		case !n.Remote || a.tree.NodeNamed(n.Name) != nil || a.seen[n.Name] || !isUsed[n.Name] || !xmlid.Valid(n.Name):
		case n.Guest:
			machines = a.adoptGuest(n, machines)
		default:
			a.cluster.Resources = append(a.cluster.Resources, a.resourceFor(&status.Resource{ID: n.Name, Line: n.Line, Agent: model.OCF("pacemaker", "remote")}))
		}
	}
}

// adoptGuest makes a guest of the machine that is named after it or is alone on its host,
// or else of a new one. It returns the other machines.
func (a *adopter) adoptGuest(guest status.Node, machines []*status.Resource) []*status.Resource {
	likely := slices.DeleteFunc(slices.Clone(machines), func(m *status.Resource) bool {
		return !m.Active() || guest.Host != "" && !slices.Contains(m.Nodes, guest.Host)
	})
	if len(likely) > 1 {
		likely = slices.DeleteFunc(likely, func(m *status.Resource) bool { return !strings.Contains(m.ID, guest.Name) })
	}
	id := guest.Name + "-machine"
	if len(likely) == 1 {
		id = likely[0].ID
	} else if machine := a.resourceFor(&status.Resource{ID: id, Line: guest.Line}); machine != nil {
		a.cluster.Resources = append(a.cluster.Resources, machine)
	}
	a.cluster = edit.Meta(a.cluster, id, "remote-node", guest.Name)
	a.assume(model.AssumedNodes, []string{guest.Name}, "the guest node %s is the resource %s (the text does not define it)", guest.Name, id)
	return slices.DeleteFunc(machines, func(m *status.Resource) bool { return m.ID == id })
}
