package rollout

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// volley is the commands to a cluster that the hosts of a step give at the same time.
type volley struct {
	play, batch int
	task        string
	position    model.Position
	scripts     []script
}

// script is one host's commands, which it gives one after the other.
type script struct {
	host    string
	actions []perform.Action
}

// commanded is a cluster that takes commands as a run gives them.
type commanded interface {
	// take returns, by host, why a command is refused. That fails its task.
	take(v volley) (refusals map[string]string, err error)
}

// command gives out the commands of a step. One that fails has done nothing.
func (b *batch) command(s *step) error {
	if s.task.Kind != playbook.Command && !s.task.IsInclude() {
		return nil
	}
	var givers []*member
	for _, m := range s.runners {
		if len(m.attempt.Actions) > 0 && m.met == perform.Succeeded {
			givers = append(givers, m)
		}
	}
	if len(givers) == 0 || b.play.rehearsing {
		return nil
	}
	atOnce := len(givers)
	if throttle := b.play.performer.Throttle(&givers[0].attempt); throttle > 0 {
		atOnce = throttle
	}
	for group := range slices.Chunk(givers, atOnce) {
		if err := b.give(s, group); err != nil {
			return err
		}
	}
	return nil
}

// give gives out the hosts' first commands together, then their second ones, and so on.
func (b *batch) give(s *step, givers []*member) error {
	for round := 0; ; round++ {
		givers = slices.DeleteFunc(givers, func(m *member) bool { return round == len(m.attempt.Actions) })
		if len(givers) == 0 {
			return nil
		}
		v := volley{play: b.play.index, batch: b.index, task: s.name.Text, position: s.task.Position}
		for _, m := range givers {
			v.scripts = append(v.scripts, script{m.name, m.attempt.Actions[round : round+1]})
		}
		b.play.result.volleys = append(b.play.result.volleys, v)
		if b.play.variation.cluster == nil {
			continue
		}
		refusals, err := b.play.variation.cluster.take(v)
		if err != nil {
			return err
		}
		for _, m := range givers {
			m.refuse(round, refusals[m.name])
		}
	}
}

// refuse ends a host's script at a command, if there is a reason and the script minds.
func (m *member) refuse(round int, reason string) {
	a := &m.attempt
	if reason == "" || a.Actions[round].Tolerated {
		return
	}
	a.Actions = a.Actions[:round+1]
	if !a.Unfailing {
		m.met, a.Failure = perform.Failed, reason
	}
}
