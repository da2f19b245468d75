package config

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

const defaultTimeout model.Millis = 20_000

// Operation is a configured operation, with its text read.
type Operation struct {
	*model.Operation
	Every   model.Millis
	ForRole sched.Role
	Active  bool
	// Recurs is set if the scheduler is to keep the operation running.
	Recurs bool
}

// Monitors reports whether the operation is configured to watch an active resource in a
// role, whether or not it is enabled.
func (op Operation) Monitors(role sched.Role) bool {
	return op.Name == model.Monitor && op.Every > 0 && op.ForRole != sched.Stopped && (op.ForRole == sched.Promoted) == (role == sched.Promoted)
}

func (t *Tree) readOperations(r *sched.Resource, d *Definition, p *model.Primitive) {
	d.Operations, d.SharedOperations = make([]Operation, len(p.Operations)), p.OperationsRef
	for i := range p.Operations {
		op := &p.Operations[i]
		every, ok := value.Interval(op.Interval)
		if !ok {
			t.Warn(model.InvalidValue, cmp.Or(op.ID, d.id), "%q is not a valid interval; using 0", op.Interval)
		}
		if _, ok := value.Duration(op.Timeout); !ok && op.Timeout != "" {
			t.Warn(model.InvalidValue, cmp.Or(op.ID, d.id), "%q is not a valid timeout; using 20s", op.Timeout)
		}
		d.Operations[i] = Operation{Operation: op, Every: every, ForRole: sched.RoleOf(op.Role), Active: op.Enabled.Or(true)}
		d.noteRules(op.Params)
		d.readsClock = d.readsClock || rule.ReadsClock(op.Meta)
	}
	for i := range d.Operations {
		op := &d.Operations[i]
		problem := t.whyNotRecurring(r, d, op)
		op.Recurs = op.Every > 0 && op.Active && problem == ""
		if op.Every > 0 && problem != "" {
			t.Warn(model.Ignored, cmp.Or(op.ID, d.id), "this operation is never scheduled: %s", problem)
		}
		t.checkOnFail(d, op)
	}
	if t == t.prototype {
		t.readsClock = t.readsClock || d.readsClock
	}
}

func (t *Tree) whyNotRecurring(r *sched.Resource, d *Definition, op *Operation) string {
	switch op.Name {
	case model.Start, model.Stop, model.Promote, model.Demote, model.MigrateTo, model.MigrateFrom, "reload-agent":
		return string(op.Name) + " cannot recur"
	}
	twin := func(other Operation) bool {
		return other.Operation != op.Operation && other.Name == op.Name && other.Every == op.Every
	}
	switch {
	case slices.ContainsFunc(d.Operations, twin):
		return "another has the same name and interval"
	case op.Role != "" && op.ForRole == sched.Unknown:
		return strconv.Quote(string(op.Role)) + " is not a role"
	case op.ForRole == sched.Stopped && !r.Is(sched.Unique):
		return "an anonymous clone is not monitored where it is stopped"
	}
	return ""
}

func (t *Tree) checkOnFail(d *Definition, op *Operation) {
	switch onFail := model.OnFail(strings.ToLower(string(op.OnFail))); {
	case onFail == model.OnFailFence && !t.Fencing:
		t.Warn(model.Conflict, cmp.Or(op.ID, d.id), "on-fail=fence needs fencing, which is disabled; using stop")
	case onFail != "" && !allowsOnFail(op.Name, op, onFail):
		t.Warn(model.Ignored, cmp.Or(op.ID, d.id), "on-fail=%s is not allowed for this operation; using the default", onFail)
	}
}

func allowsOnFail(name model.Action, op *Operation, onFail model.OnFail) bool {
	switch {
	case name == model.Stop:
		return onFail != model.OnFailStandby && onFail != model.OnFailDemote && onFail != model.OnFailStop
	case onFail == model.OnFailDemote:
		return op != nil && (op.Name == model.Promote || op.monitorsPromoted())
	}
	return true
}

func (op *Operation) monitorsPromoted() bool {
	return op.Name == model.Monitor && op.Every > 0 && op.ForRole == sched.Promoted
}

// checkOperationDefaults reports the faults in their rules now, because later
// evaluations are cached and shared between simulations.
func (t *Tree) checkOperationDefaults() {
	var findings rule.Findings
	(&rule.Context{Now: t.Now, Findings: &findings}).Evaluate(t.Cluster.OperationDefaults)
	t.Warnings = append(t.Warnings, findings.Warnings...)
	t.readsClock = t.readsClock || t.defaultsReadClock
}

// ActionsReadClock reports whether the settings of any action have date rules.
func (c *Config) ActionsReadClock() bool { return c.readsClock }

// Operation returns the operation that configures an action, or nil.
func (d *Definition) Operation(name model.Action, every model.Millis, orDisabled bool) *Operation {
	for i := range d.Operations {
		if op := &d.Operations[i]; op.Every == every && op.Name == name && (op.Active || orDisabled) {
			return op
		}
	}
	if name == model.MigrateTo || name == model.MigrateFrom {
		return d.Operation("migrate", 0, orDisabled)
	}
	return nil
}

// Call identifies the settings of an action.
type Call struct {
	Name  model.Action
	Every model.Millis
	// Notification makes the notify operation serve if the action has none.
	Notification bool
}

func (d *Definition) entry(call Call) *Operation {
	op := d.Operation(call.Name, call.Every, true)
	if op == nil && call.Notification {
		return d.Operation(model.Notify, 0, true)
	}
	return op
}

// OperationParams returns the parameters that only one action is passed.
func (t *Tree) OperationParams(r *sched.Resource, call Call, n *sched.Node) sched.Settings {
	d := t.Def(r)
	op := d.entry(call)
	if op == nil || len(op.Params) == 0 {
		return nil
	}
	return t.quietUnless(d.varies(), t.rulesOn(n)).Evaluate(op.Params)
}

// quietUnless drops the findings of an evaluation that may be cached, so that a
// simulation's result does not depend on which one came first.
func (t *Tree) quietUnless(uncached bool, rules *rule.Context) *rule.Context {
	if !uncached {
		rules.Findings = new(rule.Findings)
	}
	return rules
}

// ActionMeta returns the meta-attributes of an action. They always include a
// timeout, in milliseconds. The caller must not change them.
func (t *Tree) ActionMeta(r *sched.Resource, call Call, n *sched.Node) sched.Settings {
	d := t.Def(r)
	key := cacheKey{call: call, meta: true}
	if hit := d.lookup(key); hit != nil {
		return hit.meta
	}

	op, probe := d.entry(call), call.Name == model.Monitor && call.Every == 0
	rules := t.quietUnless(d.varies(), t.Rules())
	rules.Agent, rules.Operation, rules.Interval = d.Agent, call.Name, call.Every
	meta := make(sched.Settings, 0, 4)
	if op != nil {
		rules.Fill(&meta, op.Meta)
		op.copyTo(&meta)
	}
	if monitor := d.mostFrequentMonitor(); probe && monitor != nil && monitor.Timeout != "" {
		meta.Fill("timeout", monitor.Timeout)
	}
	rules.Fill(&meta, t.Cluster.OperationDefaults)
	meta.Delete("id")
	if call.Every > 0 {
		meta.Set("interval", millis(call.Every))
	} else {
		meta.Delete("interval")
	}
	if r.Is(sched.FenceDevice) && (probe || call.Name == model.Start) {
		if timeout, ok := t.Params(r, n).Lookup("pcmk_monitor_timeout"); ok {
			meta.Set("timeout", timeout)
		}
	}
	meta.Set("timeout", millis(cmp.Or(capped(meta.Get("timeout")), defaultTimeout)))
	d.adjustOnFail(&meta, call.Name, op)
	t.adjustStartDelay(&meta, call.Every)

	meta = slices.Clip(meta)
	d.remember(&cached{key: key, meta: meta})
	return meta
}

func millis(ms model.Millis) string { return strconv.FormatInt(int64(ms), 10) }

func capped(duration string) model.Millis {
	ms, _ := value.Duration(duration)
	return min(ms, math.MaxInt32)
}

// copyTo sets what in XML are the attributes of the op element.
func (op *Operation) copyTo(meta *sched.Settings) {
	for _, attr := range [...][2]string{
		{"name", string(op.Name)}, {"timeout", op.Timeout}, {"role", string(op.Role)}, {"on-fail", string(op.OnFail)},
		{"enabled", string(op.Enabled)}, {"record-pending", string(op.RecordPending)}, {"start-delay", op.StartDelay},
		{"interval-origin", op.IntervalOrigin}, {"description", op.Description},
	} {
		if attr[1] != "" {
			meta.Set(attr[0], attr[1])
		}
	}
}

func (d *Definition) mostFrequentMonitor() (best *Operation) {
	for i := range d.Operations {
		if op := &d.Operations[i]; op.Name == model.Monitor && op.Active && op.Every > 0 && (best == nil || op.Every < best.Every) {
			best = op
		}
	}
	return best
}

func (d *Definition) adjustOnFail(meta *sched.Settings, name model.Action, op *Operation) {
	text, set := meta.Lookup("on-fail")
	switch onFail := model.OnFail(strings.ToLower(text)); {
	case name == model.Demote && !set:
		// A demotion fails as the monitor of the promoted role does.
		for _, monitor := range d.Operations {
			if monitor.Active && monitor.monitorsPromoted() && monitor.OnFail != "" &&
				!strings.EqualFold(string(monitor.OnFail), string(model.OnFailDemote)) {
				meta.Set("on-fail", string(monitor.OnFail))
			}
		}
	case name == "lrm_delete":
		if onFail != model.OnFailIgnore {
			meta.Set("on-fail", string(model.OnFailIgnore))
		}
	case !allowsOnFail(name, op, onFail):
		meta.Delete("on-fail")
	}
}

// adjustStartDelay turns start-delay into milliseconds, or works it out so that
// a recurring action falls in step with its interval-origin.
func (t *Tree) adjustStartDelay(meta *sched.Settings, every model.Millis) {
	if delay, ok := meta.Lookup("start-delay"); ok {
		meta.Set("start-delay", millis(capped(delay)))
		return
	}
	text, ok := meta.Lookup("interval-origin")
	if !ok || every == 0 {
		return
	}
	if origin, ok := value.Date(text, t.Now); ok {
		period := value.Seconds(every)
		delay := ((origin.Unix()-t.Now.Unix())%period + period) % period
		meta.Set("start-delay", millis(model.Millis(1000*delay)))
	}
}
