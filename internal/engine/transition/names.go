package transition

import (
	"cmp"
	"strconv"

	"github.com/pacesim/pacesim/internal/engine/notify"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Kind says who carries an action out.
type Kind uint8

// The kinds of action.
const (
	ByAgent Kind = iota
	ByNobody
	ByCluster
)

// KindOf returns the kind of an action.
func KindOf(a *ordering.Action) Kind {
	switch {
	case a.Task == ordering.Shutdown, a.Task == ordering.ClearFailures, a.Task == ordering.ClearHistory:
		return ByCluster
	case a.Is(ordering.Pseudo):
		return ByNobody
	case a.Task == ordering.Fence:
		return ByCluster
	}
	return ByAgent
}

// showsNode reports whether the graph names an action's node.
func showsNode(a *ordering.Action) bool {
	return a.Node != nil && (a.Task == ordering.Fence || KindOf(a) != ByNobody)
}

// Priority returns the priority of an action's synapse, which may be negative.
func Priority(a *ordering.Action) model.Score {
	switch {
	case a.Is(ordering.Urgent):
		return model.Infinity
	case a.Resource != nil:
		return a.Resource.Priority
	}
	return 0
}

// PrimitiveIDs returns the names by which the graph knows a resource. The long
// one is empty if there is no other.
func PrimitiveIDs(r *sched.Resource) (id, long string) {
	switch {
	case r.Is(sched.Removed) && r.HistoryName != "":
		return r.HistoryName, r.Name
	case r.Is(sched.Unique):
		return r.Name, ""
	case r.HistoryName != "" && r.HistoryName != r.ConfigName:
		return r.ConfigName, r.HistoryName
	}
	return r.ConfigName, r.Name
}

// Header returns the attributes of an action's element in the graph.
func Header(w *state.World, a *ordering.Action) []model.Attr {
	header := make([]model.Attr, 0, 6)
	if a.Task == ordering.ClearHistory {
		header = append(header, model.Pair("mode", "cib"))
	}
	header = append(header, model.Pair("id", strconv.Itoa(int(a.ID)+1)), model.Pair("operation", string(w.Graph.Name(a))))
	if r := a.Resource; r != nil && r.HistoryName != "" {
		key := a.Key
		switch a.Task {
		case ordering.Notify:
			key.Task = notify.Subject(a)
		case ordering.Notified:
			key = ordering.Notified.Key()
		}
		header = append(header, model.Pair("operation_key", w.Graph.KeyText(r.HistoryName, key)), model.Pair("internal_operation_key", w.Graph.Text(a)))
	} else {
		header = append(header, model.Pair("operation_key", w.Graph.Text(a)))
	}
	if showsNode(a) {
		header = append(header, model.Pair("on_node", a.Node.Name), model.Pair("on_node_uuid", a.Node.UUID))
		if router := Router(a); router != nil {
			header = append(header, model.Pair("router_node", router.Name))
		}
	}
	return header
}

// Router returns the cluster node that relays an action to a remote node, or nil.
func Router(a *ordering.Action) *sched.Node {
	connection := a.Node.Connection
	if connection == nil || a.Task == ordering.Fence {
		return nil
	}
	from, to := connection.CurrentNode(), connection.Assigned
	switch notify.Subject(a) {
	case ordering.Cancel, ordering.Stop, ordering.Demote, ordering.MigrateTo, ordering.MigrateFrom:
		// These come before the connection moves, unless it is already on its way.
		if connection.Launcher != nil || connection.MigrationTarget == nil {
			return cmp.Or(from, to)
		}
	}
	return cmp.Or(to, from)
}

// Label returns an action's name in a DOT file.
func Label(w *state.World, a *ordering.Action) string {
	host, prefix := "", ""
	if a.Node != nil {
		host = " " + a.Node.Name
	} else if !a.Is(ordering.Pseudo) {
		host = " <none>"
	}
	if a.Task == ordering.Cancel {
		prefix = "Cancel "
	}
	switch r, extra := a.Resource, w.ExtraOf(a); {
	case a.Task == ordering.Fence:
		return "stonith '" + string(extra.Fence) + "'" + host
	case r == nil:
		return string(w.Graph.Name(a)) + host
	case r.HistoryName != "":
		return prefix + w.Graph.KeyText(r.HistoryName, cmp.Or(extra.Anchor, a).Key) + host
	}
	return prefix + w.Graph.Text(a) + host
}
