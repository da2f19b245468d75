package rebuild

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// setAttributes gives each node its transient attributes.
func (b *builder) setAttributes() {
	for _, attribute := range slices.Concat(b.report.Attributes, hanaAttributes(b.hana, b.cluster, b.source)) {
		n := b.nodeNamed(attribute.Node)
		if n == nil {
			continue
		}
		// Old releases kept the score of an anonymous instance under its number.
		if id, isScore := strings.CutPrefix(attribute.Name, vocab.PromotionScore("")); isScore && b.resourceNamed(id) != nil {
			attribute.Name = vocab.PromotionScore(historyName(b.resourceNamed(id)))
		}
		// A report mixes permanent attributes with the others.
		if permanent, isSet := n.Attributes.Lookup(attribute.Name); !isSet || permanent != attribute.Value || n.transient.Has(attribute.Name) {
			n.transient.Set(attribute.Name, attribute.Value)
		}
	}
	if !b.report.Has(status.Attributes) {
		b.assumeScores()
		b.assumePublished()
		b.assumeUnset()
	}
	b.setFailCounts()
	for _, n := range b.nodes {
		if n.shown.Shutdown {
			n.transient.Set(vocab.Shutdown, strconv.FormatInt(max(b.clock.Unix(), 1), 10))
		}
		if n.shown.Health != "" {
			n.transient.Set(vocab.HealthPrefix+"-shown", n.shown.Health)
		}
		if n.shown.Online && b.tree.Unfencing {
			n.transient.Set("#node-unfenced", strconv.FormatInt(max(b.clock.Unix(), 1), 10))
		}
		// The parameters of a resource, and so its digests, may depend on attributes.
		b.tree.LoadTransient(n.Node, &model.NodeState{Attributes: model.Set(n.transient...)})
	}
	b.assumeClock()
}

// active returns the records of the resources that run on a node, in their order.
func (b *builder) active(n *node) (records []*record) {
	for _, r := range b.primitives {
		if n.records[r].isActive() {
			records = append(records, n.records[r])
		}
	}
	return records
}

func (n *node) has(attribute string) bool {
	return n.transient.Has(attribute) || n.Attributes.Has(attribute)
}

// assumeScores gives promotable resources the scores that keep their roles.
func (b *builder) assumeScores() {
	var assumed, stale []string
	promoted := map[string]bool{}
	for _, n := range b.nodes {
		for _, record := range b.active(n) {
			r, holder := record.resource, n
			if launcher := n.Launcher(); r.Is(sched.HostAttributes) && launcher != nil && len(launcher.Active) > 0 {
				holder = b.nodeOf[launcher.Active[0]]
			}
			name := vocab.PromotionScore(historyName(r))
			if !r.Outermost().Is(sched.Promotable) || holder.has(name) {
				continue
			}
			if record.shown.Role != model.Promoted && b.isStale(r) {
				stale = append(stale, r.ConfigName)
				continue
			}
			score := "1"
			if record.shown.Role == model.Promoted {
				score, promoted[r.ConfigName] = "2", true
			}
			holder.transient.Set(name, score)
			assumed = append(assumed, r.ConfigName)
		}
	}
	const advice = `("crm_mon -1A" shows the scores)`
	if len(stale) > 0 {
		b.assume(model.AssumedPromotionScores, stale, "the replicas of %s stay out of date, as DRBD shows them", some(stale))
	}
	assumed = slices.DeleteFunc(assumed, func(id string) bool { return slices.Contains(stale, id) })
	isPromoted := func(id string) bool { return promoted[id] }
	if led := slices.DeleteFunc(slices.Clone(assumed), func(id string) bool { return !promoted[id] }); len(led) > 0 {
		b.assume(model.AssumedPromotionScores, led, "the promotion score of %s is 2 where it is promoted, and 1 where it is not %s", some(led), advice)
	}
	if leaderless := slices.DeleteFunc(assumed, isPromoted); len(leaderless) > 0 {
		b.assume(model.AssumedPromotionScores, leaderless,
			"the promotion score of %s is 1; if it stays unpromoted, its agent has most likely set none %s", some(leaderless), advice)
	}
}

// setFailCounts writes the counts that are shown or, if none are, the least that the
// listed failures would have caused.
func (b *builder) setFailCounts() {
	var assumed []string
	for _, n := range b.nodes {
		for _, r := range slices.Concat(b.primitives, n.orphans) {
			switch record := n.records[r]; {
			case record == nil:
			case record.count != nil:
				failure := status.Failure{Operation: model.Start}
				if len(record.failures) > 0 {
					failure = record.failures[len(record.failures)-1]
				}
				if !record.count.Last.IsZero() {
					failure.Time = record.count.Last
				}
				b.count(n, r, failure, record.count.Count)
			case !b.report.Has(status.FailCounts) && b.assumeCounts(n, record):
				assumed = append(assumed, r.ConfigName)
			}
		}
	}
	if len(assumed) > 0 {
		b.assume(model.AssumedFailCounts, assumed, "each listed failure of %s has happened once (\"crm_mon -1f\" shows the counts)", some(assumed))
	}
}

// assumeCounts counts the failures of a record, and reports whether there were any.
func (b *builder) assumeCounts(n *node, record *record) (counted bool) {
	for _, failure := range record.failures {
		count := model.Score(1)
		if b.tree.FailureIsFatal(failure.Operation) {
			count = model.Infinity
		}
		// A resource that runs again where it could not has had its count reset.
		wasReset := count == model.Infinity && record.isActive() && !record.shown.Failed && !record.shown.FailureIgnored
		if !failure.IsProbe() && !wasReset {
			b.count(n, record.resource, failure, count)
			counted = true
		}
	}
	return counted
}

func (b *builder) count(n *node, r *sched.Resource, failure status.Failure, count model.Score) {
	key := historyName(r) + "#" + strings.TrimPrefix(value.OperationKey("", failure.Operation, failure.Interval), "_")
	n.transient.Set(vocab.FailCountPrefix+key, count.String())
	if last := b.seconds(failure.Time); last > 0 {
		n.transient.Set(vocab.LastFailurePrefix+key, strconv.FormatInt(last, 10))
	}
}

// assumeClock says what time it is taken to be, if a rule asks.
func (b *builder) assumeClock() {
	readsClock := rule.ReadsClock(b.cluster.Options) || rule.ReadsClock(b.cluster.ResourceDefaults) ||
		slices.ContainsFunc(b.cluster.Constraints, func(c model.Constraint) bool {
			location, isLocation := c.(*model.Location)
			return isLocation && rule.ReadsClock(model.Sets{{Rule: location.Rule}})
		})
	switch {
	case !readsClock || b.clock.IsZero():
	case b.report.Updated.IsZero():
		b.assume(model.AssumedTime, nil, "the status was taken at the time of its last failure (it has no time of its own)")
	case b.report.Zone == nil:
		b.assume(model.AssumedTime, nil, "the times in the status are UTC")
	}
}
