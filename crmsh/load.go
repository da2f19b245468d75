package crmsh

import (
	"errors"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
)

var errNoNodes = errors.New(`the text names no nodes: add a first line such as "# nodes: node1 node2"`)

// cluster finishes the configuration. Package cib then reads it, so that old
// forms and references mean just what they do in XML.
func (c *config) cluster() (*model.Cluster, error) {
	if len(c.byID) == 0 && c.unread.line > 0 {
		return nil, problemAt(c.unread, `this is taken for output, since it follows a prompt and not a plain "crm configure show"; `+
			"if it is the whole configuration, remove the lines with prompts")
	}
	if len(c.nodesByID) == 0 {
		return nil, errNoNodes
	}
	owners, err := assignIDs(c.objectsByAge())
	if err != nil {
		return nil, err
	}
	objects := c.objects()
	if err := c.resolveReferences(objects, owners); err != nil {
		return nil, err
	}
	cluster, err := load(document(objects))
	if err != nil {
		return nil, err
	}
	for id, e := range owners {
		c.source.Define(id, e.at.line)
	}
	for name, node := range c.nodesByName {
		if owners[name] == nil {
			c.source.Define(name, node.at.line)
		}
	}
	for _, warning := range cluster.Source.Warnings() {
		warning.Position = c.source.Locate(warning.Element)
		c.source.Warn(warning)
	}
	cluster.Source, cluster.Status = c.source, nil
	return cluster, nil
}

// load reads a document as a CIB in which constraints may name missing resources.
func load(root *element) (*model.Cluster, error) {
	// With one tag on each line, a line of the XML leads back to the text.
	var text strings.Builder
	origins := []position{{}}
	root.print(0, func(tag string, _ int, of *element) {
		text.WriteString(tag)
		text.WriteByte('\n')
		origins = append(origins, of.at)
	})
	cluster, err := cib.Parse("", text.String(), cib.Lenient())
	if err == nil {
		err = schemaFault(text.String(), cluster.Source.Warnings())
	}
	if located, ok := errors.AsType[*model.ReadError](err); ok && located.Line < len(origins) {
		return nil, problemAt(origins[located.Line], "%s", strings.TrimPrefix(located.Err.Error(), cib.ErrInvalid.Error()+": "))
	}
	return cluster, err
}

// schemaFault returns the first invalid value for which a cluster would refuse
// the document. A lenient reading only warns of it, without saying where it is.
func schemaFault(text string, warnings []model.Warning) error {
	invalid := slices.DeleteFunc(slices.Clone(warnings), func(w model.Warning) bool { return w.Kind != model.InvalidValue })
	if len(invalid) == 0 {
		return nil
	}
	_, err := cib.Parse("", text)
	if err != nil && strings.HasSuffix(err.Error(), invalid[0].Message) {
		return err
	}
	return nil
}

// objectsByAge returns the objects in the order in which the first part of each
// was created, which is the order in which they got their ids.
func (c *config) objectsByAge() []*element {
	seen := map[*element]bool{}
	var objects []*element
	for _, e := range c.created {
		for _, placed := c.rank[e]; !placed && e.parent != nil; _, placed = c.rank[e] {
			e = e.parent
		}
		if _, placed := c.rank[e]; placed && !seen[e] {
			objects, seen[e] = append(objects, e), true
		}
	}
	return append(objects, slices.DeleteFunc(c.objects(), func(e *element) bool { return seen[e] })...)
}

// sectionOf returns the part of the configuration to which an object belongs.
func sectionOf(e *element) string {
	switch {
	case e.name == "cluster_property_set":
		return "crm_config"
	case e.name == "node", e.name == "tag":
		return e.name + "s"
	case isOneOf(e.name, constraintElements):
		return "constraints"
	case isOneOf(e.name, resourceElements+" template"):
		return "resources"
	case e.parent != nil:
		return e.parent.name
	}
	return "configuration"
}

func document(objects []*element) *element {
	root := newElement("cib", position{}, "validate-with", "pacemaker-1.2", "admin_epoch", "0", "epoch", "1", "num_updates", "0")
	configuration := root.ensure("configuration", position{})
	for _, required := range []string{"crm_config", "nodes", "resources", "constraints"} {
		configuration.ensure(required, position{})
	}
	for _, e := range objects {
		if section := sectionOf(e); section == configuration.name {
			configuration.add(e)
		} else {
			configuration.ensure(section, position{}).add(e)
		}
	}
	return root
}
