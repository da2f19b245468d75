package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// reader is a location whose rule reads node attributes.
type reader struct {
	id string
	*model.Location
	// subjects are the resources that it applies to.
	subjects []*sched.Resource
}

func idsOf(readers []reader) (ids []string) {
	for _, r := range readers {
		ids = append(ids, r.id)
	}
	return ids
}

// readersOf returns the locations that read a node attribute.
func (c *checker) readersOf(attribute string) []reader {
	l := c.layout
	if l.readers == nil {
		subjects := map[string][]*sched.Resource{}
		for _, r := range l.resources {
			for _, location := range l.locations[r] {
				subjects[location.ID] = append(subjects[location.ID], r)
			}
		}
		l.readers = map[string][]reader{}
		for id, location := range c.locations {
			for _, name := range prose.Distinct(rule.Attributes(location.Rule)) {
				l.readers[name] = append(l.readers[name], reader{id, location, subjects[id]})
			}
		}
	}
	return l.readers[attribute]
}

// isBan reports whether the location keeps its subjects off the nodes that pass.
func (r reader) isBan() bool { return r.Rule.ScoreAttribute == "" && r.Rule.Score <= -model.Infinity }

// comparesValue reports whether the location looks further than to whether an
// attribute is set.
func (r reader) comparesValue(attribute string) bool {
	return slices.ContainsFunc(conditions[*model.Expression](r.Rule), func(e *model.Expression) bool {
		return e.Attribute == attribute && e.Op != model.Defined && e.Op != model.NotDefined
	})
}

// probe is a primitive that publishes how well its node is connected.
type probe struct {
	*primitive
	agentspec.Publication
}

func (p probe) highest() model.Score {
	score, _ := value.Score(p.Running)
	return score
}

// probes leaves out those of which a rule decides a parameter, or that lack one.
// Of several that write one attribute, it keeps the one with the highest value.
func (l *layout) probes() (probes []probe) {
	for _, p := range l.primitives {
		published, _ := p.spec.Publishes(p.instance())
		if !published.Connectivity || ruled(p.written.params) || len(p.lacks()) > 0 {
			continue
		}
		found := probe{p, published}
		i := slices.IndexFunc(probes, func(other probe) bool { return other.Attribute == found.Attribute })
		switch {
		case i < 0:
			probes = append(probes, found)
		case found.highest() > probes[i].highest():
			probes[i] = found
		}
	}
	return probes
}

// passesAtBest reports whether a rule passes, whatever else it tests, on a node
// where a probe has written its highest value.
func (c *checker) passesAtBest(r *model.Rule, p probe) bool {
	passes := func(condition model.Condition) bool {
		switch e := condition.(type) {
		case *model.Rule:
			return c.passesAtBest(e, p)
		case *model.Expression:
			rules := c.evaluator()
			rules.Attributes = sched.Settings{model.Pair(p.Attribute, p.Running)}
			literal := e.Source == "" || e.Source == model.FromLiteral
			return e.Attribute == p.Attribute && literal && rules.Passes(&model.Rule{Conditions: []model.Condition{e}})
		}
		return false
	}
	if r.Op == model.Or {
		return slices.ContainsFunc(r.Conditions, passes)
	}
	return len(filter(r.Conditions, passes)) == len(r.Conditions)
}

// exceeded reports whether the status shows a higher value than was thought possible.
func (c *checker) exceeded(p probe) bool {
	for i := range c.status.Nodes {
		if score, _ := value.Score(sched.Settings(c.status.Nodes[i].Attributes).Get(p.Attribute)); score > p.highest() {
			return true
		}
	}
	return false
}

// demandsTooMuch reports whether a location bans even the best connected node.
func (c *checker) demandsTooMuch(r reader, p probe) bool {
	return r.isBan() && c.passesAtBest(r.Rule, p) && !c.exceeded(p)
}

// bansAtBest is like demandsTooMuch, for a location's ID and any probe.
func (c *checker) bansAtBest(id string) bool {
	return slices.ContainsFunc(c.layout.probes(), func(p probe) bool {
		return slices.ContainsFunc(c.readersOf(p.Attribute), func(r reader) bool { return r.id == id && c.demandsTooMuch(r, p) })
	})
}

func unreachableThresholds(c *checker) {
	for _, p := range c.layout.probes() {
		for _, r := range c.readersOf(p.Attribute) {
			if !c.demandsTooMuch(r, p) {
				continue
			}
			best, outcome := "the highest value that "+p.ConfigName+" can write", "runs nowhere"
			if p.spec.Type == agentspec.Ifspeed {
				best = "what " + p.ConfigName + " writes for a link of 1 Gbit/s"
			}
			if r.Role.Canonical() == model.Promoted || r.Rule.Role.Canonical() == model.Promoted {
				outcome = "is promoted nowhere"
			}
			c.report(r.id, "%s bans a node even when its %s is %s, %s, so %s %s", r.id, p.Attribute, p.highest(), best, subjectOf(r.Location), outcome).
				fix("test for a value that means a loss, as in %s", lossTest(p)).
				lowerIf(p.spec.Type == agentspec.Ifspeed, Warning)
		}
	}
}

func lossTest(p probe) string {
	return `"not_defined ` + p.Attribute + " or " + p.Attribute + ` lte 0"`
}

// ineffectiveConnectivity reports the designs that leave a resource on a node
// which has lost its network.
func ineffectiveConnectivity(c *checker) {
	for _, p := range c.layout.probes() {
		readers := c.readersOf(p.Attribute)
		// With a failure_score, the agent itself fails, and its attribute goes with it.
		failsItself := !p.paramIs("failure_score", "")
		switch {
		case len(readers) == 0 && !failsItself:
			c.report(p.ConfigName, "no location reads %s, which %s writes, so nothing leaves a node that has lost its network", p.Attribute, p.ConfigName).
				fix("give what needs the network a location rule with the score -INFINITY and the test %s", lossTest(p)).
				lower(Note)
		case len(readers) > 0 && !p.monitored():
			c.report(p.ConfigName, "%s has no monitor, so %s keeps the value that it had at the start, and %s never %s a lost network",
				p.ConfigName, p.Attribute, list(idsOf(readers)), agree(idsOf(readers), "sees", "see")).
				fix("add the operation %s", p.advisedMonitor(""))
		}
		if !failsItself {
			reportWeakReaders(c, p, readers)
		}
	}
}

func reportWeakReaders(c *checker, p probe, readers []reader) {
	comparing := filter(readers, func(r reader) bool { return r.comparesValue(p.Attribute) })
	scoring := filter(readers, func(r reader) bool { return r.Rule.ScoreAttribute == p.Attribute })
	for _, r := range readers {
		if r.comparesValue(p.Attribute) || c.movedByAny(r, comparing) {
			continue
		}
		if r.Rule.ScoreAttribute == "" && !c.movedByAny(r, scoring) {
			c.report(r.id, "%s tests only whether %s is defined, but on a node that has lost its network %s sets it to 0, so %s stays there",
				r.id, p.Attribute, p.ConfigName, subjectOf(r.Location)).
				fix("ban the nodes where %s", lossTest(p))
		}
		for _, subject := range r.subjects {
			stickiness, known := c.layout.stickiness(subject.Top())
			if r.Rule.ScoreAttribute == p.Attribute && known && subject.Top().Kind < sched.Clone && p.highest() < stickiness {
				c.report(r.id, "%s gives %s at most %s, from %s, against a stickiness of %s, so it never leaves a node that has lost its network",
					r.id, subject.ConfigName, p.highest(), p.Attribute, stickiness).
					fix("add a location rule with the score -INFINITY and the test %s", lossTest(p))
			}
		}
	}
}

// movedByAny reports whether one of some other locations applies to what r does,
// or to something that it is kept together with.
func (c *checker) movedByAny(r reader, others []reader) bool {
	ties := c.layout.attracted()
	for _, other := range others {
		for _, theirs := range other.subjects {
			together := func(own *sched.Resource) bool { return ties.keeps(own, theirs, "") || ties.keeps(theirs, own, "") }
			if slices.ContainsFunc(r.subjects, together) {
				return true
			}
		}
	}
	return false
}
