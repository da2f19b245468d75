package api_test

import (
	"errors"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// manual is what the pages for users say in code.
type manual struct {
	// names are like "pengine.Simulate" or, if a page leaves the package out, "Engine".
	names map[string]bool
	// words include the names of fields and methods, and JSON keys.
	words map[string]bool
}

var (
	codeText      = regexp.MustCompile("(?s)```(\\w*)\n.*?```|`[^`]+`")
	qualifiedName = regexp.MustCompile(`\b[a-z]+\.[A-Z]\w*`)
	bareName      = regexp.MustCompile("^`([A-Z]\\w*)")
	word          = regexp.MustCompile(`\w+`)
)

func readManual(t *testing.T) manual {
	t.Helper()
	pages, globErr := filepath.Glob("../docs/*.md")
	var text strings.Builder
	for _, page := range append(pages, "../README.md") {
		content, err := os.ReadFile(page)
		if err = errors.Join(globErr, err); err != nil {
			t.Fatal(err)
		}
		if filepath.Base(page) != "architecture.md" { // which is for contributors
			text.Write(content)
		}
	}
	return manualOf(text.String())
}

func manualOf(text string) manual {
	m := manual{names: map[string]bool{}, words: map[string]bool{}}
	for _, match := range codeText.FindAllStringSubmatch(text, -1) {
		code, language := match[0], match[1]
		if strings.HasPrefix(code, "```") && language != "go" && language != "json" {
			continue
		}
		for _, name := range qualifiedName.FindAllString(code, -1) {
			m.names[name] = true
		}
		if bare := bareName.FindStringSubmatch(code); bare != nil {
			m.names[bare[1]] = true
		}
		for _, w := range word.FindAllString(code, -1) {
			m.words[w] = true
		}
	}
	return m
}

// usedByExamples returns the names, fields and methods that the programs in
// examples/ and the packages' own examples use.
func usedByExamples(t *testing.T) map[string]bool {
	t.Helper()
	used := map[string]bool{}
	config := packages.Config{Tests: true, Mode: packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo}
	for _, p := range load(t, config, module+"/...") {
		inExamples := strings.HasPrefix(p.PkgPath, module+"/examples/")
		for _, file := range p.Syntax {
			isOwnExample := filepath.Base(p.Fset.File(file.Pos()).Name()) == "example_test.go" && isPublic(strings.TrimSuffix(p.PkgPath, "_test"))
			if !inExamples && !isOwnExample {
				continue
			}
			for node := range ast.Preorder(file) {
				for _, name := range namesAt(node, p.TypesInfo) {
					used[name] = true
				}
			}
		}
	}
	return used
}

// namesAt returns what one node of a program uses, named as an [export] is.
func namesAt(node ast.Node, info *types.Info) (names []string) {
	member := func(of types.Type, name string) {
		for _, owner := range typesIn(of) {
			names = append(names, owner, owner+"."+name)
		}
	}
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if selection := info.Selections[node]; selection != nil {
			member(selection.Recv(), node.Sel.Name)
		} else if object := info.Uses[node.Sel]; object != nil && object.Pkg() != nil {
			names = append(names, qualified(object))
		}
	case *ast.CompositeLit:
		for _, element := range node.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				member(info.TypeOf(node), types.ExprString(pair.Key))
			}
		}
	}
	return names
}

// typesIn returns the names of the types from which t is made.
func typesIn(t types.Type) []string { return qualifiedName.FindAllString(typeText(t), -1) }

// shownOf returns the lines for what users are shown, and for what they need in
// order to use that.
func shownOf(library []export, m manual, used map[string]bool) (lines []string) {
	// kept grows until nothing that is kept needs anything more.
	kept := map[string]bool{}
	var interfaces []*types.Interface
	isNamed := func(object types.Object) bool { return m.names[qualified(object)] || m.names[object.Name()] }
	isShown := func(e export) bool {
		if e.owner == nil {
			return used[e.name] || isNamed(e.object) || isValueOf(e.object, kept, interfaces)
		}
		// All of the model's fields are the stored format, or an event's arguments.
		_, isField := e.object.(*types.Var)
		whole := isNamed(e.owner) || e.owner.Pkg().Name() == "model"
		implicit := slices.Contains([]string{"String", "Error"}, e.object.Name())
		return kept[qualified(e.owner)] && (used[e.name] || m.words[e.object.Name()] || m.words[e.key] || isField && whole || implicit)
	}
	listed := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for _, e := range library {
			if listed[e.name] || !kept[e.name] && !isShown(e) {
				continue
			}
			grew, listed[e.name], kept[e.name] = true, true, true
			lines = append(lines, e.line)
			for _, name := range qualifiedName.FindAllString(strings.TrimPrefix(e.line, e.name), -1) {
				kept[name] = true
			}
			if sealed, ok := e.object.Type().Underlying().(*types.Interface); ok && e.owner == nil && isSealed(sealed) {
				interfaces = append(interfaces, sealed)
			}
		}
	}
	return lines
}

// isSealed reports whether only an interface's own package can implement it.
func isSealed(i *types.Interface) bool {
	return slices.ContainsFunc(slices.Collect(i.Methods()), func(method *types.Func) bool { return !method.Exported() })
}

// isValueOf reports whether an object is a constant of one of the types, or
// implements one of the interfaces.
func isValueOf(object types.Object, typeNames map[string]bool, interfaces []*types.Interface) bool {
	switch object.(type) {
	case *types.Const:
		return typeNames[typeText(object.Type())]
	case *types.TypeName:
		return slices.ContainsFunc(interfaces, func(i *types.Interface) bool { return types.Implements(types.NewPointer(object.Type()), i) })
	}
	return false
}

func TestOnlyWhatIsShownIsPromised(t *testing.T) {
	page := "Call `pengine.Simulate`, and read the result's `Changes`.\n```console\n$ echo pengine.New\n```\n"
	lines := shownOf(exportedNames(t), manualOf(page), map[string]bool{"pengine.Change.Resource": true})
	for name, want := range map[string]bool{
		"pengine.Simulate":        true,
		"pengine.Result.Changes":  true,
		"pengine.Change.Resource": true,
		"pengine.Change.String":   true,
		"model.NodeFail.Node":     true,
		"model.Primitive.Params":  true,
		"model.OnFailFence":       true,
		"pengine.New":             false,
		"pengine.Result.Trace":    false,
		"whatif.Sweep":            false,
	} {
		got := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, name+" ") })
		if got != want {
			t.Errorf("%s is promised: %t, want %t", name, got, want)
		}
	}
}
