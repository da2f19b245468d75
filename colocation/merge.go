package colocation

import (
	"context"
	"errors"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// ErrTooTangled reports that merging preferences took more steps than any
// cluster that Pacemaker itself can schedule would need. Preferences flow along
// every path, and n resources that all avoid each other have 2^n of them.
var ErrTooTangled = errors.New("the colocations form too many paths to follow")

const (
	maxSteps     = 1 << 31
	pollInterval = 1 << 16
)

// Mode holds the options of a merge.
type Mode uint8

const (
	// NonNegative lowers scores without ever taking a node out of use.
	NonNegative Mode = 1 << iota
	// Binding keeps the first resource's preferences even if they leave no node.
	Binding
)

// entry is a node of the working table that is not banned. A banned one can
// never change again, so it is dropped, and usually few are left.
type entry struct {
	node  sched.NodeID
	score model.Score
	// parked entries would have gone negative in NonNegative mode.
	parked bool
}

// merge is a depth-first walk that folds the tables of colocated resources
// into one.
type merge struct {
	*Graph
	ctx      context.Context
	err      error
	steps    int64
	nextPoll int64

	table  *sched.Table
	target *sched.Resource
	side   side
	mode   Mode
	start  []entry // as the table has them
	live   []entry
	next   []entry // the candidate for live
	best   []model.Score
	parked bool
	copies uint64
}

// Err returns the reason why merges were abandoned, if they were. Scores are
// then meaningless.
func (g *Graph) Err() error { return g.merge.err }

// MergeDependent folds into table, for target, the preferences of a
// colocation's dependent and of everything that depends on that.
func (g *Graph) MergeDependent(table *sched.Table, target *sched.Resource, c *Colocation, mode Mode) {
	g.merge.from(c.Dependent, table, target, c, mode)
}

// MergePrimary is like MergeDependent, but starts at the colocation's primary.
func (g *Graph) MergePrimary(table *sched.Table, target *sched.Resource, c *Colocation, mode Mode) {
	g.merge.from(c.Primary, table, target, c, mode)
}

// Outlook returns r's scores with those of its primaries folded in, unless it has
// no usable node.
func (g *Graph) Outlook(r *sched.Resource) sched.Table {
	m := &g.merge
	if r.Kind == sched.Group {
		defer g.Exclude(r)()
		r = r.Children[len(r.Children)-1]
	}
	table := r.Allowed.Share()
	if !slices.ContainsFunc(g.nodes, table.Usable) {
		return table
	}
	m.begin(&table, r, primaries, 0)
	m.descend(r, 1)
	m.end(sched.Cause{})
	return table
}

// Exclude keeps merges out of r until the function it returns is called.
func (g *Graph) Exclude(r *sched.Resource) (readmit func()) {
	g.lists[r.ID].onPath = true
	return func() { g.lists[r.ID].onPath = false }
}

func (m *merge) from(start *sched.Resource, table *sched.Table, target *sched.Resource, c *Colocation, mode Mode) {
	m.begin(table, target, dependents, mode)
	m.visit(start, c, float32(c.Score)/float32(model.Infinity), mode&Binding != 0)
	m.end(sched.Cause{Kind: model.CauseDependent, Name: c.ID, Resource: start})
}

func (m *merge) begin(table *sched.Table, target *sched.Resource, s side, mode Mode) {
	m.table, m.target, m.side, m.mode, m.copies = table, target, s, mode, 0
	m.start = m.start[:0]
	for id, score := range table.Scores() {
		if score > -model.Infinity {
			m.start = append(m.start, entry{node: sched.NodeID(id), score: score})
		}
	}
	m.live = append(m.live[:0], m.start...)
}

// end writes the result. Until now the table has kept its old scores, which is
// what a walk that loops back to the target reads.
func (m *merge) end(cause sched.Cause) {
	if m.copies == 0 {
		return
	}
	m.table.NoteCopies(m.copies)
	live := m.live
	for _, old := range m.start {
		score := -model.Infinity
		if len(live) > 0 && live[0].node == old.node {
			score, live = live[0].score, live[1:]
		}
		if score != old.score {
			m.table.Set(m.nodes[old.node], score, cause)
		}
	}
}

// visit folds in the table of source, which was reached through c, and goes on
// from there. A visit that would leave no usable node is dropped with all that
// lies behind it, unless it is binding.
func (m *merge) visit(source *sched.Resource, c *Colocation, factor float32, binding bool) {
	at := &m.lists[source.ID]
	if at.onPath {
		return
	}
	if goOn := m.spend(); !goOn {
		return
	}
	if source.Kind == sched.Group {
		at.onPath = true
		m.visit(source.Children[0], c, factor, binding)
		at.onPath = false
		return
	}

	usable := m.propose(source, c, factor)
	if !usable && !binding {
		return
	}
	m.live, m.next = m.next, m.live
	m.copies++
	if usable {
		m.descend(source, factor)
	}

	// What would have gone negative ends at 1, once all behind source has had its say.
	if m.parked {
		for i := range m.live {
			if m.live[i].parked {
				m.live[i].score, m.live[i].parked = 1, false
			}
		}
		m.parked = false
	}
}

func (m *merge) descend(source *sched.Resource, factor float32) {
	m.lists[source.ID].onPath = true
	for _, c := range m.effective(nil, source, source, m.side) {
		if m.side == primaries || c.Influences(c.Primary) {
			// The conversion forbids a fused multiply, which would round differently.
			m.visit(c.end(m.side), c, float32(factor*float32(c.Score))/float32(model.Infinity), false)
		}
	}
	m.lists[source.ID].onPath = false
}

// spend counts the work of one visit, and reports whether to go on.
func (m *merge) spend() bool {
	m.steps += int64(len(m.live)) + 8
	if m.steps >= m.nextPoll && m.err == nil {
		m.nextPoll = m.steps + pollInterval
		m.err = m.ctx.Err()
		if m.steps > maxSteps {
			m.err = ErrTooTangled
		}
	}
	return m.err == nil
}

// propose works out, in m.next, the table with source's scores added, and
// reports whether that has a usable node.
func (m *merge) propose(source *sched.Resource, c *Colocation, factor float32) (usable bool) {
	table := sourceTable(source, c)
	// Where each node is a place of its own, its score is the best there.
	direct := c.places.distinct && !mayReadHost(source) && !mayReadHost(m.target)
	if !direct {
		m.findBest(table, source, c.places)
	}
	next := m.next[:0]
	for _, e := range m.live {
		n := m.nodes[e.node]
		available := n.Available()
		best := -model.Infinity
		if !direct {
			best = m.best[c.places.of(n, m.target)]
		} else if available {
			best = max(table.Score(n), best)
		}
		// Under a negative factor, a dislike counts only if it drives the primary away.
		if best != 0 && !e.parked && (factor >= 0 || best > 0 || m.repels(c, best)) {
			switch sum := e.score.Add(scale(best, factor)); {
			case sum >= 0 || e.score < 0 || m.mode&NonNegative == 0:
				e.score = sum
			case e.score > 0:
				e.parked, m.parked = true, true
			}
		}
		if e.score > -model.Infinity {
			next = append(next, e)
			usable = usable || available && e.score >= 0 && !e.parked
		}
	}
	m.next = next
	return usable
}

// findBest notes, for each place, the highest score of an available node there.
func (m *merge) findBest(table *sched.Table, source *sched.Resource, p *places) {
	m.best = slices.Grow(m.best[:0], p.count)[:p.count]
	for i := range m.best {
		m.best[i] = -model.Infinity
	}
	for _, n := range m.nodes {
		if n.Available() {
			at := p.of(n, source)
			m.best[at] = max(m.best[at], table.Score(n))
		}
	}
}

// repels reports whether a dependent's dislike of a node should attract a
// primary that it avoids. That is so only if it has one node left, and the
// primary is willing to make room.
func (m *merge) repels(c *Colocation, dislike model.Score) bool {
	if c.Primary.Stickiness >= -dislike || !c.Influences(c.Primary) {
		return false
	}
	allowed := 0
	for _, n := range m.nodes {
		if c.Dependent.Allowed.Score(n) >= 0 {
			allowed++
			if allowed > 1 {
				break
			}
		}
	}
	return allowed == 1
}

// scale multiplies a score, in Pacemaker's 32-bit arithmetic. A product that
// rounds to zero takes the sign of the factor, whatever that of the score.
func scale(score model.Score, factor float32) model.Score {
	switch x := float64(float32(factor * float32(score))); {
	case x >= 0.5:
		return model.Score(x + 0.5)
	case x <= -0.5:
		return model.Score(x - 0.5)
	case factor > 0:
		return 1
	case factor < 0:
		return -1
	}
	return 0
}

// sourceTable returns the scores that source contributes. A later member of a
// group holds none of the group's locations, so they are added when the member
// itself is named as a dependent.
func sourceTable(source *sched.Resource, c *Colocation) *sched.Table {
	group := source.Parent
	if !c.Explicit || source != c.Dependent || group == nil || group.Kind != sched.Group ||
		len(group.Locations) == 0 || source == group.Children[0] {
		return &source.Allowed
	}
	table := source.Allowed.Share()
	for _, location := range slices.Backward(group.Locations) {
		if location.AppliesTo(source) {
			location.AddTo(&table)
		}
	}
	return &table
}
