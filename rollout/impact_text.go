package rollout

import (
	"fmt"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/whatif"
)

// The text names this many resources in a line, and gives this many lines to the
// losses of a phase and to its other effects. The JSON leaves nothing out.
const mostNamed, mostLines = 8, 10

func (p printer) impact(impact *Impact) {
	votes := impact.Votes
	rule := ""
	if votes.TwoNode {
		rule = ", as with two_node"
	}
	p.line("The cluster has %d of %s; quorum takes %d%s.", votes.Present, prose.CountOrNo(votes.Total, "vote"), votes.Needed, rule)
	for _, outage := range impact.Outages {
		p.outage(outage)
	}
	if stop := p.Stop; stop != nil && p.isMinimal() {
		p.line("  The run stops after batch %d: %s.", stop.Batch+1, stop.Reason)
	}
	if len(impact.Notes) > 0 {
		p.line("")
	}
	for _, note := range impact.Notes {
		p.line("Note: %s.", note)
	}
	p.line("")
	if len(impact.Lost) > 0 {
		p.painted(p.style.Bad, "The rollout loses %s: %s.", prose.CountOrNo(len(impact.Lost), "service"), prose.Some(impact.Lost, mostNamed))
	} else {
		p.painted(p.style.Good, "The rollout loses no service.")
	}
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

func (p printer) outage(outage Outage) {
	name := fmt.Sprintf("Batch %d", outage.Batch+1)
	if len(p.Plays) > 1 {
		name = fmt.Sprintf("Play %d, batch %d", outage.Play+1, outage.Batch+1)
	}
	p.line("  %s takes out %s: %s", name, hostList(outage.Out.Nodes), outage.Out.quorum())
	p.phase("    ", outage.Out)
	if back := outage.Back; back != nil {
		p.line("    Back: %s (%s)", hostList(back.Nodes), back.quorum())
		p.phase("      ", *back)
	}
	if len(outage.LeftOut) > 0 {
		p.painted(p.style.Caution, "    Left out: %s", hostList(outage.LeftOut))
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
	lost := make(map[string]bool, len(phase.Losses))
	for _, loss := range phase.Losses {
		lost[loss.Resource] = true
		losses.add(fateOf(loss), loss.Resource)
	}
	for _, effect := range phase.Effects {
		kind := string(effect.Kind)
		if effect.Kind == whatif.Lost {
			kind = "stopped" // a fence device
		}
		if !lost[effect.Resource] {
			others.add(kind+" ("+effect.Details()+")", effect.Resource)
		}
	}
	p.fates(p.style.Bad, indent, losses, "are lost")
	p.fates(term.Safe, indent, others, "change")
	if len(phase.Fenced) > 0 {
		p.painted(p.style.Bad, "%s%s: fenced", indent, hostList(phase.Fenced))
	}
	if !phase.Settled {
		p.painted(p.style.Caution, "%sThe cluster never settles.", indent)
	}
}

func (p printer) fates(paint func(string) string, indent string, fates grouping, verb string) {
	rest := 0
	for i, fate := range fates.keys {
		if i < mostLines || len(fates.keys) == mostLines+1 {
			p.painted(paint, "%s%s: %s", indent, prose.Some(fates.members[fate], mostNamed), fate)
		} else {
			rest += len(fates.members[fate])
		}
	}
	if rest > 0 {
		p.painted(paint, "%s%d more %s", indent, rest, verb)
	}
}

func fateOf(loss whatif.Loss) string {
	fate := string(loss.Kind)
	if loss.Kind == whatif.Unpromoted {
		fate = "promoted nowhere"
	}
	return fate + prefixed(" because ", loss.Reason)
}
