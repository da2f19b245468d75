package yamldoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/pacesim/pacesim/model"
)

// Value is a scalar, a list, a mapping or null. The zero Value is null.
type Value struct {
	file string
	node *yaml.Node
}

// String makes a scalar that comes from no file.
func String(text string) Value {
	return Value{node: &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}}
}

func (v Value) at(node *yaml.Node) Value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return Value{file: v.file, node: node}
}

// Position returns where the value starts.
func (v Value) Position() model.Position {
	if v.node == nil {
		return model.Position{File: v.file}
	}
	return model.Position{File: v.file, Line: v.node.Line}
}

// Errorf returns a [model.ReadError] at the value.
func (v Value) Errorf(format string, args ...any) error {
	return &model.ReadError{Position: v.Position(), Err: fmt.Errorf(format, args...)}
}

// IsNull reports whether the value is absent, empty or an explicit null.
func (v Value) IsNull() bool {
	return v.node == nil || v.node.Kind == yaml.ScalarNode && v.node.ShortTag() == "!!null"
}

// IsScalar reports whether the value is a string, a number or a boolean.
func (v Value) IsScalar() bool { return !v.IsNull() && v.node.Kind == yaml.ScalarNode }

// IsPlain reports whether the value is a scalar written without quotes.
func (v Value) IsPlain() bool { return v.IsScalar() && v.node.Style == 0 }

// Tag returns the tag that is written before the value, such as "!vault", if any.
func (v Value) Tag() string {
	if v.node == nil || v.node.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	return v.node.Tag
}

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.node != nil && v.node.Kind == yaml.SequenceNode }

// IsMapping reports whether the value is a mapping.
func (v Value) IsMapping() bool { return v.node != nil && v.node.Kind == yaml.MappingNode }

// Text returns a scalar as written, and nothing for any other value.
func (v Value) Text() string {
	if !v.IsScalar() {
		return ""
	}
	return v.node.Value
}

// Describe names the value in an error message.
func (v Value) Describe() string {
	switch {
	case v.IsList():
		return "a list"
	case v.IsMapping():
		return "a mapping"
	case v.IsNull():
		return "nothing"
	}
	return fmt.Sprintf("%.60q", v.Text())
}

// Items returns the members of a list. Any other value but null is its own
// only member.
func (v Value) Items() []Value {
	if v.IsNull() {
		return nil
	}
	if !v.IsList() {
		return []Value{v}
	}
	items := make([]Value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = v.at(node)
	}
	return items
}

// Canonical returns a text that is the same for equal values, however they are
// quoted and in whatever order their keys are.
func (v Value) Canonical() string {
	var parts []string
	switch {
	case v.IsMapping():
		return v.Fields().Canonical()
	case v.IsList():
		for _, item := range v.Items() {
			parts = append(parts, item.Canonical())
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return strconv.Quote(v.Text())
}

// Field is one entry of a mapping.
type Field struct{ Key, Value Value }

// Fields is a mapping in file order.
type Fields []Field

// Fields returns the entries of a mapping, and none for any other value.
func (v Value) Fields() Fields {
	if !v.IsMapping() {
		return nil
	}
	var merged, own Fields
	for pair := range slices.Chunk(v.node.Content, 2) {
		field := Field{v.at(pair[0]), v.at(pair[1])}
		if field.Key.node.Tag != "!!merge" {
			own = append(own, field)
			continue
		}
		for _, source := range slices.Backward(field.Value.Items()) {
			merged = append(merged, source.Fields()...)
		}
	}
	fields := make(Fields, 0, len(merged)+len(own))
	places := make(map[string]int, cap(fields))
	for _, field := range append(merged, own...) {
		if place, repeated := places[field.Key.Text()]; repeated {
			fields[place] = field
			continue
		}
		places[field.Key.Text()] = len(fields)
		fields = append(fields, field)
	}
	return fields
}

// Repeated returns the first key that a mapping spells out for the second time.
// [Value.Fields] lets it replace the first, which a strict reader must not.
func (v Value) Repeated() (key Value, found bool) {
	if !v.IsMapping() {
		return Value{}, false
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		key = v.at(pair[0])
		if seen[key.Text()] {
			return key, true
		}
		seen[key.Text()] = true
	}
	return Value{}, false
}

// Find returns the first entry with one of the keys.
func (f Fields) Find(keys ...string) (Field, bool) {
	for _, field := range f {
		if slices.Contains(keys, field.Key.Text()) {
			return field, true
		}
	}
	return Field{}, false
}

// Get returns the value of the first entry with one of the keys, or null.
func (f Fields) Get(keys ...string) Value {
	field, _ := f.Find(keys...)
	return field.Value
}

// Canonical is like [Value.Canonical].
func (f Fields) Canonical() string {
	parts := make([]string, len(f))
	for i, field := range f {
		parts[i] = field.Key.Canonical() + ":" + field.Value.Canonical()
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ",") + "}"
}
