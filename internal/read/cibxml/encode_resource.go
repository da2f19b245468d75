package cibxml

import (
	"cmp"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

func (enc *encoder) resource(resource model.Resource) *element {
	switch r := resource.(type) {
	case *model.Primitive:
		return enc.primitive(*r)
	case *model.Group:
		return enc.collective("group", r.ID, r.Description, r.Params, r.Meta).Add(each(r.Members, enc.primitive)...)
	case *model.Clone:
		return enc.collective("clone", r.ID, r.Description, r.Params, r.Meta).Add(enc.resource(r.Of))
	case *model.Bundle:
		return enc.bundle(r)
	}
	return nil
}

func (enc *encoder) collective(kind, id, description string, params, meta model.Sets) *element {
	return enc.addSettings(xmldoc.New(kind, "id", id, "description", description), params, meta)
}

func (enc *encoder) addSettings(e *element, params, meta model.Sets) *element {
	return e.Add(enc.sets("instance_attributes", params)...).Add(enc.sets("meta_attributes", meta)...)
}

func (enc *encoder) primitive(p model.Primitive) *element {
	e := xmldoc.New("primitive", "id", p.ID, "class", p.Agent.Class, "provider", p.Agent.Provider, "type", p.Agent.Type,
		"template", p.Template, "description", p.Description)
	enc.addSettings(e, p.Params, p.Meta).Add(enc.sets("utilization", p.Utilization)...)
	if len(p.Operations) > 0 || p.OperationsID != "" {
		list := xmldoc.New("operations", "id", p.OperationsID).Add(each(p.Operations, enc.operation)...)
		e.Add(enc.mark(list, p.OperationsRef))
	}
	return e
}

func (enc *encoder) template(p model.Primitive) *element {
	e := enc.primitive(p)
	e.Name = "template"
	return e
}

func (enc *encoder) operation(op model.Operation) *element {
	e := xmldoc.New("op", "id", op.ID, "name", string(op.Name), "interval", cmp.Or(op.Interval, "0"), "timeout", op.Timeout,
		"role", roleText(op.Role), "on-fail", string(op.OnFail), "enabled", boolText(op.Enabled),
		"record-pending", boolText(op.RecordPending), "start-delay", op.StartDelay, "interval-origin", op.IntervalOrigin,
		"description", op.Description)
	return enc.addSettings(e, op.Params, op.Meta)
}

func (enc *encoder) bundle(b *model.Bundle) *element {
	e := enc.collective("bundle", b.ID, b.Description, b.Params, b.Meta).
		Add(encodeContainer(b.Container), encodeNetwork(b.Network), section("storage", each(b.Mounts, encodeMount)))
	if b.Primitive != nil {
		e.Add(enc.primitive(*b.Primitive))
	}
	return e
}

// encodeContainer returns nil for an unknown runtime, which must not become the
// name of an element.
func encodeContainer(c model.Container) *element {
	if c.Runtime != model.Docker && c.Runtime != model.Podman {
		return nil
	}
	e := xmldoc.New(string(c.Runtime), "image", c.Image, "replicas", countText(c.Replicas), "replicas-per-host", countText(c.ReplicasPerHost),
		"promoted-max", countText(c.PromotedMax), "run-command", c.RunCommand, "network", c.Network)
	return withOptions(e, c.Options)
}

func encodeNetwork(n model.Network) *element {
	e := xmldoc.New("network", "ip-range-start", n.IPRangeStart, "control-port", n.ControlPort,
		"host-interface", n.HostInterface, "host-netmask", n.HostNetmask, "add-host", boolText(n.AddHost))
	for _, p := range n.Ports {
		e.Add(xmldoc.New("port-mapping", "id", p.ID, "port", p.Port, "internal-port", p.InternalPort, "range", p.Range))
	}
	if len(e.Attrs)+len(e.Children) == 0 {
		return nil
	}
	return e
}

func encodeMount(m model.Mount) *element {
	e := xmldoc.New("storage-mapping", "id", m.ID, "source-dir", m.SourceDir, "source-dir-root", m.SourceDirRoot, "target-dir", m.TargetDir)
	return withOptions(e, m.Options)
}

func withOptions(e *element, options *string) *element {
	if options != nil {
		e.Set("options", *options)
	}
	return e
}
