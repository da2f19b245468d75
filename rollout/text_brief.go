package rollout

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/text/prose"
)

// mostRolling is how many uneventful plays with several batches get lines of their own.
const mostRolling = 8

// briefPlays sums up a playbook that is too long for a screen. It shows the plays in
// which something happens or that roll, and counts the rest.
func (p printer) briefPlays() {
	var rest grouping
	rolling := 0
	for i, play := range p.Plays {
		number := strconv.Itoa(i + 1)
		switch {
		case p.afterStop(i):
			rest.add("Never started", number)
		case play.Unknown:
			rest.add("Not predicted", number)
		case len(play.Hosts) == 0:
			rest.add("With no hosts", number)
		case slices.ContainsFunc(play.Batches, happens):
			p.briefPlay(i)
		case play.planned() == 1:
			rest.add("In one batch", number)
		case rolling == mostRolling:
			rest.add("Also in several batches", number)
		default:
			rolling++
			p.briefPlay(i)
		}
	}
	for _, fate := range rest.keys {
		numbers := rest.members[fate]
		p.line("%s: %s %s", fate, prose.Plural(len(numbers), "play"), prose.Some(numbers, mostNamed))
	}
	p.briefWarnings()
	p.line("See --full for every play.")
	p.line("")
}

// happens reports whether a batch has news, which hosts that dropped out earlier are not.
func happens(batch Batch) bool {
	return slices.ContainsFunc(batch.Hosts, func(h Host) bool { return h.Outcome != Completed && h.Outcome != Absent }) || len(batch.Events) > 0
}

func (p printer) briefPlay(index int) {
	play := p.Plays[index]
	p.line("%s", p.title(index))
	if !slices.ContainsFunc(play.Batches, happens) {
		tolerance := slices.MinFunc(play.Tolerances, func(a, b Tolerance) int { return a.Failures - b.Failures })
		p.line("  %s; a batch of %d tolerates %s", play.shape(), tolerance.Size, prose.CountOrNo(tolerance.Failures, "failure"))
		return
	}
	p.line("  %s", play.shape())
	p.batches(play.Batches, 1)
	p.unstarted(index)
}

// briefWarnings gives each warning once: the slips first, and the traps only of plays
// that roll.
func (p printer) briefWarnings() {
	var slips, traps grouping
	for i, play := range p.Plays {
		for _, warning := range play.Warnings {
			switch {
			case warning.Kind == NoHosts && play.planned() > 0:
			case warning.Kind == NoHosts && !play.rolls:
			case warning.Kind.IsSlip():
				slips.add(warning.Message, strconv.Itoa(i+1))
			case p.faultless() && play.planned() > 1 && warning.Kind != LaterPlaysRun:
				traps.add(warning.Message, strconv.Itoa(i+1))
			}
		}
	}
	var lines []string
	for _, group := range []grouping{slips, traps} {
		for _, message := range group.keys {
			numbers := group.members[message]
			lines = append(lines, fmt.Sprintf("In %s %s, %s.", prose.Plural(len(numbers), "play"), prose.Some(numbers, mostListed), message))
		}
	}
	if len(lines) > 0 {
		p.painted(p.style.Caution, "Warnings:")
		p.list(p.style.Caution, lines)
	}
}
