package model

// Bundle runs replicas of a container and, optionally, a primitive inside each.
type Bundle struct {
	ID          string     `json:"id"`
	Description string     `json:"description,omitempty"`
	Params      Sets       `json:"params,omitempty"`
	Meta        Sets       `json:"meta,omitempty"`
	Container   Container  `json:"container"`
	Network     Network    `json:"network,omitzero"`
	Mounts      []Mount    `json:"mounts,omitempty"`
	Primitive   *Primitive `json:"primitive,omitempty"`
}

// ResourceID implements [Resource].
func (b *Bundle) ResourceID() string { return b.ID }

func (*Bundle) isResource() {}

// Runtime is the program that runs a bundle's containers.
type Runtime string

// The container runtimes.
const (
	Docker Runtime = "docker"
	Podman Runtime = "podman"
)

// Container says how a bundle's containers are run.
type Container struct {
	Runtime Runtime `json:"runtime"`
	Image   string  `json:"image"`
	// Replicas defaults to PromotedMax, or to one.
	Replicas        int    `json:"replicas,omitempty"`
	ReplicasPerHost int    `json:"replicas_per_host,omitempty"`
	PromotedMax     int    `json:"promoted_max,omitempty"`
	RunCommand      string `json:"run_command,omitempty"`
	Network         string `json:"network,omitempty"`
	// Options are extra arguments for the runtime. Empty text and nil give
	// different command lines, and so different digests.
	Options *string `json:"options,omitempty"`
}

// Network says how a bundle's containers are reached.
type Network struct {
	IPRangeStart  string `json:"ip_range_start,omitempty"`
	ControlPort   string `json:"control_port,omitempty"`
	HostInterface string `json:"host_interface,omitempty"`
	HostNetmask   string `json:"host_netmask,omitempty"`
	AddHost       Bool   `json:"add_host,omitempty"`
	Ports         []Port `json:"ports,omitempty"`
}

// Port forwards a port, or a range of ports, into a container.
type Port struct {
	ID           string `json:"id,omitempty"`
	Port         string `json:"port,omitempty"`
	InternalPort string `json:"internal_port,omitempty"`
	Range        string `json:"range,omitempty"`
}

// Mount makes a directory of the host visible in a container.
type Mount struct {
	ID        string `json:"id,omitempty"`
	SourceDir string `json:"source_dir,omitempty"`
	// SourceDirRoot, in place of SourceDir, gives each replica a subdirectory.
	SourceDirRoot string `json:"source_dir_root,omitempty"`
	TargetDir     string `json:"target_dir"`
	// Options are mount options. As for [Container.Options], empty is not nil.
	Options *string `json:"options,omitempty"`
}
