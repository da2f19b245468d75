package whatif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// HistoryOptions adjust [History].
type HistoryOptions struct {
	// Resource, if not empty, keeps only the decisions about that resource and all in
	// it, and about the fencing of nodes where it ran.
	Resource string
	// All also keeps the transitions that did nothing.
	All bool
	// ShowValues includes the values of resource parameters, which may be passwords.
	ShowValues bool
	// Set gives cluster options to every input, to tell what would have been decided
	// with them.
	Set []model.Attr
	// Location is the cluster's time zone, in which date rules are read and times are
	// given. Nil means UTC.
	Location *time.Location
	// Progress, if not nil, is called after each file, by one goroutine at a time.
	Progress func(done, total int)
}

// Timeline is the story that a cluster's saved inputs tell.
type Timeline struct {
	// Inputs counts the files that were read, less those that are copies.
	Inputs  int             `json:"inputs"`
	Entries []TimelineEntry `json:"entries"`
	// Unreadable are the files that had to be left out.
	Unreadable []UnreadableFile `json:"unreadable,omitempty"`
}

// TimelineEntry is one transition.
type TimelineEntry struct {
	File string    `json:"file"`
	Time time.Time `json:"time"`
	// Undated says that the file does not record its time, so Time is when the file
	// was last modified.
	Undated bool `json:"undated,omitempty"`
	// Edits and Observations are how the configuration and the status differ from the
	// input before. The first input has no edits, and observes what is amiss in it.
	Edits        []Edit        `json:"edits"`
	Observations []Observation `json:"observations"`
	// Decisions leave out what was already blocked in the input before.
	Decisions []Decision `json:"decisions"`
}

// UnreadableFile is an input that could not be read or scheduled.
type UnreadableFile struct {
	File  string `json:"file"`
	Error string `json:"error"`
}

// History reads the pe-input, pe-warn and pe-error files in and below a folder, on
// all cores, and tells in order of time what each transition decided, and why. It
// is an error if none can be read.
func History(ctx context.Context, folder string, options HistoryOptions) (*Timeline, error) {
	options.Location = cmp.Or(options.Location, time.UTC)
	inputs, err := findInputs(folder)
	if err != nil {
		return nil, err
	}
	reader := &inputReader{options: options}
	if err := reader.readAll(ctx, inputs); err != nil {
		return nil, err
	}

	t := &Timeline{Entries: []TimelineEntry{}}
	var readable []*savedInput
	for _, input := range inputs {
		if input.err != nil {
			t.Unreadable = append(t.Unreadable, UnreadableFile{input.file, input.err.Error()})
		} else {
			readable = append(readable, input)
		}
	}
	if len(readable) == 0 {
		return nil, errors.Join(fmt.Errorf("%s: none of the %d inputs can be read", folder, len(inputs)), inputs[0].err)
	}
	if err := checkResource(options.Resource, readable); err != nil {
		return nil, err
	}

	previous := &savedInput{}
	for _, input := range inOrder(readable) {
		if entry := entryFor(previous, input, options); len(entry.Decisions) > 0 || options.All {
			t.Entries = append(t.Entries, entry)
		}
		previous = input
		t.Inputs++
	}
	return t, nil
}

func checkResource(id string, inputs []*savedInput) error {
	if id == "" || slices.ContainsFunc(inputs, func(input *savedInput) bool { return input.hasResource }) {
		return nil
	}
	var ids []string
	for _, element := range inputs[len(inputs)-1].outline.Elements {
		if slices.Contains([]string{"primitive", "group", "clone", "bundle"}, element.Kind) {
			ids = append(ids, element.ID)
		}
	}
	return fmt.Errorf("no input has a resource %q%s", id, suggest.Hint(id, ids))
}

// inOrder sorts inputs by time, and drops the copies that bundles often hold.
func inOrder(inputs []*savedInput) []*savedInput {
	// Copying a file changes its modification time, so a revision is the better guide.
	undated := slices.ContainsFunc(inputs, func(input *savedInput) bool { return input.undated })
	slices.SortStableFunc(inputs, func(a, b *savedInput) int {
		byTime := a.time.Compare(b.time)
		byRevision := cmp.Or(
			cmp.Compare(a.revision.AdminEpoch, b.revision.AdminEpoch),
			cmp.Compare(a.revision.Epoch, b.revision.Epoch),
			cmp.Compare(a.revision.Updates, b.revision.Updates),
		)
		if undated {
			byTime, byRevision = byRevision, byTime
		}
		return cmp.Or(byTime, byRevision, cmp.Compare(a.number, b.number), cmp.Compare(a.series, b.series))
	})
	return slices.CompactFunc(inputs, func(a, b *savedInput) bool {
		return a.series == b.series && a.number == b.number && a.revision == b.revision && a.time.Equal(b.time)
	})
}

func entryFor(previous, input *savedInput, options HistoryOptions) TimelineEntry {
	entry := TimelineEntry{File: input.file, Time: input.time, Undated: input.undated, Edits: []Edit{}, Decisions: []Decision{}}
	blocked := map[string]bool{}
	for _, d := range previous.decisions {
		blocked[gist(d)] = d.Change != nil && d.Change.Blocked
	}
	for _, d := range input.decisions {
		if !blocked[gist(d)] {
			entry.Decisions = append(entry.Decisions, d)
		}
	}
	if previous.outline != nil && previous.outline != input.outline {
		entry.Edits = editsBetween(previous.outline, input.outline, options.ShowValues)
	}
	entry.Observations = input.facts.since(previous.facts)
	return entry
}
