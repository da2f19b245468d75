// Package rollout predicts an Ansible rolling upgrade: the batches, how far each
// host gets when some of them fail, and whether and where the run stops.
//
// It reads real playbooks and inventories and runs nothing. The prediction is
// what ansible-core 2.20 does under the linear strategy, oddities included.
// Whatever it has to assume is listed in [Result.Notes].
//
// [Predict] takes a [Playbook] and an [Inventory]. [Assess] plays its [Result]
// out on a Pacemaker cluster, and tells what moves and what is lost as each batch
// goes down. A [Report] writes both as text or JSON.
package rollout

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// Playbook is a playbook with its imports, includes and roles. It may be used for
// many predictions, from many goroutines.
type Playbook struct {
	book playbook.Playbook
	// minimal marks the one that nobody wrote, whose plays are of no interest.
	minimal bool
}

// ReadPlaybook reads the playbook at path. Each of extraVars is what
// ansible-playbook takes after -e, such as "batch=4"; the last to set a name wins.
// A mistake in a file is reported as a *model.ReadError.
func ReadPlaybook(path string, extraVars ...string) (*Playbook, error) {
	book, err := playbook.Read(path, extraVars...)
	if err != nil {
		return nil, err
	}
	return &Playbook{book: *book}, nil
}

// UpgradeTask is the only task of [MinimalPlaybook].
const UpgradeTask = "Upgrade"

// MinimalPlaybook returns a playbook that runs [UpgradeTask] on all hosts, one at
// a time unless [Options.Serial] says otherwise.
func MinimalPlaybook() *Playbook {
	play := playbook.Play{
		Name: UpgradeTask, Hosts: inventory.Pattern{"all"},
		Serial: playbook.Serial{{Number: 1}}, Tasks: []playbook.Task{{Name: UpgradeTask}},
	}
	return &Playbook{book: playbook.Playbook{Plays: []playbook.Play{play}, TaskNames: []string{UpgradeTask}}, minimal: true}
}

// Inventory is a set of hosts and groups. It may be used for many predictions,
// from many goroutines.
type Inventory struct{ hosts inventory.Inventory }

// ReadInventory combines sources, each what ansible-playbook takes after -i: an
// INI or YAML file, or a list of hosts with commas. Its errors are like those of
// [ReadPlaybook].
func ReadInventory(sources ...string) (*Inventory, error) {
	hosts, err := inventory.Read(sources...)
	if err != nil {
		return nil, err
	}
	return &Inventory{*hosts}, nil
}

// ClusterInventory returns an inventory of a cluster's nodes, in the order of its
// configuration. It leaves out remote and guest nodes.
func ClusterInventory(cluster *model.Cluster) (*Inventory, error) {
	if err := cluster.Check(); err != nil {
		return nil, err
	}
	var names []string
	for _, node := range cluster.Nodes {
		if !node.Remote {
			names = append(names, node.Name)
		}
	}
	hosts, err := inventory.Of(names)
	if err != nil {
		return nil, err
	}
	return &Inventory{*hosts}, nil
}

// Fault is a host and a task at which something goes wrong. It covers every task
// of that name.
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

// Options say what happens during a run. With none, every task succeeds.
type Options struct {
	// Fail and Unreachable list where tasks fail and where they find their host
	// unreachable. Naming an unknown host or task is an error.
	Fail, Unreachable []Fault
	// Limit is a pattern that narrows every play's hosts.
	Limit string
	// Serial, such as "2", "25%" or "1,2,50%", replaces the serial of the plays that
	// have one or, if none has, of them all.
	Serial string
	// ShrinkingBatch reproduces a defect of Ansible before 2.4.2, which measured
	// max_fail_percentage against the hosts still running instead of the batch.
	ShrinkingBatch bool
}

// maxWork bounds hosts times tasks, summed over the plays, and so a Result's size.
const maxWork = 20_000_000

// Predict tells what ansible-playbook would do. It changes none of its arguments.
func Predict(book *Playbook, inv *Inventory, options Options) (*Result, error) {
	if book == nil || inv == nil {
		return nil, errors.New("a prediction needs a playbook and an inventory")
	}
	plays, err := withSerial(book.book.Plays, options.Serial)
	if err != nil {
		return nil, err
	}
	selector := inventory.NewSelector(&inv.hosts)
	selections, err := selectHosts(plays, selector, options.Limit)
	if err != nil {
		return nil, err
	}
	r := newRun(selector.Hosts, len(inv.hosts.Hosts), options)
	if err := r.inject(options.Fail, failure, selector, book.book.TaskNames); err != nil {
		return nil, err
	}
	if err := r.inject(options.Unreachable, noAnswer, selector, book.book.TaskNames); err != nil {
		return nil, err
	}
	for i := range plays {
		r.play(&plays[i], selections[i])
	}
	r.finish(book.book.Notes)
	analyse(r.result, plays, selector)
	r.result.minimal = book.minimal
	return r.result, nil
}

// withSerial applies [Options.Serial].
func withSerial(plays []playbook.Play, text string) ([]playbook.Play, error) {
	if text == "" {
		return plays, nil
	}
	var serial playbook.Serial
	for item := range strings.SplitSeq(text, ",") {
		size, err := playbook.ParseSize(item)
		if err != nil {
			return nil, err
		}
		if size.Number < 1 {
			return nil, fmt.Errorf("serial must be at least 1, not %s", size)
		}
		serial = append(serial, size)
	}
	plays = slices.Clone(plays)
	noneHas := !slices.ContainsFunc(plays, func(play playbook.Play) bool { return len(play.Serial) > 0 })
	for i := range plays {
		if noneHas || len(plays[i].Serial) > 0 {
			plays[i].Serial = serial
		}
	}
	return plays, nil
}

// selectHosts returns the hosts of each play, in the order of its batches.
func selectHosts(plays []playbook.Play, selector *inventory.Selector, limit string) ([][]int, error) {
	allowed, err := parseLimit(limit, selector)
	if err != nil {
		return nil, err
	}
	selections, work := make([][]int, len(plays)), 0
	for i, play := range plays {
		hosts := selector.Select(play.Hosts)
		if allowed != nil {
			hosts = slices.DeleteFunc(hosts, func(id int) bool { return !allowed[id] })
		}
		if work += len(hosts) * max(len(play.Tasks), 1); work > maxWork {
			return nil, fmt.Errorf("%s: the run exceeds the limit of %d hosts times tasks", play.Position, maxWork)
		}
		if play.Order == playbook.Sorted || play.Order == playbook.ReverseSorted {
			slices.SortFunc(hosts, func(a, b int) int { return strings.Compare(selector.Hosts[a], selector.Hosts[b]) })
		}
		if play.Order == playbook.ReverseInventory || play.Order == playbook.ReverseSorted {
			slices.Reverse(hosts)
		}
		selections[i] = hosts
	}
	return selections, nil
}

// parseLimit returns the hosts that a limit allows, or nil if there is no limit.
func parseLimit(limit string, selector *inventory.Selector) (map[int]bool, error) {
	pattern, ok := inventory.ParsePattern(limit)
	if !ok || strings.HasPrefix(limit, "@") {
		return nil, errors.New("a limit is made of names and globs; regular expressions, subscripts and @files are not supported")
	}
	if len(pattern) == 0 {
		return nil, nil
	}
	allowed := map[int]bool{}
	for _, id := range selector.Select(pattern) {
		allowed[id] = true
	}
	if len(allowed) == 0 {
		_, hint := selector.Unknown(pattern)
		return nil, fmt.Errorf("the limit %q matches no host%s", limit, hint)
	}
	return allowed, nil
}

// inject records where trouble strikes. A later call overrides an earlier one.
func (r *run) inject(faults []Fault, kind trouble, selector *inventory.Selector, tasks []string) error {
	for _, fault := range faults {
		id, ok := selector.Lookup(fault.Host)
		if !ok {
			return fmt.Errorf("the inventory has no host %q%s", fault.Host, suggest.Hint(fault.Host, selector.Hosts))
		}
		if !slices.Contains(tasks, fault.Task) {
			return fmt.Errorf("the playbook has no task %q%s", fault.Task, taskHint(fault.Task, tasks))
		}
		planned := &injection{Fault: fault, kind: kind}
		r.faults = append(r.faults, planned)
		if id < len(r.hosts) { // Otherwise it is the local host, and no play selects it.
			r.hosts[id].faults = append(r.hosts[id].faults, planned)
		}
	}
	return nil
}

// taskHint also sees through the commonest slips: leaving out a role's prefix,
// and giving only the start of a name.
func taskHint(name string, tasks []string) string {
	if hint := suggest.Hint(name, tasks); hint != "" {
		return hint
	}
	for _, task := range tasks {
		_, bare, _ := strings.Cut(task, " : ")
		if _, near := suggest.Closest(name, []string{bare}); near || strings.Contains(strings.ToLower(task), strings.ToLower(name)) {
			return fmt.Sprintf(" (did you mean %q?)", task)
		}
	}
	return ""
}
