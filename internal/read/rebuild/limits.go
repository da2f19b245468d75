package rebuild

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
)

// This file takes from a report the limits on where resources may run. To do without one
// that the configuration leaves out would promise a failover that cannot happen.

// takeThresholds gives resources the migration-threshold that is shown with their fail counts.
func (b *builder) takeThresholds() {
	var taken []string
	for _, count := range b.report.Counts {
		r := b.resourceNamed(count.Resource)
		isLimit := 0 < count.Threshold && count.Threshold < model.Infinity
		if r != nil && isLimit && b.tree.Def(r).MigrationThreshold == model.Infinity && !slices.Contains(taken, r.ConfigName) {
			b.cluster = edit.Meta(b.cluster, r.ConfigName, "migration-threshold", count.Threshold.String())
			taken = append(taken, r.ConfigName)
		}
	}
	if len(taken) > 0 {
		b.assume(model.AssumedConfiguration, taken, "%s %s the migration-threshold that the status shows and the configuration does not",
			some(taken), agree(taken, "has", "have"))
	}
}

// takeBans adds the locations that the report lists as keeping resources off nodes.
func (b *builder) takeBans() {
	configured := b.cluster.Constraints
	var taken []string
	for _, ban := range b.report.Bans {
		r, n := b.resourceNamed(ban.Resource), b.tree.NodeNamed(ban.Node)
		switch {
		case r == nil, n == nil, slices.ContainsFunc(configured, func(c model.Constraint) bool { return mayBe(c, ban) }):
		// A ban is often cleared between a status and the configuration that follows it.
		case b.whole.Current && b.whole.Options:
			b.warn(model.Conflict, "the status shows the location %s, and the configuration does not; going by the configuration", ban.ID)
		default:
			location := &model.Location{Resource: r.ConfigName, Node: n.Name, Score: -model.Infinity}
			// A rule is listed once for each node that it bans.
			if xmlid.Valid(ban.ID) && !slices.Contains(taken, ban.ID) {
				location.ID = ban.ID
			}
			if ban.Promotion {
				location.Role = model.Promoted
			}
			b.cluster.Constraints, taken = append(slices.Clip(b.cluster.Constraints), location), append(taken, ban.ID)
		}
	}
	if len(taken) > 0 {
		b.assume(model.AssumedConfiguration, taken, "%s, which only the status shows, %s for good", some(taken), agree(taken, "bans", "ban"))
	}
}

// mayBe reports whether a constraint could be a ban that is shown. A listing may have left
// out its ID.
func mayBe(constraint model.Constraint, ban status.Ban) bool {
	l, isLocation := constraint.(*model.Location)
	return constraint.ConstraintID() == ban.ID ||
		isLocation && (l.Resource == ban.Resource || l.Resource == "") && (l.Rule != nil || l.Node == ban.Node && l.Score <= -model.Infinity)
}
