package model

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// EventArgs are the arguments of any event, under the names of its own fields.
// They let a program treat all events alike.
type EventArgs struct {
	Resource  string        `json:"resource,omitempty"`
	Node      string        `json:"node,omitempty"`
	Ticket    string        `json:"ticket,omitempty"`
	Name      string        `json:"name,omitempty"`
	Value     string        `json:"value,omitempty"`
	Operation Action        `json:"operation,omitempty"`
	Interval  Millis        `json:"interval,omitempty"`
	Code      ExitCode      `json:"code,omitempty"`
	Present   bool          `json:"present,omitempty"`
	Duration  time.Duration `json:"nanoseconds,omitempty"`
	Time      time.Time     `json:"time,omitzero"`
	Sides     [][]string    `json:"sides,omitempty"`
}

// New returns the event of this kind that has the arguments. It ignores those that
// the kind does not take.
func (k EventKind) New(args EventArgs) Event {
	if k.blank == nil {
		return nil
	}
	event := reflect.New(reflect.TypeOf(k.blank)).Elem()
	event.Set(reflect.ValueOf(k.blank))
	copyFields(event, reflect.ValueOf(args))
	return event.Interface().(Event)
}

// Describe is the reverse of [EventKind.New]. For nil, or a pointer to an event,
// the kind is the zero value.
func Describe(event Event) (kind EventKind, args EventArgs) {
	for _, k := range eventKinds {
		if reflect.TypeOf(k.blank) != reflect.TypeOf(event) {
			continue
		}
		copyFields(reflect.ValueOf(&args).Elem(), reflect.ValueOf(event))
		// Two kinds can share a type, and differ in a field that is no argument.
		if reflect.DeepEqual(k.New(args), event) {
			return k, args
		}
	}
	return EventKind{}, args
}

// copyFields copies those that two structs both have.
func copyFields(to, from reflect.Value) {
	for i := range to.NumField() {
		if field := from.FieldByName(to.Type().Field(i).Name); field.IsValid() {
			to.Field(i).Set(field)
		}
	}
}

var (
	choicesInWords  = regexp.MustCompile(`\[[^\]]*\]`)
	argumentInWords = regexp.MustCompile(`\{\w+\}`)
	// roundUnits matches the end of "2h0m0s" or "5m0s".
	roundUnits = regexp.MustCompile(`(h)0m0s$|(m)0s$`)
)

func eventWords(event Event) string {
	kind, args := Describe(event)
	words := choicesInWords.ReplaceAllStringFunc(kind.Words, func(choices string) string {
		for choice := range strings.SplitSeq(strings.Trim(choices, "[]"), "|") {
			if args.fill(choice) {
				return choice
			}
		}
		return ""
	})
	return argumentInWords.ReplaceAllStringFunc(words, func(name string) string {
		text, _ := args.text(name)
		return text
	})
}

// fill reports whether every argument that some words mention is given.
func (a EventArgs) fill(words string) bool {
	for _, name := range argumentInWords.FindAllString(words, -1) {
		if _, given := a.text(name); !given {
			return false
		}
	}
	return true
}

func (a EventArgs) text(name string) (text string, given bool) {
	switch name {
	case "{resource}":
		text = a.Resource
	case "{node}":
		text = a.Node
	case "{ticket}":
		text = a.Ticket
	case "{name}":
		text = a.Name
	case "{value}":
		text = a.Value
	case "{operation}":
		text = string(a.Operation)
	case "{code}":
		text = strconv.Itoa(int(a.Code))
	case "{duration}":
		text = roundUnits.ReplaceAllString(a.Duration.String(), "$1$2")
	case "{time}":
		text = a.Time.Format(time.RFC3339)
	case "{sides}":
		sides := make([]string, len(a.Sides))
		for i, side := range a.Sides {
			sides[i] = strings.Join(side, ", ")
		}
		if len(sides) == 1 {
			sides = append(sides, "the rest")
		}
		text = strings.Join(sides, " from ")
	case "{present}":
		return "", a.Present
	}
	return text, text != ""
}

type eventJSON struct {
	Event string `json:"event"`
	EventArgs
}

func marshalEvent(event Event) ([]byte, error) {
	kind, args := Describe(event)
	return json.Marshal(eventJSON{kind.Name, args})
}

// UnmarshalEvent reads the JSON of an event. It refuses unknown kinds and fields.
func UnmarshalEvent(data []byte) (Event, error) {
	var form eventJSON
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&form); err != nil {
		return nil, err
	}
	kind, found := EventKindNamed(form.Event)
	if !found {
		return nil, fmt.Errorf("there is no event %q", form.Event)
	}
	return kind.New(form.EventArgs), nil
}
