package model

import "strconv"

// Sets holds settings as Pacemaker does, in sets of name/value pairs. For each
// name the first pair of the best set whose rule passes is used. The best set
// has the highest score and, among equals, comes last.
type Sets []AttrSet

// AttrSet is one set of name/value pairs.
type AttrSet struct {
	ID    string `json:"id,omitempty"`
	Score Score  `json:"score,omitempty"`
	// Rule, if not nil, must pass for the set to apply.
	Rule  *Rule  `json:"rule,omitempty"`
	Attrs []Attr `json:"attrs,omitempty"`
	// Ref marks a copy of a set that is defined elsewhere under the same ID.
	Ref bool `json:"ref,omitempty"`
}

// Attr is a name/value pair.
type Attr struct {
	ID    string `json:"id,omitempty"`
	Name  string `json:"name"`
	Value string `json:"value"`
	// Ref marks a copy of a pair that is defined elsewhere under the same ID.
	Ref bool `json:"ref,omitempty"`
}

// Set returns one unconditional set of the given pairs.
func Set(attrs ...Attr) Sets { return Sets{{Attrs: attrs}} }

// Pair returns a setting for which there is no typed constructor.
func Pair(name, value string) Attr { return Attr{Name: name, Value: value} }

// Amount returns a capacity of a node, or a demand of a resource.
func Amount(name string, amount int) Attr { return Pair(name, strconv.Itoa(amount)) }

func flag(name string, on bool) Attr { return Pair(name, strconv.FormatBool(on)) }

// Fencing is the cluster option that turns fencing on or off.
func Fencing(on bool) Attr { return flag("stonith-enabled", on) }

// Strategy is a way of choosing between nodes with equal scores.
type Strategy string

// The placement strategies. All but the default respect capacities.
const (
	DefaultStrategy     Strategy = "default"
	UtilizationStrategy Strategy = "utilization"
	BalancedStrategy    Strategy = "balanced"
	MinimalStrategy     Strategy = "minimal"
)

// PlacementStrategy is the cluster option that selects a [Strategy].
func PlacementStrategy(s Strategy) Attr { return Pair("placement-strategy", string(s)) }

// Stickiness is the meta-attribute that makes a resource prefer to stay put.
func Stickiness(s Score) Attr { return Pair("resource-stickiness", s.String()) }

// Priority is the meta-attribute that decides which resource is placed first.
func Priority(s Score) Attr { return Pair("priority", s.String()) }

// TargetRole is the meta-attribute that limits the role of a resource.
func TargetRole(r Role) Attr { return Pair("target-role", string(r)) }

// MigrationThreshold is the meta-attribute that bans a resource from a node on
// which it has failed that many times.
func MigrationThreshold(failures int) Attr { return Amount("migration-threshold", failures) }

// AllowMigrate is the meta-attribute that lets a resource migrate live.
func AllowMigrate(on bool) Attr { return flag("allow-migrate", on) }

// CloneMax is the meta-attribute that sets a clone's number of instances.
func CloneMax(instances int) Attr { return Amount("clone-max", instances) }

// Promotable is the meta-attribute that lets a clone's instances be promoted.
func Promotable(on bool) Attr { return flag("promotable", on) }

// Interleave is the meta-attribute that makes each instance of a clone depend
// only on the instance of another clone that shares its node.
func Interleave(on bool) Attr { return flag("interleave", on) }

// PromotionScore is the node attribute that says how much the node's instance
// of the given primitive would like to be promoted.
func PromotionScore(primitive string, s Score) Attr { return Pair("master-"+primitive, s.String()) }
