package scenario

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live/fencer"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// nameKind is what a name in a scenario must stand for.
type nameKind string

const (
	aNode       nameKind = "node"
	aResource   nameKind = "resource"
	aPromotable nameKind = "promotable resource"
	aTicket     nameKind = "ticket"
	// aDevice is a resource, or the wait for a watchdog.
	aDevice nameKind = "fence device"
	// aHost is a node on which a service can be said to run: any but a bundle's own.
	aHost nameKind = "host"
)

func (k nameKind) noun() string {
	switch k {
	case aHost:
		return string(aNode)
	case aPromotable, aDevice:
		return string(aResource)
	}
	return string(k)
}

// mention is a name that can be checked only once the cluster is known.
type mention struct {
	kind nameKind
	at   yamldoc.Value
}

func (r *reader) mention(kind nameKind, v yamldoc.Value) string {
	r.mentions = append(r.mentions, mention{kind, v})
	return r.text(v, "a "+kind.noun())
}

// names reads one name, or a list of them.
func (r *reader) names(kind nameKind, v yamldoc.Value) (names []string) {
	for _, item := range r.list(v, "a "+kind.noun()) {
		names = append(names, r.mention(kind, item))
	}
	return names
}

// checkNames returns an error for the first name that the cluster does not have.
func (s *script) checkNames(cluster *model.Cluster, status *pengine.Snapshot) error {
	known := namesIn(cluster, status)
	has := func(kind nameKind, name string) bool {
		_, found := slices.BinarySearch(known[kind], name)
		return found
	}
	for _, m := range s.mentions {
		names := []string{m.at.Text()}
		if m.kind.noun() == string(aResource) {
			var err error
			if names, err = cluster.Select(m.at.Text()); err != nil {
				return m.at.Errorf("%w", err)
			}
		}
		for _, name := range names {
			switch {
			case has(m.kind, name), m.kind == aDevice && (name == fencer.WatchdogID || has(aResource, name)):
			case m.kind == aPromotable && has(aResource, name):
				return m.at.Errorf("%s is not promotable", name)
			case m.kind == aHost && has(aNode, name):
				return m.at.Errorf("%s is a bundle's own node; name the node that runs its container", name)
			default:
				return m.at.Errorf("there is no %s %q%s", m.kind.noun(), name, hint(name, known[m.kind]))
			}
		}
	}
	return nil
}

func hint(name string, known []string) string {
	switch {
	case strings.ContainsAny(name, ", "):
		return " (several names need a list, as in [a, b])"
	case strings.Contains(name, "@"):
		return " (a resource on a node is written {RESOURCE: NODE})"
	case strings.Contains(name, ":"):
		return " (a colon needs a space after it, and a clone's instances have no names of their own)"
	}
	return suggest.Hint(name, known)
}

// namesIn lists the names of each kind, sorted.
func namesIn(cluster *model.Cluster, status *pengine.Snapshot) map[nameKind][]string {
	known := map[nameKind][]string{}
	add := func(kind nameKind, name string) { known[kind] = append(known[kind], name) }
	ofBundle := map[string]bool{}
	for r := range status.All() {
		if r.Bundle != nil {
			for _, replica := range r.Bundle.Replicas {
				ofBundle[replica.Connection] = true
			}
		}
	}
	for _, node := range status.Nodes {
		add(aNode, node.Name)
		if !ofBundle[node.Name] {
			add(aHost, node.Name)
		}
	}
	running := services.Of(status)
	for resource := range cluster.AllResources() {
		within := running.Within(resource.ResourceID())
		if len(within) > 0 {
			add(aResource, resource.ResourceID())
		}
		if len(within) > 0 && within[0].Promotable {
			add(aPromotable, resource.ResourceID())
		}
	}
	known[aTicket] = cluster.Tickets()
	for _, names := range known {
		slices.Sort(names)
	}
	return known
}
