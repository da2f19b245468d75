package rule

import (
	"strings"

	"github.com/pacesim/pacesim/model"
)

// IsAbout reports whether a move or ban concerns a node. One with a lifetime names
// it in a rule.
func IsAbout(l *model.Location, node string) bool {
	return strings.EqualFold(l.Node, node) || Any(l.Rule, func(c model.Condition) bool {
		e, ok := c.(*model.Expression)
		return ok && e.Attribute == "#uname" && strings.EqualFold(e.Value, node)
	})
}
