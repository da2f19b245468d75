package crmsh

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

func mustParse(t *testing.T, text string) *model.Cluster {
	t.Helper()
	cluster, err := Parse("test.crm", text)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return cluster
}

// difference compares configurations, leaving out what describes the file.
func difference(want, got *model.Cluster, options ...cmp.Option) string {
	return cmp.Diff(want, got, append(options,
		cmpopts.EquateEmpty(),
		cmpopts.IgnoreFields(model.Cluster{}, "Source", "Status", "FeatureSet", "Revision"))...)
}

// meaningOnly leaves out generated ids, and spellings of what is the default.
func meaningOnly() cmp.Options {
	options := cmp.Options{
		cmpopts.IgnoreFields(model.Primitive{}, "OperationsID"),
		cmpopts.AcyclicTransformer("set", func(s model.AttrSet) model.AttrSet {
			if s.Rule != nil {
				rule := *s.Rule
				rule.Score, s.Rule = 0, &rule
			}
			return s
		}),
		cmpopts.AcyclicTransformer("op", func(r model.Rule) model.Rule {
			if r.Op == model.And || len(r.Conditions) == 1 {
				r.Op = ""
			}
			return r
		}),
		cmpopts.AcyclicTransformer("resources", func(s model.ResourceSet) model.ResourceSet {
			s.Sequential = model.Bool(fmt.Sprint(s.Sequential.Or(true)))
			s.RequireAll = model.Bool(fmt.Sprint(s.RequireAll.Or(true)))
			return s
		}),
		cmp.Comparer(func(a, b model.ValueSource) bool {
			return strings.TrimPrefix(string(a), "literal") == strings.TrimPrefix(string(b), "literal")
		}),
	}
	return append(options, cmp.FilterPath(func(path cmp.Path) bool {
		if field, ok := path.Last().(cmp.StructField); !ok || field.Name() != "ID" {
			return false
		}
		return pasted.IsOneOf(path.Index(-2).Type().Name(),
			"AttrSet Attr Operation Rule Expression DateExpression DateSpec Duration ResourceSet FencingLevel Port Mount")
	}, cmp.Ignore()))
}

// outline lists the resources in order, each container with its members.
func outline(resources ...model.Resource) string {
	var parts []string
	for _, resource := range resources {
		var members []model.Resource
		switch r := resource.(type) {
		case *model.Group:
			for i := range r.Members {
				members = append(members, &r.Members[i])
			}
		case *model.Clone:
			members = append(members, r.Of)
		case *model.Bundle:
			if r.Primitive != nil {
				members = append(members, r.Primitive)
			}
		}
		parts = append(parts, strings.TrimSuffix(resource.ResourceID()+"("+outline(members...)+")", "()"))
	}
	return strings.Join(parts, " ")
}

func warningsOf(c *model.Cluster) string { return fmt.Sprint(c.Source.Warnings()) }
