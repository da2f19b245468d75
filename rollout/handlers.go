package rollout

import (
	"maps"
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// calls holds the handlers that a host has been notified of, and has yet to run.
type calls map[*playbook.Task]perform.Notice

func (c calls) has(handler *playbook.Task) bool {
	_, called := c[handler]
	return called
}

// directory finds a play's handlers by the texts that notify them.
type directory struct {
	// listed is how many of the handlers it holds. Included roles add more.
	listed    int
	named     map[string]*playbook.Task
	listeners map[string][]*playbook.Task
	// fitting holds those that an unknown text could mean, by its pattern.
	fitting map[string][]*playbook.Task
}

// find returns the handlers that a topic notifies or, if it is unknown, could.
func (p *playing) find(topic jinja.Value, host int) []*playbook.Task {
	d := &p.directory
	if d.named == nil {
		d.named, d.listeners, d.fitting = map[string]*playbook.Task{}, map[string][]*playbook.Task{}, map[string][]*playbook.Task{}
	}
	for _, handler := range p.Handlers[d.listed:] {
		names, heard := p.performer.Topics(handler, host)
		for _, name := range names {
			d.named[name] = handler
		}
		for _, topic := range heard {
			d.listeners[topic] = append(d.listeners[topic], handler)
		}
		clear(d.fitting)
	}
	d.listed = len(p.Handlers)
	if u, unknown := topic.(*jinja.Unknown); unknown {
		return d.fit(u)
	}
	return d.called(jinja.Draft(topic))
}

// called returns the last handler of a name, and all that listen to it.
func (d *directory) called(topic string) []*playbook.Task {
	if handler := d.named[topic]; handler != nil {
		return append(slices.Clip(d.listeners[topic]), handler)
	}
	return d.listeners[topic]
}

// fit returns the handlers that an unknown text could mean, in no order.
func (d *directory) fit(topic *jinja.Unknown) []*playbook.Task {
	handlers, known := d.fitting[topic.Pattern]
	if known {
		return handlers
	}
	matches := jinja.Matcher(topic)
	for _, text := range slices.AppendSeq(slices.Collect(maps.Keys(d.named)), maps.Keys(d.listeners)) {
		if matches(text) {
			handlers = append(handlers, d.called(text)...)
		}
	}
	d.fitting[topic.Pattern] = handlers
	return handlers
}

// notify records a task's call for handlers. Of two calls, the surer counts.
func (b *batch) notify(m *member, task *playbook.Task, notice perform.Notice) {
	notice.Assumed = notice.Assumed || m.unlisted
	for _, topic := range notice.Topics {
		handlers := b.play.find(topic, m.id)
		if len(handlers) == 0 && jinja.IsKnown(topic) {
			b.play.layout.Notes.Caveat(task.Position, "it notifies a handler that was not found, which ends the run if the task changes anything; it is assumed not to")
		}
		for _, handler := range handlers {
			if m.called == nil {
				m.called = calls{}
			}
			earlier, repeated := m.called[handler]
			if !repeated || earlier.Assumed && !notice.Assumed || notice.Reaches(handler).Weight < earlier.Reaches(handler).Weight {
				m.called[handler] = notice
			}
		}
	}
}

// flush sends the hosts that have been notified through the handlers.
func (b *batch) flush(at spot, members []*member) {
	var handlers *stretch
	for _, m := range members {
		if len(m.called) == 0 || m.attempt.Skipped {
			continue
		}
		if handlers == nil {
			handlers = b.open(at, b.play.Handlers)
			handlers.handlers, handlers.memos = true, b.play.handlerMemos()
		}
		back := m.at
		b.move(m, position{in: &visit{stretch: handlers, back: &back}})
	}
}

// handlerMemos returns those that all the flushes of a play share.
func (p *playing) handlerMemos() []memo {
	p.memos = append(p.memos, make([]memo, len(p.Handlers)-len(p.memos))...)
	return p.memos
}
