// Package playbook reads an Ansible playbook, with its imports, includes and
// roles, and lays each play out as one row of tasks. It keeps only what decides
// which host runs what, and notes whatever it had to assume.
package playbook

import (
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
)

const (
	// MaxEntries is the most plays, blocks, roles and tasks in a playbook, counting
	// a file each time it is used.
	MaxEntries = 100_000
	// MaxDepth is how deep blocks, imports, includes and roles may nest.
	MaxDepth = 100
)

// FactsTask is the name of the task that starts a play by default.
const FactsTask = "Gathering Facts"

// Playbook is a list of plays.
type Playbook struct {
	Plays []Play
	Notes []Note
	// TaskNames lists once each task that was seen, whether or not it can run.
	TaskNames []string
}

// Note is something that had to be assumed.
type Note struct {
	Position model.Position
	Text     string
}

// Order rearranges a play's hosts.
type Order string

// The orders that can be predicted.
const (
	InventoryOrder   Order = "inventory"
	ReverseInventory Order = "reverse_inventory"
	Sorted           Order = "sorted"
	ReverseSorted    Order = "reverse_sorted"
)

// Play is a row of tasks for some hosts.
type Play struct {
	Name     string
	Position model.Position
	Hosts    inventory.Pattern
	Order    Order
	Serial   Serial
	// MaxFail is max_fail_percentage, or nil if that is unset.
	MaxFail *float64
	// Tasks holds each block as its body, its rescue and its always.
	Tasks []Task
}

// Keywords are the settings that a task inherits from around it.
type Keywords struct {
	AnyErrorsFatal, IgnoreErrors, IgnoreUnreachable, RunOnce bool
}

// Kind tells apart the few modules that matter.
type Kind uint8

// The kinds of task.
const (
	// Ordinary is any module not named below.
	Ordinary Kind = iota
	// Solo is pause or add_host, which one host runs for the whole batch.
	Solo
	// Include cannot fail. Its contents follow it in the row.
	Include
	// Meta cannot fail, and no host is seen to run it.
	Meta
)

// Task is one place in the row.
type Task struct {
	Name string
	Kind Kind
	Keywords
	In Place
	// Contents is how many of the following tasks an [Include] brought in.
	Contents int
}

// OneHost reports whether only the first host to reach the task runs it.
func (t *Task) OneHost() bool { return t.Kind == Solo || t.RunOnce && t.Kind != Meta }

// CanFail reports whether a fault has any effect on the task.
func (t *Task) CanFail() bool { return t.Kind == Ordinary || t.Kind == Solo }

// Fatal reports whether one host's trouble in the task fails the other hosts.
func (t *Task) Fatal() bool {
	return t.CanFail() && (t.AnyErrorsFatal || t.OneHost()) && !t.IgnoreErrors
}

// Part is one of a block's three lists.
type Part uint8

// The parts, in their order in the row.
const (
	Body Part = iota
	Rescue
	Always
)

// Place is a part of a block. The zero Place is outside any block.
type Place struct {
	Block *Block
	Part  Part
}

// Block is a stretch of the row.
type Block struct {
	In Place
	// End holds, for each part, the index that follows its last task.
	End [Always + 1]int
}

// Has reports whether the block's [Rescue] or [Always] holds a task.
func (b *Block) Has(part Part) bool { return b.End[part] > b.End[part-1] }

// Rescued reports whether the place is, at any depth, in the body of a block
// that has a rescue.
func (p Place) Rescued() bool {
	return p.within(func(p Place) bool { return p.Part == Body && p.Block.Has(Rescue) })
}

// Guarded reports whether a host that fails here still has tasks to run.
func (p Place) Guarded() bool {
	return p.Rescued() || p.within(func(p Place) bool { return p.Part != Always && p.Block.Has(Always) })
}

// Cleanup reports whether the place is, at any depth, in a rescue or an always.
func (p Place) Cleanup() bool {
	return p.within(func(p Place) bool { return p.Part != Body })
}

func (p Place) within(match func(Place) bool) bool {
	for ; p.Block != nil; p = p.Block.In {
		if match(p) {
			return true
		}
	}
	return false
}
