package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// baseline returns what becomes of the cluster without a fix.
func (s *story) baseline(ctx context.Context) (*live.Run, error) {
	if s.run != nil {
		return s.run, nil
	}
	cluster, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return cluster.Apply(ctx)
}

// timing is when a fix is made.
type timing uint8

const (
	// now is for a run in which nothing befalls the cluster, but that operations fail.
	now timing = iota
	beforehand
	afterwards
)

// timingsFor returns those to try, in order. A disturbance cannot be taken back.
func timingsFor(baseline *live.Run, g goal) []timing {
	switch {
	case len(trapsIn(baseline)) == len(baseline.Events):
		return []timing{now}
	case g.aim == undisturbed:
		return []timing{beforehand}
	}
	return []timing{beforehand, afterwards}
}

// trapsIn returns the events of a run that make something fail whenever it is tried.
func trapsIn(run *live.Run) []model.Event {
	return only(run.Events, func(event model.Event) bool {
		kind, _ := model.Describe(event)
		return kind.Lasts
	})
}

// course is the runs of one copy of the cluster, in order.
type course []*live.Run

func (c course) end() *live.Run { return c[len(c)-1] }

func (c course) steps() (steps []*pengine.Result) {
	for _, run := range c {
		steps = append(steps, run.Steps...)
	}
	return steps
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

// madeTo returns a changed copy of a cluster, and the remedies that are events.
func (a attempt) madeTo(cluster *model.Cluster) (edited *model.Cluster, events []model.Event) {
	for _, r := range a {
		events = append(events, r.events...)
		if r.change != nil {
			cluster = r.change(cluster)
		}
	}
	return cluster, events
}

// search tries the cheapest attempt first. One that fails is asked what still
// stands in the way, and comes back with each answer added.
type search struct {
	ctx      context.Context
	goal     goal
	baseline *live.Run
	when     timing
	// budget is the number of transitions that are left to simulate.
	budget int
	queue  []attempt
	tried  map[string]bool
}

// budgetFor is smaller where each transition costs more.
func budgetFor(d *diagnosis) int { return min(max(400_000/(len(d.w.All)*len(d.w.Nodes)+1), 8), 150) }

// extend queues an attempt with each of some remedies.
func (s *search) extend(base attempt, remedies []remedy) {
	for _, r := range remedies {
		if next := append(slices.Clip(base), r); !s.tried[next.key()] {
			s.tried[next.key()], s.queue = true, append(s.queue, next)
		}
	}
	slices.SortStableFunc(s.queue, func(a, b attempt) int { return int(a.cost() - b.cost()) })
}

// run returns the cheapest fix that stops nothing else and, among those of one cost, moves
// the least. Failing that, it returns one that stops the least.
func (s *search) run(remedies []remedy) (*Fix, error) {
	const maxEdits = 4
	var (
		best  *Fix
		price cost
	)
	s.extend(nil, remedies)
	for ; s.budget > 0 && len(s.queue) > 0; s.budget-- {
		next := s.queue[0]
		s.queue = s.queue[1:]
		if best != nil && len(best.Stops) == 0 && (len(best.Moves) == 0 || next.cost() > price) {
			break
		}
		c := s.try(next)
		if s.works(c) {
			fix := s.report(s.pare(next, c))
			if best == nil || len(fix.Stops) < len(best.Stops) || len(fix.Stops) == len(best.Stops) && next.cost() == price && len(fix.Moves) < len(best.Moves) {
				best, price = fix, next.cost()
			}
			continue
		}
		s.budget -= len(c.steps())
		if c == nil || len(next) == maxEdits {
			continue
		}
		after, err := Follow(s.ctx, c.end().Handle())
		if err != nil {
			return nil, err
		}
		s.extend(next, s.goal.remedies(after))
	}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	return best, nil
}

// patient returns the cluster to which a fix is made.
func (s *search) patient() *live.Cluster {
	if s.when == afterwards {
		return s.baseline.Next
	}
	return s.baseline.Start
}

// try settles a copy of the cluster with an attempt made. It returns nil if the
// engine refuses that, as it does an event that does not suit the cluster.
func (s *search) try(a attempt) course {
	changed, events := a.madeTo(s.patient().Model())
	edited, err := s.patient().Edited(changed)
	if err != nil {
		return nil
	}
	if s.when != beforehand {
		events = slices.Concat(trapsIn(s.baseline), events)
	}
	fixed, err := edited.Apply(s.ctx, events...)
	if err != nil {
		return nil
	}
	if s.when != beforehand {
		return course{fixed}
	}
	tested, err := fixed.Next.Apply(s.ctx, s.baseline.Events...)
	if err != nil {
		return nil
	}
	return course{fixed, tested}
}

// works reports whether a course comes nearer to the goal, and does no new harm.
func (s *search) works(c course) bool {
	return c != nil && !slices.ContainsFunc(c, s.harms) && s.goal.improved(course{s.baseline}, c)
}

// harms reports whether a run never rests, or has a danger that the baseline lacks. An old
// primary that must be rebuilt, and a fence loop, come with any failover that works.
func (s *search) harms(run *live.Run) bool {
	return !run.Settled() || slices.ContainsFunc(run.Hazards, func(h live.Hazard) bool {
		isKnown := slices.ContainsFunc(s.baseline.Hazards, func(old live.Hazard) bool { return old.Kind == h.Kind })
		return !isKnown && h.Kind != live.StrandedPrimary && h.Kind != live.FenceLoop
	})
}

// pare leaves out the remedies that later ones have made needless.
func (s *search) pare(a attempt, c course) (attempt, course) {
	for i := len(a) - 2; i >= 0; i-- {
		fewer := slices.Concat(a[:i], a[i+1:])
		if shorter := s.try(fewer); s.works(shorter) {
			a, c = fewer, shorter
		}
	}
	return a, c
}
