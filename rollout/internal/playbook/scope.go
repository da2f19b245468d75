package playbook

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
)

// scope is what an entry inherits from around it.
type scope struct {
	Keywords
	in    Place
	depth int
	// never and always tell whether anything around has these tags.
	never, always bool

	vars []yamldoc.Fields // the last one wins
	// hiddenVars is set if the play also takes variables from places we do not read.
	hiddenVars bool

	playbookDir       string
	roleName, roleDir string
	// open lists the files and roles being read, outermost first. Those from
	// sinceInclude on were reached by imports alone.
	open         []string
	sinceInclude int
}

func (s scope) leftOut() bool { return s.never && !s.always }

// importing reports whether importing path would never end.
func (s scope) importing(path string) bool { return slices.Contains(s.open[s.sinceInclude:], path) }

func (s scope) withVars(vars yamldoc.Fields) scope {
	if len(vars) > 0 {
		s.vars = with(s.vars, vars)
	}
	return s
}

// inherit applies the keywords of a play, block, role or task.
func (r *reader) inherit(s scope, fields yamldoc.Fields) (scope, error) {
	s = s.withVars(fields.Get("vars").Fields())
	for _, tag := range tags(fields) {
		s.never = s.never || tag == "never"
		s.always = s.always || tag == "always"
	}
	for _, field := range fields {
		var err error
		switch field.Key.Text() {
		case "any_errors_fatal":
			s.AnyErrorsFatal, err = r.boolean(field, s, s.AnyErrorsFatal)
		case "ignore_errors":
			s.IgnoreErrors, err = r.boolean(field, s, s.IgnoreErrors)
		case "ignore_unreachable":
			s.IgnoreUnreachable, err = r.boolean(field, s, s.IgnoreUnreachable)
		case "run_once":
			s.RunOnce, err = r.boolean(field, s, s.RunOnce)
		case "when":
			r.noteUnlessLeftOut(field, s, "the condition (when) is assumed to be true")
		case "notify":
			r.noteUnlessLeftOut(field, s, "nothing is assumed to change, so notify runs no handler")
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

func (r *reader) noteUnlessLeftOut(field yamldoc.Field, s scope, text string) {
	if !s.leftOut() && !field.Value.IsNull() {
		r.note(field.Key, "%s", text)
	}
}

// tags returns an entry's own tags, sorted.
func tags(fields yamldoc.Fields) []string {
	var list []string
	for _, item := range fields.Get("tags").Items() {
		for tag := range strings.SplitSeq(item.Text(), ",") {
			list = append(list, strings.TrimSpace(tag))
		}
	}
	slices.Sort(list)
	return list
}

// boolean reads a keyword that is true or false, in any of Ansible's spellings.
func (r *reader) boolean(field yamldoc.Field, s scope, unset bool) (bool, error) {
	value := r.setting(field, s)
	if value.IsNull() {
		return unset, nil
	}
	truth, ok := parseBool(value.Text())
	if !ok {
		return false, field.Key.Errorf("%s must be true or false, not %s", field.Key.Text(), value.Describe())
	}
	return truth, nil
}

func parseBool(text string) (truth, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on", "y", "t", "1", "1.0":
		return true, true
	case "false", "no", "off", "n", "f", "0", "0.0":
		return false, true
	}
	return false, false
}
