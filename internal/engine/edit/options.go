package edit

import (
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
)

// OptionNames lists the cluster options that Pacemaker knows.
func OptionNames() []string {
	names := strings.Fields(`
		batch-limit cluster-delay cluster-infrastructure cluster-ipc-limit cluster-name cluster-recheck-interval
		concurrent-fencing dc-deadtime dc-version election-timeout enable-acl enable-startup-probes fence-reaction
		fence-remote-without-quorum have-watchdog join-finalization-timeout join-integration-timeout load-threshold
		maintenance-mode migration-limit no-quorum-policy node-action-limit node-health-base node-health-green
		node-health-red node-health-strategy node-health-yellow node-pending-timeout pe-error-series-max
		pe-input-series-max pe-warn-series-max placement-strategy priority-fencing-delay shutdown-escalation
		shutdown-lock shutdown-lock-limit start-failure-is-fatal startup-fencing stonith-action stonith-enabled
		stonith-max-attempts stonith-timeout stonith-watchdog-timeout stop-all-resources stop-orphan-actions
		stop-orphan-resources symmetric-cluster transition-delay`)
	for _, name := range names {
		if newer := config.NewOptionName(name); newer != "" {
			names = append(names, newer)
		}
	}
	return names
}
