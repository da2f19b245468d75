package live

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/aftermath"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/model"
)

// ground is what one configuration says of the daemons beneath the scheduler.
type ground struct {
	config   *config.Config
	rules    *quorum.Rules
	watchdog fencer.Watchdog
	// noticing is how long it takes to agree that a node has gone.
	noticing outage.Span
}

// survey works that out, from a world of the caller's own.
func (o *Options) survey(w *state.World) (*ground, error) {
	voters, err := quorum.VotersOf(w.Cluster)
	if err != nil {
		return nil, err
	}
	settings := o.corosync(w.Cluster.Corosync)
	g := &ground{config: w.Config, watchdog: fencer.WatchdogOf(w)}
	g.rules = quorum.RulesOf(voters, settings, g.watchdog.Diskless)
	g.noticing.Expected, g.noticing.Worst = quorum.Noticing(settings, len(voters))
	return g, nil
}

// corosync returns a cluster's settings, which may be nil, as the options override them.
func (o *Options) corosync(own *model.Corosync) (settings model.Corosync) {
	if own != nil {
		settings = *own
	}
	if o.ExtraVotes > 0 {
		settings.Device = &model.QuorumDevice{Algorithm: model.LastManStanding, Votes: o.ExtraVotes}
	}
	if o.NoTwoNode || o.ExtraVotes > 0 {
		settings.TwoNode = new(false)
	}
	return settings
}

// Count counts the votes of a status, of which nothing more is known than the options say.
func (o *Options) Count(voters []quorum.Voter, members []string) quorum.Votes {
	rules := quorum.RulesOf(voters, o.corosync(nil), false)
	return rules.Count(rules.Found(members, false))
}

// adopt returns a partition that stood on other ground until now.
func (g *ground) adopt(p quorum.Partition, old *ground) quorum.Partition {
	if g.rules.Expected != old.rules.Expected {
		p.Expected = g.rules.Expected
	}
	return p
}

// join brings a node up. One that was away starts with nothing, and is not fenced.
func (s *side) join(j *journal.Journal, before *state.World, name string) error {
	// Those that have just gone were missed before this one came.
	if s.news.left {
		if err := s.voteIn(j, before); err != nil {
			return err
		}
	}
	s.news.joined = true
	if len(quorum.Members(j.Cluster.Nodes, j.Cluster.Status)) == 0 {
		if err := s.forgetAll(j, before); err != nil {
			return err
		}
	}
	n, err := j.Node(name, "")
	if err != nil {
		return err
	}
	if node := before.NodeNamed(name); node == nil || !node.Clean() || !slices.Contains(s.partition.Members, name) {
		aftermath.ShutDown(n)
		s.agents.Restart(name)
		s.bury(name)
	}
	n.SetUp(true)
	return nil
}

// forgetAll erases a status that no node has lived to keep. The first to come up has
// never seen the others, and fences them if it may.
func (s *side) forgetAll(j *journal.Journal, before *state.World) error {
	for _, old := range j.Cluster.Status.Nodes {
		n, err := j.Node(old.Name, old.ID)
		if err != nil {
			return err
		}
		n.SetDown()
		if before.StartupFencing && !old.Remote {
			*n.State() = model.NodeState{ID: old.ID, Name: old.Name}
		}
	}
	s.dead = nil
	return nil
}

// leave takes a node away, in one manner or another.
func (s *side) leave(j *journal.Journal, before *state.World, name string, manner func(journal.Node)) error {
	if s.news.joined {
		if err := s.voteIn(j, before); err != nil {
			return err
		}
	}
	n, err := j.Node(name, "")
	if err != nil {
		return err
	}
	s.news.left = true
	manner(n)
	return nil
}

// lose has a node vanish without a word.
func (s *side) lose(n journal.Node) {
	name := n.State().Name
	n.SetUp(false)
	s.agents.Crash(name)
	s.clock.Failure, s.news.lost = true, append(s.news.lost, name)
}

func (s *side) loseAll(j *journal.Journal, names []string) error {
	for _, name := range names {
		n, err := j.Node(name, "")
		if err != nil {
			return err
		}
		s.lose(n)
	}
	return nil
}

// part cuts the side off from all other nodes.
func (s *side) part(j *journal.Journal, w *state.World) error {
	others := without(quorum.Members(j.Cluster.Nodes, j.Cluster.Status), s.cutOff.Members)
	if err := s.loseAll(j, others); err != nil {
		return err
	}
	return s.become(s.cutOff, w, j.Cluster.Status, func() *journal.Journal { return j })
}

func (s *side) voteIn(j *journal.Journal, w *state.World) error {
	return s.vote(w, j.Cluster.Nodes, j.Cluster.Status, func() *journal.Journal { return j })
}

// vote brings quorum up to date with the members that a status shows.
func (s *side) vote(w *state.World, nodes []model.Node, status *model.Status, write func() *journal.Journal) error {
	s.news.left, s.news.joined = false, false
	next, members := s.partition, quorum.Members(nodes, status)
	switch gone := without(s.partition.Members, members); {
	case slices.Equal(members, s.partition.Members):
	case len(gone) > 0 && len(without(gone, slices.Concat(s.news.lost, s.fenced))) == len(gone):
		next = s.ground.rules.Leave(s.partition, members)
	default:
		next = s.ground.rules.Change(s.partition, members)
	}
	return s.become(next, w, status, write)
}

// become makes the side the partition that its votes give, unless something overrules them.
func (s *side) become(next quorum.Partition, w *state.World, status *model.Status, write func() *journal.Journal) error {
	before := s.partition
	left, joined := len(without(before.Members, next.Members)) > 0, len(without(next.Members, before.Members)) > 0
	s.voted = s.voted || left || joined
	switch {
	case s.forced != nil:
		next.Quorate = *s.forced
	case s.Quorum != nil && (left || joined):
		next.Quorate = *s.Quorum || len(next.Members) == len(s.ground.rules.Voters)
	// A real cluster may have votes that are not counted here.
	case joined && !left && len(before.Members) > 0:
		next.Quorate = next.Quorate || before.Quorate
	case left && !joined:
		next.Quorate = next.Quorate && before.Quorate
	}
	s.partition = next
	if err := s.elect(without(before.Members, next.Members), status, write); err != nil {
		return err
	}

	losesQuorum := before.Quorate && !next.Quorate && len(next.Members) > 0
	if bySBD := s.ground.rules.Resets(before, next); bySBD || losesQuorum && w.QuorumPolicy == config.QuorumFence {
		s.hazards = append(s.hazards, selfReset(next, bySBD))
		s.fenced, s.partition = append(s.fenced, next.Members...), s.ground.rules.Change(next, nil)
		if err := s.loseAll(write(), next.Members); err != nil {
			return err
		}
	}
	if status.Quorum != s.partition.Quorate {
		j := write()
		j.Cluster.Status.Quorum = s.partition.Quorate
		j.Updated()
	}
	return nil
}

// elect replaces a coordinator that is among the nodes that have gone. Which node succeeds it
// cannot be known.
//
// Only the coordinator knows who is expected to be up. So its successor takes the nodes that
// were lost along with it for having left, and fences them only if they ran something.
func (s *side) elect(gone []string, status *model.Status, write func() *journal.Journal) error {
	i := slices.IndexFunc(status.Nodes, func(n model.NodeState) bool { return n.ID == status.DC })
	if status.DC == "" || i < 0 || !slices.Contains(gone, status.Nodes[i].Name) || len(s.partition.Members) == 0 {
		return nil
	}
	j := write()
	j.Cluster.Status.DC, j.Reconfigured = "", true
	for _, name := range without(gone, []string{status.Nodes[i].Name}) {
		n, err := j.Node(name, "")
		if err != nil {
			return err
		}
		n.State().Controller, n.State().Join, n.State().Expected = "offline", model.JoinDown, model.JoinDown
	}
	return nil
}

// without returns the names that are not among others.
func without(names, others []string) (rest []string) {
	for _, name := range names {
		if !slices.Contains(others, name) {
			rest = append(rest, name)
		}
	}
	return rest
}
