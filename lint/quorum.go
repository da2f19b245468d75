package lint

import (
	"strings"

	"github.com/pacesim/pacesim/sched"
)

// ignoredQuorum leaves alone a pair of nodes with no third vote, where quorum
// decides nothing and the option is only an older way to say so.
func ignoredQuorum(c *checker) {
	const option = "no-quorum-policy"
	if !strings.EqualFold(c.options.Get(option), "ignore") || ruled(c.cluster.Options, option) {
		return
	}
	voters := len(filter(c.layout.Nodes, func(n *sched.Node) bool { return !n.Is(sched.Remote) }))
	if corosync := c.cluster.Corosync; corosync != nil && corosync.Device != nil {
		voters++
	}
	if voters < 3 {
		return
	}
	consequence := "can fence the majority and take over its services"
	if !c.layout.Fencing {
		consequence = "runs every service a second time, beside the majority"
	}
	c.report(option, "%s is ignore, so a node that is cut off from the others carries on without quorum, and %s", option, consequence).
		fix("remove the option, so that the minority stops, or set it to freeze under a cluster file system")
}
