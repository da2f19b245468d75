package status

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

const (
	// name matches the name of a node or a resource.
	name = `[^\s()\[\]]+`
	// nodeName also matches a guest's host and the node's ID, and has a group for
	// the name and one for the ID.
	nodeName = `([^\s()\[\]]+?)(?:(?:\b@| at )[^\s():@]+)?(?: \(([^()]*)\))?`
)

var nodeForms = []form{
	{pattern: pasted.NewPattern(`^(Remote|Guest|Containers)?(?i:(Online|OFFLINE))?: \[([^\]]*)\]`), read: (*Text).readNodes, loose: true},
	{
		pattern: pasted.NewPattern(`^(Remote|Guest|Container)?Node:? ` + nodeName + `: ((?i:online|offline|unclean|pending|standby|maintenance)(?: \([^()]*\))*)` +
			`(?:, feature set \S+?)?(?::|$)`),
		read: (*Text).readNode,
	},
	{pattern: pasted.NewPattern(`^Node:? ` + nodeName + `:$`), read: (*Text).readOwner},
	{pattern: pasted.NewPattern(`^(Online|Standby(?: with resource\(s\) running)?|Maintenance|Offline):((?: [^\s\[\]]+)*)`), read: (*Text).readNodeState, openEnded: true},
}

var listedNode = pasted.NewPattern(`([^\s()]+)(?: \(([^()]*)\))?`)

// readNodes reads "Online: [ a b ]" and its relatives.
func (t *Text) readNodes(m []string) bool {
	if m[1] == "" && m[2] == "" || len(t.Resources) > 0 {
		return false
	}
	kind := Node{Line: t.line, Remote: m[1] != "", Guest: m[1] == "Guest" || m[1] == "Containers", Online: !strings.EqualFold(m[2], "offline")}
	var nodes []Node
	// The archives of mailing lists spell out the "@" before a guest's host.
	for _, listed := range listedNode.FindAll(strings.ReplaceAll(m[3], " at ", "@")) {
		kind.Name, kind.ID = listed[1], listed[2]
		if kind.Guest {
			kind.Name, kind.Host, _ = strings.Cut(listed[1], "@")
		}
		if t.seen[fact{"node", kind.Name}] {
			return false
		}
		nodes = append(nodes, kind)
	}
	for _, node := range nodes {
		t.addNode(node)
	}
	t.section, t.host = otherSection, ""
	return true
}

func (t *Text) addNode(node Node) bool {
	if !t.first("node", node.Name) {
		return false
	}
	t.Nodes = append(t.Nodes, node)
	return true
}

// readNode reads a node that has a line of its own.
func (t *Text) readNode(m []string) bool {
	if len(t.Resources) > 0 && t.host == "" {
		return false
	}
	state := strings.ToLower(m[4])
	has := func(word string) bool { return strings.Contains(state, word) }
	node := Node{
		Line: t.line, Name: m[2], ID: m[3], Remote: m[1] != "", Guest: m[1] == "Guest" || m[1] == "Container",
		Online: !has("offline") && !has("pending"), Unclean: has("unclean"), Pending: has("pending"),
		Standby: has("standby") && !has("on-fail"), StandbyOnFail: has("on-fail"), Maintenance: has("maintenance"),
	}
	if _, health, found := strings.Cut(state, "health is "); found {
		node.Health, _, _ = strings.Cut(health, ")")
	}
	if !t.addNode(node) {
		return false
	}
	t.section, t.host, t.open = otherSection, node.Name, nil
	return true
}

// readNodeState reads a line of "pcs status nodes", such as "Standby: a b".
func (t *Text) readNodeState(m []string) bool {
	if t.section != nodeStateSection && t.section != remoteStateSection {
		if m[1] != "Online" || len(t.seen) > 0 || pasted.IsProse(m[2]) {
			return false
		}
		t.section = nodeStateSection
	}
	for name := range strings.FieldsSeq(m[2]) {
		t.addNode(Node{
			Line: t.line, Name: name, Remote: t.section == remoteStateSection,
			Online: m[1] != "Offline", Standby: strings.HasPrefix(m[1], "Standby"), Maintenance: m[1] == "Maintenance",
		})
	}
	return true
}

// readOwner reads the line above a node's attributes or fail counts.
func (t *Text) readOwner(m []string) bool {
	if !t.bulleted && len(t.seen) == 0 {
		return false
	}
	t.owner, t.host, t.open = m[1], "", nil
	if t.section == attributeSection {
		t.Shows |= Attributes
	}
	return true
}
