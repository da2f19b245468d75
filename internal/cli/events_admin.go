package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/engine/inject"
	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// adminEvent makes an event once the cluster's nodes and resources are known.
type adminEvent func(*pengine.Snapshot) (model.Event, error)

// registerAdmin adds the flags for what an administrator does or sees. Their
// events keep the order of the command line.
func (f *eventFlags) registerAdmin(flags *pflag.FlagSet) {
	add := func(event model.Event) {
		f.admin = append(f.admin, func(*pengine.Snapshot) (model.Event, error) { return event, nil })
	}
	named := func(flag, usage string, event func(name string) model.Event) {
		flags.Func(flag, usage, func(name string) error {
			add(event(name))
			return nil
		})
	}
	placed := func(flag, usage string, event func(resource, node string) model.Event) {
		flags.Func(flag, usage, func(text string) error {
			resource, node, hasNode := strings.Cut(text, "@")
			if resource == "" || hasNode && node == "" {
				return errors.New("the form is RESOURCE or RESOURCE@NODE")
			}
			add(event(resource, node))
			return nil
		})
	}
	maintained := func(flag, usage string, on bool) {
		flags.Func(flag, usage, func(name string) error {
			f.admin = append(f.admin, func(status *pengine.Snapshot) (model.Event, error) {
				begin, end, err := maintenanceEvents(status, name)
				if on {
					return begin, err
				}
				return end, err
			})
			return nil
		})
	}

	named("standby", "put `NODE` in standby", func(n string) model.Event { return model.NodeStandby{Node: n} })
	named("unstandby", "end the standby of `NODE`", func(n string) model.Event { return model.NodeUnstandby{Node: n} })
	maintained("maintenance", "put `NAME` in maintenance: a node, a resource, or \"cluster\"", true)
	maintained("end-maintenance", "end the maintenance of `NAME`", false)
	placed("resource-fail", "have the monitor of `RESOURCE[@NODE]` fail", func(r, n string) model.Event { return model.ResourceFail{Resource: r, Node: n} })
	placed("cannot-start", "fail every start of `RESOURCE[@NODE]`", func(r, n string) model.Event { return model.ResourceCannotStart{Resource: r, Node: n} })
	named("disable", "disable `RESOURCE`", func(r string) model.Event { return model.ResourceDisable{Resource: r} })
	named("enable", "enable `RESOURCE`", func(r string) model.Event { return model.ResourceEnable{Resource: r} })
	placed("move", "move `RESOURCE[@NODE]` to the node, or away from its own", func(r, n string) model.Event { return model.ResourceMove{Resource: r, Node: n} })
	placed("ban", "ban `RESOURCE[@NODE]` from the node, or from its own", func(r, n string) model.Event { return model.ResourceBan{Resource: r, Node: n} })
	placed("ban-promoted", "keep `RESOURCE[@NODE]` from being promoted there", func(r, n string) model.Event {
		return model.ResourceBan{Resource: r, Node: n, Promoted: true}
	})
	placed("clear", "undo the moves and bans of `RESOURCE[@NODE]`", func(r, n string) model.Event { return model.ResourceClear{Resource: r, Node: n} })
	placed("cleanup", "forget the failures of `RESOURCE[@NODE]`, or of '*' for all", func(r, n string) model.Event {
		if r == "*" {
			r = ""
		}
		return model.ResourceCleanup{Resource: r, Node: n}
	})
	flags.Func("node-attr", "set a node attribute, as in `NAME@NODE=VALUE`; no value removes it", func(text string) error {
		target, setting, hasValue := strings.Cut(text, "=")
		name, node, _ := strings.Cut(target, "@")
		if name == "" || node == "" || !hasValue {
			return errors.New("the form is NAME@NODE=VALUE, as in pingd@node1=0")
		}
		add(model.SetNodeAttribute{Node: node, Name: name, Value: setting})
		return nil
	})
	flags.Func("time-passes", "let `DURATION` pass, as in 90s, 10min, 1h30m or 2d", func(text string) error {
		while, err := inject.ParseWhile(text)
		add(model.TimePasses{Duration: while})
		return err
	})
}

func maintenanceEvents(status *pengine.Snapshot, name string) (begin, end model.Event, err error) {
	if n, err := settle.NodeNamed(status, name); err == nil {
		return model.NodeMaintenance{Node: n.Name}, model.NodeEndMaintenance{Node: n.Name}, nil
	}
	known := []string{"cluster"}
	for r := range status.All() {
		if r.ConfigID == name {
			return model.ResourceMaintenance{Resource: name}, model.ResourceEndMaintenance{Resource: name}, nil
		}
		known = append(known, r.ConfigID)
	}
	if name == "cluster" {
		return model.SetOption{Name: "maintenance-mode", Value: "true"}, model.SetOption{Name: "maintenance-mode", Value: "false"}, nil
	}
	for _, n := range status.Nodes {
		known = append(known, n.Name)
	}
	return nil, nil, fmt.Errorf("there is no node or resource %q%s", name, suggest.Hint(name, known))
}
