package agentspec

import "github.com/pacesim/pacesim/model"

// needs returns required parameters that have one name each.
func needs(names ...string) []Parameter {
	parameters := make([]Parameter, len(names))
	for i, name := range names {
		parameters[i] = Parameter{name}
	}
	return parameters
}

func every(interval, timeout int) Monitor      { return Monitor{"", interval, timeout} }
func promoted(interval, timeout int) Monitor   { return Monitor{model.Promoted, interval, timeout} }
func unpromoted(interval, timeout int) Monitor { return Monitor{model.Unpromoted, interval, timeout} }

// resourceAgents holds the OCF agents, with the times that their releases of 2026
// advise.
var resourceAgents = []Spec{
	// Addresses, storage and plain services.
	{
		Type: IPaddr2, Required: needs("ip"), Cloning: ClonedIfUnique, Address: true,
		Timeouts: Timeouts{Start: 20, Stop: 20}, Monitors: []Monitor{every(10, 20)},
	},
	{
		Type: Filesystem, Required: needs("device", "directory", "fstype"), Cloning: ClonedIfShared,
		Timeouts: Timeouts{Start: 60, Stop: 60}, Monitors: []Monitor{every(20, 40)},
	},
	{
		Type: LVMActivate, Required: needs("vgname", "vg_access_mode"), Cloning: ClonedIfShared,
		Timeouts: Timeouts{Start: 90, Stop: 90}, Monitors: []Monitor{every(30, 90)},
	},
	{
		Type: Controld, Cloning: OnEachNode, Interleave: true,
		Timeouts: Timeouts{Start: 90, Stop: 100}, Monitors: []Monitor{every(10, 20)},
	},
	{
		Type: LVMLockd, Cloning: OnEachNode, Interleave: true,
		Timeouts: Timeouts{Start: 90, Stop: 90}, Monitors: []Monitor{every(30, 90)},
	},
	{
		Type: NFSServer, Cloning: ClonedIfShared,
		Timeouts: Timeouts{Start: 40, Stop: 20}, Monitors: []Monitor{every(10, 20)},
	},
	{
		Type: "exportfs", Required: needs("clientspec", "directory"),
		Timeouts: Timeouts{Start: 40, Stop: 120}, Monitors: []Monitor{every(10, 20)},
	},
	{
		Type:     "apache",
		Timeouts: Timeouts{Start: 40, Stop: 60}, Monitors: []Monitor{every(10, 20)},
	},
	{
		Type:     "nginx",
		Timeouts: Timeouts{Start: 40, Stop: 60}, Monitors: []Monitor{every(10, 30)},
		reload: allBut("configfile"),
	},
	{
		Type: VirtualDomain, Required: needs("config"), Cloning: NeverCloned,
		Timeouts: Timeouts{Start: 90, Stop: 90, MigrateTo: 120, MigrateFrom: 60}, Monitors: []Monitor{every(10, 30)},
	},
	{
		Type:     "Dummy",
		Timeouts: Timeouts{Start: 20, Stop: 20, MigrateTo: 20, MigrateFrom: 20}, Monitors: []Monitor{every(10, 20)},
		reload: only("fake", "op_sleep"),
	},

	// Addresses in the clouds.
	{
		Type: "azure-lb", Cloning: NeverCloned, Address: true,
		Timeouts: Timeouts{Start: 20, Stop: 20}, Monitors: []Monitor{every(10, 20)},
	},
	{
		Type: "aws-vpc-move-ip", Required: []Parameter{{"ip", "address"}, {"routing_table"}}, Cloning: NeverCloned, Address: true,
		Timeouts: Timeouts{Start: 180, Stop: 180}, Monitors: []Monitor{every(60, 30)},
	},
	{
		Type: "awsvip", Required: needs("secondary_private_ip"), Cloning: NeverCloned, Address: true,
		Timeouts: Timeouts{Start: 30, Stop: 30}, Monitors: []Monitor{every(20, 30)},
	},
	{
		Type: "awseip", Required: needs("elastic_ip", "allocation_id"), Cloning: NeverCloned, Address: true,
		Timeouts: Timeouts{Start: 30, Stop: 30}, Monitors: []Monitor{every(20, 30)},
	},
	{
		Type: "gcp-vpc-move-vip", Required: needs("alias_ip"), Cloning: NeverCloned, Address: true,
		Timeouts: Timeouts{Start: 300, Stop: 15}, Monitors: []Monitor{every(60, 15)},
	},
	{
		Type: "gcp-ilb", Cloning: NeverCloned, Address: true,
		Timeouts: Timeouts{Start: 10, Stop: 30}, Monitors: []Monitor{every(30, 30)},
	},

	// Replicated data.
	{
		Type: DRBD, Provider: "linbit", Required: needs("drbd_resource"), Cloning: AlwaysPromotable, Notify: true, MostPromoted: 2, ScoresByMonitor: true,
		Timeouts: Timeouts{Start: 240, Stop: 100, Promote: 90, Demote: 90, Notify: 90},
		Monitors: []Monitor{promoted(10, 20), unpromoted(20, 20)},
		reload:   allBut("drbd_resource"),
	},
	{
		Type: PgSQL, RequiredToReplicate: needs("node_list", "master_ip"), Cloning: PromotableToReplicate, Notify: true, ScoresByMonitor: true,
		Timeouts: Timeouts{Start: 120, Stop: 120, Promote: 120, Demote: 120, Notify: 90},
		Monitors: []Monitor{every(30, 30), promoted(29, 30)},
		writes:   writesPgSQL,
	},
	{
		Type: PAF, Cloning: AlwaysPromotable, Notify: true, MostPromoted: 1, ScoresByMonitor: true,
		Timeouts: Timeouts{Start: 60, Stop: 60, Promote: 30, Demote: 120, Notify: 60},
		Monitors: []Monitor{promoted(15, 10), unpromoted(16, 10)},
		reload:   allBut("pgdata", "datadir", "recovery_template"),
	},
	{
		Type: MySQL, Cloning: PromotableToReplicate, Notify: true,
		Timeouts: Timeouts{Start: 120, Stop: 120, Promote: 120, Demote: 120, Notify: 90},
		Monitors: []Monitor{every(20, 30), promoted(10, 30)},
		writes:   writesMySQL,
	},
	{
		Type: Galera, Required: needs("wsrep_cluster_address"), Cloning: AlwaysPromotable,
		Timeouts: Timeouts{Start: 120, Stop: 120, Promote: 300, Demote: 120},
		Monitors: []Monitor{every(20, 30), promoted(10, 30)},
	},
	{
		Type: Redis, Cloning: PromotableToReplicate, Notify: true,
		Timeouts: Timeouts{Start: 120, Stop: 120, Promote: 120, Demote: 120, Notify: 90},
		Monitors: []Monitor{every(45, 60), promoted(20, 60)},
	},
	{
		Type: AvailabilityGroup, Provider: "mssql", Required: needs("ag_name"), Cloning: AlwaysPromotable, Notify: true,
		Timeouts: Timeouts{Start: 60, Stop: 10, Promote: 60, Demote: 10, Notify: 60},
		Monitors: []Monitor{every(10, 60), promoted(11, 60), unpromoted(12, 60)},
	},
	{
		Type: "rabbitmq-cluster", Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 100, Stop: 90}, Monitors: []Monitor{every(10, 40)},
		publish: publishRabbitMQ,
	},
	{
		Type: Stateful, Cloning: AlwaysPromotable,
		Timeouts: Timeouts{Start: 20, Stop: 20, Promote: 10, Demote: 10, Notify: 5},
		Monitors: []Monitor{promoted(10, 20), unpromoted(11, 20)},
		reload:   only("envfile", "notify_delay"),
	},

	// SAP.
	{
		Type: SAPInstance, Required: needs("InstanceName"), Cloning: ClonedIfPromotable,
		Timeouts: Timeouts{Start: 180, Stop: 240, Promote: 320, Demote: 320},
		Monitors: []Monitor{every(120, 60), promoted(119, 60), unpromoted(121, 60)},
		reload:   allBut("InstanceName", "START_PROFILE", "ERS_InstanceName", "ERS_START_PROFILE"), publish: publishERS,
	},
	{
		Type: SAPHana, Required: needs("SID", "InstanceNumber"), Cloning: AlwaysPromotable, Interleave: true, ScoresByMonitor: true,
		Timeouts: Timeouts{Start: 3600, Stop: 3600, Promote: 3600, Demote: 320},
		Monitors: []Monitor{every(120, 700), promoted(119, 700), unpromoted(121, 700)},
		reload:   allBut("INSTANCE_PROFILE"), writes: writesHANA,
	},
	{
		Type: SAPHanaController, Required: needs("SID", "InstanceNumber"), Cloning: AlwaysPromotable, Interleave: true, ScoresByMonitor: true,
		Timeouts: Timeouts{Start: 3600, Stop: 600, Promote: 900, Demote: 320},
		Monitors: []Monitor{every(120, 700), promoted(119, 700), unpromoted(121, 700)},
		reload:   allBut("INSTANCE_PROFILE"), writes: writesHANA,
	},
	{
		Type: SAPHanaTopology, Required: needs("SID", "InstanceNumber"), Cloning: OnEachNode, Interleave: true,
		Timeouts: Timeouts{Start: 600, Stop: 300}, Monitors: []Monitor{every(600, 60)},
		reload: allBut(), writes: writesHANA,
	},
	{
		// A monitor that failed would restart the instance that it serves.
		Type: "SAPStartSrv", Unmonitored: true,
	},

	// Agents that only watch, and publish what they see.
	{
		Type: Ping, Required: needs("host_list"), Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 60, Stop: 20}, Monitors: []Monitor{every(10, 60)},
		reload: only("dampen", "attempts", "timeout", "debug"), publish: publishPing,
	},
	{Type: "pingd", Cloning: OnEachNode, publish: publishPing},
	{
		Type: Ethmonitor, Required: needs("interface"), Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 60, Stop: 20}, Monitors: []Monitor{every(10, 60)},
		publish: publishEthmonitor,
	},
	{
		Type: Ifspeed, Required: []Parameter{{"iface", "ip"}}, Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 30, Stop: 30}, Monitors: []Monitor{every(10, 30)},
		reload: only("dampen"), publish: publishIfspeed,
	},
	{
		Type:     Attribute,
		Timeouts: Timeouts{Start: 20, Stop: 20}, Monitors: []Monitor{every(10, 20)},
		publish: publishAttribute,
	},
	{
		Type: "HealthCPU", Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 10, Stop: 10}, Monitors: []Monitor{every(10, 10)},
		reload:  only("yellow_limit", "red_limit", "dampening"),
		publish: always(Publication{Attribute: "#health-cpu", Running: "green", Kept: true}),
	},
	{
		Type: "HealthIOWait", Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 10, Stop: 10}, Monitors: []Monitor{every(10, 10)},
		reload:  only("dampening"),
		publish: always(Publication{Attribute: "#health-iowait", Running: "green", Kept: true}),
	},
	{
		Type: "HealthSMART", Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 10, Stop: 10}, Monitors: []Monitor{every(10, 10)},
		reload: allBut("state"), publish: always(Publication{Attribute: "#health-smart", Running: "green"}),
	},
	{
		Type: SysInfo, Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 20, Stop: 20}, Monitors: []Monitor{every(60, 20)},
		reload:  only("disks", "disk_unit", "min_disk_free"),
		publish: always(Publication{Attribute: "#health_disk", Running: "green", Kept: true}), writes: writesSysInfo,
	},
	{
		Type: "azure-events-az", Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 10, Stop: 10}, Monitors: []Monitor{every(10, 240)},
		publish: always(Publication{Attribute: "#health-azure", Running: "0", Kept: true, Permanent: true}), writes: writesOnly("azure-events-az_*"),
	},
	{
		Type: "NodeUtilization", Cloning: OnEachNode,
		Timeouts: Timeouts{Start: 90, Stop: 100}, Monitors: []Monitor{every(60, 20)},
	},
}

// The parameters of fence agents that have changed their names.
var (
	address = Parameter{"ip", "ipaddr"}
	user    = Parameter{"username", "login"}
)

// fenceAgents holds those that require something, or have a narrow reach. The fencer
// itself supplies action and plug.
var fenceAgents = []Spec{
	{Type: "fence_vmware_rest", Required: []Parameter{address, user}},
	{Type: "fence_vmware_soap", Required: []Parameter{address, user}},
	{Type: "fence_virsh", Required: []Parameter{address, user}},
	{Type: "fence_apc_snmp", Required: []Parameter{address}},
	{Type: "fence_redfish", Required: []Parameter{user}, Reach: OneMachine},
	{Type: "fence_scsi", Unfences: true},
	{Type: "fence_mpath", Unfences: true},
	{Type: "fence_ipmilan", Reach: OneMachine},
	{Type: "fence_idrac", Reach: OneMachine},
	{Type: "fence_ilo", Reach: OneMachine},
	{Type: "fence_ilo2", Reach: OneMachine},
	{Type: "fence_ilo3", Reach: OneMachine},
	{Type: "fence_ilo4", Reach: OneMachine},
	{Type: "fence_ilo5", Reach: OneMachine},
	{Type: "fence_imm", Reach: OneMachine},
	{Type: "suicide", Reach: OwnMachine},
	{Type: "ssh", Reach: WillingMachine},
	{Type: "external/ssh", Reach: WillingMachine},
	{Type: "null", Reach: WillingMachine},
}
