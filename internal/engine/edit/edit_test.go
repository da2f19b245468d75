package edit

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/model"
)

func TestSetting(t *testing.T) {
	a, b, rule := model.Pair("a", "old"), model.Pair("b", "kept"), &model.Rule{}
	fresh := model.Pair("a", "new")
	type attrs = []model.Attr
	for name, test := range map[string]struct {
		sets  model.Sets
		value string
		want  model.Sets
	}{
		"first set": {nil, "new", model.Set(fresh)},
		"added":     {model.Set(b), "new", model.Set(b, fresh)},
		"in place": {
			model.Set(model.Attr{ID: "id", Name: "a", Value: "old"}, b), "new",
			model.Set(model.Attr{ID: "id", Name: "a", Value: "new"}, b),
		},
		"removed":       {model.Set(a, b), "", model.Set(b)},
		"borrowed pair": {model.Set(model.Attr{ID: "theirs", Name: "a", Ref: true}), "new", model.Set(fresh)},
		"under a rule": {
			model.Sets{{Rule: rule, Attrs: attrs{a, b}}}, "new",
			model.Sets{{Rule: rule, Attrs: attrs{b}}, {Attrs: attrs{fresh}}},
		},
		"borrowed set": {
			model.Sets{{Ref: true, Attrs: attrs{a}}}, "new",
			model.Sets{{Ref: true, Attrs: attrs{a}}, {Score: model.Infinity, Attrs: attrs{fresh}}},
		},
	} {
		if diff := cmp.Diff(test.want, Setting(test.sets, "a", test.value)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestEditsLeaveTheOriginal(t *testing.T) {
	build := func() *model.Cluster {
		member := model.Primitive{ID: "member", Meta: model.Set(model.TargetRole(model.Started))}
		return &model.Cluster{
			Options: model.Set(model.Fencing(true)),
			Nodes:   []model.Node{{Name: "n1", Attributes: model.Set(model.Pair("site", "a"))}},
			Resources: []model.Resource{
				&model.Clone{ID: "clone", Of: &model.Group{ID: "group", Members: []model.Primitive{member}}},
				&model.Bundle{ID: "bundle", Primitive: &model.Primitive{ID: "inner"}},
			},
			Constraints: []model.Constraint{&model.Location{ID: "l1"}, &model.Location{ID: "l2"}},
		}
	}
	original := build()
	for name, edited := range map[string]*model.Cluster{
		"option":     Option(original, "stonith-enabled", "false"),
		"attribute":  NodeAttribute(original, "n1", "site", "b"),
		"remote":     NodeAttribute(original, "remote", "site", "b"),
		"member":     Meta(original, "member", "target-role", ""),
		"bundled":    Meta(original, "inner", "priority", "1"),
		"throughout": MetaThroughout(original, "clone", "target-role", "Stopped"),
		"replace":    AddConstraint(original, &model.Location{ID: "l1", Node: "n1"}),
		"remove":     RemoveConstraint(original, "l1"),
		"default":    ResourceDefault(original, "priority", "1"),
	} {
		if cmp.Equal(edited, original) {
			t.Errorf("%s changed nothing", name)
		}
	}
	if diff := cmp.Diff(build(), original); diff != "" {
		t.Errorf("the original was changed:\n%s", diff)
	}
}
