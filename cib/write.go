package cib

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/pacesim/pacesim/internal/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// Write writes a cluster as XML for Pacemaker 3.0.
//
// If this package read the cluster, or the one it was derived from, the output
// is that document, upgraded, with the cluster's differences applied. All else
// in it is kept. Otherwise the document is new, IDs are made up where they are
// empty, invalid or taken, and a nil status becomes an empty one.
//
// A cluster that the schema cannot hold, such as one with a constraint on a
// missing resource, gives [ErrInvalid], unless it was read without validation.
// Nothing is written then.
func Write(w io.Writer, c *model.Cluster) error {
	if c == nil {
		return errors.New("no cluster to write")
	}
	build := newDocument
	origin, wasRead := c.Source.(*source)
	if wasRead {
		build = origin.updatedDocument
	} else {
		origin = &source{}
	}
	root, err := build(c)
	if err != nil {
		return err
	}
	if !origin.lenient {
		check := &reader{source: &source{text: origin.text, schema: origin.schema, root: root}}
		if check.validate(); check.err != nil {
			return errors.Unwrap(check.err) // without a position, as there is no file yet
		}
	}
	_, err = w.Write(xmldoc.Append(make([]byte, 0, len(origin.text)*5/4), root))
	return err
}

func newDocument(c *model.Cluster) (*element, error) {
	root := encode(c, nil)
	root.Walk(func(owner *element) {
		for _, set := range owner.Children {
			set.Remove(func(pair *element) bool { return isRetired(pair, set, owner) && !modernize(pair) })
		}
	})
	return root, checkCharacters(root)
}

// updatedDocument returns the source's document, changed to describe c. It reads
// the text again, so that even a cluster that was edited in place is compared
// with what the document says.
func (s *source) updatedDocument(c *model.Cluster) (*element, error) {
	r := &reader{source: &source{options: s.options, name: s.name, text: s.text}}
	original, err := r.read()
	if err != nil {
		return nil, err
	}
	reserved := r.root.Child("configuration")
	edited := withoutSharedHistory(original, c)
	before, after := encode(original, reserved), encode(edited, reserved)
	if err := checkCharacters(after); err != nil {
		return nil, err
	}
	scanner := xmldoc.NewScanner(s.text)
	for lrm := range r.histories {
		part := scanner.Fork(lrm.Offset)
		*lrm = *part.Element(part.Next())
	}
	if r.root.Child("status") == nil {
		r.root.Add(xmldoc.New("status"))
	}
	merge(r.root, before, after)
	return r.root, nil
}

// withoutSharedHistory removes, from original and from a copy of c that it
// returns, the histories in which they agree. That spares encoding most of a
// large cluster twice only to find no difference.
func withoutSharedHistory(original, c *model.Cluster) *model.Cluster {
	if c.Status == nil {
		return c
	}
	edited, status := *c, *c.Status
	edited.Status, status.Nodes = &status, slices.Clone(status.Nodes)
	for i := range min(len(status.Nodes), len(original.Status.Nodes)) {
		if old, now := &original.Status.Nodes[i], &status.Nodes[i]; old.ID == now.ID && reflect.DeepEqual(old.History, now.History) {
			old.History, now.History = nil, nil
		}
	}
	return &edited
}

func checkCharacters(root *element) (err error) {
	root.Walk(func(e *element) {
		for _, a := range e.Attrs {
			if err == nil && xmldoc.IndexIllegal(a.Value) >= 0 {
				err = fmt.Errorf("%w: %q: %s=%q has a character that XML cannot hold", ErrInvalid, e.ID(), a.Name, a.Value)
			}
		}
	})
	return err
}
