package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// BootstrapSet is the ID of the set of cluster options that outranks all others.
const BootstrapSet = "cib-bootstrap-options"

// Fill adds the pairs of sets to into, for the names that it lacks.
func (c *Context) Fill(into *sched.Settings, sets model.Sets) {
	if len(sets) > 1 {
		sets = slices.Clone(sets)
		slices.Reverse(sets)
		slices.SortStableFunc(sets, func(a, b model.AttrSet) int {
			switch {
			case a.ID == b.ID:
			case a.ID == BootstrapSet:
				return -1
			case b.ID == BootstrapSet:
				return 1
			}
			return cmp.Compare(b.Score, a.Score)
		})
	}
	for i := range sets {
		set := &sets[i]
		if set.Rule != nil && !c.Passes(set.Rule) {
			continue
		}
		*into = slices.Grow(*into, len(set.Attrs))
		for _, attr := range set.Attrs {
			switch {
			case attr.Name == "":
			case strings.EqualFold(attr.Value, "#default"):
				// This erases the name, whoever set it.
				into.Delete(attr.Name)
				c.Findings.Warn(model.Deprecated, attr.ID, "the value #default of %s is deprecated", attr.Name)
			default:
				into.Fill(attr.Name, attr.Value)
			}
		}
	}
}

// Evaluate returns the pairs of sets.
func (c *Context) Evaluate(sets model.Sets) sched.Settings {
	var settings sched.Settings
	c.Fill(&settings, sets)
	return settings
}

// ReadsNode reports whether the pairs of sets depend on the node.
func ReadsNode(sets model.Sets) bool { return uses[*model.Expression](sets) }

// ReadsClock reports whether the pairs of sets depend on the time.
func ReadsClock(sets model.Sets) bool { return uses[*model.DateExpression](sets) }

func uses[T model.Condition](sets model.Sets) bool {
	for i := range sets {
		if Any(sets[i].Rule, func(c model.Condition) bool { _, ok := c.(T); return ok }) {
			return true
		}
	}
	return false
}
