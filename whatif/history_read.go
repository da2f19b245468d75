package whatif

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/pacesim/pacesim/internal/read/bundle"
	"github.com/pacesim/pacesim/internal/read/logs"
	"github.com/pacesim/pacesim/model"
)

// The limits on what is kept of a bundle. A node keeps some 9,000 inputs by default.
const (
	maxSavedInputs = 200_000
	maxSavedBytes  = 2 << 30
	maxLogEvents   = 3_000_000
)

// records are what a bundle has of a cluster's past.
type records struct {
	// inputs are the scheduler's, and statuses the CIBs that were taken from the cluster.
	inputs, statuses []*savedInput
	events           []logs.Event
	logs             int
	unreadable       []UnreadableFile

	// saved are the files that are yet to be read, and size their bytes.
	saved []*savedInput
	size  int64
}

// readRecords walks a bundle, and then schedules its inputs on all cores.
func readRecords(ctx context.Context, b *bundle.Bundle, options HistoryOptions) (*records, error) {
	r := &records{}
	err := b.Walk(ctx, bundle.Visitor{Kinds: []bundle.Kind{bundle.SchedulerInput, bundle.CIB, bundle.Log}, Visit: r.add, Unreadable: r.leaveOut})
	if err != nil {
		return nil, err
	}
	err = readAll(ctx, r.saved, options)
	if err != nil {
		return nil, err
	}
	tried := 0
	for _, input := range r.saved {
		if !input.isStatus {
			tried++
		}
		switch {
		case input.err != nil:
			r.leaveOut(input.file, input.err)
		case !input.isStatus:
			r.inputs = append(r.inputs, input)
		case input.state != nil:
			r.statuses = append(r.statuses, input)
		}
	}

	var fault error
	if len(r.unreadable) > 0 {
		fault = errors.New(r.unreadable[0].Error)
	}
	switch {
	case tried == 0:
		return nil, errors.Join(fmt.Errorf("%s has no pe-input, pe-warn or pe-error files; the node that coordinates a cluster keeps them in /var/lib/pacemaker/pengine", b.Name), fault)
	case len(r.inputs) == 0:
		return nil, errors.Join(fmt.Errorf("%s: none of the %d inputs can be read", b.Name, tried), fault)
	}
	return r, nil
}

func (r *records) leaveOut(name string, err error) {
	located, ok := errors.AsType[*model.ReadError](err)
	if !ok || located.File == "" {
		err = fmt.Errorf("%s: %w", name, err)
	}
	r.unreadable = append(r.unreadable, UnreadableFile{name, err.Error()})
}

func (r *records) add(file bundle.File) error {
	if file.Kind == bundle.Log {
		return r.addLog(file)
	}
	data, err := io.ReadAll(io.LimitReader(file.Content, maxSavedBytes-r.size+1))
	r.size += int64(len(data))
	switch {
	case r.size > maxSavedBytes || len(r.saved) == maxSavedInputs:
		return fmt.Errorf("%w: the limit is %d inputs, of %d GiB as saved", bundle.ErrTooLarge, maxSavedInputs, maxSavedBytes>>30)
	case err != nil:
		return err
	}
	input := &savedInput{file: file.Name, data: data, time: file.Modified, isStatus: file.Kind == bundle.CIB}
	input.series, input.number = bundle.InputName(file.Name)
	r.saved = append(r.saved, input)
	return nil
}

func (r *records) addLog(file bundle.File) error {
	before := len(r.events)
	err := logs.Read(file.Content, func(event logs.Event) error {
		if event.Kind == logs.FencerReplied {
			return nil // a whole log has the controller's line about the same attempt
		}
		if len(r.events) == maxLogEvents {
			return fmt.Errorf("%w: the limit is %d events in its logs", bundle.ErrTooLarge, maxLogEvents)
		}
		r.events = append(r.events, event)
		return nil
	})
	if len(r.events) > before {
		r.logs++
	}
	return err
}

// readAll reads saved inputs side by side.
func readAll(ctx context.Context, inputs []*savedInput, options HistoryOptions) error {
	queue := make(chan *savedInput, len(inputs))
	for _, input := range inputs {
		queue <- input
	}
	close(queue)
	reader := newInputReader(options)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for input := range queue {
				if ctx.Err() != nil {
					return
				}
				input.err = reader.read(ctx, input)
				input.data = nil
				reader.advance(len(inputs))
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
