package playbook

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/config"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/vars"
	"github.com/pacesim/pacesim/rollout/internal/words"
)

// Project is playbooks with their files and settings. It may be used from many
// goroutines, each with a [Layout] of its own.
type Project struct {
	Tree   *files.Tree
	Config config.Config
	// Paths are those of the playbooks, which run one after the other.
	Paths []string
	// TaskNames lists once, as written, each task that was seen, whether or not it
	// can run.
	TaskNames []string
	// Scripts are those that any task puts on a host.
	Scripts command.Scripts

	knownTags map[string]bool
	extra     *vars.Layer
	minimal   bool
}

// Open reads the playbooks at paths. Each of extraVars is what ansible-playbook takes
// after -e.
func Open(tree *files.Tree, paths, extraVars []string) (*Project, error) {
	if len(paths) == 0 {
		return nil, errors.New("no playbook is named")
	}
	settings, err := config.Read(tree)
	if err != nil {
		return nil, err
	}
	p := &Project{Tree: tree, Config: settings, Paths: paths}
	for _, text := range extraVars {
		extra, err := readExtraVars(tree, text)
		if err != nil {
			return nil, err
		}
		p.extra = p.extra.With(extra)
	}
	if err := p.survey(); err != nil {
		return nil, err
	}
	return p, nil
}

// Minimal returns a project of one play, which runs one task on all hosts, one at a time.
func Minimal(name string) *Project { return &Project{TaskNames: []string{name}, minimal: true} }

func minimalPlay(name string) *Play {
	place := &vars.Place{Play: &vars.Play{}}
	return &Play{
		Name: jinja.Str(name), Place: place,
		Hosts: &Setting{Key: "hosts", Raw: jinja.Str("all")}, Serial: &Setting{Key: "serial", Raw: jinja.Int(1)},
		Tasks: Row{{Name: name, Title: jinja.Str(name), Inert: true, Place: place}},
	}
}

// Settings returns what a run's variables take from the project and the options.
func (p *Project) Settings(options Options) vars.Settings {
	settings := vars.Settings{Tree: p.Tree, Extra: p.extra, MergeDicts: p.Config.MergeDicts, Tags: options.Tags, SkipTags: options.SkipTags}
	if len(p.Paths) > 0 {
		settings.Dir = filepath.Dir(p.Paths[0])
	}
	return settings
}

// survey lays the project out with all that its includes could bring in. That finds
// the mistakes in it, the names of its tasks and tags, and its scripts.
func (p *Project) survey() error {
	l := p.newLayout(Options{}, p.Settings(Options{}))
	l.surveying = true
	if err := l.readAll(); err != nil {
		return err
	}
	seen := map[Target]bool{}
	for i := 0; i < len(l.includes); i++ {
		include := l.includes[i]
		scope := l.store.Scope(include.Place, vars.NoHost, nil)
		for _, target := range l.Aim(include, scope, &l.eval).Targets {
			if !seen[target] {
				seen[target] = true
				_, _ = l.Include(include, target) // Ansible may never open these files, so they may be broken.
			}
		}
	}
	p.TaskNames, p.knownTags, p.Scripts = l.names, l.seenTags, command.ReadScripts(l.supplies)
	return nil
}

// readExtraVars takes name=value pairs, a JSON or YAML mapping, or @file.
func readExtraVars(tree *files.Tree, text string) (files.Vars, error) {
	text = strings.TrimSpace(text)
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		return tree.Vars(path)
	}
	if !strings.HasPrefix(text, "{") {
		return readAssignments(text)
	}
	mapping, err := files.ParseYAML("extra variables", text)
	return files.VarsOf(mapping.Fields()), err
}

// readAssignments reads "a=1 b='x y'". Failing that, the text is one assignment.
func readAssignments(text string) (files.Vars, error) {
	pairs, err := words.Split(text)
	if err != nil || slices.ContainsFunc(pairs, func(pair string) bool { return !strings.Contains(pair, "=") }) {
		pairs = []string{text}
	}
	var assigned files.Vars
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" || strings.ContainsFunc(name, unicode.IsSpace) {
			return files.Vars{}, fmt.Errorf("extra variable %.40q: expected NAME=VALUE", files.Excerpt(name))
		}
		assigned.Set(name, jinja.NewText(value))
	}
	return assigned, nil
}
