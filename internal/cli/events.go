package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

// eventFlags are the flags for things that happen to a cluster: crm_simulate's,
// and then an administrator's.
type eventFlags struct {
	quorum, watchdog, date           string
	up, down, fail                   []string
	grant, revoke, standby, activate []string
	results, failures                []string
	admin                            []adminEvent
}

func (f *eventFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.up, "node-up", "u", nil, "bring `NODE` online")
	flags.StringArrayVarP(&f.down, "node-down", "d", nil, "take `NODE` cleanly offline")
	flags.StringArrayVarP(&f.fail, "node-fail", "f", nil, "lose `NODE` without warning")
	flags.StringArrayVarP(&f.results, "op-inject", "i", nil, "record a result; `SPEC` is like db_monitor_10000@node1=7")
	flags.StringArrayVarP(&f.failures, "op-fail", "F", nil, "fail the operation `SPEC` if the transition runs it")
	flags.StringArrayVarP(&f.grant, "ticket-grant", "g", nil, "grant `TICKET`")
	flags.StringArrayVarP(&f.revoke, "ticket-revoke", "r", nil, "revoke `TICKET`")
	flags.StringArrayVarP(&f.standby, "ticket-standby", "b", nil, "put `TICKET` in standby")
	flags.StringArrayVarP(&f.activate, "ticket-activate", "e", nil, "end the standby of `TICKET`")
	flags.StringVarP(&f.quorum, "quorum", "q", "", "set quorum to `BOOL`")
	flags.StringVarP(&f.watchdog, "watchdog", "w", "", "set have-watchdog to `BOOL`")
	f.registerDate(flags)
	f.registerAdmin(flags)
}

func (f *eventFlags) registerDate(flags *pflag.FlagSet) {
	flags.StringVarP(&f.date, "set-datetime", "t", "", "set the cluster's clock to `DATE` (ISO 8601)")
}

// none reports whether no event was asked for.
func (f *eventFlags) none() bool {
	return f.quorum == "" && len(f.failures) == 0 && !f.modifies()
}

// modifies reports whether an event other than a change of quorum alters the CIB.
func (f *eventFlags) modifies() bool {
	return f.watchdog != "" || len(f.admin) > 0 ||
		len(slices.Concat(f.up, f.down, f.fail, f.grant, f.revoke, f.standby, f.activate, f.results)) > 0
}

// options returns what the engine must know of the flags, and of the real time.
func (f *eventFlags) options(cluster *model.Cluster, now time.Time) []pengine.Option {
	clock, _ := f.clock(cluster, now)
	options := []pengine.Option{pengine.WithTime(clock), pengine.WithStamp(now)}
	if len(f.up) > 0 {
		options = append(options, pengine.WithNodeCreation())
	}
	return options
}

// clock returns the cluster's time, and a line that says where it came from
// unless that is the real clock.
func (f *eventFlags) clock(cluster *model.Cluster, now time.Time) (clock time.Time, origin string) {
	switch {
	case f.date != "":
		clock, ok := value.Date(f.date, now)
		if !ok {
			clock = now
		}
		return clock, "Setting effective cluster time: " + f.date
	case cluster.Status != nil && cluster.Status.Time != 0:
		clock = time.Unix(cluster.Status.Time, 0)
		return clock, "Using the original execution date of: " + clock.UTC().Format(time.DateTime) + "Z"
	}
	return now, ""
}

func (f *eventFlags) badDate(now time.Time) bool {
	_, ok := value.Date(f.date, now)
	return !ok && f.date != ""
}

func (f *eventFlags) warnOfDate(cmd *cobra.Command, now time.Time) {
	if f.badDate(now) {
		warnf(cmd, "%q is not an ISO 8601 date: using the present time", f.date)
	}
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

// parse returns the events in the order that crm_simulate applies them,
// whatever their order on the command line, and then the administrator's. The
// status is that before them.
func (f *eventFlags) parse(status *pengine.Snapshot) (eventList, error) {
	var list eventList
	add := func(text string, event model.Event) {
		list.events = append(list.events, event)
		list.arguments = append(list.arguments, render.Argument{Text: text})
	}
	if f.quorum != "" {
		present, valid := model.Bool(f.quorum).Value()
		if !valid {
			return list, &exitError{exitUsage, fmt.Errorf("--quorum must be true or false, not %q", f.quorum)}
		}
		add(f.quorum, model.Quorum{Present: present})
	}
	if f.watchdog != "" {
		add(f.watchdog, model.SetOption{Name: "have-watchdog", Value: f.watchdog})
	}
	for _, node := range f.up {
		add(node, model.NodeUp{Node: node})
	}
	for _, node := range f.down {
		add(node, model.NodeDown{Node: node})
	}
	for _, node := range f.fail {
		add(node, model.NodeFail{Node: node})
	}
	for _, ticket := range f.grant {
		add(ticket, model.TicketGrant{Ticket: ticket})
	}
	for _, ticket := range f.revoke {
		add(ticket, model.TicketRevoke{Ticket: ticket})
	}
	for _, ticket := range f.standby {
		add(ticket, model.TicketStandby{Ticket: ticket})
	}
	for _, ticket := range f.activate {
		add(ticket, model.TicketActivate{Ticket: ticket})
	}
	for _, spec := range f.results {
		result, err := parseResult(spec, status)
		if err != nil {
			list.rejected = append(list.rejected, err)
			list.arguments = append(list.arguments, render.Argument{Text: spec, Rejected: true})
			continue
		}
		add(spec, result)
	}
	for _, spec := range f.failures {
		failure, err := parseFailure(spec)
		if err != nil {
			list.rejected = append(list.rejected, err)
			continue
		}
		list.events = append(list.events, failure)
	}
	for _, resolve := range f.admin {
		event, err := resolve(status)
		if err != nil {
			return list, err
		}
		list.events = append(list.events, event)
	}
	return list, nil
}

// rejection is a message of crm_simulate's, kept to the letter.
func rejection(parts ...string) error { return errors.New(strings.Join(parts, "")) }

func parseResult(spec string, status *pengine.Snapshot) (model.OperationResult, error) {
	result, fields := parseSpec(spec)
	switch {
	case fields < specFields:
		return result, rejection("Invalid operation spec: ", spec, ".  Only found ", strconv.Itoa(fields), " fields")
	case result.Resource == "":
		return result, rejection("Invalid resource name: (null)")
	case status.Resource(result.Resource) == nil:
		return result, rejection("Invalid resource name: ", result.Resource)
	}
	return result, nil
}

func parseFailure(spec string) (model.OperationFailure, error) {
	result, fields := parseSpec(spec)
	var err error
	switch {
	case result.Resource == "" || result.Node == "":
		err = rejection("Invalid failed operation '", spec, "' (the form is RESOURCE_OPERATION_INTERVAL@NODE=CODE)")
	case fields < specFields:
		err = rejection("Invalid failed operation '", spec, "' (result code must be integer)")
	}
	return model.OperationFailure(result), err
}

// specFields counts the parts of "key@node=code".
const specFields = 3

// parseSpec reads as many fields of a spec as it can, and says how many. The
// resource is empty if the key is not "resource_operation_interval".
func parseSpec(spec string) (result model.OperationResult, fields int) {
	key, rest, _ := strings.Cut(spec, "@")
	if key == "" {
		return result, 0
	}
	if resource, operation, interval, ok := value.SplitOperationKey(key); ok {
		result = model.OperationResult{Resource: resource, Operation: operation, Interval: interval}
	}
	result.Node, rest, _ = strings.Cut(rest, "=")
	if result.Node == "" {
		return result, 1
	}
	if _, err := fmt.Sscanf(rest, "%d", &result.Code); err != nil {
		return result, 2
	}
	return result, specFields
}
