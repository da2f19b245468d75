package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/whatif"
)

// The text names this many resources in a line, and gives this many lines to the
// losses of a phase and to its other effects. The JSON leaves nothing out.
const mostNamed, mostLines = 8, 10

// mostSteps is how many are shown before only those that go wrong are.
const mostSteps = 24

func (p printer) impact(impact *Impact) {
	votes := impact.Votes
	rule := ""
	if votes.TwoNode {
		rule = ", as with two_node"
	}
	p.line("The cluster has %d of %s; quorum takes %d%s.", votes.Present, prose.CountOrNo(votes.Total, "vote"), votes.Needed, rule)
	if impact.followed {
		p.steps(impact)
	} else {
		for _, outage := range impact.Outages {
			p.outage(outage)
		}
	}
	if stop := p.Stop; stop != nil && p.isMinimal() {
		p.line("  The run stops after batch %d: %s.", stop.Batch+1, stop.Reason)
	}
	if len(impact.Notes)+len(impact.Assumptions) > 0 {
		p.line("")
	}
	for _, note := range impact.Notes {
		p.line("Note: %s.", note)
	}
	if len(impact.Assumptions) > 0 {
		p.line("Assuming that:")
		p.list(term.Safe, impact.Assumptions)
	}
	p.line("")
	p.verdict(impact)
}

func (p printer) verdict(impact *Impact) {
	complete := len(p.NotPredicted) == 0 && impact.isComplete()
	if len(impact.Unfollowed) > 0 {
		p.painted(p.style.Bad, "These commands could not be followed:")
		p.list(p.style.Caution, impact.Unfollowed)
	}
	switch {
	case len(impact.Lost) > 0:
		p.painted(p.style.Bad, "The rollout loses %s: %s.", prose.CountOrNo(len(impact.Lost), "service"), prose.Some(impact.Lost, mostNamed))
		p.downtimes(impact)
	case complete:
		p.painted(p.style.Good, "The rollout loses no service.")
	case impact.isRestless():
		p.painted(p.style.Bad, "There is no verdict on the cluster: it does not always come to rest.")
	default:
		p.painted(p.style.Bad, "There is no verdict on the cluster: only what could be followed loses no service.")
	}
	if complete {
		p.interruptions(impact)
		p.largestSerial(impact)
	}
}

// downtimes tells which task loses each service, and which brings it back.
func (p printer) downtimes(impact *Impact) {
	if !impact.followed {
		return
	}
	var stretches grouping
	for _, downtime := range impact.Downtimes {
		until := "and still when the run ends"
		if downtime.Until != nil {
			until = "until " + p.moment(*downtime.Until)
		}
		stretches.add(fmt.Sprintf("down from %s, %s", p.moment(downtime.From), until), downtime.Resource)
	}
	lines := make([]string, len(stretches.keys))
	for i, stretch := range stretches.keys {
		lines[i] = prose.Some(stretches.members[stretch], mostNamed) + ": " + stretch
	}
	p.list(p.style.Bad, lines)
}

func (p printer) moment(m Moment) string {
	return fmt.Sprintf("%q on %s (%s)", m.Task, hostList(m.Hosts), strings.ToLower(p.batchName(m.Play, m.Batch)))
}

// interruptions sums up what the moves cost.
func (p printer) interruptions(impact *Impact) {
	var interrupted, migrated []string
	var longest *whatif.Effect
	for _, outage := range impact.Outages {
		effects := outage.Out.Effects
		if outage.Back != nil {
			effects = slices.Concat(effects, outage.Back.Effects)
		}
		for _, effect := range effects {
			if effect.Kind == whatif.Migrated {
				migrated = append(migrated, effect.Resource)
			} else if effect.Downtime() != nil {
				interrupted, longest = append(interrupted, effect.Resource), longer(longest, effect)
			}
		}
	}
	if longest != nil {
		p.line("Moves and restarts interrupt %s, %s in all; at the longest %s, for %s.",
			prose.Count(len(prose.Distinct(interrupted)), "service"), prose.Count(len(interrupted), "time"), longest.Resource, longest.Outage)
	}
	if len(migrated) > 0 {
		p.line("Live migrations move %s without a break, %s in all.", prose.Count(len(prose.Distinct(migrated)), "service"), prose.Count(len(migrated), "time"))
	}
}

// longer returns whichever keeps its service down for longer. The first may be nil.
func longer(longest *whatif.Effect, effect whatif.Effect) *whatif.Effect {
	if down := effect.Downtime(); down != nil && (longest == nil || down.ExpectedSeconds > longest.Outage.ExpectedSeconds) {
		return &effect
	}
	return longest
}

func (p printer) largestSerial(impact *Impact) {
	condition := ""
	switch {
	case len(impact.failed) == 0:
	case p.Stop != nil:
		condition = ", with " + hostList(impact.failed) + " left out and the run going on,"
	default:
		condition = ", with " + hostList(impact.failed) + " left out,"
	}
	if impact.LargestSerial == 0 {
		p.painted(p.style.Bold, "No serial%s keeps everything running.", condition)
	} else {
		p.painted(p.style.Bold, "The largest serial that%s keeps everything running is %d.", condition, impact.LargestSerial)
	}
}

func (p printer) batchName(play, batch int) string {
	if len(p.Plays) > 1 {
		return fmt.Sprintf("Play %d, batch %d", play+1, batch+1)
	}
	return fmt.Sprintf("Batch %d", batch+1)
}

// steps tells what each command does.
func (p printer) steps(impact *Impact) {
	var steps []Step
	for _, outage := range impact.Outages {
		steps = append(steps, outage.Steps...)
	}
	all := len(steps)
	if all > mostSteps && !p.full {
		steps = slices.DeleteFunc(steps, func(s Step) bool { return len(s.Losses)+len(s.Fenced)+len(s.Hazards) == 0 && s.Quorum && s.Settled })
	}
	heading := ""
	for _, step := range steps {
		if name := p.batchName(step.Play, step.Batch); name != heading {
			heading = name
			p.line("  %s", heading)
		}
		p.line("    %q on %s: %s (%s)", step.Task, hostList(step.Hosts), step.Change, step.quorum())
		p.phase("      ", step.Phase)
	}
	switch {
	case all == 0:
		p.line("  No command changes it.")
	case len(steps) < all:
		p.line("  %s keep quorum and lose nothing: see --full.", prose.Count(all-len(steps), "step"))
	}
	if len(impact.LeftOut) > 0 {
		p.painted(p.style.Caution, "  Left out: %s", hostList(impact.LeftOut))
	}
}

func (p printer) outage(outage Outage) {
	p.line("  %s takes out %s: %s", p.batchName(outage.Play, outage.Batch), hostList(outage.Out.Nodes), outage.Out.quorum())
	p.phase("    ", outage.Out)
	p.further(outage.Further)
	if back := outage.Back; back != nil {
		p.line("    Back: %s (%s)", hostList(back.Nodes), back.quorum())
		p.phase("      ", *back)
	}
	if len(outage.LeftOut) > 0 {
		p.painted(p.style.Caution, "    Left out: %s", hostList(outage.LeftOut))
	}
}

func (p printer) further(worst *whatif.Scenario) {
	switch {
	case worst == nil:
	case len(worst.Unmet) > 0:
		i := slices.IndexFunc(worst.Losses, func(l whatif.Loss) bool { return l.Resource == worst.Unmet[0] })
		reason := ""
		if i >= 0 {
			reason = prefixed(", as ", worst.Losses[i].Reason)
		}
		p.painted(p.style.Caution, "    Worst further failure: if %s, %s would be lost%s", worst.Name, prose.Some(worst.Unmet, mostNamed), reason)
	case !worst.Settled:
		p.painted(p.style.Caution, "    Worst further failure: if %s, the cluster would never settle", worst.Name)
	default:
		p.line("    No further failure of one node would lose a service.")
	}
}

func (phase Phase) quorum() string {
	verdict := "quorum"
	if !phase.Quorum {
		verdict = "no quorum"
	}
	return fmt.Sprintf("%d of %s, %s", phase.Votes.Present, prose.CountOrNo(phase.Votes.Total, "vote"), verdict)
}

// phase gives a line to all the resources that fare alike.
func (p printer) phase(indent string, phase Phase) {
	var losses, others grouping
	for _, loss := range phase.Losses {
		losses.add(fateOf(loss), loss.Resource)
	}
	longest := map[string]*whatif.Effect{}
	for _, effect := range phase.Effects {
		if !effect.IsLoss() {
			fate := phase.fateOf(effect)
			others.add(fate, effect.Resource)
			longest[fate] = longer(longest[fate], effect)
		}
	}
	p.fates(p.style.Bad, indent, losses, nil, "are lost")
	p.fates(term.Safe, indent, others, longest, "change")
	if len(phase.Bystanders) > 0 {
		p.painted(p.style.Caution, "%sBystanders, which ran on no node that leaves: %s", indent, prose.Some(phase.Bystanders, mostNamed))
	}
	if len(phase.Fenced) > 0 {
		p.painted(p.style.Bad, "%s%s: fenced", indent, hostList(phase.Fenced))
	}
	for _, hazard := range phase.Hazards {
		p.painted(p.style.Caution, "%sHazard: %s", indent, hazard)
	}
	if !phase.Settled {
		p.painted(p.style.Caution, "%sThe cluster never settles.", indent)
	}
}

func (p printer) fates(paint func(string) string, indent string, fates grouping, longest map[string]*whatif.Effect, verb string) {
	rest := 0
	for i, fate := range fates.keys {
		if i >= mostLines && len(fates.keys) > mostLines+1 && !p.full {
			rest += len(fates.members[fate])
			continue
		}
		down := ""
		if effect := longest[fate]; effect != nil {
			down = ", down for " + effect.Outage.String()
		}
		p.painted(paint, "%s%s: %s%s", indent, prose.Some(fates.members[fate], mostNamed), fate, down)
	}
	if rest > 0 {
		p.painted(paint, "%s%d more %s", indent, rest, verb)
	}
}

func (phase Phase) fateOf(effect whatif.Effect) string {
	kind := effect.Kind.Words()
	if slices.Contains(phase.MovedBack, effect.Resource) {
		kind += " back"
	}
	switch effect.Kind {
	case whatif.Lost:
		kind = "stopped" // a fence device
	case whatif.Migrated:
		kind += " live"
	}
	return kind + " (" + effect.Details() + ")"
}

func fateOf(loss whatif.Loss) string {
	fate := loss.Kind.Words()
	if loss.Kind == whatif.Unpromoted {
		fate = "promoted nowhere"
	}
	return fate + prefixed(" because ", loss.Reason)
}
