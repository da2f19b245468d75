package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// Finding is something that a report shows to be amiss, or at least unusual.
type Finding struct {
	// Subjects are the resources and nodes concerned. With none, it is the whole cluster.
	Subjects []string
	// Text is a sentence without its full stop.
	Text string
}

// Findings tells what a report shows by itself, from the whole cluster down to the
// single failure.
func (r *Report) Findings() []Finding {
	f := &findings{}
	f.ofCluster(r)
	for _, node := range r.Nodes {
		f.ofNode(node)
	}
	for resource, top := range r.All() {
		f.ofResource(resource, top)
	}
	tops := map[string]string{}
	for resource, top := range r.All() {
		tops[value.BaseName(resource.ID)] = top.ID
	}
	about := func(resource, node string) []string {
		return []string{value.BaseName(resource), tops[value.BaseName(resource)], node}
	}
	for _, failure := range r.Failures {
		f.add(about(failure.Resource, failure.Node), "%s", failure.words())
	}
	for _, count := range r.Counts {
		text := fmt.Sprintf("The fail count of %s on %s is %s", count.Resource, count.Node, count.Count)
		if count.Threshold > 0 && count.Count >= count.Threshold {
			text += ", which reaches its migration-threshold: it may not run there until it is cleaned up"
		}
		f.add(about(count.Resource, count.Node), "%s", text)
	}
	for _, ban := range r.Bans {
		what := "running"
		if ban.Promotion {
			what = "being promoted"
		}
		f.add(about(ban.Resource, ban.Node), "The constraint %s keeps %s from %s on %s", ban.ID, ban.Resource, what, ban.Node)
	}
	return f.list
}

// Whereabouts tells where a resource runs, or what runs on a node. It is empty if
// the report shows neither by that name.
func (r *Report) Whereabouts(name string) (sentences []string) {
	for resource, top := range r.All() {
		id := cmp.Or(value.BaseName(resource.ID), top.ID)
		if resource.Active() && !resource.Failed && (id == name || top.ID == name || slices.Contains(resource.Nodes, name)) {
			sentences = append(sentences, id+" is "+strings.ToLower(string(resource.Role))+on(resource.Nodes))
		}
	}
	return prose.Distinct(sentences)
}

type findings struct {
	list []Finding
	said map[string]bool
}

func (f *findings) add(subjects []string, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if f.said[text] {
		return
	}
	if f.said == nil {
		f.said = map[string]bool{}
	}
	f.said[text] = true
	f.list = append(f.list, Finding{Subjects: subjects, Text: text})
}

func (f *findings) ofCluster(r *Report) {
	switch r.Quorum {
	case WithoutQuorum:
		f.add(nil, "The cluster has no quorum, so unless no-quorum-policy says otherwise it runs and fences nothing")
	case NoDC:
		f.add(nil, "The cluster has no DC, so it decides nothing")
	}
	if r.NoFenceDevice {
		f.add(nil, "Fencing is on and there is no fence device, so no resource may start")
	}
	for _, option := range r.Options {
		if value.IsTrue(option.Value) && option.Name == "maintenance-mode" {
			f.add(nil, "maintenance-mode is on, so nothing is started, stopped or recovered")
		} else if value.IsTrue(option.Value) && option.Name == "stop-all-resources" {
			f.add(nil, "stop-all-resources is on")
		}
	}
	for _, fencing := range r.Fencings {
		if fencing.Pending {
			f.add(nil, "The fencing of %s is under way", fencing.Node)
		} else {
			f.add(nil, "An attempt to fence %s has failed", fencing.Node)
		}
	}
	for _, ticket := range r.Tickets {
		if !ticket.Granted {
			f.add(nil, "The ticket %s is revoked", ticket.ID)
		}
	}
}

func (f *findings) ofNode(n Node) {
	var state string
	switch {
	case n.Unclean:
		state = "is unclean: what ran there is not recovered until it has been fenced"
	case n.Pending:
		state = "is still joining the cluster"
	case !n.Online:
		state = "is offline"
	case n.StandbyOnFail:
		state = "is in standby because of a failure, so it may run nothing"
	case n.Standby:
		state = "is in standby, so it may run nothing"
	case n.Maintenance:
		state = "is in maintenance, so its resources are left alone"
	case n.Health != "":
		state = "has " + n.Health + " health"
	default:
		return
	}
	// The state of a node bears on every resource.
	f.add(nil, "The node %s %s", n.Name, state)
}

func (f *findings) ofResource(r, top *Resource) {
	id := cmp.Or(value.BaseName(r.ID), top.ID)
	subjects := append([]string{id, top.ID}, r.Nodes...)
	isPromoted := func(member *Resource) bool {
		return !member.walk(func(inner *Resource) bool { return inner.Role != model.Promoted })
	}
	if r.Promotable && !slices.ContainsFunc(r.Members, isPromoted) {
		f.add(append(subjects, r.Child), "%s is promoted nowhere", id)
	}
	var reasons []string
	for _, flag := range []struct {
		isSet bool
		words string
	}{
		{r.TargetRole == model.Stopped, "is disabled (target-role=Stopped)"},
		{r.Blocked, "is blocked"},
		{r.Unmanaged, "is unmanaged"},
		{r.Maintenance, "is in maintenance"},
		{r.Orphaned, "is no longer configured"},
		{r.Probe != model.ExitOK, "could not be probed (" + codeName(r.Probe) + ")"},
	} {
		if flag.isSet {
			reasons = append(reasons, flag.words)
		}
	}
	state := "is " + strings.ToLower(string(r.Role))
	switch {
	case r.Role == "":
		return
	case r.Failed:
		state = "has failed"
	case r.Pending != "" && r.Pending != model.Monitor:
		state = "is waiting for its " + string(r.Pending)
	case r.Active() && len(reasons) == 0 && len(r.Nodes) < 2:
		return
	}
	text := id + " " + state + on(r.Nodes)
	if len(reasons) > 0 {
		text += ": it " + prose.And(reasons)
	}
	f.add(subjects, "%s", text)
}

func on(nodes []string) string {
	if len(nodes) == 0 {
		return ""
	}
	return " on " + prose.And(nodes)
}

func (f Failure) words() string {
	operation, outcome := string(f.Operation), codeName(f.Code)
	if f.IsProbe() {
		operation = "probe"
	}
	if f.Status == model.ExecTimedOut {
		outcome = "timed out"
	}
	text := fmt.Sprintf("The %s of %s failed on %s (%s)", operation, f.Resource, f.Node, outcome)
	if f.Reason != "" {
		text += ": " + strings.TrimSuffix(f.Reason, ".")
	}
	return text
}
