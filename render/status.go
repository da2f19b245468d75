package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// status is a snapshot with the indexes that displaying it needs.
type status struct {
	*pengine.Snapshot
	// showPending is false after a transition, where Pacemaker does not show
	// operations in progress.
	showPending bool
	nodes       map[string]*pengine.NodeStatus
	// masked holds the masked probe failures by resource, and failures the rest.
	masked   map[string][]*model.HistoryEntry
	failures []*pengine.Failure
}

func newStatus(snapshot *pengine.Snapshot, showPending bool) *status {
	s := &status{
		Snapshot:    snapshot,
		showPending: showPending,
		nodes:       make(map[string]*pengine.NodeStatus, len(snapshot.Nodes)),
		masked:      map[string][]*model.HistoryEntry{},
	}
	for i := range slices.Backward(s.Nodes) { // the first of a name wins
		s.nodes[s.Nodes[i].Name] = &s.Nodes[i]
	}
	for i := range s.Failures {
		failure := &s.Failures[i]
		entry := &failure.Entry
		if !isMasked(entry) {
			s.failures = append(s.failures, failure)
		} else if name, _, _, ok := value.SplitOperationKey(cmp.Or(entry.Key, entry.ID)); ok && entry.Node != "" {
			s.masked[name] = append(s.masked[name], entry)
		}
	}
	return s
}

// isMasked reports whether a failure is a probe that only shows that the
// resource cannot run on the node. It is displayed as a kind of "Stopped".
func isMasked(e *model.HistoryEntry) bool {
	return e.Operation == model.Monitor && e.Interval == 0 &&
		(e.Code == model.ExitInvalidParameter || e.Code == model.ExitNotInstalled || e.Status == model.ExecNotInstalled)
}

// maskedProbe describes a resource's first masked probe failure on a node, or
// on any node if that is empty. It returns "" if there is none.
func (s *status) maskedProbe(resource, node string) string {
	for _, entry := range s.masked[resource] {
		if node == "" || strings.EqualFold(entry.Node, node) {
			return exitText(int(entry.Code))
		}
	}
	return ""
}

// lost reports whether a node is gone but not yet fenced.
func (s *status) lost(name string) bool {
	node := s.nodes[name]
	return node != nil && node.Unclean && !node.Online
}

// resource is a resource with what it takes from the clone around it.
type resource struct {
	*pengine.ResourceStatus
	promotable bool
	// cloned is the configured ID of what the clone copies, if there is a clone.
	cloned string
}

func topLevel(r *pengine.ResourceStatus) resource { return resource{}.inner(r) }

func (r resource) child(i int) resource { return r.inner(&r.Children[i]) }

func (r resource) inner(child *pengine.ResourceStatus) resource {
	r.ResourceStatus = child
	if child.Kind == pengine.Clone && len(child.Children) > 0 {
		r.promotable, r.cloned = child.Promotable, child.Children[0].ConfigID
	}
	return r
}

// hidden reports whether a resource is active only where Pacemaker does not
// look: unmanaged, on nodes that are offline.
func (r resource) hidden() bool { return r.Active && len(r.Nodes) == 0 }

// listed reports whether a top-level resource appears in a status.
func (r resource) listed() bool {
	switch {
	case r.hidden(), r.Removed && !r.FullyActive:
		return false
	case r.Kind == pengine.Bundle:
		return r.Bundle != nil && len(r.Bundle.Replicas) > 0
	}
	return true
}

// name has an instance number only where instances differ.
func (r resource) name() string {
	if r.Unique {
		return r.ID
	}
	return cmp.Or(r.ConfigID, r.ID)
}

func (r resource) role() model.Role {
	if r.Role == model.Started && r.promotable {
		return model.Unpromoted
	}
	return r.Role
}

// configuredRole is a clone's target role or, failing that, its primitive's.
func (r resource) configuredRole() model.Role {
	if r.TargetRole == "" && len(r.Children) > 0 {
		return r.Children[0].TargetRole
	}
	return r.TargetRole
}

// parts indexes the primitives of a bundle by ID.
func (r resource) parts() map[string]resource {
	parts := make(map[string]resource, 2*len(r.Children))
	for i := range r.Children {
		part := r.child(i)
		parts[part.ID] = part
		for j := range part.Children {
			parts[part.Children[j].ID] = part.child(j)
		}
	}
	return parts
}

// state is a primitive's role, or the change of role that is under way.
func (s *status) state(r resource) string {
	if s.showPending {
		switch r.Pending {
		case model.Start:
			return "Starting"
		case model.Stop:
			return "Stopping"
		case model.Promote:
			return "Promoting"
		case model.Demote:
			return "Demoting"
		case model.MigrateTo, model.MigrateFrom:
			return "Migrating"
		}
	}
	return string(r.role())
}

func (s *status) monitoring(r resource) bool { return s.showPending && r.Pending == model.Monitor }

// shownAttributes returns the attributes of an online node that are not
// Pacemaker's own bookkeeping, sorted by name.
func shownAttributes(node *pengine.NodeStatus) []model.Attr {
	if !node.Online {
		return nil
	}
	bookkeeping := []string{"#", "fail-count", "last-failure", "shutdown", "terminate", "standby"}
	shown := slices.DeleteFunc(slices.Clone(node.Attributes), func(a model.Attr) bool {
		return slices.ContainsFunc(bookkeeping, func(prefix string) bool { return strings.HasPrefix(a.Name, prefix) })
	})
	slices.SortFunc(shown, func(a, b model.Attr) int { return strings.Compare(a.Name, b.Name) })
	return shown
}

// expectedPing returns the value of a connectivity attribute when all is well.
func expectedPing(node *pengine.NodeStatus, attribute string) (expected int, ok bool) {
	for _, ping := range node.Pings {
		if strings.EqualFold(ping.Attribute, attribute) {
			return ping.Expected, true
		}
	}
	return 0, false
}
