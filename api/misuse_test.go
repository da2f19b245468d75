package api_test

import (
	"fmt"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Reflection cannot list what a package exports, so the list is written here and
// compiled with the program in testdata/misuse, which makes the calls.
func TestNothingPanics(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/misuse")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "exports.go"), exportsFile(exportedNames(t)), 0o600); err != nil {
		t.Fatal(err)
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), "go", slices.Concat([]string{"run"}, files, []string{t.TempDir()})...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.20000s", err, output)
	}
	t.Logf("%s", output)
}

func exportsFile(exports []export) []byte {
	var functions, typeList strings.Builder
	imports := map[string]bool{}
	for _, e := range exports {
		generic, _ := e.object.Type().(interface{ TypeParams() *types.TypeParamList })
		if e.owner != nil || generic != nil && generic.TypeParams().Len() > 0 {
			continue
		}
		switch e.object.(type) {
		case *types.Func:
			fmt.Fprintf(&functions, "\t{%q, reflect.ValueOf(%s)},\n", e.name, e.name)
		case *types.TypeName:
			fmt.Fprintf(&typeList, "\treflect.TypeFor[%s](),\n", e.name)
		default:
			continue
		}
		imports[fmt.Sprintf("import %q\n", e.object.Pkg().Path())] = true
	}
	return fmt.Appendf(nil, "package main\nimport \"reflect\"\n%s\nvar functions = []function{\n%s}\nvar exportedTypes = []reflect.Type{\n%s}\n",
		strings.Join(slices.Sorted(maps.Keys(imports)), ""), &functions, &typeList)
}
