package whatif

import (
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// WriteText writes the timeline for a person to read, in colour on a terminal. It
// does not list the unreadable files.
func (t *Timeline) WriteText(w io.Writer) error {
	p := newPage(w)
	transitions := 0
	for _, entry := range t.Entries {
		p.timelineEntry(entry)
		transitions += len(entry.Transitions)
	}
	p.timelineSummary(t.Summary)
	for _, note := range t.Notes {
		p.line(0, term.Safe(note))
	}
	p.line(0, prose.Count(len(t.Entries), "incident")+" of "+prose.Count(transitions, "transition")+" shown, of "+
		prose.Count(t.Inputs, "input")+" read"+when(t.Logs > 0, ", with "+prose.Count(t.Logs, "log"))+".")
	return p.Flush()
}

// clockFrom returns a way to write times that leaves out the date if it is that of start.
func clockFrom(start time.Time) func(time.Time) string {
	return func(t time.Time) string {
		if t.Format(time.DateOnly) == start.Format(time.DateOnly) {
			return t.Format(time.TimeOnly)
		}
		return t.Format(time.DateTime)
	}
}

func periodWords(from, to time.Time) string {
	return from.Format(time.DateTime) + when(to.After(from), " to "+clockFrom(from)(to)) + from.Format(" MST")
}

func (p page) timelineEntry(entry TimelineEntry) {
	clock := clockFrom(entry.Time)
	files := term.Safe(entry.File) + when(len(entry.Transitions) > 1, " and "+strconv.Itoa(len(entry.Transitions)-1)+" more")
	p.line(0, p.style.Bold(periodWords(entry.Time, entry.End)+when(entry.Undated, " (file's time)"))+"  "+p.style.Dim(files))
	if len(entry.Side) > 0 {
		p.line(1, p.style.Bad(term.Safe("A split, as seen by "+prose.And(entry.Side)+", cut off from "+prose.And(entry.CutOff)+".")))
	}
	if entry.Repeats > 0 {
		p.line(1, p.style.Bad("A loop: the cluster did the same "+prose.Count(entry.Repeats, "time")+"."))
	}
	p.heading("New:", len(entry.Edits)+len(entry.Observations))
	p.edits(2, abridged(entry.Edits))
	for _, o := range entry.Observations {
		p.line(2, o.words())
	}
	if len(entry.Decisions) == 0 {
		p.line(1, "Decided nothing.")
	}
	p.heading("Decided:", len(entry.Decisions))
	p.decisions(2, entry.Decisions)
	p.heading("Happened:", len(entry.Course))
	p.happenings(entry.Course, clock)
	p.heading("Ended:", len(entry.Ended))
	p.whereabouts(entry.Ended)
	p.downtimes(entry.Downtimes, clock)
	p.line(0, "")
}

// abridged leaves out the settings of what was added, if many things were.
func abridged(edits []Edit) []Edit {
	const few = 3
	edits = slices.Clone(edits)
	for i := range edits {
		if edits[i].Kind == Added && len(edits) > few {
			edits[i].Settings = nil
		}
	}
	return edits
}

func (p page) timelineSummary(s TimelineSummary) {
	if len(s.Events)+len(s.End)+len(s.Unfenced) == 0 {
		return
	}
	clock := clockFrom(s.From)
	p.line(0, p.style.Bold("Summary of "+periodWords(s.From, s.To)))
	p.heading("What went wrong:", len(s.Events))
	p.happenings(s.Events, clock)
	p.heading("Outages:", len(s.Downtimes))
	p.downtimes(s.Downtimes, clock)
	p.heading("At the end:", len(s.End)+len(s.Unfenced))
	if len(s.Unfenced) > 0 {
		p.line(2, p.style.Bad(term.Safe(prose.And(s.Unfenced)+prose.Agree(len(s.Unfenced), " is", " are")+" not known to be fenced")))
	}
	p.whereabouts(s.End)
	p.line(0, "")
}

func (p page) heading(title string, items int) {
	if items > 0 {
		p.line(1, title)
	}
}

func (o Observation) words() string {
	return term.Safe(o.Text) + when(o.Count > 1, " ("+prose.Count(o.Count, "time")+")")
}

func (p page) happenings(observations []Observation, clock func(time.Time) string) {
	for _, o := range observations {
		p.line(2, p.style.Dim(clock(o.Time))+"  "+o.words())
	}
}

// maxNamed is how many services one line names.
const maxNamed = 8

func (p page) whereabouts(all []Whereabouts) {
	for _, group := range groupedBy(all, Whereabouts.String) {
		var ids []string
		for _, w := range group {
			ids = append(ids, w.Resource)
		}
		p.line(2, term.Safe(prose.Some(ids, maxNamed)+": "+group[0].String()))
	}
}

func (p page) downtimes(all []Downtime, clock func(time.Time) string) {
	// That a service is not promoted while it is down goes without saying.
	type start struct {
		resource string
		from, to int64
	}
	down := map[start]bool{}
	for _, d := range all {
		key := start{d.Resource, d.From.Unix(), d.To.Unix()}
		down[key] = down[key] || !d.Unpromoted
	}
	all = slices.DeleteFunc(slices.Clone(all), func(d Downtime) bool { return d.Unpromoted && down[start{d.Resource, d.From.Unix(), d.To.Unix()}] })

	words := func(spans []Downtime) string { return downtimeWords(spans, clock) }
	for _, group := range groupedBy(groupedBy(all, func(d Downtime) string { return d.Resource + when(d.Unpromoted, " ") }), words) {
		var ids []string
		for _, spans := range group {
			ids = append(ids, spans[0].Resource)
		}
		p.line(2, p.style.Bad(term.Safe(prose.Some(ids, maxNamed)+prose.Agree(len(ids), " was ", " were ")+words(group[0]))))
	}
}
