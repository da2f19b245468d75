package cibxml

import (
	"fmt"
	"io"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// Write writes a cluster as a CIB, or nothing if the schema cannot hold it.
func Write(w io.Writer, c *model.Cluster) error {
	root, deferred, err := document(c)
	if err != nil {
		return err
	}
	origin, wasRead := documentOf(c.Source)
	if !wasRead {
		origin = &source{}
	}
	if !origin.Lenient {
		check := &reader{source: &source{text: origin.text, schema: origin.schema, root: root}}
		check.validate()
		if check.fault != nil {
			return check.fault
		}
	}
	return xmldoc.Write(w, root, deferred)
}

// document returns the document that describes c, valid or not.
func document(c *model.Cluster) (*element, xmldoc.Deferred, error) {
	if err := c.Check(); err != nil {
		return nil, nil, err
	}
	if origin, wasRead := documentOf(c.Source); wasRead {
		return origin.updatedDocument(c)
	}
	return newDocument(c)
}

// newDocument returns a document for c. Its history, which is nearly all of a
// large one, is only ever encoded one record at a time.
func newDocument(c *model.Cluster) (*element, xmldoc.Deferred, error) {
	lists := map[*element][]model.ResourceHistory{}
	root := encode(c, nil, lists)
	root.Walk(func(owner *element) {
		for _, set := range owner.Children {
			set.Remove(func(pair *element) bool { return isRetired(pair, set, owner) && !modernize(pair) })
		}
	})
	err := checkCharacters(root)
	var records recordEncoder
	deferred := xmldoc.Deferred{}
	root.Child("status").Walk(func(list *element) {
		history := lists[list]
		for i := 0; i < len(history) && err == nil; i++ {
			err = checkCharacters(records.encode(history[i]))
		}
		deferred[list] = func(p *xmldoc.Printer) {
			for _, record := range history {
				p.Print(records.encode(record))
			}
		}
	})
	return root, deferred, err
}

// updatedDocument returns the source's document, changed to describe c. It reads
// the text again, so that even a cluster that was edited in place is compared
// with what the document says.
func (s *source) updatedDocument(c *model.Cluster) (*element, xmldoc.Deferred, error) {
	r := &reader{source: &source{Options: s.Options, name: s.name, text: s.text}}
	original, err := r.read()
	if err != nil {
		return nil, nil, err
	}
	reserved := r.root.Child("configuration")
	edited, changed := withoutSharedHistory(original, c)
	before, after := encode(original, reserved, nil), encode(edited, reserved, nil)
	if err := checkCharacters(after); err != nil {
		return nil, nil, err
	}
	deferred := r.restoreHistory(changed)
	if r.root.Child("status") == nil {
		r.root.Add(xmldoc.New("status"))
	}
	merge(r.root, before, after)
	return r.root, deferred, nil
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
