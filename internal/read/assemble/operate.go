package assemble

import (
	"context"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// maxOperations bounds time, since each is applied to the whole cluster.
const maxOperations = 200

// operate applies the commands that were typed after the configuration was shown,
// and before the last status.
func (a *assembly) operate() error {
	statuses := a.Of(post.Status)
	applied := 0
	for _, part := range a.Of(post.Command) {
		// A sentence may as well propose a command as report one.
		isBetween := len(statuses) > 0 && statuses[0].First < part.First && part.First < a.state.last()
		op := operationOf(part)
		showsInStatus := op.events == nil && op.change == nil
		switch {
		case a.used[part] || !op.isKnown() || part.Failed() || a.isAfterAll(part) || part.Mentioned && !isBetween:
			continue
		case part.First < a.configuredAt && !showsInStatus, showsInStatus && part.First < a.state.last():
			a.use(part)
			continue
		case showsInStatus:
			continue
		case applied == maxOperations:
			return &model.ReadError{
				Position: model.Position{File: a.Name, Line: part.First},
				Err:      fmt.Errorf("a post may have at most %d commands after its configuration", maxOperations),
			}
		}
		applied++
		earlier := slices.DeleteFunc(slices.Clone(statuses), func(status *post.Part) bool { return status.First > part.First })
		if err := a.apply(op, earlier); err != nil {
			a.leaveOut(part, err)
			continue
		}
		a.use(part)
	}
	return nil
}

// apply changes the configuration as an operation would have, when the cluster was
// as some statuses show it.
func (a *assembly) apply(op operation, statuses []*post.Part) error {
	if op.change != nil {
		a.cluster = op.change(a.cluster)
		return nil
	}
	before := a.cluster
	report, _ := lastStatus(statuses)
	if report == nil && !op.needsState {
		report = a.state.report // which may have resources that the configuration lacks
	}
	if report != nil {
		var err error
		whole := a.whole
		whole.Current = true
		if before, err = rebuild.Cluster(before, report, nil, whole, &pasted.Source{}); err != nil {
			return err
		}
	}
	engine, err := pengine.New(before, pengine.WithLastStage(pengine.ApplyEvents))
	if err != nil {
		return err
	}
	result, err := engine.Simulate(context.Background(), op.events...)
	if err != nil {
		return err
	}
	// What only the earlier status gave the cluster must not outlast it.
	after := new(*a.cluster)
	after.Constraints = result.Input.Constraints
	if report == nil {
		after.Nodes = result.Input.Nodes
	}
	after.Resources = slices.Clone(after.Resources)
	changed := map[string]model.Resource{}
	for resource := range result.Input.AllResources() {
		changed[resource.ResourceID()] = resource
	}
	for i, resource := range after.Resources {
		if newer := changed[resource.ResourceID()]; newer != nil {
			after.Resources[i] = newer
		}
	}
	a.cluster = after
	return nil
}
