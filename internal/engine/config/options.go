package config

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// QuorumPolicy is what a cluster does without quorum.
type QuorumPolicy string

// The quorum policies.
const (
	QuorumStop   QuorumPolicy = "stop"
	QuorumFreeze QuorumPolicy = "freeze"
	QuorumIgnore QuorumPolicy = "ignore"
	QuorumDemote QuorumPolicy = "demote"
	QuorumFence  QuorumPolicy = "fence"
)

// FenceAction is what a fence device does to a node.
type FenceAction string

// The fence actions.
const (
	FenceReboot FenceAction = "reboot"
	FenceOff    FenceAction = "off"
	FenceOn     FenceAction = "on"
)

// Options are the effective cluster options.
type Options struct {
	Symmetric, Maintenance, StopAll   bool
	StopOrphans, StopOrphanActions    bool
	StartFailureFatal, Probes         bool
	Fencing, Watchdog, StartupFencing bool
	ConcurrentFencing                 bool
	FenceRemoteWithoutQuorum          bool
	ShutdownLock                      bool

	QuorumPolicy QuorumPolicy
	FenceAction  FenceAction
	Strategy     model.Strategy

	PriorityFencingDelay, PendingTimeout, ShutdownLockLimit model.Millis

	// HealthMatters is false under the health strategy "none".
	HealthMatters bool
	HealthBase    model.Score
	Colors        value.Colors

	// ClusterName is nil if it is not set.
	ClusterName *string
	// These are copied into the transition as they were written.
	FenceTimeout, ClusterDelay, BatchLimit, MigrationLimit string
}

// NewOptionName returns the name that later releases prefer for an option, or "".
func NewOptionName(name string) string {
	switch name {
	case "stonith-enabled":
		return "fencing-enabled"
	case "stonith-action":
		return "fencing-action"
	case "stonith-timeout":
		return "fencing-timeout"
	case "stop-orphan-resources":
		return "stop-removed-resources"
	case "stop-orphan-actions":
		return "cancel-removed-actions"
	}
	return ""
}

type optionReader struct {
	settings sched.Settings
	findings *rule.Findings
}

// text returns an option, or fallback if it is unset or not valid.
func (o optionReader) text(name, fallback string, valid func(string) bool) string {
	if newer := NewOptionName(name); newer != "" && o.settings.Has(newer) {
		name = newer
	}
	text, ok := o.settings.Lookup(name)
	if !ok {
		return fallback
	}
	if !valid(text) {
		o.findings.Warn(model.InvalidValue, name, "%q is not a valid value for this cluster option; using %s", text, fallback)
		return fallback
	}
	return text
}

func (o optionReader) boolean(name string, fallback model.Bool) bool {
	return value.IsTrue(o.text(name, string(fallback), func(s string) bool { _, ok := model.Bool(s).Value(); return ok }))
}

func (o optionReader) intervalText(name, fallback string) string {
	return o.text(name, fallback, func(s string) bool { _, ok := value.Interval(s); return ok && s != "" })
}

func (o optionReader) interval(name string) model.Millis {
	ms, _ := value.Interval(o.intervalText(name, "0"))
	return ms
}

func (o optionReader) integer(name, fallback string) string {
	return o.text(name, fallback, func(s string) bool {
		_, ok := value.Int(s)
		return ok || s == "INFINITY" || s == "+INFINITY" || s == "-INFINITY"
	})
}

func (o optionReader) score(name, fallback string) model.Score {
	score, _ := value.Score(o.integer(name, fallback))
	return score
}

// choice returns one of the words, in lower case. The first is the default.
func (o optionReader) choice(name string, words ...string) string {
	return strings.ToLower(o.text(name, words[0], func(s string) bool { return slices.Contains(words, strings.ToLower(s)) }))
}

func readOptions(settings sched.Settings, findings *rule.Findings) Options {
	r := optionReader{settings, findings}
	o := Options{
		Symmetric:         r.boolean("symmetric-cluster", model.True),
		Maintenance:       r.boolean("maintenance-mode", model.False),
		StopAll:           r.boolean("stop-all-resources", model.False),
		StopOrphans:       r.boolean("stop-orphan-resources", model.True),
		StopOrphanActions: r.boolean("stop-orphan-actions", model.True),
		StartFailureFatal: r.boolean("start-failure-is-fatal", model.True),
		Probes:            r.boolean("enable-startup-probes", model.True),
		Fencing:           r.boolean("stonith-enabled", model.True),
		Watchdog:          r.boolean("have-watchdog", model.False),
		ConcurrentFencing: r.boolean("concurrent-fencing", model.True),
		ShutdownLock:      r.boolean("shutdown-lock", model.False),
		// Pacemaker 3.0.0 lacks this option, and acts as if it were true.
		FenceRemoteWithoutQuorum: r.boolean("fence-remote-without-quorum", model.True),

		QuorumPolicy: QuorumPolicy(r.choice("no-quorum-policy", "stop", "freeze", "ignore", "demote", "fence", "suicide")),
		FenceAction:  FenceAction(r.text("stonith-action", "reboot", func(s string) bool { return s == "reboot" || s == "off" })),
		Strategy:     model.Strategy(r.choice("placement-strategy", "default", "utilization", "minimal", "balanced")),

		PriorityFencingDelay: r.interval("priority-fencing-delay"),
		PendingTimeout:       r.interval("node-pending-timeout"),
		ShutdownLockLimit:    r.interval("shutdown-lock-limit"),

		FenceTimeout:   r.intervalText("stonith-timeout", "60s"),
		ClusterDelay:   r.intervalText("cluster-delay", "60s"),
		BatchLimit:     r.integer("batch-limit", "0"),
		MigrationLimit: r.integer("migration-limit", "-1"),
	}
	o.StartupFencing = o.Fencing && r.boolean("startup-fencing", model.True)
	if name, ok := settings.Lookup("cluster-name"); ok {
		o.ClusterName = &name
	}
	if o.QuorumPolicy == "suicide" {
		o.QuorumPolicy = QuorumFence
	}
	if o.QuorumPolicy == QuorumFence && !o.Fencing {
		findings.Warn(model.Conflict, "no-quorum-policy", "nodes cannot be fenced while fencing is disabled; using stop")
		o.QuorumPolicy = QuorumStop
	}
	o.readHealth(r)
	return o
}

func (o *Options) readHealth(r optionReader) {
	strategy := r.choice("node-health-strategy", "none", "migrate-on-red", "only-green", "progressive", "custom")
	o.HealthMatters = strategy != "none"
	switch strategy {
	case "migrate-on-red":
		o.Colors = value.Colors{Red: -model.Infinity}
	case "only-green":
		o.Colors = value.Colors{Red: -model.Infinity, Yellow: -model.Infinity}
	case "progressive", "custom":
		o.Colors = value.Colors{
			Red:    r.score("node-health-red", "-INFINITY"),
			Yellow: r.score("node-health-yellow", "0"),
			Green:  r.score("node-health-green", "0"),
		}
		if strategy == "progressive" {
			o.HealthBase = r.score("node-health-base", "0")
		}
	}
}

// FailureIsFatal reports whether one failure of an operation is enough to keep
// a resource off the node.
func (o *Options) FailureIsFatal(operation model.Action) bool {
	return operation == model.Stop || operation == model.Start && o.StartFailureFatal
}
