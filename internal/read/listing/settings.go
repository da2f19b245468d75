package listing

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

var headingForms = []form{
	{pattern: whole(`Cluster Name:(?: \S+)?`), read: (*Listing).readClusterName},
	{
		pattern: whole(`(Corosync Nodes|Pacemaker Nodes|Resources|Stonith Devices|Fencing Levels|Alerts|Tags|Quorum|Resources Defaults|` +
			`Operations Defaults|(?:Location|Colocation|Order|Ordering|Ticket)(?: Set)? Constraints):`),
		read: (*Listing).readHeading,
	},
	{pattern: whole(`(Cluster Properties):(?: (\S+))?(?: score=\S+)?`), read: (*Listing).readProperties},
	// A status has a heading of this name too.
	{pattern: whole(`(Node Attributes|Node Utilization):`), read: (*Listing).readHeading, needsNext: pasted.NewPattern(`^\s*\S+: [\w#.-]+=`)},
}

const defaults = ResourceDefaults | OperationDefaults

var settingForms = []form{
	{pattern: whole(`No (?:defaults set|alerts defined|tags defined)`), read: func(*Listing, []string) bool { return true }},
	{pattern: whole(`Meta Attrs(?: \([a-z ]+\))?: ([^\s=]+)(?: score=(\S+))?`), read: (*Listing).readDefaultSet},
	{pattern: whole(`([a-z][\w.#-]*|[\w.#-]+_[\w.#-]+)(?:: ?|=)(.*?)(?: \(default\))?` + idNote), read: (*Listing).readSetting, fits: within(defaults | Properties)},
	{pattern: whole(`(resource-stickiness|migration-threshold|failure-timeout): (\S+)()`), read: (*Listing).readLooseDefault},
	{pattern: whole(`([a-z]+(?:-[a-z]+)+): ([\w.-]+)()`), read: (*Listing).readLooseProperty},
	{pattern: whole(`(\S+): (` + pairsText + `)`), read: (*Listing).readNodeSettings, fits: within(nodeAttributes | nodeUtilization)},
	{pattern: whole(`(?:Target(?: \((node|regexp|attribute)\))?|Node): (\S+)`), read: (*Listing).readTarget, needsNext: pasted.NewPattern(`^\s*Level \d`)},
	{pattern: whole(`Level (\d+)(?: -|:) (\S.*)`), read: (*Listing).readLevel, fits: within(Levels)},
	{pattern: whole(`(` + pairsText + `)` + bareID), read: (*Listing).readPairs, fits: func(l *Listing) bool { return l.pairs != nil }},
	{
		pattern: whole(`(Options|Device|Model|Heuristics|Alert|Recipients?|Description|Meta options|[a-z][\w.]*):\s*(.*)`),
		read:    (*Listing).readSkipped, fits: within(skipped),
	},
	{pattern: whole(`[\w.-]+(?:\s+[\w.-]+)*`), read: (*Listing).readNames, fits: (*Listing).takesNodes, openEnded: true},
	{pattern: whole(id), read: (*Listing).readTag, fits: within(Tags)},
}

func sectionNamed(heading string) Section {
	word, _, _ := strings.Cut(heading, " ")
	return map[string]Section{
		"Corosync": corosyncNodes, "Pacemaker": pacemakerNodes, "Resources": Resources, "Stonith": Devices, "Fencing": Levels,
		"Alerts": skipped, "Quorum": skipped, "Tags": Tags, "Operations": OperationDefaults, "Cluster": Properties,
		"Location": Locations, "Colocation": Colocations, "Order": Orders, "Ordering": Orders, "Ticket": Tickets, "Node": nodeAttributes,
	}[word]
}

func (l *Listing) readClusterName([]string) bool {
	return l.IsEmpty() && l.readHeading([]string{"", "Name"})
}

func (l *Listing) readHeading(m []string) bool {
	if l.headings[m[1]] && m[1] != "Cluster Properties" {
		return false
	}
	if l.headings == nil {
		l.headings = map[string]bool{}
	}
	l.headings[m[1]] = true
	section := sectionNamed(m[1])
	switch m[1] {
	case "Resources Defaults":
		section = ResourceDefaults
	case "Node Utilization":
		section = nodeUtilization
	}
	if !l.narrow {
		l.Shows |= section
		if section == Properties && l.headings["Name"] && l.Shows&Resources != 0 {
			l.Shows |= Everything // newer releases leave out the sections that are empty
		}
	}
	l.enter(section)
	return true
}

func (l *Listing) readProperties(m []string) bool {
	// Each set of properties has a heading, with its ID.
	if l.headings[m[1]] && l.section != Properties || !l.readHeading(m) {
		return false
	}
	l.subject = l.add(Properties, l.element("cluster_property_set", "id", cmp.Or(m[2], "cib-bootstrap-options")))
	return true
}

func (l *Listing) readDefaultSet(m []string) bool {
	// Without its heading or command, a set is known by the IDs that the tools give it.
	section := cmp.Or(l.section&defaults, ResourceDefaults)
	if strings.HasPrefix(m[1], "op_") || strings.HasPrefix(m[1], "op-") {
		section = OperationDefaults
	}
	l.enter(section)
	l.subject = l.add(section, l.element("meta_attributes", "id", m[1], "score", m[2]))
	l.rules = []opened{{element: l.subject}}
	return true
}

func (l *Listing) readSetting(m []string) bool {
	if pasted.IsProse(m[2]) || strings.HasPrefix(m[2], "//") || l.indent == 0 && strings.HasSuffix(m[0], ":") {
		return false
	}
	if l.subject == nil {
		l.subject = l.add(l.section, l.element("meta_attributes"))
	}
	text, _ := cutValue(m[2])
	l.subject.Add(l.element("nvpair", "id", m[3], "name", m[1]).Set("value", text))
	return true
}

// readLooseDefault reads a default that has lost the command above it.
func (l *Listing) readLooseDefault(m []string) bool {
	l.enter(ResourceDefaults)
	return l.readSetting(m)
}

// readLooseProperty reads a property that grep has picked out.
func (l *Listing) readLooseProperty(m []string) bool {
	if !vocab.ClusterOptions.Has(m[1]) {
		return false
	}
	l.enter(Properties)
	l.subject = l.add(Properties, l.element("cluster_property_set", "id", "cib-bootstrap-options"))
	return l.readSetting(m)
}

func (l *Listing) readNodeSettings(m []string) bool {
	set := l.element("instance_attributes")
	if l.section == nodeUtilization {
		set.Name = "utilization"
	}
	l.add(l.section, l.element("node", "uname", m[1]).Add(set))
	l.fill(set, m[2])
	return true
}

func (l *Listing) readTarget(m []string) bool {
	l.enter(Levels) // which have no heading after the devices of "pcs stonith config"
	name, text, isPair := strings.Cut(m[2], "=")
	switch {
	case m[1] == "attribute" || m[1] == "" && isPair:
		l.subject = l.element("fencing-level", "target-attribute", name, "target-value", text)
	case m[1] == "regexp" || m[1] == "" && strings.ContainsAny(m[2], `*+?[](){}|^$\`):
		l.subject = l.element("fencing-level", "target-pattern", m[2])
	default:
		l.subject = l.element("fencing-level", "target", m[2])
	}
	return true
}

func (l *Listing) readLevel(m []string) bool {
	if l.subject == nil {
		return false
	}
	devices := strings.Fields(strings.ReplaceAll(m[2], ",", " "))
	level := l.add(Levels, l.subject.Clone().With("index", m[1], "devices", strings.Join(devices, ",")))
	level.Offset = l.line
	return true
}

func (l *Listing) readPairs(m []string) bool {
	if pasted.IsProse(m[1]) {
		return false
	}
	l.pairs(splitPairs(m[1]), m[2])
	return true
}

// readSkipped passes over a line about alerts or quorum, but for the settings that
// decide who has quorum.
func (l *Listing) readSkipped(m []string) bool {
	settings := cmp.Or(l.Quorum, &model.Corosync{})
	switch on := m[2] == "1"; m[1] {
	case "wait_for_all":
		settings.WaitForAll = &on
	case "auto_tie_breaker":
		settings.AutoTieBreaker = &on
	case "last_man_standing":
		settings.LastManStanding = on
	case "Device":
		settings.Device = &model.QuorumDevice{}
	case "votes", "algorithm", "tie_breaker":
		if settings.Device == nil {
			return true
		}
		setDevice(settings.Device, m[1], m[2])
	default:
		return true
	}
	settings.Position.Line = cmp.Or(settings.Position.Line, l.line)
	l.Quorum = settings
	return true
}

// setDevice leaves a setting at its default if its value is garbled.
func setDevice(device *model.QuorumDevice, name, text string) {
	switch algorithm := model.QuorumAlgorithm(text); {
	case name == "votes":
		votes, _ := strconv.ParseUint(text, 10, 16)
		device.Votes = int(votes)
	case name == "tie_breaker":
		device.TieBreaker, _ = corosync.TieBreaker(text)
	case algorithm == model.FiftyFiftySplit || algorithm == model.LastManStanding:
		device.Algorithm = algorithm
	}
}

func (l *Listing) takesNodes() bool {
	return l.section&(corosyncNodes|pacemakerNodes) != 0 && l.nodes[l.section] == nil
}

func (l *Listing) readNames(m []string) bool {
	if pasted.IsProse(m[0]) {
		return false
	}
	if l.nodes == nil {
		l.nodes = map[Section][]string{}
	}
	l.nodes[l.section], l.nodeLine = strings.Fields(m[0]), l.line
	return true
}

// flatTags stands for the tags of a listing that has lost its indentation. Its children
// are their IDs and members alike.
const flatTags = "flat"

// readTag reads the ID of a tag, or of a member, which is indented below it.
func (l *Listing) readTag(m []string) bool {
	if l.subject != nil && len(l.subject.Children) == 0 {
		l.add(Tags, l.subject)
		if l.indent <= l.subjectIndent {
			l.subject.Name = flatTags
		}
	} else if l.subject == nil || l.indent <= l.subjectIndent && l.subject.Name != flatTags {
		l.subject, l.subjectIndent = l.element("tag", "id", m[1]), l.indent
		return true
	}
	l.subject.Add(l.element("obj_ref", "id", m[1]))
	return true
}
