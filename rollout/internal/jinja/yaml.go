package jinja

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
)

// FromYAML returns the raw value of a piece of YAML.
func FromYAML(v yamldoc.Value) Value {
	switch {
	case v.Tag() == "!vault" || v.Tag() == "!vault-encrypted":
		return &Unknown{Doubt: Doubt{Open, "the value at " + v.Position().String(), "is encrypted"}, Presence: Present}
	case v.IsNull():
		return None{}
	case v.IsMapping():
		return DictFromYAML(v.Fields())
	case v.IsList():
		members := v.Items()
		items := make([]Value, len(members))
		for i, member := range members {
			items[i] = FromYAML(member)
		}
		return NewList(items)
	case v.Tag() == "!unsafe":
		return Str(v.Text())
	case v.IsPlain():
		return plainScalar(v.Text())
	}
	return NewText(v.Text())
}

// DictFromYAML returns the raw value of a mapping.
func DictFromYAML(fields yamldoc.Fields) *Dict {
	d := &Dict{}
	for _, field := range fields {
		var key Value = Str(field.Key.Text())
		if field.Key.IsPlain() && !IsTemplate(field.Key.Text()) {
			key = plainScalar(field.Key.Text())
		}
		d.Set(key, FromYAML(field.Value))
	}
	return d
}

var (
	yamlInt   = regexp.MustCompile(`^[-+]?(0b[01_]+|0[0-7_]*|[1-9][\d_]*|0x[\da-fA-F_]+)$`)
	yamlFloat = regexp.MustCompile(`^([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?$`)
)

// plainScalar reads an unquoted scalar as Ansible's YAML 1.1 does: "no" is false,
// and 010 is eight.
func plainScalar(text string) Value {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return Bool(true)
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return Bool(false)
	}
	if text == "" || !strings.ContainsRune("0123456789+-.", rune(text[0])) {
		return NewText(text)
	}
	digits := strings.ReplaceAll(text, "_", "")
	if n, err := strconv.ParseInt(digits, 0, 64); err == nil && yamlInt.MatchString(text) {
		return Int(n)
	}
	if n, err := strconv.ParseFloat(digits, 64); err == nil && yamlFloat.MatchString(text) {
		return Float(n)
	}
	return NewText(text)
}
