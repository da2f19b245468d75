package explain

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Fix is a change that was made to a copy of the cluster, and that had the
// wanted effect once the copy had settled.
type Fix struct {
	Edits []Edit `json:"edits"`
	// Effect is the promise, such as "starts vm-web and 11 more".
	Effect string `json:"effect"`
	// These are the configured primitives that end up otherwise than they would
	// without the fix. One of a clone starts or stops if any instance does.
	Starts   []string `json:"starts,omitempty"`
	Stops    []string `json:"stops,omitempty"`
	Moves    []string `json:"moves,omitempty"`
	Promotes []string `json:"promotes,omitempty"`
	// Cluster is the copy with the edits made, before it has reacted to them.
	Cluster *model.Cluster `json:"-"`
}

// Edit is one part of a [Fix]. Its commands are quoted for a POSIX shell.
type Edit struct {
	Description string   `json:"description"`
	Pcs         []string `json:"pcs"`
	Crm         []string `json:"crm"`
}

// Shell is a tool that administers a cluster.
type Shell string

// The shells.
const (
	Pcs Shell = "pcs"
	Crm Shell = "crm"
)

// WriteText writes the fix for a person to read, with the commands of one shell.
func (f *Fix) WriteText(w io.Writer, shell Shell) error {
	out, style := bufio.NewWriter(w), term.StyleFor(w)
	fmt.Fprintln(out, style.Good("Fix"), term.Safe("(checked by simulation: "+f.Effect+")"))
	for _, edit := range f.Edits {
		commands := edit.Pcs
		if shell == Crm {
			commands = edit.Crm
		}
		fmt.Fprintln(out, " ", style.Dim("# "+edit.Description))
		for _, command := range commands {
			fmt.Fprintln(out, " ", term.Safe(command))
		}
	}
	return out.Flush()
}

// Fix looks for the mildest change that undoes what one of this explainer's
// answers reports: that starts what is stopped, puts it on the node that was asked
// about, promotes it, or spares it a restart. For the overview, it takes the first
// resource that is stopped, blocked or unpromoted.
//
// It runs a limited number of simulations, and returns nil if none succeeds or
// nothing needs fixing. It never proposes what puts data at risk, such as
// turning fencing off.
func (e *Explainer) Fix(ctx context.Context, a *Answer) (*Fix, error) {
	if a == nil || e.w == nil {
		return nil, errors.New("a fix needs an answer from this explainer")
	}
	g := a.goal
	if g.aim == content {
		return nil, nil
	}
	s := search{Explainer: e, ctx: ctx, goal: g, tried: map[string]bool{}}
	if s.extend(nil, e); len(s.queue) == 0 {
		return nil, nil
	}
	var err error
	options := live.Options{Start: live.StartByEvents, Engine: []pengine.Option{
		pengine.WithTime(e.result.Time), pengine.WithTrace(), pengine.WithChooser(e.result.Trace.Chooser()),
	}}
	if s.cluster, err = live.Open(ctx, e.result.Input, options); err != nil {
		return nil, err
	}
	if s.baseline, err = s.cluster.Apply(ctx); err != nil {
		return nil, err
	}
	if g.metBy(s.baseline) {
		return nil, nil
	}
	return s.run()
}

// attempt is remedies to be tried together.
type attempt []remedy

func (a attempt) cost() (total cost) {
	for _, r := range a {
		total += r.cost
	}
	return total
}

func (a attempt) key() string {
	descriptions := make([]string, len(a))
	for i, r := range a {
		descriptions[i] = r.Description
	}
	slices.Sort(descriptions)
	return strings.Join(slices.Compact(descriptions), "\n")
}

// search tries the cheapest attempt first. One that fails is asked what still
// stands in the way, and comes back with each answer added.
type search struct {
	*Explainer
	ctx  context.Context
	goal goal
	// cluster is the one to be fixed, and baseline what becomes of it without a fix.
	cluster  *live.Cluster
	baseline *live.Run
	queue    []attempt
	tried    map[string]bool
}

// extend queues an attempt with each remedy that is left after it.
func (s *search) extend(base attempt, after *Explainer) {
	const maxEdits = 4
	if len(base) == maxEdits {
		return
	}
	for _, r := range s.goal.remedies(after) {
		if next := append(slices.Clip(base), r); !s.tried[next.key()] {
			s.tried[next.key()], s.queue = true, append(s.queue, next)
		}
	}
	slices.SortStableFunc(s.queue, func(a, b attempt) int { return int(a.cost() - b.cost()) })
}

// budget is the number of transitions to simulate, which is smaller where each costs more.
func (s *search) budget() int { return min(max(300_000/(len(s.w.All)*len(s.w.Nodes)+1), 4), 100) }

func (s *search) run() (*Fix, error) {
	for left := s.budget(); left > 0 && len(s.queue) > 0; left-- {
		next := s.queue[0]
		s.queue = s.queue[1:]
		run, works := s.try(next)
		if works {
			return s.report(s.pare(next, run)), s.ctx.Err()
		}
		if run == nil {
			continue
		}
		left -= len(run.Steps)
		telling := run.Last
		if s.goal.aim == undisturbed {
			telling = run.Steps[0]
		}
		after, err := New(telling)
		if err != nil {
			return nil, err
		}
		s.extend(next, after)
	}
	return nil, s.ctx.Err()
}

// try settles a copy of the cluster with an attempt made. The run is nil if the
// engine refuses that, as it does an event that does not suit the cluster.
func (s *search) try(a attempt) (run *live.Run, works bool) {
	cluster, events := s.cluster.Model(), []model.Event(nil)
	for _, r := range a {
		if events = append(events, r.events...); r.change != nil {
			cluster = r.change(cluster)
		}
	}
	edited, err := s.cluster.Edited(cluster)
	if err == nil {
		run, err = edited.Apply(s.ctx, events...)
	}
	if err != nil {
		return nil, false
	}
	return run, run.Settled() && s.goal.improved(s.baseline, run)
}

// pare leaves out the remedies that later ones have made needless.
func (s *search) pare(a attempt, run *live.Run) (attempt, *live.Run) {
	for i := len(a) - 2; i >= 0; i-- {
		fewer := slices.Concat(a[:i], a[i+1:])
		if shorter, works := s.try(fewer); works {
			a, run = fewer, shorter
		}
	}
	return a, run
}

func (s *search) report(a attempt, run *live.Run) *Fix {
	fix := &Fix{Cluster: run.Steps[0].Input}
	for _, r := range a {
		fix.Edits = append(fix.Edits, r.Edit)
	}
	before, _ := standings(s.baseline.Last.After)
	after, ids := standings(run.Last.After)
	for _, id := range ids {
		was, is := before[id], after[id]
		switch {
		case len(is.nodes) > len(was.nodes):
			fix.Starts = append(fix.Starts, id)
		case len(is.nodes) < len(was.nodes):
			fix.Stops = append(fix.Stops, id)
		case !slices.Equal(is.nodes, was.nodes):
			fix.Moves = append(fix.Moves, id)
		}
		if slices.ContainsFunc(is.promoted, func(n string) bool { return !slices.Contains(was.promoted, n) }) {
			fix.Promotes = append(fix.Promotes, id)
		}
	}
	fix.Effect = s.goal.promise(fix, s.baseline, run)
	return fix
}
