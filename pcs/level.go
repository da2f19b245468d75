package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/model"
)

func levelVerbs() []verb {
	return []verb{
		does("add", (*config).addLevel),
		does("remove delete clear", (*config).removeLevels),
		idle(displays + " verify"),
	}
}

// lastLevel is the highest fencing level that Pacemaker 3.0 allows.
const lastLevel = 9

func (cfg *config) addLevel(c *command) {
	index := c.next("a level")
	level := model.FencingLevel{Index: c.count(index)}
	if level.Index == 0 {
		c.failf(index, "fencing levels count from 1")
	}
	name := c.target(&level, c.next("a node"))
	for ok := true; ok; ok = c.atName() {
		w := c.next("a fence device")
		for device := range strings.SplitSeq(strings.TrimSuffix(w.text, ","), ",") {
			if !xmlid.ValidASCII(device) {
				c.failf(w, "%q cannot be the ID of a fence device", device)
			}
			level.Devices = append(level.Devices, device)
		}
	}
	id := c.options("id")["id"]
	if level.Index > lastLevel {
		c.Warnf(model.Ignored, c.line, "fencing levels above %d are dropped", lastLevel)
		return
	}
	level.ID = cfg.newID(c, id, "fl", name, index.text)
	cfg.levels = append(cfg.levels, level)
}

// cutKind splits "kind%name", in which the kind may be left out.
func cutKind(text, usual string) (kind, name string) {
	if kind, name, found := strings.Cut(text, "%"); found {
		return kind, name
	}
	return usual, text
}

func (cfg *config) removeFromLevels(device string) {
	for i := range cfg.levels {
		level := &cfg.levels[i]
		level.Devices = without(level.Devices, device)
		if len(level.Devices) == 0 {
			cfg.ids.release(level.ID)
		}
	}
	cfg.levels = slices.DeleteFunc(cfg.levels, func(l model.FencingLevel) bool { return len(l.Devices) == 0 })
}

// target reads the nodes that a level is for, and returns the name that goes into its ID.
func (c *command) target(level *model.FencingLevel, target word) string {
	kind, name := cutKind(target.text, "node")
	switch oneOf(c, target.with(kind), "node", "regexp", "attrib") {
	case "regexp":
		level.TargetPattern = name
	case "attrib":
		name, level.TargetValue, _ = strings.Cut(name, "=")
		level.TargetAttribute = name
	default:
		level.Target = name
	}
	if name == "" || level.TargetAttribute != "" && level.TargetValue == "" {
		c.failf(target, "expected NODE, regexp%%PATTERN or attrib%%NAME=VALUE, found %q", target.text)
	}
	return name
}

// removeLevels removes the levels that have all that the command gives of an index, a
// target and devices.
func (cfg *config) removeLevels(c *command) {
	var wanted model.FencingLevel
	if isScore(c.peek(0)) {
		wanted.Index = c.count(c.next(""))
	}
	hasTarget := c.accept("target") || c.more() && !c.at("stonith") && !strings.Contains(c.peek(0), ",") && cfg.resources[c.peek(0)] == nil
	if hasTarget {
		c.target(&wanted, c.next("a node"))
	}
	c.accept("stonith")
	for c.more() {
		wanted.Devices = append(wanted.Devices, strings.Split(c.next("").text, ",")...)
	}
	before := len(cfg.levels)
	cfg.levels = slices.DeleteFunc(cfg.levels, func(l model.FencingLevel) bool {
		sameTarget := l.Target == wanted.Target && l.TargetPattern == wanted.TargetPattern &&
			l.TargetAttribute == wanted.TargetAttribute && l.TargetValue == wanted.TargetValue
		matches := (wanted.Index == 0 || l.Index == wanted.Index) && (!hasTarget || sameTarget) &&
			(wanted.Devices == nil || slices.Equal(l.Devices, wanted.Devices))
		if matches {
			cfg.ids.release(l.ID)
		}
		return matches
	})
	if len(cfg.levels) == before && wanted.Index > 0 && !cfg.fragment {
		c.failf(c.start, "there is no such fencing level to remove")
	}
}

// updateSCSIDevices changes the list of disks that a fence device guards.
func (cfg *config) updateSCSIDevices(c *command) {
	r := cfg.primitiveNamed(c.next("a fence device"))
	devices := strings.FieldsFunc(r.params.get("devices"), func(r rune) bool { return r == ',' })
	for ok := true; ok; ok = c.more() {
		verb := c.expect("set", "add", "remove", "delete")
		if verb == "set" {
			devices = nil
		}
		for c.atName("add", "remove", "delete") {
			device := c.next("a device").text
			devices = without(devices, device)
			if verb == "set" || verb == "add" {
				devices = append(devices, device)
			}
		}
	}
	c.set(&r.params, "devices", strings.Join(devices, ","))
}
