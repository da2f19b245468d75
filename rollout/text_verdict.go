package rollout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

func (p printer) summary() {
	p.gaps()
	switch stop := p.Stop; {
	case stop != nil:
		p.painted(p.style.Bad, "The run stops after batch %d of play %d: %s.", stop.Batch+1, stop.Play+1, stop.Reason)
	case len(p.NotPredicted) == 0 && len(p.Batches) == 0:
		p.painted(p.style.Caution, "No play has any host, so nothing is run.")
	case len(p.NotPredicted) == 0:
		p.painted(p.style.Bold, "The run goes on to the end.")
	default:
		p.line("Nothing in the rest stops the run.")
	}
	for _, group := range []struct {
		label string
		hosts []string
	}{{"Failed", p.Failed}, {"Unreachable", p.Unreachable}, {"Half upgraded", p.HalfDone}, {"Untouched", p.Untouched}} {
		if len(group.hosts) > 0 {
			p.line("  %s (%d): %s", group.label, len(group.hosts), hostList(group.hosts))
		}
	}
	for _, fault := range p.Missed {
		if len(p.NotPredicted) > 0 {
			p.line("  Not met: %s does not fail at %q in what is predicted.", fault.Host, fault.Task)
		} else {
			p.line("  No effect: %s does not run %q, or that task cannot fail.", fault.Host, fault.Task)
		}
	}
	if len(p.NotPredicted) == 0 {
		p.line("ansible-playbook would exit with status %d.", p.Exit)
	}
}

func (p printer) gaps() {
	if len(p.NotPredicted) == 0 {
		return
	}
	// Many plays may wait for the same thing.
	var plays grouping
	var numbers []string
	for _, gap := range p.NotPredicted {
		plays.add(fmt.Sprintf("%s; %s.", gap.Reason, gap.Remedy), gap.Position.String())
		numbers = append(numbers, strconv.Itoa(gap.Play+1))
	}
	numbers = prose.Distinct(numbers)
	p.painted(p.style.Bad, "There is no verdict: %s %s %s not predicted.",
		prose.Plural(len(numbers), "play"), prose.Some(numbers, mostNamed), prose.Agree(len(numbers), "is", "are"))
	lines := make([]string, len(plays.keys))
	for i, text := range plays.keys {
		lines[i] = plays.members[text][0] + ": " + text
	}
	p.list(p.style.Caution, lines)
}

// assumptions lists the caveats, and the other notes if there are few.
func (p printer) assumptions() {
	if len(p.Caveats) > 0 {
		p.line("")
		p.painted(p.style.Caution, "These assumptions could change that:")
		p.list(term.Safe, p.Caveats)
	}
	isCaveat := make(map[string]bool, len(p.Caveats))
	for _, caveat := range p.Caveats {
		isCaveat[caveat] = true
	}
	others := slices.DeleteFunc(slices.Clone(p.Notes), func(note string) bool { return isCaveat[note] })
	switch {
	case len(others) == 0:
	case p.full || len(others) <= mostListed:
		p.line("")
		p.line("Assumed:")
		p.list(term.Safe, others)
	default:
		p.line("")
		p.line("%s, mostly about single tasks: see --full.", prose.Count(len(others), "lesser assumption"))
	}
}

func (p printer) advice(advice []Advice) {
	if len(advice) == 0 {
		return
	}
	p.line("")
	p.line("To survive %s in a batch, and no more:", prose.CountOrNo(advice[0].Failures, "failure"))
	// Of many plays, those that roll are the ones to set a percentage for.
	rolling := slices.DeleteFunc(slices.Clone(advice), func(a Advice) bool { return p.Plays[a.Play].planned() == 1 })
	if !p.full && len(advice) > 2*mostListed && len(rolling) > 0 {
		advice = rolling
	}
	for _, a := range advice {
		var answer string
		switch {
		case a.Percentage != nil:
			answer = "max_fail_percentage: " + decimal(*a.Percentage) + p.elsewhere(a)
		case p.Plays[a.Play].allFatal:
			answer = "impossible, as every task is fatal"
		default:
			answer = "impossible, as the run stops when every host of a batch fails"
		}
		p.line("  Play %d, a batch of %d: %s", a.Play+1, a.Size, answer)
	}
}

// elsewhere tells where the advice gives another result in its play, which has
// one percentage for all its batches.
func (p printer) elsewhere(a Advice) string {
	var effects []string
	for _, other := range p.Plays[a.Play].Tolerances {
		if count := tolerated(other.Size, *a.Percentage, p.options.ShrinkingBatch); count != a.Failures {
			effects = append(effects, fmt.Sprintf("%s in a batch of %d", prose.CountOrNo(count, "failure"), other.Size))
		}
	}
	return prefixed(", which allows ", strings.Join(effects, " and "))
}
