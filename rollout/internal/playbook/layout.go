package playbook

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/notes"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// Options are those of the command line that choose tasks.
type Options struct {
	Tags, SkipTags []string
	// StartAt is the name of the first task to run, or a glob.
	StartAt       string
	ForceHandlers bool
	// Old follows the releases that had "include".
	Old bool
}

// Layout is a project's plays for one run. It grows as that run meets includes, and
// is for one goroutine.
type Layout struct {
	*Project
	Plays []*Play
	Notes *notes.List
	// Old is set if the options or the playbook's own syntax point to an old release.
	Old bool

	options Options
	// store has no inventory, since imports are worked out before the run.
	store   *vars.Store
	eval    jinja.Evaluator
	entries int
	started bool
	// rejected is the first thing that only an old release would take.
	rejected error
	included files.Memo[inclusion, *Contents]

	// A survey leaves out no task, and collects their names and the includes.
	surveying bool
	names     []string
	named     map[string]bool
	seenTags  map[string]bool
	includes  []*Task
	// supplies has the texts of the files that tasks put on hosts, by their names there.
	supplies map[string][]string
}

// Lay lays the plays out for a run.
func (p *Project) Lay(options Options, settings vars.Settings) (*Layout, error) {
	l := p.newLayout(options, settings)
	if err := l.readAll(); err != nil {
		return nil, err
	}
	if !l.started {
		return nil, UnknownTask(options.StartAt, p.TaskNames)
	}
	l.checkTags()
	return l, l.rejection()
}

func (p *Project) newLayout(options Options, settings vars.Settings) *Layout {
	return &Layout{
		Project: p, Notes: &notes.List{}, Old: options.Old, options: options,
		store: &vars.Store{Settings: settings}, eval: jinja.Evaluator{IsSecret: files.IsSecret},
		started: options.StartAt == "", named: map[string]bool{}, seenTags: map[string]bool{}, supplies: map[string][]string{},
	}
}

func (l *Layout) readAll() error {
	if l.minimal {
		l.Plays = []*Play{minimalPlay(l.TaskNames[0])}
	}
	for _, path := range l.Paths {
		if err := l.playbook(path, scope{}); err != nil {
			return err
		}
	}
	return nil
}

// rejection returns, once, what the release that the playbook is meant for refuses.
func (l *Layout) rejection() error {
	err := l.rejected
	l.rejected = nil
	if l.Old {
		return nil
	}
	return err
}

func (l *Layout) reject(err error) { l.rejected = cmp.Or(l.rejected, err) }

// meetOld records syntax that only old releases have.
func (l *Layout) meetOld(key yamldoc.Value) {
	l.Notes.Once("old syntax", key.Position(), "%s is gone from Ansible, so the playbook is read as by the releases that had it", key.Describe())
	l.Old = true
}

// count enforces the limits at each entry.
func (l *Layout) count(entry yamldoc.Value, s scope) error {
	l.entries++
	if l.entries > MaxEntries {
		return entry.Errorf("the playbook expands to more than the limit of %d entries", MaxEntries)
	}
	if s.depth > MaxDepth {
		return entry.Errorf("blocks, imports, includes and roles nest deeper than the limit of %d", MaxDepth)
	}
	return nil
}

// checkKeyword keeps a mistyped keyword from going unnoticed. It is no error,
// because a later Ansible may know it.
func (l *Layout) checkKeyword(key yamldoc.Value, known []string) {
	switch name := key.Text(); {
	case slices.Contains(known, name):
	case slices.Contains(oldKeywords, name):
		l.meetOld(key)
	default:
		l.Notes.Caveat(key.Position(), "unknown keyword %s%s is assumed to change nothing", key.Describe(), suggest.Hint(name, known))
	}
}

func (l *Layout) addName(name string) {
	if l.surveying && !l.named[name] {
		l.named[name] = true
		l.names = append(l.names, name)
	}
}

// resolve works out a raw value before the run, and so with no host.
func (l *Layout) resolve(raw jinja.Value, s scope) (jinja.Value, jinja.Basis) {
	return l.eval.Resolve(raw, l.store.Scope(&s.Place, vars.NoHost, nil))
}

// with appends to a list that others may share.
func with[T any](list []T, items ...T) []T { return append(slices.Clip(list), items...) }
