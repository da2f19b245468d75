package fencer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// WatchdogID is the name under which the wait for a node's watchdog is a device.
const WatchdogID = "watchdog"

const (
	watchdogAgent = "fence_watchdog"
	kdumpAgent    = "fence_kdump"

	defaultWatchdogTimeout = 5 * time.Second
)

// Watchdog is what is known of SBD.
type Watchdog struct {
	// Diskless is set if SBD runs without disks.
	Diskless bool
	// Timeout is how long after SBD gives up the node is reset.
	Timeout time.Duration
	// Wait is how long the fencer waits before it takes a node for reset, or zero.
	Wait time.Duration
	// Confined, unless it is nil, lists the only nodes for which it does.
	Confined []string
}

// WatchdogOf infers from a cluster how SBD is set up. Unless its own settings are known,
// a wait for the watchdog without a device that uses disks means that it has none.
func WatchdogOf(w *state.World) Watchdog {
	dog := Watchdog{Timeout: defaultWatchdogTimeout}
	var sbd *model.SBD
	if corosync := w.Cluster.Corosync; corosync != nil && corosync.SBD != nil {
		sbd = corosync.SBD
		dog.Timeout = cmp.Or(sbd.WatchdogTimeout.Duration(), dog.Timeout)
	}
	if w.Watchdog {
		dog.Wait = WaitFor(w.Written("stonith-watchdog-timeout"), dog.Timeout)
	}

	devices := devicesIn(w)
	hasDisks := slices.ContainsFunc(devices, func(r *sched.Resource) bool { return usesDisks(w.Def(r).Agent) })
	dog.Diskless = !hasDisks && (sbd == nil && dog.Wait > 0 || sbd != nil && sbd.Disks == 0)
	for _, r := range devices {
		if r.ConfigName != WatchdogID || w.Def(r).Agent.Type != watchdogAgent {
			continue
		}
		if list, confined := w.Params(r, nil).Lookup("pcmk_host_list"); confined {
			dog.Confined = append([]string{}, hostList(list)...)
		}
	}
	return dog
}

// WaitFor reads the option stonith-watchdog-timeout, where a negative value means twice
// the watchdog's own timeout.
func WaitFor(option string, timeout time.Duration) time.Duration {
	if strings.HasPrefix(strings.TrimSpace(option), "-") {
		return 2 * timeout
	}
	wait, _ := value.Interval(option)
	return wait.Duration()
}

func isManual(agent model.Agent) bool {
	return agent.Type == "meatware" || agent.Type == "fence_manual"
}

func usesDisks(agent model.Agent) bool {
	return agent.Type == "fence_sbd" || agent.Type == "external/sbd"
}

func (d Watchdog) call(level int) Call {
	return Call{Device: WatchdogID, Level: level, Takes: d.Wait, Limit: d.Wait, Kills: d.Wait}
}
