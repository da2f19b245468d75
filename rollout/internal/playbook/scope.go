package playbook

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// scope is what an entry inherits from around it.
type scope struct {
	Keywords
	vars.Place
	when        []*Condition
	tags        []string
	collections []string
	listing     *Listing

	// The entry goes into a place of a row of a play.
	play *Play
	row  *rowInProgress
	in   Place
	// handlers is set among handlers, which tags do not select.
	handlers bool

	depth int
	// open lists the files and roles being read, outermost first. Those from
	// sinceInclude on were reached by imports alone.
	open         []string
	sinceInclude int
}

// rowInProgress is a row while it is laid out.
type rowInProgress struct {
	tasks Row
	// settled holds the identities of the roles that it is bound to have run.
	settled map[string]bool
	missing []Missing
}

func newRow() *rowInProgress { return &rowInProgress{settled: map[string]bool{}} }

// importing reports whether importing path would never end.
func (s scope) importing(path string) bool { return slices.Contains(s.open[s.sinceInclude:], path) }

// inherit applies the keywords of a play, block, role or task, but for its vars.
func (l *Layout) inherit(s scope, fields yamldoc.Fields) (scope, error) {
	for _, field := range fields {
		if field.Value.IsNull() {
			continue
		}
		switch key := field.Key.Text(); key {
		case "any_errors_fatal", "ignore_errors", "ignore_unreachable", "run_once", "check_mode", "delegate_facts":
			if err := checkBoolean(field); err != nil {
				return s, err
			}
			s.set(field)
		case "delegate_to", "notify", "throttle":
			s.set(field)
		case "when":
			s.when = with(s.when, conditions(field.Value)...)
		case "tags":
			s.tags = with(s.tags, l.tags(field.Value, s)...)
		case "collections":
			s.collections = append(texts(field.Value), s.collections...)
		}
	}
	return s, nil
}

// inheritAll is like inherit, with the vars too.
func (l *Layout) inheritAll(s scope, fields yamldoc.Fields) (scope, error) {
	s.Local = s.Local.With(ownVars(fields))
	return l.inherit(s, fields)
}

func (k *Keywords) set(field yamldoc.Field) {
	slot := k.slot(field.Key.Text())
	setting := newSetting(field)
	setting.Outer = *slot
	*slot = setting
}

func (k *Keywords) slot(key string) **Setting {
	switch key {
	case "any_errors_fatal":
		return &k.AnyErrorsFatal
	case "ignore_errors":
		return &k.IgnoreErrors
	case "ignore_unreachable":
		return &k.IgnoreUnreachable
	case "run_once":
		return &k.RunOnce
	case "check_mode":
		return &k.CheckMode
	case "delegate_facts":
		return &k.DelegateFacts
	case "delegate_to":
		return &k.DelegateTo
	case "notify":
		return &k.Notify
	}
	return &k.Throttle
}

// newSetting returns nil for a keyword that is absent or empty.
func newSetting(field yamldoc.Field) *Setting {
	if field.Value.IsNull() {
		return nil
	}
	return &Setting{Key: field.Key.Text(), Raw: jinja.FromYAML(field.Value), Position: field.Key.Position()}
}

func checkBoolean(field yamldoc.Field) error {
	if _, ok := jinja.ParseBool(jinja.Str(field.Value.Text())); !ok && !jinja.IsTemplate(field.Value.Text()) {
		return field.Key.Errorf("%s must be true or false, not %s", field.Key.Text(), field.Value.Describe())
	}
	return nil
}

// ownVars returns an entry's vars, which old playbooks write as a list of mappings.
func ownVars(fields yamldoc.Fields) files.Vars {
	var own files.Vars
	for _, mapping := range fields.Get("vars").Items() {
		own.Add(files.VarsOf(mapping.Fields()))
	}
	return own
}

// conditions reads a keyword such as "when", of which a list means "and".
func conditions(value yamldoc.Value) []*Condition {
	var list []*Condition
	for _, item := range value.Items() {
		test := jinja.FromYAML(item)
		switch test.(type) {
		case jinja.None:
			continue
		case jinja.Str, *jinja.Template:
			if strings.TrimSpace(item.Text()) == "" {
				continue
			}
			test = jinja.NewExpression(item.Text())
		}
		list = append(list, &Condition{test, item.Position()})
	}
	return list
}

func texts(list yamldoc.Value) []string {
	var items []string
	for _, item := range list.Items() {
		items = append(items, item.Text())
	}
	return items
}
