package playbook

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
)

// commonKeywords are those of plays, blocks, roles and tasks alike.
const commonKeywords = `any_errors_fatal become become_exe become_flags become_method become_user
	check_mode collections connection debugger diff environment ignore_errors ignore_unreachable
	module_defaults name no_log port remote_user run_once tags throttle timeout vars `

const playKeywords = commonKeywords + `fact_path force_handlers gather_facts gather_subset
	gather_timeout handlers hosts max_fail_percentage order post_tasks pre_tasks roles serial strategy
	tasks user validate_argspec vars_files vars_prompt`

func (r *reader) playbook(path string, s scope) error {
	document, err := r.load(path)
	if err != nil {
		return err
	}
	if document.IsNull() || len(document.Items()) == 0 {
		return document.Errorf("the playbook is empty")
	}
	if !document.IsList() {
		return document.Errorf(`a playbook is a list of plays, each starting with "- ", but this is %s`, document.Describe())
	}
	s.playbookDir, s.open = filepath.Dir(path), with(s.open, filepath.Clean(path))
	s.depth++
	for _, entry := range document.Items() {
		if err := r.count(entry, s); err != nil {
			return err
		}
		if !entry.IsMapping() {
			return entry.Errorf("a play is a mapping with hosts and tasks, not %s", entry.Describe())
		}
		read := r.readPlay
		if _, ok := playbookImport(entry); ok {
			read = r.importPlaybook
		}
		if err := read(entry, s); err != nil {
			return err
		}
	}
	return nil
}

func playbookImport(entry yamldoc.Value) (yamldoc.Field, bool) {
	return entry.Fields().Find("import_playbook", "ansible.builtin.import_playbook", "ansible.legacy.import_playbook")
}

func (r *reader) importPlaybook(entry yamldoc.Value, s scope) error {
	field, _ := playbookImport(entry)
	if !field.Value.IsScalar() {
		return field.Key.Errorf("import_playbook needs the name of a file, not %s", field.Value.Describe())
	}
	s, err := r.inherit(s, entry.Fields())
	if err != nil {
		return err
	}
	path, ok := r.locate(field.Key, strings.TrimSpace(field.Value.Text()), isFile, s.playbookDir)
	if !ok {
		return nil
	}
	if s.importing(path) {
		return field.Key.Errorf("%s imports itself", path)
	}
	// Only tags and variables reach the imported plays.
	s.Keywords = Keywords{}
	return r.playbook(path, s)
}

func (r *reader) readPlay(entry yamldoc.Value, s scope) error {
	fields := entry.Fields()
	r.play, r.roles = &Play{Name: fields.Get("name").Text(), Position: entry.Position(), Order: InventoryOrder}, map[string]bool{}
	if _, ok := fields.Find("hosts"); !ok {
		return entry.Errorf(`the play has no "hosts"; if this is a file of tasks, name the playbook that uses it`)
	}
	for _, key := range []string{"roles", "vars_files", "vars_prompt"} {
		s.hiddenVars = s.hiddenVars || len(fields.Get(key).Items()) > 0
	}
	// The variables of an import_playbook beat the play's own.
	s.vars = append([]yamldoc.Fields{fields.Get("vars").Fields()}, s.vars...)
	s, err := r.inherit(s, slices.DeleteFunc(slices.Clone(fields), func(f yamldoc.Field) bool { return f.Key.Text() == "vars" }))
	if err != nil {
		return err
	}
	for _, field := range fields {
		if err := r.playKeyword(field, s); err != nil {
			return err
		}
	}
	if err := r.playTasks(fields, s); err != nil {
		return err
	}
	r.book.Plays = append(r.book.Plays, *r.play)
	return nil
}

func (r *reader) playKeyword(field yamldoc.Field, s scope) error {
	switch key := field.Key.Text(); key {
	case "hosts":
		return r.hosts(field, s)
	case "order":
		return r.order(field, s)
	case "serial":
		return r.serial(field, s)
	case "max_fail_percentage":
		return r.maxFail(field, s)
	case "strategy":
		if strategy := r.setting(field, s); !strategy.IsNull() && builtin(strategy.Text()) != "linear" {
			r.note(field.Key, "strategy %s is assumed to act as linear", strategy.Describe())
		}
	case "validate_argspec":
		if validate, ok := parseBool(field.Value.Text()); validate || !ok && !field.Value.IsNull() {
			r.note(field.Key, "the validation of the play's arguments is assumed to pass")
		}
	default:
		if known := strings.Fields(playKeywords); !slices.Contains(known, key) {
			r.noteUnknown(field.Key, known)
		}
	}
	return nil
}

func (r *reader) playTasks(fields yamldoc.Fields, s scope) error {
	gatherFacts, _ := fields.Find("gather_facts")
	gather, err := r.boolean(gatherFacts, s, true)
	if err != nil {
		return err
	}
	r.addName(FactsTask)
	if gather && !s.leftOut() {
		facts := Task{Name: FactsTask, Keywords: s.Keywords}
		facts.RunOnce = false
		r.play.Tasks = append(r.play.Tasks, facts)
	}
	if err := r.tasks(fields.Get("pre_tasks"), s); err != nil {
		return err
	}
	if err := r.roleEntries(fields.Get("roles"), s); err != nil {
		return err
	}
	if err := r.tasks(fields.Get("tasks"), s); err != nil {
		return err
	}
	r.nameHandlers(fields.Get("handlers"), s)
	return r.tasks(fields.Get("post_tasks"), s)
}

func (r *reader) hosts(field yamldoc.Field, s scope) error {
	r.play.Hosts = inventory.Pattern{"all"}
	items, ok := r.resolveList(field, s)
	if !ok {
		r.note(field.Key, "hosts has a template that cannot be resolved, and is assumed to be all")
		return nil
	}
	var texts []string
	for _, item := range items {
		if !item.IsScalar() {
			return field.Key.Errorf("hosts must be a pattern or a list of patterns, not %s; a template needs quotes around it", item.Describe())
		}
		texts = append(texts, item.Text())
	}
	switch pattern, ok := inventory.ParsePattern(texts...); {
	case !ok:
		r.note(field.Key, "hosts has a regular expression or a subscript, and is assumed to be all")
	case len(pattern) == 0 && !isTemplate(field.Value.Text()):
		// A template may come to nothing: that is how a play is made optional.
		return field.Key.Errorf("hosts is empty")
	default:
		r.play.Hosts = pattern
	}
	return nil
}

func (r *reader) order(field yamldoc.Field, s scope) error {
	value := r.setting(field, s)
	orders := []string{string(InventoryOrder), string(ReverseInventory), string(Sorted), string(ReverseSorted)}
	switch {
	case value.IsNull():
	case value.Text() == "shuffle":
		r.note(field.Key, "order: shuffle cannot be predicted, so the inventory's order is assumed")
	case slices.Contains(orders, value.Text()):
		r.play.Order = Order(value.Text())
	default:
		return field.Key.Errorf("order must be %s or shuffle, not %s%s", strings.Join(orders, ", "), value.Describe(), suggest.Hint(value.Text(), orders))
	}
	return nil
}

func (r *reader) serial(field yamldoc.Field, s scope) error {
	items, ok := r.resolveList(field, s)
	if !ok {
		r.noteUnset(field)
		return nil
	}
	for _, item := range items {
		if !item.IsScalar() {
			return field.Key.Errorf("serial must be a size or a list of sizes, not %s; a template needs quotes around it", item.Describe())
		}
		text := item.Text()
		if number, ok := plainNumber(item); ok {
			text = strconv.FormatFloat(math.Trunc(number), 'f', 0, 64)
		}
		size, err := ParseSize(text)
		if err != nil {
			return field.Key.Errorf("%w", err)
		}
		r.play.Serial = append(r.play.Serial, size)
	}
	return nil
}

func (r *reader) maxFail(field yamldoc.Field, s scope) error {
	value := r.setting(field, s)
	if value.IsNull() {
		return nil
	}
	percentage, ok := plainNumber(value)
	if !ok {
		var err error
		percentage, err = strconv.ParseFloat(strings.TrimSpace(strings.ReplaceAll(value.Text(), "%", "")), 64)
		ok = err == nil
	}
	if !ok || math.IsNaN(percentage) {
		return field.Key.Errorf("max_fail_percentage must be a number such as 30 or 12.5, not %s", value.Describe())
	}
	r.play.MaxFail = &percentage
	return nil
}

// plainNumber reads an unquoted number as Ansible's YAML 1.1 does: 010 is eight.
func plainNumber(value yamldoc.Value) (float64, bool) {
	if whole, err := strconv.ParseInt(value.Text(), 0, 64); err == nil {
		return float64(whole), value.IsPlain()
	}
	number, err := strconv.ParseFloat(value.Text(), 64)
	return number, err == nil && value.IsPlain()
}
