package playbook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/rollout/internal/config"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// playbook reads a file of plays. They inherit only conditions, tags and variables.
func (l *Layout) playbook(path string, s scope) error {
	document, err := l.Tree.YAML(path)
	if err != nil {
		return err
	}
	if document.IsNull() || len(document.Items()) == 0 {
		return document.Errorf("the playbook is empty")
	}
	if !document.IsList() {
		return document.Errorf(`a playbook is a list of plays, each starting with "- ", but this is %s`, document.Describe())
	}
	s.File, s.Play = path, &vars.Play{Dir: filepath.Dir(path)}
	s.open = with(s.open, l.Tree.Join(".", path))
	s.depth++
	for _, entry := range document.Items() {
		if err := l.count(entry, s); err != nil {
			return err
		}
		if !entry.IsMapping() {
			return entry.Errorf("a play is a mapping with hosts and tasks, not %s", entry.Describe())
		}
		read := l.readPlay
		if _, ok := playbookImport(entry); ok {
			read = l.importPlaybook
		}
		if err := read(entry, s); err != nil {
			return err
		}
	}
	return nil
}

func playbookImport(entry yamldoc.Value) (yamldoc.Field, bool) {
	return entry.Fields().Find("import_playbook", "ansible.builtin.import_playbook", "ansible.legacy.import_playbook", "include", "ansible.builtin.include")
}

func (l *Layout) importPlaybook(entry yamldoc.Value, outer scope) error {
	field, _ := playbookImport(entry)
	if !field.Value.IsScalar() {
		return field.Key.Errorf("%s needs the name of a file, not %s", field.Key.Text(), field.Value.Describe())
	}
	if jinja.Builtin(field.Key.Text()) == "include" {
		l.meetOld(field.Key)
	}
	name, given := cutPath(field.Value.Text())
	outer.Params = outer.Params.With(given).With(ownVars(entry.Fields()))
	s, err := l.inherit(outer, entry.Fields())
	if err != nil {
		return err
	}
	s.Keywords = Keywords{}
	path, missing := l.findImport(field.Key, name, s, l.findPlaybook)
	if missing != nil {
		l.Plays = append(l.Plays, &Play{Name: jinja.Str(jinja.Source(name)), Position: entry.Position(), Place: &s.Place, Missing: []Missing{*missing}})
		return nil
	}
	if s.importing(path) {
		return field.Key.Errorf("%s imports itself", path)
	}
	return l.playbook(path, s)
}

func (l *Layout) readPlay(entry yamldoc.Value, outer scope) error {
	fields := entry.Fields()
	play, err := l.newPlay(entry)
	if err != nil {
		return err
	}
	outer.play, outer.row = play, newRow()
	outer.Play = &vars.Play{Name: fields.Get("name").Text(), Dir: outer.Play.Dir}
	// The variables of an import_playbook become the play's own, and beat the rest.
	outer.Play.Own.Add(ownVars(fields))
	outer.Play.Own.Add(outer.Params.Flat())
	outer.Params = nil
	play.Place = &outer.Place
	if collection := collectionOf(l.Tree.Abs(outer.Play.Dir), "playbooks"); collection != "" {
		outer.collections = []string{collection}
	}
	l.readPrompts(fields.Get("vars_prompt"), outer)
	if err := l.readVarsFiles(fields.Get("vars_files"), outer); err != nil {
		return err
	}
	s, err := l.inherit(outer, fields)
	if err != nil {
		return err
	}
	for _, setting := range []*Setting{s.AnyErrorsFatal, s.IgnoreErrors, s.IgnoreUnreachable, s.RunOnce} {
		if setting != nil {
			setting.OnPlay = true
		}
	}
	play.AnyErrorsFatal = s.AnyErrorsFatal
	if err := l.exposeRoles(fields.Get("roles"), s); err != nil {
		return err
	}
	if err := l.playTasks(fields, s); err != nil {
		return err
	}
	play.Tasks, play.Missing = s.row.tasks, s.row.missing
	l.Plays = append(l.Plays, play)
	return nil
}

func (l *Layout) newPlay(entry yamldoc.Value) (*Play, error) {
	play := &Play{Name: jinja.NewText(entry.Fields().Get("name").Text()), Position: entry.Position(), exposed: map[string]bool{}, handled: map[string]bool{}}
	if l.Config.Strategy != "" {
		play.Strategy = &Setting{Key: "strategy", Raw: jinja.Str(l.Config.Strategy), Position: entry.Position()}
	}
	hosts, hasHosts := entry.Fields().Find("hosts")
	if !hasHosts {
		return nil, entry.Errorf(`the play has no "hosts"; if this is a file of tasks, name the playbook that uses it`)
	}
	if strings.TrimSpace(strings.Join(texts(hosts.Value), "")) == "" && !hosts.Value.IsMapping() {
		return nil, hosts.Key.Errorf("hosts is empty")
	}
	for _, field := range entry.Fields() {
		switch field.Key.Text() {
		case "hosts":
			play.Hosts = newSetting(field)
		case "order":
			play.Order = newSetting(field)
		case "serial":
			play.Serial = newSetting(field)
		case "max_fail_percentage":
			play.MaxFail = newSetting(field)
		case "strategy":
			play.Strategy = cmp.Or(newSetting(field), play.Strategy)
		case "validate_argspec":
			if validate, ok := jinja.ParseBool(jinja.Str(field.Value.Text())); validate || !ok && !field.Value.IsNull() {
				l.Notes.Add(field.Key.Position(), "the validation of the play's arguments is assumed to pass")
			}
		default:
			l.checkKeyword(field.Key, playKeywords)
		}
	}
	return play, play.check()
}

// playTasks lays out the three sections, each with its flush, and then the handlers.
func (l *Layout) playTasks(fields yamldoc.Fields, s scope) error {
	if err := l.gatherFacts(fields, s); err != nil {
		return err
	}
	force, err := l.boolean(fields, "force_handlers", s, l.options.ForceHandlers || l.Config.ForceHandlers)
	if err != nil {
		return err
	}
	flush := func(s scope) error {
		s.row.tasks = append(s.row.tasks, &Task{Name: "meta", Title: jinja.Str("meta"), Position: s.play.Position, Kind: Flush, Inert: true, In: s.in, Place: s.play.Place})
		return nil
	}
	for _, section := range []filler{
		l.list(fields.Get("pre_tasks")),
		sequence(func(s scope) error { return l.roleEntries(fields.Get("roles"), s) }, l.list(fields.Get("tasks"))),
		l.list(fields.Get("post_tasks")),
	} {
		fill := sequence(section, flush)
		if force {
			fill = func(s scope) error { return addBlock(&Block{}, s, section, sequence(), flush) }
		}
		if err := fill(s); err != nil {
			return err
		}
	}
	return l.addHandlers(fields.Get("handlers"), s)
}

func (l *Layout) gatherFacts(fields yamldoc.Fields, s scope) error {
	l.addName(FactsTask)
	gather, err := l.boolean(fields, "gather_facts", s, l.Config.Gathering != config.Explicit)
	tags := s.tags
	if len(tags) == 0 {
		tags = []string{"always"}
	}
	if gather && l.selects(tags) {
		facts := &Task{Name: FactsTask, Title: jinja.Str(FactsTask), Position: s.play.Position, Kind: Facts, Inert: true, Keywords: s.Keywords, When: s.when, Place: s.play.Place}
		facts.RunOnce = nil
		s.row.tasks = append(s.row.tasks, facts)
	}
	return err
}

// boolean works out a keyword of a play that shapes its row.
func (l *Layout) boolean(fields yamldoc.Fields, key string, s scope, unset bool) (bool, error) {
	field, _ := fields.Find(key)
	if field.Value.IsNull() {
		return unset, nil
	}
	if err := checkBoolean(field); err != nil {
		return false, err
	}
	value, _ := l.resolve(jinja.FromYAML(field.Value), s)
	if truth, ok := jinja.ParseBool(value); ok {
		return truth, nil
	}
	if value != (jinja.Omit{}) {
		l.Notes.Add(field.Key.Position(), "%s cannot be worked out, and is assumed to be unset", key)
	}
	return unset, nil
}

// addHandlers appends to the play's handlers.
func (l *Layout) addHandlers(list yamldoc.Value, s scope) error {
	outer := s.row
	s.row, s.in, s.when, s.listing, s.handlers = newRow(), Place{}, nil, nil, true
	s.Notify = nil
	err := l.tasks(list, s)
	for _, handler := range s.row.tasks {
		handler.In = Place{} // Ansible takes handlers out of their blocks.
	}
	s.play.Handlers = append(s.play.Handlers, s.row.tasks...)
	outer.missing = append(outer.missing, s.row.missing...)
	return err
}

func (l *Layout) readPrompts(list yamldoc.Value, s scope) {
	for _, prompt := range list.Items() {
		name, answer := prompt.Fields().Get("name").Text(), prompt.Fields().Get("default")
		value := jinja.FromYAML(answer)
		if answer.IsNull() {
			value = &jinja.Unknown{Doubt: jinja.Doubt{Weight: jinja.Open, Subject: name, Reason: "is asked for at a prompt"}, Presence: jinja.Present}
		} else if l.extra.Flat().Values[name] == nil {
			l.Notes.Caveat(prompt.Position(), "the prompt for %s is assumed to be answered with its default; -e gives another answer", name)
		}
		s.Play.Own.Set(name, value)
	}
}

func (l *Layout) readVarsFiles(list yamldoc.Value, s scope) error {
	for _, entry := range list.Items() {
		raw := jinja.FromYAML(entry)
		value, _ := l.resolve(raw, s)
		names := jinja.AsList(value)
		if slices.ContainsFunc(names, func(name jinja.Value) bool { return !jinja.IsKnown(name) }) {
			s.play.HostFiles = append(s.play.HostFiles, raw)
			continue
		}
		read, found, err := s.FirstVars(l.Tree, names, "vars")
		if err != nil {
			return err
		}
		if !found {
			written := strings.Join(texts(entry), ", ")
			read = files.Unread(written, "was not found")
			s.row.missing = append(s.row.missing, Missing{entry.Position(), notFound("the file of variables", written), "supply it, even if empty"})
		}
		s.Play.Own.Add(read)
	}
	return nil
}
