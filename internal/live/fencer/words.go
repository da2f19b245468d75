package fencer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
)

// Reason says why an attempt does not work, in a clause that can follow "n1 cannot be
// fenced:".
func (a Attempt) Reason() string {
	// That a device is for other nodes matters only if none is for this one, or if a
	// level counts on it.
	isForOthers := func(o Obstacle) bool { return o.Kind == NotListed && o.Level == 0 }
	var clauses, unlisting, parameters []string
	for _, obstacle := range a.Obstacles {
		if isForOthers(obstacle) {
			unlisting, parameters = append(unlisting, obstacle.Device), append(parameters, obstacle.Parameter)
		} else {
			clauses = append(clauses, obstacle.clause())
		}
	}
	if len(clauses) == 0 {
		return "it is not in the " + strings.Join(prose.Distinct(parameters), " or ") + " of " + prose.Or(prose.Shorten(unlisting, 4))
	}
	return prose.Clauses(prose.Distinct(clauses))
}

// Main returns the obstacle that is nearest to being no obstacle.
func (a Attempt) Main() Obstacle {
	i := slices.IndexFunc(a.Obstacles, func(o Obstacle) bool { return o.Kind != NotListed || o.Level > 0 })
	if len(a.Obstacles) == 0 {
		return Obstacle{}
	}
	return a.Obstacles[max(i, 0)]
}

func (o Obstacle) clause() string {
	device := "its fence device " + o.Device
	if o.Level > 0 {
		device = "its fencing level " + strconv.Itoa(o.Level) + " needs " + o.Device + ", which"
	}
	switch o.Kind {
	case NotListed:
		return device + " does not have it in its " + o.Parameter
	case Disabled:
		return device + " is disabled by target-role"
	case NotAllowed:
		if o.Constraint != "" {
			return device + " is kept off the other nodes by location " + o.Constraint
		}
		return device + " is allowed on no other node"
	case Broken:
		return device + " has failed on " + prose.Some(o.FailedOn, 4) + ", and has not been cleaned up"
	case Missing:
		return device + " is not configured"
	case TooSlow:
		return device + " takes longer than its timeout"
	case NeedsCrashDump:
		return device + " only waits for a crash dump"
	case NeedsPerson:
		return device + " only waits for an administrator"
	case OnlyItself:
		return device + " kills only the node that it runs on"
	case DeviceFails:
		return device + " fails"
	case TargetFails:
		return "every attempt fails"
	case TargetHasFailed:
		return "the last attempt failed"
	}
	return "there is no fence device, and no stonith-watchdog-timeout"
}
