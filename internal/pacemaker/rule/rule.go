// Package rule evaluates rules, and the name/value sets that they guard.
package rule

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Findings are the by-products of evaluating rules.
type Findings struct {
	// RecheckBy is the earliest future time at which an answer changes, or zero.
	RecheckBy int64
	Warnings  []model.Warning
}

// Recheck offers a time, in seconds since 1970, at which an answer changes.
func (f *Findings) Recheck(at int64, now time.Time) {
	if at > now.Unix() && (f.RecheckBy == 0 || at < f.RecheckBy) {
		f.RecheckBy = at
	}
}

// Warn records a problem with an element.
func (f *Findings) Warn(kind model.WarningKind, element, format string, args ...any) {
	w := model.Warning{Kind: kind, Element: element, Message: fmt.Sprintf(format, args...)}
	// A rule is evaluated once for each node, and would repeat itself.
	if n := len(f.Warnings); n == 0 || f.Warnings[n-1] != w {
		f.Warnings = append(f.Warnings, w)
	}
}

// Absorb adds other findings to f.
func (f *Findings) Absorb(other *Findings, now time.Time) {
	f.Recheck(other.RecheckBy, now)
	f.Warnings = append(f.Warnings, other.Warnings...)
}

// Context is what a rule can see. Whatever is missing is undefined, which is
// not an error.
type Context struct {
	Now      time.Time
	Findings *Findings

	Attributes sched.Settings
	Agent      model.Agent
	Operation  model.Action
	Interval   model.Millis

	// These are known only to the rules of locations.
	Params, Meta sched.Settings
	Submatches   []string
}

// Passes evaluates a rule. It stops at the first condition that decides, which
// shows in the recheck time.
func (c *Context) Passes(rule *model.Rule) bool {
	if rule.Op != "" && rule.Op != model.And && rule.Op != model.Or {
		return c.invalid(rule.ID, "boolean-op", string(rule.Op))
	}
	decisive := rule.Op == model.Or
	for _, condition := range rule.Conditions {
		if c.holds(condition) == decisive {
			return decisive
		}
	}
	return !decisive || len(rule.Conditions) == 0
}

func (c *Context) invalid(id, what, text string) bool {
	c.Findings.Warn(model.InvalidValue, id, "%q is not a valid %s, so the condition never holds", text, what)
	return false
}

func (c *Context) holds(condition model.Condition) bool {
	switch e := condition.(type) {
	case *model.Rule:
		return c.Passes(e)
	case *model.Expression:
		return c.attributeHolds(e)
	case *model.DateExpression:
		return c.dateHolds(e)
	case *model.ResourceExpression:
		want, have := e.Agent, c.Agent
		return cmp.Or(want.Class, have.Class) == have.Class &&
			cmp.Or(want.Provider, have.Provider) == have.Provider &&
			cmp.Or(want.Type, have.Type) == have.Type
	case *model.OperationExpression:
		interval, ok := value.Interval(e.Interval)
		if !ok {
			return c.invalid(e.ID, "interval", e.Interval)
		}
		return e.Name == c.Operation && (e.Interval == "" || interval == c.Interval)
	}
	return false
}

// Substitute replaces %0 to %9 in an attribute's name by the submatches of a
// location's pattern.
func (c *Context) Substitute(name string) string {
	if c.Submatches == nil || !strings.Contains(name, "%") {
		return name
	}
	var out strings.Builder
	for i := 0; i < len(name); i++ {
		if name[i] != '%' || i+1 == len(name) || name[i+1] < '0' || name[i+1] > '9' {
			out.WriteByte(name[i])
			continue
		}
		i++
		if group := int(name[i] - '0'); group < len(c.Submatches) {
			out.WriteString(c.Submatches[group])
		}
	}
	return out.String()
}

func (c *Context) attributeHolds(e *model.Expression) bool {
	actual, defined := c.Attributes.Lookup(c.Substitute(e.Attribute))
	if e.Op == model.Defined || e.Op == model.NotDefined {
		if e.Value != "" {
			return c.invalid(e.ID, "value for "+string(e.Op), e.Value)
		}
		return e.Attribute != "" && defined == (e.Op == model.Defined)
	}

	reference, known := e.Value, true
	switch e.Source {
	case "", model.FromLiteral:
	case model.FromParam:
		reference, known = c.Params.Lookup(e.Value)
	case model.FromMeta:
		reference, known = c.Meta.Lookup(e.Value)
	default:
		return c.invalid(e.ID, "value-source", string(e.Source))
	}
	if !defined || !known {
		return e.Op == model.Eq && defined == known || e.Op == model.Ne && defined != known
	}

	order, ok := compare(actual, reference, e)
	if !ok {
		return c.invalid(e.ID, "type", string(e.Type))
	}
	switch e.Op {
	case model.Eq:
		return order == 0
	case model.Ne:
		return order != 0
	case model.Lt:
		return order < 0
	case model.Lte:
		return order <= 0
	case model.Gt:
		return order > 0
	case model.Gte:
		return order >= 0
	}
	return c.invalid(e.ID, "operation", string(e.Op))
}

// compare orders two values as the expression's type says. Numbers that cannot
// be read are compared as text.
func compare(a, b string, e *model.Expression) (order int, ok bool) {
	kind := e.Type
	switch {
	case kind != "":
	case e.Op == model.Eq || e.Op == model.Ne:
		kind = model.AsString
	case strings.Contains(a, ".") || strings.Contains(b, "."):
		kind = model.AsNumber
	default:
		kind = model.AsInteger
	}
	switch kind {
	case model.AsVersion:
		return value.CompareVersions(a, b), true
	case model.AsInteger:
		x, okA := value.Int(a)
		if y, okB := value.Int(b); okA && okB {
			return cmp.Compare(x, y), true
		}
	case model.AsNumber:
		x, okA := value.Number(a)
		if y, okB := value.Number(b); okA && okB {
			if x < y || x > y {
				return cmp.Compare(x, y), true
			}
			return 0, true // NaN equals everything
		}
	case model.AsString:
	default:
		return 0, false
	}
	return strings.Compare(strings.ToLower(a), strings.ToLower(b)), true
}

// Any reports whether a rule, at any depth, has a condition that passes a test.
func Any(rule *model.Rule, test func(model.Condition) bool) bool {
	if rule == nil {
		return false
	}
	for _, condition := range rule.Conditions {
		if nested, ok := condition.(*model.Rule); test(condition) || ok && Any(nested, test) {
			return true
		}
	}
	return false
}
