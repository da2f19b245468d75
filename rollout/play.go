package rollout

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// playing is one play of a run.
type playing struct {
	*run
	*playbook.Play
	index int
	own   *stretch
	settings
	progress progress
	report   Play

	directory directory
	// memos are those of the handlers.
	memos []memo

	// reached holds the tasks that some host has come to, and whether one has run them.
	// exposed lists the latter.
	reached map[*playbook.Task]bool
	exposed []exposure
	// rehearsing is set while a play that is not predicted is gone through.
	rehearsing bool
}

// exposure is what a failure of a task would come to.
type exposure struct {
	task *playbook.Task
	name string
	perform.Rules
	playbook.Shelter
}

func (p *playing) hasTasks() bool {
	return slices.ContainsFunc(p.Tasks, func(task *playbook.Task) bool { return task.Kind != playbook.Flush })
}

// play selects the hosts and, unless the run has stopped, takes them through.
func (p *playing) play() error {
	p.report = Play{Position: p.Position, hasSerial: p.Serial != nil}
	for _, missing := range p.Missing {
		p.miss(missing)
	}
	p.store.Progress, p.performer.Lacks = nil, p.miss
	if err := p.start(); err != nil && p.result.Stop == nil {
		return err
	}
	hosts := make([]*host, len(p.selection))
	for i, id := range p.selection {
		hosts[i] = p.host(id)
	}
	if err := p.checkWork(len(hosts)*max(len(p.Tasks)-flushes, 1), p.Position); err != nil {
		return err
	}
	p.progress.hosts, p.store.Progress = hosts, &p.progress
	if p.report.Unknown {
		return p.rehearse(hosts)
	}
	for _, h := range hosts {
		p.report.Hosts = append(p.report.Hosts, h.name)
	}
	p.expect(hosts, 1)
	if p.result.Stop != nil {
		return nil
	}
	return p.batches(hosts)
}

// flushes is how many hidden ones a play has.
const flushes = 3

// expect changes the number of plays that some hosts have yet to complete.
func (p *playing) expect(hosts []*host, plays int) {
	if !p.hasTasks() {
		return
	}
	for _, h := range hosts {
		h.unfinished += plays
	}
}

// batches takes the hosts through the play, as far as the run goes.
func (p *playing) batches(hosts []*host) error {
	stop := func(reason string) {
		p.result.Stop = &Stop{Play: p.index, Batch: len(p.report.Batches) - 1, Reason: reason}
	}
	firstTrip := 0
	for i, size := range p.sizes.Cut(len(hosts)) {
		b := newBatch(p, i, hosts[:size], jinja.Doubt{})
		hosts = hosts[size:]
		if err := b.run(); err != nil {
			return err
		}
		dropped := p.settle(b)
		b.tellEnd(dropped)
		p.report.Batches = append(p.report.Batches, b.report())
		// This is how every keyword aborts a run, and why each can miss: Ansible
		// tests for equality, though dead hosts add nothing and some count twice.
		if dropped == size {
			stop(stopReason(size, b.tripped, b.swept))
			return nil
		}
		if b.tripped && firstTrip == 0 {
			firstTrip = i + 1
		}
		if b.endsPlay {
			p.expect(hosts, -1)
			break
		}
	}
	if firstTrip > 0 {
		stop(fmt.Sprintf("max_fail_percentage was exceeded in batch %d", firstTrip))
	}
	return nil
}

// rehearse goes through a play that is not predicted, with stand-ins for the hosts that
// it may have. What it could set or group is then in doubt, rather than undefined.
func (p *playing) rehearse(hosts []*host) error {
	if p.result.Stop != nil {
		return nil
	}
	standIns := make([]*host, len(hosts))
	for i, h := range hosts {
		standIns[i] = &host{id: h.id, name: h.name, lost: h.lost, out: h.out}
	}
	p.rehearsing = true
	return newBatch(p, 0, standIns, p.doubt).run()
}

// miss records that the play is shown without something that it needs.
func (p *playing) miss(missing playbook.Missing) {
	p.gap(Gap{Position: missing.Position, Reason: missing.Problem, Remedy: missing.Remedy})
}

func (p *playing) gap(gap Gap) {
	gap.Play = p.index
	if !p.gaps[gap] {
		p.gaps[gap] = true
		p.result.NotPredicted = append(p.result.NotPredicted, gap)
	}
}

// name returns a task's name, which is rendered for the first host to take it.
func (p *playing) name(at spot, a *perform.Attempt) perform.Name {
	memo := &at.memos[at.index]
	if memo.name != nil {
		return *memo.name
	}
	task := a.Task
	name := perform.Name{Text: secret.Text(task.Name)}
	if !jinja.IsPlain(task.Title) {
		name = p.performer.Name(a)
		if !p.rendered[task.Name] {
			p.rendered[task.Name], p.renderedNames = true, append(p.renderedNames, name.Text)
		}
	}
	for _, fault := range p.faults {
		if fault.covers(task, name) {
			fault.known, memo.faulted = true, true
		}
	}
	memo.name = &name
	return name
}

// rules returns those of a task under the play's strategy.
func (p *playing) rules(a *perform.Attempt) perform.Rules {
	rules := p.performer.Rules(a)
	if p.free {
		return perform.Rules{IgnoreErrors: rules.IgnoreErrors, IgnoreUnreachable: rules.IgnoreUnreachable}
	}
	return rules
}

// record keeps, for the analysis, what a host has come to.
func (p *playing) record(s *step, skipped bool) {
	memo := &s.at.memos[s.at.index]
	if memo.recorded {
		return
	}
	if !skipped && !p.reached[s.task] && !s.runners[0].attempt.Unfailing {
		p.exposed = append(p.exposed, exposure{s.task, s.name.Text, s.rules, s.shelter()})
	}
	p.reached[s.task] = p.reached[s.task] || !skipped
	memo.recorded = !skipped
}
