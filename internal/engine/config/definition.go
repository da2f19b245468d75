package config

import (
	"cmp"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// MultipleActive is what to do with a resource that runs on several nodes.
type MultipleActive string

// The policies for a multiply active resource.
const (
	StopStart      MultipleActive = "stop_start"
	StopOnly       MultipleActive = "stop_only"
	BlockActive    MultipleActive = "block"
	StopUnexpected MultipleActive = "stop_unexpected"
)

// Definition is what is configured for a resource, with inheritance and
// defaults applied. The instances of a clone share one.
type Definition struct {
	Agent       model.Agent
	Description string
	Meta        sched.Settings
	Operations  []Operation
	// SharedOperations is set if the operations were reached by a reference.
	SharedOperations bool

	// TargetRole is Stopped, Unpromoted, or Unknown if it limits nothing.
	TargetRole         sched.Role
	MigrationThreshold model.Score
	FailureTimeout     model.Millis
	MultipleActive     MultipleActive
	// LateAddress is set for a connection whose address is wherever its
	// container is put.
	LateAddress bool
	Bundle      *BundleDefinition

	header
	parent *Definition
	// params are evaluated without a node. They, and what is derived from them,
	// hold for every node and need no second look unless varies is set.
	params                sched.Settings
	readsNode, readsClock bool
	cloneOf               model.Resource
	firstInstance         *sched.Resource // as read, if the others can be copies
	cache                 atomic.Pointer[cached]
}

func (d *Definition) varies() bool { return d.readsNode || d.readsClock }

// RuleMeta returns a resource's meta-attributes as a rule sees them, which
// includes the attributes of its XML element.
func (t *Tree) RuleMeta(r *sched.Resource) sched.Settings {
	d := t.Def(r)
	meta := sched.Settings{model.Pair("id", r.ConfigName)}
	for _, attr := range [...]model.Attr{
		model.Pair("class", d.Agent.Class), model.Pair("provider", d.Agent.Provider),
		model.Pair("type", d.Agent.Type), model.Pair("description", d.Description),
	} {
		if attr.Value != "" {
			meta = append(meta, attr)
		}
	}
	if r.Name != r.ConfigName {
		meta = append(meta, model.Pair("clone", strconv.Itoa(int(r.Number))))
	}
	return append(meta, d.Meta...)
}

// define settles a resource's meta-attributes and parameters. Its own come
// first, then its ancestors', then the defaults, then what its parent implies.
func (t *Tree) define(h header, agent model.Agent, parent *Definition) *Definition {
	d := &Definition{Agent: agent, Description: h.description, header: h, parent: parent, readsClock: t.defaultsReadClock}
	rules := t.Rules()
	rules.Agent = agent
	rules.Fill(&d.Meta, h.meta)
	var inherited sched.Settings
	for p := parent; p != nil; p = p.parent {
		rules.Fill(&inherited, p.meta)
	}
	for _, attr := range inherited {
		d.Meta.Fill(attr.Name, attr.Value)
	}
	rules.Fill(&d.Meta, t.Cluster.ResourceDefaults)
	if parent != nil {
		for _, attr := range parent.Meta {
			d.Meta.Fill(attr.Name, attr.Value)
		}
	}

	for p := d; p != nil; p = p.parent {
		d.noteRules(p.header.params)
	}
	// Date rules count towards the recheck time only when something asks.
	var unasked rule.Findings
	d.params = d.evaluateParams(&rule.Context{Now: t.Now, Findings: &unasked})
	t.Warnings = append(t.Warnings, unasked.Warnings...)
	return d
}

func (d *Definition) noteRules(sets model.Sets) {
	d.readsNode = d.readsNode || rule.ReadsNode(sets)
	d.readsClock = d.readsClock || rule.ReadsClock(sets)
}

func (d *Definition) evaluateParams(rules *rule.Context) (params sched.Settings) {
	for p := d; p != nil; p = p.parent {
		rules.Fill(&params, p.header.params)
	}
	return params
}

type resourceOnNode struct {
	resource sched.ResourceID
	node     *sched.Node
}

// Params returns a resource's parameters for a node, which may be nil. The
// first answer stands, even if the node gains attributes later.
func (t *Tree) Params(r *sched.Resource, n *sched.Node) sched.Settings {
	d := t.Def(r)
	if !d.varies() {
		return d.params
	}
	key := resourceOnNode{r.ID, n}
	params, ok := t.nodeParams[key]
	if !ok {
		params = d.evaluateParams(t.rulesOn(n))
		if t.nodeParams == nil {
			t.nodeParams = map[resourceOnNode]sched.Settings{}
		}
		t.nodeParams[key] = params
	}
	return params
}

func (t *Tree) rulesOn(n *sched.Node) *rule.Context {
	rules := t.Rules()
	if n != nil {
		rules.Attributes = n.Attributes
	}
	return rules
}

// interpret derives a resource's flags and settings from its meta-attributes.
func (t *Tree) interpret(r *sched.Resource, d *Definition) {
	flagIf := func(flags sched.Flags, condition bool) {
		if condition {
			r.Flags |= flags
		}
	}
	isTrue := func(name string, fallback bool) bool {
		if text, ok := d.Meta.Lookup(name); ok {
			return value.IsTrue(text)
		}
		return fallback
	}
	plainConnection := isConnection(d.Agent) && !d.Meta.Has("container")
	maintenance := t.Maintenance || isTrue("maintenance", false)
	managed := isTrue("is-managed", true) || strings.EqualFold(d.Meta.Get("is-managed"), "default")
	cloned := r.Outermost().Kind == sched.Clone

	flagIf(sched.Managed, managed && !maintenance)
	flagIf(sched.Maintenance, maintenance)
	flagIf(sched.Critical, isTrue("critical", true))
	flagIf(sched.Notify, isTrue("notify", false))
	flagIf(sched.Interleave, r.Kind >= sched.Clone && isTrue("interleave", false))
	flagIf(sched.Migratable, isTrue("allow-migrate", plainConnection))
	flagIf(sched.Connection, isConnection(d.Agent))
	flagIf(sched.FenceDevice, strings.EqualFold(d.Agent.Class, "stonith"))
	flagIf(sched.HostAttributes, strings.EqualFold(d.Meta.Get("container-attribute-target"), "host"))
	flagIf(sched.Bundled, r.Top().Kind == sched.Bundle)
	flagIf(sched.Promotable, cloned && isTrue("promotable", false))
	flagIf(sched.Unique, !cloned || isTrue("globally-unique", value.Count(d.Meta.Get("clone-node-max")) > 1))
	r.Flags |= t.requirement(r, d)

	r.Priority = t.metaScore(d, "priority", 0)
	r.Stickiness = t.metaScore(d, "resource-stickiness", 0)
	d.MigrationThreshold = t.metaScore(d, "migration-threshold", model.Infinity)
	if d.MigrationThreshold < 0 {
		t.invalidMeta(d, "migration-threshold", "INFINITY")
		d.MigrationThreshold = model.Infinity
	}
	var ok bool
	d.FailureTimeout, ok = value.Interval(d.Meta.Get("failure-timeout"))
	if !ok {
		t.invalidMeta(d, "failure-timeout", "0")
	}
	if text, ok := d.params.Lookup("reconnect_interval"); ok && plainConnection {
		d.FailureTimeout, _ = value.Interval(text)
		flagIf(sched.Reconnects, d.FailureTimeout > 0)
	}
	if r.Is(sched.Connection) && d.readsClock {
		d.evaluateParams(t.Rules()) // Pacemaker asks for these at once
	}
	d.LateAddress = r.Is(sched.Connection) && strings.EqualFold(d.params.Get("addr"), "#uname")

	d.MultipleActive = MultipleActive(strings.ToLower(cmp.Or(d.Meta.Get("multiple-active"), string(StopStart))))
	switch d.MultipleActive {
	case StopStart, StopOnly, BlockActive, StopUnexpected:
	default:
		t.invalidMeta(d, "multiple-active", string(StopStart))
		d.MultipleActive = StopStart
	}
	d.TargetRole = t.targetRole(r, d)
	r.Role, r.NextRole = sched.Stopped, d.TargetRole
}

func (t *Tree) invalidMeta(d *Definition, name, fallback string) {
	kind, text := model.InvalidValue, d.Meta.Get(name)
	if strings.EqualFold(text, "default") {
		kind = model.Deprecated
	}
	t.Warn(kind, d.id, "%q is not a valid %s; using %s", text, name, fallback)
}

func (t *Tree) metaScore(d *Definition, name string, fallback model.Score) model.Score {
	text, ok := d.Meta.Lookup(name)
	if !ok {
		return fallback
	}
	score, ok := t.Colors.Score(text)
	if !ok {
		t.invalidMeta(d, name, fallback.String())
		return fallback
	}
	return score
}

func (t *Tree) targetRole(r *sched.Resource, d *Definition) sched.Role {
	text, ok := d.Meta.Lookup("target-role")
	switch role := sched.RoleOf(model.Role(text)); {
	case !ok, role == sched.Started:
	case role == sched.Unknown:
		t.invalidMeta(d, "target-role", "Started")
	case role != sched.Stopped && !r.Outermost().Is(sched.Promotable):
		if r.Kind == sched.Primitive && !r.Is(sched.Bundled) {
			t.Warn(model.Ignored, d.id, "target-role=%s has no effect outside a promotable clone", text)
		}
	case role != sched.Promoted:
		return role
	}
	return sched.Unknown
}

// requirement returns the flags for what a resource needs in order to start.
func (t *Tree) requirement(r *sched.Resource, d *Definition) sched.Flags {
	requires := strings.ToLower(d.Meta.Get("requires"))
	switch requires {
	case "nothing", "quorum", "fencing", "unfencing":
	default:
		invalid := requires != ""
		switch {
		case r.Is(sched.FenceDevice | sched.Connection):
			requires = "quorum"
		case t.Unfencing:
			requires = "unfencing"
		case t.Fencing:
			requires = "fencing"
		case t.QuorumPolicy == QuorumIgnore:
			requires = "nothing"
		default:
			requires = "quorum"
		}
		if invalid {
			t.invalidMeta(d, "requires", requires)
		}
	}
	switch {
	case requires == "nothing":
		return 0
	case requires == "fencing":
		return sched.NeedsFencing
	case requires == "unfencing" && t.Fencing && !r.Is(sched.FenceDevice):
		return sched.NeedsFencing | sched.NeedsUnfencing
	}
	return sched.NeedsQuorum
}

// IsTrue reports whether a meta-attribute is set to a true boolean.
func (d *Definition) IsTrue(name string) bool { return value.IsTrue(d.Meta.Get(name)) }
