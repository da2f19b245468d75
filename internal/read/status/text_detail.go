package status

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// detailForms are the lines of the optional sections.
var detailForms = []form{
	{
		pattern: pasted.NewPattern(`^(\S+): migration-threshold=(\S+?)(?: fail-count=(\S+?))?(?: last-failure='?([^']*)'?)?:?$`),
		read:    (*Text).readFailCount,
	},
	{pattern: pasted.NewPattern(`^Failcounts for (?:resource )?'?([^\s']+)'?$`), read: (*Text).readCounted},
	{pattern: pasted.NewPattern(`^(\S+?):? (granted|revoked)( \[standby\])?(?: \(.*\)| last-granted=.*)*$`), read: (*Text).readTicket, openEnded: true},
	{pattern: pasted.NewPattern(`^(\S+) prevents (\S+) from running (as \w+ )?on ` + nodeName + `$`), read: (*Text).readBan},
	{
		pattern: pasted.NewPattern(`^(?:reboot|off|on|unfencing|turning off|turning on) of (\S+) (failed|pending|successful)(?: \(.*\))?(?:: .*)?$`),
		read:    (*Text).readFencing, openEnded: true,
	},
	{pattern: pasted.NewPattern(`^(\S+?) ?:(?: (.*?))??(?: ?: Connectivity\b.*| :)?$`), read: (*Text).readAttribute, openEnded: true},
}

func (t *Text) readFailCount(m []string) bool {
	if t.owner == "" {
		return false
	}
	count := FailCount{Resource: m[1], Node: t.owner, Last: t.timeIn(m[4])}
	count.Threshold, _ = value.Score(m[2])
	count.Count, _ = value.Score(m[3])
	if count.Count > 0 {
		t.Counts = append(t.Counts, count)
	}
	t.Shows |= FailCounts
	return true
}

// readCounted reads the heading of "pcs resource failcount show".
func (t *Text) readCounted(m []string) bool {
	t.section, t.owner = countSection, m[1]
	return true
}

func (t *Text) readTicket(m []string) bool {
	if t.section != ticketSection {
		return t.readAttribute([]string{m[0], m[1], m[2]})
	}
	t.Tickets = append(t.Tickets, model.TicketState{ID: m[1], Granted: m[2] == "granted", Standby: m[3] != ""})
	return true
}

func (t *Text) readBan(m []string) bool {
	t.Bans = append(t.Bans, Ban{ID: m[1], Resource: m[2], Promotion: m[3] != "", Node: m[4]})
	return true
}

func (t *Text) readFencing(m []string) bool {
	isOver := m[2] == "successful" || strings.Contains(m[0], "a later attempt succeeded")
	if !isOver && t.first("fencing "+m[2], m[1]) {
		t.Fencings = append(t.Fencings, Fencing{Node: m[1], Pending: m[2] == "pending"})
	}
	return true
}

func (t *Text) readAttribute(m []string) bool {
	if count, isScore := value.Score(m[2]); t.section == countSection && isScore && count > 0 {
		t.Counts = append(t.Counts, FailCount{Resource: t.owner, Node: m[1], Count: count})
		return true
	}
	// Without its bullet, only the blank before the colon tells an attribute from a label.
	isPadded := strings.HasPrefix(m[0], m[1]+" :")
	if t.owner == "" || !t.bulleted && !isPadded || t.section != attributeSection && !isPadded {
		return false
	}
	t.Attributes = append(t.Attributes, Attribute{Node: t.owner, Name: m[1], Value: m[2]})
	t.Shows |= Attributes
	return true
}
