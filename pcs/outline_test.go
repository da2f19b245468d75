package pcs_test

import (
	"fmt"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// outline writes a cluster in brief, an element a line, for tests to compare.
func outline(c *model.Cluster) []string {
	var lines []string
	add := func(words ...string) { lines = append(lines, join(words...)) }
	for _, n := range c.Nodes {
		add("node", n.ID, n.Name, sets("attributes", n.Attributes), sets("utilization", n.Utilization))
	}
	add(sets("property", c.Options))
	add(sets("rsc_defaults", c.ResourceDefaults))
	add(sets("op_defaults", c.OperationDefaults))
	for _, r := range c.Resources {
		add(resource(r))
	}
	for _, k := range c.Constraints {
		switch k := k.(type) {
		case *model.Location:
			add(k.ID+":", k.Resource+k.Pattern, string(k.Role), k.Node, score(k.Score), condition(k.Rule), string(k.Discovery))
		case *model.Colocation:
			add(k.ID+":", string(k.Role), k.Resource, string(k.WithRole), k.With, resourceSets(k.Sets), k.Score.String(), k.NodeAttribute)
		case *model.Order:
			add(k.ID+":", string(k.FirstAction), k.First, string(k.ThenAction), k.Then, resourceSets(k.Sets), string(k.Kind), string(k.Symmetrical))
		case *model.TicketDependency:
			add(k.ID+":", k.Ticket, string(k.Role), k.Resource, resourceSets(k.Sets), string(k.LossPolicy))
		}
	}
	for _, tag := range c.Tags {
		add("tag", tag.ID, join(tag.Members...))
	}
	for _, l := range c.FencingLevels {
		add(l.ID+":", fmt.Sprint(l.Index), l.Target, l.TargetPattern, l.TargetAttribute, l.TargetValue, join(l.Devices...))
	}
	return strings.FieldsFunc(strings.Join(lines, "\n"), func(r rune) bool { return r == '\n' })
}

func join(words ...string) string { return strings.Join(strings.Fields(strings.Join(words, " ")), " ") }

func score(s model.Score) string {
	if s == 0 {
		return ""
	}
	return s.String()
}

func sets(label string, all model.Sets) string {
	var words []string
	for _, set := range all {
		if len(set.Attrs) == 0 {
			continue // pcs leaves these behind, to no effect
		}
		words = append(words, label, score(set.Score), condition(set.Rule))
		for _, a := range set.Attrs {
			words = append(words, a.Name+"="+a.Value)
		}
	}
	return join(words...)
}

// resource leaves out the agent ocf:heartbeat:Dummy and the default monitor.
func resource(r model.Resource) string {
	switch r := r.(type) {
	case *model.Group:
		members := make([]string, len(r.Members))
		for i := range r.Members {
			members[i] = resource(&r.Members[i])
		}
		return join(r.ID+"["+strings.Join(members, ", ")+"]", sets("meta", r.Meta))
	case *model.Clone:
		return join(r.ID+"("+resource(r.Of)+")", sets("meta", r.Meta))
	case *model.Bundle:
		inner := ""
		if r.Primitive != nil {
			inner = resource(r.Primitive)
		}
		return join(r.ID+"{"+inner+"}", sets("meta", r.Meta))
	case *model.Primitive:
		words := []string{r.ID, strings.TrimPrefix(r.Agent.String(), "ocf:heartbeat:Dummy"),
			sets("params", r.Params), sets("meta", r.Meta), sets("utilization", r.Utilization)}
		for _, op := range r.Operations {
			words = append(words, strings.TrimPrefix(op.ID, r.ID+"-monitor-interval-60s"), op.Timeout, string(op.Role), string(op.Enabled), sets("params", op.Params))
		}
		return join(words...)
	}
	return ""
}

func resourceSets(all []model.ResourceSet) string {
	var words []string
	for _, s := range all {
		words = append(words, "("+join(join(s.Resources...), string(s.Sequential), string(s.Action), string(s.Role))+")")
	}
	return join(words...)
}

func condition(c model.Condition) string {
	switch c := c.(type) {
	case *model.Rule:
		if c == nil {
			return ""
		}
		parts := make([]string, len(c.Conditions))
		for i, inner := range c.Conditions {
			parts[i] = condition(inner)
		}
		return join(string(c.Role), score(c.Score), c.ScoreAttribute, "("+strings.Join(parts, " "+string(c.Op)+" ")+")")
	case *model.Expression:
		return join(c.Attribute, string(c.Op), string(c.Type), c.Value)
	case *model.DateExpression:
		text := join(string(c.Op), c.Start, c.End)
		if c.Spec != nil {
			text += " hours=" + c.Spec.Hours
		}
		if c.Duration != nil {
			text += " weeks=" + c.Duration.Weeks
		}
		return text
	case *model.ResourceExpression:
		return c.Agent.String()
	case *model.OperationExpression:
		return join(string(c.Name), c.Interval)
	}
	return ""
}
