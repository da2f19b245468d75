package lint

import "github.com/pacesim/pacesim/internal/live"

// restlessStart leaves a transition that is stuck to the rule on loops of orderings.
func restlessStart(c *checker) {
	if c.startup == nil || c.startup.Settled() || c.startup.Unrest.Kind != live.Loops {
		return
	}
	element := ""
	if resources := c.startup.Unrest.Resources; len(resources) > 0 {
		element = resources[0]
	}
	c.report(element, "once it is started, %s", c.startup.Unrest).
		fix(`look for a rule that reads what these resources' agents write; "pacesim simulate --settle" shows the circle`)
}
