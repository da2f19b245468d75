package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/sched"
)

func missingUnfencing(c *checker) {
	for _, p := range c.layout.primitives {
		if p.spec.Unfences && p.def.Meta.Get("provides") != "unfencing" && !ruled(p.written.meta, "provides") {
			c.report(p.ConfigName, "%s fences a node by cutting it off from its disks, but lacks provides=unfencing, so the node may not get them back when it returns", p.ConfigName).
				fix("set the meta-attribute provides=unfencing on %s", p.ConfigName)
		}
	}
}

func unreliableFenceDevices(c *checker) {
	w := state.Open(c.result.Trace)
	f := fencer.New(w, fencer.Conditions{})
	fixes := map[fencer.Flaw]string{
		fencer.ForTests:       "use a device that cuts the power, or SBD",
		fencer.SharedBoard:    "give each node a device of its own, with its address and with only its name in pcmk_host_list",
		fencer.HarmlessAction: "remove pcmk_" + string(w.FenceAction) + "_action, or set it to off",
	}
	for _, device := range f.Devices() {
		if flaw := f.FlawOf(device); w.Fencing && flaw != fencer.Flawless {
			c.report(device.ConfigName, "%s %s, so it can report a node dead that still runs, and its services then run twice", device.ConfigName, flaw.Words()).
				fix("%s", fixes[flaw])
		}
	}
}

func ineffectiveFencingDelay(c *checker) {
	const option = "priority-fencing-delay"
	l := c.layout
	if l.PriorityFencingDelay == 0 || !l.Fencing || ruled(c.cluster.Options, option) {
		return
	}
	hasPriority := func(p *primitive) bool { return p.Priority != 0 || ruled(p.written.meta, "priority") }
	if !slices.ContainsFunc(l.primitives, hasPriority) {
		c.report(option, "%s is set, but no resource has a priority, so neither node is favoured and the wrong one can win a split", option).
			fix("set the meta-attribute priority on the resource whose node should survive")
	}
	for _, p := range l.primitives {
		text, _ := p.param("pcmk_delay_max")
		random, _ := value.Interval(text)
		if p.Is(sched.FenceDevice) && random >= l.PriorityFencingDelay {
			c.report(p.ConfigName, "the random delay of %s, pcmk_delay_max, can outlast %s=%s, so the wrong node can win a split",
				p.ConfigName, option, seconds(l.PriorityFencingDelay)).
				fix("raise %s to %s, which is twice that delay", option, seconds(2*random))
		}
	}
}
