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
	if err := f.events.addTo(s, engine); err != nil {
		return nil, err
	}
	f.noteDepartures(cmd, engine.Status(), s.events)
	return s, nil
}

// noteDepartures warns where taking nodes away does less than one would expect,
// as in crm_simulate: it costs no quorum, and is nothing to a remote node.
func (f *scenarioFlags) noteDepartures(cmd *cobra.Command, status *pengine.Snapshot, events []model.Event) {
	left := pengine.Snapshot{Nodes: slices.Clone(status.Nodes)}
	for _, event := range events {
		name, joins := settle.Membership(event)
		switch node, err := settle.NodeNamed(&left, name); {
		case err != nil, joins:
		case node.Kind == pengine.ClusterNode:
			node.Online = false
		default:
			f.note(cmd, fmt.Sprintf("%s comes and goes with the resource %[2]s; to lose it, use --resource-fail %[2]s --cannot-start %[2]s",
				node.Name, cmp.Or(node.Launcher, node.Name)))
		}
	}
	var voting whatif.Voting
	if votes := voting.Count(&left); !f.events.has(model.Quorum{}) && !f.events.has(model.NodeUp{}) && status.Quorum && voting.Count(status).Quorum() && !votes.Quorum() {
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
func (f *eventFlags) addTo(s *openedScenario, engine *pengine.Engine) error {
	list, err := f.parse(engine.Status())
	if err = errors.Join(append(list.rejected, err)...); err != nil {
		return err
	}
	s.events = list.events
	// Only a cluster without state may get its nodes from --node-up.
	var added []string
	for _, event := range s.events {
		if up, joins := event.(model.NodeUp); joins && !whatif.HasState(s.Cluster) && engine.Status().Node(up.Node) == nil {
			added = append(added, up.Node)
		}
	}
	if len(added) > 0 {
		s.options = append(slices.Clip(s.options), pengine.WithNodeCreation())
	}
	return engine.Check(slices.DeleteFunc(slices.Clone(s.events), func(event model.Event) bool {
		_, args := model.Describe(event)
		return slices.Contains(added, args.Node)
	})...)
}
