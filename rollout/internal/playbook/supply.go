package playbook

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/vars"
	"github.com/pacesim/pacesim/rollout/internal/words"
)

// maxScript is the size beyond which a file is taken to be no script.
const maxScript = 1 << 20

// noteSupplies reads the files that a task puts on its hosts, since it or another may run them.
func (l *Layout) noteSupplies(module string, c call, s scope) {
	if module != "copy" && module != "template" && module != "script" {
		return
	}
	args := c.arguments()
	if isRemote, _ := jinja.ParseBool(args.First("remote_src")); isRemote {
		return
	}
	_, name := path.Split(l.draft(args.First("dest"), s))
	if content := args.First("content"); content != nil {
		l.supply(name, l.draft(content, s))
		return
	}

	source, folder := l.draft(args.First("src"), s), "files"
	switch module {
	case "script":
		source, _ = words.First(l.draft(args.First(command.Line, "cmd"), s))
	case "template":
		folder = "templates"
	}
	for _, file := range l.findSupplies(source, folder, s) {
		if l.Tree.Size(file) > maxScript {
			continue
		}
		text, err := l.Tree.Text(file)
		if err != nil {
			continue // What is no text is no script.
		}
		if module == "template" {
			text = jinja.Sketch(text).Draft
		}
		// The destination may be the file's folder, or depend on an item.
		l.supply(strings.TrimSuffix(filepath.Base(file), ".j2"), text)
		l.supply(name, text)
	}
}

// draft returns as much of an argument as is known before the run, or "" if there is none.
func (l *Layout) draft(raw jinja.Value, s scope) string {
	if raw == nil {
		return ""
	}
	value, _ := l.resolve(raw, s)
	if text, known := jinja.Text(value); known {
		return text
	}
	return jinja.Sketch(jinja.Source(raw)).Draft
}

// findSupplies returns the files that a source could mean. Those of a folder are all meant.
func (l *Layout) findSupplies(source, folder string, s scope) []string {
	if source == "" {
		return nil
	}
	homes := []string{filepath.Dir(s.File), s.Play.Dir}
	if s.Role != nil {
		homes = slices.Insert(homes, 0, s.Role.Dir)
	}
	var dirs []string
	for _, home := range homes {
		dirs = append(dirs, filepath.Join(home, folder), home)
	}
	if _, isFolder := l.Tree.Find(files.Folder, source, dirs...); isFolder {
		source = path.Join(source, jinja.Hole)
	}
	// A name such as {{ role_path }}/files/x.sh is sought by its end.
	if dir, name := path.Split(source); strings.Contains(dir, jinja.Hole) {
		source = name
	}
	return vars.Matches(l.Tree, source, dirs, func(string) bool { return true })
}

func (l *Layout) supply(name, text string) {
	if name != "" && !strings.Contains(name, jinja.Hole) && !slices.Contains(l.supplies[name], text) {
		l.supplies[name] = append(l.supplies[name], text)
	}
}
