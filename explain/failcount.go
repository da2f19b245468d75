package explain

import (
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// thresholdReason tells of the nodes on which a resource has failed too often.
func (d *diagnosis) thresholdReason(f influence) *reason {
	const name = "migration-threshold"
	r, nodes := f.cause().Resource, f.nodes()
	countOn := func(n *sched.Node) string { return f.on(n).Cause.Value }
	entry, limit := d.failedEntry(r, nodes[0], ""), d.w.Def(r).MigrationThreshold
	failedTo := func(operation model.Action) bool {
		return !slices.ContainsFunc(nodes, func(n *sched.Node) bool {
			return countOn(n) != model.Infinity.String() || !failedOperation(r, n, operation)
		})
	}
	var said *reason
	switch {
	case failedTo(model.Start) && d.w.StartFailureFatal:
		said = fact(model.CauseMigrationThreshold, r, nodes, "%s failed to start on %s", nameOf(r), listNodes(nodes)).setting("start-failure-is-fatal").
			detail("With start-failure-is-fatal=true, one failed start sets the fail count to INFINITY, past any %s, and bans the node.", name)
		said.besides(d.whyOutOfDate(vocab.PromotionScore(r.ConfigName), nodes)...)
		if entry.Status == model.ExecTimedOut {
			said.Text += " (timed out)"
		}
		if isHard(entry) {
			said.event = "start " + nameOf(r) + " " + listNodes(nodes)
		}
	case failedTo(model.Stop):
		said = fact(model.CauseMigrationThreshold, r, nodes, "%s failed to stop on %s", nameOf(r), listNodes(nodes)).setting(name).
			detail("That sets the fail count to INFINITY, past any %s, and bans the node.", name)
		said.event = "stop " + nameOf(r) + " " + listNodes(nodes)
	default:
		said = fact(model.CauseMigrationThreshold, r, nodes, "%s has reached its %s=%s on %s", nameOf(r), name, limit, listNodes(nodes)).setting(name)
		if source := d.sourceOf(r, name); source.id != r.ConfigName {
			said.detail("%s", source.sentence())
		}
		said.detail("The fail count is %s.", perNode(nodes, countOn))
	}
	if entry.ID != "" {
		said.detail("The last %s on %s: %s.", operationOf(entry), nodes[0].Name, outcomeOf(entry))
	}
	d.addCircumstances(said, r, entry)
	if timeout, last := d.w.FailureTimeout(r), d.w.RawFailCount(r, nodes[0]).Last; timeout > 0 && last > 0 {
		said.detail("Its failure-timeout clears that on %s at %s.", nodes[0].Name, time.Unix(last+timeout, 0).UTC().Format("2006-01-02 15:04:05 MST"))
	} else if timeout == 0 {
		d.noteMisplaced(said.detail("There is no failure-timeout, so only a cleanup lifts the ban."), r, "failure-timeout")
	}
	return said.mendedBy(func() []remedy { return d.mender().cleanUp(r, nodes) })
}

// whyBelowThreshold tells why a failed primitive may stay where it is, although
// one might expect it to fail over.
func (d *diagnosis) whyBelowThreshold(r *sched.Resource) []*reason {
	const name = "migration-threshold"
	n := r.Assigned
	if !r.Is(sched.Failed) || !r.Is(sched.Managed) || r.Top().Kind >= sched.Clone || n == nil || !r.ActiveOn(n) || !n.Clean() || n.Is(sched.NeedsReset) {
		return nil
	}
	if !slices.ContainsFunc(notes(r.Trace, sched.AboutFailure), func(c sched.Cause) bool { return c.Node == n }) {
		return nil
	}
	limit := d.w.Def(r).MigrationThreshold
	said := fact(model.CauseMigrationThreshold, r, one(n), "%s may stay on %s, since its failures there have not reached %s=%s", r.Name, n.Name, name, limit)
	if source := d.sourceOf(r, name); source.id != r.ConfigName {
		said.detail("%s", source.sentence())
	}
	said.mendedBy(func() []remedy {
		return costing(mending, d.mender().setMeta(r.ConfigName, name, max(d.w.RawFailCount(r, n).Raw, 1).String()))
	})
	return []*reason{d.noteMisplaced(said.setting(name), r, name)}
}

// pastFailureAside tells why a primitive that has failed on its node, and runs there all the
// same, has not failed over.
func (d *diagnosis) pastFailureAside(r *sched.Resource) []*reason {
	const name = "migration-threshold"
	n := r.Assigned
	if n == nil || r.Is(sched.Failed) || !r.ActiveOn(n) || r.Top().Kind >= sched.Clone {
		return nil
	}
	count, limit := d.w.RawFailCount(r, n).Raw, d.w.Def(r).MigrationThreshold
	if count == 0 {
		return nil
	}
	said := fact(model.CauseMigrationThreshold, r, one(n), "%s has a fail count of %s on %s, and stays until that reaches %s=%s", r.Name, count, n.Name, name, limit)
	switch {
	case r.Is(sched.IgnoreFailure):
		said.Text = r.Name + " has failed on " + n.Name + ", and on-fail=ignore passes over that"
		return asides(said.setting("on-fail"))
	case limit <= 0 || count >= limit:
		return nil
	}
	return asides(d.noteMisplaced(said.setting(name), r, name))
}

// failedOperation reports whether a node counts failures of one operation of r.
func failedOperation(r *sched.Resource, n *sched.Node, operation model.Action) bool {
	suffix := "#" + string(operation) + "_0"
	return n.Attributes.Has(vocab.FailCountPrefix+r.Name+suffix) || n.Attributes.Has(vocab.FailCountPrefix+r.ConfigName+suffix)
}

// whyForgiven tells of the failures that kept a primitive off the node that it is given, and
// have expired.
func (d *diagnosis) whyForgiven(r *sched.Resource) []*reason {
	n, threshold := r.Assigned, d.w.Def(r).MigrationThreshold
	if n == nil || threshold <= 0 || d.w.FailureTimeout(r) <= 0 || d.w.RawFailCount(r, n).Raw < threshold {
		return nil
	}
	said := fact(model.CauseExpiredFailure, r, one(n), "the failures of %s on %s have outlived its failure-timeout", nameOf(r), n.Name)
	return []*reason{said.setting("failure-timeout").detail("They expire by themselves, which lifts the ban.")}
}
