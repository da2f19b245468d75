package status

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// Hana is what SAPHanaSR-showAttr shows of the nodes of an SAP HANA system.
type Hana struct {
	Line int
	// SID is the system's ID in lower case, if the tables give it away.
	SID string
	// Cells are those of the table of hosts that are not empty. Each has the name
	// of its column.
	Cells []Attribute
}

var (
	hanaHeader = pasted.NewPattern(`^\s*(Global|Resource|Sites?|Hosts?)(?: [\\/] Attr)?(?:\s+[\w.-]+)+$`)
	hanaRule   = pasted.NewPattern(`^\s*-{10,}$`)
	hanaStamp  = pasted.NewPattern(`^lpa_(\w{3})_lpt$`)
	hanaWord   = pasted.NewPattern(`\S+`)
)

// ReadHana reads the tables that begin at index start, and returns the index after
// them. If there are none, that is start.
func ReadHana(lines []pasted.Line, start int) (*Hana, int) {
	hana, end := &Hana{Line: start + 1}, start
	for i := start; isHanaTable(lines, i); i = pasted.NextFilled(lines, end) {
		rule, _ := pasted.Following(lines, i)
		table := newTable(lines[i].Text)
		end = rule + 1
		for {
			// An empty line ends a table, unless there is one after every line.
			row := end + (rule - i - 1)
			if row >= len(lines) || !isHanaRow(lines, row) {
				break
			}
			hana.addRow(table.names, table.cut(lines[row].Text))
			end = row + 1
		}
	}
	return hana, end
}

func isHanaTable(lines []pasted.Line, i int) bool {
	rule, found := pasted.Following(lines, i)
	return found && strings.HasSuffix(lines[rule].Text, "-") && hanaRule.Matches(lines[rule].Text) && hanaHeader.Matches(lines[i].Text)
}

func isHanaRow(lines []pasted.Line, i int) bool {
	line := lines[i]
	return line.Prompt == pasted.NoPrompt && len(strings.Fields(line.Text)) > 1 && !pasted.IsProse(line.Text) && !isHanaTable(lines, i)
}

func (h *Hana) addRow(columns, cells []string) {
	for i, column := range columns {
		if stamp := hanaStamp.Find(column); stamp != nil {
			h.SID = strings.ToLower(stamp[1])
		}
		switch {
		case i == 0 || cells[i] == "":
		case column == "sid":
			h.SID = strings.ToLower(cells[i])
		case strings.HasPrefix(columns[0], "Host"):
			h.Cells = append(h.Cells, Attribute{Node: cells[0], Name: column, Value: cells[i]})
		}
	}
}

// table is the header of a table whose columns are aligned on the left.
type table struct {
	names  []string
	starts []int
}

func newTable(header string) table {
	// The oldest heading is "Host \ Attr", which is one column.
	header = strings.NewReplacer(` \ Attr`, "       ", " / Attr", "       ").Replace(header)
	var t table
	for _, span := range hanaWord().FindAllStringIndex(header, -1) {
		t.names, t.starts = append(t.names, header[span[0]:span[1]]), append(t.starts, span[0])
	}
	return t
}

// cut returns a cell for each column. Cells may be empty or hold blanks, so they are
// found by position. If the alignment is lost, that works only for a full row: of
// any other, nothing is taken.
func (t table) cut(row string) []string {
	if words := strings.Fields(row); len(words) == len(t.names) {
		return words
	}
	cells := make([]string, len(t.names))
	splitsWord := func(start int) bool { return start > 0 && start < len(row) && row[start-1] != ' ' }
	if slices.ContainsFunc(t.starts, splitsWord) {
		return cells
	}
	end := len(row)
	for i, start := range slices.Backward(t.starts) {
		start = min(start, end)
		cells[i], end = strings.TrimSpace(row[start:end]), start
	}
	return cells
}
