package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func lastingFailCounts(c *checker) {
	if c.startup != nil {
		return // nothing is left over: other rules tell why an agent refuses to start
	}
	bans := func(f pengine.FailCount) bool { return f.Threshold > 0 && f.Count >= f.Threshold }
	banned := map[string]bool{}
	for _, node := range c.status.FailCounts {
		for _, f := range node.Counts {
			if bans(f) {
				banned[value.BaseName(f.Resource)] = true
			}
		}
	}
	// The counts are those from before the events.
	cleansUp := func(applied pengine.AppliedEvent) bool { _, ok := applied.Event.(model.ResourceCleanup); return ok }
	if len(banned) == 0 || slices.ContainsFunc(c.result.Events, cleansUp) {
		return
	}
	tree, err := c.treeWith(banned)
	if err != nil {
		return // the engine has prepared all of this before
	}
	for _, node := range c.status.FailCounts {
		for _, f := range node.Counts {
			r := tree.Find(f.Resource)
			if r == nil {
				r = tree.Cloned(value.BaseName(f.Resource))
			}
			if bans(f) && r != nil && tree.Def(r).FailureTimeout == 0 {
				c.report(r.ConfigName, "%s is banned from %s for good: its fail count there is %s, and it has no failure-timeout",
					r.ConfigName, node.Node, c.describeCount(node.Node, f)).
					fix(`mend the cause and clear the count, as "pcs resource cleanup" and "crm resource cleanup" do, or set failure-timeout`)
			}
		}
	}
}

// treeWith returns the effective settings of some resources. Without a layout it
// prepares no more than those, to stay cheap.
func (c *checker) treeWith(ids map[string]bool) (*config.Tree, error) {
	if c.layout != nil {
		return c.layout.Tree, nil
	}
	part := *c.cluster
	part.Constraints = nil
	part.Resources = slices.DeleteFunc(slices.Clone(part.Resources), func(top model.Resource) bool {
		for r := range (&model.Cluster{Resources: []model.Resource{top}}).AllResources() {
			if ids[r.ResourceID()] {
				return false
			}
		}
		return true
	})
	return treeOf(&part, c.result.Time)
}

func (c *checker) describeCount(node string, f pengine.FailCount) string {
	for _, failure := range c.status.Failures {
		if f.Count < model.Infinity || failure.Node != node || value.BaseName(failure.Resource) != value.BaseName(f.Resource) {
			continue
		}
		switch failure.Entry.Operation {
		case model.Start:
			return "INFINITY after a failed start (start-failure-is-fatal), beyond any migration-threshold"
		case model.Stop:
			return "INFINITY after a failed stop, beyond any migration-threshold"
		}
	}
	return f.Count.String() + ", which reaches migration-threshold=" + f.Threshold.String()
}
