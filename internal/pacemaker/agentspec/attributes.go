package agentspec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/sched"
)

// Instance is a primitive on one node.
type Instance struct {
	// ID is the primitive's, as it is configured.
	ID, Node string
	Params   sched.Settings
}

// param returns a parameter, or the agent's default for it.
func (i Instance) param(name, fallback string) string { return cmp.Or(i.Params.Get(name), fallback) }

// Publication is a node attribute by which an agent tells how it fares.
type Publication struct {
	Attribute string
	// Running is the value while all is well, and so the highest. Isolated is that
	// on a node which has lost its networks.
	Running, Isolated string
	// Stopped is the value once the resource has stopped. If it is empty, the
	// attribute is deleted, unless it is Kept as it was.
	Stopped string
	Kept    bool
	// Permanent marks an attribute that outlasts a reboot.
	Permanent bool
	// Connectivity marks a value that tells how well the node is connected.
	Connectivity bool
}

// Publishes returns the value that an instance of the agent publishes, if any.
func (s *Spec) Publishes(i Instance) (Publication, bool) {
	if s.publish == nil {
		return Publication{}, false
	}
	return s.publish(i)
}

// Writes lists every node attribute that an instance may set, but for its
// promotion score. A name that ends in "*" stands for all that start as it does.
func (s *Spec) Writes(i Instance) (names []string) {
	if p, ok := s.Publishes(i); ok {
		names = append(names, p.Attribute)
	}
	if s.writes != nil {
		names = append(names, s.writes(i)...)
	}
	return names
}

func publishPing(i Instance) (Publication, bool) {
	multiplier, _ := value.Int(i.param("multiplier", "1"))
	hosts := len(strings.Fields(i.Params.Get("host_list")))
	return connectivity(i.param("name", "pingd"), strconv.FormatInt(int64(hosts)*multiplier, 10))
}

func publishEthmonitor(i Instance) (Publication, bool) {
	return connectivity(i.param("name", "ethmonitor-"+i.Params.Get("interface")), i.param("multiplier", "1"))
}

// publishIfspeed takes the link for one of 1 Gbit/s.
func publishIfspeed(i Instance) (Publication, bool) {
	return connectivity(i.param("name", "ifspeed"), i.param("weight_base", "1000"))
}

func connectivity(attribute, running string) (Publication, bool) {
	return Publication{Attribute: attribute, Running: running, Isolated: "0", Connectivity: true}, true
}

// steady is for a value that does not depend on the network.
func steady(attribute, running, stopped string) Publication {
	return Publication{Attribute: attribute, Running: running, Isolated: running, Stopped: stopped}
}

func publishAttribute(i Instance) (Publication, bool) {
	return steady(i.param("name", "opa-"+i.ID), i.param("active_value", "1"), i.param("inactive_value", "0")), true
}

// RunsERSPrefix and an SAP system's ID make up the attribute that is 1 on
// the node of that system's ERS.
const RunsERSPrefix = "runs_ers_"

func publishERS(i Instance) (Publication, bool) {
	return steady(RunsERSPrefix+InstanceSID(i.Params), "1", "0"), IsERS(i.Params)
}

func publishRabbitMQ(i Instance) (Publication, bool) {
	return steady("rmq-node-attr-"+i.ID, "rabbit@"+i.Node, ""), true
}

// always is for a value that depends on no parameter.
func always(p Publication) func(Instance) (Publication, bool) {
	p.Isolated = p.Running
	return func(Instance) (Publication, bool) { return p, true }
}

// HANAAttribute returns the name of one of a HANA system's attributes, such as
// "clone_state". The agents write the system's ID in lower case.
func HANAAttribute(sid, name string) string { return "hana_" + strings.ToLower(sid) + "_" + name }

// writesHANA covers whole families, since the agents' releases differ in what
// they keep there.
func writesHANA(i Instance) []string {
	sid := i.Params.Get("SID")
	return []string{
		HANAAttribute(sid, "clone_state"), HANAAttribute(sid, "roles"), HANAAttribute(sid, "site"),
		HANAAttribute(sid, "*"), "lpa_" + strings.ToLower(sid) + "_lpt",
	}
}

func writesPgSQL(i Instance) []string {
	return []string{i.ID + "-status", i.ID + "-data-status", i.ID + "-receiver-status", i.ID + "-master-baseline", i.ID + "-xlog-loc"}
}

func writesMySQL(i Instance) []string { return []string{i.param("reader_attribute", "readable")} }

func writesSysInfo(i Instance) []string {
	names := []string{"arch", "os", "free_swap", "root_free", "cpu_*", "ram_*"}
	for disk := range strings.FieldsSeq(i.Params.Get("disks")) {
		names = append(names, strings.ReplaceAll(strings.TrimLeft(disk, "/"), "/", "_")+"_free")
	}
	return names
}

func writesOnly(names ...string) func(Instance) []string {
	return func(Instance) []string { return slices.Clone(names) }
}
