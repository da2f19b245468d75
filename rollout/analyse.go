package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// analysis works out what a play can take, from its settings and tasks alone.
type analysis struct {
	*playing
	shrinking bool
	// fatal and lenient are the tasks whose failure does and does not fail the
	// other hosts. Tasks that cannot fail, or ignore it, are in neither.
	fatal, lenient []exposure
}

// analyse adds tolerances and warnings to the reports of plays.
func analyse(plays []*playing) {
	var next *Play // the following play that has something to do
	for _, play := range slices.Backward(plays) {
		if len(play.report.Hosts) == 0 {
			continue
		}
		a := analysis{playing: play, shrinking: play.options.ShrinkingBatch}
		a.sortTasks()
		sizes := a.sizes.Cut(len(a.report.Hosts))
		a.measure(sizes)
		a.checkPercentage()
		a.checkLastBatch(sizes)
		a.checkUncounted(len(sizes) > 1 || next != nil)
		a.checkLaterPlays(next)
		a.checkTemplates()
		a.report.settings, a.report.allFatal = a.describe(), a.allFatal()
		if a.hasTasks() {
			next = &a.report
		}
	}
}

// sortTasks takes the tasks that have run, and those of the play's own that no host
// has come to.
func (a *analysis) sortTasks() {
	for _, task := range a.Tasks {
		if _, reached := a.reached[task]; !reached {
			attempt := perform.Attempt{Turn: perform.Turn{Task: task, Host: vars.NoHost}}
			a.exposed = append(a.exposed, exposure{task, secret.Text(task.Name), a.rules(&attempt), task.In.Shelter(playbook.Shelter{})})
		}
	}
	for _, e := range a.exposed {
		switch {
		case e.task.IsHidden() || e.task.IsInclude():
		case e.Fatal:
			a.fatal = append(a.fatal, e)
		case !e.IgnoreErrors:
			a.lenient = append(a.lenient, e)
		}
	}
}

// checkTemplates warns of the first of each keyword that Ansible reads before it is
// rendered.
func (a *analysis) checkTemplates() {
	if i := slices.IndexFunc(a.fatal, func(e exposure) bool { return perform.IsRawTemplate(e.task.AnyErrorsFatal) }); i >= 0 {
		a.warn(RawTemplate, "any_errors_fatal at %s is a template on a task or a block, and so is true whatever it comes to", a.fatal[i].task.AnyErrorsFatal.Position)
	}
	i := slices.IndexFunc(a.exposed, func(e exposure) bool {
		return (e.AnyErrorsFatal || e.OneHost) && perform.IsRawTemplate(e.task.IgnoreErrors)
	})
	if i >= 0 {
		a.warn(RawTemplate, "ignore_errors at %s is a template on a task or a block, and so keeps a failure from being fatal whatever it comes to", a.exposed[i].task.IgnoreErrors.Position)
	}
}

func (a *analysis) allFatal() bool { return len(a.fatal) > 0 && len(a.lenient) == 0 }

func (a *analysis) tolerates(size int) int {
	switch {
	case a.allFatal():
		return 0
	case a.maxFail == nil:
		return size - 1
	}
	return tolerated(size, *a.maxFail, a.shrinking)
}

func (a *analysis) measure(sizes []int) {
	for _, size := range sizes {
		i := slices.IndexFunc(a.report.Tolerances, func(t Tolerance) bool { return t.Size == size })
		if i < 0 {
			i = len(a.report.Tolerances)
			a.report.Tolerances = append(a.report.Tolerances, Tolerance{Size: size, Failures: a.tolerates(size), reason: a.reason(size)})
		}
		a.report.Tolerances[i].Batches++
	}
}

// reason tells why a batch tolerates what it does.
func (a *analysis) reason(size int) string {
	count := a.tolerates(size)
	switch {
	case a.allFatal():
		return "every task is fatal"
	case count == size-1:
		return "the run stops when every host of a batch fails"
	}
	reason := failures(count+1, size, a.shrinking).compare(*a.maxFail)
	if count > 0 {
		reason = failures(count, size, a.shrinking).compare(*a.maxFail) + "; " + reason
	}
	if a.shrinking {
		return "at the hidden step that ends a section, " + reason
	}
	return reason
}

func (a *analysis) checkPercentage() {
	if a.maxFail == nil || *a.maxFail <= 0 {
		return
	}
	setting := "max_fail_percentage: " + decimal(*a.maxFail)
	if a.allFatal() {
		a.warn(ToleratesNone, "%s tolerates no failure, because every task is fatal", setting)
		return
	}
	for _, t := range a.report.Tolerances {
		if t.Failures > 0 {
			continue
		}
		// Beside larger batches, a batch of 1 is a canary or a remainder.
		if percentage, ok := percentageFor(1, t.Size, a.shrinking); ok {
			a.warn(ToleratesNone, "%s tolerates no failure in a batch of %d; it takes %s to survive one", setting, t.Size, decimal(percentage))
		} else if len(a.report.Tolerances) == 1 {
			a.warn(ToleratesNone, "%s tolerates no failure in a batch of 1, nor does any other value", setting)
		}
	}
}

func (a *analysis) checkLastBatch(sizes []int) {
	if len(sizes) < 2 {
		return
	}
	before, last := sizes[len(sizes)-2], sizes[len(sizes)-1]
	if a.tolerates(last) < a.tolerates(before) {
		a.warn(ShortLastBatch, "the last batch is short, with %s instead of %d: it tolerates %s instead of %d",
			prose.CountOrNo(last, "host"), before, prose.CountOrNo(a.tolerates(last), "failure"), a.tolerates(before))
	}
}

// checkUncounted looks for trouble that slips past the play's guards.
func (a *analysis) checkUncounted(moreFollows bool) {
	if !slices.ContainsFunc(a.report.Tolerances, func(t Tolerance) bool { return t.Size > 1 }) {
		return
	}
	percentageGuards := a.maxFail != nil && len(a.lenient) > 0
	if percentageGuards {
		a.warn(UnreachableNotCounted, "unreachable hosts do not count towards max_fail_percentage: all but one host of every batch can be lost, and the run goes on")
	} else if moreFollows && slices.ContainsFunc(a.fatal, func(e exposure) bool { return e.AnyErrorsFatal }) {
		a.warn(UnreachableNotCounted, "with an unreachable host, any_errors_fatal ends only that host's batch, and the run goes on")
	}
	i := slices.IndexFunc(a.lenient, func(e exposure) bool { return e.Guarded && !e.Rescued })
	if percentageGuards && i >= 0 {
		a.warn(AlwaysNotCounted, "a failure that is followed by an always, as at %q, does not count towards max_fail_percentage", a.lenient[i].name)
	}
}

func (a *analysis) checkLaterPlays(next *Play) {
	survivable := slices.ContainsFunc(a.report.Tolerances, func(t Tolerance) bool { return t.Failures > 0 })
	unrescued := slices.ContainsFunc(a.lenient, func(e exposure) bool { return !e.Rescued })
	if next != nil && survivable && unrescued {
		a.warn(LaterPlaysRun, "a failure removes only its own host: later plays, starting with %q, run on without it; any_errors_fatal would stop them", next.Name)
	}
}

// describe recalls the keywords that shape the play.
func (a *analysis) describe() string {
	var parts []string
	if len(a.sizes) > 0 {
		parts = append(parts, "serial: "+a.sizes.String())
	}
	if a.maxFail != nil {
		parts = append(parts, "max_fail_percentage: "+decimal(*a.maxFail))
	}
	switch {
	case a.allFatal():
		parts = append(parts, "any failure is fatal")
	case len(a.fatal) == 1:
		parts = append(parts, fmt.Sprintf("a failure at %q is fatal", a.fatal[0].name))
	case len(a.fatal) > 1:
		parts = append(parts, fmt.Sprintf("a failure at %q or %s is fatal", a.fatal[0].name, prose.CountOrNo(len(a.fatal)-1, "other task")))
	}
	return strings.Join(parts, "; ")
}
