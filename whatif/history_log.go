package whatif

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/read/bundle"
	"github.com/pacesim/pacesim/internal/read/logs"
)

// clusterLog is the events of all logs, each once and in order of time. Their hosts
// are named as the cluster names its nodes, where that can be told.
type clusterLog []loggedEvent

type loggedEvent struct {
	*logs.Event
	time time.Time
}

// inputName is what the name of a saved input says.
type inputName struct {
	series string
	number int
}

func inputNameOf(file string) inputName {
	series, number := bundle.InputName(file)
	return inputName{series, number}
}

// newClusterLog puts events on the clock of the inputs, and gives each input the time
// and the end that its coordinator logged for it.
func newClusterLog(events []logs.Event, inputs []*savedInput, location *time.Location) clusterLog {
	if isUndated(inputs) {
		return nil
	}
	named := map[inputName][]*savedInput{}
	nodes := map[string]string{}
	for _, input := range inputs {
		name := inputName{input.series, input.number}
		named[name] = append(named[name], input)
		for _, member := range input.state.members {
			nodes[shortName(member)] = member
		}
	}
	for i := range events {
		events[i].Host = cmp.Or(nodes[shortName(events[i].Host)], events[i].Host)
	}

	clock := logClock{anchor: inputs[len(inputs)-1].time, location: location, offsets: map[string][]clockOffset{}}
	clock.calibrate(events, named)
	log := make(clusterLog, len(events))
	for i := range events {
		log[i] = loggedEvent{&events[i], clock.timeOf(&events[i]).In(location)}
	}
	slices.SortStableFunc(log, func(a, b loggedEvent) int { return a.time.Compare(b.time) })
	log = log.distinct()
	log.markTransitions(named)
	return log
}

func shortName(host string) string {
	short, _, _ := strings.Cut(strings.ToLower(host), ".")
	return short
}

// logClock reads the times of logs, most of which have no year and no zone.
type logClock struct {
	anchor   time.Time
	location *time.Location
	// offsets are in order of time for each host, and for all under the empty name.
	offsets map[string][]clockOffset
}

// clockOffset is how far a log's clock was ahead of UTC when it showed some time.
type clockOffset struct {
	written time.Time
	ahead   time.Duration
}

const (
	// Time zones differ by multiples of zoneStep, up to maxZone.
	zoneStep = 15 * time.Minute
	maxZone  = 14 * time.Hour
	// maxScheduling is the longest that the scheduler takes to log an input.
	maxScheduling = 30 * time.Second
)

// calibrate finds the zone of the logs from the lines that name an input, since the
// input has that same moment in UTC.
func (c *logClock) calibrate(events []logs.Event, named map[inputName][]*savedInput) {
	for i := range events {
		event := &events[i]
		if event.Kind != logs.Calculated || event.At.HasZone {
			continue
		}
		written := event.At.Near(c.anchor)
		for _, input := range savedBy(event.Host, named[inputNameOf(event.Input)]) {
			ahead := written.Sub(input.time).Round(zoneStep)
			delay := written.Sub(input.time) - ahead
			if ahead.Abs() <= maxZone && delay >= 0 && delay <= maxScheduling {
				c.offsets[event.Host] = append(c.offsets[event.Host], clockOffset{written, ahead})
				c.offsets[""] = append(c.offsets[""], clockOffset{written, ahead})
			}
		}
	}
	for _, offsets := range c.offsets {
		slices.SortStableFunc(offsets, func(a, b clockOffset) int { return a.written.Compare(b.written) })
	}
}

// savedBy returns those of some inputs that a host may have saved. A host need not have
// the name of its node.
func savedBy(host string, inputs []*savedInput) []*savedInput {
	return slices.DeleteFunc(slices.Clone(inputs), func(input *savedInput) bool {
		return input.facts.nodes[host] != "" && input.state.coordinator != "" && input.state.coordinator != host
	})
}

func (c *logClock) timeOf(event *logs.Event) time.Time {
	written := event.At.Near(c.anchor)
	offsets := c.offsets[event.Host]
	if len(offsets) == 0 {
		offsets = c.offsets[""]
	}
	switch {
	case event.At.HasZone:
		return written
	case len(offsets) == 0:
		year, month, day := written.Date()
		hour, minute, second := written.Clock()
		return time.Date(year, month, day, hour, minute, second, written.Nanosecond(), c.location)
	}
	// The nearest offset holds, since summer time may begin within a log.
	i := sort.Search(len(offsets)-1, func(i int) bool { return !offsets[i].written.Before(written) })
	if i > 0 && written.Sub(offsets[i-1].written) < offsets[i].written.Sub(written).Abs() {
		i--
	}
	return written.Add(-offsets[i].ahead)
}

// distinct drops the repeats of an event: a node may log it to two files, one with less
// exact times, and every node logs the result of fencing. The more exact line is kept.
func (log clusterLog) distinct() clusterLog {
	places := map[logs.Event]int{}
	kept := log[:0]
	for _, event := range log {
		key := *event.Event
		key.At = logs.Stamp{}
		if key.Kind == logs.Fenced {
			key.Host = ""
		}
		i, isKnown := places[key]
		switch {
		case !isKnown || key.ID == "" && !isSameLine(kept[i], event):
			places[key], kept = len(kept), append(kept, event)
		case kept[i].time.Nanosecond() == 0 && event.time.Sub(kept[i].time) < time.Second:
			kept[i] = event
		}
	}
	slices.SortStableFunc(kept, func(a, b loggedEvent) int { return a.time.Compare(b.time) })
	return kept
}

func isSameLine(first, second loggedEvent) bool {
	const delivery = 20 * time.Millisecond
	gap := second.time.Sub(first.time)
	return gap < delivery || gap < time.Second && (first.time.Nanosecond() == 0 || first.Kind == logs.Fenced)
}

// markTransitions tells inputs how their transitions ended. An input that has not changed
// is not saved again, so it may have several, of which the last counts.
func (log clusterLog) markTransitions(named map[inputName][]*savedInput) {
	type transition struct {
		input  *savedInput
		number int
	}
	current := map[string]transition{}
	for _, event := range log {
		t := current[event.Host]
		switch {
		case event.Kind == logs.Calculated:
			t = transition{number: event.Transition}
			for _, input := range savedBy(event.Host, named[inputNameOf(event.Input)]) {
				// The number of an input that is long gone may be in use again.
				isRepeat := input == current[event.Host].input
				if !input.time.After(event.time) && (isRepeat || event.time.Sub(input.time) <= maxScheduling) {
					t.input = input
				}
			}
			current[event.Host] = t
			if t.input != nil {
				t.input.beginTransition(event.time)
			}
		case t.input == nil || event.Transition != t.number && event.Transition != 0:
		case event.Kind == logs.Aborted && t.input.logged.finished.IsZero():
			t.input.logged.reason = cmp.Or(t.input.logged.reason, event.Reason)
		case event.Kind == logs.Finished:
			t.input.logged.finished, t.input.logged.isWhole = event.time, event.OK
		}
	}
}

// between returns the events from one time up to another. Zero is no end.
func (log clusterLog) between(from, to time.Time) clusterLog {
	log = log[sort.Search(len(log), func(i int) bool { return !log[i].time.Before(from) }):]
	if to.IsZero() {
		return log
	}
	return log[:sort.Search(len(log), func(i int) bool { return !log[i].time.Before(to) })]
}

// maxDetection is far longer than a cluster takes to notice a loss and answer it.
const maxDetection = 3 * time.Minute

// lossOf returns when a node that a state has lost was last heard of, if a log says so,
// and otherwise when the loss was noticed.
func (log clusterLog) lossOf(node string, state *savedInput) (when time.Time, isExact bool) {
	from := state.at.Add(-maxDetection)
	if state.previous != nil {
		from = later(from, state.previous.at)
	}
	when = state.at
	for _, event := range log.between(from, state.at) {
		switch {
		case slices.Contains(state.cutOff, event.Host) || event.Host == node:
		case event.Kind == logs.Silent:
			when, isExact = event.time.Add(-event.Silence), true
		case event.Kind == logs.Lost && event.Node == node && isExact:
			return when, true
		case event.Kind == logs.Lost && event.Node == node:
			return event.time, false
		}
	}
	return when, isExact
}

// outlived returns the nodes that a state has just lost, and whose own logs show that they
// lost its coordinator in turn.
func (log clusterLog) outlived(state *savedInput) (nodes []string) {
	from := state.at.Add(-maxDetection)
	if state.previous != nil {
		from = later(from, state.previous.at)
	}
	for _, event := range log.between(from, state.at.Add(maxScheduling)) {
		condition := state.facts.nodes[event.Host]
		if event.Kind == logs.Lost && event.Node == state.state.coordinator && (condition == nodeLost || condition == nodeWrittenOff) {
			nodes = append(nodes, event.Host)
		}
	}
	return nodes
}
