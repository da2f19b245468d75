package rollout

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// The exit statuses of ansible-playbook.
const (
	exitOK          = 0
	exitFailed      = 2
	exitUnreachable = 4
)

// maxWork bounds hosts times tasks, summed over the plays, and so a Result's size.
const maxWork = 20_000_000

// host is what lasts of a host from one batch to the next.
type host struct {
	id     int
	name   string
	faults []*injection
	ran    []string
	// A host that is lost (unreachable) or out (finished by failure) runs no more.
	// It can be both.
	lost, out bool
	// failed and unreachable are what the recap shows.
	failed, unreachable bool
	gathered            bool
	// started is set once a batch has held it.
	started bool
	// unfinished counts the plays with tasks that select the host and that it has
	// not completed.
	unfinished int
}

// run is one ansible-playbook from start to end.
type run struct {
	options   Options
	layout    *playbook.Layout
	inventory *inventory.Live
	store     *vars.Store
	performer *perform.Performer
	limit     inventory.Pattern
	// serial, if not nil, replaces that of the plays which have one or, with
	// serialForAll, of every play.
	serial       playbook.Serial
	serialForAll bool
	faults       injections
	variation    variation

	hosts []*host // by id
	// lostHosts and outHosts count those that are so now.
	lostHosts, outHosts int
	work                int
	// rendered holds, as written, the names that have been rendered, and renderedNames
	// what they came to.
	rendered      map[string]bool
	renderedNames []string
	gaps          map[Gap]bool
	result        *Result
}

func newRun(book *Playbook, inv *Inventory, options Options) (*run, error) {
	choice := playbook.Options{
		Tags: options.Tags, SkipTags: options.SkipTags, StartAt: options.StartAtTask,
		ForceHandlers: options.ForceHandlers, Old: options.ShrinkingBatch,
	}
	settings := book.project.Settings(choice)
	settings.Limit, settings.Check = options.Limit, options.Check
	layout, err := book.project.Lay(choice, settings)
	if err != nil {
		return nil, err
	}
	live := inv.hosts.Start()
	store := &vars.Store{Settings: settings, Inventory: live}
	r := &run{
		options: options, layout: layout, inventory: live, store: store, performer: perform.New(layout, store),
		faults: newInjections(options, layout.TaskNames), rendered: map[string]bool{}, gaps: map[Gap]bool{},
		serialForAll: !slices.ContainsFunc(layout.Plays, func(play *playbook.Play) bool { return play.Serial != nil }),
		result: &Result{
			Batches: [][]string{}, Failed: []string{}, Unreachable: []string{}, Config: layout.Config.File,
			book: book, inventory: inv, options: options,
		},
	}
	r.performer.Wanted = r.faults.name
	r.serial, err = parseSerial(options.Serial)
	if err != nil {
		return nil, err
	}
	r.limit, err = r.parseLimit(options.Limit)
	return r, err
}

// predict goes through the plays.
func (r *run) predict() (*Result, error) {
	r.noteSources()
	plays := make([]*playing, len(r.layout.Plays))
	for i, play := range r.layout.Plays {
		plays[i] = &playing{run: r, Play: play, index: i, own: newStretch(play.Tasks), reached: map[*playbook.Task]bool{}}
		if err := plays[i].play(); err != nil {
			return nil, err
		}
	}
	if err := r.checkFaults(); err != nil {
		return nil, err
	}
	analyse(plays)
	for _, p := range plays {
		r.result.Plays = append(r.result.Plays, p.report)
	}
	r.finish()
	return r.result, nil
}

// noteSources tells of the files that Ansible would use, or not, against expectation.
func (r *run) noteSources() {
	if path := r.layout.Config.Passed; path != "" {
		r.layout.Notes.Caveat(model.Position{File: path}, "it is not read, because Ansible passes it over in a folder that anyone may write to")
	}
	for _, skipped := range r.inventory.Skipped {
		r.layout.Notes.Caveat(skipped.Position, "it is assumed to add no hosts: %v", skipped.Err)
	}
}

// host returns the state of a host of the inventory.
func (r *run) host(id int) *host {
	for len(r.hosts) <= id {
		h := &host{id: len(r.hosts), name: r.inventory.Hosts[len(r.hosts)], ran: []string{}}
		for _, fault := range r.faults {
			if inventory.SameHost(fault.Host, h.name) {
				h.faults = append(h.faults, fault)
			}
		}
		r.hosts = append(r.hosts, h)
	}
	return r.hosts[id]
}

// spend counts the hosts that have taken a task, and enforces the limit.
func (r *run) spend(hosts int, task *playbook.Task) error {
	if task.Kind != playbook.Flush {
		r.work += hosts
	}
	return r.checkWork(0, task.Position)
}

func (r *run) checkWork(more int, at model.Position) error {
	if r.work+more > maxWork {
		return fmt.Errorf("%s: the run exceeds the limit of %d hosts times tasks", at, maxWork)
	}
	return nil
}

// settle records the end of a batch. It returns how many hosts became out plus how
// many were lost.
func (r *run) settle(b *batch) (dropped int) {

	names := make([]string, len(b.members))
	for i := range b.members {
		m := &b.members[i]
		names[i], m.started = m.name, true
		if m.outcome() == Completed && b.play.hasTasks() {
			m.unfinished--
		}
		if m.pardoned {
			r.revive(m)
		}
	}
	failed := r.outHosts > 0
	for i := range b.members {
		m := &b.members[i]
		if m.pardoned {
			continue
		}
		finished := m.active() && m.ahead.failed
		failed = failed || finished
		if (m.tallied || finished) && !m.out {
			m.out = true
			r.outHosts++
			dropped++
		}
		if m.lostHere {
			r.lostHosts++
			dropped++
		}
	}
	r.result.Batches = append(r.result.Batches, names)
	switch {
	case b.tripped:
		r.result.Exit = exitFailed
	case r.lostHosts > 0:
		r.result.Exit = exitUnreachable
	case failed:
		r.result.Exit = exitFailed
	default:
		r.result.Exit = exitOK
	}
	return dropped
}

// revive undoes a host's dropping out.
func (r *run) revive(m *member) {
	if m.out {
		r.outHosts--
	}
	if m.lost && !m.lostHere {
		r.lostHosts--
	}
	m.out, m.lost = false, false
}

func (r *run) finish() {
	result := r.result
	result.Ran = make(map[string][]string, len(r.inventory.Hosts))
	for id := range r.inventory.Hosts {
		h := r.host(id)
		if h.started || !r.inventory.IsImplicit(id) {
			result.Ran[h.name] = h.ran
		}
		if h.failed {
			result.Failed = append(result.Failed, h.name)
		}
		if h.unreachable {
			result.Unreachable = append(result.Unreachable, h.name)
		}
		switch {
		case h.unfinished == 0 || r.inventory.IsImplicit(id):
		case slices.ContainsFunc(h.ran, func(task string) bool { return task != playbook.FactsTask }):
			result.HalfDone = append(result.HalfDone, h.name)
		default:
			result.Untouched = append(result.Untouched, h.name)
		}
	}
	slices.Sort(result.Failed)
	slices.Sort(result.Unreachable)
	for _, fault := range r.faults {
		if !fault.met {
			result.Missed = append(result.Missed, fault.Fault)
		}
	}
	for _, note := range r.layout.Notes.Notes {
		note.Text = secret.Text(note.Text)
		result.Notes = append(result.Notes, note.String())
		if note.Caveat {
			result.Caveats = append(result.Caveats, note.String())
		}
	}
}
