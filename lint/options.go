package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// misspelledOptions reports names that are nearly ones that Pacemaker reads.
// Other unknown names are left alone: agents and people keep their own there.
func misspelledOptions(c *checker) {
	type word struct {
		place place
		name  string
	}
	corrections := map[word]string{} // a name is often repeated on every resource
	c.eachSettings(func(s settings) {
		for attr := range s.pairs {
			if s.place == amounts || s.place.knows(attr.Name) {
				continue
			}
			right, seen := corrections[word{s.place, attr.Name}]
			if !seen {
				right = correction(s.place, attr.Name)
				corrections[word{s.place, attr.Name}] = right
			}
			if home, _ := homeOf(s, attr.Name); right == "" || home != s.place {
				continue
			}
			c.report(s.element(attr), "%s is unknown to Pacemaker (did you mean %q?), so %s has no effect",
				s.describe(attr), right, s.valueWords(attr)).
				fix("rename it to %s", right).at(attr.ID).lowerIf(has(s.sets, right), Note)
		}
	})
}

// correction returns the name that an unknown one is a slip for, or "".
func correction(p place, name string) string {
	switch {
	case p == resourceParams && !strings.HasPrefix(name, "pcmk"):
		return ""
	case p == nodeAttributes && strings.HasPrefix(name, vocab.PromotionScorePrefix):
		return ""
	case p == operationParams:
		// The crm shell files any word that it does not know under the parameters.
		p = operationMeta
	}
	if p.knows(vocab.Meant(name)) && vocab.Meant(name) != name {
		return vocab.Meant(name)
	}
	// Among names this short, or free-form, two edits make another word.
	if len(name) < 5 || p.knows(name) {
		return ""
	}
	words := func(name string) []string { return slices.Sorted(strings.SplitSeq(name, "-")) }
	for _, known := range p.vocabulary().Names() {
		if len(known) == len(name) && slices.Equal(words(known), words(name)) {
			return known
		}
	}
	right, _ := suggest.Closest(name, p.vocabulary().Names())
	if p == nodeAttributes && (right == "site-name" || right != "" && !strings.EqualFold(name[:2], right[:2])) {
		return ""
	}
	return right
}

// homeOf returns where a name that is unknown among s belongs, and its spelling
// there. For a name that belongs nowhere else, that is the place of s.
func homeOf(s settings, name string) (place, string) {
	var homes []place
	spelled := vocab.Meant(strings.ReplaceAll(name, "_", "-"))
	switch s.place {
	case clusterOptions:
		homes = []place{resourceMeta, operationMeta}
	case resourceMeta:
		if resourceParams.knows(name) {
			return resourceParams, name
		}
		homes = []place{clusterOptions, operationMeta}
	case operationMeta:
		homes = []place{resourceMeta, clusterOptions}
	case operationParams:
		if distinctive(name) {
			homes = []place{operationMeta, resourceMeta, clusterOptions}
		}
	case resourceParams:
		_, isClone := s.resource.(*model.Clone)
		if distinctive(strings.ReplaceAll(name, "_", "-")) || isClone && name != "priority" {
			homes = []place{resourceMeta}
		}
	case nodeAttributes:
		if spelled == "resource-stickiness" {
			homes = []place{resourceMeta}
		}
	}
	for _, home := range homes {
		// These read as slips for a name of the place where they stand.
		ambiguous := spelled == "maintenance" || spelled == "maintenance-mode" || spelled == "role"
		if home.knows(spelled) && !s.place.knows(spelled) && !ambiguous {
			return home, spelled
		}
	}
	return s.place, name
}

// misplacedOptions reports names that Pacemaker knows, but not where they stand.
func misplacedOptions(c *checker) {
	c.eachSettings(func(s settings) {
		for attr := range s.pairs {
			if s.place == resourceMeta && readOnlyOnClones(attr.Name) {
				misplacedCloneOption(c, s, attr)
			}
			if s.place == amounts || s.place.knows(attr.Name) {
				continue
			}
			home, name := homeOf(s, attr.Name)
			if home == s.place {
				continue
			}
			meta, _ := edit.SetsOf(s.resource)
			c.report(s.element(attr), "%s has no effect: Pacemaker reads %s only among the %ss", s.describe(attr), name, home).
				fix("set %s %s instead", s.assignment(name, attr), destination(s, home)).
				at(attr.ID).lowerIf(home == resourceMeta && has(meta, name), Note)
		}
	})
}

func destination(s settings, home place) string {
	switch {
	case home == clusterOptions:
		return "as a cluster option"
	case s.resource == nil && home == resourceMeta:
		return "in the resource defaults (rsc_defaults)"
	case s.resource == nil && home == operationMeta:
		return "in the operation defaults (op_defaults)"
	case home == operationMeta:
		return "as an option of the operations of " + s.owner
	}
	return "as a " + home.String() + " of " + s.owner
}

func misplacedCloneOption(c *checker, s settings, attr model.Attr) {
	switch s.resource.(type) {
	case nil, *model.Clone, *model.Bundle:
		return
	}
	switch parent := s.parent.(type) {
	case *model.Bundle:
	case *model.Clone:
		// The clone may have the same limit under its other name.
		newer, older := strings.Replace(attr.Name, "master", "promoted", 1), strings.Replace(attr.Name, "promoted", "master", 1)
		if !has(parent.Meta, newer) && !has(parent.Meta, older) && !isCloneDefault(attr) {
			c.report(s.owner, "%s has no effect: Pacemaker reads it only on the clone, %s", s.describe(attr), parent.ID).
				fix("set %s=%s on %s instead", attr.Name, attr.Value, parent.ID).at(attr.ID)
		}
	default:
		c.report(s.owner, "%s has no effect, because %s is not cloned", s.describe(attr), s.owner).
			fix("clone %s and set %s on the clone, or remove it", s.owner, attr.Name).
			at(attr.ID).lowerIf(attr.Name == "interleave" || isCloneDefault(attr), Note)
	}
}

// isCloneDefault reports whether a clone option only says what holds without it.
func isCloneDefault(attr model.Attr) bool {
	if resourceMeta.takes(attr.Name, vocab.Boolean) {
		return !value.IsTrue(attr.Value)
	}
	return attr.Value == "1" && attr.Name != "clone-max" && attr.Name != "clone-min"
}

// invalidValues reports the values that the engine could not read, and those that
// it reads as something else without complaint.
func invalidValues(c *checker) {
	c.relay("correct the value", model.InvalidValue)
	c.eachSettings(func(s settings) {
		for attr := range s.pairs {
			if attr.Value == "" || strings.EqualFold(strings.TrimPrefix(attr.Value, "#"), "default") {
				continue
			}
			_, isBoolean := model.Bool(attr.Value).Value()
			_, err := strconv.Atoi(strings.TrimSpace(attr.Value))
			isCount := s.place == resourceMeta && s.place.takes(attr.Name, vocab.Integer)
			switch {
			case !isBoolean && s.place != clusterOptions && s.place.takes(attr.Name, vocab.Boolean):
				c.report(s.owner, "%s is %q, which is neither true nor false%s", s.describe(attr), attr.Value,
					suggest.Hint(attr.Value, []string{"true", "false"})).fix("set it to true or false").at(attr.ID)
			case err != nil && (s.place == amounts || isCount):
				number, _ := value.Int(attr.Value)
				c.report(s.owner, "%s is %q, which Pacemaker reads as %d", s.describe(attr), attr.Value, number).
					fix("write a whole number, without a unit").at(attr.ID)
			}
		}
	})
}
