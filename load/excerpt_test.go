package load_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/load"
)

func TestAFragmentIsTakenToHaveAFenceDevice(t *testing.T) {
	const (
		ip     = "primitive ip IPaddr2\n"
		listed = "Resource: ip (class=ocf provider=heartbeat type=IPaddr2)\n"
	)
	for text, want := range map[string]bool{
		ip:     true,
		listed: true,
		"pcs resource create ip IPaddr2\npcs property set no-quorum-policy=freeze\n":    true,
		"This is a part of it:\nnode n1\nnode n2\n[...]\n" + ip:                         true,
		"Colocation Constraints:\n  a with b (score:INFINITY) (with-rsc-role:Master)\n": true,

		"node n1\nnode n2\n" + ip:                       false,
		"# nodes: n1 n2\n" + ip:                         false,
		ip + "property dc-version=2.1.5\n":              false,
		ip + "property stonith-enabled=true\n":          false,
		"Resources:\n " + listed + "Stonith Devices:\n": false,
		"Here is all that I did:\npcs cluster setup c n1 n2\npcs resource create ip IPaddr2\n": false,
	} {
		cluster := read(t, text)
		if starts := strings.Contains(outcome(t, cluster), "Start "); starts != want || assumes(cluster, "there is a fence device") != want {
			t.Errorf("%q: got %q, assuming %q", text, outcome(t, cluster), cluster.Assumptions())
		}
		if got := written(t, read(t, text, load.AsWritten())); strings.Contains(got, `class="stonith"`) {
			t.Errorf("%q as written: got %s", text, got)
		}
	}
}

func TestRealPosts(t *testing.T) {
	const (
		stateful = "node n1\nnode n2\nprimitive db ocf:pacemaker:Stateful\nclone ms db meta promotable=true\nproperty stonith-enabled=false\n"
		guarded  = "primitive ip IPaddr2\nlocation l ip rule -inf: not_defined pingd or pingd lte 5\n"
		ip       = "Online: [ n1 n2 ]\nip (ocf::heartbeat:IPaddr2): Started n2\n"
		whole    = "Cluster Name: c\nPacemaker Nodes:\n n1 n2\n" + pcsListing + "Cluster Properties:\n dc-version: 2.1.5\n"
		fence    = " fence (stonith:fence_sbd): Started n1\n"
	)
	stopped := strings.Replace(running("n1"), "apache): Started n1", "apache): Stopped", 1)
	quoted := func(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") + "\n" }
	for _, test := range []struct{ name, text, want, assumption string }{
		{
			"scores under the numbers of instances", stateful + "Online: [ n1 n2 ]\nMaster/Slave Set: ms\n Masters: [ n2 ]\n Slaves: [ n1 ]\n" +
				"Node Attributes:\n* Node n1:\n + master-db:0 : 5\n* Node n2:\n + master-db:1 : 10\n", "db:0@n1; db:1@n2", "probed",
		},
		{"a wrapped list of nodes", crmConfig + strings.Replace(running("n2"), "[ n1 n2 ]", "[ n1\nn2 ]", 1), "ip@n2; site@n2", "probed"},
		{"the old agent for ping", guarded + "primitive p ocf:pacemaker:pingd params host_list=a multiplier=9 meta resource-stickiness=1\n" + ip + "p (ocf::pacemaker:pingd): Started n2\n", "ip@n2; p@n2", "all is well"},
		{"a ping that is not defined", guarded + ip + "Clone Set: c [p]\n Started: [ n1 n2 ]\n", "ip@n2; p:0@n1; p:1@n2", "all is well"},
		{"a reply above its quote", "Now it is:\n" + running("n2") + "\nYou wrote:\n" + quoted(crmConfig+stopped), "ip@n2; site@n2", "probed"},
		{
			"a reply within a statement", quoted(strings.Replace(crmConfig, "site apache\n", "site apache \\\n@\nmeta target-role=Stopped\n", 1)) + stopped,
			"ip@n1; site@", "probed",
		},
		{"dots for words", strings.Replace(crmConfig, "site apache", "site apache params [...] \\\n meta ... target-role=Stopped\n[... 9 more ...]", 1) + stopped, "ip@n1; site@", "cut out"},
		{"a remark after a long line", strings.Replace(crmConfig, "site apache", "site apache params configfile=/etc/apache2/sites-enabled/shop.conf\nThen groups", 1) + running("n1"), "ip@n1; site@n1", "probed"},
		{"a remark for a value", "I did this:\n" + strings.Replace(pcsCommands, "192.0.2.1", "(removed) nic={{ our nic }}", 1) + running("n1"), "ip@n1; site@n1", "probed"},
		{"the nodes of ha.cf", "node n1\nnode n2\nand the rest is:\n" + crmConfig + running("n1"), "ip@n1; site@n1", "probed"},
		{
			"fail counts by themselves", crmConfig + "Failcounts for site\n n1: INFINITY\n# pcs status\n" + stopped + "# pcs resource failcount show site\nFailcounts for resource 'site'\n n2: INFINITY\n",
			"ip@n1; site@", "probed",
		},
		{
			"remarks", strings.Replace(crmConfig, "site apache", "site apache meta target-role=Stopped  <-- is it this?", 1) + strings.Replace(stopped, "Stopped", "Stopped # why?", 1),
			"ip@n1; site@", "probed",
		},
		{"a command that was reported", crmConfig + "Then I ran `crm resource stop site`.\n" + stopped, "ip@n1; site@", "probed"},
		{"a commit in spite of errors", "n1# crm configure primitive ip IPaddr2\nERROR: config not valid\nDo you still want to commit? y\n\n" + ip, "ip@n2", "probed"},
		{"a ban without a score", pcsListing + "Location Constraints:\n Resource: web\n  Disabled on: n1\n  Disabled on: n2\n" + strings.ReplaceAll(stopped, "Started n1\n     site", "Stopped\n     site"), "ip@; site@", "probed"},
		{"a listing cut without a mark", "It is this:\n" + whole + running("n1") + " db (systemd:db): Started n2\n", "ip@n1; site@n1; db@n2", "db, which only the status shows"},
		{
			"a guest that is not defined", "primitive site apache\nOnline: [ n1 ]\nGuestOnline: [ g at n1 ]\n" + fence +
				" vm (ocf::heartbeat:VirtualDomain): Started n1\n site (ocf::heartbeat:apache): Started g\n", "site@g; vm@n1; g@n1", "the guest node g is the resource vm",
		},
		{
			"what ran before", "primitive ip IPaddr2\n" + ip + "# crm resource stop ip\n" + strings.Replace(ip, "Started n2", "Stopped", 1),
			"ip@", "fencing is off",
		},
		{
			"two sides of a split", "primitive ip IPaddr2\nOnline: [ n1 ]\nip (ocf::heartbeat:IPaddr2): Started n1\n\n" + strings.Replace(ip, "n1 ", "", 1),
			"ip@n2", "the cluster is split",
		},
		{
			"a wrapped log", crmConfig + strings.Replace(running("n1"), "Online: [ n1 n2 ]", "Node n2: UNCLEAN (offline)\nOnline: [ n1 ]", 1) +
				"\nMar  3 10:02:01 n1 pacemaker-fenced[9]: error: Operation 'reboot' targeting\nn2 by n1 for pacemaker-controld.8@n1: Timer expired\n",
			"ip@n1; site@n1", "goes on failing",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			cluster := read(t, strings.Replace(test.text, "> @\n", "\nIs this the one?\n\n", 1))
			if warnings := cluster.Source.Warnings(); len(warnings) > 0 {
				t.Errorf("warnings: %v", warnings)
			}
			if got := outcome(t, cluster); got != test.want || !assumes(cluster, test.assumption) {
				t.Errorf("got %q, assuming %q\nwant %q, assuming %q", got, cluster.Assumptions(), test.want, test.assumption)
			}
		})
	}
}

func TestTagsWithoutIndentation(t *testing.T) {
	cluster := read(t, "# pcs tag\nfront\nip\nsite\nall\nweb\nip\n# pcs resource config\n"+pcsListing)
	if got, want := fmt.Sprint(cluster.Tags), "[{front [ip site]} {all [web ip]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNoLineIsLostInSilence(t *testing.T) {
	for name, text := range map[string]string{
		"within a listing": strings.Replace(pcsListing, "Stonith", "   Disabled: for now\nStonith", 1),
		"before a remark":  crmConfig + "location l web -inf: n1 (this is new)\n",
		"after a label":    crmConfig + "Output: OFFLINE: [ n2 ]\n",
		"among commands":   pcsCommands + "pcs constraint order web then the fence\n",
	} {
		if warnings := read(t, text+running("n1")).Source.Warnings(); len(warnings) != 1 {
			t.Errorf("%s: got %v", name, warnings)
		}
	}
}

func TestPropertiesThatAreShownAFewAtATime(t *testing.T) {
	cluster := read(t, pcsListing+`# pcs property show symmetric-cluster
Cluster Properties:
 symmetric-cluster: false
# pcs property show no-quorum-policy
Cluster Properties:
 no-quorum-policy: freeze
# pcs property list --all | grep stonith-e
 stonith-enabled: false
corosync.conf:
nodelist {
  node {
    ring0_addr: ash
  }
}
`)
	var got []string
	for _, option := range cluster.Options[0].Attrs {
		got = append(got, option.Name+"="+option.Value)
	}
	if want := []string{"symmetric-cluster=false", "no-quorum-policy=freeze", "stonith-enabled=false"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if len(cluster.Nodes) != 1 || cluster.Nodes[0].Name != "ash" {
		t.Errorf("nodes: got %v", cluster.Nodes)
	}
}

func TestAStatusOutdatesATransientAttribute(t *testing.T) {
	cluster := read(t, crmConfig+"# attrd_updater -N n1 -n link -U 0\n"+running("n1")+"Node Attributes:\n* Node n1:\n + other : 1\n")
	if got := written(t, cluster); strings.Contains(got, `"link"`) || !strings.Contains(load.Account(cluster)[0], "the command") {
		t.Errorf("got %s, with %q", got, load.Account(cluster))
	}
}

func TestConstraintsAloneImplyTheirResources(t *testing.T) {
	cluster := read(t, "Ordering Constraints:\n promote db then start fs-clone (kind:Mandatory)\n start fs-clone then start site (kind:Mandatory)\n")
	for _, want := range []string{"db is a promotable clone", "fs-clone is a clone", "site is an ordinary resource"} {
		if !assumes(cluster, want) || len(cluster.Source.Warnings()) > 0 {
			t.Errorf("want %q, got %q and %v", want, cluster.Assumptions(), cluster.Source.Warnings())
		}
	}
}

func TestAScriptMayDeleteWhatIsNotThereYet(t *testing.T) {
	const remove = "pcs resource delete site || true\n"
	for text, want := range map[string]bool{remove + pcsCommands: true, pcsCommands + remove: false} {
		if got := strings.Contains(outcome(t, read(t, "# nodes: n1\n"+text)), "site"); got != want {
			t.Errorf("%q: site is there: %t", text, got)
		}
	}
}

func TestLimitOnWhatAnotherFormAdds(t *testing.T) {
	var properties strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&properties, " option-%d: 1\n", i)
	}
	warnings := read(t, crmConfig+"Cluster Properties:\n"+properties.String()).Source.Warnings()
	if len(warnings) != 1 || !strings.Contains(warnings[0].Message, "more than 1000 properties") {
		t.Errorf("got %v", warnings)
	}
}
