// Package config reads the settings of ansible.cfg that shape a run.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// Gathering says when a play that does not ask for facts gathers them.
type Gathering string

// The ways of gathering.
const (
	Implicit Gathering = "implicit"
	Explicit Gathering = "explicit"
	// Smart gathers a host's facts once in a run.
	Smart Gathering = "smart"
)

// Config is the settings. The zero Config is Ansible's defaults, with no folders.
type Config struct {
	// File is the file that was read, if any.
	File string
	// Passed is one that Ansible passes over, because anyone may write to its folder.
	Passed string

	RolesPath, CollectionsPath []string
	// Inventory lists the sources that are read if the command line names none.
	Inventory                     []string
	AnyErrorsFatal, ForceHandlers bool
	Gathering                     Gathering
	Strategy                      string
	// MergeDicts lays a dict over a weaker one of the same name, instead of
	// replacing it.
	MergeDicts bool
	// TextConditions lets a condition come to a text, as older releases did.
	TextConditions bool

	ignoredEndings []string
	ignoredNames   []*regexp.Regexp
}

const fileName = "ansible.cfg"

// Read finds the settings as Ansible does. Outside the operating system's files,
// there is only ansible.cfg in the current folder, and no environment.
func Read(tree *files.Tree) (Config, error) {
	r := reader{tree: tree, getenv: func(string) string { return "" }, defaults: ini.Empty().Section("")}
	if tree.IsOS() {
		r.getenv = os.Getenv
	}
	r.find()
	if r.config.File != "" {
		if err := r.parse(); err != nil {
			return Config{}, err
		}
	}
	r.settings()
	return r.config, r.err
}

type reader struct {
	tree     *files.Tree
	getenv   func(name string) string
	defaults *ini.Section
	config   Config
	// err is the first mistake in a setting.
	err error
}

func (r *reader) find() {
	var places []string
	if named := r.getenv("ANSIBLE_CONFIG"); named != "" {
		places = append(places, r.expand(named), filepath.Join(r.expand(named), fileName))
	}
	places = append(places, fileName)
	if r.tree.IsOS() {
		places = append(places, r.expand("~/."+fileName), "/etc/ansible/"+fileName)
	}
	for i, path := range places {
		switch {
		case r.tree.Kind(path) != files.File:
		case path == fileName && (i > 0 || r.getenv("ANSIBLE_CONFIG") == "") && r.anyoneMayWrite():
			r.config.Passed = path
		default:
			r.config.File = path
			return
		}
	}
}

func (r *reader) anyoneMayWrite() bool {
	if !r.tree.IsOS() {
		return false
	}
	info, err := os.Stat(".")
	return err == nil && info.Mode().Perm()&0o002 != 0
}

func (r *reader) parse() error {
	text, err := r.tree.Text(r.config.File)
	if err != nil {
		return err
	}
	// These options make the library read as Python's does. It takes every indented line
	// for the rest of a value, so that is tried only where a line can be nothing else.
	options := ini.LoadOptions{InsensitiveKeys: true, IgnoreContinuation: true, IgnoreInlineComment: true}
	data := []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	file, err := ini.LoadSources(options, data)
	if ini.IsErrDelimiterNotFound(err) {
		options.AllowPythonMultilineValues = true
		file, err = ini.LoadSources(options, data)
	}
	if problem, ok := errors.AsType[ini.ErrDelimiterNotFound](err); ok {
		return r.errorf("expected name = value, found a line that starts with %.20q", strings.Fields(problem.Line)[0])
	}
	if err != nil {
		return r.errorf("%s", strings.TrimSpace(err.Error()))
	}
	if stray := file.Section(ini.DefaultSection).KeyStrings(); len(stray) > 0 && !strings.Contains(text, "[DEFAULT]") {
		return r.errorf("%.40q comes before any section; settings belong under [defaults]", stray[0])
	}
	r.defaults = file.Section("defaults")
	// These two may stand in either section.
	for _, key := range []string{"ignore_extensions", "ignore_patterns"} {
		if inventory := file.Section("inventory"); inventory.HasKey(key) {
			r.defaults.Key("inventory_" + key).SetValue(inventory.Key(key).Value())
		}
	}
	return nil
}

func (r *reader) errorf(format string, args ...any) error {
	return &model.ReadError{Position: model.Position{File: r.config.File}, Err: fmt.Errorf(format, args...)}
}

func (r *reader) settings() {
	c := &r.config
	c.RolesPath = r.paths(":", "~/.ansible/roles:/usr/share/ansible/roles:/etc/ansible/roles", "roles_path")
	c.CollectionsPath = r.paths(":", "~/.ansible/collections:/usr/share/ansible/collections", "collections_path", "collections_paths")
	c.Inventory = r.paths(",", "", "inventory")
	c.AnyErrorsFatal = r.boolean("any_errors_fatal")
	c.ForceHandlers = r.boolean("force_handlers")
	c.TextConditions = r.boolean("allow_broken_conditionals")
	c.Gathering = Gathering(r.choice("gathering", string(Implicit), string(Explicit), string(Smart)))
	c.MergeDicts = r.choice("hash_behaviour", "replace", "merge") == "merge"
	c.Strategy, _ = r.value("strategy")
	c.ignoredEndings = r.list(".bak .cfg .md .orig .pyc .pyo .retry .rpm .rst .swp .txt", "inventory_ignore", "inventory_ignore_extensions")
	for _, pattern := range r.list("", "inventory_ignore_regex", "inventory_ignore_patterns") {
		if expression, err := regexp.Compile(pattern); err == nil { // Python may take more.
			c.ignoredNames = append(c.ignoredNames, expression)
		}
	}
}

// list returns a setting whose items have commas between them.
func (r *reader) list(unset string, keys ...string) []string {
	text, _ := r.value(keys...)
	return strings.FieldsFunc(cmp.Or(text, unset), func(r rune) bool { return strings.ContainsRune(", \n\"'", r) })
}

// Ignores reports whether a file or folder in an inventory folder is no inventory.
func (c *Config) Ignores(name string) bool {
	return slices.Contains([]string{"group_vars", "host_vars", "vars_plugins"}, name) ||
		slices.ContainsFunc(c.ignoredEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }) ||
		slices.ContainsFunc(c.ignoredNames, func(expression *regexp.Regexp) bool { return expression.MatchString(name) })
}

// value returns a setting, and the folder from which its paths start. The
// environment beats the file.
func (r *reader) value(keys ...string) (text, dir string) {
	for _, key := range keys {
		if text := r.getenv("ANSIBLE_" + strings.ToUpper(key)); text != "" {
			return text, "."
		}
	}
	for _, key := range keys {
		if r.defaults.HasKey(key) {
			// Only a semicolon after a blank starts a comment within a line.
			text, _, _ = strings.Cut(strings.ReplaceAll(r.defaults.Key(key).Value(), "\t", " "), " ;")
			return strings.Trim(strings.TrimSpace(text), `"'`), filepath.Dir(r.config.File)
		}
	}
	return "", "."
}

func (r *reader) paths(separator, unset string, keys ...string) []string {
	text, dir := r.value(keys...)
	if text == "" && r.tree.IsOS() {
		text = unset
	}
	var paths []string
	for path := range strings.SplitSeq(text, separator) {
		if trimmed := strings.TrimSpace(path); trimmed != "" {
			paths = append(paths, r.tree.Join(dir, r.expand(trimmed)))
		}
	}
	return paths
}

// expand replaces ~ and $NAME. A name that is not set stays as it is.
func (r *reader) expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = "${HOME}" + path[1:]
	}
	return os.Expand(path, func(name string) string {
		if value := r.getenv(name); value != "" {
			return value
		}
		return "$" + name
	})
}

func (r *reader) boolean(key string) bool {
	text, _ := r.value(key)
	truth, ok := jinja.ParseBool(jinja.Str(text))
	if !ok && text != "" {
		r.refuse(key, "true or false", text)
	}
	return truth
}

// choice returns a setting that is one of several words, by default the first.
func (r *reader) choice(key string, words ...string) string {
	text, _ := r.value(key)
	if slices.Contains(words, text) {
		return text
	}
	if text != "" {
		r.refuse(key, prose.Or(words), text)
	}
	return words[0]
}

func (r *reader) refuse(key, wanted, text string) {
	variable := "ANSIBLE_" + strings.ToUpper(key)
	switch {
	case r.err != nil:
	case r.getenv(variable) != "":
		r.err = fmt.Errorf("%s must be %s, not %.60q", variable, wanted, text)
	default:
		r.err = r.errorf("%s must be %s, not %.60q", key, wanted, text)
	}
}
