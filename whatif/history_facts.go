package whatif

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/exp/maps"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Observation is something that the records show to have happened.
type Observation struct {
	Kind ObservationKind `json:"kind"`
	// Node and Resource are what it is about, where that applies.
	Node     string `json:"node,omitempty"`
	Resource string `json:"resource,omitempty"`
	// Text is a clause such as "node1 is lost".
	Text string `json:"text"`
	// Time is when it first happened, or was first seen. Count is how often it did.
	Time  time.Time `json:"time,omitzero"`
	Count int       `json:"count,omitempty"`
	// Amiss marks what nobody can have meant, such as a failure or the loss of a node.
	Amiss bool `json:"amiss,omitempty"`
}

// ObservationKind says what an [Observation] is about.
type ObservationKind string

// The kinds of observation.
const (
	NodeChanged          ObservationKind = "node"
	QuorumChanged        ObservationKind = "quorum"
	TicketChanged        ObservationKind = "ticket"
	OperationFailed      ObservationKind = "failure"
	FailuresCleared      ObservationKind = "cleanup"
	FailuresExpired      ObservationKind = "expiry"
	AttributeChanged     ObservationKind = "attribute"
	ConfigurationChanged ObservationKind = "configuration"
	NodeFenced           ObservationKind = "fenced"
	NodeNotFenced        ObservationKind = "not-fenced"
	TransitionAborted    ObservationKind = "aborted"
	ClusterSplit         ObservationKind = "split"
	// RanTwice is a service that both sides of a split ran, or promoted.
	RanTwice ObservationKind = "twice"
)

// statusFacts is what is compared of two statuses. Its texts are its own.
type statusFacts struct {
	quorum bool
	// nodes and tickets have phrases that can follow "is".
	nodes, tickets map[string]string
	attributes     map[nodeAttribute]string
	failures       []failureFact
	// recorded are the failures in the history, which include those that have expired.
	recorded map[failurePlace]bool
}

type nodeAttribute struct{ node, name string }

type failurePlace struct{ resource, node string }

type failureFact struct {
	failurePlace
	text       string
	call, time int64
}

// The conditions of a node.
const (
	online      = "online"
	offline     = "offline"
	nodeLost    = "lost"
	nodeUnclean = "unclean"
	nodeJoining = "joining"
	nodeLeaving = "shutting down"
	// nodeWrittenOff is what a lost node is to a cluster that does not fence.
	nodeWrittenOff = "lost, and taken to be off without fencing"
)

func awaitsFencing(condition string) bool { return condition == nodeLost || condition == nodeUnclean }

func isPresent(condition string) bool {
	return condition == online || condition == nodeUnclean || condition == nodeLeaving
}

func factsOf(status *model.Status, snapshot *pengine.Snapshot, showValues bool) *statusFacts {
	f := &statusFacts{quorum: snapshot.Quorum, nodes: map[string]string{}, tickets: map[string]string{}, attributes: map[nodeAttribute]string{}, recorded: map[failurePlace]bool{}}
	for i := range snapshot.Nodes {
		f.nodes[strings.Clone(snapshot.Nodes[i].Name)] = conditionOf(&snapshot.Nodes[i])
	}
	for _, ticket := range status.Tickets {
		switch {
		case ticket.Granted && ticket.Standby:
			f.tickets[strings.Clone(ticket.ID)] = "in standby"
		case ticket.Granted:
			f.tickets[strings.Clone(ticket.ID)] = "granted"
		}
	}
	for _, node := range status.Nodes {
		for _, record := range node.History {
			if slices.ContainsFunc(record.Entries, func(e model.HistoryEntry) bool { return history.IsFailure(&e) }) {
				f.recorded[failurePlace{strings.Clone(value.BaseName(record.ID)), strings.Clone(cmp.Or(node.Name, node.ID))}] = true
			}
		}
		for _, set := range node.Attributes {
			for _, attr := range set.Attrs {
				if !vocab.IsBookkeeping(attr.Name) && (showValues || secret.Value(attr.Name, attr.Value) == attr.Value) {
					f.attributes[nodeAttribute{strings.Clone(node.Name), strings.Clone(attr.Name)}] = strings.Clone(attr.Value)
				}
			}
		}
	}
	for _, failure := range snapshot.Failures {
		f.failures = append(f.failures, failureFact{
			failurePlace{strings.Clone(value.BaseName(failure.Resource)), strings.Clone(failure.Node)}, failureText(failure, showValues),
			int64(failure.Entry.CallID), endOf(&failure.Entry).UnixMilli(),
		})
	}
	return f
}

func conditionOf(n *pengine.NodeStatus) string {
	switch {
	case n.Unclean && n.Online:
		return nodeUnclean
	case n.Unclean:
		return nodeLost
	case n.Pending:
		return nodeJoining
	case !n.Online && n.ExpectedUp && n.Kind == pengine.ClusterNode:
		return nodeWrittenOff
	case !n.Online:
		return offline
	case n.ShuttingDown:
		return nodeLeaving
	}
	return online
}

func failureText(f pengine.Failure, showValues bool) string {
	operation, outcome := string(f.Entry.Operation), fmt.Sprintf("failed with exit code %d", f.Entry.Code)
	if f.Entry.Operation == model.Monitor && f.Entry.Interval == 0 {
		operation = "probe"
	}
	switch {
	case f.Entry.Status == model.ExecTimedOut:
		outcome = "timed out"
	case f.Entry.Code == model.ExitNotRunning:
		outcome = "found it not running"
	}
	// Agents often quote their parameters in their reasons.
	if showValues && f.Entry.ExitReason != "" {
		outcome += " (" + f.Entry.ExitReason + ")"
	}
	return operation + " of " + value.BaseName(f.Resource) + " on " + f.Node + " " + outcome
}

// since tells what is new. Without earlier facts, that is whatever is amiss.
func (f *statusFacts) since(earlier *statusFacts) []Observation {
	if earlier == nil {
		earlier = &statusFacts{quorum: true, tickets: f.tickets, attributes: f.attributes}
	}
	news := []Observation{}
	for _, node := range sortedKeys(f.nodes) {
		if f.nodes[node] != cmp.Or(earlier.nodes[node], online) || earlier.nodes != nil && earlier.nodes[node] == "" {
			isAmiss := awaitsFencing(f.nodes[node]) || f.nodes[node] == nodeWrittenOff
			news = append(news, Observation{Kind: NodeChanged, Node: node, Text: node + " is " + f.nodes[node], Amiss: isAmiss})
		}
	}
	switch {
	case f.quorum && !earlier.quorum:
		news = append(news, Observation{Kind: QuorumChanged, Text: "the cluster has quorum"})
	case !f.quorum && earlier.quorum:
		news = append(news, Observation{Kind: QuorumChanged, Text: "the cluster has no quorum", Amiss: true})
	}
	for _, ticket := range sortedKeys(f.tickets, earlier.tickets) {
		if f.tickets[ticket] != earlier.tickets[ticket] {
			news = append(news, Observation{Kind: TicketChanged, Text: "ticket " + ticket + " is " + cmp.Or(f.tickets[ticket], "revoked")})
		}
	}
	return append(append(news, f.failuresSince(earlier)...), f.attributesSince(earlier)...)
}

// stayedUp reports whether a node kept its records. One that restarts loses them.
func (f *statusFacts) stayedUp(node string, earlier *statusFacts) bool {
	return f.nodes[node] == online && earlier.nodes[node] == online
}

func (f *statusFacts) failuresSince(earlier *statusFacts) (news []Observation) {
	known, failing := map[failureFact]bool{}, map[failurePlace]bool{}
	for _, failure := range earlier.failures {
		known[failure] = true
	}
	for _, failure := range f.failures {
		failing[failure.failurePlace] = true
		if known[failure] {
			continue
		}
		failed := Observation{Kind: OperationFailed, Node: failure.node, Resource: failure.resource, Text: failure.text, Amiss: true}
		if failure.time > 0 {
			failed.Time = time.UnixMilli(failure.time)
		}
		news = append(news, failed)
	}
	for _, old := range earlier.failures {
		if failing[old.failurePlace] || !f.stayedUp(old.node, earlier) {
			continue
		}
		failing[old.failurePlace] = true
		// A cleanup erases the record. A failure that has expired is still in it.
		kind, fate := FailuresCleared, " are cleared"
		if f.recorded[old.failurePlace] {
			kind, fate = FailuresExpired, " have expired, after its failure-timeout"
		}
		news = append(news, Observation{Kind: kind, Node: old.node, Resource: old.resource, Text: "the failures of " + old.resource + " on " + old.node + fate})
	}
	return news
}

func (f *statusFacts) attributesSince(earlier *statusFacts) (news []Observation) {
	keys := slices.DeleteFunc(append(maps.Keys(f.attributes), maps.Keys(earlier.attributes)...), func(key nodeAttribute) bool {
		return f.attributes[key] == earlier.attributes[key] || !f.stayedUp(key.node, earlier)
	})
	slices.SortFunc(keys, func(a, b nodeAttribute) int {
		return cmp.Or(services.CompareIDs(a.node, b.node), cmp.Compare(a.name, b.name))
	})
	for _, key := range slices.Compact(keys) {
		text := key.name + " on " + key.node + ": " + cmp.Or(earlier.attributes[key], "unset") + " -> " + cmp.Or(f.attributes[key], "unset")
		news = append(news, Observation{Kind: AttributeChanged, Node: key.node, Text: text})
	}
	return news
}

func sortedKeys(tables ...map[string]string) (keys []string) {
	for _, table := range tables {
		keys = append(keys, maps.Keys(table)...)
	}
	return services.Sorted(keys)
}
