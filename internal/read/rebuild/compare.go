package rebuild

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// place is a resource, by its configured ID, on a node.
type place struct{ resource, node string }

func placesIn(read *pengine.Snapshot) map[place]*pengine.ResourceStatus {
	places := map[place]*pengine.ResourceStatus{}
	for r := range read.All() {
		for _, node := range r.Nodes {
			places[place{value.BaseName(r.ID), node}] = r
		}
	}
	return places
}

// addCauses makes up a cause for each failed resource and unclean node that has none
// in a draft, and reports whether there were any.
func (b *builder) addCauses(read *pengine.Snapshot) bool {
	var failed, fenced []string
	places := placesIn(read)
	for i, n := range b.nodes {
		for _, record := range b.active(n) {
			r := record.resource
			if found := places[place{r.ConfigName, n.Name}]; record.shown.Failed && len(record.failures) == 0 && n.shown.Online && (found == nil || !found.Failed) {
				record.failures = []status.Failure{b.likelyFailure(record)}
				failed = append(failed, r.ConfigName)
			}
		}
		if n.shown.Unclean && n.shown.Online && b.tree.Fencing && !nodeIn(read, i, n).Unclean {
			n.terminate = true
			fenced = append(fenced, n.Name)
		}
	}
	if len(failed) > 0 {
		b.assume(model.AssumedHistory, failed, "it is the monitor of %s that has failed or, if it is blocked, its stop (the status lists no such failure)", some(failed))
	}
	if len(fenced) > 0 {
		b.assume(model.AssumedNodes, fenced, "someone has asked for %s to be fenced (the status shows no other cause)", some(fenced))
	}
	return len(failed)+len(fenced) > 0
}

// nodeIn returns what the engine sees of the node at an index. Orphans may have added others.
func nodeIn(read *pengine.Snapshot, i int, n *node) *pengine.NodeStatus {
	if read.Nodes[i].Name == n.Name {
		return &read.Nodes[i]
	}
	return read.Node(n.Name)
}

func (b *builder) likelyFailure(record *record) status.Failure {
	failure := status.Failure{Operation: "asyncmon", Code: model.ExitError}
	role := sched.RoleOf(record.shown.Role)
	if role == sched.Started && record.resource.Outermost().Is(sched.Promotable) {
		role = sched.Unpromoted
	}
	if monitors := b.monitors(record.resource, role); record.shown.Blocked {
		failure.Operation = model.Stop
	} else if len(monitors) > 0 {
		failure.Operation, failure.Interval = monitors[0].Name, monitors[0].Every
	}
	return failure
}

// compare warns of each way in which the engine sees the cluster otherwise than the
// report shows it. That is most often because the two are of different times.
func (b *builder) compare(read *pengine.Snapshot) {
	// differing holds names by the state that only the report gives them, or only the engine.
	type difference struct {
		state string
		shown bool
	}
	var order []difference
	differing := map[difference][]string{}
	check := func(name, state string, shown, found bool) {
		if d := (difference{state, shown}); shown != found {
			if differing[d] == nil {
				order = append(order, d)
			}
			differing[d] = append(differing[d], name)
		}
	}

	places := placesIn(read)
	for i, n := range b.nodes {
		if found := nodeIn(read, i, n); n.listed && !n.shown.Pending && !n.Guest() {
			check(n.Name, "online", n.shown.Online, found.Online)
			check(n.Name, "unclean", n.shown.Unclean, found.Unclean)
		}
		for _, record := range b.active(n) {
			name, shown := record.resource.ConfigName, record.shown
			found := places[place{name, n.Name}]
			check(name, "running", true, found != nil)
			if found == nil || shown.Line == 0 || record.resource.Is(sched.Bundled) {
				continue
			}
			// A flag of a resource that runs twice is not known to be of this node.
			check(name, "failed", shown.Failed, found.Failed && (shown.Failed || len(found.Nodes) == 1 && !shown.FailureIgnored))
			check(name, "unmanaged", shown.Unmanaged || shown.Maintenance || shown.Blocked, !found.Managed && (shown.Unmanaged || shown.Maintenance || shown.Blocked || !read.Maintenance))
		}
	}
	for shown := range b.report.All() {
		if r := b.resourceNamed(shown.ID); r != nil && shown.TargetRole == model.Stopped && shown.Kind == status.Primitive && !r.Is(sched.Bundled) {
			check(r.ConfigName, "disabled", true, b.isDisabled(r))
		}
	}
	for _, d := range order {
		if names := slices.Clip(differing[d]); d.shown {
			b.warn(model.Conflict, "the status shows %s as %s, which does not follow from the configuration; the answer goes by the configuration", some(names), d.state)
		} else {
			b.warn(model.Conflict, "the status does not show %s as %s, which follows from the configuration; the answer goes by the configuration", some(names), d.state)
		}
	}
}
