package lint

import (
	"strings"

	"github.com/pacesim/pacesim/model"
)

// Pieces of the common stacks. One that ends in a statement can be given more of it.
const (
	bothRoles = " op monitor interval=10s timeout=700 role=Promoted op monitor interval=11s timeout=700 role=Unpromoted"
	address   = "primitive vip IPaddr2 params ip=192.0.2.1 op monitor interval=10s; "
	uplink    = `primitive p ocf:pacemaker:ping params host_list="g1 g2" multiplier=100 op monitor interval=10s; clone p-clone p; ` + abc

	mirror = "primitive disk ocf:linbit:drbd params drbd_resource=r0" + bothRoles + "; clone disk-clone disk meta promotable=true"
	mount  = mirror + " notify=true; primitive fs Filesystem params device=/dev/drbd0 directory=/srv fstype=xfs; "
	locks  = "primitive dlm ocf:pacemaker:controld; primitive gfs Filesystem params device=/dev/sdb directory=/srv fstype=gfs2; "
	volume = "primitive vg LVM-activate params vgname=my-vg vg_access_mode=system_id; primitive fs Filesystem params directory=/srv fstype=xfs device="
	paf    = "primitive pg pgsqlms" + bothRoles + "; clone pg-clone pg meta promotable=true notify=true"
	galera = `primitive sql galera params wsrep_cluster_address="gcomm://n1,n2,n3?a=1,2"; clone sql-clone sql meta promotable=true`

	topology = "primitive topo ocf:suse:SAPHanaTopology params SID=HA1 InstanceNumber=00; clone topo-clone topo meta interleave=true; "
	hanaOnly = twoNodes + address + "primitive hana ocf:suse:SAPHana params SID=HA1 InstanceNumber=00 PREFER_SITE_TAKEOVER=true" + bothRoles +
		"; clone hana-clone hana meta promotable=true; "
	hana     = hanaOnly + topology
	angi     = twoNodes + address + "primitive hana ocf:suse:SAPHanaController params SID=HA1 InstanceNumber=00; clone hana-clone hana meta promotable=true; "
	thrifty  = hana + "colocation with-primary 3000: vip hana-clone:Promoted; primitive qa Dummy; location l qa -inf: n1; colocation k -inf: qa vip; "
	ascs     = "primitive ascs SAPInstance params InstanceName=HA1_ASCS00_a"
	ers      = "; primitive ers SAPInstance params InstanceName=HA1_ERS10_e"
	enqueue  = ascs + " meta migration-threshold=1" + ers + " IS_ERS=true; "
	followed = "location l ascs rule 2000: runs_ers_HA1 eq 1; "
)

func setAttribute(name, value string, nodes ...string) (events []model.Event) {
	for _, node := range nodes {
		events = append(events, model.SetNodeAttribute{Node: node, Name: name, Value: value})
	}
	return events
}

// agentCases are those that rest on what agents declare and do.
var agentCases = map[Rule][]ruleCase{
	"unknown-attribute": {
		fires("HANA's SID in upper case", hana+"location l vip rule 100: hana_HA1_roles eq x", Warning, "l", "write hana_ha1_roles"),
		fires("a slip in HANA's", hana+"location l vip rule 100: hana_ha1_clone_sate eq x", Warning, "l", "agents write hana_ha1_clone_state"),
		fires("another system's", hana+"location l vip rule 100: hana_qa1_roles eq x", Warning, "l", "no resource sets"),
		fires("sync_state under angi", angi+"location l vip rule 100: hana_ha1_sync_state eq SOK", Warning, "l", "does not write it"),
		fires("ERS in lower case", enqueue+"location l ascs rule 2000: runs_ers_ha1 eq 1", Warning, "l", "write runs_ers_HA1"),
		fires("without IS_ERS", ascs+ers+"; "+followed, Warning, "l", "set IS_ERS=true"),
		quiet("HANA's own", hana+"location l vip rule 100: hana_ha1_sync_state eq SOK and hana_ha1_site eq A and defined lpa_ha1_lpt and defined hana_ha1_vhost"),
		quiet("ERS's own", enqueue+followed),
	},
	"unreliable-fence-device": {
		fires("ssh", "primitive f stonith:external/ssh", Warning, "f", "only for tests"),
		fires("one board for all", "primitive f stonith:fence_ipmilan params ip=192.0.2.1", Warning, "f", "address of one machine"),
		fires("one board for two", `primitive f stonith:fence_ilo4 params ipaddr=192.0.2.1 pcmk_host_list="n1 n2"`, Warning, "f", "address of one machine"),
		fires("no power is cut", "primitive f stonith:fence_xvm params pcmk_reboot_action=monitor", Warning, "f", "cuts no power"),
		quiet("a board of its own", "primitive f stonith:fence_ipmilan params ip=192.0.2.1 pcmk_host_list=n1"),
		quiet("kept to one node by levels", "primitive f stonith:fence_ipmilan params ip=192.0.2.1; primitive g stonith:fence_xvm; fencing_topology n1: f n2: g n3: g"),
		quiet("off for a reboot", "primitive f stonith:fence_xvm params pcmk_reboot_action=off"),
	},
	"missing-unfencing": {
		fires("scsi", "primitive f stonith:fence_scsi", Warning, "f", "provides=unfencing"),
		quiet("provided", "primitive f stonith:fence_mpath meta provides=unfencing"),
	},
	"ineffective-fencing-delay": {
		fires("no priority", abc+"property priority-fencing-delay=30", Warning, "priority-fencing-delay", "no resource has a priority"),
		fires("as long as the random one", "primitive f stonith:fence_sbd params pcmk_delay_max=30; primitive a Dummy meta priority=1; property priority-fencing-delay=30",
			Warning, "f", "to 60s"),
		quiet("longer", "primitive f stonith:fence_sbd params pcmk_delay_max=15; "+abc+"rsc_defaults priority=1; property priority-fencing-delay=30"),
	},
	"missing-promote-order": {
		fires("HANA's address", hana+"colocation k inf: vip hana-clone:Promoted", Note, "k", "before there is a primary"),
	},
	"missing-promote-colocation": {
		fires("none", abc+db+"order o db-clone:promote a:start", Warning, "o", "colocate a with the Promoted role"),
		fires("without the role", abc+db+"order o db-clone:promote a:start; colocation k inf: a db-clone", Warning, "o", "give k the role Promoted"),
		fires("a client", abc+address+db+"order o db-clone:promote a:start; colocation k 2000: vip db-clone:Promoted", Note, "o", "over the network"),
		quiet("through another", abc+db+"order o db-clone:promote a:start; colocation k inf: b db-clone:Promoted; colocation j inf: a b"),
		quiet("placed by the score", abc+db+"order o db-clone:promote a:start; location l a rule 2000: master-db eq 10"),
	},
	"never-settles": {
		fires("banned by its own attribute", "primitive flag ocf:pacemaker:attribute; location l flag rule -inf: opa-flag eq 1", Error, "flag", "keeps acting on flag"),
		quiet("read by another", abc+"primitive flag ocf:pacemaker:attribute; location l a rule -inf: opa-flag eq 1"),
	},
	"fail-count": {
		quiet("a start that another rule explains", locks+"property stonith-enabled=false"),
	},
	"no-promotion-score": {
		fires("no site may take over", "node n1 attributes hana_ha1_sync_state=SFAIL; node n2 attributes hana_ha1_sync_state=SFAIL; "+strings.TrimPrefix(hana, twoNodes),
			Warning, "hana-clone", "-INFINITY on n1"),
	},
	"no-allowed-node": {
		fires("a value that the agent never writes", hana+"location l vip rule -inf: hana_ha1_clone_state ne PRIMARY", Warning, "vip",
			"hana_ha1_clone_state=PROMOTED on n"),
		quiet("one that it writes", hana+"location l vip rule -inf: hana_ha1_clone_state ne PROMOTED"),
		fires("a guard at work", twoNodes+uplink+"location l a rule -inf: pingd lt 1", Warning, "a",
			"p reports lost connectivity, with pingd=0 on n1 and n2\nrestore the network", setAttribute("pingd", "0", "n1", "n2")...),
		fires("a guard that is mistyped", uplink+"location l a rule -inf: not_defined pnigd", Warning, "a", "correct that name in l"),
		fires("DRBD's guard", twoNodes+db+"location drbd-fence-by-handler-r0 db-clone rule $role=Promoted -inf: #uname ne n1; location l db-clone -inf: n1",
			Warning, "db-clone", "restore DRBD's replication"),
		quiet("a threshold that has its own rule", twoNodes+uplink+"location l a rule -inf: pingd lt 300", setAttribute("pingd", "200", "n1", "n2")...),
	},
	"tight-anti-colocation": {
		quiet("HANA's cost-optimized design", thrifty),
		quiet("stopped to make room", twoNodes+abc+db+"colocation j 2000: b db-clone:Promoted; colocation k -inf: a b; order o a:stop db-clone:promote"),
	},
	"not-promotable": {
		fires("an order without its second action", db+"primitive dlm ocf:pacemaker:controld; clone dlm-clone dlm; order o db-clone:promote dlm-clone",
			Warning, "dlm-clone", "give o the second action start"),
		fires("an agent that cannot", abc+"primitive web systemd:nginx; clone web-clone web; colocation k inf: a web-clone:Promoted", Warning, "web-clone", "its agent cannot promote"),
	},

	"missing-parameter": {
		fires("two", "primitive fs Filesystem params device=/dev/sdb", Error, "fs", "directory and fstype"),
		fires("mistyped", "primitive p ocf:pacemaker:ping params hostlist=g1", Error, "p", "rename the parameter hostlist"),
		fires("among the meta-attributes", "primitive vip IPaddr2 meta ip=192.0.2.1", Error, "vip", "move ip"),
		fires("to replicate", "primitive pg pgsql params rep_mode=sync node_list=n1", Error, "pg", "master_ip"),
		fires("of a fence device", "primitive f stonith:fence_virsh params ip=host", Error, "f", "username"),
		quiet("older names", "primitive f stonith:fence_virsh params ipaddr=host login=root"),
		quiet("by a rule", "primitive vip IPaddr2 params rule #uname eq n1 ip=192.0.2.1"),
		quiet("from a template", "rsc_template t IPaddr2 params ip=192.0.2.1; primitive vip @t"),
		quiet("from the group", "primitive vip IPaddr2; group g vip params ip=192.0.2.1"),
		quiet("another provider's", "primitive disk ocf:site:drbd"),
	},
	"same-attribute-values": {
		fires("as the default", "primitive flag ocf:pacemaker:attribute params active_value=0", Error, "flag", "never starts"),
		quiet("defaults", "primitive flag ocf:pacemaker:attribute"),
	},
	"needs-promotable": {
		fires("alone", "primitive pg pgsqlms", Error, "pg", "a clone of its own"),
		fires("in a plain clone", "primitive pg pgsql params rep_mode=async; clone pg-clone pg", Error, "pg", "promotable=true on pg-clone"),
		quiet("not replicating", "primitive pg pgsql"),
		quiet("promotable", paf),
	},
	"missing-notify": {
		fires("drbd", mirror, Error, "disk-clone", "never starts"),
		fires("redis", "primitive r redis; clone r-clone r meta promotable=true", Warning, "r-clone", "do not learn"),
		quiet("excused", "primitive disk ocf:linbit:drbd params ignore_missing_notifications=true; clone disk-clone disk meta promotable=true"),
		quiet("set", paf),
	},
	"clone-limit": {
		fires("two primaries", paf+" promoted-max=2", Error, "pg-clone", "promoted-max=1"),
		fires("three primaries", mirror+" promoted-max=3", Error, "disk-clone", "promoted-max=3"),
		fires("two on a node", mirror+" clone-node-max=2", Error, "disk-clone", "2 instances on one node"),
		fires("too few for galera", galera, Warning, "sql-clone", "set promoted-max=3"),
		quiet("dual primary", mirror+" promoted-max=2"),
		quiet("all of galera", galera+" promoted-max=3"),
	},
	"unsafe-clone": {
		fires("xfs", "primitive fs Filesystem params fstype=xfs options=ro; clone fs-clone fs", Error, "fs", "even read-only"),
		fires("an address", address+"clone vip-clone vip", Warning, "vip", "same address"),
		fires("a machine", "primitive vm VirtualDomain; clone vm-clone vm", Warning, "vm", "collide"),
		fires("exclusive volumes", "primitive vg LVM-activate; clone vg-clone vg", Warning, "vg", "activation_mode=shared"),
		fires("one NFS state", "primitive nfs nfsserver params nfs_shared_infodir=/srv; clone nfs-clone nfs", Warning, "nfs", "nfs_shared_infodir"),
		quiet("forced", "primitive fs Filesystem params fstype=xfs force_clones=true; clone fs-clone fs"),
		quiet("a cluster file system", locks+"clone gfs-clone gfs"),
		quiet("unique addresses", address+"clone vip-clone vip meta globally-unique=true"),
	},
	"not-cloned": {
		fires("ping", abc+"primitive p ocf:pacemaker:ping; location l a rule -inf: pingd lte 0", Warning, "p", "for l to read"),
		fires("health", "primitive cpu ocf:pacemaker:HealthCPU", Warning, "cpu", "clone cpu"),
		quiet("one for each node", "primitive p1 ocf:pacemaker:ping; primitive p2 ocf:pacemaker:ping; "+abc+"location l a rule -inf: pingd lte 0"),
		quiet("cloned", uplink+"location l a rule -inf: pingd lte 0"),
	},
	"unmonitored-role": {
		fires("promoted", "primitive db ocf:pacemaker:Stateful op monitor interval=10s; clone db-clone db meta promotable=true",
			Warning, "db", `"monitor interval=12s timeout=20s role=Promoted"`),
		fires("unpromoted", "primitive pg pgsqlms op monitor interval=15s role=Promoted; clone pg-clone pg meta promotable=true", Warning, "pg", "score goes stale"),
		fires("unpromoted, of any agent", "primitive d ocf:site:db op monitor interval=15s role=Master; clone d-clone d meta promotable=true", Note, "d", "role=Unpromoted"),
		fires("both", db, Warning, "db", "in either role"),
		quiet("both are", paf),
	},
	"unmonitored-resource": {
		fires("none", "primitive web systemd:nginx", Note, "web", `"monitor interval=30s"`),
		fires("disabled", "primitive a Dummy op monitor interval=10s enabled=false", Note, "a", "never recovers"),
		fires("only while stopped", "primitive a Dummy op monitor interval=5s role=Stopped", Note, "a", "never recovers"),
		quiet("monitored", address),
		quiet("meant to have none", "primitive s ocf:suse:SAPStartSrv"),
	},
	"short-timeout": {
		fires("the default", "primitive vm VirtualDomain op stop timeout=90", Note, "vm", "allow 90s for start"),
		quiet("from the defaults", "primitive vm VirtualDomain; op_defaults timeout=45"),
	},

	"unreachable-threshold": {
		fires("above all hosts", uplink+"location l a rule -inf: not_defined pingd or pingd lt 300", Error, "l", "pingd is 200"),
		fires("a faster link", abc+"primitive s ocf:pacemaker:ifspeed params iface=eth0; location l a rule -inf: ifspeed lt 10000", Warning, "l", "1 Gbit/s"),
		quiet("all hosts", uplink+"location l a rule -inf: pingd lt 200"),
		quiet("on one node only", uplink+"location l a rule -inf: pingd lt 300 and #uname eq n1"),
	},
	"ineffective-connectivity": {
		fires("only whether defined", uplink+"location l a rule -inf: not_defined pingd", Warning, "l", "sets it to 0"),
		fires("below the stickiness", uplink+"rsc_defaults resource-stickiness=500; location l a rule pingd: defined pingd", Warning, "l", "at most 200"),
		fires("no monitor", abc+"primitive p ocf:pacemaker:ping params host_list=g; clone p-clone p; location l a rule -inf: pingd lte 0", Warning, "p", "no monitor"),
		fires("not read", uplink, Note, "p", "no location reads pingd"),
		quiet("a ban", uplink+"location l a rule -inf: not_defined pingd or pingd lte 0"),
		quiet("a ban besides", uplink+"rsc_defaults resource-stickiness=500; location l a rule pingd: defined pingd; location m a rule -inf: pingd lte 0"),
		quiet("above the stickiness", uplink+"rsc_defaults resource-stickiness=50; location l a rule pingd: defined pingd"),
		quiet("failing itself", abc+"primitive p ocf:pacemaker:ping params host_list=g failure_score=1 op monitor interval=9; location l a rule -inf: not_defined pingd"),
	},
	"ineffective-health-agent": {
		fires("no strategy", "primitive cpu ocf:pacemaker:HealthCPU", Warning, "cpu", "node-health-strategy is none"),
		fires("banned by itself", "primitive cpu ocf:pacemaker:HealthCPU; property node-health-strategy=migrate-on-red", Note, "cpu", "allow-unhealthy-nodes"),
		quiet("read by a rule", abc+"primitive cpu ocf:pacemaker:HealthCPU; location l a rule -inf: #health-cpu eq red"),
		quiet("a strategy", "primitive cpu ocf:pacemaker:HealthCPU meta allow-unhealthy-nodes=true; property node-health-strategy=only-green"),
	},

	"mount-without-primary": {
		fires("no colocation", mount, Warning, "fs", "colocate fs with the Promoted role of disk-clone"),
		fires("no role", mount+"colocation k inf: fs disk-clone", Warning, "fs", "give k"),
		quiet("through another", abc+mount+"colocation k inf: a disk-clone:Promoted; colocation j inf: fs a"),
		quiet("the primary follows it", mount+"colocation k inf: disk-clone:Promoted fs"),
		quiet("promoted by DRBD itself", "primitive fs Filesystem params device=/dev/drbd0"),
	},
	"locks-without-fencing": {
		fires("off", locks+"property stonith-enabled=false", Error, "dlm", "refuses to start"),
		quiet("allowed", "primitive dlm ocf:pacemaker:controld params allow_stonith_disabled=true; property stonith-enabled=false"),
		quiet("on", locks),
	},
	"missing-dependency": {
		fires("no order", locks+"clone dlm-clone dlm; clone gfs-clone gfs", Warning, "gfs", "order gfs-clone after dlm-clone"),
		fires("backwards in a group", volume+"/dev/mapper/my--vg-data; group g fs vg", Warning, "fs", "put vg before fs"),
		fires("no colocation", volume+"/dev/my-vg/data; order o vg fs", Warning, "fs", "colocate fs with vg"),
		quiet("in a group", locks+"group g dlm gfs; clone g-clone g"),
		quiet("another volume group", volume+"/dev/other/data"),
	},
	"early-address-removal": {
		fires("symmetrical", address+paf+"; colocation k inf: vip pg-clone:Promoted; order o pg-clone:promote vip:start", Warning, "o", "symmetrical=false"),
		quiet("one way", address+paf+"; colocation k inf: vip pg-clone:Promoted; order o pg-clone:promote vip:start symmetrical=false"),
	},

	"hana-without-topology": {
		fires("none", hanaOnly, Error, "hana", "add a clone of SAPHanaTopology"),
		fires("another number", hanaOnly+"primitive t ocf:suse:SAPHanaTopology params SID=HA1 InstanceNumber=10; clone t-clone t", Error, "hana", "same SID"),
		fires("not cloned", hanaOnly+"primitive t ocf:suse:SAPHanaTopology params SID=HA1 InstanceNumber=00", Error, "hana", "clone t"),
		quiet("cloned", hana),
	},
	"hana-takeover-held": {
		fires("mandatory", hana+"rsc_defaults resource-stickiness=1000; colocation k inf: vip hana-clone:Promoted", Warning, "k", "2000 to 8000"),
		quiet("finite", hana+"rsc_defaults resource-stickiness=1000; colocation k 2000: vip hana-clone:Promoted"),
		quiet("little stickiness", hana+"rsc_defaults resource-stickiness=1; colocation k inf: vip hana-clone:Promoted"),
	},
	"hana-address-repelled": {
		fires("no ban", thrifty, Warning, "k", "hana_ha1_clone_state eq PROMOTED"),
		quiet("banned", thrifty+"location m qa rule -inf: hana_ha1_clone_state eq PROMOTED"),
	},
	"hana-replication-failed": {
		fires("by the hook", angi+"property hana_ha1_site_srHook_B=SFAIL", Warning, "hana_ha1_site_srHook_B", "nothing takes over"),
		fires("by the agent", hana, Warning, "n2", "SFAIL on n2", setAttribute("hana_ha1_sync_state", "SFAIL", "n2")...),
		quiet("a secondary that is not to run", hana+"location l hana-clone -inf: n2"),
		quiet("in sync", hana+"property hana_ha1_site_srHook_B=SOK"),
	},
	"enqueue-locks-lost": {
		fires("restarted in place", ascs+ers+" IS_ERS=true; "+followed, Warning, "ascs", "migration-threshold=1"),
		fires("avoiding its ERS", enqueue+followed+"colocation k -5000: ascs ers", Warning, "k", "reverse it"),
		quiet("ENSA1", enqueue+followed+"colocation k -5000: ers ascs"),
		quiet("ENSA2", ascs+ers+" IS_ERS=true; colocation k -5000: ers ascs"),
	},
	"enqueue-beside-replica": {
		fires("no colocation", enqueue, Warning, "ers", "no colocation keeps ers away"),
		fires("together", enqueue+"colocation k 5000: ers ascs", Warning, "ers", "negative score"),
		fires("one group", enqueue+"group g ascs ers", Warning, "ers", "its own group"),
		quiet("by their groups", abc+enqueue+"group g a ascs; group h b ers; colocation k -5000: h g"),
		quiet("another system's", ascs+"; primitive ers SAPInstance params InstanceName=QA1_ERS10_e IS_ERS=true"),
	},
}
