package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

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
	*whatif.Live
	events []model.Event
	// options give an engine the cluster's clock, and what else the events need.
	options []pengine.Option
}

// open reads the file, or standard input for "-", and gets it ready. The options are for
// each transition. The caller prints warnings, which every answer repeats.
func (f *scenarioFlags) open(cmd *cobra.Command, file string, opts ...pengine.Option) (*openedScenario, error) {
	f.answerAssumes = true
	cluster, err := f.read(cmd, file)
	if err != nil {
		return nil, err
	}
	f.opening.Command = append([]string{file}, f.typed...)
	if f.events.date != "" {
		f.opening.Command = append(f.opening.Command, "--set-datetime="+f.events.date)
	}
	return f.scenario(cmd, cluster, time.Now(), opts...)
}

// scenario is like open, for a cluster that has been read.
func (f *scenarioFlags) scenario(cmd *cobra.Command, cluster *model.Cluster, now time.Time, opts ...pengine.Option) (s *openedScenario, err error) {
	if f.events.badDate(now) {
		return nil, fmt.Errorf("--set-datetime needs an ISO 8601 date, such as 2030-01-31 22:00:00, not %q", f.events.date)
	}
	clock, _ := f.events.clock(cluster, now)
	s = &openedScenario{options: []pengine.Option{pengine.WithTime(clock)}}
	// Only a cluster without state may get its nodes from --node-up.
	added := f.events.newNodes(cluster)
	if f.events.beginsByHand() && !whatif.HasState(cluster) {
		f.opening.Start = whatif.StartByEvents
	}
	if f.start || f.opening.Start != whatif.StartByEvents {
		added = nil
	} else if len(added) > 0 {
		s.options = append(s.options, pengine.WithNodeCreation())
	}
	if s.Live, err = f.live(cmd, cluster, slices.Concat(s.options, opts)...); err != nil {
		return nil, err
	}

	list, err := f.events.parse(s.Status())
	if err = errors.Join(append(list.rejected, err)...); err != nil {
		return nil, err
	}
	s.events = list.events
	return s, s.Check(slices.DeleteFunc(slices.Clone(s.events), func(event model.Event) bool {
		_, args := model.Describe(event)
		return slices.Contains(added, args.Node)
	})...)
}

// settle runs transitions after the events until nothing is left to do.
func (s *openedScenario) settle(ctx context.Context) (*whatif.Settlement, error) {
	return s.Apply(ctx, s.events...)
}

// simulate runs one transition after the events, as crm_simulate would.
func (s *openedScenario) simulate(ctx context.Context, opts ...pengine.Option) (*pengine.Result, error) {
	engine, err := pengine.New(s.Cluster(), slices.Concat(s.options, opts)...)
	if err != nil {
		return nil, err
	}
	return engine.Simulate(ctx, s.events...)
}

// noteLimits says where one transition shows less than one would expect.
func (f *scenarioFlags) noteLimits(cmd *cobra.Command, s *openedScenario) {
	status := s.Status()
	for _, event := range s.events {
		kind, args := model.Describe(event)
		if node := status.Node(args.Node); node != nil && node.Kind != pengine.ClusterNode && (kind.Letter == "f" || kind.Letter == "d") {
			f.note(cmd, "one transition does not take the remote node "+node.Name+" away; add --settle")
		}
	}
	// Events that only one transition accepts, such as the failure of a guest node, have no other course.
	if settled, err := s.settle(cmd.Context()); err == nil && len(s.events) > 0 {
		if votes := settled.Next.Votes(); status.Quorum && !settled.After.Quorum && !f.events.has(model.Quorum{}) {
			f.note(cmd, fmt.Sprintf("one transition keeps quorum, even with %d of %d votes; to have them counted, add --settle", votes.Present, votes.Total))
		}
		for _, hazard := range settled.Hazards {
			f.note(cmd, "one transition does not show that "+hazard.Message+"; add --settle")
		}
	}
	if len(status.Nodes) > 0 && !whatif.HasState(s.Cluster()) && !f.events.has(model.NodeUp{}) {
		f.note(cmd, "the CIB has no node state, so every node counts as offline; --start brings the cluster up")
	}
}
