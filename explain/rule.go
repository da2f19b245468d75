package explain

import (
	"iter"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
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

// watchesNodes reports whether a location goes by an attribute that is set on the nodes.
func watchesNodes(l *model.Location) bool {
	return l.Rule != nil && slices.ContainsFunc(attributesIn(l.Rule), func(name string) bool {
		return !strings.HasPrefix(name, "#") || vocab.IsHealth(name)
	})
}
