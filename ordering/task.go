package ordering

import (
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/model"
)

// Task is the name of an action, as a number. [Graph.Task] numbers the names
// that only an agent knows.
type Task uint16

// The tasks that the scheduler knows. Each of the first four is followed by its
// completion, which only collectives have.
const (
	NoTask Task = iota
	Start
	Running
	Stop
	Stopped
	Promote
	Promoted
	Demote
	Demoted
	Monitor
	Notify
	Notified
	Fence
	Shutdown
	MigrateTo
	MigrateFrom
	Cancel
	Delete
	ClearHistory
	ClearFailures
	Reload
	// Marker is a pseudo-action without a resource, named by its label.
	Marker
	firstCustom
)

var taskNames = [firstCustom]model.Action{
	Start: "start", Running: "running", Stop: "stop", Stopped: "stopped",
	Promote: "promote", Promoted: "promoted", Demote: "demote", Demoted: "demoted",
	Monitor: "monitor", Notify: "notify", Notified: "notified", Fence: "stonith", Shutdown: "do_shutdown",
	MigrateTo: "migrate_to", MigrateFrom: "migrate_from", Cancel: "cancel", Delete: "delete",
	ClearHistory: "lrm_delete", ClearFailures: "clear_failcount", Reload: "reload-agent",
}

// Task returns the number of a name.
func (g *Graph) Task(name model.Action) Task {
	if name == model.Monitor {
		return Monitor
	}
	if i := slices.Index(taskNames[:], name); i >= 0 {
		return Task(i)
	}
	i := slices.Index(g.customTasks, name)
	if i < 0 {
		i, g.customTasks = len(g.customTasks), append(g.customTasks, name)
	}
	return firstCustom + Task(i)
}

// TaskName undoes [Graph.Task].
func (g *Graph) TaskName(t Task) model.Action {
	if t < firstCustom {
		return taskNames[t]
	}
	return g.customTasks[t-firstCustom]
}

func (t Task) changesRole() bool { return Start <= t && t <= Demoted }

func (t Task) isCompletion() bool { return t.changesRole() && (t-Start)%2 == 1 }

// Base returns the task that t completes, or t.
func (t Task) Base() Task {
	if t.isCompletion() {
		return t - 1
	}
	return t
}

// Completion returns the task that completes t, or t.
func (t Task) Completion() Task {
	if t.changesRole() {
		return t.Base() + 1
	}
	return t
}

// Inverse returns the task that undoes t, or NoTask.
func (t Task) Inverse() Task {
	switch t.Base() {
	case Start, Promote:
		return t + 2
	case Stop, Demote:
		return t - 2
	}
	return NoTask
}

// Notice is the part that an action plays in a round of notifications.
type Notice uint8

// The parts of a round.
const (
	NoNotice Notice = iota
	Pre
	PreConfirmed
	Post
	PostConfirmed
)

// String returns the part as it is written in a key.
func (n Notice) String() string {
	return [...]string{"", "pre", "confirmed-pre", "post", "confirmed-post"}[n]
}

// Key identifies an action of a resource, apart from its node.
type Key struct {
	Task   Task
	Notice Notice
	// Interval is in milliseconds, and zero unless the action recurs.
	Interval uint32
}

// Key returns the key of the task done once.
func (t Task) Key() Key { return Key{Task: t} }

func (k Key) isProbe() bool { return k == Key{Task: Monitor} }

// KeyText writes a key as Pacemaker does, for a resource of the given name.
func (g *Graph) KeyText(resource string, k Key) string {
	task, interval := string(g.TaskName(k.Task)), "0"
	if k.Notice != NoNotice {
		return resource + "_" + k.Notice.String() + "_notify_" + task + "_0"
	}
	if k.Interval != 0 {
		interval = strconv.FormatUint(uint64(k.Interval), 10)
	}
	return resource + "_" + task + "_" + interval
}
