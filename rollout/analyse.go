package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// analysis works out what a play can take, from its settings alone.
type analysis struct {
	play      *playbook.Play
	report    *Play
	shrinking bool
	// fatal and lenient are the tasks whose failure does and does not fail the
	// other hosts. Tasks that cannot fail, or ignore it, are in neither.
	fatal, lenient []*playbook.Task
}

func analyse(result *Result, plays []playbook.Play, selector *inventory.Selector) {
	var next *Play // the following play that has something to do
	for i := range slices.Backward(plays) {
		a := analysis{play: &plays[i], report: &result.Plays[i], shrinking: result.options.ShrinkingBatch}
		a.checkHosts(selector, result.options.Limit != "")
		if len(a.report.Hosts) == 0 {
			continue
		}
		a.sortTasks()
		sizes := a.play.Serial.Cut(len(a.report.Hosts))
		a.measure(sizes)
		a.checkPercentage()
		a.checkLastBatch(sizes)
		a.checkUncounted(len(sizes) > 1 || next != nil)
		a.checkLaterPlays(next)
		a.report.settings, a.report.allFatal = a.settings(), a.allFatal()
		if len(a.play.Tasks) > 0 {
			next = a.report
		}
	}
}

func (a *analysis) checkHosts(selector *inventory.Selector, limited bool) {
	switch name, hint := selector.Unknown(a.play.Hosts); {
	case name != "":
		a.warn(NoHosts, "the inventory has no host or group %q%s", name, hint)
	case len(a.report.Hosts) > 0:
	case limited:
		a.warn(NoHosts, "no host within the limit matches %q", strings.Join(a.play.Hosts, ","))
	default:
		a.warn(NoHosts, "no host matches %q", strings.Join(a.play.Hosts, ","))
	}
}

func (a *analysis) warn(kind WarningKind, format string, args ...any) {
	a.report.Warnings = append(a.report.Warnings, Warning{kind, fmt.Sprintf(format, args...)})
}

func (a *analysis) sortTasks() {
	for i := range a.play.Tasks {
		switch task := &a.play.Tasks[i]; {
		case task.Fatal():
			a.fatal = append(a.fatal, task)
		case task.CanFail() && !task.IgnoreErrors:
			a.lenient = append(a.lenient, task)
		}
	}
}

func (a *analysis) allFatal() bool { return len(a.fatal) > 0 && len(a.lenient) == 0 }

func (a *analysis) tolerates(size int) int {
	switch {
	case a.allFatal():
		return 0
	case a.play.MaxFail == nil:
		return size - 1
	}
	return tolerated(size, *a.play.MaxFail, a.shrinking)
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
	reason := failures(count+1, size, a.shrinking).compare(*a.play.MaxFail)
	if count > 0 {
		reason = failures(count, size, a.shrinking).compare(*a.play.MaxFail) + "; " + reason
	}
	return reason
}

func (a *analysis) checkPercentage() {
	if a.play.MaxFail == nil || *a.play.MaxFail <= 0 {
		return
	}
	setting := "max_fail_percentage: " + decimal(*a.play.MaxFail)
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
	if i := slices.IndexFunc(a.play.Tasks, func(t playbook.Task) bool { return t.OneHost() }); a.shrinking && i >= 0 && *a.play.MaxFail < 100 {
		a.warn(ToleratesNone, "%s tolerates no failure before %q, where the batch shrinks to the one host that runs it", setting, a.play.Tasks[i].Name)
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
	percentageGuards := a.play.MaxFail != nil && len(a.lenient) > 0
	if percentageGuards {
		a.warn(UnreachableNotCounted, "unreachable hosts do not count towards max_fail_percentage: all but one host of every batch can be lost, and the run goes on")
	} else if moreFollows && slices.ContainsFunc(a.fatal, func(t *playbook.Task) bool { return t.AnyErrorsFatal }) {
		a.warn(UnreachableNotCounted, "with an unreachable host, any_errors_fatal ends only that host's batch, and the run goes on")
	}
	i := slices.IndexFunc(a.lenient, func(t *playbook.Task) bool { return t.In.Guarded() && !t.In.Rescued() })
	if percentageGuards && i >= 0 {
		a.warn(AlwaysNotCounted, "a failure that is followed by an always, as at %q, does not count towards max_fail_percentage", a.lenient[i].Name)
	}
}

func (a *analysis) checkLaterPlays(next *Play) {
	survivable := slices.ContainsFunc(a.report.Tolerances, func(t Tolerance) bool { return t.Failures > 0 })
	unrescued := slices.ContainsFunc(a.lenient, func(t *playbook.Task) bool { return !t.In.Rescued() })
	if next != nil && survivable && unrescued {
		a.warn(LaterPlaysRun, "a failure removes only its own host: later plays, starting with %q, run on without it; any_errors_fatal would stop them", next.Name)
	}
}

// settings recalls the keywords that shape the play.
func (a *analysis) settings() string {
	var parts []string
	if len(a.play.Serial) > 0 {
		parts = append(parts, "serial: "+a.play.Serial.String())
	}
	if a.play.MaxFail != nil {
		parts = append(parts, "max_fail_percentage: "+decimal(*a.play.MaxFail))
	}
	switch {
	case a.allFatal():
		parts = append(parts, "any failure is fatal")
	case len(a.fatal) == 1:
		parts = append(parts, fmt.Sprintf("a failure at %q is fatal", a.fatal[0].Name))
	case len(a.fatal) > 1:
		parts = append(parts, fmt.Sprintf("a failure at %q or %s is fatal", a.fatal[0].Name, prose.CountOrNo(len(a.fatal)-1, "other task")))
	}
	return strings.Join(parts, "; ")
}
