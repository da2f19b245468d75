package rebuild

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// isStale reports whether DRBD has shown that the unpromoted instances of a primitive
// cannot take over. Without a living primary, a copy that is up to date may be any of them.
func (b *builder) isStale(r *sched.Resource) bool {
	if agentspec.Of(b.tree.Def(r).Agent).Type != agentspec.DRBD {
		return false
	}
	isLed := slices.ContainsFunc(b.nodes, func(n *node) bool {
		return n.shown.Online && n.records[r].isActive() && n.records[r].shown.Role == model.Promoted
	})
	name := b.tree.Params(r, nil).Get("drbd_resource")
	return slices.ContainsFunc(b.report.Mirrors, func(m status.Mirror) bool {
		isNumber := strings.Trim(m.Name, "0123456789") == ""
		mayBeIt := m.Name == name || name == "" || isNumber
		return mayBeIt && (m.Broken && isLed || !m.Usable)
	})
}
