package script

import (
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// Cluster returns what a configuration means to Pacemaker 3.0. The offsets of its
// elements are places in the text, which becomes the cluster's source.
func (t *Text) Cluster(configuration *xmldoc.Element, vintage cibxml.Vintage) (*model.Cluster, error) {
	if err := t.refuseGuesses(configuration); err != nil {
		return nil, err
	}
	typed := cibxml.Typed{
		Configuration: configuration,
		Vintage:       vintage,
		Place:         func(offset int) model.Position { return t.Position(Place(offset)) },
	}
	cluster, warnings, fault := typed.Decode()
	if fault != nil {
		return nil, t.Errorf(Place(fault.Offset), "%s", fault.Cause)
	}
	for _, warning := range warnings {
		if warning.Line == 0 {
			warning.Position = t.Locate(warning.Element)
		}
		t.Warn(warning)
	}
	cluster.Source = t.Source
	return cluster, nil
}
