package api_test

import (
	"cmp"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// workingState are the packages that can be imported, but promise nothing.
var workingState = []string{"sched", "colocation", "ordering", "utilization", "promote"}

// export is an exported name, or a field or method of an exported type.
type export struct {
	// name is like "model.Node" or "model.Node.ID".
	name string
	// line is what a listing has of it: all that a caller can depend on.
	line   string
	object types.Object
	// owner is the type of which it is a member, and key a field's name in JSON.
	owner *types.TypeName
	key   string
}

// isPublic reports whether an import path is one of the library's own packages.
func isPublic(path string) bool {
	name, inModule := strings.CutPrefix(path, module+"/")
	return inModule && !strings.Contains(name, "/") && !slices.Contains(workingState, name)
}

func exportedNames(t *testing.T) (all []export) {
	t.Helper()
	aliases := map[string]string{}
	for _, p := range load(t, packages.Config{Mode: packages.NeedTypes}, module+"/...") {
		if !isPublic(p.PkgPath) {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			object := p.Types.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			all = append(all, describe(object)...)
			if alias, ok := object.(*types.TypeName); ok && alias.IsAlias() {
				aliases[typeText(types.Unalias(alias.Type()))] = qualified(alias)
			}
		}
	}
	// Users know an internal type by its public alias.
	for i := range all {
		all[i].line = internalType.ReplaceAllStringFunc(all[i].line, func(name string) string { return cmp.Or(aliases[name], name) })
	}
	return all
}

var internalType = regexp.MustCompile(`internal/[\w/]+\.\w+`)

func qualified(object types.Object) string { return object.Pkg().Name() + "." + object.Name() }

// describe returns an object's export, and one for each field and method.
func describe(object types.Object) []export {
	name := qualified(object)
	exports := []export{{name: name, line: name + " " + declaration(object), object: object}}
	owner, isType := object.(*types.TypeName)
	if !isType {
		return exports
	}
	add := func(member types.Object, kind, key string) {
		if !member.Exported() {
			return
		}
		e := export{name: name + "." + member.Name(), object: member, owner: owner, key: key}
		e.line = e.name + " " + kind + " " + typeText(member.Type())
		if key != "" {
			e.line += " json:" + key
		}
		exports = append(exports, e)
	}
	if fields, ok := owner.Type().Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			key, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
			add(fields.Field(i), "field", strings.TrimPrefix(key, "-"))
		}
	}
	receiver := owner.Type()
	if !types.IsInterface(receiver) {
		receiver = types.NewPointer(receiver)
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		add(method.Obj(), "method", "")
	}
	return exports
}

func declaration(object types.Object) string {
	switch object := object.(type) {
	case *types.Const:
		text := "const " + typeText(object.Type())
		// A number that is written by its name may change.
		if named, _, _ := types.LookupFieldOrMethod(object.Type(), false, nil, "MarshalText"); named != nil {
			return text
		}
		return text + " = " + object.Val().ExactString()
	case *types.Var:
		return "var " + typeText(object.Type())
	case *types.TypeName:
		switch underlying := object.Type().Underlying().(type) {
		case *types.Struct:
			return "type struct"
		case *types.Interface:
			return "type interface"
		case *types.Signature:
			return "type func" // an option, whose parameter is the package's own affair
		default:
			return "type " + typeText(underlying)
		}
	}
	return typeText(object.Type())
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
