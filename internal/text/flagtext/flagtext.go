// Package flagtext reads and writes events as they are typed on a command line.
package flagtext

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// Parse reads the value of an event's flag.
func Parse(kind model.EventKind, text string) (model.Event, error) {
	args, err := parseArgs(kind.Form, text)
	if err != nil {
		return nil, err
	}
	// Unlike the pattern, no name at all takes in what is no longer configured.
	if _, cleans := kind.New(args).(model.ResourceCleanup); cleans && args.Resource == "*" {
		args.Resource = ""
	}
	return kind.New(args), nil
}

func parseArgs(form model.EventForm, text string) (args model.EventArgs, err error) {
	need := func(holds bool, message string) error {
		if holds {
			return nil
		}
		return errors.New(message)
	}
	target, setting, hasSetting := strings.Cut(text, "=")
	first, second, _ := strings.Cut(target, "@")

	switch form {
	case model.OfNode:
		return model.EventArgs{Node: text}, nil
	case model.OfTicket:
		return model.EventArgs{Ticket: text}, nil
	case model.OfResource:
		return model.EventArgs{Resource: text}, nil
	case model.OfResourceAnyNode:
		resource, node, hasNode := strings.Cut(text, "@")
		return model.EventArgs{Resource: resource, Node: node}, need(resource != "" && hasNode == (node != ""), "the form is RESOURCE or RESOURCE@NODE")
	case model.OfResourceOnNode:
		args.Resource, args.Node, _ = strings.Cut(text, "@")
		return args, need(args.Resource != "" && args.Node != "", "the form is RESOURCE@NODE")
	case model.OfAttribute:
		args = model.EventArgs{Name: first, Node: second, Value: setting}
		return args, need(first != "" && second != "" && hasSetting, "the form is NAME@NODE=VALUE, as in pingd@node1=0")
	case model.OfParameter:
		args = model.EventArgs{Name: first, Resource: second, Value: setting}
		return args, need(first != "" && second != "" && hasSetting, "the form is NAME@RESOURCE=VALUE, as in ip@vip=192.0.2.10")
	case model.OfOption:
		return model.EventArgs{Name: target, Value: setting}, need(target != "" && hasSetting, "the form is NAME=VALUE")
	case model.OfSwitch:
		present, valid := model.Bool(text).Value()
		return model.EventArgs{Present: present}, need(valid, "it must be true or false")
	case model.OfDuration:
		args.Duration, err = Duration(text)
		return args, err
	case model.OfSides:
		for side := range strings.SplitSeq(text, ":") {
			args.Sides = append(args.Sides, strings.FieldsFunc(side, func(r rune) bool { return r == ',' || r == ' ' }))
		}
		empty := slices.ContainsFunc(args.Sides, func(side []string) bool { return len(side) == 0 })
		return args, need(!empty, "the form is NODE,NODE:NODE, with a colon between the sides")
	case model.OfOperation:
		args, fields := Spec(text)
		return args, need(fields == SpecFields && args.Resource != "", "the form is RESOURCE_OPERATION_INTERVAL@NODE=CODE, as in db_monitor_10000@node1=7")
	}
	return args, nil
}

// SpecFields counts the parts of "key@node=code".
const SpecFields = 3

// Spec reads as many fields of an operation's spec as it can, and says how many. The
// resource is empty if the key is not "resource_operation_interval".
func Spec(spec string) (args model.EventArgs, fields int) {
	key, rest, _ := strings.Cut(spec, "@")
	if key == "" {
		return args, 0
	}
	if resource, operation, interval, ok := value.SplitOperationKey(key); ok {
		args = model.EventArgs{Resource: resource, Operation: operation, Interval: interval}
	}
	args.Node, rest, _ = strings.Cut(rest, "=")
	if args.Node == "" {
		return args, 1
	}
	if _, err := fmt.Sscanf(rest, "%d", &args.Code); err != nil {
		return args, 2
	}
	return args, SpecFields
}

// Of returns the flags that give events, with their values, unquoted.
func Of(events ...model.Event) (words []string) {
	for _, event := range events {
		name, text := flagOf(event)
		words = append(words, "--"+name)
		if _, bare := event.(model.Then); !bare {
			words = append(words, text)
		}
	}
	return words
}

func flagOf(event model.Event) (name, text string) {
	// These have no flag of their own name.
	switch e := event.(type) {
	case model.NodeMaintenance:
		return "maintenance", e.Node
	case model.ResourceMaintenance:
		return "maintenance", e.Resource
	case model.NodeEndMaintenance:
		return "end-maintenance", e.Node
	case model.ResourceEndMaintenance:
		return "end-maintenance", e.Resource
	case model.SetTime:
		return "set-datetime", e.Time.Format(time.RFC3339)
	case model.SetOption:
		switch {
		case e.Name == "have-watchdog":
			return "watchdog", e.Value
		case e.Name == "maintenance-mode" && value.IsTrue(e.Value):
			return "maintenance", "cluster"
		case e.Name == "maintenance-mode":
			return "end-maintenance", "cluster"
		}
	}
	kind, args := model.Describe(event)
	return kind.Name, Value(kind.Form, args)
}

// Value is the reverse of [Parse].
func Value(form model.EventForm, a model.EventArgs) string {
	switch form {
	case model.OfResourceAnyNode, model.OfResourceOnNode:
		if a.Resource == "" {
			a.Resource = "*"
		}
		return strings.TrimSuffix(a.Resource+"@"+a.Node, "@")
	case model.OfAttribute, model.OfParameter:
		return a.Name + "@" + a.Node + a.Resource + "=" + a.Value
	case model.OfOption:
		return a.Name + "=" + a.Value
	case model.OfOperation:
		return value.OperationKey(a.Resource, a.Operation, a.Interval) + "@" + a.Node + "=" + strconv.Itoa(int(a.Code))
	case model.OfSwitch:
		return strconv.FormatBool(a.Present)
	case model.OfDuration:
		return a.Duration.String()
	case model.OfSides:
		sides := make([]string, len(a.Sides))
		for i, side := range a.Sides {
			sides[i] = strings.Join(side, ",")
		}
		return strings.Join(sides, ":")
	}
	return a.Node + a.Resource + a.Ticket
}

// Quote returns words as a line for a POSIX shell.
func Quote(words ...string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=@:,./%", r)
	}
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsFunc(word, needsQuotes) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
