package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/fencer"

	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

func noFenceDevice(c *checker) {
	if l := c.layout; l.Fencing && !l.HasFenceDevice && len(l.Resources) > 0 {
		name := c.optionName("stonith-enabled")
		c.report(name, "%s is true, as it is by default, but no fence device is configured, so no resource is started or recovered", name).
			fix("add a fence device; only a test cluster can do with %s=false", name)
	}
}

func fencingDisabled(c *checker) {
	if c.layout.Fencing {
		return
	}
	var blocked []string
	for r := range c.status.All() {
		if r.Blocked && r.Failed && r.Kind == pengine.Primitive {
			blocked = append(blocked, r.ConfigID+" on "+cmp.Or(r.Node, "its node"))
		}
	}
	name := c.optionName("stonith-enabled")
	d := c.report(name, "%s is false, so a failed stop blocks its resource where it is, and what ran on a lost node may run twice", name).
		fix("add a fence device and set %s=true", name)
	if len(blocked) > 0 {
		d.Message += "; " + list(blocked) + agree(blocked, " is", " are") + " blocked now"
	}
}

func unfencedNodes(c *checker) {
	l := state.Open(c.result.Trace)
	members := slices.DeleteFunc(slices.Clone(l.Nodes), func(n *sched.Node) bool { return n.Is(sched.Remote) })
	targets := slices.DeleteFunc(slices.Clone(l.Nodes), (*sched.Node).Guest) // a guest is fenced by stopping it
	if !l.Fencing || !l.HasFenceDevice || len(targets) == 1 {
		return
	}
	f := fencer.New(l, fencer.Conditions{})
	for _, n := range targets {
		if len(members) == 1 && n == members[0] {
			continue // there is no one to fence the only cluster node
		}
		attempt := f.Fence(n, members)
		if attempt.Works {
			continue
		}
		hint, fix := c.mendFencing(attempt)
		c.report(n.Name, "%s cannot be fenced: %s%s. If it is lost or fails to stop something, its resources are never recovered",
			n.Name, attempt.Reason(), hint).fix("%s", fix)
	}
}

// mendFencing says how to make an attempt work, and what else is worth knowing of why it does not.
func (c *checker) mendFencing(attempt fencer.Attempt) (hint, fix string) {
	for _, obstacle := range attempt.Obstacles {
		for _, name := range obstacle.Listed {
			if c.layout.NodeNamed(name) != nil {
				continue
			}
			if strings.Contains(name, ",") {
				return ", where " + name + " is read as one name", "separate the entries of pcmk_host_map with semicolons"
			}
			if hint := nodeHint(name, []string{attempt.Target}); hint != "" {
				return ", where " + name + " is no node" + hint, "correct the name"
			}
		}
	}
	switch obstacle := attempt.Main(); obstacle.Kind {
	case fencer.NoDevice:
		return "", "add a fence device, or set stonith-watchdog-timeout"
	case fencer.Disabled:
		return "", "enable " + obstacle.Device
	case fencer.NotAllowed:
		return "", "allow " + obstacle.Device + " on another node"
	case fencer.Broken:
		return "", "mend what makes " + obstacle.Device + " fail, and clean it up"
	case fencer.TooSlow:
		return "", "raise stonith-timeout"
	case fencer.NeedsCrashDump, fencer.NeedsPerson, fencer.OnlyItself:
		return "", "add a fencing level with a device that cuts the power"
	case fencer.Missing:
		return "", "correct the level"
	default:
		if obstacle.Level > 0 {
			return "", "name a device in the level that has the node in its list; devices outside its levels are never tried"
		}
		return "", "add it to the list of a device that can reach it, or add such a device"
	}
}
