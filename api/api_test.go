// Package api_test holds every release to the promises of those before it.
//
// The files here list the exported Go names, with their types and JSON keys, and
// the commands with their flags. A line may be added, but never changed or
// removed. To list what is new:
//
//	go test ./api -update
package api_test

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/pacesim/pacesim/internal/cli"
)

const module = "github.com/pacesim/pacesim"

var update = flag.Bool("update", false, "add what is new to the listings")

func compare(t *testing.T, path string, present []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(present, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
	added := slices.DeleteFunc(present, func(line string) bool { return slices.Contains(promised, line) })
	switch {
	case len(added) == 0:
	case *update:
		all := slices.Sorted(slices.Values(append(promised, added...)))
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("if these are to be kept for good, list them with -update:\n%s", strings.Join(added, "\n"))
	}
}

func load(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | mode}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %v: %v", patterns, err)
	}
	return loaded
}

func TestLibrary(t *testing.T) {
	var lines []string
	for _, p := range load(t, packages.NeedTypes, module+"/...") {
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				lines = append(lines, describe(object)...)
			}
		}
	}
	for _, line := range lines {
		if strings.Contains(line, "internal/") {
			t.Errorf("users cannot name an internal type: %s", line)
		}
	}
	compare(t, "library.txt", lines)
}

// describe returns a line for an object, and one for each field and method.
func describe(object types.Object) (lines []string) {
	add := func(member, kind string, words ...string) {
		lines = append(lines, object.Pkg().Name()+"."+object.Name()+member+" "+strings.TrimSpace(kind+" "+strings.Join(words, " ")))
	}
	switch object := object.(type) {
	case *types.Const:
		add("", "const", typeText(object.Type()), "=", object.Val().ExactString())
	case *types.Var:
		add("", "var", typeText(object.Type()))
	case *types.Func:
		add("", typeText(object.Type()))
	case *types.TypeName:
		fields, isStruct := object.Type().Underlying().(*types.Struct)
		if !isStruct {
			add("", "type", typeText(object.Type().Underlying()))
		} else {
			add("", "type struct")
			for i := range fields.NumFields() {
				if field := fields.Field(i); field.Exported() {
					add("."+field.Name(), "field", typeText(field.Type()), fields.Tag(i))
				}
			}
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method.Obj().Exported() {
				add("."+method.Obj().Name(), "method", typeText(method.Type()))
			}
		}
	}
	return lines
}

// typeText leaves out the names of parameters, which callers do not depend on.
func typeText(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var vars []*types.Var
			for v := range tuple.Variables() {
				vars = append(vars, types.NewParam(0, nil, "", v.Type()))
			}
			return types.NewTuple(vars...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, func(p *types.Package) string { return strings.TrimPrefix(p.Path(), module+"/") })
}

func TestCommands(t *testing.T) {
	var lines []string
	var list func(*cobra.Command)
	list = func(cmd *cobra.Command) {
		lines = append(lines, cmd.CommandPath())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			line := fmt.Sprintf("%s --%s", cmd.CommandPath(), f.Name)
			if f.NoOptDefVal == "" {
				line += "=VALUE"
			}
			if lines = append(lines, line); f.Shorthand != "" {
				lines = append(lines, line+" is -"+f.Shorthand)
			}
		})
		for _, sub := range cmd.Commands() {
			list(sub)
		}
	}
	list(cli.Command())
	compare(t, "commands.txt", lines)
}

func TestEngineLinksNoneOfTheCommandsDependencies(t *testing.T) {
	allowed := []string{module, "gonum.org/v1/gonum", "golang.org/x/exp", "github.com/agnivade/levenshtein"}
	engine := load(t, packages.NeedImports|packages.NeedDeps|packages.NeedModule, module+"/pengine", module+"/model")
	for p := range packages.Postorder(engine) {
		if p.Module != nil && !slices.Contains(allowed, p.Module.Path) {
			t.Errorf("the engine links %s", p.PkgPath)
		}
	}
}
