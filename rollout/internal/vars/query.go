package vars

import (
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// Query answers the lookups and tests that need only the inventory or the names of files.
func (s *Scope) Query(plugin string, terms jinja.List, options *jinja.Dict) jinja.Value {
	switch {
	case plugin == "inventory_hostnames" && s.store.Inventory != nil:
		return s.hostnames(terms)
	case plugin == "first_found" && s.store.Tree != nil:
		return s.firstFound(terms, options)
	case pathTests[plugin] != nil && s.store.Tree != nil && len(terms) == 1:
		if kind := s.store.Tree.Kind(jinja.Draft(terms[0])); kind != files.Missing {
			return jinja.Bool(slices.Contains(pathTests[plugin], kind))
		}
	}
	return nil
}

// pathTests gives the kinds of file for which each test holds.
var pathTests = map[string][]files.Kind{
	"is file": {files.File}, "is directory": {files.Folder}, "is exists": {files.File, files.Folder, files.Special},
}

func (s *Scope) hostnames(terms jinja.List) jinja.Value {
	var texts []string
	for _, term := range terms {
		text, ok := term.(jinja.Str)
		if !ok {
			return nil
		}
		texts = append(texts, string(text))
	}
	selection, err := s.store.Inventory.Select(inventory.ParsePattern(texts...), nil)
	if err != nil {
		return nil
	}
	return s.store.names(selection)
}

// firstFound gives the first file that exists. Where a name is unknown, it is one of
// the files that the name could mean, or else a later one.
func (s *Scope) firstFound(terms jinja.List, options *jinja.Dict) jinja.Value {
	var search fileSearch
	search.add(terms)
	if options != nil {
		search.add(options)
	}
	var choices []string
	var doubt jinja.Doubt
	for _, name := range search.names {
		found := s.place.Files(s.store.Tree, name, search.paths, "vars", "tasks", "files", "templates")
		choices = append(choices, found...)
		if _, unknown := name.(*jinja.Unknown); unknown && len(found) > 0 {
			doubt = doubt.Or(jinja.DoubtOf(name))
		} else if len(found) > 0 {
			break
		}
	}
	for i, path := range choices {
		choices[i] = s.store.Tree.Abs(path)
	}
	if doubt.Weight == jinja.Certain {
		return jinja.Strings(choices)
	}
	return jinja.List{&jinja.Unknown{Doubt: doubt, Presence: jinja.Present, Draft: jinja.Hole, Choices: jinja.Strings(choices)}}
}

// fileSearch is the terms of first_found, which may be names, lists, or mappings
// with files and paths.
type fileSearch struct {
	names jinja.List
	paths []string
}

func (f *fileSearch) add(term jinja.Value) {
	switch term := term.(type) {
	case jinja.List:
		for _, item := range term {
			f.add(item)
		}
	case *jinja.Dict:
		names, _ := jinja.Unmark(term.Raw("files"))
		paths, _ := jinja.Unmark(term.Raw("paths"))
		f.names = append(f.names, itemsOf(names)...)
		for _, path := range itemsOf(paths) {
			f.paths = append(f.paths, jinja.Draft(path))
		}
	default:
		f.names = append(f.names, term)
	}
}

func itemsOf(v jinja.Value) jinja.List {
	if list, ok := v.(jinja.List); ok || v == nil {
		return list
	}
	return jinja.List{v}
}
