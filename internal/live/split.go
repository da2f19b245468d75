package live

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/daemons"
	"github.com/pacesim/pacesim/internal/engine/execute"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Split is how the sides of a parted network fare.
type Split struct {
	Sides []Side `json:"sides"`
}

// Side is one part of a [Split].
type Side struct {
	Nodes  []string `json:"nodes"`
	Quorum bool     `json:"quorum"`
	// Fences are the nodes of other sides that it sets out, and is able, to fence. It waits
	// between MinDelaySeconds and MaxDelaySeconds before the first.
	Fences          []string `json:"fences,omitempty"`
	MinDelaySeconds float64  `json:"min_delay_seconds,omitempty"`
	MaxDelaySeconds float64  `json:"max_delay_seconds,omitempty"`
	Fate            Fate     `json:"fate"`
}

// Fate is what becomes of a [Side].
type Fate string

// The fates.
const (
	Survives Fate = "survives"
	IsFenced Fate = "is fenced"
	// ResetsItself is the work of SBD, or of no-quorum-policy=fence.
	ResetsItself Fate = "resets itself"
	// MayDie is that of a side in a race that no delay decides.
	MayDie Fate = "is left to chance"
)

// String returns text such as "the side of a and b has quorum, sets out to fence c, and survives".
func (s Side) String() string {
	text := "the side of " + prose.And(s.Nodes) + " has no quorum"
	if s.Quorum {
		text = "the side of " + prose.And(s.Nodes) + " has quorum"
	}
	if len(s.Fences) == 0 {
		return text + ", and " + string(s.Fate)
	}
	text += ", sets out to fence " + prose.And(s.Fences)
	switch {
	case s.MinDelaySeconds != s.MaxDelaySeconds:
		text += " after " + outage.Words(s.MinDelaySeconds) + " to " + outage.Words(s.MaxDelaySeconds)
	case s.MaxDelaySeconds > 0:
		text += " after " + outage.Words(s.MaxDelaySeconds)
	}
	return text + ", and " + string(s.Fate)
}

// rival is one side of a split, as it would fare if nobody fenced it.
type rival struct {
	*side
	// before is the partition that its nodes were in, and part the one they are left with.
	before, part quorum.Partition
	// shots are its attempts that would kill a living node of another side.
	shots []fencer.Attempt
	fate  Fate
}

// divide plays a stage in which the network is, or becomes, split. Each side has its own
// copy of the cluster, in which the others are lost. So each is run alone, and the runs
// are joined by who fences whom.
func (c *course) divide(s *stage, split *model.Split, events []model.Event) error {
	whole := c.sideOf(c.now)
	applied, err := whole.takeUp(events)
	if err != nil {
		return err
	}
	rivals, err := c.rivalsIn(whole, split)
	if err != nil {
		return err
	}
	shown := model.Split{}
	for _, r := range rivals {
		shown.Sides = append(shown.Sides, r.part.Members)
	}
	living := slices.Concat(shown.Sides...)
	run := func(r *rival, part quorum.Partition) error {
		r.side = whole.fork(r.before, part)
		return r.settle([]model.Event{shown})
	}
	for _, r := range rivals {
		if err := run(r, r.part); err != nil {
			return err
		}
		r.aim(living)
	}

	killed := race(rivals)
	s.split, s.hazards = describe(rivals), c.hazardsOf(rivals)
	for _, r := range rivals {
		s.fenced = append(s.fenced, slices.DeleteFunc(slices.Clone(r.part.Members), func(node string) bool { return !slices.Contains(killed, node) })...)
		left := without(r.part.Members, killed)
		if len(left) == 0 {
			continue
		}
		// A side that is only partly fenced goes on with the nodes that it has left.
		if len(left) < len(r.part.Members) {
			if err := run(r, whole.ground.rules.Change(r.part, left)); err != nil {
				return err
			}
		}
		s.sides = append(s.sides, r.side)
	}
	if len(s.sides) == 0 {
		nobody := &rival{before: whole.partition}
		if err := run(nobody, quorum.Partition{Expected: whole.partition.Expected}); err != nil {
			return err
		}
		s.sides = []*side{nobody.side}
	}

	// The side with quorum leads.
	slices.SortStableFunc(s.sides, func(a, b *side) int { return rankOf(b.partition.Quorate) - rankOf(a.partition.Quorate) })
	first := s.sides[0].turns[0].result
	first.Events = append(applied, first.Events...)
	c.now, err = merge(s.sides)
	return err
}

func rankOf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// bystander stands for daemons that take events in, and do nothing about them yet.
type bystander struct{ *side }

func (bystander) React(*state.World, func() *journal.Journal) error { return nil }

func (bystander) Rule(*state.World, *ordering.Action) execute.Ruling { return execute.Withheld }

func (bystander) Record(*state.World, *journal.Journal, execute.Run) error { return nil }

// takeUp applies the events that all sides of a split are going to know of.
func (s *side) takeUp(events []model.Event) ([]pengine.AppliedEvent, error) {
	if len(events) == 0 {
		return nil, nil
	}
	result, next, err := s.engine.Advance(daemons.With(s.ctx, bystander{s}), events...)
	if err != nil {
		return nil, err
	}
	s.engine = next
	return result.Events, nil
}

// fork returns a side that is about to be cut off.
func (s *side) fork(before, after quorum.Partition) *side {
	forked := *s
	forked.partition, forked.cutOff = before, after
	forked.agents, forked.dead, forked.deeds = s.agents.Clone(), slices.Clone(s.dead), map[string]*deeds{}
	forked.news.lost, forked.clock = slices.Clone(s.news.lost), outage.NewClock(s.times, s.ground.noticing)
	return &forked
}

// rivalsIn returns the sides that a split asks for or, if it is nil, those that there are.
func (c *course) rivalsIn(whole *side, split *model.Split) (rivals []*rival, err error) {
	w := state.Open(whole.engine)
	members := quorum.Members(w.Cluster.Nodes, w.Status)
	var sides [][]string
	if split == nil {
		for _, p := range c.now.partitions {
			sides = append(sides, p.Members)
		}
	} else if sides, err = sidesOf(*split, w, members); err != nil {
		return nil, err
	}

	var (
		before []quorum.Partition
		living [][]string
	)
	for _, side := range sides {
		if alive := without(members, without(members, side)); len(alive) > 0 {
			i := slices.IndexFunc(c.now.partitions, func(p quorum.Partition) bool { return slices.Contains(p.Members, alive[0]) })
			before, living = append(before, c.now.partitions[max(i, 0)]), append(living, alive)
		}
	}
	for i, part := range whole.ground.rules.Divide(before, living) {
		rivals = append(rivals, &rival{before: before[i], part: part, fate: Survives})
	}
	return rivals, nil
}

// sidesOf checks the names in a split, and completes one that has a single side.
func sidesOf(split model.Split, w *state.World, members []string) (sides [][]string, err error) {
	var named []string
	for _, given := range split.Sides {
		var side []string
		for _, name := range given {
			switch n := w.NodeNamed(name); {
			case n == nil:
				return nil, model.UnknownName(model.NodeName, name, w.NodeNames())
			case n.Is(sched.Remote):
				return nil, fmt.Errorf("%s is not a cluster node; a split parts only those, and any of them may connect to it", name)
			case slices.Contains(named, n.Name):
				return nil, fmt.Errorf("%s is named twice in the split", name)
			default:
				side, named = append(side, n.Name), append(named, n.Name)
			}
		}
		sides = append(sides, side)
	}
	rest := without(members, named)
	switch {
	case len(sides) == 0 || slices.ContainsFunc(sides, func(side []string) bool { return len(side) == 0 }):
		return nil, errors.New("each side of a split needs a node")
	case len(sides) == 1 && len(rest) == 0:
		return nil, errors.New("the split has all nodes on one side")
	case len(sides) == 1:
		return append(sides, rest), nil
	case len(rest) > 0:
		return nil, fmt.Errorf("%s %s on no side of the split", prose.Some(rest, 4), prose.Agree(len(rest), "is", "are"))
	}
	return sides, nil
}

// aim learns from a rival's run whom it fences, and whether it lives to.
func (r *rival) aim(living []string) {
	if slices.ContainsFunc(r.hazards, func(h Hazard) bool { return h.Kind == SelfReset }) {
		r.fate = ResetsItself
		return
	}
	for _, attempt := range r.attempts {
		if attempt.Works && slices.Contains(living, attempt.Target) && !slices.Contains(r.part.Members, attempt.Target) {
			r.shots = append(r.shots, attempt)
		}
	}
}

// shotsAt returns those of a rival's shots that are aimed at another.
func (r *rival) shotsAt(other *rival) []fencer.Attempt {
	return slices.DeleteFunc(slices.Clone(r.shots), func(a fencer.Attempt) bool { return !slices.Contains(other.part.Members, a.Target) })
}

// race settles the fate of each rival, and returns the nodes that die. Where nothing
// decides who shoots first, both are taken to hit, as they often do.
func race(rivals []*rival) (killed []string) {
	for i, a := range rivals {
		for _, b := range rivals[i+1:] {
			switch there, back := a.shotsAt(b), b.shotsAt(a); {
			case len(there) == 0 || len(back) == 0:
			case len(there) == len(b.part.Members) && fencer.Outruns(there, back):
				b.fate = IsFenced
			case len(back) == len(a.part.Members) && fencer.Outruns(back, there):
				a.fate = IsFenced
			default:
				a.fate, b.fate = MayDie, MayDie
			}
		}
	}
	for _, r := range rivals {
		if r.fate == ResetsItself {
			killed = append(killed, r.part.Members...)
		}
		for _, shot := range r.shots {
			if r.fate != IsFenced {
				killed = append(killed, shot.Target)
			}
		}
	}
	for _, r := range rivals {
		if r.fate == Survives && len(without(r.part.Members, killed)) == 0 {
			r.fate = IsFenced
		}
	}
	return killed
}

func describe(rivals []*rival) *Split {
	split := &Split{}
	for _, r := range rivals {
		side := Side{Nodes: r.part.Members, Quorum: r.turns[0].result.Input.Status.Quorum, Fate: r.fate}
		for i, shot := range r.shots {
			side.Fences = append(side.Fences, shot.Target)
			if delay := shot.Shot(); i == 0 || delay.Min.Seconds() < side.MinDelaySeconds {
				side.MinDelaySeconds, side.MaxDelaySeconds = delay.Min.Seconds(), delay.Max.Seconds()
			}
		}
		split.Sides = append(split.Sides, side)
	}
	return split
}

// hazardsOf tells of the sides whose own runs do not stand.
func (c *course) hazardsOf(rivals []*rival) (hazards []Hazard) {
	var racers []string
	for _, r := range rivals {
		switch r.fate {
		case ResetsItself:
			hazards = append(hazards, r.hazards...)
		case MayDie:
			racers = append(racers, r.part.Members...)
		}
		if (r.fate == IsFenced || r.fate == MayDie) && c.strikesBack(r, rivals) && !slices.ContainsFunc(hazards, isLoop) {
			hazards = append(hazards, fenceLoop(r.part.Members))
		}
	}
	if len(racers) > 0 {
		hazards = slices.Insert(hazards, 0, fenceRace(racers))
	}
	return hazards
}

func isLoop(h Hazard) bool { return h.Kind == FenceLoop }

// strikesBack reports whether a side that has been fenced, and boots while the split
// lasts, fences the nodes that it has then never seen.
func (c *course) strikesBack(loser *rival, rivals []*rival) bool {
	w := c.now.world()
	if len(loser.shots) == 0 || !w.StartupFencing || w.FenceAction == config.FenceOff {
		return false
	}
	before, sides := []quorum.Partition{{}}, [][]string{loser.part.Members}
	for _, r := range rivals {
		if r != loser {
			before, sides = append(before, r.part), append(sides, r.part.Members)
		}
	}
	return w.QuorumPolicy == config.QuorumIgnore || loser.ground.rules.Divide(before, sides)[0].Quorate
}
