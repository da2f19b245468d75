package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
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
	l := c.layout
	if !l.Fencing || !l.HasFenceDevice || c.selfFencing() {
		return
	}
	if len(slices.DeleteFunc(slices.Clone(l.Nodes), (*sched.Node).Guest)) == 1 {
		return // there is no one to fence the only node
	}
	devices := slices.DeleteFunc(slices.Clone(l.resources), func(r *sched.Resource) bool { return !r.Is(sched.FenceDevice) })
	for _, n := range l.Nodes {
		if n.Guest() { // a guest is fenced by stopping it
			continue
		}
		if obstacle, fix, fenced := c.fenceObstacle(n, devices); !fenced {
			c.report(n.Name, "%s cannot be fenced: %s. If it is lost or fails to stop something, its resources are never recovered", n.Name, obstacle).
				fix("%s", fix)
		}
	}
}

// selfFencing reports whether a lost node can be trusted to reset itself.
func (c *checker) selfFencing() bool {
	timeout, _ := value.Int(cmp.Or(c.options.Get("fencing-watchdog-timeout"), c.options.Get("stonith-watchdog-timeout")))
	return timeout != 0
}

// fenceObstacle says why none of the devices can fence a node.
func (c *checker) fenceObstacle(target *sched.Node, devices []*sched.Resource) (obstacle, fix string, fenced bool) {
	if len(devices) == 0 {
		return "there is a watchdog, but no fence device and no stonith-watchdog-timeout", "add a fence device, or set stonith-watchdog-timeout", false
	}
	var strangers []string
	for _, device := range devices {
		targets, static := targetsOf(c.layout.Params(device, target))
		switch {
		case static && !slices.ContainsFunc(targets, func(name string) bool { return strings.EqualFold(name, target.Name) }):
			strangers = append(strangers, slices.DeleteFunc(targets, func(name string) bool { return c.layout.NodeNamed(name) != nil })...)
		case c.layout.disabled(device):
			obstacle, fix = "its fence device "+device.ConfigName+" is disabled by target-role", "enable "+device.ConfigName
		case !slices.ContainsFunc(c.allowance(device).nodes, func(n *sched.Node) bool { return n != target }):
			obstacle, fix = "its fence device "+device.ConfigName+" is allowed on no other node", "allow "+device.ConfigName+" on another node"
		default:
			return "", "", true
		}
	}
	if obstacle != "" {
		return obstacle, fix, false
	}
	obstacle = "it is not in the pcmk_host_list or pcmk_host_map of " + list(namesOf(devices))
	for _, name := range strangers {
		if hint := nodeHint(name, []string{target.Name}); hint != "" {
			return obstacle + ", where " + name + " is no node" + hint, "correct the name", false
		}
	}
	return obstacle, "add it to the list of a device that can reach it, or add such a device", false
}

// targetsOf returns the nodes that a device fences, unless it finds them out by
// asking the hardware.
func targetsOf(params sched.Settings) (names []string, static bool) {
	separator := func(r rune) bool { return strings.ContainsRune(" \t\n,;", r) }
	names = strings.FieldsFunc(params.Get("pcmk_host_list"), separator)
	for _, mapping := range strings.FieldsFunc(params.Get("pcmk_host_map"), separator) {
		if end := strings.IndexAny(mapping, ":="); end > 0 {
			names = append(names, mapping[:end])
		}
	}
	check := strings.ToLower(params.Get("pcmk_host_check"))
	return names, check == "static-list" || check == "" && len(names) > 0
}
