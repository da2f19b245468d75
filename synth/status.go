package synth

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

const (
	featureSet = "3.20.0"
	// defaultTimeout, in milliseconds, is part of the digest of a monitor.
	defaultTimeout = 20_000
	// started is when everything started: 1 January 2025. The status is an hour later.
	started = 1_735_689_600
)

// status returns the state of the nodes, with or without the history that puts
// each primitive in its place.
func (b *builder) status(cold bool) *model.Status {
	status := &model.Status{Quorum: true, Time: started + 3600}
	for _, node := range b.cluster.Nodes {
		state := model.NodeState{ID: node.ID, Name: node.Name, Member: "true", Remote: node.Remote}
		if !node.Remote {
			state.Controller, state.Join, state.Expected = "online", model.JoinMember, model.JoinMember
			status.DC = node.ID // the last, so that it outlives the first
		}
		// A remote node is unknown until its connection has started.
		if !cold || !node.Remote {
			status.Nodes = append(status.Nodes, state)
		}
	}
	if cold {
		return status
	}
	probes := make([]model.HistoryEntry, len(b.placed))
	for i, p := range b.placed {
		probes[i] = entry(p.id, 3*i+1, model.Monitor, 0, model.ExitNotRunning)
	}
	for n := range status.Nodes {
		b.record(&status.Nodes[n], n, slices.Clone(probes))
	}
	return status
}

// record gives node n its history. Most of that is a probe that found nothing,
// so those entries stay in one slice.
func (b *builder) record(state *model.NodeState, n int, probes []model.HistoryEntry) {
	state.History = make([]model.ResourceHistory, 0, len(b.placed))
	for i, p := range b.placed {
		entries, call := probes[i:i+1:i+1], int(probes[i].CallID)
		switch {
		case p.clusterOnly && state.Remote:
			continue
		case p.promoted && p.nodes[0] == n:
			entries = []model.HistoryEntry{
				entry(p.id, call+1, model.Promote, 0, model.ExitOK),
				entry(p.id, call+2, model.Monitor, promotedInterval, model.ExitPromoted),
			}
		case slices.Contains(p.nodes, n):
			entries = []model.HistoryEntry{
				entry(p.id, call+1, model.Start, 0, model.ExitOK),
				entry(p.id, call+2, model.Monitor, monitorInterval, model.ExitOK),
			}
		}
		for k := range entries {
			entries[k].Node = state.Name
		}
		state.History = append(state.History, model.ResourceHistory{ID: p.id, Agent: p.agent, Entries: entries})
	}
}

// entry returns the record of an operation that ended as expected.
func entry(resource string, call int, operation model.Action, interval model.Millis, code model.ExitCode) model.HistoryEntry {
	key := value.OperationKey(resource, operation, interval)
	id, params := resource+"_last_0", []model.Attr(nil)
	if interval > 0 {
		id, params = key, []model.Attr{model.Amount(digest.TimeoutParam, defaultTimeout)}
	}
	transition := fmt.Sprintf("%d:1:%d:5e771ed0-0000-4000-8000-000000000000", call, code)
	return model.HistoryEntry{
		ID: id, Key: key, Operation: operation, Interval: interval,
		CallID: int32(call), Status: model.ExecDone, Code: code, Time: started, ExecTime: 25,
		TransitionKey: transition, TransitionMagic: fmt.Sprintf("0:%d;%s", code, transition),
		FeatureSet: featureSet, Digest: digest.Of(params),
	}
}
