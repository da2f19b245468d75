package main

import (
	"context"
	"io"
	"io/fs"
	"log"
	"reflect"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

const module = "github.com/pacesim/pacesim"

const configuration = `node n1
node n2
primitive db Stateful op monitor interval=10s
clone db-clone db meta promotable=true
primitive web Dummy
colocation together inf: web db-clone:Promoted
property stonith-enabled=false
`

// known has values that work, by their type.
var known = map[reflect.Type][]reflect.Value{}

func add[T any](values ...T) {
	for _, value := range values {
		known[reflect.TypeFor[T]()] = append(known[reflect.TypeFor[T]()], reflect.ValueOf(&value).Elem())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func init() {
	ctx := context.Background()
	cluster := must(whatif.Start(ctx, must(crmsh.Parse("", configuration)), nil)).Cluster
	add(cluster, &model.Cluster{Status: &model.Status{}})
	add(malformed(cluster)...)
	for _, stage := range []pengine.Stage{pengine.Execute, pengine.Schedule, pengine.Constrain, pengine.ApplyEvents} {
		engine := must(pengine.New(cluster, pengine.WithTrace(), pengine.WithGraphDetail(), pengine.WithLastStage(stage)))
		result := must(engine.Simulate(ctx, model.NodeFail{Node: "n1"}))
		add(result)
		add(result.Trace)
		add(result.Before)
	}
	add(must(pengine.Simulate(cluster)))
	add(ctx)
	add[io.Writer](io.Discard)
	add[io.Reader](strings.NewReader(""))
	add[fs.FS](fstest.MapFS{})
	add("web", "n1", ".")
	add(1, -1, 1<<20)
}

// malformed returns clusters that no reader would make, but a program can.
func malformed(sound *model.Cluster) (clusters []*model.Cluster) {
	selfish := &model.Clone{ID: "self"}
	selfish.Of = selfish
	circular := &model.Rule{Score: 1}
	circular.Conditions = []model.Condition{circular}
	rules := []*model.Rule{{}, circular}
	for _, condition := range implementations[model.Condition]() {
		rules = append(rules, &model.Rule{Score: 1, Conditions: []model.Condition{condition}})
	}

	resources, constraints := []model.Resource{selfish}, implementations[model.Constraint]()
	for _, resource := range implementations[model.Resource]() {
		resources = append(resources, resource, &model.Clone{ID: "outer", Of: resource})
	}
	for _, rule := range rules {
		resources = append(resources, &model.Primitive{ID: "ruled", Agent: model.Systemd("x"), Params: model.Sets{{Rule: rule}}})
		constraints = append(constraints, &model.Location{ID: "ruled", Resource: "web", Rule: rule})
	}
	for _, resource := range resources {
		c := *sound
		c.Resources = append(slices.Clip(c.Resources), resource)
		clusters = append(clusters, &c)
	}
	for _, constraint := range constraints {
		c := *sound
		c.Constraints = append(slices.Clip(c.Constraints), constraint)
		clusters = append(clusters, &c)
	}
	return clusters
}

// implementations returns nil and, of each type that implements an interface, a zero
// value and a nil pointer.
func implementations[T any]() (values []T) {
	for _, value := range implementationsOf(reflect.TypeFor[T]()) {
		typed, _ := reflect.TypeAssert[T](value)
		values = append(values, typed)
	}
	return values
}

func implementationsOf(iface reflect.Type) (values []reflect.Value) {
	for _, t := range exportedTypes {
		for _, value := range []reflect.Value{reflect.Zero(t), reflect.New(t), reflect.Zero(reflect.PointerTo(t))} {
			if t.Kind() != reflect.Interface && value.Type().Implements(iface) {
				values = append(values, value)
			}
		}
	}
	return append(values, reflect.Zero(iface))
}

func isOurs(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return strings.HasPrefix(t.PkgPath(), module)
}

// remember keeps the first result of each of the library's types.
func remember(result reflect.Value) {
	if t := result.Type(); isOurs(t) && !result.IsZero() && len(known[t]) == 0 {
		known[t] = append(known[t], result)
	}
}

// valuesOf returns what to pass for a type: first what works, and last the zero value.
func valuesOf(t reflect.Type) []reflect.Value {
	values := slices.Clone(known[t])
	switch t.Kind() {
	case reflect.Interface:
		if !isOurs(t) {
			return values
		}
		return append(values, implementationsOf(t)...)
	case reflect.Func:
		if !isOurs(t) {
			return nil
		}
	case reflect.Pointer:
		if !isOurs(t) {
			return nil
		}
		values = append(values, reflect.New(t.Elem()))
	case reflect.Slice:
		values = append(values, reflect.Zero(t))
		for _, element := range valuesOf(t.Elem()) {
			values = append(values, reflect.Append(reflect.Zero(t), element))
		}
	}
	return append(values, reflect.Zero(t))
}

// receivers leaves out the nil pointer, but for the parts that a result may lack.
func receivers(values []reflect.Value) []reflect.Value {
	switch values[0].Interface().(type) {
	case *pengine.Snapshot, *pengine.Transition, *pengine.Trace:
		return values
	}
	return slices.DeleteFunc(values, reflect.Value.IsNil)
}
