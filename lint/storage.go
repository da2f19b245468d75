package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// mirrorsUnder returns the DRBD resources of which one must hold the device of a
// Filesystem. A device such as /dev/drbd0 does not say which.
func (l *layout) mirrorsUnder(p *primitive) []*primitive {
	device, _ := p.param("device")
	if p.spec.Type != agentspec.Filesystem || !strings.HasPrefix(device, "/dev/drbd") {
		return nil
	}
	mirrors := filter(l.ofType(agentspec.DRBD), func(mirror *primitive) bool { return promotable(mirror.Resource) != nil })
	volume, byName := strings.CutPrefix(device, "/dev/drbd/by-res/")
	if !byName {
		return mirrors
	}
	name, _, _ := strings.Cut(volume, "/")
	return filter(mirrors, func(mirror *primitive) bool {
		theirs, known := mirror.param("drbd_resource")
		return !known || theirs == name
	})
}

func mountsWithoutPrimary(c *checker) {
	l := c.layout
	for _, p := range l.ofType(agentspec.Filesystem) {
		mirrors := l.mirrorsUnder(p)
		withPrimary := func(mirror *primitive) bool { return l.bound().keeps(p.Resource, mirror.Resource, model.Promoted) }
		if len(mirrors) == 0 || slices.ContainsFunc(mirrors, withPrimary) {
			continue
		}
		var clones []string
		for _, mirror := range mirrors {
			clones = append(clones, mirror.Top().ConfigName)
		}
		d := c.report(p.ConfigName, "%s mounts a DRBD device, but no mandatory colocation keeps it with the promoted %s, so the mount can be tried on a secondary, and fails",
			p.ConfigName, prose.Or(abridge(clones)))
		d.fix("colocate %s with the Promoted role of %s, by INFINITY", p.Top().ConfigName, oneOf(clones))
		for _, k := range l.colocations {
			if k.attracts() && k.dependent.Top() == p.Top() && slices.Contains(clones, k.primary.ConfigName) {
				d.fix("give %s the score INFINITY, and the role Promoted for %s", k.ID, k.primary.ConfigName).at(k.ID)
			}
		}
	}
}

// dependency is what a primitive's parameters show that it cannot start without.
type dependency struct {
	// providers are alternatives: one of them will do.
	providers []*primitive
	// gives follows the provider's name, as in "fs mounts its directory".
	gives string
}

func (l *layout) dependenciesOf(p *primitive) (all []dependency) {
	switch {
	case p.spec.Type == agentspec.LVMLockd, p.spec.Type == agentspec.Filesystem && p.paramIs("fstype", "gfs2", "ocfs2"):
		all = append(all, dependency{l.ofType(agentspec.Controld), "manages its locks"})
	case p.spec.Type == agentspec.LVMActivate && p.paramIs("vg_access_mode", "lvmlockd"):
		all = append(all, dependency{l.ofType(agentspec.LVMLockd), "manages its locks"})
	}
	device, _ := p.param("device")
	if group := volumeGroupOf(device); p.spec.Type == agentspec.Filesystem && group != "" {
		activators := filter(l.ofType(agentspec.LVMActivate), func(other *primitive) bool { return other.paramIs("vgname", group) })
		all = append(all, dependency{activators, "activates its device"})
	}
	// What no resource provides may be provided outside the cluster.
	return filter(all, func(d dependency) bool { return len(d.providers) > 0 })
}

// volumeGroupOf returns VG for /dev/VG/LV, and for /dev/mapper/VG-LV, where a
// hyphen within a name is doubled.
func volumeGroupOf(device string) string {
	if mapped, ok := strings.CutPrefix(device, "/dev/mapper/"); ok {
		group, _, _ := strings.Cut(strings.ReplaceAll(mapped, "--", "/"), "-")
		return strings.ReplaceAll(group, "/", "-")
	}
	if directory := path.Dir(device); path.Dir(directory) == "/dev" {
		return path.Base(directory)
	}
	return ""
}

func missingDependencies(c *checker) {
	l := c.layout
	for _, p := range l.primitives {
		for _, d := range l.dependenciesOf(p) {
			earlier := filter(d.providers, func(provider *primitive) bool { return l.startsBefore(provider.Resource, p.Resource) })
			// After a clone, and so on any node, will nearly always do.
			placed := slices.ContainsFunc(earlier, func(provider *primitive) bool {
				return provider.clone() != nil || l.attracted().keeps(p.Resource, provider.Resource, "") || len(c.allowance(p.Resource).nodes) == 1
			})
			switch {
			case len(earlier) == 0:
				reportUnordered(c, p, d)
			case !placed:
				c.report(p.ConfigName, "no colocation keeps %s with %s, which %s, so it can be started on another node, and fail",
					p.ConfigName, earlier[0].ConfigName, d.gives).
					fix("colocate %s with %s, by INFINITY", p.Top().ConfigName, earlier[0].Top().ConfigName)
			}
		}
	}
}

func reportUnordered(c *checker, p *primitive, d dependency) {
	provider := d.providers[0]
	if i := slices.IndexFunc(d.providers, func(other *primitive) bool { return other.Top() == p.Top() }); i >= 0 {
		provider = d.providers[i]
	}
	found := c.report(p.ConfigName, "%s does not wait for %s, which %s, so it can start too early and fail", p.ConfigName, provider.ConfigName, d.gives)
	if provider.Top() == p.Top() {
		found.fix("put %s before %s in %s", provider.ConfigName, p.ConfigName, groupLabel(p.Parent))
		return
	}
	found.fix("order %s after %s, and colocate it with that", p.Top().ConfigName, provider.Top().ConfigName)
}
