package status

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// codeNames has what the releases call each exit code, in lower case and the plainest first.
var codeNames = map[model.ExitCode][]string{
	model.ExitOK:               {"ok"},
	model.ExitError:            {"error"},
	model.ExitInvalidParameter: {"invalid parameter"},
	model.ExitUnimplemented:    {"unimplemented", "unimplemented feature"},
	model.ExitNoPermission:     {"insufficient privileges"},
	model.ExitNotInstalled:     {"not installed"},
	model.ExitNotConfigured:    {"not configured"},
	model.ExitNotRunning:       {"not running"},
	model.ExitPromoted:         {"promoted", "master"},
	model.ExitFailedPromoted:   {"failed in promoted role", "promoted (failed)", "master (failed)"},
	model.ExitDegraded:         {"service is active but might fail soon", "ocf_degraded"},
	model.ExitDegradedPromoted: {"service is promoted but might fail soon", "ocf_degraded_promoted", "ocf_degraded_master"},
}

// exitCode returns the code that any release calls by a name. What is not known is
// a plain error.
func exitCode(name string) model.ExitCode {
	for code, names := range codeNames {
		if slices.Contains(names, strings.ToLower(name)) {
			return code
		}
	}
	return model.ExitError
}

func codeName(code model.ExitCode) string {
	if names, isKnown := codeNames[code]; isKnown {
		return names[0]
	}
	return "exit code " + strconv.Itoa(int(code))
}

// execStatus is like exitCode, for whether the agent could be run at all.
func execStatus(name string) model.ExecStatus {
	switch strings.ToLower(name) {
	case "", "complete", "done":
		return model.ExecDone
	case "timed out":
		return model.ExecTimedOut
	case "not supported", "unsupported":
		return model.ExecUnsupported
	case "hard error":
		return model.ExecHardError
	case "fatal error":
		return model.ExecFatalError
	case "not installed":
		return model.ExecNotInstalled
	case "no executor connection", "internal communication failure":
		return model.ExecNotConnected
	case "cannot execute now":
		return model.ExecInvalid
	case "no fence device":
		return model.ExecNoFenceDevice
	case "cib secrets unavailable":
		return model.ExecNoSecrets
	}
	return model.ExecError
}

// codeNumber reads a numeric exit code. Pacemaker 1.0 gave a time-out a negative one.
func codeNumber(text string) model.ExitCode {
	code, err := strconv.ParseUint(text, 10, 8)
	if err != nil {
		return model.ExitError
	}
	return model.ExitCode(code)
}

// pendingOperation returns the operation that a word such as "Starting" shows, with
// the role that the resource has until it ends.
func pendingOperation(word string) (model.Action, model.Role) {
	switch word {
	case "Starting":
		return model.Start, model.Started
	case "Stopping":
		return model.Stop, model.Started
	case "Promoting":
		return model.Promote, model.Unpromoted
	case "Demoting":
		return model.Demote, model.Promoted
	case "Migrating":
		return model.MigrateTo, model.Started
	case "Monitoring":
		return model.Monitor, ""
	}
	return "", ""
}

// agentNamed reads "class:provider:type", which releases before 2.1 wrote with two
// colons after the class.
func agentNamed(name string) model.Agent {
	class, rest, _ := strings.Cut(name, ":")
	rest = strings.TrimPrefix(rest, ":")
	provider, kind, hasProvider := strings.Cut(rest, ":")
	if !hasProvider || class != "ocf" {
		return model.Agent{Class: class, Type: rest}
	}
	return model.OCF(provider, kind)
}

// readableInterval reads an interval such as "10s", "1m30s" or "1d".
func readableInterval(text string) model.Millis {
	var total time.Duration
	if before, rest, hasDays := strings.Cut(text, "d"); hasDays {
		days, _ := strconv.ParseUint(before, 10, 8) // zero if it is garbled
		total, text = time.Duration(days)*24*time.Hour, rest
	}
	rest, _ := time.ParseDuration(text) // likewise
	return model.Millis(max(total+rest, 0).Milliseconds())
}

// clockTime matches a time as C's library writes it.
const clockTime = `[A-Z][a-z]{2} [A-Z][a-z]{2} \d{1,2} \d\d:\d\d:\d\d \d{4}`

var timeForms = pasted.NewPattern(`(` + clockTime + `)|(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|[-+]\d\d:\d\d)?`)

// timeIn returns the first time in text, or zero. If that has a zone, the report
// takes it for all its times.
func (r *Report) timeIn(text string) time.Time {
	m := timeForms.Find(strings.Join(strings.Fields(text), " "))
	if m == nil {
		return time.Time{}
	}
	if zoned, err := time.Parse("Z07:00", m[3]); err == nil {
		_, seconds := zoned.Zone()
		r.Zone = new(time.Duration(seconds) * time.Second)
	}
	layout, written := "Mon Jan 2 15:04:05 2006", m[1]
	if written == "" {
		layout, written = time.DateTime, m[2]
	}
	at, _ := time.Parse(layout, written) // zero if the names are of another language
	return at
}
