package pcs

import (
	"cmp"

	"github.com/pacesim/pacesim/model"
)

func bundleVerbs() []verb {
	return []verb{
		does("create", (*config).createBundle),
		does("update reset", (*config).refuse),
	}
}

func (cfg *config) createBundle(c *command) {
	id := c.next("an ID")
	r := cfg.newResource(c, bundle, id)
	b := &model.Bundle{ID: r.id}
	r.bundle = b
	for c.more() {
		switch c.expect("container", "network", "port-map", "storage-map", "meta") {
		case "container":
			b.Container = c.container()
		case "network":
			opts := c.options("ip-range-start", "control-port", "host-interface", "host-netmask", "add-host")
			b.Network = model.Network{
				IPRangeStart:  opts["ip-range-start"].text,
				ControlPort:   c.countText(opts["control-port"]),
				HostInterface: opts["host-interface"].text,
				HostNetmask:   c.countText(opts["host-netmask"]),
				AddHost:       c.boolean(opts["add-host"]),
				Ports:         b.Network.Ports,
			}
		case "port-map":
			b.Network.Ports = append(b.Network.Ports, cfg.port(c, b))
		case "storage-map":
			b.Mounts = append(b.Mounts, cfg.mount(c, b))
		case "meta":
			c.edit(&r.meta)
		}
	}
	if b.Container.Image == "" {
		c.missing(`"container" with an image`)
	}
	if c.has("--disabled") {
		c.set(&r.meta, "target-role", string(model.Stopped))
	}
	r.meta.sort()
}

// rkt is a container runtime that Pacemaker 3.0 dropped.
const rkt model.Runtime = "rkt"

func (c *command) container() model.Container {
	runtime := model.Docker // which old releases let one leave out
	if !c.atPair() {
		runtime = model.Runtime(c.expect(string(model.Docker), string(model.Podman), string(rkt)))
	}
	opts := c.options("image", "replicas", "replicas-per-host", "promoted-max", "masters", "run-command", "network", "options")
	return model.Container{
		Runtime:         runtime,
		Image:           opts["image"].text,
		Replicas:        c.count(opts["replicas"]),
		ReplicasPerHost: c.count(opts["replicas-per-host"]),
		PromotedMax:     c.count(cmp.Or(opts["promoted-max"], opts["masters"])),
		RunCommand:      opts["run-command"].text,
		Network:         opts["network"].text,
		Options:         opts.optional("options"),
	}
}

func (o options) optional(name string) *string {
	if w, ok := o[name]; ok {
		return &w.text
	}
	return nil
}

func (cfg *config) port(c *command, b *model.Bundle) model.Port {
	opts := c.options("id", "port", "internal-port", "range")
	p := model.Port{Port: c.countText(opts["port"]), InternalPort: c.countText(opts["internal-port"]), Range: opts["range"].text}
	if (p.Port == "") == (p.Range == "") || p.Range != "" && p.InternalPort != "" {
		c.failf(word{line: c.line}, "a port-map has either a port, with or without an internal-port, or a range")
	}
	p.ID = cfg.newID(c, opts["id"], b.ID, "port-map", p.Port+p.Range)
	return p
}

func (cfg *config) mount(c *command, b *model.Bundle) model.Mount {
	opts := c.options("id", "source-dir", "source-dir-root", "target-dir", "options")
	m := model.Mount{
		ID:            cfg.newID(c, opts["id"], b.ID, "storage-map"),
		SourceDir:     opts["source-dir"].text,
		SourceDirRoot: opts["source-dir-root"].text,
		TargetDir:     opts["target-dir"].text,
		Options:       opts.optional("options"),
	}
	if (m.SourceDir == "") == (m.SourceDirRoot == "") || m.TargetDir == "" {
		c.failf(word{line: c.line}, "a storage-map has a target-dir, and either a source-dir or a source-dir-root")
	}
	return m
}

func (cfg *config) addToBundle(name word, r *resource) {
	b := cfg.resourceNamed(name)
	switch {
	case b.kind != bundle:
		cfg.failf(name, "%s is a %s, not a bundle", b.id, b.kind)
	case len(b.children) > 0:
		cfg.failf(name, "the bundle %s already holds %s", b.id, b.children[0].id)
	}
	cfg.adopt(b, r, nil)
}
