package perform

import (
	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// Meta is what a meta task does.
type Meta string

// The actions that change a run.
const (
	FlushHandlers   Meta = "flush_handlers"
	EndHost         Meta = "end_host"
	EndRole         Meta = "end_role"
	EndBatch        Meta = "end_batch"
	EndPlay         Meta = "end_play"
	ClearHostErrors Meta = "clear_host_errors"
	// RefreshInventory reads the inventory again.
	RefreshInventory Meta = "refresh_inventory"
)

// MetaAction returns what a task does if it is a meta task or a flush.
func MetaAction(task *playbook.Task) Meta {
	switch task.Kind {
	case playbook.Flush:
		return FlushHandlers
	case playbook.Meta:
		return Meta(jinja.Source(task.Arg(command.Line)))
	}
	return ""
}

// doubtMeta assumes that a meta task which may not be meant is not.
func (p *Performer) doubtMeta(a *Attempt, v verdict, doubt jinja.Doubt) verdict {
	action := MetaAction(a.Task)
	switch action {
	case FlushHandlers:
		if v.doubt.Weight != jinja.Open {
			return v
		}
		p.notes.Add(a.Task.Position, "meta: %s is assumed to be skipped, as %s", action, doubt)
	case EndHost, EndRole, EndBatch, EndPlay, ClearHostErrors:
		p.notes.Caveat(a.Task.Position, "meta: %s is assumed to be skipped, as %s", action, doubt)
	}
	return verdict{doubt: doubt}
}
