package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// BundleDefinition is what is particular to a bundle.
type BundleDefinition struct {
	Runtime model.Runtime
	Image   string
	// Addresses has an item for each replica, empty if it has no address.
	Addresses []string
}

// noAddress is what Pacemaker prints for an address it could not work out.
const noAddress = "(null)"

// bundleReader expands a bundle into the resources of its replicas.
type bundleReader struct {
	*Tree
	*model.Bundle
	resource *sched.Resource
	BundleDefinition
	port, hosts string
}

func (t *Tree) readBundle(b *model.Bundle) (*sched.Resource, error) {
	replicas, perHost := max(cmp.Or(b.Container.Replicas, b.Container.PromotedMax), 1), max(b.Container.ReplicasPerHost, 1)
	addressed := b.Network.IPRangeStart != ""
	switch {
	case replicas > MaxInstances:
		return nil, tooLarge(fmt.Sprintf("bundle %s has %d replicas", b.ID, replicas), MaxInstances)
	case b.Container.Runtime != model.Docker && b.Container.Runtime != model.Podman:
		t.Warn(model.Ignored, b.ID, "a bundle without docker or podman is ignored")
		return nil, nil
	case b.Primitive != nil && !addressed && b.Network.ControlPort == "":
		t.Warn(model.Ignored, b.ID, "a bundle with a primitive needs ip-range-start or control-port, so it is ignored")
		return nil, nil
	}

	r, d := t.begin(sched.Bundle, headerOf(b), model.Agent{}, nil, -1)
	if perHost == 1 {
		r.Flags &^= sched.Unique
	} else if b.Primitive != nil && !addressed {
		t.Warn(model.Conflict, b.ID, "replicas that share a control port cannot share a host; using replicas-per-host=1")
		perHost = 1
	}
	r.Limits = sched.Limits{Max: int32(replicas), NodeMax: int32(min(perHost, MaxInstances))}
	r.Replicas = make([]sched.Replica, replicas)
	reader := &bundleReader{Tree: t, Bundle: b, resource: r, port: cmp.Or(b.Network.ControlPort, "3121")}
	reader.BundleDefinition = BundleDefinition{b.Container.Runtime, b.Container.Image, make([]string, replicas)}
	d.Bundle = &reader.BundleDefinition

	var clone *sched.Resource
	if b.Primitive != nil {
		var err error
		clone, err = reader.readInnerClone()
		if clone == nil {
			return nil, err
		}
		// A clone that had to become anonymous may have lost instances.
		replicas = min(replicas, len(clone.Children))
		r.Replicas, reader.Addresses = r.Replicas[:replicas], reader.Addresses[:replicas]
	}
	if addressed {
		reader.numberAddresses()
	}
	for k := range replicas {
		reader.readReplica(k, clone)
	}
	if clone != nil {
		r.Children = append(r.Children, clone)
	}
	t.allow(r)
	return r, nil
}

func (b *bundleReader) replicaName(k int) string { return b.ID + "-" + strconv.Itoa(k) }

func (b *bundleReader) numberAddresses() {
	var hosts strings.Builder
	for k := range b.Addresses {
		if k == 0 || b.Addresses[k-1] == "" {
			b.Addresses[k] = b.Network.IPRangeStart
		} else {
			b.Addresses[k] = nextAddress(b.Addresses[k-1])
		}
		if address := cmp.Or(b.Addresses[k], noAddress); b.Network.AddHost.Or(true) {
			hosts.WriteString(" --add-host=" + b.replicaName(k) + ":" + address)
		} else {
			hosts.WriteString(" --hosts-entry=" + address + "=" + b.replicaName(k))
		}
	}
	b.hosts = hosts.String()
}

// nextAddress counts up an IPv4 address, or returns "".
func nextAddress(address string) string {
	var a, b, c, d uint32
	if _, err := fmt.Sscanf(address, "%d.%d.%d.%d", &a, &b, &c, &d); err != nil || c > 253 {
		return ""
	}
	if d > 253 {
		c, d = c+1, 0
	}
	return fmt.Sprintf("%d.%d.%d.%d", a, b, c, d+1)
}

func (b *bundleReader) readInnerClone() (*sched.Resource, error) {
	limits, id := b.resource.Limits, b.ID+"-clone"
	meta := []model.Attr{
		model.Pair("ordered", "true"), model.CloneMax(int(limits.Max)), model.Amount("clone-node-max", int(limits.NodeMax)),
		model.Pair("globally-unique", strconv.FormatBool(limits.NodeMax > 1)),
	}
	if promoted := b.Container.PromotedMax; promoted > 0 {
		id, meta = b.ID+"-master", append(meta, model.Promotable(true), model.Amount("promoted-max", promoted))
	}
	clone, err := b.readClone(&model.Clone{ID: id, Meta: model.Set(meta...), Of: b.Primitive}, b.resource)
	if clone == nil {
		return nil, err
	}
	for _, instance := range clone.Children {
		instance.Flags |= sched.ExclusiveDiscovery
		clone.Flags |= instance.Flags & sched.Notify
	}
	last := clone.Children[len(clone.Children)-1]
	if target, ok := b.Def(last).Meta.Lookup("container-attribute-target"); ok {
		for _, r := range [...]*sched.Resource{b.resource, clone} {
			b.Def(r).Meta.Set("container-attribute-target", target)
			r.Flags = r.Flags&^sched.HostAttributes | last.Flags&sched.HostAttributes
		}
	}
	return clone, nil
}

func (b *bundleReader) addPart(k int, p *model.Primitive) *sched.Resource {
	part := b.readPrimitive(p, b.resource, -1)
	part.Number = int32(k)
	b.resource.Children = append(b.resource.Children, part)
	return part
}

func monitored(id, agent string, params []model.Attr) *model.Primitive {
	return &model.Primitive{
		ID: xmlid.Sanitize(id), Agent: model.OCF("heartbeat", agent), Params: model.Set(params...),
		Operations: []model.Operation{{Name: model.Monitor, Interval: "60s"}},
	}
}

func (b *bundleReader) readReplica(k int, clone *sched.Resource) {
	replica, address := &b.resource.Replicas[k], b.Addresses[k]
	runtime := string(b.Container.Runtime)
	replica.Container = b.addPart(k, monitored(b.ID+"-"+runtime+"-"+strconv.Itoa(k), runtime, b.containerParams(k)))
	if b.Network.IPRangeStart != "" {
		params := slices.DeleteFunc([]model.Attr{
			model.Pair("ip", address), model.Pair("nic", b.Network.HostInterface),
			model.Pair("cidr_netmask", cmp.Or(b.Network.HostNetmask, "32")),
		}, func(a model.Attr) bool { return a.Value == "" })
		replica.IP = b.addPart(k, monitored(b.ID+"-ip-"+cmp.Or(address, noAddress), "IPaddr2", params))
	}
	if clone == nil {
		return
	}

	instance := clone.Children[k]
	name := b.replicaName(k)
	if b.Find(name) != nil {
		name = "pcmk-internal-" + instance.Name + "-remote-" + strconv.Itoa(k)
	}
	n := b.bundleNode(name)
	instance.Allowed.Clear()
	instance.Allowed.Set(n, 500, sched.Cause{})
	instance.Allowed.SetDiscovery(n, sched.Exclusive)
	clone.Allowed.Set(n, -model.Infinity, sched.Cause{})
	clone.Allowed.SetDiscovery(n, sched.Exclusive)

	params := []model.Attr{model.Pair("addr", cmp.Or(address, "#uname")), model.Pair("port", b.port)}
	connection := b.addPart(k, launchedConnection(name, replica.Container.Name, params))
	for _, other := range b.Nodes {
		if other.Is(sched.Remote) {
			connection.Allowed.Ban(other, sched.Cause{})
		}
	}
	n.Connection = connection // even if a cluster node happens to have the name
	replica.Node, replica.Connection, replica.Instance = n, connection, instance
	replica.Container.Inner = instance
	replica.Container.Utilization, instance.Utilization = instance.Utilization, nil
}

// bundleNode returns the node inside a container, closed to other resources.
func (b *bundleReader) bundleNode(name string) *sched.Node {
	if declared := b.NodeNamed(name); declared != nil {
		for _, r := range b.All[:b.resource.ID] {
			if r.Allowed.Has(declared) {
				r.Allowed.Ban(declared, sched.Cause{})
				r.Allowed.SetDiscovery(declared, sched.Never)
			}
		}
	}
	n := b.RemoteNode(name)
	n.Score, n.Discovery, b.everywhere = -model.Infinity, sched.Never, nil
	n.Attributes.Set("#kind", "container")
	return n
}
