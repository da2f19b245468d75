package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

// eventFlags are the flags for things that happen to a cluster, and for its clock.
type eventFlags struct {
	date string
	// typed are in the order of the command line.
	typed []typedEvent
}

// typedEvent is one use of an event's flag.
type typedEvent struct {
	kind model.EventKind
	text string
	// rank is the event's place in crm_simulate's order. All that crm_simulate does
	// not have share the last.
	rank int
	// make gives the event, once the cluster's nodes and resources are known.
	make func(*pengine.Snapshot) (model.Event, error)
}

// ownRank is the rank of the events that crm_simulate does not have.
const ownRank = 1000

// register adds a flag for every event, and for the clock.
func (f *eventFlags) register(cmd *cobra.Command) {
	f.registerExcept(cmd.Flags())
	f.registerDate(cmd.Flags())
}

func (f *eventFlags) registerExcept(all *pflag.FlagSet, omitted ...string) {
	flags := newGroup()
	defer addGroup(all, flags, eventGroup)
	for rank, kind := range model.EventKinds() {
		switch {
		case slices.Contains(omitted, kind.Name):
		case kind.Form == model.OfOption:
			f.registerWatchdog(flags, kind, rank)
		case kind.Letter != "":
			f.registerImitated(flags, kind, rank)
		case kind.Form == model.Bare:
			flags.BoolFunc(kind.Name, kind.Usage, func(string) error { return f.add(kind, "") })
		case kind.Usage != "":
			flags.Func(kind.Name, kind.Usage, func(text string) error { return f.add(kind, text) })
		}
	}
	f.registerMaintenance(flags, "maintenance", "put `NAME` in maintenance: a node, a resource, or \"cluster\"", true)
	f.registerMaintenance(flags, "end-maintenance", "end the maintenance of `NAME`", false)
}

func (f *eventFlags) add(kind model.EventKind, text string) error {
	event, err := flagtext.Parse(kind, text)
	f.typed = append(f.typed, typedEvent{kind, text, ownRank, func(*pengine.Snapshot) (model.Event, error) { return event, nil }})
	return err
}

// registerImitated adds a flag of crm_simulate's, which finds fault with a value
// only after it has read the cluster.
func (f *eventFlags) registerImitated(flags *pflag.FlagSet, kind model.EventKind, rank int) {
	flags.FuncP(kind.Name, kind.Letter, kind.Usage, func(text string) error {
		if kind.Form == model.OfSwitch && !f.replace(kind, text) {
			return nil
		}
		f.typed = append(f.typed, typedEvent{kind, text, rank, func(status *pengine.Snapshot) (model.Event, error) {
			return parseImitated(kind, text, status)
		}})
		return nil
	})
}

func (f *eventFlags) registerWatchdog(flags *pflag.FlagSet, kind model.EventKind, rank int) {
	flags.FuncP("watchdog", "w", "set have-watchdog to `BOOL`", func(text string) error {
		if f.replace(kind, text) {
			f.typed = append(f.typed, typedEvent{kind, text, rank, func(*pengine.Snapshot) (model.Event, error) {
				return model.SetOption{Name: "have-watchdog", Value: text}, nil
			}})
		}
		return nil
	})
}

// replace makes room for a flag of which only the last use since any --then counts.
// It reports whether there is a new value.
func (f *eventFlags) replace(kind model.EventKind, text string) bool {
	for i, earlier := range slices.Backward(f.typed) {
		if earlier.kind.Form == model.Bare {
			break
		}
		if earlier.kind.Name == kind.Name {
			f.typed = slices.Delete(f.typed, i, i+1)
		}
	}
	return text != ""
}

// registerMaintenance adds a flag that takes the name of a node, of a resource, or
// "cluster", tried in that order.
func (f *eventFlags) registerMaintenance(flags *pflag.FlagSet, flag, usage string, on bool) {
	flags.Func(flag, usage, func(name string) error {
		f.typed = append(f.typed, typedEvent{model.EventKind{Name: flag, Form: model.OfResource}, name, ownRank,
			func(status *pengine.Snapshot) (model.Event, error) { return maintenanceEvent(status, name, on) }})
		return nil
	})
}

func maintenanceEvent(status *pengine.Snapshot, name string, on bool) (model.Event, error) {
	isNode := slices.ContainsFunc(status.Nodes, func(n pengine.NodeStatus) bool { return strings.EqualFold(n.Name, name) })
	isResource := status.Instances(name) != nil
	switch {
	case isNode && on:
		return model.NodeMaintenance{Node: name}, nil
	case isNode:
		return model.NodeEndMaintenance{Node: name}, nil
	case !isResource && name == "cluster":
		return model.SetOption{Name: "maintenance-mode", Value: strconv.FormatBool(on)}, nil
	case !isResource && suggest.Hint(name, []string{"cluster"}) != "":
		return nil, model.UnknownName(model.ResourceOrNodeName, name, []string{"cluster"})
	case on:
		return model.ResourceMaintenance{Resource: name}, nil
	}
	return model.ResourceEndMaintenance{Resource: name}, nil
}

// none reports whether no event was asked for.
func (f *eventFlags) none() bool { return len(f.typed) == 0 }

// has reports whether there is an event of the kind that example has.
func (f *eventFlags) has(example model.Event) bool {
	kind, _ := model.Describe(example)
	return slices.ContainsFunc(f.typed, func(e typedEvent) bool { return e.kind.Name == kind.Name })
}

// beginsByHand reports whether nodes are brought up before the cluster first settles. Whoever
// does that to a cluster without state wants the others offline.
func (f *eventFlags) beginsByHand() bool {
	end := slices.IndexFunc(f.typed, func(e typedEvent) bool { return e.kind.Form == model.Bare })
	if end < 0 {
		end = len(f.typed)
	}
	first := eventFlags{typed: f.typed[:end]}
	return first.has(model.NodeUp{})
}

// newNodes returns the nodes that are brought up, and that a cluster does not list.
func (f *eventFlags) newNodes(cluster *model.Cluster) (names []string) {
	up, _ := model.Describe(model.NodeUp{})
	for _, e := range f.typed {
		if e.kind.Name == up.Name && !slices.ContainsFunc(cluster.Nodes, func(n model.Node) bool { return strings.EqualFold(n.Name, e.text) }) {
			names = append(names, e.text)
		}
	}
	return names
}

// imitable reports whether crm_simulate has all the events.
func (f *eventFlags) imitable() bool {
	return !slices.ContainsFunc(f.typed, func(e typedEvent) bool { return e.rank == ownRank })
}

// live reports whether any event needs more than one transition.
func (f *eventFlags) live() bool {
	return slices.ContainsFunc(f.typed, func(e typedEvent) bool { return e.kind.Live })
}

// dropLoneQuorum removes a change of quorum if no other event alters the CIB, and
// reports whether it has.
func (f *eventFlags) dropLoneQuorum() bool {
	isQuorum := func(e typedEvent) bool { return e.kind.Form == model.OfSwitch }
	alters := slices.ContainsFunc(f.typed, func(e typedEvent) bool { return !isQuorum(e) && !e.kind.Lasts })
	if alters || !slices.ContainsFunc(f.typed, isQuorum) {
		return false
	}
	f.typed = slices.DeleteFunc(f.typed, isQuorum)
	return true
}

// eventList is what the event flags ask for.
type eventList struct {
	events []model.Event
	// arguments are for reports, which repeat the events as they were typed.
	arguments []render.Argument
	// rejected says why some specs were left out. crm_simulate goes on without
	// them; a command that need not imitate it should stop.
	rejected []error
}

// parse returns the events. Between one --then and the next, they are in the order
// in which crm_simulate applies them, and then come those that it does not have. The
// status is that before them.
func (f *eventFlags) parse(status *pengine.Snapshot) (eventList, error) {
	ordered := slices.Clone(f.typed)
	for rest := ordered; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(e typedEvent) bool { return e.kind.Form == model.Bare }) + 1
		end = cmp.Or(end, len(rest))
		slices.SortStableFunc(rest[:end], func(a, b typedEvent) int { return a.rank - b.rank })
		rest = rest[end:]
	}

	var list eventList
	for _, typed := range ordered {
		event, err := typed.make(status)
		_, rejected := errors.AsType[rejection](err)
		switch {
		case rejected:
			list.rejected = append(list.rejected, err)
		case err != nil:
			return list, err
		default:
			list.events = append(list.events, event)
		}
		if typed.rank != ownRank && !typed.kind.Lasts {
			list.arguments = append(list.arguments, render.Argument{Text: typed.text, Rejected: rejected})
		}
	}
	return list, nil
}

// rejection is a message of crm_simulate's, kept to the letter.
type rejection string

func (r rejection) Error() string { return string(r) }

func parseImitated(kind model.EventKind, text string, status *pengine.Snapshot) (model.Event, error) {
	if kind.Form != model.OfOperation {
		event, err := flagtext.Parse(kind, text)
		if err != nil {
			return nil, &exitError{exitUsage, fmt.Errorf("--%s must be true or false, not %q", kind.Name, text)}
		}
		return event, nil
	}
	args, fields := flagtext.Spec(text)
	switch {
	case kind.Lasts && (args.Resource == "" || args.Node == ""):
		return nil, rejection("Invalid failed operation '" + text + "' (the form is RESOURCE_OPERATION_INTERVAL@NODE=CODE)")
	case kind.Lasts && fields < flagtext.SpecFields:
		return nil, rejection("Invalid failed operation '" + text + "' (result code must be integer)")
	case kind.Lasts:
	case fields < flagtext.SpecFields:
		return nil, rejection("Invalid operation spec: " + text + ".  Only found " + strconv.Itoa(fields) + " fields")
	case args.Resource == "":
		return nil, rejection("Invalid resource name: (null)")
	case status.Resource(args.Resource) == nil:
		return nil, rejection("Invalid resource name: " + args.Resource)
	}
	return kind.New(args), nil
}
