package rebuild

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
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
	var assumed []string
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
			score := "1"
			if record.shown.Role == model.Promoted {
				score, promoted[r.ConfigName] = "2", true
			}
			holder.transient.Set(name, score)
			assumed = append(assumed, r.ConfigName)
		}
	}
	const advice = `("crm_mon -1A" shows the scores)`
	isPromoted := func(id string) bool { return promoted[id] }
	if led := slices.DeleteFunc(slices.Clone(assumed), func(id string) bool { return !promoted[id] }); len(led) > 0 {
		b.assume(model.AssumedPromotionScores, led, "the promotion score of %s is 2 where it is promoted, and 1 where it is not %s", some(led), advice)
	}
	if leaderless := slices.DeleteFunc(assumed, isPromoted); len(leaderless) > 0 {
		b.assume(model.AssumedPromotionScores, leaderless,
			"the promotion score of %s is 1; if it stays unpromoted, its agent has most likely set none %s", some(leaderless), advice)
	}
}

// attributesRead returns the names of the node attributes that locations read, and for
// each whether a resource that depends on it is running.
func (b *builder) attributesRead() (names []string, running map[string]bool) {
	running = map[string]bool{}
	for _, constraint := range b.cluster.Constraints {
		location, isLocation := constraint.(*model.Location)
		if !isLocation || location.Rule == nil {
			continue
		}
		role := max(sched.RoleOf(location.Role), sched.RoleOf(location.Rule.Role))
		for _, name := range rule.Attributes(location.Rule) {
			if !strings.HasPrefix(name, "#") {
				names = append(names, name)
				running[name] = running[name] || b.runsAs(b.named[location.Resource], role)
			}
		}
	}
	return names, running
}

// runsAs reports whether any part of a resource runs, and is promoted if role is.
func (b *builder) runsAs(r *sched.Resource, role sched.Role) bool {
	if r == nil {
		return false
	}
	for leaf := range r.Leaves() {
		for _, n := range leaf.Active {
			if role != sched.Promoted || b.nodeOf[n].records[b.named[historyName(leaf)]].shown.Role == model.Promoted {
				return true
			}
		}
	}
	return false
}

// assumePublished sets the attributes that running agents publish, where the resources
// that depend on them are seen to run. Without them, all those would have to stop.
func (b *builder) assumePublished() {
	_, running := b.attributesRead()
	var assumed []string
	for _, n := range b.nodes {
		for _, record := range b.active(n) {
			r := record.resource
			published, found := agentspec.Of(b.tree.Def(r).Agent).Publishes(agentspec.Instance{ID: r.ConfigName, Node: n.Name, Params: b.tree.Params(r, n.Node)})
			if found && running[published.Attribute] && n.shown.Online && !n.has(published.Attribute) {
				n.transient.Set(published.Attribute, published.Running)
				assumed = append(assumed, published.Attribute)
			}
		}
	}
	if len(assumed) > 0 {
		b.assume(model.AssumedAttributes, assumed, "%s %s the value that means all is well, wherever its agent runs (\"crm_mon -1A\" shows it)",
			some(assumed), agree(assumed, "has", "each have"))
	}
}

func (b *builder) assumeUnset() {
	names, _ := b.attributesRead()
	names = slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(b.nodes, func(n *node) bool { return n.has(name) })
	})
	if len(names) > 0 {
		b.assume(model.AssumedAttributes, names, "no node has the attribute %s, which rules read (\"crm_mon -1A\" shows attributes)", some(names))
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

// tickets returns those that are shown or, if none are, those that what runs must have.
func (b *builder) tickets() (tickets []model.TicketState) {
	if b.report.Has(status.Tickets) {
		return b.report.Tickets
	}
	places := map[string]int{}
	for _, constraint := range b.cluster.Constraints {
		dependency, isDependency := constraint.(*model.TicketDependency)
		if !isDependency {
			continue
		}
		if _, known := places[dependency.Ticket]; !known {
			places[dependency.Ticket] = len(tickets)
			tickets = append(tickets, model.TicketState{ID: dependency.Ticket})
		}
		ticket := &tickets[places[dependency.Ticket]]
		for _, set := range append([]model.ResourceSet{{Resources: []string{dependency.Resource}, Role: dependency.Role}}, dependency.Sets...) {
			ticket.Granted = ticket.Granted || slices.ContainsFunc(set.Resources, func(id string) bool { return b.runsAs(b.named[id], sched.RoleOf(set.Role)) })
		}
	}
	return tickets
}

func (b *builder) assumeTickets() {
	if b.report.Has(status.Tickets) {
		return
	}
	for _, ticket := range b.cluster.Status.Tickets {
		state := "revoked, since nothing that needs it runs"
		if ticket.Granted {
			state = "granted, since what needs it runs"
		}
		b.assume(model.AssumedTickets, nil, "the ticket %s is %s (\"crm_mon -1c\" shows tickets)", ticket.ID, state)
	}
}
