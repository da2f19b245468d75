package prose_test

import (
	"slices"
	"testing"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

func TestWording(t *testing.T) {
	abcd := []string{"a", "b", "c", "d"}
	for _, c := range []struct{ got, want string }{
		{prose.And(nil), ""},
		{prose.And(abcd[:1]), "a"},
		{prose.And(abcd[:2]), "a and b"},
		{prose.Or(abcd[:3]), "a, b or c"},
		{prose.Clauses(abcd[:2]), "a, and b"},
		{prose.Some(abcd, 2), "a, b and 2 more"},
		{prose.Some(abcd, 3), "a, b, c and d"},
		{prose.Count(0, "node"), "0 nodes"},
		{prose.Count(1, "batch"), "1 batch"},
		{prose.Count(2, "batch"), "2 batches"},
		{prose.CountOrNo(0, "host"), "no hosts"},
		{prose.Agree(2, "is", "are"), "are"},
		{prose.And(prose.Distinct([]string{"b", "a", "b"})), "b and a"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
	if !slices.Equal(abcd, []string{"a", "b", "c", "d"}) {
		t.Errorf("the list was changed to %q", abcd)
	}
}

func TestARuleInWords(t *testing.T) {
	rule := &model.Rule{Op: model.Or, Conditions: []model.Condition{
		&model.Expression{Attribute: "db_password", Op: model.Eq, Value: "hunter2", Type: model.AsString},
		&model.Rule{Conditions: []model.Condition{
			&model.Expression{Attribute: "rack", Op: model.Lt, Value: "9", Type: model.AsString},
			&model.DateExpression{Op: model.MatchesSpec, Spec: &model.DateSpec{Hours: "9-16"}},
		}},
	}}
	const rest = " or (rack string:lt 9 and date spec hours=9-16)"
	if got, want := prose.Rule(rule), "db_password eq <hidden>"+rest; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := prose.RuleWithSecrets(rule), "db_password eq hunter2"+rest; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
