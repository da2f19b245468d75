package explain

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// clone puts a primitive that no constraint names into a clone.
func (m mender) clone(r *sched.Resource) []remedy {
	id := r.Name + "-clone"
	isNamed := len(r.Locations)+len(m.w.Colocations.Primaries(r))+len(m.w.Colocations.Dependents(r)) > 0 ||
		slices.ContainsFunc(m.w.Orders, func(o state.Order) bool { return o.First == r || o.Then == r })
	if r.Parent != nil || isNamed || m.freeID(id) != id {
		return nil
	}
	return propose(mending, "run %s on every node", r.Name).typed(native(words("resource", "clone", r.Name), words("configure", "clone", id, r.Name))).
		by(func(c *model.Cluster) *model.Cluster {
			changed := *c
			changed.Resources = slices.Clone(c.Resources)
			for i, resource := range c.Resources {
				if p, ok := resource.(*model.Primitive); ok && p.ID == r.Name {
					changed.Resources[i] = &model.Clone{ID: id, Of: p}
				}
			}
			return &changed
		}).offered()
}

// addMonitor gives a primitive the monitor that its agent advises for its role, unless one is
// there and only turned off.
func (m mender) addMonitor(r *sched.Resource) []remedy {
	definition, id := m.w.Def(r), r.ConfigName
	p, _ := m.definition(r).(*model.Primitive)
	if p == nil || definition.SharedOperations || r.Is(sched.FenceDevice) || len(m.monitorsOf(r)) > 0 {
		return nil
	}
	op, role := model.Operation{Name: model.Monitor}, model.Role("")
	if r.Role == sched.Promoted {
		op.Role, role = m.promotedRole(), model.Promoted
	}
	interval, timeout := agentspec.Of(definition.Agent).Monitor(role)
	for definition.Operation(model.Monitor, interval, true) != nil {
		interval += 2000 // the scheduler tells monitors apart only by their intervals
	}
	seconds := func(t model.Millis) string { return strconv.Itoa(int(t/1000)) + "s" }
	op.Interval, op.Timeout = seconds(interval), seconds(cmp.Or(timeout, 60_000))
	pcs, watched := words("resource", "op", "add", id, "monitor", "interval="+op.Interval, "timeout="+op.Timeout), id
	if op.Role != "" {
		pcs, watched = append(pcs, "role="+string(op.Role)), id+":"+string(op.Role)
	}
	return propose(mending, "monitor %s", inRole(r, sched.RoleOf(role))).typed(native(pcs, words("configure", "monitor", watched, op.Interval+":"+op.Timeout))).
		byPrimitive(id, func(p *model.Primitive) { p.Operations = append(slices.Clip(p.Operations), op) }).offered()
}

// makePromotable needs an agent that is known to promote, or else one that is not known
// and a monitor that shows that it is meant to.
func (m mender) makePromotable(clone *sched.Resource) []remedy {
	for leaf := range clone.Leaves() {
		definition := m.w.Def(leaf)
		spec := agentspec.Of(definition.Agent)
		p, _ := m.definition(leaf).(*model.Primitive)
		isMeantTo := p != nil && slices.ContainsFunc(p.Operations, func(op model.Operation) bool { return op.Role.Canonical() == model.Promoted })
		if spec.Promotes() || !spec.Known() && definition.Agent.Class == "ocf" && isMeantTo {
			return m.setMeta(clone.Name, "promotable", "true")
		}
	}
	return nil
}

func (m mender) raiseLimit(collective *sched.Resource, limit int) []remedy {
	if collective.Top().Kind != sched.Clone {
		return nil
	}
	return costing(drastic, m.setMeta(collective.Name, "clone-max", strconv.Itoa(limit)))
}
