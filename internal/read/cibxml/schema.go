package cibxml

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
)

// syntax is what an attribute may hold: one of the kinds in the first group of
// constants, or a list of words.
type syntax string

const (
	anyText    syntax = ""
	anID       syntax = "an XML name, which has no spaces or colons and does not begin with a digit"
	aReference syntax = "the id of an element"
	aScore     syntax = "an integer, INFINITY or -INFINITY"
	anInteger  syntax = "an integer"
	aCount     syntax = "an integer that is not negative"
)

const (
	booleans     syntax = "true, false, 1, 0"
	roles        syntax = "Stopped, Started, Promoted, Unpromoted, Master, Slave"
	actions      syntax = "start, promote, demote, stop"
	orderKinds   syntax = "Optional, Mandatory, Serialize"
	classes      syntax = "ocf, lsb, heartbeat, stonith, service, systemd"
	onFails      syntax = "ignore, block, demote, stop, restart, standby, fence, restart-container"
	discoveries  syntax = "always, never, exclusive"
	lossPolicies syntax = "stop, demote, fence, freeze"
	booleanOps   syntax = "and, or"
	comparisons  syntax = "eq, ne, lt, gt, lte, gte, defined, not_defined"
	valueTypes   syntax = "string, integer, number, version"
	valueSources syntax = "literal, param, meta"
	dateTests    syntax = "in_range, gt, lt, date_spec"
)

func (s syntax) words() []string { return strings.Split(string(s), ", ") }

// lists reports whether a list of words has the given one.
func (s syntax) lists(word string) bool {
	for listed := range strings.SplitSeq(string(s), ", ") {
		if listed == word {
			return true
		}
	}
	return false
}

func (s syntax) allows(text string) bool {
	if s == anyText {
		return true
	}
	text = strings.TrimSpace(text)
	switch s {
	case anID:
		return xmlid.Valid(text)
	case aReference:
		return true
	case aScore:
		return text == "INFINITY" || text == "+INFINITY" || text == "-INFINITY" || anInteger.allows(text)
	case anInteger:
		return aCount.allows(text) || strings.HasPrefix(text, "-") && isDigits(text[1:])
	case aCount:
		return isDigits(strings.TrimPrefix(text, "+"))
	}
	return s.lists(text)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// shape is what the schema says of an element, except for the choices between
// attributes and between children, which are in choices.go.
type shape struct {
	name string
	// required and optional are the attributes that have a syntax or are needed.
	required, optional []attribute
	// free lists the other attributes; one and many list the children that may
	// occur once and any number of times.
	free, one, many syntax
	// byRef says that an id-ref may stand for the element.
	byRef bool
}

type attribute struct {
	name   string
	syntax syntax
}

const (
	setNames       syntax = "instance_attributes, meta_attributes"
	conditionNames syntax = "expression, rule, date_expression, rsc_expression, op_expression"
)

// The schema is all constants, so it costs nothing when the program starts.
var (
	onlyID   = []attribute{{"id", anID}}
	setScore = []attribute{{"score", aScore}}
	counts   = []attribute{{"replicas", aCount}, {"replicas-per-host", aCount}, {"promoted-max", aCount}}
	image    = []attribute{{"image", anyText}}

	// shapes is the schema pacemaker-4.0, with the commonest elements first.
	shapes = []shape{
		{name: "nvpair", byRef: true, required: []attribute{{"id", anID}, {"name", anyText}, {"value", anyText}}},
		{
			name: "op", required: []attribute{{"id", anID}, {"name", anyText}, {"interval", anyText}},
			optional: []attribute{{"role", roles}, {"on-fail", onFails}, {"enabled", booleans}, {"record-pending", booleans}},
			free:     "timeout, start-delay, interval-origin, description", many: setNames,
		},
		{name: "operations", byRef: true, optional: onlyID, many: "op"},
		{
			name: "primitive", required: onlyID, optional: []attribute{{"class", classes}, {"template", aReference}},
			free: "provider, type, description", one: "operations", many: setNames + ", utilization",
		},
		{name: "meta_attributes", byRef: true, required: onlyID, optional: setScore, one: "rule", many: "nvpair"},
		{name: "instance_attributes", byRef: true, required: onlyID, optional: setScore, one: "rule", many: "nvpair"},
		{name: "utilization", byRef: true, required: onlyID, optional: setScore, one: "rule", many: "nvpair"},
		{name: "cluster_property_set", byRef: true, required: onlyID, optional: setScore, one: "rule", many: "nvpair"},
		{name: "group", required: onlyID, free: "description", many: "primitive, " + setNames},
		{name: "clone", required: onlyID, free: "description", one: "primitive, group", many: setNames},
		{
			name: "template", required: []attribute{{"id", anID}, {"class", classes}},
			free: "provider, type, description", one: "operations", many: setNames + ", utilization",
		},

		{
			name: "rsc_location", required: onlyID,
			optional: []attribute{{"rsc", aReference}, {"score", aScore}, {"role", roles}, {"resource-discovery", discoveries}},
			free:     "node, rsc-pattern", one: "rule", many: "resource_set",
		},
		{
			name: "rsc_colocation", required: onlyID,
			optional: []attribute{{"rsc", aReference}, {"with-rsc", aReference}, {"score", aScore}, {"rsc-role", roles}, {"with-rsc-role", roles}},
			free:     "node-attribute, influence", many: "resource_set",
		},
		{
			name: "rsc_order", required: onlyID, many: "resource_set",
			optional: []attribute{
				{"first", aReference}, {"then", aReference}, {"first-action", actions}, {"then-action", actions},
				{"kind", orderKinds}, {"score", aScore}, {"symmetrical", booleans}, {"require-all", booleans},
			},
		},
		{
			name: "rsc_ticket", required: []attribute{{"id", anID}, {"ticket", anyText}}, many: "resource_set",
			optional: []attribute{{"rsc", aReference}, {"rsc-role", roles}, {"loss-policy", lossPolicies}},
		},
		{
			name: "resource_set", byRef: true, required: onlyID, many: "resource_ref",
			optional: []attribute{
				{"sequential", booleans}, {"require-all", booleans}, {"ordering", "group, listed"},
				{"action", actions}, {"role", roles}, {"score", aScore}, {"kind", orderKinds},
			},
		},
		{name: "resource_ref", required: []attribute{{"id", aReference}}},

		{
			name: "rule", byRef: true, required: onlyID, optional: []attribute{{"boolean-op", booleanOps}, {"score", aScore}},
			free: "role, score-attribute", many: conditionNames,
		},
		{
			name: "expression", required: []attribute{{"id", anID}, {"attribute", anyText}, {"operation", comparisons}},
			optional: []attribute{{"type", valueTypes}, {"value-source", valueSources}}, free: "value",
		},
		{name: "date_expression", required: []attribute{{"id", anID}, {"operation", dateTests}}, free: "start, end", one: "duration, date_spec"},
		{name: "date_spec", required: onlyID, free: "years, months, monthdays, hours, minutes, seconds, yeardays, weekyears, weeks, weekdays, yearsdays"},
		{name: "duration", required: onlyID, free: "years, months, weeks, days, hours, minutes, seconds, monthdays, weekdays, yearsdays, weekyears, moon"},
		{name: "rsc_expression", required: onlyID, free: "class, provider, type"},
		{name: "op_expression", required: []attribute{{"id", anID}, {"name", anyText}}, free: "interval"},

		{name: "bundle", required: onlyID, free: "description", one: "docker, podman, network, storage, primitive", many: setNames},
		{name: "docker", required: image, optional: counts, free: "run-command, network, options"},
		{name: "podman", required: image, optional: counts, free: "run-command, network, options"},
		{
			name: "network", optional: []attribute{{"control-port", anInteger}, {"host-netmask", anInteger}, {"add-host", booleans}},
			free: "ip-range-start, host-interface", many: "port-mapping",
		},
		{name: "port-mapping", required: onlyID, optional: []attribute{{"port", anInteger}, {"internal-port", anInteger}}, free: "range"},
		{name: "storage", many: "storage-mapping"},
		{name: "storage-mapping", required: []attribute{{"id", anID}, {"target-dir", anyText}}, free: "source-dir, source-dir-root, options"},

		{
			name: "node", required: []attribute{{"id", anyText}, {"uname", anyText}},
			optional: []attribute{{"type", "member, remote"}, {"score", aScore}}, free: "description", many: "instance_attributes, utilization",
		},
		{name: "tag", required: onlyID, many: "obj_ref"},
		{name: "obj_ref", required: []attribute{{"id", anyText}}},
		{
			name: "fencing-level", required: []attribute{{"id", anID}, {"index", "1, 2, 3, 4, 5, 6, 7, 8, 9"}, {"devices", anyText}},
			free: "target, target-pattern, target-attribute, target-value",
		},
		{
			name: "cib", one: "configuration, status",
			optional: []attribute{{"admin_epoch", aCount}, {"epoch", aCount}, {"num_updates", aCount}, {"have-quorum", booleans}, {"no-quorum-panic", booleans}},
			free: "validate-with, crm_feature_set, dc-uuid, execution-date, cib-last-written, " +
				"update-origin, update-client, update-user, remote-tls-port, remote-clear-port",
		},
		{name: "configuration", one: "crm_config, nodes, resources, constraints, rsc_defaults, op_defaults, fencing-topology, tags, acls, alerts"},
		{name: "crm_config", many: "cluster_property_set"},
		{name: "nodes", many: "node"},
		{name: "resources", many: "primitive, group, clone, bundle, template"},
		{name: "constraints", many: "rsc_location, rsc_colocation, rsc_order, rsc_ticket"},
		{name: "rsc_defaults", many: "meta_attributes"},
		{name: "op_defaults", many: "meta_attributes"},
		{name: "fencing-topology", many: "fencing-level"},
		{name: "tags", many: "tag"},
	}
)

// shapeOf returns nil for the elements whose content is not checked: the
// status, ACLs and alerts.
func shapeOf(name string) *shape {
	for i := range shapes {
		if shapes[i].name == name {
			return &shapes[i]
		}
	}
	return nil
}

// syntaxOf returns the syntax of an attribute, and whether it is known at all.
func (s *shape) syntaxOf(name string) (syntax, bool) {
	for _, list := range [...][]attribute{s.required, s.optional} {
		for _, a := range list {
			if a.name == name {
				return a.syntax, true
			}
		}
	}
	if s.byRef && name == "id-ref" {
		return aReference, true
	}
	return anyText, s.free.lists(name)
}

func (s *shape) attributeNames() []string {
	names := s.free.words()
	for _, list := range [...][]attribute{s.required, s.optional} {
		for _, a := range list {
			names = append(names, a.name)
		}
	}
	return names
}
