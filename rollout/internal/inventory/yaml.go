package inventory

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/rollout/internal/files"
)

const noParent = -1

func startsWithGroup(document yamldoc.Value) bool {
	fields := document.Fields()
	return len(fields) > 0 && (fields[0].Value.IsMapping() || fields[0].Value.IsNull())
}

func (inv *Inventory) parseYAML(document yamldoc.Value) error {
	if !document.IsMapping() && !document.IsNull() {
		return document.Errorf("an inventory maps the names of groups to groups, but this is %s", document.Describe())
	}
	if plugin := document.Fields().Get("plugin"); plugin.IsScalar() {
		return plugin.Errorf("this configures a dynamic inventory, and %w", errNotRun)
	}
	return inv.yamlGroups(noParent, document.Fields())
}

func (inv *Inventory) yamlGroups(parent int, groups yamldoc.Fields) error {
	for _, field := range groups {
		id, err := inv.group(field.Key.Text())
		if err != nil {
			return errorAt(field.Key.Position(), err)
		}
		if err := inv.yamlGroup(id, field.Value); err != nil {
			return err
		}
		if parent != noParent {
			inv.attach(parent, id, field.Key.Position())
		}
	}
	return nil
}

func (inv *Inventory) yamlGroup(id int, body yamldoc.Value) error {
	name := inv.groups[id].name
	if !body.IsMapping() && !body.IsNull() {
		return body.Errorf("group %q must be a mapping with hosts, children or vars, not %s", name, body.Describe())
	}
	for _, field := range body.Fields() {
		var err error
		switch key := section(field.Key.Text()); key {
		case hostsSection:
			err = inv.yamlHosts(id, field)
		case childrenSection:
			err = inv.yamlChildren(id, field)
		case varsSection:
			if !field.Value.IsMapping() && !field.Value.IsNull() {
				return field.Value.Errorf("the vars of group %q must be a mapping", name)
			}
			inv.groups[id].vars.Add(files.VarsOf(field.Value.Fields()))
		default:
			err = field.Key.Errorf("group %q has %q, but only hosts, children and vars belong there%s",
				name, key, suggest.Hint(string(key), []string{"hosts", "children", "vars"}))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (inv *Inventory) yamlChildren(group int, field yamldoc.Field) error {
	children, err := members(field)
	if err != nil {
		return err
	}
	return inv.yamlGroups(group, children)
}

func (inv *Inventory) yamlHosts(group int, field yamldoc.Field) error {
	hosts, err := members(field)
	if err != nil {
		return err
	}
	for _, host := range hosts {
		if err := inv.addHosts(group, host.Key.Text(), files.VarsOf(host.Value.Fields())); err != nil {
			return errorAt(host.Key.Position(), err)
		}
	}
	return nil
}

// members returns what "hosts" or "children" lists. A lone name is allowed.
func members(field yamldoc.Field) (yamldoc.Fields, error) {
	fields := field.Value.Fields()
	switch {
	case field.Value.IsList(), len(strings.Fields(field.Value.Text())) > 1:
		return nil, field.Value.Errorf(`%s must be a mapping, not %s: write each as "name:" on a line of its own`, field.Key.Text(), field.Value.Describe())
	case field.Value.IsScalar():
		fields = yamldoc.Fields{{Key: field.Value}}
	}
	for _, member := range fields {
		if member.Key.Text() == "" {
			return nil, member.Key.Errorf("expected a name, found %s", member.Key.Describe())
		}
		if strings.Contains(member.Key.Text(), "=") {
			return nil, member.Key.Errorf(`%.60q is not a name; variables go below it, each as "name: value"`, files.Excerpt(member.Key.Text()))
		}
	}
	return fields, nil
}
