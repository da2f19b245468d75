package whatif

import (
	"io"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// WriteText writes the timeline for a person to read, in colour on a terminal. It
// does not list the unreadable files.
func (t *Timeline) WriteText(w io.Writer) error {
	p := newPage(w)
	for _, entry := range t.Entries {
		when := entry.Time.Format("2006-01-02 15:04:05 MST")
		if entry.Undated {
			when += " (file's time)"
		}
		p.line(0, p.style.Bold(when)+"  "+p.style.Dim(entry.File))
		if len(entry.Edits)+len(entry.Observations) > 0 {
			p.line(1, "New:")
		}
		p.edits(2, entry.Edits)
		for _, observation := range entry.Observations {
			p.line(2, term.Safe(observation.Text))
		}
		if len(entry.Decisions) == 0 {
			p.line(1, "Decided nothing.")
		} else {
			p.line(1, "Decided:")
		}
		p.decisions(2, entry.Decisions)
		p.line(0, "")
	}
	p.line(0, prose.Count(len(t.Entries), "transition")+" shown, of "+prose.Count(t.Inputs, "input")+" read.")
	return p.Flush()
}
