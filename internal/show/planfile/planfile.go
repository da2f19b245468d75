// Package planfile writes what a cluster does as a plan, and compares plans.
//
// Users store plans, and expect them to match in every later release. So a plan
// holds decisions only, in words of its own: no reasons, no instance numbers, and
// nothing in the order of the configuration. Any change to the text needs a new
// version, and the old text must still be written for files of the old version.
package planfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/live"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/internal/text/textdiff"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

const (
	heading = "pacesim plan "
	version = 1
)

// Plan is the text of a plan so far.
type Plan struct {
	text  strings.Builder
	steps int
}

// Add appends a step. Its name becomes a comment.
func (p *Plan) Add(name string, s *whatif.Settlement) {
	// A plan begins with the status as it was read, and so has what that was about to do.
	run := live.RunOf(s)
	before, transitions := run.Start.Services(), run.Steps
	if run.Prelude != nil {
		before, transitions = run.Prelude.Start.Services(), slices.Concat(run.Prelude.Steps, run.Steps)
	}
	p.steps++
	if p.steps == 1 {
		p.line(heading + strconv.Itoa(version))
		p.line("")
		p.section("before", "", states(before, nil))
	}
	p.line("")
	if name != "" {
		p.line("# " + name)
	}
	p.line("step " + strconv.Itoa(p.steps))
	if !s.Settled {
		// How far such a cluster is followed is no part of the format.
		p.line("  never settles")
		return
	}
	for _, transition := range transitions {
		p.section("transition", "  ", append(fencings(transition), changes(transition.Changes, false)...))
	}
	p.section("blocked", "  ", changes(s.Blocked, true))
	p.section("after", "  ", states(run.Next.Services(), before))
}

// String returns the text to store.
func (p *Plan) String() string { return p.text.String() }

func (p *Plan) line(text string) { p.text.WriteString(term.Safe(text) + "\n") }

func (p *Plan) section(title, indent string, lines []string) {
	if len(lines) > 0 {
		p.line(indent + title)
	}
	for _, line := range lines {
		p.line(indent + "  " + line)
	}
}

// states describes the services or, given an earlier map, those that differ from it.
func states(now, earlier *services.Map) (lines []string) {
	byID := func(a, b *services.Service) int { return services.CompareIDs(a.ID, b.ID) }
	for _, s := range slices.SortedFunc(slices.Values(now.Services), byID) {
		if earlier == nil || earlier.Service(s.ID).String() != s.String() {
			lines = append(lines, s.ID+": "+s.String())
		}
	}
	return lines
}

func fencings(transition *pengine.Result) (lines []string) {
	for _, f := range transition.Fencings {
		lines = append(lines, "fence "+f.Node+": "+string(f.Action))
	}
	return services.Sorted(lines)
}

// changes describes those that are blocked, or those that are not, by resource.
func changes(all []pengine.Change, blocked bool) []string {
	type line struct{ resource, text string }
	var lines []line
	for _, c := range all {
		if c.Blocked != blocked {
			continue
		}
		places := slices.Compact([]string{place(c.From, c.Role), place(c.To, c.NextRole)})
		places = slices.DeleteFunc(places, func(p string) bool { return p == "" })
		id := value.BaseName(c.Resource)
		lines = append(lines, line{id, strings.ToLower(string(c.Verb)) + " " + id + ": " + strings.Join(places, " -> ")})
	}
	slices.SortFunc(lines, func(a, b line) int {
		return cmp.Or(services.CompareIDs(a.resource, b.resource), services.CompareIDs(a.text, b.text))
	})
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return texts
}

func place(node string, role model.Role) string {
	if node != "" && role == model.Promoted {
		return node + " (promoted)"
	}
	return node
}

// Diff returns the lines in which a stored plan differs from p, or nothing.
// Comments, blank lines and the amount of white space make no difference.
func (p *Plan) Diff(stored string) (string, error) {
	want := significant(stored)
	if len(want) == 0 || !strings.HasPrefix(want[0], heading) {
		return "", errors.New(`not a plan: it does not start with "` + heading + `1"`)
	}
	if n, err := strconv.Atoi(want[0][len(heading):]); err == nil && n > version {
		return "", fmt.Errorf("version %d needs a newer release of pacesim: this one reads up to %d", n, version)
	}
	if slices.Equal(want, significant(p.String())) {
		return "", nil
	}
	return textdiff.Unified(stored, p.String()), nil
}

func significant(text string) (lines []string) {
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}
