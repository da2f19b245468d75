package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
)

// The versions of the JSON form. A cluster is written in the oldest that can hold it.
const (
	firstVersion = 1
	// corosyncVersion adds the field "corosync".
	corosyncVersion = 2
	newestVersion   = corosyncVersion
)

// maxJSONDepth is how deep rules, or resources, may lie within each other.
const maxJSONDepth = 256

func tooDeep() error { return fmt.Errorf("nested more than %d deep", maxJSONDepth) }

// clusterJSON is a cluster's fields after the version of their form.
type clusterJSON struct {
	Version int `json:"format_version"`
	plainCluster
}

// These have the fields of the originals without their JSON methods.
type (
	plainCluster Cluster
	plainRule    Rule
)

// variant is one implementation of an interface, and its name in JSON.
type variant struct {
	tag string
	typ reflect.Type
}

// variantsOf lists the implementations of an interface of this package.
func variantsOf(iface reflect.Type) []variant {
	switch iface {
	case reflect.TypeFor[Resource]():
		return []variant{
			{"primitive", reflect.TypeFor[*Primitive]()},
			{"group", reflect.TypeFor[*Group]()},
			{"clone", reflect.TypeFor[*Clone]()},
			{"bundle", reflect.TypeFor[*Bundle]()},
		}
	case reflect.TypeFor[Constraint]():
		return []variant{
			{"location", reflect.TypeFor[*Location]()},
			{"colocation", reflect.TypeFor[*Colocation]()},
			{"order", reflect.TypeFor[*Order]()},
			{"ticket", reflect.TypeFor[*TicketDependency]()},
		}
	case reflect.TypeFor[Condition]():
		return []variant{
			{"rule", reflect.TypeFor[*Rule]()},
			{"attribute", reflect.TypeFor[*Expression]()},
			{"date", reflect.TypeFor[*DateExpression]()},
			{"resource", reflect.TypeFor[*ResourceExpression]()},
			{"operation", reflect.TypeFor[*OperationExpression]()},
		}
	}
	return nil
}

// tagged is an object whose one key names the type of its value. It stands in
// for a Resource, a Constraint or a Condition in the copy that is marshalled.
type tagged map[string]any

func (tagged) ResourceID() string   { return "" }
func (tagged) ConstraintID() string { return "" }
func (tagged) isResource()          {}
func (tagged) isConstraint()        {}
func (tagged) isCondition()         {}

// tag wraps v, a value of the given interface, and all such values within it.
func tag(iface reflect.Type, v any, depth int) (tagged, error) {
	if depth > maxJSONDepth {
		return nil, tooDeep()
	}
	for _, variant := range variantsOf(iface) {
		if variant.typ != reflect.TypeOf(v) || reflect.ValueOf(v).IsNil() {
			continue
		}
		var err error
		switch original := v.(type) {
		case *Clone:
			clone := *original
			clone.Of, err = tag(iface, clone.Of, depth+1)
			v = clone
		case *Rule:
			rule := plainRule(*original)
			rule.Conditions, err = tagAll(rule.Conditions, depth+1)
			v = rule
		}
		return tagged{variant.tag: v}, err
	}
	return nil, fmt.Errorf("a %s is nil or of an unknown type", iface)
}

func tagAll[Interface any](list []Interface, depth int) ([]Interface, error) {
	all := make([]Interface, len(list))
	for i, v := range list {
		t, err := tag(reflect.TypeFor[Interface](), v, depth)
		if err != nil {
			return nil, err
		}
		all[i] = any(t).(Interface)
	}
	return all, nil
}

// MarshalJSON writes the cluster's fields after a "format_version". Each
// [Resource], [Constraint] and [Condition] is an object with one key that names
// its type, such as {"group": {...}}.
func (c Cluster) MarshalJSON() ([]byte, error) {
	var err error
	if c.Resources, err = tagAll(c.Resources, 1); err != nil {
		return nil, err
	}
	if c.Constraints, err = tagAll(c.Constraints, 1); err != nil {
		return nil, err
	}
	version := firstVersion
	if c.Corosync != nil {
		version = corosyncVersion
	}
	return json.Marshal(clusterJSON{version, plainCluster(c)})
}

// UnmarshalJSON replaces the cluster with one that [Cluster.MarshalJSON] wrote,
// in this release or an earlier one. It refuses a newer version, and unknown,
// repeated and missing fields, with a [*ReadError] that counts lines in data.
func (c *Cluster) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil // the convention of encoding/json
	}
	parsed, err := ParseJSON(string(data))
	if err == nil {
		*c = *parsed
	}
	return err
}

// ParseJSON is like [Cluster.UnmarshalJSON], but spares a large text being copied: the
// cluster's strings are parts of it.
func ParseJSON(text string) (*Cluster, error) {
	form, err := decodeJSON[clusterJSON](text)
	if err != nil || form.Version < firstVersion || form.Version > newestVersion {
		// The syntax and the version go first: they explain whatever else would seem wrong.
		return nil, cmp.Or(checkVersion(text), err)
	}
	return new(Cluster(form.plainCluster)), nil
}

func checkVersion(text string) error {
	var head struct {
		Version int `json:"format_version"`
	}
	err := json.Unmarshal([]byte(text), &head)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errorAfter(text[:max(bad.Offset-1, 0)], err)
	}
	switch {
	case head.Version > newestVersion:
		err = fmt.Errorf("format_version %d needs a newer release of pacesim: this one reads up to %d", head.Version, newestVersion)
	case head.Version < firstVersion:
		err = fmt.Errorf(`not a cluster: expected an object with "format_version": %d`, firstVersion)
	default:
		return nil
	}
	return errorAfter("", err)
}

// MarshalJSON writes the rule as it appears within a [Cluster].
func (r Rule) MarshalJSON() ([]byte, error) {
	var err error
	if r.Conditions, err = tagAll(r.Conditions, 1); err != nil {
		return nil, err
	}
	return json.Marshal(plainRule(r))
}

// UnmarshalJSON reads what [Rule.MarshalJSON] writes.
func (r *Rule) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	rule, err := decodeJSON[Rule](string(data))
	if err == nil {
		*r = rule
	}
	return err
}

// UnmarshalJSON reads a whole number, "INFINITY", "+INFINITY" or "-INFINITY".
// A score is always written as a number.
func (s *Score) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case "null":
	case `"INFINITY"`, `"+INFINITY"`:
		*s = Infinity
	case `"-INFINITY"`:
		*s = -Infinity
	default:
		n, err := strconv.ParseInt(string(data), 10, 32)
		if err != nil {
			return errors.New(`a score is a 32-bit whole number, "INFINITY" or "-INFINITY"`)
		}
		*s = Score(n)
	}
	return nil
}
