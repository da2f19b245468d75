package corosync

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// Votes is what corosync-quorumtool prints, alone or through "pcs quorum status": the rules
// that are in force, whatever corosync.conf says.
type Votes struct {
	expected int
	flags    []string
	members  []model.CorosyncNode
	// device is how many votes the quorum device is giving, if that is shown.
	device *int
}

var (
	votesStart  = pasted.NewPattern(`^(?:(?:Quorum|Votequorum) information|Expected votes: \d+)$`)
	votesLayout = pasted.NewPattern(`^(?:(?:Quorum|Votequorum|Membership) information|-{3,}|Nodeid Votes (?:Qdevice )?Name)$`)
	votesField  = pasted.NewPattern(`^(Date|Quorum provider|Nodes|Node ID|Ring ID|Quorate|Expected votes|Highest expected|Total votes|Quorum|Flags):(.*)$`)
	votesRow    = pasted.NewPattern(`^(\d+|0x[0-9a-f]+) (\d+) (?:(?:NR|N?A,N?V,N?MW) )?(\S+)(?: \([^()]*\))?$`)
)

// flagsWithin is a generous number of lines in which the flags must come. It keeps the time
// for a text full of false starts in step with its size.
const flagsWithin = 60

// ReadVotes reads such output from a line on, and returns the index after it. The result is
// nil unless there is some, with its expected votes and its flags.
func ReadVotes(lines []pasted.Line, start int) (v *Votes, end int) {
	textAt := func(i int) string { return strings.Join(strings.Fields(lines[i].Text), " ") }
	if text := lines[start].Text; !strings.Contains(text, "information") && !strings.Contains(text, "votes:") || !votesStart.Matches(textAt(start)) {
		return nil, start
	}
	v = &Votes{}
	for i := start; i < len(lines) && (v.flags != nil || i-start <= flagsWithin); i = pasted.NextFilled(lines, i+1) {
		taken := v.take(textAt(i))
		if !taken {
			break
		}
		end = i + 1
	}
	if v.expected == 0 || v.flags == nil {
		return nil, start
	}
	return v, end
}

// take reads one line, unless it belongs to something else, such as the next node's output.
func (v *Votes) take(text string) bool {
	if m := votesField.Find(text); m != nil {
		if v.flags != nil {
			return false
		}
		switch m[1] {
		case "Expected votes":
			v.expected, _ = strconv.Atoi(strings.TrimSpace(m[2])) // zero if it is no number
		case "Flags":
			v.flags = append([]string{}, strings.Fields(m[2])...)
		}
		return true
	}
	m := votesRow.Find(text)
	if m == nil {
		return votesLayout.Matches(text) && (v.flags == nil || !votesStart.Matches(text))
	}
	id, _ := strconv.ParseInt(m[1], 0, 0) // The pattern allows only numbers.
	votes, _ := strconv.Atoi(m[2])
	if id == 0 {
		v.device = &votes
	} else {
		v.members = append(v.members, model.CorosyncNode{Name: m[3], ID: int(id), Votes: &votes})
	}
	return true
}

// DeviceAbstains reports whether there is a quorum device that gives no vote.
func (v *Votes) DeviceAbstains() bool { return v.device != nil && *v.device == 0 }

// Over returns some settings, which may be nil, with these rules in the place of theirs.
// The nodes are those of the cluster.
func (v *Votes) Over(settings *model.Corosync, nodes []string) *model.Corosync {
	c := *cmp.Or(settings, &model.Corosync{})
	has := func(flag string) bool { return slices.Contains(v.flags, flag) }
	c.ExpectedVotes = v.expected
	c.TwoNode, c.WaitForAll, c.AutoTieBreaker = new(has("2Node")), new(has("WaitForAll")), new(has("AutoTieBreaker"))
	c.LastManStanding, c.AllowDownscale = has("LastManStanding"), has("AllowDownscale")

	device := *cmp.Or(c.Device, &model.QuorumDevice{})
	if v.device != nil {
		device.Votes = *v.device
	}
	if device.Votes > 1 {
		device.Algorithm = cmp.Or(device.Algorithm, model.LastManStanding)
	}
	c.Device = nil
	if has("Qdevice") && !v.DeviceAbstains() {
		c.Device = &device
	}

	// Only the present members are listed, and perhaps by their addresses.
	isStranger := func(n model.CorosyncNode) bool { return !slices.Contains(nodes, n.Name) }
	if len(v.members) == len(nodes) && !slices.ContainsFunc(v.members, isStranger) {
		c.Nodes = v.members
	}
	return &c
}
