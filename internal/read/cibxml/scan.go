package cibxml

import (
	"maps"
	"math"
	"runtime"
	"strings"
	"sync"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// minPart is the least text that is worth a goroutine.
const minPart = 128 << 10

// entryLength is a low estimate of the text that a history entry takes.
const entryLength = 420

// scan makes the document's tree. Operation history, which is nearly all of a
// large document, goes straight into the model instead.
func (r *reader) scan() {
	s := xmldoc.NewScanner(r.text)
	if s.Child() {
		r.root = s.Token(xmldoc.Start)
		if r.root.Name != "cib" {
			r.refuse(ErrMalformed, s.Offset, `the document is <%s>, not a whole <cib> as "cibadmin --query" prints it`, s.Name)
			return
		}
		for kind := s.Next(); kind != xmldoc.End && kind != xmldoc.Done; kind = s.Next() {
			if kind == xmldoc.Start && s.Name == "status" && r.histories == nil {
				s = r.scanStatus(s)
			} else {
				r.root.Add(s.Element(kind))
			}
		}
		s.Skip() // to find anything after the root
	}
	if err := s.Err(); err != nil {
		r.refuse(ErrMalformed, err.Offset, "%s", err.Cause)
	}
}

// scanStatus scans the status element that s has just begun, in parallel, and
// returns the scanner that reached its end.
//
// Where the parts begin is a guess: what looks like a node_state may be inside
// a comment. A part counts only if the one before stopped exactly at its start,
// so the result is that of scanning in one go.
func (r *reader) scanStatus(s *xmldoc.Scanner) *xmldoc.Scanner {
	status := s.Token(xmldoc.Start)
	r.root.Add(status)
	r.histories = map[*element][]model.ResourceHistory{}

	starts := guessParts(r.text, s.Offset, runtime.GOMAXPROCS(0))
	parts := []*statusPart{{scanner: s}}
	for _, start := range starts {
		parts = append(parts, &statusPart{scanner: s.Fork(start)})
	}
	count := (len(r.text) - s.Offset) / entryLength
	records, entries := newPools[model.ResourceHistory](count, len(parts)), newPools[model.HistoryEntry](count, len(parts))
	for i, part := range parts {
		part.recordPool, part.entryPool = records[i], entries[i]
	}
	stops := append(starts, math.MaxInt) //nolint:gocritic // starts is not used again
	var group sync.WaitGroup
	for i, part := range parts[1:] {
		group.Go(func() { part.scan(part.scanner.Next(), stops[i+1]) })
	}
	parts[0].scan(s.Next(), stops[0])
	group.Wait()

	for i := 0; ; i++ {
		part := parts[i]
		joined := part.next == xmldoc.Start && part.scanner.Offset == stops[i]
		if !joined {
			part.scan(part.next, math.MaxInt)
		}
		status.Add(part.children...)
		maps.Copy(r.histories, part.histories)
		if !joined {
			return part.scanner
		}
	}
}

// guessParts returns the offsets of node_state tags that cut what follows from
// into at most n parts of about equal length.
func guessParts(text string, from, n int) []int {
	var starts []int
	for n = min(n, (len(text)-from)/minPart); n > 1; n-- {
		from += (len(text) - from) / n
		gap := strings.Index(text[from:], "<node_state")
		if gap < 0 {
			break
		}
		from += gap
		starts = append(starts, from)
	}
	return starts
}

// statusPart is a run of the children of the status element.
type statusPart struct {
	scanner   *xmldoc.Scanner
	next      xmldoc.Kind // the token at which scanning stopped
	children  []*element
	histories map[*element][]model.ResourceHistory

	// Records and entries are gathered here, and copied once their number is known.
	records    []model.ResourceHistory
	entries    []model.HistoryEntry
	recordPool pool[model.ResourceHistory]
	entryPool  pool[model.HistoryEntry]
}

// scan takes children, beginning with the latest token, until one begins at or
// after stop.
func (p *statusPart) scan(kind xmldoc.Kind, stop int) {
	s := p.scanner
	for ; kind != xmldoc.End && kind != xmldoc.Done && s.Offset < stop; kind = s.Next() {
		if kind == xmldoc.Start && s.Name == "node_state" {
			p.children = append(p.children, p.nodeState())
		} else {
			p.children = append(p.children, s.Element(kind))
		}
	}
	p.next = kind
}

func (p *statusPart) nodeState() *element {
	s := p.scanner
	state := s.Token(xmldoc.Start)
	for kind := s.Next(); kind != xmldoc.End && kind != xmldoc.Done; kind = s.Next() {
		if kind != xmldoc.Start || s.Name != "lrm" {
			state.Add(s.Element(kind))
			continue
		}
		if p.histories == nil {
			p.histories = map[*element][]model.ResourceHistory{}
		}
		lrm := s.Token(kind)
		p.histories[lrm] = p.history()
		state.Add(lrm)
	}
	return state
}
