package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// storage is where some sets keep a name.
type storage struct {
	pairs []model.Attr
	// plain is set if the shells, which edit only the first set, reach all there is.
	plain bool
	// borrowed is set if a pair belongs to something else, which must not change with it.
	borrowed bool
}

func storageOf(sets model.Sets, name string) storage {
	s := storage{plain: len(sets) == 0 || sets[0].Rule == nil && !sets[0].Ref}
	for i, set := range sets {
		for _, pair := range only(set.Attrs, func(a model.Attr) bool { return a.Name == name }) {
			s.pairs, s.plain, s.borrowed = append(s.pairs, pair), s.plain && i == 0, s.borrowed || set.Ref || pair.Ref
		}
	}
	s.plain = s.plain && len(s.pairs) < 2 && !s.borrowed
	return s
}

// each returns a tool's command for each pair, or none if that cannot be done. The tools find
// a pair wherever it is, but must be told by a flag which one is meant if there are several.
func (s storage) each(flag string, command ...string) (all commands) {
	switch {
	case s.borrowed:
		return commands{}
	case len(s.pairs) < 2:
		return tool(command...)
	}
	for _, pair := range s.pairs {
		if pair.ID == "" {
			return commands{}
		}
		all = all.then(tool(append(slices.Clip(command), flag, pair.ID)...))
	}
	return all
}

// ofResource returns crm_resource's commands that set a resource's pair or, if the value is
// empty, delete it. The kind is "--meta", "--utilization", or empty for a parameter.
func (s storage) ofResource(id, kind, name, value string) commands {
	command := only(words("crm_resource", "--resource", id, kind), func(word string) bool { return word != "" })
	if value == "" {
		command = append(command, "--delete-parameter", name)
	} else {
		command = append(command, "--set-parameter", name, "--parameter-value", value)
	}
	// Unless it is forced, the tool may turn to a clone above the resource, or to members below.
	return s.each("--nvpair", append(command, "--force")...)
}

func (m mender) setMeta(id, name, value string) []remedy {
	found := m.named[id]
	if found == nil {
		return nil
	}
	meta, _ := edit.SetsOf(m.definition(found[0]))
	stored, pair := storageOf(meta, name), name+"="+value
	typed := native(words("resource", "meta", id, pair), words("resource", "meta", id, "set", name, value))
	switch {
	case !stored.plain:
		typed = stored.ofResource(id, "--meta", name, value)
	case found[0].Is(sched.FenceDevice): // the releases of pcs disagree on these
		typed.pcs = stored.ofResource(id, "--meta", name, value).pcs
	case found[0].Kind == sched.Bundle:
		typed.pcs = native(words("resource", "bundle", "update", id, "meta", pair), nil).pcs
	}
	return propose(routine, "set %s on %s", pair, id).typed(typed).
		by(func(c *model.Cluster) *model.Cluster { return edit.Meta(c, id, name, value) }).offered()
}

// override gives r a meta-attribute in place of the one it has from a source.
func (m mender) override(r *sched.Resource, from source, name, value string) []remedy {
	switch {
	case from.id != "" && !from.template:
		return m.setMeta(from.id, name, value)
	case m.definition(r) != nil:
		return m.setMeta(r.ConfigName, name, value)
	}
	return nil
}

func (m mender) enable(r *sched.Resource, from source) []remedy {
	const name = "target-role"
	if from.id == "" || from.template || m.w.Def(r).TargetRole != sched.Stopped {
		return m.override(r, from, name, string(model.Started))
	}
	owner := m.named[from.id][0]
	if meta, _ := edit.SetsOf(m.definition(owner)); !storageOf(meta, name).plain {
		return costing(mending, m.setMeta(from.id, name, string(model.Started)))
	}
	noun := "resource"
	if owner.Is(sched.FenceDevice) {
		noun = "stonith"
	}
	return propose(mending, "enable %s", from.id).typed(native(words(noun, "enable", from.id), words("resource", "start", from.id))).
		by(func(c *model.Cluster) *model.Cluster { return edit.Meta(c, from.id, name, "") }).offered()
}

// makePromotable needs an agent that is known to promote, or else one that is not known
// and a monitor that shows that it is meant to.
func (m mender) makePromotable(clone *sched.Resource) []remedy {
	for leaf := range clone.Leaves() {
		definition := m.w.Def(leaf)
		spec := agentspec.Of(definition.Agent)
		p, _ := m.definition(leaf).(*model.Primitive)
		isMeantTo := p != nil && slices.ContainsFunc(p.Operations, func(op model.Operation) bool { return op.Role.Canonical() == model.Promoted })
		if spec.Promotes() || !spec.Known() && definition.Agent.Class == "ocf" && isMeantTo {
			return m.setMeta(clone.Name, "promotable", "true")
		}
	}
	return nil
}

func (m mender) raiseLimit(collective *sched.Resource, limit int) []remedy {
	if collective.Top().Kind != sched.Clone {
		return nil
	}
	return costing(drastic, m.setMeta(collective.Name, "clone-max", strconv.Itoa(limit)))
}

func (m mender) flipOption(name, value string) []remedy {
	return m.setOption(name, strconv.FormatBool(!model.Bool(value).Or(false)))
}

func (m mender) setOption(name, value string) []remedy {
	options := m.w.Cluster.Options
	stored := storageOf(options, name)
	typed := native(words("property", "set", name+"="+value), words("configure", "property", name+"="+value))
	// Here the shells go by the set's ID.
	if !stored.plain || len(options) > 0 && options[0].ID != "" && options[0].ID != "cib-bootstrap-options" {
		typed = stored.each("--id", "crm_attribute", "--type", "crm_config", "--name", name, "--update", value)
	}
	return propose(routine, "set %s=%s", name, value).typed(typed).
		by(func(c *model.Cluster) *model.Cluster { return edit.Option(c, name, value) }).offered()
}

// renameDemand corrects the name of a demand, if to is not empty.
func (m mender) renameDemand(r *sched.Resource, from, to string) []remedy {
	p, _ := m.definition(r).(*model.Primitive)
	if to == "" || p == nil {
		return nil
	}
	id, amount := r.ConfigName, r.Utilization.Get(from)
	wrong, right := storageOf(p.Utilization, from), storageOf(p.Utilization, to)
	set, unset := right.ofResource(id, "--utilization", to, amount), wrong.ofResource(id, "--utilization", from, "")
	if len(wrong.pairs) == 0 || set.pcs == nil || unset.pcs == nil {
		return nil // it comes from a template, which others use too
	}
	typed := set.then(unset)
	// pcs refuses a fence device, and the crm shell turns from a primitive to its clone.
	if wrong.plain && right.plain && !r.Is(sched.FenceDevice) {
		typed.pcs = native(words("resource", "utilization", id, to+"="+amount, from+"="), nil).pcs
	}
	if wrong.plain && right.plain && r.Top().Kind < sched.Clone {
		typed.crm = native(nil, words("resource", "utilization", id, "set", to, amount)).then(native(nil, words("resource", "utilization", id, "delete", from))).crm
	}
	return propose(mending, "rename the utilization %s of %s to %s", from, id, to).typed(typed).
		by(func(c *model.Cluster) *model.Cluster {
			return edit.Resource(c, id, func(r model.Resource) {
				if p, ok := r.(*model.Primitive); ok {
					p.Utilization = edit.Setting(edit.Setting(p.Utilization, from, ""), to, amount)
				}
			})
		}).offered()
}

// addCapacity gives a node what r lacks there, the node that lacks least first.
func (m mender) addCapacity(f influence, r *sched.Resource) []remedy {
	name, nodes := f.cause().Name, f.nodes()
	shortfall := func(n *sched.Node) int { return demand(r, name) - amountOf(f.on(n).Cause.Value) }
	// What an agent has measured, and put in the status, is not for us to raise.
	nodes = only(nodes, func(n *sched.Node) bool {
		return shortfall(n) > 0 && len(storageOf(m.stateOf(n).Utilization, name).pairs) == 0
	})
	slices.SortStableFunc(nodes, func(a, b *sched.Node) int { return cmp.Compare(shortfall(a), shortfall(b)) })
	return each(nodes, func(n *sched.Node) remedy {
		amount := strconv.Itoa(amountOf(cmp.Or(n.Utilization.Get(name), "0")) + shortfall(n))
		typed := native(words("node", "utilization", n.Name, name+"="+amount), words("node", "utilization", n.Name, "set", name, amount))
		if stored := storageOf(m.entryOf(n).Utilization, name); !stored.plain {
			typed = stored.each("--id", "crm_attribute", "--node", n.Name, "--utilization", "--name", name, "--update", amount)
		}
		return propose(drastic, "raise the capacity %s of %s to %s, if it has that much", name, n.Name, amount).typed(typed).
			by(func(c *model.Cluster) *model.Cluster {
				return edit.Node(c, n.Name, func(n *model.Node) { n.Utilization = edit.Setting(n.Utilization, name, amount) })
			})
	})
}

// entryOf returns a node as it is configured, and stateOf as the status has it. Either may be blank.
func (m mender) entryOf(n *sched.Node) model.Node {
	for _, entry := range m.w.Cluster.Nodes {
		if strings.EqualFold(entry.Name, n.Name) {
			return entry
		}
	}
	return model.Node{}
}

func (m mender) stateOf(n *sched.Node) model.NodeState {
	for _, state := range m.w.Status.Nodes {
		if strings.EqualFold(state.Name, n.Name) || state.ID == n.UUID {
			return state
		}
	}
	return model.NodeState{}
}
