package status

import (
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// headerForms are the summary at the top of a status, the headings, and the lines
// that tell nothing about resources or nodes.
var headerForms = []form{
	{pattern: pasted.NewPattern(`^(?i)(Current|Revised) cluster status:$`), read: (*Text).readTitle},
	{pattern: pasted.NewPattern(`^Cluster name:(?: \S+)?`), read: (*Text).readClusterName},
	{pattern: pasted.NewPattern(`^(Cluster Summary|Cluster Status|Stack|Version):(?: \S+(?: \([^()]*\))?)?`), read: (*Text).readHeader},
	{
		pattern: pasted.NewPattern(`^Current DC: (` + name + `)(?: \([^()]*\))*(?: - (?:MIXED-VERSION )?partition (with|WITHOUT) quorum)?`),
		read:    (*Text).readDC, loose: true,
	},
	{
		pattern: pasted.NewPattern(`^Last updated: ((?:` + clockTime + `)?)(?: on \S+)?(?: Last change: ` + lastChange + `)?`),
		read:    (*Text).readUpdated, loose: true,
	},
	{pattern: pasted.NewPattern(`^(Last change): ` + lastChange), read: (*Text).readHeader, loose: true},
	{
		pattern: pasted.NewPattern(`^(?i)(?:(\d+) nodes? and )?(\d+) resources?(?: instances?)? configured(?: ?[(:][^()]*\)?)?\.?`),
		read:    (*Text).readInstances,
	},
	{pattern: pasted.NewPattern(`^(?i)(\d+) nodes? configured(?:, \w+ expected votes)?\.?`), read: (*Text).readNodeCount},
	{pattern: pasted.NewPattern(`^\** ?Resource management is DISABLED ?\**`), read: (*Text).skip},
	{pattern: pasted.NewPattern(`^The cluster will (not attempt to start, stop,? or recover services|keep all resources stopped)`), read: (*Text).readMode},
	{pattern: pasted.NewPattern(`^(?i)(?:WARNING: )?no (?:stonith|fenc\w+) devices and \S+ is not false`), read: (*Text).readNoDevice},
	{
		pattern: pasted.NewPattern(`^(?i)(Node List|Full list of resources|(?:Active |Inactive )resources|Node Attributes|Migration summary|Tickets|` +
			`Failed (?:Resource |Fencing )?actions|Pending Fencing Actions|Fencing History|Negative Location Constraints|` +
			`PCSD Status|Daemon Status|WARNINGS|Pacemaker Remote Nodes):$`),
		read: (*Text).readHeading,
	},
	{
		pattern: pasted.NewPattern(`^(?:(?i:No (?:active |inactive )?resources(?: configured)?)|Resources:|Operations:|Replica\[\d+\]:?|={12}|` +
			`[\w-]+: (?:in)?active/\w+|(?:\S+(?: \(\S+\))?: (?:Online|Offline|Unable to authenticate) ?)+|` +
			`\(\d+\) \w+:(?: .*)?|\d+ of \d+ resource instances DISABLED.*|Status of pacemakerd: .*)$`),
		read: (*Text).skipWithin, openEnded: true,
	},
}

const lastChange = `(?:` + clockTime + `)?(?: by \S+)?(?: via \S+)?(?: on \S+)?`

// takesHeader notes a line of the summary, unless it begins another status.
func (t *Text) takesHeader(name string) bool {
	if len(t.Nodes)+len(t.Resources)+len(t.Failures) > 0 || !t.first("header", name) {
		return false
	}
	t.section = otherSection
	return true
}

func (t *Text) readHeader(m []string) bool {
	// Much else has a version, so that begins no status.
	return (m[1] != "Version" || len(t.seen) > 0) && t.takesHeader(m[1])
}

func (t *Text) readTitle(m []string) bool {
	if len(t.seen) > 0 {
		return false
	}
	t.Predicted = strings.EqualFold(m[1], "Revised")
	t.Shows |= Inactive
	return true
}

func (t *Text) readClusterName([]string) bool {
	if !t.takesHeader("Cluster name") {
		return false
	}
	t.Shows |= FromPcs
	return true
}

func (t *Text) readDC(m []string) bool {
	if !t.takesHeader("DC") {
		return false
	}
	t.DC = m[1]
	switch {
	case m[1] == "NONE":
		t.DC, t.Quorum = "", NoDC
	case m[2] == "with":
		t.Quorum = WithQuorum
	case m[2] == "WITHOUT":
		t.Quorum = WithoutQuorum
	}
	return true
}

func (t *Text) readUpdated(m []string) bool {
	if !t.takesHeader("Last updated") {
		return false
	}
	t.Updated = t.timeIn(m[1])
	return true
}

func (t *Text) readInstances(m []string) bool {
	if !t.takesHeader("instances") {
		return false
	}
	t.Instances, _ = strconv.Atoi(m[2]) // zero, for unknown, if it is out of range
	return m[1] == "" || t.readNodeCount(m)
}

func (t *Text) readNodeCount(m []string) bool {
	if !t.skip(m) {
		return false
	}
	t.NodeCount, _ = strconv.Atoi(m[1]) // likewise
	return true
}

func (t *Text) readMode(m []string) bool {
	option := "maintenance-mode"
	if strings.HasPrefix(m[1], "keep") {
		option = "stop-all-resources"
	}
	if !t.takesHeader(option) {
		return false
	}
	t.Options = append(t.Options, model.Pair(option, "true"))
	return true
}

func (t *Text) readNoDevice([]string) bool {
	t.NoFenceDevice = true
	return true
}

func (t *Text) readHeading(m []string) bool {
	heading := strings.ToLower(m[1])
	listsResources := heading == "full list of resources" || heading == "active resources"
	if listsResources && len(t.Resources) > 0 || heading == "node list" && len(t.Nodes) > 0 || !t.first("heading", heading) {
		return false
	}
	t.section, t.owner, t.host, t.open = otherSection, "", "", nil
	switch heading {
	case "full list of resources":
		t.Shows |= Inactive
	case "inactive resources":
		t.Shows |= Inactive
		t.section = inactiveSection
	case "node attributes":
		t.section = attributeSection
	case "migration summary":
		t.Shows |= FailCounts
	case "tickets":
		t.Shows |= Tickets
		t.section = ticketSection
	case "pcsd status", "daemon status":
		t.Shows |= FromPcs
	case "warnings":
		t.section = warningSection
	case "pacemaker remote nodes":
		t.section = remoteStateSection
	}
	return true
}

func (t *Text) skip([]string) bool { return len(t.Nodes)+len(t.Resources) == 0 }

// skipWithin passes over a line that would mean nothing outside a status.
func (t *Text) skipWithin([]string) bool { return len(t.seen) > 0 }
