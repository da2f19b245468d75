package steps

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

type element = xmldoc.Element

// setting is a pair that crm_resource or crm_attribute writes or removes.
type setting struct {
	// kind is the name of the sets to look in. set and id, if given, narrow the search.
	kind, set, id string
	name, value   string
	remove        bool
}

func (s setting) matches(pair *element) bool {
	return pair.Name == "nvpair" && (s.name == "" || pair.Get("name") == s.name) && (s.id == "" || pair.ID() == s.id)
}

func (s setting) find(owner *element) (pairs []*element) {
	for set := range owner.Named(s.kind) {
		for _, pair := range set.Children {
			if (s.set == "" || set.ID() == s.set) && s.matches(pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// apply changes the one pair that matches, wherever the owner has it. A new pair goes
// into the set with the usual ID, unless another is named.
func (s setting) apply(t *script.Text, c Command, owner *element, usualSet string) error {
	pairs := s.find(owner)
	switch {
	case len(pairs) > 1:
		var ids []string
		for _, pair := range pairs {
			ids = append(ids, pair.ID())
		}
		return t.Errorf(c.At, "%s would refuse this, since %s is set more than once: in %s", c.Words[0], s.name, prose.Some(ids, 4))
	case s.remove:
		for set := range owner.Named(s.kind) {
			set.Remove(func(pair *element) bool { return slices.Contains(pairs, pair) })
		}
	case len(pairs) == 1:
		pairs[0].Set("value", s.value).Offset = int(c.At)
	default:
		id := cmp.Or(s.set, xmlid.Sanitize(usualSet))
		set := ensure(owner, s.kind, id)
		pair := xmldoc.New("nvpair", "id", cmp.Or(s.id, xmlid.Sanitize(id+"-"+s.name)), "name", s.name).Set("value", s.value)
		pair.Offset = int(c.At)
		set.Add(pair)
	}
	return nil
}

// ensure returns the child with a name and an ID, adding it if there is none.
func ensure(parent *element, name, id string) *element {
	for child := range parent.Named(name) {
		if child.ID() == id {
			return child
		}
	}
	child := xmldoc.New(name, "id", id)
	parent.Add(child)
	return child
}

func isResource(e *element) bool {
	return slices.Contains([]string{"primitive", "group", "clone", "bundle"}, e.Name)
}

// resourceNamed returns the way from a top-level resource down to the one with an ID.
func resourceNamed(t *script.Text, c Command, configuration *element, id string) ([]*element, error) {
	var known []string
	var search func(parent *element) []*element
	search = func(parent *element) []*element {
		for _, e := range parent.Children {
			if !isResource(e) {
				continue
			}
			if e.ID() == id {
				return []*element{e}
			}
			known = append(known, e.ID())
			if below := search(e); below != nil {
				return append([]*element{e}, below...)
			}
		}
		return nil
	}
	if path := search(configuration.Child("resources")); path != nil {
		return path, nil
	}
	return nil, t.Errorf(c.At, "there is no resource %.60q%s", id, suggest.Hint(id, known))
}

// setOfResource changes a setting as crm_resource does. Unless forced, a
// meta-attribute goes to where it is already set, above or below the resource named.
func (p *Plan) setOfResource(c Command, id string, s setting, forced bool) Edit {
	return p.editXML(func(t *script.Text, configuration *element, _ time.Time) error {
		path, err := resourceNamed(t, c, configuration, id)
		if err != nil {
			return err
		}
		owners := path[len(path)-1:]
		if !forced && s.kind == "meta_attributes" {
			owners = s.ownersAmong(path)
		}
		for _, owner := range owners {
			if err := s.apply(t, c, owner, owner.ID()+"-"+s.kind); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s setting) ownersAmong(path []*element) []*element {
	named := path[len(path)-1]
	if len(path) > 1 {
		if parent := path[len(path)-2]; parent.Name == "clone" && len(s.find(parent)) > 0 {
			return []*element{parent}
		}
	}
	if child := named.Child("primitive"); named.Name == "clone" && len(s.find(child)) > 0 {
		return []*element{child}
	}
	owners := []*element{named}
	named.Walk(func(e *element) {
		if e != named && named.Name != "clone" && isResource(e) && len(s.find(e)) > 0 {
			owners = append(owners, e)
		}
	})
	return owners
}

// attributeTool reads crm_attribute, and the two tools that do a part of its work.
func (p *Plan) attributeTool(in *invocation) error {
	s := setting{
		set: in.get("set-name"), id: in.get("id"), name: in.get("name attr-name"),
		value: in.get("update attr-value value update-both"), remove: in.has("delete delete-attr"),
	}
	section, node := in.get("type"), in.get("node node-uname")
	lifetime := in.get("lifetime")
	switch {
	case in.call.Tool == "crm_standby":
		s.name, section = "standby", "nodes"
	case in.call.Tool == "attrd_updater":
		section = "status"
	case in.has("promotion"):
		s.name, section = model.PromotionScore(in.get("promotion"), 0).Name, "status"
	case section == "" && node != "":
		section = "nodes"
	}
	switch lifetime {
	case "reboot":
		section = "status"
	case "forever":
		section = "nodes"
	}
	if s.name == "" && (s.id == "" || !s.remove) {
		return p.Errorf(in.At, "the command needs --name")
	}
	if node == "" && (section == "nodes" || section == "status") {
		var err error
		node, err = p.Local(in.Command)
		if err != nil {
			return err
		}
	}

	switch section {
	case "status":
		p.Add(in.Command, "", Transient(node, s.name, s.value))
	case "nodes":
		s.kind = "instance_attributes"
		if in.has("utilization") {
			s.kind = "utilization"
		}
		p.Add(in.Command, "", p.setOfNode(in.Command, node, s))
		if in.call.Tool == "crm_standby" && s.remove && lifetime == "" {
			p.Add(in.Command, "", Transient(node, s.name, ""))
		}
	case "", "crm_config":
		s.kind = "cluster_property_set"
		p.Add(in.Command, "", p.setOfSection(in.Command, "crm_config", "cib-bootstrap-options", s))
	case "rsc_defaults", "op_defaults":
		s.kind = "meta_attributes"
		p.Add(in.Command, "", p.setOfSection(in.Command, section, section+"-options", s))
	default:
		return p.Errorf(in.At, "--type %.40q is not supported", section)
	}
	return nil
}

func (p *Plan) setOfSection(c Command, section, usualSet string, s setting) Edit {
	return p.editXML(func(t *script.Text, configuration *element, _ time.Time) error {
		return s.apply(t, c, ensure(configuration, section, ""), usualSet)
	})
}

func (p *Plan) setOfNode(c Command, name string, s setting) Edit {
	return p.editXML(func(t *script.Text, configuration *element, _ time.Time) error {
		var known []string
		for node := range configuration.Child("nodes").Named("node") {
			known = append(known, node.Get("uname"))
			if !strings.EqualFold(node.Get("uname"), name) {
				continue
			}
			usualSet := "nodes-" + node.ID()
			if s.kind == "utilization" {
				usualSet += "-utilization"
			}
			return s.apply(t, c, node, usualSet)
		}
		return t.Errorf(c.At, "there is no node %.60q%s", name, suggest.Hint(name, known))
	})
}
