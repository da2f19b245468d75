// Package lint finds the mistakes in a cluster that Pacemaker accepts without a
// word: mistyped names, forgotten bans, constraints that cannot all hold.
//
//	findings, err := lint.Check(ctx, cluster, lint.Options{})
//	for _, f := range findings {
//		fmt.Println(f) // cluster.xml:14: error: dlm needs memroy=128, which ... [unknown-utilization]
//	}
//
// Rule names are stable. The wording of messages is not, and later releases may
// add rules. docs/lint.md describes each rule.
package lint

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Rule is the name of a check, such as "ordering-loop". [Rules] lists them.
type Rule string

// Severity says how much a [Finding] matters.
type Severity string

// The severities.
const (
	// Error means that something cannot work as it is configured.
	Error Severity = "error"
	// Warning means that the cluster does, or one day will do, something that is
	// unlikely to be intended.
	Warning Severity = "warning"
	// Note is a state that is often intended, and easily forgotten.
	Note Severity = "note"
)

// Finding is one problem of a cluster.
type Finding struct {
	Rule     Rule     `json:"rule"`
	Severity Severity `json:"severity"`
	// Position is as much as the cluster's source knows of the place.
	model.Position
	// Element is the ID of the resource or constraint at fault, or the name of
	// the node or cluster option. It is empty for the file as a whole.
	Element string `json:"element,omitempty"`
	// Message says what is wrong and what comes of it.
	Message string `json:"message"`
	// Fix says how to mend it.
	Fix string `json:"fix"`
}

// String returns "file:line: severity: message [rule]".
func (f Finding) String() string {
	text := fmt.Sprintf("%s: %s [%s]", f.Severity, f.Message, f.Rule)
	if where := f.Position.String(); where != "" {
		return where + ": " + text
	}
	return text
}

// Options adjust [Check].
type Options struct {
	// Time is that by which bans expire and date rules pass. The default is that of
	// [pengine.WithTime]: no real clock is read.
	Time time.Time
	// Ignore leaves rules out. A name that is not in [Rules] is an error.
	Ignore []Rule
}

// Check applies every rule to a cluster. The findings come gravest first, and
// then by line. A cluster without a status is started first, as for any other
// question. An error means that the cluster could not be simulated.
func Check(ctx context.Context, cluster *model.Cluster, options Options) ([]Finding, error) {
	for _, name := range options.Ignore {
		if _, err := ParseRule(string(name)); err != nil {
			return nil, err
		}
	}
	c, err := examine(ctx, cluster, options.Time)
	if err != nil {
		return nil, err
	}
	for _, r := range rules() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !slices.Contains(options.Ignore, r.name) && (r.input == anyPart || !c.isFragment) {
			c.apply(r)
		}
	}
	return c.findings(), nil
}

// examine gathers all that the rules read.
func examine(ctx context.Context, cluster *model.Cluster, now time.Time) (*checker, error) {
	if err := cluster.Check(); err != nil {
		return nil, err
	}
	written := agentspec.Complete(cluster)
	partial := isFragment(written)
	if partial {
		written = withNodes(written)
	}
	running, err := live.Open(ctx, written, live.Options{Engine: []pengine.Option{pengine.WithTime(now)}})
	if err != nil {
		return nil, err
	}

	// The trace of the next transition has the constraints as the scheduler reads them.
	engine, err := pengine.New(running.Model(), pengine.WithTime(running.Time()), pengine.WithTrace())
	if err != nil {
		return nil, err
	}
	result, err := engine.Simulate(ctx)
	if err != nil {
		return nil, err
	}
	c := newChecker(result)
	c.written, c.startup, c.isFragment = written, running.Startup(), partial
	c.layout, err = layoutOf(c)
	return c, err
}

// CheckPlan returns the errors and warnings that bear on a plan already made,
// and that [pengine.Result.Warnings] does not have. It needs no trace and does
// not simulate, so it applies only some rules, at a small part of the plan's cost.
func CheckPlan(result *pengine.Result) []Finding {
	if result == nil || result.Input == nil || result.Before == nil {
		return nil
	}
	c := newChecker(result)
	for _, r := range rules() {
		if r.scope == plan {
			c.apply(r)
		}
	}
	c.drafts = slices.DeleteFunc(c.drafts, func(d *draft) bool { return d.Severity == Note })
	return c.findings()
}

// Rules returns the names of all rules.
func Rules() []Rule {
	var names []Rule
	for _, r := range rules() {
		names = append(names, r.name)
	}
	return names
}

// Summary says in a few words what the rule finds. It is empty for a name that
// is not in [Rules].
func (r Rule) Summary() string {
	for _, e := range rules() {
		if e.name == r {
			return e.summary
		}
	}
	return ""
}

// ParseRule returns the rule with a name, or an error that suggests one.
func ParseRule(name string) (Rule, error) {
	var names []string
	for _, r := range rules() {
		if string(r.name) == name {
			return r.name, nil
		}
		names = append(names, string(r.name))
	}
	return "", fmt.Errorf("there is no rule %q%s", name, suggest.Hint(name, names))
}
