package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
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
