package rollout

import (
	"fmt"
	"slices"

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

func (b *batch) tellTrouble(troubled []*member, task *playbook.Task) {
	for _, m := range troubled {
		what := "fails"
		if m.met == noAnswer {
			what = "is unreachable"
		}
		b.tell("%s %s at %q%s", m.name, what, task.Name, b.consequence(m, task))
	}
}

func (b *batch) consequence(m *member, task *playbook.Task) string {
	uncounted := ""
	if b.play.MaxFail != nil && !task.Fatal() {
		uncounted = ", which max_fail_percentage does not count"
	}
	switch {
	case m.met == noAnswer && task.IgnoreUnreachable:
		return " and carries on (ignore_unreachable)"
	case m.met == noAnswer:
		return uncounted
	case task.IgnoreErrors:
		return " and carries on (ignore_errors)"
	case m.tallied && !b.waiting(m):
		return ""
	case m.at.Part == playbook.Rescue:
		return " and goes to the rescue" + uncounted
	}
	return " and goes to the always" + uncounted
}

func (b *batch) tellFatal(task *playbook.Task) {
	switch {
	case len(b.members) == 1:
	case task.OneHost():
		b.tell("the task runs once for the whole batch, so the other hosts fail with it")
	default:
		b.tell("any_errors_fatal fails the other hosts of the batch")
	}
}

// tellShare gives the arithmetic of max_fail_percentage whenever it is news.
func (b *batch) tellShare(share fraction, trips, trouble bool, task *playbook.Task) {
	if b.tripped || !trips && !trouble && (share.part == 0 || share == b.told) {
		return
	}
	b.told = share
	sum := share.compare(*b.play.MaxFail)
	if share.of != len(b.members) {
		sum = fmt.Sprintf("at %q the batch has shrunk to %d: %s", task.Name, share.of, sum)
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
