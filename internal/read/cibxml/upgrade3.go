package cibxml

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// Names that schema 3.0 no longer allows in name/value sets.
const (
	underscoredOptions syntax = "no_quorum_policy, stonith_enabled, stonith_action, startup_fencing, symmetric_cluster, " +
		"stop_orphan_resources, stop_orphan_actions, remove_after_stop, cluster_recheck_interval, dc_deadtime, " +
		"election_timeout, shutdown_escalation"
	oldStacks      syntax = "heartbeat, openais, cman, classic openais, classic openais (with plugin)"
	oldFenceParams syntax = "pcmk_list_cmd, pcmk_monitor_cmd, pcmk_off_cmd, pcmk_on_cmd, pcmk_reboot_cmd, pcmk_status_cmd"
	isolationNames syntax = "isolation, isolation-host, isolation-instance, isolation-wrapper"
	opMetaNames    syntax = "timeout, on-fail, role, enabled, record-pending, start-delay, interval-origin"
)

// to3 is the conversion from schema 2.10 to 3.0, which retired the syntax of
// Pacemaker 1.1.
type to3 struct {
	*reader
	config *element
	ids    idSet
	// needed says that the document has something that schema 3.0 refuses.
	needed bool
}

// upgradeTo3 converts a copy, since Pacemaker converts either everything or,
// if the document is valid as it is, nothing. A lenient reader also converts a
// mix of old names and newer syntax, as the crm shell does.
func (r *reader) upgradeTo3() {
	config := r.root.Child("configuration")
	if config == nil || !r.Lenient && usesSchema3(config) {
		return
	}
	warnings := len(r.warnings)
	u := &to3{reader: r, config: config.Clone(), ids: usedIDs(config)}
	u.unshare()
	u.options()
	u.config.Walk(func(e *element) {
		switch e.Name {
		case "node":
			if e.Get("type") == "normal" {
				e.Set("type", "member")
				u.needed = true
			}
		case "rsc_colocation":
			for _, name := range []string{"score-attribute", "score-attribute-mangle"} {
				if e.Unset(name) {
					u.note(e, "%s is obsolete and dropped, which leaves the colocation without a score", name)
				}
			}
		case "primitive", "template":
			u.primitive(e)
		}
	})
	if u.needed {
		*config = *u.config
	} else {
		r.warnings = r.warnings[:warnings]
	}
}

// usesSchema3 reports whether the configuration has syntax that no 2.x schema
// allows, which keeps Pacemaker from converting it.
func usesSchema3(config *element) (uses bool) {
	config.Walk(func(e *element) {
		has := func(names ...string) bool { return slices.ContainsFunc(names, e.Has) }
		switch e.Name {
		case "podman", "rsc_expression", "op_expression":
			uses = true
		case "docker", "rkt", "network", "resource_set", "rsc_colocation":
			uses = uses || has("promoted-max", "add-host", "kind", "influence")
		case "op":
			uses = uses || e.Get("on-fail") == "demote"
		case "expression":
			uses = uses || e.Get("type") == "integer"
		case "rule":
			uses = uses || !has("id-ref", "score", "score-attribute")
			return // its role is free text
		case "date_expression":
			uses = uses || e.Get("operation") == "in_range" && !has("end") && e.Child("duration") == nil
		case "date_spec", "duration":
			uses = uses || has("minutes", "seconds", "yeardays", "days")
		}
		for _, name := range []string{"role", "rsc-role", "with-rsc-role"} {
			uses = uses || e.Get(name) == "Promoted" || e.Get(name) == "Unpromoted"
		}
	})
	return uses
}

// note records a change that makes the conversion necessary.
func (u *to3) note(e *element, format string, args ...any) {
	u.needed = true
	u.warn(model.Deprecated, e, format, args...)
}

func (u *to3) rename(pair *element, name string) {
	u.note(pair, "%s is now called %s", pair.Get("name"), name)
	pair.Set("name", name)
}

func (u *to3) drop(pair *element) bool {
	u.note(pair, "%s=%q is obsolete and dropped", pair.Get("name"), pair.Get("value"))
	return true
}

// unshare writes out the references to sets and pairs that may be converted,
// because what becomes of a pair depends on where it is used.
func (u *to3) unshare() {
	original := &index{root: u.root}
	convertible := func(pair *element) bool {
		name := original.follow(pair, nil).Get("name")
		return name == "requires" || name == "pcmk_arg_map" || opMetaNames.lists(name) || oldFenceParams.lists(name) ||
			isolationNames.lists(name) || oldOption(name) != ""
	}
	// Sets go first, as their copies may refer to pairs. Copies of one kind are not
	// searched for more of that kind, or a set that refers to itself would never end.
	for _, ofKind := range []func(*element) bool{isSet, func(e *element) bool { return e.Name == "nvpair" }} {
		var refs []*element
		u.config.Walk(func(e *element) {
			if e.Has("id-ref") && ofKind(e) {
				refs = append(refs, e)
			}
		})
		for _, e := range refs {
			target := original.follow(e, nil)
			if target == nil || !u.spend(target) || !convertible(target) && !slices.ContainsFunc(target.Children, convertible) {
				continue
			}
			name, renamed := e.Lookup("name")
			*e = *u.copyOf(target)
			if renamed {
				e.Set("name", name)
			}
		}
	}
}

// copyOf returns a copy of e in which every ID is new. Once there have been too
// many copies, it is empty and the reading fails.
func (u *to3) copyOf(e *element) *element {
	if u.fault != nil {
		return xmldoc.New(e.Name)
	}
	clone := e.Clone()
	clone.Walk(func(e *element) {
		if u.spend(e) && e.Has("id") && definesID(e) {
			e.Set("id", u.ids.fresh(e.ID()))
		}
	})
	return clone
}

// oldOption returns the usual spelling of a cluster option that was replaced by
// a default for resources or operations, or else nothing.
func oldOption(name string) string {
	const names syntax = "default-action-timeout, default-resource-stickiness, is-managed-default, " +
		"default-resource-failure-stickiness, default-migration-threshold"
	if usual := strings.ReplaceAll(name, "_", "-"); names.lists(usual) && (name == usual || !strings.Contains(name, "-")) {
		return usual
	}
	return ""
}

func (u *to3) options() {
	moved := map[string][]*element{}
	for set := range u.config.Child("crm_config").Named("cluster_property_set") {
		conditional := set.Child("rule") != nil
		move := func(pair *element, section, name string) bool {
			if conditional {
				return u.drop(pair)
			}
			u.note(pair, "%s is now %s in %s", pair.Get("name"), name, section)
			moved[section] = append(moved[section], pair.Set("name", name))
			return true
		}
		set.Remove(func(pair *element) bool {
			name, text := pair.Get("name"), pair.Get("value")
			switch old := oldOption(name); {
			case underscoredOptions.lists(name):
				u.rename(pair, strings.ReplaceAll(name, "_", "-"))
			case name == "transition_idle_timeout":
				u.rename(pair, "cluster-delay")
			case old == "default-action-timeout":
				return move(pair, "op_defaults", "timeout")
			case old == "default-resource-stickiness":
				return move(pair, "rsc_defaults", "resource-stickiness")
			case old == "is-managed-default":
				return move(pair, "rsc_defaults", "is-managed")
			case old == "default-resource-failure-stickiness" && text == "-INFINITY":
				return move(pair.Set("value", "1"), "rsc_defaults", "migration-threshold")
			case old != "", name == "expected-quorum-votes", name == "notification-agent", name == "notification-recipient",
				name == "cluster-infrastructure" && oldStacks.lists(text):
				return u.drop(pair)
			}
			return false
		})
	}
	u.addDefaults("op_defaults", "_2TO3_-op-defaults", moved["op_defaults"])
	u.addDefaults("rsc_defaults", "_2TO3_-rsc-defaults", moved["rsc_defaults"])
}

func (u *to3) addDefaults(name, setID string, pairs []*element) {
	if pairs == nil {
		return
	}
	section := u.config.Child(name)
	if section == nil {
		u.config.Add(xmldoc.New(name).Add(xmldoc.New("meta_attributes", "id", u.ids.fresh(setID)).Add(pairs...)))
		return
	}
	set, taken := unconditional(section, "meta_attributes")
	for _, pair := range pairs {
		if set == nil || taken[pair.Get("name")] {
			u.warn(model.Ignored, pair, "the old option is lost: %s has no set without a rule, or already sets %s", name, pair.Get("name"))
		} else {
			set.Add(pair)
		}
	}
}

// unconditional returns the first set of a kind that has no rule, and the names
// that all such sets hold.
func unconditional(parent *element, kind string) (first *element, names map[string]bool) {
	names = map[string]bool{}
	for set := range parent.Named(kind) {
		if set.Child("rule") != nil || set.Has("id-ref") {
			continue
		}
		if first == nil {
			first = set
		}
		for pair := range set.Named("nvpair") {
			names[pair.Get("name")] = true
		}
	}
	return first, names
}

func (u *to3) primitive(e *element) {
	for set := range e.Named("instance_attributes") {
		set.Remove(u.parameter)
	}
	for set := range e.Named("meta_attributes") {
		u.metaAttributes(set)
	}
	_, own := unconditional(e, "meta_attributes")
	u.liftRequires(e, own["requires"])
	for op := range e.Child("operations").Named("op") {
		u.operationParameters(op, own)
	}
}

// parameter converts a resource's parameter, and reports whether to drop it.
func (u *to3) parameter(pair *element) bool {
	switch name := pair.Get("name"); {
	case oldFenceParams.lists(name):
		u.rename(pair, strings.TrimSuffix(name, "cmd")+"action")
	case name == "pcmk_arg_map":
		argument, isPort := strings.CutPrefix(pair.Get("value"), "port:")
		if !isPort || strings.Contains(argument, ",") {
			return u.drop(pair)
		}
		u.rename(pair.Set("value", argument), "pcmk_host_argument")
	}
	return false
}

// metaAttributes converts a set of a resource's meta-attributes. In a set without
// a rule, Pacemaker loses a converted pair unless it comes first.
func (u *to3) metaAttributes(set *element) {
	conditional, first := set.Child("rule") != nil, true
	set.Remove(func(pair *element) bool {
		name := pair.Get("name")
		switch survives := conditional || first; {
		case isolationNames.lists(name):
			if !survives {
				return u.drop(pair)
			}
			u.note(pair, "%s is obsolete, and becomes target-role=Stopped", name)
			pair.Set("name", "target-role").Set("value", "Stopped")
		case name == "resource-failure-stickiness" || name == "resource_failure_stickiness":
			// Alone, this one does not set the conversion off.
			if !survives || pair.Get("value") != "-INFINITY" {
				u.warn(model.Deprecated, pair, "%s is obsolete and dropped", name)
				return true
			}
			u.warn(model.Deprecated, pair, "%s=-INFINITY is now migration-threshold=1", name)
			pair.Set("name", "migration-threshold").Set("value", "1")
		}
		first = first && pair.Name != "nvpair"
		return false
	})
}
