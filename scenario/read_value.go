package scenario

import (
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// text reads a scalar that is not empty.
func (r *reader) text(v yamldoc.Value, what string) string {
	if v.Text() == "" {
		r.failf(v, "expected %s, found %s", what, v.Describe())
	}
	return v.Text()
}

func (r *reader) boolean(v yamldoc.Value) bool {
	on, valid := model.Bool(v.Text()).Value()
	if !valid {
		r.failf(v, "expected true or false, found %s", v.Describe())
	}
	return on
}

// moment reads a date, with or without a time. Without an offset it is in UTC.
func (r *reader) moment(v yamldoc.Value) time.Time {
	text := strings.Replace(v.Text(), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		// Not Parse, which would adopt the machine's time zone if the offset fits it.
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil && t.Unix() > 0 {
			return t
		}
	}
	r.failf(v, "expected a time such as 2025-06-30T09:00:00Z, found %s", v.Describe())
	return time.Time{}
}

func (r *reader) duration(v yamldoc.Value) time.Duration {
	d, err := flagtext.Duration(v.Text())
	if hasUnit := strings.TrimLeft(v.Text(), "0123456789") != ""; err != nil || d <= 0 || !hasUnit {
		r.failf(v, "expected a length of time such as 90s, 15min or 2d, found %s", v.Describe())
	}
	return d
}

// list reads one value, or a list of them that is not empty.
func (r *reader) list(v yamldoc.Value, what string) []yamldoc.Value {
	items := v.Items()
	if len(items) == 0 {
		r.failf(v, "expected %s, found none", what)
	}
	return items
}

// fields reads a mapping in which no key is repeated. Form shows an entry.
func (r *reader) fields(v yamldoc.Value, form string) yamldoc.Fields {
	if key, found := v.Repeated(); found {
		r.failf(key, `%s appears twice; put its values in one list, or start each entry with "- "`, key.Describe())
	}
	fields := v.Fields()
	if len(fields) == 0 {
		hint := ""
		if strings.Contains(v.Text(), ":") {
			hint = " (a colon needs a space after it)"
		}
		r.failf(v, "expected %s, found %s%s", form, v.Describe(), hint)
	}
	return fields
}

// pairs reads a mapping, or a list of mappings as if they were one.
func (r *reader) pairs(v yamldoc.Value, form string) (all yamldoc.Fields) {
	for _, item := range r.list(v, form) {
		all = append(all, r.fields(item, form)...)
	}
	return all
}

// keyed reads a mapping with the given keys, each of which is called a noun.
func (r *reader) keyed(v yamldoc.Value, noun string, keys ...string) yamldoc.Fields {
	return slices.DeleteFunc(r.fields(v, "KEY: VALUE"), func(field yamldoc.Field) bool {
		key := field.Key.Text()
		if slices.Contains(keys, key) {
			return false
		}
		hint := suggest.Hint(key, keys)
		if hint == "" {
			hint = "; the choices are " + strings.Join(keys, ", ")
		}
		r.failf(field.Key, "%s is no %s%s", field.Key.Describe(), noun, hint)
		return true
	})
}

// entries is like keyed, and also reads a list of such mappings.
func (r *reader) entries(v yamldoc.Value, noun string, keys []string) (all yamldoc.Fields) {
	for _, item := range r.list(v, "an "+noun) {
		all = append(all, r.keyed(item, noun, keys...)...)
	}
	return all
}
