package rollout

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// narration is the account of a batch, written as it runs.
type narration struct {
	events []string
	// told is the last share of failures in the account.
	told fraction
}

func (n *narration) tell(format string, args ...any) {
	n.events = append(n.events, fmt.Sprintf(format, args...))
}

func (b *batch) tellTrouble(m *member, s *step, rules perform.Rules) {
	what, why := "fails", ""
	if m.met == perform.Unreachable {
		what = "is unreachable"
	} else if m.attempt.Failure != "" {
		why = fmt.Sprintf(" (%s: %s)", s.task.Position, m.attempt.Failure)
	}
	b.tell("%s %s at %q%s%s", m.name, what, s.name.Text, why, b.consequence(m, s, rules))
}

func (b *batch) consequence(m *member, s *step, rules perform.Rules) string {
	uncounted := ""
	if b.play.maxFail != nil && !s.rules.Fatal {
		uncounted = ", which max_fail_percentage does not count"
	}
	switch {
	case m.met == perform.Unreachable && rules.IgnoreUnreachable:
		return " and carries on (ignore_unreachable)"
	case m.met == perform.Unreachable:
		return uncounted
	case rules.IgnoreErrors:
		return " and carries on (ignore_errors)"
	case !m.waiting():
		return ""
	case m.at.Part == playbook.Rescue:
		return " and goes to the rescue" + uncounted
	case m.ahead.spot().task().Kind == playbook.Flush:
		return " and goes to its handlers (force_handlers)" + uncounted
	}
	return " and goes to the always" + uncounted
}

func (b *batch) tellFatal(s *step) {
	switch {
	case len(b.members) == 1:
	case s.rules.OneHost:
		b.tell("the task runs once for the whole batch, so the other hosts fail with it")
	default:
		b.tell("any_errors_fatal fails the other hosts of the batch")
	}
}

// tellShare gives the arithmetic of max_fail_percentage whenever it is news.
func (b *batch) tellShare(share fraction, trips bool, s *step) {
	if b.tripped || !trips && len(s.troubled) == 0 && (share.part == 0 || share == b.told) {
		return
	}
	b.told = share
	sum := share.compare(*b.play.maxFail)
	switch {
	case s.task.Kind == playbook.Flush && b.play.options.ShrinkingBatch:
		sum = "the hidden step that ends the section has one result: " + sum
	case share.of != len(b.members):
		sum = fmt.Sprintf("at %q the batch has shrunk to %d: %s", s.name.Text, share.of, sum)
	}
	if trips {
		b.tell("%s: the batch is aborted", sum)
	} else {
		b.tell("%s: continues", sum)
	}
}

// tellEnd explains an abort that misses, given how many hosts dropped out.
func (b *batch) tellEnd(dropped int) {
	size := len(b.members)
	if dropped == size || !b.swept && !b.tripped && dropped < size {
		return
	}
	why := "a rescued host is not counted"
	switch {
	case dropped > size:
		why = "an unreachable host is counted twice"
	case slices.ContainsFunc(b.members, func(m member) bool { return m.absent }):
		why = "a host that dropped out earlier is not counted"
	}
	b.tell("the run does not stop at once: that takes exactly %d hosts dropping out, and Ansible counts %d, because %s", size, dropped, why)
}

func stopReason(size int, tripped, swept bool) string {
	switch {
	case tripped:
		return "max_fail_percentage is exceeded"
	case size == 1:
		return "the only host of the batch has dropped out"
	case swept:
		return "a fatal error has failed the batch"
	}
	return fmt.Sprintf("all %d hosts of the batch have dropped out", size)
}
