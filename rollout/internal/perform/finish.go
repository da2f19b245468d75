package perform

import (
	"github.com/pacesim/pacesim/model"
)

// Result is how an attempt ends.
type Result uint8

// The results, from the mildest.
const (
	Succeeded Result = iota
	Failed
	Unreachable
)

// Finish applies an attempt. Its variables go to hosts, which under run_once are all
// those of the batch.
func (p *Performer) Finish(a *Attempt, result Result, hosts ...int) (Notice, error) {
	task := a.Task
	if task.Register != "" {
		p.register(a, result, hosts)
	}
	if result != Succeeded {
		return Notice{}, nil
	}
	for _, j := range a.joins {
		if err := p.enrol(a, j); err != nil {
			return Notice{}, &model.ReadError{Position: task.Position, Err: err}
		}
	}
	if a.Skipped {
		return Notice{}, nil
	}
	p.keepVariables(a, hosts)
	if task.Notify == nil || task.IsInclude() || task.IsHidden() {
		return Notice{}, nil
	}
	return p.notify(a), nil
}

func (p *Performer) keepVariables(a *Attempt, hosts []int) {
	task := a.Task
	if task.SetsFacts {
		for _, host := range hosts {
			p.store.Gather(host, task.Module)
		}
	}
	if a.set.IsEmpty() && a.included.IsEmpty() {
		return
	}
	if task.DelegateTo != nil && p.flag(a, task.DelegateFacts, false) {
		hosts = p.delegates(a)
	}
	for _, host := range hosts {
		p.store.Set(host, a.set)
		p.store.Include(host, a.included)
	}
}

// delegates returns the hosts to which a task hands its facts.
func (p *Performer) delegates(a *Attempt) []int {
	var hosts []int
	for it := range p.items(a) {
		id, found := p.store.Inventory.Lookup(p.delegate(a, it))
		if found {
			hosts = append(hosts, id)
		}
	}
	return hosts
}
