package rule

import "github.com/pacesim/pacesim/model"

// Attributes lists the node attributes that a rule reads, with repeats. It may be nil.
func Attributes(rule *model.Rule) (names []string) {
	if rule != nil && rule.ScoreAttribute != "" {
		names = append(names, rule.ScoreAttribute)
	}
	Any(rule, func(c model.Condition) bool {
		if e, isExpression := c.(*model.Expression); isExpression {
			names = append(names, e.Attribute)
		}
		return false
	})
	return names
}
