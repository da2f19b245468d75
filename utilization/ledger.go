// Package utilization keeps the books on node capacity: what each resource
// demands, what each node has left, and which nodes a resource still fits on.
package utilization

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/pacemaker/hashorder"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// dimension numbers the names of capacities.
type dimension int32

type amount struct {
	dimension dimension
	value     int32
}

// account is the free capacity of one node.
type account struct {
	free []int32 // by dimension; short where the rest is zero
	// touched lists the dimensions that arithmetic has changed, in that order.
	touched []dimension
}

func (a *account) left(d dimension) int32 {
	if int(d) >= len(a.free) {
		return 0
	}
	return a.free[d]
}

func (a *account) set(d dimension, free int32) {
	for int(d) >= len(a.free) {
		a.free = append(a.free, 0)
	}
	a.free[d] = free
}

// Ledger tracks free capacity while resources are assigned. What is running now
// does not count, only what has been assigned.
type Ledger struct {
	names      []string
	dimensions map[string]dimension
	accounts   []account  // by NodeID
	demands    [][]amount // by ResourceID
	companions companions
}

// NewLedger opens the books for nodes and resources, both indexed by ID.
func NewLedger(nodes []*sched.Node, resources []*sched.Resource) *Ledger {
	l := &Ledger{accounts: make([]account, len(nodes))}
	for i, n := range nodes {
		for _, attr := range n.Utilization {
			l.accounts[i].set(l.dimension(attr.Name), Parse(attr.Value))
		}
	}
	var all []amount
	for i, r := range resources {
		if r.Kind != sched.Primitive || len(r.Utilization) == 0 {
			continue
		}
		if l.demands == nil {
			l.demands = make([][]amount, len(resources))
		}
		start := len(all)
		for _, attr := range r.Utilization {
			all = append(all, amount{l.dimension(attr.Name), Parse(attr.Value)})
		}
		l.demands[i] = all[start:]
	}
	return l
}

// Parse reads an amount. Pacemaker takes text that is not a number for the
// lowest amount there is.
func Parse(text string) int32 {
	n, ok := value.Int(text)
	if !ok {
		if score, huge := value.Score(text); huge && score > 0 && text[len(text)-1] <= '9' {
			return math.MaxInt32
		}
		return math.MinInt32
	}
	return clamp(n)
}

func clamp(n int64) int32 { return int32(min(max(n, math.MinInt32), math.MaxInt32)) }

func (l *Ledger) dimension(name string) dimension {
	d, ok := l.dimensions[name]
	if !ok {
		if l.dimensions == nil {
			l.dimensions = map[string]dimension{}
		}
		d = dimension(len(l.names))
		l.dimensions[name], l.names = d, append(l.names, name)
	}
	return d
}

func (l *Ledger) demand(r *sched.Resource) []amount {
	if l.demands == nil {
		return nil
	}
	return l.demands[r.ID]
}

// Consume takes a primitive's demand from a node, which may go into debt.
func (l *Ledger) Consume(n *sched.Node, r *sched.Resource) { l.book(n, r, -1) }

// Release gives it back.
func (l *Ledger) Release(n *sched.Node, r *sched.Resource) { l.book(n, r, +1) }

func (l *Ledger) book(n *sched.Node, r *sched.Resource, sign int64) {
	account, demand := &l.accounts[n.ID], l.demand(r)
	untouched := func(a amount) bool { return !slices.Contains(account.touched, a.dimension) }
	if slices.ContainsFunc(demand, untouched) {
		for _, a := range hashorder.Arrange(demand, func(a amount) string { return l.names[a.dimension] }) {
			if untouched(a) {
				account.touched = append(account.touched, a.dimension)
			}
		}
	}
	for _, a := range demand {
		account.set(a.dimension, clamp(int64(account.left(a.dimension))+sign*int64(a.value)))
	}
}

// Compare is negative if a has more free capacity than b: more of more kinds.
// With several kinds this is not transitive.
func (l *Ledger) Compare(a, b *sched.Node) int {
	first, second := &l.accounts[a.ID], &l.accounts[b.ID]
	balance := 0
	for d := range dimension(max(len(first.free), len(second.free))) {
		balance += cmp.Compare(second.left(d), first.left(d))
	}
	return balance
}

// Transitive reports whether [Ledger.Compare] is.
func (l *Ledger) Transitive() bool { return len(l.names) < 2 }

// Free returns what a node has left of each kind of capacity that any node has or any
// resource demands, or nil if there is no such kind.
func (l *Ledger) Free(n *sched.Node) map[string]int {
	if len(l.names) == 0 {
		return nil
	}
	free := make(map[string]int, len(l.names))
	for d, name := range l.names {
		free[name] = int(l.accounts[n.ID].left(dimension(d)))
	}
	return free
}

// Remaining returns a node's free capacity as Pacemaker prints it.
func (l *Ledger) Remaining(n *sched.Node) []model.Attr {
	account, free := &l.accounts[n.ID], slices.Clone(n.Utilization)
	for _, d := range account.touched {
		free.Set(l.names[d], strconv.Itoa(int(account.free[d])))
	}
	return InTableOrder(free)
}

// InTableOrder returns amounts in the order in which Pacemaker prints them.
func InTableOrder(amounts []model.Attr) []model.Attr {
	return hashorder.Arrange(amounts, func(a model.Attr) string { return a.Name })
}
