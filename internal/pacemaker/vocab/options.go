package vocab

import (
	"fmt"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// ClusterOptions are the properties of a cluster.
var ClusterOptions = Table{
	{Name: "stonith-enabled", Newer: "fencing-enabled", Kind: Boolean, Default: "true"},
	{Name: "no-quorum-policy", Kind: Choice, Default: "stop", Words: []string{"stop", "freeze", "ignore", "demote", "fence", "suicide"}},
	{Name: "symmetric-cluster", Kind: Boolean, Default: "true"},
	{Name: "maintenance-mode", Kind: Boolean, Default: "false"},
	{Name: "placement-strategy", Kind: Choice, Default: "default", Words: []string{"default", "utilization", "minimal", "balanced"}},
	{Name: "start-failure-is-fatal", Kind: Boolean, Default: "true"},
	{Name: "stop-all-resources", Kind: Boolean, Default: "false"},
	{Name: "stop-orphan-resources", Newer: "stop-removed-resources", Kind: Boolean, Default: "true"},
	{Name: "stop-orphan-actions", Newer: "cancel-removed-actions", Kind: Boolean, Default: "true"},
	{Name: "enable-startup-probes", Kind: Boolean, Default: "true"},
	{Name: "shutdown-lock", Kind: Boolean, Default: "false"},
	{Name: "shutdown-lock-limit", Kind: Duration, Default: "0"},
	{Name: "cluster-delay", Kind: Duration, Default: "60s"},
	{Name: "batch-limit", Kind: Integer, Default: "0"},
	{Name: "migration-limit", Kind: Integer, Default: "-1"},

	{Name: "have-watchdog", Kind: Boolean, Default: "false", Automatic: true},
	{Name: "cluster-name", Automatic: true},
	{Name: "dc-version", Automatic: true},
	{Name: "cluster-infrastructure", Automatic: true},
	{Name: "last-lrm-refresh", Automatic: true},

	{Name: "stonith-action", Newer: "fencing-action", Kind: ExactChoice, Default: "reboot", Words: []string{"reboot", "off"}},
	{Name: "stonith-timeout", Newer: "fencing-timeout", Kind: Duration, Default: "60s"},
	{Name: "concurrent-fencing", Kind: Boolean, Default: "true"},
	{Name: "startup-fencing", Kind: Boolean, Default: "true"},
	{Name: "priority-fencing-delay", Kind: Duration, Default: "0"},
	{Name: "node-pending-timeout", Kind: Duration, Default: "0"},
	// Pacemaker 3.0.0 lacks this option, and acts as if it were true.
	{Name: "fence-remote-without-quorum", Kind: Boolean, Default: "true"},

	{Name: "node-health-strategy", Kind: Choice, Default: "none", Words: []string{"none", "migrate-on-red", "only-green", "progressive", "custom"}},
	{Name: "node-health-base", Kind: Integer, Default: "0"},
	{Name: "node-health-green", Kind: Integer, Default: "0"},
	{Name: "node-health-yellow", Kind: Integer, Default: "0"},
	{Name: "node-health-red", Kind: Integer, Default: "-INFINITY"},

	// The rest are for the other daemons.
	{Name: "stonith-watchdog-timeout", Newer: "fencing-watchdog-timeout"},
	{Name: "stonith-max-attempts", Newer: "fencing-max-attempts"},
	{Name: "fence-reaction", Newer: "fencing-reaction"},
	{Name: "cluster-recheck-interval"},
	{Name: "enable-acl"},
	{Name: "shutdown-escalation"},
	{Name: "node-action-limit"},
	{Name: "load-threshold"},
	{Name: "cluster-ipc-limit"},
	{Name: "transition-delay"},
	{Name: "dc-deadtime"},
	{Name: "election-timeout"},
	{Name: "join-integration-timeout"},
	{Name: "join-finalization-timeout"},
	{Name: "pe-error-series-max"},
	{Name: "pe-warn-series-max"},
	{Name: "pe-input-series-max"},
}

// NewerOptionName returns the name that later releases prefer for a cluster
// option, or "".
func NewerOptionName(name string) string {
	if option := ClusterOptions.Find(name); option != nil && option.Name == name {
		return option.Newer
	}
	return ""
}

// CheckOptionName returns an error, with a suggestion, unless there is a cluster
// option of that name.
func CheckOptionName(name string) error {
	switch meant := Meant(name); {
	case ClusterOptions.Has(name):
		return nil
	case ClusterOptions.Has(meant):
		return &model.UnknownNameError{Kind: model.OptionName, Name: name, Suggestion: meant}
	case MetaAttributes.Has(meant):
		return fmt.Errorf("%w: %s is a meta-attribute of resources", model.UnknownName(model.OptionName, name, nil), meant)
	}
	return model.UnknownName(model.OptionName, name, ClusterOptions.Names())
}

// CheckOption returns an error unless name is a cluster option and text a value
// that it takes.
func CheckOption(name, text string) error {
	if err := CheckOptionName(name); err != nil {
		return err
	}
	if !ClusterOptions.Find(name).Accepts(text) {
		return fmt.Errorf("%q is not a value for %s", text, name)
	}
	return nil
}

// CheckProperty is [CheckOptionName] for a caller that may also set the
// properties which agents and people keep among the options. It refuses only a
// name that is a slip for one of Pacemaker's.
func CheckProperty(name string) error {
	if ClusterOptions.Has(name) {
		return nil
	}
	_, isClose := suggest.Closest(name, ClusterOptions.Names())
	if isClose || name == "" || ClusterOptions.Has(Meant(name)) {
		return CheckOptionName(name)
	}
	return nil
}
