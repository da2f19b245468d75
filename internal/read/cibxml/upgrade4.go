package cibxml

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// upgradePrefix begins the IDs that Pacemaker makes in this conversion.
const upgradePrefix = "pcmk__3_10_upgrade-"

// to4 is the conversion from schema 3.10 to 4.0, which retired what Pacemaker 2
// had deprecated.
type to4 struct {
	*reader
	config *element
	// before knows the elements as they were before any was dropped.
	before *index
	// needed says that the document has something that schema 4.0 refuses.
	needed bool
}

func (r *reader) upgradeTo4() {
	config := r.root.Child("configuration")
	u := &to4{reader: r, config: config, before: &index{root: config}}
	shared := false
	config.Walk(func(e *element) { shared = shared || e.Has("id-ref") })
	if shared {
		u.before.build()
	}

	u.dropResources()
	config.Walk(u.convert)
	u.constraints()
	u.pingNodes()
	if !u.needed {
		return
	}
	if shared {
		u.rescueDefinitions()
	}
	after := &index{root: r.root}
	r.root.Walk(func(e *element) {
		sortSets(e, after)
		if isSet(e) {
			dropRepeatedPairs(e, after)
		}
	})
	if shared {
		u.rescueDefinitions()
	}
}

// note records a change that makes the conversion necessary.
func (u *to4) note(kind model.WarningKind, e *element, format string, args ...any) {
	u.needed = true
	u.warn(kind, e, format, args...)
}

func (u *to4) convert(e *element) {
	switch e.Name {
	case "master":
		u.note(model.Deprecated, e, "<master> is now a <clone> with promotable=true")
		id := upgradePrefix + "promotable-legacy-" + e.ID() + "-meta_attributes"
		set := xmldoc.New("meta_attributes", "id", id, "score", "INFINITY").Add(newPair(id+"-promotable", "promotable", "true"))
		e.Name, e.Children = "clone", slices.Insert(e.Children, 0, set)
	case "docker", "podman":
		u.needed = renameAttr(e, "masters", "promoted-max") || u.needed
	case "date_spec":
		if e.Unset("moon") {
			u.note(model.Ignored, e, "moon is obsolete and dropped")
		}
	case "fencing-topology":
		e.Remove(func(level *element) bool {
			tooHigh := value.Count(level.Get("index")) > 9
			if tooHigh {
				u.note(model.Ignored, level, "the fencing level is dropped: its index is above 9")
			}
			return tooHigh
		})
	}
	for _, set := range e.Children {
		if isSet(set) {
			set.Remove(func(pair *element) bool { return pair.Name == "nvpair" && u.pair(pair, set, e) })
		}
	}
}

// pair converts a pair in a set of owner, and reports whether to drop it.
func (u *to4) pair(pair, set, owner *element) bool {
	if id, isRef := pair.Lookup("id-ref"); isRef {
		target := u.before.find("nvpair", id, nil)
		if target == nil || !pair.Has("name") && target.Has("value") {
			return false
		}
		u.needed = true
		name := pair.Get("name")
		pair.Attrs = newPair(upgradePrefix+id+"-"+xmlid.Sanitize(name), name, target.Get("value")).Attrs
		if !target.Has("value") {
			return true
		}
	}
	name := pair.Get("name")
	if !pair.Has("value") {
		u.note(model.Ignored, pair, "%s is dropped: it has no value", name)
		return true
	}
	if !isRetired(pair, set, owner) {
		return false
	}
	if !modernize(pair) {
		u.note(model.Ignored, pair, "%s is obsolete and dropped", name)
		return true
	}
	u.note(model.Deprecated, pair, "this %s is now written %s=%q", name, pair.Get("name"), pair.Get("value"))
	return false
}

// isRetired reports whether schema 4.0 refuses a pair in a set of owner.
func isRetired(pair, set, owner *element) bool {
	const options syntax = "remove-after-stop, crmd-integration-timeout, crmd-finalization-timeout, crmd-transition-delay"
	switch name := pair.Get("name"); {
	case set.Name == "cluster_property_set":
		return options.lists(name) || name == "stonith-action" && pair.Get("value") == "poweroff"
	case set.Name != "meta_attributes":
		return false
	case owner.Name == "op" || owner.Name == "op_defaults":
		return name == "can_fail" || name == "role_after_failure"
	default:
		return name == "restart-type"
	}
}

// modernize rewrites a retired pair, or reports that it has no successor.
func modernize(pair *element) bool {
	switch name := pair.Get("name"); name {
	case "stonith-action":
		pair.Set("value", "off")
	case "crmd-integration-timeout", "crmd-finalization-timeout":
		pair.Set("name", "join"+name[len("crmd"):])
	case "crmd-transition-delay":
		pair.Set("name", "transition-delay")
	default:
		return false
	}
	return true
}

// dropResources removes the resources of kinds that are no longer supported,
// and whatever is left empty or pointless without them.
func (u *to4) dropResources() {
	resources := u.config.Child("resources")
	retired := func(e *element) bool { return e.Get("class") == "nagios" || e.Get("class") == "upstart" }
	gone := map[string]bool{}
	for template := range resources.Named("template") {
		if retired(template) {
			gone[template.ID()] = true
		}
	}
	var drop func(e *element) bool
	drop = func(e *element) bool {
		why := ""
		switch e.Name {
		case "primitive", "template":
			if retired(e) || e.Has("template") && gone[e.Get("template")] {
				why = "the classes nagios and upstart are no longer supported"
			}
		case "group", "clone", "master":
			if e.Remove(drop) && e.Child("primitive") == nil && e.Child("group") == nil {
				why = "nothing is left in it"
			}
		case "bundle":
			e.Remove(drop)
			if e.Child("rkt") != nil {
				why = "rkt is no longer supported"
			}
		}
		if why != "" {
			gone[e.ID()] = true
			u.note(model.Ignored, e, "<%s> is dropped: %s", e.Name, why)
		}
		return why != ""
	}
	resources.Remove(drop)
	if len(gone) > 0 {
		u.dropConstraints(gone)
	}
}

func (u *to4) dropConstraints(gone map[string]bool) {
	delete(gone, "")
	emptied := func(set *element) bool {
		members := u.before.follow(set, nil)
		members.Remove(func(ref *element) bool { return gone[ref.ID()] })
		return set.Name == "resource_set" && members != nil && members.Child("resource_ref") == nil
	}
	u.config.Child("constraints").Remove(func(e *element) bool {
		dropped := e.Remove(emptied) && e.Child("resource_set") == nil ||
			gone[e.Get("rsc")] || gone[e.Get("with-rsc")] || gone[e.Get("first")] || gone[e.Get("then")]
		if dropped {
			u.note(model.Ignored, e, "<%s> is dropped with the resources that it names", e.Name)
		}
		return dropped
	})
}

func (u *to4) constraints() {
	section := u.config.Child("constraints")
	if section == nil {
		return
	}
	converted := make([]*element, 0, len(section.Children))
	for _, e := range section.Children {
		lifetime := e.Child("lifetime")
		if lifetime != nil {
			e.Remove(func(child *element) bool { return child == lifetime })
		}
		if e.Name != "rsc_location" {
			converted = append(converted, e)
			if lifetime != nil {
				u.note(model.Ignored, e, "<lifetime> is obsolete and dropped, so the constraint always applies")
			}
			continue
		}
		for i, location := range u.splitRules(e) {
			converted = append(converted, location)
			if lifetime != nil {
				u.note(model.Ignored, location, "<lifetime> is obsolete; its upgrade leaves a rule without a score")
				wrapLifetime(location, lifetime, i > 0)
			}
		}
	}
	section.Children = converted
}

// splitRules makes a constraint of each rule of a location.
func (u *to4) splitRules(e *element) (locations []*element) {
	var rules, rest []*element
	for _, child := range e.Children {
		if child.Name == "rule" {
			rules = append(rules, child)
		} else {
			rest = append(rest, child)
		}
	}
	if len(rules) < 2 {
		return []*element{e}
	}
	u.note(model.Deprecated, e, "a location now has one rule, so this becomes %d constraints", len(rules))
	for i, rule := range rules {
		if !u.spend(&element{Offset: e.Offset, Children: rest}) {
			break
		}
		location := &element{Name: e.Name, Attrs: slices.Clone(e.Attrs), Offset: e.Offset}
		location.Set("id", upgradePrefix+e.ID()+"-"+strconv.Itoa(i+1))
		if i == 0 {
			location.Add(rest...)
		} else {
			location.Add(referencesTo(rest)...)
		}
		locations = append(locations, location.Add(rule))
	}
	return locations
}

func referencesTo(elements []*element) (refs []*element) {
	for _, e := range elements {
		if e.IsMarkup() {
			refs = append(refs, xmldoc.New(e.Name, "id-ref", cmp.Or(e.Get("id-ref"), e.ID())))
		}
	}
	return refs
}

// wrapLifetime joins a location's preference and its lifetime in one rule. As
// Pacemaker gives that rule no score, it then ignores the whole constraint.
func wrapLifetime(location, lifetime *element, byRef bool) {
	prefix := upgradePrefix + location.ID()
	preference := location.Child("rule")
	if preference == nil {
		test := xmldoc.New("expression", "id", prefix+"-node-score-rule-expr", "attribute", "#uname", "operation", "eq", "value", location.Get("node"))
		preference = xmldoc.New("rule", "id", prefix+"-node-score-rule", "score", location.Get("score")).Add(test)
		location.Unset("node")
		location.Unset("score")
	}
	periods := slices.Collect(lifetime.Named("rule"))
	if byRef {
		periods = referencesTo(periods)
	}
	if len(periods) > 1 {
		periods = []*element{xmldoc.New("rule", "id", prefix+"-lifetime-or-rule", "boolean-op", "or").Add(periods...)}
	}
	location.Remove(func(child *element) bool { return child == preference })
	location.Add(xmldoc.New("rule", "id", prefix+"-lifetime-and-rule", "boolean-op", "and").Add(preference).Add(periods...))
}

func (u *to4) pingNodes() {
	constraints := u.config.Child("constraints")
	for node := range u.config.Child("nodes").Named("node") {
		if node.Get("type") != "ping" {
			continue
		}
		name := node.Set("type", "member").Get("uname")
		u.note(model.Deprecated, node, "ping node %q is now a member from which all resources are banned", name)
		if constraints == nil {
			constraints = xmldoc.New("constraints")
			u.config.Add(constraints)
		}
		ban := xmldoc.New("rsc_location", "id", xmlid.Sanitize(upgradePrefix+"ping-node-ban-"+name),
			"rsc-pattern", ".*", "node", name, "score", "-INFINITY", "resource-discovery", "never")
		ban.Offset = node.Offset
		constraints.Add(ban)
	}
}

// rescueDefinitions moves each dropped element that is still referred to into
// the place of the first reference.
func (u *to4) rescueDefinitions() {
	present := map[key]bool{}
	u.config.Walk(func(e *element) { present[key{e.Name, e.ID()}] = true })
	u.config.Walk(func(e *element) {
		id, isRef := e.Lookup("id-ref")
		if !isRef || present[key{e.Name, id}] {
			return
		}
		if target := u.before.find(e.Name, id, nil); target != nil {
			*e = *target.Clone()
			e.Walk(func(part *element) {
				k := key{part.Name, part.ID()}
				if present[k] && k.id != "" && definesID(part) { // rescued earlier, on its own
					*part = *xmldoc.New(k.name, "id-ref", k.id)
				}
				present[k] = true
			})
		}
	})
}

// sortSets is a side effect of the conversion: sets go after their siblings,
// the best first. It shows where Pacemaker reads sets in document order.
func sortSets(parent *element, x *index) {
	if !slices.ContainsFunc(parent.Children, isSet) {
		return
	}
	rank := func(e *element) model.Score {
		switch set := x.follow(e, nil); {
		case !isSet(e):
			return model.Infinity + 2
		case set.ID() == "cib-bootstrap-options":
			return model.Infinity + 1
		default:
			return scoreOrZero(set)
		}
	}
	slices.SortStableFunc(parent.Children, func(a, b *element) int { return cmp.Compare(rank(b), rank(a)) })
}

// dropRepeatedPairs is the other side effect. Of the pairs with one name, it
// keeps the first after the last "#default", or else that one.
func dropRepeatedPairs(set *element, x *index) {
	kept := map[string]*element{}
	isDefault := func(pair *element) bool { return x.follow(pair, nil).Get("value") == "#default" }
	for pair := range set.Named("nvpair") {
		name := x.follow(pair, nil).Get("name")
		if earlier := kept[name]; earlier == nil || isDefault(earlier) || isDefault(pair) {
			kept[name] = pair
		}
	}
	set.Remove(func(pair *element) bool {
		name := x.follow(pair, nil).Get("name")
		return pair.Name == "nvpair" && name != "" && kept[name] != pair
	})
}
