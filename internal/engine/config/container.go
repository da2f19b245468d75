package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// containerParams returns the parameters of a replica's container. Every byte
// matters, as they enter its digests.
func (b *bundleReader) containerParams(k int) []model.Attr {
	c, name := b.Container, b.replicaName(k)
	var options, mountPoints []string
	if c.Runtime == model.Docker {
		options = append(options, "--restart=no")
	}
	if b.Network.IPRangeStart != "" {
		options = append(options, "-h "+name)
	}
	options = append(options, "-e PCMK_stderr=1")
	if c.Network != "" {
		options = append(options, "--net="+c.Network)
	}
	options = append(options, "-e PCMK_remote_port="+b.port)
	for _, mount := range b.mounts() {
		source := mount.SourceDir
		if source == "" {
			source = mount.SourceDirRoot + "/" + name
			mountPoints = append(mountPoints, source)
		}
		volume := "-v " + source + ":" + mount.TargetDir
		if mount.Options != nil {
			volume += ":" + *mount.Options
		}
		options = append(options, volume)
	}
	for _, mapping := range b.portMappings() {
		if address := b.Addresses[k]; address != "" {
			options = append(options, "-p "+address+":"+mapping)
		} else if c.Network != "host" {
			options = append(options, "-p "+mapping)
		}
	}
	if c.Options != nil {
		options = append(options, *c.Options)
	}

	params := []model.Attr{
		model.Pair("image", c.Image), model.Pair("allow_pull", "true"), model.Pair("force_kill", "false"), model.Pair("reuse", "false"),
		model.Pair("run_opts", " "+strings.Join(append(options, b.hosts), " ")),
		model.Pair("mount_points", strings.Join(mountPoints, ",")),
	}
	if c.RunCommand != "" || b.Primitive != nil {
		params = append(params, model.Pair("run_cmd", cmp.Or(c.RunCommand, "/usr/sbin/pacemaker-remoted")))
	}
	return append(params, model.Pair("monitor_cmd", "/bin/true"))
}

// mounts returns the complete mounts, with those that Pacemaker Remote needs.
func (b *bundleReader) mounts() []model.Mount {
	mounts := slices.DeleteFunc(slices.Clone(b.Mounts), func(m model.Mount) bool {
		return m.TargetDir == "" || m.SourceDir == "" && m.SourceDirRoot == ""
	})
	if b.Primitive == nil {
		return mounts
	}
	const key = "/etc/pacemaker/authkey"
	mounts = append(mounts, model.Mount{SourceDir: key, TargetDir: key})
	if !slices.ContainsFunc(mounts, func(m model.Mount) bool { return m.TargetDir == "/var/log" }) {
		mounts = append(mounts, model.Mount{SourceDirRoot: "/var/log/pacemaker/bundles", TargetDir: "/var/log"})
	}
	return mounts
}

// portMappings returns each mapping as "outside:inside".
func (b *bundleReader) portMappings() (mappings []string) {
	for _, p := range b.Network.Ports {
		if p.Port != "" {
			mappings = append(mappings, p.Port+":"+cmp.Or(p.InternalPort, p.Port))
		} else if p.Range != "" {
			mappings = append(mappings, p.Range+":"+p.Range)
		}
	}
	if b.Primitive != nil {
		mappings = append(mappings, b.port+":"+b.port)
	}
	return mappings
}
