package model

import (
	"errors"
	"fmt"
	"reflect"
)

// Check finds what no file can hold, but a program can build: a nil cluster, resource,
// constraint or condition, and a clone or a rule that contains itself. Every function
// that takes a cluster refuses these. What is merely wrong is left to package lint.
func (c *Cluster) Check() error {
	if c == nil {
		return errors.New("the cluster is nil")
	}
	err := checkSets("the cluster", c.Options, c.ResourceDefaults, c.OperationDefaults)
	for _, n := range c.Nodes {
		err = errors.Join(err, checkSets(n.Name, n.Attributes, n.Utilization))
	}
	if c.Status != nil {
		for _, n := range c.Status.Nodes {
			err = errors.Join(err, checkSets(n.Name, n.Attributes, n.Utilization))
		}
	}
	for i := range c.Templates {
		err = errors.Join(err, checkResource(&c.Templates[i]))
	}
	for i, resource := range c.Resources {
		if isNil(resource) {
			return fmt.Errorf("resource %d is nil", i+1)
		}
	}
	for resource := range c.AllResources() {
		err = errors.Join(err, checkResource(resource))
	}
	for i, constraint := range c.Constraints {
		if isNil(constraint) {
			return fmt.Errorf("constraint %d is nil", i+1)
		}
		if location, ok := constraint.(*Location); ok {
			err = errors.Join(err, checkRule(location.ID, location.Rule, 1))
		}
	}
	return err
}

// isNil also sees a nil pointer inside an interface.
func isNil[Interface any](value Interface) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

func checkResource(resource Resource) error {
	switch r := resource.(type) {
	case *Primitive:
		err := checkSets(r.ID, r.Params, r.Meta, r.Utilization)
		for i := range r.Operations {
			err = errors.Join(err, checkSets(r.ID, r.Operations[i].Params, r.Operations[i].Meta))
		}
		return err
	case *Group:
		return checkSets(r.ID, r.Params, r.Meta)
	case *Clone:
		if !isCloneable(r.Of) {
			return fmt.Errorf("clone %s must be of a primitive or a group", r.ID)
		}
		return checkSets(r.ID, r.Params, r.Meta)
	case *Bundle:
		return checkSets(r.ID, r.Params, r.Meta)
	}
	return nil
}

func isCloneable(resource Resource) bool {
	switch resource.(type) {
	case *Primitive, *Group:
		return !isNil(resource)
	}
	return false
}

func checkSets(owner string, kinds ...Sets) error {
	for _, sets := range kinds {
		for i := range sets {
			if err := checkRule(owner, sets[i].Rule, 1); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkRule(owner string, rule *Rule, depth int) error {
	if rule == nil {
		return nil
	}
	if depth > maxJSONDepth {
		return fmt.Errorf("the rules of %s are %w", owner, tooDeep())
	}
	for _, condition := range rule.Conditions {
		if isNil(condition) {
			return fmt.Errorf("a rule of %s has a nil condition", owner)
		}
		if nested, ok := condition.(*Rule); ok {
			if err := checkRule(owner, nested, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}
