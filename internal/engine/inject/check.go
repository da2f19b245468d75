package inject

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
)

// CheckNames returns an error for a node, resource or ticket that an event names and
// the cluster does not have. crm_simulate passes over several such.
func CheckNames(cluster *model.Cluster, w *state.World, event model.Event) error {
	kind, args := model.Describe(event)
	if args.Resource != "" && w.Find(args.Resource) == nil {
		if _, err := named(w, args.Resource); err != nil {
			return err
		}
	}
	nodes := slices.Concat(args.Sides...)
	if args.Node != "" || kind.Form == model.OfNode {
		nodes = append(nodes, args.Node)
	}
	for _, node := range nodes {
		if _, err := nodeNamed(w, node); err != nil {
			return err
		}
	}
	if known := cluster.Tickets(); kind.Form == model.OfTicket && !slices.Contains(known, args.Ticket) {
		return model.UnknownName(model.TicketName, args.Ticket, known)
	}
	return nil
}
