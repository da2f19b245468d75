package explain

import (
	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// loosen proposes to turn round a colocation that confines a clone, or to make
// a wish of one that keeps two resources apart.
func (m mender) loosen(c *colocation.Colocation) []remedy {
	old := m.plainColocation(c)
	if old == nil || old.Role != "" || old.WithRole != "" || old.NodeAttribute != "" || old.Influence != "" {
		return nil
	}
	changed := *old
	switch {
	case c.Score <= -model.Infinity:
		changed.Score = -1000
		return propose(drastic, "let %s share a node with %s when it has no other, if the two can", old.Resource, old.With).
			typed(cibadmin("modify", "constraints", "rsc_colocation", "id", old.ID, "score", changed.Score.String())).adding(&changed).offered()
	case confinesClone(c):
		changed.Resource, changed.With = old.With, old.Resource
		return propose(routine, "turn the colocation %s round", old.ID).
			typed(cibadmin("modify", "constraints", "rsc_colocation", "id", old.ID, "rsc", changed.Resource, "with-rsc", changed.With)).adding(&changed).offered()
	}
	return nil
}

// plainColocation returns the constraint that makes a colocation, if it makes no other, or nil.
func (m mender) plainColocation(c *colocation.Colocation) *model.Colocation {
	old, ok := m.constraintNamed(c.ID).(*model.Colocation)
	if !ok || old.ID == "" || len(old.Sets) > 0 || old.Resource != c.Dependent.Name || old.With != c.Primary.Name {
		return nil
	}
	return old
}

// colocate adds the colocation that an ordering lacks.
func (m mender) colocate(o state.Order) []remedy {
	then, first := o.Then.ConfigName, o.First.ConfigName
	c := &model.Colocation{ID: m.freeID(then + "-with-" + first), Resource: then, With: first, Score: model.Infinity}
	typed := native(words("constraint", "colocation", "add", then, "with", first, "INFINITY", "id="+c.ID), words("configure", "colocation", c.ID, "inf:", then, first))
	if o.FirstAction != model.Promote {
		return propose(routine, "keep %s with %s, if they belong together", then, first).typed(typed).adding(c).offered()
	}
	c.WithRole = m.promotedRole()
	typed = cibadmin("create", "constraints", "rsc_colocation", "id", c.ID, "rsc", then, "with-rsc", first, "with-rsc-role", string(c.WithRole), "score", "INFINITY")
	return propose(mending, "keep %s with the promoted %s", then, first).typed(typed).adding(c).offered()
}

// dropRole frees a colocation of the role that one of its resources cannot have.
func (m mender) dropRole(c *colocation.Colocation, lacking *sched.Resource) []remedy {
	old := m.plainColocation(c)
	if old == nil {
		return nil
	}
	changed, attribute := *old, "rsc-role"
	if lacking == c.Dependent {
		changed.Role = model.Started
	} else {
		changed.WithRole, attribute = model.Started, "with-rsc-role"
	}
	return propose(mending, "let the colocation %s apply to %s in any role", old.ID, lacking.Name).
		typed(cibadmin("modify", "constraints", "rsc_colocation", "id", old.ID, attribute, string(model.Started))).adding(&changed).offered()
}

// followPromoted gives a colocation the role that it lacks.
func (m mender) followPromoted(c *colocation.Colocation) []remedy {
	old := m.plainColocation(c)
	if old == nil {
		return nil
	}
	changed := *old
	changed.WithRole = m.promotedRole()
	return propose(mending, "let the colocation %s follow the promoted %s", old.ID, old.With).
		typed(cibadmin("modify", "constraints", "rsc_colocation", "id", old.ID, "with-rsc-role", string(changed.WithRole))).adding(&changed).offered()
}
