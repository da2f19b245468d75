package playbook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// filler appends tasks to a scope's row.
type filler func(s scope) error

func sequence(fillers ...filler) filler {
	return func(s scope) error {
		for _, fill := range fillers {
			if err := fill(s); err != nil {
				return err
			}
		}
		return nil
	}
}

func (l *Layout) list(tasks yamldoc.Value) filler {
	return func(s scope) error { return l.tasks(tasks, s) }
}

func (l *Layout) tasks(list yamldoc.Value, s scope) error {
	if !list.IsList() && !list.IsNull() {
		return list.Errorf(`expected a list of tasks, each starting with "- ", but found %s`, list.Describe())
	}
	for _, entry := range list.Items() {
		if err := l.count(entry, s); err != nil {
			return err
		}
		if entry.IsNull() {
			continue
		}
		if !entry.IsMapping() {
			return entry.Errorf("a task is a mapping with a module, not %s", entry.Describe())
		}
		read := l.task
		if _, isBlock := entry.Fields().Find("block", "rescue", "always"); isBlock {
			read = l.block
		}
		if err := read(entry, s); err != nil {
			return err
		}
	}
	return nil
}

func (l *Layout) block(entry yamldoc.Value, outer scope) error {
	fields := entry.Fields()
	s, err := l.inheritAll(outer, fields)
	if err != nil {
		return err
	}
	for _, field := range fields {
		l.checkKeyword(field.Key, blockKeywords)
	}
	if s.handlers {
		return addBlock(&Block{}, s, l.list(fields.Get("block")))
	}
	return addBlock(&Block{}, s, l.list(fields.Get("block")), l.list(fields.Get("rescue")), l.list(fields.Get("always")))
}

// addBlock appends a block to the row. Parts left off the end are empty.
func addBlock(block *Block, s scope, parts ...filler) error {
	block.In = s.in
	start := len(s.row.tasks)
	s.depth++
	for part := Body; part <= Always; part++ {
		if int(part) < len(parts) {
			s.in = Place{block, part}
			if err := parts[part](s); err != nil {
				return err
			}
		}
		// With no body there is nothing to rescue. Dropping the rescue lets a
		// host enter any block at its first task.
		if part == Rescue && block.End[Body] == start {
			s.row.tasks = s.row.tasks[:start]
		}
		block.End[part] = len(s.row.tasks)
	}
	return nil
}

func (l *Layout) task(entry yamldoc.Value, outer scope) error {
	fields := entry.Fields()
	c, err := l.findCall(entry, fields)
	if err != nil {
		return err
	}
	s, err := l.inheritAll(outer, fields)
	if err != nil {
		return err
	}
	task := l.newTask(entry, c, s)
	l.addName(task.Name)
	if l.surveying {
		l.noteSupplies(task.Module, c, s)
	}
	switch task.Module {
	case "import_playbook":
		return c.at.Errorf("import_playbook belongs among plays, not tasks")
	case "import_tasks":
		return l.importTasks(c, task, s)
	case "import_role":
		return l.importRole(c, task, s)
	case "include":
		return l.oldInclude(fields, c, task, s)
	case "include_tasks", "include_role":
		if err := l.prepareInclude(fields, c, task, outer); err != nil {
			return err
		}
	}
	l.add(task, s)
	return nil
}

// add appends a task to the row, if the command line lets it run.
func (l *Layout) add(task *Task, s scope) {
	if task.IsInclude() && l.surveying {
		l.includes = append(l.includes, task)
	}
	if !s.handlers {
		l.reach(task)
	}
	if s.handlers || l.started && l.selects(s.tags) {
		s.row.tasks = append(s.row.tasks, task)
	}
}

func (l *Layout) newTask(entry yamldoc.Value, c call, s scope) *Task {
	fields := entry.Fields()
	place := s.Place
	place.File = entry.Position().File
	task := &Task{
		Position: entry.Position(), Module: jinja.Builtin(c.module), Keywords: s.Keywords,
		When: s.when, FailedWhen: conditions(fields.Get("failed_when")), ChangedWhen: conditions(fields.Get("changed_when")),
		Loop: readLoop(fields), Register: fields.Get("register").Text(), In: s.in, Place: &place, Listing: s.listing, at: c.at,
	}
	task.Kind = kinds[task.Module]
	if command.Concerns(task.Module) {
		task.Kind = Command
	}
	// The arguments of most modules make no difference.
	if task.Kind != Ordinary || strings.HasPrefix(task.Module, "import_") || task.Module == "include" {
		task.Args = c.arguments()
	}
	task.Inert = task.Kind == Ordinary || task.Kind == Command && !task.mayCommand(l.Scripts)
	task.SetsFacts = task.Kind == Ordinary && setsFacts(task.Module)
	if task.Kind == Assert {
		task.That = conditions(c.args.Get("that"))
		if that := task.Arg("that"); task.That == nil && that != nil {
			task.That = conditions(yamldoc.String(jinja.Source(that)))
		}
	}
	if c.local {
		task.DelegateTo = &Setting{Key: "delegate_to", Raw: jinja.Str("localhost"), Position: c.at.Position()}
	}
	for _, topic := range fields.Get("listen").Items() {
		task.Listen = append(task.Listen, jinja.NewText(topic.Text()))
	}
	task.name(fields.Get("name").Text(), c.module, s)
	return task
}

// setsFacts goes by a module's name. Ansible's own facts have names that are known.
func setsFacts(module string) bool {
	return (strings.Contains(module, "fact") || strings.Contains(module, "vars")) &&
		!slices.Contains([]string{"gather_facts", "service_facts", "package_facts", "mount_facts"}, module)
}

// WrittenCommands returns what a task does to a cluster, as far as no variable decides it.
func (t *Task) WrittenCommands(scripts command.Scripts) []command.Command {
	return scripts.Of(t.Module, func(names ...string) string {
		if raw := t.Arg(names...); raw != nil {
			return jinja.Sketch(jinja.Source(raw)).Draft
		}
		return ""
	})
}

// mayCommand reports whether a task could come to be a command to a cluster.
func (t *Task) mayCommand(scripts command.Scripts) bool {
	return !jinja.IsPlain(t.Args) || t.Arg("argv") != nil || t.WrittenCommands(scripts) != nil
}

// name gives a task the name that Ansible prints.
func (t *Task) name(written, module string, s scope) {
	title, prefix := cmp.Or(written, module), ""
	switch {
	case t.Kind == IncludeRole && written == "":
		title = module + " : " + jinja.Source(t.Arg("name", "role"))
	case t.Kind != IncludeRole && s.Role != nil:
		prefix = s.Role.Name + " : "
	}
	t.Name, t.Title = prefix+title, jinja.NewText(title)
	if written == "" { // A templated module is not rendered in the name.
		t.Title = jinja.Str(title)
	}
}

func readLoop(fields yamldoc.Fields) *Loop {
	i := slices.IndexFunc(fields, func(f yamldoc.Field) bool {
		return f.Key.Text() == "loop" && !f.Value.IsNull() || strings.HasPrefix(f.Key.Text(), "with_")
	})
	if i < 0 {
		return nil
	}
	control := fields.Get("loop_control").Fields()
	loop := &Loop{
		Terms: jinja.FromYAML(fields[i].Value), Position: fields[i].Key.Position(),
		Var: cmp.Or(control.Get("loop_var").Text(), "item"), IndexVar: control.Get("index_var").Text(),
	}
	loop.Extended, _ = jinja.ParseBool(jinja.Str(control.Get("extended").Text()))
	if plugin, ok := strings.CutPrefix(fields[i].Key.Text(), "with_"); ok {
		loop.Plugin = plugin
	}
	return loop
}
