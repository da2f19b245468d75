package transition

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/notify"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/hashorder"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Settings returns the attributes of the graph itself.
func Settings(w *state.World, recheckBy int64) []model.Attr {
	startOffset := "1"
	if w.StartFailureFatal {
		startOffset = "INFINITY"
	}
	settings := []model.Attr{
		model.Pair("cluster-delay", w.ClusterDelay), model.Pair("stonith-timeout", w.FenceTimeout),
		model.Pair("failed-stop-offset", "INFINITY"), model.Pair("failed-start-offset", startOffset),
		model.Pair("batch-limit", w.BatchLimit), model.Pair("transition_id", "1"),
	}
	if limit, _ := value.Int(w.MigrationLimit); limit > 0 {
		settings = append(settings, model.Pair("migration-limit", w.MigrationLimit))
	}
	if recheckBy != 0 {
		settings = append(settings, model.Pair("recheck-by", strconv.FormatInt(recheckBy, 10)))
	}
	return settings
}

// Expected returns the code that an action should return, and whether the graph
// says so.
func Expected(a *ordering.Action) (code model.ExitCode, stated bool) {
	switch {
	case a.Is(ordering.ExpectsStopped):
		return model.ExitNotRunning, true
	case a.Is(ordering.ExpectsPromoted):
		return model.ExitPromoted, true
	}
	return model.ExitOK, false
}

// Meta returns all the meta-attributes of an action.
func Meta(w *state.World, a *ordering.Action) (meta sched.Settings) {
	extra := w.ExtraOf(a)
	if a.Resource != nil {
		meta = slices.Clone(w.ActionMeta(a.Resource, w.Call(a), a.Node))
	}
	if anchor := extra.Anchor; anchor != nil {
		for _, attr := range w.ActionMeta(anchor.Resource, w.Call(anchor), nil) {
			meta.Fill(attr.Name, attr.Value)
		}
	}
	for _, attr := range slices.Concat(extra.Meta, notify.Meta(w, a), extra.Lists) {
		meta.Set(attr.Name, attr.Value)
	}
	if code, stated := Expected(a); stated {
		meta.Set("op_target_rc", strconv.Itoa(int(code)))
	}
	if showsNode(a) {
		meta.Set("on_node", a.Node.Name)
		meta.Set("on_node_uuid", a.Node.UUID)
	}
	return meta
}

// Attributes returns what an action is passed, sorted by name, and apart from
// that the parameters whose names start with a digit.
func Attributes(w *state.World, a *ordering.Action, meta sched.Settings) (attrs, numbered sched.Settings) {
	attrs = append(make(sched.Settings, 0, len(meta)+12), model.Pair("crm_feature_set", config.FeatureSet))
	r := a.Resource
	if r != nil && (a.Node != nil || r.Kind == sched.Primitive) {
		params := w.Params(r, a.Node)
		if address := w.Address(r); address != "" {
			params = slices.Clone(params)
			params.Set("addr", address)
		}
		if a.Node != nil {
			addParams(&attrs, &numbered, w.OperationParams(r, w.Call(a), a.Node))
		}
		addParams(&attrs, &numbered, params)
	}
	for _, attr := range meta {
		if !strings.ContainsAny(attr.Name, "#:") {
			attrs.Fill("CRM_meta_"+strings.ReplaceAll(attr.Name, "-", "_"), attr.Value)
		}
	}
	for owner := r; owner != nil; owner = owner.Parent {
		describe(w, owner, &attrs)
	}
	if host := physicalHost(a); host != nil {
		attrs.Fill("CRM_meta_physical_host", host.Name)
		if target, ok := w.Def(r).Meta.Lookup("container-attribute-target"); ok {
			attrs.Fill("CRM_meta_container_attribute_target", target)
		}
	}
	slices.SortFunc(attrs, func(a, b model.Attr) int { return strings.Compare(a.Name, b.Name) })
	return attrs, numbered
}

func addParams(attrs, numbered *sched.Settings, params sched.Settings) {
	isNumbered := func(a model.Attr) bool { return '0' <= a.Name[0] && a.Name[0] <= '9' }
	if slices.ContainsFunc(params, isNumbered) {
		params = hashorder.Arrange(params, func(a model.Attr) string { return a.Name })
	}
	for _, param := range params {
		if isNumbered(param) {
			*numbered = append(*numbered, param)
		} else {
			attrs.Fill(param.Name, param.Value)
		}
	}
}

// describe adds what an agent is told about its resource, or an ancestor of it.
func describe(w *state.World, r *sched.Resource, attrs *sched.Settings) {
	number := func(name string, n int32) { attrs.Set("CRM_meta_"+name, strconv.Itoa(int(n))) }
	switch r.Kind {
	case sched.Primitive:
		meta := w.Def(r).Meta
		for _, names := range [...][2]string{{"clone", "CRM_meta_clone"}, {"remote-node", "CRM_meta_remote_node"}, {"external-ip", "pcmk_external_ip"}} {
			if text, ok := meta.Lookup(names[0]); ok {
				attrs.Set(names[1], text)
			}
		}
		if r.Launcher != nil {
			attrs.Set("CRM_meta_container", r.Launcher.Name)
		}
		if r.Name == r.ConfigName {
			return
		}
		number("clone", r.Number)
		if bundle := w.Def(r.Top()).Bundle; bundle != nil && bundle.Addresses[r.Number] != "" {
			attrs.Set("pcmk_external_ip", bundle.Addresses[r.Number])
		}
	case sched.Clone:
		attrs.Set("CRM_meta_globally_unique", strconv.FormatBool(r.Is(sched.Unique)))
		attrs.Set("CRM_meta_notify", strconv.FormatBool(r.Is(sched.Notify)))
		number("clone_max", r.Limits.Max)
		number("clone_node_max", r.Limits.NodeMax)
		if r.Is(sched.Promotable) {
			for _, role := range [...]string{"promoted", "master"} {
				number(role+"_max", r.Limits.PromotedMax)
				number(role+"_node_max", r.Limits.PromotedNodeMax)
			}
		}
	}
}

// physicalHost returns the node under the guest that an action runs on, or nil.
func physicalHost(a *ordering.Action) *sched.Node {
	if a.Resource == nil || a.Node == nil || !a.Node.Guest() {
		return nil
	}
	switch notify.Subject(a).Base() {
	case ordering.Stop, ordering.Demote:
		return a.Node.Launcher().CurrentNode()
	case ordering.Start, ordering.Promote, ordering.Monitor:
		return a.Node.Launcher().Assigned
	}
	return nil
}

// Primitive returns the attributes of the element that names an action's
// resource, or nil if the graph has none.
func Primitive(w *state.World, a *ordering.Action) []model.Attr {
	if a.Resource == nil || a.Is(ordering.Pseudo) {
		return nil
	}
	id, long := PrimitiveIDs(a.Resource)
	agent := w.Def(a.Resource).Agent
	return slices.DeleteFunc([]model.Attr{
		model.Pair("id", id), model.Pair("long-id", long),
		model.Pair("class", agent.Class), model.Pair("provider", agent.Provider), model.Pair("type", agent.Type),
	}, func(a model.Attr) bool { return a.Value == "" })
}

// ShutdownLock returns when an action's resource was locked to its node, if the
// action has to keep or set that lock. Otherwise it returns zero.
func ShutdownLock(w *state.World, a *ordering.Action) int64 {
	if a.Resource == nil || a.Is(ordering.Pseudo) {
		return 0
	}
	if facts := w.Facts(a.Resource); facts.LockNode == a.Node && (a.Task == ordering.Stop || !a.Node.Is(sched.ShuttingDown)) {
		return facts.LockTime
	}
	return 0
}

// Downed returns the IDs of the nodes that an action is expected to take down.
func Downed(w *state.World, a *ordering.Action) []string {
	switch r := a.Resource; {
	case a.Task == ordering.Shutdown:
		return []string{a.Node.UUID}
	case a.Task == ordering.Fence && !a.Is(ordering.Unfencing):
		downed := []string{a.Node.UUID}
		for _, running := range w.NodeFacts(a.Node).Running {
			if guest := w.NodeNamed(running.Name); running.Is(sched.Connection) && running.Launcher != nil && guest != nil {
				downed = append(downed, guest.UUID)
			}
		}
		return downed
	case a.Task == ordering.Stop && r.Is(sched.Connection) && !a.Is(ordering.Pseudo):
		for first := range a.Predecessors() {
			if first.Task == ordering.MigrateFrom && first.Resource == r {
				return nil
			}
		}
		return []string{r.Name}
	}
	return nil
}

// Maintenance returns the changes that an action announces to remote nodes.
func Maintenance(w *state.World, a *ordering.Action) []model.Attr {
	if a.Label != maintenanceLabel {
		return nil
	}
	return maintenanceChanges(w)
}
