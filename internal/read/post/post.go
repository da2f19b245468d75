// Package post finds the parts of a text that someone has put together by hand: a
// mail, a forum post, a ticket, or all that a terminal showed.
//
// Nothing marks where a part begins or ends, so each is known by the form of its
// lines. Package assemble makes a cluster of the parts.
package post

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/listing"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/status"
)

// Kind is the kind of a [Part], in words.
type Kind string

// The parts that tell of the configuration.
const (
	Listing Kind = "pcs listing"
	// CIB is a whole document, and Fragment any other XML of a configuration.
	CIB      Kind = "CIB"
	Fragment Kind = "configuration XML"
	// Statement is one of those that "crm configure show" prints.
	Statement Kind = "crm configuration"
	// Command is one that changes the cluster.
	Command Kind = "command"
	// Shell is an assignment or a loop, which commands may need.
	Shell Kind = "shell code"
	// Corosync is one section of a corosync.conf.
	Corosync Kind = "corosync.conf"
)

// The parts that tell of the state.
const (
	Status Kind = "status"
	Hana   Kind = "SAPHanaSR-showAttr table"
	Votes  Kind = "quorum status"
	Mirror Kind = "DRBD status"
)

// The parts of which nothing can be made.
const (
	Log        Kind = "log"
	Scores     Kind = "score dump"
	Prediction Kind = "crm_simulate plan"
	OtherXML   Kind = "other XML"
	// Garbled is a line that seems to belong to a configuration or a status, and
	// has none of their forms.
	Garbled Kind = "garbled line"
)

// Part is a run of lines of one kind. Which of its fields are set depends on that.
type Part struct {
	Kind Kind
	// First and Last are the numbers of its lines.
	First, Last int

	// Text is a statement or command on one line, or else the part's lines as
	// they were printed, and mended if they were cut short.
	Text string
	// Tool is the program that Text is meant for.
	Tool Tool
	// Output is the lines that a command printed.
	Output []pasted.Line
	// Mentioned marks a command that is quoted within a sentence, and Reported one of
	// those that the sentence says was given.
	Mentioned, Reported bool
	// IsCut marks a statement or XML from which lines are missing.
	IsCut bool

	Listing *listing.Listing
	Report  *status.Report
	Hana    *status.Hana
	Votes   *corosync.Votes
	Mirror  status.Mirror
}

// Post is a text that has been taken apart.
type Post struct {
	// Name is what messages call the text.
	Name  string
	Lines []pasted.Line
	// Parts are in the order of the text.
	Parts []*Part
	// HasProse says that there are sentences, or marks of layout, between the parts.
	HasProse bool
	// IsCut says that the text admits to leaving lines out.
	IsCut bool
}

// Of returns the parts of some kinds.
func (p *Post) Of(kinds ...Kind) []*Part {
	return slices.DeleteFunc(slices.Clone(p.Parts), func(part *Part) bool { return !slices.Contains(kinds, part.Kind) })
}

// Split takes a text apart.
func Split(name, text string) *Post {
	s := &splitter{Post: &Post{Name: name, Lines: pasted.Lines(text)}}
	script.FindRootPromptsInPost(s.Lines, isChange)
	for i := pasted.NextFilled(s.Lines, 0); i < len(s.Lines); {
		i = pasted.NextFilled(s.Lines, s.read(i))
	}
	s.Parts = slices.DeleteFunc(s.Parts, (*Part).isEmpty)
	for _, part := range s.Parts {
		if part.Kind == Status && part.Report.Predicted {
			part.Kind = Prediction
		}
	}
	s.dropLookalikes()
	return s.Post
}

// isEmpty reports whether a part has turned out to be no more than headings.
func (p *Part) isEmpty() bool {
	return p.Kind == Status && p.Report.IsEmpty() || p.Kind == Listing && p.Listing.IsEmpty() && p.Listing.Shows == 0
}

// splitter is a post whose lines are being read.
type splitter struct {
	*Post
	// display holds the arguments of the pcs command whose output is expected.
	display []string
	// open is the listing or status that may go on after an interruption, and text
	// the reader of that status.
	open *Part
	text *status.Text
	// gap holds the indexes of the lines since then that were of no known form.
	gap []int
}

// read takes in what begins at index i, and returns the index after it.
func (s *splitter) read(i int) int {
	if s.Lines[i].Prompt != pasted.NoPrompt {
		return s.readCommand(i)
	}
	// The forms that are the quickest to rule out come first.
	readers := []func(int) int{
		s.readComment, s.readBareCommand, s.readStatement, s.readShell, s.readXML, s.readCorosync,
		s.readVotes, s.readMirror, s.readUnusable, s.readHana, s.resume, s.readListing, s.readStatus,
	}
	for _, read := range readers {
		if end := read(i); end > i {
			return end
		}
	}
	s.readProse(i)
	return i + 1
}

// add records a part that has the lines from index start up to end, and returns end.
func (s *splitter) add(part *Part, start, end int) int {
	part.First, part.Last = start+1, end
	s.Parts = append(s.Parts, part)
	s.open, s.gap = nil, nil
	return end
}

func (s *splitter) readComment(i int) int {
	if strings.HasPrefix(strings.TrimSpace(s.Lines[i].Text), "#") {
		return i + 1
	}
	return i
}

func (s *splitter) readHana(i int) int {
	hana, end := status.ReadHana(s.Lines, i)
	if len(hana.Cells) == 0 {
		return end
	}
	return s.add(&Part{Kind: Hana, Hana: hana}, i, end)
}

func (s *splitter) readVotes(i int) int {
	votes, end := corosync.ReadVotes(s.Lines, i)
	if votes == nil {
		return i
	}
	return s.add(&Part{Kind: Votes, Votes: votes}, i, end)
}

func (s *splitter) readMirror(i int) int {
	mirror, end := status.ReadMirror(s.Lines, i)
	if end == i {
		return i
	}
	return s.add(&Part{Kind: Mirror, Mirror: mirror}, i, end)
}

func (s *splitter) readListing(i int) int {
	part := &Part{Kind: Listing, Listing: listing.After(s.display)}
	end := part.Listing.Read(s.Lines, i)
	if end > i {
		s.add(part, i, end)
		s.open, s.display = part, nil
	}
	return end
}

func (s *splitter) readStatus(i int) int {
	text := &status.Text{}
	end := text.Read(s.Lines, i)
	if end > i {
		part := &Part{Kind: Status, Report: &text.Report}
		s.add(part, i, end)
		s.open, s.text, s.display = part, text, nil
	}
	return end
}

// resume goes on with the listing or status that a remark has interrupted.
func (s *splitter) resume(i int) int {
	// Further on, a listing's looser forms would take prose for settings.
	const longestGap = 3
	end := i
	switch {
	case s.open == nil:
	case s.open.Kind == Status:
		end = s.text.Read(s.Lines, i)
	case len(s.gap) <= longestGap && s.display == nil:
		end = s.open.Listing.Read(s.Lines, i)
	}
	if end == i {
		return i
	}
	for _, skipped := range s.gap {
		// Whoever interrupts a listing does not indent the remark as one of its lines.
		start, isProse := pasted.CutProse(s.Lines[skipped].Text)
		isMissed := !isProse && !technical.Matches(start) || isProse && strings.ContainsAny(start, ":=")
		if s.open.Kind == Listing && pasted.Indent(start) > 0 && isMissed {
			s.addGarbled(skipped)
		}
	}
	s.open.Last, s.gap = end, nil
	return end
}
