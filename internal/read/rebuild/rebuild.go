// Package rebuild gives a cluster the status that a report shows.
//
// A report says where things run and what has failed. The scheduler wants the
// history of operations that led there, so this package writes the simplest one
// that does. It records each thing that it had to assume, and checks its work by
// having the engine read the result.
package rebuild

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Whole says which parts of a configuration are known to be all there. Of any other,
// what the report shows and the configuration lacks is taken to have been cut out.
type Whole struct {
	Nodes, Resources, Devices, Options bool
	// Current says that nothing was changed between the configuration and the report.
	Current bool
}

// maxRecords bounds memory, since each node has a record of each resource.
const maxRecords = 2_000_000

// builder is one run of [Cluster].
type builder struct {
	cluster *model.Cluster
	report  *status.Report
	hana    *status.Hana
	whole   Whole
	source  *pasted.Source

	// clock is the time of the report, or zero.
	clock time.Time
	tree  *config.Tree
	// primitives has one resource for each name that a history can have, in order,
	// and named has every resource by that name.
	primitives []*sched.Resource
	named      map[string]*sched.Resource
	// sketched names the primitives that only the report shows.
	sketched []string
	// nodes are sorted by name.
	nodes  []*node
	nodeOf map[*sched.Node]*node
}

// Cluster returns a copy of a cluster with the status that a report shows, in place
// of any other. Hana may be nil. Assumptions and warnings go to source, whose file is
// the report's. Any error is a [*model.ReadError].
func Cluster(cluster *model.Cluster, report *status.Report, hana *status.Hana, whole Whole, source *pasted.Source) (*model.Cluster, error) {
	b := &builder{cluster: new(*cluster), report: report, hana: hana, whole: whole, source: source}
	return b.run(b.completeResources, b.completeNodes, b.completeSettings, b.write)
}

// Complete is the first half of [Cluster]. It adds the resources and nodes that only the
// report shows, and leaves the status as it is.
func Complete(cluster *model.Cluster, report *status.Report, whole Whole, source *pasted.Source) (*model.Cluster, error) {
	b := &builder{cluster: new(*cluster), report: report, whole: whole, source: source}
	completed, err := b.run(b.completeResources, b.completeNodes)
	if err == nil {
		completed.Status = cluster.Status
	}
	return completed, err
}

// run takes steps, each of which sees the configuration as the one before has left it.
func (b *builder) run(steps ...func() error) (*model.Cluster, error) {
	b.cluster.Status = &model.Status{}
	b.setClock()
	for _, step := range steps {
		if err := b.prepare(); err != nil {
			return nil, err
		}
		if err := step(); err != nil {
			return nil, err
		}
	}
	return b.cluster, nil
}

// setClock stops the clock at the time of the report. By any later one, failures
// that it shows might have expired.
func (b *builder) setClock() {
	latest := b.report.Updated
	for _, failure := range b.report.Failures {
		if b.report.Updated.IsZero() && failure.Time.After(latest) {
			latest = failure.Time
		}
	}
	for _, count := range b.report.Counts {
		if b.report.Updated.IsZero() && count.Last.After(latest) {
			latest = count.Last
		}
	}
	if seconds := b.seconds(latest); seconds > 0 {
		b.clock = time.Unix(seconds, 0).UTC()
	}
}

// seconds returns a time of the report as a status keeps it.
func (b *builder) seconds(shown time.Time) int64 {
	if shown.Unix() <= 0 {
		return model.NotRecorded
	}
	return b.report.InUTC(shown).Unix()
}

// prepare reads the configuration as it now stands.
func (b *builder) prepare() error {
	prepared, err := config.Prepare(b.cluster, b.clock)
	if err != nil {
		return b.errorAt(0, err)
	}
	b.tree, b.primitives, b.named = prepared.NewTree(false), nil, map[string]*sched.Resource{}
	for _, top := range b.tree.Resources {
		for r := range top.Tree() {
			name := historyName(r)
			if b.named[name] != nil {
				continue
			}
			b.named[name] = r
			if r.Kind == sched.Primitive {
				b.primitives = append(b.primitives, r)
			}
		}
	}
	if len(b.primitives)*len(b.tree.Nodes) > maxRecords {
		return b.errorAt(0, fmt.Errorf("%w: a status text is read for at most %d pairs of a node and a resource", pengine.ErrTooLarge, maxRecords))
	}
	return nil
}

// historyName returns the name under which a resource has its history.
func historyName(r *sched.Resource) string {
	if r.Is(sched.Unique) {
		return r.Name
	}
	return r.ConfigName
}

// resourceNamed returns the configured resource for a name in the report, or nil.
func (b *builder) resourceNamed(name string) *sched.Resource {
	return cmp.Or(b.named[name], b.named[value.BaseName(name)])
}

// write makes the status. What a report shows may follow from something else in it,
// as a fenced node does from a failed stop. So causes are made up only for what the
// engine does not find in a first draft.
func (b *builder) write() error {
	if err := b.observe(); err != nil {
		return err
	}
	b.setAttributes()
	read, err := b.draft()
	if err == nil && b.addCauses(read) {
		read, err = b.draft()
	}
	if err != nil {
		return b.errorAt(0, err)
	}
	b.assume(model.AssumedHistory, nil, "each resource was probed, and started as it is now defined (a status text shows no history)")
	b.assumeRestIsIdle()
	b.assumeQuorum()
	b.assumeTickets()
	b.compare(read)
	return nil
}

// draft writes the status as far as it is known, and returns what the engine sees in it.
func (b *builder) draft() (*pengine.Snapshot, error) {
	written := &model.Status{Quorum: b.hasQuorum(), Tickets: b.tickets(), Time: max(b.clock.Unix(), 0)}
	if dc := b.tree.NodeNamed(b.report.DC); dc != nil {
		written.DC = dc.UUID
	}
	for _, n := range b.nodes {
		if state, isKnown := b.stateOf(n); isKnown {
			written.Nodes = append(written.Nodes, state)
		}
	}
	b.cluster = new(*b.cluster)
	b.cluster.Status = written
	engine, err := pengine.New(b.cluster)
	if err != nil {
		return nil, err
	}
	return engine.Status(), nil
}

func (b *builder) errorAt(line int, err error) error {
	return &model.ReadError{Position: model.Position{File: b.source.File, Line: line}, Err: err}
}

func (b *builder) assume(kind model.AssumptionKind, subjects []string, format string, args ...any) {
	b.source.Assume(model.Assumption{Kind: kind, Subjects: slices.Clip(prose.Distinct(subjects)), Message: fmt.Sprintf(format, args...)})
}

func (b *builder) warn(kind model.WarningKind, format string, args ...any) {
	b.source.Warn(model.Warning{Kind: kind, Position: model.Position{File: b.source.File}, Message: fmt.Sprintf(format, args...)})
}

// some lists the first few of some names, each once.
func some(names []string) string { return prose.Some(prose.Distinct(names), 4) }

// agree picks the form of a verb that suits [some].
func agree(names []string, one, several string) string {
	return prose.Agree(len(prose.Distinct(names)), one, several)
}
