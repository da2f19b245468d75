package explain_test

import (
	"testing"

	"github.com/pacesim/pacesim/model"
)

// TestReports asks several questions of each of the stacks that are common in the field.
func TestReports(t *testing.T) { checkAnswers(t, "reports.txt", reports()) }

func failure(resource string, operation model.Action, node string, code model.ExitCode) model.Event {
	result := model.OperationResult{Resource: resource, Operation: operation, Node: node, Code: code}
	if operation == model.Monitor {
		result.Interval = 10_000
	}
	return result
}

func dummies(names ...string) (config string) {
	for _, name := range names {
		config += "primitive " + name + " Dummy op monitor interval=10s\n"
	}
	return config
}

func reports() []scenario {
	const (
		third   = "node n3\n"
		waiting = "node n2 attributes standby=on\n"
		hosts   = "node n1 utilization cpu=8 mem=8192\nnode n2 utilization cpu=8 mem=8192\nproperty placement-strategy=balanced\n"
	)
	var (
		stack = promotable + dummies("fs", "nfs", "vip") + "group share fs nfs vip\n" +
			"colocation share-with-db inf: share db-clone:Promoted\norder db-then-share Mandatory: db-clone:promote share:start\n"
		storage = dummies("dlm", "lvm", "gfs", "vm") + "group base dlm lvm gfs\nclone base-clone base meta interleave=true\n" +
			"colocation vm-with-base inf: vm base-clone\norder base-then-vm Mandatory: base-clone vm\n"
		site    = dummies("ip", "web", "mail") + "group site ip web mail\nlocation home site 10: n1\n"
		abc     = dummies("a", "b", "c")
		n1Rests = model.NodeStandby{Node: "n1"}
		n2Back  = model.NodeUnstandby{Node: "n2"}
	)
	return []scenario{
		{name: "ban-on-member-pins-promotion", config: stack + "location cli-ban-vip-on-n2 vip role=Started -inf: n2",
			events: events(n1Rests), ask: "fs; vip; share; db promoted; "},
		{name: "group-drags-promotion", config: stack, later: "location cli-prefer-share share role=Started inf: n2", ask: "db promoted; db n1 promoted; nfs; "},
		{name: "member-failure-moves-promotion", config: stack + "rsc_defaults migration-threshold=1",
			events: events(model.ResourceFail{Resource: "nfs"}), ask: "db; db promoted; fs"},
		{name: "colocation-without-role", config: promotable + dummies("vip") + "colocation vip-with-db inf: vip db-clone\nlocation vip-home vip 5: n2", ask: "vip; vip n1"},
		{name: "no-promotion-score", config: "primitive db ocf:heartbeat:pgsql\nclone db-clone db\n" + dummies("vip"),
			later: "colocation vip-with-db inf: vip db-clone:Promoted\nresource meta db-clone set promotable true", ask: "vip; db promoted"},
		{name: "failed-promotion", config: stack, events: events(failure("db", model.Promote, "n1", model.ExitError)), ask: "db promoted; db; share"},
		{name: "on-fail-demote", config: "node n1 attributes master-db=100\nprimitive db ocf:pacemaker:Stateful op monitor interval=10s role=Promoted on-fail=demote\nclone db-clone db meta promotable=true",
			events: events(failure("db", model.Monitor, "n1", 9)), ask: "db; db promoted"},
		{name: "lost-peer-without-fencing", config: stack + fenced, events: events(model.NodeFail{Node: "n1"}, model.Quorum{}), ask: "db promoted; share; n1; "},
		{name: "frozen", config: third + site + "property no-quorum-policy=freeze", events: events(n1Rests, model.Quorum{}), ask: "web; site n2"},
		{name: "demoted-without-quorum", config: stack + "property no-quorum-policy=demote", events: events(model.Quorum{}), ask: "db promoted; vip"},
		{name: "storage-fails-on-one-node", config: storage + "location vm-home vm 50: n1",
			events: events(failure("lvm", model.Start, "n1", model.ExitError)), ask: "vm; gfs n1; base-clone; n1; "},
		{name: "storage-member-disabled", config: storage, events: events(model.ResourceDisable{Resource: "lvm"}), ask: "vm; gfs; base-clone"},
		{name: "ordered-after-whole-clone", config: dummies("dlm", "vm") + "clone dlm-clone dlm\norder dlm-then-vm Mandatory: dlm-clone vm\nlocation vm-home vm 50: n1",
			events: events(model.ResourceFail{Resource: "dlm", Node: "n2"}), ask: "vm; dlm"},
		{name: "unmanaged-member", config: site, later: "resource meta mail set is-managed false", events: events(n1Rests), ask: "ip; site; ip n2; "},
		{name: "on-fail-block", config: "primitive app Dummy op monitor interval=10s on-fail=block\n" + dummies("ip") + "group site ip app\nlocation home site 1: n1",
			events: events(model.ResourceFail{Resource: "app"}), ask: "app; site n2"},
		{name: "on-fail-stop", config: "primitive app Dummy op monitor interval=10s on-fail=stop\n" + dummies("ip") + "group site app ip",
			events: events(model.ResourceFail{Resource: "app"}), ask: "ip"},
		{name: "on-fail-fence", config: fenced + "primitive app Dummy op monitor interval=10s on-fail=fence\n" + dummies("ip") + "location a app 1: n1\nlocation b ip 1: n1",
			events: events(model.ResourceFail{Resource: "app"}), ask: "n1; ip"},
		{name: "restarted-in-place", config: site, events: events(model.ResourceFail{Resource: "web"}), ask: "web; web n2; mail"},
		{name: "disabled-by-default", config: abc + "rsc_defaults target-role=Stopped", ask: "a; "},
		{name: "disabled-and-banned", config: site + "location cli-ban-web-on-n1 web -inf: n1\nlocation cli-ban-web-on-n2 web -inf: n2\nresource meta ip set target-role Stopped", ask: "web; mail"},
		{name: "disabled-and-no-device", config: "primitive a Dummy meta target-role=Stopped\nproperty stonith-enabled=true", ask: "a"},
		{name: "maintenance-and-banned", config: abc + "location never a rule -inf: defined #uname", later: "property maintenance-mode=true", ask: "a"},
		{name: "ordered-after-disabled-and-ticket", config: abc + "resource meta b set target-role Stopped\norder b-then-a Mandatory: b a\nrsc_ticket a-needs t1: a", ask: "a"},
		{name: "colocation-set", config: abc + "colocation together inf: a b c\nresource meta a set target-role Stopped", ask: "c; "},
		{name: "order-set", config: abc + "order chain Mandatory: a b c\nlocation never a rule -inf: defined #uname", ask: "c"},
		{name: "three-apart-on-two", config: abc + "colocation ab -inf: a b\ncolocation bc -inf: b c\ncolocation ac -inf: a c", ask: "a; a n1"},
		{name: "sticky-for-ever", config: site + waiting + "rsc_defaults resource-stickiness=INFINITY", later: "location cli-prefer-site site inf: n2", events: events(n2Back), ask: "site n2; site"},
		{name: "ping-score-too-weak", config: "node n1 attributes pingd=100\nnode n2 attributes pingd=100\n" + site +
			"rsc_defaults resource-stickiness=100\nlocation connected site rule pingd: defined pingd",
			events: events(model.SetNodeAttribute{Node: "n1", Name: "pingd", Value: "0"}), ask: "site n2"},
		{name: "ping-clone-stopped", config: "primitive ping ocf:pacemaker:ping\nclone ping-clone ping meta target-role=Stopped\n" + site +
			"location connected site rule -inf: not_defined pingd or pingd lte 0", ask: "web"},
		{name: "attribute-value-case", config: "node n1 attributes tier=web\nnode n2 attributes tier=Database\n" + abc + "location on-db a rule -inf: tier ne db", ask: "a"},
		{name: "opt-in-clone", config: storage + "property symmetric-cluster=false\nlocation vm-n1 vm 10: n1\nlocation vm-n2 vm 0: n2\nlocation base-n1 base-clone 0: n1",
			events: events(n1Rests), ask: "vm; n2"},
		{name: "no-room-after-failover", config: hosts + "primitive vm1 Dummy utilization cpu=2 mem=6000\nprimitive vm2 Dummy utilization cpu=2 mem=6000",
			events: events(n1Rests), ask: "vm1; vm2; "},
		{name: "new-node-without-capacity", config: hosts + third + "primitive vm1 Dummy utilization cpu=2 mem=2000", ask: "vm1 n3; n3"},
		{name: "utilization-ignored", config: "node n1 utilization mem=1\nnode n2 utilization mem=8192\nprimitive vm Dummy utilization mem=4096", ask: "vm; vm n2"},
		{name: "yellow-health", config: site + "property node-health-strategy=only-green", events: events(model.SetNodeAttribute{Node: "n1", Name: "#health-cpu", Value: "yellow"}), ask: "web; n1"},
		{name: "node-in-maintenance-takes-nothing", config: site, events: events(model.NodeMaintenance{Node: "n2"}, n1Rests), ask: "web; n2"},
		{name: "fence-device-banned", config: fenced + "location not-n1 sbd -inf: n1", events: events(model.NodeFail{Node: "n2"}), ask: "sbd; n2"},
		{name: "pattern-ban", config: dummies("vm-a", "vm-b") + "location no-vms /^vm-/ -inf: n2", events: events(n1Rests), ask: "vm-a; "},
		{name: "unique-clone-stays", config: dummies("ip") + "clone ip-clone ip meta globally-unique=true clone-max=2 clone-node-max=2\n" + waiting,
			events: events(n2Back), ask: "ip-clone n2; ip:1"},
		{name: "guest-node", config: "primitive vm Dummy meta remote-node=guest op monitor interval=10s\n" + dummies("app") + "location inside app 100: guest",
			events: events(model.ResourceFail{Resource: "vm"}), ask: "app; guest"},
		{name: "soft-colocation-loses", config: abc + waiting + "colocation near 50: a b\nrsc_defaults resource-stickiness=100", later: "location b-home b inf: n2", events: events(n2Back), ask: "a n2"},
		{name: "order-is-not-colocation", config: abc + "order a-then-b Mandatory: a b", ask: "b; b n1"},
		{name: "misspelled-threshold", config: "primitive app Dummy op monitor interval=10s meta migration-treshold=1", events: events(model.ResourceFail{Resource: "app"}), ask: "app; app n2"},
		{name: "target-role-as-parameter", config: "primitive app Dummy params target-role=Stopped", ask: "app"},
		{name: "ping-lost-on-one-node", config: "node n1 attributes gw=1\nprimitive ping ocf:pacemaker:ping params name=gw\nclone ping-clone ping\nlocation no-ping ping-clone -inf: n2\n" +
			abc + "location online a rule -inf: not_defined gw", ask: "a n2"},
		{name: "pattern-matches-nothing", config: dummies("vm-a") + "location vms-on-n2 /^vm_/ 100: n2", ask: "vm-a n2"},
		{name: "move-has-expired", config: abc + "location home a 5: n1\nlocation cli-prefer-a a rule inf: #uname eq n2 and date lt 2020-01-01", ask: "a n2"},
		{name: "with-and-apart", config: abc + "colocation near inf: a b\ncolocation far -inf: a b", ask: "a"},
		{name: "apart-through-third", config: abc + "colocation ac inf: a c\ncolocation bc inf: b c\ncolocation ab -inf: a b", ask: "a"},
		{name: "colocation-against-group", config: site + "colocation backwards inf: ip mail", ask: "ip"},
		{name: "order-across-groups", config: abc + dummies("d") + "group g1 a b\ngroup g2 c d\norder o1 Mandatory: b c\norder o2 Mandatory: d a", ask: "g1; "},
		{name: "no-promote-ordering", config: promotable + dummies("fs") + "colocation fs-with-db inf: fs db-clone:Promoted",
			events: events(failure("fs", model.Start, "n1", model.ExitError), failure("fs", model.Start, "n2", model.ExitError)), ask: "fs"},
		{name: "role-of-plain-clone", config: abc + "clone b-clone b\ncolocation with-b inf: a b-clone:Promoted", ask: "a; b promoted"},
		{name: "too-big-for-any", config: hosts + "primitive vm Dummy utilization mem=16384", ask: "vm"},
		{name: "group-too-big", config: hosts + "primitive a Dummy utilization mem=5000\nprimitive b Dummy utilization mem=5000\ngroup g a b", ask: "b; g"},
		{name: "lost-node-unfenced-cluster", config: site + "property no-quorum-policy=ignore", events: events(model.NodeFail{Node: "n1"}), ask: "web; n1"},
		{name: "clone-max-after-new-node", config: third + abc + "clone a-clone a meta clone-max=2\ncolocation with-a inf: b a-clone", ask: "b n3"},
		{name: "two-disabled-prerequisites", config: abc + "resource meta a set target-role Stopped\nresource meta b set target-role Stopped\ncolocation with-a inf: c a\norder after-b Mandatory: b c", ask: "c"},
		{name: "two-failures-one-restart", config: abc + "order after-a Mandatory: a c\norder after-b Mandatory: b c",
			events: events(model.ResourceFail{Resource: "a"}, model.ResourceFail{Resource: "b"}), ask: "c"},
		{name: "banned-and-without-quorum", config: abc + "location never a rule -inf: defined #uname", events: events(model.Quorum{}), ask: "a"},
		{name: "optional-order", config: abc + "order loose Optional: a b", events: events(model.ResourceFail{Resource: "a"}), ask: "b"},
		{name: "move-against-infinity", config: abc + "location home a inf: n1", later: "location cli-prefer-a a inf: n2", ask: "a n2"},
		{name: "unmanaged-by-default", config: site, later: "rsc_defaults is-managed=false", ask: "site"},
		{name: "no-replica-left", config: promotable + abc + "colocation readers inf: a db-clone:Unpromoted", events: events(model.NodeStandby{Node: "n2"}), ask: "a"},
		{name: "colocation-against-order", config: abc + "order first Mandatory: a b\ncolocation backwards inf: a b", events: events(model.ResourceDisable{Resource: "b"}), ask: "a"},
		{name: "not-installed-for-a-clone", config: abc + "clone a-clone a", events: events(failure("a", model.Start, "n2", model.ExitNotInstalled)), ask: "a-clone"},
		{name: "unpromotable-twice", config: promotable + "resource meta db-clone set target-role Unpromoted\nlocation never db-clone rule $role=Promoted -inf: defined #uname", ask: "db promoted"},
	}
}
