package lint

import (
	"slices"
	"strings"
)

// place is a kind of name/value set.
type place uint8

const (
	clusterOptions place = iota
	resourceMeta
	resourceParams
	operationMeta
	operationParams
	nodeAttributes
	amounts
)

func (p place) String() string {
	return [...]string{
		"cluster option", "meta-attribute", "parameter", "operation option", "operation parameter", "node attribute", "utilization value",
	}[p]
}

// vocabulary returns the names that Pacemaker reads in a place. Anything else
// may stand there too, and means nothing to it.
func (p place) vocabulary() []string {
	switch p {
	case clusterOptions:
		return clusterOptionNames
	case resourceMeta:
		return metaNames
	case resourceParams:
		return fenceParamNames
	case operationMeta:
		return operationOptionNames
	case nodeAttributes:
		return nodeAttributeNames
	}
	return nil
}

func (p place) knows(name string) bool { return slices.Contains(p.vocabulary(), name) }

// The names of Pacemaker 3.0, with those that 3.0.2 added. The common ones come
// first, because the lists are searched in order.
var (
	clusterOptionNames = []string{
		"stonith-enabled", "no-quorum-policy", "dc-version", "cluster-infrastructure", "cluster-name", "have-watchdog",
		"last-lrm-refresh", "symmetric-cluster", "maintenance-mode", "placement-strategy", "start-failure-is-fatal",
		"stop-all-resources", "stop-orphan-resources", "stop-orphan-actions", "enable-startup-probes", "enable-acl",
		"stonith-action", "stonith-timeout", "stonith-watchdog-timeout", "stonith-max-attempts", "fence-reaction",
		"concurrent-fencing", "startup-fencing", "priority-fencing-delay", "node-pending-timeout",
		"shutdown-lock", "shutdown-lock-limit", "shutdown-escalation", "cluster-delay", "cluster-recheck-interval",
		"node-health-strategy", "node-health-base", "node-health-green", "node-health-yellow", "node-health-red",
		"batch-limit", "migration-limit", "node-action-limit", "load-threshold", "cluster-ipc-limit", "transition-delay",
		"dc-deadtime", "election-timeout", "join-integration-timeout", "join-finalization-timeout",
		"pe-error-series-max", "pe-warn-series-max", "pe-input-series-max",
		"fencing-enabled", "fencing-action", "fencing-timeout", "fencing-watchdog-timeout", "fencing-max-attempts",
		"fencing-reaction", "stop-removed-resources", "cancel-removed-actions", "fence-remote-without-quorum",
	}
	metaNames = []string{
		"target-role", "allow-migrate", "resource-stickiness", "promotable", "clone-max", "notify", "interleave",
		"migration-threshold", "failure-timeout", "is-managed", "maintenance", "priority", "critical", "requires", "provides",
		"multiple-active", "allow-unhealthy-nodes", "clone-node-max", "clone-min", "globally-unique", "ordered", "collocated",
		"promoted-max", "promoted-node-max", "master-max", "master-node-max", "container", "container-attribute-target",
		"remote-node", "remote-addr", "remote-port", "remote-connect-timeout", "remote-allow-migrate",
	}
	operationOptionNames = []string{
		"timeout", "interval", "on-fail", "enabled", "record-pending", "start-delay", "interval-origin", "role", "allow-migrate",
	}
	nodeAttributeNames = []string{"standby", "maintenance", "site-name", "resource-discovery-enabled", "shutdown", "terminate"}
	fenceParamNames    = []string{
		"pcmk_host_list", "pcmk_host_map", "pcmk_host_check", "pcmk_host_argument",
		"pcmk_delay_max", "pcmk_delay_base", "pcmk_action_limit",
		"pcmk_reboot_action", "pcmk_reboot_timeout", "pcmk_reboot_retries", "pcmk_off_action", "pcmk_off_timeout", "pcmk_off_retries",
		"pcmk_on_action", "pcmk_on_timeout", "pcmk_on_retries", "pcmk_list_action", "pcmk_list_timeout", "pcmk_list_retries",
		"pcmk_monitor_action", "pcmk_monitor_timeout", "pcmk_monitor_retries",
		"pcmk_status_action", "pcmk_status_timeout", "pcmk_status_retries",
	}
)

// meant returns the option that a name stands for, if it is a short form, one
// from an old release, or that of another place: too far from the real name to be
// taken for a slip.
func meant(name string) string {
	switch name {
	case "stickiness", "default-resource-stickiness":
		return "resource-stickiness"
	case "managed", "is-managed-default":
		return "is-managed"
	case "failure-threshold", "default-migration-threshold":
		return "migration-threshold"
	case "master", "promoted":
		return "promotable"
	case "maintenance":
		return "maintenance-mode"
	case "maintenance-mode":
		return "maintenance"
	case "default-action-timeout":
		return "timeout"
	case "stonith", "fencing":
		return "stonith-enabled"
	case "crmd-transition-delay":
		return "transition-delay"
	case "crmd-integration-timeout":
		return "join-integration-timeout"
	case "crmd-finalization-timeout":
		return "join-finalization-timeout"
	}
	return name
}

// readOnlyOnClones reports whether a meta-attribute means nothing on what is
// inside a clone, or outside any.
func readOnlyOnClones(name string) bool {
	switch name {
	case "interleave", "clone-max", "clone-node-max", "clone-min", "promotable":
		return true
	}
	return slices.Contains(promotionLimits, name)
}

var promotionLimits = []string{"promoted-max", "promoted-node-max", "master-max", "master-node-max"}

// distinctive reports whether no agent is likely to have a parameter with the
// name of this option. Single words, such as priority, are anyone's.
func distinctive(name string) bool {
	return strings.Contains(name, "-") && !strings.HasPrefix(name, "remote-") || name == "interleave" || name == "promotable"
}

func isBooleanMeta(name string) bool {
	switch name {
	case "is-managed", "maintenance", "critical", "allow-migrate", "allow-unhealthy-nodes", "remote-allow-migrate",
		"promotable", "notify", "interleave", "globally-unique", "ordered", "collocated":
		return true
	}
	return false
}
