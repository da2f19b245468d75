package live

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/inject"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Edited returns the cluster at the moment that it takes up a changed copy of its
// [Cluster.Model]. It has not reacted yet, and the next events come at the same moment:
// nothing is settled first. The options are added to its engine's from then on.
func (c *Cluster) Edited(edited *model.Cluster, opts ...pengine.Option) (*Cluster, error) {
	next := new(*c)
	next.pending, next.agents = false, c.agents.Clone()
	if len(opts) > 0 {
		next.origin = new(*c.origin)
		next.Engine = slices.Concat(c.Engine, opts)
	}
	clock := []pengine.Option{pengine.WithTime(c.Time())}
	if err := next.prepare(edited, clock...); err != nil {
		return nil, err
	}

	j := journal.Open(edited, 0, false)
	old, now := c.world().NewTree(false), next.world().NewTree(false)
	for resource := range edited.AllResources() {
		if changed := changedParams(old, now, resource.ResourceID()); len(changed) > 0 {
			if err := inject.ExpectChange(j, c.world(), resource.ResourceID(), changed); err != nil {
				return nil, err
			}
		}
	}
	if j.Cluster.Revision != edited.Revision {
		if err := next.prepare(j.Cluster, clock...); err != nil {
			return nil, err
		}
	}
	next.partitions = slices.Clone(c.partitions)
	for i := range next.partitions {
		next.partitions[i] = next.ground.adopt(next.partitions[i], c.ground)
	}
	next.services = next.findServices()
	return next, nil
}

// changedParams names the parameters in which a primitive differs between two
// configurations that both have it, with the same agent.
func changedParams(old, now *config.Tree, id string) (names []string) {
	find := func(t *config.Tree) *sched.Resource {
		if r := t.Plain(id); r != nil {
			return r
		}
		return t.Cloned(id)
	}
	was, is := find(old), find(now)
	if was == nil || is == nil || was.Kind != sched.Primitive || is.Kind != sched.Primitive || old.Def(was).Agent != now.Def(is).Agent {
		return nil
	}
	before, after := old.Params(was, nil), now.Params(is, nil)
	for _, param := range slices.Concat(before, after) {
		if before.Get(param.Name) != after.Get(param.Name) {
			names = append(names, param.Name)
		}
	}
	return prose.Distinct(names)
}
