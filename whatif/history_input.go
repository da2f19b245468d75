package whatif

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif/internal/outline"
)

// savedInput is what is kept of one file. A folder may hold thousands of large
// ones, so neither the cluster nor any text that shares its memory stays.
type savedInput struct {
	file, series string
	number       int
	time         time.Time
	undated      bool
	err          error

	revision    model.Revision
	outline     *outline.Outline
	facts       *statusFacts
	decisions   []Decision
	hasResource bool
}

// findInputs lists the files that Pacemaker's scheduler has saved.
func findInputs(folder string) (inputs []*savedInput, err error) {
	switch info, err := os.Stat(folder); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", folder, errors.Unwrap(err))
	case !info.IsDir():
		return nil, fmt.Errorf("%s is not a folder; name the one that holds the pe-input files, and unpack an archive first", folder)
	}
	name := regexp.MustCompile(`^pe-(input|warn|error)-(\d+)(\.raw|\.xml)?(\.bz2|\.gz)?$`)
	// The separator makes the walk enter a folder that is named by a link.
	err = filepath.WalkDir(folder+string(filepath.Separator), func(file string, _ fs.DirEntry, err error) error {
		parts := name.FindStringSubmatch(filepath.Base(file))
		if err != nil {
			inputs = append(inputs, &savedInput{file: file, err: err})
		} else if parts != nil {
			input := &savedInput{file: file, series: parts[1]}
			input.number, _ = strconv.Atoi(parts[2]) // too many digits give the largest number
			inputs = append(inputs, input)
		}
		return nil
	})
	if err == nil && len(inputs) == 0 {
		err = fmt.Errorf("%s has no pe-input, pe-warn or pe-error files; a cluster keeps them in /var/lib/pacemaker/pengine", folder)
	}
	return inputs, err
}

// inputReader reads saved inputs side by side.
type inputReader struct {
	options HistoryOptions

	mutex sync.Mutex
	done  int
	// outlines holds each distinct configuration once.
	outlines map[[sha256.Size]byte]*outline.Outline
}

func (r *inputReader) readAll(ctx context.Context, inputs []*savedInput) error {
	r.outlines = map[[sha256.Size]byte]*outline.Outline{}
	queue := make(chan *savedInput, len(inputs))
	for _, input := range inputs {
		queue <- input
	}
	close(queue)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for input := range queue {
				if ctx.Err() != nil {
					return
				}
				if input.err == nil {
					input.err = r.read(ctx, input)
				}
				r.advance(len(inputs))
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

func (r *inputReader) advance(total int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.done++; r.options.Progress != nil {
		r.options.Progress(r.done, total)
	}
}

func (r *inputReader) read(ctx context.Context, input *savedInput) error {
	info, err := os.Stat(input.file)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", input.file)
	}
	// The cluster has scheduled this input, whatever the schema says of it.
	cluster, _, err := load.File(input.file, load.As(load.XML), load.Lenient())
	if err != nil {
		return err
	}
	if cluster.Status == nil {
		cluster.Status = &model.Status{}
	}
	if !r.options.ShowValues {
		dropReasons(cluster.Status)
	}
	seconds := cluster.Status.Time
	if input.undated = seconds == 0; input.undated {
		seconds = info.ModTime().Unix()
	}
	input.time, input.revision = time.Unix(seconds, 0).In(r.options.Location), cluster.Revision

	engine, err := pengine.New(edit.Options(cluster, r.options.Set), pengine.WithTime(input.time), pengine.WithTrace(), pengine.WithLastStage(pengine.Schedule))
	var result *pengine.Result
	if err == nil {
		result, err = engine.Simulate(ctx)
	}
	if err == nil {
		err = r.summarize(input, result)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", input.file, err)
	}
	return nil
}

// dropReasons removes what agents said of their failures. They often quote their
// parameters, and a failure is remembered after those have been changed.
func dropReasons(status *model.Status) {
	for _, node := range status.Nodes {
		for _, history := range node.History {
			for i := range history.Entries {
				history.Entries[i].ExitReason = ""
			}
		}
	}
}

func (r *inputReader) summarize(input *savedInput, result *pengine.Result) error {
	ids, nodes := extentOf(result.Before, r.options.Resource)
	decisions, err := decisionsOf(result, func(d Decision) bool {
		return r.options.Resource == "" || d.Change != nil && ids[d.Change.Resource] || d.Fencing != nil && nodes[d.Fencing.Node]
	})
	if err != nil {
		return err
	}
	input.hasResource, input.facts = len(ids) > 0, factsOf(result.Input.Status, result.Before, r.options.ShowValues)
	input.outline = r.shared(outline.Of(result.Input))
	for i := range decisions {
		decisions[i].detach()
	}
	input.decisions = decisions
	return nil
}

// extentOf returns the IDs of a resource and all in it, and the nodes they are on.
func extentOf(status *pengine.Snapshot, id string) (ids, nodes map[string]bool) {
	ids, nodes = map[string]bool{}, map[string]bool{}
	for r := range status.All() {
		if r.ID != id && r.ConfigID != id && !ids[r.ID] {
			continue
		}
		ids[r.ID] = true
		for _, child := range r.Children {
			ids[child.ID] = true
		}
		for _, node := range r.Nodes {
			nodes[node] = true
		}
	}
	return ids, nodes
}

// shared returns the one outline that is kept of those equal to o.
func (r *inputReader) shared(o *outline.Outline) *outline.Outline {
	key := sha256.Sum256([]byte(o.Fingerprint()))
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.outlines[key] == nil {
		o.Detach()
		r.outlines[key] = o
	}
	return r.outlines[key]
}

// detach copies a decision's names, which are otherwise slices of a whole file.
func (d *Decision) detach() {
	var texts []*string
	if f := d.Fencing; f != nil {
		texts = append(texts, &f.Node, &f.Launcher, &f.Reason)
	}
	if c := d.Change; c != nil {
		texts = append(texts, &c.Resource, &c.From, &c.To, &c.Reason)
	}
	for i := range d.Causes {
		c := &d.Causes[i]
		texts = append(texts, &c.Text, &c.Resource, &c.Constraint, &c.Setting)
		c.Nodes = slices.Clone(c.Nodes)
		for k := range c.Nodes {
			texts = append(texts, &c.Nodes[k])
		}
	}
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
}
