package agentspec

import (
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// Gap is what pcs takes from an agent's metadata as it creates a primitive, and a
// reader of its commands therefore leaves out.
type Gap struct {
	// Operations is set if pcs adds the advised operations other than monitors.
	Operations bool
	// StandIn, if no monitor was given, is the ID of the one that the reader put in
	// the place of those that the agent advises.
	StandIn string
	// Unfencing is set if pcs adds provides=unfencing, should the agent need it.
	Unfencing bool
}

// GapIn returns what the reader of a cluster left out of one primitive.
func GapIn(cluster *model.Cluster, primitive string) Gap {
	source := cluster.Source
	for source != nil {
		if s, ok := source.(interface{ Gap(primitive string) Gap }); ok {
			return s.Gap(primitive)
		}
		outer, ok := source.(interface{ Unwrap() model.Source })
		if !ok {
			break
		}
		source = outer.Unwrap()
	}
	return Gap{}
}

// HasGaps reports whether the reader of a cluster left anything out.
func HasGaps(cluster *model.Cluster) bool {
	for resource := range cluster.AllResources() {
		if GapIn(cluster, resource.ResourceID()) != (Gap{}) {
			return true
		}
	}
	return false
}

// Complete returns the cluster that pcs would have made, as far as its agents are
// known. It changes nothing in the one given, which must have no nil resource.
func Complete(cluster *model.Cluster) *model.Cluster {
	complete := *cluster
	complete.Resources = slices.Clone(cluster.Resources)
	for i, r := range complete.Resources {
		complete.Resources[i] = completeResource(cluster, r)
	}
	return &complete
}

func completeResource(cluster *model.Cluster, resource model.Resource) model.Resource {
	switch r := resource.(type) {
	case *model.Primitive:
		return new(completePrimitive(cluster, *r))
	case *model.Group:
		group := *r
		group.Members = slices.Clone(r.Members)
		for i, member := range group.Members {
			group.Members[i] = completePrimitive(cluster, member)
		}
		return &group
	case *model.Clone:
		clone := *r
		clone.Of = completeResource(cluster, r.Of)
		return &clone
	case *model.Bundle:
		bundle := *r
		if r.Primitive != nil {
			bundle.Primitive = new(completePrimitive(cluster, *r.Primitive))
		}
		return &bundle
	}
	return resource
}

func completePrimitive(cluster *model.Cluster, p model.Primitive) model.Primitive {
	gap := GapIn(cluster, p.ID)
	if gap == (Gap{}) {
		return p
	}
	spec := Of(p.Agent)
	p.Operations = slices.Clone(p.Operations)
	if gap.Operations {
		p.Operations = append(p.Operations, spec.missingActions(&p)...)
	}
	if gap.StandIn != "" && len(spec.Monitors) > 0 {
		// An advised monitor can have the stand-in's ID, but has a timeout.
		p.Operations = slices.DeleteFunc(p.Operations, func(op model.Operation) bool { return op.ID == gap.StandIn && op.Timeout == "" })
		for _, monitor := range spec.Monitors {
			addMonitor(&p, monitor)
		}
	}
	if gap.Unfencing && spec.Unfences {
		// Coming first, this set yields to one that the command gave.
		p.Meta = slices.Concat(model.Set(model.Pair("provides", "unfencing")), p.Meta)
	}
	return p
}

// missingActions returns the advised operations, other than monitors, whose names
// a primitive does not have.
func (s *Spec) missingActions(p *model.Primitive) (missing []model.Operation) {
	for _, advice := range s.Timeouts.list() {
		given := slices.ContainsFunc(p.Operations, func(op model.Operation) bool { return op.Name == advice.action })
		if advice.seconds > 0 && !given {
			missing = append(missing, advised(p, advice.action, 0, advice.seconds))
		}
	}
	return missing
}

// addMonitor leaves alone a role to which a later command has given a monitor. As
// pcs does, it moves an interval that is taken up by a second.
func addMonitor(p *model.Primitive, monitor Monitor) {
	var taken []model.Millis
	for _, op := range p.Operations {
		if op.Name != model.Monitor {
			continue
		}
		if op.Role.Canonical() == monitor.Role.Canonical() {
			return
		}
		interval, _ := value.Interval(op.Interval)
		taken = append(taken, interval)
	}
	for slices.Contains(taken, millis(monitor.Interval)) {
		monitor.Interval++
	}
	op := advised(p, model.Monitor, monitor.Interval, monitor.Timeout)
	op.Role = monitor.Role
	p.Operations = append(p.Operations, op)
}

func advised(p *model.Primitive, action model.Action, interval, timeout int) model.Operation {
	every := strconv.Itoa(interval) + "s"
	return model.Operation{ID: p.ID + "-" + string(action) + "-interval-" + every, Name: action, Interval: every, Timeout: strconv.Itoa(timeout) + "s"}
}
