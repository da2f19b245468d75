package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// letFence proposes ways past what keeps a node from being fenced. A device takes the
// given time, if that is known.
func (m mender) letFence(attempt fencer.Attempt, takes time.Duration) (remedies []remedy) {
	for _, o := range attempt.Obstacles {
		found := m.named[o.Device]
		switch {
		case o.Kind == fencer.Missing:
			remedies = append(remedies, m.respellLevel(o)...)
		case found == nil:
		case o.Kind == fencer.NotListed:
			remedies = append(remedies, m.listTarget(found[0], attempt.Target, o.Listed)...)
		case o.Kind == fencer.Disabled:
			remedies = append(remedies, m.enable(found[0], m.sourceOf(found[0], "target-role"))...)
		case o.Kind == fencer.NotAllowed:
			remedies = append(remedies, m.allowDevice(found[0], o.Constraint, attempt.Target)...)
		case o.Kind == fencer.Broken:
			remedies = append(remedies, m.cleanUp(found[0], m.nodesNamed(o.FailedOn))...)
		case o.Kind == fencer.TooSlow && takes > 0:
			name := "pcmk_" + cmp.Or(m.optionValue("stonith-action"), "reboot") + "_timeout"
			limit := strconv.Itoa(2*int(takes.Seconds())+1) + "s"
			remedies = append(remedies, m.setParam(found[0], name, limit, propose(routine, "set %s=%s on %s", name, limit, o.Device))...)
		}
	}
	return append(remedies, m.addLevel(attempt.Target)...)
}

// setParam completes a remedy that sets a parameter of a fence device.
func (m mender) setParam(device *sched.Resource, name, value string, fix remedy) []remedy {
	id := device.ConfigName
	_, params := edit.SetsOf(m.definition(device))
	stored := storageOf(params, name)
	typed := native(words("stonith", "update", id, name+"="+value), words("resource", "param", id, "set", name, value))
	if !stored.plain || device.Parent != nil {
		typed = stored.ofResource(id, "", name, value)
	}
	return fix.typed(typed).byPrimitive(id, func(p *model.Primitive) { p.Params = edit.Setting(p.Params, name, value) }).offered()
}

// listTarget adds a node to a device's pcmk_host_list, which keeps its other names.
//
// A device that is wired to one machine would kill that one, whatever name it is asked for, and
// report the wrong node dead. So it must serve several nodes already, or none under the
// names that it has, or be one that finds a machine by its name.
func (m mender) listTarget(device *sched.Resource, target string, listed []string) []remedy {
	const name = "pcmk_host_list"
	params := m.w.Params(device, nil)
	served := m.nodesNamed(listed)
	isMisnamed := len(served) == 0 && slices.ContainsFunc(listed, func(other string) bool { return m.nodeMeantBy(other) == target })
	isShared := len(served) > 1 || !params.Has("plug") && !params.Has("port") && findsByName(m.w.Def(device).Agent.Type)
	// Nobody but the administrator knows the port that a map would need.
	if !params.Has(name) || params.Has("pcmk_host_map") || !isMisnamed && !isShared {
		return nil
	}
	fix := propose(mending, "add %s to the %s of %s, if that device can reach it", target, name, device.ConfigName)
	return m.setParam(device, name, strings.Join(append(slices.Clip(listed), target), " "), fix)
}

// findsByName reports whether a fence agent works on shared storage, or asks a hypervisor.
func findsByName(agent string) bool {
	return slices.ContainsFunc(words("sbd", "scsi", "mpath", "vmware", "virsh", "libvirt", "xvm", "virt", "rhevm", "azure_arm", "gce", "kubevirt", "pve"),
		func(kind string) bool { return strings.Contains(agent, kind) })
}

// allowDevice lets a node that is left use a device.
func (m mender) allowDevice(device *sched.Resource, constraint, target string) []remedy {
	others := only(m.w.Nodes, func(n *sched.Node) bool { return n.Name != target && !n.Is(sched.Remote) })
	l, _ := m.constraintNamed(constraint).(*model.Location)
	switch {
	case l == nil:
		return m.allow(device.Top(), others)
	case l.ID == "" || l.Resource != device.Top().Name && l.Resource != device.ConfigName || watchesNodes(l):
		return nil
	}
	return []remedy{removeConstraint(l.ID, routine)}
}

// respellLevel corrects the name of a device in the levels that have it wrong.
func (m mender) respellLevel(o fencer.Obstacle) (remedies []remedy) {
	right := meant(o.Device, m.deviceNames())
	for i, level := range m.w.Cluster.FencingLevels {
		at := slices.Index(level.Devices, o.Device)
		if right == "" || at < 0 || level.ID == "" || level.Index != o.Level || slices.Contains(level.Devices, right) {
			continue
		}
		level.Devices = slices.Replace(slices.Clone(level.Devices), at, at+1, right)
		remedies = append(remedies, propose(mending, "write %s for %s in the fencing level %s", right, o.Device, level.ID).
			typed(cibadmin("modify", "fencing-topology", "fencing-level", "id", level.ID, "devices", strings.Join(level.Devices, ","))).
			by(func(c *model.Cluster) *model.Cluster {
				changed := *c
				changed.FencingLevels = slices.Replace(slices.Clone(c.FencingLevels), i, i+1, level)
				return &changed
			}))
	}
	return remedies
}

// addLevel falls back on a device that no level uses, for a node that has levels by its name. One
// that shares a level with another, as a power switch does, may not be enough alone.
func (m mender) addLevel(target string) (remedies []remedy) {
	const lastLevel = 9
	next, used := 0, []string(nil)
	for _, level := range m.w.Cluster.FencingLevels {
		isOwn := strings.EqualFold(level.Target, target)
		if isOwn {
			next = max(next, level.Index+1)
		}
		if isOwn || len(level.Devices) > 1 {
			used = append(used, level.Devices...)
		}
	}
	if next == 0 || next > lastLevel {
		return nil
	}
	for _, device := range without(m.deviceNames(), used) {
		listed, _ := fencer.TargetsOf(m.w.Params(m.named[device][0], nil))
		if !slices.Contains(listed, target) && (len(listed) > 0 || !findsByName(m.w.Def(m.named[device][0]).Agent.Type)) {
			continue
		}
		index := strconv.Itoa(next)
		level := model.FencingLevel{ID: xmlid.Sanitize("fl-" + target + "-" + index), Index: next, Target: target, Devices: words(device)}
		typed := cibadmin("create", "fencing-topology", "fencing-level", "id", level.ID, "index", index, "target", target, "devices", device)
		typed.pcs = native(words("stonith", "level", "add", index, target, device), nil).pcs
		remedies = append(remedies, propose(routine, "let %s fall back on %s, at level %d", target, device, next).typed(typed).
			by(func(c *model.Cluster) *model.Cluster {
				changed := *c
				changed.FencingLevels = append(slices.Clip(c.FencingLevels), level)
				return &changed
			}))
	}
	return remedies
}

// decideRace gives one node a head start, by delaying a device that fences it.
func (m mender) decideRace(winner string) (remedies []remedy) {
	const name = "pcmk_delay_base"
	for _, id := range m.deviceNames() {
		device := m.named[id][0]
		params := m.w.Params(device, nil)
		listed, static := fencer.TargetsOf(params)
		if static && !slices.Contains(listed, winner) {
			continue
		}
		delay := winner + ":15s"
		if len(m.nodesNamed(listed)) == 1 {
			delay = "15s"
		}
		remedies = append(remedies, m.setParam(device, name, delay, propose(routine, "let %s win, by %s=%s on %s", winner, name, delay, id))...)
	}
	return remedies
}

// enableFencing needs a device, without which the cluster would start nothing.
func (m mender) enableFencing() []remedy {
	if m.w.Fencing || len(m.deviceNames()) == 0 {
		return nil
	}
	return m.setOption("stonith-enabled", "true")
}
