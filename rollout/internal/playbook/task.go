package playbook

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/rollout/internal/words"
)

const (
	roleKeywords  = commonKeywords + "delegate_facts delegate_to when "
	blockKeywords = roleKeywords + "always block notify rescue"
	taskKeywords  = roleKeywords + `action args async async_val changed_when delay failed_when listen
		local_action loop loop_control loop_with notify poll register retries until`
)

func (r *reader) tasks(list yamldoc.Value, s scope) error {
	if !list.IsList() && !list.IsNull() {
		return list.Errorf(`expected a list of tasks, each starting with "- ", but found %s`, list.Describe())
	}
	for _, entry := range list.Items() {
		if err := r.count(entry, s); err != nil {
			return err
		}
		if !entry.IsMapping() {
			return entry.Errorf("a task is a mapping with a module, not %s", entry.Describe())
		}
		var err error
		fields := entry.Fields()
		if _, isBlock := fields.Find("block", "rescue", "always"); isBlock {
			err = r.block(fields, s)
		} else {
			err = r.task(entry, fields, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) block(fields yamldoc.Fields, s scope) error {
	s, err := r.inherit(s, fields)
	if err != nil {
		return err
	}
	known := strings.Fields(blockKeywords)
	for _, field := range fields {
		if !slices.Contains(known, field.Key.Text()) {
			r.noteUnknown(field.Key, known)
		}
	}
	return r.addBlock(s, fields.Get("block"), fields.Get("rescue"), fields.Get("always"))
}

// addBlock appends a block to the row. Parts left off the end are empty.
func (r *reader) addBlock(s scope, parts ...yamldoc.Value) error {
	block, start := &Block{In: s.in}, len(r.play.Tasks)
	s.depth++
	for part := Body; part <= Always; part++ {
		if int(part) < len(parts) {
			s.in = Place{block, part}
			if err := r.tasks(parts[part], s); err != nil {
				return err
			}
		}
		// With no body there is nothing to rescue. Dropping the rescue lets a
		// host enter any block at its first task.
		if part == Rescue && block.End[Body] == start {
			r.play.Tasks = r.play.Tasks[:start]
		}
		block.End[part] = len(r.play.Tasks)
	}
	return nil
}

// call is a task's use of its module.
type call struct {
	// at is the key that names the module, and module that name as written.
	at     yamldoc.Value
	module string
	// free holds the arguments given as one line, and args those given as mappings.
	free string
	args yamldoc.Fields
}

// arg returns an argument that goes by any of names.
func (c call) arg(names ...string) string {
	pairs, _ := words.Split(c.free) // A line that cannot be split names nothing.
	for _, pair := range pairs {
		if name, value, ok := strings.Cut(pair, "="); ok && slices.Contains(names, name) {
			return value
		}
	}
	return c.args.Get(names...).Text()
}

// findCall takes for the module the key that is no keyword.
func (r *reader) findCall(entry yamldoc.Value, fields yamldoc.Fields) (call, error) {
	known := strings.Fields(taskKeywords)
	others := slices.DeleteFunc(slices.Clone(fields), func(f yamldoc.Field) bool {
		return slices.Contains(known, f.Key.Text()) || strings.HasPrefix(f.Key.Text(), "with_")
	})
	var c call
	if action, ok := fields.Find("action", "local_action"); ok {
		c = call{at: action.Key, args: action.Value.Fields()}
		line := action.Value.Text() + c.args.Get("module").Text()
		c.module, c.free, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "module="), " ")
	} else if len(others) > 0 {
		// Of several candidates, those that resemble a keyword are slips for one.
		i := max(0, slices.IndexFunc(others, func(f yamldoc.Field) bool {
			return len(others) == 1 || suggest.Hint(f.Key.Text(), known) == ""
		}))
		c = call{at: others[i].Key, module: others[i].Key.Text(), free: strings.TrimSpace(others[i].Value.Text()), args: others[i].Value.Fields()}
		others = slices.Delete(others, i, i+1)
	}
	if c.module == "" {
		return c, entry.Errorf("the task names no module")
	}
	for _, other := range others {
		r.noteUnknown(other.Key, known)
	}
	c.args = append(c.args, fields.Get("args").Fields()...)
	return c, nil
}

func (r *reader) task(entry yamldoc.Value, fields yamldoc.Fields, outer scope) error {
	c, err := r.findCall(entry, fields)
	if err != nil {
		return err
	}
	s, err := r.inherit(outer, fields)
	if err != nil {
		return err
	}
	task := Task{Name: taskName(fields, c, s), Keywords: s.Keywords, In: s.in}
	r.addName(task.Name)
	module := builtin(c.module)
	switch module {
	case "include":
		return c.at.Errorf("Ansible no longer has include; use include_tasks or import_tasks")
	case "import_playbook":
		return c.at.Errorf("import_playbook belongs among plays, not tasks")
	case "import_tasks":
		return r.taskFile(c, s, imported)
	case "import_role":
		return r.roleCall(c, s, imported)
	case "include_tasks", "include_role":
		task.Kind = Include
	case "meta":
		task.Kind = Meta
	case "pause", "add_host":
		task.Kind = Solo
	}
	if s.leftOut() {
		if task.Kind == Include {
			r.nameIncluded(fields, c, outer)
		}
		return nil
	}
	r.noteTask(fields, c)
	r.play.Tasks = append(r.play.Tasks, task)
	if task.Kind == Include {
		return r.include(fields, c, outer)
	}
	return nil
}

func taskName(fields yamldoc.Fields, c call, s scope) string {
	name := fields.Get("name").Text()
	switch includesRole := builtin(c.module) == "include_role"; {
	case includesRole && name == "":
		return c.module + " : " + c.arg("name", "role")
	case includesRole:
		return name
	case name == "":
		name = c.module
	}
	return s.qualify(name)
}

// qualify puts the role's name, if there is one, before a task's.
func (s scope) qualify(name string) string {
	if s.roleName == "" {
		return name
	}
	return s.roleName + " : " + name
}

func (r *reader) noteTask(fields yamldoc.Fields, c call) {
	if name := fields.Get("name"); isTemplate(name.Text()) {
		r.note(name, "the task's name has a template, and is kept as written")
	}
	switch module := builtin(c.module); module {
	case "meta":
		if c.free != "flush_handlers" && c.free != "noop" && c.free != "reset_connection" {
			r.note(c.at, "meta: %s is assumed to have no effect", c.free)
		}
	case "add_host", "group_by":
		r.note(c.at, "%s is assumed to leave the inventory as it is", module)
	}
}

// nameHandlers makes the handlers' names known, though no handler runs.
func (r *reader) nameHandlers(list yamldoc.Value, s scope) {
	for _, handler := range list.Items() {
		if name := handler.Fields().Get("name").Text(); name != "" {
			r.addName(s.qualify(name))
		}
	}
}
