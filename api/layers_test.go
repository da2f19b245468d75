package api_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// layers says what the packages in and below a folder may not import themselves.
// Their tests may import anything.
var layers = []struct {
	folder    string
	forbidden []string
}{
	{"internal/base", []string{"internal/engine", "internal/live", "model"}},
	{"internal/text", []string{"internal/engine", "internal/live"}},
	{"internal/pacemaker", []string{"internal/engine", "internal/live"}},
	{"internal/engine", []string{"internal/live", "internal/read", "internal/cli"}},
	{"internal/live", []string{"explain", "lint", "whatif", "internal/show"}},
	{"internal/cli", []string{"internal/engine", "internal/live"}},
}

func isIn(path, folder string) bool { return strings.HasPrefix(path+"/", module+"/"+folder+"/") }

func TestLayers(t *testing.T) {
	all := load(t, packages.Config{Mode: packages.NeedImports}, module+"/...")
	for _, layer := range layers {
		members := slices.DeleteFunc(slices.Clone(all), func(p *packages.Package) bool { return !isIn(p.PkgPath, layer.folder) })
		if len(members) == 0 {
			t.Errorf("%s has no packages", layer.folder)
		}
		for _, p := range members {
			for path := range p.Imports {
				if slices.ContainsFunc(layer.forbidden, func(folder string) bool { return isIn(path, folder) }) {
					t.Errorf("%s may not import %s", p.PkgPath, path)
				}
			}
		}
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	const most = 10
	entries, err := os.ReadDir("../internal")
	if err != nil {
		t.Fatal(err)
	}
	folders := slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() })
	if len(folders) > most {
		t.Errorf("internal has %d folders, want at most %d: put the new one in a layer", len(folders), most)
	}
}

func TestEngineLinksNoneOfTheCommandsDependencies(t *testing.T) {
	allowed := []string{module, "gonum.org/v1/gonum", "golang.org/x/exp", "github.com/agnivade/levenshtein"}
	config := packages.Config{Mode: packages.NeedImports | packages.NeedDeps | packages.NeedModule}
	for p := range packages.Postorder(load(t, config, module+"/pengine", module+"/model")) {
		if p.Module != nil && !slices.Contains(allowed, p.Module.Path) {
			t.Errorf("the engine links %s", p.PkgPath)
		}
	}
}
