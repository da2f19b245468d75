package playbook

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// tags reads an entry's own tags, which may be templates, lists and names with commas.
func (l *Layout) tags(value yamldoc.Value, s scope) []string {
	var tags []string
	var add func(v jinja.Value)
	add = func(v jinja.Value) {
		if list, ok := v.(jinja.List); ok {
			for _, item := range list {
				add(item)
			}
			return
		}
		text, known := jinja.Text(v)
		if !known && len(l.options.Tags)+len(l.options.SkipTags) > 0 {
			l.Notes.Caveat(value.Position(), "a tag cannot be worked out, and is assumed to be none of those on the command line")
		}
		for tag := range strings.SplitSeq(text, ",") {
			tags = append(tags, strings.TrimSpace(tag))
			l.seenTags[strings.TrimSpace(tag)] = true
		}
	}
	resolved, _ := l.resolve(jinja.FromYAML(value), s)
	add(resolved)
	return tags
}

// checkTags keeps a mistyped tag from passing for a run in which nothing goes wrong.
func (l *Layout) checkTags() {
	known := append(slices.Sorted(maps.Keys(l.knownTags)), "all", "always", "never", "tagged", "untagged")
	for _, tag := range slices.Concat(l.options.Tags, l.options.SkipTags) {
		if !slices.Contains(known, tag) {
			l.Notes.Once("tag "+tag, model.Position{}, "the tag %q is on no task that was found%s", tag, suggest.Hint(tag, known)).Caveat = true
		}
	}
}

// selects reports whether the command line lets a task with these tags run.
func (l *Layout) selects(tags []string) bool {
	if l.surveying {
		return true
	}
	tagged := len(tags) > 0
	if !tagged {
		tags = []string{"untagged"}
	}
	has := func(tag string) bool { return slices.Contains(tags, tag) }
	only, skip := l.options.Tags, l.options.SkipTags

	broadly := len(only) == 0 || slices.Contains(only, "all") || tagged && slices.Contains(only, "tagged")
	wanted := has("always") || slices.ContainsFunc(only, has) || broadly && !has("never")
	skipped := slices.ContainsFunc(skip, has) || tagged && slices.Contains(skip, "tagged") || !has("always") && slices.Contains(skip, "all")
	return wanted && !skipped
}

// reach notes that the layout has come to a task, which may be that of --start-at-task.
func (l *Layout) reach(task *Task) {
	if l.started {
		return
	}
	for _, name := range []string{task.Name, jinja.Source(task.Title)} {
		matches, _ := path.Match(l.options.StartAt, name) // A malformed glob may still be a name.
		l.started = l.started || matches || name == l.options.StartAt
	}
}

// UnknownTask returns the error for a name that none of the tasks has. Its hint also
// sees through the commonest slips: leaving out a role's prefix, and giving only the
// start of a name.
func UnknownTask(name string, tasks []string) error {
	hint := suggest.Hint(name, tasks)
	for i := 0; hint == "" && i < len(tasks); i++ {
		_, bare, _ := strings.Cut(tasks[i], " : ")
		if _, near := suggest.Closest(name, []string{bare}); near || strings.Contains(strings.ToLower(tasks[i]), strings.ToLower(name)) {
			hint = fmt.Sprintf(" (did you mean %q?)", tasks[i])
		}
	}
	return fmt.Errorf("the playbook has no task %q%s", name, hint)
}
