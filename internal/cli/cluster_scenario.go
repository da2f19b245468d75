package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// scenarioFlags open a cluster, and say what happens to it. Unlike crm_simulate,
// they refuse whatever they cannot apply.
type scenarioFlags struct {
	clusterFlags
	events eventFlags
}

// register adds the flags of [clusterFlags] and every event flag to cmd.
func (f *scenarioFlags) register(cmd *cobra.Command) {
	f.clusterFlags.register(cmd)
	f.events.register(cmd)
}

// openedScenario is a cluster and the events that are about to befall it.
type openedScenario struct {
	*openedCluster
	events []model.Event
}

// open reads the file, or standard input for "-", and gets it ready. The caller
// prints warnings, which every Result repeats.
func (f *scenarioFlags) open(cmd *cobra.Command, file string) (*openedScenario, error) {
	cluster, format, err := f.read(cmd, file)
	if err != nil {
		return nil, err
	}
	return f.scenario(cmd, cluster, format, time.Now())
}

// scenario is like open, for a cluster that has been read.
func (f *scenarioFlags) scenario(cmd *cobra.Command, cluster *model.Cluster, format load.Format, now time.Time) (*openedScenario, error) {
	if f.events.badDate(now) {
		return nil, fmt.Errorf("--set-datetime needs an ISO 8601 date, such as 2030-01-31 22:00:00, not %q", f.events.date)
	}
	opened, err := f.ready(cmd, cluster, format, &f.events, now)
	if err != nil {
		return nil, err
	}
	s := &openedScenario{openedCluster: opened}
	if f.events.none() {
		return s, nil
	}
	engine, err := pengine.New(s.Cluster, s.options...)
	if err != nil {
		return nil, err
	}
	if err := f.events.addTo(s, engine.Status()); err != nil {
		return nil, err
	}
	f.noteDepartures(cmd, engine.Status())
	return s, nil
}

// noteDepartures warns where taking nodes away does less than one would expect,
// as in crm_simulate: it costs no quorum, and is nothing to a remote node.
func (f *scenarioFlags) noteDepartures(cmd *cobra.Command, status *pengine.Snapshot) {
	left := pengine.Snapshot{Nodes: slices.Clone(status.Nodes)}
	for _, name := range slices.Concat(f.events.down, f.events.fail) {
		switch node, err := settle.NodeNamed(&left, name); {
		case err != nil:
		case node.Kind == pengine.ClusterNode:
			node.Online = false
		default:
			f.note(cmd, fmt.Sprintf("%s comes and goes with the resource %[2]s; to lose it, use --resource-fail %[2]s --cannot-start %[2]s",
				node.Name, cmp.Or(node.Launcher, node.Name)))
		}
	}
	var voting whatif.Voting
	if votes := voting.Count(&left); f.events.quorum == "" && len(f.events.up) == 0 && status.Quorum && voting.Count(status).Quorum() && !votes.Quorum() {
		f.note(cmd, fmt.Sprintf("assuming that the cluster keeps quorum with %d of %d votes; to see it lose that, add --quorum false", votes.Present, votes.Total))
	}
}

// result opens the file and simulates one transition after the events.
func (f *scenarioFlags) result(cmd *cobra.Command, file string, opts ...pengine.Option) (*pengine.Result, error) {
	s, err := f.open(cmd, file)
	if err != nil {
		return nil, err
	}
	return s.simulate(cmd.Context(), opts...)
}

// simulate runs one transition after the events.
func (s *openedScenario) simulate(ctx context.Context, opts ...pengine.Option) (*pengine.Result, error) {
	engine, err := pengine.New(s.Cluster, slices.Concat(s.options, opts)...)
	if err != nil {
		return nil, err
	}
	return engine.Simulate(ctx, s.events...)
}

// settle runs transitions after the events until nothing is left to do.
func (s *openedScenario) settle(ctx context.Context, opts ...pengine.Option) (*whatif.Settlement, error) {
	return whatif.Settle(ctx, s.Cluster, s.events, slices.Concat(s.options, opts)...)
}

// addTo gives a scenario the events, and the engine's options that they need. It is
// an error if one is malformed or names something unknown.
func (f *eventFlags) addTo(s *openedScenario, status *pengine.Snapshot) error {
	// Only a cluster without state may get its nodes from --node-up.
	adds := !whatif.HasState(s.Cluster) && slices.ContainsFunc(f.up, func(node string) bool { return status.Node(node) == nil })
	if adds {
		s.options = append(slices.Clip(s.options), pengine.WithNodeCreation())
	}
	if err := cmp.Or(f.checkNames(status, adds), f.checkTickets(s.Cluster)); err != nil {
		return err
	}
	list, err := f.parse(status)
	s.events = list.events
	return errors.Join(append(list.rejected, err)...)
}

// checkNames refuses the unknown names that crm_simulate would pass over.
func (f *eventFlags) checkNames(status *pengine.Snapshot, addsNodes bool) error {
	nodes := slices.Concat(f.up, f.down, f.fail)
	for _, spec := range slices.Concat(f.results, f.failures) {
		if result, fields := parseSpec(spec); fields == specFields && result.Resource != "" {
			if err := checkResource(status, result.Resource); err != nil {
				return err
			}
			nodes = append(nodes, result.Node)
		}
	}
	for _, node := range nodes {
		if _, err := settle.NodeNamed(status, node); err != nil && (!addsNodes || !slices.Contains(f.up, node)) {
			return err
		}
	}
	return nil
}

func (f *eventFlags) checkTickets(cluster *model.Cluster) error {
	var known []string
	for _, constraint := range cluster.Constraints {
		if dependency, ok := constraint.(*model.TicketDependency); ok {
			known = append(known, dependency.Ticket)
		}
	}
	for _, ticket := range cluster.Status.Tickets {
		known = append(known, ticket.ID)
	}
	for _, ticket := range slices.Concat(f.grant, f.revoke, f.standby, f.activate) {
		if !slices.Contains(known, ticket) {
			return model.UnknownName(model.TicketName, ticket, known)
		}
	}
	return nil
}

func checkResource(status *pengine.Snapshot, id string) error {
	var known []string
	for r := range status.All() {
		if r.ID == id || r.ConfigID == id || r.HistoryID == id {
			return nil
		}
		known = append(known, r.ConfigID)
	}
	return model.UnknownName(model.ResourceName, id, known)
}
