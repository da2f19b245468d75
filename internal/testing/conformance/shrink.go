package conformance

import "reflect"

// Shrink removes items from the slices in *value, at any depth, for as long as
// keep still holds. keep is called with each candidate in place.
func Shrink[T any](value *T, keep func() bool) {
	for shrink(reflect.ValueOf(value), keep) {
	}
}

func shrink(v reflect.Value, keep func() bool) (shrunk bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return !v.IsNil() && shrink(v.Elem(), keep)
	case reflect.Struct:
		// Backwards, since later parts of a cluster refer to earlier ones.
		for i := v.NumField() - 1; i >= 0; i-- {
			if v.Type().Field(i).IsExported() {
				shrunk = shrink(v.Field(i), keep) || shrunk
			}
		}
	case reflect.Slice:
		// Large parts first, which saves most of the tries.
		for size := v.Len(); size > 0; size /= 2 {
			for end := v.Len(); end >= size; end -= size {
				shrunk = tryWithout(v, end-size, end, keep) || shrunk
			}
		}
		for i := range v.Len() {
			shrunk = shrink(v.Index(i), keep) || shrunk
		}
	}
	return shrunk
}

// tryWithout removes items from a slice, and puts them back unless keep holds.
func tryWithout(slice reflect.Value, from, to int, keep func() bool) bool {
	whole := slice.Slice(0, slice.Len())
	slice.Set(reflect.AppendSlice(whole.Slice3(0, from, from), whole.Slice(to, whole.Len())))
	if keep() {
		return true
	}
	slice.Set(whole)
	return false
}
