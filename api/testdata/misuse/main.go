// Misuse calls every exported function and method with nil, zero and malformed
// arguments, and lists those that panic. It works in the folder that it is given.
//
// As in the standard library, a context, a reader, a writer and a callback are never
// nil, and nor is a receiver, unless the library itself hands out nil ones.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
)

type function struct {
	name  string
	value reflect.Value
}

var (
	calls int
	// panics has an example for each place in the source that panicked.
	panics = map[string]string{}
)

func main() {
	if err := os.Chdir(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	debug.SetMaxStack(16 << 20)
	all := slices.Clone(functions)
	for _, t := range exportedTypes {
		for method := range reflect.PointerTo(t).Methods() {
			all = append(all, function{t.String() + "." + method.Name, method.Func})
		}
	}
	// The first round gathers results, which are arguments in the second.
	for _, f := range all {
		f.callWith(func(choices [][]reflect.Value) [][]reflect.Value { return [][]reflect.Value{soundOf(choices)} })
	}
	for _, f := range all {
		f.callWith(oneAtATime)
	}
	for _, place := range slices.Sorted(maps.Keys(panics)) {
		fmt.Printf("%s: %s\n", place, panics[place])
	}
	fmt.Printf("%d calls of %d functions and methods\n", calls, len(all))
	if len(panics) > 0 {
		os.Exit(1)
	}
}

// soundOf returns the first choice for each argument, which is one that works.
func soundOf(choices [][]reflect.Value) (args []reflect.Value) {
	for _, values := range choices {
		args = append(args, values[0])
	}
	return args
}

// oneAtATime varies each argument while the others are sound, and then all at once.
func oneAtATime(choices [][]reflect.Value) (lists [][]reflect.Value) {
	var last []reflect.Value
	for i, values := range choices {
		for _, value := range values {
			args := soundOf(choices)
			args[i] = value
			lists = append(lists, args)
		}
		last = append(last, values[len(values)-1])
	}
	return append(lists, last)
}

func (f function) callWith(combine func(choices [][]reflect.Value) [][]reflect.Value) {
	t := f.value.Type()
	isMethod := strings.Count(f.name, ".") == 2
	var choices [][]reflect.Value
	for i := range t.NumIn() {
		values := valuesOf(t.In(i))
		if i == 0 && isMethod {
			values = receivers(values)
		}
		if len(values) == 0 {
			return
		}
		choices = append(choices, values)
	}
	for _, args := range combine(choices) {
		f.call(args)
	}
}

func (f function) call(args []reflect.Value) {
	defer func() {
		if cause := recover(); cause != nil {
			panics[f.name+" at "+placeOfPanic()] = fmt.Sprint(cause)
		}
	}()
	calls++
	call := f.value.Call
	if f.value.Type().IsVariadic() {
		call = f.value.CallSlice
	}
	for _, result := range call(args) {
		if result.Kind() == reflect.Func && !result.IsNil() && result.Type().CanSeq() {
			for range result.Seq() {
			}
		}
		remember(result)
	}
}

func placeOfPanic() string {
	_, below, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	lines := strings.Split(below, "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, module) })
	place, _, _ := strings.Cut(strings.TrimSpace(lines[i+1]), " ")
	return place
}
