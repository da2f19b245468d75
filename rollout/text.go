package rollout

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// longestQuietRun is the most uneventful batches in a row that get a line each.
const longestQuietRun = 20

// mostEvents is how many of a batch's are told, besides the last.
const mostEvents = 8

// screen is the most lines that the plays may take before they are summed up, and
// mostListed the most gaps, warnings or assumptions that are then listed.
const screen, mostListed = 40, 5

// WriteText writes the report for people. If no fault was given, it adds what each play
// tolerates, and its warnings. Unless [Report.Full] is set, it sums up a long playbook.
func (r Report) WriteText(w io.Writer) error {
	if r.Result == nil {
		return errNoResult
	}
	r = r.revised()
	p := printer{out: bufio.NewWriter(w), style: term.StyleFor(w), Result: r.Result, full: r.Full}
	plays := !r.isMinimal() || r.Impact == nil || r.Advice != nil
	if plays {
		p.plays()
		p.summary()
		p.assumptions()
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
	full bool
}

func (p printer) line(format string, args ...any) { p.painted(term.Safe, format, args...) }

// painted writes a line through one of the style's methods, which make it safe.
func (p printer) painted(paint func(string) string, format string, args ...any) {
	p.out.WriteString(paint(fmt.Sprintf(format, args...)))
	p.out.WriteByte('\n')
}

// list writes the first few of some lines, unless the report is full.
func (p printer) list(paint func(string) string, lines []string) {
	shown := len(lines)
	if !p.full && shown > mostListed+1 {
		shown = mostListed
	}
	for _, line := range lines[:shown] {
		p.painted(paint, "  %s", line)
	}
	if shown < len(lines) {
		p.line("  %d more: see --full.", len(lines)-shown)
	}
}

func (p printer) plays() {
	if p.Config != "" {
		p.line("Settings: %s", p.Config)
		p.line("")
	}
	var whole bytes.Buffer
	trial := p
	trial.out = bufio.NewWriter(&whole)
	for i := range p.Plays {
		trial.play(i)
	}
	_ = trial.out.Flush() // A buffer takes everything.
	if p.full || bytes.Count(whole.Bytes(), []byte("\n")) <= screen || len(p.Plays) == 1 {
		p.out.Write(whole.Bytes())
	} else {
		p.briefPlays()
	}
}

func (p printer) title(index int) string {
	play := p.Plays[index]
	if p.isMinimal() {
		return fmt.Sprintf("Play %d: %s", index+1, play.Name)
	}
	return fmt.Sprintf("Play %d: %s (%s)", index+1, play.Name, play.Position)
}

// planned returns how many batches the play's hosts are cut into.
func (p Play) planned() (batches int) {
	for _, tolerance := range p.Tolerances {
		batches += tolerance.Batches
	}
	return batches
}

func (p Play) shape() string {
	return fmt.Sprintf("%s in %s%s", prose.CountOrNo(len(p.Hosts), "host"), prose.CountOrNo(p.planned(), "batch"), prefixed("; ", p.settings))
}

func (p printer) faultless() bool { return !p.options.hasFaults() }

func (p printer) play(index int) {
	play := p.Plays[index]
	p.line("%s", p.title(index))
	if play.planned() > 0 {
		p.line("  %s", play.shape())
	}
	p.batches(play.Batches, longestQuietRun)
	p.unstarted(index)
	if p.faultless() {
		for _, tolerance := range play.Tolerances {
			p.line("  A batch of %d tolerates %s: %s.", tolerance.Size, prose.CountOrNo(tolerance.Failures, "failure"), tolerance.reason)
		}
	}
	for _, warning := range play.Warnings {
		if p.faultless() || warning.Kind.IsSlip() {
			p.painted(p.style.Caution, "  Warning: %s.", warning.Message)
		}
	}
	p.line("")
}

func (p printer) afterStop(index int) bool { return p.Stop != nil && index > p.Stop.Play }

// unstarted tells of the batches that do not start.
func (p printer) unstarted(index int) {
	play := p.Plays[index]
	switch started := len(play.Batches); {
	case p.afterStop(index):
		p.line("  Never starts.")
	case play.Unknown:
		p.painted(p.style.Caution, "  Not predicted.")
	case started < play.planned():
		skipped := play.Hosts
		for _, batch := range play.Batches {
			skipped = skipped[len(batch.Hosts):]
		}
		p.line("  %s, never started: %s", batchRange(started+1, play.planned()), hostList(skipped))
	}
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

// batches gives a line to each, but only one to more than longest quiet ones in a row.
func (p printer) batches(batches []Batch, longest int) {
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
		if end-i > longest {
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
	for i, event := range batch.Events {
		// When many hosts fail alike, the first few and the outcome are enough.
		switch left := len(batch.Events) - 1 - mostEvents; {
		case p.full || left < 2 || i < mostEvents || i == len(batch.Events)-1:
			p.line("    %s", event)
		case i == mostEvents:
			p.line("    %d more: see --full.", left)
		}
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
