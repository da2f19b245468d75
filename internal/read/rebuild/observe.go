package rebuild

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// node is a node with all that the report says of it.
type node struct {
	*sched.Node
	shown status.Node
	// listed says that the report gives the node's state.
	listed bool
	// terminate says that someone has asked for it to be fenced.
	terminate bool
	transient sched.Settings
	records   map[*sched.Resource]*record
	// orphans are the resources with a record here that are not configured.
	orphans []*sched.Resource
}

// record is what the report says of one primitive on one node.
type record struct {
	resource *sched.Resource
	// shown is nil unless the resource is active on the node, or locked to it.
	shown    *status.Resource
	failures []status.Failure
	count    *status.FailCount
}

func (r *record) isActive() bool { return r != nil && r.shown != nil && r.shown.Active() }

func (n *node) record(r *sched.Resource) *record {
	if n.records[r] == nil {
		n.records[r] = &record{resource: r}
		if r.Is(sched.Removed) {
			n.orphans = append(n.orphans, r)
		}
	}
	return n.records[r]
}

// nodeNamed returns nil if there is no such node.
func (b *builder) nodeNamed(name string) *node { return b.nodeOf[b.tree.NodeNamed(name)] }

// observe sorts what the report shows by node and resource.
func (b *builder) observe() error {
	b.nodeOf = map[*sched.Node]*node{}
	for _, configured := range b.tree.Nodes {
		n := &node{Node: configured, records: map[*sched.Resource]*record{}}
		b.nodes, b.nodeOf[configured] = append(b.nodes, n), n
	}
	for _, shown := range b.report.Nodes {
		if n := b.nodeNamed(shown.Name); n != nil {
			n.shown, n.listed = shown, true
		}
	}
	for shown, top := range b.report.All() {
		if err := b.observeResource(shown, top); err != nil {
			return err
		}
	}
	b.observeFailures()
	b.settleNodes()
	b.placeUnshown()
	b.observeProbes()
	b.assumeStopped()
	return nil
}

func (b *builder) observeResource(shown, top *status.Resource) error {
	if shown.Role == "" || !shown.Active() && !shown.Locked {
		return nil
	}
	if top.Kind == status.Bundle && b.named[top.ID] == nil {
		return nil // the warning has been given
	}
	for _, name := range shown.Nodes {
		n := b.nodeNamed(name)
		if n == nil {
			return b.unknownNode(name, shown.Line)
		}
		if replica := b.replicaShownAs(shown, top); replica != nil {
			b.placeReplica(replica, shown, n)
			continue
		}
		for _, r := range b.primitivesShownAs(shown, top) {
			b.place(r, shown, n)
		}
	}
	return nil
}

func (b *builder) place(r *sched.Resource, shown *status.Resource, n *node) {
	// The list of inactive resources repeats clones that partly run, with less detail.
	if record := n.record(b.named[historyName(r)]); record.shown == nil {
		record.shown = shown
		r.Active = append(r.Active, n.Node)
	}
}

// primitivesShownAs returns the configured primitives that a line stands for.
func (b *builder) primitivesShownAs(shown, top *status.Resource) []*sched.Resource {
	r := b.resourceNamed(shown.ID)
	if clone := b.named[top.ID]; shown.Kind == status.Instance && clone != nil && len(clone.Children) > 0 {
		r = clone.Children[0]
	}
	if r == nil && shown.Orphaned {
		r = b.tree.AddOrphan(&model.ResourceHistory{ID: shown.ID, Agent: shown.Agent})
		b.named[historyName(r)] = r
	}
	if r == nil {
		return nil
	}
	return slices.Collect(r.Leaves())
}

// replicaShownAs returns the replica of a bundle that a line sums up, or nil.
func (b *builder) replicaShownAs(shown, top *status.Resource) *sched.Replica {
	r := b.named[shown.ID]
	if top.Kind != status.Bundle || r == nil || !r.Is(sched.Bundled) {
		return nil
	}
	replicas := r.Top().Replicas
	if r.Number < 0 || int(r.Number) >= len(replicas) {
		return nil
	}
	// With details, each part has a line, and that of the connection has its own agent.
	replica := &replicas[r.Number]
	if r == cmp.Or(replica.Connection, replica.Container) && (replica.Connection == nil || shown.Agent != b.tree.Def(r).Agent) {
		return replica
	}
	return nil
}

func (b *builder) placeReplica(replica *sched.Replica, shown *status.Resource, host *node) {
	running := &status.Resource{Line: shown.Line, Role: model.Started}
	for _, part := range replica.Parts() {
		switch {
		case part == replica.Instance:
			b.place(part, shown, b.nodeOf[replica.Node])
		case part == replica.Container && replica.Instance == nil:
			b.place(part, shown, host)
		default:
			b.place(part, running, host)
		}
	}
}

func (b *builder) observeFailures() {
	recordOf := func(resource, node string) *record {
		r, n := b.resourceNamed(resource), b.nodeNamed(node)
		if r == nil || r.Kind != sched.Primitive || n == nil {
			return &record{} // of something that has since been deleted
		}
		return n.record(r)
	}
	for _, failure := range b.report.Failures {
		record := recordOf(failure.Resource, failure.Node)
		record.failures = append(record.failures, failure)
		slices.SortStableFunc(record.failures, func(a, b status.Failure) int { return a.Time.Compare(b.Time) })
		// A cluster keeps the last failure of each of a resource's few operations.
		const mostFailures = 16
		record.failures = record.failures[max(len(record.failures)-mostFailures, 0):]
	}
	for i, count := range b.report.Counts {
		recordOf(count.Resource, count.Node).count = &b.report.Counts[i]
	}
}

// observeProbes finds the probes that could not run, and that are listed nowhere else.
func (b *builder) observeProbes() {
	var guessed []string
	for shown, top := range b.report.All() {
		if shown.Probe == model.ExitOK || shown.Active() {
			continue
		}
		for _, r := range b.primitivesShownAs(shown, top) {
			r = b.named[historyName(r)]
			hasFailure := func(n *node) bool { return n.records[r] != nil && len(n.records[r].failures) > 0 }
			if len(shown.Nodes) == 0 && slices.ContainsFunc(b.nodes, hasFailure) {
				continue
			}
			for _, n := range b.nodes {
				if n.shown.Online && !hasFailure(n) && !n.records[r].isActive() && (len(shown.Nodes) == 0 || slices.Contains(shown.Nodes, n.Name)) {
					n.record(r).failures = []status.Failure{{Operation: model.Monitor, Code: shown.Probe}}
				}
			}
			if len(shown.Nodes) == 0 {
				guessed = append(guessed, r.ConfigName)
			}
		}
	}
	if len(guessed) > 0 {
		b.assume(model.AssumedHistory, guessed, "the probe of %s failed on every node (the status does not say where)", some(guessed))
	}
}

// placeUnshown places the resources that must be running, although they have no line.
func (b *builder) placeUnshown() {
	var anywhere *node
	for _, n := range slices.Backward(b.nodes) {
		if n.shown.Online && !n.shown.Standby && n.Connection == nil {
			anywhere = n
		}
	}
	running := &status.Resource{Role: model.Started}
	placeOnce := func(r *sched.Resource, n *node) {
		if n != nil && len(r.Active) == 0 {
			b.place(r, running, n)
		}
	}
	for _, n := range b.nodes {
		launcher := n.Launcher()
		switch {
		case n.Connection == nil:
		case launcher == nil && n.shown.Online:
			placeOnce(n.Connection, anywhere)
		case launcher != nil && (n.shown.Online || n.runsAnything()):
			placeOnce(launcher, cmp.Or(b.nodeNamed(n.shown.Host), anywhere))
			if len(launcher.Active) > 0 {
				b.placeConnection(n, b.nodeOf[launcher.Active[0]])
			}
		}
	}
	if device := b.named[AssumedDevice]; device != nil {
		placeOnce(device, anywhere)
	}
}

// placeConnection runs a guest's connection on its host. A failure of it is still
// in force if the guest is not online.
func (b *builder) placeConnection(guest, host *node) {
	if len(guest.Connection.Active) == 0 {
		b.place(guest.Connection, &status.Resource{Role: model.Started}, host)
	}
	if record := host.records[guest.Connection]; record.isActive() && record.shown.Agent.Type == "" && !guest.shown.Online && len(record.failures) > 0 {
		record.shown = &status.Resource{Role: model.Started, Failed: true}
	}
}

func (n *node) runsAnything() bool {
	for _, record := range n.records {
		if record.isActive() {
			return true
		}
	}
	return false
}

// assumeStopped names the resources of which a report that is cut short says nothing.
func (b *builder) assumeStopped() {
	if b.report.IsWhole() && !b.report.Has(status.Inactive) {
		return
	}
	isShown := map[string]bool{}
	for shown := range b.report.All() {
		isShown[value.BaseName(shown.ID)] = true
	}
	var unshown []string
	for _, r := range b.primitives {
		inGroup := r.Parent != nil && r.Parent.Kind == sched.Group && r.Parent == r.Top()
		if !isShown[r.ConfigName] && len(r.Active) == 0 && r.Launcher == nil && (inGroup || !isShown[r.Top().Name]) {
			unshown = append(unshown, r.ConfigName)
		}
	}
	if len(unshown) > 0 {
		b.assume(model.AssumedHistory, unshown, "%s %s stopped (the status does not show %s)",
			some(unshown), agree(unshown, "is", "are"), agree(unshown, "it", "them"))
	}
}
