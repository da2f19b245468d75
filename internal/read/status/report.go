// Package status reads what crm_mon prints, alone or through "pcs status" and
// "crm status": the text of any release from 1.0 to 3.0, and the XML. It also reads
// the tables of SAPHanaSR-showAttr, and DRBD's status.
//
// A [Report] holds what was shown and nothing more. Package rebuild makes a
// cluster's status of it.
package status

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/model"
)

// Report is what a status shows. Its times are as the node's clock showed them,
// read as UTC, and zero if they are not shown.
type Report struct {
	// Line is where the report begins.
	Line int
	// Predicted marks the status that crm_simulate expects after a transition.
	Predicted bool
	// ByNode says that resources are listed under their nodes, and not in their own order.
	ByNode bool
	// Cut says that the text admits to leaving lines out.
	Cut bool
	// RanBefore says that an earlier status shows something running.
	RanBefore bool

	DC      string
	Quorum  Quorum
	Updated time.Time
	// Zone is the clock's offset from UTC, if any time gives it.
	Zone *time.Duration
	// NodeCount and Instances are how many nodes and resource instances are configured, or zero.
	NodeCount, Instances int
	// Options are the cluster options that the report gives away.
	Options []model.Attr
	// NoFenceDevice is the warning that fencing is on and has no device.
	NoFenceDevice bool

	Nodes      []Node
	Resources  []*Resource
	Failures   []Failure
	Counts     []FailCount
	Attributes []Attribute
	Tickets    []model.TicketState
	Bans       []Ban
	Fencings   []Fencing
	// Mirrors come from DRBD's own output, beside the report.
	Mirrors []Mirror

	// Shows lists the optional sections that are there, even if they are empty.
	Shows Section
}

// Section is a set of the parts that a status shows only when asked to.
type Section uint8

// The optional sections.
const (
	// Inactive is the resources that run nowhere.
	Inactive Section = 1 << iota
	Attributes
	FailCounts
	Tickets
	// FromPcs is the frame that "pcs status" adds.
	FromPcs
)

// Has reports whether the report shows a section.
func (r *Report) Has(section Section) bool { return r.Shows&section != 0 }

// Quorum is what a report says of quorum.
type Quorum uint8

// What a report can say of quorum.
const (
	QuorumNotShown Quorum = iota
	WithQuorum
	WithoutQuorum
	// NoDC means that no node has been elected, so that nothing is decided.
	NoDC
)

// Node is a node as it is shown.
type Node struct {
	Line     int
	Name, ID string
	// Remote marks a remote, guest or bundle node, and Guest the last two.
	Remote, Guest bool
	// Host is the node that a guest runs on, if that is shown.
	Host string

	Online, Unclean, Pending bool
	Standby, StandbyOnFail   bool
	Maintenance, Shutdown    bool
	// Health is "red" or "yellow", if it is not green.
	Health string
}

// Kind is the kind of a [Resource].
type Kind uint8

// The kinds of resource.
const (
	Primitive Kind = iota
	Group
	Clone
	Bundle
	// Instance is one name in a clone's list of nodes. It stands for the cloned
	// primitive, or for every member of the cloned group.
	Instance
)

// Resource is a resource as it is shown. An anonymous clone has a member for each
// instance, all with the same ID.
type Resource struct {
	Line  int
	Kind  Kind
	ID    string
	Agent model.Agent

	// Role is empty for a group, clone or bundle.
	Role  model.Role
	Nodes []string
	// Pending is the operation that is under way.
	Pending model.Action
	// Probe is the code of a probe that could not run, which is no listed failure.
	Probe model.ExitCode

	Failed, FailureIgnored, Blocked, Orphaned bool
	// Unclean and Locked are said of the resource's node.
	Unclean, Locked        bool
	Unmanaged, Maintenance bool
	// TargetRole is shown only if it holds the resource back.
	TargetRole model.Role

	Members []*Resource
	// Guessed says that indentation was lost, so that the members of a group may
	// include resources that only follow it.
	Guessed bool
	// Child is the ID of what a clone clones, or a bundle's image.
	Child              string
	Promotable, Unique bool
}

// Active reports whether a primitive or an instance may be running.
func (r *Resource) Active() bool { return r.Role != "" && r.Role != model.Stopped }

// All yields every resource with the top-level one that holds it, each before its
// members.
func (r *Report) All() iter.Seq2[*Resource, *Resource] {
	return func(yield func(resource, top *Resource) bool) {
		for _, top := range r.Resources {
			if !top.walk(func(resource *Resource) bool { return yield(resource, top) }) {
				return
			}
		}
	}
}

func (r *Resource) walk(yield func(*Resource) bool) bool {
	return yield(r) && !slices.ContainsFunc(r.Members, func(member *Resource) bool { return !member.walk(yield) })
}

// ShowsRunning reports whether anything is shown to run on a node.
func (r *Report) ShowsRunning() bool {
	for resource := range r.All() {
		if resource.Active() && len(resource.Nodes) > 0 {
			return true
		}
	}
	return false
}

// HasRun reports whether the cluster has been seen to start anything.
func (r *Report) HasRun() bool {
	return r.RanBefore || r.ShowsRunning() || slices.ContainsFunc(r.Failures, func(f Failure) bool { return !f.IsProbe() })
}

// ShowsStopped reports whether what runs nowhere is shown too.
func (r *Report) ShowsStopped() bool {
	return r.Has(Inactive) || slices.ContainsFunc(r.Resources, func(top *Resource) bool { return top.Role == model.Stopped })
}

// NamedNodes returns the nodes that are listed, and then a node with just a name and
// a line for each other on which something is shown.
func (r *Report) NamedNodes() []Node {
	nodes, seen := slices.Clone(r.Nodes), map[string]bool{"": true}
	for _, node := range nodes {
		seen[strings.ToLower(node.Name)] = true
	}
	note := func(name string, line int, remote bool) {
		if !seen[strings.ToLower(name)] {
			seen[strings.ToLower(name)] = true
			nodes = append(nodes, Node{Name: name, Line: line, Remote: remote})
		}
	}
	for resource := range r.All() {
		if resource.Agent == model.OCF("pacemaker", "remote") && resource.Active() {
			note(resource.ID, resource.Line, true)
		}
	}
	note(r.DC, r.Line, false)
	for resource := range r.All() {
		for _, name := range resource.Nodes {
			// What follows "Stopped" is more often a remark than a node.
			if resource.Active() || resource.Locked {
				note(name, resource.Line, false)
			}
		}
	}
	// Failures outlast the node that they were on, so a list of nodes knows better.
	for _, failure := range r.Failures {
		if len(r.Nodes) == 0 {
			note(failure.Node, failure.Line, false)
		}
	}
	return nodes
}

// Failure is a failed operation.
type Failure struct {
	Line           int
	Resource, Node string
	Operation      model.Action
	Interval       model.Millis
	Code           model.ExitCode
	Status         model.ExecStatus
	Reason         string
	Time           time.Time
}

// IsProbe reports whether the operation only asked if the resource was running.
func (f Failure) IsProbe() bool { return f.Operation == model.Monitor && f.Interval == 0 }

// FailCount is how often a resource has failed on a node.
type FailCount struct {
	Resource, Node   string
	Count, Threshold model.Score
	Last             time.Time
}

// Attribute is a node attribute, whether permanent or transient.
type Attribute struct{ Node, Name, Value string }

// Ban is a location constraint that keeps a resource off a node.
type Ban struct {
	ID, Resource, Node string
	// Promotion says that only promotion is ruled out.
	Promotion bool
}

// Fencing is an attempt to fence a node that failed or is still under way.
type Fencing struct {
	Node    string
	Pending bool
}

// InUTC returns the true time for one that the report shows.
func (r *Report) InUTC(shown time.Time) time.Time {
	if r.Zone == nil {
		return shown
	}
	return shown.Add(-*r.Zone)
}
