package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// turn is the nodes of one batch.
type turn struct {
	play, batch int
	// leftOut are those of the nodes that do not come back.
	nodes, leftOut []string
}

func (t turn) alike(other turn) bool {
	return slices.Equal(t.nodes, other.nodes) && slices.Equal(t.leftOut, other.leftOut)
}

// plan is a prediction in terms of a cluster's nodes.
type plan struct {
	result *Result
	*roster
	// plays are those that take nodes out.
	plays []rollingPlay
	notes []string
}

type rollingPlay struct {
	index int
	seats []seat
}

// seat is a node's place among a play's hosts.
type seat struct {
	node  string
	place int
	// outcome is empty if the node's batch does not start.
	outcome Outcome
}

func newPlan(result *Result, roster *roster, chosen []int) (*plan, error) {
	p := &plan{result: result, roster: roster}
	for _, index := range chosen {
		if index < 0 || index >= len(result.Plays) {
			return nil, fmt.Errorf("there is no play %d: the playbook has %s", index+1, prose.CountOrNo(len(result.Plays), "play"))
		}
	}
	var candidates []rollingPlay
	for i := range result.Plays {
		if seats := p.seats(&result.Plays[i]); len(seats) > 0 && (len(chosen) == 0 || slices.Contains(chosen, i)) {
			candidates = append(candidates, rollingPlay{i, seats})
		}
	}
	// A play that is not predicted may well be the one that rolls.
	unknown := slices.ContainsFunc(result.Plays, func(play Play) bool { return play.Unknown })
	if len(candidates) == 0 && !unknown {
		return nil, noNodeError(result, roster.status)
	}
	hasSerial := func(play rollingPlay) bool { return result.Plays[play.index].hasSerial }
	takeAll := len(chosen) > 0 || !unknown && !slices.ContainsFunc(candidates, hasSerial)
	for _, play := range candidates {
		if takeAll || hasSerial(play) {
			p.plays = append(p.plays, play)
		} else {
			p.note("play %d has no serial, and is assumed to leave its nodes in the cluster", play.index+1)
		}
	}
	if !unknown {
		p.noteStrays()
	}
	return p, nil
}

func (p *plan) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func noNodeError(result *Result, status *pengine.Snapshot) error {
	var names []string
	for _, node := range status.Nodes {
		names = append(names, node.Name)
	}
	if len(names) == 0 {
		return errors.New("the cluster has no nodes")
	}
	for _, play := range result.Plays {
		if i := slices.IndexFunc(play.Warnings, func(w Warning) bool { return w.Kind == NoHosts }); i >= 0 {
			return fmt.Errorf("no play selects a node of the cluster: %s: %s", play.Position, play.Warnings[i].Message)
		}
	}
	return fmt.Errorf("no host of the plays is a node of the cluster, which has %s", hostList(names))
}

func (p *plan) seats(play *Play) []seat {
	var started []Host
	for _, batch := range play.Batches {
		started = append(started, batch.Hosts...)
	}
	var seats []seat
	for place, host := range play.Hosts {
		if node := p.nodes[host]; node != "" {
			s := seat{node: node, place: place}
			if place < len(started) {
				s.outcome = started[place].Outcome
			}
			seats = append(seats, s)
		}
	}
	return seats
}

// noteStrays keeps a mistyped name from passing for a safe rollout.
func (p *plan) noteStrays() {
	seen, seated := map[string]bool{}, map[string]bool{}
	var hosts, nodes []string
	for _, play := range p.plays {
		for _, host := range p.result.Plays[play.index].Hosts {
			if p.nodes[host] == "" && !seen[host] {
				hosts = append(hosts, host)
			}
			seen[host], seated[p.nodes[host]] = true, true
		}
	}
	for _, node := range p.status.Nodes {
		if !seated[node.Name] && node.Kind != pengine.GuestNode {
			nodes = append(nodes, node.Name)
		}
	}
	if len(hosts) > 0 {
		p.note("these hosts are not nodes of the cluster: %s", hostList(hosts))
	}
	if len(nodes) > 0 {
		p.note("these nodes are not upgraded: %s", hostList(nodes))
	}
}

// predicted returns the batches that the prediction starts.
func (p *plan) predicted() []turn {
	var turns []turn
	for _, play := range p.plays {
		for i, batch := range p.result.Plays[play.index].Batches {
			t := turn{play: play.index, batch: i}
			for _, host := range batch.Hosts {
				node := p.nodes[host.Name]
				if node == "" || host.untouched() {
					continue
				}
				t.nodes = append(t.nodes, node)
				if host.Outcome != Completed && host.Outcome != Rescued {
					t.leftOut = append(t.leftOut, node)
				}
			}
			turns = append(turns, t)
		}
	}
	return turns
}

// untouched reports whether the batch does nothing to a host that is in order.
func (h Host) untouched() bool {
	return h.Outcome == Absent || h.Outcome == Stopped && cmp.Or(h.Task, playbook.FactsTask) == playbook.FactsTask
}

// cut returns the batches of a run that has another serial, and never stops.
func (p *plan) cut(serial int) []turn {
	var turns []turn
	for _, play := range p.plays {
		for i, s := range play.seats {
			if i == 0 || s.place/serial != play.seats[i-1].place/serial {
				turns = append(turns, turn{play: play.index, batch: s.place / serial})
			}
			t := &turns[len(turns)-1]
			if s.outcome != Absent {
				t.nodes = append(t.nodes, s.node)
			}
			if s.outcome == Failed || s.outcome == Unreachable {
				t.leftOut = append(t.leftOut, s.node)
			}
		}
	}
	return turns
}

func (p *plan) failed() (nodes []string) {
	for _, t := range p.cut(max(p.mostHosts(), 1)) {
		nodes = append(nodes, t.leftOut...)
	}
	return nodes
}

// serials returns the sizes of batch that are worth trying, largest first. Among other
// hosts, many sizes cut the nodes alike.
func (p *plan) serials() (serials []int) {
	var last []turn
	for serial := p.mostHosts(); serial > 0; serial-- {
		turns := p.cut(serial)
		if serials == nil || !slices.EqualFunc(turns, last, turn.alike) {
			serials, last = append(serials, serial), turns
		}
	}
	return serials
}

// mostHosts returns the serial beyond which nothing changes.
func (p *plan) mostHosts() (most int) {
	for _, play := range p.plays {
		most = max(most, len(p.result.Plays[play.index].Hosts))
	}
	return most
}
