package rollout

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// longestQuietRun is the most uneventful batches in a row that get a line each.
const longestQuietRun = 20

// WriteText writes the report for people. If no fault was given, it adds what
// each play tolerates, and its warnings.
func (r Report) WriteText(w io.Writer) error {
	if r.Result == nil {
		return errNoResult
	}
	p := printer{bufio.NewWriter(w), term.StyleFor(w), r.Result}
	plays := !r.minimal || r.Impact == nil || r.Advice != nil
	if plays {
		for i := range r.Plays {
			p.play(i)
		}
		p.summary()
		p.advice(r.Advice)
	}
	if r.Impact != nil {
		if plays {
			p.line("")
		}
		p.impact(r.Impact)
	}
	return p.out.Flush()
}

type printer struct {
	out   *bufio.Writer
	style term.Style
	*Result
}

func (p printer) line(format string, args ...any) { p.painted(term.Safe, format, args...) }

// painted writes a line through one of the style's methods, which make it safe.
func (p printer) painted(paint func(string) string, format string, args ...any) {
	p.out.WriteString(paint(fmt.Sprintf(format, args...)))
	p.out.WriteByte('\n')
}

func (p printer) play(index int) {
	play := p.Plays[index]
	if p.minimal {
		p.line("Play %d: %s", index+1, play.Name)
	} else {
		p.line("Play %d: %s (%s)", index+1, play.Name, play.Position)
	}
	planned := 0
	for _, tolerance := range play.Tolerances {
		planned += tolerance.Batches
	}
	if planned > 0 {
		p.line("  %s in %s%s", prose.CountOrNo(len(play.Hosts), "host"), prose.CountOrNo(planned, "batch"), prefixed("; ", play.settings))
	}
	p.batches(play.Batches)
	switch started := len(play.Batches); started {
	case planned:
	case 0:
		p.line("  Never starts.")
	default:
		skipped := play.Hosts
		for _, batch := range play.Batches {
			skipped = skipped[len(batch.Hosts):]
		}
		p.line("  %s, never started: %s", batchRange(started+1, planned), hostList(skipped))
	}
	faultless := len(p.options.Fail)+len(p.options.Unreachable) == 0
	if faultless {
		for _, tolerance := range play.Tolerances {
			p.line("  A batch of %d tolerates %s: %s.", tolerance.Size, prose.CountOrNo(tolerance.Failures, "failure"), tolerance.reason)
		}
	}
	for _, warning := range play.Warnings {
		if faultless || warning.Kind == NoHosts {
			p.painted(p.style.Caution, "  Warning: %s.", warning.Message)
		}
	}
	p.line("")
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func batchRange(first, last int) string {
	if first == last {
		return fmt.Sprintf("Batch %d", first)
	}
	return fmt.Sprintf("Batches %d to %d", first, last)
}

func eventful(batch Batch) bool {
	return len(batch.Events) > 0 || slices.ContainsFunc(batch.Hosts, func(h Host) bool { return h.Outcome != Completed })
}

func (p printer) batches(batches []Batch) {
	for i := 0; i < len(batches); {
		if eventful(batches[i]) {
			p.eventfulBatch(i+1, batches[i])
			i++
			continue
		}
		end := i + 1
		for end < len(batches) && !eventful(batches[end]) {
			end++
		}
		perLine := 1
		if end-i > longestQuietRun {
			perLine = end - i
		}
		for quiet := range slices.Chunk(batches[i:end], perLine) {
			p.line("  %s, completed: %s", batchRange(i+1, i+perLine), hostList(hostNames(quiet...)))
			i += perLine
		}
	}
}

func hostNames(batches ...Batch) []string {
	var names []string
	for _, batch := range batches {
		for _, h := range batch.Hosts {
			names = append(names, h.Name)
		}
	}
	return names
}

func (p printer) eventfulBatch(number int, batch Batch) {
	p.line("  Batch %d: %s", number, hostList(hostNames(batch)))
	for _, event := range batch.Events {
		p.line("    %s", event)
	}
	var fates grouping
	for _, h := range batch.Hosts {
		fates.add(h.fate(), h.Name)
	}
	for _, fate := range fates.keys {
		p.line("    - %s: %s", hostList(fates.members[fate]), fate)
	}
}

func (h Host) fate() string {
	switch {
	case h.Outcome == Absent:
		return "dropped out earlier"
	case h.Outcome == Failed || h.Outcome == Unreachable:
		return fmt.Sprintf("%s at %q", h.Outcome, h.Task)
	case h.Outcome == Stopped && h.Task == "":
		return "stopped before any task"
	case h.Outcome == Stopped:
		return fmt.Sprintf("stopped after %q", h.Task)
	case h.Out:
		return string(h.Outcome) + ", but dropped from later plays"
	}
	return string(h.Outcome)
}

func (p printer) summary() {
	if stop := p.Stop; stop != nil {
		p.painted(p.style.Bad, "The run stops after batch %d of play %d: %s.", stop.Batch+1, stop.Play+1, stop.Reason)
	} else {
		p.painted(p.style.Bold, "The run goes on to the end.")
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
		p.line("  No effect: %s does not run %q, or that task cannot fail.", fault.Host, fault.Task)
	}
	p.line("ansible-playbook would exit with status %d.", p.Exit)
	if len(p.Notes) > 0 {
		p.line("")
		p.line("Assumed:")
	}
	for _, note := range p.Notes {
		p.line("  %s", note)
	}
}

func (p printer) advice(advice []Advice) {
	if len(advice) == 0 {
		return
	}
	p.line("")
	p.line("To survive %s in a batch, and no more:", prose.CountOrNo(advice[0].Failures, "failure"))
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
