package whatif

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/text/prose"
)

func summaryOf(entries []TimelineEntry, states []*savedInput, uptime *uptime, log clusterLog, options HistoryOptions) TimelineSummary {
	s := TimelineSummary{From: later(states[0].time, options.Since).In(options.Location), Downtimes: []Downtime{}, End: []Whereabouts{}}
	for _, state := range states {
		s.To = later(s.To, state.end)
	}
	if len(log) > 0 {
		s.To = later(s.To, log[len(log)-1].time)
	}
	if !options.Until.IsZero() && options.Until.Before(s.To) {
		s.To = options.Until
	}
	s.To = later(s.To.Truncate(time.Second), s.From).In(options.Location)

	focus := incident(states).focus(options)
	isInPeriod := func(t time.Time) bool {
		return !t.Before(options.Since) && (options.Until.IsZero() || !t.After(options.Until))
	}
	events := eventsIn(entries)
	for _, o := range slices.Concat(uptime.doubled, log.otherFencings(states)) {
		if isInPeriod(o.Time) && focus.names(o) {
			events.add(o)
		}
	}
	s.Events = events.inOrder(options.Location)

	states = slices.DeleteFunc(slices.Clone(states), func(state *savedInput) bool {
		return !options.Until.IsZero() && state.time.After(options.Until)
	})
	s.addEnd(entries, states, uptime, options)
	return s
}

func eventsIn(entries []TimelineEntry) *tally {
	events := &tally{}
	lastSplit := map[string]time.Time{}
	for _, entry := range entries {
		if len(entry.Side) > 0 {
			sides := []string{prose.And(entry.Side), prose.And(entry.CutOff)}
			slices.SortFunc(sides, services.CompareIDs)
			split := Observation{Kind: ClusterSplit, Time: entry.Time, Amiss: true, Text: "the cluster split: " + strings.Join(sides, " apart from ")}
			if !events.has(split) || entry.Time.Sub(lastSplit[split.Text]) > sameMoment {
				events.add(split)
			}
			lastSplit[split.Text] = entry.End
		}
		for _, o := range slices.Concat(entry.Observations, entry.Course) {
			// That each side has lost the other is what a split is.
			if !o.Amiss || o.Kind == NodeChanged && slices.Contains(entry.CutOff, o.Node) {
				continue
			}
			if o.Kind == QuorumChanged && len(entry.Side) > 0 {
				o.Text = "the side of " + prose.And(entry.Side) + " has no quorum"
			}
			events.add(o)
		}
	}
	return events
}

// otherFencings returns the results of fencing that belong to no input: an administrator
// asked for it, or a node whose inputs are missing.
func (log clusterLog) otherFencings(states []*savedInput) (results []Observation) {
	type result struct {
		text string
		time int64
	}
	told := map[result]bool{}
	for _, state := range states {
		for _, o := range state.results {
			told[result{o.Text, o.Time.UnixNano()}] = true
		}
	}
	for _, event := range log.between(states[0].time, time.Time{}) {
		o, isFencing := fencingResult(event)
		if isFencing && !told[result{o.Text, o.Time.UnixNano()}] {
			results = append(results, o)
		}
	}
	return results
}

// addEnd fills in how things stood after the last states.
func (s *TimelineSummary) addEnd(entries []TimelineEntry, states []*savedInput, uptime *uptime, options HistoryOptions) {
	if len(states) == 0 {
		return
	}
	ends := lastOfEachSide(states)
	for _, state := range ends {
		for node, condition := range state.facts.nodes {
			_, isFenced := state.fenced[node]
			if awaitsFencing(condition) && !isFenced && (options.Node == "" || options.Node == node) {
				s.Unfenced = append(s.Unfenced, node)
			}
		}
	}
	s.Unfenced = services.Sorted(s.Unfenced)

	touched := map[string]bool{}
	for _, entry := range entries {
		for _, w := range entry.Ended {
			touched[w.Resource] = true
		}
	}
	known, planned := openOutlook(ends)
	for _, service := range states[len(states)-1].state.placements.services() {
		if touched[service] {
			w := uptime.last.whereabouts(service)
			switch {
			case isRace(ends):
				w = Whereabouts{Resource: service, InDoubt: services.Sorted(slices.Concat(w.Nodes, w.InDoubt))}
			case planned[service] != nil:
				w = known.whereabouts(service)
				w.Planned = new(planned.whereabouts(service))
			}
			s.End = append(s.End, w)
			s.Downtimes = append(s.Downtimes, uptime.within(service, options.Since, options.Until)...)
		}
	}
}

// isRace reports whether the records end as the sides of a split are to fence each other.
// Either may have won, or both may be off.
func isRace(ends []*savedInput) bool {
	return len(ends) > 1 && !slices.ContainsFunc(ends, func(end *savedInput) bool { return !slices.ContainsFunc(end.undone, powersOff) })
}

// openOutlook returns where the services were in the last states, and where unconfirmed
// plans were to take some.
func openOutlook(ends []*savedInput) (known, planned serviceMap) {
	known, planned = serviceMap{}, serviceMap{}
	for _, end := range ends {
		for service := range end.planned() {
			planned[service] = map[string]standing{}
		}
	}
	for _, end := range ends {
		ended, after := end.ended(), end.plan.after.byService()
		if !end.isHopeful() {
			after = ended
		}
		isTheirs := func(node string, _ standing) bool { return len(ends) > 1 && slices.Contains(end.cutOff, node) }
		for service := range planned {
			if known[service] == nil {
				known[service] = map[string]standing{}
			}
			maps.DeleteFunc(ended[service], isTheirs)
			maps.Copy(known[service], ended[service])
			maps.Copy(planned[service], after[service])
		}
	}
	return known, planned
}

// lastOfEachSide returns the last state, and that of any side that is still cut off from
// it, unless one of those has fenced the other.
func lastOfEachSide(states []*savedInput) []*savedInput {
	ends := []*savedInput{states[len(states)-1]}
	for _, state := range slices.Backward(states) {
		isSeen := func(end *savedInput) bool { return shareMember(end.state.members, state.state.members) }
		if shareMember(ends[0].cutOff, state.state.members) && !slices.ContainsFunc(ends, isSeen) {
			ends = append(ends, state)
		}
	}
	return slices.DeleteFunc(ends, func(end *savedInput) bool { return end.isShot })
}
