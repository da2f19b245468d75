package vocab

import "strings"

// The node attributes by which a node is asked to leave.
const (
	// Shutdown is set by a node that is stopping its resources in order to leave.
	Shutdown = "shutdown"
	// Terminate is set by whoever wants the node fenced.
	Terminate = "terminate"
)

// These begin the names of whole families of node attributes.
const (
	// PromotionScorePrefix is followed by the name of a primitive.
	PromotionScorePrefix = "master-"
	// FailCountPrefix and LastFailurePrefix are followed by RESOURCE#OPERATION_INTERVAL.
	FailCountPrefix   = "fail-count-"
	LastFailurePrefix = "last-failure-"
	// HealthPrefix marks the attributes that add up to a node's health.
	HealthPrefix = "#health"
)

// NodeAttributes are those that people set for Pacemaker to read.
var NodeAttributes = Table{
	{Name: "standby", Kind: Boolean},
	{Name: "maintenance", Kind: Boolean},
	{Name: "site-name"},
	{Name: "resource-discovery-enabled"},
	{Name: Shutdown},
	{Name: Terminate},
}

// BuiltInAttributes are those that Pacemaker gives every node, for rules to read.
var BuiltInAttributes = plain("#uname", "#id", "#kind", "#is_dc", "#cluster-name", "#site-name", "#ra-version")

// PromotionScore names the attribute that says how much a node's instance of a
// primitive would like to be promoted.
func PromotionScore(primitive string) string { return PromotionScorePrefix + primitive }

// ScoredPrimitive is the reverse of [PromotionScore].
func ScoredPrimitive(attribute string) (primitive string, ok bool) {
	return strings.CutPrefix(attribute, PromotionScorePrefix)
}

// CutFailure returns the RESOURCE#OPERATION_INTERVAL of a fail count or of the
// time of a last failure, and which of the two the attribute is.
func CutFailure(attribute string) (key string, isCount, ok bool) {
	if key, ok := strings.CutPrefix(attribute, FailCountPrefix); ok {
		return key, true, true
	}
	key, ok = strings.CutPrefix(attribute, LastFailurePrefix)
	return key, false, ok
}

// IsHealth reports whether an attribute counts toward a node's health.
func IsHealth(attribute string) bool { return strings.HasPrefix(attribute, HealthPrefix) }

// IsBookkeeping reports whether Pacemaker writes an attribute for itself, as
// opposed to an agent or an administrator.
func IsBookkeeping(attribute string) bool {
	if _, _, isFailure := CutFailure(attribute); isFailure {
		return true
	}
	return attribute == Shutdown || attribute == "probe_complete" || strings.HasPrefix(attribute, "#") && !IsHealth(attribute)
}
