package rollout

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"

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
