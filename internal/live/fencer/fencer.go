// Package fencer works out what Pacemaker's fencer does when it is asked to fence a
// node: through which devices and levels, after what delay, and whether that works.
// The scheduler only checks that some device exists.
package fencer

import (
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/sched"
)

// Conditions are what a configuration does not tell.
type Conditions struct {
	// Time is how long a device takes, or zero if that is not known.
	Time time.Duration
	// FailingTargets cannot be fenced by any means, and FailingDevices fence nothing.
	FailingTargets, FailingDevices []string
	// FailedTargets are like FailingTargets, because a status or a log shows that the last attempt failed.
	FailedTargets []string
}

// Attempt is the course of one request to fence a node.
type Attempt struct {
	Target string
	Works  bool
	// Calls are in order. If the attempt works, those of its last level do.
	Calls []Call
	// Obstacles tell why the devices that were considered did not do it.
	Obstacles []Obstacle
}

// Call is one use of a device.
type Call struct {
	// Device is the ID of a resource, or [WatchdogID].
	Device string
	// Level is zero for a node that has no levels.
	Level int
	Fails bool
	// Unlisted is set if the device has no list of targets, and so is only assumed to
	// reach this one.
	Unlisted bool
	// Flaw is why the target may live on, though the call succeeds.
	Flaw  Flaw
	Delay Delay
	// Takes is the time from the end of the delay until the call returns, and Limit its
	// timeout. Guessed is set if Takes is only a default.
	Takes, Limit time.Duration
	Guessed      bool
	// Kills is how long the target lives on after the delay.
	Kills time.Duration
}

// Obstacle is one reason why a node is not fenced.
type Obstacle struct {
	Kind   ObstacleKind
	Device string
	// Level is the one that names the device, or zero.
	Level int
	// Constraint keeps a device that is NotAllowed from the other nodes. It is empty
	// in an opt-in cluster that has none for it.
	Constraint string
	// Listed are the targets of a device for which the node is NotListed, and Parameter says
	// in words where they are.
	Listed    []string
	Parameter string
	// FailedOn are the nodes on which a device is Broken.
	FailedOn []string
}

// ObstacleKind classifies an [Obstacle].
type ObstacleKind uint8

// The obstacles.
const (
	// NoDevice is that there is none at all, and no wait for a watchdog.
	NoDevice ObstacleKind = iota
	NotListed
	// Disabled devices have target-role=Stopped.
	Disabled
	// NotAllowed devices may be used by no node that is left.
	NotAllowed
	// Broken devices have failed so often, or failed to start, that no node that is left
	// may run them. The fencer would still try, but the agent has shown that it cannot work there.
	Broken
	// Missing devices are named by a level, and not configured.
	Missing
	// TooSlow devices need longer than their timeout.
	TooSlow
	// NeedsCrashDump is fence_kdump, which succeeds only if the target's kernel has crashed.
	NeedsCrashDump
	// NeedsPerson is an agent that only waits for an administrator to confirm.
	NeedsPerson
	// OnlyItself is an agent that kills the node on which it runs.
	OnlyItself
	// DeviceFails, TargetFails and TargetHasFailed are among the [Conditions].
	DeviceFails
	TargetFails
	TargetHasFailed
)

// Fencer answers for one world, whose constraints must have been read.
type Fencer struct {
	w *state.World
	Conditions
	watchdog Watchdog
	devices  []*sched.Resource
}

// New returns a fencer.
func New(w *state.World, conditions Conditions) *Fencer {
	return &Fencer{w: w, Conditions: conditions, watchdog: WatchdogOf(w), devices: devicesIn(w)}
}

// devicesIn returns one instance of each configured device.
func devicesIn(w *state.World) (devices []*sched.Resource) {
	for _, r := range w.All {
		if r.Kind != sched.Primitive || !r.Is(sched.FenceDevice) || r.Is(sched.Removed) {
			continue
		}
		if r.Name == r.ConfigName || w.Cloned(r.ConfigName) == r {
			devices = append(devices, r)
		}
	}
	return devices
}

// Devices returns one instance of each.
func (f *Fencer) Devices() []*sched.Resource { return f.devices }

func (f *Fencer) device(id string) *sched.Resource {
	i := slices.IndexFunc(f.devices, func(r *sched.Resource) bool { return r.ConfigName == id })
	if i < 0 {
		return nil
	}
	return f.devices[i]
}

// Fence tries to fence a node. The members are the cluster nodes of the partition that
// asks, which may include the target.
func (f *Fencer) Fence(target *sched.Node, members []*sched.Node) Attempt {
	// A node fences itself only if it is the sole member.
	if len(members) > 1 {
		members = slices.DeleteFunc(slices.Clone(members), func(n *sched.Node) bool { return n == target })
	}
	r := request{Fencer: f, target: target, executors: members, Attempt: Attempt{Target: target.Name}}
	if levels := levelsOf(f.w.Cluster, target); len(levels) > 0 {
		r.Works = slices.ContainsFunc(levels, r.tryLevel)
	} else {
		r.Works = r.tryAny()
	}
	if !r.Works && len(r.Obstacles) == 0 {
		r.Obstacles = []Obstacle{{Kind: NoDevice}}
	}
	return r.Attempt
}

// request is an attempt under way.
type request struct {
	*Fencer
	Attempt
	target    *sched.Node
	executors []*sched.Node
}

// tryAny tries each capable device in turn, and at last waits for the watchdog.
func (r *request) tryAny() bool {
	for _, device := range r.devices {
		if r.w.Def(device).Agent.Type == watchdogAgent {
			continue
		}
		if call, capable := r.prepare(device.ConfigName, 0); capable && r.make(call) {
			return true
		}
	}
	if r.watchdog.Wait == 0 {
		return false
	}
	call, capable := r.prepare(WatchdogID, 0)
	return capable && r.make(call)
}

// tryLevel calls no device of a level unless all are capable.
func (r *request) tryLevel(l level) bool {
	var calls []Call
	for _, id := range l.devices {
		call, capable := r.prepare(id, l.index)
		if !capable {
			return false
		}
		calls = append(calls, call)
	}
	return !slices.ContainsFunc(calls, func(call Call) bool { return !r.make(call) })
}

// prepare returns the call of a device, unless no node can use that on the target.
func (r *request) prepare(id string, level int) (call Call, capable bool) {
	refuse := func(obstacle Obstacle) (Call, bool) {
		obstacle.Device, obstacle.Level = id, level
		r.Obstacles = append(r.Obstacles, obstacle)
		return Call{}, false
	}
	device := r.device(id)
	if id == WatchdogID && r.watchdog.Wait > 0 && (device == nil || r.w.Def(device).Agent.Type == watchdogAgent) {
		if listed := r.watchdog.Confined; listed != nil && !hasName(listed, r.Target) {
			return refuse(Obstacle{Kind: NotListed, Listed: listed, Parameter: ownLists})
		}
		return r.watchdog.call(level), true
	}
	if device == nil {
		return refuse(Obstacle{Kind: Missing})
	}

	// Parameters may differ from node to node, so each is asked.
	obstacle := Obstacle{Kind: NotAllowed}
	var brokenOn []string
	for _, executor := range r.executors {
		params := r.w.Params(device, executor)
		listed, parameter := r.listOf(device, params)
		static := parameter != ""
		switch welcome := r.w.WelcomeOf(device, executor); {
		case static && !hasName(listed, r.Target):
			obstacle = Obstacle{Kind: NotListed, Listed: listed, Parameter: parameter}
		case r.w.Def(device).TargetRole == sched.Stopped:
			return refuse(Obstacle{Kind: Disabled})
		case executor != r.target && agentspec.Of(r.w.Def(device).Agent).Reach == agentspec.OwnMachine:
			obstacle = Obstacle{Kind: OnlyItself}
		case !welcome.Allowed:
			obstacle = Obstacle{Kind: NotAllowed, Constraint: welcome.Constraint}
		case r.w.OverThreshold(device, executor) > 0:
			brokenOn = append(brokenOn, executor.Name)
		default:
			call = r.callOf(device, params)
			call.Level, call.Unlisted, call.Flaw = level, !static, r.FlawOf(device)
			return call, true
		}
	}
	if brokenOn != nil {
		return refuse(Obstacle{Kind: Broken, FailedOn: brokenOn})
	}
	return refuse(obstacle)
}

const ownLists = "pcmk_host_list or pcmk_host_map"

// listOf returns the targets of a device, and where they are, unless they cannot be known.
func (r *request) listOf(device *sched.Resource, params sched.Settings) (names []string, parameter string) {
	if names, static := TargetsOf(params); static {
		return names, ownLists
	}
	// A list that has no node of the cluster has been disguised, or is not understood.
	names, parameter = pluginTargets(r.w.Def(device).Agent, params)
	if params.Has("pcmk_host_check") || !slices.ContainsFunc(names, func(name string) bool { return r.w.NodeNamed(name) != nil }) {
		return nil, ""
	}
	return names, parameter
}

// make records a call, and reports whether it succeeds.
func (r *request) make(call Call) bool {
	fail := func(kind ObstacleKind) {
		call.Fails = true
		r.Obstacles = append(r.Obstacles, Obstacle{Kind: kind, Device: call.Device, Level: call.Level})
	}
	switch device := r.device(call.Device); {
	case hasName(r.FailingTargets, r.Target):
		fail(TargetFails)
	case hasName(r.FailedTargets, r.Target):
		fail(TargetHasFailed)
	case slices.Contains(r.FailingDevices, call.Device):
		fail(DeviceFails)
	case device != nil && r.w.Def(device).Agent.Type == kdumpAgent:
		call.Takes, call.Guessed = call.Limit, false
		fail(NeedsCrashDump)
	case device != nil && isManual(r.w.Def(device).Agent):
		call.Takes, call.Guessed = call.Limit, false
		fail(NeedsPerson)
	case call.Takes > call.Limit:
		call.Takes = call.Limit
		fail(TooSlow)
	}
	r.Calls = append(r.Calls, call)
	return !call.Fails
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
