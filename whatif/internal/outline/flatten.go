package outline

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
)

type settings []Setting

// flatten lists the fields of a part of the model under their names in JSON. It
// uses reflection so that a field that is added to the model cannot be forgotten.
func flatten[T any](element T) settings {
	var s settings
	s.value("", reflect.ValueOf(element))
	return s
}

func join(prefix, name string) string {
	if prefix == "" {
		return name
	}
	return prefix + "." + name
}

func (s *settings) add(name, value string) {
	// A container's command line is where its passwords go.
	commandLine := name == "container.options" || name == "container.run-command" || strings.HasSuffix(name, "].options")
	*s = append(*s, Setting{Name: name, Value: value, Secret: commandLine || secret.Text(value) != value})
}

func (s *settings) value(name string, v reflect.Value) {
	v = reflect.Indirect(v)
	if !v.IsValid() {
		return
	}
	switch typed := v.Interface().(type) {
	case model.Sets:
		s.sets(name, typed)
	case model.Rule:
		s.add(name, ruleText(&typed))
	case model.FencingLevel:
		s.fields(name, v)
		for i := range *s {
			(*s)[i].Secret = (*s)[i].Name == "target-value" && secret.IsName(typed.TargetAttribute)
		}
	case model.Agent:
		s.add(name, typed.String())
	case model.Role:
		if role := typed.Canonical(); role != model.UnknownRole {
			typed = role
		}
		s.add(name, string(typed))
	case model.ResourceSet:
		if typed.Sequential.Or(true) {
			typed.Sequential = "" // the crm shell cannot spell the default out
		}
		s.fields(name, reflect.ValueOf(typed))
	case []string:
		s.add(name, strings.Join(typed, " "))
	case []model.Operation:
		for _, op := range typed {
			name := operationName(op)
			op.Name, op.Interval = "", ""
			s.add(name, "")
			s.fields(name, reflect.ValueOf(op))
		}
	case []model.Primitive:
		var ids []string
		for _, member := range typed {
			ids = append(ids, member.ID)
		}
		s.add(name, strings.Join(ids, " "))
	default:
		switch v.Kind() {
		case reflect.Struct:
			s.fields(name, v)
		case reflect.Slice:
			for i := range v.Len() {
				s.value(name+"["+strconv.Itoa(i+1)+"]", v.Index(i))
			}
		default:
			s.add(name, fmt.Sprint(typed))
		}
	}
}

func (s *settings) fields(prefix string, v reflect.Value) {
	for field, value := range v.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value.IsZero() || slices.Contains([]string{"id", "ref", "operations_id", "operations_ref"}, name) {
			continue
		}
		name = join(prefix, strings.ReplaceAll(name, "_", "-"))
		if inner, ok := reflect.TypeAssert[model.Resource](value); ok {
			s.add(name, inner.ResourceID()) // it is an element of its own
		} else {
			s.value(name, value)
		}
	}
}

// sets lists pairs, each marked with the score and the rule of its set.
func (s *settings) sets(prefix string, sets model.Sets) {
	params := prefix == "params" || strings.HasSuffix(prefix, ".params")
	for _, set := range sets {
		var condition string
		if set.Score != 0 {
			condition = " [score " + set.Score.String() + "]"
		}
		if set.Rule != nil {
			condition += " [if " + secret.Text(ruleText(set.Rule)) + "]"
		}
		for _, attr := range set.Attrs {
			setting := Setting{Name: join(prefix, attr.Name) + condition, Value: attr.Value, Secret: params || secret.Value(attr.Name, attr.Value) != attr.Value}
			if params {
				setting.Param = attr.Name
			}
			*s = append(*s, setting)
		}
	}
}

// ruleText returns a rule as one line, such as "score=50: rack eq 1 and defined ssd".
func ruleText(rule *model.Rule) string {
	text := prose.RuleWithSecrets(rule)
	var head settings
	head.fields("", reflect.ValueOf(model.Rule{Role: rule.Role, Score: rule.Score, ScoreAttribute: rule.ScoreAttribute}))
	if len(head) > 0 {
		return pairs(head) + ": " + text
	}
	return text
}

func pairs(s settings) string {
	parts := make([]string, len(s))
	for i, setting := range s {
		parts[i] = setting.Name + "=" + setting.Value
	}
	return strings.Join(parts, " ")
}
