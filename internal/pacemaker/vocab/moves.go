package vocab

import "strings"

// The IDs of the location constraints that the tools leave start with these.
const (
	movePrefix = "cli-prefer-"
	banPrefix  = "cli-ban-"
	// Old releases named a ban so.
	oldBanPrefix = "cli-standby-"
)

// MoveID returns the ID of the constraint that moves a resource.
func MoveID(resource string) string { return movePrefix + resource }

// BanID returns the ID of the constraint that bans a resource from a node. A
// node's name may have characters that an ID may not, which each tool replaces in
// its own way.
func BanID(resource, node string) string { return banPrefix + resource + "-on-" + node }

// IsMove reports whether a constraint's ID is that of a move.
func IsMove(id string) bool { return strings.HasPrefix(id, movePrefix) }

// IsClearable reports whether a constraint's ID is one that the tools' "clear"
// removes. They no longer know the bans of old releases.
func IsClearable(id string) bool { return IsMove(id) || strings.HasPrefix(id, banPrefix) }

// IsMoveOrBan reports whether a constraint's ID is that of a move or a ban, by
// any release.
func IsMoveOrBan(id string) bool { return IsClearable(id) || strings.HasPrefix(id, oldBanPrefix) }

// IsDRBDFence reports whether a constraint's ID is that of the ban which DRBD's
// fence-peer handler adds when replication breaks.
func IsDRBDFence(id string) bool { return strings.HasPrefix(id, "drbd-fence-by-handler") }

// LifetimeIDs returns the IDs within a move or ban that has a lifetime: those of its
// rule, and of the rule's tests for the node and for the date.
func LifetimeIDs(constraint string) (rule, node, date string) {
	if resource, isMove := strings.CutPrefix(constraint, movePrefix); isMove {
		return movePrefix + "rule-" + resource, movePrefix + "expr-" + resource, movePrefix + "lifetime-end-" + resource
	}
	return constraint + "-rule", constraint + "-expr", constraint + "-lifetime"
}
