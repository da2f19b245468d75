package playbook

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/words"
)

// call is a task's use of its module.
type call struct {
	// at is the key that names the module, and module that name as written.
	at     yamldoc.Value
	module string
	// free holds the arguments given as one line, and args those given as mappings.
	free string
	args yamldoc.Fields
	// local marks a local_action.
	local bool
}

// findCall takes for the module the key that is no keyword.
func (l *Layout) findCall(entry yamldoc.Value, fields yamldoc.Fields) (call, error) {
	others := slices.DeleteFunc(slices.Clone(fields), func(f yamldoc.Field) bool {
		return slices.Contains(taskKeywords, f.Key.Text()) || strings.HasPrefix(f.Key.Text(), "with_")
	})
	var c call
	if action, ok := fields.Find("action", "local_action"); ok {
		c = call{at: action.Key, args: action.Value.Fields(), local: action.Key.Text() == "local_action"}
		line := action.Value.Text() + c.args.Get("module").Text()
		c.module, c.free = words.First(strings.TrimPrefix(strings.TrimSpace(line), "module="))
	} else if len(others) > 0 {
		// Of several candidates, those that resemble a keyword are slips for one.
		i := max(0, slices.IndexFunc(others, func(f yamldoc.Field) bool {
			return len(others) == 1 || !slices.Contains(oldKeywords, f.Key.Text()) && suggest.Hint(f.Key.Text(), taskKeywords) == ""
		}))
		c = call{at: others[i].Key, module: others[i].Key.Text(), free: strings.TrimSpace(others[i].Value.Text()), args: others[i].Value.Fields()}
		others = slices.Delete(others, i, i+1)
	}
	if c.module == "" {
		return c, entry.Errorf("the task names no module")
	}
	for _, other := range others {
		l.checkKeyword(other.Key, taskKeywords)
	}
	c.args = slices.Concat(fields.Get("args").Fields(), c.args)
	return c, nil
}

// arguments returns the raw arguments. Words of the form name=value count as such,
// but not in a command line; the rest of the line is under [command.Line].
func (c call) arguments() *jinja.Dict {
	args := jinja.DictFromYAML(c.args)
	if c.free == "" {
		return args
	}
	if command.IsShell(c.module) {
		args.Set(jinja.Str(command.Line), jinja.NewText(c.free))
		return args
	}
	rest, given := cutPath(c.free)
	for _, name := range given.Names() {
		args.Set(jinja.Str(name), given.Values[name])
	}
	if rest != jinja.Str("") {
		args.Set(jinja.Str(command.Line), rest)
	}
	return args
}

// cutPath parts the words of the form name=value from the rest of a line.
func cutPath(line string) (rest jinja.Value, given files.Vars) {
	split, err := words.Split(line)
	if err != nil || strings.Contains(line, "{%") && !strings.Contains(strings.SplitN(line, "{%", 2)[0], "=") {
		return jinja.NewText(line), given
	}
	var plain []string
	for _, word := range split {
		if name, value, isPair := words.Pair(word); isPair {
			given.Set(name, jinja.NewText(value))
		} else {
			plain = append(plain, word)
		}
	}
	return jinja.NewText(strings.Join(plain, " ")), given
}

// Arg returns the first of a task's raw arguments that goes by any of names, or nil.
func (t *Task) Arg(names ...string) jinja.Value { return t.Args.First(names...) }
