package fencer

import (
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/sched"
)

const (
	// DefaultTime is how long a power switch is taken to need.
	DefaultTime = 5 * time.Second
	// diskInterval is how often SBD looks for a message on its disks.
	diskInterval = time.Second
)

// Delay is a wait that is drawn at random from a range.
type Delay struct{ Min, Max time.Duration }

// Plus returns the sum of two delays.
func (d Delay) Plus(other Delay) Delay { return Delay{d.Min + other.Min, d.Max + other.Max} }

// Mean returns the wait that is to be expected.
func (d Delay) Mean() time.Duration { return (d.Min + d.Max) / 2 }

// callOf returns how a device with some parameters goes about the request.
func (r *request) callOf(device *sched.Resource, params sched.Settings) Call {
	call := Call{Device: device.ConfigName, Delay: delayOf(params, r.Target), Takes: r.Time, Limit: seconds(r.w.FenceTimeout)}
	if limit := seconds(params.Get("pcmk_" + string(r.w.FenceAction) + "_timeout")); limit > 0 {
		call.Limit = limit
	}
	switch {
	case usesDisks(r.w.Def(device).Agent):
		// The target dies when it reads its slot. The rest of msgwait only holds up recovery.
		call.Kills = diskInterval
		if call.Takes == 0 {
			call.Takes = 2 * r.watchdog.Timeout
			call.Guessed = r.w.Cluster.Corosync == nil || r.w.Cluster.Corosync.SBD == nil
		}
	case call.Takes == 0:
		call.Takes, call.Guessed = DefaultTime, true
		// A lead of just that long is to be enough.
		call.Kills = DefaultTime - time.Millisecond
	default:
		call.Kills = call.Takes
	}
	return call
}

// delayOf returns the delay that a device's parameters give one target.
func delayOf(params sched.Settings, target string) Delay {
	base, most := seconds(baseDelay(params.Get("pcmk_delay_base"), target)), seconds(params.Get("pcmk_delay_max"))
	delay := Delay{base, base}
	switch {
	case most == 0:
	case base >= most:
		delay = Delay{most, most}
	default:
		delay.Max = most - time.Second
	}
	own := seconds(params.Get("delay"))
	return delay.Plus(Delay{own, own})
}

// baseDelay picks a target's value from pcmk_delay_base, which may be a map.
func baseDelay(text, target string) string {
	if !strings.Contains(text, ":") {
		return text
	}
	for _, entry := range hostMap(text) {
		if strings.EqualFold(entry.Name, target) {
			return entry.Value
		}
	}
	return ""
}

func seconds(text string) time.Duration {
	ms, _ := value.Interval(text)
	return ms.Duration().Truncate(time.Second)
}

// Delayed returns the attempt with a further delay before its first call, as
// priority-fencing-delay gives.
func (a Attempt) Delayed(by time.Duration) Attempt {
	if by > 0 && len(a.Calls) > 0 {
		a.Calls = slices.Clone(a.Calls)
		a.Calls[0].Delay = a.Calls[0].Delay.Plus(Delay{by, by})
	}
	return a
}

// Retries is how often a call that fails is made.
const Retries = 2

// Shot returns when, counted from the request, the last call of an attempt begins.
func (a Attempt) Shot() (shot Delay) {
	for i, call := range a.Calls {
		shot = shot.Plus(call.Delay)
		spent := call.Takes
		if call.Fails {
			spent *= Retries
		}
		if i < len(a.Calls)-1 {
			shot = shot.Plus(Delay{spent, spent})
		}
	}
	return shot
}

// Outruns reports whether all of some attempts are sure to have killed their targets
// before any of the rival attempts can begin to. All of them must work.
func Outruns(attempts, rivals []Attempt) bool {
	for _, a := range attempts {
		dead := a.Shot().Max + a.Calls[len(a.Calls)-1].Kills
		if slices.ContainsFunc(rivals, func(rival Attempt) bool { return rival.Shot().Min <= dead }) {
			return false
		}
	}
	return true
}
