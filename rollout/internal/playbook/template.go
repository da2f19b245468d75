package playbook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/rollout/internal/words"
)

// maxIndirection ends a chain of variables that refer to each other.
const maxIndirection = 20

// addExtraVars takes name=value pairs, a JSON or YAML mapping, or @file.
func (r *reader) addExtraVars(text string) error {
	var mapping yamldoc.Value
	var err error
	switch {
	case strings.HasPrefix(text, "@"):
		mapping, err = r.load(text[1:])
	case strings.HasPrefix(text, "{"):
		mapping, err = yamldoc.Parse("extra variables", text)
	default:
		return r.addAssignments(text)
	}
	if err != nil {
		return err
	}
	if !mapping.IsMapping() && !mapping.IsNull() {
		return mapping.Errorf("extra variables must be a mapping, not %s", mapping.Describe())
	}
	for _, field := range mapping.Fields() {
		r.extraVars[field.Key.Text()] = field.Value
	}
	return nil
}

// addAssignments reads "a=1 b='x y'". Failing that, the text is one assignment.
func (r *reader) addAssignments(text string) error {
	pairs, err := words.Split(text)
	if err != nil || slices.ContainsFunc(pairs, func(pair string) bool { return !strings.Contains(pair, "=") }) {
		pairs = []string{text}
	}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" || strings.ContainsFunc(name, unicode.IsSpace) {
			return fmt.Errorf("extra variable %q: expected NAME=VALUE", text)
		}
		r.extraVars[name] = yamldoc.String(value)
	}
	return nil
}

func isTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%")
}

// setting returns a keyword's value, or null if its template cannot be resolved.
func (r *reader) setting(field yamldoc.Field, s scope) yamldoc.Value {
	value, ok := r.resolve(field.Key, field.Value, s)
	if !ok {
		r.noteUnset(field)
	}
	return value
}

func (r *reader) noteUnset(field yamldoc.Field) {
	r.note(field.Key, "%s has a template that cannot be resolved, and is assumed to be unset", field.Key.Text())
}

// resolveList is resolve for a keyword that takes one value or a list of them.
func (r *reader) resolveList(field yamldoc.Field, s scope) ([]yamldoc.Value, bool) {
	value, ok := r.resolve(field.Key, field.Value, s)
	var list []yamldoc.Value
	for _, item := range value.Items() {
		if item, ok = r.resolve(field.Key, item, s); !ok {
			break
		}
		list = append(list, item.Items()...)
	}
	return list, ok
}

// resolve evaluates "{{ name }}" and "{{ name | default(x) }}". Any other
// template gives null and false; any other value is returned as it is.
func (r *reader) resolve(key, value yamldoc.Value, s scope) (yamldoc.Value, bool) {
	for range maxIndirection {
		if !isTemplate(value.Text()) {
			return value, true
		}
		name, fallback, ok := parseTemplate(value.Text())
		if !ok {
			break
		}
		if value, ok = r.variable(name, s); ok {
			continue
		}
		if value, ok = parseLiteral(fallback); !ok {
			break
		}
		if s.hiddenVars {
			r.note(key, "%s takes its default, %s: the play's roles and variable files are assumed not to set %s", key.Text(), fallback, name)
		}
	}
	return yamldoc.Value{}, false
}

func (r *reader) variable(name string, s scope) (yamldoc.Value, bool) {
	if value, ok := r.extraVars[name]; ok {
		return value, true
	}
	for _, vars := range slices.Backward(s.vars) {
		if field, ok := vars.Find(name); ok {
			return field.Value, true
		}
	}
	return yamldoc.Value{}, false
}

// parseTemplate returns the variable's name and the text of its default, if any.
func parseTemplate(text string) (name, fallback string, ok bool) {
	expression, ok := between(text, "{{", "}}")
	name, filter, filtered := strings.Cut(expression, "|")
	if name = strings.TrimSpace(name); !ok || !isIdentifier(name) {
		return "", "", false
	}
	if !filtered {
		return name, "", true
	}
	call, ok := between(filter, "default", "")
	if !ok {
		call, ok = between(filter, "d", "")
	}
	fallback, called := between(call, "(", ")")
	_, literal := parseLiteral(fallback)
	return name, fallback, ok && called && (literal || isIdentifier(fallback))
}

// between removes a prefix and a suffix, and the blanks around them.
func between(text, prefix, suffix string) (string, bool) {
	text, hasPrefix := strings.CutPrefix(strings.TrimSpace(text), prefix)
	text, hasSuffix := strings.CutSuffix(text, suffix)
	return strings.TrimSpace(text), hasPrefix && hasSuffix
}

func isIdentifier(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// parseLiteral reads a number, a boolean, a quoted string or a list of those,
// which Jinja and YAML write alike.
func parseLiteral(text string) (yamldoc.Value, bool) {
	value, err := yamldoc.Parse("", text)
	isLiteral := func(item yamldoc.Value) bool {
		_, err := strconv.ParseFloat(item.Text(), 64)
		return item.IsScalar() && (!item.IsPlain() || err == nil || strings.EqualFold(item.Text(), "true") || strings.EqualFold(item.Text(), "false"))
	}
	ok := err == nil && !value.IsNull()
	for _, item := range value.Items() {
		ok = ok && isLiteral(item)
	}
	return value, ok
}
