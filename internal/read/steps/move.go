package steps

import (
	"slices"
	"time"

	"github.com/pacesim/pacesim/change"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// Move is a move or a ban. Both shells leave these to crm_resource.
type Move struct {
	// Node may be empty, for where the resource runs.
	Resource, Node string
	Ban, Promoted  bool
	Lifetime       string
}

// Move adds the step for a move or a ban.
func (p *Plan) Move(c Command, part string, m Move) error {
	switch {
	case m.Resource == "":
		return p.Errorf(c.At, "the command needs a resource")
	case m.Node != "" && (m.Lifetime != "" || c.Draft != ""):
		p.Add(c, part, p.constrain(c, m))
		return nil
	case m.Lifetime != "":
		p.Warnf(model.Ignored, c.At.Line(), "with no node named, the lifetime is taken to outlast these commands")
	}
	if m.Ban || m.Node == "" {
		p.Add(c, part, Cause(model.ResourceBan{Resource: m.Resource, Node: m.Node, Promoted: m.Promoted}))
	} else {
		p.Add(c, part, Cause(model.ResourceMove{Resource: m.Resource, Node: m.Node}))
	}
	return nil
}

// constrain writes the constraint where no event can: with a lifetime, or into a draft.
func (p *Plan) constrain(c Command, m Move) Edit {
	return p.editXML(func(t *script.Text, configuration *xmldoc.Element, now time.Time) error {
		if _, err := resourceNamed(t, c, configuration, m.Resource); err != nil {
			return err
		}
		l := &model.Location{ID: vocab.MoveID(m.Resource), Resource: m.Resource, Role: model.Started, Node: m.Node, Score: model.Infinity}
		ban := xmlid.Sanitize(vocab.BanID(m.Resource, m.Node))
		if m.Ban {
			l.ID, l.Score = ban, -model.Infinity
		}
		if m.Promoted {
			l.Role = model.Promoted
		}
		if m.Lifetime != "" {
			if err := t.Expire(l, m.Lifetime, c.At, now); err != nil {
				return err
			}
		}
		constraints := configuration.Child("constraints")
		constraints.Remove(func(e *xmldoc.Element) bool { return e.ID() == ban || e.ID() == l.ID })
		constraints.Add(cibxml.EncodeConstraint(l))
		return nil
	})
}

// Undo returns the edit that removes the constraint which a move has just left.
func Undo(m Move) Edit {
	return removeLocations(func(current *model.Cluster, _ time.Time) (doomed []*model.Location) {
		for _, constraint := range slices.Backward(current.Constraints) {
			l, ok := constraint.(*model.Location)
			isOfKind := ok && vocab.IsClearable(l.ID) && vocab.IsMove(l.ID) == (!m.Ban && m.Node != "")
			if isOfKind && (l.Resource == m.Resource || m.Node == "") {
				return []*model.Location{l}
			}
		}
		return nil
	})
}

// clearExpired removes the moves and bans, of one resource or of all, whose time is over.
func clearExpired(resource string) Edit {
	return removeLocations(func(current *model.Cluster, now time.Time) (doomed []*model.Location) {
		for _, constraint := range current.Constraints {
			l, ok := constraint.(*model.Location)
			if ok && vocab.IsClearable(l.ID) && (resource == "" || l.Resource == resource) && script.HasExpired(l, now) {
				doomed = append(doomed, l)
			}
		}
		return doomed
	})
}

func removeLocations(choose func(*model.Cluster, time.Time) []*model.Location) Edit {
	return func(current *model.Cluster, now time.Time) (change.Effect, error) {
		doomed, next := choose(current, now), *current
		next.Constraints = slices.DeleteFunc(slices.Clone(current.Constraints), func(c model.Constraint) bool {
			l, ok := c.(*model.Location)
			return ok && slices.Contains(doomed, l)
		})
		return change.Effect{Cluster: &next}, nil
	}
}

// Restart adds the two steps of a restart: of a whole resource or, given a node, of
// the instance of a clone there.
func (p *Plan) Restart(c Command, resource, node string) error {
	if node != "" {
		ban := Move{Resource: resource, Node: node, Ban: true}
		if err := p.Move(c, "stops "+resource+" on "+node, ban); err != nil {
			return err
		}
		p.Add(c, "lets "+resource+" start again", Undo(ban))
		return nil
	}
	if resource == "" {
		return p.Errorf(c.At, "the command needs a resource")
	}
	role := setting{kind: "meta_attributes", name: "target-role", value: string(model.Stopped)}
	p.Add(c, "stops "+resource, p.setOfResource(c, resource, role, false))
	role.remove = true
	p.Add(c, "starts "+resource+" again", p.setOfResource(c, resource, role, false))
	return nil
}
