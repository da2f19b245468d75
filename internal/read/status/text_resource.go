package status

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

const (
	activeRole = `(?:Started|Master|Slave|Promoted|Unpromoted|FAILED|Starting|Stopping|Promoting|Demoting|Migrating)`
	// flags matches any number of remarks in parentheses.
	flags = `(?: ?\([^()]*\))*`
)

// resourceForms begins with that of a primitive.
var resourceForms = []form{
	{
		pattern: pasted.NewPattern(`^(` + name + `)(?: \([\d.]+\))? ?\(([a-z]+::?[^\s()]+)\):?` +
			`(` + flags + `(?: ?ORPHANED)? ?(?:FAILED )?(?:Stopped|` + activeRole + `)\b` + flags + `(?: ` + name + `)?` + flags + `(?: ?\[[^\]]*\])?(?: FAILED)?)`),
		read: (*Text).readPrimitive, loose: true,
	},
	{pattern: pasted.NewPattern(`^Resource Group: ?(` + name + `?)(` + flags + `):?$`), read: (*Text).readGroup},
	{pattern: pasted.NewPattern(`^(Clone|Master/Slave) Set: ?(` + name + `?)(?: \[([^\]\s]+)\])?(` + flags + `):?$`), read: (*Text).readClone},
	{
		pattern: pasted.NewPattern(`^(?:Container bundle|(?i:docker|podman|rkt) container)(?: set)?: (` + name + `) \[([^\]]*)\](` + flags + `):?`),
		read:    (*Text).readBundle,
	},
	{pattern: pasted.NewPattern(`^(Started|Masters?|Slaves?|Promoted|Unpromoted|Stopped)(` + flags + `): ?\[([^\]]*)\]`), read: (*Text).readInstanceList, loose: true},
}

var (
	endsInActiveRole = pasted.NewPattern(` ` + activeRole + `$`)
	statePart        = pasted.NewPattern(`\(([^()]*)\)|\[([^\]]*)\]|[^\s()\[\]]+`)
)

func (t *Text) readPrimitive(m []string) bool {
	r := &Resource{Line: t.line, Kind: Primitive, ID: m[1], Agent: agentNamed(m[2])}
	for _, part := range statePart.FindAll(m[3]) {
		switch word := part[0]; word[0] {
		case '(':
			r.readFlags(word)
		case '[':
			r.Nodes = strings.Fields(part[2])
		default:
			r.readWord(word)
		}
	}
	if r.Role == "" {
		r.Role = model.Started // what has failed may still be running
	}
	if t.host != "" && len(r.Nodes) == 0 && r.Active() {
		r.Nodes, t.ByNode = []string{t.host}, true
	} else if len(r.Nodes) > 0 {
		t.host = "" // resources that name their node are not listed under one
	}
	return t.add(r)
}

// readWord reads one word of a primitive's state.
func (r *Resource) readWord(word string) {
	pending, role := pendingOperation(word)
	switch {
	case word == "FAILED":
		r.Failed = true
	case word == "ORPHANED":
		r.Orphaned = true
	case r.Role == "" && role != "":
		r.Pending, r.Role = pending, role
	case r.Role == "" && word[0] <= 'Z' && model.Role(word).Canonical() != model.UnknownRole:
		// Only a capital tells the role from a node that is named "master".
		r.Role = model.Role(word).Canonical()
	default:
		r.Nodes = []string{word}
	}
}

// readFlags reads remarks such as "(disabled, unmanaged) (promotable)".
func (r *Resource) readFlags(text string) {
	for flag := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune("(),", c) }) {
		flag = strings.ToLower(strings.TrimSpace(flag))
		switch flag {
		case "disabled":
			r.TargetRole = model.Stopped
		case "unmanaged":
			r.Unmanaged = true
		case "maintenance":
			r.Maintenance = true
		case "blocked":
			r.Blocked = true
		case "failure ignored":
			r.FailureIgnored = true
		case "unclean":
			r.Unclean = true
		case "locked":
			r.Locked = true
		case "monitoring":
			r.Pending = model.Monitor
		case "promotable":
			r.Promotable = true
		case "unique":
			r.Unique = true
		case "not installed", "invalid parameter":
			r.Probe = exitCode(flag)
		case "target-role", "target-role:slave", "target-role:unpromoted":
			r.TargetRole = model.Unpromoted
		case "target-role:stopped":
			r.TargetRole = model.Stopped
		}
	}
}

func (t *Text) readGroup(m []string) bool {
	return t.addCollective(&Resource{Kind: Group, ID: m[1]}, m[2])
}

func (t *Text) readClone(m []string) bool {
	return t.addCollective(&Resource{Kind: Clone, ID: m[2], Child: m[3], Promotable: m[1] != "Clone"}, m[4])
}

func (t *Text) readBundle(m []string) bool {
	return t.addCollective(&Resource{Kind: Bundle, ID: m[1], Child: m[2]}, m[3])
}

func (t *Text) addCollective(r *Resource, flags string) bool {
	r.Line = t.line
	r.readFlags(flags)
	if !t.add(r) {
		return false
	}
	t.open = append(t.open, enclosure{r, t.indent})
	return true
}

// readInstanceList reads a line of a clone, such as "Started: [ a b ]".
func (t *Text) readInstanceList(m []string) bool {
	if len(t.open) == 0 || t.open[0].Kind != Clone {
		return false
	}
	t.open = t.open[:1]
	clone := t.open[0].Resource
	role := model.Role(strings.TrimSuffix(m[1], "s")).Canonical()
	if !t.first("list "+m[1]+m[2], clone.ID) {
		return false
	}
	for _, listed := range listedNode.FindAll(m[3]) {
		instance := &Resource{Line: t.line, Kind: Instance, ID: clone.Child, Role: role}
		if node := listed[1]; !strings.Contains(node, ":") { // old releases list stopped instances, not nodes
			instance.Nodes = []string{node}
		}
		instance.readFlags(m[2])
		clone.Members = append(clone.Members, instance)
	}
	return true
}

// enclosure is a group, clone or bundle, with the indentation of its heading.
type enclosure struct {
	*Resource
	indent int
}

// holds reports whether a resource that is listed next, at an indentation, is a member.
func (e enclosure) holds(r *Resource, indent int) bool {
	switch {
	case r.Kind == Clone || r.Kind == Bundle || r.Kind == Group && e.Kind != Clone:
		return false
	case e.Kind == Clone && e.Child != "":
		return value.BaseName(r.ID) == e.Child
	case indent > e.indent:
		return true
	case e.Kind == Group:
		return len(e.Members) == 0 || e.Guessed
	case e.Kind == Bundle:
		return strings.HasPrefix(r.ID, e.ID+"-")
	}
	return r.ID != value.BaseName(r.ID)
}

// add puts a resource into whatever holds it. It refuses one that has been listed.
func (t *Text) add(r *Resource) bool {
	open := t.open
	for len(open) > 0 && !open[len(open)-1].holds(r, t.indent) {
		open = open[:len(open)-1]
	}
	// Listed by node, the instances of a clone stand alone, and come again as inactive.
	mayRepeat := len(open) > 0 && open[0].Kind != Group || t.host != "" || t.section == inactiveSection
	if !mayRepeat && !r.Orphaned && !t.first("resource", r.ID) {
		return false
	}
	t.open, t.owner = open, ""
	if t.section != inactiveSection {
		t.section = otherSection
	}
	if len(open) == 0 {
		t.Resources = append(t.Resources, r)
		return true
	}
	parent := open[len(open)-1]
	parent.Guessed = parent.Guessed || parent.Kind == Group && t.indent <= parent.indent
	parent.Members = append(parent.Members, r)
	return true
}
