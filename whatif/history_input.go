package whatif

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/internal/read/masked"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif/internal/outline"
)

// savedInput is what is kept of one file. A bundle may hold thousands of large
// ones, so neither the cluster nor any text that shares its memory stays.
type savedInput struct {
	file, series string
	number       int
	data         []byte
	err          error
	// isStatus marks a CIB that the scheduler did not save. It decides nothing, and shows
	// what came of the last plan.
	isStatus bool
	// time is to the second, and at is as exact as a log makes it.
	time, at time.Time
	undated  bool

	revision model.Revision
	outline  *outline.Outline
	facts    *statusFacts
	state    *recordedState
	extent   extent
	// masked are the primitives that have a masked parameter.
	masked []string
	// plan is what the cluster decided, and told what it would have with the options given.
	plan, told savedPlan

	kinship
	course
}

// savedPlan is the decisions of one transition.
type savedPlan struct {
	decisions []Decision
	// ifChanged are those that it adds if a masked resource has really been changed.
	ifChanged []Decision
	// after is where the services run once it is done.
	after placements
	// obstacles has the reason for each node that it is to fence, and no device can.
	obstacles map[string]string
}

// extent is the services in the resource that was asked for, and the nodes they are on.
type extent struct{ resources, nodes map[string]bool }

// inputReader reads saved inputs, and may be used by many goroutines.
type inputReader struct {
	options HistoryOptions

	mutex sync.Mutex
	done  int
	// outlines holds each distinct configuration once.
	outlines map[[sha256.Size]byte]*outline.Outline
}

func newInputReader(options HistoryOptions) *inputReader {
	return &inputReader{options: options, outlines: map[[sha256.Size]byte]*outline.Outline{}}
}

func (r *inputReader) advance(total int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.done++
	if r.options.Progress != nil {
		r.options.Progress(r.done, total)
	}
}

func (r *inputReader) read(ctx context.Context, saved *savedInput) error {
	text, err := input.Read(bytes.NewReader(saved.data))
	if err != nil {
		return err
	}
	// The cluster has scheduled this input, whatever the schema says of it.
	cluster, err := cib.Parse(saved.file, text, cib.Lenient())
	if err != nil || saved.isStatus && !HasState(cluster) {
		return err
	}
	if cluster.Status == nil {
		cluster.Status = &model.Status{}
	}
	if !r.options.ShowValues {
		dropReasons(cluster.Status)
	}
	switch {
	case saved.isStatus:
		saved.time = newestIn(cluster.Status)
	case cluster.Status.Time == 0:
		saved.undated = true
	default:
		saved.time = time.Unix(cluster.Status.Time, 0)
	}
	saved.time = saved.time.Truncate(time.Second).In(r.options.Location)
	saved.at, saved.revision = saved.time, cluster.Revision
	for _, id := range masked.Resources(cluster) {
		saved.masked = append(saved.masked, strings.Clone(id))
	}

	result, err := saved.schedule(ctx, cluster, &saved.plan)
	if err != nil {
		return err
	}
	saved.told = saved.plan
	if len(r.options.Set) > 0 {
		_, err = saved.schedule(ctx, edit.Options(cluster, r.options.Set), &saved.told)
	}
	saved.facts = factsOf(cluster.Status, result.Before, r.options.ShowValues)
	saved.state = stateOf(cluster.Status, result.Before)
	saved.extent = extentOf(result.Before, r.options.Resource)
	saved.outline = r.shared(outline.Of(cluster))
	return err
}

// schedule fills in a plan. What is not masked is as the cluster saw it, so there a
// changed password restarts its resource.
func (saved *savedInput) schedule(ctx context.Context, cluster *model.Cluster, plan *savedPlan) (*pengine.Result, error) {
	trusted, err := masked.Trusted(cluster, saved.masked, saved.time)
	if err != nil {
		return nil, err
	}
	result, decisions, err := saved.decide(ctx, trusted)
	if err != nil {
		return nil, err
	}
	*plan = savedPlan{decisions: decisions, obstacles: obstaclesIn(result)}
	plan.after = placementsOf(cmp.Or(result.After, result.Before))
	if len(saved.masked) > 0 {
		_, plan.ifChanged, err = saved.decide(ctx, cluster)
		plan.ifChanged = slices.DeleteFunc(plan.ifChanged, func(d Decision) bool {
			return slices.ContainsFunc(decisions, func(other Decision) bool { return gist(d) == gist(other) })
		})
	}
	return result, err
}

func (saved *savedInput) decide(ctx context.Context, cluster *model.Cluster) (*pengine.Result, []Decision, error) {
	engine, err := pengine.New(cluster, pengine.WithTime(saved.time), pengine.WithTrace(), pengine.WithLiveInput())
	if err != nil {
		return nil, nil, err
	}
	if saved.isStatus {
		return &pengine.Result{Before: engine.Status()}, nil, nil
	}
	result, err := engine.Simulate(ctx)
	if err != nil {
		return nil, nil, err
	}
	decisions, err := decisionsOf(result, func(Decision) bool { return true })
	for i := range decisions {
		decisions[i].detach()
	}
	return result, decisions, err
}

// admit adds the decisions that follow from edits of masked resources.
func (p *savedPlan) admit(edits []Edit) {
	isEdited := func(id string) bool {
		return slices.ContainsFunc(edits, func(e Edit) bool {
			return e.ID == value.BaseName(id) && slices.ContainsFunc(e.Settings, func(s SettingEdit) bool { return strings.HasPrefix(s.Name, "params.") })
		})
	}
	for _, d := range p.ifChanged {
		for _, cause := range d.Causes {
			if isEdited(cause.Resource) {
				p.decisions = append(slices.Clip(p.decisions), d)
				break
			}
		}
	}
}

// dropReasons removes what agents said of their failures. They often quote their
// parameters, and a failure is remembered after those have been changed.
func dropReasons(status *model.Status) {
	for _, node := range status.Nodes {
		for _, history := range node.History {
			for i := range history.Entries {
				history.Entries[i].ExitReason = ""
			}
		}
	}
}

func extentOf(status *pengine.Snapshot, id string) extent {
	if id == "" {
		return extent{}
	}
	within := map[string]bool{}
	e := extent{map[string]bool{}, map[string]bool{}}
	for r := range status.All() {
		if r.ID != id && r.ConfigID != id && !within[r.ID] {
			continue
		}
		e.resources[strings.Clone(value.BaseName(r.ID))] = true
		for _, child := range r.Children {
			within[child.ID] = true
		}
		for _, node := range r.Nodes {
			e.nodes[strings.Clone(node)] = true
		}
	}
	return e
}

// shared returns the one outline that is kept of those equal to o.
func (r *inputReader) shared(o *outline.Outline) *outline.Outline {
	key := sha256.Sum256([]byte(o.Fingerprint()))
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.outlines[key] == nil {
		o.Detach()
		r.outlines[key] = o
	}
	return r.outlines[key]
}

// detach copies a decision's names, which are otherwise slices of a whole file.
func (d *Decision) detach() {
	var texts []*string
	if f := d.Fencing; f != nil {
		texts = append(texts, &f.Node, &f.Launcher, &f.Reason)
	}
	if c := d.Change; c != nil {
		texts = append(texts, &c.Resource, &c.From, &c.To, &c.Reason)
	}
	for i := range d.Causes {
		c := &d.Causes[i]
		texts = append(texts, &c.Text, &c.Detail, &c.Resource, &c.Constraint, &c.Setting)
		c.Nodes = slices.Clone(c.Nodes)
		for k := range c.Nodes {
			texts = append(texts, &c.Nodes[k])
		}
	}
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
}
