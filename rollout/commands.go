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

func (b *batch) give(s *step, givers []*member) error {
	v := volley{play: b.play.index, batch: b.index, task: s.name.Text, position: s.task.Position}
	for _, m := range givers {
		v.scripts = append(v.scripts, script{m.name, m.attempt.Actions})
	}
	b.play.result.volleys = append(b.play.result.volleys, v)
	if b.play.variation.cluster == nil {
		return nil
	}
	refusals, err := b.play.variation.cluster.take(v)
	for _, m := range givers {
		if reason := refusals[m.name]; reason != "" && !m.attempt.Unfailing {
			m.met, m.attempt.Failure = perform.Failed, reason
		}
	}
	return err
}
