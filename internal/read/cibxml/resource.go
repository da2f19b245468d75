package cibxml

import (
	"cmp"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// resource returns nil for anything that Pacemaker cannot read as a resource.
func (r *reader) resource(e, parent *element) model.Resource {
	if e.ID() == "" {
		return nil
	}
	within := r.index.inside(e, parent, nil)
	switch e.Name {
	case "primitive":
		primitive := r.primitive(e, within)
		return &primitive
	case "group":
		return r.group(e, within)
	case "clone":
		return r.clone(e)
	case "bundle":
		return r.bundle(e)
	}
	return nil
}

func (r *reader) primitive(e *element, within scope) model.Primitive {
	p := model.Primitive{
		ID:          e.ID(),
		Agent:       agent(e),
		Template:    e.Get("template"),
		Description: e.Get("description"),
		Params:      r.sets(e, "instance_attributes", within),
		Meta:        r.sets(e, "meta_attributes", within),
		Utilization: r.sets(e, "utilization", within),
	}
	list := e.Child("operations")
	if list.Has("id-ref") {
		// This one kind of reference sees the whole document, and so do the
		// operations that it leads to.
		within = nil
		list = r.resolve(list, within)
		p.OperationsRef = list != nil
	}
	if list != nil && r.spend(list) {
		p.OperationsID = list.ID()
		for op := range list.Named("op") {
			p.Operations = append(p.Operations, r.operation(op, within))
		}
	}
	return p
}

func agent(e *element) model.Agent {
	return model.Agent{Class: e.Get("class"), Provider: e.Get("provider"), Type: e.Get("type")}
}

func (r *reader) operation(e *element, within scope) model.Operation {
	return model.Operation{
		ID:             e.ID(),
		Name:           model.Action(e.Get("name")),
		Interval:       e.Get("interval"),
		Timeout:        e.Get("timeout"),
		Role:           model.Role(e.Get("role")),
		OnFail:         model.OnFail(keyword(e, "on-fail")),
		Enabled:        model.Bool(e.Get("enabled")),
		RecordPending:  model.Bool(e.Get("record-pending")),
		StartDelay:     e.Get("start-delay"),
		IntervalOrigin: e.Get("interval-origin"),
		Description:    e.Get("description"),
		Params:         r.sets(e, "instance_attributes", within),
		Meta:           r.sets(e, "meta_attributes", within),
	}
}

func (r *reader) group(e *element, within scope) *model.Group {
	g := &model.Group{
		ID:          e.ID(),
		Description: e.Get("description"),
		Params:      r.sets(e, "instance_attributes", within),
		Meta:        r.sets(e, "meta_attributes", within),
	}
	for member := range e.Named("primitive") {
		if member.ID() != "" {
			g.Members = append(g.Members, r.primitive(member, r.index.inside(member, e, within)))
		}
	}
	return g
}

func (r *reader) clone(e *element) model.Resource {
	c := &model.Clone{
		ID:          e.ID(),
		Description: e.Get("description"),
		Params:      r.sets(e, "instance_attributes", nil),
		Meta:        r.sets(e, "meta_attributes", nil),
	}
	for child := range e.Elements() {
		if child.Name == "primitive" || child.Name == "group" {
			c.Of = r.resource(child, e)
			break
		}
	}
	if c.Of == nil {
		r.warn(model.Ignored, e, "the clone is ignored: it has nothing to clone")
		return nil
	}
	return c
}

func (r *reader) bundle(e *element) model.Resource {
	runtime := cmp.Or(e.Child("docker"), e.Child("podman"))
	if runtime == nil {
		r.warn(model.Ignored, e, "the bundle is ignored: it has neither <docker> nor <podman>")
		return nil
	}
	b := &model.Bundle{
		ID:          e.ID(),
		Description: e.Get("description"),
		Params:      r.sets(e, "instance_attributes", nil),
		Meta:        r.sets(e, "meta_attributes", nil),
		Container:   container(runtime),
		Network:     network(e.Child("network")),
	}
	for mount := range e.Child("storage").Named("storage-mapping") {
		b.Mounts = append(b.Mounts, model.Mount{
			ID:            mount.ID(),
			SourceDir:     mount.Get("source-dir"),
			SourceDirRoot: mount.Get("source-dir-root"),
			TargetDir:     mount.Get("target-dir"),
			Options:       optionalText(mount, "options"),
		})
	}
	b.Primitive, _ = r.resource(e.Child("primitive"), e).(*model.Primitive)
	return b
}

func container(e *element) model.Container {
	c := model.Container{
		Runtime:         model.Runtime(e.Name),
		Image:           e.Get("image"),
		ReplicasPerHost: value.Count(e.Get("replicas-per-host")),
		PromotedMax:     value.Count(e.Get("promoted-max")),
		RunCommand:      e.Get("run-command"),
		Network:         e.Get("network"),
		Options:         optionalText(e, "options"),
	}
	if text, found := e.Lookup("replicas"); found {
		c.Replicas = max(value.Count(text), 1)
	}
	return c
}

func network(e *element) model.Network {
	n := model.Network{
		IPRangeStart:  e.Get("ip-range-start"),
		ControlPort:   e.Get("control-port"),
		HostInterface: e.Get("host-interface"),
		HostNetmask:   e.Get("host-netmask"),
		AddHost:       model.Bool(e.Get("add-host")),
	}
	for port := range e.Named("port-mapping") {
		n.Ports = append(n.Ports, model.Port{
			ID:           port.ID(),
			Port:         port.Get("port"),
			InternalPort: port.Get("internal-port"),
			Range:        port.Get("range"),
		})
	}
	return n
}

func optionalText(e *element, name string) *string {
	if text, found := e.Lookup(name); found {
		return new(text)
	}
	return nil
}
