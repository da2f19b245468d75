package whatif

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/model"
)

// Grounds are what the answer to a question rests on.
type Grounds struct {
	// Command is a command line that asks the question again.
	Command string `json:"command,omitempty"`
	// Assumptions are each a clause that can follow "assuming that".
	Assumptions []string `json:"assumptions"`
	// Warnings are the problems of the input.
	Warnings []model.Warning `json:"warnings"`
}

// grounds adds the assumptions of some failures to those of the cluster. Those about
// durations are left out, since no search asks how long anything takes.
func (s *sweeper) grounds(assumptions []model.Assumption, command string) Grounds {
	assumptions = slices.DeleteFunc(live.Merge(assumptions), func(a model.Assumption) bool {
		return a.Kind == model.AssumedDurations && s.Within == 0
	})
	r := s.result(nil, [][]model.Assumption{assumptions})
	return Grounds{Command: command, Assumptions: r.Assumptions, Warnings: r.Warnings}
}

// asking returns the command line that puts a question to the cluster.
func (l *Live) asking(verb string, options SweepOptions, flags ...string) string {
	for _, name := range options.Require {
		flags = append(flags, "--require", name)
	}
	if present := l.cluster().Quorum; present != nil {
		flags = append(flags, "--quorum", strconv.FormatBool(*present))
	}
	return l.commandLine(verb, options.Given, flags...)
}

// commandLine returns one that applies some events to the cluster.
func (l *Live) commandLine(verb string, events []model.Event, flags ...string) string {
	words := l.commandWith(events)
	if len(l.command) == 0 || l.command[0] == "" || l.command[0][0] == '-' && l.command[0] != "-" {
		words = slices.Insert(words, 0, "FILE")
	}
	return flagtext.Quote(slices.Concat([]string{"pacesim", verb}, words, flags)...)
}

// numberFlag returns the words of a flag, unless it is zero.
func numberFlag(name string, number int) []string {
	if number == 0 {
		return nil
	}
	return []string{name, strconv.Itoa(number)}
}

// explaining returns a sweeper whose scenarios have the [Scenario.Losses] of only some
// services. The rest of each verdict is the same, and costs much less.
func (s *sweeper) explaining(wanted func(id string) bool) *sweeper {
	narrowed := *s
	narrowed.explains = wanted
	return &narrowed
}

func nothing(string) bool { return false }

func (s *sweeper) report(done, total int) {
	if s.Progress != nil {
		s.Progress(done, total)
	}
}

// affordableTries returns how many failures take a few seconds in a cluster of this size.
func (s *sweeper) affordableTries() int {
	const work, overhead = 4_000_000, 400
	base := s.base.cluster()
	return max(work/(len(base.Status().Nodes)*len(base.Services().Services)+overhead), 100)
}

// conclude ends the text of an answer with what it rests on, and its verdict.
func (l listing) conclude(assumptions []string, isGood bool, verdict []string) error {
	l.section("Assuming that:", assumptions)
	paint := l.style.Bad
	if isGood {
		paint = l.style.Good
	}
	fmt.Fprintf(l, "\n%s\n", strings.TrimSpace(paint(verdict[0])+" "+l.style.Caution(strings.Join(verdict[1:], " "))))
	return l.Flush()
}

// header returns the first row of a table.
func (l listing) header(titles ...string) (row []string) {
	for _, title := range titles {
		row = append(row, l.style.Bold(title))
	}
	return row
}
