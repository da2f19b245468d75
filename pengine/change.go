package pengine

import "github.com/pacesim/pacesim/model"

// Change is what the transition does to one primitive: a line of Pacemaker's
// transition summary.
type Change struct {
	Verb Verb `json:"verb"`
	// Resource is the primitive's ID, with its instance number if it is cloned.
	Resource string `json:"resource"`
	// From and To are nodes. Either may be empty.
	From     string     `json:"from,omitempty"`
	To       string     `json:"to,omitempty"`
	Role     model.Role `json:"role"`
	NextRole model.Role `json:"next_role"`
	// Reason is the text that Pacemaker prints after "due to", if any.
	Reason string `json:"reason,omitempty"`
	// Blocked is set if the change is wanted but cannot be carried out.
	Blocked bool `json:"blocked,omitempty"`
}

// Verb is a kind of [Change].
type Verb string

// The kinds of change.
const (
	Start     Verb = "Start"
	Stop      Verb = "Stop"
	Move      Verb = "Move"
	Migrate   Verb = "Migrate"
	Restart   Verb = "Restart"
	Recover   Verb = "Recover"
	Reload    Verb = "Reload"
	Promote   Verb = "Promote"
	Demote    Verb = "Demote"
	Repromote Verb = "Re-promote"
)

// String returns text such as "Move db (node1 -> node2)".
func (c Change) String() string {
	text := string(c.Verb) + " " + c.Resource + " (" + c.Details() + ")"
	if c.Reason != "" {
		text += " due to " + c.Reason
	}
	if c.Blocked {
		text += " (blocked)"
	}
	return text
}

// Details describes the nodes, and the roles where they matter, as Pacemaker
// does: "node1 -> node2", or "Unpromoted -> Promoted node1".
func (c Change) Details() string {
	role, next := string(c.Role), string(c.NextRole)
	ifRoles := func(text string) string {
		if c.Role == model.Unpromoted || c.Role == model.Promoted || c.NextRole == model.Promoted {
			return text
		}
		return ""
	}
	switch {
	case c.From == "":
		return ifRoles(role+" -> "+next+" ") + c.To
	case c.To == "", role == next && c.From == c.To:
		return ifRoles(role+" ") + c.From
	case role == next:
		return c.From + " -> " + c.To + ifRoles(" "+role)
	case c.From == c.To:
		return role + " -> " + next + " " + c.From
	}
	return role + " " + c.From + " -> " + next + " " + c.To
}

// Fencing is the decision to fence, or unfence, a node.
type Fencing struct {
	Node   string      `json:"node"`
	Action FenceAction `json:"action"`
	// Launcher is the resource that runs a guest or bundle node. Such a node is
	// fenced by stopping it.
	Launcher string `json:"launcher,omitempty"`
	Reason   string `json:"reason"`
}

// String returns text such as "Fence (reboot) node1 'node is unclean'".
func (f Fencing) String() string {
	node := f.Node
	if f.Launcher != "" {
		node += " (resource: " + f.Launcher + ")"
	}
	return "Fence (" + string(f.Action) + ") " + node + " '" + f.Reason + "'"
}

// FenceAction is what a fence device does to a node.
type FenceAction string

// The fence actions.
const (
	FenceReboot FenceAction = "reboot"
	FenceOff    FenceAction = "off"
	// FenceOn is unfencing: it lets a node reach shared storage again.
	FenceOn FenceAction = "on"
)
