package model

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Select returns the IDs of the resources that a name stands for: the members of a
// tag, or the outermost resources that match a pattern such as "vm-*", in which *,
// ? and [a-z] mean what they do in a shell. A tag or pattern that matches nothing
// is an error.
//
// Any other name is returned as it is, since a cluster has resources that are not
// in its configuration, such as the parts of a bundle.
func (c *Cluster) Select(name string) ([]string, error) {
	var matches func(id string) bool
	if i := slices.IndexFunc(c.Tags, func(t Tag) bool { return t.ID == name }); i >= 0 {
		matches = func(id string) bool { return slices.Contains(c.Tags[i].Members, id) }
	} else if strings.ContainsAny(name, "*?[") {
		matches = func(id string) bool {
			matched, _ := path.Match(name, id) // a malformed pattern matches nothing
			return matched
		}
	} else {
		return []string{name}, nil
	}

	var ids []string
	covered := map[Resource]bool{}
	for r := range c.AllResources() {
		if covered[r] || !matches(r.ResourceID()) {
			continue
		}
		ids = append(ids, r.ResourceID())
		walk(r, func(part Resource) bool {
			covered[part] = true
			return true
		})
	}
	if ids == nil {
		return nil, fmt.Errorf("%w: %q matches no resource", ErrUnknownName, name)
	}
	return ids, nil
}

// Expand replaces each event that names a tag or a pattern by one for each resource
// that [Cluster.Select] finds.
func (c *Cluster) Expand(events []Event) ([]Event, error) {
	expanded := make([]Event, 0, len(events))
	for _, event := range events {
		kind, args := Describe(event)
		if kind.Name == "" {
			return nil, fmt.Errorf("%T is not an event; events are passed by value", event)
		}
		ids, err := c.Select(args.Resource)
		if err != nil {
			return nil, err
		}
		for _, args.Resource = range ids {
			expanded = append(expanded, kind.New(args))
		}
	}
	return expanded, nil
}
