package constrain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func (c constraint) location(l *model.Location) {
	sets := c.expand(l.Sets)
	if len(sets) == 0 && l.Resource != "" {
		set, r, ok := c.side(l.Resource)
		switch {
		case !ok:
			return
		case r != nil:
			c.locate(r, l, l.Role, l.Score, nil)
		default:
			sets = []model.ResourceSet{set}
		}
	}
	for _, set := range sets {
		score := l.Score
		if set.Score != nil {
			score = *set.Score
		}
		for _, name := range set.Resources {
			r := c.resource(name)
			if r == nil {
				return
			}
			c.locate(r, l, cmp.Or(set.Role, l.Role), score, nil)
		}
	}
	if len(sets) == 0 && l.Pattern != "" {
		c.locateMatching(l)
	}
}

func (c constraint) locateMatching(l *model.Location) {
	text, inverted := strings.CutPrefix(l.Pattern, "!")
	pattern, err := regexp.Compile(text)
	if err != nil {
		c.Warn(model.InvalidValue, *c.id, "the constraint is ignored: %v", err)
		return
	}
	pattern.Longest()
	for _, r := range c.Resources {
		if submatches := pattern.FindStringSubmatch(r.Name); (submatches == nil) == inverted {
			c.locate(r, l, l.Role, l.Score, submatches)
		}
	}
}

// locate records a location for one resource.
func (c constraint) locate(r *sched.Resource, l *model.Location, roleText model.Role, score model.Score, submatches []string) {
	location := &sched.Location{Cause: sched.Cause{Kind: model.CauseLocationConstraint, Name: *c.id, Resource: r}, Resource: r}
	switch {
	case l.Node != "":
		n := c.NodeNamed(l.Node)
		if n == nil {
			return // it may be a node that has yet to join
		}
		location.Scores = []sched.NodeScorePair{{Node: n, Score: score.Add(0)}}
	case l.Rule == nil:
		c.Warn(model.Ignored, *c.id, "a location with neither a node nor a rule is ignored")
		return
	default:
		roleText = l.Rule.Role
	}

	role, ok := c.role(roleText)
	if !ok {
		return
	}
	// To Pacemaker, a location for the unpromoted role is one for every role.
	if role != sched.Unpromoted {
		location.Role = role
	}
	if l.Node == "" {
		location.Scores = c.scoresByRule(r, l.Rule, submatches)
	}
	switch l.Discovery {
	case model.DiscoverNever:
		location.Discovery = sched.Never
	case model.DiscoverExclusive:
		location.Discovery = sched.Exclusive
		r.Flags |= sched.ExclusiveDiscovery
	}
	record(c.World, location)
}

func record(w *state.World, l *sched.Location) {
	w.Locations, l.Resource.Locations = append(w.Locations, l), append(l.Resource.Locations, l)
}

func (c constraint) scoresByRule(r *sched.Resource, test *model.Rule, submatches []string) (scores []sched.NodeScorePair) {
	rules := c.Rules()
	rules.Submatches = submatches
	if rule.Any(test, func(c model.Condition) bool { e, ok := c.(*model.Expression); return ok && e.Source == model.FromMeta }) {
		rules.Meta = c.RuleMeta(r)
	}
	for _, n := range slices.Backward(c.Nodes) {
		rules.Attributes, rules.Params = n.Attributes, c.Params(r, n)
		if !rules.Passes(test) {
			continue
		}
		score, ok := test.Score.Add(0), true
		if test.ScoreAttribute != "" {
			score, ok = c.Colors.Score(attributeFor(r, n, rules.Substitute(test.ScoreAttribute)))
		}
		if ok {
			scores = append(scores, sched.NodeScorePair{Node: n, Score: score})
		}
	}
	return scores
}

// attributeFor reads a node attribute, from a guest's host if r asks for that.
func attributeFor(r *sched.Resource, n *sched.Node, name string) string {
	if launcher := n.Launcher(); launcher != nil && r.Is(sched.HostAttributes) {
		if len(launcher.Active) == 0 {
			return ""
		}
		n = launcher.Active[0]
	}
	return n.Attributes.Get(name)
}

func applyLocation(w *state.World, r *sched.Resource, l *sched.Location) {
	if l.AppliesTo(r) {
		if exclusive := l.AddTo(&r.Allowed); exclusive {
			r.Flags |= sched.ExclusiveDiscovery
		}
	}
	switch r.Kind {
	case sched.Group:
		for i, member := range r.Children {
			// The first member carries the scores for all. The others need only
			// the entries and the discovery mode.
			if i == 1 && r.Is(sched.Colocated) {
				l = withoutScores(l)
			}
			applyLocation(w, member, l)
		}
	case sched.Clone:
		applyToInstances(w, r, l)
	case sched.Bundle:
		for _, replica := range r.Replicas {
			applyLocation(w, replica.Container, l)
			if replica.IP != nil {
				applyLocation(w, replica.IP, l)
			}
		}
		if clone := r.InnerClone(); clone != nil && l.Role == sched.Promoted {
			applyLocation(w, clone, l)
			clone.Locations = append(clone.Locations, l)
		}
	}
}

// applyToInstances works a location out once for all instances that have had the same
// table so far, as those of a cloned primitive nearly always have.
func applyToInstances(w *state.World, clone *sched.Resource, l *sched.Location) {
	var (
		last   *sched.Resource
		before sched.Table
		flags  sched.Flags
	)
	for _, instance := range clone.Children {
		alike := last != nil && instance.NextRole == last.NextRole && instance.Flags == flags && instance.Allowed.Shares(&before)
		if alike && instance.Kind == sched.Primitive && !w.Naive {
			instance.Allowed, instance.Flags = last.Allowed.Share(), last.Flags
			continue
		}
		last, before, flags = instance, instance.Allowed.Share(), instance.Flags
		applyLocation(w, instance, l)
	}
}

func withoutScores(l *sched.Location) *sched.Location {
	zeroed := *l
	zeroed.Scores = make([]sched.NodeScorePair, len(l.Scores))
	for i, pair := range l.Scores {
		zeroed.Scores[len(l.Scores)-1-i].Node = pair.Node
	}
	return &zeroed
}
