package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// probeAsides tells of the probes of r that have failed on nodes that it may not use.
func (d *diagnosis) probeAsides(r *sched.Resource) (remarks []*reason) {
	if d.probes == nil {
		d.probes = map[string][]pengine.Failure{}
		for _, f := range d.result.Trace.Status().Failures {
			if history.IsProbe(&f.Entry) {
				d.probes[value.BaseName(f.Resource)] = append(d.probes[value.BaseName(f.Resource)], f)
			}
		}
	}
	if len(d.probes) == 0 {
		return nil
	}
	for leaf := range r.Leaves() {
		for _, f := range d.probes[leaf.ConfigName] {
			n := d.w.NodeNamed(f.Node)
			if advice := d.probeAdvice(leaf, n); advice != "" {
				said := fact(model.CauseProbe, leaf, one(n), "the probe of %s failed on %s, where it may not run", nameOf(leaf), n.Name)
				remarks = also(remarks, asides(said.setting("resource-discovery").detail("%s", advice))...)
			}
		}
	}
	return remarks
}

// probeAdvice says how to keep a primitive from being probed on a node that it may not use. It is
// empty for any other node, or for nil.
func (d *diagnosis) probeAdvice(r *sched.Resource, n *sched.Node) string {
	if n == nil {
		return ""
	}
	for owner := r; owner != nil; owner = owner.Parent {
		for _, l := range owner.Locations {
			bans := slices.ContainsFunc(l.Scores, func(pair sched.NodeScorePair) bool { return pair.Node == n && pair.Score <= -model.Infinity })
			if bans && l.Cause.Kind == model.CauseLocationConstraint && l.Discovery != sched.Never {
				return "A ban does not prevent probes: that takes resource-discovery=never on location " + l.Cause.Name + "."
			}
		}
	}
	if !d.w.Symmetric && !tableOf(r).Has(n) {
		return "symmetric-cluster=false does not prevent probes: that takes a ban with resource-discovery=never."
	}
	return ""
}

// failedProbe returns the probe of r that has failed on a node, or nil.
func (d *diagnosis) failedProbe(r *sched.Resource, n *sched.Node) *model.HistoryEntry {
	if entry := d.failedEntry(r, n, ""); entry.ID != "" && history.IsProbe(entry) && entry.Code != model.ExitOK && entry.Code != model.ExitNotRunning {
		return entry
	}
	return nil
}
