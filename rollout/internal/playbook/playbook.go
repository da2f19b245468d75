// Package playbook reads an Ansible playbook, with its imports and roles, and lays
// each play out as one row of tasks. Whatever depends on a host or on the run so
// far, such as a condition or an include, it leaves as it is written.
package playbook

import (
	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/vars"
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

// Play is a row of tasks for some hosts.
type Play struct {
	Name     jinja.Value
	Position model.Position
	// Place holds the variables that its keywords see.
	Place *vars.Place
	// These are worked out when the play starts. Hosts is nil for one that stands for
	// a playbook which was not found.
	Hosts, Order, Serial, MaxFail, Strategy, AnyErrorsFatal *Setting
	// HostFiles are the vars_files whose names depend on the host, each a list of
	// which the first to exist counts.
	HostFiles []jinja.Value
	Tasks     Row
	// Handlers are in the order of their definition. Including a role adds its own.
	Handlers Row
	// Missing lists what Ansible needs for the play, and was not found.
	Missing []Missing

	exposed, handled map[string]bool // the folders of roles
}

// Missing is a file or a role that was not found.
type Missing struct {
	Position model.Position
	// Problem and Remedy are clauses.
	Problem, Remedy string
}

// Setting is a keyword as it is written. A nil Setting is unset.
type Setting struct {
	Key      string
	Raw      jinja.Value
	Position model.Position
	// OnPlay marks one that a task inherits from its play.
	OnPlay bool
	// Outer is the setting that it overrides, unless it comes to "omit".
	Outer *Setting
}

// IsTemplate reports whether the setting has to be rendered.
func (s *Setting) IsTemplate() bool {
	if s == nil {
		return false
	}
	_, templated := s.Raw.(*jinja.Template)
	return templated
}

// Keywords are the settings that a task inherits from around it.
type Keywords struct {
	AnyErrorsFatal, IgnoreErrors, IgnoreUnreachable, RunOnce *Setting
	CheckMode, DelegateTo, DelegateFacts, Notify, Throttle   *Setting
}

// Condition is one item of a keyword such as "when".
type Condition struct {
	Test     jinja.Value
	Position model.Position
}

// Loop is a task's "loop" or "with_PLUGIN".
type Loop struct {
	// Plugin is empty for "loop".
	Plugin   string
	Terms    jinja.Value
	Position model.Position
	// Var and IndexVar are the names of the item and of its place, if that has one.
	Var, IndexVar string
	// Extended defines ansible_loop.
	Extended bool
}

// Row is a list of tasks. It holds each block as its body, its rescue and its always.
type Row []*Task

// Kind tells apart the modules that matter.
type Kind uint8

// The kinds of task.
const (
	// Ordinary is any module not named below.
	Ordinary Kind = iota
	// Facts is the task that starts a play.
	Facts
	// Command is a module that could change a cluster.
	Command
	Pause
	AddHost
	GroupBy
	SetFact
	IncludeVars
	Fail
	Assert
	IncludeTasks
	IncludeRole
	// Meta is a step that no host is seen to run.
	Meta
	// Flush is the hidden step that runs the handlers at the end of a section.
	Flush
)

// Task is one place in a row.
type Task struct {
	// Name is as written, after the role's. Title is the part that may be a template.
	Name     string
	Title    jinja.Value
	Position model.Position
	Kind     Kind
	// Module is without "ansible.builtin.".
	Module string
	// Args holds a free-form line under [command.Line].
	Args *jinja.Dict
	// Inert marks a task whose arguments make no difference, on any host.
	Inert bool
	// SetsFacts marks a module that may set variables of any name.
	SetsFacts bool
	Keywords
	// When includes the conditions from around the task, outermost first.
	When, FailedWhen, ChangedWhen, That []*Condition
	Loop                                *Loop
	Register                            string
	// Listen holds a handler's topics.
	Listen []jinja.Value

	In    Place
	Place *vars.Place
	// Listing is that of the nearest role that must run only once on a host.
	Listing *Listing

	// contents is what the tasks of an include inherit.
	contents *scope
	// at is the key that names the module.
	at yamldoc.Value
}

// Listing is a role under a play's roles or another role's dependencies.
type Listing struct {
	// Identity is equal for two listings of which the second repeats the first.
	Identity string
}

// IsInclude reports whether the task brings in others as the play runs.
func (t *Task) IsInclude() bool { return t.Kind == IncludeTasks || t.Kind == IncludeRole }

// MakesGroups reports whether the task can change the inventory.
func (t *Task) MakesGroups() bool { return t.Kind == AddHost || t.Kind == GroupBy }

// IsHidden reports whether no host is seen to run the task.
func (t *Task) IsHidden() bool { return t.Kind == Meta || t.Kind == Flush }

// Prefix returns what stands before the title in the task's name.
func (t *Task) Prefix() string { return t.Name[:len(t.Name)-len(jinja.Source(t.Title))] }

// Part is one of a block's three lists.
type Part uint8

// The parts, in their order in the row.
const (
	Body Part = iota
	Rescue
	Always
)

// Place is a part of a block. The zero Place is outside any block of its row.
type Place struct {
	Block *Block
	Part  Part
}

// Block is a stretch of a row.
type Block struct {
	In Place
	// End holds, for each part, the index that follows its last task.
	End [Always + 1]int
	// IsRole marks the block that holds a role's own tasks.
	IsRole bool
}

// Has reports whether the block's [Rescue] or [Always] holds a task.
func (b *Block) Has(part Part) bool { return b.End[part] > b.End[part-1] }

// Shelter is what the blocks around a place do for a host that fails there.
type Shelter struct {
	// Rescued is, at any depth, in the body of a block that has a rescue.
	Rescued bool
	// Guarded still has a rescue or an always to run.
	Guarded bool
	// Cleanup is, at any depth, in a rescue or an always.
	Cleanup bool
}

// Shelter returns that of the place, given that of its row as a whole.
func (p Place) Shelter(s Shelter) Shelter {
	for ; p.Block != nil; p = p.Block.In {
		s.Rescued = s.Rescued || p.Part == Body && p.Block.Has(Rescue)
		s.Guarded = s.Guarded || s.Rescued || p.Part != Always && p.Block.Has(Always)
		s.Cleanup = s.Cleanup || p.Part != Body
	}
	return s
}
