package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/rollout/internal/perform"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// Fault is a host and a task at which something goes wrong. It covers every task
// of that name, which may be as written or as Ansible prints it.
type Fault struct {
	Host string `json:"host"`
	Task string `json:"task"`
}

// ParseFault reads "HOST:TASK", split at the first colon.
func ParseFault(text string) (Fault, error) {
	host, task, _ := strings.Cut(text, ":")
	if host == "" || task == "" {
		return Fault{}, fmt.Errorf("expected HOST:TASK, not %q", text)
	}
	return Fault{host, task}, nil
}

// String returns the form that [ParseFault] reads.
func (f Fault) String() string { return f.Host + ":" + f.Task }

// injection is a fault that waits for its task.
type injection struct {
	Fault
	result perform.Result
	// written is set if some task has that very name, and known if the run has come
	// to one that it could mean.
	written, known bool
	met            bool
}

// covers reports whether the fault is about a task.
func (f *injection) covers(task *playbook.Task, name perform.Name) bool {
	return f.Task == name.Text || f.Task == task.Name || !f.written && name.Could != nil && name.Could(f.Task)
}

type injections []*injection

func newInjections(options Options, written []string) injections {
	var all injections
	add := func(faults []Fault, result perform.Result) {
		for _, fault := range faults {
			all = append(all, &injection{Fault: fault, result: result, written: slices.Contains(written, fault.Task)})
		}
	}
	add(options.Fail, perform.Failed)
	add(options.Unreachable, perform.Unreachable)
	return all
}

// name reports whether some fault may be about a task whose name is not rendered yet.
func (all injections) name(task *playbook.Task) bool {
	if len(all) == 0 {
		return false
	}
	name := perform.Name{Text: task.Name, Could: perform.Resembles(task.Name)}
	return slices.ContainsFunc(all, func(f *injection) bool { return f.covers(task, name) })
}

// meet returns what a task meets on the host. A host that cannot be reached cannot
// fail.
func (h *host) meet(s *step, unfailing bool) perform.Result {
	met := perform.Succeeded
	for _, fault := range h.faults {
		if fault.covers(s.task, s.name) && (!unfailing || fault.result == perform.Unreachable) {
			fault.met, met = true, max(met, fault.result)
		}
	}
	return met
}

// checkFaults refuses a mistyped host or task. That has to wait for the end of the run,
// which may add hosts and render names.
func (r *run) checkFaults() error {
	for _, fault := range r.faults {
		_, found := r.inventory.Lookup(fault.Host)
		if !found {
			return fmt.Errorf("the inventory has no host %q%s", fault.Host, suggest.Hint(fault.Host, r.inventory.Hosts))
		}
		if !fault.written && !fault.known && !r.couldName(fault.Task) {
			return playbook.UnknownTask(fault.Task, slices.Concat(r.renderedNames, r.layout.TaskNames))
		}
	}
	return nil
}

// couldName reports whether a task that the run never came to could go by a name.
func (r *run) couldName(name string) bool {
	return slices.ContainsFunc(r.layout.TaskNames, func(written string) bool {
		resembles := perform.Resembles(written)
		return resembles != nil && !r.rendered[written] && resembles(name)
	})
}
