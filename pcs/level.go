package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

func levelVerbs() []verb {
	return []verb{
		does("add", (*config).addLevel),
		does("remove delete clear", (*config).refuse),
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
	target := c.next("a node")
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
	for ok := true; ok; ok = c.atName() {
		w := c.next("a fence device")
		for device := range strings.SplitSeq(strings.TrimSuffix(w.text, ","), ",") {
			if !isID(device) {
				c.failf(w, "%q cannot be the ID of a fence device", device)
			}
			level.Devices = append(level.Devices, device)
		}
	}
	id := c.options("id")["id"]
	if level.Index > lastLevel {
		c.warnf(model.Ignored, c.line, "fencing levels above %d are dropped", lastLevel)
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
		if level.Devices = without(level.Devices, device); len(level.Devices) == 0 {
			cfg.ids.release(level.ID)
		}
	}
	cfg.levels = slices.DeleteFunc(cfg.levels, func(l model.FencingLevel) bool { return len(l.Devices) == 0 })
}
