package whatif

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/pengine"
)

// entry tells of an incident, and reports whether the options ask for it.
func (in incident) entry(uptime *uptime, log clusterLog, options HistoryOptions) (TimelineEntry, bool) {
	first := in[0]
	entry := TimelineEntry{
		File: first.file, Time: first.time, End: first.time, Undated: first.undated,
		Edits: []Edit{}, Observations: []Observation{}, Decisions: []Decision{}, Transitions: []RecordedTransition{},
	}
	entry.Side, entry.CutOff = in.side(log)
	focus := in.focus(options)
	in.tell(&entry, focus, options)
	in.addEnd(&entry, focus, uptime)

	isAmiss := func(o Observation) bool { return o.Amiss && focus.names(o) }
	isNotable := len(entry.Decisions) > 0 || slices.ContainsFunc(entry.Observations, isAmiss) || slices.ContainsFunc(entry.Course, isAmiss)
	isInPeriod := !entry.End.Before(options.Since) && (options.Until.IsZero() || !entry.Time.After(options.Until))
	return entry, isInPeriod && (isNotable || options.All)
}

// side returns the nodes on each side, if the cluster was split during an incident.
func (in incident) side(log clusterLog) (own, cutOff []string) {
	for _, state := range in {
		if state.parts || !state.at.After(state.apartUntil) {
			cutOff = state.cutOff
		}
		if state.previous != nil && state.hasNewLoss() {
			cutOff = services.Sorted(slices.Concat(cutOff, log.outlived(state)))
		}
		if len(cutOff) > 0 {
			return state.state.members, cutOff
		}
	}
	return nil, nil
}

// tell fills in what was new, what was decided and what happened.
func (in incident) tell(entry *TimelineEntry, focus focus, options HistoryOptions) {
	var news, course tally
	decided := map[string]int{}
	hasActed := false
	for _, state := range in {
		edits, observed := state.edits(options.ShowValues), state.news()
		entry.Edits = append(entry.Edits, edits...)
		isNew := false
		for _, d := range state.newDecisions(state != in[0]) {
			if !focus.includes(d) {
				continue
			}
			decided[gist(d)]++
			entry.Repeats = max(entry.Repeats, decided[gist(d)])
			if decided[gist(d)] == 1 {
				entry.Decisions, isNew = append(entry.Decisions, d), true
			}
		}
		if hasActed && len(edits) > 0 {
			course.add(Observation{Kind: ConfigurationChanged, Time: state.at, Text: "the configuration was changed: " + prose.Some(editWords(edits), 3)})
		}
		for _, o := range observed {
			switch {
			case !focus.allows(o):
			case !hasActed || news.has(o) && o.Amiss:
				news.add(o)
			case o.Kind == AttributeChanged && !isNew:
				// Agents write attributes as they start, which matters only if a decision follows.
			case o.Kind == NodeChanged && state.previous.saysOf(NodeFenced, o.Node) && state.facts.nodes[o.Node] == offline:
			default:
				course.add(o)
			}
		}
		for _, o := range state.results {
			if focus.allows(o) {
				course.add(o)
			}
		}
		hasActed = hasActed || state.outcome != PlanEmpty
		if !state.isStatus {
			entry.Transitions = append(entry.Transitions, RecordedTransition{state.file, state.time, state.outcome})
		}
		entry.End = later(entry.End, state.end.Truncate(time.Second)).In(options.Location)
	}
	entry.Observations = append(entry.Observations, news.inZone(options.Location)...)
	entry.Course = course.inOrder(options.Location)
	for _, o := range slices.Concat(entry.Observations, entry.Course) {
		if o.Kind == OperationFailed {
			entry.Repeats = max(entry.Repeats, o.Count)
		}
	}
	if entry.Repeats < minLoop {
		entry.Repeats = 0
	}
}

func editWords(edits []Edit) (words []string) {
	for _, edit := range edits {
		words = append(words, edit.String())
	}
	return words
}

// news returns how a state differs from the one before.
func (saved *savedInput) news() []Observation {
	var earlier *statusFacts
	var news []Observation
	if previous := saved.previous; previous != nil {
		earlier = previous.facts
		for _, node := range saved.state.members {
			if saved.facts.stayedUp(node, earlier) && !saved.state.joined[node].IsZero() && saved.hasRestarted(node) {
				news = append(news, Observation{Kind: NodeChanged, Node: node, Text: node + " has restarted", Time: saved.state.joined[node], Amiss: true})
			}
		}
	}
	news = append(news, saved.facts.since(earlier)...)
	for i := range news {
		if news[i].Time.IsZero() || news[i].Time.After(saved.at) {
			news[i].Time = saved.at
		}
	}
	return news
}

// newDecisions leaves out what was already blocked in the input before and, within an
// incident, what only goes on with a plan that was interrupted.
func (saved *savedInput) newDecisions(isWithin bool) (decisions []Decision) {
	previous := cmp.Or(saved.previous, &savedInput{})
	blocked, pending, stopped := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, d := range previous.told.decisions {
		if d.Change != nil && d.Change.Verb == pengine.Stop {
			stopped[value.BaseName(d.Change.Resource)] = true
		}
		blocked[gist(d)] = d.Change != nil && d.Change.Blocked
	}
	for _, d := range previous.undone {
		if d.Change != nil && isWithin {
			pending[value.BaseName(d.Change.Resource)] = true
		}
	}
	for _, op := range previous.operations {
		pending[op.service] = pending[op.service] && op.ok
	}
	var before, after serviceMap
	if len(pending) > 0 {
		before, after = previous.told.after.byService(), saved.told.after.byService()
	}
	for _, d := range saved.told.decisions {
		goesOn := false
		if d.Change != nil {
			service := value.BaseName(d.Change.Resource)
			goesOn = pending[service] && maps.Equal(before[service], after[service]) || isWithin && d.Change.Blocked && d.Change.Verb == pengine.Start && stopped[service]
		} else {
			goesOn = isWithin && previous.plansToFence(d.Fencing.Node) && !previous.saysOf(NodeNotFenced, d.Fencing.Node) && !previous.saysOf(NodeFenced, d.Fencing.Node)
		}
		if !blocked[gist(d)] && !goesOn {
			decisions = append(decisions, d)
		}
	}
	return decisions
}

// addEnd fills in where the services ended up, and how long they were down.
func (in incident) addEnd(entry *TimelineEntry, focus focus, uptime *uptime) {
	first, last := in[0], in[len(in)-1]
	before, ended := cmp.Or(first.previous, first).state.placements.byService(), last.ended()
	if first.previous != nil && first.previous.outcome != PlanAborted {
		before = first.previous.plan.after.byService()
	}
	touched := map[string]bool{}
	for _, d := range entry.Decisions {
		if d.Change != nil {
			touched[value.BaseName(d.Change.Resource)] = true
		}
	}
	planned := last.planned()
	for _, service := range last.state.placements.services() {
		if last.isShot {
			clear(ended[service])
		}
		w := ended.whereabouts(service)
		isMoved := before.whereabouts(service).String() != w.String() && (focus.node == "" || before[service][focus.node] != ended[service][focus.node])
		if !touched[service] && !isMoved || !focus.hasResource(service) {
			continue
		}
		w.Planned = planned[service]
		entry.Ended = append(entry.Ended, w)
		entry.Downtimes = append(entry.Downtimes, uptime.within(service, first.at, later(last.end, entry.End.Add(time.Second)))...)
	}
	for _, o := range last.openEnds() {
		o.Time, o.Count = entry.End, 1
		if o.Node == "" || focus.hasNode(o.Node) {
			entry.Course = append(entry.Course, o)
		}
	}
}

// openEnds tells what the records leave open about the last plan of an incident.
func (saved *savedInput) openEnds() (ends []Observation) {
	switch {
	case saved.isShot:
		return []Observation{{Kind: NodeFenced, Text: "these records end, as the other side fenced " + saved.state.coordinator}}
	case saved.outcome != PlanUnconfirmed:
		return nil
	case saved.isLooping() && !saved.isStuck():
		ends = append(ends, Observation{Kind: TransitionAborted, Text: "the cluster was still in a loop when the records end", Amiss: true})
	}
	for _, d := range saved.undone {
		if !powersOff(d) {
			continue
		}
		text := "no record shows whether " + d.Fencing.Node + " was fenced"
		if saved.isStuck() {
			text = "fencing of " + d.Fencing.Node + " was tried again, and no record shows that it ever succeeded"
		}
		ends = append(ends, Observation{Kind: NodeNotFenced, Node: d.Fencing.Node, Amiss: true, Text: text})
	}
	return ends
}

// planned returns where an unconfirmed plan was to take each service that it had yet to
// deal with.
func (saved *savedInput) planned() map[string]*Whereabouts {
	if !saved.isHopeful() {
		return nil
	}
	planned, after := map[string]*Whereabouts{}, saved.plan.after.byService()
	for _, d := range saved.undone {
		if d.Change != nil && d.Change.Verb != pengine.Reload {
			service := value.BaseName(d.Change.Resource)
			planned[service] = new(after.whereabouts(service))
		}
	}
	return planned
}

// focus is the resource and the node that were asked for, if any.
type focus struct {
	extent
	node string
}

func (in incident) focus(options HistoryOptions) focus {
	f := focus{node: options.Node}
	if options.Resource != "" {
		f.extent = extent{map[string]bool{}, map[string]bool{}}
		for _, state := range in {
			maps.Copy(f.resources, state.extent.resources)
			maps.Copy(f.nodes, state.extent.nodes)
		}
	}
	return f
}

func (f focus) hasResource(id string) bool { return f.resources == nil || f.resources[id] }

func (f focus) hasNode(node string) bool {
	return (f.node == "" || f.node == node) && (f.nodes == nil || f.nodes[node])
}

func (f focus) includes(d Decision) bool {
	if d.Fencing != nil {
		return f.hasNode(d.Fencing.Node)
	}
	return f.hasResource(value.BaseName(d.Change.Resource)) && (f.node == "" || f.node == d.Change.From || f.node == d.Change.To)
}

// allows reports whether an observation is not about another resource.
func (f focus) allows(o Observation) bool { return o.Resource == "" || f.hasResource(o.Resource) }

// names reports whether an observation is about what was asked for.
func (f focus) names(o Observation) bool {
	if o.Resource == "" {
		return f.hasNode(o.Node)
	}
	return f.hasResource(o.Resource) && (f.node == "" || f.node == o.Node)
}

// tally keeps each observation once, with its count and its first time.
type tally struct {
	items  []Observation
	places map[string]int
}

func (t *tally) has(o Observation) bool {
	_, isKnown := t.places[o.Text]
	return isKnown
}

func (t *tally) add(o Observation) {
	o.Count = max(o.Count, 1)
	if t.has(o) {
		t.items[t.places[o.Text]].Count += o.Count
		return
	}
	if t.places == nil {
		t.places = map[string]int{}
	}
	t.places[o.Text], t.items = len(t.items), append(t.items, o)
}

func (t *tally) inZone(location *time.Location) []Observation {
	items := append([]Observation{}, t.items...)
	for i := range items {
		items[i].Time = items[i].Time.In(location)
	}
	return items
}

func (t *tally) inOrder(location *time.Location) []Observation {
	items := t.inZone(location)
	// An input gives only the second, and an abort follows from whatever else that saw.
	order := func(o Observation) time.Time {
		if o.Kind == TransitionAborted && o.Time.Nanosecond() == 0 {
			return o.Time.Add(time.Nanosecond)
		}
		return o.Time
	}
	slices.SortStableFunc(items, func(a, b Observation) int { return order(a).Compare(order(b)) })
	return items
}
