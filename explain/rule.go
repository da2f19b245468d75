package explain

import (
	"iter"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// conditions yields a rule's conditions at every depth.
func conditions(rule *model.Rule) iter.Seq[model.Condition] {
	return func(yield func(model.Condition) bool) {
		for _, c := range rule.Conditions {
			if !yield(c) {
				return
			}
			if nested, ok := c.(*model.Rule); ok {
				for c := range conditions(nested) {
					if !yield(c) {
						return
					}
				}
			}
		}
	}
}

func readsClock(rule *model.Rule) bool {
	for c := range conditions(rule) {
		if _, ok := c.(*model.DateExpression); ok {
			return true
		}
	}
	return false
}

// attributesIn returns the node attributes that a location's rule reads.
func attributesIn(rule *model.Rule) (names []string) {
	for c := range conditions(rule) {
		if x, ok := c.(*model.Expression); ok {
			names = append(names, x.Attribute)
		}
	}
	if rule.ScoreAttribute != "" {
		names = append(names, rule.ScoreAttribute)
	}
	return prose.Distinct(names)
}
