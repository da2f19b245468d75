package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// failAttribute is a node attribute "fail-count-<resource>#<operation>_<interval>",
// or its companion "last-failure-...".
type failAttribute struct {
	resource string
	count    model.Score
	time     int64
}

// IndexFailures picks the fail counts out of a node's attributes.
func (w *World) IndexFailures(n *sched.Node) {
	facts := w.NodeFacts(n)
	facts.failures = nil
	for _, attr := range n.Attributes {
		name, isCount, ok := vocab.CutFailure(attr.Name)
		if !ok {
			continue
		}
		resource, operation, hasOperation := strings.Cut(name, "#")
		stem := strings.TrimRight(operation, "0123456789")
		isValid := stem != operation && len(stem) >= 2 && strings.HasSuffix(stem, "_")
		if !isValid && (hasOperation || !w.countsByResource()) {
			continue
		}
		failure := failAttribute{resource: resource}
		if isCount {
			failure.count, _ = w.Colors.Score(attr.Value)
		} else {
			failure.time, _ = value.Int(attr.Value)
		}
		facts.failures = append(facts.failures, failure)
	}
}

// countsByResource reports whether the cluster is of a release, up to 1.1.16, whose fail
// counts name no operation. Pacemaker 3.0 ignores those. They count here, as they did on
// that cluster, or it would be seen to start what it had ruled out.
func (w *World) countsByResource() bool {
	const firstByOperation = "3.0.13"
	return value.CompareVersions(w.Cluster.FeatureSet, firstByOperation) < 0
}

// HasFailures reports whether any fail count is recorded on a node.
func (w *World) HasFailures(n *sched.Node) bool { return len(w.NodeFacts(n).failures) > 0 }

// sameName compares as Pacemaker does: it puts a resource's name in a regular
// expression unescaped, so a dot matches anything.
func sameName(pattern, name string) bool {
	if len(pattern) != len(name) {
		return false
	}
	for i := range len(pattern) {
		if pattern[i] != name[i] && pattern[i] != '.' {
			return false
		}
	}
	return true
}

// FailureTimeout returns the seconds after which a resource's failures expire,
// or zero.
func (w *World) FailureTimeout(r *sched.Resource) int64 {
	if timeout := w.Def(r).FailureTimeout; timeout != 0 && !w.Facts(r).noTimeout {
		return value.Seconds(timeout)
	}
	return 0
}

// FailCount is how often a resource has failed on a node.
type FailCount struct {
	// Effective is zero once the failures have expired.
	Raw, Effective model.Score
	// Last is when the latest failure was, or zero.
	Last int64
}

// RawFailCount counts a resource's failures on a node, expired or not.
func (w *World) RawFailCount(r *sched.Resource, n *sched.Node) (c FailCount) {
	name := cmp.Or(r.HistoryName, r.Name)
	if !r.Is(sched.Unique) {
		name = value.BaseName(name)
	}
	for _, failure := range w.NodeFacts(n).failures {
		if sameName(name, failure.resource) || !r.Is(sched.Unique) && sameName(name, value.BaseName(failure.resource)) {
			c.Raw, c.Last = c.Raw.Add(failure.count), max(c.Last, failure.time)
		}
	}
	return c
}

// FailCount also works out the effective count. The entry, which may be nil, is
// the one that is being read.
func (w *World) FailCount(r *sched.Resource, n *sched.Node, entry *model.HistoryEntry) FailCount {
	c := w.RawFailCount(r, n)
	if c.Raw > 0 && w.FailureTimeout(r) > 0 && w.failureBlocks(r, n, entry) {
		w.Warn(model.Conflict, r.ConfigName, "failure-timeout is ignored after a failure with on-fail=block")
		w.Facts(r).noTimeout = true
	}
	c.Effective = c.Raw
	if timeout := w.FailureTimeout(r); c.Raw > 0 && c.Last > 0 && timeout > 0 && w.Now.Unix() > c.Last+timeout {
		c.Effective = 0
	}
	return c
}

// failureBlocks reports whether an operation with on-fail=block has failed.
func (w *World) failureBlocks(r *sched.Resource, n *sched.Node, entry *model.HistoryEntry) bool {
	def := w.Def(r)
	for _, op := range def.Operations {
		if op.OnFail != model.OnFailBlock || def.SharedOperations {
			continue
		}
		failed := func(e model.HistoryEntry) bool {
			return e.Operation == op.Name && e.Interval == op.Every && (strings.EqualFold(e.ID, r.ConfigName+history.FailureSuffix) ||
				strings.EqualFold(e.ID, value.OperationKey(r.ConfigName, op.Name, op.Every)) && e.Code != history.Expected(&e))
		}
		if entry != nil && failed(*entry) || entry == nil && slices.ContainsFunc(w.Record(n.Name, r.ConfigName), failed) {
			return true
		}
	}
	return false
}

// OverThreshold returns a primitive's fail count on a node, with that of all it
// launches, if that has reached its migration threshold. Otherwise it is zero.
func (w *World) OverThreshold(r *sched.Resource, n *sched.Node) model.Score {
	threshold := w.Def(r).MigrationThreshold
	if threshold == 0 || r.Is(sched.IgnoreFailure) || !w.HasFailures(n) {
		return 0
	}
	if count := w.failuresWithin(r, n, r); count > 0 && count >= threshold {
		return count
	}
	return 0
}

func (w *World) failuresWithin(r *sched.Resource, n *sched.Node, root *sched.Resource) model.Score {
	count := w.FailCount(r, n, nil).Effective
	for _, launched := range r.Launched {
		// A resource has one launcher, so a loop can only lead back to the root.
		if !r.Is(sched.Bundled) && launched != root {
			count = count.Add(w.failuresWithin(launched, n, root))
		}
	}
	return count
}
