package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// upgrade converts what old scripts set up and Pacemaker 3.0 no longer knows, as
// Pacemaker does when it reads an old configuration.
func (cfg *config) upgrade() {
	cfg.upgradeProperties()
	for _, set := range cfg.resourceDefaults {
		cfg.drop(&set.settings, "restart-type")
	}
	for _, set := range cfg.operationDefaults {
		cfg.drop(&set.settings, "can_fail", "role_after_failure")
	}
	var retired []*resource
	for _, top := range cfg.topLevel() {
		top.walk(func(r *resource) {
			cfg.upgradeResource(r)
			if r.agent.Class == "nagios" || r.agent.Class == "upstart" || r.kind == bundle && r.bundle.Container.Runtime == rkt {
				retired = append(retired, r)
			}
		})
	}
	for _, r := range retired {
		cfg.warnf(model.Ignored, cfg.Locate(r.id).Line, "%s is dropped: Pacemaker 3.0 has no nagios, upstart or rkt", r.id)
		cfg.removeResource(r)
	}
}

func (cfg *config) upgradeProperties() {
	for _, p := range slices.Clone(cfg.properties) {
		switch name := strings.ReplaceAll(p.name, "_", "-"); name {
		case "no-quorum-policy", "stonith-enabled", "stonith-action", "startup-fencing", "symmetric-cluster", "stop-orphan-resources",
			"stop-orphan-actions", "cluster-recheck-interval", "dc-deadtime", "election-timeout", "shutdown-escalation":
			cfg.rename(&cfg.properties, p.name, name)
		case "transition-idle-timeout":
			cfg.rename(&cfg.properties, p.name, "cluster-delay")
		case "crmd-integration-timeout", "crmd-finalization-timeout":
			cfg.rename(&cfg.properties, p.name, "join"+strings.TrimPrefix(name, "crmd"))
		case "crmd-transition-delay":
			cfg.rename(&cfg.properties, p.name, "transition-delay")
		case "default-action-timeout":
			cfg.moveToDefaults(p, cfg.ofOperations(), pair{"timeout", p.value})
		case "default-resource-stickiness":
			cfg.moveToDefaults(p, cfg.ofResources(), pair{"resource-stickiness", p.value})
		case "is-managed-default":
			cfg.moveToDefaults(p, cfg.ofResources(), pair{"is-managed", p.value})
		case "default-resource-failure-stickiness":
			if p.value.text == "-INFINITY" {
				cfg.moveToDefaults(p, cfg.ofResources(), pair{"migration-threshold", p.value.with("1")})
			}
			cfg.drop(&cfg.properties, p.name)
		case "default-migration-threshold", "expected-quorum-votes", "notification-agent", "notification-recipient", "remove-after-stop":
			cfg.drop(&cfg.properties, p.name)
		}
	}
	if i := cfg.properties.index("stonith-action"); i >= 0 && cfg.properties[i].value.text == "poweroff" {
		cfg.properties[i].value.text = "off"
	}
}

// moveToDefaults replaces a cluster option by a default, unless that is set.
func (cfg *config) moveToDefaults(old pair, d defaults, p pair) {
	cfg.firstSet(d)
	i := slices.IndexFunc(*d.sets, func(set *defaultSet) bool { return set.rule == nil })
	if i < 0 || slices.ContainsFunc(*d.sets, func(set *defaultSet) bool { return set.rule == nil && set.settings.index(p.name) >= 0 }) {
		cfg.drop(&cfg.properties, old.name)
		return
	}
	cfg.warnf(model.Deprecated, p.value.line, "%s is now %s in %s", old.name, p.name, d.section)
	cfg.properties.remove(old.name)
	(*d.sets)[i].settings.put(p)
}

func (cfg *config) upgradeResource(r *resource) {
	cfg.drop(&r.meta, "restart-type")
	for _, action := range []string{"list", "monitor", "off", "on", "reboot", "status"} {
		cfg.rename(&r.params, "pcmk_"+action+"_cmd", "pcmk_"+action+"_action")
	}
	for _, op := range slices.Backward(r.operations) { // the last one wins
		requires, ok := op.written["requires"]
		if !ok {
			continue
		}
		cfg.warnf(model.Deprecated, requires.line, "requires is now a meta-attribute of the resource")
		if (op.Name == model.Start || op.Name == model.Promote) && r.meta.index("requires") < 0 {
			r.meta.put(pair{"requires", requires})
		}
	}
}

// rename gives a setting its new name. If both names are set, the first wins.
func (cfg *config) rename(s *settings, old, name string) {
	i := s.index(old)
	if i < 0 || old == name {
		return
	}
	cfg.warnf(model.Deprecated, (*s)[i].value.line, "%s is now called %s", old, name)
	other := s.index(name)
	(*s)[i].name = name
	if other >= 0 {
		*s = slices.Delete(*s, max(i, other), max(i, other)+1)
	}
}

func (cfg *config) drop(s *settings, names ...string) {
	for _, name := range names {
		if i := s.index(name); i >= 0 {
			cfg.warnf(model.Ignored, (*s)[i].value.line, "%s is obsolete and dropped", name)
			s.remove(name)
		}
	}
}
