package status

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// detail matches one of the pairs that follow a failure up to Pacemaker 2.1.1, and has
// a group for its name and one for its value. A reason may have quotes of its own.
const detail = `([a-z-]+)=('.*?'\B|` + clockTime + `|(?:Timed|Not|NOT|Hard|Fatal) \w+|[^\s,()']*)`

var failureForms = []form{
	{
		pattern: pasted.NewPattern(`^(\S+_\d+) on (` + name + `) '[^']*' \((-?\d+)\)(?::((?: ?,? ?` + detail + `)*),?)?`),
		read:    (*Text).readKeyedFailure, loose: true,
	},
	{
		// Up to 1.1.10, the node and the code were among the pairs.
		pattern: pasted.NewPattern(`^(\S+_\d+) \(node=([^\s,]+), call=-?\d+, rc=(-?\d+)((?: ?,? ?` + detail + `)*) ?\)` +
			`(?:: (?:unknown (?:exec )?error|not \w+|invalid parameter|insufficient privileges|unimplemented feature|master(?: \(failed\))?|ok))?`),
		read: (*Text).readKeyedFailure, loose: true,
	},
	{
		pattern: pasted.NewPattern(`^(\S+) (?:(\S+)-interval )?([a-z_-]+) on (` + name + `) (?:returned '([^']*)'(?: \((.*)\))?|could not be executed \(([^:()]*)(?:: (.*))?\))` +
			`(?: because '(.*)')?(?: at (` + clockTime + `))?(?: after [\d.dhms]+)?`),
		read: (*Text).readWordedFailure, loose: true,
	},
}

var details = pasted.NewPattern(detail)

// readKeyedFailure reads "db_start_0 on n1 'error' (1): call=5, status=complete".
func (t *Text) readKeyedFailure(m []string) bool {
	failure := Failure{Line: t.line, Node: m[2], Code: codeNumber(m[3])}
	var valid bool
	failure.Resource, failure.Operation, failure.Interval, valid = value.SplitOperationKey(m[1])
	if !valid {
		return false
	}
	for _, pair := range details.FindAll(m[4]) {
		switch text := strings.TrimSuffix(strings.TrimPrefix(pair[2], "'"), "'"); pair[1] {
		case "status":
			failure.Status = execStatus(text)
		case "exitreason", "exit-reason":
			failure.Reason = reason(text)
		case "last-rc-change":
			failure.Time = t.timeIn(text)
		}
	}
	return t.addFailure(failure)
}

// reason returns the reason that an agent gave, if it gave one.
func reason(text string) string {
	if text == "none" {
		return ""
	}
	return text
}

// readWordedFailure reads "db start on n1 returned 'error' at Mon Jan 1 00:00:00 2024".
func (t *Text) readWordedFailure(m []string) bool {
	failure := Failure{
		Line: t.line, Resource: m[1], Interval: readableInterval(m[2]), Operation: model.Action(m[3]), Node: m[4],
		Code: exitCode(m[5]), Status: execStatus(m[7]), Reason: reason(cmp.Or(m[6], m[8], m[9])), Time: t.timeIn(m[10]),
	}
	if failure.Operation == "probe" {
		failure.Operation = model.Monitor
	}
	if failure.Status == model.ExecNotInstalled {
		failure.Code = model.ExitNotInstalled
	}
	return t.addFailure(failure)
}

func (t *Text) addFailure(failure Failure) bool {
	if !t.first("failure on "+failure.Node, value.OperationKey(failure.Resource, failure.Operation, failure.Interval)) {
		return false
	}
	t.Failures = append(t.Failures, failure)
	t.section, t.owner, t.host, t.open = otherSection, "", "", nil
	return true
}
