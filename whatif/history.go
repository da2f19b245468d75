package whatif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/read/bundle"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// HistoryOptions adjust [History].
type HistoryOptions struct {
	// Resource, if not empty, keeps only what concerns that resource and all in it, and
	// the fencing of nodes where it ran.
	Resource string
	// Node, if not empty, keeps only what concerns that node.
	Node string
	// Since and Until, unless zero, keep only the incidents that reach into that time.
	Since, Until time.Time
	// All also keeps the entries in which nothing was decided and nothing went wrong.
	All bool
	// ShowValues includes the values of resource parameters, which may be passwords.
	ShowValues bool
	// Set gives cluster options to every input, to tell what would have been decided
	// with them. What happened is still what the records show.
	Set []model.Attr
	// Location is the cluster's time zone, in which date rules are read and times are
	// given. Nil means UTC.
	Location *time.Location
	// Progress, if not nil, is called after each file, by one goroutine at a time.
	Progress func(done, total int)
}

// History tells what a cluster decided, why, and what came of it. It reads the
// pe-input, pe-warn and pe-error files, the logs and the CIBs of a support bundle,
// which is a folder or a tar archive. It is an error if no input can be read.
func History(ctx context.Context, path string, options HistoryOptions) (*Timeline, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return historyOfFile(ctx, file, path, options)
}

// HistoryFS is [History] for a folder or an archive in fsys.
func HistoryFS(ctx context.Context, fsys fs.FS, name string, options HistoryOptions) (*Timeline, error) {
	if fsys == nil {
		return nil, errors.New("the file system is nil")
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		return historyOf(ctx, bundle.FolderFS(fsys, name), options)
	}
	return historyOfFile(ctx, file, name, options)
}

func historyOfFile(ctx context.Context, file fs.File, name string, options HistoryOptions) (*Timeline, error) {
	b, _ := bundle.Sniff(file, name)
	if b == nil {
		return nil, fmt.Errorf("%s is not a folder or a tar archive, or is damaged from its start; name the one that holds the pe-input files", name)
	}
	return historyOf(ctx, b, options)
}

func historyOf(ctx context.Context, b *bundle.Bundle, options HistoryOptions) (*Timeline, error) {
	options.Location = cmp.Or(options.Location, time.UTC)
	if !options.Until.IsZero() && options.Until.Before(options.Since) {
		return nil, errors.New("the end of the period is before its start")
	}
	found, err := readRecords(ctx, b, options)
	if err != nil {
		return nil, err
	}
	inputs := inOrder(found.inputs)
	err = checkFilters(options, inputs)
	if err != nil {
		return nil, err
	}

	log := newClusterLog(found.events, inputs, options.Location)
	states := withLastStatuses(inputs, found.statuses)
	link(states)
	for _, state := range states {
		state.follow(log)
	}
	markFencedSides(states)
	uptime := replayUptime(states, log, options.Until)

	t := &Timeline{Inputs: len(inputs), Logs: found.logs, Entries: []TimelineEntry{}, Unreadable: found.unreadable}
	for _, incident := range incidentsOf(states) {
		entry, isShown := incident.entry(uptime, log, options)
		if isShown {
			t.Entries = append(t.Entries, entry)
		}
	}
	t.Summary = summaryOf(t.Entries, states, uptime, log, options)
	t.Notes = notesOn(inputs, found.logs, options)
	return t, nil
}

func checkFilters(options HistoryOptions, inputs []*savedInput) error {
	last := inputs[len(inputs)-1]
	hasNode := func(input *savedInput) bool { return input.facts.nodes[options.Node] != "" }
	if options.Node != "" && !slices.ContainsFunc(inputs, hasNode) {
		return fmt.Errorf("no input has a node %q%s", options.Node, suggest.Hint(options.Node, sortedKeys(last.facts.nodes)))
	}
	hasResource := func(input *savedInput) bool { return len(input.extent.resources) > 0 }
	if options.Resource == "" || slices.ContainsFunc(inputs, hasResource) {
		return nil
	}
	var ids []string
	for _, element := range last.outline.Elements {
		if slices.Contains([]ElementKind{PrimitiveElement, GroupElement, CloneElement, BundleElement}, ElementKind(element.Kind)) {
			ids = append(ids, element.ID)
		}
	}
	return fmt.Errorf("no input has a resource %q%s", options.Resource, suggest.Hint(options.Resource, ids))
}

// notesOn says what the story cannot tell.
func notesOn(inputs []*savedInput, logs int, options HistoryOptions) (notes []string) {
	var hidden []string
	for _, input := range inputs {
		hidden = append(hidden, input.masked...)
	}
	if len(hidden) > 0 {
		notes = append(notes, "Parameters of "+prose.Some(prose.Distinct(hidden), 5)+" are masked, so what a change to those caused is not shown.")
	}
	switch {
	case isUndated(inputs):
		notes = append(notes, "Some inputs do not record their time, so no outage is timed.")
	case logs == 0:
		notes = append(notes, "There is no log, so only a later input shows what came of a plan.")
	}
	if len(options.Set) > 0 {
		notes = append(notes, "The decisions are those of the options that were given. What happened is what the records show.")
	}
	return notes
}
