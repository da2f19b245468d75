package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// The exit statuses of ansible-playbook.
const (
	exitOK          = 0
	exitFailed      = 2
	exitUnreachable = 4
)

// trouble is what a task can meet on a host.
type trouble uint8

const (
	noTrouble trouble = iota
	failure
	noAnswer
)

// injection is a fault that waits for its task.
type injection struct {
	Fault
	kind trouble
	met  bool
}

// host is what lasts of a host from one batch to the next.
type host struct {
	name   string
	faults []*injection
	ran    []string
	// A host that is lost (unreachable) or out (finished by failure) runs no more.
	// It can be both.
	lost, out bool
	// failed is whether the recap shows a failure.
	failed bool
	// listed is false for the implicit host until a batch holds it.
	listed bool
	// unfinished counts the plays with tasks that select the host and that it has
	// not completed.
	unfinished int
}

// meet returns what the task meets on the host. A host that cannot be reached
// cannot fail.
func (h *host) meet(task string) trouble {
	met := noTrouble
	for _, fault := range h.faults {
		if fault.Task == task {
			fault.met, met = true, max(met, fault.kind)
		}
	}
	return met
}

// run is one ansible-playbook from start to end.
type run struct {
	hosts           []host
	faults          []*injection
	anyLost, anyOut bool
	result          *Result
}

// newRun starts a run on hosts, of which the first few are the inventory's.
func newRun(names []string, inInventory int, options Options) *run {
	r := &run{
		hosts:  make([]host, len(names)),
		result: &Result{Batches: [][]string{}, Failed: []string{}, Unreachable: []string{}, options: options},
	}
	for id, name := range names {
		r.hosts[id] = host{name: name, ran: []string{}, listed: id < inInventory}
	}
	return r
}

func (r *run) play(play *playbook.Play, selection []int) {
	report := Play{Name: cmp.Or(play.Name, strings.Join(play.Hosts, ",")), Position: play.Position, hasSerial: len(play.Serial) > 0}
	hosts := make([]*host, len(selection))
	for i, id := range selection {
		hosts[i] = &r.hosts[id]
		hosts[i].unfinished += min(len(play.Tasks), 1)
		report.Hosts = append(report.Hosts, hosts[i].name)
	}
	if r.result.Stop == nil {
		report.Batches = r.batches(play, hosts)
	}
	r.result.Plays = append(r.result.Plays, report)
}

// batches takes the hosts through a play, as far as the run goes.
func (r *run) batches(play *playbook.Play, hosts []*host) []Batch {
	var reports []Batch
	stop := func(reason string) {
		r.result.Stop = &Stop{Play: len(r.result.Plays), Batch: len(reports) - 1, Reason: reason}
	}
	firstTrip := 0
	for i, size := range play.Serial.Cut(len(hosts)) {
		b := newBatch(play, hosts[:size], r.result.options.ShrinkingBatch)
		hosts = hosts[size:]
		b.run()
		dropped := r.settle(b)
		b.tellEnd(dropped)
		reports = append(reports, b.report())
		// This is how every keyword aborts a run, and why each can miss: Ansible
		// tests for equality, though dead hosts add nothing and some count twice.
		if dropped == size {
			stop(stopReason(size, b.tripped, b.swept))
			return reports
		}
		if b.tripped && firstTrip == 0 {
			firstTrip = i + 1
		}
	}
	if firstTrip > 0 {
		stop(fmt.Sprintf("max_fail_percentage was exceeded in batch %d", firstTrip))
	}
	return reports
}

// settle records the end of a batch. It returns how many hosts became out plus how
// many were lost.
func (r *run) settle(b *batch) (dropped int) {
	failed := r.anyOut
	names := make([]string, len(b.members))
	for i := range b.members {
		m := &b.members[i]
		names[i], m.listed = m.name, true
		finished := m.active() && m.ahead.failed
		failed = failed || finished
		if (m.tallied || finished) && !m.out {
			m.out, r.anyOut = true, true
			dropped++
		}
		if m.lostHere {
			r.anyLost = true
			dropped++
		}
		if b.outcome(m) == Completed && len(b.play.Tasks) > 0 {
			m.unfinished--
		}
	}
	r.result.Batches = append(r.result.Batches, names)
	switch {
	case b.tripped:
		r.result.Exit = exitFailed
	case r.anyLost:
		r.result.Exit = exitUnreachable
	case failed:
		r.result.Exit = exitFailed
	default:
		r.result.Exit = exitOK
	}
	return dropped
}

func (r *run) finish(notes []playbook.Note) {
	result := r.result
	result.Ran = make(map[string][]string, len(r.hosts))
	for _, h := range r.hosts {
		if h.listed {
			result.Ran[h.name] = h.ran
		}
		if h.failed {
			result.Failed = append(result.Failed, h.name)
		}
		if h.lost {
			result.Unreachable = append(result.Unreachable, h.name)
		}
		switch {
		case h.unfinished == 0:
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
	for _, note := range notes {
		result.Notes = append(result.Notes, note.Position.String()+": "+note.Text)
	}
}
