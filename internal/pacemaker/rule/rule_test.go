package rule

import (
	"slices"
	"testing"
	"time"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// now is a Friday in ISO week 9.
var now = time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)

func newContext() *Context {
	return &Context{
		Now: now, Findings: new(Findings), Agent: model.OCF("heartbeat", "IPaddr2"), Operation: model.Monitor, Interval: 10_000,
		Attributes: sched.Settings{model.Pair("site", "Paris"), model.Pair("cores", "10"), model.Pair("load", "1.5"), model.Pair("kernel", "6.10")},
		Params:     sched.Settings{model.Pair("home", "paris")},
		Submatches: []string{"web-site", "site"},
	}
}

func all(conditions ...model.Condition) *model.Rule { return &model.Rule{Conditions: conditions} }

func TestConditions(t *testing.T) {
	type e = model.Expression
	yes, no := &e{Attribute: "site", Op: model.Defined}, &e{Attribute: "rack", Op: model.Defined}
	for _, test := range []struct {
		name        string
		condition   model.Condition
		want, warns bool
	}{
		{"text ignores case", &e{Attribute: "site", Op: model.Eq, Value: "PARIS"}, true, false},
		{"eq compares text", &e{Attribute: "cores", Op: model.Eq, Value: "010"}, false, false},
		{"gt compares integers", &e{Attribute: "cores", Op: model.Gt, Value: "9"}, true, false},
		{"or numbers, given a dot", &e{Attribute: "load", Op: model.Gt, Value: "1"}, true, false},
		{"an integer drops its fraction", &e{Attribute: "load", Op: model.Lte, Value: "1", Type: model.AsInteger}, true, false},
		{"what is no number is text", &e{Attribute: "site", Op: model.Gte, Value: "9"}, true, false},
		{"versions", &e{Attribute: "kernel", Op: model.Lt, Value: "6.9", Type: model.AsVersion}, false, false},
		{"undefined differs from all", &e{Attribute: "rack", Op: model.Ne, Value: "1"}, true, false},
		{"and is less than nothing", &e{Attribute: "rack", Op: model.Lt, Value: "1"}, false, false},
		{"a parameter's value", &e{Attribute: "site", Op: model.Eq, Value: "home", Source: model.FromParam}, true, false},
		{"both undefined are equal", &e{Attribute: "rack", Op: model.Eq, Value: "rack", Source: model.FromMeta}, true, false},
		{"a pattern's submatch", &e{Attribute: "%1", Op: model.Defined}, true, false},
		{"defined takes no value", &e{Attribute: "site", Op: model.Defined, Value: "Paris"}, false, true},
		{"unknown comparison", &e{Attribute: "site", Op: "like", Value: "Paris"}, false, true},

		{"and", all(yes, no), false, false},
		{"or", &model.Rule{Op: model.Or, Conditions: []model.Condition{no, yes}}, true, false},
		{"an empty or passes", &model.Rule{Op: model.Or}, true, false},

		{"part of an agent", &model.ResourceExpression{Agent: model.Agent{Type: "IPaddr2"}}, true, false},
		{"an agent's case counts", &model.ResourceExpression{Agent: model.Agent{Type: "ipaddr2"}}, false, false},
		{"any interval", &model.OperationExpression{Name: model.Monitor}, true, false},
		{"the interval, however written", &model.OperationExpression{Name: model.Monitor, Interval: "10000ms"}, true, false},
		{"another interval", &model.OperationExpression{Name: model.Monitor, Interval: "1m"}, false, false},
	} {
		c := newContext()
		if got := c.Passes(all(test.condition)); got != test.want || len(c.Findings.Warnings) > 0 != test.warns {
			t.Errorf("%s: got %t with the warnings %v", test.name, got, c.Findings.Warnings)
		}
	}
}

func TestDates(t *testing.T) {
	type d = model.DateExpression
	const noon, hour = "2024-03-01 12:00:00Z", 3600
	for _, test := range []struct {
		name string
		date d
		want bool
		// recheck is the seconds until the answer changes, or zero.
		recheck int64
	}{
		{"after is strict", d{Op: model.AfterStart, Start: noon}, false, 1},
		{"before is strict", d{Op: model.BeforeEnd, End: noon}, false, 0},
		{"before midnight", d{Op: model.BeforeEnd, End: "2024-03-02"}, true, 12 * hour},
		{"a range has both its ends", d{Op: model.InRange, Start: noon, End: noon}, true, 1},
		{"a range to come", d{Op: model.InRange, Start: "2024-03-02"}, false, 12 * hour},
		{"a duration", d{Op: model.InRange, Start: "2024-03-01", Duration: &model.Duration{Hours: "13"}}, true, hour + 1},
		{"a month ends on its last day", d{Op: model.InRange, Start: "2024-01-31 13:00:00Z", Duration: &model.Duration{Months: "1"}}, false, 0},
		{"a year keeps the day of the year", d{Op: model.InRange, Start: "2023-03-02 13:00:00Z", Duration: &model.Duration{Years: "1"}}, true, hour + 1},
		{"office hours", d{Op: model.MatchesSpec, Spec: &model.DateSpec{Hours: "9-16", Weekdays: "1-5", Weeks: "9"}}, true, 0},
		{"hours do not wrap", d{Op: model.MatchesSpec, Spec: &model.DateSpec{Hours: "22-13"}}, false, 0},
		{"not a date", d{Op: model.BeforeEnd, End: "tomorrow"}, false, 0},
	} {
		c := newContext()
		got := c.Passes(all(&test.date))
		if recheck := max(c.Findings.RecheckBy-now.Unix(), 0); got != test.want || recheck != test.recheck {
			t.Errorf("%s: got %t, changing in %d s; want %t, %d s", test.name, got, recheck, test.want, test.recheck)
		}
	}
}

func TestDateBehindADecidedConditionIsNotRechecked(t *testing.T) {
	c := newContext()
	c.Passes(all(&model.Expression{Attribute: "rack", Op: model.Defined}, &model.DateExpression{Op: model.BeforeEnd, End: "2030-01-01"}))
	if c.Findings.RecheckBy != 0 {
		t.Errorf("recheck at %d", c.Findings.RecheckBy)
	}
}

func TestEvaluate(t *testing.T) {
	set := func(id string, score model.Score, values ...string) model.AttrSet {
		s := model.AttrSet{ID: id, Score: score}
		for _, value := range values {
			s.Attrs = append(s.Attrs, model.Pair("x", value))
		}
		return s
	}
	guarded := set("b", 9, "guarded")
	guarded.Rule = all(&model.Expression{Attribute: "rack", Op: model.Defined})
	for _, test := range []struct {
		name string
		sets model.Sets
		want string
	}{
		{"the first pair of a set", model.Sets{set("a", 0, "first", "second")}, "first"},
		{"the last of equal sets", model.Sets{set("a", 0, "first"), set("b", 0, "last")}, "last"},
		{"the highest score", model.Sets{set("a", 1, "high"), set("b", 0, "low")}, "high"},
		{"the bootstrap options above all", model.Sets{set(BootstrapSet, 0, "bootstrap"), set("b", model.Infinity, "high")}, "bootstrap"},
		{"not behind a failing rule", model.Sets{set("a", 0, "plain"), guarded}, "plain"},
		{"the empty text is a value", model.Sets{set("a", 0, "", "second")}, ""},
		{"#default erases a better value", model.Sets{set("a", 2, "high"), set("b", 1, "#default"), set("c", 0, "low")}, "low"},
	} {
		if got := newContext().Evaluate(test.sets); !slices.Equal(got, sched.Settings{model.Pair("x", test.want)}) {
			t.Errorf("%s: got %v, want %q", test.name, got, test.want)
		}
	}
}

func TestWhatSetsRead(t *testing.T) {
	byNode, byClock := model.Sets{{Rule: all(all(&model.Expression{}))}}, model.Sets{{}, {Rule: all(&model.DateExpression{})}}
	if !ReadsNode(byNode) || ReadsClock(byNode) || ReadsNode(byClock) || !ReadsClock(byClock) {
		t.Errorf("by node: %t, %t; by clock: %t, %t", ReadsNode(byNode), ReadsClock(byNode), ReadsNode(byClock), ReadsClock(byClock))
	}
}
