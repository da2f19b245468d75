package whatif

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/logs"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// uptime is where each service ran from moment to moment, on all sides of any split. It
// plays back the operations, and lets each state correct what they missed.
type uptime struct {
	now serviceMap
	// singles are the services that are to run only once.
	singles map[string]bool
	// open has the place in downtimes of each that has not ended, and wasUp what has ever
	// been up, since the time before a first start is no outage.
	open  map[downtimeKey]int
	wasUp map[downtimeKey]bool
	// downtimes are in order of their starts, and of has their places for each service.
	downtimes []Downtime
	of        map[string][]int
	// doubled tells of the services that ran twice.
	doubled   []Observation
	isDoubled map[string]bool
	// last is where they ran at the end of the period that was asked for.
	last serviceMap
}

type downtimeKey struct {
	service    string
	unpromoted bool
}

// mark is a change at some moment: of one service on a node, of all on it if there is
// no service, or to all that a state shows.
type mark struct {
	time          time.Time
	service, node string
	standing      standing
	// onlyLowers keeps a demotion from bringing back what has failed.
	onlyLowers bool
	// isLate says that it happened some time before.
	isLate bool
	state  *savedInput
}

func replayUptime(states []*savedInput, log clusterLog, until time.Time) *uptime {
	u := &uptime{
		now: serviceMap{}, singles: map[string]bool{}, open: map[downtimeKey]int{}, wasUp: map[downtimeKey]bool{},
		of: map[string][]int{}, isDoubled: map[string]bool{},
	}
	var marks []mark
	for _, state := range states {
		marks = append(marks, state.marksBefore(log)...)
		marks = append(marks, mark{time: state.at, state: state})
		marks = append(marks, state.marksOfPlan()...)
	}
	undated := isUndated(states)
	if !undated {
		marks = append(marks, log.marks(states)...)
		slices.SortStableFunc(marks, func(a, b mark) int { return a.time.Compare(b.time) })
	}
	for _, m := range marks {
		if u.last == nil && !until.IsZero() && m.time.After(until) {
			u.last = serviceMap{}
			for service, nodes := range u.now {
				u.last[service] = maps.Clone(nodes)
			}
		}
		m.time = m.time.In(states[0].time.Location())
		u.apply(m)
	}
	if u.last == nil {
		u.last = u.now
	}
	u.markUnconfirmed(states)
	if undated {
		u.downtimes, u.of = nil, nil
	}
	return u
}

// marksBefore returns what a state shows to have happened since the one before.
func (saved *savedInput) marksBefore(log clusterLog) (marks []mark) {
	previous := saved.previous
	if previous == nil {
		return nil
	}
	for _, node := range sortedKeys(saved.facts.nodes) {
		condition := saved.facts.nodes[node]
		if (condition == nodeLost || condition == nodeWrittenOff) && isPresent(previous.facts.nodes[node]) && !slices.Contains(saved.cutOff, node) {
			when, isExact := log.lossOf(node, saved)
			marks = append(marks, mark{time: later(when, previous.at), node: node, standing: isInDoubt, isLate: !isExact})
		}
	}
	for _, op := range saved.state.since(previous.state) {
		// A node that rejoins brings old records along. A log has the same, more exactly.
		if op.ended < previous.at.Add(-maxScheduling).UnixMilli() || log.has(op) {
			continue
		}
		// Records are to the second, and the clocks of nodes differ.
		for _, m := range op.marks() {
			m.time = later(m.time, previous.at)
			if m.time.After(saved.at) {
				m.time = saved.at
			}
			marks = append(marks, m)
		}
	}
	return marks
}

// has reports whether the log has the result of an operation that a status records.
func (log clusterLog) has(op recordedOperation) bool {
	ended := time.UnixMilli(op.ended)
	return slices.ContainsFunc(log.between(ended.Add(-time.Second), ended.Add(2*time.Second)), func(e loggedEvent) bool {
		return e.Kind == logs.Ended && e.Operation == op.action && e.Node == op.node && value.BaseName(e.Resource) == op.service
	})
}

// marks says that a service is out from when it begins to stop until it has started.
func (op recordedOperation) marks() (marks []mark) {
	m := mark{time: time.UnixMilli(op.began), service: op.service, node: op.node}
	switch op.action {
	case model.Stop:
		marks = append(marks, m)
	case model.Demote:
		m.standing, m.onlyLowers = isRunning, true
		marks = append(marks, m)
	}
	standing, changes := op.leaves()
	if changes && op.ended != 0 {
		m.time, m.standing, m.isLate = time.UnixMilli(op.ended), standing, op.action == model.Monitor
		marks = append(marks, m)
	}
	return marks
}

// marksOfPlan returns what a plan must have done, though no operation shows it: a stop is
// forgotten once the next start on that node is recorded. An unconfirmed plan is taken to
// have stopped what it was to, and to have started nothing.
func (saved *savedInput) marksOfPlan() (marks []mark) {
	for _, node := range slices.Sorted(maps.Keys(saved.fenced)) {
		marks = append(marks, mark{time: later(saved.fenced[node], saved.apartUntil).Add(time.Millisecond), node: node})
	}
	shown := map[recordedOperation]bool{}
	for _, op := range saved.operations {
		shown[recordedOperation{service: op.service, node: op.node, action: op.action}] = true
	}
	undone := map[*pengine.Change]bool{}
	for _, d := range saved.undone {
		undone[d.Change] = true
	}
	isHopeful := saved.isHopeful()
	// A plan whose results a restart has erased is taken to have been carried out.
	isWhole, finished := saved.logged.isWhole || isHopeful && saved.next != nil, later(saved.at, saved.logged.finished)
	for _, d := range saved.plan.decisions {
		c := d.Change
		if c == nil || c.Blocked || undone[c] && !isHopeful {
			continue
		}
		service, from := value.BaseName(c.Resource), cmp.Or(c.From, c.To)
		from, to := cmp.Or(saved.state.hosts[from], from), cmp.Or(saved.state.hosts[c.To], c.To, from)
		lacks := func(action model.Action, node string) bool {
			return !shown[recordedOperation{service: service, node: node, action: action}] && isPresent(saved.facts.nodes[node])
		}
		stops := slices.Contains([]pengine.Verb{pengine.Stop, pengine.Move, pengine.Restart, pengine.Recover}, c.Verb)
		switch {
		case c.Verb == pengine.Migrate && !undone[c]:
			marks = append(marks, mark{time: saved.at, service: service, node: from}, mark{time: saved.at, service: service, node: to, standing: isRunning})
		case stops && lacks(model.Stop, from):
			marks = append(marks, mark{time: saved.at, service: service, node: from})
		case c.Role == model.Promoted && c.Verb != pengine.Reload && lacks(model.Demote, from):
			marks = append(marks, mark{time: saved.at, service: service, node: from, standing: isRunning, onlyLowers: true})
		}
		switch {
		case !isWhole || c.Verb == pengine.Stop:
		case c.NextRole == model.Promoted && lacks(model.Promote, to):
			marks = append(marks, mark{time: finished, service: service, node: to, standing: isPromoted})
		case c.NextRole != model.Promoted && lacks(model.Start, to):
			marks = append(marks, mark{time: finished, service: service, node: to, standing: isRunning})
		}
	}
	return marks
}

// marks returns the operations and fencings of a log, from the first state on.
func (log clusterLog) marks(states []*savedInput) (marks []mark) {
	for _, event := range log.between(states[0].at, time.Time{}) {
		for len(states) > 1 && !states[1].at.After(event.time) {
			states = states[1:]
		}
		switch {
		case event.Kind == logs.Began, event.Kind == logs.Ended:
			marks = append(marks, operationIn(event, states[0].state).marks()...)
		case event.Kind == logs.Fenced && event.OK:
			marks = append(marks, mark{time: event.time, node: event.Node})
		}
	}
	return marks
}

func (u *uptime) apply(m mark) {
	switch {
	case m.state != nil:
		u.correct(m)
	case m.service == "":
		for _, service := range slices.Sorted(maps.Keys(u.now)) {
			if u.now[service][m.node] > m.standing {
				u.now[service][m.node] = m.standing
				u.observe(service, m)
			}
		}
	case u.now[m.service] != nil && (!m.onlyLowers || u.now[m.service][m.node] > m.standing):
		u.now[m.service][m.node] = m.standing
		u.observe(m.service, m)
	}
}

// correct takes over what a state shows, but for the nodes that it is cut off from.
func (u *uptime) correct(m mark) {
	state := m.state
	m.isLate = true
	for _, handle := range state.state.placements {
		p := handle.Value()
		u.singles[p.service] = p.isSingle
	}
	shown := state.state.placements.byService()
	for _, service := range state.state.placements.services() {
		for _, node := range state.cutOff {
			shown[service][node] = u.now[service][node]
		}
		u.now[service] = shown[service]
		u.observe(service, m)
	}
	// What is no longer configured is not down.
	for service := range u.now {
		if shown[service] == nil {
			delete(u.now, service)
			u.note(downtimeKey{service, false}, true, m)
			u.note(downtimeKey{service, true}, true, m)
			delete(u.wasUp, downtimeKey{service, false})
			delete(u.wasUp, downtimeKey{service, true})
		}
	}
}

// observe notes what a mark has made of a service.
func (u *uptime) observe(service string, m mark) {
	running, promoted := 0, 0
	for _, standing := range u.now[service] {
		if standing >= isRunning {
			running++
		}
		if standing == isPromoted {
			promoted++
		}
	}
	u.note(downtimeKey{service, false}, running > 0, m)
	u.note(downtimeKey{service, true}, promoted > 0, m)

	// Operations are timed too loosely to show this, so it takes a state.
	if m.state != nil && (running > 1 || u.isDoubled[service]) {
		u.noteDoubling(service, m)
	}
}

// noteDoubling tells of a service that runs twice, or that two sides have promoted.
func (u *uptime) noteDoubling(service string, m mark) {
	w := u.now.whereabouts(service)
	isCutOff := func(node string) bool { return slices.Contains(m.state.cutOff, node) }
	theirs := len(w.Promoted) - len(slices.DeleteFunc(slices.Clone(w.Promoted), isCutOff))
	var text string
	switch {
	case u.singles[service] && len(w.Nodes) > 1:
		text = service + " ran on " + prose.And(w.Nodes) + " at once"
	case theirs > 0 && theirs < len(w.Promoted):
		text = service + " was promoted on " + prose.And(w.Promoted) + " at once, on both sides of the split"
	}
	if text != "" && !u.isDoubled[service] {
		u.doubled = append(u.doubled, Observation{Kind: RanTwice, Resource: service, Time: m.time, Amiss: true, Text: text})
	}
	u.isDoubled[service] = text != ""
}

func (u *uptime) note(key downtimeKey, isUp bool, m mark) {
	i, isOpen := u.open[key]
	switch {
	case isUp && isOpen:
		u.downtimes[i].To = m.time
		delete(u.open, key)
	case isUp:
		u.wasUp[key] = true
	case !isOpen && u.wasUp[key]:
		u.open[key] = len(u.downtimes)
		u.of[key.service] = append(u.of[key.service], len(u.downtimes))
		u.downtimes = append(u.downtimes, Downtime{Resource: key.service, Unpromoted: key.unpromoted, From: m.time, Noticed: m.isLate})
	}
}

// markUnconfirmed marks the downtimes that a plan was to end when the records did.
func (u *uptime) markUnconfirmed(states []*savedInput) {
	for _, state := range states {
		if state.next != nil || !state.isHopeful() {
			continue
		}
		planned := state.plan.after.byService()
		for key, i := range u.open {
			w := planned.whereabouts(key.service)
			if len(w.Promoted) > 0 || len(w.Nodes) > 0 && !key.unpromoted {
				u.downtimes[i].Unconfirmed = true
			}
		}
	}
}

// within returns a service's downtimes that reach into a period. Zero is no end.
func (u *uptime) within(service string, from, to time.Time) (spans []Downtime) {
	for _, i := range u.of[service] {
		d := u.downtimes[i]
		if (d.To.IsZero() || !d.To.Before(from)) && (to.IsZero() || !d.From.After(to)) {
			spans = append(spans, d)
		}
	}
	return spans
}
