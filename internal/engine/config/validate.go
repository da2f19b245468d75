package config

import (
	"errors"
	"fmt"
	"iter"

	"github.com/pacesim/pacesim/model"
)

// The limits on a cluster, all far above real use. They keep a mistyped number
// from exhausting memory, and nesting from overflowing the stack.
const (
	MaxNodes     = 5_000
	MaxInstances = 5_000   // of one clone or bundle
	MaxResources = 200_000 // with every instance counted
	MaxScores    = 100_000_000
	MaxRuleDepth = 200
	MaxSettings  = 10_000 // of one kind, in one element
)

// ErrTooLarge is wrapped by the error for a cluster beyond a limit.
var ErrTooLarge = errors.New("the cluster is too large")

func tooLarge(what string, limit int) error {
	return fmt.Errorf("%w: %s (the limit is %d)", ErrTooLarge, what, limit)
}

func checkSize(t *Tree) error {
	switch nodes, resources := len(t.Nodes), len(t.All); {
	case nodes > MaxNodes:
		return tooLarge(fmt.Sprintf("it has %d nodes", nodes), MaxNodes)
	case resources > MaxResources:
		return tooLarge("it has too many resources and instances", MaxResources)
	case nodes*resources > MaxScores:
		return tooLarge(fmt.Sprintf("%d resources on %d nodes need too many scores", resources, nodes), MaxScores)
	}
	return nil
}

// header is what all kinds of resource have.
type header struct {
	id, description string
	params, meta    model.Sets
}

func headerOf(resource model.Resource) header {
	switch r := resource.(type) {
	case *model.Primitive:
		return header{r.ID, r.Description, r.Params, r.Meta}
	case *model.Group:
		return header{r.ID, r.Description, r.Params, r.Meta}
	case *model.Clone:
		return header{r.ID, r.Description, r.Params, r.Meta}
	case *model.Bundle:
		return header{r.ID, r.Description, r.Params, r.Meta}
	}
	return header{}
}

// configured yields every template and resource, at any depth.
func configured(cluster *model.Cluster) iter.Seq[model.Resource] {
	return func(yield func(model.Resource) bool) {
		for i := range cluster.Templates {
			if !yield(&cluster.Templates[i]) {
				return
			}
		}
		for r := range cluster.AllResources() {
			if !yield(r) {
				return
			}
		}
	}
}

// validator finds what is nameless or beyond a limit, in a cluster that has passed its own check.
type validator struct{ err error }

func (v *validator) fail(err error) {
	if v.err == nil {
		v.err = err
	}
}

func validate(cluster *model.Cluster) error {
	if len(cluster.Nodes) > MaxNodes {
		return tooLarge(fmt.Sprintf("it has %d nodes", len(cluster.Nodes)), MaxNodes)
	}
	if err := cluster.Check(); err != nil {
		return err
	}

	var v validator
	v.sets("the cluster", cluster.Options, cluster.ResourceDefaults, cluster.OperationDefaults)
	for i, n := range cluster.Nodes {
		if n.Name == "" && n.ID == "" {
			v.fail(fmt.Errorf("node %d has no name", i+1))
		}
		v.sets(n.Name, n.Attributes, n.Utilization)
	}
	for _, n := range cluster.Status.Nodes {
		v.sets(n.Name, n.Attributes, n.Utilization)
	}
	for resource := range configured(cluster) {
		v.resource(resource)
	}
	for _, constraint := range cluster.Constraints {
		if location, ok := constraint.(*model.Location); ok {
			v.rule(location.ID, location.Rule, 1)
		}
	}
	return v.err
}

func (v *validator) resource(resource model.Resource) {
	h := headerOf(resource)
	if h.id == "" {
		v.fail(errors.New("a resource has no ID"))
	}
	v.sets(h.id, h.params, h.meta)
	if p, ok := resource.(*model.Primitive); ok {
		v.sets(h.id, p.Utilization)
		if len(p.Operations) > MaxSettings {
			v.fail(tooLarge(h.id+" has too many operations", MaxSettings))
		}
		for i := range p.Operations {
			v.sets(h.id, p.Operations[i].Params, p.Operations[i].Meta)
		}
	}
}

func (v *validator) sets(owner string, kinds ...model.Sets) {
	for _, sets := range kinds {
		pairs := 0
		for i := range sets {
			pairs += len(sets[i].Attrs)
			v.rule(owner, sets[i].Rule, 1)
		}
		if pairs > MaxSettings {
			v.fail(tooLarge(owner+" has too many settings", MaxSettings))
		}
	}
}

func (v *validator) rule(owner string, rule *model.Rule, depth int) {
	if rule == nil || v.err != nil {
		return
	}
	if depth > MaxRuleDepth {
		v.fail(tooLarge("the rules of "+owner+" are nested too deeply", MaxRuleDepth))
		return
	}
	for _, condition := range rule.Conditions {
		if nested, ok := condition.(*model.Rule); ok {
			v.rule(owner, nested, depth+1)
		}
	}
}
