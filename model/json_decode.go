package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// decoder fills this package's types from a JSON text. json.Unmarshal would not
// do: it cannot fill an interface, lets a repeated key replace the first, and does
// not say where an unknown one is.
type decoder struct {
	scanner
	fields map[reflect.Type][]field
	// depth counts the tagged values that are open.
	depth int
}

// field is a struct field under its JSON name.
type field struct {
	name  string
	index []int
	// required holds for the fields that are written even when empty.
	required bool
}

// decodeJSON stops at a mistake in the syntax, but does not describe it.
func decodeJSON[T any](text string) (T, error) {
	var v T
	d := decoder{scanner: scanner{text: text}, fields: map[reflect.Type][]field{}}
	if err := d.value(reflect.ValueOf(&v).Elem(), "the document"); err != nil {
		return v, err
	}
	if d.next() < len(text) {
		return v, errSyntax
	}
	return v, nil
}

// value reads the next value into v. Messages call it name.
func (d *decoder) value(v reflect.Value, name string) error {
	at := d.next()
	if null := d.takeWord("null"); null {
		if v.Kind() != reflect.Pointer && v.Kind() != reflect.Slice {
			return d.errorf(at, "%s cannot be null", name)
		}
		return nil
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.value(v.Elem(), name)
	case reflect.Slice:
		return d.list(v, name)
	case reflect.Struct:
		return d.object(v, name)
	case reflect.Interface:
		return d.tagged(v, name)
	}
	err := d.scalar(v)
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return d.errorf(at, "%s: expected %s, found %s", name, v.Kind(), wrong.Value)
	}
	return d.errorf(at, "%s: %w", name, err)
}

func (d *decoder) list(v reflect.Value, name string) error {
	if err := d.open('[', name, "a list"); err != nil {
		return err
	}
	entry := "an entry of " + name
	for i := 0; ; i++ {
		if more, err := d.more(i, ']'); !more {
			return err
		}
		v.Grow(1)
		v.SetLen(i + 1)
		if err := d.value(v.Index(i), entry); err != nil {
			return err
		}
	}
}

// fieldSet has a bit for each field of a struct. None comes near to having 64.
type fieldSet uint64

func (d *decoder) object(v reflect.Value, name string) error {
	start := d.next()
	if err := d.open('{', name, "an object"); err != nil {
		return err
	}
	fields := d.fieldsOf(v.Type())
	seen, err := d.members(v, name, fields)
	if err != nil {
		return err
	}
	for i, f := range fields {
		if f.required && seen&(1<<i) == 0 {
			return d.errorf(start, "%s lacks the field %q", name, f.name)
		}
	}
	return nil
}

// members reads the rest of an object, and returns the fields that it had.
func (d *decoder) members(v reflect.Value, name string, fields []field) (seen fieldSet, err error) {
	for had, last := 0, -1; ; had++ {
		if more, err := d.more(had, '}'); !more {
			return seen, err
		}
		at := d.next()
		key, err := d.key()
		if err != nil {
			return 0, err
		}
		i := indexAfter(fields, last, key)
		switch {
		case i < 0:
			return 0, d.errorf(at, "unknown field %.60q in %s, which can have: %s", key, name, join(fields))
		case seen&(1<<i) != 0:
			return 0, d.errorf(at, "field %q is given twice", key)
		}
		seen, last = seen|1<<i, i
		if err := d.value(v.FieldByIndex(fields[i].index), fields[i].name); err != nil {
			return 0, err
		}
	}
}

// indexAfter returns the position of a field, or -1. Fields are written in order, so it
// looks first at those after the last.
func indexAfter(fields []field, last int, name string) int {
	for i := last + 1; i < len(fields); i++ {
		if fields[i].name == name {
			return i
		}
	}
	return slices.IndexFunc(fields, func(f field) bool { return f.name == name })
}

// tagged reads an object whose one key names the type to put in interface v.
func (d *decoder) tagged(v reflect.Value, name string) error {
	start := d.next()
	d.depth++
	defer func() { d.depth-- }()
	if d.depth > maxJSONDepth {
		return d.errorf(start, "%w", tooDeep())
	}
	if err := d.open('{', name, "an object"); err != nil {
		return err
	}
	key, _ := d.key() // an empty object has none
	variants := variantsOf(v.Type())
	if i := slices.IndexFunc(variants, func(v variant) bool { return key == v.tag }); i >= 0 {
		concrete := reflect.New(variants[i].typ.Elem())
		if err := d.value(concrete.Elem(), variants[i].tag); err != nil {
			return err
		}
		if closed := d.take('}'); closed {
			v.Set(concrete)
			return nil
		}
	}
	return d.errorf(start, "%s must have exactly one key, from: %s", name, join(variants))
}

func (d *decoder) fieldsOf(t reflect.Type) []field {
	fields, known := d.fields[t]
	if !known {
		for _, f := range reflect.VisibleFields(t) {
			if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
				fields = append(fields, field{name, f.Index, options == ""})
			}
		}
		d.fields[t] = fields
	}
	return fields
}

// open consumes the bracket that must start the value called name.
func (d *decoder) open(bracket byte, name, kind string) error {
	if opened := d.take(bracket); !opened {
		return d.errorf(d.at, "%s must be %s", name, kind)
	}
	return nil
}

func (d *decoder) errorf(offset int, format string, args ...any) error {
	return errorAfter(d.text[:offset], fmt.Errorf(format, args...))
}

// errorAfter places an error at the end of some text.
func errorAfter(before string, err error) error {
	return &ReadError{
		Position: Position{Line: 1 + strings.Count(before, "\n")},
		Column:   1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
		Err:      err,
	}
}

func (f field) String() string   { return f.name }
func (v variant) String() string { return v.tag }

func join[T fmt.Stringer](list []T) string {
	names := make([]string, len(list))
	for i, item := range list {
		names[i] = item.String()
	}
	return strings.Join(names, ", ")
}
