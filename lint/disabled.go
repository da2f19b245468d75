package lint

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// need is one resource's reason not to run without another.
type need struct {
	dependent *sched.Resource
	label     string
	promoted  bool
}

// needs lists, for each primitive or bundle, what depends on it directly.
func (l *layout) needs() map[*sched.Resource][]need {
	needs := map[*sched.Resource][]need{}
	add := func(dependent, primary *sched.Resource, label string, promoted bool) {
		for _, leaf := range leaves(primary) {
			needs[leaf] = append(needs[leaf], need{leaves(dependent)[0], label, promoted})
		}
	}
	for _, o := range l.orders {
		if o.Kind == model.Mandatory && o.ThenAction == model.Start && (o.FirstAction == model.Start || o.FirstAction == model.Promote) {
			add(o.then, o.first, o.ID, o.FirstAction == model.Promote)
		}
	}
	for _, k := range l.colocations {
		if k.Score >= model.Infinity && k.DependentRole == "" {
			add(k.dependent, k.primary, k.label(), k.PrimaryRole == model.Promoted)
		}
	}
	for _, r := range l.resources {
		for i := 1; r.Kind == sched.Group && r.Is(sched.Ordered) && i < len(r.Children); i++ {
			add(r.Children[i], r.Children[i-1], groupLabel(r), false)
		}
	}
	return needs
}

func dependentsOfDisabled(c *checker) {
	l := c.layout
	limited := func(r *sched.Resource) bool {
		return !slices.ContainsFunc(leaves(r), func(leaf *sched.Resource) bool { return l.Def(leaf).TargetRole == sched.Unknown })
	}
	roots := l.outermost(limited)
	if len(roots) == 0 {
		return
	}
	needs := l.needs()
	for _, root := range roots {
		var victims, labels []string
		seen, role := map[*sched.Resource]bool{}, l.Def(leaves(root)[0]).TargetRole
		for queue := leaves(root); len(queue) > 0; queue = queue[1:] {
			for _, n := range needs[queue[0]] {
				if !l.stopped[n.dependent] || l.disabled(n.dependent) || l.Def(queue[0]).TargetRole == sched.Unpromoted && !n.promoted {
					continue
				}
				labels = append(labels, n.label)
				if !seen[n.dependent] {
					seen[n.dependent] = true
					victims = append(victims, n.dependent.ConfigName)
					queue = append(queue, n.dependent)
				}
			}
		}
		if len(victims) > 0 {
			c.report(root.ConfigName, "%s has target-role=%s, so %s, though enabled, cannot run (through %s)",
				root.ConfigName, role.Name(), list(victims), list(labels)).
				fix("enable %s, drop the dependency, or disable what depends on it too", root.ConfigName)
		}
	}
}
