// Package notes collects what a prediction has to assume, each thing once.
package notes

import (
	"fmt"

	"github.com/pacesim/pacesim/model"
)

// Note is one assumption.
type Note struct {
	Position model.Position
	Text     string
	// Caveat marks one that could change the hosts, the batches or the verdict.
	Caveat bool
}

// String returns the text after its place.
func (n Note) String() string {
	if n.Position == (model.Position{}) {
		return n.Text
	}
	return n.Position.String() + ": " + n.Text
}

// List holds notes in the order in which they were first made. Its zero value is
// ready for use.
type List struct {
	Notes []Note
	// places indexes them. A place and a format make one note, whatever the arguments:
	// a hundred hosts would otherwise repeat it.
	places map[key]int
}

type key struct {
	at    model.Position
	topic string
}

// Add makes a note.
func (l *List) Add(at model.Position, format string, args ...any) {
	l.add(key{at, format}, at, format, args...)
}

// Caveat makes a note of something that could change the answer.
func (l *List) Caveat(at model.Position, format string, args ...any) {
	l.add(key{at, format}, at, format, args...).Caveat = true
}

// Once makes a note about a topic at the first place where it comes up. The note may
// be changed until the next one is made.
func (l *List) Once(topic string, at model.Position, format string, args ...any) *Note {
	return l.add(key{topic: topic}, at, format, args...)
}

func (l *List) add(k key, at model.Position, format string, args ...any) *Note {
	i, made := l.places[k]
	if !made {
		if l.places == nil {
			l.places = map[key]int{}
		}
		i = len(l.Notes)
		l.places[k] = i
		l.Notes = append(l.Notes, Note{Position: at, Text: fmt.Sprintf(format, args...)})
	}
	return &l.Notes[i]
}
