package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// The commands that set up membership: Corosync, its quorum device, and SBD.

func corosyncVerbs() []verb {
	return []verb{
		does("update", (*config).configureCorosync),
		idle(displays + " uuid"),
	}
}

func quorumVerbs() []verb {
	return []verb{
		does("update", func(cfg *config, c *command) { cfg.setCorosync(c, "quorum", c.pairs()) }),
		under("device", quorumDeviceVerbs),
		idle(displays + " expected-votes unblock"), // which last only until a restart
	}
}

func quorumDeviceVerbs() []verb {
	return []verb{
		does("add update", (*config).configureQuorumDevice),
		does("remove delete", func(cfg *config, _ *command) { cfg.corosync.RemoveDevice() }),
		idle(displays + " heuristics"),
	}
}

func sbdVerbs() []verb {
	return []verb{
		does("enable", (*config).enableSBD),
		does("disable", func(cfg *config, _ *command) {
			cfg.corosync.SetSBD(nil)
			cfg.properties.remove("have-watchdog")
		}),
		idle(displays + " device watchdog"),
	}
}

// configureCorosync reads the sections that follow the nodes of a cluster.
func (cfg *config) configureCorosync(c *command) {
	for _, key := range []string{
		"totem.token", "totem.token_coefficient", "totem.consensus", "quorum.wait_for_all", "quorum.auto_tie_breaker", "quorum.last_man_standing",
	} {
		section, name, _ := strings.Cut(key, ".")
		if f, given := c.flags["--"+name]; given { // as pcs 0.9 has them
			cfg.setCorosync(c, section, []pair{{name: name, value: f.word}})
		}
	}
	for c.more() {
		section := c.expect("transport", "link", "compression", "crypto", "totem", "quorum")
		if section == "transport" {
			c.accept("knet", "udp", "udpu")
		}
		cfg.setCorosync(c, section, c.pairs())
	}
}

func (cfg *config) configureQuorumDevice(c *command) {
	cfg.setCorosync(c, "quorum.device", c.pairs())
	for c.more() {
		if c.expect("model", "heuristics") == "heuristics" {
			c.pairs()
			c.Warnf(model.Ignored, c.line, "the heuristics of the quorum device are taken to pass on every node")
			continue
		}
		if c.atName("heuristics") {
			cfg.setCorosync(c, "quorum.device", []pair{{name: "model", value: c.next("")}})
		}
		cfg.setCorosync(c, "quorum.device.net", c.pairs())
	}
}

func (cfg *config) setCorosync(c *command, section string, pairs []pair) {
	for _, p := range pairs {
		if err := cfg.corosync.Set(section+"."+p.name, p.value.text); err != nil {
			c.failf(p.value, "%s %w", p.name, err)
		}
	}
}

func (cfg *config) enableSBD(c *command) {
	sbd := &model.SBD{}
	devices := texts(c.values("--device"))
	for _, p := range c.pairs() {
		switch p.name {
		case "device":
			devices = append(devices, p.value.text)
		case "SBD_WATCHDOG_TIMEOUT":
			timeout, valid := value.Duration(p.value.text)
			if !valid {
				c.failf(p.value, "expected a number of seconds, found %q", p.value.text)
			}
			sbd.WatchdogTimeout = timeout
		}
	}
	// A node has the devices given as PATH@NODE or, with none, those given for all.
	var owners []string
	for _, device := range devices[:min(len(devices), maxList)] {
		_, node, _ := strings.Cut(device, "@")
		owners = append(owners, node)
		sbd.Disks = max(sbd.Disks, len(owners)-len(without(slices.Clone(owners), node)))
	}
	cfg.corosync.SetSBD(sbd)
	// The cluster sets this by itself once SBD runs.
	c.set(&cfg.properties, "have-watchdog", "true")
}
