package lint

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// Pieces of configuration, in the crm shell's syntax. Unless a case has its own
// nodes or fence device, it gets n1, n2 and n3, and one that reaches them all.
const (
	abc        = "primitive a Dummy; primitive b Dummy; primitive c Dummy; "
	db         = "primitive db ocf:pacemaker:Stateful; clone db-clone db meta promotable=true; "
	clones     = "primitive a ocf:site:app; clone a-clone a; primitive b ocf:site:app; clone b-clone b"
	ping       = "primitive p ocf:pacemaker:ping params name=uplink host_list=gateway; clone p-clone p; "
	twoNodes   = "node n1; node n2; "
	noNodes    = "# no nodes; "
	capacities = "node n1 utilization memory=8; node n2 utilization memory=4; "
	balanced   = capacities + "property placement-strategy=balanced; "
)

// ruleCase is a cluster on which a rule has one finding, or none.
type ruleCase struct {
	name, config string
	// events befall the cluster once it has started.
	events []model.Event
	// severity is empty if the rule must stay quiet. The finding is about element,
	// and has the text says in its message or its fix.
	severity      Severity
	element, says string
}

func fires(name, config string, severity Severity, element, says string, events ...model.Event) ruleCase {
	return ruleCase{name, config, events, severity, element, says}
}

func quiet(name, config string, events ...model.Event) ruleCase {
	return ruleCase{name: name, config: config, events: events}
}

var (
	monitorFails = model.OperationResult{Resource: "a", Operation: model.Monitor, Interval: 10_000, Node: "n1", Code: model.ExitError}
	started      = model.Quorum{Present: true} // an event that changes nothing
)

// casesOf returns the cases of a rule.
func casesOf(rule Rule) []ruleCase { return slices.Concat(ruleCases[rule], agentCases[rule]) }

var ruleCases = map[Rule][]ruleCase{
	"unknown-utilization": {
		fires("on a resource", balanced+"primitive a Dummy utilization memroy=2", Error, "a", `did you mean "memory"`),
		fires("on one node", balanced+"node n3 utilization memroy=8; primitive a Dummy utilization memory=2", Warning, "n3", `did you mean "memory"`),
		fires("as a node attribute", balanced+"node n3 attributes cpu=4; primitive a Dummy utilization cpu=2", Error, "a", "move it"),
		fires("not yet enforced", capacities+"primitive a Dummy utilization memroy=2", Warning, "a", "once placement-strategy is set"),
		quiet("provided by one node", balanced+"node n3 utilization gpu=1; primitive a Dummy utilization gpu=1"),
		quiet("demand of nothing", balanced+"primitive a Dummy utilization gpu=0"),
	},
	"unknown-attribute": {
		fires("near a ping's", ping+abc+"location l a rule -inf: not_defined upink", Warning, "l", `(did you mean "uplink"?), so it bans a from every node`),
		fires("a ping's default", ping+abc+"location l a rule -inf: pingd lte 0", Warning, "l", "recorded in uplink"),
		fires("built in", abc+"location l a rule 50: #unmae eq n1", Warning, "l", `did you mean "#uname"`),
		fires("of a colocation", abc+"colocation k inf: a b node-attribute=rack", Warning, "k", `"rack"`),
		fires("a ban in waiting", abc+"location l a rule -inf: draining eq yes", Note, "l", "does nothing"),
		quiet("a ping that has not run", ping+abc+"location l a rule -inf: not_defined uplink"),
		quiet("on one node", "node n1 attributes ssd=1; node n2; "+abc+"location l a rule 50: ssd eq 1"),
		quiet("named by a parameter", "primitive d ocf:site:disk params attr=disk-ok; location l d rule 50: defined disk-ok"),
	},
	"misspelled-option": {
		fires("cluster option", "property no-qourum-policy=freeze", Warning, "no-qourum-policy", "rename it to no-quorum-policy"),
		fires("meta-attribute", "primitive a Dummy meta target_role=Stopped", Warning, "a", "rename it to target-role"),
		fires("words swapped", "primitive a Dummy; clone a-clone a meta clone-max-node=1", Warning, "a-clone", "rename it to clone-node-max"),
		fires("the cluster's name for it", "node n1 attributes maintenance-mode=on", Warning, "n1", "rename it to maintenance"),
		fires("short form", "rsc_defaults stickiness=100", Warning, "rsc_defaults", "rename it to resource-stickiness"),
		fires("operation", "primitive a Dummy op monitor interval=10s on_fail=block", Warning, "a", "rename it to on-fail"),
		fires("fence device", "primitive f stonith:fence_xvm params pcmk_hostlist=n1", Warning, "f", "rename it to pcmk_host_list"),
		fires("node", "node n1 attributes standy=on", Warning, "n1", "rename it to standby"),
		fires("beside the right one", "primitive a Dummy meta is_managed=true is-managed=true", Note, "a", "is-managed"),
		quiet("people's own", "property redis_REPL_INFO=n1; primitive a Dummy params priorty=1 meta owner=sales rack=4"),
	},
	"misplaced-option": {
		fires("among parameters", "primitive a Dummy params resource-stickiness=100", Warning, "a", "as a meta-attribute of a"),
		fires("among cluster options", "property migration-threshold=3", Warning, "migration-threshold", "rsc_defaults"),
		fires("among defaults", "rsc_defaults no-quorum-policy=freeze", Warning, "rsc_defaults", "as a cluster option"),
		fires("of an operation", "primitive a Dummy meta on-fail=block", Warning, "a", "the operations of a"),
		fires("among an operation's parameters", "primitive a Dummy op monitor interval=10s op_params failure-timeout=5s", Warning, "a", "the operation parameter failure-timeout"),
		fires("on an operation", "primitive a Dummy op monitor interval=10s failure-timeout=60", Warning, "a", "as a meta-attribute of a"),
		fires("inside the clone", "primitive a Dummy meta interleave=true; clone a-clone a", Warning, "a", "on a-clone instead"),
		fires("without a clone", "primitive a Dummy meta clone-max=2", Warning, "a", "not cloned"),
		quiet("an agent's own", "primitive a Dummy params priority=3 timeout=5 notify=root"),
		quiet("on the clone too", "primitive a Dummy meta clone-max=2; clone a-clone a meta clone-max=2"),
	},
	"invalid-value": {
		fires("cluster option", "property placement-strategy=balance", Warning, "placement-strategy", "using default"),
		fires("boolean", "primitive a Dummy meta is-managed=ture", Warning, "a", `did you mean "true"`),
		fires("amount with a unit", "primitive a Dummy utilization memory=4G", Warning, "a", "reads as 4"),
		quiet("other spellings", "primitive a Dummy meta is-managed=Yes resource-stickiness=INFINITY"),
	},
	"unknown-node": {
		fires("location", "node alpha; "+abc+"location l a 50: alpah", Warning, "l", `did you mean "alpha"`),
		fires("full name", abc+"location l a 50: n2.example.com", Warning, "l", `did you mean "n2"`),
		fires("rule", abc+"location l a rule -inf: #uname ne zeta", Warning, "l", `"zeta"`),
		quiet("another case", abc+"location l a 50: N1"),
		quiet("remote node", "primitive far ocf:pacemaker:remote; "+abc+"location l a 50: far"),
	},
	"unknown-resource": {
		fires("container", "primitive a Dummy meta container=vm", Error, "a", `"vm"`),
		fires("fencing level", "fencing_topology n1: fense", Error, "fencing", `did you mean "fence"`),
		quiet("tag", abc+"tag both a b; order o both c"),
	},
	"repeated-name": {
		fires("a remote node's", "primitive n3 ocf:pacemaker:remote", Error, "n3", "a cluster node has the same name"),
		quiet("a remote node's entry", "node n1; node far:remote; primitive far ocf:pacemaker:remote"),
	},
	"unmatched-pattern": {
		fires("mistyped", "primitive web-1 Dummy; location l /^wbe-.*/ 50: n1", Warning, "l", `did you mean "web-1"`),
		fires("only members", abc+"group g a b; location l /^a$/ 50: n1", Warning, "l", "enclosing"),
		quiet("matching", abc+"location l /^[ab]$/ 50: n1"),
	},
	"ignored-setting": {
		fires("role of a primitive", "primitive a Dummy meta target-role=Promoted", Warning, "a", "outside a promotable clone"),
		quiet("distinct monitors", "primitive a Dummy op monitor interval=10s op monitor interval=11s role=Stopped"),
	},
	"deprecated": {
		fires("default as a value", "primitive a Dummy meta resource-stickiness=default", Note, "a", "resource-stickiness"),
		quiet("current forms", db),
	},
	"fragment": {
		fires("no nodes", noNodes+abc, Note, "", "does not list its nodes"),
		quiet("nodes", abc),
	},

	"leftover-move": {
		fires("ban", abc+"location cli-ban-a-on-n1 a -inf: n1", Warning, "cli-ban-a-on-n1", "bans a from n1 and never expires"),
		fires("with a lifetime", abc+"location cli-prefer-a a rule inf: #uname eq n2 and date lt 2031-01-01", Warning, "cli-prefer-a", "until 2031-01-01 00:00:00Z"),
		fires("expired", abc+"location cli-prefer-a a rule inf: #uname eq n2 and date lt 2029-01-01", Note, "cli-prefer-a", "expired on 2029-01-01"),
		quiet("written by hand", abc+"location a-avoids-n1 a -inf: n1"),
	},
	"leftover-drbd-fence": {
		fires("present", db+"location drbd-fence-by-handler-r0-db db-clone rule $role=Promoted -inf: #uname ne n1", Warning, "drbd-fence-by-handler-r0-db", "only on n1"),
		quiet("written by hand", db+"location drbd-site db-clone rule $role=Promoted -inf: #uname ne n1"),
	},
	"fail-count": {
		fires("at the threshold", "primitive a Dummy meta migration-threshold=1", Warning, "a", "n1 for good", monitorFails),
		fires("failed start", "primitive a Dummy", Warning, "a", "start-failure-is-fatal", model.OperationResult{Resource: "a", Operation: model.Start, Node: "n1", Code: model.ExitError}),
		quiet("below it", "primitive a Dummy meta migration-threshold=2", monitorFails),
		quiet("with a default timeout", "rsc_defaults failure-timeout=1h; primitive a Dummy meta migration-threshold=1", monitorFails),
	},
	"stop-all-resources": {
		fires("on", "property stop-all-resources=true", Warning, "stop-all-resources", "nothing runs"),
		quiet("off", "property stop-all-resources=false"),
	},
	"standby": {
		fires("on", "node n1 attributes standby=on", Note, "n1", "runs nothing"),
		quiet("off", "node n1 attributes standby=off"),
	},
	"maintenance": {
		fires("cluster", abc+"property maintenance-mode=true", Note, "maintenance-mode", "nothing is monitored"),
		fires("node", "node n1 attributes maintenance=on", Note, "n1", "nothing on it"),
		fires("group", abc+"group g a b meta maintenance=true", Note, "g", "not monitored"),
		quiet("off", abc+"property maintenance-mode=false"),
	},
	"unmanaged": {
		fires("clone", clones+" meta is-managed=false", Note, "b-clone", "unmanaged"),
		fires("by default", abc+"rsc_defaults is-managed=false", Note, "rsc_defaults", "a, b and c"),
		quiet("in maintenance", abc+"property maintenance-mode=true"),
	},
	"red-health": {
		fires("red", `node n1 attributes "#health-disk"=red; property node-health-strategy=migrate-on-red`, Note, "n1", "#health-disk=red"),
		quiet("no strategy", `node n1 attributes "#health-disk"=red`),
	},
	"ticket-not-granted": {
		fires("never granted", abc+"rsc_ticket t paris: a", Note, "t", "is not granted"),
		fires("mistyped", abc+"rsc_ticket t pairs: a", Warning, "t", `did you mean "paris"`, model.TicketGrant{Ticket: "paris"}),
		quiet("granted", abc+"rsc_ticket t paris: a", model.TicketGrant{Ticket: "paris"}),
	},

	"no-fence-device": {
		fires("none", "# no stonith:; "+abc, Error, "stonith-enabled", "no fence device"),
		quiet("fencing disabled", "# no stonith:; "+abc+"property stonith-enabled=false"),
	},
	"unfenced-node": {
		fires("left off the list", `primitive f stonith:fence_xvm params pcmk_host_list="n1 n2"`, Warning, "n3", "pcmk_host_list"),
		fires("mistyped", `node alpha; node beta; primitive f stonith:fence_xvm params pcmk_host_map="alpha:1;btea:2"`, Warning, "beta", "btea is no node"),
		fires("device only on its target", twoNodes+"primitive f stonith:fence_xvm; location l f -inf: n2", Warning, "n1", "off the other nodes by location l"),
		fires("device disabled", twoNodes+"primitive f1 stonith:fence_xvm params pcmk_host_list=n1; "+
			"primitive f2 stonith:fence_xvm params pcmk_host_list=n2 meta target-role=Stopped", Warning, "n2", "enable f2"),
		quiet("device that asks the hardware", "primitive f stonith:fence_xvm params pcmk_host_list=n1 pcmk_host_check=dynamic-list"),
		quiet("watchdog", "# no stonith:; property have-watchdog=true stonith-watchdog-timeout=10s"),
		quiet("guest", `primitive f stonith:fence_xvm params pcmk_host_list="n1,n2,n3"; primitive vm VirtualDomain meta remote-node=guest`),
	},
	"fencing-disabled": {
		fires("off", "property stonith-enabled=false", Warning, "stonith-enabled", "failed stop blocks"),
		fires("by its new name", "property fencing-enabled=false", Warning, "fencing-enabled", "fencing-enabled=true"),
		quiet("by default", abc),
	},
	"quorum-ignored": {
		fires("three nodes", "property no-quorum-policy=ignore", Warning, "no-quorum-policy", "fence the majority"),
		fires("without fencing", "property no-quorum-policy=ignore stonith-enabled=false", Warning, "no-quorum-policy", "a second time"),
		quiet("two nodes and a remote one", twoNodes+"primitive far ocf:pacemaker:remote; property no-quorum-policy=ignore"),
		quiet("freeze", "property no-quorum-policy=freeze"),
	},

	"ordering-loop": {
		fires("three orders", abc+"order ab a b; order bc b c; order ca c a", Error, "ab", "one of ab, bc and ca"),
		fires("against a group", abc+"group g a b c; order o c a", Error, "o", "group g puts a before b"),
		fires("member before its group", abc+"group g a b; order o b g", Error, "o", "b is part of g"),
		fires("through a promotion", abc+db+"order one db-clone:promote a:start; order two a db-clone", Error, "one", "the promote of db-clone"),
		fires("optional", abc+"order ab a b; order ba Optional: b a", Warning, "ab", "ba"),
		quiet("between start and promote", abc+db+"order one db-clone a; order two a:start db-clone:promote"),
		quiet("one stops for the other", abc+"order ab a:stop b:start; order ba b:stop a:start"),
		quiet("diamond", abc+"order ab a b; order bc b c; order ac a c"),
	},
	"colocation-loop": {
		fires("two", abc+"colocation ab inf: a b; colocation ba inf: b a", Warning, "ab", "ba puts b with a"),
		fires("against a group", abc+"group g a b; colocation k inf: a b", Warning, "k", "group g puts b with a"),
		fires("preferences", abc+"colocation ab 10: a b; colocation ba 10: b a", Note, "ab", "loop"),
		quiet("mutual avoidance", abc+"colocation ab -inf: a b; colocation ba -inf: b a"),
	},
	"contradiction": {
		fires("through a third", abc+"colocation ac inf: a c; colocation bc inf: b c; colocation k -inf: a b", Error, "k", "ac and bc keep them together"),
		fires("within a group", abc+"group g a b; colocation k -inf: b a", Error, "k", "group g"),
		fires("locations", abc+"location go a inf: n1; location no a -inf: n1", Warning, "go", "no bans it"),
		quiet("through a clone", abc+db+"colocation ad inf: a db-clone; colocation bd inf: b db-clone; colocation k -inf: a b"),
		quiet("different roles", abc+db+"colocation on inf: a db-clone; colocation k -inf: a db-clone:Promoted"),
		quiet("one site, two nodes", abc+"colocation on inf: a b node-attribute=site; colocation k -inf: a b"),
	},
	"clone-with-single": {
		fires("reversed", abc+"clone a-clone a; colocation k inf: a-clone b", Warning, "k", "put b with a-clone"),
		fires("with the promoted instance", abc+db+"clone a-clone a; colocation k inf: a-clone db-clone:Promoted", Warning, "k", "the promoted db-clone"),
		quiet("only its promoted role", abc+db+"colocation k inf: db-clone:Promoted a"),
		quiet("the right way round", abc+"clone a-clone a; colocation k inf: b a-clone"),
	},
	"missing-interleave": {
		fires("unset", clones+"; order o a-clone b-clone", Warning, "b-clone", "set interleave=true on b-clone"),
		quiet("set", clones+" meta interleave=true; order o a-clone b-clone"),
		quiet("optional", clones+"; order o Optional: a-clone b-clone"),
		quiet("on other nodes", clones+"; order o a-clone b-clone; location l a-clone -inf: n1"),
	},
	"missing-promote-order": {
		fires("no order", abc+db+"colocation k inf: a db-clone:Promoted", Warning, "k", "promote db-clone, then start a"),
		fires("after the start only", abc+db+"colocation k inf: a db-clone:Promoted; order o db-clone a", Warning, "k", "o waits only for the start"),
		quiet("through another", abc+db+"colocation k inf: a db-clone:Promoted; order o db-clone:promote b:start; order p b a"),
		quiet("address first", abc+db+"colocation k inf: a db-clone:Promoted; order o a:start db-clone:promote"),
	},
	"depends-on-disabled": {
		fires("chain", abc+"primitive off Dummy meta target-role=Stopped; group g off a; order o a b; colocation k inf: c b", Warning, "off", "a, b and c, though enabled"),
		fires("kept unpromoted", abc+"primitive db ocf:pacemaker:Stateful; clone db-clone db meta promotable=true target-role=Unpromoted; "+
			"colocation k inf: a db-clone:Promoted", Warning, "db-clone", "target-role=Unpromoted"),
		quiet("last of a group", abc+"primitive off Dummy meta target-role=Stopped; group g a off"),
		quiet("all disabled", abc+"group g a b meta target-role=Stopped; order o Optional: g c"),
	},
	"no-allowed-node": {
		fires("banned", twoNodes+abc+"group g a b; location l1 g -inf: n1; location l2 g -inf: n2", Error, "g", "l1 and l2"),
		fires("opt-in", abc+"property symmetric-cluster=false; location l /^[abf]/ 0: n1", Error, "c", "symmetric-cluster"),
		fires("apart from its primary", twoNodes+abc+"location l1 a -inf: n1; location l2 b -inf: n2; colocation k inf: a b", Error, "a", "must be with b (k)"),
		fires("never promoted", db+"location l db-clone rule $role=Promoted -inf: defined #uname", Error, "db-clone", "promoted nowhere"),
		quiet("once the ping has run", ping+abc+"location l a rule -inf: not_defined uplink or uplink lte 0"),
		quiet("in a guest that has yet to start", abc+"primitive vm VirtualDomain meta remote-node=guest; location l a rule -inf: #uname ne guest"),
		quiet("on a remote node that has yet to join", abc+"primitive far ocf:pacemaker:remote; location l a rule -inf: #uname ne far"),
		quiet("outside office hours", abc+"location l a rule -inf: date spec hours=0-8"),
		quiet("its node in standby", "node n1 attributes standby=on; node n2; "+abc+"location l a -inf: n2"),
	},
	"tight-anti-colocation": {
		fires("two on two", twoNodes+abc+"colocation k -inf: a b", Warning, "k", "loss of one node"),
		fires("three on two", twoNodes+abc+"colocation k -inf: a b c", Warning, "k", "never all run"),
		fires("from a whole clone", abc+db+"colocation k -inf: a db-clone", Warning, "k", "never runs"),
		quiet("two on three", abc+"colocation k -inf: a b"),
		quiet("finite", twoNodes+abc+"colocation k -5000: a b"),
	},

	"not-promotable": {
		fires("option", clones+" meta promoted-max=1", Warning, "b-clone", "set promotable=true"),
		fires("role", clones+"; primitive c Dummy; colocation k inf: c b-clone:Promoted", Warning, "b-clone", "k expects"),
		fires("inherited action", abc+db+"order o db-clone:promote a:promote", Warning, "a", "o expects"),
		quiet("promotable", abc+db+"colocation k inf: a db-clone:Promoted"),
		quiet("spare operation", "primitive a pgsql op monitor interval=9s role=Promoted"),
	},
	"no-promotion-score": {
		fires("unset", db, Warning, "db-clone", "master-db is not set", started),
		fires("negative", "node n1 attributes master-db=-1; "+db, Warning, "db-clone", "-1 on n1", started),
		quiet("not started yet", db),
		quiet("positive", "node n1 attributes master-db=5; "+db, started),
		quiet("promoted by a constraint", db+"location l db-clone role=Promoted 50: n1", started),
	},

	"demand-too-large": {
		fires("primitive", balanced+"primitive a Dummy utilization memory=9", Error, "a", "memory=8 on n1"),
		fires("group", balanced+"primitive a Dummy utilization memory=5; primitive b Dummy utilization memory=5; group g a b", Error, "g", "memory=10"),
		fires("no room left", balanced+"primitive a Dummy utilization memory=5; primitive b Dummy utilization memory=5", Warning, "b", "n1 has 3 left"),
		quiet("exact fit", balanced+"primitive a Dummy utilization memory=8"),
	},
	"utilization-ignored": {
		fires("capacities and demands", capacities+"primitive a Dummy utilization memory=2", Warning, "placement-strategy", "balanced"),
		fires("demands alone", "primitive a Dummy utilization memory=2", Note, "placement-strategy", "give the nodes capacities"),
		quiet("enforced", balanced+"primitive a Dummy utilization memory=2"),
	},
}
