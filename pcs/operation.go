package pcs

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/model"
)

// operation is an operation of a primitive.
type operation struct {
	model.Operation
	// written are its options as the command gave them.
	written options
}

// checkLevel is the one option that is a parameter of the operation.
const checkLevel = "OCF_CHECK_LEVEL"

func operationVerbs() []verb {
	return []verb{
		does("add", func(cfg *config, c *command) {
			r := cfg.primitiveNamed(c.next("a resource"))
			cfg.addOperation(c, r, c.operation(c.next("the name of an operation")))
		}),
		does("remove delete", (*config).removeOperations),
		does("defaults", func(cfg *config, c *command) { cfg.editDefaults(c, cfg.ofOperations()) }),
	}
}

func (cfg *config) primitiveNamed(w word) *resource {
	r := cfg.resourceNamed(w)
	if r.kind != primitive {
		cfg.failf(w, "%s is a %s, and a primitive is needed here", r.id, r.kind)
	}
	return r
}

// operations reads what follows the keyword "op".
func (c *command) operations() []operation {
	var ops []operation
	for ok := true; ok; ok = c.atName(createKeywords()...) {
		ops = append(ops, c.operation(c.next("the name of an operation")))
	}
	return ops
}

// operation reads the options that follow an operation's name.
func (c *command) operation(name word) operation {
	if !xmlid.ValidASCII(name.text) {
		c.failf(name, "expected the name of an operation, such as monitor, found %q", name.text)
	}
	opts := c.options("interval", "timeout", "role", "on-fail", "enabled", "record-pending", "start-delay",
		"interval-origin", "description", "id", "name", "requires", "depth", checkLevel)
	if depth, given := opts["depth"]; given {
		c.Warnf(model.Ignored, depth.at.Line(), "depth means nothing to an operation; agents read %s", checkLevel)
	}
	if again := opts["name"]; again.text != "" && again.text != name.text {
		c.failf(again, "the operation is already named %s", name.text)
	}
	delete(opts, "name")
	op := operation{written: opts, Operation: model.Operation{
		Name:     model.Action(name.text),
		Interval: opts["interval"].text,
		Timeout:  opts["timeout"].text,
		Role:     c.role(opts["role"]),
		OnFail: oneOf(c, opts["on-fail"], model.OnFailIgnore, model.OnFailBlock, model.OnFailDemote, model.OnFailStop,
			model.OnFailRestart, model.OnFailStandby, model.OnFailFence, model.OnFailRestartContainer),
		Enabled:        c.boolean(opts["enabled"]),
		RecordPending:  c.boolean(opts["record-pending"]),
		StartDelay:     opts["start-delay"].text,
		IntervalOrigin: opts["interval-origin"].text,
		Description:    opts["description"].text,
	}}
	if op.StartDelay != "" && op.IntervalOrigin != "" {
		c.failf(opts["interval-origin"], "an operation cannot have both start-delay and interval-origin")
	}
	switch {
	case op.Interval != "":
	case op.Name == model.Monitor:
		op.Interval = "60s"
	default:
		op.Interval = "0s"
	}
	return op
}

func (cfg *config) addOperation(c *command, r *resource, op operation) {
	if len(r.operations) == maxList {
		c.failf(c.end, "%s has more than %d operations", r.id, maxList)
	}
	r.operations = append(r.operations, cfg.nameOperation(c, r, op))
}

func (cfg *config) nameOperation(c *command, r *resource, op operation) operation {
	op.ID = cfg.newID(c, op.written["id"], r.id, string(op.Name), "interval", op.Interval)
	return op
}

// replaceOperation puts op in the place of the first with its name and role.
func (cfg *config) replaceOperation(c *command, r *resource, op operation) {
	i := slices.IndexFunc(r.operations, func(old operation) bool { return old.Name == op.Name && old.Role.Canonical() == op.Role.Canonical() })
	if i < 0 {
		cfg.addOperation(c, r, op)
		return
	}
	cfg.ids.release(r.operations[i].ID)
	r.operations[i] = cfg.nameOperation(c, r, op)
}

func (cfg *config) removeOperations(c *command) {
	first := c.next("a resource or the ID of an operation")
	removed := false
	remove := func(r *resource, matches func(operation) bool) {
		r.operations = slices.DeleteFunc(r.operations, func(op operation) bool {
			if !matches(op) {
				return false
			}
			cfg.ids.release(op.ID)
			removed = true
			return true
		})
	}
	if c.more() {
		r := cfg.primitiveNamed(first)
		remove(r, c.operation(c.next("")).matches)
	} else {
		for _, r := range cfg.resources {
			remove(r, func(op operation) bool { return op.ID == first.text })
		}
	}
	if !removed {
		// Not an error: it may be one that pcs adds from an agent's metadata.
		c.Warnf(model.UnknownReference, c.line, "there is no such operation to remove")
	}
}

// matches reports whether other has the name and all the options written for op.
func (op operation) matches(other operation) bool {
	for name := range op.written {
		if op.option(name) != other.option(name) {
			return false
		}
	}
	return op.Name == other.Name
}

// option returns the value that is stored for an option.
func (op operation) option(name string) string {
	switch name {
	case "id":
		return cmp.Or(op.ID, op.written[name].text)
	case "interval":
		return op.Interval
	case "role":
		return string(op.Role.Canonical())
	case "timeout":
		return op.Timeout
	case "on-fail":
		return string(op.OnFail)
	case "enabled":
		return string(op.Enabled)
	case "start-delay":
		return op.StartDelay
	}
	return op.written[name].text
}
