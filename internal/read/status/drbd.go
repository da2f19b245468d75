package status

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// Mirror is what DRBD shows of one of its resources, in /proc/drbd or "drbdadm status".
type Mirror struct {
	// Name is that of the resource or, where that is not shown, the number of its device.
	Name string
	// Broken says that some copy is disconnected or out of date, and Usable that some copy
	// is up to date.
	Broken, Usable bool
}

var (
	// mirrorLine is that of /proc/drbd, or of drbd-overview, which adds the name.
	mirrorLine   = pasted.NewPattern(`^(\d+):(?:([\w.-]+)(?:/\d+)?)? +(?:cs:)?\w+\S* +(?:ro:|st:)?\w+/\w+ +(?:ds:)?(\w+)/(\w+)(?: |$)`)
	mirrorHead   = pasted.NewPattern(`^([\w.-]+)(?: node-id:\d+)? role:(?:Primary|Secondary)(?: \S+:\S+)*$`)
	mirrorDetail = pasted.NewPattern(`^(?:[\w.-]+ )?(?:[a-z-]+:\S+ ?)+$`)
)

// ReadMirror reads one from a line on, and returns the index after it, or start if there is none.
func ReadMirror(lines []pasted.Line, start int) (m Mirror, end int) {
	first := strings.TrimSpace(lines[start].Text)
	if !strings.Contains(first, "Primary") && !strings.Contains(first, "Secondary") {
		return m, start
	}
	if found := mirrorLine.Find(first); found != nil {
		m.Name = cmp.Or(found[2], found[1])
		m.noteDisk(found[3])
		m.noteDisk(found[4])
		return m, start + 1
	}
	found := mirrorHead.Find(first)
	if found == nil {
		return m, start
	}

	// What follows is its own disk, and then its peers, up to the next resource's own disk.
	m.Name, end = found[1], start
	for i := start + 1; i < len(lines) && mirrorDetail.Matches(strings.TrimSpace(lines[i].Text)); i++ {
		if i == start+1 && !showsOwnDisk(lines, i) || i > start+1 && mirrorHead.Matches(strings.TrimSpace(lines[i].Text)) && showsOwnDisk(lines, i+1) {
			break
		}
		for field := range strings.FieldsSeq(lines[i].Text) {
			switch name, state, _ := strings.Cut(field, ":"); name {
			case "disk", "peer-disk":
				m.noteDisk(state)
			case "connection":
				m.Broken = m.Broken || state != "Connected"
			}
		}
		end = i + 1
	}
	return m, end
}

func showsOwnDisk(lines []pasted.Line, i int) bool {
	return i < len(lines) && strings.Contains(" "+lines[i].Text, " disk:")
}

// noteDisk takes a node without a disk for one that only breaks ties.
func (m *Mirror) noteDisk(state string) {
	isGood := strings.HasPrefix(state, "UpToDa") // drbd-overview cuts it short
	m.Usable = m.Usable || isGood
	m.Broken = m.Broken || !isGood && state != "Diskless"
}
