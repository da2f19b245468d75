package pcs

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

func bundleVerbs() []verb {
	return []verb{
		does("create", (*config).createBundle),
		does("update", func(cfg *config, c *command) { cfg.configureBundle(c, cfg.bundleNamed(c.next("a bundle"))) }),
		does("reset", func(cfg *config, c *command) {
			r := cfg.bundleNamed(c.next("a bundle"))
			r.meta, r.bundle = nil, &model.Bundle{ID: r.id, Container: model.Container{Runtime: r.bundle.Container.Runtime}}
			cfg.configureBundle(c, r)
		}),
	}
}

func (cfg *config) bundleNamed(w word) *resource {
	r := cfg.resourceNamed(w)
	if r.kind != bundle {
		cfg.failf(w, "%s is a %s, not a bundle", r.id, r.kind)
	}
	return r
}

func (cfg *config) createBundle(c *command) {
	r := cfg.newResource(c, bundle, c.next("an ID"))
	// Old releases let one leave the runtime out.
	r.bundle = &model.Bundle{ID: r.id, Container: model.Container{Runtime: model.Docker}}
	cfg.configureBundle(c, r)
	r.meta.sort()
}

func (cfg *config) configureBundle(c *command, r *resource) {
	b := r.bundle
	for c.more() {
		section := c.expect("container", "network", "port-map", "storage-map", "meta")
		switch {
		case section == "container":
			c.container(&b.Container)
		case section == "network":
			c.network(&b.Network)
		case section == "meta":
			c.edit(&r.meta)
		case c.accept("remove", "delete"):
			for c.atName("container", "network", "port-map", "storage-map", "meta") {
				id := c.next("").text
				b.Network.Ports = slices.DeleteFunc(b.Network.Ports, func(p model.Port) bool { return p.ID == id })
				b.Mounts = slices.DeleteFunc(b.Mounts, func(m model.Mount) bool { return m.ID == id })
				cfg.ids.release(id)
			}
		case section == "port-map":
			c.accept("add")
			b.Network.Ports = append(b.Network.Ports, cfg.port(c, b))
		default:
			c.accept("add")
			b.Mounts = append(b.Mounts, cfg.mount(c, b))
		}
	}
	if b.Container.Image == "" {
		c.missing(`"container" with an image`)
	}
	if c.has("--disabled") {
		c.set(&r.meta, "target-role", string(model.Stopped))
	}
}

// update sets a field if its option was given.
func update[T any](field *T, opts options, name string, read func(word) T) {
	if w, given := opts[name]; given {
		*field = read(w)
	}
}

func textOf(w word) string { return w.text }

func (c *command) network(n *model.Network) {
	opts := c.options("ip-range-start", "control-port", "host-interface", "host-netmask", "add-host")
	update(&n.IPRangeStart, opts, "ip-range-start", textOf)
	update(&n.ControlPort, opts, "control-port", c.countText)
	update(&n.HostInterface, opts, "host-interface", textOf)
	update(&n.HostNetmask, opts, "host-netmask", c.countText)
	update(&n.AddHost, opts, "add-host", c.boolean)
}

// rkt is a container runtime that Pacemaker 3.0 dropped.
const rkt model.Runtime = "rkt"

func (c *command) container(k *model.Container) {
	if !c.atPair() {
		k.Runtime = model.Runtime(c.expect(string(model.Docker), string(model.Podman), string(rkt)))
	}
	opts := c.options("image", "replicas", "replicas-per-host", "promoted-max", "masters", "run-command", "network", "options")
	update(&k.Image, opts, "image", textOf)
	update(&k.Replicas, opts, "replicas", c.count)
	update(&k.ReplicasPerHost, opts, "replicas-per-host", c.count)
	update(&k.PromotedMax, opts, "masters", c.count)
	update(&k.PromotedMax, opts, "promoted-max", c.count)
	update(&k.RunCommand, opts, "run-command", textOf)
	update(&k.Network, opts, "network", textOf)
	update(&k.Options, opts, "options", func(w word) *string { return &w.text })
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
		c.failf(c.start, "a port-map has either a port, with or without an internal-port, or a range")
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
		c.failf(c.start, "a storage-map has a target-dir, and either a source-dir or a source-dir-root")
	}
	return m
}

func (cfg *config) addToBundle(name word, r *resource) {
	b := cfg.bundleNamed(name)
	if len(b.children) > 0 {
		cfg.failf(name, "the bundle %s already holds %s", b.id, b.children[0].id)
	}
	cfg.adopt(b, r, nil)
}
