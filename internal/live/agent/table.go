package agent

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/sched"
)

// row is the model of one agent that gives promotion scores.
type row struct {
	// score is that of an active instance. Empty means none.
	score func(replica) string
	// attributes are what else it writes on a node. It may be nil.
	attributes func(replica) []attribute

	// ranks is set if it prefers one complete replica to another.
	ranks bool
	// dataless agents keep no track of a primary.
	dataless bool
	// fails gives the state of a primary that has failed or is lost. Nil means Crashed.
	fails func(replica) Data
	// replaced is that of a primary once another is promoted, and afterCrash that of one
	// that had crashed.
	replaced, afterCrash Data
	// failsWhenReplaced is set if a primary that is left running fails its monitor.
	failsWhenReplaced bool
	// registers, if not nil, reports whether a former primary becomes a replica unaided.
	registers func(params sched.Settings) bool
	// startsFormer is set if a former primary starts, though it cannot replicate.
	startsFormer bool
	// promotesStale is set if the agent promotes a copy that is out of date.
	promotesStale bool
	// refusesToStop, if not nil, reports whether demoting and stopping fail.
	refusesToStop func(replica) bool
	// interrupts is set if the agent changes its score as each action ends.
	interrupts bool

	// hopes is what the model takes for granted, although it could hide an outage.
	hopes string
}

type attribute struct {
	name, text string
	permanent  bool
}

const never = "-INFINITY"

const catchesUp = "a replica catches up at once"

var table = map[agentspec.Type]*row{
	agentspec.Stateful: {score: statefulScore, dataless: true, interrupts: true},
	agentspec.Galera: {
		score: func(replica) string { return "100" }, dataless: true,
		hopes: "after a stop of all instances, it does not wait for every node",
	},
	agentspec.SAPHana: {
		score: hanaScore, attributes: classicHANAAttributes, fails: hanaFailure,
		replaced: Former, afterCrash: Former, failsWhenReplaced: true, registers: automatedRegister,
		hopes: catchesUp + ", and an old primary does not wait out DUPLICATE_PRIMARY_TIMEOUT",
	},
	agentspec.SAPHanaController: {
		score: hanaScore, attributes: angiAttributes, fails: hanaFailure, refusesToStop: wantsFencing,
		replaced: Former, afterCrash: Former, failsWhenReplaced: true, registers: automatedRegister,
		hopes: catchesUp + ", and an old primary does not wait out DUPLICATE_PRIMARY_TIMEOUT",
	},
	agentspec.PgSQL: {
		score: pgsqlScore, ranks: true, attributes: pgsqlAttributes, fails: func(replica) Data { return Former },
		replaced: Former, afterCrash: Former, failsWhenReplaced: true,
		hopes: catchesUp + ", and a primary that is stopped cleanly leaves no lock file",
	},
	agentspec.PAF: {
		score: pafScore, ranks: true, replaced: Behind, afterCrash: Former, startsFormer: true,
		hopes: catchesUp + ", and a crashed primary can be stopped",
	},
	agentspec.DRBD: {
		score: drbdScore, replaced: Behind, afterCrash: Behind,
		hopes: catchesUp + ", and DRBD's own fencing keeps an outdated one from being promoted",
	},
	agentspec.MySQL: {
		score: mysqlScore, attributes: mysqlAttributes, replaced: Behind, afterCrash: Behind, promotesStale: true,
		hopes: catchesUp + ", and none is evicted for lagging",
	},
	agentspec.Redis: {
		score: redisScore, replaced: Behind, afterCrash: Behind, promotesStale: true,
		hopes: catchesUp + ", and a failed primary is restarted in place",
	},
	agentspec.AvailabilityGroup: {
		score: availabilityScore, replaced: Behind, afterCrash: Behind,
		hopes: catchesUp + ", every replica is synchronous, and enough of them answer a promotion",
	},
}

// rowFor returns the model of a primitive, or nil. Stateful keeps no permanent scores,
// so any that are configured are meant to take its place.
func rowFor(r *sched.Resource, spec *agentspec.Spec, params sched.Settings, hasPermanentScores bool) *row {
	switch {
	case !r.Is(sched.Promotable), r.Is(sched.Unique):
	case spec.Type == agentspec.PgSQL && !spec.Replicates(params):
	case spec.Type == agentspec.Stateful && hasPermanentScores:
	default:
		return table[spec.Type]
	}
	return nil
}

func (r *row) hasData() bool { return !r.dataless }

func (r *row) afterFailure(primary replica) Data {
	if r.fails == nil {
		return Crashed
	}
	return r.fails(primary)
}

func (r *row) replacement(old Data) Data {
	if old == Crashed {
		return r.afterCrash
	}
	return r.replaced
}

func (r *row) registersItself(params sched.Settings) bool {
	return r.registers != nil && r.registers(params)
}

// statefulScore is 10 from a promotion and 5 from a start or a demotion. An action that
// fails changes nothing.
func statefulScore(r replica) string {
	switch {
	case r.leads():
		return "10"
	case r.failed && (r.promoted || r.score == ""):
		return r.score
	}
	return "5"
}

func hanaScore(r replica) string {
	switch {
	case r.data == Primary, r.data == Crashed:
		return "150"
	case r.data == Sync && !strings.EqualFold(r.params.Get("PREFER_SITE_TAKEOVER"), "never"):
		return "100"
	case r.data == Former && r.failed:
		return "5"
	case r.data == Former:
		return "-9000"
	}
	return never
}

// hanaFailure hands over to a complete replica, if that is preferred to a restart.
func hanaFailure(r replica) Data {
	if r.failed && value.IsTrue(r.params.Get("PREFER_SITE_TAKEOVER")) && r.inSync > 0 {
		return Former
	}
	return Crashed
}

func automatedRegister(params sched.Settings) bool {
	return value.IsTrue(params.Get("AUTOMATED_REGISTER"))
}

func wantsFencing(r replica) bool {
	return r.failed && r.data == Former && strings.EqualFold(r.params.Get("ON_FAIL_ACTION"), "fence")
}

func hanaAttribute(r replica, name, text string) attribute {
	return attribute{name: agentspec.HANAAttribute(r.params.Get("SID"), name), text: text}
}

func cloneState(r replica) attribute {
	switch {
	case !r.active():
		return hanaAttribute(r, "clone_state", "UNDEFINED")
	case r.promoted:
		return hanaAttribute(r, "clone_state", "PROMOTED")
	}
	return hanaAttribute(r, "clone_state", "DEMOTED")
}

// landscape returns the return code of HANA's own check, and the roles of its host.
func landscape(r replica) (code, roles string) {
	if r.runs() && r.data != Former {
		return "4", "master1:master:worker:master"
	}
	return "1", "master1::worker:"
}

func angiAttributes(r replica) []attribute {
	_, roles := landscape(r)
	return []attribute{cloneState(r), hanaAttribute(r, "roles", roles)}
}

func classicHANAAttributes(r replica) []attribute {
	side, state := "S", "SFAIL"
	switch r.data {
	case Primary, Crashed:
		side, state = "P", "PRIM"
	case Former:
		side = "P"
	case Sync:
		state = "SOK"
	}
	code, roles := landscape(r)
	return []attribute{cloneState(r), hanaAttribute(r, "sync_state", state), hanaAttribute(r, "roles", code+":"+side+":"+roles)}
}

func pgsqlScore(r replica) string {
	switch {
	case r.data == Primary:
		return "1000"
	case r.data == Sync && r.ahead == 0:
		return "100"
	}
	return never
}

func pgsqlAttributes(r replica) []attribute {
	status, data := "STOP", "DISCONNECT"
	streams := r.led && r.runs() && r.data == Sync
	switch synchronous := strings.EqualFold(r.params.Get("rep_mode"), "sync"); {
	case r.leads():
		status, data = "PRI", "LATEST"
	case streams && synchronous && r.ahead == 0:
		status, data = "HS:sync", "STREAMING|SYNC"
	case streams && synchronous:
		status, data = "HS:potential", "STREAMING|POTENTIAL"
	case streams:
		status, data = "HS:async", "STREAMING|ASYNC"
	case r.runs():
		status = "HS:alone"
	}
	// The primary writes the status of the data, so without one it is kept.
	attributes := []attribute{{name: r.id + "-status", text: status}}
	if r.led {
		attributes = append(attributes, attribute{r.id + pgsqlDataStatus, data, true})
	}
	return attributes
}

const pgsqlDataStatus = "-data-status"

func pafScore(r replica) string {
	switch r.data {
	case Primary, Crashed:
		return "1001"
	case Sync:
		return strconv.Itoa(1000 - 10*r.ahead)
	}
	return "-1000"
}

func drbdScore(r replica) string {
	// The first two are for data that is merely consistent, and for none at all.
	scores := strings.Fields(r.params.Get("adjust_master_score"))
	if len(scores) != 4 {
		scores = []string{"0", "10", "1000", "10000"}
	}
	switch {
	case r.data.OutOfDate():
		return ""
	case r.data == Sync && !r.led:
		return scores[2]
	}
	return scores[3]
}

func mysqlScore(r replica) string {
	switch {
	case r.data == Primary:
		lag, _ := value.Int(cmp.Or(r.params.Get("max_slave_lag"), "3600"))
		return strconv.FormatInt(lag+1, 10)
	case r.data == Crashed && r.failed:
		return ""
	}
	return "1"
}

func mysqlAttributes(r replica) []attribute {
	readable := attribute{name: cmp.Or(r.params.Get("reader_attribute"), "readable"), text: "0"}
	if r.leads() || r.led && r.runs() && r.data == Sync {
		readable.text = "1"
	}
	return []attribute{readable}
}

func redisScore(r replica) string {
	if r.data == Primary || r.data == Crashed {
		return "1000"
	}
	return "1"
}

func availabilityScore(r replica) string {
	switch {
	case r.data == Primary:
		return "20"
	case r.data == Sync, r.data == Crashed && !r.failed:
		return "10"
	}
	return never
}
