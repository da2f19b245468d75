package fencer

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/sched"
)

// Flaw is why a device may report success and leave its target running. The cluster
// believes it, and recovers as if all were well.
type Flaw uint8

// The flaws.
const (
	Flawless Flaw = iota
	// ForTests devices ask the target to reboot, or do nothing at all.
	ForTests
	// SharedBoard devices have the address of one machine, and answer for several.
	SharedBoard
	// HarmlessAction devices are told to do something other than cut the power.
	HarmlessAction
)

// FlawOf returns that of a device.
func (f *Fencer) FlawOf(device *sched.Resource) Flaw {
	reach, params := agentspec.Of(f.w.Def(device).Agent).Reach, f.w.Params(device, nil)
	action := params.Get("pcmk_" + string(f.w.FenceAction) + "_action")
	switch {
	case reach == agentspec.WillingMachine:
		return ForTests
	case slices.Contains([]string{"monitor", "status", "list", "metadata", "on"}, action):
		return HarmlessAction
	// A map would give each node an address of its own.
	case reach != agentspec.OneMachine, !params.Has("ip") && !params.Has("ipaddr"), params.Has("pcmk_host_map"):
		return Flawless
	}
	listed, static := TargetsOf(params)
	targets := slices.DeleteFunc(slices.Clone(f.w.Nodes), func(n *sched.Node) bool {
		return n.Guest() || static && !hasName(listed, n.Name) || !f.mayUse(device, n)
	})
	if len(targets) > 1 {
		return SharedBoard
	}
	return Flawless
}

// mayUse reports whether a device could be called for a target: the target's levels name
// it, or there are none, and another node is allowed to run it.
func (f *Fencer) mayUse(device *sched.Resource, target *sched.Node) bool {
	levels := levelsOf(f.w.Cluster, target)
	if len(levels) > 0 && !slices.ContainsFunc(levels, func(l level) bool { return slices.Contains(l.devices, device.ConfigName) }) {
		return false
	}
	return slices.ContainsFunc(f.w.Nodes, func(n *sched.Node) bool {
		return n != target && !n.Is(sched.Remote) && f.w.WelcomeOf(device, n).Allowed
	})
}

// Words returns a clause about a device that can follow "which".
func (f Flaw) Words() string {
	return [...]string{
		Flawless:       "has no known flaw",
		ForTests:       "has an agent that is meant only for tests",
		SharedBoard:    "has the address of one machine but answers for several",
		HarmlessAction: "is set to an action that cuts no power",
	}[f]
}
