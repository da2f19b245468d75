package steps

import (
	"cmp"
	"time"

	"github.com/pacesim/pacesim/change"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// Configure returns the edit that gives a cluster the configuration which build makes
// of it. That reports on a fresh copy of the text, and sets Corosync if it changes that.
func (p *Plan) Configure(build func(t *script.Text, current *model.Cluster, now time.Time) (*model.Cluster, error)) Edit {
	return func(current *model.Cluster, now time.Time) (change.Effect, error) {
		t := p.Afresh()
		next, err := build(t, current, now)
		if err != nil {
			return change.Effect{}, err
		}
		next.Status, next.FeatureSet, next.Revision = current.Status, current.FeatureSet, current.Revision
		next.Corosync = cmp.Or(next.Corosync, current.Corosync)
		next.Source = &source{typed: t.Source, earlier: &model.Cluster{Source: current.Source}}
		effect := change.Effect{Cluster: next, Assumptions: t.Assumptions()}
		for _, warning := range t.Warnings() {
			switch {
			case warning.Line == 0: // which was so before
			case warning.Kind == model.UnknownReference && warning.Element != "":
				return change.Effect{}, t.Errorf(script.At(warning.Line, 0), "the cluster would refuse %s: %s", warning.Element, warning.Message)
			default:
				effect.Warnings = append(effect.Warnings, warning)
			}
		}
		return effect, nil
	}
}

// editXML is [Plan.Configure] for a tool that works on the XML itself.
func (p *Plan) editXML(edit func(t *script.Text, configuration *xmldoc.Element, now time.Time) error) Edit {
	return p.Configure(func(t *script.Text, current *model.Cluster, now time.Time) (*model.Cluster, error) {
		configuration := cibxml.Encode(current)
		if err := edit(t, configuration, now); err != nil {
			return nil, err
		}
		return t.Cluster(configuration, cibxml.Pacemaker2)
	})
}

// source is that of a cluster which commands have changed.
type source struct {
	typed *pasted.Source
	// earlier has only the source of the cluster before.
	earlier *model.Cluster
}

func (s *source) Locate(id string) model.Position {
	if at := s.typed.Locate(id); at.Line > 0 || s.earlier.Source == nil {
		return at
	}
	return s.earlier.Source.Locate(id)
}

func (s *source) Warnings() []model.Warning {
	if s.earlier.Source == nil {
		return nil
	}
	return s.earlier.Source.Warnings()
}

func (s *source) Assumptions() []model.Assumption { return s.earlier.Assumptions() }

// Unwrap leads to the document that the cluster was read from.
func (s *source) Unwrap() model.Source { return s.earlier.Source }

// Gap serves [agentspec.GapIn].
func (s *source) Gap(primitive string) agentspec.Gap {
	return cmp.Or(s.typed.Gap(primitive), agentspec.GapIn(s.earlier, primitive))
}
