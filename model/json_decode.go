package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// decoder fills this package's types from a stream of tokens. json.Unmarshal
// would not do: it cannot fill an interface, lets a repeated key replace the
// first, and does not say where an unknown one is.
type decoder struct {
	*json.Decoder
	data   []byte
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

func decodeJSON[T any](data []byte) (T, error) {
	var v T
	d := decoder{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, fields: map[reflect.Type][]field{}}
	err := d.value(reflect.ValueOf(&v).Elem(), "the document")
	return v, err
}

// value reads the next value into v. Messages call it name.
func (d *decoder) value(v reflect.Value, name string) error {
	at := d.next()
	if bytes.HasPrefix(d.data[at:], []byte("null")) {
		if v.Kind() != reflect.Pointer && v.Kind() != reflect.Slice {
			return d.errorf(at, "%s cannot be null", name)
		}
		_, err := d.token()
		return err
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
	err := d.Decode(v.Addr().Interface())
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return d.errorf(at, "%s: expected %s, found %s", name, v.Kind(), wrong.Value)
	}
	if err != nil {
		return d.errorf(at, "%s: %w", name, err)
	}
	return nil
}

func (d *decoder) list(v reflect.Value, name string) error {
	if err := d.open('[', name, "a list"); err != nil {
		return err
	}
	entry := "an entry of " + name
	for i := 0; d.More(); i++ {
		v.Grow(1)
		v.SetLen(i + 1)
		if err := d.value(v.Index(i), entry); err != nil {
			return err
		}
	}
	_, err := d.token()
	return err
}

func (d *decoder) object(v reflect.Value, name string) error {
	start := d.next()
	if err := d.open('{', name, "an object"); err != nil {
		return err
	}
	fields := d.fieldsOf(v.Type())
	seen := make([]bool, len(fields))
	for d.More() {
		at := d.next()
		key, err := d.token()
		if err != nil {
			return err
		}
		i := slices.IndexFunc(fields, func(f field) bool { return key == f.name })
		switch {
		case i < 0:
			return d.errorf(at, "unknown field %.60q in %s, which can have: %s", key, name, join(fields))
		case seen[i]:
			return d.errorf(at, "field %q is given twice", key)
		}
		seen[i] = true
		if err := d.value(v.FieldByIndex(fields[i].index), fields[i].name); err != nil {
			return err
		}
	}
	for i, f := range fields {
		if f.required && !seen[i] {
			return d.errorf(start, "%s lacks the field %q", name, f.name)
		}
	}
	_, err := d.token()
	return err
}

// tagged reads an object whose one key names the type to put in interface v.
func (d *decoder) tagged(v reflect.Value, name string) error {
	start := d.next()
	if d.depth++; d.depth > maxJSONDepth {
		return d.errorf(start, "%w", tooDeep())
	}
	defer func() { d.depth-- }()
	if err := d.open('{', name, "an object"); err != nil {
		return err
	}
	key, err := d.token()
	if err != nil {
		return err
	}
	variants := variantsOf(v.Type())
	if i := slices.IndexFunc(variants, func(v variant) bool { return key == v.tag }); i >= 0 {
		concrete := reflect.New(variants[i].typ.Elem())
		if err := d.value(concrete.Elem(), variants[i].tag); err != nil {
			return err
		}
		if !d.More() {
			v.Set(concrete)
			_, err := d.token()
			return err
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
func (d *decoder) open(bracket json.Delim, name, kind string) error {
	at := d.next()
	token, err := d.token()
	if err == nil && token != bracket {
		return d.errorf(at, "%s must be %s", name, kind)
	}
	return err
}

func (d *decoder) token() (json.Token, error) {
	token, err := d.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, errorAt(d.data, d.next(), err)
	}
	return token, nil
}

// next returns the offset of the next key or value.
func (d *decoder) next() int {
	return len(d.data) - len(bytes.TrimLeft(d.data[d.InputOffset():], " \t\r\n,:"))
}

func (d *decoder) errorf(offset int, format string, args ...any) error {
	return errorAt(d.data, offset, fmt.Errorf(format, args...))
}

func errorAt(data []byte, offset int, err error) error {
	before := data[:max(offset, 0)]
	return &ReadError{
		Position: Position{Line: 1 + bytes.Count(before, []byte("\n"))},
		Column:   1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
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
