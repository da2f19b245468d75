package whatif

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/exp/maps"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Observation is a difference between two statuses, other than the results of what
// the cluster did in between.
type Observation struct {
	Kind ObservationKind `json:"kind"`
	// Node and Resource are what it is about, where that applies.
	Node     string `json:"node,omitempty"`
	Resource string `json:"resource,omitempty"`
	// Text is a clause such as "node1 is lost".
	Text string `json:"text"`
}

// ObservationKind says what an [Observation] is about.
type ObservationKind string

// The kinds of observation.
const (
	NodeChanged      ObservationKind = "node"
	QuorumChanged    ObservationKind = "quorum"
	TicketChanged    ObservationKind = "ticket"
	OperationFailed  ObservationKind = "failure"
	FailuresCleared  ObservationKind = "cleanup"
	AttributeChanged ObservationKind = "attribute"
)

// statusFacts is what is compared of two statuses. Its texts are its own.
type statusFacts struct {
	quorum bool
	// nodes and tickets have phrases that can follow "is".
	nodes, tickets map[string]string
	attributes     map[nodeAttribute]string
	failures       []failureFact
	// counted has the resources, each with a node, that have a fail count.
	counted map[[2]string]bool
}

type nodeAttribute struct{ node, name string }

type failureFact struct {
	Observation
	call, time int64
}

const online = "online"

func factsOf(status *model.Status, snapshot *pengine.Snapshot, showValues bool) *statusFacts {
	f := &statusFacts{quorum: snapshot.Quorum, nodes: map[string]string{}, tickets: map[string]string{}, attributes: map[nodeAttribute]string{}}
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
	f.counted = map[[2]string]bool{}
	for _, node := range status.Nodes {
		for _, set := range node.Attributes {
			for _, attr := range set.Attrs {
				if key, isCount, _ := vocab.CutFailure(attr.Name); isCount && attr.Value != "0" && attr.Value != "" {
					resource, _, _ := strings.Cut(key, "#")
					f.counted[[2]string{strings.Clone(value.BaseName(resource)), strings.Clone(node.Name)}] = true
				}
				if !vocab.IsBookkeeping(attr.Name) && (showValues || secret.Value(attr.Name, attr.Value) == attr.Value) {
					f.attributes[nodeAttribute{strings.Clone(node.Name), strings.Clone(attr.Name)}] = strings.Clone(attr.Value)
				}
			}
		}
	}
	for _, failure := range snapshot.Failures {
		f.failures = append(f.failures, failureFact{
			Observation{OperationFailed, strings.Clone(failure.Node), strings.Clone(failure.Resource), failureText(failure, showValues)},
			int64(failure.Entry.CallID), failure.Entry.Time,
		})
	}
	return f
}

func conditionOf(n *pengine.NodeStatus) string {
	switch {
	case n.Unclean && n.Online:
		return "unclean"
	case n.Unclean:
		return "lost"
	case n.Pending:
		return "joining"
	case !n.Online:
		return "offline"
	case n.ShuttingDown:
		return "shutting down"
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
	return operation + " of " + f.Resource + " on " + f.Node + " " + outcome
}

// since tells what is new. Without earlier facts, that is whatever is amiss.
func (f *statusFacts) since(earlier *statusFacts) []Observation {
	if earlier == nil {
		earlier = &statusFacts{quorum: true, tickets: f.tickets, attributes: f.attributes}
	}
	news := []Observation{}
	for _, node := range sortedKeys(f.nodes) {
		if f.nodes[node] != cmp.Or(earlier.nodes[node], online) || earlier.nodes != nil && earlier.nodes[node] == "" {
			news = append(news, Observation{Kind: NodeChanged, Node: node, Text: node + " is " + f.nodes[node]})
		}
	}
	switch {
	case f.quorum && !earlier.quorum:
		news = append(news, Observation{Kind: QuorumChanged, Text: "the cluster has quorum"})
	case !f.quorum && earlier.quorum:
		news = append(news, Observation{Kind: QuorumChanged, Text: "the cluster has no quorum"})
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
	known, failing := map[failureFact]bool{}, map[[2]string]bool{}
	for _, failure := range earlier.failures {
		known[failure] = true
	}
	for _, failure := range f.failures {
		if failing[[2]string{failure.Resource, failure.Node}] = true; !known[failure] {
			news = append(news, failure.Observation)
		}
	}
	for _, old := range earlier.failures {
		if where := [2]string{old.Resource, old.Node}; !failing[where] && f.stayedUp(old.Node, earlier) {
			failing[where] = true
			fate := " are cleared"
			if f.counted[[2]string{value.BaseName(old.Resource), old.Node}] { // a cleanup would have removed the count
				fate = " have expired"
			}
			news = append(news, Observation{FailuresCleared, old.Node, old.Resource, "the failures of " + old.Resource + " on " + old.Node + fate})
		}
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
