package inventory

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/config"
	"github.com/pacesim/pacesim/rollout/internal/files"
)

// errNotRun ends the error for a source that is a program, or names one.
var errNotRun = errors.New("nothing is run; save the output of ansible-inventory --list --yaml as a .yml file")

// Read combines sources, each a file, a folder or a list of hosts with commas.
func Read(tree *files.Tree, sources ...string) (*Inventory, error) {
	inv := newInventory()
	for _, source := range sources {
		if err := inv.read(tree, source); err != nil {
			return nil, err
		}
	}
	if err := inv.finish(); err != nil {
		return nil, err
	}
	return inv, nil
}

func (inv *Inventory) read(tree *files.Tree, source string) error {
	switch kind := tree.Kind(source); {
	case kind == files.Missing && strings.Contains(source, ","):
		return inv.parseList(source)
	case kind == files.Folder:
		inv.Dirs = append(inv.Dirs, files.Dir{Tree: tree, Path: source})
		return inv.readFolder(tree, source)
	}
	inv.Dirs = append(inv.Dirs, files.Dir{Tree: tree, Path: filepath.Dir(source)})
	return inv.readFile(tree, source)
}

func (inv *Inventory) readFolder(tree *files.Tree, dir string) error {
	settings, err := config.Read(tree)
	if err != nil {
		return err
	}
	paths, err := tree.Walk(dir, func(name string, _ files.Kind) bool { return !settings.Ignores(name) })
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return errorAt(model.Position{File: dir}, errors.New("the folder holds no inventory"))
	}
	for _, path := range paths {
		err := inv.readFile(tree, path)
		if problem, ok := errors.AsType[*model.ReadError](err); ok && errors.Is(err, errNotRun) {
			inv.Skipped = append(inv.Skipped, problem)
		} else if err != nil {
			return err
		}
	}
	if len(inv.Skipped) > 0 && len(inv.Hosts) == 0 {
		return inv.Skipped[0]
	}
	return nil
}

func (inv *Inventory) readFile(tree *files.Tree, path string) error {
	text, err := tree.Text(path)
	if err == nil {
		err = files.CheckPlain(path, text)
	}
	if err != nil {
		return err
	}
	return inv.parse(path, text)
}

func (inv *Inventory) parse(file, text string) error {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".yml", ".yaml", ".json":
		document, err := files.ParseYAML(file, text)
		if err != nil {
			return err
		}
		return inv.parseYAML(document)
	case "":
		// Ansible takes either format from a file with no extension.
		if document, err := yamldoc.Parse(file, text); err == nil && startsWithGroup(document) {
			return inv.parseYAML(document)
		}
	}
	return inv.parseINI(file, text)
}

// parseList reads "a,b:22,c", in which ranges stay as written.
func (inv *Inventory) parseList(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		host := strings.TrimSpace(item)
		if host == "" {
			continue
		}
		if err := inv.addHost(ungrouped, withoutPort(host)); err != nil {
			return err
		}
	}
	return nil
}
