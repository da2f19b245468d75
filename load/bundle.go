package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/read/bundle"
	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/internal/read/logs"
	"github.com/pacesim/pacesim/internal/read/masked"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// FS is [File] for a file, or the folder of a support bundle, in fsys.
func FS(fsys fs.FS, name string, opts ...Option) (*model.Cluster, Format, error) {
	if fsys == nil {
		return nil, "", inFile(name, errors.New("the file system is nil"))
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, "", unopened(name, err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		return fromBundle(bundle.FolderFS(fsys, name), opts)
	}
	return Reader(file, name, opts...)
}

func unopened(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // or the message would name the file twice
	}
	return inFile(name, err)
}

// maxHeld is how much of a bundle's CIBs and inputs, as saved, may wait for one to be chosen.
const maxHeld = 1 << 30

// held is a file of a bundle, as it was saved.
type held struct {
	name string
	data []byte
}

// holdings are the files of a bundle that may describe its cluster.
type holdings struct {
	files    map[bundle.Kind][]held
	size     int64
	fencings logs.Fencings
	// shown names the status text that was used, if any was.
	shown string
	// faults are those of the files that were left out.
	faults []error
}

func (h *holdings) hold(file bundle.File) error {
	if file.Kind == bundle.Log {
		return h.fencings.Read(file.Content)
	}
	data, err := io.ReadAll(io.LimitReader(file.Content, maxHeld-h.size+1))
	h.size += int64(len(data))
	switch {
	case h.size > maxHeld:
		return fmt.Errorf("%w: the limit is %d MiB of CIBs and pe-input files", bundle.ErrTooLarge, maxHeld>>20)
	case err == nil:
		h.files[file.Kind] = append(h.files[file.Kind], held{file.Name, data})
	}
	return err
}

// fromBundle reads the newest state that a bundle has, with its corosync.conf.
func fromBundle(b *bundle.Bundle, opts []Option) (*model.Cluster, Format, error) {
	h := &holdings{files: map[bundle.Kind][]held{}, fencings: logs.Fencings{}}
	err := b.Walk(context.Background(), bundle.Visitor{
		Kinds:      []bundle.Kind{bundle.CIB, bundle.SchedulerInput, bundle.Corosync, bundle.Log, bundle.Status},
		Visit:      h.hold,
		Unreadable: func(name string, err error) { h.faults = append(h.faults, inFile(name, err)) },
	})
	if err != nil {
		return nil, Bundle, &model.ReadError{Err: err}
	}
	chosen, err := h.choose()
	if err != nil {
		return nil, Bundle, &model.ReadError{Position: model.Position{File: b.Name}, Err: err}
	}
	// The cluster has run with this CIB, whatever the schema says of it.
	cluster, err := h.parse(chosen, append(slices.Clip(opts), As(XML), Lenient()))
	if err == nil {
		cluster, err = h.complete(cluster, chosen)
	}
	if err != nil {
		return nil, Bundle, inFile(chosen.name, err)
	}
	return cluster, Bundle, nil
}

// parse gives a CIB that has no status, as that on a node's disk, the one that the bundle
// has as text, unless the options give another.
func (h *holdings) parse(chosen *candidate, opts []Option) (*model.Cluster, error) {
	if texts := h.files[bundle.Status]; len(texts) > 0 && !hasState(chosen.cluster) && optionsOf(opts).status == nil {
		fullest := slices.MaxFunc(texts, func(a, b held) int { return cmp.Compare(len(a.data), len(b.data)) })
		cluster, _, err := parse(chosen.name, chosen.text, append(opts, StatusReader(bytes.NewReader(fullest.data), fullest.name)))
		if err == nil {
			h.shown = fullest.name
			return cluster, nil
		}
		h.faults = append(h.faults, err)
	}
	cluster, _, err := parse(chosen.name, chosen.text, opts)
	return cluster, err
}

// candidate is a CIB of a bundle.
type candidate struct {
	name, text string
	cluster    *model.Cluster
}

func (h *holdings) read(file held) *candidate {
	text, err := input.Read(bytes.NewReader(file.data))
	var cluster *model.Cluster
	if err == nil {
		cluster, err = cib.Parse(file.name, text, cib.Lenient())
	}
	if err != nil {
		h.faults = append(h.faults, inFile(file.name, err))
		return nil
	}
	return &candidate{file.name, text, cluster}
}

// choose returns the CIB that was taken from the running cluster or, failing that, the
// last that the scheduler saw, or else the newest configuration.
func (h *holdings) choose() (best *candidate, err error) {
	for _, kind := range []bundle.Kind{bundle.CIB, bundle.SchedulerInput} {
		if best != nil && hasState(best.cluster) {
			break
		}
		for _, file := range h.files[kind] {
			next := h.read(file)
			switch {
			case next == nil && kind == bundle.SchedulerInput:
				// An older one must not pass for the last.
				return nil, fmt.Errorf("it has no status but those of its pe-input files, and the last of them may be one that cannot be read; name the one to use: %w", h.faults[len(h.faults)-1])
			case next == nil:
			case best != nil && kind == bundle.CIB && areStrangers(best.cluster, next.cluster):
				return nil, fmt.Errorf("it holds more than one cluster, such as %s and %s: name one of them", best.name, next.name)
			case best == nil || compareAge(next.cluster, best.cluster) > 0:
				best = next
			}
		}
	}
	switch {
	case best != nil && !h.vouchesFor(best):
		return nil, fmt.Errorf("%w: this folder or archive is not a support bundle; name one of its files, such as %s", ErrUnknownFormat, best.name)
	case best != nil:
		return best, nil
	case len(h.faults) > 0:
		return nil, fmt.Errorf("it has no CIB that can be read: %w", h.faults[0])
	}
	return nil, fmt.Errorf(`%w: this folder or archive has no CIB and no pe-input file; name a cluster's file, or add the output of "cibadmin --query"`, ErrUnknownFormat)
}

// vouchesFor tells a bundle from any folder that happens to have a cluster's XML, and may
// have been named by mistake: the file has a name that the tools give it, or a corosync.conf.
func (h *holdings) vouchesFor(c *candidate) bool {
	series, _ := bundle.InputName(c.name)
	return series != "" || strings.Contains(strings.ToLower(filepath.Base(c.name)), "cib") || len(h.files[bundle.Corosync]) > 0
}

// areStrangers reports whether two clusters have nodes, and none in common.
func areStrangers(a, b *model.Cluster) bool {
	isShared := func(n model.Node) bool {
		return slices.ContainsFunc(b.Nodes, func(other model.Node) bool { return strings.EqualFold(n.Name, other.Name) })
	}
	return len(a.Nodes) > 0 && len(b.Nodes) > 0 && !slices.ContainsFunc(a.Nodes, isShared)
}

// compareAge is positive if a tells better than b how a cluster was in the end.
func compareAge(a, b *model.Cluster) int {
	rank := func(c *model.Cluster) []int64 {
		var known, quorum, saved int64
		if hasState(c) {
			known, saved = 1, c.Status.Time
		}
		// Of the sides of a split, the one with quorum is the cluster.
		if hasState(c) && c.Status.Quorum {
			quorum = 1
		}
		return []int64{known, saved, int64(c.Revision.AdminEpoch), int64(c.Revision.Epoch), quorum, int64(c.Revision.Updates)}
	}
	return slices.Compare(rank(a), rank(b))
}

// complete adds what the rest of the bundle says to the cluster of the chosen CIB.
func (h *holdings) complete(cluster *model.Cluster, chosen *candidate) (*model.Cluster, error) {
	source := &bundleSource{Source: cluster.Source}
	used := []string{chosen.name}
	if h.shown != "" {
		used = append(used, h.shown)
	}
	if confs := h.files[bundle.Corosync]; len(confs) > 0 {
		// Each node has its own, and that of the CIB's node goes with it.
		nearest := slices.MaxFunc(confs, func(a, b held) int {
			return cmp.Compare(sharedPrefix(a.name, chosen.name), sharedPrefix(b.name, chosen.name))
		})
		completed, err := WithCorosync(cluster, bytes.NewReader(nearest.data), nearest.name)
		if err == nil {
			cluster, used = completed, append(used, nearest.name)
		} else {
			h.faults = append(h.faults, err)
		}
	}
	source.account = slices.Concat([]string{"used " + prose.And(used)}, Account(cluster))
	for _, fault := range h.faults {
		source.account = append(source.account, "left out "+fault.Error())
	}

	if hasState(chosen.cluster) && chosen.cluster.Status.Time != 0 {
		source.assume(model.AssumedHistory, nil, "the cluster is as it was before its last saved transition, at "+
			time.Unix(chosen.cluster.Status.Time, 0).UTC().Format(time.DateTime)+" UTC, since the bundle has no later status")
	}
	for _, node := range h.fencings.Failed() {
		source.assume(model.AssumedFencingFailure, []string{node}, "the fencing of "+node+" goes on failing, as the logs show that it did when it was last tried")
	}
	if ids := masked.Resources(cluster); len(ids) > 0 && hasState(cluster) {
		source.assume(model.AssumedConfiguration, ids, "the parameters of "+prose.Some(ids, 5)+", some of which are masked, have not changed since the last start")
		var err error
		cluster, err = masked.Trusted(cluster, ids, time.Unix(cluster.Status.Time, 0).UTC())
		if err != nil {
			return nil, err
		}
	}
	cluster.Source = source
	return cluster, nil
}

func sharedPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// bundleSource is the [model.Source] of a cluster from a bundle.
type bundleSource struct {
	model.Source
	account []string
	assumed []model.Assumption
}

func (s *bundleSource) assume(kind model.AssumptionKind, subjects []string, message string) {
	s.assumed = append(s.assumed, model.Assumption{Kind: kind, Subjects: subjects, Message: message})
}

// Unwrap returns the source of the CIB.
func (s *bundleSource) Unwrap() model.Source { return s.Source }

// Assumptions implements [model.Source].
func (s *bundleSource) Assumptions() []model.Assumption {
	return slices.Concat(s.Source.Assumptions(), s.assumed)
}
