package config

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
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

	written sched.Settings
}

// Written returns any option as it was written, under its present or its newer name.
func (o *Options) Written(name string) string {
	if option := vocab.ClusterOptions.Find(name); option != nil && option.Newer != "" && o.written.Has(option.Newer) {
		name = option.Newer
	}
	return o.written.Get(name)
}

type optionReader struct {
	settings sched.Settings
	findings *rule.Findings
}

// text returns an option, or its default if it is unset or not valid.
func (o optionReader) text(name string) string {
	option := vocab.ClusterOptions.Find(name)
	if option.Newer != "" && o.settings.Has(option.Newer) {
		name = option.Newer
	}
	text, ok := o.settings.Lookup(name)
	if !ok {
		return option.Default
	}
	if !option.Accepts(text) {
		o.findings.Warn(model.InvalidValue, name, "%q is not a valid value for this cluster option; using %s", text, option.Default)
		return option.Default
	}
	return text
}

func (o optionReader) boolean(name string) bool { return value.IsTrue(o.text(name)) }

func (o optionReader) interval(name string) model.Millis {
	ms, _ := value.Interval(o.text(name))
	return ms
}

func (o optionReader) score(name string) model.Score {
	score, _ := value.Score(o.text(name))
	return score
}

// choice returns one of an option's words, in lower case.
func (o optionReader) choice(name string) string { return strings.ToLower(o.text(name)) }

func readOptions(settings sched.Settings, findings *rule.Findings) Options {
	r := optionReader{settings, findings}
	o := Options{
		written: settings,

		Symmetric:         r.boolean("symmetric-cluster"),
		Maintenance:       r.boolean("maintenance-mode"),
		StopAll:           r.boolean("stop-all-resources"),
		StopOrphans:       r.boolean("stop-orphan-resources"),
		StopOrphanActions: r.boolean("stop-orphan-actions"),
		StartFailureFatal: r.boolean("start-failure-is-fatal"),
		Probes:            r.boolean("enable-startup-probes"),
		Fencing:           r.boolean("stonith-enabled"),
		Watchdog:          r.boolean("have-watchdog"),
		ConcurrentFencing: r.boolean("concurrent-fencing"),
		ShutdownLock:      r.boolean("shutdown-lock"),

		FenceRemoteWithoutQuorum: r.boolean("fence-remote-without-quorum"),

		QuorumPolicy: QuorumPolicy(r.choice("no-quorum-policy")),
		FenceAction:  FenceAction(r.choice("stonith-action")),
		Strategy:     model.Strategy(r.choice("placement-strategy")),

		PriorityFencingDelay: r.interval("priority-fencing-delay"),
		PendingTimeout:       r.interval("node-pending-timeout"),
		ShutdownLockLimit:    r.interval("shutdown-lock-limit"),

		FenceTimeout:   r.text("stonith-timeout"),
		ClusterDelay:   r.text("cluster-delay"),
		BatchLimit:     r.text("batch-limit"),
		MigrationLimit: r.text("migration-limit"),
	}
	o.StartupFencing = o.Fencing && r.boolean("startup-fencing")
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
	strategy := r.choice("node-health-strategy")
	o.HealthMatters = strategy != "none"
	switch strategy {
	case "migrate-on-red":
		o.Colors = value.Colors{Red: -model.Infinity}
	case "only-green":
		o.Colors = value.Colors{Red: -model.Infinity, Yellow: -model.Infinity}
	case "progressive", "custom":
		o.Colors = value.Colors{
			Red:    r.score("node-health-red"),
			Yellow: r.score("node-health-yellow"),
			Green:  r.score("node-health-green"),
		}
		if strategy == "progressive" {
			o.HealthBase = r.score("node-health-base")
		}
	}
}

// FailureIsFatal reports whether one failure of an operation is enough to keep
// a resource off the node.
func (o *Options) FailureIsFatal(operation model.Action) bool {
	return operation == model.Stop || operation == model.Start && o.StartFailureFatal
}
